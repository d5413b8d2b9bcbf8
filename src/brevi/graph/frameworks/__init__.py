"""What Brevi knows of third-party libraries, one module each. `base.py` explains how one works.

The front ends and the resolver reach a framework only through the functions here.
"""

from __future__ import annotations

from fnmatch import fnmatchcase
from functools import lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, Final, Literal, TypeAlias

if TYPE_CHECKING:
    from brevi.graph.frameworks.base import Framework, Handler

Table: TypeAlias = Literal["decorators", "calls", "declarations", "types"]

_MODULES: Final = {
    "csharp": ("mvvm_toolkit",),
    "java": ("lombok",),
    "kotlin": ("android",),
    "php": ("laravel", "phpunit"),
    "python": ("pytest",),
    "ruby": ("active_record", "active_support", "minitest", "rspec"),
    "swift": ("swift_testing", "swiftui"),
}


def named(module: str) -> type[Framework]:
    framework: type[Framework] = import_module(f"{__name__}.{module}").FRAMEWORK
    return framework


def of(language: str) -> list[type[Framework]]:
    return [named(module) for module in _MODULES.get(language, ())]


@lru_cache(maxsize=1 << 14)
def handlers(language: str, table: Table, name: str) -> tuple[Handler, ...]:
    """The handlers that a language's frameworks have for the last part of a name."""
    return tuple(
        handler
        for framework in of(language)
        for patterns, handler in getattr(framework, table).items()
        if any(fnmatchcase(name, pattern) for pattern in patterns.split())
    )
