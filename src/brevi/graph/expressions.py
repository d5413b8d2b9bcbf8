"""Defines the expressions that every language is lowered to.

A file keeps its expressions in one table. An expression names its parts by their index in that
table, a `Ref`. Equal expressions are stored once, so a thousand `z.string()` are evaluated once.
Expressions never nest, however deep the source is, and they hold no line numbers.

Types and values share the table, because a type evaluates to "some value of that type". So a
function's return type is one `Ref`, whether it is declared or inferred from what is returned.

    carts: list[Cart]    1 FreeName("list")   2 Declared(Cart)   3 NamedType(2)
                         4 NamedType(1, (3,))   5 Annotated(4)
    carts[0].add(x)      6 Literal("int", "0")   7 Operation(INDEX, (5, 6))
                         8 Member(7, "add")   9 Call(8, (x,))
"""

from __future__ import annotations

from typing import Final, NewType, TypeAlias

from msgspec import Struct

Ref: TypeAlias = int
"""An index into `Facts.expressions`."""

NOTHING: Final[Ref] = 0
"""The first entry of every table. It stands for an absent part or an unknown type."""

Opcode = NewType("Opcode", bytes)
"""Names an `Operation` or a `ComputedType`. Each language declares its own in its `ops.py`.

It is bytes so that mypy rejects a bare string in a comparison too, and not only as an argument.
"""

TRANSPARENT: Final = ""
"""Marks an operation, such as `await`, whose evidence is that of its first operand."""

SPREAD: Final = "*"
"""The label of an argument such as `*args`, which stands for any number of arguments."""

NULL_TYPE: Final = "null"
"""The `Builtin` that stands for `None`, `null`, `undefined` and `nil`."""

GUARD_TYPE: Final = "TypeGuard"
"""The `Builtin` that a type guard returns. Its argument is the type that it tests for."""


class Node(Struct, tag_field="node", frozen=True, array_like=True, omit_defaults=True, gc=False):
    """An entry of the table. A field called `declaration` indexes `Facts.declarations`."""


class Unknown(Node, tag=0, frozen=True):
    """An expression of which nothing is known."""


class Name(Node, tag=1, frozen=True):
    """A name that is not bound yet. Extraction replaces each one before it ends."""

    text: str
    scope: int


class FreeName(Node, tag=2, frozen=True):
    """A name that no scope of the file binds. `declaration` is the class around it.

    `context` holds whatever else the language searches there, such as implicit receivers.
    """

    name: str
    declaration: int = 0
    context: Ref = NOTHING


class Declared(Node, tag=3, frozen=True):
    """A reference to a declaration of this file."""

    declaration: int


class Import(Node, tag=4, frozen=True):
    """A name that is imported from a module. If `name` is empty, it is the module itself."""

    module: str
    name: str = ""


class Member(Node, tag=5, frozen=True):
    """`receiver.name`. It has a `context` if its meaning depends on where it is written."""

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
    """`this` or `self` in a class. As a type, it is the class of the actual receiver."""

    declaration: int


class Super(Node, tag=8, frozen=True):
    """`super`, which is `this` with its members looked up in the class's ancestors."""

    declaration: int


class ClassOf(Node, tag=9, frozen=True):
    """The class of a value: `cls`, `type[T]`, `this` in a static method."""

    value: Ref


class NamedType(Node, tag=10, frozen=True):
    """An instance of the type that `name` evaluates to."""

    name: Ref
    arguments: tuple[Ref, ...] = ()


class Builtin(Node, tag=11, frozen=True):
    """An instance of one of the language's own types, even if the file shadows its name.

    Only flow reads `source`, which says more exactly what the value is: often a `Container`.
    """

    name: str
    arguments: tuple[Ref, ...] = ()
    source: Ref = NOTHING


class Literal(Node, tag=12, frozen=True):
    """One constant of the builtin type `name`."""

    name: str
    text: str


class Annotated(Node, tag=13, frozen=True):
    """A value whose type is written in the source. `evidence` says how it is written.

    If the type leaves open what the value is, as `Any` does, flow follows `source` instead.
    """

    value: Ref
    evidence: str = "annotation"
    source: Ref = NOTHING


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
    """An untyped parameter. It has the type expected of its lambda, or else what flows in."""

    function: Ref
    position: int


class ArgumentType(Node, tag=18, frozen=True):
    """The type that a call expects of one of its arguments."""

    call: Ref
    position: int


class Narrowed(Node, tag=19, frozen=True):
    """A value after a type test. `holds` says whether the test passed."""

    value: Ref
    type: Ref
    holds: bool = True


class Guarded(Node, tag=22, frozen=True):
    """A value after it was passed to a function that may be a type guard."""

    value: Ref
    call: Ref
    holds: bool = True


class Operation(Node, tag=20, frozen=True):
    """An operation that the language's rules evaluate, such as `await`, indexing or `+`."""

    name: Opcode
    operands: tuple[Ref, ...]
    detail: str = ""


class ComputedType(Node, tag=21, frozen=True):
    """A type, such as `keyof T`, that the rules evaluate once its type variables are known."""

    name: Opcode
    operands: tuple[Ref, ...]
    detail: str = ""


ANY_LIBRARY: Final = "*"
"""The `packages` of an `IfFrom` that holds unless the name is the project's own."""


class IfFrom(Node, tag=23, frozen=True):
    """Evaluates to `value` if `name` comes from one of the space-separated `packages`."""

    name: Ref
    packages: str
    value: Ref
    otherwise: Ref = NOTHING


class FrameworkValue(Node, tag=24, frozen=True):
    """An operation that a module of `frameworks/` evaluates."""

    framework: str
    name: str
    operands: tuple[Ref, ...]
    detail: str = ""


class Container(Node, tag=25, frozen=True):
    """The container that a declaration creates at its `position`-th literal. Only flow reads it.

    `labels` is empty, or has each item's key or a `flow.summary.Name`.
    """

    declaration: int
    position: int
    items: tuple[Ref, ...] = ()
    labels: tuple[str, ...] = ()
    is_mapping: bool = False


class Assignment(Node, tag=26, frozen=True):
    """A store into a member, an item, a variable or a function's result. Only flow reads it."""

    target: Ref
    value: Ref


class Symbolic(Node, tag=30, frozen=True):
    """A term or a statement of `routes/terms.py`. The evaluator never sees one."""

    form: str
    text: str = ""
    operands: tuple[Ref, ...] = ()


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
    | Container
    | Assignment
    | Symbolic
)
