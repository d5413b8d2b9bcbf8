"""The operations that Java's front end records and its rules evaluate."""

from typing import Final

from brevi.graph.expressions import TRANSPARENT, Opcode

RESULT: Final = Opcode(b"result")  # the result type that is expected of a lambda
REFERENCE: Final = Opcode(b"reference")  # `A::b`, and a stand-in for when `b` is not found
JOIN: Final = Opcode(b"join")  # the common type of a union's options
ARITHMETIC: Final = Opcode(b"arithmetic")  # two operands, with the operator in `detail`
ITERATE: Final = Opcode(b"iterate")  # an element of an array or an `Iterable`
COMPONENT: Final = Opcode(b"component")  # a record's component at the position in `detail`
COLLECT: Final = Opcode(b"collect")  # a call of `collect`, and the stream that it is called on
THIS: Final = Opcode(b"this")  # `Outer.this`
SUPER: Final = Opcode(b"super")  # `Outer.super` or `Interface.super`
CASE: Final = Opcode(b"case")  # a label as a name in scope, and the subject; `detail` has the name
CAPTURED: Final = Opcode(b"captured")  # a local, unless these inner classes inherit its name
LINK: Final = Opcode(b"link")  # Javadoc's `#name`: the field, or else the only method
ACCESSED: Final = Opcode(b"accessed")  # the field behind a generated getter or setter

EVIDENCE: Final = {
    RESULT: "return-type",
    ITERATE: "element",
    COLLECT: TRANSPARENT,
    CAPTURED: TRANSPARENT,
}
