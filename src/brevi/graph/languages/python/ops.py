"""The operations that Python's front end records and its rules evaluate."""

from typing import Final

from brevi.graph.expressions import TRANSPARENT, Opcode

ASSIGN: Final = Opcode(b"assign")
"""A variable with a stated type (the first operand) just after an assignment."""
STORE: Final = Opcode(b"store")
"""An attribute (the second operand) just after an assignment of the first."""
FIELD: Final = Opcode(b"field")
"""The values of the class's field named in `detail`, which a base may annotate."""
RECEIVER: Final = Opcode(b"receiver")  # `self` or `cls`, and its annotation
SUPER: Final = Opcode(b"super")  # `super(cls, receiver)`
INSTANCE: Final = Opcode(b"instance")  # an instance of a class, or of one in a tuple of classes
SENT: Final = Opcode(b"sent")  # what `yield` gives, from the generator's type
AWAIT: Final = Opcode(b"await")  # `await a`
ENTER: Final = Opcode(b"enter")  # what `with a as name` binds
INDEX: Final = Opcode(b"index")  # `a[i]`, with a constant key in `detail`
BINARY: Final = Opcode(b"binary")  # `a + b`, with the operator in `detail`
UPDATE: Final = Opcode(b"update")  # `a += b`
UNPACK: Final = Opcode(b"unpack")  # the item at the position in `detail`
ITERATE: Final = Opcode(b"iterate")  # an item of an iterable; `detail` is "async" for `async for`
MAPPING: Final = Opcode(b"mapping")  # `**a`, which only flow follows
GETTER: Final = Opcode(b"getter")  # the function of a property, which only flow follows
KEY: Final = Opcode(b"key")  # the field of a typed dict that `detail` names
KEYWORDS: Final = Opcode(b"keywords")  # what a callee's keyword in `detail` is a member of
PATH: Final = Opcode(b"path")  # the part (the second operand) of the dotted string in `detail`

EVIDENCE: Final = {
    AWAIT: TRANSPARENT,
    ASSIGN: "annotation",
    FIELD: "field",
    KEYWORDS: "constructor",
    **dict.fromkeys((INDEX, UNPACK, ITERATE), "element"),
}

METHODS: Final = {
    "+": "add",
    "-": "sub",
    "*": "mul",
    "/": "truediv",
    "//": "floordiv",
    "%": "mod",
    "**": "pow",
    "@": "matmul",
    "|": "or",
    "&": "and",
    "^": "xor",
    "<<": "lshift",
    ">>": "rshift",
}
"""The special method of each binary operator."""
