"""How Kotlin is parsed.

The grammar rejects some valid code, which `_repair` rewrites. Code that it misreads without
an error is left to `simplification.py`.
"""

from __future__ import annotations

import re
from typing import Final

import tree_sitter_kotlin
from tree_sitter import Language

from brevi.graph.syntax import Dialect, Draft, Lexicon, quoted
from brevi.graph.syntax.draft import Edit

_PLAIN_STRING: Final = quoted(b'"')
_TEMPLATE: Final = rb'\$\{(?:[^{}"]++|%b|\{[^{}]*+\})*+\}' % _PLAIN_STRING
LEXICON: Final = Lexicon(
    comment=rb"//[^\n]*|/\*(?:[^*/]++|\*(?!/)|/(?!\*)|/\*.*?\*/)*+\*/",
    string=rb'"(?:[^"\\\n$]++|\\.|%b|\$)*+"|%b|`[^`\n]++`' % (_TEMPLATE, quoted(b"'")),
    long_string=rb'"""(?:[^"]++|"(?!""))*+"{3,}+',
    long_opener=rb'"""|/\*',
)
PARENTHESES: Final = rb"\((?:[^()]++|\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\))*+\)"
_BODY: Final = (
    rb"(?<!::)\b(?:class|interface|object)\b(?:[^{}()\n]++|%b)*+\{" % PARENTHESES
    + rb"|\{(?= override (?:fun|va[lr]) )"  # of an enum's entry
)
_BRACE: Final = re.compile(rb"[{}]")


def _repair(draft: Draft) -> None:
    _plain_literals(draft)
    # The guard of a `when` branch becomes a second condition, which `_when_branch` detects.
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
    draft.disguise(rb"[})] (get) (?:[\w\"]|\(\w)")
    draft.disguise(
        rb"\b(override|enum|open|final|data|value|inner|operator|annotation|sealed|actual|expect"
        rb"|internal|external|const|inline|infix|public|private)\b(?=[(,.):]| [={]| ->|\s*+\})"
    )
    draft.disguise(rb"\b(dynamic|suspend(?= \{))\b")
    # A line that starts with such a name is joined to the one before, as if by `in` or `is`.
    draft.disguise(rb"^[ \t]*+(?!in[ \n(]|init\s*\{|interface |in(?:ternal|line|fix|ner)\s)(in)\w")
    # A call of something in parentheses that starts a lambda is taken for its parameters.
    draft.rewrite(rb"\{ (\(\w++\))\(", b"_")
    _end_members(draft)


def _plain_literals(draft: Draft) -> None:
    """Blank what the grammar rejects in literals: leading `$`, trailing quotes, escapes, NUL."""
    text = draft.text
    text[:] = text.replace(b"\0", b" ")
    for found in draft.find(rb'(\$*+)("++)'):
        start, end = found.span(2)
        if found[1]:
            # With a prefix of two dollars, only the last of two or more starts a template.
            plain = rb"\$(?:(?![\w{`])|(?<!\${%d}))" % len(found[1])
            text[found.start() : end] = re.sub(plain, b" ", text[found.start() : end])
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
    bodies = {found.end() - 1 for found in draft.find(_BODY)}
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
    LEXICON,
    _repair,
    clauses=(b"else", b"catch", b"finally"),
    headers=(b"_", b"class _", b"fun _()", b"when"),
    endings=(b"", b"()", b"(_)"),
)
