"""Scores how likely each line is to explain a failure, with a linear model.

Each *feature* of a line, such as its distance from the next failure, is a small integer. `weights`
has a weight for each value of each feature. A line's score is the sum of its weights: the log-odds,
in hundredths, that a person would quote the line as the cause. Integers keep the sum the same on
every machine. `scripts/fit_relevance.py` fits the weights.

Kinds, flags and features are held as `bytes`, one for each line, because their methods run in C.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import accumulate, compress, count, pairwise
from operator import add, getitem, mul, not_
from typing import Final

from brevi.output.chunks import Chunk
from brevi.output.evidence import Kind, indentation
from brevi.output.weights import WEIGHTS

_FAR: Final = 11
_OF_TEST: Final = (Kind.TEST, Kind.DETAIL)
_FAILING: Final = (Kind.FAILURE, Kind.DIAGNOSTIC, *_OF_TEST)
_PROTECTED: Final = tuple(kind for kind in Kind if kind >= Kind.FRAME)
_SCALES: Final = bytes(number.bit_length() for number in range(1 << _FAR))


def scores(chunk: Chunk) -> list[int]:
    """Return each line's score, smoothed with its neighbours' because a cause spans lines."""
    columns = features(chunk)
    weights = [WEIGHTS[name] for name in columns]
    score = cache(lambda *values: sum(map(getitem, weights, values)))
    own: list[int] = list(map(score, *columns.values()))
    sums = [0, *accumulate(own[:1] * 2 + own + own[-1:] * 2)]
    windows = zip(own, sums, sums[5:], strict=False)
    return [(5 * mine + after - before) // 10 for mine, before, after in windows]


def features(chunk: Chunk) -> dict[str, bytes]:
    """Return each feature's value on each line, from 0 to 15."""
    _, texts, kinds, clusters, _, earlier, lines_after = chunk
    every = bytes(kinds)
    new = bytes(map(mul, every, map(not_, earlier)))
    failing, of_test = _flags(new, *_FAILING), _flags(new, *_OF_TEST)
    suspect, protected = _flags(new, Kind.SUSPECT), _flags(every, *_PROTECTED)
    ends = _failed_ends(every, is_last=not lines_after)
    to_end, since_failure = _until(ends), _since(failing)
    before = _scaled(accumulate(failing[:-1], initial=0))
    ahead = _ahead(failing, ends)
    return {
        "kind": _mapped(every, lambda kind: max(kind - 1, 0)),
        "kind that it is indented under": _under(texts, every),
        "length": _scaled(map(len, texts), halvings=4),
        "lines alike": _scaled(map(len, clusters.cluster_of)),
        "times said before": _scaled(earlier),
        "step": _steps(_flags(every, Kind.COMMAND), ends),
        "lines to the end": _scaled(range(lines_after + len(texts), lines_after, -1), halvings=2),
        "lines to a failed step's end": to_end,
        "failures before": before,
        "failures ahead in the step": ahead,
        "lines since a failure": since_failure,
        "lines to a failure": _until(failing),
        "lines since a failed test": _since(of_test),
        "lines to a failed test": _until(of_test),
        "lines from a suspect": _zipped(min, _since(suspect), _until(suspect)),
        "lines to a summary": _until(_flags(every, Kind.SUMMARY)),
        "lines since and to evidence": _paired(_since(protected), 2, _until(protected), 2),
        "failures ahead, and lines to their end": _paired(ahead, 1, to_end, 3),
        "lines since a failure, and failures before": _paired(since_failure, 2, before, 2),
    }


def _mapped(values: bytes, function: Callable[[int], int]) -> bytes:
    return values.translate(bytes(map(function, range(64))).ljust(256))


def _zipped(function: Callable[[int, int], int], ones: bytes, others: bytes) -> bytes:
    """Like `map`, for two features. Each pair of values is packed into one byte."""
    pairs = (int.from_bytes(ones) << 4 | int.from_bytes(others)).to_bytes(len(ones))
    return pairs.translate(bytes(function(*divmod(pair, 16)) for pair in range(256)))


def _flags(kinds: bytes, *wanted: Kind) -> bytes:
    return _mapped(kinds, wanted.__contains__)


def _scaled(numbers: Iterable[int], halvings: int = 0) -> bytes:
    """Return 0 for 0, 1 for 1, 2 for 2 and 3, 3 for 4 to 7, and so on."""
    bits = bytes(map(int.bit_length, numbers))
    return _mapped(bits, lambda each: min(max(each - halvings, 0), _FAR))


def _paired(ones: bytes, one_step: int, others: bytes, other_step: int) -> bytes:
    """Combine two features into one, with four buckets for each."""
    return _zipped(lambda a, b: 4 * min(a // one_step, 3) + min(b // other_step, 3), ones, others)


def _since(flags: bytes) -> bytes:
    """Return each line's scaled distance from the last flagged one."""
    far, (first, *gaps) = bytes([_FAR]), map(len, flags.split(b"\1"))
    return far * first + b"".join([_SCALES[: gap + 1].ljust(gap + 1, far) for gap in gaps])


def _until(flags: bytes) -> bytes:
    return _since(flags[::-1])[::-1]


def _ahead(failing: bytes, ends: bytes) -> bytes:
    """Return the scaled number of failures from each line up to the next failed step's end."""
    bounds = pairwise([-1, *compress(count(), ends), len(ends)])
    steps = (_scaled(accumulate(failing[end + 1 : stop][::-1]))[::-1] for end, stop in bounds)
    return b"\0".join(steps)


def _failed_ends(kinds: bytes, is_last: bool) -> bytes:
    """Flag each line at which a step ended in failure. With no such line, it is the last."""
    ends = _flags(kinds, Kind.EXIT)
    if is_last and 1 in ends[:-3]:
        # A runner's closing line repeats the status of a step, and ends no step of its own.
        return ends[:-3] + bytes(3)
    return ends[:-1] + b"\1" if is_last and 1 not in ends else ends


def _steps(commands: bytes, ends: bytes) -> bytes:
    """Return for each line: 0 before any failed step, 1 in the first, 2 in another, 3 after one."""
    steps = bytearray()
    has_failed = False
    for start, stop in pairwise([0, *compress(count(), commands), len(commands)]):
        failed = ends.rfind(1, start, stop) + 1 or start
        steps += bytes([1 + has_failed]) * (failed - start)
        has_failed = has_failed or failed > start
        steps += bytes([3 * has_failed]) * (stop - failed)
    return bytes(steps)


def _under(texts: Sequence[str], kinds: bytes) -> bytes:
    """Return for each line the most severe kind among the lines that it is indented under."""
    blank = Kind.BLANK.value
    indents = list(map(indentation, texts))
    depths, worst, under, previous = [-1], [0], bytearray(len(kinds)), -1
    for line in compress(count(), map(add, indents, _flags(kinds, Kind.BLANK))):
        if previous != line - 1:  # The line before starts at the margin, under no other.
            depths, worst = [-1, 0], [0, kinds[line - 1]]
        previous = line
        while kinds[line] != blank and depths[-1] >= indents[line]:
            del depths[-1], worst[-1]
        under[line] = worst[-1]
        if kinds[line] != blank:
            depths.append(indents[line])
            worst.append(max(worst[-1], kinds[line]))
    return _mapped(bytes(under), lambda kind: (kind or blank) - 1)
