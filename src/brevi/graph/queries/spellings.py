"""Converts a name as a language or a stack trace writes it to the dotted form in the index."""

from __future__ import annotations

import re
from typing import Final

from brevi.graph.conventions.naming import naming_of
from brevi.graph.queries.index import Node

_LONGEST: Final = 1_000  # The patterns take quadratic time on long text.

# Each is a pattern and its replacement. They are applied in order.
_REWRITES: Final = (
    (r"^`(.+)`$", r"\1"),  # `adds an item`
    (r"\(\*?(\w+)(?:\[.*\])?\)\.", r"\1."),  # (*Server).Serve
    (r"^<(.+) as .+>(?=::\w+$)", r"\1"),  # <Till as Open>::open
    (r"(?<=[\w>])(?<!\boperator)\([^()]*\)$", ""),  # put(int), put(_:at:)
    (r"(?<=\w)(?<!\boperator)(?:::)?<.*?>(?=::|\.|$)|`\d+", ""),  # Box<int>, Cart`1
    (r"^(?:(?:crate|self|super)::)+|^::|^\\", ""),
    (r"(?<=\w)(?:::\$?|#|->|\\|[$+](?=[A-Z]))(?=[\w~])", "."),  # Outer$Inner, Cart+Line
)


def dotted(name: str) -> str:
    """Return the name with dots for separators, and with no root, type arguments or parameters."""
    if len(name) > _LONGEST:
        return name
    for pattern, replacement in _REWRITES:
        name = re.sub(pattern, replacement, name)
    return name


def is_named(node: Node, text: str) -> bool:
    return text in (node.name, node.label) or f".{node.full_name}".endswith(f".{text}")


def is_also_named(node: Node, text: str) -> bool:
    """Whether the text is the symbol's other spelling, in a language that has one."""
    respell = naming_of(node.language).other_spelling
    if respell is None or node.is_module:
        return False
    return f".{node.module}.{respell(node.path, node.kind, node.qualified)}".endswith(f".{text}")
