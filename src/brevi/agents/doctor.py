"""`brevi doctor`: checks the installation, the agents and the index, and suggests a fix."""

from __future__ import annotations

import os
import platform
import re
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from importlib import import_module
from importlib.machinery import ExtensionFileLoader
from importlib.util import find_spec
from pathlib import Path
from typing import Final, Literal, NamedTuple

from brevi import extras, git
from brevi.agents.hooks.dispatch import PROBE
from brevi.agents.hooks.events import AGENTS, TESTED
from brevi.agents.hooks.sessions import mismatch_key, read_note
from brevi.agents.installation import launchers, record
from brevi.agents.installation.inspection import Registered, inspect
from brevi.agents.installation.launchers import Launcher
from brevi.agents.installation.layouts import TITLES, hook_shell
from brevi.agents.installation.notes import skipped_work
from brevi.errors import BreviError
from brevi.folders import can_be_project, find_root, user_cache, user_state
from brevi.graph.languages import LANGUAGES
from brevi.output.api import delete_expired

_REINSTALL: Final = "Install Brevi again from its clone, into a new environment."
_START_SECONDS: Final = 20
_SCRIPT_SUFFIXES: Final = (".exe", ".cmd")
"""On Windows, npm installs an agent as a `.cmd`."""


class Diagnosis(NamedTuple):
    subject: str
    status: Literal["ok", "note", "fault"]
    """A note is worth knowing, but nothing is broken."""
    detail: str
    fix: str = ""


class Checkup(NamedTuple):
    faults: int
    checks: tuple[Diagnosis, ...]


def doctor(start: str | os.PathLike[str] = ".") -> Checkup:
    """Check Brevi, each agent, and `start`'s project. It syncs an index, but creates none."""
    root = find_root(Path(start))
    delete_expired()
    checks = [_python(), _git(root), _grammars(), _core(), _extras()]
    checks += [_folder("state", user_state()), _folder("cache", user_cache())]
    checks += [*_settings(root), *_agents(root)]
    # Checking the index would only fail again for the same reason.
    if not any(
        c.status == "fault" and c.subject in ("git", "grammars", "settings") for c in checks
    ):
        checks.append(_index(root))
    return Checkup(sum(check.status == "fault" for check in checks), tuple(checks))


# The installation


def _python() -> Diagnosis:
    return Diagnosis("python", "ok", f"{platform.python_version()} at {sys.executable}")


def _git(root: Path) -> Diagnosis:
    try:
        git.read_checked(root, "ls-files")
    except git.GitError as error:
        return Diagnosis("git", "fault", str(error), "Make `git ls-files` work in that folder.")
    if version := git.read(root, "--version"):
        return Diagnosis("git", "ok", version.decode(errors="replace").strip())
    detail = "not found; `affected` cannot read a diff, nor `ignore audit` what is tracked"
    return Diagnosis("git", "note", detail, "Install git, and put it on PATH.")


def _grammars() -> Diagnosis:
    for language in LANGUAGES:
        try:
            import_module(f"brevi.graph.languages.{language}.dialect")
        except (ImportError, ValueError) as error:
            return Diagnosis("grammars", "fault", f"{language}: {error}", _REINSTALL)
    return Diagnosis("grammars", "ok", ", ".join(sorted(LANGUAGES)))


def _core() -> Diagnosis:
    spec = find_spec("brevi.graph.resolve.memo")
    if spec and isinstance(spec.loader, ExtensionFileLoader):
        return Diagnosis("core", "ok", "compiled")
    fix = "Install Brevi from a wheel, or with a C compiler at hand and not as editable."
    return Diagnosis("core", "note", "not compiled, so indexing is slower", fix)


def _extras() -> Diagnosis:
    absent = [extra for extra in extras.EXTRAS if not extras.is_installed(extra)]
    if not absent:
        return Diagnosis("extras", "ok", ", ".join(extras.EXTRAS))
    fix = "\n".join(f"For {extra}, {extras.how_to_install(extra)}" for extra in absent)
    return Diagnosis("extras", "note", f"not installed: {', '.join(absent)}", fix)


def _folder(subject: str, folder: Path) -> Diagnosis:
    folder = folder.absolute()
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if os.path.isdir(nearest) and os.access(nearest, os.W_OK | os.X_OK):
        return Diagnosis(subject, "ok", str(folder))
    fix = "Make it one, or set BREVI_HOME to another folder."
    return Diagnosis(subject, "fault", f"{nearest} is not a folder that you can write to", fix)


def _settings(root: Path) -> list[Diagnosis]:
    from brevi import settings
    from brevi.catalog import settings as catalog
    from brevi.graph import settings as graph
    from brevi.ignore import settings as ignore
    from brevi.output import settings as output

    warnings: list[str] = []
    loaders: list[Callable[[Path], object]] = [
        *(graph.load_settings, output.load_settings, ignore.load_settings, settings.load_model),
        partial(catalog.load_skill_settings, warn=warnings.append),
        partial(catalog.load_tool_options, warn=warnings.append),
        lambda _: record.load(),
    ]
    errors = []
    for load in loaders:
        try:
            load(root)
        except BreviError as error:
            errors.append(str(error))
    faults = [
        Diagnosis("settings", "fault", e, "Correct or remove it.") for e in dict.fromkeys(errors)
    ]
    notes = [Diagnosis("settings", "note", warning) for warning in warnings]
    return faults + notes or [Diagnosis("settings", "ok", "valid")]


# The agents


def _agents(root: Path) -> Iterator[Diagnosis]:
    failure_of = cache(_failure_of)
    scopes = [None] if root == Path.home().resolve() else [None, root]
    absent = []
    for agent in AGENTS:
        checks = [check for scope in scopes for check in _agent(agent, scope, failure_of)]
        if checks:
            yield from checks
            notes = [*skipped_work(agent, root), *_differences(agent)]
            yield from (Diagnosis(agent, "note", note) for note in notes)
        else:
            absent.append(agent)
    if absent:
        fix = "For each that you use, run `brevi install AGENT`."
        yield Diagnosis("agents", "note", f"not installed in {', '.join(absent)}", fix)


def _differences(agent: str) -> Iterator[str]:
    """Say how the agent differs from the version that its hook was tested with."""
    if agent in TESTED and (program := launchers.find_program(agent, _SCRIPT_SUFFIXES)):
        printed, _ = _run([program, "--version"])
        version = re.search(r"\d+(?:\.\d+)+", printed.decode(errors="replace"))
        if version and version[0] != TESTED[agent]:
            yield (
                f"{TITLES[agent]} is {version[0]}, and the hook was tested with {TESTED[agent]}."
                " Where they differ, a command's output goes through unshortened."
            )
    if mismatch := read_note(mismatch_key(agent)):
        yield f"An output went through unshortened: {mismatch}."


def _agent(
    agent: str, root: Path | None, failure_of: Callable[[Launcher], str]
) -> Iterator[Diagnosis]:
    scope = " (project)" if root else ""
    fix = f"Run `brevi install {agent}{' --project' if root else ''}`."
    try:
        parts = list(inspect(agent, root))
    except BreviError as error:
        yield Diagnosis(agent + scope, "fault", str(error), "Correct the file.")
        return
    if any(part.launcher for part in parts):
        for part in parts:
            check = _part(f"{agent} {part.noun}{scope}", part, bool(root), fix, failure_of)
            is_sound_hook = check.status == "ok" and part.noun == "hooks"
            if is_sound_hook and part.launcher and (failure := _hook_failure(agent, part.launcher)):
                check = Diagnosis(check.subject, "fault", f"{part.file}: {failure}", fix)
            yield check


def _part(
    subject: str, part: Registered, cloned: bool, fix: str, failure_of: Callable[[Launcher], str]
) -> Diagnosis:
    if not part.launcher:
        return Diagnosis(subject, "fault", "missing", fix)
    program = part.launcher[0]
    if not launchers.find_program(program):
        lack = "is not on PATH" if program == os.path.basename(program) else "is not a program"
        return Diagnosis(subject, "fault", f"{part.file}: {program} {lack}", fix)
    if not part.is_current:
        return Diagnosis(subject, "fault", f"{part.file}: out of date", fix)
    if part.obstacle:
        return Diagnosis(subject, "fault", f"{part.file}: {part.obstacle}", "Change that.")
    is_known = part.launcher in (launchers.PLAIN, launchers.this_brevi())
    if cloned and not is_known:
        detail = f"{part.file}: names {program}, which was not run: it may have come with the clone"
        return Diagnosis(subject, "note", detail, fix)
    if failure := failure_of(part.launcher):
        return Diagnosis(subject, "fault", f"{part.file}: {failure}", fix)
    if not is_known:
        return Diagnosis(subject, "note", f"{part.file}: runs another Brevi, by {program}", fix)
    return Diagnosis(subject, "ok", part.file)


def _failure_of(launcher: Launcher) -> str:
    """Return what goes wrong when the launcher is run, or an empty string."""
    program = launchers.find_program(launcher[0]) or launcher[0]
    printed, failure = _run([program, *launcher[1:], "--version"])
    if failure or not printed.startswith(b"brevi "):
        return f"`{shlex.join(launcher)}` {failure or 'does not answer as Brevi'}"
    return ""


def _hook_failure(agent: str, launcher: Launcher) -> str:
    """Start the hook in the agent's shell, and check that an event gets there and back."""
    words, shell = (*launcher, "hook", agent), hook_shell(agent)
    printed, failure = _run(launchers.in_shell(words, shell), PROBE)
    if failure or printed.strip() != PROBE:
        return f"`{launchers.command_line(words, shell)}` {failure or 'does not answer an event'}"
    return ""


def _run(command: list[str], given: bytes = b"") -> tuple[bytes, str]:
    """Run a program outside the project. Return what it printed, and any failure."""
    try:
        finished = subprocess.run(
            command,
            cwd=os.path.dirname(command[0]),
            input=given,
            capture_output=True,
            timeout=_START_SECONDS,
            check=False,
        )
    except OSError as error:
        return b"", f"does not start: {error.strerror}"
    except subprocess.TimeoutExpired:
        return b"", f"did not answer in {_START_SECONDS} s"
    said = finished.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    failure = f"fails: {said[:200] or f'exit code {finished.returncode}'}"
    return finished.stdout, failure if finished.returncode else ""


# The project


def _index(root: Path) -> Diagnosis:
    from brevi.graph.api import Graph

    if not can_be_project(root):
        return Diagnosis("index", "note", f"{root} is not a project", "Run `brevi doctor` in one.")
    if not os.path.lexists(root / ".brevi/index.db"):
        return Diagnosis("index", "note", f"none in {root}", "Run `brevi index`, or any query.")
    try:
        status = Graph(root).status()
    except (BreviError, OSError) as error:
        return Diagnosis("index", "fault", str(error), "Run `brevi index --full`.")
    total = sum(status.files.values())
    detail = f"files: {total:,}, symbols: {status.symbols:,}"
    if parsed := status.synced["parsed"]:
        detail += f"; it was stale or damaged, so {parsed:,} had to be read again"
    if partly := len({problem.file for problem in status.problems}):
        fix = "`brevi status` names them."
        return Diagnosis("index", "note", f"{detail}; only partly read: {partly:,}", fix)
    return Diagnosis("index", "ok", detail)
