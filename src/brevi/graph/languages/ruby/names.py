"""The member keys and modifiers that Ruby's front end leaves for its rules."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Final

from brevi.graph.facts import Modifier
from brevi.graph.languages.keys import Namespace

# The two *sides* of a class. Each has its own methods and instance variables.
INSTANCE: Final = Namespace()
SINGLETON: Final = Namespace(prefix="self.")

# Members of a class. Each is a `TupleOf`, in the order written.
SUPERCLASS: Final = "<superclass>"
INCLUDE: Final = "<include>"
PREPEND: Final = "<prepend>"
EXTEND: Final = "<extend>"
EXTEND_INCLUDER: Final = "<extend includer>"
"""The modules that a module adds to the singleton side of each class that includes it."""
CALLS: Final = Namespace(prefix="<calls>")
"""By a method's key: the calls that the class makes of it."""
HELD: Final = Namespace(suffix="<held>")
"""By an instance variable's key: what is put into the collection that it holds."""

VARIABLE_HOLDER: Final = "@"
"""The name under which a framework supplies the object whose instance variables a file has."""
WRITTEN: Final = Namespace(suffix="<written>")
"""By an instance variable's key: the parameter of its `attr_writer`, which only flow reads."""

# Members of a method.
YIELDS: Final = "<yields>"
BLOCK_SELF: Final = "<self>"

# What a file provides, by a name or by a path such as `Shop::Cart`.
CONSTANT: Final = Namespace(prefix="ruby constant ")
BODY: Final = Namespace(prefix="ruby body ")
"""The bodies that add a member to a class. Most bodies of a namespace add none."""
MIXES: Final = Namespace(prefix="ruby mixes ")
"""By a module's name: the classes that mix it in."""
SENDS: Final = Namespace(prefix="ruby sends ")
"""By a name such as `Cart.new`: the calls that a file makes of that class method."""
FUNCTION: Final = Namespace(prefix="ruby function ")
FEATURE: Final = Namespace(prefix="ruby feature ")

# The `value` of a class or a constant is a `Literal` of its path, with one of these names.
DEFINES: Final = "defines"
REOPENS: Final = "reopens"

IS_SCOPE: Final = Modifier("scope")
"""The body was opened by `class` or `module`, so constants are looked up in it."""
IS_ATTRIBUTE: Final = Modifier("attribute")
"""The method reads or writes the instance variable of its name."""

# A method whose result depends only on its call.
RETURNS_BLOCK_VALUE: Final = Modifier("returns block value")
RETURNS_ARGUMENT: Final = Modifier("returns argument")
RETURNS_INSTANCE: Final = Modifier("returns instance")
"""It returns a new instance of the class that is its first argument."""

_TEST: Final = re.compile(r"(^|/)(tests?|spec|features|examples?|bench\w*)/|_(test|spec)\.rb$")


@lru_cache(maxsize=1 << 14)
def is_auxiliary(path: str) -> bool:
    """Whether a file is a test or an example, which the rest of the project does not load."""
    found = _TEST.search(path)
    return found is not None and "/lib/" not in f"/{path[: found.start()]}/"


def nested(outer: str, name: str) -> str:
    return f"{outer}::{name}" if outer else name
