"""The comment above a definition: its first line, and the types that its YARD tags state."""

from __future__ import annotations

import re
from typing import Final

from brevi.graph.languages.comments import first_line

RETURN: Final = "@return"
_TAG: Final = re.compile(
    r"^[ \t]*#+ ?@(param|return|yieldparam) +(?:[*&]*(\w+):? +)?\[([^\]\n]{1,200})\](?: +(\w+))?",
    re.MULTILINE,
)
_NOT_PROSE: Final = re.compile(
    r"^[ \t#]*(?:@\w|:\w+:|rubocop:|frozen_string_literal:|typed:|!/|-\*-).*", re.MULTILINE
)


def comment_above(source: bytes, start: int) -> str:
    end = begin = source.rfind(b"\n", 0, start) + 1
    while begin:
        previous = source.rfind(b"\n", 0, begin - 1) + 1
        if not source[previous:begin].lstrip().startswith(b"#"):
            break
        begin = previous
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


def alternatives(types: str) -> list[str]:
    """Split a list of types at the commas and arrows outside brackets."""
    found = [""]
    depth = 0
    for character in types.replace("=>", ","):
        depth += (character in "<{(") - (character in ">})")
        if character == "," and not depth:
            found.append("")
        elif character != " ":
            found[-1] += character
    return found
