"""Builds the commands that make each test runner run a selection, and little else."""

from __future__ import annotations

import re
import shlex
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from posixpath import basename, dirname, join, relpath, splitext
from typing import Final, Literal, NamedTuple, TypeAlias

from brevi.graph.paths import upward

Format: TypeAlias = Literal["pytest", "jest", "vitest", "go", "maven", "gradle", "cargo"]

Read: TypeAlias = Callable[[str], str | None]
"""Gives the text of one of the project's files, or None if there is no such file."""


class Command(NamedTuple):
    folder: str
    """Where to run it, from the project's root. It is empty for the root."""
    arguments: tuple[str, ...]

    def __str__(self) -> str:
        """Return it for a POSIX shell that is in the project's root."""
        line = shlex.join(self.arguments)
        return f"(cd {shlex.quote(f'./{self.folder}')} && {line})" if self.folder else line


class Target(NamedTuple):
    """A selected test file."""

    path: str
    parts: tuple[str, ...]
    """The qualified names of the tests and classes to run. With none, all of the file runs."""
    classes: tuple[str, ...]
    """The full names of the file's top-level classes."""
    has_doctests: bool


class Runner(NamedTuple):
    files: str
    """The globs of the test files that it can run."""
    commands: Callable[[Sequence[Target], Read], Iterator[Command]]


def _by_folder(
    targets: Sequence[Target], is_home: Callable[[str], object], *, outermost: bool = False
) -> Iterator[tuple[str, list[Target]]]:
    """Group the files by the nearest folder that is a home, with their paths from there."""
    found = defaultdict(list)
    for target in targets:
        folders = upward(dirname(target.path))
        home = next(filter(is_home, reversed(folders) if outermost else folders), "")
        found[home].append(target._replace(path=relpath(f"/{target.path}", f"/{home}")))
    yield from found.items()


def _as_path(path: str) -> str:
    """Keep a runner from taking a path for an option, or for a file of options."""
    return f"./{path}" if path.startswith(("-", "@")) else path


def _pytest(targets: Sequence[Target], _read: Read) -> Iterator[Command]:
    ids = []
    for path, parts, _, has_doctests in targets:
        # A node id cannot have `[` or `::` in its path, so the folder above stands in.
        usable = next(each for each in upward(path) if not re.search(r"\[|::", each))
        names = parts if usable == path and not has_doctests else ()
        ends = [f"::{name.replace('.', '::')}" for name in names] or [""]
        ids += [_as_path(usable or ".") + end for end in ends]
    yield Command("", ("pytest", *dict.fromkeys(ids)))


def _node(tool: str, option: str) -> Callable[[Sequence[Target], Read], Iterator[Command]]:
    def commands(targets: Sequence[Target], read: Read) -> Iterator[Command]:
        def is_home(folder: str) -> bool:
            names = (f"{tool}.config.{end}" for end in ("js", "ts", "mjs", "mts", "cjs", "json"))
            is_configured = any(read(join(folder, name)) is not None for name in names)
            return is_configured or f'"{tool}' in (read(join(folder, "package.json")) or "")

        for folder, found in _by_folder(targets, is_home):
            paths = (_as_path(each.path) for each in found)
            yield Command(folder, ("npx", "--no-install", tool, option, *paths))

    return commands


def _go(targets: Sequence[Target], read: Read) -> Iterator[Command]:
    for folder, found in _by_folder(targets, lambda each: read(join(each, "go.mod"))):
        # `-run` cannot name a suite's method without the function that runs the suite.
        whole = [t for t in found if not t.parts or any("." in name for name in t.parts)]
        unfiltered = dict.fromkeys(join(".", dirname(each.path)) for each in whole)
        named = [each for each in found if join(".", dirname(each.path)) not in unfiltered]
        if named:
            names = "|".join(dict.fromkeys(name for each in named for name in each.parts))
            packages = dict.fromkeys(join(".", dirname(each.path)) for each in named)
            yield Command(folder, ("go", "test", "-run", f"^({names})$", *packages))
        if unfiltered:
            yield Command(folder, ("go", "test", *unfiltered))


def _class_patterns(targets: Sequence[Target]) -> list[str]:
    """The wildcard takes in the nested classes."""
    names = (n for t in targets for n in t.classes or [f"*{splitext(basename(t.path))[0]}"])
    return [f"{name}*" for name in dict.fromkeys(names)]


def _maven(targets: Sequence[Target], read: Read) -> Iterator[Command]:
    for folder, found in _by_folder(targets, lambda f: read(join(f, "pom.xml")), outermost=True):
        program = "mvn" if read(join(folder, "mvnw")) is None else "./mvnw"
        tests = ",".join(each.replace(".", "/") for each in _class_patterns(found))
        options = f"-Dtest={tests}", "-Dsurefire.failIfNoSpecifiedTests=false"
        yield Command(folder, (program, "test", *options))


def _gradle(targets: Sequence[Target], read: Read) -> Iterator[Command]:
    def has(folder: str, name: str) -> bool:
        return any(read(join(folder, name + end)) is not None for end in ("", ".kts"))

    for root, found in _by_folder(targets, lambda folder: has(folder, "settings.gradle")):
        tasks = defaultdict(list)
        for target in found:
            module, _, rest = f"/{target.path}".partition("/src/")
            name = rest.partition("/")[0].replace("commonTest", "jvmTest") or "test"
            if name == "test" and has(root + module if root else module[1:], _ANDROID):
                name = "testDebugUnitTest"
            tasks[f"{module.replace('/', ':') if rest else ''}:{name}"].append(target)
        arguments = ["./gradlew" if has(root, "gradlew") else "gradle"]
        for task, inside in tasks.items():
            arguments += [task, *(f"--tests={each}" for each in _class_patterns(inside))]
        yield Command(root, tuple(arguments))


_ANDROID: Final = "src/main/AndroidManifest.xml"


def _cargo(targets: Sequence[Target], read: Read) -> Iterator[Command]:
    for folder, found in _by_folder(targets, lambda each: read(join(each, "Cargo.toml"))):
        is_custom = re.search(r"\[\[test\]\]|autotests", read(join(folder, "Cargo.toml")) or "")
        has_library = read(join(folder, "src/lib.rs")) is not None
        options: list[str] = []
        for target in found:
            own = re.fullmatch(r"tests/([^/]+)(?:/main)?\.rs", target.path)
            if own and not is_custom:
                options.append(f"--test={own[1]}")
            elif has_library and target.path.startswith("src/"):
                options += ["--lib", "--bins"]
            else:
                options.append("--tests")
        names = [name.rpartition(".")[2] for each in found for name in each.parts]
        filters = ("--", *dict.fromkeys(names)) if all(each.parts for each in found) else ()
        yield Command(folder, ("cargo", "test", *dict.fromkeys(options), *filters))
        if has_library and any(each.has_doctests for each in found):
            yield Command(folder, ("cargo", "test", "--doc"))


_SCRIPTS: Final = "*.[jt]s *.[jt]sx *.[cm][jt]s"
_JVM: Final = "*.java *.kt *.groovy *.scala"

RUNNERS: Final[dict[Format, Runner]] = {
    "pytest": Runner("*.py *.ipynb *.rst *.txt *.md", _pytest),
    "jest": Runner(_SCRIPTS, _node("jest", "--runTestsByPath")),
    "vitest": Runner(_SCRIPTS, _node("vitest", "run")),
    "go": Runner("*.go", _go),
    "maven": Runner(_JVM, _maven),
    "gradle": Runner(_JVM, _gradle),
    "cargo": Runner("*.rs", _cargo),
}
