"""Where the walk is: what `self` is, and which class a `def` adds to."""

from __future__ import annotations

from collections.abc import Mapping

from brevi.graph.expressions import Ref
from brevi.graph.languages.keys import Namespace
from brevi.graph.languages.ruby import names


class Context:
    """A class body, a method, or a block that changes `self`."""

    def __init__(self, holder: int, side: Namespace, this: Ref) -> None:
        self.holder = holder
        """The class that definitions go to, or 0 at the top level."""
        self.side = side
        """The side of the holder that the methods defined here go to."""
        self.this = this
        self.fields = names.INSTANCE
        """The side of the holder that has the instance variables of `self`."""
        self.is_body = False
        self.is_hook = False
        """Whether the body runs in the class that includes the holder."""
        self.exports_functions = False
        self.provided: Mapping[str, Ref] = {}
        """The bare names that a framework gives a value, here and in the methods inside."""
        self.declared_by: tuple[Ref, str] | None = None
        """The call that declares this method, and the packages that its name must be from."""
        self.method = 0
        self.block = ""
        """The name of the method's block parameter."""
        self.blocks = 0
        """How many of the method's blocks enclose the current node."""
        self.base = ""
        """The parameter of an `included` hook."""
        self.returns: list[Ref] = []
