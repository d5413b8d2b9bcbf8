"""The operations that PHP's front end records and its rules evaluate."""

from typing import Final

from brevi.graph.expressions import Opcode

ITERATE: Final = Opcode("iterate")  # the value of `foreach`
KEY: Final = Opcode("key")  # the key of `foreach`
INDEX: Final = Opcode("index")  # `$a[...]`, with a literal key in `detail`
ADD: Final = Opcode("add")  # an array (the first operand) after it is given the entries of another
INVOKED: Final = Opcode("invoked")  # what calling a value runs
CLASS: Final = Opcode("class")  # `$a::class`
INSTANCE: Final = Opcode("instance")  # `new $class`
STORE: Final = Opcode(
    "store"
)  # an assigned value if its type is specific, else the target's own type
FIRST: Final = Opcode("first")  # the first operand if its type is specific, else the second
INHERITED: Final = Opcode(
    "inherited"
)  # the type that a base states for the member in `detail`, else the second operand
DOCUMENTED: Final = Opcode(
    "documented"
)  # PHPDoc's type if it refines the declared one, else that one
TRAIT: Final = Opcode(
    "trait"
)  # the method in `detail` of some traits, as `insteadof` or `as` picks it

EVIDENCE: Final = dict.fromkeys((INDEX, KEY, ITERATE), "element")
