"""The operations that Swift's front end records and its rules evaluate."""

from typing import Final

from brevi.graph.expressions import TRANSPARENT, Opcode

# Expected types.
EXPECTED: Final = Opcode(b"expected")  # the type that is expected of a placeholder
PART: Final = Opcode(b"part")
"""A collection's "element", "key" or "value", or a tuple's item, by `detail`."""
RESULT: Final = Opcode(b"result")  # the result that is expected of a closure
PARAMETER: Final = Opcode(b"parameter")
"""A closure's parameter at `detail`, or that item of its one tuple."""
RETURNING: Final = Opcode(b"returning")
"""A callee's context, then the type that is stated for its result."""

# Values.
LITERAL: Final = Opcode(b"literal")  # a collection literal, which may become another type
OPTIONAL: Final = Opcode(b"optional")
UNWRAP: Final = Opcode(b"unwrap")
COALESCE: Final = Opcode(b"coalesce")  # `a ?? b`
ARITHMETIC: Final = Opcode(b"arithmetic")  # a standard operator, in `detail`
INFIX: Final = Opcode(b"infix")  # a custom operator, in `detail`
JOIN: Final = Opcode(b"join")  # the common type of several values
ITERATE: Final = Opcode(b"iterate")
UNPACK: Final = Opcode(b"unpack")  # a tuple's item at `detail`
PAYLOAD: Final = Opcode(b"payload")  # the associated values of the enum case in `detail`

# Names that only `denotation.py` reads.
LABEL: Final = Opcode(b"label")  # the label in `detail` of a call, which may name a field
SUBSCRIPT: Final = Opcode(b"subscript")  # the subscript that a call runs
OPERATOR: Final = Opcode(b"operator")  # the function that the operator in `detail` runs

# Types.
INSTANCE: Final = Opcode(b"instance")  # an instance of a type
RETURNED: Final = Opcode(b"returned")  # the result of a function type
AS_TYPE: Final = Opcode(b"as type")  # `[Item]`, which was parsed as a literal, as a type
ENUM_OF: Final = Opcode(b"enum of")  # the enum, if the operand is one of its cases
IF_EXTERNAL: Final = Opcode(b"if external")  # an extended type, if it is not the project's
IF_PROTOCOL: Final = Opcode(b"if protocol")  # an extended type, if it is a protocol
ASSOCIATED: Final = Opcode(b"associated")  # the associated type in `detail`

EVIDENCE: Final = {
    RESULT: "return-type",
    ITERATE: "element",
    UNPACK: "element",
    UNWRAP: TRANSPARENT,
    PARAMETER: TRANSPARENT,
}
