"""Gathers every reason to keep a symbol as a step of the walk, and finds each symbol's level."""

from __future__ import annotations

from collections.abc import Collection, Iterator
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
from brevi.graph.tasks.unused.bases import ANY, last_word
from brevi.graph.tasks.unused.declarations import Declarations, Verdict
from brevi.graph.tasks.unused.files import Files, is_opaque
from brevi.graph.tasks.unused.members import Members
from brevi.graph.tasks.unused.mentions import Mentions
from brevi.graph.tasks.unused.occurrences import Occurrences
from brevi.graph.tasks.unused.outline import File, Outline, pattern
from brevi.graph.tasks.unused.walk import PRODUCTION, TESTS, Level, Walk, public_names

_BROKEN_FILES: Final = """
    SELECT path FROM problems JOIN files ON id = file UNION
    SELECT path FROM resolutions JOIN files ON id = file WHERE failure NOT NULL
"""


class Liveness:
    """At first it knows only the bound uses. `settle` judges what those do not reach."""

    def __init__(self, index: Index, references: References) -> None:
        self._references = references
        self.outline = outline = Outline(index)
        self._walk = Walk(outline.owner, self._public_names_of)
        self._declarations = Declarations(outline)
        self._mentions = Mentions(outline, references)
        self._broken = {path for (path,) in index.connection.execute(_BROKEN_FILES)}
        self.listable: set[int] = set()
        """The symbols and modules that are unused unless something names them."""
        entries = entry_points(index)
        entered = {each.file for each in entries.values()}
        self._files = Files(outline, self._mentions.imported_files(), entered, self._registers)
        self._add_uses()
        self._add_files()
        self._walk.add(PRODUCTION, entries)

    def level(self, symbol: int) -> Level:
        return self._walk.levels.get(symbol, Level.UNUSED)

    def used_by(self, symbol: int) -> set[int]:
        """Return what a symbol holds, and what its text uses."""
        inside = {each.id for each in self.outline.members[symbol]}
        return inside | self._mentions.uses[symbol] | self._mentions.imports[symbol]

    def settle(self, asked: Collection[int] | None = None) -> None:
        """Add every other reason to keep a symbol. Stop early if all of `asked` are used."""
        for step in (
            self._add_overrides,
            self._add_relatives,
            self._add_verdicts,
            self._add_unnamed_uses,
            self._add_occurrences,
        ):
            if asked is not None and not any(map(self.level, asked)):
                return
            step()
        self._walk.finish(self._mentions.imports)

    def _is_unreached(self, node: Node) -> bool:
        return node.id not in self._walk.levels

    def _suspects(self) -> Iterator[Node]:
        """Yield the symbols that would be listed if the walk ended now."""
        nodes = (node for node in self.outline.nodes.values() if node.id in self.listable)
        return filter(self._is_unreached, nodes)

    def _registers(self, file: File) -> bool:
        return any(self._declarations.verdict(node, file) is Verdict.ALWAYS for node in file.nodes)

    def _add_uses(self) -> None:
        nodes = self.outline.nodes
        for holder, targets in self._mentions.uses.items():
            self._walk.add(holder, targets)
        for holder, targets in self._mentions.values.items():
            self._walk.add(holder, [public_names(t) for t in targets if nodes[t].is_module])

    def _add_overrides(self) -> None:
        """A method stays or goes with those that it overrides. A library's is always used."""
        outline, walk = self.outline, self._walk
        for link in outline.links(EdgeKind.OVERRIDES):
            if link.source != link.target:
                walk.add_weak(link.source, link.target)
                walk.add_weak(link.target, link.source)
            elif self._overrides_library(outline.nodes[link.source], link.evidence):
                walk.add(outline.owner[link.source].id, [link.source])

    def _overrides_library(self, method: Node, base: str) -> bool:
        """If the base's hooks are known, `Members` decides instead."""
        file = self.outline.files[method.path]
        if file.is_test or not self._is_unreached(method):
            return False
        hooks = self._declarations.bases.hooks(self.outline.owner[method.id])
        return hooks in ("", ANY) and not matches_whole(file.rules.empty_bases, last_word(base))

    def _add_relatives(self) -> None:
        """Tie an interface to what may be injected for it, and a symbol to its other forms."""
        outline, walk = self.outline, self._walk
        names = {node.name for node in filter(self._is_unreached, outline.nodes.values())}
        first: dict[tuple[object, ...], int] = {}
        for file in outline.production:
            for node in file.nodes:
                if node.kind == Kind.INTERFACE and file.rules.injects_implementations:
                    walk.add(node.id, outline.subtypes[node.id])
                for key in _identities(node, file) if node.name in names else ():
                    if (twin := first.setdefault(key, node.id)) != node.id:
                        walk.add(twin, [node.id])
                        walk.add(node.id, [twin])

    def _add_files(self) -> None:
        files, walk = self._files, self._walk
        for file in self.outline.files.values():
            module, rules = file.module.id, file.rules
            if file.is_test:
                walk.add(TESTS, [module, *(node.id for node in file.nodes)])
                continue
            if files.packages.is_library(file):
                # A user may get hold of any type that the library creates.
                for node in file.nodes:
                    if node.kind in Kind.CLASSES or node.kind == Kind.NAMESPACE:
                        walk.add(node.id, [public_names(node.id)])
            runs = file.path in files.scripts or matches(rules.index_files, file.path)
            if file.path in files.exposed:
                walk.add(PRODUCTION, [public_names(module)])
            elif runs or not (rules.has_unused_files and file.nodes):
                walk.add(PRODUCTION, [module])
            else:
                self.listable.add(module)

    def _add_verdicts(self) -> None:
        outline, walk = self.outline, self._walk
        for file in outline.production:
            if not any(map(self._is_unreached, file.nodes)):
                continue
            if file.path in self._broken or is_opaque(file):
                walk.add(PRODUCTION, [node.id for node in file.nodes])
            for node in filter(self._is_unreached, file.nodes):
                if is_in_test(file.path, node):
                    walk.add(TESTS, [node.id])
                elif (verdict := self._declarations.verdict(node, file)) is Verdict.BY_NAME:
                    self.listable.add(node.id)
                else:
                    source = PRODUCTION if verdict is Verdict.ALWAYS else outline.owner[node.id].id
                    walk.add(source, [node.id])

    def _public_names_of(self, symbol: int) -> Iterator[int]:
        outline, node = self.outline, self.outline.nodes[symbol]
        yield symbol
        if node.is_module and node.path in self._files.read_by_name:
            return
        yield from map(public_names, outline.bases.get(symbol, ()))
        if node.is_module and outline.files[node.path].rules.loads_by_path:
            yield from map(public_names, self._mentions.passes_on.get(symbol, ()))
            yield from self._mentions.imports.get(symbol, ())
        for member in () if node.kind in Kind.FUNCTIONS else outline.members.get(symbol, ()):
            is_done = member.id in self._walk.levels and not (
                outline.members.get(member.id) or member.id in outline.bases
            )
            if not is_done and not _is_hidden(member, node, outline.files[member.path]):
                yield public_names(member.id)

    def _add_unnamed_uses(self) -> None:
        outline, walk = self.outline, self._walk
        members = Members(outline, self._declarations, self._mentions, self._files)
        walk.add(PRODUCTION, members.discovered & self.listable)
        for node in self._suspects():
            if not outline.is_member(node):
                if not node.is_module and members.may_be_computed(node):
                    walk.add(PRODUCTION, [node.id])
            elif members.is_kept(node, outline.files[node.path]) or members.may_be_computed(node):
                walk.add(outline.owner[node.id].id, [node.id])
            else:
                for other in members.substitutes(node):
                    walk.add_weak(other.id, node.id)

    def _add_occurrences(self) -> None:
        outline = self.outline
        occurrences = Occurrences(outline, self._mentions, self._files, self._walk)
        named = [
            node
            for node in self._suspects()
            if not node.is_module or outline.files[node.path].rules.loads_by_path
        ]
        for node, found in possible_uses(
            outline.index, named, self._references, self._is_unreached
        ):
            occurrences.add(node, found)


def _identities(node: Node, file: File) -> list[tuple[object, ...]]:
    """Return the keys that overloads, prototypes and the variants for other platforms share."""
    languages = kin(node.language)
    if file.rules.has_prototypes:
        return [(languages, node.qualified)]
    if file.rules.has_exports:
        return [(node.path.partition(".")[0], node.qualified)]
    in_folder = languages, file.folder, node.qualified
    if naming_of(node.language).has_folder_packages:
        return [in_folder]
    return [in_folder, (languages, node.full_name)]


def _is_hidden(node: Node, owner: Node, file: File) -> bool:
    if node.kind == Kind.NAMESPACE or owner.kind == Kind.INTERFACE:
        return False
    mark = (not owner.is_module and file.rules.hidden_member_mark) or file.rules.hidden_mark
    return bool(pattern(mark).search(file.head(node)))
