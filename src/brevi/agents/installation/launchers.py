"""Chooses, quotes and recognises launchers: the argument lists with which an agent runs Brevi."""

from __future__ import annotations

import os
import re
import shlex
import sys
from pathlib import Path
from typing import Final, Literal

Launcher = tuple[str, ...]
Shell = Literal["sh", "powershell", "none"]
"""With "none", the agent starts the program itself, from a list of arguments."""

PLAIN: Final[Launcher] = ("brevi",)

# -P keeps the working directory off the module path, and -E a `.` in PYTHONPATH.
_ISOLATED: Final = ("-E", "-P", "-m", "brevi")
_BY_PYTHONPATH: Final = _ISOLATED[1:]

_QUOTE: Final = "['\u2018-\u201b]"
"""PowerShell also takes a typographic quote for the end of a string."""


def this_brevi() -> Launcher:
    """Return the launcher of this installation, which does not depend on PATH."""
    holder = Path(__file__).parents[3]
    listed = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    needs_it = any(os.path.realpath(folder) == os.path.realpath(holder) for folder in listed)
    return _interpreter().as_posix(), *(_BY_PYTHONPATH if needs_it else _ISOLATED)


def _interpreter() -> Path:
    """Return the interpreter's usual path. Links are not resolved, as they identify a venv."""
    started = Path(sys.executable)
    usual = started.with_name("python3")
    return usual if usual.exists() and usual.samefile(started) else started


def choose(shared: bool) -> Launcher:
    return PLAIN if shared and find_program("brevi") else this_brevi()


def could_be_chosen(launcher: Launcher, shared: bool) -> bool:
    """Whether `choose` returns this on some machine."""
    return len(launcher) > 1 or (shared and launcher == PLAIN)


def find_program(name: str, windows_suffixes: tuple[str, ...] = (".exe",)) -> str | None:
    """Search only absolute folders: Windows, or a `.` in PATH, would try the project first."""
    if os.path.isabs(name):
        paths = [name]
    else:
        names = [name + suffix for suffix in windows_suffixes] if os.name == "nt" else [name]
        paths = [os.path.join(f, n) for f in os.get_exec_path() if os.path.isabs(f) for n in names]
    return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None)


def launcher_in(words: object, *arguments: str) -> Launcher | None:
    """Return the launcher, if `words` start Brevi with just `arguments` as `install` would."""
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        return None
    launcher = tuple(words[: len(words) - len(arguments)])
    if not launcher or words != [*launcher, *arguments]:
        return None
    is_script = re.fullmatch(r"(.*[/\\])?brevi(\.exe)?", launcher[0]) and len(launcher) == 1
    return launcher if is_script or launcher[1:] in (_ISOLATED, _BY_PYTHONPATH) else None


def command_line(words: tuple[str, ...], shell: Shell) -> str:
    program, *rest = words
    if shell != "powershell" or program == PLAIN[0]:
        return shlex.join(words)
    return " ".join(["&", "'{}'".format(re.sub(_QUOTE, r"\g<0>\g<0>", program)), *rest])


def in_shell(words: tuple[str, ...], shell: Shell) -> list[str]:
    """Return the program and arguments with which an agent starts the hook `words`."""
    if shell == "sh":
        return ["/bin/sh", "-c", command_line(words, shell)]
    if shell == "none":
        return [find_program(words[0]) or words[0], *words[1:]]
    built_in = Path(os.environ.get("SYSTEMROOT", "C:/Windows"), "System32/WindowsPowerShell/v1.0")
    program = find_program("pwsh") or str(built_in / "powershell.exe")
    return [program, "-NoProfile", "-NonInteractive", "-Command", command_line(words, shell)]


def words_of(command: object) -> list[str] | None:
    """Undo `command_line`, for any shell."""
    if not isinstance(command, str):
        return None
    if call := re.fullmatch(r"& '((?:[^']|'')*)' (.*)", command):
        return [re.sub(rf"({_QUOTE})\1", r"\1", call[1]), *call[2].split()]
    try:
        words = shlex.split(command)
    except ValueError:
        return None
    # `NAME=/some/brevi hook` sets a variable.
    return None if re.match(r"\w+=", command) else words
