"""Clusters log lines by template, and finds the rare lines and the outliers.

A *value* is a word with a digit or a slash. A line's *template* is its text with `#` for each
value. Lines are in one *cluster* if their templates differ only in words that are much rarer in
their position than the other words, such as a user's name:

    ann asked for /orders/7 status=200     ann asked for # status=#
    bob asked for /orders/9 status=503     bob asked for # status=#

Among many such lines, these two are in one cluster. If few have 503, the second is an *outlier*.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import takewhile
from operator import call, itemgetter
from typing import Final

from brevi.output.forms import MOST_CACHED, form
from brevi.output.regexes import lazy

FREQUENT: Final = 30
"""A cluster with this many lines is routine output."""

_LONGEST: Final = 400
_FEW: Final = 3
"""What occurs at most this often is rare."""
_MOST_CATEGORIES: Final = 12

_BREAKS: Final = r"""\s"'()\[\]{}<>,;=|"""
_VALUE: Final = lazy(rf"(?<![^{_BREAKS}])(?:[^{_BREAKS}\d/\\]*+[\d/\\]|[a-f]{{7,}}\b)[^{_BREAKS}]*")
_WORD: Final = lazy(r"[^\W\d]+")
_QUANTITY: Final = lazy(r"(\d{1,15})(?:\.\d+)?[a-zA-Zµ%]{0,3}")
_VOLATILE: Final = lazy(
    r"\d{4}[-/]\d\d[-/]\d\d|\d\d:\d\d:\d\d(?:[.,]\d+)?|\b0x[\da-f]{6,}|\b[\da-f]{8}-[-\da-f]{27}"
    r"|\b\d+(?:\.\d+)? ?m?s\b"
)


_Place = tuple[int, int, str]
"""A word in its position: the line's number of words, the word's index, and the word."""


def template(text: str) -> str:
    return _template(form(text[:_LONGEST]))


@lru_cache(maxsize=MOST_CACHED)
def _template(text: str) -> str:
    return " ".join(_VALUE.sub("#", text[:_LONGEST]).split())


@lru_cache(maxsize=MOST_CACHED)
def _value_reader(its_form: str) -> Callable[[str], Sequence[str]]:
    """Return a function that cuts the values out of any line of this form."""
    spans = [slice(*found.span()) for found in _VALUE.finditer(its_form, 0, _LONGEST)]
    # For fewer than two items, `itemgetter` would not return a tuple.
    return itemgetter(*spans) if len(spans) > 1 else lambda text: [text[span] for span in spans]


def without_times(text: str) -> str:
    """Return a line without its times, durations, addresses and request ids."""
    return _VOLATILE.sub("#", text)


class Clusters:
    """Groups the lines of one chunk into clusters."""

    def __init__(self, texts: Sequence[str], forms: Sequence[str]) -> None:
        self._texts, self._forms = texts, forms
        self.templates = list(map(_template, forms))
        sizes = Counter(self.templates)
        self._words_of = {each: _WORD.findall(each) for each in sizes}
        self._counts: Counter[str] = Counter()
        in_place: Counter[_Place] = Counter()
        for each, words in self._words_of.items():
            size = sizes[each]
            for index, word in enumerate(words):
                self._counts[word] += size
                in_place[len(words), index, word] += size

        keys = {
            each: _cluster_key(words, in_place) or each for each, words in self._words_of.items()
        }
        groups: defaultdict[str, list[int]] = defaultdict(list)
        for line, each in enumerate(self.templates):
            groups[keys[each]].append(line)
        self.groups = dict(groups)
        """The lines of each cluster, by the cluster's key."""
        self.cluster_of = [groups[keys[each]] for each in self.templates]
        """For each line, all the lines of its cluster."""

    def rare(self) -> list[int]:
        """Return the lines of the smallest clusters."""
        lines = sorted(line for each in self.groups.values() if len(each) <= _FEW for line in each)
        if len(lines) <= FREQUENT:
            return lines
        # If common words combine freely, most clusters are small. Then require a rare word too.
        return [line for line in lines if any(self._counts[w] <= _FEW for w in self._words(line))]

    def outliers(self) -> set[int]:
        """Return the lines of large clusters with an unusual value, such as one 503."""
        outliers: set[int] = set()
        for group in self.groups.values():
            if len(group) >= FREQUENT:
                of_group = itemgetter(*group)
                readers = map(_value_reader, of_group(self._forms))
                values = map(call, readers, of_group(self._texts))
                are_alike = len(set(of_group(self.templates))) == 1
                for rows in (values, () if are_alike else map(self._words, group)):
                    for column in zip(*rows, strict=False):
                        outliers.update(
                            group[column.index(value)] for value in _outlier_values(column)
                        )
        return outliers

    def _words(self, line: int) -> list[str]:
        return self._words_of[self.templates[line]]


def _cluster_key(words: Sequence[str], in_place: Mapping[_Place, int]) -> str:
    counts = [in_place[len(words), index, word] for index, word in enumerate(words)]
    usual = sorted(counts)[len(counts) // 2] if counts else 0
    return " ".join("*" if 4 * n < usual else word for word, n in zip(words, counts, strict=True))


def _outlier_values(values: Sequence[str]) -> Iterator[str]:
    if values.count(values[0]) == len(values):
        return
    # Ids, paths and times are too varied to have an outlier, which the first fifth of them shows.
    is_varied = len(set(values[: len(values) // 5])) * 10 > len(values)
    if is_varied and not _QUANTITY.fullmatch(values[0]):
        return
    counts = Counter(values)
    quantities = takewhile(bool, map(_QUANTITY.fullmatch, counts))
    sizes = {found[0]: int(found[1]) for found in quantities if found}
    if len(counts) > _MOST_CATEGORIES and len(sizes) == len(counts):
        ranked = sorted(sizes, key=sizes.__getitem__)
        usual = sizes[ranked[-_FEW - 1]]
        yield from (value for value in ranked[-_FEW:] if sizes[value] > 10 * usual + 10)
        return
    most = min(max(_FEW, len(values) // 200), len(values) // FREQUENT)
    rare = [value for value, count in counts.items() if count <= most]
    if len(rare) <= _FEW * most and len(counts) * 10 <= len(values):
        # A value that only the first or last few lines have comes from a clock or a counter.
        yield from (value for value in rare if value not in (values[0], values[-1]))
