"""Fit the weights of `brevi context` to tasks whose fixes are known.

    pip install numpy
    python scripts/fit_context.py TASKS.jsonl

`scripts/context_tasks.py` writes the tasks, and describes their format. This script prints the
scores with each repository left out of the fit that scores it. Then it fits on them all, and
rewrites `graph/tasks/context/weights.py`.

The model is a softmax over a task's candidates, fitted first for files and then for symbols.
"""

from __future__ import annotations

import argparse
import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from brevi import Graph
from brevi.bench.figures import table
from brevi.graph.queries.index import Index
from brevi.graph.tasks.context import weights
from brevi.graph.tasks.context.features import Features
from brevi.graph.tasks.context.leads import CALLABLE, innermost

K = TypeVar("K")
Array = NDArray[Any]

PRIORS = {
    "path given": 3.0,
    "declarations": -2.0,
    "peripheral": -1.5,
    "best inner frame": 2.0,
    "best frame": 1.0,
    "inner frame": 2.0,
    "frame": 1.0,
}
"""The penalty pulls a weight towards 0, or towards this. History has too few of these features."""
FIXED = {"best pointed at": 10.0, "pointed at": 10.0, "derived": -8.0, "all users": 1.0}
"""These are not fitted. Three are rules. `all users` orders the files that match no word of a
vague task, which is too rare a case among these tasks to be learnt."""
MAY_BE_NEGATIVE = {"derived", "declarations", "peripheral", "template", "top level", "constructor"}
"""Every other feature is evidence for a candidate, so its weight stays at 0 or above."""
PENALTY = 6.0
ISSUE_WEIGHT = 4.0
"""An issue counts as this many commits, since agents give issues and there are few to fit on."""
HEADING = '''"""The weight of each feature, written by `scripts/fit_context.py`.

They were fitted on {tasks:,} tasks from {repositories} repositories: see docs/benchmarks/tasks.md.
"""

from typing import Final
'''


class Choice(NamedTuple):
    """One task's candidates: files, or symbols."""

    columns: list[str]
    values: Array
    names: list[str]
    gold: set[str]


class Example(NamedTuple):
    task: dict[str, Any]
    files: Choice
    symbols: Choice
    file_of_symbol: Array
    is_function: Array


class Model(NamedTuple):
    files: Array
    symbols: Array


def example(index: Index, task: dict[str, Any]) -> Example:
    def choice(
        features: Mapping[str, Mapping[K, float]], names: Mapping[K, str], gold: Iterable[str]
    ) -> Choice:
        rows = [[column.get(key, 0) for key in names] for column in features.values()]
        return Choice(list(features), np.array(rows, "f4").T, list(names.values()), set(gold))

    found = Features(index, task["text"])
    nodes = found.relevant
    changed = [
        innermost(index, path, line) for path, lines in task["lines"].items() for line in lines
    ]
    others = [f"{node.path}:{node.qualified}" for node in changed if node]
    functions = {f"{n.path}:{n.qualified}" for n in changed if n and n.kind in CALLABLE}
    task = {"functions": sorted(functions), **task}
    names = {id_: f"{node.path}:{node.qualified}" for id_, node in nodes.items()}
    return Example(
        task,
        choice(found.of_files, {path: path for path in found.paths}, task["files"]),
        choice(found.of_symbols, names, task["functions"] or others),
        np.array([found.paths.index(node.path) for node in nodes.values()], int),
        np.array([node.kind in CALLABLE for node in nodes.values()], bool),
    )


def fit(examples: Sequence[Example]) -> Model:
    importance = [ISSUE_WEIGHT if each.task["kind"] == "issue" else 1 for each in examples]
    files = softmax_regression([each.files for each in examples], importance)
    symbols = [_symbols_in_best_files(each, files)[0] for each in examples]
    return Model(files, softmax_regression(symbols, importance))


def softmax_regression(choices: Sequence[Choice], importance: Sequence[float]) -> Array:
    """Take Newton steps. A weight that a step would make negative is held at 0."""
    columns = choices[0].columns
    prior = np.array([PRIORS.get(name, 0.0) for name in columns])
    least = np.array([-np.inf if name in MAY_BE_NEGATIVE else 0 for name in columns])
    rows = []
    for choice, weight in zip(choices, importance, strict=True):
        if gold := [at for at, name in enumerate(choice.names) if name in choice.gold]:
            rows.append((choice.values, choice.values[gold].mean(axis=0), weight))
    fitted = np.array([FIXED.get(name, 0.0) for name in columns])
    is_fixed = fitted != 0
    for step in range(12):
        gradient, hessian = PENALTY * (fitted - prior), PENALTY * np.eye(len(columns))
        for values, wanted, weight in rows:
            scores = values @ fitted.astype("f4")
            chances = np.exp(scores - scores.max())
            chances /= chances.sum()
            expected = chances @ values
            gradient += weight * (expected - wanted)
            hessian += weight * ((values.T * chances) @ values - np.outer(expected, expected))
        free = ((fitted > least) | (gradient < 0)) & ~is_fixed
        change = np.linalg.solve(hessian[free][:, free], gradient[free])
        fitted[free] -= change * min(1, (step + 1) / 4)
        fitted = np.maximum(fitted, least)
    return fitted.round(1)


def _symbols_in_best_files(each: Example, file_weights: Array) -> tuple[Choice, Array]:
    """Add the file's score as a feature. Also return which of these symbols are functions."""
    scores = each.files.values @ file_weights
    kept = np.flatnonzero(np.isin(each.file_of_symbol, np.argsort(-scores, kind="stable")[:10]))
    columns, values, names, gold = each.symbols
    values = np.column_stack([values[kept], scores[each.file_of_symbol[kept]]]).astype("f4")
    return Choice([*columns, "file"], values, [names[at] for at in kept], gold), each.is_function[
        kept
    ]


def ranked(each: Example, model: Model) -> tuple[list[str], list[str]]:
    """Return the files and the functions, the best first."""
    symbols, is_function = _symbols_in_best_files(each, model.files)
    files = np.argsort(-each.files.values @ model.files, kind="stable")
    order = np.argsort(-symbols.values @ model.symbols, kind="stable")
    functions = dict.fromkeys(symbols.names[at] for at in order if is_function[at])
    return [each.files.names[at] for at in files], list(functions)


def accuracy(pairs: Iterable[tuple[list[str], list[str]]], depth: int) -> float:
    """The share of answers that have all the gold among their first `depth`, or only gold."""
    hits = [
        len(set(gold) & set(found[:depth])) == min(len(gold), depth)
        for gold, found in pairs
        if gold
    ]
    return fmean(hits or [0])


def report(answers: Sequence[tuple[dict[str, Any], tuple[list[str], list[str]]]]) -> None:
    groups = defaultdict(list)
    for task, answer in answers:
        groups[task["kind"], "all"].append((task, answer))
        groups[task["kind"], task["language"]].append((task, answer))
    rows = []
    for (kind, language), group in sorted(groups.items()):
        files = [(task["files"], answer[0]) for task, answer in group]
        functions = [(task["functions"], answer[1]) for task, answer in group]
        figures = [*(accuracy(files, depth) for depth in (1, 5, 10)), accuracy(functions, 10)]
        rows.append([kind, language, str(len(group)), *(f"{each:.3f}" for each in figures)])
    header = ["Kind", "Language", "Tasks", "File@1", "File@5", "File@10", "Function@10"]
    sys.stdout.writelines(f"{line}\n" for line in table(header, rows))


def write(examples: Sequence[Example], model: Model) -> None:
    repositories = Counter(each.task["repo"] for each in examples)
    text = HEADING.format(tasks=len(examples), repositories=len(repositories))
    for name, columns, fitted in (
        ("FILES", examples[0].files.columns, model.files),
        ("SYMBOLS", [*examples[0].symbols.columns, "file"], model.symbols),
    ):
        pairs = sorted(zip(columns, fitted, strict=True), key=lambda pair: -pair[1])
        rows = "".join(f'    "{feature}": {value:.1f},\n' for feature, value in pairs if value)
        text += f"\n{name}: Final = {{\n{rows}}}\n"
    Path(weights.__file__).write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the weights of `brevi context`.")
    parser.add_argument("tasks", type=Path)
    lines = parser.parse_args().tasks.read_text(encoding="utf-8").splitlines()
    examples = [
        Graph(task["root"])._ask(lambda index, task=task: example(index, task))  # type: ignore[misc]
        for task in map(json.loads, lines)
    ]
    answers = []
    for left_out in sorted({each.task["repo"] for each in examples}):
        model = fit([each for each in examples if each.task["repo"] != left_out])
        answers += [(e.task, ranked(e, model)) for e in examples if e.task["repo"] == left_out]
    report(answers)
    write(examples, fit(examples))


if __name__ == "__main__":
    main()
