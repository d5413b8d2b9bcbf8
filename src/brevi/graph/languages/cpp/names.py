"""The modifiers and keys that C++'s front end and its rules share.

A namespace is written as a path that ends in `::`, such as `shop::detail::`. The global one is "".
"""

from __future__ import annotations

import re
from typing import Final

from brevi.graph.facts import Modifier
from brevi.graph.languages.keys import Namespace

CONSTRUCTOR: Final = "<constructor>"
CONVERSION: Final = "<conversion>"
"""The member that holds every `operator T`."""
REQUIRES: Final = "<requires>"
"""The member of a template or a concept that holds its conditions."""


# The builtins that types are made of. The qualifiers are aliases, which only `qualifiers.py`
# looks at: to all other code a `const T&` is a `T`.
POINTER: Final = "__pointer"
NULL_POINTER: Final = "__null"
CONST: Final = "__const"
LVALUE: Final = "__lvalue"
RVALUE: Final = "__rvalue"
QUALIFIERS: Final = (CONST, LVALUE, RVALUE)

TYPE: Final = Namespace(suffix="::")
"""Names that can only mean a type or a namespace, as one before `::` does."""

CONST_METHOD: Final = Modifier("const")
ON_RVALUE: Final = Modifier("&&")  # a method that is declared with `&&`
VIRTUAL: Final = Modifier("virtual")
EXPLICIT: Final = Modifier("explicit")
MUTABLE: Final = Modifier("mutable")
FRIEND: Final = Modifier("friend")
C_LINKAGE: Final = Modifier("extern C")
INLINE: Final = Modifier("inline")  # a namespace whose names also belong to its parent
BY_MACRO: Final = Modifier("by macro")  # a namespace that a macro opens
SCOPED: Final = Modifier("scoped")  # an `enum class`
CONSTRAINED: Final = Modifier("constrained")  # a template with a concept, `requires` or `enable_if`
SPECIALIZATION: Final = Modifier("specialization")  # a function under `template <>`
PACK: Final = Modifier("pack")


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
    """The namespaces whose names are visible in this one: those it uses, and its inline ones."""
    return f"cpp using {namespace}"


def synonym_key(namespace: str) -> str:
    """The other paths of a namespace. In other files, the macro that opens it stands for it."""
    return f"cpp synonym {namespace}"


def definition_key(qualifier: str, name: str) -> str:
    """What is defined under a qualified name. `qualifier` is the last name before its own."""
    return f"cpp definition {qualifier}::{name}"


def specialization_key(name: str) -> str:
    return f"cpp specialization {name}"
