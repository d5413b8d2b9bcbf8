"""The project's class hierarchy, built from the type checker's definition of each base."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from brevi.bench.graph.keys import Target
from brevi.bench.graph.oracles.python.server import Place, Server
from brevi.bench.graph.oracles.python.syntax import Module


class Classes:
    def __init__(self, server: Server, root: Path, modules: Mapping[str, Module]) -> None:
        self._bases: dict[Place, list[Place]] = defaultdict(list)
        self._subclasses: dict[Place, list[Place]] = defaultdict(list)
        self._methods: dict[tuple[Place, str], list[Target]] = defaultdict(list)
        for uri, module in modules.items():
            found = server.definitions(root / module.path, module.text, list(module.bases))
            for subclass, bases in zip(module.bases.values(), found, strict=True):
                self._bases[uri, *subclass] += bases
                for base in bases:
                    self._subclasses[base].append((uri, *subclass))
            for target, owner, *_ in module.definitions.values():
                if owner:
                    self._methods[(uri, *owner), target.name].append(target)

    def constructors(self, cls: Place) -> Iterator[Target]:
        """Yield the class's `__init__` and `__new__`, whether its own or inherited."""
        for name in ("__init__", "__new__"):
            declared = (self._methods[each, name] for each in _closure(cls, self._bases))
            yield from next(filter(None, declared), ())

    def overrides(self, cls: Place, name: str) -> Iterator[Target]:
        for subclass in _closure(cls, self._subclasses)[1:]:
            yield from self._methods[subclass, name]


def _closure(start: Place, links: Mapping[Place, list[Place]]) -> list[Place]:
    found = [start]
    for place in found:
        found += [other for other in links.get(place, ()) if other not in found]
    return found
