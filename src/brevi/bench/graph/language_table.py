"""The table of languages: each one's oracle, repositories, accuracy and blind spots."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Final, NamedTuple

from brevi.bench.figures import proportion, table
from brevi.bench.graph.accuracy import OURS, Accuracy
from brevi.bench.graph.audit import Audited

_SAMPLE: Final = "A model-labelled sample"


class Language(NamedTuple):
    title: str
    judge: str
    blind_spots: str


LANGUAGES: Final = {
    "python": Language("Python", "ty", "Values that a library passes in, monkeypatching"),
    "typescript": Language("TypeScript", "Its checker", "Proxies, template literal types"),
    "go": Language("Go", "`go/types`", "A dependency's generics"),
    "java": Language("Java", "javac", "Overloads that depend on a dependency's types"),
    "kotlin": Language("Kotlin", "Its compiler", "A dependency's lambdas with receivers"),
    "csharp": Language("C#", "Roslyn", "Source generators, `dynamic`, a dependency's lambdas"),
    "rust": Language("Rust", "rust-analyzer", "What macros declare, inference from later uses"),
    "c": Language("C", "libclang", "Function pointers, the build's macros, pasted names"),
    "cpp": Language("C++", "libclang", "Dependent calls in templates, what macros declare"),
    "php": Language("PHP", _SAMPLE, "`__call`, dynamic names, containers"),
    "ruby": Language("Ruby", _SAMPLE, "Stored procs, `method_missing`, a gem's blocks"),
    "swift": Language("Swift", _SAMPLE, "Macros, Xcode's targets, overloads by result alone"),
}


def lines(graded: Sequence[Accuracy], audits: Sequence[Audited]) -> Iterator[str]:
    """A language's counts are pooled over its repositories."""
    rows = []
    for name, (title, judge, blind_spots) in LANGUAGES.items():
        ours = [row for row in graded if (row.arm, row.language) == (OURS, name)]
        sampled = [audit for audit in audits if audit.language == name]
        measured: Sequence[Accuracy | Audited] = ours or sampled
        on = [row.repository for row in ours] or [r for each in sampled for r in each.repositories]
        if measured:
            precision = _pooled(each.precision for each in measured)
            recall = _pooled(each.recall for each in measured)
            page = f"[{title}](languages/{name}.md)"
            judged_by = judge if ours else _SAMPLE
            rows.append([page, judged_by, ", ".join(on), precision, recall, blind_spots])
    yield from table(["Language", "Judged by", "On", "Precision", "Recall", "Blind spots"], rows)


def _pooled(counts: Iterable[tuple[int, int]]) -> str:
    successes, trials = map(sum, zip(*counts, strict=True))
    return proportion(successes, trials)
