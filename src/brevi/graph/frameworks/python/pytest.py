"""pytest, which passes each parameter of a test or a fixture the fixture of that name."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import Annotated, FrameworkValue, Import, Ref
from brevi.graph.facts import Flag, Kind, Passing, Use
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.keys import Namespace
from brevi.graph.languages.python.operators import Operators
from brevi.graph.resolve.component import memoised
from brevi.graph.resolve.values import (
    UNKNOWN,
    Function,
    Instance,
    Module,
    Symbol,
    Unit,
    Value,
    options,
)
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from brevi.graph.languages.python.extract import Python

_PACKAGES: Final = "pytest _pytest pytest_asyncio pytest_cases"
_FIXTURE: Final = Namespace(prefix="[fixture]")
"""The fixtures of a module or a class, by the names that tests ask for."""
_PLUGINS: Final = "[plugins]"
"""The key of the modules that `pytest_plugins` lists."""
_FUNCTION: Final = "function"
_RESULT: Final = "result"
_WORD: Final = re.compile(r"\w+")


def _fixture(python: Python, marker: Marker) -> None:
    function = python.declarations[marker.declaration]
    if function.kind in Kind.CLASSES:
        return
    confirmed = python.if_from(marker.callee, _PACKAGES, python.declared(marker.declaration))
    renamed = marker.keyword("name")
    members = python.declarations[function.owner].members
    if members is not None:
        members[_FIXTURE.key(renamed.string if renamed else function.name)] = confirmed
    _inject(python, marker.declaration, confirmed)


def _test(python: Python, marker: Marker) -> None:
    function = python.declarations[marker.declaration]
    is_nested = python.declarations[function.owner].kind in Kind.FUNCTIONS
    if function.kind in Kind.FUNCTIONS and not is_nested:
        _inject(python, marker.declaration, python.declared(marker.declaration))


def _plugins(python: Python, marker: Marker) -> None:
    modules = [name for argument in marker.arguments for name in argument.strings]
    python.exports[_PLUGINS] = python.union([python.ref(Import(name)) for name in modules])


def _inject(python: Python, index: int, function: Ref) -> None:
    """Make each parameter a use of its fixture, and give it the fixture's result."""
    declaration = python.declarations[index]
    parametrized = _parametrized(python, index)
    skipped = int(bool(declaration.flags & Flag.TAKES_RECEIVER))
    parameters = list(zip(declaration.parameters, python.frame.parameter_nodes, strict=True))
    for parameter, node in parameters[skipped:]:
        name = parameter.name
        if name in parametrized or parameter.passing in (Passing.REST, Passing.KEYWORD_REST):
            continue
        fixture = python.ref(FrameworkValue("python.pytest", _FUNCTION, (function,), name))
        if not parameter.optional:
            python.site(Use.IMPLICIT, fixture, node, "fixture", Role.IMPLICIT)
        result = python.ref(FrameworkValue("python.pytest", _RESULT, (fixture,)))
        python.frame.injected[name] = python.ref(Annotated(result, "fixture"))


def _parametrized(python: Python, index: int) -> set[str]:
    """The parameters that `parametrize` supplies, on a function or on a class around it."""
    names: set[str] = set()
    while index:
        for marker in python.decorators.get(index, ()):
            if marker.last_name == "parametrize" and marker.arguments:
                names.update(_WORD.findall(python.text(marker.arguments[0].node)))
        index = python.declarations[index].owner
    return names


class Pytest(Framework):
    decorators: ClassVar = {"fixture": _fixture}
    declarations: ClassVar = {"test*": _test, "pytest_plugins": _plugins}

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        function = self.evaluator.value(unit, node.operands[0])
        if not isinstance(function, Function):
            return UNKNOWN
        if node.name == _RESULT:
            return self._result(function)
        visible = self._visible((function.head.owner, node.detail))
        return next((each for each in visible if each.head is not function.head), UNKNOWN)

    def _result(self, fixture: Function) -> Value:
        """A fixture gives what it yields or, if it is a coroutine, what awaiting it gives."""
        evaluator = self.evaluator
        result = evaluator.generics.concrete(evaluator.calls.declared_result(fixture))
        if fixture.head.declaration.flags & Flag.GENERATOR:
            return Operators(evaluator).element(result, fixture.head.unit)
        is_awaitable = type(result) is Instance and result.head is evaluator.rules.builtin(
            "Awaitable"
        )
        return result.parts[0] if is_awaitable and result.parts else result

    @memoised([])
    def _visible(self, key: tuple[Symbol, str]) -> list[Value]:
        """The nearest fixtures of a name: in the class, the module, then each `conftest.py` above.

        Two are kept, since a fixture may ask for the one that it overrides.
        """
        owner, name = key
        found: list[Value | None] = []
        if owner.declaration.kind in Kind.CLASSES:
            found.append(self.evaluator.members.inherited((owner, _FIXTURE.key(name), 0)))
            found.append(self.evaluator.members.inherited((owner, _FIXTURE.key(name), 1)))
            found += self._visible((owner.unit.symbol(0), name))
        else:
            found += self._in_module(owner.unit.path, name)
            folder = owner.unit.path
            while folder:
                folder = folder.rpartition("/")[0]
                conftest = f"{folder}/conftest.py".lstrip("/")
                if self.files.exists(conftest):
                    found += self._in_module(conftest, name)
        fixtures: list[Value] = [each for each in found if isinstance(each, Function)]
        return list(dict.fromkeys(fixtures))[:2]

    def _in_module(self, path: str, name: str) -> list[Value | None]:
        """A module has its own fixtures, those of its plugins, and those that it imports."""
        members = self.evaluator.members
        module = self.values.make(Module, (path,))
        modules = [module, *options(members.get(module, _PLUGINS))]
        found = [members.find(each, _FIXTURE.key(name)) for each in modules]
        if isinstance(imported := members.find(module, name), Function):
            symbol = imported.head
            key = _FIXTURE.key(symbol.declaration.name)
            found.append(self.evaluator.rules.own_member(symbol.owner, key))
        return found


FRAMEWORK: Final = Pytest
