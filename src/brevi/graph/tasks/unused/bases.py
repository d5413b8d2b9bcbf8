"""Finds the libraries' classes that a type extends, and the methods that those may call."""

from __future__ import annotations

import re
from functools import cache
from typing import Final

from brevi.graph import expressions as ex
from brevi.graph.conventions.globs import matches_whole
from brevi.graph.facts import Facts, decompress
from brevi.graph.queries.index import Node
from brevi.graph.store.tables import Tables
from brevi.graph.tasks.unused.outline import Outline

ANY: Final = "*"

_WORD: Final = re.compile(r"[^\W\d]\w*")
_DEEPEST: Final = 8


class Bases:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._tables = Tables(outline.index.connection)
        self._written = cache(self._read)
        self.hooks = cache(self._hooks)

    def may_register(self, node: Node) -> bool:
        """Whether a library's base may keep a list of its subtypes, and so know this one."""
        return bool(self._outside(node, self._outline.files[node.path].rules.inert_bases))

    def _hooks(self, node: Node) -> str:
        """Return globs for the methods that a library may call on a type or a subtype, or `ANY`."""
        rules = self._outline.files[node.path].rules
        found = set()
        for each in self._outline.family(node):
            for name in self._outside(each, rules.empty_bases):
                known = (
                    base.hooks for base in rules.known_bases if matches_whole(base.names, name)
                )
                found.add(next(known, ANY))
        return ANY if ANY in found else " ".join(sorted(found))

    def _outside(self, node: Node, ignored: str) -> list[str]:
        """Return dotted names, such as `django.forms.Form`, and "" for a computed base."""
        own = [self._outline.nodes[base].name for base in self._outline.bases[node.id]]
        written = self._written(node.file).get(node.id, [])
        if len(written) <= len(own):
            return []
        named = [name for name in written if name and last_word(name) not in own]
        named += [""] * (len(written) - len(own) - len(named))
        return [name for name in named if not matches_whole(ignored, last_word(name))]

    def _read(self, file: int) -> dict[int, list[str]]:
        facts = decompress(self._tables.facts(file) or b"")
        return {
            each.id: [".".join(_words(facts, base, _DEEPEST)) for base in each.bases]
            for each in facts.declarations
            if each.bases
        }


def last_word(name: str) -> str:
    return name.rpartition(".")[2]


def _words(facts: Facts, ref: ex.Ref, depth: int) -> list[str]:
    match facts.expressions[ref] if depth else None:
        case ex.NamedType(name=inner) | ex.UnionOf(options=(inner,)):
            return _words(facts, inner, depth - 1)
        case ex.Member(receiver=receiver, name=name):
            return _words(facts, receiver, depth - 1) + _WORD.findall(name)
        case ex.Import(module=module, name=name) if name != "default":
            return _WORD.findall(f"{module} {name}")
        case ex.FreeName(name=name):
            return _WORD.findall(name)
    return []
