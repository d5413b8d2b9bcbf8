"""Reads the comment above a definition: its first line, and the types in its YARD tags."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import ClassOf, Ref
from brevi.graph.languages.comments import comment_lines, first_line, split_outside_brackets

if TYPE_CHECKING:
    from brevi.graph.languages.ruby.extract import Ruby

TYPE: Final = re.compile(r"((?:::)?[A-Z]\w*(?:::[A-Z]\w*)*)(?:[<{](.*)[>}])?")
RETURN: Final = "@return"
_TAG: Final = re.compile(
    r"^[ \t]*#+ ?@(param|return|yieldparam) +(?:[*&]*(\w+):? +)?\[([^\]\n]{1,200})\](?: +(\w+))?",
    re.MULTILINE,
)
_NOT_PROSE: Final = re.compile(
    r"^[ \t#]*(?:@\w|:\w+:|rubocop:|frozen_string_literal:|typed:|!/|-\*-).*", re.MULTILINE
)


def comment_above(source: bytes, start: int) -> str:
    begin, end = comment_lines(source, start, b"#")
    return source[begin:end].decode("utf-8", "ignore")


def summary(comment: str) -> str:
    return first_line(_NOT_PROSE.sub("", comment), " \t#") if comment else ""


def tags(comment: str) -> dict[str, str]:
    """Types by a parameter's name, by `RETURN`, and by `@0`, `@1`... for what is yielded."""
    found: dict[str, str] = {}
    yielded = 0
    for tag, before, types, after in _TAG.findall(comment) if "@" in comment else ():
        if tag == "yieldparam":
            found[f"@{yielded}"] = types
            yielded += 1
        else:
            found[RETURN if tag == "return" else before or after] = types
    return found


def _alternatives(types: str) -> list[str]:
    return split_outside_brackets(types.replace("=>", ",").replace(" ", ""), ",")


def stated_type(rb: Ruby, types: str) -> Ref:
    """A value of one of the types that a YARD tag lists."""
    found: list[Ref] = []
    for each in _alternatives(types):
        match = TYPE.fullmatch(each)
        if each == "self":
            found.append(rb.context.this)
        elif match and match[2] and match[1] == "Class":
            found.append(rb.ref(ClassOf(stated_type(rb, match[2]))))
        elif match and match[2] and match[1] == "Hash":
            key, *values = [stated_type(rb, part) for part in _alternatives(match[2])]
            found.append(rb.container("Hash", key, rb.union(values)))
        elif match and match[2] and match[1] in ("Array", "Set", "Enumerable", "Enumerator"):
            found.append(rb.container("Array", stated_type(rb, match[2])))
        elif match and match[1] not in ("Object", "Class", "Array", "Hash"):
            found.append(rb.instance(rb.constant_path(match[1])))
    return rb.union(found)
