"""Gathers every reason to keep a symbol as a step of the walk, and finds each symbol's level."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from posixpath import dirname
from typing import Final

from brevi.graph.conventions.globs import matches, matches_whole
from brevi.graph.conventions.naming import naming_of
from brevi.graph.edges import EdgeKind
from brevi.graph.facts import Kind
from brevi.graph.languages import kin
from brevi.graph.queries.account import possible_uses
from brevi.graph.queries.entry_points import entry_points
from brevi.graph.queries.index import Index, Node
from brevi.graph.queries.ordering import is_in_test
from brevi.graph.queries.references import References
from brevi.graph.tasks.unused.declarations import Declarations, Verdict
from brevi.graph.tasks.unused.files import Files, is_opaque
from brevi.graph.tasks.unused.members import Members
from brevi.graph.tasks.unused.mentions import Mentions
from brevi.graph.tasks.unused.occurrences import Occurrences
from brevi.graph.tasks.unused.outline import File, Outline, pattern
from brevi.graph.tasks.unused.walk import PRODUCTION, TESTS, Level, Steps, public_names

_BROKEN_FILES: Final = """
    SELECT path FROM problems JOIN files ON id = file UNION
    SELECT path FROM resolutions JOIN files ON id = file WHERE failure NOT NULL
"""


class Liveness:
    """At first it knows only the bound uses. `settle` adds the rest, which lowers no level."""

    def __init__(self, index: Index, references: References) -> None:
        self._references = references
        self.outline = outline = Outline(index)
        self._steps = Steps(outline.owner, self._offered)
        self._declarations = Declarations(outline)
        self.listable: set[int] = set()
        """The symbols and modules that only their names can reach."""
        broken = {path for (path,) in index.connection.execute(_BROKEN_FILES)}
        for file in outline.files.values():
            self._judge(file, file.path in broken)
        registering = {outline.nodes[each].path for each in self._steps.strong[PRODUCTION]}
        entries = entry_points(index)
        self._mentions = Mentions(outline, references, self.listable)
        programs = {each.file for each in entries.values()}
        self.files = Files(outline, self._mentions.imported_files(), registering, programs)
        self._steps.strong[PRODUCTION].update(entries)
        self._add_uses()
        self._add_relatives()
        self._add_files()
        self._levels = self._steps.walk(self._mentions.imports)

    def level(self, symbol: int) -> Level:
        return self._levels.get(symbol, Level.UNUSED)

    def used_by(self, symbol: int) -> set[int]:
        """Return what a symbol holds, and what its text uses."""
        inside = {each.id for each in self.outline.members[symbol]}
        return inside | self._mentions.uses[symbol] | self._mentions.imports[symbol]

    def settle(self) -> None:
        """Give the benefit of every doubt to the symbols that no bound use reaches."""
        outline = self.outline
        self._add_unnamed_uses()
        self._levels = self._steps.walk(self._mentions.imports)
        occurrences = Occurrences(outline, self._mentions, self.files, self._steps)
        named = [
            node
            for node in self._suspects()
            if not node.is_module or outline.files[node.path].rules.loads_by_path
        ]
        for nodes, found in possible_uses(outline.index, named, self._references):
            for node in nodes:
                occurrences.add(node, found)
        self._levels = self._steps.walk(self._mentions.imports)

    def _suspects(self) -> list[Node]:
        nodes = self.outline.nodes.values()
        return [node for node in nodes if node.id in self.listable and self.level(node.id)]

    def _judge(self, file: File, is_broken: bool) -> None:
        steps = self._steps
        root = steps.strong[TESTS if file.is_test else PRODUCTION]
        if file.is_test or is_broken or is_opaque(file):
            root.update(node.id for node in (file.module, *file.nodes))
            return
        for node in file.nodes:
            if is_in_test(file.path, node):
                steps.strong[TESTS].add(node.id)
            elif (verdict := self._declarations.verdict(node, file)) is Verdict.BY_NAME:
                self.listable.add(node.id)
            elif verdict is Verdict.ALWAYS:
                root.add(node.id)
            else:
                steps.weak[self.outline.owner[node.id].id].add(node.id)
        if file.rules.has_unused_files and file.nodes:
            self.listable.add(file.module.id)

    def _add_uses(self) -> None:
        nodes, strong = self.outline.nodes, self._steps.strong
        for holder, targets in self._mentions.uses.items():
            strong[holder] |= targets
        for holder, targets in self._mentions.values.items():
            strong[holder] |= {public_names(each) for each in targets if nodes[each].is_module}

    def _add_relatives(self) -> None:
        """Tie together what must stay or go together."""
        outline, strong, weak = self.outline, self._steps.strong, self._steps.weak
        for link in outline.links(EdgeKind.OVERRIDES):
            weak[link.source].add(link.target)
            weak[link.target].add(link.source)
            empty, base = outline.files[link.path].rules.empty_bases, link.evidence.split(".")[-1]
            if link.source == link.target and not matches_whole(empty, base):
                weak[outline.owner[link.source].id].add(link.source)
        first: dict[tuple[object, ...], int] = {}
        for node in outline.nodes.values():
            file = outline.files[node.path]
            if node.kind == Kind.INTERFACE and file.rules.injects_implementations:
                strong[node.id].update(outline.subtypes[node.id])
            for key in () if node.is_module or file.is_test else _identities(node, file):
                if (twin := first.setdefault(key, node.id)) != node.id:
                    strong[twin].add(node.id)
                    strong[node.id].add(twin)

    def _add_files(self) -> None:
        files, strong = self.files, self._steps.strong
        for file in self.outline.files.values():
            module, root = file.module.id, strong[TESTS if file.is_test else PRODUCTION]
            is_index = matches(file.rules.index_files, file.path)
            if file.path in files.exposed:
                root.add(public_names(module))
            elif module not in self.listable or file.path in files.scripts or is_index:
                root.add(module)
            if not file.is_test and files.packages.is_library(file):
                # A user may get hold of any type that the library creates.
                for node in file.nodes:
                    if node.kind in Kind.CLASSES or node.kind == Kind.NAMESPACE:
                        strong[node.id].add(public_names(node.id))

    def _offered(self, symbol: int) -> Iterator[int]:
        outline, node = self.outline, self.outline.nodes[symbol]
        yield symbol
        yield from map(public_names, outline.bases.get(symbol, ()))
        if node.is_module and outline.files[node.path].rules.loads_by_path:
            yield from map(public_names, self._mentions.passes_on.get(symbol, ()))
            yield from self._mentions.imports.get(symbol, ())
        for member in () if node.kind in Kind.FUNCTIONS else outline.members.get(symbol, ()):
            if not _is_hidden(member, node, outline.files[member.path]):
                yield public_names(member.id)

    def _add_unnamed_uses(self) -> None:
        outline, strong, weak = self.outline, self._steps.strong, self._steps.weak
        members = Members(outline, self._declarations, self._mentions, self.files)
        strong[PRODUCTION] |= members.discovered & self.listable
        namesakes: defaultdict[tuple[object, ...], list[Node]] = defaultdict(list)
        for node in outline.nodes.values():
            if outline.is_member(node):
                namesakes[node.name, kin(node.language)].append(node)
        for node in self._suspects():
            if not outline.is_member(node):
                if not node.is_module and members.may_be_computed(node):
                    strong[PRODUCTION].add(node.id)
            elif members.is_kept(node, outline.files[node.path]) or members.may_be_computed(node):
                weak[outline.owner[node.id].id].add(node.id)
            else:
                for other in members.stand_ins(node, namesakes[node.name, kin(node.language)]):
                    weak[other.id].add(node.id)


def _identities(node: Node, file: File) -> list[tuple[object, ...]]:
    """Return the keys that overloads, prototypes and the variants for other platforms share."""
    languages = kin(node.language)
    if file.rules.has_prototypes:
        return [(languages, node.qualified)]
    if file.rules.index_files:
        return [(node.path.partition(".")[0], node.qualified)]
    in_folder = languages, dirname(node.path), node.qualified
    if naming_of(node.language).has_folder_packages:
        return [in_folder]
    return [in_folder, (languages, node.full_name)]


def _is_hidden(node: Node, owner: Node, file: File) -> bool:
    if node.kind == Kind.NAMESPACE or owner.kind == Kind.INTERFACE:
        return False
    mark = (not owner.is_module and file.rules.hidden_member_mark) or file.rules.hidden_mark
    return bool(pattern(mark).search(file.head(node)))
