"""Parses PHPDoc: a comment's tags, and the types in them."""

from __future__ import annotations

import re
from collections.abc import Iterator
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
_CLASS: Final = re.compile(r"\\|[A-Z]|\w+(?:\\|::)")
_TYPED_TAG: Final = re.compile(
    rb"@(?:phpstan-|psalm-)?(?:param|return|var|throws|property[\w-]*+|mixin|method"
    rb"|(?:template-)?(?:extends|implements)|use|template[\w-]*+ \w++ (?:of|as)|type \w++(?: =)?)"
    rb"[ \t]++(?=[^\n]*[A-Z{<])"
)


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


def type_names(comment: bytes) -> Iterator[tuple[str, int, int]]:
    """Each class that a comment's tags name, with its line from 0 and its offset in that line."""
    text = ""
    line = position = 0
    for tag in _TYPED_TAG.finditer(comment):
        # A margin becomes spaces, and a byte one character, so that offsets stay as they are.
        text = text or _MARGIN.sub(lambda found: found[0][:-1] + " ", comment.decode("latin-1"))
        end = text.find("@", tag.end())
        reader = Reader(text[tag.end() : end if end >= 0 else len(text)])
        reader.type()
        for name, offset in reader.names:
            line += text.count("\n", position, tag.end() + offset)
            position = tag.end() + offset
            yield name, line, position - text.rfind("\n", 0, position) - 1


class Reader:
    """Reads types from the start of a text. Text that is not a type reads as `mixed`."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._end = 0
        self._depth = 0
        self._is_spaced = False
        self.token = ""
        self.names: list[tuple[str, int]] = []
        """The names of the types that were read, each with its offset."""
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
        start, name = self._end - len(self.token), self.take()
        if _CLASS.match(name):
            self.names.append((name, start))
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
            first, key, named = self.token, str(len(items)), len(self.names)
            item = self.type()
            self.accept("?")
            if self.accept(":"):
                del self.names[named:]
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
