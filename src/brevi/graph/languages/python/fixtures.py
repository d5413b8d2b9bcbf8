"""Finding the pytest fixture that a parameter asks for."""

from __future__ import annotations

from brevi.graph.facts import Flag, Kind
from brevi.graph.languages.python.names import FIXTURE, PLUGINS
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.values import UNKNOWN, Function, Module, Symbol, Value, options


class Fixtures(Component):
    def find(self, function: Symbol, name: str) -> Value:
        """The nearest fixture: in the class, the module, then each `conftest.py` above."""
        for fixture in self._visible((function.owner, name)):
            if fixture.head is not function:
                return fixture
        return UNKNOWN

    @memoised([])
    def _visible(self, key: tuple[Symbol, str]) -> list[Value]:
        """The first two, since a fixture may ask for the one that it overrides."""
        owner, name = key
        found: list[Value | None] = []
        if owner.declaration.kind in Kind.CLASSES:
            found.append(self.evaluator.members.inherited((owner, FIXTURE + name, 0)))
            found.append(self.evaluator.members.inherited((owner, FIXTURE + name, 1)))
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
        members = self.evaluator.members
        module = self.values.make(Module, (path,))
        modules = [module, *options(members.get(module, PLUGINS))]
        found = [members.find(each, FIXTURE + name) for each in modules]
        imported = members.find(module, name)
        if isinstance(imported, Function) and imported.head.declaration.flags & Flag.INJECTED:
            found.append(imported)
        return found
