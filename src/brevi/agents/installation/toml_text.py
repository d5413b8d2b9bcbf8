"""Editing TOML.

tomlkit takes the comments below a table for part of it, and moves blank lines when a table comes
or goes. So a table or a key is first added or cut as text, and tomlkit does the rest. An edit
counts only if the standard parser then reads exactly the settings that were meant.
"""

from __future__ import annotations

import copy
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from brevi.agents.installation.documents import Document, Place, UnusableError, dotted, newline_of


class TomlText(Document):
    def __init__(self, text: str) -> None:
        self.text, self._newline = text, newline_of(text)
        try:
            self.value = _parsed(text)
        except RecursionError:
            raise UnusableError("is nested too deeply") from None
        except ValueError as error:
            raise UnusableError(f"is not valid TOML: {error}") from None

    def put(self, place: Place, value: object) -> None:
        meant = copy.deepcopy(self.value)
        _holder(meant, place)[place[-1]] = value
        self._accept(place, meant, self._with(place, value))

    def remove(self, place: Place) -> None:
        meant = copy.deepcopy(self.value)
        del _holder(meant, place)[place[-1]]
        self._accept(place, meant, self._without(place))

    def source(self, place: Place) -> str:
        try:
            return str(_holder(tomlkit.parse(self.text), place)[place[-1]].as_string())
        except TOMLKitError as error:
            raise UnusableError(f"{dotted(place)} cannot be edited: {error}") from None

    def put_source(self, place: Place, source: str) -> None:
        meant = copy.deepcopy(self.value)
        _holder(meant, place)[place[-1]] = TomlText(f"value = {source}").value["value"]
        self._accept(place, meant, self._with(place, tomlkit.value(source)))

    def _with(self, place: Place, value: object) -> Iterator[str]:
        text, newline = self.text, self._newline
        if isinstance(value, dict):
            table = f"[{dotted(place)}]\n{tomlkit.dumps(value)}".rstrip().replace("\n", newline)
            if text.endswith("\n") or not text:
                yield text + (text and newline) + table + newline
            else:
                yield text + newline * 2 + table
        if self.get(place) is None:
            members = _members(place, value)
            for brace in re.finditer(rf"{_key(place[-2:-1])}[ \t]*=[ \t]*\{{", text):
                yield from (text[: brace.end()] + each + text[brace.end() :] for each in members)
            for header in re.finditer(rf"\[[ \t]*{_key(place[:-1])}[ \t]*\][^\r\n]*", text):
                yield text[: header.end()] + newline + members[1] + text[header.end() :]
        document = tomlkit.parse(text)
        _holder(document, place)[place[-1]] = value
        yield document.as_string()

    def _without(self, place: Place) -> Iterator[str]:
        header = rf"^[ \t]*\[[ \t]*{_key(place)}[ \t]*(?:\.[^\]\n]*)?\][^\r\n]*"
        settings = r"(?:\r?\n(?:[ \t]*(?:#[^\r\n]*)?\r?\n)*+[ \t]*+[^\s\[#][^\r\n]*)*"
        table = re.compile(header + settings, re.MULTILINE)
        text = self.text
        for found in reversed(list(table.finditer(text))):
            before, after = text[: found.start()], text[found.end() :]
            if not _is_valid(before):
                continue  # These lines are inside a string.
            before = re.sub(r"(?<=\n)\r?\n\Z", "", before)
            text = before + after.partition("\n")[2] if after else re.sub(r"\r?\n\Z", "", before)
        yield text
        first, only = _members(place, self.get(place))
        for member in (self._newline + only, first, only):
            yield self.text.replace(member, "", 1)
        document = tomlkit.parse(self.text)
        del _holder(document, place)[place[-1]]
        yield document.as_string()

    def _accept(self, place: Place, meant: dict[str, Any], candidates: Iterator[str]) -> None:
        with suppress(TOMLKitError):
            for text in candidates:
                with suppress(ValueError):
                    value = _parsed(text)
                    # A table that no header names goes with its last member.
                    read = copy.deepcopy(value)
                    _holder(read, place)
                    if read == meant:
                        self.text, self.value = text, value
                        return
        raise UnusableError(f"{dotted(place)} cannot be edited without changing other settings")


def _parsed(text: str) -> dict[str, Any]:
    # Compare as text, so that `nan` equals itself.
    return tomllib.loads(text, parse_float=str)


def _is_valid(text: str) -> bool:
    try:
        _parsed(text)
    except ValueError:
        return False
    return True


def _holder(top: Any, place: Place) -> Any:
    for key in place[:-1]:
        top = top.setdefault(key, {})
    return top


def _key(place: Place) -> str:
    return r"[ \t]*\.[ \t]*".join(rf"""["']?{re.escape(str(key))}["']?""" for key in place)


def _members(place: Place, value: object) -> tuple[str, str]:
    """Return a member's text as the first of several in an inline table, and as the only one."""
    if isinstance(value, dict):
        item = tomlkit.inline_table()
        item.update(value)
        value = item
    member = f"{place[-1]} = {tomlkit.item(value).as_string()}"
    return f"{member}, ", member
