"""The operations that Ruby's front end records and its rules evaluate."""

from typing import Final

from brevi.graph.expressions import Opcode

LIBRARY: Final = Opcode(b"library")
"""An instance of the core class in `detail`, with the types that it holds."""
UNKNOWN: Final = Opcode(b"unknown")  # the value of `yield`
RECORD: Final = Opcode(b"record")  # a hash literal, with its keys in `detail`, one a line
RESULT: Final = Opcode(b"result")
"""A call's result: its method, its block's value, its first argument; a key in `detail`."""
NEW: Final = Opcode(b"new")  # the same, for a call of `new`
YIELDS: Final = Opcode(b"yields")  # the arguments that a call gives its block, as a union of tuples
SELF: Final = Opcode(b"self")  # `self` in a call's block, given `self` around it
YIELDED: Final = Opcode(b"yielded")  # a block's parameter, at the position in `detail`
PASSED: Final = Opcode(b"passed")
"""A method's parameter, from its class, its default and, for flow, itself; `detail` names it."""
FIELD: Final = Opcode(b"field")  # the instance variable in `detail`
ATTRIBUTE: Final = Opcode(b"attribute")  # the accessors of the instance variable in `detail`
KEYWORD: Final = Opcode(b"keyword")  # the member of a struct that `new` is given under `detail`
ITERATE: Final = Opcode(b"iterate")  # an item of a collection
UNPACK: Final = Opcode(b"unpack")  # the item at the position in `detail`
FILL: Final = Opcode(b"fill")
"""A collection after it is given an item, under the literal key in `detail`."""
ALIAS: Final = Opcode(b"alias")  # the method in `detail`, which an alias names
ASSIGN: Final = Opcode(b"assign")
"""The type that YARD states if that is known, else the inferred type."""

EVIDENCE: Final = {
    RESULT: "return-type",
    NEW: "constructor",
    FIELD: "field",
    YIELDED: "lambda-parameter",
    PASSED: "assignment",
    SELF: "self",
    ASSIGN: "annotation",
    ITERATE: "element",
    UNPACK: "element",
}
