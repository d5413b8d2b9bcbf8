"""The operations that Kotlin adds to Java's."""

from typing import Final

from brevi.graph.expressions import TRANSPARENT, Opcode
from brevi.graph.languages.java import ops as java

SCOPE: Final = Opcode("scope")  # an implicit receiver, and the scope around it
RECEIVER: Final = Opcode("receiver")  # a lambda's receiver, or `NEVER` if it has none
INNERMOST: Final = Opcode("innermost")  # `this` in a lambda: its receiver, or else the outer one
IT: Final = Opcode("it")  # a lambda's only parameter, or else the outer `it`
VALUE: Final = Opcode("value")  # a name as a value, where a class stands for its companion
INSTANCE: Final = Opcode("instance")  # the `A` of `A::class`
CALLABLE: Final = Opcode("callable")  # `a::b`: the member, and what precedes the `::`
NULLABLE: Final = Opcode("nullable")  # the type of a parameter that takes null
TESTED: Final = Opcode("tested")  # a smart cast's type, and the value that gives its arguments
GUARDED: Final = Opcode("guarded")  # a value, its guard (see `casts.py`), and the value without it
CONVERTED: Final = Opcode("converted")  # an argument's type, or else the interface in `I { }`
OPERATOR: Final = Opcode("operator")  # the implied call, and the two operands
BRANCHES: Final = Opcode("branches")  # the common type of the operands
ELVIS: Final = Opcode("elvis")  # `a ?: b`

EVIDENCE: Final = {**java.EVIDENCE, BRANCHES: "assignment", GUARDED: TRANSPARENT}
