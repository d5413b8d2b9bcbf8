"""Parses a session file of pi or Claude Code into a sequence of events.

Both are JSON Lines with a `message` in most lines. Branches are read in the order in which they
were written, so an abandoned one counts like any other.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Final, NamedTuple

_LONGEST_LINE: Final = 32 << 20
_SKILL_FILE: Final = re.compile(r"(?<![\w.-])([\w.-]++)[/\\]SKILL\.md\b")
_READS_A_FILE: Final = re.compile(r"\b(?:cat|head|less|sed|Get-Content)\s")
_PI_SKILL: Final = re.compile(r'<skill name="([^"]+)" location="[^"]*">\n.*\n</skill>', re.DOTALL)
_PI_STATUS: Final = re.compile(r"(?:\n\n)?Command exited with code (\d{1,9})\Z")
_CLAUDE_STATUS: Final = re.compile(r"\AExit code (\d{1,9})\n?")
_CLAUDE_COMMAND: Final = re.compile(r"<command-name>/?([^<]*)</command-name>")
_CLAUDE_ARGUMENTS: Final = re.compile(r"<command-args>(.*)</command-args>", re.DOTALL)
_NOT_TYPED: Final = (
    "<bash-",
    "<ide_",
    "<local-command-",
    "<session-start-hook>",
    "<system-reminder>",
    "<task-notification>",
    "[Request interrupted by user",
)


class Prompt(NamedTuple):
    text: str


class SkillUse(NamedTuple):
    name: str
    """The name that the agent gave, or the name of the folder whose SKILL.md it read."""
    may_be_a_command: bool = False
    """Claude Code records its built-in slash commands in the same way as skills."""


class Output(NamedTuple):
    command: str
    text: str
    exit_code: int | None


class Said(NamedTuple):
    """The agent's own words."""

    text: str


Event = Prompt | SkillUse | Output | Said


def usual_folders() -> list[Path]:
    pi = Path(os.environ.get("PI_CODING_AGENT_DIR") or "~/.pi/agent", "sessions")
    claude = Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude", "projects")
    folders = (os.environ.get("PI_CODING_AGENT_SESSION_DIR") or pi, claude)
    return [folder for folder in map(Path, map(os.path.expanduser, folders)) if folder.is_dir()]


class Session:
    def __init__(self, path: Path) -> None:
        self.events: list[Event] = []
        self.folders: set[str] = set()
        """Where the agent worked."""
        self.damaged_lines = 0
        self._commands: dict[str, str] = {}
        with path.open("rb") as file:
            while line := file.readline(_LONGEST_LINE):
                if len(line) == _LONGEST_LINE:
                    self.damaged_lines += 1
                    while line and not line.endswith(b"\n"):
                        line = file.readline(_LONGEST_LINE)
                elif line.strip():
                    self._read(line)

    def _read(self, line: bytes) -> None:
        try:
            entry = json.loads(line.decode("utf-8-sig", "replace"))
        except (ValueError, RecursionError):
            entry = None
        if not isinstance(entry, dict):
            self.damaged_lines += 1
            return
        if isinstance(folder := entry.get("cwd"), str):
            self.folders.add(folder)
        is_injected = entry.get("isMeta") or entry.get("isCompactSummary")
        if not is_injected and isinstance(message := entry.get("message"), dict):
            self.events.extend(self._events(message))

    def _events(self, message: dict[str, object]) -> Iterator[Event]:
        match message:
            case {"role": "user", "content": content}:
                for block in _blocks(content):
                    match block:
                        case {"type": "tool_result", "tool_use_id": str(call), "content": result}:
                            yield from self._result(call, result, block.get("is_error"))
                yield from _typed([t for t in _texts(content) if not t.startswith(_NOT_TYPED)])
            case {"role": "assistant", "content": content}:
                yield from map(Said, _texts(content))
                for block in _blocks(content):
                    match block:
                        case {"type": "toolCall", "arguments": dict(given)}:
                            yield from self._call(block, given)
                        case {"type": "tool_use", "input": dict(given)}:
                            yield from self._call(block, given)
            case {"role": "toolResult", "toolCallId": str(call), "content": result}:
                yield from self._result(call, result, message.get("isError"))
            case {"role": "bashExecution", "command": str(command), "output": str(text)}:
                code = message.get("exitCode")
                # The user hid such a command from the model, so leave it out of the corpus too.
                if not message.get("excludeFromContext"):
                    yield Output(command, text, code if type(code) is int else None)

    def _call(self, call: dict[str, object], given: dict[str, object]) -> Iterator[Event]:
        match str(call.get("name")).lower(), given:
            case "skill", {"skill": str(name)} | {"command": str(name)}:
                yield SkillUse(name)
            case "read", {"path": str(path)} | {"file_path": str(path)}:
                yield from map(SkillUse, _SKILL_FILE.findall(path))
            case "bash", {"command": str(command)}:
                self._commands[str(call.get("id"))] = command
                if _READS_A_FILE.search(command):
                    yield from map(SkillUse, _SKILL_FILE.findall(command))

    def _result(self, call: str, content: object, is_error: object) -> Iterator[Output]:
        if (command := self._commands.pop(call, None)) is None:
            return
        text = "\n".join(_texts(content))
        if not is_error:
            yield Output(command, text, 0)
        elif status := _CLAUDE_STATUS.match(text) or _PI_STATUS.search(text):
            yield Output(command, text[: status.start()] + text[status.end() :], int(status[1]))
        else:
            yield Output(command, text, None)


def _typed(texts: list[str]) -> Iterator[Event]:
    text = "\n".join(texts).strip()
    if skill := _PI_SKILL.match(text):
        yield from (Prompt(text[skill.end() :].strip()), SkillUse(skill[1]))
    elif text.startswith("<command-") and (command := _CLAUDE_COMMAND.search(text)):
        arguments = _CLAUDE_ARGUMENTS.search(text)
        yield Prompt(arguments[1].strip() if arguments else "")
        yield SkillUse(command[1], may_be_a_command=True)
    elif text:
        yield Prompt(text)


def _blocks(content: object) -> list[dict[str, object]]:
    return [b for b in content if isinstance(b, dict)] if isinstance(content, list) else []


def _texts(content: object) -> list[str]:
    if isinstance(content, str):
        return [content]
    texts = (block.get("text") for block in _blocks(content) if block.get("type") == "text")
    return [text for text in texts if isinstance(text, str)]
