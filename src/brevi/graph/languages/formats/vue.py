"""Translates a Vue component.

With `<script setup>`, the template sees the script's names. Otherwise it sees the members of the
instance. So the options become one object, `$` (see `vue_options.py`):

    export default { methods: { save() {} } }        const $ = { save() {} };
    <a @click="save()">                              $.save();
"""

from __future__ import annotations

import re
from functools import cached_property
from typing import Final

from tree_sitter import Node

from brevi.graph.languages.formats import vue_options
from brevi.graph.languages.formats.components import Component, Tag, syntax_tree, variables
from brevi.graph.languages.formats.translation import Copy, Span, Translation
from brevi.graph.languages.lowering import has_token

_LOOP: Final = re.compile(rb"\s*+(?:\((.*?)\)|(.*?\S))\s++(?:in|of)\s(.*)", re.DOTALL)
_SLOT: Final = re.compile(rb"#|v-slot\b|slot-scope$")
_EVENT: Final = re.compile(rb"@|v-on:")
_BINDING: Final = re.compile(rb"[:.]|v-")
_SHORTHAND: Final = re.compile(rb"(?:v-bind)?:([\w-]+)")
_WORD: Final = re.compile(rb"[\w$]+")
_NATIVE: Final = frozenset(
    b"a abbr address area article aside audio b base bdi bdo blockquote body br button canvas"
    b" caption circle cite code col colgroup component data datalist dd defs del desc details dfn"
    b" dialog div dl dt ellipse em embed fieldset figcaption figure filter footer form g h1 h2 h3"
    b" h4 h5 h6 head header hgroup hr html i iframe image img input ins kbd label legend li line"
    b" link main map mark marker mask math menu meta meter nav noscript object ol optgroup option"
    b" output p path pattern picture polygon polyline pre progress q rect rp rt ruby s samp search"
    b" section select set slot small source span stop strong sub summary sup svg switch symbol"
    b" table tbody td template text textarea tfoot th thead time title tr track tspan u ul use var"
    b" video view wbr".split()
)
"""The tags of HTML, SVG and Vue. Any other in lower case, such as `<cart>`, may be `Cart`."""


def translate(path: str, source: bytes) -> Translation:
    return _Vue(path, source).translate()


class _Vue(Component):
    has_braces = False

    def __init__(self, path: str, source: bytes) -> None:
        super().__init__(path, source)
        self.out.names = {"default.$": self.name, **self.out.names}
        self._options: list[bytes | Span] = []
        self._locals: set[bytes] = set()
        """The names that the loops and slots so far have declared."""

    @cached_property
    def _has_setup(self) -> bool:
        return any(self.value(tag, b"setup") is not None for tag in self.script_tags)

    @cached_property
    def _script_words(self) -> set[bytes]:
        return set(
            _WORD.findall(
                b" ".join(self.out.text(t.content) for t in self.script_tags if t.content)
            )
        )

    def holds_markup(self, tag: Tag, depth: int) -> bool:
        if depth > 0:
            return super().holds_markup(tag, depth)
        return self.out.text(tag.name) == b"template" and self.value(tag, b"lang") in (
            None,
            b"html",
        )

    def read_interpolation(self, start: int) -> tuple[Span | None, int]:
        if not self.source.startswith(b"{", start):
            return None, start
        end = self.source.find(b"}}", start)
        return ((start + 1, end), end + 2) if end > 0 else (None, len(self.source))

    # The script

    def script(self, tag: Tag) -> None:
        """Copy a script without its default export, whose place the template takes."""
        start, end = span = tag.content or (0, 0)
        text = self.out.text(span)
        statements = syntax_tree(text).children if b"default" in text else ()
        for statement in statements:
            if statement.type == "export_statement" and has_token(statement, "default"):
                first, last = (start + each.start_byte for each in _keywords(statement))
                self.out.add((span[0], first), b";")
                span = last + len(b"default"), end
                if options := vue_options.object_in(statement):
                    self.out.add((span[0], start + options.start_byte), b"{}")
                    span = start + options.end_byte, end
                    self._options = vue_options.instance(options, start)
                break
        self.out.copy(span)

    # The template

    def markup(self) -> None:
        if self._options:
            self.out.add(b"const $ = ", *self._options, b";\n")
        super().markup()

    def code(self, span: Span) -> None:
        position, end = span
        for node in () if self._has_setup else variables(b"[%b\n]" % self.out.text(span)):
            if node.text not in self._locals:
                self.out.add((position, span[0] + node.start_byte - 1), b"$.")
                position = span[0] + node.start_byte - 1
        self.out.copy((position, end))

    def tag_name(self, span: Span, how: Copy) -> None:
        name = self.out.text(span)
        spelling = b"".join(word[:1].upper() + word[1:] for word in name.split(b"-"))
        if name == spelling or b"." in name or name in _NATIVE:
            super().tag_name(span, how)
        elif how is Copy.PLAIN and spelling in self._script_words:
            self.mention(span, Copy.IMPLICIT, spelling)

    def attributes(self, tag: Tag) -> bytes:
        # A loop's names are visible in the other attributes, and a slot's only in the children.
        named = [(self.out.text(each.name), each) for each in tag.attributes]
        ending = b""
        for value in (each.value for name, each in named if name == b"v-for"):
            if loop := _LOOP.match(self.source, *value):
                names = loop.span(2 if loop[2] else 1)
                ending = self.loop(names, loop.span(3)) + ending
                self._locals.update(_WORD.findall(self.out.text(names)))
        for name, (span, value, _) in named:
            if value[0] == value[1]:
                self._shorthand(span)
            elif _EVENT.match(name):
                self.out.add(b"{")
                self.code(value)
                self.out.add(b"\n};\n")
            elif _BINDING.match(name) and name != b"v-for" and not _SLOT.match(name):
                self.expression(value)
        for value in (each.value for name, each in named if _SLOT.match(name)):
            ending = self.scope(value) + ending
            self._locals.update(_WORD.findall(self.out.text(value)))
        return ending

    def _shorthand(self, name: Span) -> None:
        """`:unit-price` alone means `:unit-price="unitPrice"`."""
        if self._has_setup and (found := _SHORTHAND.fullmatch(self.source, *name)):
            spelling = re.sub(rb"-(\w?)", lambda letter: letter[1].upper(), found[1])
            if spelling in self._script_words:
                self.mention(found.span(1), Copy.IMPLICIT, spelling)


def _keywords(statement: Node) -> list[Node]:
    return [each for each in statement.children if each.type in ("export", "default")]
