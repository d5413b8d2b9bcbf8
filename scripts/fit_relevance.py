"""Fit the weights of `brevi.output.relevance` to CI logs whose failures people have labelled.

    pip install scikit-learn
    python scripts/fit_relevance.py CASES [--hold-out 4]

CASES is a folder as `brevi bench output` reads it. With `--hold-out N`, every Nth project is left
out of the fit and named, so that the benchmark can be read on projects that the weights never saw.
"""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from brevi.bench.output.cases import Case, read_cases
from brevi.output import relevance, weights
from brevi.output.chunks import chunks
from brevi.output.lines import Lines

VALUES = 16
UNQUOTED_LINES = 600
"""About this many unquoted lines are sampled from each log, and weighted to stand for the rest."""
HEADING = '''"""The weight for each value of each feature, written by `scripts/fit_relevance.py`.

They are a logistic regression on the lines that people quoted as the cause of a failure, in logs
of {projects} projects from LogChunks (Brandt, Panichella, Zaidman and Beller, 2020; CC BY 4.0).
"""

from typing import Final

# ruff: noqa: E501
# fmt: off
WEIGHTS: Final[dict[str, tuple[int, ...]]] = {{
'''

Example = tuple[dict[str, int], bool, float]


def examples(case: Case) -> Iterator[Example]:
    """Yield each line's features, whether it was quoted, and its weight in the fit."""
    lines = Lines(case.output)
    *_, chunk = chunks(lines)
    columns = relevance.features(chunk)
    quoted = shares([lines[chunk.first + n].strip() for n in range(len(chunk.texts))], case)
    # A long quotation counts for more than a short one, but far from in proportion.
    scale = (10 / max(sum(quoted), 1e-9)) ** 0.75
    stride = max(len(quoted) // UNQUOTED_LINES, 1)
    for line, share in enumerate(quoted):
        if share or line % stride == 0:
            features = {f"{values[line]} {name}": 1 for name, values in columns.items()}
            yield features, share > 0, share * scale or stride


def shares(texts: Sequence[str], case: Case) -> list[float]:
    """Return each line's weight as evidence. Copies of a quoted line share its weight."""
    counts, quoted = Counter(texts), set(case.labels.evidence)
    parts = [part for part in case.labels.evidence if part not in counts][:3]
    return [1 / counts[t] if t in quoted else any(part in t for part in parts) for t in texts]


def fit(cases: Sequence[Case]) -> dict[str, list[int]]:
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    features, labels, counts = zip(*(e for case in cases for e in examples(case)), strict=True)
    vectorizer = DictVectorizer()
    model = LogisticRegression(C=0.03, max_iter=1000)
    model.fit(vectorizer.fit_transform(features), labels, sample_weight=counts)

    table: dict[str, list[int]] = {}
    for feature, weight in zip(vectorizer.feature_names_, model.coef_[0], strict=True):
        value, name = feature.split(" ", 1)
        table.setdefault(name, [0] * VALUES)[int(value)] = round(100 * weight)
    table["kind"] = [weight + round(100 * model.intercept_[0]) for weight in table["kind"]]
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--hold-out", type=int, metavar="N")
    arguments = parser.parse_args()

    cases = [case for case in read_cases(arguments.cases) if case.labels.project]
    projects = sorted({case.labels.project for case in cases})
    held = projects[arguments.hold_out - 1 :: arguments.hold_out] if arguments.hold_out else []
    table = fit([case for case in cases if case.labels.project not in held])

    rows = (f'    "{name}":\n        {tuple(table[name])},\n' for name in sorted(table))
    text = HEADING.format(projects=len(projects) - len(held)) + "".join(rows) + "}\n"
    Path(weights.__file__).write_text(text, "utf-8", newline="\n")
    parser.exit(message="".join(f"held out: {project}\n" for project in held))


if __name__ == "__main__":
    main()
