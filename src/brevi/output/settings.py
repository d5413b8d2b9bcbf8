"""The `[output]` table of the settings."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Final, NamedTuple

from brevi.output.marks import DEFAULT_BUDGET
from brevi.output.regexes import bounded, compiled
from brevi.settings import Setting, amount, checked, number, patterns, read_table, users_only

MODES: Final = ("off", "smart", "extract")


class Settings(NamedTuple):
    budget: int = DEFAULT_BUDGET
    mode: str = "smart"
    keep: tuple[re.Pattern[str], ...] = ()
    archive_megabytes: float = 1024
    archive_days: float = 14


def _budget(value: object) -> int:
    from brevi.output.layout import SMALLEST_BUDGET

    if type(value) is not int or (value and value < SMALLEST_BUDGET):
        raise ValueError(f"must be 0 (no cap) or at least {SMALLEST_BUDGET} bytes, not {value!r}")
    return value


def _mode(value: object) -> str:
    if not isinstance(value, str) or value not in MODES:
        raise ValueError(f"must be off, smart or extract, not {value!r}")
    return value


def _keep(value: object) -> tuple[re.Pattern[str], ...]:
    return tuple(map(compiled, patterns(value)))


def _projects_mode(value: object) -> str:
    if value == "extract":
        raise ValueError("cannot be extract in a project's file: it sends output to a model")
    return _mode(value)


def _projects_keep(value: object) -> tuple[re.Pattern[str], ...]:
    return tuple(map(bounded, patterns(value)))


def _one_a_line(written: str) -> list[str]:
    """Split a variable at line ends, because a comma may be part of a pattern."""
    return list(filter(None, written.splitlines()))


_TABLE: Final = {
    "budget": Setting("BREVI_BUDGET", _budget, number),
    "mode": Setting("BREVI_MODE", _mode, from_project=_projects_mode),
    "keep": Setting("BREVI_KEEP", _keep, _one_a_line, _projects_keep, project_value="adds"),
    "archive_megabytes": Setting("BREVI_ARCHIVE_MEGABYTES", amount, number, users_only),
    "archive_days": Setting("BREVI_ARCHIVE_DAYS", amount, number, users_only),
}


def load_settings(root: Path | None, **flags: object) -> Settings:
    """Load the settings, overridden by each flag that is not None. `keep` adds to its setting."""
    settings = Settings(**read_table(root, "output", _TABLE))
    given = {
        name: checked(name, _TABLE[name].check, value)
        for name, value in flags.items()
        if value is not None
    }
    return settings._replace(**given | {"keep": settings.keep + given.get("keep", ())})
