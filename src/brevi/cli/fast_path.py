"""Parses `trim` and `hook` without click, because an agent runs them after every tool call.

Importing click takes longer than the rest of such a command. Only a plain, well-formed command line
is handled here. Help and mistakes go to click, which calls the same functions.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, Final

from brevi.windows import native_path

Options = Mapping[str, tuple[str, type]]
"""For each flag, its parameter and type. A `bool` takes no value, and a `tuple` gathers many."""

FAST_COMMANDS: Final[Mapping[str, tuple[str, str, Options]]] = {
    "trim": (
        "brevi.cli.trim_io",
        "trim_standard_input",
        {
            "--command": ("command", str),
            "--exit-code": ("exit_code", int),
            "--query": ("query", str),
            "--budget": ("budget", int),
            "--mode": ("mode", str),
            "--keep": ("keep", tuple),
            "--endpoint": ("endpoint", str),
            "--model": ("model", str),
            "--json": ("as_json", bool),
        },
    ),
}
"""For each command: its module, its function, which takes the folder first, and its options."""


def fast_command(arguments: Sequence[str]) -> Callable[[], int | None] | None:
    """Return the command, ready to be called, or None if the line is one for click."""
    folders = []
    while len(arguments) > 1 and arguments[0] == "-C":
        folders.append(native_path(arguments[1]))
        arguments = arguments[2:]
    if len(arguments) == 2 and arguments[0] == "hook":
        return _hook(Path(*folders), arguments[1])
    if not arguments or arguments[0] not in FAST_COMMANDS:
        return None
    module, name, options = FAST_COMMANDS[arguments[0]]
    try:
        values = _parse(arguments[1:], options)
    except (KeyError, StopIteration, ValueError):
        return None
    function: Callable[..., int | None] = getattr(import_module(module), name)
    return partial(function, Path(*folders), **values)


def _hook(folder: Path, agent: str) -> Callable[[], None] | None:
    from brevi.agents.hooks.events import AGENTS
    from brevi.cli.hook_io import answer_standard_input

    return partial(answer_standard_input, folder, agent) if agent in AGENTS else None


def _parse(arguments: Sequence[str], options: Options) -> dict[str, Any]:
    values: dict[str, Any] = {}
    words = iter(arguments)
    for word in words:
        flag, equals, attached = word.partition("=")
        name, kind = options[flag]
        if kind is bool:
            if equals:
                raise ValueError(word)
            values[name] = True
        else:
            value = attached if equals else next(words)
            values[name] = (*values.get(name, ()), value) if kind is tuple else kind(value)
    return values
