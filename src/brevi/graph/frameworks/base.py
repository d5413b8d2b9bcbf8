"""How a framework plugs in.

A language's *front end* (a `Lowering`) turns one file into facts, and knows no framework. It
reports each decorator (or annotation), each call that may declare something, and each declaration
as a *marker*. A framework is a class whose tables say which *handler* gets which marker. A handler
adds to the file's facts through the front end: it can declare a member, set a result's type, or add
an implicit use.

    @fixture                  Marker("pytest.fixture", declaration=cart)
    def cart(): ...           pytest's handler adds the module member "[fixture]cart",
                              whose prefix keeps it apart from ordinary names

A file is extracted without a look at any other, so a table can match only the last part of a name,
after the file's own import aliases. A decorator named `fixture` may therefore not be pytest's. So a
handler wraps what it adds in `Lowering.if_from`. The resolver drops the addition if the name comes
from the project or another library, and keeps it if the name is pytest's or cannot be traced.

If a value needs other files, the handler adds a `FrameworkValue`, and the resolver hands that to
the framework's `evaluate`. Types that a library's signatures can state need no code: they go in
`frameworks/stubs/LANGUAGE/`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeAlias

from brevi.graph.expressions import NOTHING, FrameworkValue, Ref
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.values import (
    UNKNOWN,
    Class,
    Constant,
    External,
    Instance,
    Unit,
    Value,
    options,
)
from brevi.graph.routes.terms import HOLE

if TYPE_CHECKING:
    from tree_sitter import Node


class Argument(NamedTuple):
    node: Node
    label: str = ""
    """Its keyword, if it has one."""
    strings: Sequence[str] = ()
    """The text of a constant string or symbol, or of each in a list of them."""
    value: Ref = NOTHING

    @property
    def string(self) -> str:
        return self.strings[0] if self.strings else ""


class Marker(NamedTuple):
    name: str
    """The dotted name, qualified as far as the file's imports tell: `pytest.fixture`."""
    node: Node
    declaration: int
    """The declaration that is decorated or declared, or the class that holds the call."""
    callee: Ref = NOTHING
    """What the name of a decorator or a call refers to, for `Lowering.if_from`."""
    arguments: Sequence[Argument] = ()
    """For a declaration: the value that it is assigned, or each value that it returns."""
    value: Ref = NOTHING
    """For a call: its result."""
    type_arguments: Sequence[Ref] = ()

    @property
    def last_name(self) -> str:
        return self.name.rpartition(".")[2]

    def keyword(self, label: str) -> Argument | None:
        return next((each for each in self.arguments if each.label == label), None)


Handler: TypeAlias = Callable[[Any, Marker], "Ref | None"]
"""A handler takes the front end and a marker. A value that it returns replaces the front end's."""


class Framework(Component):
    """One library's handlers. A table's key is space-separated names, with `*` as a wildcard."""

    decorators: ClassVar[Mapping[str, Handler]] = {}
    calls: ClassVar[Mapping[str, Handler]] = {}
    declarations: ClassVar[Mapping[str, Handler]] = {}
    types: ClassVar[Mapping[str, Handler]] = {}
    """The handlers for the type name in a variable's declaration."""
    superclasses: ClassVar[Mapping[str, str]] = {}
    """The parents of the library's classes, by their qualified names."""
    class_packages: ClassVar[tuple[str, ...]] = ()
    """If given, `superclasses` has simple names, which match within any of these packages."""

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        return UNKNOWN

    def text(self, unit: Unit, ref: Ref) -> str:
        """Return a string's value or its default, as a part of a path. Else return a `HOLE`."""
        found = map(self.evaluator.generics.concrete, options(self.evaluator.concrete(unit, ref)))
        texts = [each.head for value in found for each in options(value) if type(each) is Constant]
        return texts[-1] if texts else f"{HOLE}prefix{HOLE}"

    def injected(self, unit: Unit, name: str) -> Value | None:
        """Return the value of a name that the framework supplies, as Rails does in a view."""
        return None

    def forwards_to(self, receiver: Value, method: str) -> Value | None:
        """Return what answers the methods that a receiver lacks, as a query's model does."""
        return None

    def library_bases(self, value: Value) -> set[str]:
        """Return the qualified names of the libraries' classes that a value is or extends."""
        value = self.evaluator.generics.concrete(value.parts[0] if type(value) is Class else value)
        if type(value) is not Instance:
            return {value.head} if type(value) is External else set()
        mro = self.evaluator.hierarchy.mro(value.head)
        described = {each.declaration.qualified for each in mro.by_symbol if each.unit.standard}
        return described | {each.head for each in mro.unseen_bases if type(each) is External}

    def added_member(self, instance: Instance, name: str) -> Value | None:
        """Return a member that the framework gives a class, if no visible ancestor declares it."""
        return None

    def added_to_external(self, external: str, name: str) -> Value | None:
        """Return a member that the project gives a library's type, which has this name."""
        return None

    def equivalent_call(self, receiver: Value, method: str) -> tuple[Value, str] | None:
        """Map a library's call to a built-in one that acts alike, such as a method of `Array`."""
        return None
