"""What Vue, Svelte and Astro share: markup with JavaScript in it, which is one component.

The scripts come first in the code. The markup becomes the default export: a function that is
named after the file, and that reads each component whose tag it has.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Final, NamedTuple

from tree_sitter import Node

from brevi.graph.languages.formats.translation import VOID_ELEMENTS, Copy, Span, Translation
from brevi.graph.languages.typescript.dialect import LEXICON, TYPESCRIPT
from brevi.graph.syntax.parsing import parse

_TOKEN: Final = re.compile(rb"<!--.*?(?:-->|\Z)|<(/?)([A-Za-z][\w.:$-]*+)|\{", re.DOTALL)
_ATTRIBUTE: Final = re.compile(rb"""(/?>)|(\{)|([^\s=>/{"']++)(\s*+=\s*+)?""")
_UNQUOTED: Final = re.compile(rb"(?:[^\s>/]|/(?!>))*+")
_BRACE: Final = re.compile(
    rb"[{}]|/\*.*?(?:\*/|\Z)|(?<![\w:])//[^\n]*|%b|%b" % (LEXICON.long_string, LEXICON.string),
    re.DOTALL,
)
_NAME: Final = re.compile(rb"[\w$]+(?:\.[\w$]+)*")
_NOT_CODE: Final = re.compile(rb"(?!module|.*(?:script|babel|jsx)).")
"""The `type` of a script that holds data."""


class Attribute(NamedTuple):
    name: Span
    """It is empty for `{value}` and `{...values}`."""
    value: Span
    """It is without its quotes."""
    expressions: list[Span]
    """What the value has between braces."""


class Tag(NamedTuple):
    name: Span
    attributes: list[Attribute]
    is_closing: bool
    is_empty: bool
    content: Span | None
    """The text of an element that holds no markup, such as a script."""


class Component:
    """A format overrides the methods that differ for it."""

    has_braces = True
    """Whether an attribute may have an expression in braces."""

    def __init__(self, path: str, source: bytes) -> None:
        self.source = source
        self.out = Translation(source)
        names = path.rpartition(".")[0].removesuffix("/index").split("/")
        self.name = names[-1] or "default"
        """The file's name or, for `index`, its folder's."""
        self.out.names["default"] = self.name
        self.start = 0
        """The offset at which the markup starts."""
        self._open: list[tuple[bytes, bytes]] = []
        """The open elements and blocks, each with the glue that ends its scope."""
        self._open_names: Counter[bytes] = Counter()

    def translate(self) -> Translation:
        self.scripts()
        self.out.add(b"\n;export default function () {\n")
        self.markup()
        self.out.add(*(glue for _, glue in reversed(self._open)), b"}\n")
        return self.out

    def scripts(self) -> None:
        for tag in self.script_tags:
            self.script(tag)
            self.out.add(b"\n;\n")
        languages = {self.value(tag, b"lang") for tag in self.script_tags}
        is_typed = not languages.isdisjoint((b"ts", b"typescript"))
        self.out.extension = "tsx" if b"tsx" in languages else "ts" if is_typed else "js"

    def script(self, tag: Tag) -> None:
        self.code(tag.content or (0, 0))

    def markup(self) -> None:
        for token in self.tokens:
            if not isinstance(token, Tag):
                self.interpolation(token)
            elif token.is_closing:
                self.close(self.out.text(token.name))
                self.tag_name(token.name, Copy.NO_EDGE)
            elif token.content is None:
                self.tag_name(token.name, Copy.PLAIN)
                self.open(self.out.text(token.name), self.attributes(token))
                if token.is_empty:
                    self.close(self.out.text(token.name))

    def interpolation(self, span: Span) -> None:
        self.expression(span)

    def attributes(self, tag: Tag) -> bytes:
        """Translate a tag's attributes. Return the glue that ends any scope which they open."""
        for name, _, expressions in tag.attributes:
            for span in expressions:
                if name[0] == name[1] and _NAME.fullmatch(self.source, *span):
                    self.mention(span, Copy.IMPLICIT)
                else:
                    self.expression(span)
        return b""

    def tag_name(self, span: Span, how: Copy) -> None:
        name = self.out.text(span)
        if _NAME.fullmatch(name) and (name[:1].isupper() or b"." in name):
            self.mention(span, how)
        elif name.isalnum():
            self.out.others.append(span[0])

    def holds_markup(self, tag: Tag, depth: int) -> bool:
        """`depth` counts the `<template>` elements around the tag."""
        return self.out.text(tag.name) not in (b"script", b"style")

    # Writing

    def code(self, span: Span) -> None:
        self.out.copy(span)

    def expression(self, span: Span) -> None:
        # An array also takes a spread, a list, and nothing but a comment.
        self.out.add(b"[")
        self.code(span)
        self.out.add(b"\n];\n")

    def mention(self, span: Span, how: Copy, spelling: bytes = b"") -> None:
        self.out.add(b"[")
        self.out.copy(span, how, spelling)
        self.out.add(b"];\n")

    def loop(self, names: Span, items: Span) -> bytes:
        """Open a scope in which the first of the names is an item. Return the glue that ends it."""
        self.out.add(b"for (const $item of (")
        self.code(items)
        self.out.add(b"\n)) { const [", names, b"] = [$item];\n")
        return b"}\n"

    def scope(self, parameters: Span) -> bytes:
        """Open a scope with names of unknown types. Return the glue that ends it."""
        self.out.add(b"((", parameters, b") => {\n")
        return b"});\n"

    def open(self, name: bytes, ending: bytes) -> None:
        self._open.append((name, ending))
        self._open_names[name] += 1

    def close(self, name: bytes) -> None:
        """End the innermost element of this name, and those in it that have no closing tag."""
        while self._open_names[name]:
            inner, ending = self._open.pop()
            self._open_names[inner] -= 1
            self.out.add(ending)
            if inner == name:
                return

    # Reading

    def value(self, tag: Tag, name: bytes) -> bytes | None:
        text = self.out.text
        return next((text(each.value) for each in tag.attributes if text(each.name) == name), None)

    @cached_property
    def script_tags(self) -> list[Tag]:
        return [
            tag
            for tag in self.tokens
            if isinstance(tag, Tag) and tag.content and self.out.text(tag.name) == b"script"
            if not _NOT_CODE.match(self.value(tag, b"type") or b"")
            if self.value(tag, b"lang") != b"coffee"
        ]

    @cached_property
    def tokens(self) -> list[Tag | Span]:
        """The tags, and the expressions between them."""
        tokens: list[Tag | Span] = []
        position, depth = self.start, 0
        while found := _TOKEN.search(self.source, position):
            position = found.end()
            if found[0] == b"{":
                span, position = self.read_interpolation(position)
                tokens += [span] if span else []
            elif found[2]:
                tag, position = self._read_tag(found)
                if not (tag.is_closing or tag.is_empty or self.holds_markup(tag, depth)):
                    closing = re.compile(rb"</%b\s*>|\Z" % re.escape(found[2]))
                    end = closing.search(self.source, position) or found
                    tag, position = tag._replace(content=(position, end.start())), end.end()
                elif found[2] == b"template" and not tag.is_empty:
                    depth += -1 if tag.is_closing else 1
                tokens.append(tag)
            else:
                self.out.prose.append(found.span())
        return tokens

    def read_interpolation(self, start: int) -> tuple[Span | None, int]:
        """Read from just after a `{`. Return the expression, and the offset after its end."""
        end = self._closing_brace(start)
        return (start, end), end + 1

    def _closing_brace(self, start: int) -> int:
        depth = 1
        for found in _BRACE.finditer(self.source, start):
            depth += (found[0] == b"{") - (found[0] == b"}")
            if not depth:
                return found.start()
        return len(self.source)

    def _read_tag(self, opening: re.Match[bytes]) -> tuple[Tag, int]:
        attributes: list[Attribute] = []
        position = opening.end()
        while (found := _ATTRIBUTE.search(self.source, position)) and not found[1]:
            name = (found.start(), found.start()) if found[2] else found.span(3)
            position = found.start() if found[2] else found.end()
            attribute = Attribute(name, (position, position), [])
            if found[2] or found[4]:
                attribute, position = self._read_value(name, position)
            attributes.append(attribute)
        is_empty = opening[2] in VOID_ELEMENTS or bool(found and found[1] == b"/>")
        tag = Tag(opening.span(2), attributes, bool(opening[1]), is_empty, None)
        return tag, found.end() if found else len(self.source)

    def _read_value(self, name: Span, start: int) -> tuple[Attribute, int]:
        source, first = self.source, self.source[start : start + 1]
        if first == b"{":
            span = start + 1, self._closing_brace(start + 1)
            return Attribute(name, span, [span]), span[1] + 1
        if first not in (b'"', b"'"):
            span = found.span() if (found := _UNQUOTED.match(source, start)) else (start, start)
            return Attribute(name, span, []), span[1]
        stop = re.compile(rb"[%b{]|\Z" % first if self.has_braces else rb"%b|\Z" % first)
        expressions, position = [], start + 1
        while (found := stop.search(source, position)) and found[0] == b"{":
            expressions.append((found.end(), self._closing_brace(found.end())))
            position = expressions[-1][1] + 1
        end = found.start() if found else len(source)
        return Attribute(name, (start + 1, end), expressions), end + 1


def syntax_tree(code: bytes) -> Node:
    return parse(TYPESCRIPT, code).root


def variables(code: bytes) -> Iterator[Node]:
    """Yield the variables in some code, in order, except those that share a parameter's name."""
    found: list[Node] = []
    parameters: set[bytes | None] = set()
    pending = [(syntax_tree(code), False)]
    while pending:
        node, is_parameter = pending.pop()
        if is_parameter and not node.child_count:
            parameters.add(node.text)
        elif node.type == "identifier":
            found.append(node)
        declared = node.child_by_field_name("parameter") or node.child_by_field_name("parameters")
        pending += [(each, is_parameter or each == declared) for each in node.named_children[::-1]]
    return (node for node in found if node.text not in parameters)
