"""The words that extraction and the rules share, and the keys under which files find each other.

A namespace is a path that ends in `::`, such as `shop::detail::`. The global one is empty.
"""

from __future__ import annotations

import re
from typing import Final

CONSTRUCTOR: Final = "<constructor>"
CONVERSION: Final = "<conversion>"
"""The member that holds every `operator T`."""
REQUIRES: Final = "<requires>"
"""The member of a template or a concept that holds its conditions."""

ARGUMENT: Final = "argument"
"""The operation that stands for a parameter in a macro's body."""

# The builtins that types are made of. The last three are aliases, which only a reader of
# qualifiers sees: to all other code a `const T&` is a `T`.
POINTER: Final = "__pointer"
NULL_POINTER: Final = "__null"
CONST: Final = "__const"
LVALUE: Final = "__lvalue"
RVALUE: Final = "__rvalue"
QUALIFIERS: Final = (CONST, LVALUE, RVALUE)

# The links of a scope, each an operation whose first operand is the scope around it.
IN_NAMESPACE: Final = "in namespace"
IN_CLASS: Final = "in class"
IN_CONST_METHOD: Final = "in const method"
USING: Final = "using namespace"

# The contexts of a member.
DOT: Final = "."
ARROW: Final = "->"
QUALIFIED: Final = "::"


class Trait:
    """Further bits of `Declaration.flags`."""

    CONST: Final = 1 << 20
    VIRTUAL: Final = 1 << 21
    EXPLICIT: Final = 1 << 22
    C_LINKAGE: Final = 1 << 23
    INLINE: Final = 1 << 24
    """A namespace whose names are its parent's too."""
    CONSTRAINED: Final = 1 << 25
    """A template that may not accept arguments that fit its parameters."""
    MUTABLE: Final = 1 << 26
    SCOPED: Final = 1 << 27
    BY_MACRO: Final = 1 << 28
    """A namespace that a macro opens."""
    ON_RVALUE: Final = 1 << 29
    """A method that is declared with `&&`."""
    FRIEND: Final = 1 << 19
    SPECIAL: Final = 1 << 18
    """A function under `template <>`."""
    PACK: Final = 1 << 30


_OPENER: Final = re.compile(
    r"BEGIN_\w*NAMESPACE|NAMESPACE_\w*BEGIN|(?:OPEN|START)_NAMESPACE"
    r"|(?:\b|_)(?:NS_BEGIN|BEGIN_NS)(?:\b|_)"
)
_CLOSER: Final = re.compile(
    r"END_\w*NAMESPACE|NAMESPACE_\w*END|CLOSE_NAMESPACE|(?:\b|_)(?:NS_END|END_NS)(?:\b|_)"
)


def opens_namespace(macro: str) -> bool:
    return _OPENER.search(macro) is not None


def closes_namespace(macro: str) -> bool:
    return _CLOSER.search(macro) is not None


def name_key(namespace: str, name: str) -> str:
    return f"cpp {namespace}{name}"


def namespace_key(namespace: str) -> str:
    """Provided by the files that open a namespace."""
    return f"cpp namespace {namespace}"


def directive_key(namespace: str) -> str:
    """The namespaces whose names a namespace takes in: those it uses, and its inline ones."""
    return f"cpp using {namespace}"


def synonym_key(namespace: str) -> str:
    """Another path of a namespace: a macro that opens it stands for it in other files."""
    return f"cpp synonym {namespace}"


def definition_key(qualifier: str, name: str) -> str:
    """What is defined under a qualified name. `qualifier` is the last name before its own."""
    return f"cpp definition {qualifier}::{name}"


def specialization_key(name: str) -> str:
    return f"cpp specialization {name}"
