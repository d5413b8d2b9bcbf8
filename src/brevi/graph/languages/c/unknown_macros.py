"""Replaces unknown macros with spaces so that the file parses.

The macros are defined in other files, so they are recognised by position: an extra word in a
declaration, a word after a parameter list, or a call with no semicolon after it.

    API_EXPORT int parse(char *text) NONNULL(1);     becomes     int parse(char *text);
"""

from __future__ import annotations

import re
from typing import Final, NamedTuple

from brevi.graph.languages.c import macro_patterns as patterns
from brevi.graph.languages.c import words
from brevi.graph.syntax.lexicon import SPACES

_HEADING_LIMIT: Final = 2000


class Heading(NamedTuple):
    """The offsets of a function's heading, of its name, and of the brackets of its parameters."""

    start: int
    name: int
    opener: int
    end: int


class MacroBlanker:
    def __init__(self, text: bytearray, code: bytearray, *, cplusplus: bool) -> None:
        self.text = text
        self.code = code
        """The text with comments and strings masked."""
        self.cplusplus = cplusplus
        self.keywords = words.CPP_KEYWORDS if cplusplus else words.KEYWORDS
        self.skipped: list[tuple[int, int]] = []
        self.headings: dict[int, Heading] = {}

    def run(self) -> None:
        for found in patterns.EXTENSION.finditer(bytes(self.code)):
            self._blank(found.start(), found.end())
        for found in patterns.QUALIFIER.finditer(bytes(self.code)):
            self._blank(*found.span(found.lastindex or 0))
        if self.cplusplus:
            for pattern in (patterns.BEFORE_CLASS_NAME, patterns.BEFORE_GLOBAL_NAME):
                for found in pattern.finditer(bytes(self.code)):
                    self._blank(*found.span(1))
        code = bytes(self.code)
        position = 0
        for start, end, is_list in bodies(code):
            if not (is_list or self.cplusplus):
                self._heading(code, position, start)
            self._declarations(bytes(self.code[position : start + 1]), position)
            if is_list:
                self._items(code, start, end)
            else:
                self._statements(code, start, end + 1)
            position = end
        self._declarations(code[position:], position)
        code = bytes(self.code)
        for run in patterns.RUN.finditer(code):
            self._extra_words(code, run)

    def _blank(self, start: int, end: int) -> None:
        self.text[start:end] = self.code[start:end] = self.text[start:end].translate(SPACES)

    def _skip(self, start: int, end: int) -> None:
        self._blank(start, end)
        self.skipped.append((start, end))

    # Outside functions

    def _heading(self, code: bytes, start: int, brace: int) -> None:
        """Blank K&R parameter declarations, and the whole heading if it has no return type."""
        end = brace
        if code[start:brace].rstrip().endswith(b";"):
            old = list(patterns.OLD_HEADING.finditer(code, start, brace))
            if not old:
                return
            end = old[-1].end()
            self._blank(end, brace)
        start = max(start, code.rfind(b";", start, end))
        start += max(len(code[start:end].rstrip()) - _HEADING_LIMIT, 0)
        found = patterns.UNTYPED.search(code[start:end])
        if found is None or found["name"] in self.keywords:
            return
        if patterns.WRAPPED.match(found["list"]):
            return
        before = code[start : start + found.start("all")].split()[-1:]
        if not before or before[0][-1] in b";})" or patterns.IS_MACRO.match(before[0]):
            offsets = found.start("all"), found.start("name"), *found.span("list")
            heading = self.headings[brace] = Heading(*[start + each for each in offsets])
            self._blank(heading.start, heading.end)

    def _declarations(self, code: bytes, start: int) -> None:
        """Blank the macros in the code between two bodies, which begins at `start`."""
        if not self.cplusplus:
            self._unwrap(code, start)
            code = bytes(self.code[start : start + len(code)])
        for first in (0, *[each.end() for each in patterns.ITEM_END.finditer(code)]):
            position = first
            while (item := patterns.ITEM.match(code, position)) and self._leading_word(
                code, item, start
            ):
                position = item.end()
        code = bytes(self.code[start : start + len(code)])
        for found in patterns.TRAILER.finditer(code):
            self._blank(start + found.start(1), start + found.end(1))
        for found in patterns.FIELD_TRAILER.finditer(code):
            before = code[max(found.start() - 80, 0) : found.start()].split()[-1:]
            is_named = before and before[0][-1] not in b";{}:" and before[0] not in words.SPECIFIERS
            if is_named and found[1] not in self.keywords and before[0] not in words.TAGS:
                self._blank(start + found.start(2), start + found.end(2))

    def _unwrap(self, code: bytes, start: int) -> None:
        """Turn `int (f)(void)`, `int cold(1) f(void)` and `int f P((void))` into `int f(void)`."""
        for found in patterns.BRACKETED_NAME.finditer(code):
            before = code[code.rfind(b";", 0, found.start()) + 1 : found.start(1)]
            word = re.search(rb"\w*\Z", before[-80:].rstrip())
            is_invoked = word and before[-1:] not in b" \t\n" and patterns.IS_MACRO.match(word[0])
            if b"=" not in before and b"[" not in before and not is_invoked:
                self._blank(start + found.start(1), start + found.start(2))
                self._blank(start + found.end(2), start + found.end(1))
        for found in patterns.ATTRIBUTE.finditer(code):
            before = code[code.rfind(b";", 0, found.start()) + 1 : found.start(1)][-_HEADING_LIMIT:]
            if b"=" not in before and b"[" not in before:
                self._blank(start + found.start(1), start + found.end(1))
        for found in patterns.WRAPPED_PARAMETERS.finditer(code) if b"((" in code else ():
            self._blank(start + found.start(1), start + found.end(1))
            self._blank(start + found.start(2), start + found.end(2))

    def _items(self, code: bytes, start: int, end: int) -> None:
        """Blank the macros that expand to list items and bring their own commas."""
        for separator in patterns.SEPARATOR.finditer(code, start, end):
            position = separator.end()
            while found := patterns.LOOSE_ITEM.match(code, position, end):
                self._skip(*found.span(1))
                position = found.end()

    def _leading_word(self, code: bytes, item: re.Match[bytes], offset: int) -> bool:
        """Blank a macro that starts a declaration. Return whether to check the next word too."""
        name, start, end = item[1], item.start(1), item.end()
        if name in self.keywords:
            return name in words.SPECIFIERS and not item[2]
        following = patterns.WORD.match(code, end)
        word = following[0] if following else b""
        breaks = item[3].count(b"\n")
        closes = code[end : end + 1] in (b"}", b"", b"~")
        is_macro = bool(patterns.IS_MACRO.match(name))
        if not item[2]:
            is_alone = closes or word in words.OPENERS or breaks > 1
            if (
                breaks
                and patterns.IS_MACRO.match(word)
                and (second := patterns.ITEM.match(code, end))
            ):
                stands = second[2] is not None or b"\n" in second[3]
                is_alone = is_alone or (stands and not code.startswith(b"{", second.end()))
            elif not self.cplusplus:
                trails = bool(word) and code[start - 2 : start] == b"} " and not breaks
                is_alone = is_alone or trails or bool(breaks and code.startswith(b"{", end))
            if is_macro and is_alone:
                self._blank(offset + start, offset + end)
            return is_macro and is_alone
        if (self.cplusplus and not is_macro) or item[2].lstrip(b" (").startswith(b"*"):
            return False
        if patterns.WRAPPED.match(item[2]) and is_macro:  # `DEPRECATED(int f(void))`
            self._blank(offset + start, offset + code.index(b"(", start) + 1)
            self._blank(offset + item.end(2) - 1, offset + item.end(2))
            return False
        declarator = patterns.DECLARATOR.match(code, end)
        if (
            declarator
            and declarator[1] not in self.keywords
            and declarator[1] != name
            and (not breaks or (breaks == 1 and not patterns.IS_MACRO.match(declarator[1])))
        ):
            if patterns.TYPE.match(item[2]) and declarator[0].endswith(
                b"("
            ):  # `EXPORT(int) f(void)`
                self._blank(offset + start, offset + code.index(b"(", start) + 1)
                self._blank(offset + item.end(2) - 1, offset + item.end(2))
            else:  # `LIST_HEAD(a, b) list;`
                self._blank(offset + item.start(2), offset + item.end(2))
            return False
        if code.startswith(b";", end) and not self.cplusplus:
            self._skip(offset + start, offset + end + 1)
        elif closes or (word and word not in (b"const", b"noexcept", b"override")):
            self._skip(offset + start, offset + end)
            return True
        return False

    # Inside functions

    def _statements(self, code: bytes, start: int, end: int) -> None:
        """Add a semicolon after each macro that stands for a statement or a loop's heading."""
        for found in patterns.STATEMENT.finditer(code, start, end):
            name = found[1]
            if name in self.keywords:
                continue
            is_macro = patterns.IS_MACRO.match(name)
            if found[2] is None:
                if is_macro and code[found.start()] != ord(")") and not self._is_item(code, found):
                    position = found.start(1)
                    while alone := patterns.LONE_MACRO.match(code, position, end):
                        self._blank(*alone.span(1))
                        position = alone.end()
            elif (
                self.cplusplus
                and patterns.LOOP.search(name)
                and (each := patterns.EACH.match(found[2]))
            ):
                self._range_for(found.span(1), found.start(2) + each.end() - 1)
            elif is_macro or not self.cplusplus or patterns.LOOP.search(name):
                after = found.end(2)
                following = patterns.ITEM.match(code, after)
                if following and following[1] == b"else":
                    self._terminate(after)
                elif code[after : after + 200].lstrip().startswith(b"}") and self._is_item(
                    code, found
                ):
                    continue
                elif not self._terminate(after):
                    self._skip(found.start(1), after)

    def _range_for(self, name: tuple[int, int], comma: int) -> None:
        """Turn `foreach (T item, items)` into `for (T item : items)`."""
        self.text[slice(*name)] = self.code[slice(*name)] = b"for".ljust(name[1] - name[0])
        self.text[comma] = self.code[comma] = ord(":")

    def _is_item(self, code: bytes, found: re.Match[bytes]) -> bool:
        """Whether what looks like a statement may be the only item of an initialiser."""
        if code[found.start()] not in b"{:":
            return False
        end = max(found.end(1), found.end(2))
        follows_heading = code[max(found.start() - 80, 0) : found.start()].rstrip().endswith(b")")
        if follows_heading and b"\n" in found[0]:
            return False
        return code[end : end + 200].lstrip().startswith(b"}")

    def _terminate(self, position: int) -> bool:
        """Write a semicolon over the first space from a position on, if no code comes before it."""
        while self.text[position] == ord("\n"):
            position += 1
        if self.text[position] not in b" \t":
            return False
        self.text[position] = self.code[position] = ord(";")
        return True

    # Anywhere

    def _extra_words(self, code: bytes, run: re.Match[bytes]) -> None:
        """A declaration has one type and one name. Any other word in it is a macro."""
        listed = patterns.WORD.findall(run[0])
        plain = [each for each in listed if each not in self.keywords]
        if not plain:
            return
        after = code[run.end() : run.end() + 80].lstrip()[:1]
        is_unnamed = after == b"*"
        allowed = (1 if after == b"<" or not words.TYPES.isdisjoint(listed) else 2) - is_unnamed
        if b"operator" in listed:
            allowed -= 1
            del plain[
                len([each for each in listed[: listed.index(b"operator")] if each in plain]) :
            ]
        elif not words.TAGS.isdisjoint(listed) and after in (b"{", b":"):
            allowed = 1 if after == b"{" or self.cplusplus else 2
        elif listed[-1] in words.TYPES and after == b"(":
            allowed = 0  # the name is in the brackets, as that of a pointer to a function is
        if len(plain) <= max(allowed, 0) or not words.OPERATIVE.isdisjoint(listed):
            return
        if not re.search(rb"\w\s+\w", run[0]):
            return
        found = [
            each
            for each in patterns.WORD.finditer(code, run.start(), run.end())
            if each[0] in plain
        ]
        if after in (b"(", b"<") and b"operator" not in listed and listed[-1] in plain:
            found.pop()
        found.sort(key=lambda each: (not patterns.IS_MACRO.match(each[0]), b"_" not in each[0]))
        for word in found[: len(plain) - allowed]:
            if patterns.IS_MACRO.match(word[0]) or not self.cplusplus:
                self._blank(word.start(), word.end())


def bodies(code: bytes) -> list[tuple[int, int, bool]]:
    """The spans of the outermost function bodies and lists, each with whether it is a list."""
    found: list[tuple[int, int, bool]] = []
    depth = start = previous = 0
    is_list = False
    for brace in patterns.BRACE.finditer(code):
        position = brace.start()
        if code[position] == ord("}"):
            if depth == 1:
                found.append((start, position, is_list))
            depth = max(depth - 1, 0)
        elif depth:
            depth += 1
        else:
            heading = code[
                max(previous, code.rfind(b";", previous, position), position - 1000) : position
            ]
            is_list = bool(patterns.LIST.search(heading))
            if is_list or not patterns.SCOPE.search(heading):
                depth, start = 1, position
        previous = position
    return found
