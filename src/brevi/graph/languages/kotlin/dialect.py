"""How Kotlin is parsed.

The grammar rejects some valid code, which `_repair` rewrites. It also misreads some without a word,
so `simplify` is applied to every file first.
"""

from __future__ import annotations

import re
from typing import Final, NamedTuple

import tree_sitter_kotlin
from tree_sitter import Language

from brevi.graph.syntax import Dialect, Draft, Lexicon, quoted
from brevi.graph.syntax.draft import Edit

_PLAIN_STRING: Final = quoted(b'"')
_TEMPLATE: Final = rb'\$\{(?:[^{}"]++|%b|\{[^{}]*+\})*+\}' % _PLAIN_STRING
_LEXICON: Final = Lexicon(
    comment=rb"//[^\n]*|/\*(?:[^*/]++|\*(?!/)|/(?!\*)|/\*.*?\*/)*+\*/",
    string=rb'"(?:[^"\\\n$]++|\\.|%b|\$)*+"|%b|`[^`\n]++`' % (_TEMPLATE, quoted(b"'")),
    long_string=rb'"""(?:[^"]++|"(?!""))*+"{3,}+',
    long_opener=rb'"""|/\*',
)
_PARENTHESES: Final = rb"\((?:[^()]++|\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\))*+\)"
_ANGLES: Final = rb"<(?:[^<>{}]++|<(?:[^<>{}]++|<[^<>{}]*+>)*+>)*+>"
_ANNOTATION: Final = re.compile(
    rb'@(?<![\w"]@)(?:(\w++):\s*+)?([\w.]*+)(?:%b)?(%b|(?<!\w)\[[^\]]*+\])?\s*+'
    % (_ANGLES, _PARENTHESES)
)
CONTEXT: Final = "context"
"""The name of the `Annotation` that stands for a declaration's context parameters."""
_CONTEXT: Final = re.compile(
    rb"(?<![^\n])[ \t]*+()(context)(%b)\s*+(?=(?:[a-z]++\s++)*?(?:fun|va[lr])\b)" % _PARENTHESES
)
_LAST_TYPE_ARGUMENT: Final = re.compile(rb"<(?<=\w<)(?:[\w.]++,\s*+)*+([\w.]++)>(?= *+[({])")
_TYPE_BEING_DECLARED: Final = re.compile(rb"\b(?:class|interface)\s+\w+\Z")
_CONSTRUCTOR_BELOW: Final = re.compile(
    rb"class (?<!::class )\s*+\w++(?:%b)?(?=[ \ta-z]*+\n)(\s++(?:[a-z]++\s++)*?constructor\s*+\()"
    % _ANGLES
)
_BRACE: Final = re.compile(rb"[{}]")


class Annotation(NamedTuple):
    start: int
    target: str
    name: str
    arguments: str


def simplify(source: bytes) -> tuple[bytes, dict[int, list[Annotation]]]:
    """The text to parse, and the annotations taken out of it, by where the code after them starts.

    An annotated declaration may be read as an expression, and `f<T>(x)` as two comparisons. So
    that becomes `f<*>(x)`, and the type's name is read from the text as it was written.
    A primary constructor below its class's name may be read as a member of the class around it.
    """
    has_context = b"context(" in source
    is_plain = not has_context and b"@" not in source and b"constructor" not in source
    if is_plain and not _LAST_TYPE_ARGUMENT.search(source):
        return source, {}
    draft = Draft(source, _LEXICON)
    annotations: dict[int, list[Annotation]] = {}
    marks = [(each.start(), each) for each in _ANNOTATION.finditer(draft.mask)]
    for _, found in marks:
        draft.apply(draft.blank(*found.span()))
    for found in list(_CONTEXT.finditer(draft.mask)) if has_context else ():
        marks.append((found.start(2), found))
        draft.apply(draft.blank(*found.span()))
    for start, found in sorted(marks, key=lambda mark: mark[0]):
        target, name, arguments = [
            source[found.start(group) : found.end(group)].decode("utf-8", "replace")
            for group in (1, 2, 3)
        ]
        run = annotations[found.end()] = annotations.pop(start, [])
        run.append(Annotation(start, target, name, arguments))
    for found in list(_LAST_TYPE_ARGUMENT.finditer(draft.mask)):
        if not _TYPE_BEING_DECLARED.search(draft.mask, max(0, found.start() - 120), found.start()):
            draft.apply(Edit(found.start(1), b"*".ljust(len(found[1]))))
    for found in list(_CONSTRUCTOR_BELOW.finditer(draft.mask)):
        draft.apply(Edit(found.start(1), b"(" + draft.blank(*found.span(1)).text[:-1]))
    return bytes(draft.text), annotations


def _repair(draft: Draft) -> None:
    _plain_literals(draft)
    # The guard of a `when` branch becomes a second condition, which `_when` tells from one.
    draft.rewrite(rb"^[ \t]*+!?is [\w.<>*?, ]+? (if)\b", b",")
    draft.rewrite(rb"^[ \t]*+else( if\b[^{}\n]*?)->")
    # The context of a function type, a comma that ends an index or type parameters, and `[]`.
    draft.rewrite(rb"(?:[:=]|\bsuspend)\s++(context\([\w.,<>*? ]++\)) [(\w]")
    draft.rewrite(rb"(,)\s*+[\]>]")
    draft.rewrite(rb"= (\[\])", b"0")
    draft.rewrite(rb"\b(suspend) \(\(")
    # An explicit backing field becomes the initializer.
    draft.rewrite(rb"\bval \w++: [^\n={]++\n\s*+(field) =")
    # Soft keywords as names. A call of `get` or `set` after a variable is taken for its accessor.
    draft.disguise(rb"^[ \t]*+(get)\b(?!\s*+\(\s*+\)\s*+[:={])(?= *+[({<.])")
    draft.disguise(rb"^[ \t]*+(set)\b(?!\s*+\(\s*+\w++\s*+(?::[^=\n]*)?\)\s*+[={])(?= *+[({<.\[])")
    draft.disguise(rb"^[ \t]*+([gs]et|where)(?= [-+]?= |\?\.|!!)")
    draft.disguise(rb"^[ \t]*+(where)(?= *+[({.])")
    draft.disguise(rb"[})] ([gs]et) [\w\"]")
    draft.disguise(
        rb"\b(override|enum|open|final|data|value|inner|operator|annotation|sealed|actual|expect"
        rb"|internal|external|const|inline|infix|public|private)\b(?=[(,.):]| [={]|\s*+\})"
    )
    draft.disguise(rb"\b(dynamic|suspend(?= \{))\b")
    # A line that starts with such a name is joined to the one before, as if by `in` or `is`.
    draft.disguise(rb"^[ \t]*+(?!in[ \n(]|init\s*\{|interface |in(?:ternal|line|fix|ner)\s)(in)\w")
    # A call of something in parentheses that starts a lambda is taken for its parameters.
    draft.rewrite(rb"\{ (\(\w++\))\(", b"_")
    _end_members(draft)


def _plain_literals(draft: Draft) -> None:
    """Dollars before a string, quotes at the end of a raw one, escaped characters and NUL."""
    text = draft.text
    text[:] = text.replace(b"\0", b" ")
    for found in draft.find(rb'(\$*+)("++)'):
        start, end = found.span(2)
        if found[1]:
            text[found.start() : end] = text[found.start() : end].replace(b"$", b" ")
            draft.mask[found.start() : start] = b" " * len(found[1])
        if text.startswith(b"'\\", start) and end - start == 4:
            text[start:end] = b"'_' "
        elif text.startswith(b'"""', start) and end - start > 6:
            inner = text[start + 3 : end - 3]
            kept = inner.rstrip(b'"\\$')
            text[start + 3 : end - 3] = kept.ljust(len(inner))


def _end_members(draft: Draft) -> None:
    """The last member of a class needs a semicolon if the closing brace is on its line."""
    closers: list[int] = []
    bodies = {
        found.end() - 1
        for found in draft.find(
            rb"(?<!::)\b(?:class|interface|object)\b(?:[^{}()\n]++|%b)*+\{|\{(?= override )"
            % _PARENTHESES
        )
    }
    opened: list[int] = []
    for brace in _BRACE.finditer(draft.mask):
        if brace[0] == b"{":
            opened.append(brace.start())
        elif opened and opened.pop() in bodies:
            closers.append(brace.start())
    for at in closers:
        before = draft.mask[max(0, at - 200) : at].rstrip(b" \t")
        if before and before[-1] not in b"\n{;":
            if draft.text[at - 1] == ord(" "):
                draft.apply(Edit(at - 1, b";"))
            else:
                draft.insert(at, b";")


DIALECT: Final = Dialect(
    Language(tree_sitter_kotlin.language()),
    _LEXICON,
    _repair,
    clauses=(b"else", b"catch", b"finally"),
    headers=(b"_", b"class _", b"fun _()", b"when"),
    endings=(b"", b"()", b"(_)"),
)
