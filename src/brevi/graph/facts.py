"""Defines the facts: what extraction learns from one file, without looking at any other.

A *declaration* is anything that the file declares. A *symbol* is a declaration that users can ask
about. A *site* is a place in the source that may become an edge. Both refer to the file's table of
expressions (see `expressions.py`).

    class Cart:           declaration 1, with the members {"add": Declared(2)}
        def add(self):    declaration 2, whose owner is 1
            self.check()  a site in declaration 2, for Call(Member(This(1), "check"))
"""

from __future__ import annotations

from hashlib import blake2b
from typing import Final, NewType, TypeAlias

import msgspec
from msgspec import Struct

from brevi.graph import blobs
from brevi.graph.expressions import NOTHING, Expression, Ref

NEW_MEMBER: Final = "new()"
"""The key of the member that lets `new` be applied to an object."""


class Kind:
    """The kinds of declaration. Answers show these words."""

    MODULE: Final = "module"
    NAMESPACE: Final = "namespace"
    CLASS: Final = "class"
    INTERFACE: Final = "interface"
    ENUM: Final = "enum"
    STRUCT: Final = "struct"
    TYPE: Final = "type"
    ALIAS: Final = "alias"
    FUNCTION: Final = "function"
    METHOD: Final = "method"
    CONSTRUCTOR: Final = "constructor"
    PROPERTY: Final = "property"
    FIELD: Final = "field"
    VARIABLE: Final = "variable"
    MACRO: Final = "macro"
    PROTOTYPE: Final = "prototype"
    ROUTE: Final = "route"
    """No file's facts have this. A sync makes it: see `graph/routes/`."""
    # The kinds below are never symbols.
    LAMBDA: Final = "lambda"
    SIGNATURE: Final = "signature"
    OBJECT: Final = "object"
    TYPE_PARAMETER: Final = "type parameter"

    CLASSES: Final = frozenset({CLASS, INTERFACE, ENUM, STRUCT, TYPE})
    FUNCTIONS: Final = frozenset({FUNCTION, PROTOTYPE, METHOD, CONSTRUCTOR, LAMBDA, SIGNATURE})


class Flag:
    """The bits of `Declaration.flags`. A language's own properties are `Modifier`s."""

    STATIC: Final = 1
    CLASS_METHOD: Final = 2
    ABSTRACT: Final = 4
    PRIVATE: Final = 8
    PACKAGE_PRIVATE: Final = 16
    FINAL: Final = 32
    STRUCTURAL: Final = 64
    """A type implements this interface by having its methods."""
    GENERATOR: Final = 128
    INFERRED: Final = 256
    """The declaration's type comes from its value or its body."""
    TAKES_RECEIVER: Final = 512
    """The first parameter is the receiver."""
    OPTIONAL: Final = 2048
    RETURNS_VALUE: Final = 8192
    """The lambda's body is valid only where a result is expected."""
    RETURNS_VOID: Final = 16384
    """The lambda's body is valid only where no result is expected."""
    OVERLOAD: Final = 4096
    """This is only a signature, and its implementation follows."""


Modifier = NewType("Modifier", str)
"""A property of a declaration that only one language reads, such as Kotlin's `suspend`."""


class Passing:
    """The ways in which a parameter takes its argument."""

    POSITION: Final = 0
    REST: Final = 1
    KEYWORD: Final = 2
    KEYWORD_REST: Final = 3


class Parameter(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A function's parameter. The `type` of a rest parameter is that of one argument."""

    name: str
    type: Ref = NOTHING
    optional: bool = False
    passing: int = Passing.POSITION


Parameters: TypeAlias = tuple[Parameter, ...]


class Declaration(Struct, array_like=True, omit_defaults=True, gc=False):
    """Something that the file declares. A file's first declaration is its module.

    A declaration with an `id` is a symbol: users can ask about it, and edges can end at it. The id
    hashes the path, the qualified name and the position among declarations of that name. So an edit
    that only moves lines does not change it.
    """

    kind: str
    name: str
    owner: int
    """The index of the declaration that this one is written in."""
    type: Ref = NOTHING
    """A function's result, a variable's type, an alias's meaning, a type parameter's bound."""
    flags: int = 0
    parameters: Parameters = ()
    type_parameters: tuple[int, ...] = ()
    value: Ref = NOTHING
    """A constant's value, a type parameter's default, or the overloads of a function."""
    id: int = 0
    qualified: str = ""
    """The name within its file, such as `Cart.add`. A module has its own, such as `shop.cart`."""
    line: int = 0
    """The line of the name."""
    start_line: int = 0
    end_line: int = 0
    signature: str = ""
    doc: str = ""
    """The first line of the documentation."""
    bases: tuple[Ref, ...] = ()
    """Further members come from these: supertypes, spread objects or a function's decorators."""
    members: dict[str, Ref] | None = None
    """A member's key is its name, or is made by a `Namespace` of `languages/keys.py`."""
    column: int = 0
    """The column of the name, in bytes from 0."""
    modifiers: tuple[Modifier, ...] = ()
    term: Ref = NOTHING
    """A variable's value or a function's result, if routes may need it: see `routes/terms.py`."""


class Use:
    """The ways in which a `Site` uses its expression."""

    CALL: Final = 0
    READ: Final = 1
    DECORATOR: Final = 2
    ELEMENT: Final = 3
    """A JSX element."""
    LITERAL: Final = 4
    """A composite literal, such as Go's `Cart{}`."""
    IMPORT: Final = 5
    IMPLICIT_CALL: Final = 6
    """A call that is not written as one, such as an enum constant's."""
    IMPLICIT: Final = 7
    """A use that a framework makes. The site's name is its evidence, such as `fixture`."""
    SHADOWABLE_CALL: Final = 8
    """Syntax, such as Go's `new(T)`, that is a call only if the project declares that name."""
    NAME: Final = 9
    """A name that makes no edge, and only becomes a use: a type, a variable, a field."""
    ROUTING: Final = 10
    """A statement of `routes/terms.py`. The site's name is the line as it is written."""
    ENTRY: Final = 11
    """An entry point, which something outside the project runs. The site's name is its kind."""
    FLOW: Final = 12
    """An `Assignment`, or a `Call` that has no other site. Only flow reads it."""
    HELD: Final = 13
    """A `READ` of a variable. If the variable holds a member's value, no getter runs again."""
    COUNT: Final = 14


class Site(Struct, frozen=True, array_like=True, gc=False):
    """A place that may become an edge, a use of a name, or both.

    `declaration` is the symbol that it is in. `use` decides the edge, and `role` is a `uses.Role`.
    """

    use: int
    expression: Ref
    line: int
    declaration: int
    name: str
    column: int = 0
    role: int = 0


class Problem(Struct, frozen=True, array_like=True, gc=False):
    """A part of the file that could not be read."""

    line: int
    message: str


class Facts(Struct, array_like=True, gc=False):
    """Everything that is known about one file.

    `provides` lists the keys under which other files find this one without knowing its path, such
    as the qualified name of a Java class. `wildcards` are the imports that bring in every name of
    a module. `platforms` has a bit for each platform that builds the file.
    """

    path: str
    language: str
    namespace: str
    declarations: list[Declaration]
    expressions: list[Expression]
    expected: dict[Ref, Ref]
    """Maps a lambda, or an expression that holds one, to the type expected of it."""
    sites: list[Site]
    wildcards: list[Ref]
    provides: list[str]
    problems: list[Problem]
    platforms: int = -1
    others: list[int] = []
    """The `uses.Positions` of the names that the file binds to something that is no symbol."""
    has_hidden_names: bool = False
    """Whether the code may use names that the file does not import, as a template does."""


def assign_ids(path: str, declarations: list[Declaration]) -> None:
    """Give an id to the module, and to each declaration that has a qualified name."""
    seen: dict[str, int] = {}
    for index, declaration in enumerate(declarations):
        if declaration.qualified or not index:
            name = declaration.qualified if index else ""
            seen[name] = count = seen.get(name, 0) + 1
            declaration.id = symbol_id(path, name, count)


def symbol_id(path: str, name: str, count: int) -> int:
    """`count` is 1 for a file's first symbol of that name. A module's name is empty."""
    identity = f"{path}\0{name}\0{count}".encode("utf-8", "surrogatepass")
    return int.from_bytes(blake2b(identity, digest_size=8).digest()) >> 1 or 1


def identities(declarations: list[Declaration]) -> list[int]:
    """Return each declaration's id or, if it has none, a hash of its place after the last id."""
    found: list[int] = []
    last, distance = 0, 0
    for each in declarations:
        last, distance = (each.id, 0) if each.id else (last, distance + 1)
        found.append(each.id or hash((last, distance)))
    return found


def interface_key(language: str, member: str) -> str:
    """Return the key that a file provides for a structural interface with this first member."""
    return f"{language} interface {member}"


encode: Final = msgspec.msgpack.Encoder().encode
decode: Final = msgspec.msgpack.Decoder(Facts).decode


def compress(facts: Facts) -> bytes:
    return blobs.compress(encode(facts))


def decompress(compressed: bytes) -> Facts:
    return decode(blobs.decompress(compressed))
