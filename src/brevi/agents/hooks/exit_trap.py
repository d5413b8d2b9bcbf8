"""Lets a hook shorten the output of a command that fails in Claude Code.

No hook of Claude Code's can replace that output, and the model gets only its start. But a
`SessionStart` hook may leave a script that the shell runs before each command, after the permission
check. Brevi's script has the shell call the hook as it exits. The shell's standard output is then
still the file that Claude Code is about to read, so the hook can rewrite it.

Claude Code documents neither that file nor how it wraps a command. If either is not as expected,
the output stays as it is.
"""

from __future__ import annotations

import os
import re
import shlex
import sys
from typing import Final

from brevi.agents.hooks.dispatch import UnexpectedError
from brevi.agents.hooks.sessions import delete_note, read_note, write_note
from brevi.agents.installation.launchers import this_brevi

_SCRIPT: Final = r"""__brevi_exit() {
  [ "$1" = 0 ] || \builtin printf '{"hook_event_name": "ShellExit", "status": %d}' "$1" |
    BREVI_SHELL_LINE=$__brevi_line TMPDIR=$__brevi_tmp @BREVI@ -C "$__brevi_folder" hook claude || :
}
if [ -z "${__brevi_folder-}" ]; then
__brevi_folder=$PWD __brevi_tmp=${TMPDIR-}
__brevi_line=${BASH_EXECUTION_STRING-${ZSH_EXECUTION_STRING-}}
if [ -n "${ZSH_VERSION-}" ]; then
  __brevi_zshexit() { { __brevi_exit $((ZSH_SUBSHELL ? 0 : $?)); } 2>/dev/null; }
  zshexit_functions+=(__brevi_zshexit)
elif [ -n "${BASH_VERSION-}" ] && [ -z "$(trap -p EXIT)" ]; then
  trap '{ __brevi_exit $?; } 2>/dev/null' EXIT
  case ${__brevi_line#*" && "eval" "} in
    *\$\$*) ;;
    *trap\ *EXIT*) __brevi_rest=${__brevi_line#*": brevi-"end}
      if "$BASH" -nc "$__brevi_rest" 2>/dev/null; then (eval "$__brevi_rest"); exit; fi ;;
  esac
fi
fi
: brevi-end
"""
"""bash has only one EXIT trap. So if the command sets its own, the rest of the shell's line runs in
a subshell, unless it uses `$$`, which would differ there. zsh has a list of exit functions.

The script may be there several times, as in a resumed session. The last one's Brevi is run."""

_PINNED: Final = (
    *("HOME", "BREVI_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"),
    *("CLAUDE_CONFIG_DIR", "PYTHONPATH"),
)
"""A command may export other values, with which the original would go to another archive."""

_WORD: Final = r"""(?:'[^']*'|"(?:[^"\\]|\\.)*+"|\\.|[^\s'"\\])++"""
_COMMAND: Final = re.compile(rf" && eval ({_WORD})(?: \\?< /dev/null)? && pwd -P ", re.DOTALL)
_OUTPUT_FILE: Final = re.compile(r"/claude[^/]*/[^/]+/[^/]+/tasks/[\w-]+\.output\Z")
_STDOUT: Final = 1
_SWITCH: Final = ("claude", "", "exit trap")


def set_trap() -> None:
    # On Windows the file cannot be rewritten through the shell's handle.
    if sys.platform != "win32" and (file := os.environ.get("CLAUDE_ENV_FILE")):
        variables = [f"{name}={shlex.quote(os.environ.get(name, ''))}" for name in _PINNED]
        brevi = " ".join([*variables, shlex.join(this_brevi())])
        with open(file, "ab") as script:
            script.write(os.fsencode(_SCRIPT.replace("@BREVI@", brevi)))
        write_note(_SWITCH, "on")


def switch_off() -> None:
    """Claude Code keeps a session's script for ever. This stops it acting until `set_trap`."""
    delete_note(_SWITCH)


def is_on() -> bool:
    return bool(read_note(_SWITCH))


def command_line() -> str:
    """Return the command that the exiting shell was given."""
    if not (wrapped := _COMMAND.search(os.environ.get("BREVI_SHELL_LINE", ""))):
        raise UnexpectedError("the shell was not given its command in the known form")
    return shlex.split(wrapped[1])[0]


def read_output(command: str) -> bytes | None:
    """Return all that the command has printed, or None if it has redirected its output."""
    from brevi.agents.hooks.output import read_saved

    path = _path_of_stdout()
    if _OUTPUT_FILE.search(path) and os.path.samestat(os.stat(path), os.fstat(_STDOUT)):
        return read_saved(path)
    if re.search(r"\bexec\b", command):
        return None
    raise UnexpectedError("a command's output was not in the known file")


def replace_output(original: bytes, shortened: str) -> None:
    """Write through the shell's descriptor, because the sandbox makes the path read-only."""
    with open(_path_of_stdout(), "rb") as file, open(_STDOUT, "ab", closefd=False) as stdout:
        # A process in the background may have written more since.
        file.seek(len(original))
        data = shortened.encode() + file.read()
        stdout.truncate(0)
        stdout.seek(0)
        stdout.write(data)


def _path_of_stdout() -> str:
    try:
        if sys.platform == "darwin":
            import fcntl

            return os.fsdecode(fcntl.fcntl(_STDOUT, fcntl.F_GETPATH, bytes(1024)).split(b"\0")[0])
        return os.readlink(f"/proc/self/fd/{_STDOUT}")
    except OSError:
        return ""
