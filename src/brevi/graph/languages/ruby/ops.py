"""The operations that Ruby's front end records and its rules evaluate."""

from typing import Final

from brevi.graph.expressions import Opcode

LIBRARY: Final = Opcode(
    "library"
)  # an instance of the core class in `detail`, with the types that it holds
UNKNOWN: Final = Opcode("unknown")  # the value of `yield`
RECORD: Final = Opcode("record")  # a hash literal, with its keys in `detail`, one a line
RESULT: Final = Opcode(
    "result"
)  # a call's result: its method, its block's value, its first argument; a key in `detail`
NEW: Final = Opcode("new")  # the same, for a call of `new`
YIELDS: Final = Opcode("yields")  # the arguments that a call gives its block, as a union of tuples
SELF: Final = Opcode("self")  # `self` in a call's block, given `self` around it
YIELDED: Final = Opcode("yielded")  # a block's parameter, at the position in `detail`
PASSED: Final = Opcode(
    "passed"
)  # a method's parameter, from its class and its default; `detail` names it
FIELD: Final = Opcode("field")  # the instance variable in `detail`
ITERATE: Final = Opcode("iterate")  # an item of a collection
UNPACK: Final = Opcode("unpack")  # the item at the position in `detail`
FILL: Final = Opcode(
    "fill"
)  # a collection after it is given an item, under the literal key in `detail`
ALIAS: Final = Opcode("alias")  # the method in `detail`, which an alias names
ASSIGN: Final = Opcode(
    "assign"
)  # the type that YARD states if that is known, else the inferred type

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
