"""The flags, modifiers and keys that C's front end and its rules share. C++ uses them too."""

from __future__ import annotations

from typing import Final

from brevi.graph.facts import Flag, Modifier

INTERNAL: Final = Flag.PRIVATE
"""The flag of a declaration with internal linkage."""
PROTOTYPE: Final = Flag.OVERLOAD
"""The flag of a declaration that is not a definition."""
INACTIVE: Final = Modifier("inactive")
"""A declaration in a branch that the default build leaves out."""
OBJECT_LIKE: Final = Modifier("object-like")
"""A macro that has no parameter list."""
FUNCTION_TYPE: Final = Modifier("function type")
"""A typedef of a function, as opposed to a pointer to one."""
CONDITION: Final = "#if"
"""The member of a declaration that holds the condition under which it is built."""
CALLED: Final = "called"
"""The `Builtin` that is a name's context if an argument list follows the name."""


def includer_key(path: str) -> str:
    """Provided by every file that includes a file of this name."""
    return f"c includes {path.rpartition('/')[2]}"


def file_key(path: str) -> str:
    """Provided by every file of this name, in whichever folder."""
    return f"c file {path.rpartition('/')[2]}"


def name_key(name: str) -> str:
    """Whatever a C file declares at its top level. A tag is named by `tag`."""
    return f"c name {name}"


def definition_key(name: str) -> str:
    """The definitions of a function or a variable with external linkage."""
    return f"c extern {name}"


def macro_key(name: str) -> str:
    return f"c macro {name}"


def empty_macro_key(name: str) -> str:
    """A macro that stands for nothing. It has uses, but changes what no other name means."""
    return f"c empty macro {name}"


def setting_key(name: str) -> str:
    """The value that an object-like macro has in a condition."""
    return f"c setting {name}"


def tag(name: str) -> str:
    """The name of a struct, a union or an enum, which have a namespace of their own."""
    return f"struct {name}"


def unexpanded(name: str) -> str:
    """A name that no macro replaces, as in `(getc)(file)`."""
    return f"({name})"
