"""The operations that Swift's front end records and its rules evaluate."""

from typing import Final

from brevi.graph.expressions import TRANSPARENT, Opcode

# Expected types.
EXPECTED: Final = Opcode("expected")  # the type that is expected of a placeholder
PART: Final = Opcode(
    "part"
)  # a collection's "element", "key" or "value", or a tuple's item, by `detail`
RESULT: Final = Opcode("result")  # the result that is expected of a closure
PARAMETER: Final = Opcode(
    "parameter"
)  # a closure's parameter at `detail`, or that item of its one tuple
RETURNING: Final = Opcode(
    "returning"
)  # a callee's context, then the type that is stated for its result

# Values.
LITERAL: Final = Opcode("literal")  # a collection literal, which may become another type
OPTIONAL: Final = Opcode("optional")
UNWRAP: Final = Opcode("unwrap")
COALESCE: Final = Opcode("coalesce")  # `a ?? b`
ARITHMETIC: Final = Opcode("arithmetic")  # a standard operator, in `detail`
INFIX: Final = Opcode("infix")  # a custom operator, in `detail`
JOIN: Final = Opcode("join")  # the common type of several values
ITERATE: Final = Opcode("iterate")
UNPACK: Final = Opcode("unpack")  # a tuple's item at `detail`
PAYLOAD: Final = Opcode("payload")  # the associated values of the enum case in `detail`

# Types.
INSTANCE: Final = Opcode("instance")  # an instance of a type
RETURNED: Final = Opcode("returned")  # the result of a function type
AS_TYPE: Final = Opcode("as type")  # `[Item]`, which was parsed as a literal, as a type
ENUM_OF: Final = Opcode("enum of")  # the enum, if the operand is one of its cases
IF_EXTERNAL: Final = Opcode("if external")  # an extended type, if it is not the project's
IF_PROTOCOL: Final = Opcode("if protocol")  # an extended type, if it is a protocol
ASSOCIATED: Final = Opcode("associated")  # the associated type in `detail`

EVIDENCE: Final = {
    RESULT: "return-type",
    ITERATE: "element",
    UNPACK: "element",
    UNWRAP: TRANSPARENT,
    PARAMETER: TRANSPARENT,
}
