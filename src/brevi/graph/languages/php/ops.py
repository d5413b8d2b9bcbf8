"""The operations that PHP's front end records and its rules evaluate."""

from typing import Final

from brevi.graph.expressions import Opcode

ITERATE: Final = Opcode(b"iterate")  # the value of `foreach`
KEY: Final = Opcode(b"key")  # the key of `foreach`
INDEX: Final = Opcode(b"index")  # `$a[...]`, with a literal key in `detail`
ADD: Final = Opcode(b"add")  # an array (the first operand) after it is given the entries of another
INVOKED: Final = Opcode(b"invoked")  # what calling a value runs
CALLABLE: Final = Opcode(b"callable")  # `[$cart, 'add']`: the array, and for flow the method
CLASS: Final = Opcode(b"class")  # `$a::class`
INSTANCE: Final = Opcode(b"instance")  # `new $class`
LABEL: Final = Opcode(b"label")  # the property that `new` is given under the name in `detail`
STORE: Final = Opcode(b"store")
"""An assigned value if its type is specific, else the target's own type."""
FIRST: Final = Opcode(b"first")  # the first operand if its type is specific, else the second
INHERITED: Final = Opcode(b"inherited")
"""The type that a base states for the member in `detail`, else the second operand."""
DOCUMENTED: Final = Opcode(b"documented")
"""PHPDoc's type if it refines the declared one, else that one."""
TRAIT: Final = Opcode(b"trait")
"""The method in `detail` of some traits, as `insteadof` or `as` picks it."""

EVIDENCE: Final = dict.fromkeys((INDEX, KEY, ITERATE), "element")
