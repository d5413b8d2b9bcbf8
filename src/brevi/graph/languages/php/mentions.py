"""Records the uses of PHP's classes and constants, in code, in strings and in PHPDoc."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import Builtin, Declared, Member, Ref, TupleOf
from brevi.graph.languages.php import phpdoc
from brevi.graph.languages.php.names import method_key
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.php.extract import Php

_KEYWORDS: Final = ("self", "static", "parent")
_CLASS_STRING: Final = re.compile(r"'(\\*+(?:[A-Z]\w*+\\++)++[A-Z]\w*+)(?:::(\w++))?'")
_PLAIN_VALUES: Final = (Builtin, Declared, TupleOf)


def last_part(php: Php, name: Node) -> Node:
    """The last part of a qualified name. The namespaces before it are recorded as others."""
    if name.type not in ("qualified_name", "relative_name"):
        return name
    *before, last = name.named_children
    for each in before:
        namespace(php, each)
    return last


def namespace(php: Php, name: Node) -> None:
    for part in name.named_children:
        php.other(part)


def class_name(php: Php, role: int, name: Node) -> Ref:
    """Record the name of a class, and return the class."""
    written = php.text(name)
    cls = php.class_name(written)
    return cls if written.lower() in _KEYWORDS else php.mention(role, cls, last_part(php, name))


def magic(php: Php, value: Ref, place: Node, *methods: str) -> None:
    """Record the methods that the syntax at `place` calls, if the value has them."""
    if value and type(php.nodes[value]) not in _PLAIN_VALUES:
        for method in methods:
            php.mention(Role.IMPLICIT, php.ref(Member(value, method_key(method))), place)


def class_in_string(php: Php, string: Node) -> Ref:
    """Record a string that spells a qualified class, which it returns, or its method."""
    found = _CLASS_STRING.fullmatch(php.text(string))
    if found is None:
        return php.scalar
    cls = php.class_name("\\" + found[1].replace("\\\\", "\\").lstrip("\\"))
    row, column = string.start_point
    php.mention_at(Role.STRING, cls, row, column + found[0].encode().rindex(b"\\") + 1)
    if found[2]:
        method = php.ref(Member(cls, method_key(found[2])))
        php.mention_at(Role.STRING, method, row, column + found[0].encode().rindex(b":") + 1)
    return php.scalar if found[2] else cls


def documented_types(php: Php, start: int, row: int) -> None:
    """Record the types in the comment that starts at a byte offset, in a row."""
    column = start - php.written.rfind(b"\n", 0, start) - 1
    comment = php.written[start : php.written.find(b"*/", start)]
    for written, line, offset in phpdoc.type_names(comment):
        name, _, constant = written.partition("::")
        if name in php.doc_names:
            continue
        at = offset if line else column + offset
        if name.lower() not in _KEYWORDS:
            php.mention_at(Role.TYPE, php.class_name(name), row + line, at + name.rfind("\\") + 1)
        if constant.isidentifier():
            member = php.ref(Member(php.class_name(name), constant))
            php.mention_at(Role.TYPE, member, row + line, at + len(name) + 2)
