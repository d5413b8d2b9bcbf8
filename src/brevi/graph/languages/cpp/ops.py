"""The operations that C++'s front end records and its rules evaluate."""

from typing import Final

from brevi.graph.expressions import Opcode

# A scope. The first operand is the scope around it.
IN_NAMESPACE: Final = Opcode("in namespace")  # the namespace in `detail`
IN_CLASS: Final = Opcode("in class")  # a class or, if `detail` is set, a class that derives from it
IN_CONST_METHOD: Final = Opcode("in const method")
USING: Final = Opcode("using")  # the scope after a `using namespace` or a `using enum`

# The context of a member.
DOT: Final = Opcode(".")
ARROW: Final = Opcode("->")
COLONS: Final = Opcode("::")

# Types.
QUALIFY: Final = Opcode("qualify")  # a type with `const`, `&` or `&&`, by `detail`
IF_WRAPPED: Final = Opcode("if wrapped")  # a class, if a call returns a template of it
AUTO: Final = Opcode("auto")
GLOBAL: Final = Opcode("global")  # the global namespace
OWN_TYPE: Final = Opcode("own type")  # a class, with its own template parameters as arguments
COMPLETE: Final = Opcode(
    "complete"
)  # a bare template's name, with the arguments of its initialiser
COPY: Final = Opcode("copy")  # the type that a plain `auto` takes
CONST_COPY: Final = Opcode("const copy")  # the type that a `const auto` takes

# Values.
THIS: Final = Opcode("this")
ARGUMENT: Final = Opcode("argument")  # in a macro's body, its parameter at the position in `detail`
REFER: Final = Opcode("refer")  # the function that a name means, where it is not called
CAST: Final = Opcode("cast")
ADDRESS: Final = Opcode("address")  # `&a`
DEREFERENCE: Final = Opcode("*")  # `*a`
INDEX: Final = Opcode("index")  # `a[i]`
DEPENDENT: Final = Opcode("dependent")  # `T::name`, with the key in `detail`
ITERATE: Final = Opcode("iterate")  # an element of a range
UNPACK: Final = Opcode("unpack")  # the item of a tuple or a struct at the position in `detail`
ARITHMETIC: Final = Opcode("arithmetic")  # the operator in `detail`
LOGIC: Final = Opcode("logic")  # the same for `&&` and its kin
CHOICE: Final = Opcode("choice")  # `c ? a : b`

# Constraints. See `requirements.py`.
ALL: Final = Opcode("all")
ANY: Final = Opcode("any")
NOT: Final = Opcode("not")
TRAIT: Final = Opcode("trait")  # a concept or a `name_v`, then its arguments
VALUE: Final = Opcode("value")  # `Trait<T>::value`

EVIDENCE: Final = {OWN_TYPE: "self", **dict.fromkeys((ITERATE, INDEX, UNPACK), "element")}
