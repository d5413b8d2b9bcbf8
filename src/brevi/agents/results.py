"""Shortens the results of shell commands inside a request, for agents whose hooks cannot.

Every request of a conversation repeats the earlier results. Each is shortened from its own text and
command alone, so it comes out the same every time and the provider's cache stays valid.
"""

from __future__ import annotations

import json
import os
import re
import shlex
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any, Final, NamedTuple

from brevi import ledger
from brevi.agents.codex_scripts import read_script
from brevi.agents.shell import own_status, reads_in_full
from brevi.catalog import lossless_json, providers
from brevi.catalog.api import Rewriter
from brevi.catalog.providers.request import Call, Result, Text, member
from brevi.catalog.providers.responses import calls_in_reply
from brevi.folders import find_root
from brevi.output.api import trim
from brevi.output.settings import load_settings

_SHELLS: Final = frozenset(
    {
        *("bash", "powershell", "shell", "terminal"),
        *("shell_command", "exec_command", "execute_command", "local_shell_call"),
        *("run_shell_command", "run_terminal_cmd", "run_in_terminal", "shell_call"),
    }
)

# What an agent writes before and after a command's output is kept as it is.
_HEAD: Final = re.compile(
    r"(?:Exit code \d+\n"  # Claude Code
    r"|(?:(?:Chunk ID|Exit code|Wall time|Process |Script |Original token|Total output)[^\n]*\n)+"
    r"Output:\n"  # Codex
    r"|(?:<untrusted_context>\n|Output too large\. [^\n]*\n){0,2}Output: "  # Gemini CLI
    r"|\.\.\.output truncated\.\.\.\n\nFull output saved to: [^\n]*\n\n"  # OpenCode
    r"|(?:Note: The tool simplified (?s:.*?) instead:\n)?"  # VS Code
    r"(?:Note: This terminal execution was moved [^\n]*\n)?"
    r")(?:Warning: truncated output [^\n]*\nTotal output lines: \d+\n\n)?"  # Codex
)
_TAIL: Final = re.compile(
    r"(?<!\n)\n++(?:Command exited with code -?\d+\s*\Z"  # pi, VS Code
    r"|\[Showing (?:lines|last) [^\n]*\]\s*+(?:Command [^\n]*+\s*+)?\Z"  # pi
    r"|<system-reminder>|<(?:bash|shell)_metadata>"  # Claude Code, OpenCode
    r"|(?=(?:(?:Error|Exit Code|Signal|Background PIDs): [^\n]*\n){0,4}Process Group PGID: ))"
)
# A command's result as a script of Codex prints it. It is found without parsing the JSON around it,
# which Codex may have cut.
_PRINTED: Final = re.compile(
    r'(?P<fields>"wall_time_seconds": ?[\d.e-]++,\s*+(?:"\w+": ?-?\d++,\s*+)*+"output": ?)'
    r'(?P<output>"(?:[^"\\]|\\.)*+")'
)
_RUNNING: Final = re.compile(r'(?:running with (session|cell) ID |"session_id": ?)(\w+)')
_EXIT_CODE: Final = re.compile(
    r"(?:exit code:? |exited with code |exit_code\W+?)(-?\d{1,10})\b", re.IGNORECASE
)
_SHORTENED: Final = re.compile(r"^(?:Output: )?\[brevi[^\n]*brevi recall [0-9a-f]", re.MULTILINE)

_LEFT_WHOLE: Final = ("<persisted-output>", "Note: The user manually edited the command")
"""How a result starts if Claude Code has cut it, or if VS Code ran another command."""

_REMEMBERED: Final = 1024
_SECONDS_REMEMBERED: Final = 3600
"""After this long a result is shortened again, which keeps its original from expiring."""


class _Command(NamedTuple):
    line: str = ""
    """Several commands are on a line each. It is empty if the call ran none, or an unknown one."""
    is_all_output: bool = True
    """False if only the parts of the result that match `_PRINTED` are the command's output."""


class ResultShortener:
    """Called with the body of a request, it returns the body to send. Threads may share one."""

    def __init__(
        self,
        project: str | os.PathLike[str] = ".",
        *,
        mode: str | None = None,
        budget: int | None = None,
        warn: Callable[[str], None] = lambda _: None,
    ) -> None:
        self._root = find_root(Path(project))
        self._settings = load_settings(self._root, mode=mode, budget=budget)
        self._warn = warn
        self._remembered = lru_cache(_REMEMBERED)(self._shortened)
        self._calls: dict[str, Call] = {}

    def __call__(self, body: bytes) -> bytes:
        if self._settings.mode == "off":
            return body
        try:
            document = lossless_json.parse(body)
            request = providers.read(document)
        except (ValueError, RecursionError):
            return body
        period = int(time.time() // _SECONDS_REMEMBERED)
        has_changed = False
        for command, text in _of_commands(request.results if request else (), self._calls):
            shortened = self._remembered(text.read(), command, _status_beside(text), period)
            has_changed |= shortened != text.read()
            text.write(shortened)
        return lossless_json.encode(document) if has_changed else body

    def note_calls(self, reply: bytes) -> None:
        """Remember the calls in a Responses reply or event. Call it from one thread only.

        A request with `previous_response_id` holds their results, but not the calls themselves.
        """
        if b'"call_id"' in reply:
            with suppress(ValueError, RecursionError):
                self._calls.update(calls_in_reply(lossless_json.parse(reply)))
            while len(self._calls) > _REMEMBERED:
                del self._calls[next(iter(self._calls))]

    def _shortened(self, result: str, command: _Command, status: int | None, _period: int) -> str:
        if result.startswith(_LEFT_WHOLE):
            return result
        if envelope := _envelope(result):
            text = self._framed(envelope["output"], command.line, envelope["metadata"]["exit_code"])
            return result if text == envelope["output"] else _json(envelope | {"output": text})
        if _PRINTED.search(result):
            return _PRINTED.sub(lambda printed: self._printed(printed, command.line), result)
        return self._framed(result, command.line, status) if command.is_all_output else result

    def _printed(self, printed: re.Match[str], command: str) -> str:
        try:
            output = json.loads(printed["output"])
        except ValueError:
            return printed[0]
        status = _EXIT_CODE.search(printed["fields"])
        text = self._framed(output, command, int(status[1]) if status else None)
        return printed[0] if text == output else printed["fields"] + _json(text)

    def _framed(self, result: str, command: str, exit_code: int | None) -> str:
        """Shorten the output between the agent's own words."""
        if _SHORTENED.search(result):
            return result
        start = len(_head(result))
        end = start + tail.start() if (tail := _TAIL.search(result[start:])) else len(result)
        if status := _EXIT_CODE.search(result, 0, start) or _EXIT_CODE.search(result, end):
            exit_code = int(status[1])
        text = self._trimmed(result[start:end], command, own_status(command, exit_code))
        return result if text is None else result[:start] + text + result[end:]

    def _trimmed(self, output: str, command: str, exit_code: int | None) -> str | None:
        with ledger.source("proxy"):
            # Never `extract`: a model's choice of lines would differ from request to request.
            trimmed = trim(
                output,
                command=command,
                exit_code=exit_code,
                budget=self._settings.budget,
                mode="smart",
                project=self._root,
            )
        if trimmed.fell_back:
            self._warn(f"a command's result was {trimmed.reason}")
        return trimmed.text if trimmed.id else None


def chained(shortener: ResultShortener, rewriter: Rewriter) -> Callable[[bytes], bytes]:
    """Return a function that shortens a request's results and then rewrites its catalogs."""

    def rewrite(body: bytes) -> bytes:
        shortened = shortener(body)
        rewritten = rewriter.rewrite(body, edited=shortened).body
        if rewritten != shortened:
            with ledger.source("catalogs"):
                ledger.record(len(shortened), len(rewritten))
        return rewritten

    return rewrite


def _envelope(result: str) -> dict[str, Any] | None:
    """For some models, Codex sends the output and its status as one JSON object."""
    if result.startswith('{"output":'):
        with suppress(ValueError, RecursionError):
            match json.loads(result):
                case {"output": str(), "metadata": {"exit_code": int()}} as envelope:
                    return dict(envelope)
    return None


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _head(result: str) -> str:
    return head[0] if (head := _HEAD.match(result)) else ""


def _status_beside(text: Text) -> int | None:
    """The result of a `shell_call` has the status in a field beside the text."""
    written = lossless_json.compact(member(text.holder, "outcome").get("exit_code"))
    return int(written) if re.fullmatch(r"-?\d{1,10}", written) else None


def _of_commands(
    results: Iterable[Result], earlier: Mapping[str, Call]
) -> Iterator[tuple[_Command, Text]]:
    """Yield the results of the commands that do not read something in full."""
    running: dict[str, _Command] = {}
    for (sent, call_id), group in groupby(results, lambda result: (result.call, result.call_id)):
        call = sent or earlier.get(call_id)
        command = _command_of(call, running) if call else _Command()
        if not command.line or reads_in_full(command.line):
            continue
        for _, text, _ in group:
            fields = [printed["fields"] for printed in _PRINTED.finditer(text.read())]
            for kind, number in _RUNNING.findall("".join([_head(text.read()), *fields])):
                running[f"{kind or 'session'} {number}"] = command
            yield command, text


def _command_of(call: Call, running: dict[str, _Command]) -> _Command:
    """Return the command whose output a call returns, and take it out of `running`.

    Codex leaves a slow command running, and fetches the rest of its output by writing nothing to
    it. Once something has been typed there, what the output answers is not known.
    """
    given = _arguments(call)
    if call.name.lower() in _SHELLS:
        return _Command(_command(given))
    if call.name == "write_stdin":
        command = running.pop(f"session {given.get('session_id')}", _Command())
        return _Command() if given.get("chars") else command
    if call.name == "wait":
        return running.pop(f"cell {given.get('cell_id')}", _Command())
    if call.name == "exec" and isinstance(call.arguments, str):
        if script := read_script(call.arguments):
            polled = [running.pop(f"session {each}", _Command()).line for each in script.polled]
            lines = script.commands + polled
            return _Command("\n".join(lines) if all(lines) else "", script.prints_only_output)
        if "write_stdin" in call.arguments:
            running.clear()
    return _Command()


def _arguments(call: Call) -> dict[str, Any]:
    try:
        given = json.loads(call.arguments) if isinstance(call.arguments, str) else call.arguments
    except (ValueError, RecursionError):
        return {}
    return given if isinstance(given, dict) else {}


def _command(arguments: dict[str, Any]) -> str:
    command = arguments.get("command") or arguments.get("cmd")
    if isinstance(commands := arguments.get("commands"), list):
        return "\n".join(map(str, commands))
    if isinstance(command, list):
        return shlex.join(map(str, command))
    return command if isinstance(command, str) else ""
