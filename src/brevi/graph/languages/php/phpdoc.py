"""Parses PHPDoc: a comment's tags, and the types in them."""

from __future__ import annotations

import re
from typing import Final, NamedTuple

UNION: Final = "|"
INTERSECTION: Final = "&"
SHAPE: Final = "{"
CALLABLE: Final = "("

_NESTING_LIMIT: Final = 24
_MARGIN: Final = re.compile(r"\n[ \t]*+\*")
_TAG: Final = re.compile(r"(?:^|(?<=\n))[ \t]*+@(phpstan-|psalm-)?([\w-]++)[ \t]*+")
_TOKEN: Final = re.compile(
    r"""\s*+(\$?[\w\\][\w\\-]*+(?:::[\w*]++)?|'[^'\n]*+'|"[^"\n]*+"|-?[\d.]*\d|\.\.\.|\[\]|\S|\Z)"""
)
_NAME: Final = re.compile(r"[^\W\d]|\\")


class Tag(NamedTuple):
    name: str
    text: str
    line: int
    """Counted from the comment's first, which is 0."""


class DocType(NamedTuple):
    """A name or one of this module's marks. A callable's last argument is its result."""

    name: str
    arguments: tuple[DocType, ...] = ()
    keys: tuple[str, ...] = ()


_MIXED: Final = DocType("mixed")


def tags(comment: str) -> list[Tag]:
    """The tags of a `/** */` comment. Those meant for analysers come last, so that they win."""
    if "@" not in comment:
        return []
    text = _MARGIN.sub("\n", comment[3:-2])
    found = list(_TAG.finditer(text))
    plain: list[Tag] = []
    precise: list[Tag] = []
    line = position = 0
    for index, each in enumerate(found):
        line += text.count("\n", position, each.start())
        position = each.start()
        end = found[index + 1].start() if index + 1 < len(found) else len(text)
        (precise if each[1] else plain).append(Tag(each[2], text[each.end() : end], line))
    return plain + precise


class Reader:
    """Reads types from the start of a text. Text that is not a type reads as `mixed`."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._end = 0
        self._depth = 0
        self._is_spaced = False
        self.token = ""
        self.take()

    def take(self) -> str:
        taken = self.token
        found = _TOKEN.match(self._text, self._end)
        assert found is not None
        self.token = found[1]
        self._is_spaced = found.start(1) > self._end
        self._end = found.end()
        return taken

    def accept(self, token: str) -> bool:
        return self.token == token and bool(self.take())

    def variable(self) -> str:
        """The parameter or property that is named next, if one is."""
        self.accept("&")
        self.accept("...")
        return self.take() if self.token.startswith("$") else ""

    def type(self) -> DocType:
        if self._depth > _NESTING_LIMIT:
            self.token, self._end = "", len(self._text)
            return _MIXED
        self._depth += 1
        options = [self._intersection()]
        while self.accept("|"):
            options.append(self._intersection())
        self._depth -= 1
        return options[0] if len(options) == 1 else DocType(UNION, tuple(options))

    def _intersection(self) -> DocType:
        found = [self._array()]
        while self.token == "&" and not self._text.startswith(("$", "."), self._end):
            self.take()
            found.append(self._array())
        return found[0] if len(found) == 1 else DocType(INTERSECTION, tuple(found))

    def _array(self) -> DocType:
        self.accept("?")
        item = self._atom()
        for _ in range(_NESTING_LIMIT):
            if not self.accept("[]"):
                break
            item = DocType("array", (item,))
        return item

    def _atom(self) -> DocType:
        name = self.take()
        if name == "(":
            return self._parenthesized()
        if name == "$this":
            return DocType("static")
        if name.startswith(("$", "*")) or "::" in name:
            return _MIXED
        if not _NAME.match(name):
            return DocType("scalar")
        if self._is_spaced:
            return DocType(name)
        if self.accept("<"):
            return DocType(name, self._list(">").arguments)
        if self.accept("{"):
            return self._list("}")
        if name.lower().endswith(("callable", "closure")) and self.accept("("):
            parameters = self._list(")").arguments
            return DocType(CALLABLE, (*parameters, self.type() if self.accept(":") else _MIXED))
        return DocType(name)

    def _parenthesized(self) -> DocType:
        """A conditional type is either of its outcomes."""
        inner = self.type()
        if self.accept("is"):
            self.accept("not")
            self.type()
            self.accept("?")
            outcome = self.type()
            self.accept(":")
            inner = DocType(UNION, (outcome, self.type()))
        self.accept(")")
        return inner

    def _list(self, closer: str) -> DocType:
        items: list[DocType] = []
        keys: list[str] = []
        while self.token not in (closer, "", "..."):
            if self.token in ("covariant", "contravariant"):
                self.take()
            first, key = self.token, str(len(items))
            item = self.type()
            self.accept("?")
            if self.accept(":"):
                key, item = first.strip("'\""), self.type()
            items.append(item)
            keys.append(key)
            self.variable()
            self.accept("=")
            if not self.accept(","):
                break
        self.accept("...")
        self.accept(closer)
        return DocType(SHAPE, tuple(items), tuple(keys))
