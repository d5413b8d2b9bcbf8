"""Everything that generation needs to know about a project: its files, source and secrets."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Final

from brevi.ignore.core.detection import Detection, detect
from brevi.ignore.core.features import THIRD_PARTY_FOLDERS
from brevi.ignore.core.generation import Generated, Line, Options, generate
from brevi.ignore.core.ignore_files import IgnoreFiles
from brevi.ignore.core.names import base_name
from brevi.ignore.core.patterns import ancestors, exact_pattern, lines_of
from brevi.ignore.core.placement import draft_lines
from brevi.ignore.core.rules import Rules
from brevi.ignore.core.secrets import FOUND_REASON, FOUND_SECRET, SecretFinder
from brevi.ignore.core.source import untracked_source
from brevi.ignore.files import read_head, read_nested_files
from brevi.ignore.scan import untracked_paths

_MAY_HOLD_SOURCE: Final = frozenset(
    (
        *("target", "dist", "vendor", "deps", "third_party", "venv"),
        *("testdata", "fixtures", "__fixtures__"),
    )
)
"""Detection skips these folders, but the search for source and secrets enters them."""


class Project:
    """A project as it is now. Each part is computed once, when first needed.

    `own` is the root .gitignore without the block. The block must not affect the scan, or a second
    `apply` would see a different project. With `on_disk` false, only `tracked` is considered.
    """

    def __init__(
        self, root: Path, rules: Rules, tracked: frozenset[str], own: str, *, on_disk: bool
    ) -> None:
        self.root, self.rules, self.tracked, self.own = root, rules, tracked, own
        self._on_disk = on_disk
        self._read = partial(read_head, root) if on_disk else lambda _path: ""

    def with_own(self, own: str) -> Project:
        if own == self.own:
            return self
        return Project(self.root, self.rules, self.tracked, own, on_disk=self._on_disk)

    def generate(
        self, extras: Iterable[str], explain: bool = False, earlier: Iterable[Line] = ()
    ) -> Generated:
        """`earlier` are the lines of the old block. Its rules for secrets are never removed.

        A colleague may have a secret file that this clone lacks, and such a rule protects it.
        """
        kept = {each.pattern for each in earlier if each.is_secret and each.pattern[0] != "!"}
        if kept:
            kept -= set(self._usual)
        patterns = sorted({*kept, *map(exact_pattern, self._untracked_secrets)})
        secrets = tuple(Line(each, FOUND_REASON, FOUND_SECRET) for each in patterns)
        options = Options(tuple(dict.fromkeys(extras)), explain, secrets)
        return generate(self.detection, self.rules, options)

    def nested_files(self, others: Iterable[str] = ()) -> dict[str, list[str]]:
        """Return the lines of each nested .gitignore, including those among `others`."""
        return self._nested | read_nested_files(self.root, others)

    def with_source_under(self, lines: Sequence[Line]) -> Detection:
        """Return `detection`, extended with the untracked source that other `lines` hide."""
        source = self.detection.untracked_source | self._source_under(lines)
        is_same = source == self.detection.untracked_source
        return self.detection if is_same else self.features.with_source(source)

    def _source_under(self, lines: Sequence[Line]) -> frozenset[str]:
        return untracked_source(lines, self.rules, self.tracked, self.visible, self._read)

    @cached_property
    def detection(self) -> Detection:
        """What was detected, with untracked source counted among the project's own files."""
        return self.features.with_source(self._source_under(self.draft))

    @cached_property
    def features(self) -> Detection:
        """What was detected, with only the tracked files counted as the project's own."""
        return detect(self.tracked, set(map(_up_to_third_party, self._untracked)))

    @cached_property
    def draft(self) -> tuple[Line, ...]:
        return draft_lines(self.rules, self.features.project_dirs).lines

    @cached_property
    def secret_finder(self) -> SecretFinder:
        return SecretFinder(self.draft, self.rules, self._read)

    @cached_property
    def _usual(self) -> list[str]:
        """The generated patterns, without extras and without rules for individual secrets."""
        return [line.pattern for line in generate(self.detection, self.rules).lines]

    @cached_property
    def _untracked_secrets(self) -> list[str]:
        """The untracked secret files that the usual rules leave visible."""
        if not self.visible:
            return []
        usual = IgnoreFiles({"": self._usual})
        paths = (path for path in self.visible if not usual.ignoring(path))
        return list(filter(self.secret_finder.find, paths))

    @cached_property
    def _untracked(self) -> frozenset[str]:
        own = IgnoreFiles({"": lines_of(self.own)})
        generated = self.rules.classifier("generated")

        def is_skipped(folder: str) -> bool:
            name = base_name(folder[:-1])
            is_third_party = name in THIRD_PARTY_FOLDERS and name not in _MAY_HOLD_SOURCE
            is_output = generated.ignoring(folder) and self._drafted_for_tracked.ignoring(folder)
            return is_third_party or bool(own.ignoring(folder) or is_output)

        return frozenset(untracked_paths(self.root, is_skipped) if self._on_disk else ())

    @cached_property
    def _drafted_for_tracked(self) -> IgnoreFiles:
        lines = generate(detect(self.tracked), self.rules).lines
        return IgnoreFiles({"": [line.pattern for line in lines]})

    @cached_property
    def visible(self) -> frozenset[str]:
        """The untracked paths that the user's own rules do not ignore."""
        own = IgnoreFiles({"": lines_of(self.own), **self._nested})
        return frozenset(path for path in self._untracked if not own.ignoring(path))

    @cached_property
    def _nested(self) -> dict[str, list[str]]:
        return read_nested_files(self.root, [*self.tracked, *self._untracked])


def _up_to_third_party(path: str) -> str:
    """Return `vendor` for `vendor/a/b.go`, so that a large folder counts as one path."""
    return next((each for each in ancestors(path) if base_name(each) in THIRD_PARTY_FOLDERS), path)
