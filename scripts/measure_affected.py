"""Measures `affected` against the test files that a tracer saw run each function.

    python scripts/measure_affected.py CLONE... --traces TRACES --results benchmarks/results

TRACES has NAME.tests.json.gz for each clone: its `functions`, and for each of its `tests` the
indexes of the functions that ran. Each sampled function in turn gets a statement that does nothing.
The file is put back afterwards. Only the test files that the trace has are counted.
"""

import argparse
import ast
import gzip
import json
import random
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

from brevi.bench.report.changes import Selected, selected
from brevi.bench.report.recorder import Recording
from brevi.graph.api import LongLivedGraph
from brevi.graph.tasks.affected import Selection

SAMPLE = 40


class Case(NamedTuple):
    function: str
    selection: Selection
    files: list[str]
    """The traced files that were selected, in order."""
    ran: set[str]


def with_statement(text: str, function: dict[str, Any]) -> str:
    if "body" in function:  # JavaScript's tracer gives the body's offset, in UTF-16.
        offset, is_block = function["body"]
        at = len(text.encode("utf-16-le")[: 2 * offset].decode("utf-16-le"))
        return text[:at] + ("void 0;" if is_block else "void 0 || ") + text[at:]
    first = next(
        node.body[0]
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        and node.lineno == function["line"]
    )
    lines = text.split("\n")
    number = min(each.lineno for each in (first, *getattr(first, "decorator_list", ()))) - 1
    before, rest = lines[number][: first.col_offset], lines[number][first.col_offset :]
    lines[number] = f"{before}pass; {rest}" if before.strip() else f"{before}pass\n{before}{rest}"
    return "\n".join(lines)


def cases(root: Path, trace: dict[str, Any], seed: int) -> Iterator[Case]:
    tests, functions = trace["tests"], trace["functions"]
    pool = [number for number, each in enumerate(functions) if not each["test"]]
    with closing(LongLivedGraph(root, jobs=1)) as graph:
        for number in random.Random(seed).sample(pool, min(SAMPLE, len(pool))):
            function = functions[number]
            file = root / function["file"]
            original = file.read_bytes()
            try:
                file.write_bytes(with_statement(original.decode(), function).encode())
                selection = graph.affected()
            finally:
                file.write_bytes(original)
            files = [test.file for test in selection.tests if test.file in tests]
            ran = {test for test, numbers in tests.items() if number in numbers}
            yield Case(f"{function['file']}:{function['line']}", selection, files, ran)


def score(name: str, found: list[Case], test_files: int) -> Selected:
    return Selected(
        repository=name,
        functions=len(found),
        complete=sum(case.ran <= set(case.files) for case in found),
        first_three=sum(not case.ran.isdisjoint(case.files[:3]) for case in found),
        share_selected=round(mean(len(case.files) for case in found) / test_files, 3),
        share_ran=round(mean(len(case.ran) for case in found) / test_files, 3),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("clones", type=Path, nargs="+")
    parser.add_argument("--traces", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--results", type=Path, help="the folder in which to store the figures")
    parser.add_argument("--name", default="affected", help="the name under which to store them")
    options = parser.parse_args()
    recording = options.results and Recording(options.results, "python scripts/measure_affected.py")
    rows = []
    for root in map(Path.resolve, options.clones):
        compressed = (options.traces / f"{root.name}.tests.json.gz").read_bytes()
        trace = json.loads(gzip.decompress(compressed))
        rows.append(score(root.name, list(cases(root, trace, options.seed)), len(trace["tests"])))
    sys.stdout.write("\n".join(selected(rows)) + "\n")
    if recording:
        names = [row.repository for row in rows]
        recording.save(
            options.name, [*names, "--traces", "TRACES", "--seed", str(options.seed)], rows
        )


if __name__ == "__main__":
    main()
