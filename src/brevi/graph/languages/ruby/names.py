"""The names under which extraction leaves things for the rules. No method can have one."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Final

SINGLETON: Final = "self."
"""What precedes the methods and the instance variables of a class object."""

# Members of a class. Each is a `Row`, in the order written.
SUPERCLASS: Final = "<superclass>"
INCLUDE: Final = "<include>"
PREPEND: Final = "<prepend>"
EXTEND: Final = "<extend>"
BESTOW: Final = "<bestow>"
"""What a module extends its includers with."""
CALLS: Final = "<calls>"
"""Before a method's name: the calls that the class makes of it."""
HELD: Final = "<held>"
"""After an instance variable's name: what is put into the container that it holds."""

# Members of a method.
YIELDS: Final = "<yields>"
BLOCK_SELF: Final = "<self>"
HANDS_BACK: Final = "<hands back>"
"""Before one of the next three: the method returns something that each call decides."""
BLOCK_VALUE: Final = "block"
ARGUMENT: Final = "argument"
INSTANCE: Final = "instance"
"""An instance of the class that is its first argument."""

# Keys by which other files are found. A name, or a path such as `Shop::Cart`, follows.
CONSTANT: Final = "ruby constant "
BODY: Final = "ruby body "
"""The fragments that add something to a class. Most of a namespace's do not."""
MIXES: Final = "ruby mixes "
SENDS: Final = "ruby sends "
"""Before `Cart.new` or the like: the calls that a file makes of a class's method."""
FUNCTION: Final = "ruby function "
FEATURE: Final = "ruby feature "

# How a class or a constant gets its path: the name of the `Literal` that is its `value`.
DEFINES: Final = "defines"
REOPENS: Final = "reopens"

IS_SCOPE: Final = 1 << 20
"""A flag: the body was opened by `class` or `module`, so constants are looked up in it."""

_TEST: Final = re.compile(r"(^|/)(tests?|spec|features|examples?|bench\w*)/|_(test|spec)\.rb$")


@lru_cache(maxsize=1 << 14)
def is_auxiliary(path: str) -> bool:
    """Whether a file is a test or an example, which the rest of the project does not load."""
    found = _TEST.search(path)
    return found is not None and "/lib/" not in f"/{path[: found.start()]}/"


def example_group(path: str) -> str:
    """The class that `RSpec.configure` adds to. Each folder of specs is a run of its own."""
    suite = f"/{path}".rpartition("/spec/")[0]
    return f"::<examples{suite.replace(':', ' ')}>"


def nested(outer: str, name: str) -> str:
    return f"{outer}::{name}" if outer else name
