"""The operations that C#'s front end records and its rules evaluate."""

from typing import Final

from brevi.graph.expressions import TRANSPARENT, Opcode

TARGET: Final = Opcode(b"target")  # a target-typed value: `new()`, `default`, `[]` or `out var`
RESULT: Final = Opcode(b"result")  # the result type that is expected of a lambda
GROUP: Final = Opcode(b"group")  # the overload in a method group that suits a delegate type
INVOKED: Final = Opcode(b"invoked")  # what calling a delegate runs
QUALIFIED: Final = Opcode(b"qualified")  # a name under `System.`, with its type name in `detail`
ATTRIBUTE: Final = Opcode(b"attribute")  # the two classes that `[A]` may mean: `AAttribute`, or `A`
VARIABLE: Final = Opcode(b"variable")  # the type of a `var` that is given a literal or a name
JOIN: Final = Opcode(b"join")  # the common type of the operands
NULLABLE: Final = Opcode(b"nullable")  # `T?`
NON_NULL: Final = Opcode(b"non-null")  # a type without its `?`
TASK: Final = Opcode(b"task")  # the task that an async lambda returns
AWAIT: Final = Opcode(b"await")
ITERATE: Final = Opcode(b"iterate")  # an element of a collection
INDEX: Final = Opcode(b"index")  # `a[i, j]`
UNPACK: Final = Opcode(b"unpack")  # a deconstructed part, with "position/count" in `detail`
ARITHMETIC: Final = Opcode(b"arithmetic")  # two operands, with the operator in `detail`
IMPLIED: Final = Opcode(b"implied")  # the member in `detail` that syntax calls, with its operands
ARGUMENT: Final = Opcode(b"argument")  # the property of a record that a named argument sets
EITHER: Final = Opcode(b"either")  # `Name<T>` as a value: the type, or else the method
QUALIFIER: Final = Opcode(b"qualifier")  # a name before a dot, with the member's name in `detail`

EVIDENCE: Final = {
    RESULT: "return-type",
    AWAIT: TRANSPARENT,
    **dict.fromkeys((ITERATE, INDEX, UNPACK), "element"),
}
