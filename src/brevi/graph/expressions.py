"""The expressions that every language is lowered to.

A file keeps its expressions in one table, and an expression names its parts by their index in
that table, a `Ref`. Equal expressions are stored once, so a thousand `z.string()` are evaluated
once, and no expression nests however deep the source does. None of them holds a position.

Types and values share the table: a type evaluates to "some value of that type". So the return
type of a function is one `Ref`, whether it was declared or is the union of what is returned.

    carts: list[Cart]        1 Free("list")    2 Declared(Cart)    3 Named(2)    4 Named(1, (3,))
    carts[0].add(x)          5 Stated(4)       6 Literal("int", "0")    7 Operation("index", (5, 6))
                             8 Member(7, "add")    9 Call(8, (x,))
"""

from __future__ import annotations

from typing import Final, TypeAlias

from msgspec import Struct

Ref: TypeAlias = int
"""An index into `Facts.expressions`."""

NOTHING: Final[Ref] = 0
"""The first entry of every table: an absent part, or one that says nothing about its type."""

Opcode: TypeAlias = str
"""Names an `Operation` or a `ComputedType`. Each language declares its own in its `ops.py`."""

TRANSPARENT: Final = ""
"""The evidence of an operation, such as `await`, that passes on that of its first operand."""

SPREAD: Final = "*"
"""The label of an argument that stands for any number of them."""

NULL_TYPE: Final = "null"
"""The `Builtin` that stands for `None`, `null`, `undefined` and `nil`."""

GUARD_TYPE: Final = "TypeGuard"
"""The `Builtin` that a type guard returns. Its argument is the type that it tests for."""


class Node(Struct, tag_field="node", frozen=True, array_like=True, omit_defaults=True, gc=False):
    """An entry of the table. Fields called `declaration` index `Facts.declarations`."""


class Unknown(Node, tag=0, frozen=True):
    """Something of which nothing is known."""


class Name(Node, tag=1, frozen=True):
    """A name that is not bound yet. Extraction replaces each one before it ends."""

    text: str
    scope: int


class FreeName(Node, tag=2, frozen=True):
    """A name that no scope of the file binds, with the class that it was written in.

    `context` is whatever else the language searches there, such as implicit receivers.
    """

    name: str
    declaration: int = 0
    context: Ref = NOTHING


class Declared(Node, tag=3, frozen=True):
    """What a declaration of this file stands for."""

    declaration: int


class Import(Node, tag=4, frozen=True):
    """A name taken from a module, or with no name the module itself."""

    module: str
    name: str = ""


class Member(Node, tag=5, frozen=True):
    """With a `context`, the answer depends on where it is asked, as an extension method does."""

    receiver: Ref
    name: str
    context: Ref = NOTHING


class Call(Node, tag=6, frozen=True):
    """A call. `labels` is empty, or has a keyword, `SPREAD` or "" for each argument."""

    callee: Ref
    arguments: tuple[Ref, ...] = ()
    labels: tuple[str, ...] = ()
    type_arguments: tuple[Ref, ...] = ()
    new: bool = False


class This(Node, tag=7, frozen=True):
    """The receiver inside a class, and the type that stands for it."""

    declaration: int


class Super(Node, tag=8, frozen=True):
    """The receiver, with its members looked up above the class."""

    declaration: int


class ClassOf(Node, tag=9, frozen=True):
    """The class of a value: `cls`, `type[T]`, `this` in a static method."""

    value: Ref


class NamedType(Node, tag=10, frozen=True):
    """An instance of the type that `name` evaluates to."""

    name: Ref
    arguments: tuple[Ref, ...] = ()


class Builtin(Node, tag=11, frozen=True):
    """An instance of one of the language's own types, whatever shadows its name."""

    name: str
    arguments: tuple[Ref, ...] = ()


class Literal(Node, tag=12, frozen=True):
    """One value of a builtin type."""

    name: str
    text: str


class Annotated(Node, tag=13, frozen=True):
    """A value whose type the source states. `evidence` says where."""

    value: Ref
    evidence: str = "annotation"


class UnionOf(Node, tag=14, frozen=True):
    """A union type, or the values that may reach one place."""

    options: tuple[Ref, ...]


class IntersectionOf(Node, tag=15, frozen=True):
    """An intersection type, or the overloads of one name."""

    parts: tuple[Ref, ...]


class TupleOf(Node, tag=16, frozen=True):
    """A tuple, or the several results of a function."""

    items: tuple[Ref, ...]


class InferredParameter(Node, tag=17, frozen=True):
    """A parameter with no type of its own: its function's context may give it one."""

    function: Ref
    position: int


class ArgumentType(Node, tag=18, frozen=True):
    """The type that a call expects of one of its arguments."""

    call: Ref
    position: int


class Narrowed(Node, tag=19, frozen=True):
    """A value after a test showed that it is, or is not, of a type."""

    value: Ref
    type: Ref
    holds: bool = True


class Guarded(Node, tag=22, frozen=True):
    """A value after it was passed to a function that may be a type guard."""

    value: Ref
    call: Ref
    holds: bool = True


class Operation(Node, tag=20, frozen=True):
    """Something that the language's rules evaluate: `await`, indexing, an operator."""

    name: Opcode
    operands: tuple[Ref, ...]
    detail: str = ""


class ComputedType(Node, tag=21, frozen=True):
    """A type that the language's rules work out once its type variables are known."""

    name: Opcode
    operands: tuple[Ref, ...]
    detail: str = ""


ANY_LIBRARY: Final = "*"
"""The `packages` of an `IfFrom` that holds unless the name is the project's own."""


class IfFrom(Node, tag=23, frozen=True):
    """`value` if `name` comes from one of the `packages`, which are separated by spaces."""

    name: Ref
    packages: str
    value: Ref
    otherwise: Ref = NOTHING


class FrameworkValue(Node, tag=24, frozen=True):
    """Something that a module of `frameworks/` evaluates."""

    framework: str
    name: str
    operands: tuple[Ref, ...]
    detail: str = ""


Expression: TypeAlias = (
    Unknown
    | Name
    | FreeName
    | Declared
    | Import
    | Member
    | Call
    | This
    | Super
    | ClassOf
    | NamedType
    | Builtin
    | Literal
    | Annotated
    | UnionOf
    | IntersectionOf
    | TupleOf
    | InferredParameter
    | ArgumentType
    | Narrowed
    | Guarded
    | Operation
    | ComputedType
    | IfFrom
    | FrameworkValue
)
