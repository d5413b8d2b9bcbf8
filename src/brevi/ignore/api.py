"""The Python interface behind the `brevi ignore` commands."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Final, NamedTuple

from brevi.errors import BreviError
from brevi.folders import find_root, require_project
from brevi.ignore.core.audit import Hiding, Suspect, hidings, tracked_output, tracked_secrets
from brevi.ignore.core.block import Document, parse_document, validate_extra
from brevi.ignore.core.check import Gap, UnsafeNegation, gaps, unsafe_negations
from brevi.ignore.core.detection import Finding
from brevi.ignore.core.generation import Generated, Line
from brevi.ignore.core.ignore_files import FILE_NAME, IgnoreFiles, Verdict
from brevi.ignore.core.keep import KeepList
from brevi.ignore.core.path_list import relative
from brevi.ignore.core.patterns import ancestors, lines_of, parse
from brevi.ignore.core.placement import draft_lines
from brevi.ignore.core.rules import Rules
from brevi.ignore.files import read_root_file, replace_root_file
from brevi.ignore.project import Project
from brevi.ignore.rewrite import Block, Request, plan_block, rewrite
from brevi.ignore.rule_files import load_rules
from brevi.ignore.scan import tracked_paths
from brevi.ignore.settings import load_settings
from brevi.windows import native_path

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
    "UnsafeNegation",
    "Verdict",
]

_LINK_NOTE: Final = f"{FILE_NAME} is a symbolic link, which git does not follow from version 2.32"


class Detected(NamedTuple):
    findings: tuple[Finding, ...]


class Revision(NamedTuple):
    """What `apply` changes."""

    changed: bool
    diff: str
    extras: tuple[str, ...]
    """The extra rules that the block records."""
    notes: tuple[str, ...]


class Checked(NamedTuple):
    passed: bool
    missing: tuple[Gap, ...]
    notes: tuple[str, ...]
    unsafe: tuple[UnsafeNegation, ...] = ()
    hiding: tuple[Hiding, ...] = ()
    """Lines of the block that hide untracked source."""
    waived: tuple[str, ...] = ()
    """Secrets that are not ignored, but that the project's `keep` setting allows."""


class Audited(NamedTuple):
    passed: bool
    suspects: tuple[Suspect, ...]
    hiding: tuple[Hiding, ...]
    waived: tuple[str, ...] = ()
    """Tracked secrets that the project's `keep` setting allows."""


class Explained(NamedTuple):
    path: str
    tracked: bool
    present: Verdict | None
    """The verdict of the project's ignore files."""
    generated: Verdict | None
    """The verdict of the rules that `apply` would write. Its `file` is empty."""


class Gitignore:
    """The .gitignore of the project that holds `folder`. It lists the paths once, when needed.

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
        return Detected(self._project.features.findings)

    def generate(self, *, extra: Iterable[str] = (), explain: bool = False) -> Generated:
        extras = [*self._settings.extra, *map(validate_extra, _many(extra))]
        generated = self._project.generate(extras, explain)
        return generated._replace(notes=(*generated.notes, *self._settings_notes()))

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
            self._project = self._project.with_own(self._document().own)
        return revision

    def check(self, *, keep: Iterable[str] = ()) -> Checked:
        """Find missing rules, unsafe negations and hidden source. `keep` lists allowed paths."""
        block, present, kept = self._block(), self._present(), self._kept(keep)
        missing = gaps(block.generated.lines, block.files, present, kept.allows)
        file_lines = lines_of(read_root_file(self.root))
        unsafe = tuple(
            UnsafeNegation(text, FILE_NAME, file_lines.index(text) + 1)
            for text in unsafe_negations(block.old.generated, block.body)
        )
        stale = {line.pattern for line in block.old.generated} - set(block.body)
        hiding = tuple(
            each
            for each in hidings(present, block.files.untracked_source)
            if each.file == FILE_NAME and each.pattern in stale
        )
        passed = not (missing or unsafe or hiding)
        notes = (*self._link_notes(), *self._settings_notes())
        return Checked(passed, missing, notes, unsafe, hiding, tuple(sorted(kept.waived)))

    def audit(self, *, keep: Iterable[str] = ()) -> Audited:
        """Find tracked secrets and build output, and rules that hide tracked files."""
        project, kept = self._project, self._kept(keep)
        secrets = list(tracked_secrets(project.secret_finder, project.tracked))
        paths = [path for path in project.tracked if not kept.allows(path)]
        # The mined rules only say what people tend to ignore, which is too weak to report a file.
        rules = project.rules if self._table else Rules(project.rules.templates)
        draft = draft_lines(rules, project.features.project_dirs).lines
        found = (
            *(each for each in secrets if not kept.allows(each.path, is_secret=True)),
            *tracked_output(draft, paths),
        )
        hiding = hidings(self._present(), paths)
        return Audited(not found and not hiding, found, hiding, tuple(sorted(kept.waived)))

    def explain(self, path: str | os.PathLike[str]) -> Explained:
        """`path` is relative to `folder` and need not exist. A trailing slash makes it a folder."""
        name = self._inside(os.fspath(path))
        generated = self._block().generated
        reasons = {line.pattern: line.reason for line in generated.lines}
        files = self._present(f"{folder}/{FILE_NAME}" for folder in ancestors(name))
        if present := files.verdict(name):
            above = files.lines[present.file.removesuffix(FILE_NAME)][: present.line - 1]
            present = present._replace(reason=reasons.get(present.pattern) or _comment(above))
        if wanted := IgnoreFiles({"": lines_of(generated.text)}).verdict(name):
            wanted = wanted._replace(file="", reason=reasons[wanted.pattern])
        return Explained(name, name.removesuffix("/") in self._project.tracked, present, wanted)

    @cached_property
    def _project(self) -> Project:
        rules = load_rules(self._templates, self._table)
        tracked = tracked_paths(self.root) if self._given is None else self._given
        own = ""
        # `generate` and `detect` work even if the file is damaged.
        with suppress(BreviError):
            own = self._document().own
        return Project(self.root, rules, tracked, own, on_disk=self._given is None)

    def _document(self) -> Document:
        return parse_document(read_root_file(self.root), FILE_NAME)

    def _block(self) -> Block:
        document = self._document()
        return plan_block(self._project, document, self._request(document.extras))

    def _request(self, recorded: tuple[str, ...]) -> Request:
        return Request(recorded, self._settings.extra, self._settings.refused_extra)

    def _present(self, others: Iterable[str] = ()) -> IgnoreFiles:
        """Return the ignore files that git reads. It does not follow a link to one."""
        text = "" if self._link_notes() else read_root_file(self.root)
        return IgnoreFiles({"": lines_of(text), **self._project.nested_files(others)})

    def _kept(self, keep: Iterable[str]) -> KeepList:
        return KeepList((*self._settings.keep, *_many(keep)), self._settings.project_keep)

    def _link_notes(self) -> tuple[str, ...]:
        return (_LINK_NOTE,) if os.path.islink(self.root / FILE_NAME) else ()

    def _settings_notes(self) -> list[str]:
        return [
            f"brevi.toml: the extra {each} is not used, because a negation can expose files;"
            " if you want it, write it below the block"
            for each in self._settings.refused_extra
        ]

    def _revised(
        self, added: Iterable[str], removed: Iterable[str], explain: bool
    ) -> tuple[str, Revision]:
        old = read_root_file(self.root)
        recorded = parse_document(old, FILE_NAME).extras
        added, removed = tuple(map(validate_extra, _many(added))), _many(removed)
        notes = [f"the block records no extra {each}" for each in removed if each not in recorded]
        extras = tuple(dict.fromkeys([*(e for e in recorded if e not in removed), *added]))
        request = self._request(extras)._replace(explain=explain, intended=(*added, *removed))
        new, changes = rewrite(self._project, old, request)
        notes += [*changes, *self._link_notes(), *self._settings_notes()]
        return new, Revision(new != old, _unified(old, new), extras, tuple(notes))

    def _inside(self, written: str) -> str:
        path = Path(os.path.normpath(self._start / native_path(written)))
        if not path.is_relative_to(self.root):
            path = path.parent.resolve() / path.name
        if not path.is_relative_to(self.root) or path == self.root:
            raise BreviError(f"{written}: is not a path inside the project at {self.root}")
        name = path.relative_to(self.root).as_posix()
        is_on_disk = self._given is None and os.path.isdir(path) and not os.path.islink(path)
        is_folder = written.endswith(("/", os.sep)) or name in self._project.features.tree.folders
        return f"{name}/" if is_folder or is_on_disk else name


def _many(items: Iterable[str]) -> tuple[str, ...]:
    """Treat a single string as one item, not as its characters."""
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
