"""serde's attributes, whose strings name the functions and types that its derived code uses."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import Member, Ref
from brevi.graph.facts import Site, Use
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.rust import names
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from brevi.graph.languages.rust.extract import RustFile

_FUNCTIONS: Final = (
    *("default", "deserialize_with", "getter", "serialize_with", "skip_serializing_if"),
)
_TYPES: Final = ("from", "into", "remote", "try_from", "with")
_PATH: Final = re.compile(r"\w+(?:::\w+)*")


def _serde(file: RustFile, marker: Marker) -> None:
    for each in marker.arguments:
        is_function = each.label in _FUNCTIONS
        if (is_function or each.label in _TYPES) and _PATH.fullmatch(each.string):
            row, column = each.node.named_children[0].start_point
            named = _path(file, each.string, is_function, row + 1, column)
            for name in ("serialize", "deserialize") if each.label == "with" else ():
                function = file.ref(Member(named, names.VALUE.key(name), file.context()))
                file.site(Use.IMPLICIT, function, each.node, "serde", Role.IMPLICIT)


def _path(file: RustFile, written: str, is_function: bool, line: int, column: int) -> Ref:
    ref, words = None, written.split("::")
    for position, word in enumerate(words, 1):
        is_last = position == len(words)
        key = names.VALUE.key(word) if is_last and is_function else word
        ref = file.lookup(key) if ref is None else file.ref(Member(ref, key, file.context()))
        if word not in ("self", "Self", "super", "crate"):
            use = Use.IMPLICIT if is_last else Use.NAME
            file.sites.append(Site(use, ref, line, file.caller, "serde", column, Role.STRING))
        column += len(word.encode()) + 2
    assert ref is not None
    return ref


class Serde(Framework):
    decorators: ClassVar = {"serde": _serde}


FRAMEWORK: Final = Serde
