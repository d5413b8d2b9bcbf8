"""Translates a template of Django or Jinja. Each name in a tag becomes one line of Python.

    {% for book in shelf.books %}      __value__(__context__("shelf").books)
      {{ book.title|shout }}           __value__(__item__(the line above).title)
    {% endfor %}                       __filter__("shout")

The order and the operators of an expression are dropped, so any template gives valid code.
`frameworks/python/templates.py` gives the functions in the glue their meaning.
"""

from __future__ import annotations

import keyword
import re
from typing import Final

from brevi.graph.languages.formats.translation import Span, Translation

_TAG: Final = re.compile(
    rb"(?P<prose>\{#[^\n]{0,999}?#\}|\{%[-\s]*comment\b.*?(?:endcomment\b|\Z))"
    rb"|\{%[-\s]*(?:raw|verbatim)\b.*?(?:end(?:raw|verbatim)\b|\Z)"
    rb"|\{%[-+\s]*+(?P<tag>\w+)(?P<rest>.*?)(?:-?%\}|(?=\{%)|\Z)"
    rb"|\{\{(?P<echo>.*?)(?:\}\}|(?=\{[{%])|\Z)",
    re.DOTALL,
)
_STRING: Final = rb"""'[^'\\\n]*+'|"[^"\\\n]*+\""""
_CHAIN: Final = rb"[A-Za-z_]\w*+(?:\.[A-Za-z_]\w*+){0,20}"
_TOKEN: Final = re.compile(
    rb"(?P<link>url_for)\(\s*(?P<route>%b)|%b|\|\s*(?P<filter>\w+)|\w+=(?!=)"
    rb"|(?P<chain>%b)(?P<call>\()?|\.?\w+" % (_STRING, _STRING, _CHAIN)
)
_FIRST_STRING: Final = re.compile(rb"\s*(%b)" % _STRING)
_SOLE: Final = rb"(?:(%b)(?:\(\))?(?:\|(?:dictsort|list|slice|sort)\b\S*)*+(?![(\[|.]))?" % _CHAIN
"""A value whose type is that of one chain of names."""
_LOOP: Final = re.compile(rb"\s*([\w, ()]{1,99}?)\s+in\s+" + _SOLE)
_ASSIGNED: Final = re.compile(rb"(?<![\w.(])(\w++) ?= ?(?!=)" + _SOLE)
_AS: Final = re.compile(rb"(?:^\s*%b\s+|\s)as\s+(\w+)" % _SOLE)
_WORD: Final = re.compile(rb"\w+")
_OPERATORS: Final = (b"only", b"reversed", b"true", b"false", b"none")
_BLOCKS: Final = (b"for", b"macro", b"with")
_WITHOUT_NAMES: Final = (b"block", b"endblock", b"load")
_LONGEST_GLUE: Final = 400
_MOST_BOUND: Final = 50


def translate(path: str, source: bytes) -> Translation:
    template = _Template(source)
    template.out.add(b"__template__(%a)\n" % f"/{path}".rpartition("/templates/")[2])
    for found in _TAG.finditer(source):
        if found["prose"]:
            template.out.prose.append(found.span())
        elif found["tag"]:
            template.tag(found)
        elif found["echo"]:
            template.expressions(found.span("echo"))
    return template.out


class _Template:
    def __init__(self, source: bytes) -> None:
        self.out = Translation(source)
        self._source = source
        self._scopes: list[dict[bytes, bytes]] = [{}]
        """In each open block, the glue that stands for each name that tags have bound."""

    def tag(self, found: re.Match[bytes]) -> None:
        name, span, rest = found["tag"], found.span("rest"), found["rest"]
        self.out.add(b"__tag__('", found.span("tag"), b"')\n")
        if name not in _WITHOUT_NAMES:
            self.expressions(span)
        bound = self._bound(name, rest)
        if name in (b"extends", b"include", b"url") and (
            first := _FIRST_STRING.match(self._source, *span)
        ):
            self.out.copy(
                found.span("tag"), spelling=b"url_for" if name == b"url" else b"__include__"
            )
            passed = {} if name == b"url" else self._scopes[-1] | bound
            given = [b", %b=%b" % pair for pair in passed.items() if _is_name(pair[0])]
            self.out.add(b"(", first.span(1), *given, b")\n")
        if name in _BLOCKS:
            self._scopes.append(dict(self._scopes[-1]))
        elif name.removeprefix(b"end") in _BLOCKS and len(self._scopes) > 1:
            self._scopes.pop()
        if name != b"include" and len(self._scopes[-1]) < _MOST_BOUND:
            self._scopes[-1] |= dict(list(bound.items())[:_MOST_BOUND])

    def _bound(self, tag: bytes, rest: bytes) -> dict[bytes, bytes]:
        if tag == b"macro":
            return dict.fromkeys(_WORD.findall(rest), b"None")
        if tag == b"for" and (loop := _LOOP.match(rest)):
            names = _WORD.findall(loop[1])
            item = b"__item__(%b)" % self._glue(loop[2]) if len(names) == 1 else b"None"
            return dict.fromkeys(names, item)
        pairs = [(name, value if tag == b"with" else b"") for value, name in _AS.findall(rest)]
        pairs += _ASSIGNED.findall(rest) if tag in (b"include", b"set", b"with") else []
        return {name: self._glue(value) for name, value in pairs}

    def _glue(self, chain: bytes | None) -> bytes:
        """The value of a chain of names, with no region in it."""
        first, *names = (chain or b"").split(b".")
        if not first or not all(map(_is_name, names)):
            return b"None"
        glue = self._scopes[-1].get(first) or b"__context__('%b')" % first
        for name in names:
            glue = b"__value__(%b.%b)" % (glue, name)
        return glue if len(glue) < _LONGEST_GLUE else b"None"

    def expressions(self, span: Span) -> None:
        out = self.out
        for token in _TOKEN.finditer(self._source, *span):
            if token["link"]:
                out.add(token.span("link"), b"(", token.span("route"), b")\n")
            elif token["filter"]:
                out.add(b"__filter__('", token.span("filter"), b"')\n")
            elif token["chain"] and _is_name(token["chain"]) and token["chain"] not in _OPERATORS:
                self._chain(token)

    def _chain(self, token: re.Match[bytes]) -> None:
        first, *members = _WORD.finditer(self._source, *token.span("chain"))
        if token["call"] and not members:
            self.out.add(b"__tag__('", first.span(), b"')\n")  # one of Jinja's global functions
            return
        self.out.others.append(first.start())
        if members and all(_is_name(each[0]) for each in members):
            self.out.add(b"__value__(" * (len(members) - 1), b"(", self._glue(first[0]), b")")
            for each in members:
                self.out.add(b".", each.span(), b")" if each is not members[-1] else b"")
            self.out.add(b"()\n" if token["call"] else b"\n")


def _is_name(word: bytes) -> bool:
    return not keyword.iskeyword(word.decode()) and not word[:1].isdigit()
