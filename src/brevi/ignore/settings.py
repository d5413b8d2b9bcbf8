"""The `[ignore]` table of the settings."""

from __future__ import annotations

from pathlib import Path
from typing import Final, NamedTuple

from brevi.errors import BreviError
from brevi.ignore.core.block import validate_extra
from brevi.settings import Check, Setting, comma_separated, patterns, read_table


class Settings(NamedTuple):
    extra: tuple[str, ...]
    refused_extra: tuple[str, ...]
    """Negations in the project's own `extra`. They could expose the user's files, so are unused."""
    keep: tuple[str, ...]
    project_keep: tuple[str, ...]
    """`keep` from the project's own file, which may have come with a clone."""


def load_settings(root: Path) -> Settings:
    values = read_table(root, "ignore", _TABLE)
    extra, is_project_extra = values.get("extra", ((), False))
    keep, is_project_keep = values.get("keep", ((), False))
    refused = tuple(each for each in extra if is_project_extra and each.startswith("!"))
    return Settings(
        extra=tuple(each for each in extra if each not in refused),
        refused_extra=refused,
        keep=() if is_project_keep else keep,
        project_keep=keep if is_project_keep else (),
    )


def _extras(value: object) -> tuple[str, ...]:
    try:
        return tuple(map(validate_extra, patterns(value)))
    except BreviError as error:
        raise ValueError(f"is refused: {error}") from None


def _with_origin(variable: str, check: Check) -> Setting:
    """Return a setting whose value is paired with whether it came from the project's file."""
    return Setting(
        variable,
        lambda value: (check(value), False),
        comma_separated,
        from_project=lambda value: (check(value), True),
    )


_TABLE: Final = {
    "extra": _with_origin("BREVI_IGNORE_EXTRA", _extras),
    "keep": _with_origin("BREVI_IGNORE_KEEP", patterns),
}
