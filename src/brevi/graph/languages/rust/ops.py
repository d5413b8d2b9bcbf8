"""The operations that Rust's front end records and its rules evaluate."""

from typing import Final

from brevi.graph.expressions import TRANSPARENT, Opcode

# The context of a member: its scope and its impl. A call's `detail` is its style (`names.py`).
PATH: Final = Opcode(b"path")
"""`a::b`, which a call follows with its expected type and its arguments."""
METHOD: Final = Opcode(b"method")  # `a.b()`
FIELD: Final = Opcode(b"field")  # `a.b`

# Names and types.
FILE: Final = Opcode(b"file")  # the module of a `mod` item, from the candidate paths in `detail`
USE: Final = Opcode(b"use")  # all that a `use` imports, in any namespace
TYPE: Final = Opcode(b"type")  # the type that a path names, then its arguments
BINDING: Final = Opcode(b"binding")  # `Item = T`, with the name in `detail`
AS: Final = Opcode(b"as")  # `<T as Trait>`
FIELD_OF: Final = Opcode(b"field of")  # the field in `detail` of a struct or a variant
MACRO_WORD: Final = Opcode(b"macro word")  # a name, unless the macro that follows only quotes it

# Values.
VALUE: Final = Opcode(b"value")  # the value that a path names
RESULT: Final = Opcode(b"result")  # what a call returns
ARGUMENT: Final = Opcode(b"argument")  # the type that a call expects at the position in `detail`
EXPECTED: Final = Opcode(b"expected")  # the type that is expected of the operand
CLOSURE_PARAMETER: Final = Opcode(b"closure parameter")  # the one at the position in `detail`
STRUCT: Final = Opcode(b"struct")  # a struct, then the values of the fields in `detail`
DESTRUCTURE: Final = Opcode(b"destructure")
"""The field in `detail` of a value that matches a struct."""
REFINE: Final = Opcode(b"refine")  # a type, with its gaps filled from a later use
BRANCHES: Final = Opcode(b"branches")  # the common type of several values
PROPAGATE: Final = Opcode(b"propagate")  # `a?`
AWAIT: Final = Opcode(b"await")
ITERATE: Final = Opcode(b"iterate")
DEREFERENCE: Final = Opcode(b"dereference")  # `*a`
INDEX: Final = Opcode(b"index")
OPERATOR: Final = Opcode(b"operator")  # the method in `detail`, such as `add`

EVIDENCE: Final = {
    ITERATE: "element",
    INDEX: "element",
    DESTRUCTURE: "narrowing",
    CLOSURE_PARAMETER: "lambda-parameter",
    STRUCT: "constructor",
    BRANCHES: "assignment",
    **dict.fromkeys((AWAIT, RESULT, PROPAGATE, REFINE, MACRO_WORD), TRANSPARENT),
}
