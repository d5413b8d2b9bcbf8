"""The two things that Brevi puts in a file of settings: its server and its hooks.

An entry is Brevi's if its command is one that `install` writes. An update changes only the command,
so that a variable or a timeout that the user has added stays.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, Final, NamedTuple

from brevi.agents.installation.documents import Document, Place, UnusableError, dotted
from brevi.agents.installation.editing import Editing
from brevi.agents.installation.launchers import (
    Launcher,
    Shell,
    command_line,
    launcher_in,
    words_of,
)

_NAME: Final = "brevi"

Switch = tuple[Place, bool | str]
"""A setting that turns an entry off: by having this truth value, or by listing this name."""


class Server(NamedTuple):
    table: str
    fields: Mapping[str, object] = {}
    """What a new entry has besides its command."""
    arguments: tuple[str, ...] = ("mcp",)
    one_list: bool = False
    """Whether `command` holds the arguments too."""

    @property
    def noun(self) -> str:
        return "server"

    @property
    def off_switches(self) -> list[Switch]:
        """In the entry, and in Gemini CLI's list."""
        return [((self.table, _NAME, "enabled"), False), (("mcp", "excluded"), _NAME)]

    def launchers(self, document: Document) -> list[Launcher]:
        entry = document.table((self.table,)).get(_NAME)
        if not isinstance(entry, dict):
            return []
        words = entry.get("command")
        if not self.one_list and isinstance(entry.get("args"), list):
            words = [words, *entry["args"]]
        launcher = launcher_in(words, *self.arguments)
        return [launcher] if launcher else []

    def register(self, editing: Editing, launcher: Launcher) -> None:
        place = (self.table, _NAME)
        if self.launchers(editing.document):
            for key, value in self._command(launcher).items():
                editing.put((*place, key), value)
        elif _NAME in editing.document.table((self.table,)):
            raise UnusableError(f"{dotted(place)} is your own entry; rename or remove it first")
        else:
            editing.put(place, {**self.fields, **self._command(launcher)})

    def withdraw(self, editing: Editing) -> None:
        for launcher in self.launchers(editing.document):
            editing.drop((self.table, _NAME), self._command(launcher))

    def _command(self, launcher: Launcher) -> dict[str, object]:
        words = [*launcher, *self.arguments]
        return {"command": words} if self.one_list else {"command": words[0], "args": words[1:]}


class _Handler(NamedTuple):
    place: Place
    event: str
    matcher: object
    launcher: Launcher


class Hooks(NamedTuple):
    """Under `hooks`, each event has groups, and each group a matcher and its handlers."""

    agent: str
    matchers: Mapping[str, str]
    """By event."""
    shell: Shell
    fields: Mapping[str, object] = {}
    flat: bool = False
    """Cursor's form: each event has its handlers, and the file a `version`."""

    @property
    def noun(self) -> str:
        return "hooks"

    @property
    def off_switches(self) -> list[Switch]:
        """Claude Code's, and Gemini CLI's."""
        return [
            (("disableAllHooks",), True),
            (("hooksConfig", "enabled"), False),
            (("hooksConfig", "disabled"), _NAME),
        ]

    def launchers(self, document: Document) -> list[Launcher]:
        return [handler.launcher for handler in self._handlers(document)]

    def register(self, editing: Editing, launcher: Launcher) -> None:
        document = editing.document
        command = command_line((*launcher, "hook", self.agent), self.shell)
        # Hooks that already go without it would change their meaning.
        if self.flat and not any(document.table(("hooks",)).values()):
            editing.supply("version", 1)
        current: dict[str, _Handler] = {}
        for handler in self._handlers(document):
            if (handler.event, handler.matcher or "") in self.matchers.items():
                current.setdefault(handler.event, handler)
        for handler in current.values():
            editing.put((*handler.place, "command"), command)
        kept = {handler.place for handler in current.values()}
        self._drop(editing, [h for h in self._handlers(document) if h.place not in kept])
        for event, matcher in self.matchers.items():
            if event not in current:
                group: dict[str, Any] = {"matcher": matcher} if matcher else {}
                fields = {"command": command, **self.fields}
                group |= fields if self.flat else {"hooks": [{"type": "command", **fields}]}
                editing.put(("hooks", event, len(document.array(("hooks", event)))), group)

    def withdraw(self, editing: Editing) -> None:
        self._drop(editing, list(self._handlers(editing.document)))
        if not any(editing.document.table(("hooks",)).values()):
            editing.drop_supplied()

    def _drop(self, editing: Editing, handlers: list[_Handler]) -> None:
        for place, *_ in reversed(handlers):
            shown = {"command": editing.document.get((*place, "command"))}
            if self.flat or len(editing.document.get(place[:-1])) > 1:
                editing.drop(place, shown)
            else:
                editing.drop(place[:-2], {"hooks": [shown]})

    def _handlers(self, document: Document) -> Iterator[_Handler]:
        for event in document.table(("hooks",)):
            for group in _members(document, ("hooks", event)):
                for place in [group] if self.flat else _members(document, (*group, "hooks")):
                    words = words_of(document.get((*place, "command")))
                    if launcher := launcher_in(words, "hook", self.agent):
                        yield _Handler(place, event, document.get((*group, "matcher")), launcher)


def _members(document: Document, place: Place) -> list[Place]:
    members = document.get(place)
    return [(*place, n) for n in range(len(members))] if isinstance(members, list) else []
