"""What each language rejects, when it compiles or runs a call."""

from __future__ import annotations

from typing import Final, NamedTuple

from brevi.graph.languages import language_of


class Checking(NamedTuple):
    counts_arguments: bool = True
    checks_types: bool = True
    override_may_take_fewer: bool = False
    """Whether a method may leave out the last parameters of the method that it overrides."""


_ROWS: Final = {
    "php": Checking(counts_arguments=False, checks_types=False),
    "python": Checking(checks_types=False),
    "ruby": Checking(checks_types=False),
    "typescript": Checking(override_may_take_fewer=True),
}
_UNCHECKED: Final = Checking(False, False, True)
_JAVASCRIPT: Final = (".cjs", ".js", ".jsx", ".mjs")


def checking_of(path: str) -> Checking:
    """A file that holds code among other text, such as a component, may be plain JavaScript."""
    language = language_of(path)
    if language is None or path.endswith(_JAVASCRIPT):
        return _UNCHECKED
    return _ROWS.get(language, Checking())
