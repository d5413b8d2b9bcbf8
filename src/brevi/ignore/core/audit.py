"""Finds tracked secrets and build output, and rules that hide tracked files."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Final, NamedTuple

from brevi.ignore.core.ignore_files import IgnoreFiles, Verdict
from brevi.ignore.core.names import PLACEHOLDERS, base_name
from brevi.ignore.core.placement import Line
from brevi.ignore.core.secrets import SecretFinder

_TRACKED_ON_PURPOSE: Final = (
    *PLACEHOLDERS,
    *("*.lock", "*.lockb", "*.lockfile", "*-lock.json", "*-lock.yaml", "*.lock.json", "*.lock.hcl"),
    *("go.sum", "go.work.sum", "npm-shrinkwrap.json", "Package.resolved"),
    *("gradle-wrapper.jar", "maven-wrapper.jar"),
    *("*.example", "*.sample", "*.template", ".env*.dist"),
)


class Suspect(NamedTuple):
    path: str
    """A tracked file, or a folder of tracked files, which ends in a slash."""
    files: int
    kind: str
    """`secret`, `output` (from a tool) or `litter` (from the operating system)."""
    pattern: str
    reason: str


class Hiding(NamedTuple):
    """A line of the project's ignore files, and the tracked files that it matches."""

    pattern: str
    file: str
    line: int
    paths: tuple[str, ...]


def tracked_secrets(finder: SecretFinder, paths: Iterable[str]) -> Iterator[Suspect]:
    for path in sorted(paths):
        if line := finder.find(path):
            yield Suspect(path, 1, "secret", line.pattern, line.reason)


def tracked_output(draft: Sequence[Line], paths: Iterable[str]) -> list[Suspect]:
    """Return what the drafted lines would hide of `paths`, apart from secrets."""
    # Many teams share their editor's settings on purpose.
    lines = [line for line in draft if line.feature != "editor" and not line.is_secret]
    generated = IgnoreFiles({"": [line.pattern for line in lines]})
    intended = IgnoreFiles({"": _TRACKED_ON_PURPOSE})
    counts = Counter(
        verdict
        for path in paths
        if (verdict := generated.ignoring(path)) and not intended.ignoring(base_name(path))
    )
    found = []
    for verdict, count in counts.items():
        line = lines[verdict.line - 1]
        kind = "litter" if line.feature == "system" else "output"
        found.append(Suspect(verdict.matched, count, kind, line.pattern, line.reason))
    return sorted(found)


def hidings(present: IgnoreFiles, paths: Iterable[str]) -> tuple[Hiding, ...]:
    hidden: dict[Verdict, list[str]] = {}
    for path in paths:
        if (verdict := present.ignoring(path)) and base_name(path) not in PLACEHOLDERS:
            hidden.setdefault(verdict._replace(matched=""), []).append(path)
    return tuple(
        Hiding(rule.pattern, rule.file, rule.line, tuple(sorted(hidden[rule])))
        for rule in sorted(hidden, key=lambda rule: (rule.file, rule.line))
    )
