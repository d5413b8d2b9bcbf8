"""A name as its language or a stack trace writes it, against the dotted name in the index."""

from __future__ import annotations

import posixpath
import re
from typing import Final

from brevi.graph.queries.index import Node

_LONGEST: Final = 1_000  # The patterns take quadratic time on text that is no name.

# Applied in order. Each is a pattern, and what stands in its place.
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
    """Kotlin's callers leave out `Companion`, and Java's name the class made of a Kotlin file."""
    if node.language != "kotlin" or node.is_module:
        return False
    stem = posixpath.splitext(posixpath.basename(node.path))[0]
    facade = f"{stem[:1].upper()}{stem[1:]}Kt"
    if node.qualified == node.name and node.kind == "function":
        other = f"{facade}.{node.name}"
    else:
        other = node.qualified.replace(".Companion.", ".")
    return f".{node.module}.{other}".endswith(f".{text}")
