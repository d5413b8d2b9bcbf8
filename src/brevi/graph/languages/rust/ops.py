"""The operations that Rust's front end records and its rules evaluate."""

from typing import Final

from brevi.graph.expressions import TRANSPARENT, Opcode

# The context of a member: its scope and its impl. A call's `detail` is its style (`names.py`).
PATH: Final = Opcode(
    "path"
)  # `a::b`, which a call follows with its expected type and its arguments
METHOD: Final = Opcode("method")  # `a.b()`
FIELD: Final = Opcode("field")  # `a.b`

# Names and types.
FILE: Final = Opcode("file")  # the module of a `mod` item, from the candidate paths in `detail`
USE: Final = Opcode("use")  # all that a `use` imports, in any namespace
TYPE: Final = Opcode("type")  # the type that a path names, then its arguments
BINDING: Final = Opcode("binding")  # `Item = T`, with the name in `detail`
AS: Final = Opcode("as")  # `<T as Trait>`

# Values.
VALUE: Final = Opcode("value")  # the value that a path names
RESULT: Final = Opcode("result")  # what a call returns
ARGUMENT: Final = Opcode("argument")  # the type that a call expects at the position in `detail`
EXPECTED: Final = Opcode("expected")  # the type that is expected of the operand
CLOSURE_PARAMETER: Final = Opcode("closure parameter")  # the one at the position in `detail`
STRUCT: Final = Opcode("struct")  # a struct, then the values of the fields in `detail`
DESTRUCTURE: Final = Opcode("destructure")  # the field in `detail` of a value that matches a struct
REFINE: Final = Opcode("refine")  # a type, with its gaps filled from a later use
BRANCHES: Final = Opcode("branches")  # the common type of several values
PROPAGATE: Final = Opcode("propagate")  # `a?`
AWAIT: Final = Opcode("await")
ITERATE: Final = Opcode("iterate")
DEREFERENCE: Final = Opcode("dereference")  # `*a`
INDEX: Final = Opcode("index")
OPERATOR: Final = Opcode("operator")  # the method in `detail`, such as `add`

EVIDENCE: Final = {
    ITERATE: "element",
    INDEX: "element",
    DESTRUCTURE: "narrowing",
    CLOSURE_PARAMETER: "lambda-parameter",
    STRUCT: "constructor",
    BRANCHES: "assignment",
    **dict.fromkeys((AWAIT, RESULT, PROPAGATE, REFINE), TRANSPARENT),
}
