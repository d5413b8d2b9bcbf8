"""Settings: `BREVI_*` variables, then the project's `brevi.toml`, then the user's.

Flags outrank all three, and arrive as arguments. Each capability describes its own table of the
file as `Setting`s, and hands them to `read_table`. A project's file comes with the clone, so no
setting that is read from it may name an endpoint, a key or a command.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Final, NamedTuple

from brevi.errors import BreviError
from brevi.folders import user_config

_FORMAT: Final = 1
"""The version of `brevi.toml`. A file that names none is of version 1."""

_LARGEST: Final = 1e9

Check = Callable[[Any], object]
"""Returns the value to use, or raises a `ValueError` that completes "The setting ..."."""


class Setting(NamedTuple):
    variable: str
    check: Check
    parse: Callable[[str], object] = str
    """Turns the variable's text into what a file would hold."""
    from_project: Check | None = None
    """Takes the place of `check` for a project's file."""


def read_table(root: Path | None, table: str, settings: Mapping[str, Setting]) -> dict[str, Any]:
    """Return the checked value of each setting that is given. With no root, no project is asked."""
    users = user_config()
    given = {}
    for folder in (users, root) if root else (users,):
        path = folder / "brevi.toml"
        real = os.path.realpath(folder)
        # The user's own folder is a project too, when a command is run in it.
        is_projects = real != os.path.realpath(users)
        if is_projects and not Path(os.path.realpath(path)).is_relative_to(real):
            raise BreviError(f"{path}: leads outside the project; put a copy in the link's place")
        for name, value in _from_file(path, table, settings).items():
            check = settings[name].check
            if is_projects:
                check = settings[name].from_project or check
            given[name] = f"{path}: {table}.{name}", check, value
    for name, setting in settings.items():
        if written := os.environ.get(setting.variable):
            given[name] = setting.variable, setting.check, setting.parse(written)
    return {name: checked(*candidate) for name, candidate in given.items()}


def checked(origin: str, check: Check, value: object) -> Any:
    try:
        return check(value)
    except ValueError as error:
        raise BreviError(f"{origin} {error}") from None


def _from_file(path: Path, table: str, known: Mapping[str, Setting]) -> dict[str, object]:
    if not os.path.isfile(path):
        return {}
    import tomllib

    try:
        document = tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise BreviError(f"{path}: {error}") from error
    if (version := document.get("version", 1)) != _FORMAT:
        raise BreviError(f"{path}: version is {version!r}, but this Brevi reads {_FORMAT}")
    values = document.get(table, {})
    if not isinstance(values, dict):
        raise BreviError(f"{path}: {table} must be a table")
    if unknown := sorted(values.keys() - known.keys()):
        names = ", ".join(known)
        raise BreviError(f"{path}: {table}.{unknown[0]} is not a setting; there are {names}")
    return values


# Checks


def count(value: object) -> int:
    if type(value) is not int or value < 1:
        raise ValueError(f"must be a whole number from 1, not {value!r}")
    return value


def amount(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value <= _LARGEST:
        raise ValueError(f"must be a number above 0 and at most {_LARGEST:,.0f}, not {value!r}")
    return value


def text(value: object) -> str:
    if not isinstance(value, str):
        # The value is not shown: it may be a key.
        raise ValueError("must be text")
    return value


def patterns(value: object) -> tuple[str, ...]:
    if not isinstance(value, list | tuple) or not all(isinstance(item, str) for item in value):
        raise ValueError("must be a list of patterns")
    return tuple(value)


def users_only(_value: object) -> None:
    raise ValueError(
        f"cannot be set by a project; set it in {user_config() / 'brevi.toml'} or the environment"
    )


# Parsers


def number(written: str) -> object:
    for kind in (int, float):
        try:
            return kind(written)
        except ValueError:
            continue
    return written


def comma_separated(written: str) -> list[str]:
    return [item.strip() for item in written.split(",")]


# The one table that capabilities share


class ModelSettings(NamedTuple):
    endpoint: str = ""
    """The address of an OpenAI-compatible server. There is no default."""
    name: str = ""
    key: str = ""
    timeout: float = 60.0


_MODEL: Final = {
    "endpoint": Setting("BREVI_ENDPOINT", text, from_project=users_only),
    "name": Setting("BREVI_MODEL", text, from_project=users_only),
    "key": Setting("BREVI_API_KEY", text, from_project=users_only),
    "timeout": Setting("BREVI_MODEL_TIMEOUT", amount, number, from_project=users_only),
}


def load_model(root: Path, endpoint: str | None = None, name: str | None = None) -> ModelSettings:
    """A key that is set beside one endpoint is not sent to another that a flag names."""
    model = ModelSettings(**read_table(root, "model", _MODEL))
    if endpoint and model.endpoint.rstrip("/") not in ("", endpoint.rstrip("/")):
        model = model._replace(key="")
    return model._replace(endpoint=endpoint or model.endpoint, name=name or model.name)
