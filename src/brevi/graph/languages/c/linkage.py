"""Chooses the definition that a name with external linkage refers to, with no build system.

If there are several, the tests in `choose` are applied in order until one file is left. For a call
from `src/loop.c`, `src/unix/poll.c` beats `src/win/poll.c`, because Linux is the default platform.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from brevi.graph.languages.c import names
from brevi.graph.languages.c.includes import Includes, proximity
from brevi.graph.resolve.values import Symbol, Unit


def _stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]


def _best(symbols: list[Symbol], score: Callable[[Symbol], int]) -> list[Symbol]:
    scores = [score(each) for each in symbols]
    most = max(scores)
    return [each for each, own in zip(symbols, scores, strict=True) if own == most]


class Linkage:
    def __init__(self, includes: Includes) -> None:
        self.includes = includes
        self.files = includes.files

    def definitions(self, name: str) -> list[Symbol]:
        """Every definition of a name with external linkage."""
        return self.files.provided(names.definition_key(name))

    def choose(
        self, user: Unit, prototype: Symbol | None, definitions: Sequence[Symbol]
    ) -> Symbol | None:
        """The definition that a file is linked with, or None when several are as likely."""
        left = [each for each in definitions if self._can_link(user, each.unit)]
        if len(left) < 2:
            return left[0] if left else None
        includes = self.includes
        header = prototype.unit.path if prototype else user.path
        platforms = user.facts.platforms

        def platform(symbol: Symbol) -> int:
            shared = symbol.unit.facts.platforms & platforms
            return -(shared & -shared).bit_length() if shared else -99

        def is_own_source(symbol: Symbol) -> int:
            path = symbol.unit.path
            return _stem(path) == _stem(header) and includes.sees(symbol.unit, header)

        scores: list[Callable[[Symbol], int]] = [
            lambda each: includes.sees(user, each.unit.path),
            platform,
            includes.is_built,
            is_own_source,
            lambda each: includes.sees(each.unit, header),
            lambda each: proximity(user.path, each.unit.path),
            lambda each: proximity(header, each.unit.path),
            lambda each: not self._is_program(each.unit),
        ]
        for score in scores:
            left = _best(left, score)
            if all(each.unit is left[0].unit for each in left):
                return _best(left, includes.is_built)[0]
        return None

    def _can_link(self, user: Unit, other: Unit) -> bool:
        """Two files that each define `main` are never linked together."""
        are_programs = self._is_program(user) and self._is_program(other)
        return not are_programs or self.includes.sees(user, other.path)

    def _is_program(self, unit: Unit) -> bool:
        mains = self.files.provided_by(unit, names.definition_key("main"))
        return any(names.INACTIVE not in each.declaration.modifiers for each in mains)
