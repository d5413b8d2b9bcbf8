"""Measure how often the answer to a task shows the lines that its fix changed.

    python scripts/context_lines.py TASKS.jsonl [--codegraph] [--results DIR]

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
from typing import Any, NamedTuple

from brevi import Graph, NotFoundError
from brevi.bench.graph.arms import CodeGraph
from brevi.bench.report import context as report
from brevi.bench.report.recorder import Recording
from brevi.bench.tokens import count_tokens
from brevi.graph.tasks.context import Context, lines

Task = dict[str, Any]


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


def figures(task: Task, shown: Shown) -> dict[str, float]:
    changed = {(path, line) for path, numbers in task["lines"].items() for line in numbers}
    return {
        "Shows a changed line": bool(changed & shown.places),
        "Shows them all": changed <= shown.places,
        "Mean tokens": shown.tokens,
    }


def ask_brevi(tasks: Iterable[Task]) -> Iterator[Shown]:
    for task in tasks:
        try:
            yield shown_by_brevi(Graph(task["root"]).context(task["text"]))
        except NotFoundError:
            yield Shown(set(), 0)


def ask_codegraph(tasks: Iterable[Task]) -> Iterator[Shown]:
    release = CodeGraph.install()
    with tempfile.TemporaryDirectory() as home:
        for task in tasks:
            tool = CodeGraph(release, Path(task["root"]), Path(home))
            if not tool.index_size():
                tool.build()
            yield shown_by_codegraph(tool.run("explore", "--", task["text"]).output)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the changed lines that answers show.")
    parser.add_argument("tasks", type=Path)
    parser.add_argument("--codegraph", action="store_true")
    parser.add_argument("--results", type=Path, help="store the figures in this folder")
    arguments = parser.parse_args()
    recording = arguments.results and Recording(
        arguments.results, "python scripts/context_lines.py"
    )
    tasks = list(map(json.loads, arguments.tasks.read_text(encoding="utf-8").splitlines()))
    tasks = [task for task in tasks if any(task["lines"].values())]
    rows = [report.scored("Brevi", map(figures, tasks, ask_brevi(tasks)))]
    words = [arguments.tasks.name]
    if arguments.codegraph:
        rows.append(report.scored("CodeGraph", map(figures, tasks, ask_codegraph(tasks))))
        words.append("--codegraph")
    sys.stdout.writelines(f"{line}\n" for line in report.lines(rows))
    if recording:
        recording.save("context-lines", words, rows)


if __name__ == "__main__":
    main()
