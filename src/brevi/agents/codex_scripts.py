"""Finds the commands in a script for Codex's `exec` tool, which takes JavaScript.

    const run = await tools.exec_command({cmd: "pytest -x"});
    text(run)            prints {"wall_time_seconds":1.2,"exit_code":1,"output":"…"}
    text(run.output)     prints the bare output

The script is not run or parsed. A command counts only if it is a plain literal.
"""

from __future__ import annotations

import re
from typing import Final, NamedTuple

_STRING: Final = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\$]|\\.|\$(?!\{))*+`"""
_TOKEN: Final = re.compile(
    rf"""
      \btools\.(?P<tool>\w+)
    | (?<![\w.])["']?(?P<key>cmd|chars|session_id)["']?\s*:\s*(?P<value>{_STRING}|\d+)(?=\s*[,}}])
    | (?P<processing>\boutput\s*\??[.\[]|\bload\(|\bALL_TOOLS\b)
    | (?P<computed>\bchars\b)
    | {_STRING} | //[^\n]*
    """,
    re.VERBOSE | re.DOTALL,
)
_ESCAPES: Final = {"n": "\n", "t": "\t", "r": "\r"}


class Script(NamedTuple):
    commands: list[str]
    polled: list[str]
    """The sessions of earlier commands whose further output it fetches."""
    prints_only_output: bool
    """False if its plain text may come from another tool, or be lines that the script chose."""


def read_script(source: str) -> Script | None:
    """Return None if it computes a command, or types something into a running one."""
    tools: list[str] = []
    values: dict[str, list[str]] = {"cmd": [], "chars": [], "session_id": []}
    is_processed = False
    for token in _TOKEN.finditer(source):
        if token["computed"]:
            return None
        if token["tool"]:
            tools.append(token["tool"])
        elif token["key"]:
            values[token["key"]].append(_value(token["value"]))
        is_processed |= bool(token["processing"])
    commands, polled = values["cmd"], values["session_id"]
    runs, polls = tools.count("exec_command"), tools.count("write_stdin")
    if runs > len(commands) or polls > len(polled) or any(values["chars"]):
        return None
    return Script(commands, polled, runs + polls == len(tools) and not is_processed)


def _value(literal: str) -> str:
    if literal.isdecimal():
        return literal
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), literal[1:-1])
