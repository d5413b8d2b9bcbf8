"""The table of languages. Each has a folder, which is imported when one of its files is first met.

A folder has `lower(path, source) -> Facts` in `extract.py`, `RULES` in `rules.py`, and `stubs/`,
which describes its standard library. `formats/` has the other files that hold code.
"""

from __future__ import annotations

import os
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Final

from brevi.graph.languages import formats
from brevi.graph.project_model import manifest_format

if TYPE_CHECKING:
    from brevi.graph.facts import Facts
    from brevi.graph.resolve.rules import Rules
    from brevi.graph.syntax import Dialect, Lexicon

_BY_EXTENSION: Final = {
    **dict.fromkeys(("py", "pyi", "pyw"), "python"),
    **dict.fromkeys(("ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"), "typescript"),
    "go": "go",
    "java": "java",
    **dict.fromkeys(("kt", "kts"), "kotlin"),
    "cs": "csharp",
    "rs": "rust",
    **dict.fromkeys(("rb", "rake", "ru", "gemspec"), "ruby"),
    **dict.fromkeys(("php", "phtml"), "php"),
    **dict.fromkeys(("c", "h"), "c"),
    **dict.fromkeys(("cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "inl", "ipp", "tpp"), "cpp"),
    "swift": "swift",
}

LANGUAGES: Final = tuple(dict.fromkeys(_BY_EXTENSION.values()))

HOSTS: Final = {"java": "kotlin", "c": "cpp"}
"""Pairs of languages that call each other. If a project has the host, its rules resolve both."""

_BY_MANIFEST_FORMAT: Final[dict[str | None, str]] = {
    "pyproject": "python",
    **dict.fromkeys(("npm", "tsconfig", "deno", "bundlers"), "typescript"),
    "gomod": "go",
    "cargo": "rust",
    "msbuild": "csharp",
}


def language_of(path: str) -> str | None:
    """The language of a plain source file. JavaScript counts as TypeScript: they call each other.

    Return None for a file of one of the `formats`. Its text may not be all code.
    """
    _, dot, extension = path.rpartition(".")
    return _BY_EXTENSION.get(extension) if dot and not path.endswith(".blade.php") else None


def holds_code(path: str, head: bytes = b"") -> bool:
    """Whether `extract` takes a file. `head` is the start of its text, which may decide that."""
    return language_of(path) is not None or formats.format_of(path, head) is not None


def may_hold_code(path: str) -> bool:
    return language_of(path) is not None or formats.may_have_format(path)


@cache
def kin(language: str | None) -> frozenset[str]:
    """Return the language, together with its host or its guest."""
    pairs = (frozenset(pair) for pair in HOSTS.items() if language in pair)
    return next(pairs, frozenset([language] if language else []))


def manifest_language(path: str) -> str | None:
    """The language whose imports a file configures."""
    return _BY_MANIFEST_FORMAT.get(manifest_format(path))


def configured_language(path: str) -> str:
    """The same, for a file that the project model reads. It may be one that a manifest includes."""
    return manifest_language(path) or _BY_MANIFEST_FORMAT["tsconfig"]


def is_manifest(path: str) -> bool:
    return manifest_format(path) is not None


def extract(path: str, source: bytes) -> Facts:
    """The facts of a file, from its text as UTF-8 with LF line ends."""
    from brevi.graph.recursion import deep_recursion

    with deep_recursion:
        language = language_of(path)
        facts = _lower(language, path, source) if language else _lower_format(path, source)
    if facts.language in HOSTS.values():
        facts.provides = sorted([*facts.provides, _presence_key(facts.language)])
    return facts


def _lower(language: str, path: str, source: bytes) -> Facts:
    facts: Facts = import_module(f"{__name__}.{language}.extract").lower(path, source)
    return facts


def _lower_format(path: str, source: bytes) -> Facts:
    from brevi.graph.facts import assign_ids

    found, translation = formats.format_of(path, source), formats.translate(path, source)
    assert found is not None
    shown = formats.plain_path(path, source, translation)
    facts = _lower(found.language, shown, bytes(translation.code) if translation else source)
    if translation:
        translation.map_back(facts)
    facts.path = path
    assign_ids(path, facts.declarations)
    return facts


def host_of(language: str) -> tuple[str, str] | None:
    """Return the language's host, and the key that each file of the host provides."""
    return (HOSTS[language], _presence_key(HOSTS[language])) if language in HOSTS else None


def _presence_key(language: str) -> str:
    return f"language {language}"


def lexicon_of(language: str) -> Lexicon:
    """The patterns of the language's comments and strings."""
    lexicon: Lexicon = import_module(f"{__name__}.{language}.dialect").LEXICON
    return lexicon


def dialect_of(language: str, path: str) -> Dialect:
    """How a file is parsed."""
    module = import_module(f"{__name__}.{language}.dialect")
    dialect: Dialect = getattr(module, "DIALECT", None) or module.dialect_for(path)
    return dialect


def rules_of(language: str) -> type[Rules]:
    rules: type[Rules] = import_module(f"{__name__}.{language}.rules").RULES
    return rules


def stub(language: str, name: str) -> Facts | None:
    """The facts of one file in a language's `stubs/`, named without its extension."""
    file = _stub_files(language).get(name)
    return _extract_stub(file) if file else None


def stub_names(language: str) -> list[str]:
    return sorted(_stub_files(language))


def framework_stubs(language: str) -> list[str]:
    """The names of the stubs that describe third-party libraries."""
    folder, files = f"frameworks/stubs/{language}", _stub_files(language)
    return sorted(name for name in files if os.path.dirname(files[name]).endswith(folder))


@cache
def _stub_files(language: str) -> dict[str, str]:
    graph = os.path.dirname(os.path.dirname(__file__))
    files: dict[str, str] = {}
    for place in (f"languages/{language}/stubs", f"frameworks/stubs/{language}"):
        folder = os.path.join(graph, place)
        for name in os.listdir(folder) if os.path.isdir(folder) else ():
            files[name.rpartition(".")[0]] = os.path.join(folder, name)
    guests = [_stub_files(guest) for guest, host in HOSTS.items() if host == language]
    return {name: file for each in (*guests, files) for name, file in each.items()}


@cache
def _extract_stub(file: str) -> Facts:
    with open(file, encoding="utf-8") as text:
        return extract(f"<standard>/{os.path.basename(file)}", text.read().encode())
