"""What Brevi knows of third-party libraries, one module each. `base.py` explains how one works.

The front ends and the resolver reach a framework only through the functions here.
"""

from __future__ import annotations

import re
from fnmatch import translate
from functools import cache, lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, Final, Literal, TypeAlias

if TYPE_CHECKING:
    from brevi.graph.frameworks.base import Framework, Handler

Table: TypeAlias = Literal["decorators", "calls", "declarations", "types"]

_WILD: Final = re.compile(r"[*?[]")
_MODULES: Final = {
    "csharp": "aspnet_controllers aspnet_conventions aspnet_endpoints hosting mediatr mvvm_toolkit",
    "go": "http",
    "java": "jax_rs clients lombok spring spring_listeners spring_functional spring_web",
    "kotlin": "android jax_rs clients ktor spring spring_listeners spring_functional spring_web",
    "php": """
        eloquent laravel laravel_dispatch laravel_requests laravel_routes laravel_middleware phpunit
        symfony symfony_routes
    """,
    "python": """
        celery django_lookups django_models django_signals django_views django_rest django_settings
        django_urls aiohttp fastapi fastapi_depends flask pydantic pytest entry_points clients
        routers flask_login template_names templates sqlalchemy
    """,
    "ruby": """
        action_view active_job active_record active_support rails_callbacks rails_routes
        rails_requests sinatra minitest rspec
    """,
    "rust": "actix_web axum serde tauri",
    "swift": "swift_testing swiftui vapor",
    "typescript": """
        routers express fastify hono koa trpc file_routes nestjs nestjs_prefixes nestjs_enhancers
        nestjs_listeners angular nuxt pinia tauri axios fetch fastify_decorations rtk_query
    """,
}
"""The modules in each language's folder. Their handlers run in this order."""
_FOLDERS: Final = {"java": "jvm", "kotlin": "jvm"}


def named(module: str) -> type[Framework]:
    framework: type[Framework] = import_module(f"{__name__}.{module}").FRAMEWORK
    return framework


@cache
def of(language: str) -> tuple[type[Framework], ...]:
    folder = _FOLDERS.get(language, language)
    return tuple(named(f"{folder}.{module}") for module in _MODULES.get(language, "").split())


@lru_cache(maxsize=1 << 14)
def handlers(language: str, table: Table, name: str) -> tuple[Handler, ...]:
    """The handlers that a language's frameworks have for the last part of a name."""
    return _index(language, table).handlers(name)


class _Index:
    """A language's rows in one table."""

    def __init__(self, rows: list[tuple[str, Handler]]) -> None:
        self._handlers = [handler for _, handler in rows]
        self._by_name: dict[str, list[int]] = {}
        self._patterns: dict[int, re.Pattern[str]] = {}
        for number, (names, _) in enumerate(rows):
            for name in names.split():
                self._by_name.setdefault(name, []).append(number)
            if names != "*" and (wild := list(filter(_WILD.search, names.split()))):
                self._patterns[number] = re.compile("|".join(map(translate, wild)))

    def handlers(self, name: str) -> tuple[Handler, ...]:
        numbers = self._by_name.get(name, []) + self._by_name.get("*", [])
        numbers += [number for number, each in self._patterns.items() if each.match(name)]
        return tuple([self._handlers[number] for number in sorted(set(numbers))])


@cache
def _index(language: str, table: Table) -> _Index:
    return _Index([row for each in of(language) for row in getattr(each, table).items()])


def extends(language: str, name: str, ancestor: str) -> bool:
    """Whether one class of a library extends another. Both names are qualified."""
    return any(_extends(framework, name, ancestor) for framework in of(language))


def _extends(framework: type[Framework], name: str, ancestor: str) -> bool:
    if packages := framework.class_packages:
        if not (name.startswith(packages) and ancestor.startswith(packages)):
            return False
        name, ancestor = name.rpartition(".")[2], ancestor.rpartition(".")[2]
    parents = framework.superclasses
    while name in parents and parents[name] != ancestor:
        name = parents[name]
    return name in parents
