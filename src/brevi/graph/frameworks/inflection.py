"""The English plurals from which Rails and Laravel derive the names of classes and parameters."""

from __future__ import annotations

import re
from typing import Final

_UNCOUNTABLE: Final = re.compile(
    r"(?:^|_)(?:equipment|information|rice|money|species|series|fish|sheep|jeans|police|news)$"
)
_IRREGULAR: Final = {
    "person": "people",
    "child": "children",
    "woman": "women",
    "movie": "movies",
    "quiz": "quizzes",
    "index": "indices",
    "matrix": "matrices",
    "vertex": "vertices",
    "datum": "data",
    "medium": "media",
    "analysis": "analyses",
    "man": "men",
    "mouse": "mice",
    "life": "lives",
    "knife": "knives",
}
_SINGULARS: Final = (
    (r"(alias|status|bus|ss|x|ch|sh)es$", r"\1"),
    (r"(alias|status|bus|ss|sis)$", r"\1"),
    (r"([^aeiou])ies$", r"\1y"),
    (r"([lr])ves$", r"\1f"),
    (r"oes$", "o"),
    (r"s$", ""),
)
_PLURALS: Final = (
    (r"(alias|status|bus|ss|x|ch|sh)$", r"\1es"),
    (r"([^aeiou])y$", r"\1ies"),
    (r"([lr])f$", r"\1ves"),
    (r"(?<!s)$", "s"),
)


def singular(word: str) -> str:
    return _inflect(word, {many: one for one, many in _IRREGULAR.items()}, _SINGULARS)


def plural(word: str) -> str:
    return _inflect(word, _IRREGULAR, _PLURALS)


def _inflect(word: str, irregular: dict[str, str], rules: tuple[tuple[str, str], ...]) -> str:
    start, bar, last = word.rpartition("_")
    if last in irregular or last in irregular.values() or _UNCOUNTABLE.search(word):
        return start + bar + irregular.get(last, last)
    rule = next((each for each in rules if re.search(each[0], word)), None)
    return re.sub(*rule, word) if rule else word


def class_name(word: str) -> str:
    """Turn `admin/line_item` into `Admin::LineItem`."""
    return re.sub(r"(?:^|_|(?<=::))(.)", lambda found: found[1].upper(), word.replace("/", "::"))
