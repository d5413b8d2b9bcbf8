"""How TypeScript and JavaScript are parsed."""

from __future__ import annotations

from dataclasses import replace
from functools import reduce

import tree_sitter_typescript
from tree_sitter import Language

from brevi.graph.syntax import Dialect, Draft, Lexicon, quoted


def _template(depth: int) -> bytes:
    """The pattern of a template literal that holds others to a depth."""
    inner = _template(depth - 1) + b"|" if depth else b""
    code = rb"""%b%b|%b|[^`{}]""" % (inner, quoted(b'"'), quoted(b"'"))
    substitution = rb"\$\{(?:%b|\{(?:%b|\{[^`{}]*+\})*+\})*+\}" % (code, code)
    return rb"`(?:[^`\\$]++|\\.|%b|\$)*+`" % substitution


_REGEX = (
    rb"/(?:(?<=[(,=:!&|?\[;]/)|(?<=[(,=:!&|?>\s] /)|(?<=return /)|(?<=[\t\n]/))"
    rb"(?![*>])(?:[^/\\\[\n]|\\.|\[(?:[^]\\\n]|\\.){0,200}+\]){1,500}+/"
)
# JSX text is not code: a quote after a letter starts no string, and `://` starts no comment.
LEXICON = Lexicon(
    comment=rb"/(?<!\w:/)/[^\n]*|/\*.*?\*/",
    string=rb"%b|(?:(?<!\w)|(?<=case)|(?<=return)|(?<=from))%b|%b"
    % (quoted(b'"'), quoted(b"'"), _REGEX),
    long_string=_template(2),
    long_opener=rb"`|/\*",
)

_IMPORT = rb'import\("++\)'
_ANGLED = reduce(lambda inner, _: rb"<(?:=>|[^<>]|%b)*+>" % inner, range(5), rb"<[^<>]*+>")
_PARAMETERS = rb"\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\)"

# Each pattern's group is overwritten, with spaces after the text.
_REWRITES = (
    # A `<T>(a: T): T` that starts a line is read as a part of the member before it.
    (rb'[\w\])}>"]\s*\n[ \t]*([ \t])(?=%b\s*%b\s*:)' % (_ANGLED, _PARAMETERS), b";"),
    # Variance.
    (rb"[<,]\s*+(in\s+out|in|out)\s+(?!(?:extends|in|as)\b)(?=\w+\s*(?:[,>=]|extends))", b""),
    (rb"\bexport\s+(type)\s*\*", b""),
    (rb"\bimport\s+(defer)\s*\*", b""),
    (rb"\b(export)\s+import\s+\w+\s*=\s*require\b", b""),
    (rb'\bfrom\s*"++[ \t]*((?:with|assert)\s*\{[^{}]*+\})', b""),
    (rb"\bfor\s*(?:await\s*)?\(\s*((?:await\s+)?using)\s+\w+\s+of\b", b"const"),
    (rb"\b(?:static|override|abstract|declare)\s+(accessor)[ \t]+[\w#\[]", b""),
    (rb"\babstract\s+(override)\s+readonly\b", b""),
    (rb"\bkeyof\s+(readonly)\s+\w", b""),
    # An ambient module's `global` block.
    (rb"^[ \t]+(global)\s*\{", b""),
    # `a ?.5 : 1` is no optional chain.
    (rb"\?(\.)\d", b""),
    # `a < unique.length` starts no type arguments.
    (rb"(<)\s*(?:unique|keyof|infer|abstract|readonly)\s*[-+*/.;,)&|?]", b">"),
    # Type arguments that start with a generic function type.
    (rb"\w<(<\w[\w ,]*+>)\(", b""),
)

# Each pattern's group is a name that the grammar takes for a keyword, or an import type that it
# does not take at all.
_DISGUISES = (
    rb"(?<![\w$])(?<![^.]\.)(using|satisfies|interface)(?=\s*(?:=|\.\w|[,;)]|\??:)|\()",
    rb"(?<![\w.$])(abstract|accessor)\s*(?:[?!]?:|[=(.,;)])",
    rb"\b(?:const|let|var|function)\s+(using|satisfies|abstract|interface|let|await)\b(?=\s*[=(:;,])",
    rb"^[ \t]*+(in|instanceof|in[\d_]\w*+)(?:\??:|\([^()\n]*+\)\s*[:{])",
    rb"[\[,]\s*+(any|boolean|function|never|number|object|readonly|string|symbol|unknown)\??:",
    rb"\((any|boolean|number|object|string|symbol|unknown)\)\s*=>",
    rb"(?:<|\bkeyof)\s*+(?:typeof\s+)?(%b)" % _IMPORT,
    rb"\b(%b)(?!\.then\b)(?:\.\w++)++[<\[]" % _IMPORT,
)


def _repair(draft: Draft) -> None:
    for pattern, text in _REWRITES:
        draft.rewrite(pattern, text)
    for pattern in _DISGUISES:
        draft.disguise(pattern)
    # The type arguments of a tagged template, which the grammar reads as two comparisons.
    for tag in draft.find(rb'[\w)](%b)"' % _ANGLED):
        if draft.text[tag.end(1)] == ord("`"):
            draft.apply(draft.blank(*tag.span(1)))


def _repair_with_jsx(draft: Draft) -> None:
    _repair(draft)
    # The grammar wants a character reference after each `&` in an element's text or attribute.
    for attribute in draft.find(rb'\s[\w:-]++=("++)'):
        start, end = attribute.span(1)
        draft.text[start:end] = draft.text[start:end].replace(b"&", b"+")
    for text in draft.find(
        rb"(?:[\w\"}/<]>|^[ \t]*>|\})([^<>{}=;]*+(?:(?<=[\w#]);[^<>{}=;]*+)*+)(?=</|<\w|\{)"
    ):
        if b"&" in text[1] and _is_text(draft, text.start(), text.end()):
            start, end = text.span(1)
            draft.text[start:end] = draft.text[start:end].replace(b"&", b"|")


def _is_text(draft: Draft, start: int, end: int) -> bool:
    """Whether a tag ends before a span or follows it, as none does around `A<B> & {`."""
    if draft.mask.startswith(b"</", end):
        return True
    tag = draft.mask.rfind(b"<", max(0, start - 500), start + 1)
    return tag > 0 and (draft.mask[tag - 1] in b" \t\n(>}" or draft.mask[tag + 1] == ord("/"))


TYPESCRIPT = Dialect(
    Language(tree_sitter_typescript.language_typescript()),
    LEXICON,
    _repair,
    clauses=(b"else", b"catch", b"finally"),
    headers=(b"", b"_()", b"class _", b"_=", b"_:", b"switch(_)", b"default:"),
    endings=(b"", b"()", b"()=>", b"(()=>", b"(_)"),
    labels=(b"case", b"default"),
    semicolons=True,
)
TSX = replace(
    TYPESCRIPT, grammar=Language(tree_sitter_typescript.language_tsx()), repair=_repair_with_jsx
)


def dialect_for(path: str) -> Dialect:
    return TYPESCRIPT if path.endswith("ts") else TSX
