"""The operations that Kotlin adds to Java's."""

from typing import Final

from brevi.graph.expressions import TRANSPARENT, Opcode
from brevi.graph.languages.java import ops as java

SCOPE: Final = Opcode(b"scope")  # an implicit receiver, and the scope around it
RECEIVER: Final = Opcode(b"receiver")  # a lambda's receiver, or `NEVER` if it has none
INNERMOST: Final = Opcode(b"innermost")  # `this` in a lambda: its receiver, or else the outer one
IT: Final = Opcode(b"it")  # a lambda's only parameter, or else the outer `it`
VALUE: Final = Opcode(b"value")  # a name as a value, where a class stands for its companion
INSTANCE: Final = Opcode(b"instance")  # the `A` of `A::class`
CALLABLE: Final = Opcode(b"callable")  # `a::b`: the member, and what precedes the `::`
NULLABLE: Final = Opcode(b"nullable")  # the type of a parameter that takes null
TESTED: Final = Opcode(b"tested")  # a smart cast's type, and the value that gives its arguments
GUARDED: Final = Opcode(b"guarded")  # a value, its guard (see `casts.py`), and the value without it
CONVERTED: Final = Opcode(b"converted")  # an argument's type, or else the interface in `I { }`
OPERATOR: Final = Opcode(b"operator")  # the implied call, and the two operands
BRANCHES: Final = Opcode(b"branches")  # the common type of the operands
ELVIS: Final = Opcode(b"elvis")  # `a ?: b`
ARGUMENT: Final = Opcode(b"argument")  # the property that a call's argument names, in `detail`
INVOKED: Final = Opcode(b"invoked")  # a call of a local, and the property that it stands for

EVIDENCE: Final = {**java.EVIDENCE, BRANCHES: "assignment", GUARDED: TRANSPARENT}
