"""Compares two versions of a file's facts, to find which other files an edit can affect.

Another file can reach into this one only by looking up a name, in the module or in a type. So this
module walks both versions side by side from each such name, through all that the name refers to.
A name has changed if anything behind it differs. The result is a set of keys: see `reads.py`.

    def make():          def make():
        log(1)     ->        log(2)
        return A()           return B()

The walk goes from `make` to its result, and finds `A` against `B`. So the files that read `make`
are resolved again. It never reaches `log(1)`, a comment or a line number, so an edit of only those
affects no other file.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph import reads
from brevi.graph.facts import Kind, identities

if TYPE_CHECKING:
    from brevi.graph.facts import Declaration, Facts

_EXPRESSION: Final = 0
_DECLARATION: Final = 1
_Pair = tuple[int, int, int]
"""An expression or a declaration: which of the two, its old index, and its new index."""

_PLAIN_NUMBERS: Final = frozenset({"position", "scope"})
"""The fields of an expression whose numbers do not refer to another expression."""
_TYPES: Final = (Kind.SIGNATURE, Kind.TYPE_PARAMETER)
"""Other files' summaries may name any other kind of declaration by its `identities`."""


def changed_keys(old: Facts | None, new: Facts | None) -> set[int]:
    """Return the keys whose answers differ between two versions of a file. None means no file."""
    if old is None or new is None:
        facts = old or new
        return _existence_keys(facts) if facts else set()
    keys = {reads.provider_key(key) for key in set(old.provides) ^ set(new.provides)}
    comparison = _Comparison(old, new)
    if not comparison.same_header():
        return keys | {reads.contents_key(new.path)}
    contents = reads.contents_key(new.path)
    return keys | {reads.name_key(contents, name) for name in comparison.changed_names()}


def _existence_keys(facts: Facts) -> set[int]:
    parts = facts.path.split("/")
    return {
        reads.contents_key(facts.path),
        reads.file_key(facts.path),
        *(reads.folder_key("/".join(parts[:end])) for end in range(1, len(parts))),
        *map(reads.provider_key, facts.provides),
    }


class _Comparison:
    def __init__(self, old: Facts, new: Facts) -> None:
        self.old = old
        self.new = new
        self.identities = identities(old.declarations), identities(new.declarations)
        self.equal: set[_Pair] = set()
        self.partners: dict[tuple[bool, int], int] = {}
        self.types: list[tuple[Declaration, Declaration]] = []

    def same_header(self) -> bool:
        """Whether the things that every reader of the file depends on are equal."""
        old, new = self.old, self.new
        return (
            (old.namespace, old.platforms) == (new.namespace, new.platforms)
            and len(old.wildcards) == len(new.wildcards)
            and self._same([(_DECLARATION, 0, 0), *_pairs(old.wildcards, new.wildcards)])
        )

    def changed_names(self) -> set[str]:
        changed: set[str] = set()
        while self.types:
            old, new = self.types.pop()
            before, after = old.members or {}, new.members or {}
            if list(before) != list(after):
                changed.add(reads.EVERY_MEMBER)
            changed |= before.keys() ^ after.keys()
            changed.update(
                name
                for name, ref in before.items()
                if name in after and not self._same([(_EXPRESSION, ref, after[name])])
            )
        return changed

    def _same(self, pending: list[_Pair]) -> bool:
        """Whether all that these pairs lead to is equal. A pair met again counts as equal."""
        assumed: set[_Pair] = set()
        types: list[tuple[Declaration, Declaration]] = []
        while pending:
            pair = pending.pop()
            if pair in assumed or pair in self.equal:
                continue
            assumed.add(pair)
            what, old, new = pair
            if what == _EXPRESSION:
                further = self._expression_parts(old, new)
            else:
                further = self._declaration_parts(old, new)
                types.append((self.old.declarations[old], self.new.declarations[new]))
            if further is None:
                return False
            pending += further
        self.equal |= assumed
        self.types += types
        return True

    def _expression_parts(self, old: int, new: int) -> list[_Pair] | None:
        before, after = self.old.expressions[old], self.new.expressions[new]
        expected = self.old.expected.get(old), self.new.expected.get(new)
        if type(before) is not type(after) or (expected[0] is None) != (expected[1] is None):
            return None
        parts = _pairs([expected[0] or 0], [expected[1] or 0])
        for field in before.__struct_fields__:
            left, right = getattr(before, field), getattr(after, field)
            if field == "source":
                continue  # Only the file's own summary reads it.
            if field == "declaration":
                parts.append((_DECLARATION, left, right))
            elif type(left) is int and field not in _PLAIN_NUMBERS:
                parts.append((_EXPRESSION, left, right))
            elif type(left) is tuple and field != "labels" and len(left) == len(right):
                parts += _pairs(left, right)
            elif left != right:
                return None
        return parts

    def _declaration_parts(self, old: int, new: int) -> list[_Pair] | None:
        before, after = self.old.declarations[old], self.new.declarations[new]
        # Two declarations that look alike are still different types, so they pair one to one.
        if (
            self.partners.setdefault((False, old), new) != new
            or self.partners.setdefault((True, new), old) != old
            or _shape(before) != _shape(after)
            or (before.kind not in _TYPES and self.identities[0][old] != self.identities[1][new])
        ):
            return None
        owners = (before.owner, *before.type_parameters), (after.owner, *after.type_parameters)
        return _pairs(*owners, _DECLARATION) + _pairs(_refs(before), _refs(after))


def _pairs(
    old: list[int] | tuple[int, ...], new: list[int] | tuple[int, ...], what: int = _EXPRESSION
) -> list[_Pair]:
    return [(what, left, right) for left, right in zip(old, new, strict=True)]


def _shape(declaration: Declaration) -> tuple[object, ...]:
    return (
        declaration.id,
        declaration.kind,
        declaration.name,
        declaration.flags,
        declaration.modifiers,
        len(declaration.type_parameters),
        len(declaration.bases),
        [(formal.name, formal.optional, formal.passing) for formal in declaration.parameters],
    )


def _refs(declaration: Declaration) -> list[int]:
    formals = (formal.type for formal in declaration.parameters)
    return [declaration.type, declaration.value, declaration.term, *declaration.bases, *formals]
