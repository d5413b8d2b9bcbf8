"""Records the names that the grammar does not see: in annotations, in `"$name"` and in KDoc."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Call, Member, Ref
from brevi.graph.languages.java.names import TYPE
from brevi.graph.languages.kotlin import ops
from brevi.graph.languages.kotlin.context import name_context, variable
from brevi.graph.languages.kotlin.dialect import LEXICON
from brevi.graph.languages.kotlin.simplification import CONTEXT, Annotation
from brevi.graph.languages.passages import Passage
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from brevi.graph.languages.kotlin.extract import Kotlin

_NAME: Final = rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*+"
_DOTTED: Final = rb"%b(?:\.%b)*+" % (_NAME, _NAME)
_TEMPLATE: Final = re.compile(_NAME)
_TEMPLATES: Final = re.compile(rb"(?<!\\)\$(?:\{(%b)\}|(%b))" % (_DOTTED, _NAME))
_TOKEN: Final = re.compile(
    rb"(?P<text>%b|%b)|%b|\d[\w.]*+|::\w++|@(?:\w++:)?|[()]"
    rb"|(?P<name>%b)(?P<after>\s*+(?:=(?!=)|\())?"
    % (LEXICON.long_string, LEXICON.string, LEXICON.comment, _DOTTED),
    re.DOTALL,
)
_LINK: Final = re.compile(rb"(?:\[|@(?:see|throws|exception) ++)((?=[\w.]*[A-Z])%b)" % _DOTTED)


class Unparsed:
    def __init__(self, file: Kotlin) -> None:
        self.file = file
        self.passage = Passage(file, 0, 0)
        self._waiting = dict(file.annotations)

    def templates(self, start: int, end: int) -> None:
        """Record the name after each `$` in a piece of a string. It may be in the next piece."""
        file = self.file
        while start := file.source.find(b"$", start, end) + 1:
            if found := _TEMPLATE.match(file.written, start):
                self._value(*found.span())

    def annotations(self, start: int) -> None:
        """Record the annotations of the code that starts at an offset."""
        for each in self._waiting.pop(start, ()):
            self._annotation(each)

    def remaining_annotations(self) -> None:
        """Record those of expressions, of types and of the file, in the file's scope."""
        for start in list(self._waiting):
            self.annotations(start)

    def documentation(self, start: int) -> None:
        """Record the classes that the comment above an offset links to."""
        text = self.file.written
        end = text.rfind(b"*/", max(start - 200, 0), start)
        if end > 0 and not text[end + 2 : start].strip():
            begin = text.rfind(b"/*", 0, end)
            for link in _LINK.finditer(text, begin, end) if text.startswith(b"/**", begin) else ():
                self.passage.class_name(Role.STRING, TYPE, *link.span(1))

    def _annotation(self, annotation: Annotation) -> None:
        file, cls = self.file, NOTHING
        open_calls: list[Ref] = []
        for token in _TOKEN.finditer(file.written, annotation.start, annotation.end):
            after = (token["after"] or b"").strip()
            if token["text"]:
                for found in _TEMPLATES.finditer(file.written, *token.span()):
                    self._value(*found.span(found.lastindex or 0))
            elif token[0] == b"(":
                open_calls.append(cls)
            elif token[0] == b")":
                del open_calls[-1:]
            elif not token["name"]:
                continue
            elif after == b"=" and open_calls:
                call, name = file.ref(Call(open_calls[-1])), token["name"].decode(errors="replace")
                label = file.operation(ops.ARGUMENT, call, detail=name)
                self.passage.mention(Role.WRITE, label, token.start())
            elif after or not open_calls or annotation.name == CONTEXT:
                cls = self.passage.class_name(Role.TYPE, TYPE, *token.span("name"))
                open_calls += [cls] if after == b"(" else []
            else:
                self._value(*token.span("name"))

    def _value(self, start: int, end: int) -> None:
        file, (name, offset), *members = self.file, *self.passage.names(start, end)
        ref = variable(file, name)
        if not ref:
            self.passage.other(offset)
            return
        self.passage.mention(Role.READ, ref, offset)
        for name, offset in members:
            ref = self.passage.mention(
                Role.READ, file.ref(Member(ref, name, name_context(file))), offset
            )
