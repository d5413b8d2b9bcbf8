"""Measure how often the answer to a task shows the lines that its fix changed.

    python scripts/context_lines.py TASKS.jsonl [--codegraph]

`scripts/context_tasks.py` describes the tasks' format. With `--codegraph`, `codegraph explore`
answers too, at its own size. It writes its index into each checkout.
"""

from __future__ import annotations

import argparse
import json
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from brevi import Graph, NotFoundError
from brevi.bench.figures import table
from brevi.bench.graph.arms import CodeGraph
from brevi.bench.tokens import count_tokens
from brevi.graph.tasks.context import Context, lines

Task = dict[str, Any]
HEADER = ["Tool", "Tasks", "Any changed line", "All of them", "Mean tokens"]


class Shown(NamedTuple):
    places: set[tuple[str, int]]
    tokens: int


def shown_by_brevi(answer: Context) -> Shown:
    places = {(each.symbol.file, number) for each in answer.symbols for number, _ in each.source}
    return Shown(places, count_tokens("\n".join(lines(answer))))


def shown_by_codegraph(output: str) -> Shown:
    """Its answer has a heading for each file, and then numbered lines."""
    places, path = set(), ""
    for heading, number in re.findall(r"(?m)^(?:\*\*`([^`\s]+)`\*\*|(\d+)\t)", output):
        path = heading or path
        if number:
            places.add((path, int(number)))
    return Shown(places, count_tokens(output))


def row(tool: str, answers: Iterable[tuple[Task, Shown]]) -> list[str]:
    figures = []
    for task, shown in answers:
        changed = {(path, line) for path, numbers in task["lines"].items() for line in numbers}
        figures.append((bool(changed & shown.places), changed <= shown.places, shown.tokens))
    some, every, tokens = map(fmean, zip(*figures, strict=True))
    return [tool, str(len(figures)), f"{some:.2f}", f"{every:.2f}", f"{tokens:,.0f}"]


def ask_brevi(tasks: Iterable[Task]) -> Iterator[tuple[Task, Shown]]:
    for task in tasks:
        try:
            yield task, shown_by_brevi(Graph(task["root"]).context(task["text"]))
        except NotFoundError:
            yield task, Shown(set(), 0)


def ask_codegraph(tasks: Iterable[Task]) -> Iterator[tuple[Task, Shown]]:
    release = CodeGraph.install()
    with tempfile.TemporaryDirectory() as home:
        for task in tasks:
            tool = CodeGraph(release, Path(task["root"]), Path(home))
            if not tool.index_size():
                tool.build()
            yield task, shown_by_codegraph(tool.run("explore", "--", task["text"]).output)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the changed lines that answers show.")
    parser.add_argument("tasks", type=Path)
    parser.add_argument("--codegraph", action="store_true")
    arguments = parser.parse_args()
    tasks = list(map(json.loads, arguments.tasks.read_text(encoding="utf-8").splitlines()))
    tasks = [task for task in tasks if any(task["lines"].values())]
    rows = [row("Brevi", ask_brevi(tasks))]
    if arguments.codegraph:
        rows.append(row("CodeGraph", ask_codegraph(tasks)))
    sys.stdout.writelines(f"{line}\n" for line in table(HEADER, rows))


if __name__ == "__main__":
    main()
