"""Checks that a project's ignore files do the work of the generated rules, in any spelling."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from brevi.ignore.core.detection import Detection
from brevi.ignore.core.ignore_files import IgnoreFiles, Verdict
from brevi.ignore.core.names import is_safe_negation
from brevi.ignore.core.patterns import ancestors, parse
from brevi.ignore.core.placement import EXTRA, Line
from brevi.ignore.core.samples import ANYTHING, outermost, samples


class Gap(NamedTuple):
    """A generated rule that the project's ignore files do not cover."""

    pattern: str
    reason: str
    feature: str
    example: str
    """A path that the rule ignores and the project's files do not."""
    undone_by: Verdict | None
    """The negation that makes the example visible, if there is one."""


class UnsafeNegation(NamedTuple):
    """A negation that Brevi wrote, and that can expose files which other excludes hide."""

    pattern: str
    file: str
    line: int


def gaps(
    lines: Sequence[Line],
    project: Detection,
    present: IgnoreFiles,
    is_kept: Callable[[str, bool], bool],
) -> tuple[Gap, ...]:
    """`is_kept` is given a path and whether it is a secret, and says whether it may be in git."""
    generated = IgnoreFiles({"": [line.pattern for line in lines]})
    # A negation among the extras must not excuse a visible secret.
    strict = IgnoreFiles({"": [line.pattern * (line.feature != EXTRA) for line in lines]})
    files, folders = project.tree.files, project.tree.folders
    found: dict[int, Gap] = {}
    for spellings in _trials(lines, project, present, strict):
        path = spellings[0]
        is_taken = path in files or path in folders or not files.isdisjoint(ancestors(path))
        if is_taken or any(map(present.ignoring, spellings)):
            continue
        wanted = strict.ignoring(path)
        if not wanted or not lines[wanted.line - 1].is_secret:
            wanted = generated.ignoring(path)
        if not wanted:
            continue
        line = lines[wanted.line - 1]
        if not any(is_kept(each, line.is_secret) for each in spellings):
            undone_by = present.verdict(path) or present.verdict(wanted.matched)
            gap = Gap(line.pattern, line.reason, line.feature, path, undone_by)
            found.setdefault(wanted.line, gap)
    return tuple(found[number] for number in sorted(found))


def unsafe_negations(old: Iterable[Line], new: Collection[str]) -> list[str]:
    """Return the negations that the `old` block has and the `new` one omits, unless harmless."""
    removed = dict.fromkeys(line.pattern for line in old if line.pattern not in new)
    return [t for t in removed if (p := parse(t)) and p.is_negation and not is_safe_negation(p)]


def _trials(
    lines: Sequence[Line], project: Detection, present: IgnoreFiles, generated: IgnoreFiles
) -> Iterator[list[str]]:
    """Yield the paths to try, each as a list of spellings. For `[Tt]humbs.db`, either passes."""
    project_dirs = {finding.feature: finding.folders for finding in project.findings}
    tops = {feature: outermost(folders) for feature, folders in project_dirs.items()}
    for line in lines:
        if (pattern := parse(line.pattern)) and not pattern.is_negation:
            places = tops if pattern.parts[0] == "**" else project_dirs
            inside = f"/{ANYTHING}" if pattern.is_for_folders else ""
            spellings: dict[str, list[str]] = {}
            for path in samples(pattern, places.get(line.feature, ())):
                spellings.setdefault(path.lower(), []).append(path + inside)
            yield from spellings.values()
    # An exception such as `!important.log` is allowed, unless it exposes a secret.
    for folder, negation in present.negations():
        for path in () if negation.is_for_folders else samples(negation):
            wanted = generated.ignoring(folder + path)
            if wanted and lines[wanted.line - 1].is_secret:
                yield [folder + path]
