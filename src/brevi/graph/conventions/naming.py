"""What a symbol's name or signature says about it in each language."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Final, NamedTuple

_PRIVATE_KEYWORD: Final = re.compile(r"(^|\s)private\s")


def _is_private_by_default(name: str, signature: str) -> bool:
    if name.startswith(("_", "#")):
        return not name.endswith("__")
    return bool(_PRIVATE_KEYWORD.search(signature.partition("(")[0]))


def _kotlin_spelling(path: str, kind: str, qualified: str) -> str:
    """Kotlin's callers leave out `Companion`, and Java's name the class made of a Kotlin file."""
    if kind != "function" or "." in qualified:
        return qualified.replace(".Companion.", ".")
    stem = posixpath.splitext(posixpath.basename(path))[0]
    return f"{stem[:1].upper()}{stem[1:]}Kt.{qualified}"


class Naming(NamedTuple):
    is_private: Callable[[str, str], bool] = _is_private_by_default
    """Takes a symbol's name and signature."""
    other_spelling: Callable[[str, str, str], str] | None = None
    """Takes a symbol's path, kind and qualified name, and returns another name for it."""
    standard_interfaces: Mapping[str, str] | None = None
    """The standard interface that a method of each name satisfies, with no declaration.

    In a language that has this table, any public method may satisfy a dependency's interface.
    """
    has_folder_packages: bool = False
    """Whether two packages of one name are unrelated if they are in different folders."""
    is_structural: bool = False
    """Whether a class can be passed for an interface of the project with no edge between them."""
    has_extensions: bool = False
    """Whether a top-level function can be called on a receiver."""
    has_shorthand: bool = False
    """Whether a top-level name can become an object's member of that name, as in `{ save }`."""
    module_value_mark: str = ""
    """What shows that a file may hold any module in a variable. Empty if a module is no value."""
    docstring_mark: str = ""
    """The end of the text before a long string that is documentation."""


_NAMING: Final = {
    "python": Naming(
        module_value_mark=r"(?=[_imp])(import_module|__import__|importorskip"
        r"|(\bmod|modules?|\bplugin)[.\[])",
        docstring_mark=r"(\A|[^\s(\[{,=+%\\])\s*\n[ \t]*[rRuU]?\Z",
    ),
    "typescript": Naming(
        is_structural=True,
        has_shorthand=True,
        module_value_mark=r"""(?=[gimprw])(\b(import|require)\((?!["'])|import\.meta\.glob"""
        r"|require\.context|\b(window|global|globalThis|mod|plugin)\b)",
    ),
    "kotlin": Naming(other_spelling=_kotlin_spelling, has_extensions=True),
    "ruby": Naming(has_extensions=True),
    "go": Naming(
        is_private=lambda name, _signature: not name[:1].isupper(),
        has_folder_packages=True,
        standard_interfaces={
            "Close": "io.Closer",
            "Error": "error",
            "Len": "sort.Interface",
            "Less": "sort.Interface",
            "MarshalJSON": "json.Marshaler",
            "MarshalText": "encoding.TextMarshaler",
            "Read": "io.Reader",
            "RoundTrip": "http.RoundTripper",
            "ServeHTTP": "http.Handler",
            "String": "fmt.Stringer",
            "Swap": "sort.Interface",
            "UnmarshalJSON": "json.Unmarshaler",
            "UnmarshalText": "encoding.TextUnmarshaler",
            "Write": "io.Writer",
        },
    ),
}


@cache
def naming_of(language: str) -> Naming:
    return _NAMING.get(language, Naming())
