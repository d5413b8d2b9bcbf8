"""Scores how likely each line is to explain a failure, with a linear model.

Each *feature* of a line, such as its distance from the next failure, is a small integer. `weights`
has a weight for each value of each feature. A line's score is the sum of its weights: the log-odds,
in hundredths, that a person would quote the line as the cause. Integers keep the sum the same on
every machine. `scripts/fit_relevance.py` fits the weights.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Final

from brevi.output.chunks import Chunk
from brevi.output.evidence import Kind, indentation
from brevi.output.weights import WEIGHTS

_FAR: Final = 11
_OF_TEST: Final = (Kind.TEST, Kind.DETAIL)
_FAILING: Final = (Kind.FAILURE, Kind.DIAGNOSTIC, *_OF_TEST)


def scores(chunk: Chunk) -> list[int]:
    """Return each line's score, smoothed with its neighbours' because a cause spans lines."""
    columns = [map(WEIGHTS[name].__getitem__, values) for name, values in features(chunk).items()]
    own: list[int] = list(map(sum, zip(*columns, strict=True)))
    sums = [0, *accumulate(own[:1] * 2 + own + own[-1:] * 2)]
    return [(5 * mine + sums[line + 5] - sums[line]) // 10 for line, mine in enumerate(own)]


def features(chunk: Chunk) -> dict[str, list[int]]:
    """Return each feature's value on each line, from 0 to 15."""
    _, texts, kinds, clusters, _, earlier, lines_after = chunk
    count = len(texts)
    new = [Kind.PLAIN if times else kind for kind, times in zip(kinds, earlier, strict=True)]
    failing = [kind in _FAILING for kind in new]
    of_test = [kind in _OF_TEST for kind in new]
    suspect = [kind is Kind.SUSPECT for kind in new]
    protected = [kind >= Kind.FRAME for kind in kinds]
    ends = _failed_ends(kinds, is_last=not lines_after)
    to_end, since_failure = _until(ends), _since(failing)
    before = [0, *accumulate(failing)]
    ahead = [before[min(line + lines, count)] - before[line] for line, lines in enumerate(to_end)]
    return {
        "kind": [kind - 1 for kind in kinds],
        "kind that it is indented under": _under(texts, kinds),
        "length": _scaled(len(text) // 16 for text in texts),
        "lines alike": _scaled(map(len, clusters.cluster_of)),
        "times said before": _scaled(earlier),
        "step": _steps(kinds, ends),
        "lines to the end": _scaled((count - line + lines_after) // 4 for line in range(count)),
        "lines to a failed step's end": _scaled(to_end),
        "failures before": _scaled(before[:-1]),
        "failures ahead in the step": _scaled(ahead),
        "lines since a failure": _scaled(since_failure),
        "lines to a failure": _scaled(_until(failing)),
        "lines since a failed test": _scaled(_since(of_test)),
        "lines to a failed test": _scaled(_until(of_test)),
        "lines from a suspect": _scaled(map(min, _since(suspect), _until(suspect))),
        "lines to a summary": _scaled(_until([kind is Kind.SUMMARY for kind in kinds])),
        "lines since and to evidence": _paired(_since(protected), 2, _until(protected), 2),
        "failures ahead, and lines to their end": _paired(ahead, 1, to_end, 3),
        "lines since a failure, and failures before": _paired(since_failure, 2, before[:-1], 2),
    }


def _scaled(numbers: Iterable[int]) -> list[int]:
    """Return 0 for 0, 1 for 1, 2 for 2 and 3, 3 for 4 to 7, and so on."""
    return [min(_FAR, bits) for bits in map(int.bit_length, numbers)]


def _paired(
    ones: Iterable[int], one_step: int, others: Iterable[int], other_step: int
) -> list[int]:
    """Combine two numbers into one feature, with four buckets for each."""
    rows = [4 * min(scale // one_step, 3) for scale in range(_FAR + 1)]
    columns = [min(scale // other_step, 3) for scale in range(_FAR + 1)]
    pairs = zip(_scaled(ones), _scaled(others), strict=True)
    return [rows[one] + columns[other] for one, other in pairs]


def _since(flags: Iterable[bool]) -> list[int]:
    lines = 1 << _FAR
    return [lines := 0 if flag else lines + 1 for flag in flags]


def _until(flags: Sequence[bool]) -> list[int]:
    return _since(reversed(flags))[::-1]


def _failed_ends(kinds: Sequence[Kind], is_last: bool) -> list[bool]:
    """Flag each line at which a step ended in failure. With no such line, it is the last."""
    ends = [kind is Kind.EXIT for kind in kinds]
    if is_last:
        # A runner's closing line repeats the status of a step, and ends no step of its own.
        if any(ends[:-3]):
            ends[-3:] = False, False, False
        ends[-1] = ends[-1] or not any(ends)
    return ends


def _steps(kinds: Sequence[Kind], ends: Sequence[bool]) -> list[int]:
    """Return for each line: 0 before any failed step, 1 in the first, 2 in another, 3 after one."""
    starts = [line for line, kind in enumerate(kinds) if kind is Kind.COMMAND]
    steps: list[int] = []
    has_failed = False
    for start, stop in zip([0, *starts], [*starts, len(kinds)], strict=True):
        failed = max((line + 1 for line in range(start, stop) if ends[line]), default=start)
        steps += [1 + has_failed] * (failed - start)
        has_failed = has_failed or failed > start
        steps += [3 * has_failed] * (stop - failed)
    return steps


def _under(texts: Sequence[str], kinds: Sequence[Kind]) -> list[int]:
    """Return for each line the most severe kind among the lines that it is indented under."""
    parents: list[tuple[int, int]] = []
    under = []
    for text, kind in zip(texts, kinds, strict=True):
        depth = indentation(text)
        while parents and parents[-1][0] >= depth and kind is not Kind.BLANK:
            parents.pop()
        under.append(parents[-1][1] if parents else Kind.BLANK - 1)
        if kind is not Kind.BLANK:
            parents.append((depth, max(kind - 1, under[-1] if parents else 0)))
    return under
