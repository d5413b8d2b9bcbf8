"""Resolves Brevi's calls with one mechanism turned off or on, for ablation experiments.

A switch rewrites the resolver's input or adds to its output. So the resolver needs no code for it,
and it also works when the resolver is compiled.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Final, NamedTuple

from msgspec.structs import replace

from brevi.bench.graph.arms.tool import read_only
from brevi.bench.graph.grader import Edge
from brevi.bench.processes import RunError
from brevi.graph import expressions as ex
from brevi.graph.edges import EdgeKind
from brevi.graph.facts import Facts, Flag, Kind, decompress
from brevi.graph.project_model.model import ProjectModel
from brevi.graph.resolve import Resolver
from brevi.graph.store.tables import Tables
from brevi.graph.sync.resolution import project

_SYMBOLS: Final = """
    SELECT symbols.id, path, line, name, kind FROM symbols JOIN files ON files.id = file
"""
_CALLABLE: Final = (Kind.FUNCTIONS | Kind.CLASSES) - {Kind.PROTOTYPE}


class Switch(NamedTuple):
    rewrite: Callable[[Facts], None] = lambda _: None
    binds_unique_names: bool = False


def _drop_inferred_results(facts: Facts) -> None:
    for declaration in facts.declarations:
        if declaration.kind in Kind.FUNCTIONS and declaration.flags & Flag.INFERRED:
            declaration.type = ex.NOTHING


def _drop_narrowing(facts: Facts) -> None:
    for ref, node in enumerate(facts.expressions):
        if isinstance(node, ex.Narrowed | ex.Guarded):
            facts.expressions[ref] = ex.UnionOf((node.value,))


def _drop_expected_types(facts: Facts) -> None:
    facts.expected.clear()


def _drop_type_arguments(facts: Facts) -> None:
    for ref, node in enumerate(facts.expressions):
        if isinstance(node, ex.NamedType):
            facts.expressions[ref] = replace(node, arguments=())
        elif isinstance(node, ex.Call):
            facts.expressions[ref] = replace(node, type_arguments=())


AS_SHIPPED: Final = Switch()
SWITCHES: Final = {
    "no-expected-types": Switch(_drop_expected_types),
    "no-inferred-results": Switch(_drop_inferred_results),
    "no-narrowing": Switch(_drop_narrowing),
    "no-type-arguments": Switch(_drop_type_arguments),
    "unique-name": Switch(binds_unique_names=True),
}


class Extracted:
    """An index's facts, ready to be resolved in this process for the files that `holds` accepts."""

    def __init__(self, index: Path, holds: Callable[[str], bool]) -> None:
        self._holds = holds
        self._symbols: dict[int, tuple[str, int, str]] = {}
        self._callables: defaultdict[str, list[int]] = defaultdict(list)
        with read_only(index) as database:
            tables = Tables(database)
            self._facts, self._manifests = tables.all_facts(), tables.manifests()
            self._providers = tables.providers()
            for symbol, path, line, name, kind in database.execute(_SYMBOLS):
                self._symbols[symbol] = path, line, name
                if kind in _CALLABLE and holds(path):
                    self._callables[name].append(symbol)

    def calls(self, switch: Switch) -> list[Edge]:
        def load(path: str) -> Facts:
            facts = decompress(self._facts[path])
            switch.rewrite(facts)
            return facts

        model = ProjectModel(self._manifests)
        resolver = Resolver(project(self._facts.keys(), self._providers.get, model, load))
        return [
            Edge(path, line, *self._symbols[target])
            for path in filter(self._holds, self._facts)
            for line, target in self._targets(resolver, path, switch)
            if target in self._symbols
        ]

    def _targets(self, resolver: Resolver, path: str, switch: Switch) -> Iterable[tuple[int, int]]:
        try:
            found = resolver.resolve(path)
        except Exception as error:  # Lost edges must not look like the switch's effect.
            raise RunError(f"the resolver failed on {path}: {type(error).__name__}") from error
        for edge in found.edges:
            if edge.kind in (EdgeKind.CALLS, EdgeKind.INSTANTIATES):
                yield edge.line, edge.target
        for call in found.unresolved if switch.binds_unique_names else ():
            if len(namesakes := self._callables.get(call.name, [])) == 1:
                yield call.line, namesakes[0]
