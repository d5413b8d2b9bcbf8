"""Records the uses of names that make no edge, and the special methods that Python calls unwritten.

    with till:              an implicit use of Member(till, "[special]__enter__")
        till.paid = 3       a write of Member(till, "[setter]paid")

`denotations.py` finds the declarations that these stand for.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Builtin, Import, Literal, Member, Ref, TupleOf
from brevi.graph.facts import Use
from brevi.graph.languages.lowering import parts
from brevi.graph.languages.python import ops
from brevi.graph.languages.python.names import SPECIAL
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.python.extract import Python

_PATH: Final = re.compile(rb"[A-Za-z_]\w*+(?:[.:][A-Za-z_]\w*+){1,20}")
_WORD: Final = re.compile(rb"\w+")
_REFLECTED: Final = {"eq": "eq", "ne": "ne", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_PLAIN_VALUES: Final = (Builtin, Literal, TupleOf)


def special(py: Python, method: str, value: Ref, place: Node) -> None:
    """Record that the syntax at `place` calls a special method, such as "len", of a value."""
    if value and type(py.nodes[value]) not in _PLAIN_VALUES:
        py.mention(Role.IMPLICIT, py.ref(Member(value, SPECIAL.key(method))), place)


def binary(py: Python, method: str, left: Ref, right: Ref, operator: Node) -> None:
    """In `2 * price`, a builtin leaves the operator to the right operand's reflected method."""
    if type(py.nodes[left]) in _PLAIN_VALUES:
        special(py, _REFLECTED.get(method, f"r{method}"), right, operator)
    else:
        special(py, method, left, operator)


def item(py: Python, method: str, container: Node, value: Ref, keys: list[Node]) -> None:
    """Record `container[keys]`, which calls `method`."""
    special(py, method, value, container.next_sibling or container)
    if len(keys) == 1:
        key(py, Role.READ if method == "getitem" else Role.WRITE, value, keys[0])


def word_in(py: Python, string: Node) -> Node | None:
    """The content of a string that holds one name and nothing else."""
    if string.type != "string" or string.named_child_count != 3:
        return None
    content = string.named_children[1]
    return content if py.text(content).isidentifier() else None


def member_in_string(py: Python, holder: Ref, string: Node) -> None:
    if holder and (word := word_in(py, string)) is not None:
        py.mention(Role.STRING, py.ref(Member(holder, py.text(word))), word)


def key(py: Python, role: int, mapping: Ref, string: Node) -> Ref:
    """Record a key, which names a field if the mapping is a typed dict. Returns that field."""
    if not mapping or (word := word_in(py, string)) is None:
        return NOTHING
    field = py.operation(ops.KEY, mapping, detail=py.text(word))
    py.site(Use.NAME, field, word, "key", role)
    return field


def literal_keys(py: Python, node: Node | None, expected: Ref, depth: int = 0) -> None:
    """Record the keys of the dicts in a literal, given the type that is expected of it."""
    if node is None or not expected or depth > 8:
        return
    if node.type == "dictionary":
        for pair in node.named_children:
            if pair.type == "pair":
                first, last = pair.named_children[0], pair.named_children[-1]
                literal_keys(py, last, key(py, Role.WRITE, expected, first), depth + 1)
    elif node.type == "list":
        for each in parts(node):
            if each.type == "dictionary":
                literal_keys(py, each, py.operation(ops.ITERATE, expected), depth + 1)


def path_in_string(py: Python, string: Node, *, is_expected: bool = False) -> None:
    """Record each part of a string such as "shop.cart.Cart", if all of it leads to something.

    Unless a path is expected, two words in lower case are not enough: "user.name" is any text.
    """
    start = string.start_byte + 1
    path = _PATH.fullmatch(py.source, start, string.end_byte - 1)
    if path is None:
        return
    words = list(_WORD.finditer(path[0]))
    is_path = len(words) > 2 or b":" in path[0] or words[1][0][:1].isupper()
    if is_path == is_expected:
        return  # An expected path that looks like one was recorded when the string was lowered.
    row, column = string.start_point
    package, text = py.ref(Import(words[0][0].decode())), path[0].decode()
    for index, word in enumerate(words):
        part = py.operation(ops.PATH, package, py.ref(Literal("int", str(index))), detail=text)
        py.mention_at(Role.STRING, part, row, column + 1 + word.start(), "import")
