"""Defines what resolution learns about the names that one file writes, and how that is stored.

A *use* is a name that is bound to a symbol of the project. A name that is bound to anything else,
such as a local or a library's function, is an *other*. An *unknown member* follows a receiver
whose type is not known. Any name that is none of these three is unsettled, so a front end that
overlooks a name costs a line of noise, and never a use.

    def close(till, cart: Cart):      `Cart` is a use, in the role TYPE
        till.paid = cart.total        `till` and `cart` are others, `paid` is an unknown member,
                                      and `total` is a use, in the role READ
"""

from __future__ import annotations

from typing import Final, NamedTuple, TypeAlias

Positions: TypeAlias = list[int]
"""A line, then a column, for each name. Lines count from 1, and columns count bytes from 0."""

UseRow: TypeAlias = tuple[int, int, int, int, int, str]
"""The line, the column, the role, the ids of the enclosing symbol and the target, the evidence."""


LOOKUP: Final = "lookup"
"""The evidence of a name that may be only part of a word, as `owner` is of `owner__name`."""


class Role:
    """What a place does with the name that it writes."""

    NONE: Final = 0
    """The site writes no name, or its name has a site of its own."""
    CALL: Final = 1
    READ: Final = 2
    WRITE: Final = 3
    TYPE: Final = 4
    INHERIT: Final = 5
    IMPORT: Final = 6
    OVERRIDE: Final = 7
    IMPLICIT: Final = 8
    STRING: Final = 9
    CALL_OF_LOCAL: Final = 10
    """Only a site has this. It calls what a local holds, and reads no variable that held it."""
    AMBIGUOUS: Final = 11
    """Only a site has this. It reads a variable, writes a field or names a type, as it resolves."""


ROLE_NAMES: Final = (
    "",
    *("call", "read", "write", "type", "inherit", "import", "override", "implicit", "string"),
)


class FileUses(NamedTuple):
    uses: list[UseRow]
    others: Positions
    unknown_members: Positions


def compress(found: FileUses) -> bytes:
    from msgspec import msgpack  # Not at the top, because most queries read no uses.

    from brevi.graph import blobs

    return blobs.compress(msgpack.encode(found))


def decompress(compressed: bytes) -> FileUses:
    from msgspec import msgpack

    from brevi.graph import blobs

    return msgpack.decode(blobs.decompress(compressed), type=FileUses)
