"""All that `brevi ignore` does with a project."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Final, NamedTuple

from brevi.errors import BreviError
from brevi.folders import find_root, require_project
from brevi.ignore.core.audit import Hiding, Suspect, hidings, suspects
from brevi.ignore.core.block import Document, checked_extra, taken_apart, with_block
from brevi.ignore.core.checking import Gap, gaps
from brevi.ignore.core.detection import Finding, Fingerprint, fingerprint
from brevi.ignore.core.generation import Generated, Line, Options, generate
from brevi.ignore.core.listing import relative
from brevi.ignore.core.patterns import ancestors, lines_of, parse
from brevi.ignore.core.reopening import reopenings
from brevi.ignore.core.rules import Rules
from brevi.ignore.core.verdicts import FILE_NAME, IgnoreFiles, Verdict
from brevi.ignore.files import read_nested_files, read_root_file, replace_root_file
from brevi.ignore.loading import load_rules
from brevi.ignore.scanning import tracked_paths, untracked_paths
from brevi.ignore.settings import load_settings

__all__ = [
    "Audited",
    "Checked",
    "Detected",
    "Explained",
    "Finding",
    "Gap",
    "Generated",
    "Gitignore",
    "Hiding",
    "Line",
    "Revision",
    "Suspect",
    "Verdict",
]

_REOPENED: Final = "# Opened, so that your own negations inside these folders take effect"
_LINK_NOTE: Final = f"{FILE_NAME} is a symbolic link, which git does not follow from version 2.32"


class Detected(NamedTuple):
    findings: tuple[Finding, ...]


class Revision(NamedTuple):
    """What `apply` changes."""

    changed: bool
    diff: str
    extras: tuple[str, ...]
    """Those that the block records."""
    notes: tuple[str, ...]


class Checked(NamedTuple):
    passed: bool
    missing: tuple[Gap, ...]
    notes: tuple[str, ...]


class Audited(NamedTuple):
    passed: bool
    suspects: tuple[Suspect, ...]
    hiding: tuple[Hiding, ...]


class Explained(NamedTuple):
    path: str
    tracked: bool
    present: Verdict | None
    """By the project's ignore files."""
    generated: Verdict | None
    """By the text that `generate` gives with the block's extras. Its `file` is empty."""


class Gitignore:
    """The .gitignore of the project that holds `folder`. The paths are listed once, when needed.

    `paths` are the project's files, in place of asking git and walking the disk. `templates` is a
    checkout of github/gitignore, and `rules_table` a table such as `brevi ignore mine` writes.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str] = ".",
        *,
        paths: Iterable[str] | None = None,
        templates: str | os.PathLike[str] | None = None,
        rules_table: str | os.PathLike[str] | None = None,
    ) -> None:
        self.root = find_root(Path(folder))
        if paths is None:
            require_project(self.root)
        self._start = Path(folder).resolve()
        self._given = None if paths is None else frozenset(map(relative, _many(paths))) - {""}
        self._templates = None if templates is None else Path(templates)
        self._table = None if rules_table is None else Path(rules_table)
        self._settings = load_settings(self.root)

    def detect(self) -> Detected:
        return Detected(self._fingerprint.findings)

    def generate(self, *, extra: Iterable[str] = (), explain: bool = False) -> Generated:
        extras = dict.fromkeys([*self._settings.extra, *map(checked_extra, _many(extra))])
        return generate(self._fingerprint, self._rules, Options(tuple(extras), explain))

    def diff(
        self, *, extra: Iterable[str] = (), remove_extra: Iterable[str] = (), explain: bool = False
    ) -> Revision:
        """Return what `apply` would change."""
        return self._revised(extra, remove_extra, explain)[1]

    def apply(
        self, *, extra: Iterable[str] = (), remove_extra: Iterable[str] = (), explain: bool = False
    ) -> Revision:
        """Write the managed block. Its extras stay until `remove_extra` names them."""
        text, revision = self._revised(extra, remove_extra, explain)
        if revision.changed:
            replace_root_file(self.root, text)
        return revision

    def check(self, *, keep: Iterable[str] = ()) -> Checked:
        """Find the generated rules whose work the ignore files leave undone, but for `keep`."""
        lines = self.generate(extra=self._document().extras).lines
        missing = gaps(lines, self._fingerprint, self._present(), self._kept(keep))
        return Checked(not missing, missing, self._link_notes())

    def audit(self, *, keep: Iterable[str] = ()) -> Audited:
        kept = self._kept(keep)
        paths = [path for path in self._tracked if not kept.ignoring(path)]
        # The mined rules say what people tend to ignore, which is too weak to accuse a file.
        rules = self._rules if self._table else Rules(self._rules.templates)
        found, hiding = suspects(self._fingerprint, rules, paths), hidings(self._present(), paths)
        return Audited(not found and not hiding, found, hiding)

    def explain(self, path: str | os.PathLike[str]) -> Explained:
        """`path` is relative to `folder`, and need not exist. A last slash makes it a folder."""
        name = self._inside(os.fspath(path))
        generated = self.generate(extra=self._document().extras)
        reasons = {line.pattern: line.reason for line in generated.lines}
        files = self._present(f"{folder}/{FILE_NAME}" for folder in ancestors(name))
        if present := files.verdict(name):
            above = files.lines[present.file.removesuffix(FILE_NAME)][: present.line - 1]
            present = present._replace(reason=reasons.get(present.pattern) or _comment(above))
        if wanted := IgnoreFiles({"": lines_of(generated.text)}).verdict(name):
            wanted = wanted._replace(file="", reason=reasons[wanted.pattern])
        return Explained(name, name.removesuffix("/") in self._tracked, present, wanted)

    @cached_property
    def _rules(self) -> Rules:
        return load_rules(self._templates, self._table)

    @cached_property
    def _tracked(self) -> frozenset[str]:
        return tracked_paths(self.root) if self._given is None else self._given

    @cached_property
    def _untracked(self) -> frozenset[str]:
        if self._given is not None:
            return frozenset()
        # The block's own rules close no folder, or a second `apply` would see another project.
        own: list[str] = []
        with suppress(BreviError):
            own = lines_of(self._document().own)
        return frozenset(untracked_paths(self.root, IgnoreFiles({"": own}).ignoring))

    @cached_property
    def _fingerprint(self) -> Fingerprint:
        return fingerprint(self._tracked, self._untracked)

    def _document(self) -> Document:
        return taken_apart(read_root_file(self.root), FILE_NAME)

    def _nested(self, others: Iterable[str] = ()) -> dict[str, list[str]]:
        return read_nested_files(self.root, [*self._tracked, *self._untracked, *others])

    def _present(self, others: Iterable[str] = ()) -> IgnoreFiles:
        return IgnoreFiles({"": lines_of(read_root_file(self.root)), **self._nested(others)})

    def _kept(self, keep: Iterable[str]) -> IgnoreFiles:
        """A negation may be copied into `keep` as it stands."""
        patterns = (*self._settings.keep, *_many(keep))
        return IgnoreFiles({"": [pattern.removeprefix("!") for pattern in patterns]})

    def _link_notes(self) -> tuple[str, ...]:
        return (_LINK_NOTE,) if os.path.islink(self.root / FILE_NAME) else ()

    def _revised(
        self, added: Iterable[str], removed: Iterable[str], explain: bool
    ) -> tuple[str, Revision]:
        old = read_root_file(self.root)
        document = taken_apart(old, FILE_NAME)
        removed = _many(removed)
        notes = [f"the block records no extra {e}" for e in removed if e not in document.extras]
        staying = [extra for extra in document.extras if extra not in removed]
        extras = tuple(dict.fromkeys([*staying, *_many(added)]))
        generated = self.generate(extra=extras, explain=explain)
        body = lines_of(generated.text)
        own = {"": lines_of(document.own), **self._nested()}
        homes = [folder for finding in self._fingerprint.findings for folder in finding.folders]
        if reopened := reopenings(body, own, homes):
            body += ["", _REOPENED, *reopened]
        new = with_block(document, body, extras)
        notes += [*generated.notes, *self._link_notes()]
        return new, Revision(new != old, _unified(old, new), extras, tuple(notes))

    def _inside(self, written: str) -> str:
        path = Path(os.path.normpath(self._start / written))
        if not path.is_relative_to(self.root):
            path = path.parent.resolve() / path.name
        if not path.is_relative_to(self.root) or path == self.root:
            raise BreviError(f"{written}: is not a path inside the project at {self.root}")
        name = path.relative_to(self.root).as_posix()
        is_on_disk = self._given is None and os.path.isdir(path) and not os.path.islink(path)
        is_folder = written.endswith(("/", os.sep)) or name in self._fingerprint.tree.folders
        return f"{name}/" if is_folder or is_on_disk else name


def _many(items: Iterable[str]) -> tuple[str, ...]:
    """One string is one item, not one for each character."""
    return (items,) if isinstance(items, str) else tuple(items)


def _comment(above: Sequence[str]) -> str:
    """Return the comment that heads the run of patterns at the end of these lines."""
    line = next((line for line in reversed(above) if not parse(line)), "")
    return "" if line.startswith("# <<<") else line.strip("# \t")


def _unified(old: str, new: str) -> str:
    import difflib
    import io

    before, after = (io.StringIO(text, newline="\n").readlines() for text in (old, new))
    lines = difflib.unified_diff(before, after, f"a/{FILE_NAME}", f"b/{FILE_NAME}")
    unended = "\n\\ No newline at end of file\n"
    return "".join(line if line.endswith("\n") else line + unended for line in lines)
