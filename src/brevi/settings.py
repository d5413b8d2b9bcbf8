"""Settings: `BREVI_*` variables, then the project's `brevi.toml`, then the user's.

Flags outrank all three, and arrive as arguments. Each capability describes its own table of the
file as `Setting`s, and hands them to `read_table`. A project's file comes with the clone, so no
setting that is read from it may name an endpoint, a key or a command.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Final, Literal, NamedTuple

from brevi.errors import BreviError
from brevi.folders import user_config

_FORMAT: Final = 1
"""The version of `brevi.toml`. A file that names none is of version 1."""

_TABLES: Final = ("graph", "output", "skills", "tools", "ignore", "model")

_LARGEST: Final = 1e9

_SWITCHES: Final = {
    **dict.fromkeys(("1", "true", "yes", "on"), True),
    **dict.fromkeys(("0", "false", "no", "off"), False),
}

Check = Callable[[Any], object]
"""Returns the value to use, or raises a `ValueError` that completes "The setting ..."."""


class Setting(NamedTuple):
    variable: str
    check: Check
    parse: Callable[[str], object] = str
    """Turns the variable's text into what a file would hold."""
    from_project: Check | None = None
    """Used instead of `check` for a project's file."""
    project_value: Literal["replaces", "adds", "ignored"] = "replaces"
    """What a project's value does to the user's. A list that adds comes before the user's."""
    harmless: tuple[object, ...] = ()
    """The values that a project may set although its others are ignored."""


def read_table(
    root: Path | None,
    table: str,
    settings: Mapping[str, Setting],
    warn: Callable[[str], None] | None = None,
) -> dict[str, Any]:
    """Return the checked value of each given setting. With no root, skip the project's file.

    `warn` is told which of the project's values are ignored.
    """
    variables = {
        name: checked(setting.variable, setting.check, setting.parse(written))
        for name, setting in settings.items()
        if (written := os.environ.get(setting.variable))
    }
    users_file = user_config() / "brevi.toml"
    values = {
        name: checked(f"{users_file}: {table}.{name}", settings[name].check, value)
        for name, value in _from_file(users_file, table, settings).items()
        if name not in variables
    }
    path = root and _projects_file(root)
    ignored = []
    for name, given in _from_file(path, table, settings).items() if path else ():
        setting = settings[name]
        if name in variables:
            continue
        value = checked(f"{path}: {table}.{name}", setting.from_project or setting.check, given)
        if setting.project_value == "ignored" and value not in setting.harmless:
            ignored.append(f"{table}.{name}")
        else:
            values[name] = (
                value + values.get(name, ()) if setting.project_value == "adds" else value
            )
    if ignored and warn:
        warn(f"{path}: ignoring {', '.join(ignored)}, which only you can set, in {users_file}")
    return values | variables


def _projects_file(root: Path) -> Path | None:
    """Return None if the command runs in the folder of the user's own file."""
    path, real = root / "brevi.toml", os.path.realpath(root)
    if real == os.path.realpath(user_config()):
        return None
    if not Path(os.path.realpath(path)).is_relative_to(real):
        raise BreviError(f"{path}: leads outside the project; put a copy in the link's place")
    return path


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
    _check_top_level(path, document)
    values: dict[str, object] = document.get(table, {})
    if unknown := sorted(values.keys() - known.keys()):
        names = ", ".join(known)
        raise BreviError(f"{path}: {table}.{unknown[0]} is not a setting; there are {names}")
    return values


def _check_top_level(path: Path, document: Mapping[str, object]) -> None:
    tables = ", ".join(f"[{name}]" for name in _TABLES)
    for name, value in document.items():
        if name in _TABLES:
            if not isinstance(value, dict):
                raise BreviError(f"{path}: {name} must be a table")
        elif isinstance(value, dict):
            raise BreviError(f"{path}: [{name}] is not a table of settings; there are {tables}")
        elif name != "version":
            raise BreviError(f"{path}: {name} is outside any table; put it under one of {tables}")


# Checks


def count(value: object) -> int:
    if type(value) is not int or value < 1:
        raise ValueError(f"must be a whole number from 1, not {value!r}")
    return value


def amount(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value <= _LARGEST:
        raise ValueError(f"must be a number above 0 and at most {_LARGEST:,.0f}, not {value!r}")
    return value


def switch(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"must be true or false, not {value!r}")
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


def on_or_off(written: str) -> object:
    return _SWITCHES.get(written.strip().lower(), written)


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
    """A key that is set beside one endpoint is not sent to one that a flag or variable names."""
    model = ModelSettings(**read_table(root, "model", _MODEL))
    keys_endpoint = model.endpoint
    if not os.environ.get(_MODEL["key"].variable):
        in_file = _from_file(user_config() / "brevi.toml", "model", _MODEL).get("endpoint")
        keys_endpoint = str(in_file or model.endpoint)
    model = model._replace(endpoint=endpoint or model.endpoint, name=name or model.name)
    is_elsewhere = keys_endpoint.rstrip("/") not in ("", model.endpoint.rstrip("/"))
    return model._replace(key="") if is_elsewhere else model
