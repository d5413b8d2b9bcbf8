"""Fit the weights of `brevi context` to tasks whose fixes are known.

    pip install numpy
    python scripts/fit_context.py TASKS.jsonl [--cache FILE] [--results DIR]

`scripts/context_tasks.py` writes the tasks, and describes their format. This script prints the
scores with each repository left out of the fit that scores it. Then it fits on them all, and
rewrites `graph/tasks/context/weights.py`.

Each table of weights is a softmax. Two choose among a task's candidate files: one for a task that
is a single sentence, and one for the rest. The third chooses among the symbols of a changed file.
"""

from __future__ import annotations

import argparse
import json
import pickle
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from brevi import Graph
from brevi.bench.report.context import Scored, lines, scored
from brevi.bench.report.recorder import Recording
from brevi.graph.queries.index import Index
from brevi.graph.tasks.context import weights
from brevi.graph.tasks.context.bodies import CALLABLE
from brevi.graph.tasks.context.features import Features
from brevi.graph.tasks.context.leads import innermost
from brevi.graph.tasks.context.ranking import FILES_SHOWN

K = TypeVar("K")
Array = NDArray[Any]
Weights = dict[str, float]

PRIORS = {"path given": 3.0, "declarations": -2.0, "peripheral": -1.5}
"""The penalty pulls a weight towards 0, or towards this. Few tasks have these features."""
FIXED = {"best pointed at": 10.0, "pointed at": 10.0, "derived": -8.0}
"""These are rules, and are not fitted."""
MAY_BE_NEGATIVE = {"derived", "declarations", "peripheral", "template", "top level", "constructor"}
"""Every other feature is evidence for a candidate, so its weight stays at 0 or above."""
PENALTY = 10.0
ISSUE_WEIGHT = 6.0
"""An issue counts as this many commits, since agents give issues."""
FOLDS = 5
KINDS = {"issue": "Issues", "long": "Commit messages", "subject": "Commit subjects"}
HEADING = '''"""The weight of each feature, written by `scripts/fit_context.py`.

They were fitted on {tasks:,} tasks from {repositories} repositories: see docs/benchmarks/tasks.md.
"""

from typing import Final
'''


class Choice(NamedTuple):
    """Some candidates, with a row of features for each."""

    columns: list[str]
    values: Array
    names: Array
    is_gold: Array

    def only(self, rows: Array) -> Choice:
        return Choice(self.columns, self.values[rows], self.names[rows], self.is_gold[rows])

    def scores(self, model: Weights) -> Array:
        return np.asarray(self.values @ [model.get(name, 0.0) for name in self.columns])


class Example(NamedTuple):
    task: dict[str, Any]
    is_sentence: bool
    files: Choice
    symbols: Choice
    file_of_symbol: Array
    is_offered: Array
    """For each symbol, whether it is a function that has to do with the task."""


class Model(NamedTuple):
    files: Weights
    files_for_sentence: Weights
    symbols: Weights


def example(task: dict[str, Any], index: Index) -> Example:
    def choice(
        features: Mapping[str, Mapping[K, float]], names: Mapping[K, str], gold: Iterable[str]
    ) -> Choice:
        rows = [[column.get(key, 0) for key in names] for column in features.values()]
        labels = np.array(list(names.values()), object)
        return Choice(list(features), np.array(rows, "f4").T, labels, np.isin(labels, list(gold)))

    found = Features(index, task["text"])
    nodes = found.nodes
    holders = (innermost(index, path, n) for path, lines in task["lines"].items() for n in lines)
    changed = {f"{node.path}:{node.qualified}": node.kind for node in holders if node}
    task = {"functions": [name for name in changed if changed[name] in CALLABLE], **task}
    names = {id_: f"{node.path}:{node.qualified}" for id_, node in nodes.items()}
    return Example(
        task,
        found.is_sentence,
        choice(found.of_files, {path: path for path in found.paths}, task["files"]),
        choice(found.of_symbols, names, task["functions"] or changed),
        np.array([found.paths.index(node.path) for node in nodes.values()], int),
        np.array([n.kind in CALLABLE and n.id in found.relevant for n in nodes.values()], bool),
    )


def fit(examples: Sequence[Example]) -> Model:
    files: list[tuple[Choice, float]] = []
    files_for_sentence: list[tuple[Choice, float]] = []
    symbols = []
    for each in examples:
        importance = ISSUE_WEIGHT if each.task["kind"] == "issue" else 1
        (files_for_sentence if each.is_sentence else files).append((each.files, importance))
        changed = np.flatnonzero(each.files.is_gold)
        for file in changed:
            choice = each.symbols.only(each.file_of_symbol == file)
            symbols.append((choice, importance / len(changed)))
    return Model(*map(softmax_regression, (files, files_for_sentence, symbols)))


def softmax_regression(choices: Sequence[tuple[Choice, float]]) -> Weights:
    """Take Newton steps. A weight that a step would make negative is held at 0."""
    columns = choices[0][0].columns
    prior = np.array([PRIORS.get(name, 0.0) for name in columns])
    least = np.array([-np.inf if name in MAY_BE_NEGATIVE else 0 for name in columns])
    rows = [
        (choice.values, choice.values[choice.is_gold].mean(axis=0), importance)
        for choice, importance in choices
        if choice.is_gold.any()
    ]
    fitted = np.array([FIXED.get(name, 0.0) for name in columns])
    is_fixed = fitted != 0
    for step in range(12):
        gradient, hessian = PENALTY * (fitted - prior), PENALTY * np.eye(len(columns))
        for values, wanted, importance in rows:
            scores = values @ fitted.astype("f4")
            chances = np.exp(scores - np.logaddexp.reduce(scores))
            expected = chances @ values
            gradient += importance * (expected - wanted)
            hessian += importance * ((values.T * chances) @ values - np.outer(expected, expected))
        free = ((fitted > least) | (gradient < 0)) & ~is_fixed
        change = np.linalg.solve(hessian[free][:, free], gradient[free])
        fitted[free] -= change * min(1, (step + 1) / 4)
        fitted = np.maximum(fitted, least)
    return {columns[at]: value for at in np.argsort(-fitted) if (value := round(fitted[at], 1))}


def figures(each: Example, model: Model) -> dict[str, float]:
    """Rank as `ranking.py` does, and grade the result."""
    of_file = each.files.scores(model.files_for_sentence if each.is_sentence else model.files)
    scores = each.symbols.scores(model.symbols)
    totals = np.bincount(each.file_of_symbol, np.exp(scores))
    scores += of_file[each.file_of_symbol] - np.log(totals[each.file_of_symbol])
    files, order = np.argsort(-of_file, kind="stable"), np.argsort(-scores, kind="stable")
    is_shown = each.is_offered & np.isin(each.file_of_symbol, files[:FILES_SHOWN])
    functions = dict.fromkeys(each.symbols.names[order[is_shown[order]]])
    return {
        **accuracy("File", each.task["files"], list(each.files.names[files]), (1, 5)),
        **accuracy("Function", each.task["functions"], list(functions), (10,)),
    }


def accuracy(
    level: str, gold: Sequence[str], found: Sequence[str], depths: Iterable[int]
) -> dict[str, float]:
    """Acc@k is 1 if the first k hold all the gold, or only gold."""
    return {
        f"{level} Acc@{k}": len(set(gold) & set(found[:k])) == min(len(gold), k)
        for k in depths
        if gold
    }


def cross_validate(examples: Sequence[Example]) -> Iterator[Scored]:
    """Score each kind of task, and then each language, beside BM25 of the candidates' text."""
    repositories = sorted({each.task["repo"] for each in examples})
    bm25 = Model({"text": 1}, {"text": 1}, {})
    kinds, languages = defaultdict(list), defaultdict(list)
    for fold in range(FOLDS):
        left_out = repositories[fold::FOLDS]
        model = fit([each for each in examples if each.task["repo"] not in left_out])
        for each in (each for each in examples if each.task["repo"] in left_out):
            plain = figures(each, bm25)
            found = {f"BM25 Acc@{k}": plain[f"File Acc@{k}"] for k in (1, 5)} | figures(each, model)
            kinds[KINDS[each.task["kind"]]].append(found)
            languages[each.task["language"]].append(found)
    return (scored(name, group[name]) for group in (kinds, languages) for name in sorted(group))


def write(examples: Sequence[Example], model: Model) -> None:
    repositories = {each.task["repo"] for each in examples}
    text = HEADING.format(tasks=len(examples), repositories=len(repositories))
    for name, table in model._asdict().items():
        rows = "".join(f'    "{feature}": {value:.1f},\n' for feature, value in table.items())
        text += f"\n{name.upper()}: Final = {{\n{rows}}}\n"
    Path(weights.__file__).write_text(text, encoding="utf-8")


def load(tasks: Path, cache: Path | None) -> list[Example]:
    if cache and cache.exists():
        return list(pickle.loads(cache.read_bytes()))
    rows = map(json.loads, tasks.read_text(encoding="utf-8").splitlines())
    examples = [Graph(task["root"])._ask(partial(example, task)) for task in rows]
    if cache:
        cache.write_bytes(pickle.dumps(examples))
    return examples


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the weights of `brevi context`.")
    parser.add_argument("tasks", type=Path)
    parser.add_argument("--cache", type=Path, help="keeps the features; delete it if they change")
    parser.add_argument("--results", type=Path, help="store the scores in this folder")
    arguments = parser.parse_args()
    recording = arguments.results and Recording(arguments.results, "python scripts/fit_context.py")
    examples = load(arguments.tasks, arguments.cache)
    rows = list(cross_validate(examples))
    sys.stdout.writelines(f"{line}\n" for line in lines(rows))
    if recording:
        recording.save("context-fit", [arguments.tasks.name], rows)
    write(examples, fit(examples))


if __name__ == "__main__":
    main()
