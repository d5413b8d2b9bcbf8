"""Decides whether `x.name` may be a symbol, when the type of `x` is not known.

It may be any member of that name. It is a top-level symbol only if `x` may be that symbol's module:
`client.login()` in a test is not the view function `login`.
"""

from __future__ import annotations

import posixpath
import re
from functools import lru_cache
from typing import Final, NamedTuple

from brevi.graph.conventions.naming import naming_of
from brevi.graph.edges import EdgeKind
from brevi.graph.languages import kin
from brevi.graph.queries.index import Index, Node

_MEMBERS: Final = frozenset({"method", "property", "field"})
_INDEX_FILES: Final = frozenset({"__init__", "index", "mod"})


class Receiver(NamedTuple):
    """What `x` must be, for `x.name` to be a symbol."""

    language: str
    module: str | None
    """The word for the symbol's module, or None if `x` may be any object."""


def may_follow_receiver(index: Index, node: Node, path: str) -> bool:
    """Judge the file at `path`, which was parsed."""
    return may_have_receiver(index, path, receiver_of(index, node))


def receiver_of(index: Index, node: Node) -> Receiver:
    naming = naming_of(node.language)
    is_top_level = node.parent is None or index.node(node.parent).is_module
    is_member = node.kind in _MEMBERS or not is_top_level or naming.has_extensions
    if is_member or (naming.has_shorthand and _may_be_in_object(index, node)):
        return Receiver(node.language, None)
    return Receiver(node.language, module_word(node.path))


def may_have_receiver(index: Index, path: str, receiver: Receiver) -> bool:
    language, word = receiver
    if language not in kin(index.language(path)):
        return False
    if word is None:
        return True
    if not (mark := naming_of(language).module_value_mark):
        return False
    if _has(mark, text := index.text(path)):
        return True
    # The word comes first in the pattern, so that the search can skip to it.
    return word in text and _has(rf"{re.escape(word)}(?<=\b{re.escape(word)})\b", text)


@lru_cache(maxsize=256)
def _has(pattern: str, text: str) -> bool:
    """An `impact` asks this of one file for many symbols."""
    return re.search(pattern, text) is not None


def module_word(path: str) -> str:
    """Return the word by which imports name a file."""
    folder, name = posixpath.split(path)
    stem = name.partition(".")[0] or name
    return posixpath.basename(folder) if folder and stem in _INDEX_FILES else stem


def _may_be_in_object(index: Index, node: Node) -> bool:
    """Only the reads of a function or a class have edges. Any variable may have been read."""
    return node.kind == "variable" or bool(index.links_to(node.id, [EdgeKind.REFERENCES]))
