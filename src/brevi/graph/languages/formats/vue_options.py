"""Rewrites the options of a Vue component as one object that has the members of its instance.

methods: { save() {} }              save() {}
computed: { total() {} }            get total() {}
props: ["cart"]                     get cart() {}
data() { return { open: true } }    data() { return { open: true } },
                                    get open() { return this.data().open }
watch: { open(now) {} }             watch() { this.open; (now) => {} }
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Final, TypeAlias

from tree_sitter import Node

from brevi.graph.languages.formats.translation import Span
from brevi.graph.languages.lowering import child, has_token, parts

_Pieces: TypeAlias = Iterator[bytes | Span]
"""Glue, and regions at their offsets in the script."""

_FUNCTIONS: Final = ("method_definition", "function_expression", "arrow_function")


def object_in(statement: Node) -> Node | None:
    """Return the object in `export default {}` or `export default defineComponent({})`."""
    call = child(statement, "call_expression")
    return child((call and child(call, "arguments")) or statement, "object")


def instance(options: Node, offset: int) -> list[bytes | Span]:
    """`offset` is that of the script in its file."""
    pieces: list[bytes | Span] = []
    position = options.start_byte
    for option in parts(options):
        rewrite = _REWRITES.get(_text(_key(option)))
        if rewrite and (rewritten := list(rewrite(option))):
            pieces += [(position, option.start_byte), *rewritten]
            position = option.end_byte
    pieces.append((position, options.end_byte))
    return [p if isinstance(p, bytes) else (p[0] + offset, p[1] + offset) for p in pieces]


def _methods(option: Node, *, are_getters: bool = False) -> _Pieces:
    if (group := child(option, "object")) is None:
        return
    position = group.start_byte + 1
    for member in parts(group) if are_getters else ():
        if member.type == "method_definition" and not has_token(member, "async"):
            yield from ((position, member.start_byte), b"get ")
            position = member.start_byte
    yield position, group.end_byte - 1


def _props(option: Node) -> _Pieces:
    if (names := child(option, "array")) is not None:
        fragments = [child(each, "string_fragment") for each in parts(names)]
        keys = [key for key in fragments if key and _text(key).decode("latin-1").isidentifier()]
        yield from [b"props: 0"] if keys else []
        for key in keys:
            yield from (b",\nget ", key.byte_range, b"() {}\n")
    elif (group := child(option, "object")) is not None:
        yield from _with_getters(option, group, b"{}")


def _data(option: Node) -> _Pieces:
    function = _function(option)
    result = function and function.child_by_field_name("body")
    if result and result.type == "statement_block":
        result = child(result, "return_statement")
    if result and (group := child(result, "object")):
        yield from _with_getters(option, group, b"{ return this.data().KEY }")


def _with_getters(option: Node, group: Node, body: bytes) -> _Pieces:
    """Copy an option, and move the name of each key in `group` to a getter."""
    keys = [_key(each) for each in parts(group) if each.type == "pair"]
    names = [key for key in keys if key.type == "property_identifier"]
    position = option.start_byte
    for name in names:
        yield from ((position, name.start_byte), _text(name))
        position = name.end_byte
    yield position, option.end_byte
    for name in names:
        yield from (b",\nget ", name.byte_range, b"() %b\n" % body.replace(b"KEY", _text(name)))


def _watch(option: Node) -> _Pieces:
    if (group := child(option, "object")) is None:
        return
    yield from (_key(option).byte_range, b"() {\n")
    for watcher in parts(group):
        if (key := _key(watcher)).type == "property_identifier":
            yield from (b"[this.", key.byte_range, b"];\n")
        settings = child(watcher, "object")
        for each in parts(settings) if settings else [watcher]:
            function = _function(each)
            parameters = function and function.child_by_field_name("parameters")
            body = function and function.child_by_field_name("body")
            if parameters and body:
                yield from (b"[async ", parameters.byte_range, b" => ", body.byte_range, b"];\n")
            else:
                value = each.child_by_field_name("value") or each
                yield from (b"[", value.byte_range, b"];\n")
    yield b"}"


def _key(member: Node) -> Node:
    return member.child_by_field_name("key") or member.child_by_field_name("name") or member


def _function(member: Node) -> Node | None:
    value = member.child_by_field_name("value") or member
    return value if value.type in _FUNCTIONS else None


def _text(node: Node) -> bytes:
    return node.text or b""


_REWRITES: Final[dict[bytes, Callable[[Node], _Pieces]]] = {
    b"methods": _methods,
    b"filters": _methods,
    b"computed": lambda option: _methods(option, are_getters=True),
    b"props": _props,
    b"data": _data,
    b"watch": _watch,
}
