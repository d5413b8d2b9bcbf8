"""Finds the members that may be used with no mention of their name."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import Final

from brevi.graph.conventions.globs import matches_whole
from brevi.graph.edges import EdgeKind
from brevi.graph.facts import Kind
from brevi.graph.languages import kin
from brevi.graph.queries.index import Link, Node
from brevi.graph.tasks.unused.declarations import Declarations
from brevi.graph.tasks.unused.files import Files
from brevi.graph.tasks.unused.mentions import Mentions
from brevi.graph.tasks.unused.outline import File, Outline, lines_of, pattern, scan, spread

_PREFIXES: Final = r"""
    ["'`](\w{2,40}+)(?:["'`]\s*(?:\+|\.\s*\$|\.concat)|[$#%]?\{|%[s(]|\$\w)
    starts?_?[wW]ith\??\(["'](\w{2,40})["']
"""
_SUFFIXES: Final = r"""
    \+\s*["'`]([_A-Z]\w{2,40})["'`]  \.\s?["']([_A-Z]\w{2,40})["']
    \}([_A-Z]\w{2,40})["'`]  %s([_A-Z]\w{2,40})["']  ends?_?[wW]ith\??\(["'](\w{2,40})["']
"""
_WORD_START: Final = re.compile(r"(?<=[a-z\d])(?=[A-Z_])|(?<=_)(?=[^_])")
_MOST_NAMESAKES: Final = 50


class Members:
    def __init__(
        self, outline: Outline, declarations: Declarations, mentions: Mentions, files: Files
    ) -> None:
        self._outline = outline
        self._declarations = declarations
        self._mentions = mentions
        self._files = files
        self._callers: defaultdict[int, set[int]] = defaultdict(set)
        for holder, targets in mentions.uses.items():
            for target in () if self._file(holder).is_test else targets:
                self._callers[target].add(holder)
        self._serialises = cache(lambda file: file.has(file.rules.serialiser_mark))
        self._fragments = cache(self._find_fragments)
        self._has_plain_fields = cache(self._judge_fields)
        self._is_open = cache(self._judge_open)

    @cached_property
    def discovered(self) -> set[int]:
        """The subtypes that code may find from their base, with no mention of their own names."""
        loaders = self._types_used_by(f.module for f in self._files.loaders)
        bases = (
            each for each in self._used_as_values | loaders if self._file(each).rules.finds_subtypes
        )
        subtypes = self._outline.subtypes
        return spread((each for base in bases for each in subtypes.get(base, ())), subtypes)

    def is_kept(self, node: Node, file: File) -> bool:
        """Whether a member may be used for as long as its type is."""
        rules, owner = file.rules, self._outline.owner[node.id]
        declarations = self._declarations
        is_private = pattern(rules.private_mark).search(file.head(node))
        if not is_private and self._library_may_use(node, owner, file):
            return True
        if declarations.is_data(node):
            # Where fields need no keyword, one in capitals may be a record's field all the same.
            is_positional = rules.loads_by_path and declarations.is_record(owner, file)
            is_constant = declarations.is_constant(node, file) and not is_positional
            if not is_constant and not self._has_plain_fields(owner, file):
                return True
        return owner.id in self._reflected

    def may_be_computed(self, node: Node) -> bool:
        """Whether some string has the start or the end of the name, and code adds the rest."""
        prefixes, suffixes = self._fragments(kin(node.language))
        cuts = (found.start() for found in _WORD_START.finditer(node.name))
        return any(node.name[:at] in prefixes or node.name[at:] in suffixes for at in cuts)

    def substitutes(self, node: Node) -> Iterator[Node]:
        """Yield the members of the same name whose callers may get this one, by duck typing."""
        outline, owner = self._outline, self._outline.owner[node.id]
        namesakes = self._namesakes[node.name, kin(node.language)]
        if len(namesakes) > _MOST_NAMESAKES:
            yield owner  # Comparing them all would take too long.
            return
        rules = self._file(node.id).rules
        for other in namesakes:
            theirs = outline.owner[other.id]
            is_shape = theirs.kind not in (Kind.CLASS, Kind.STRUCT)
            is_alike = rules.loads_by_path and len(self._names(owner) & self._names(theirs)) > 1
            is_structural = is_shape and (rules.is_duck_typed or not rules.finds_subtypes)
            if theirs in outline.family(owner) or is_alike or is_structural:
                yield other

    def _library_may_use(self, node: Node, owner: Node, file: File) -> bool:
        if matches_whole(file.rules.protocols, node.name) or self._is_open(owner):
            return True
        if hooks := self._declarations.bases.hooks(owner):
            # A serialiser's field reads the model's member of the same name.
            has_namesake = len(self._namesakes[node.name, kin(node.language)]) > 1
            return node.kind != Kind.METHOD or matches_whole(hooks, node.name) or has_namesake
        return (
            file.rules.is_duck_typed
            and node.name[0] != "_"
            and owner.id not in self._used_by_project
        )

    def _find_fragments(self, languages: frozenset[str]) -> tuple[set[str], set[str]]:
        files = [file for file in self._outline.production if file.module.language in languages]
        text = "\n".join(file.text for file in files)
        pasting = (
            line for f in files if f.rules.has_prototypes for line in f.lines if "##" in line
        )
        pasted = set(re.findall(r"\w+", " ".join(pasting)))
        prefixes, suffixes = (
            {found[1] for found in scan(each, text)} for each in (_PREFIXES, _SUFFIXES)
        )
        return prefixes | pasted, suffixes | pasted

    def _names(self, owner: Node) -> set[str]:
        return {n.name for n in self._outline.members[owner.id] if not n.is_constructor}

    def _file(self, symbol: int) -> File:
        return self._outline.files[self._outline.nodes[symbol].path]

    def _type_around(self, symbol: int) -> int | None:
        kinds = (*Kind.CLASSES, Kind.NAMESPACE)
        return next((n.id for n in self._outline.enclosing(symbol) if n.kind in kinds), None)

    @cached_property
    def _namesakes(self) -> dict[tuple[str, frozenset[str]], list[Node]]:
        found = defaultdict(list)
        for node in filter(self._outline.is_member, self._outline.nodes.values()):
            found[node.name, kin(node.language)].append(node)
        return found

    @cached_property
    def _used_as_values(self) -> set[int]:
        """The types that are passed around, less the decorated ones. See `is_registered`."""
        nodes, declarations = self._outline.nodes, self._declarations
        found = {
            target
            for holder, targets in self._mentions.values.items()
            for target in targets
            if not nodes[target].is_module and self._type_around(holder) != target
        }
        return {
            each for each in found if not declarations.decorators(nodes[each], self._file(each))
        }

    def _judge_open(self, owner: Node) -> bool:
        """Whether a library may use any member of a type, because it is handed the type."""
        declarations, outer = self._declarations, self._outline.owner.get(owner.id, owner)
        hooks = declarations.bases.hooks
        # A nested class, such as Django's `Meta`, holds settings for the outer one's library.
        is_nested = outer.kind in Kind.CLASSES and self._file(owner.id).rules.loads_by_path
        if is_nested and (hooks(outer) or self._is_open(outer)):
            return True
        return any(
            declarations.is_registered(each)
            or (each.id in self._used_as_values and not hooks(each))
            for each in self._outline.family(owner)
        )

    @cached_property
    def _reflected(self) -> set[int]:
        """The types of the files that look up a computed name, and those that their callers use."""
        seeds: list[Node] = []
        for file in self._outline.production:
            for line, _ in lines_of(scan(file.rules.reflection, file.text)):
                holder = self._mentions.holder(file, line)
                seeds += [file.module, *map(self._outline.nodes.__getitem__, self._callers[holder])]
        subtypes = spread(self._types_used_by(seeds), self._outline.subtypes)
        return spread(subtypes, self._outline.bases)

    def _types_used_by(self, nodes: Iterable[Node]) -> set[int]:
        holders = set()
        for node in set(nodes):
            inside = self._outline.files[node.path].nodes if node.is_module else []
            holders |= {node.id, *(each.id for each in inside)}
        used = holders.union(*(self._mentions.uses.get(each, ()) for each in holders))
        return set(filter(None, map(self._type_around, used)))

    @cached_property
    def _used_by_project(self) -> set[int]:
        """The types with a member that other code of the project uses.

        Any other type was probably written for a library to use.
        """
        outline = self._outline
        owners = {
            outline.owner[target].id
            for target, callers in self._callers.items()
            if target in outline.owner and not outline.nodes[target].is_constructor
            if any(self._is_outside(each, outline.owner[target]) for each in callers)
        }
        owners |= {
            outline.owner.get(each.target, self._file(each.target).module).id
            for each in outline.links(EdgeKind.HANDLES)
        }
        return spread(owners, outline.subtypes)

    def _is_outside(self, holder: int, owner: Node) -> bool:
        around = self._type_around(holder)
        return around is None or owner.id not in (around, *self._outline.ancestors(around))

    def _judge_fields(self, owner: Node, file: File) -> bool:
        """Whether no serialiser and no constructor may depend on a type's list of fields."""
        rules, outline = file.rules, self._outline
        if not rules.serialiser_mark or self._declarations.is_record(owner, file):
            return False
        if self._is_open(owner) or self._declarations.bases.hooks(owner):
            return False
        users = {file, *map(self._file, self._callers[owner.id])}
        if any(map(self._serialises, users)):
            return False
        if rules.keyed_literal_mark:
            return all(
                self._is_keyed(link, rules.keyed_literal_mark) for link in self._literals[owner.id]
            )
        return any(
            each.kind == Kind.METHOD and not matches_whole(rules.protocols, each.name)
            for each in outline.members[owner.id]
            if self._callers[each.id]
        )

    @cached_property
    def _literals(self) -> defaultdict[int, list[Link]]:
        found: defaultdict[int, list[Link]] = defaultdict(list)
        for link in self._outline.links(EdgeKind.BUILDS):
            found[link.target].append(link)
        return found

    def _is_keyed(self, link: Link, mark: str) -> bool:
        file = self._outline.files[link.path]
        line = file.line(link.line)
        text = f"{line}\n{file.line(link.line + 1)}"
        return all(pattern(mark).match(text, brace.start()) for brace in re.finditer("{", line))
