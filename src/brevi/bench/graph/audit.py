"""Measures accuracy without a compiler, from a seeded sample that is judged from the source.

A sample is a tab-separated table with two kinds of row. An `edge` row is one of Brevi's calls;
these give precision. A `site` row is a call in the source, whose target the reader fills in without
seeing Brevi's answer; these give recall.
"""

from __future__ import annotations

import csv
import json
import math
import random
import shlex
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Final, NamedTuple, TypeVar

import msgspec

from brevi.bench.figures import proportion, table
from brevi.bench.graph import call_sites, oracles
from brevi.bench.graph.accuracy import OURS
from brevi.bench.graph.bench import Bench, Repository
from brevi.bench.graph.grader import Edge
from brevi.bench.graph.results import Results
from brevi.errors import BreviError
from brevi.graph.answers import ExportedCall
from brevi.graph.languages import language_of

T = TypeVar("T")

VERDICTS: Final = {
    "edge": ("correct", "wrong", "ambiguous"),
    "site": ("internal", "external", "indirect", "ambiguous", "no call"),
}


class Row(NamedTuple):
    sample: str
    repository: str
    file: str
    line: str
    name: str
    target_file: str = ""
    target_line: str = ""
    verdict: str = ""
    reason: str = ""
    source: str = ""
    """This and `target_source` only help the reader. A stored table may omit them."""
    target_source: str = ""


class Audited(msgspec.Struct, frozen=True):
    language: str
    repositories: tuple[str, ...]
    edges: dict[str, int]
    """The number of rows with each verdict."""
    sites: dict[str, int]
    found: int
    """The number of internal sites where Brevi now has the same target as the reader."""
    stale: int
    """The sampled edges that Brevi no longer gives."""

    @property
    def precision(self) -> tuple[int, int]:
        """Correct edges and all edges. An ambiguous edge counts as not correct."""
        return self.edges.get("correct", 0), sum(self.edges.values())

    @property
    def recall(self) -> tuple[int, int]:
        return self.found, self.sites.get("internal", 0)


def draw(bench: Bench, seed: int, edges: int, sites: int) -> Iterator[str]:
    """Draw a sample: equal shares for the repositories, stratified by evidence within each."""
    yield "\t".join(Row._fields)
    edges, sites = (math.ceil(count / len(bench.repositories)) for count in (edges, sites))
    for repository in bench.repositories:
        name, root = repository.name, repository.root
        chance = random.Random(f"{seed} {name}")
        with bench.tool(OURS, repository) as brevi:
            exported = [
                ExportedCall(**json.loads(row)) for row in brevi.run("export").output.splitlines()
            ]
        ours = (call for call in exported if repository.holds(call.file))
        calls = list({(call.file, call.line, *call[3:5]): call for call in ours}.values())
        if not calls:
            raise BreviError(f"{root}: Brevi finds no call in {repository.language} to draw")
        for call in _spaced(calls, edges, chance, lambda call: call.evidence):
            place = (call.file, str(call.line), call.target_name)
            target = (call.target_file, str(call.target_line))
            sources = _line(root, call.file, call.line), _line(root, *call[3:5])
            yield "\t".join(Row("edge", name, *place, *target, "", "", *sources))
        written_calls = _written_calls(repository) if sites else []
        for file, line, callee in _spaced(written_calls, sites, chance, lambda call: call.file):
            yield "\t".join(
                Row("site", name, file, str(line), callee, source=_line(root, file, line))
            )


def measure(bench: Bench, tables: Sequence[Path]) -> Results[Audited]:
    repositories = {repository.name: repository for repository in bench.repositories}
    audits = []
    if len({file.resolve() for file in tables}) < len(tables):
        raise BreviError("a table of verdicts is given twice")
    for table_file in tables:
        rows = read_verdicts(table_file)
        exports = {}
        for name in dict.fromkeys(row.repository for row in rows):
            if name not in repositories:
                raise BreviError(f"{table_file}: {name} is not among the repositories")
            if (tool_graph := bench.tool_graph(OURS, repositories[name])) is None:
                raise BreviError(f"{name}: Brevi could not build its graph")
            exports[name] = tool_graph.calls
        for language in dict.fromkeys(repositories[name].language for name in exports):
            own = [row for row in rows if repositories[row.repository].language == language]
            audits.append(msgspec.structs.replace(score(own, exports), language=language))
    results = bench.results("audit", audits)
    for table_file in tables:
        results.command += f" --verdicts {shlex.quote(f'VERDICTS/{table_file.name}')}"
    return results


def lines(audits: Sequence[Audited]) -> Iterator[str]:
    yield from table(
        [
            *("Language", "Repositories", "Precision", "Edges", "Ambiguous", "No longer given"),
            *("Recall", "Internal sites", "Sites read"),
        ],
        (
            [
                *(each.language, ", ".join(each.repositories), proportion(*each.precision)),
                *map(str, (each.precision[1], each.edges.get("ambiguous", 0), each.stale)),
                *(proportion(*each.recall), str(each.recall[1]), str(sum(each.sites.values()))),
            ]
            for each in audits
        ),
    )


def read_verdicts(file: Path) -> list[Row]:
    try:
        lines = file.read_text("utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise BreviError(f"{file}: {getattr(error, 'strerror', None) or error}") from error
    # Each line is read alone, so that a quote which is never closed cannot swallow later rows.
    filled = (line for line in lines if line.strip() and line[0] != "#")
    cells = [next(csv.reader([line], "excel-tab")) for line in filled]
    if cells and (lacking := [key for key in Row._fields[:9] if key not in cells[0]]):
        raise BreviError(f"{file}: its first row lacks the heading `{lacking[0]}`, between tabs")
    records = [dict(zip(cells[0], each, strict=False)) for each in cells[1:]]
    rows = [Row(*((record.get(key) or "").strip() for key in Row._fields)) for record in records]
    for row in rows:
        if fault := _fault(row):
            raise BreviError(f"{file}: the row for {row.file}:{row.line} {fault}")
    edges = Counter((*row[1:4], *row[5:7]) for row in rows if row.sample == "edge")
    for (_, path, line, *_), count in edges.items():
        if count > 1:
            raise BreviError(f"{file}: the edge at {path}:{line} has {count} rows; keep one")
    if not rows:
        raise BreviError(f"{file}: has no rows")
    return rows


def score(rows: Sequence[Row], exports: Mapping[str, Sequence[Edge]]) -> Audited:
    """`exports` has Brevi's edges in each repository of the sample."""
    given = {(name, *map(str, edge[:4])) for name, edges in exports.items() for edge in edges}

    def is_given(row: Row) -> bool:
        return (row.repository, row.file, row.line, row.target_file, row.target_line) in given

    edges, sites = ([row for row in rows if row.sample == sample] for sample in VERDICTS)
    return Audited(
        language=language_of(rows[0].file) or "",
        repositories=tuple(dict.fromkeys(row.repository for row in rows)),
        edges=dict(Counter(row.verdict for row in edges)),
        sites=dict(Counter(row.verdict for row in sites)),
        found=sum(is_given(row) for row in sites if row.verdict == "internal"),
        stale=sum(not is_given(row) for row in edges),
    )


def _fault(row: Row) -> str:
    if row.sample not in VERDICTS:
        return "is of neither sample, `edge` or `site`"
    if row.verdict not in VERDICTS[row.sample]:
        return f"needs a verdict: {', '.join(VERDICTS[row.sample])}"
    if not (row.file and row.line.isdecimal()):
        return "needs its file and line"
    has_target = row.target_file and row.target_line.isdecimal()
    if (row.sample == "edge" or row.verdict == "internal") and not has_target:
        return "needs its target's file and line"
    return "" if row.reason else "needs a reason"


def _spaced(
    items: Sequence[T], count: int, chance: random.Random, stratum: Callable[[T], str]
) -> list[T]:
    """Take a stratified systematic sample, in which every item has the same chance."""
    ordered = sorted(chance.sample(items, len(items)), key=stratum)
    count, start = min(count, len(items)), chance.random()
    return [ordered[int((start + number) * len(items) / count)] for number in range(count)]


def _written_calls(repository: Repository) -> list[call_sites.WrittenCall]:
    language, root = repository.language, repository.root
    if language not in call_sites.GRAMMARS:
        known = ", ".join(call_sites.GRAMMARS)
        raise BreviError(f"sites are drawn in {known}; {language} has an oracle for its recall")
    paths = oracles.sources(root, call_sites.GRAMMARS[language].endings)
    return call_sites.candidates(language, {path: (root / path).read_bytes() for path in paths})


def _line(root: Path, file: str, number: int) -> str:
    text = b"".join((root / file).read_bytes().splitlines()[number - 1 : number])
    # A quote would open a quoted cell.
    return " ".join(text.decode(errors="replace").split()).lstrip('"')[:200]
