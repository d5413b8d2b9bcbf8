"""The operations that C++'s front end records and its rules evaluate."""

from typing import Final

from brevi.graph.expressions import Opcode

# A scope. The first operand is the scope around it.
IN_NAMESPACE: Final = Opcode(b"in namespace")  # the namespace in `detail`
IN_CLASS: Final = Opcode(b"in class")
"""A class or, if `detail` is set, a class that derives from it."""
IN_CONST_METHOD: Final = Opcode(b"in const method")
USING: Final = Opcode(b"using")  # the scope after a `using namespace` or a `using enum`

# The context of a member.
DOT: Final = Opcode(b".")
ARROW: Final = Opcode(b"->")
COLONS: Final = Opcode(b"::")

# Types.
QUALIFY: Final = Opcode(b"qualify")  # a type with `const`, `&` or `&&`, by `detail`
IF_WRAPPED: Final = Opcode(b"if wrapped")  # a class, if a call returns a template of it
AUTO: Final = Opcode(b"auto")
GLOBAL: Final = Opcode(b"global")  # the global namespace
OWN_TYPE: Final = Opcode(b"own type")  # a class, with its own template parameters as arguments
COMPLETE: Final = Opcode(b"complete")
"""A bare template's name, with the arguments of its initialiser."""
COPY: Final = Opcode(b"copy")  # the type that a plain `auto` takes
CONST_COPY: Final = Opcode(b"const copy")  # the type that a `const auto` takes

# Values.
THIS: Final = Opcode(b"this")
ARGUMENT: Final = Opcode(b"argument")
"""In a macro's body, its parameter at the position in `detail`."""
REFER: Final = Opcode(b"refer")  # the function that a name means, where it is not called
OVERLOADS: Final = Opcode(b"overloads")  # all that a `using` declaration brings in
OPERATOR: Final = Opcode(b"operator")  # the function that the operator in `detail` runs
CAST: Final = Opcode(b"cast")
ADDRESS: Final = Opcode(b"address")  # `&a`
DEREFERENCE: Final = Opcode(b"*")  # `*a`
INDEX: Final = Opcode(b"index")  # `a[i]`
DEPENDENT: Final = Opcode(b"dependent")  # `T::name`, with the key in `detail`
ITERATE: Final = Opcode(b"iterate")  # an element of a range
UNPACK: Final = Opcode(b"unpack")  # the item of a tuple or a struct at the position in `detail`
ARITHMETIC: Final = Opcode(b"arithmetic")  # the operator in `detail`
LOGIC: Final = Opcode(b"logic")  # the same for `&&` and its kin
CHOICE: Final = Opcode(b"choice")  # `c ? a : b`

# Constraints. See `requirements.py`.
ALL: Final[Opcode] = Opcode(b"all")
ANY: Final[Opcode] = Opcode(b"any")
NOT: Final[Opcode] = Opcode(b"not")
TRAIT: Final = Opcode(b"trait")  # a concept or a `name_v`, then its arguments
VALUE: Final = Opcode(b"value")  # `Trait<T>::value`

EVIDENCE: Final = {OWN_TYPE: "self", **dict.fromkeys((ITERATE, INDEX, UNPACK), "element")}
