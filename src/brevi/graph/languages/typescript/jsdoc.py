"""Reads the types that JavaScript states in JSDoc comments.

It reads names, type arguments, arrays, unions and `import("module").Name`. With any other type,
the value is inferred as if it had no comment.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final, TypeAlias

from brevi.graph.expressions import (
    NOTHING,
    NULL_TYPE,
    Annotated,
    FreeName,
    Import,
    Member,
    NamedType,
    Ref,
)
from brevi.graph.facts import Kind
from brevi.graph.languages.comments import split_outside_brackets
from brevi.graph.languages.flow import Scope
from brevi.graph.languages.lowering import handles
from brevi.graph.languages.typescript import ops
from brevi.graph.languages.typescript.names import TYPE
from brevi.graph.languages.typescript.types import PREDEFINED, type_name
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.typescript.extract import TypeScript

Tags: TypeAlias = dict[str, str]
"""The text of each type in a comment: a parameter's under its name, another's under its tag."""
RETURNS: Final = "@returns"
TEMPLATE: Final = "@template"
VALUE: Final = "@type"
_TAG: Final = re.compile(r"@(param|returns?|type)\s*\{([^{}]{1,200})\}[ \t]*\[?([\w$.]*)")
_TEMPLATE: Final = re.compile(r"@template\s+(?:\{[^{}]*\}\s*)?(\w+(?:, *\w+)*)")
_BRACED: Final = rb"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+)\}"
_DECLARING_TAG: Final = re.compile(
    rb"@(typedef|callback|prop(?:erty)?)[ \t]+(?:%b\s*)?\[?([\w$]++)(?![.\[])" % _BRACED
)
_TYPED_TAG: Final = re.compile(rb"@(\w+)[ \t]*%b" % _BRACED)
_NAME_IN_TYPE: Final = re.compile(
    rb"""(?:import\(['"]([^'"]+)['"]\)\.|(?<![\w$.'"@])|(?<=\.\.\.))([A-Za-z_$][\w$]*+(?:\.[\w$]++)*+)"""
    rb"""(?![('"]|\??:)"""
)
_BASE_TAGS: Final = (b"extends", b"augments", b"implements")
_NAMED: Final = re.compile(r"""(?:import\(['"]([^'"]+)['"]\)\.)?([\w$.]+?)(?:\.?<(.+)>)?""")
_VAGUE: Final = frozenset({"any", "unknown", "object", "Object", "function", "Function"})
_PLATFORM_TYPE: Final = re.compile(
    r"\w*(?:Array|Buffer|Element|Error|Event|Stream)|Blob|Document|File|URL|Window"
)
"""A comment often names a class that its file does not import. These are the platform's."""
_BUILTINS: Final = {**PREDEFINED, "null": NULL_TYPE, "undefined": NULL_TYPE}
_TYPE_LIMIT: Final = 200
_GAP: Final = 200
"""How many bytes of white space may lie between a comment and what it documents."""


class Comments:
    """Finds the tags in a file's documentation comments."""

    def __init__(self, source: bytes, *, is_script: bool) -> None:
        self._source = source
        self.has_tags = is_script and b"/**" in source
        self.by_symbol: dict[int, Tags] = {}
        self.seen: list[tuple[Node, Scope, int]] = []
        """The comments that may hold types, each with its scope and its enclosing symbol."""

    def tags(self, start: int) -> Tags:
        """The types in the comment that ends just before a byte offset."""
        source = self._source
        end = source.rfind(b"*/", max(start - _GAP, 0), start) if self.has_tags else -1
        if end < 0 or source[end + 2 : start].strip():
            return {}
        comment = source[source.rfind(b"/*", 0, end) : end].decode("utf-8", "replace")
        if not comment.startswith("/**") or "@typedef" in comment or "@callback" in comment:
            return {}
        keys = {"return": RETURNS, "returns": RETURNS, "type": VALUE}
        tags = {keys.get(tag, name): text for tag, text, name in _TAG.findall(comment)}
        if variables := _TEMPLATE.findall(comment):
            tags[TEMPLATE] = ",".join(variables).replace(" ", "")
        return tags


def tagged_type(ts: TypeScript, tags: Tags, key: str) -> Ref:
    """The type that a comment states under a key."""
    stated = _type(ts, tags[key]) if key in tags else NOTHING
    return ts.ref(Annotated(stated)) if stated else NOTHING


def commented_type(ts: TypeScript, start: int) -> Ref:
    """The `@type` of the declaration that starts at a byte offset."""
    return tagged_type(ts, ts.comments.tags(start), VALUE) if ts.comments.has_tags else NOTHING


def declare_typedefs(ts: TypeScript) -> None:
    """Declare each `@typedef` and `@callback`, and each `@property` that follows a `@typedef`."""
    line, counted, owner, end = 1, 0, 0, 0
    for found in _DECLARING_TAG.finditer(ts.written) if ts.comments.has_tags else ():
        name, start = found[3].decode(), found.start(3)
        is_field = found[1].startswith(b"prop")
        if is_field and start > end:
            continue
        line, counted = line + ts.written.count(b"\n", counted, start), start
        text = (found[2] or b"").decode("utf-8", "replace")
        type_ = _type(ts, text) if len(text) <= _TYPE_LIMIT and "{" not in text else NOTHING
        index = ts.declare(Kind.FIELD if is_field else Kind.ALIAS, name, type_)
        symbol = ts.declarations[index]
        symbol.qualified, symbol.signature = name, ts.heading(*found.span())
        symbol.line = symbol.start_line = symbol.end_line = line
        symbol.column = start - ts.written.rfind(b"\n", 0, start) - 1
        if is_field:
            _add_property(ts, owner, index)
        else:
            owner, end = index, ts.written.find(b"*/", start)
            ts.exports[TYPE.key(name)] = ts.declared(index)
            ts.bind(TYPE.key(name), ts.declared(index))


def _add_property(ts: TypeScript, typedef: int, index: int) -> None:
    owner, field = ts.declarations[typedef], ts.declarations[index]
    owner.kind, owner.end_line = Kind.INTERFACE, field.line
    field.owner, field.qualified = typedef, f"{owner.name}.{field.name}"
    ts.members_of(typedef)[field.name] = ts.declared(index)


@handles("comment")
def _comment(ts: TypeScript, node: Node) -> None:
    if ts.comments.has_tags and ts.source.startswith(b"/**", node.start_byte):
        ts.comments.seen.append((node, ts.scope, ts.caller))


def finish(ts: TypeScript) -> None:
    """Record the names in the comments' types, as uses by the symbols that they document."""
    symbols = list(enumerate(ts.declarations)) if ts.comments.seen else []
    starting = {each.start_line: index for index, each in reversed(symbols) if each.qualified}
    for node, scope, caller in ts.comments.seen:
        _mention_types(ts, node, scope, starting.get(node.end_point[0] + 2, caller))


def _mention_types(ts: TypeScript, node: Node, scope: Scope, caller: int) -> None:
    comment = ts.source[node.start_byte : node.end_byte]
    variables = re.findall(r"\w+", " ".join(_TEMPLATE.findall(ts.text(node))))
    line, counted = node.start_point[0] + 1, 0
    for tag in _TYPED_TAG.finditer(comment):
        for found in _NAME_IN_TYPE.finditer(comment, *tag.span(2)):
            start, names = found.start(2), found[2].decode().split(".")
            line, counted = line + comment.count(b"\n", counted, start), start
            newline = comment.rfind(b"\n", 0, start)
            column = start - newline - 1 + (node.start_point[1] if newline < 0 else 0)
            is_base = tag[1] in _BASE_TAGS and start == tag.start(2)
            module = found[1].decode("utf-8", "replace") if found[1] else ""
            ref = NOTHING
            for position, name in enumerate(names if names[0] not in variables else ()):
                is_last = position == len(names) - 1
                key = TYPE.key(name) if is_last else name
                if position:
                    ref = (
                        ts.operation(
                            ops.EITHER, ts.ref(Member(ref, key)), ts.ref(Member(ref, name))
                        )
                        if is_last
                        else ts.ref(Member(ref, name))
                    )
                else:
                    ref = ts.ref(Import(module, key)) if module else _symbol(ts, key, scope)
                role = Role.INHERIT if is_base and is_last else Role.TYPE
                ts.mention_by(role, ref, line, column, caller)
                column += len(name) + 1


def _symbol(ts: TypeScript, key: str, scope: Scope) -> Ref:
    """The symbol that a name in a comment means. It may be bound as a value only."""
    for each in (key, TYPE.name(key)):
        if binder := ts.binder(each, scope):
            return ts.union(binder.symbols.get(each, []))
    return ts.ref(FreeName(key))


def _type(ts: TypeScript, text: str) -> Ref:
    if len(options := split_outside_brackets(text, "|")) > 1:
        return ts.union([_type(ts, option) for option in options])
    text = text.strip(" ?!=").removeprefix("...")
    if text.endswith("[]"):
        return ts.builtin("Array", _type(ts, text[:-2]))
    if text.startswith("(") and text.endswith(")"):
        return _type(ts, text[1:-1])
    found = _NAMED.fullmatch(text)
    if found is None or found[2] in _VAGUE:
        return NOTHING
    module, name, listed = found.groups()
    if name in _BUILTINS:
        return ts.builtin(_BUILTINS[name])
    arguments = [_type(ts, each) for each in split_outside_brackets(listed, ",")] if listed else []
    named = ts.ref(Import(module, TYPE.key(name))) if module else _name_of_type(ts, name)
    return ts.ref(NamedType(named, tuple(arguments)))


def _name_of_type(ts: TypeScript, name: str) -> Ref:
    """A constructor function, or a class that came from `require`, is bound as a value only."""
    if ts.binder(TYPE.key(name), ts.scope) or _PLATFORM_TYPE.fullmatch(name) or "." in name:
        return type_name(ts, name)
    return ts.operation(ops.DOCUMENTED, type_name(ts, name), ts.name(name))
