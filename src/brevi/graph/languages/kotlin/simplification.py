"""Rewrites valid Kotlin that the grammar misreads without reporting an error.

This runs on every file, before parsing. Each edit keeps every byte at its offset. Annotations are
blanked and returned separately, and the front end looks them up by position.

    @Test fun run() = load<Cart>(1)      is parsed as      fun run() = load<*   >(1)
"""

from __future__ import annotations

import re
from typing import Final, NamedTuple

from brevi.graph.languages.kotlin.dialect import LEXICON, PARENTHESES
from brevi.graph.syntax import Draft
from brevi.graph.syntax.draft import Edit

CONTEXT: Final = "context"
"""The name of the `Annotation` that stands for a declaration's context parameters."""
DELEGATE: Final = "_"
"""The name of a made-up supertype, whose argument is the delegate in `class A : B by c`."""

_ANGLES: Final = rb"<(?:[^<>{}]++|<(?:[^<>{}]++|<[^<>{}]*+>)*+>)*+>"
_ANNOTATION: Final = re.compile(
    rb'@(?<![\w"]@)(?:(\w++):\s*+)?([\w.]*+)(?:%b)?(%b|(?<!\w)\[[^\]]*+\])?\s*+'
    % (_ANGLES, PARENTHESES)
)
_CONTEXT: Final = re.compile(
    rb"()(context)(?<![\w.]context)(%b)\s*+(?=(?:[a-z]++\s++)*?(?:fun|va[lr])\b)" % PARENTHESES
)
_LAST_TYPE_ARGUMENT: Final = re.compile(rb"<(?<=\w<)(?:[\w.]++,\s*+)*+([\w.]++)>(?= *+[({])")
_TYPE_BEING_DECLARED: Final = re.compile(rb"\b(?:class|interface)\s+\w+\Z")
_CONSTRUCTOR_BELOW: Final = re.compile(
    rb"class (?<!::class )\s*+\w++(?:%b)?(?=[ \ta-z]*+\n)" % _ANGLES
    + rb"(\s++(?:(?:[a-z]++\s++)*?constructor\s*+)?\()"
)
_DELEGATE_AND_BODY: Final = re.compile(
    rb"(?<!::)\b(?:class|object)\b(?:(?!va[lr] |fun )\w++|[^\w{}()]++|%b){1,300}?"
    rb"(by )(?:%b|[^{}(),:\n]|%b){1,200}?\{" % (PARENTHESES, _ANGLES, PARENTHESES)
)
_MARKS: Final = (b"@", b"context(", b" by ")


class Annotation(NamedTuple):
    start: int
    end: int
    target: str
    name: str
    arguments: str


def simplify(source: bytes) -> tuple[bytes, dict[int, list[Annotation]]]:
    """The text to parse, and the annotations taken out, by where the code after them starts."""
    is_plain = not any(each in source for each in _MARKS)
    if is_plain and not (_LAST_TYPE_ARGUMENT.search(source) or _CONSTRUCTOR_BELOW.search(source)):
        return source, {}
    draft = Draft(source, LEXICON)
    annotations = _take_annotations(draft)
    _hide_type_arguments(draft)
    _raise_constructors(draft)
    if b" by " in draft.mask:
        _enclose_delegates(draft)
    return bytes(draft.text), annotations


def _take_annotations(draft: Draft) -> dict[int, list[Annotation]]:
    """Blank the annotations, since an annotated declaration may be read as an expression."""
    marks: list[re.Match[bytes]] = []
    for pattern in (_ANNOTATION, _CONTEXT) if b"context(" in draft.mask else (_ANNOTATION,):
        for found in list(pattern.finditer(draft.mask)):
            marks.append(found)
            draft.apply(draft.blank(*found.span()))
    annotations: dict[int, list[Annotation]] = {}
    for found in sorted(marks, key=lambda each: each.start()):
        target, name, arguments = [
            draft.source[found.start(group) : found.end(group)].decode("utf-8", "replace")
            for group in (1, 2, 3)
        ]
        run = annotations[found.end()] = annotations.pop(found.start(), [])
        run.append(Annotation(*found.span(), target, name, arguments))
    return annotations


def _hide_type_arguments(draft: Draft) -> None:
    """`f<T>(x)` may be read as two comparisons. It becomes `f<*>(x)`, and `T` is read as text."""
    for found in list(_LAST_TYPE_ARGUMENT.finditer(draft.mask)):
        if not _TYPE_BEING_DECLARED.search(draft.mask, max(0, found.start() - 120), found.start()):
            draft.apply(Edit(found.start(1), b"*".ljust(len(found[1]))))


def _raise_constructors(draft: Draft) -> None:
    """A constructor on the line below its class's name is misread, so its `(` moves up."""
    for found in list(_CONSTRUCTOR_BELOW.finditer(draft.mask)):
        draft.apply(Edit(found.start(1), b"(" + draft.blank(*found.span(1)).text[:-1]))


def _enclose_delegates(draft: Draft) -> None:
    """In `class A : B by c {` the body is read as a lambda for `c`. It becomes `B ,_(c){`."""
    for found in list(_DELEGATE_AND_BODY.finditer(draft.mask)):
        brace = found.end() - 1
        if draft.text[brace - 1] == ord(" "):
            draft.apply(Edit(found.start(1), f",{DELEGATE}(".encode()))
            draft.apply(Edit(brace - 1, b")"))
        else:
            draft.apply(draft.blank(found.start(1), brace))
