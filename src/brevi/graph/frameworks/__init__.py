"""What Brevi knows of third-party libraries, one module each. `base.py` explains how one works.

The front ends and the resolver reach a framework only through the functions here.
"""

from __future__ import annotations

import re
from fnmatch import fnmatchcase, translate
from functools import cache, lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, Final, Literal, TypeAlias

if TYPE_CHECKING:
    from brevi.graph.frameworks.base import Framework, Handler

Table: TypeAlias = Literal["decorators", "calls", "declarations", "types"]

_WILD: Final = re.compile(r"[*?[]")
_MODULES: Final = {
    "csharp": (
        "aspnet_controllers",
        "aspnet_conventions",
        "aspnet_endpoints",
        "dotnet_hosting",
        "mediatr",
        "mvvm_toolkit",
    ),
    "go": ("go_http",),
    "java": ("jax_rs", "jvm_clients", "lombok", "spring", "spring_web"),
    "kotlin": ("android", "jax_rs", "jvm_clients", "ktor", "spring", "spring_web"),
    "php": (
        *("eloquent", "laravel", "laravel_dispatch", "laravel_requests", "laravel_routes"),
        *("laravel_middleware", "phpunit", "symfony", "symfony_routes"),
    ),
    "python": (
        *("celery", "django_lookups", "django_models", "django_signals", "django_views"),
        *("django_rest", "django_settings", "django_urls", "aiohttp", "fastapi", "fastapi_depends"),
        *("flask", "pydantic", "pytest", "python_entry_points", "python_requests", "python_routes"),
        *("flask_login", "python_template_names", "python_templates", "sqlalchemy"),
    ),
    "ruby": (
        *("action_view", "active_job", "active_record", "active_support", "rails_callbacks"),
        *("rails_routes", "sinatra", "minitest", "rspec"),
    ),
    "rust": ("actix_web", "axum", "serde", "tauri"),
    "swift": ("swift_testing", "swiftui", "vapor"),
    "typescript": (
        *("node_routers", "express", "fastify", "hono", "koa", "trpc", "file_routes"),
        *("nestjs", "nestjs_providers", "angular", "nuxt", "pinia", "tauri", "axios", "fetch"),
        "fastify_decorations",
        "rtk_query",
    ),
}


def named(module: str) -> type[Framework]:
    framework: type[Framework] = import_module(f"{__name__}.{module}").FRAMEWORK
    return framework


@cache
def of(language: str) -> tuple[type[Framework], ...]:
    return tuple(named(module) for module in _MODULES.get(language, ()))


@lru_cache(maxsize=1 << 14)
def handlers(language: str, table: Table, name: str) -> tuple[Handler, ...]:
    """The handlers that a language's frameworks have for the last part of a name."""
    words, wildcard = _watched(language, table)
    if name not in words and not wildcard.match(name):
        return ()
    return tuple([handler for names, handler in _rows(language, table) if _has(names, name)])


def _has(patterns: list[str], name: str) -> bool:
    return any(fnmatchcase(name, each) if _WILD.search(each) else name == each for each in patterns)


@cache
def _rows(language: str, table: Table) -> list[tuple[list[str], Handler]]:
    tables = [getattr(framework, table) for framework in of(language)]
    return [(names.split(), handler) for each in tables for names, handler in each.items()]


@cache
def _watched(language: str, table: Table) -> tuple[set[str], re.Pattern[str]]:
    """A table's plain names, and one pattern for the others. Most names match neither."""
    names = {name for names, _ in _rows(language, table) for name in names}
    wildcards = sorted(filter(_WILD.search, names))
    return names, re.compile("|".join(map(translate, wildcards)) or "(?!)")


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
