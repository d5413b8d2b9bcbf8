"""The two things that Brevi puts in a file of settings: its server and its hooks.

An entry is Brevi's if its command is one that `install` writes. An update changes only the command,
and adds what the entry lacks, so a variable or a timeout that the user has set stays. An entry that
the user had before the first install is never removed: `uninstall` puts it back as it was.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, Final, NamedTuple

from brevi.agents.installation.documents import Document, Place, UnusableError, dotted
from brevi.agents.installation.editor import Editor
from brevi.agents.installation.launchers import (
    PLAIN,
    Launcher,
    Shell,
    command_line,
    launcher_in,
    words_of,
)

_NAME: Final = "brevi"

Switch = tuple[Place, bool | str]
"""A setting that turns an entry off: by having this truth value, or by listing this name."""


class Entry(NamedTuple):
    """A server or a hook that runs Brevi, as found in a file."""

    key: str
    """Identifies it within its file, also after other entries have come or gone."""
    launcher: Launcher
    commands: tuple[Place, ...]
    """The values that an install updates."""
    is_standard: bool
    """Whether it is exactly what an install with this launcher writes."""


class Server(NamedTuple):
    table: str
    fields: Mapping[str, object] = {}
    """What a new entry has besides its command."""
    arguments: tuple[str, ...] = ("mcp",)
    one_list: bool = False
    """Whether `command` holds the arguments too."""
    defaults: Mapping[str, object] = {}
    """What an entry of any age gets, unless it has a value of its own."""

    @property
    def noun(self) -> str:
        return "server"

    @property
    def off_switches(self) -> list[Switch]:
        """Return the settings that turn the server off: in its entry, and in Gemini CLI's list."""
        return [((self.table, _NAME, "enabled"), False), (("mcp", "excluded"), _NAME)]

    def entries(self, document: Document) -> list[Entry]:
        entry = document.table((self.table,)).get(_NAME)
        if not isinstance(entry, dict):
            return []
        words = entry.get("command")
        if not self.one_list:
            words = [words, *entry["args"]] if isinstance(entry.get("args"), list) else None
        if not (launcher := launcher_in(words, *self.arguments)):
            return []
        places = tuple((self.table, _NAME, key) for key in self._command(launcher))
        is_standard = {**self.defaults, **entry} == self._written(launcher)
        return [Entry("server", launcher, places, is_standard)]

    def register(self, editor: Editor, launcher: Launcher) -> None:
        place = (self.table, _NAME)
        if self.entries(editor.document):
            for key, value in self._command(launcher).items():
                editor.put((*place, key), value)
            for key, value in self.defaults.items():
                editor.supply((*place, key), value)
        elif _NAME in editor.document.table((self.table,)):
            raise UnusableError(f"{dotted(place)} is your own entry; rename or remove it first")
        else:
            editor.put(place, self._written(launcher))

    def withdraw(self, editor: Editor) -> None:
        for entry in self.entries(editor.document):
            if editor.is_users(entry.key):
                for key in self.defaults:
                    editor.drop_supplied((self.table, _NAME, key))
                editor.restore(entry.key, entry.commands)
            else:
                editor.drop((self.table, _NAME), self._command(entry.launcher))

    def _written(self, launcher: Launcher) -> dict[str, object]:
        return {**self.fields, **self._command(launcher), **self.defaults}

    def _command(self, launcher: Launcher) -> dict[str, object]:
        words = [*launcher, *self.arguments]
        return {"command": words} if self.one_list else {"command": words[0], "args": words[1:]}


class _Handler(NamedTuple):
    place: Place
    event: str
    is_wanted: bool
    """Whether its event and its matcher are those that an install registers."""
    entry: Entry


class Hooks(NamedTuple):
    """Under `hooks`, each event has groups, and each group a matcher and its handlers."""

    agent: str
    matchers: Mapping[str, str]
    """The matcher for each event."""
    shell: Shell
    fields: Mapping[str, object] = {}
    flat: bool = False
    """Cursor's and Copilot's form: each event has its handlers, and the file a `version`."""

    @property
    def noun(self) -> str:
        return "hooks"

    @property
    def off_switches(self) -> list[Switch]:
        """Return the settings that turn hooks off in Claude Code and in Gemini CLI."""
        return [
            (("disableAllHooks",), True),
            (("hooksConfig", "enabled"), False),
            (("hooksConfig", "disabled"), _NAME),
        ]

    def entries(self, document: Document) -> list[Entry]:
        return [handler.entry for handler in self._handlers(document)]

    def register(self, editor: Editor, launcher: Launcher) -> None:
        document = editor.document
        command = self._command(launcher, has_args=self.shell == "none" and launcher != PLAIN)
        # Hooks that already go without it would change their meaning.
        if self.flat and not any(document.table(("hooks",)).values()):
            editor.supply(("version",), 1)
        current: dict[str, _Handler] = {}
        stale = []
        for handler in list(self._handlers(document)):
            is_users, has_args = editor.is_users(handler.entry.key), len(handler.entry.commands) > 1
            is_wanted = handler.is_wanted and (is_users or has_args == ("args" in command))
            is_current = is_wanted and current.setdefault(handler.event, handler) is handler
            if is_current or is_users:
                for key, value in self._command(launcher, has_args=has_args).items():
                    editor.put((*handler.place, key), value)
            else:
                stale.append(handler)
        self._drop(editor, stale)
        for event, matcher in self.matchers.items():
            if event not in current:
                group: dict[str, Any] = {"matcher": matcher} if matcher else {}
                group |= (
                    self._written(command) if self.flat else {"hooks": [self._written(command)]}
                )
                editor.put(("hooks", event, len(document.array(("hooks", event)))), group)

    def withdraw(self, editor: Editor) -> None:
        added = []
        for handler in list(self._handlers(editor.document)):
            if editor.is_users(handler.entry.key):
                editor.restore(handler.entry.key, handler.entry.commands)
            else:
                added.append(handler)
        self._drop(editor, added)
        if not any(editor.document.table(("hooks",)).values()):
            editor.drop_supplied(("version",))

    def _drop(self, editor: Editor, handlers: list[_Handler]) -> None:
        for place, *_ in reversed(handlers):
            shown = {"command": editor.document.get((*place, "command"))}
            if self.flat or len(editor.document.get(place[:-1])) > 1:
                editor.drop(place, shown)
            else:
                editor.drop(place[:-2], {"hooks": [shown]})

    def _command(self, launcher: Launcher, *, has_args: bool) -> dict[str, object]:
        words = (*launcher, "hook", self.agent)
        if has_args:
            return {"command": words[0], "args": list(words[1:])}
        return {"command": command_line(words, self.shell)}

    def _written(self, command: Mapping[str, object]) -> dict[str, object]:
        return {**({} if self.flat else {"type": "command"}), **command, **self.fields}

    def _handlers(self, document: Document) -> Iterator[_Handler]:
        seen: Counter[str] = Counter()
        for event in document.table(("hooks",)):
            for group in _members(document, ("hooks", event)):
                matcher = document.get((*group, "matcher")) or ""
                is_wanted = (event, matcher) in self.matchers.items()
                for place in [group] if self.flat else _members(document, (*group, "hooks")):
                    command = {"command": document.get((*place, "command"))}
                    words = words_of(command["command"])
                    if isinstance(args := document.get((*place, "args")), list):
                        command["args"], words = args, [command["command"], *args]
                    if launcher := launcher_in(words, "hook", self.agent):
                        seen[name := f"{event} {matcher}"] += 1
                        fields = {k: v for k, v in document.get(place).items() if k != "matcher"}
                        is_standard = is_wanted and fields == self._written(command)
                        commands = tuple((*place, key) for key in command)
                        entry = Entry(f"{name} {seen[name]}", launcher, commands, is_standard)
                        yield _Handler(place, event, is_wanted, entry)


def _members(document: Document, place: Place) -> list[Place]:
    members = document.get(place)
    return [(*place, n) for n in range(len(members))] if isinstance(members, list) else []
