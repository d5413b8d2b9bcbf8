"""What extraction learns from one file, without a look at any other."""

from __future__ import annotations

from typing import Final, NewType

import msgspec
from msgspec import Struct

from brevi.graph.expressions import NOTHING, Expression, Ref

NEW_MEMBER: Final = "new()"
"""The key of the member that lets `new` be applied to an object."""


class Kind:
    """What a declaration is. These are the words that answers show."""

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
    # The kinds below are never symbols.
    LAMBDA: Final = "lambda"
    SIGNATURE: Final = "signature"
    OBJECT: Final = "object"
    TYPE_PARAMETER: Final = "type parameter"

    CLASSES: Final = frozenset({CLASS, INTERFACE, ENUM, STRUCT, TYPE})
    FUNCTIONS: Final = frozenset({FUNCTION, PROTOTYPE, METHOD, CONSTRUCTOR, LAMBDA, SIGNATURE})


class Flag:
    """Bits of `Declaration.flags`."""

    STATIC: Final = 1
    CLASS_METHOD: Final = 2
    ABSTRACT: Final = 4
    PRIVATE: Final = 8
    PACKAGE_PRIVATE: Final = 16
    FINAL: Final = 32
    STRUCTURAL: Final = 64
    """An interface that a type implements by having its methods."""
    GENERATOR: Final = 128
    INFERRED: Final = 256
    """The declaration's type comes from its value or its body."""
    TAKES_RECEIVER: Final = 512
    """The first parameter is the receiver."""
    OPTIONAL: Final = 2048
    RETURNS_VALUE: Final = 8192
    RETURNS_VOID: Final = 16384
    OVERLOAD: Final = 4096
    """A signature whose implementation follows."""


Modifier = NewType("Modifier", str)
"""A property of a declaration that only one language reads, such as Kotlin's `suspend`."""


class Passing:
    """How a parameter takes its argument."""

    POSITION: Final = 0
    REST: Final = 1
    KEYWORD: Final = 2
    KEYWORD_REST: Final = 3


class Parameter(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A parameter. The type of a rest parameter is that of one argument."""

    name: str
    type: Ref = NOTHING
    optional: bool = False
    passing: int = Passing.POSITION


class Declaration(Struct, array_like=True, omit_defaults=True, gc=False):
    """Something that the file declares. The first of a file is the file's module.

    A declaration with an `id` is a symbol: users can ask about it, and edges can end at it.
    The id is a hash of the path, the qualified name and the place among namesakes, so it is
    the same after an edit that only moves lines.
    """

    kind: str
    name: str
    owner: int
    """The index of the declaration that this one is written in."""
    type: Ref = NOTHING
    """A function's result, a variable's type, an alias's meaning, a type parameter's bound."""
    flags: int = 0
    parameters: tuple[Parameter, ...] = ()
    type_parameters: tuple[int, ...] = ()
    value: Ref = NOTHING
    """A constant's value, a type parameter's default, or the overloads of a function."""
    id: int = 0
    qualified: str = ""
    """The name within its file, `Cart.add`. The module's is the prefix of all, `shop.cart`."""
    line: int = 0
    """The line of the name."""
    start_line: int = 0
    end_line: int = 0
    signature: str = ""
    doc: str = ""
    """The first line of the documentation."""
    bases: tuple[Ref, ...] = ()
    """Where it gets further members: supertypes, spread objects, a function's decorators."""
    members: dict[str, Ref] | None = None
    modifiers: tuple[Modifier, ...] = ()


class Use:
    """What the source does with an expression at a `Site`."""

    CALL: Final = 0
    READ: Final = 1
    DECORATOR: Final = 2
    ELEMENT: Final = 3
    LITERAL: Final = 4
    IMPORT: Final = 5
    IMPLICIT_CALL: Final = 6
    """A call that is not written as one, such as an enum constant's."""
    IMPLICIT: Final = 7
    """A use that a framework makes. The site's name is its evidence, such as `fixture`."""
    COUNT: Final = 8


class Site(Struct, frozen=True, array_like=True, gc=False):
    """A place that may become an edge, inside the symbol that `declaration` indexes."""

    use: int
    expression: Ref
    line: int
    declaration: int
    name: str


class Problem(Struct, frozen=True, array_like=True, gc=False):
    """A part of the file that could not be read."""

    line: int
    message: str


class Facts(Struct, array_like=True, gc=False):
    """All that is known of one file.

    `provides` lists the keys under which other files find this one without knowing its path,
    such as the qualified name of a Java class. `wildcards` are the imports that bring in every
    name of something, and `platforms` is a bit for each platform that builds the file.
    """

    path: str
    language: str
    namespace: str
    declarations: list[Declaration]
    expressions: list[Expression]
    expected: dict[Ref, Ref]
    """The type that its surroundings expect of a lambda, or of an expression that holds one."""
    sites: list[Site]
    wildcards: list[Ref]
    provides: list[str]
    problems: list[Problem]
    platforms: int = -1


def interface_key(language: str, member: str) -> str:
    """The key of the structural interfaces whose first member has this name.

    A file provides the key, and its module holds the interfaces under it.
    """
    return f"{language} interface {member}"


encode: Final = msgspec.msgpack.Encoder().encode
decode: Final = msgspec.msgpack.Decoder(Facts).decode
