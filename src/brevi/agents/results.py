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
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, Final

from brevi import ledger
from brevi.agents.shell import reads_in_full
from brevi.catalog import lossless_json, providers
from brevi.catalog.api import Rewriter
from brevi.catalog.providers.request import Call, Result, Text
from brevi.folders import find_root
from brevi.output.api import trim
from brevi.output.settings import load_settings

_SHELLS: Final = frozenset(
    {
        *("bash", "powershell", "shell", "terminal"),
        *("shell_command", "exec_command", "execute_command", "local_shell_call"),
        *("run_shell_command", "run_terminal_cmd"),
    }
)

# What an agent writes before and after a command's output is kept as it is.
_HEAD: Final = re.compile(
    r"Exit code \d+\n"  # Claude Code
    r"|(?:(?:Chunk ID|Exit code|Wall time|Process |Original token|Total output)[^\n]*\n)+Output:\n"
    r"|(?:<untrusted_context>\n|Output too large\. [^\n]*\n){0,2}Output: "  # Gemini CLI
    r"|\.\.\.output truncated\.\.\.\n\nFull output saved to: [^\n]*\n\n"  # OpenCode
)
_TAIL: Final = re.compile(
    r"(?<!\n)\n++(?:Command exited with code -?\d+\s*\Z"  # pi
    r"|\[Showing (?:lines|last) [^\n]*\]\s*+(?:Command [^\n]*+\s*+)?\Z"  # pi
    r"|<system-reminder>|<(?:bash|shell)_metadata>"  # Claude Code, OpenCode
    r"|(?=(?:(?:Error|Exit Code|Signal|Background PIDs): [^\n]*\n){0,4}Process Group PGID: ))"
)
_RUNNING: Final = re.compile(r"^Process running with session ID (\d+)$", re.MULTILINE)
_EXIT_CODE: Final = re.compile(r"(?:exit code:?|exited with code) (-?\d{1,10})\b", re.IGNORECASE)
_SHORTENED: Final = re.compile(
    r'^(?:Output: |\{"output": ?")?\[brevi[^\n]*brevi recall [0-9a-f]', re.MULTILINE
)

_PREVIEW: Final = "<persisted-output>"
"""Marks a result that Claude Code has cut, whose rest `recall` could not return."""

_REMEMBERED: Final = 1024
_SECONDS_REMEMBERED: Final = 3600
"""After this long a result is shortened again, which keeps its original from expiring."""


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
        for command, text in _of_commands(request.results if request else ()):
            if not reads_in_full(command):
                shortened = self._remembered(text.read(), command, period)
                has_changed |= shortened != text.read()
                text.write(shortened)
        return lossless_json.encode(document) if has_changed else body

    def _shortened(self, result: str, command: str, _period: int) -> str:
        if _SHORTENED.search(result) or result.startswith(_PREVIEW):
            return result
        if envelope := _envelope(result):
            exit_code = envelope["metadata"]["exit_code"]
            if (text := self._trimmed(envelope["output"], command, exit_code)) is None:
                return result
            return json.dumps(
                envelope | {"output": text}, ensure_ascii=False, separators=(",", ":")
            )
        start = head.end() if (head := _HEAD.match(result)) else 0
        end = start + tail.start() if (tail := _TAIL.search(result[start:])) else len(result)
        status = _EXIT_CODE.search(result, 0, start) or _EXIT_CODE.search(result, end)
        text = self._trimmed(result[start:end], command, int(status[1]) if status else None)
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
        rewritten = rewriter(shortened)
        if rewritten is not shortened:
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


def _of_commands(results: Iterable[Result]) -> Iterator[tuple[str, Text]]:
    """Yield the results of shell commands, each with its command line.

    Codex leaves a slow command running, and fetches the rest of its output by writing nothing to
    it. Once something has been typed there, what the output answers is not known.
    """
    running: dict[str, str] = {}
    for call, text in results:
        command = ""
        if call.name.lower() in _SHELLS:
            command = _command(_arguments(call))
        elif call.name == "write_stdin":
            given = _arguments(call)
            command = running.pop(str(given.get("session_id")), "")
            command = "" if given.get("chars") else command
        if command:
            if (head := _HEAD.match(text.read())) and (session := _RUNNING.search(head[0])):
                running[session[1]] = command
            yield command, text


def _arguments(call: Call) -> dict[str, Any]:
    try:
        given = json.loads(call.arguments) if isinstance(call.arguments, str) else call.arguments
    except (ValueError, RecursionError):
        return {}
    return given if isinstance(given, dict) else {}


def _command(arguments: dict[str, Any]) -> str:
    command = arguments.get("command") or arguments.get("cmd")
    if isinstance(command, list):
        return shlex.join(map(str, command))
    return command if isinstance(command, str) else ""
