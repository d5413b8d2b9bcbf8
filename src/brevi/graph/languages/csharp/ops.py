"""The operations that C#'s front end records and its rules evaluate."""

from typing import Final

from brevi.graph.expressions import TRANSPARENT, Opcode

TARGET: Final = Opcode("target")  # a target-typed value: `new()`, `default`, `[]` or `out var`
RESULT: Final = Opcode("result")  # the result type that is expected of a lambda
GROUP: Final = Opcode("group")  # the overload in a method group that suits a delegate type
INVOKED: Final = Opcode("invoked")  # what calling a delegate runs
QUALIFIED: Final = Opcode("qualified")  # a name under `System.`, with its type name in `detail`
ATTRIBUTE: Final = Opcode("attribute")  # the two classes that `[A]` may mean: `AAttribute`, or `A`
VARIABLE: Final = Opcode("variable")  # the type of a `var` that is given a literal or a name
JOIN: Final = Opcode("join")  # the common type of the operands
NULLABLE: Final = Opcode("nullable")  # `T?`
NON_NULL: Final = Opcode("non-null")  # a type without its `?`
TASK: Final = Opcode("task")  # the task that an async lambda returns
AWAIT: Final = Opcode("await")
ITERATE: Final = Opcode("iterate")  # an element of a collection
INDEX: Final = Opcode("index")  # `a[i, j]`
UNPACK: Final = Opcode("unpack")  # a deconstructed part, with "position/count" in `detail`
ARITHMETIC: Final = Opcode("arithmetic")  # two operands, with the operator in `detail`

EVIDENCE: Final = {
    RESULT: "return-type",
    AWAIT: TRANSPARENT,
    **dict.fromkeys((ITERATE, INDEX, UNPACK), "element"),
}
