"""The operations that Java's front end records and its rules evaluate."""

from typing import Final

from brevi.graph.expressions import TRANSPARENT, Opcode

RESULT: Final = Opcode("result")  # the result type that is expected of a lambda
REFERENCE: Final = Opcode("reference")  # `A::b`, and a stand-in for when `b` is not found
JOIN: Final = Opcode("join")  # the common type of a union's options
ARITHMETIC: Final = Opcode("arithmetic")  # two operands, with the operator in `detail`
ITERATE: Final = Opcode("iterate")  # an element of an array or an `Iterable`
COMPONENT: Final = Opcode("component")  # a record's component at the position in `detail`
COLLECT: Final = Opcode("collect")  # a call of `collect`, and the stream that it is called on
THIS: Final = Opcode("this")  # `Outer.this`
SUPER: Final = Opcode("super")  # `Outer.super` or `Interface.super`

EVIDENCE: Final = {RESULT: "return-type", ITERATE: "element", COLLECT: TRANSPARENT}
