"""The two kinds of file that `install` changes. Each class computes a file's new text."""

from __future__ import annotations

import json
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import resources
from pathlib import Path
from typing import Final, NamedTuple

from brevi.agents.installation.documents import Document, UnusableError, dotted, newline_of
from brevi.agents.installation.editor import Editor
from brevi.agents.installation.entries import Hooks, Server
from brevi.agents.installation.files import File
from brevi.agents.installation.json_text import JsonText
from brevi.agents.installation.launchers import Launcher, launcher_in
from brevi.agents.installation.record import FileRecord
from brevi.errors import BreviError

_LAUNCHER_LINE: Final = re.compile(r"^const BREVI = (\[.*\]);(?=\r?$)", re.MULTILINE)
_PLUGIN_MARK: Final = re.compile(r"// Brevi's \w+ for \w+\. `brevi install \w+` writes this file")
_RELEASED_PLUGINS: Final = (0x14008860, 0x86C23EBC)
"""The checksums of earlier releases' plugins, without the launcher line. These are unedited too."""
# An agent may add the first to a file when it reads it. Neither is a setting on its own.
_METADATA_KEYS: Final = frozenset({"$schema", "version"})


class Draft(NamedTuple):
    text: str | None
    """None for no file."""
    diff: list[str]


class Original(NamedTuple):
    """An entry that runs Brevi, as it is written now."""

    key: str
    texts: list[str]
    """What an install may replace, and `uninstall` then has to put back."""
    standard_for: Launcher | None
    """The launcher with which an install writes exactly this entry, if there is one."""


class Settings(NamedTuple):
    path: Path
    entry: Server | Hooks
    comments: bool = False
    """Whether the agent reads this file as JSON with comments."""

    @property
    def noun(self) -> str:
        return self.entry.noun

    def launchers(self, file: File) -> list[Launcher]:
        with self._opened(file) as document:
            return [entry.launcher for entry in self.entry.entries(document)]

    def originals(self, file: File) -> list[Original]:
        with self._opened(file) as document:
            return [
                Original(key, list(map(document.source, commands)), launcher if standard else None)
                for key, launcher, commands, standard in self.entry.entries(document)
            ]

    def obstacle(self, file: File) -> str:
        """Say what in the file keeps the agent from using the entry, if anything does."""
        with self._opened(file) as document:
            if isinstance(document, JsonText) and not (self.comments or document.is_plain):
                return "it has a comment or a trailing comma, which the agent rejects"
            for place, value in self.entry.off_switches:
                if (setting := document.get(place)) is value:
                    return f"{dotted(place)} is {json.dumps(value)}"
                if isinstance(setting, list) and value in setting:
                    return f"{dotted(place)} has {json.dumps(value)}"
        return ""

    def installed(self, file: File, launcher: Launcher, before: FileRecord) -> Draft:
        with self._opened(file) as document:
            if file.data is not None and not document.value:
                before.bare = file.text
            editor = Editor(document, before)
            self.entry.register(editor, launcher)
        return Draft(document.text, editor.diff)

    def uninstalled(self, file: File, before: FileRecord) -> Draft:
        with self._opened(file) as document:
            editor = Editor(document, before)
            self.entry.withdraw(editor)
            if before.bare is not None and _without_whitespace(document) == _without_whitespace(
                self._parse(before.bare)
            ):
                return Draft(before.bare, editor.diff)
        is_plain = (
            document.is_plain
            if isinstance(document, JsonText)
            else not _without_whitespace(document)
        )
        is_unused = is_plain and document.value.keys() <= _METADATA_KEYS and not before.existed
        return Draft(None if is_unused else document.text, editor.diff)

    @contextmanager
    def _opened(self, file: File) -> Iterator[Document]:
        try:
            yield self._parse(file.text)
        except UnusableError as error:
            raise BreviError(f"{file.name}: {error}") from None
        except RecursionError:
            raise BreviError(f"{file.name}: is nested too deeply") from None

    def _parse(self, text: str) -> Document:
        if self.path.suffix != ".toml":
            return JsonText(text)
        from brevi.agents.installation.toml_text import TomlText

        return TomlText(text)


class Plugin(NamedTuple):
    """A whole file from `agents/plugins/`. It is Brevi's while it opens with Brevi's comment."""

    path: Path
    source: str

    @property
    def noun(self) -> str:
        return "plugin"

    def launchers(self, file: File) -> list[Launcher]:
        line = _PLUGIN_MARK.match(file.text) and _LAUNCHER_LINE.search(file.text)
        try:
            launcher = launcher_in(json.loads(line[1])) if line else None
        except (ValueError, RecursionError):
            return []
        return [launcher] if launcher else []

    def originals(self, file: File) -> list[Original]:
        if not _PLUGIN_MARK.match(file.text):
            return []
        found = self.launchers(file)
        is_standard = found and (
            _checksum(_LAUNCHER_LINE.sub("", file.text)) in _RELEASED_PLUGINS
            or not self.installed(file, found[0], FileRecord()).diff
        )
        return [Original(self.noun, [file.text], found[0] if is_standard else None)]

    def installed(self, file: File, launcher: Launcher, before: FileRecord) -> Draft:
        if file.data is not None and not _PLUGIN_MARK.match(file.text):
            raise BreviError(f"{file.name}: is your own file; rename or remove it first")
        if self._is_edited(file, before):
            raise BreviError(f"{file.name}: has been edited; rename or remove it first")
        source = resources.files("brevi.agents.plugins").joinpath(self.source).read_text("utf-8")
        text = _LAUNCHER_LINE.sub(lambda _: f"const BREVI = {json.dumps(launcher)};", source)
        before.checksum = _checksum(text)
        return Draft(text.replace("\n", newline_of(file.text)), _changed_lines(file.text, text))

    def uninstalled(self, file: File, before: FileRecord) -> Draft:
        if not _PLUGIN_MARK.match(file.text) or self._is_edited(file, before):
            return Draft(None, [])
        original = "".join(before.own.get(self.noun, ()))
        return Draft(original or None, _changed_lines(file.text, original))

    def _is_edited(self, file: File, before: FileRecord) -> bool:
        """Whether the user has changed the plugin. A teammate's install does not count."""
        is_changed = before.checksum not in (None, _checksum(file.text))
        return is_changed and any(each.standard_for is None for each in self.originals(file))


def _checksum(text: str) -> int:
    """Ignore line endings, which git may convert."""
    return zlib.crc32(text.replace("\r\n", "\n").encode(errors="surrogateescape"))


def _without_whitespace(document: Document) -> str:
    return "".join(document.text.split())


def _changed_lines(old: str, new: str) -> list[str]:
    import difflib

    lines = list(difflib.unified_diff(old.splitlines(), new.splitlines(), n=0))[2:]
    return [f"{line[0]} {line[1:]}".rstrip() for line in lines if line[0] in "+-"]
