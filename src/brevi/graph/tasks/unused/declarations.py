"""Judges, from a declaration and its type, whether something outside the project may use it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from enum import Enum, auto
from functools import cache
from typing import Final

from brevi.graph.conventions.globs import matches_whole
from brevi.graph.conventions.reachability import KEPT_ON_PURPOSE
from brevi.graph.facts import Kind
from brevi.graph.queries.index import Node
from brevi.graph.tasks.unused.bases import Bases
from brevi.graph.tasks.unused.outline import File, Outline, lines_of, pattern, scan

_SCOPES: Final = (Kind.MODULE, Kind.NAMESPACE)
_DATA: Final = (Kind.VARIABLE, Kind.FIELD, Kind.PROPERTY)
_NEVER_LISTED: Final = (Kind.NAMESPACE, Kind.CONSTRUCTOR, Kind.MACRO, Kind.ROUTE)
_NAME: Final = re.compile(r"[#$]?[^\W\d][\w$]*[?!]?")
_STRING: Final = re.compile(r"""(?<!\w)r?("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')""")
_CALL: Final = re.compile(r"(\w+)(?:<[^()\n]*>)?!?\(|\b(await|iota|lazy|new(?= [\w.]+\s*[;{]))\b")
_CONTINUED: Final = re.compile(r"([,=\\]|=>|(?<! )\()$")
"""The end of a line whose statement goes on."""
_NOT_ALONE: Final = re.compile(r"\A\w+(\[\w|\s*(,|= *\w+ *=[^=>]|//|`|$))|;\s*[\w$].*\Z")
"""From a variable's name on: `a[2]`, `a, b`, `a = b = 1`, no type, or a second statement."""
_CONSTANT: Final = re.compile(r"\b(static|const)\b|\b[A-Z][A-Z\d_]+$")


class Verdict(Enum):
    BY_NAME = auto()
    """It is used only if code names it. Only such a symbol is ever listed."""
    WITH_OWNER = auto()
    """It is used if its type or file is."""
    ALWAYS = auto()


class Declarations:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self.bases = Bases(outline)
        self._requirements = cache(self._count_requirements)
        self._blocks = cache(_blocks)
        self._shared_lines = cache(self._find_shared_lines)
        self.is_registered = cache(self._is_registered)

    def verdict(self, node: Node, file: File) -> Verdict:
        rules, owner = file.rules, self._outline.owner[node.id]
        if node.is_route or (node.kind in Kind.FUNCTIONS and matches_whole(rules.main, node.name)):
            return Verdict.ALWAYS
        if owner.kind in Kind.FUNCTIONS:
            return Verdict.WITH_OWNER
        if node.kind in Kind.CLASSES and rules.finds_subtypes and self._may_be_found(node):
            return Verdict.ALWAYS
        # A framework that scans for decorated members uses their class too.
        if self.decorators(node, file) or _has_directive(node, file):
            return Verdict.ALWAYS
        is_outside = pattern(rules.outside_mark).search(file.head(node))
        if not is_outside and self._can_be_deleted(node, owner, file):
            return Verdict.BY_NAME
        if rules.has_exports:
            return Verdict.WITH_OWNER
        # A variable such as `app = Flask()` may be read from outside, though nothing imports it.
        is_loaded = owner.kind in _SCOPES and (node.kind in _DATA or not rules.loads_by_path)
        return Verdict.ALWAYS if is_loaded or is_outside else Verdict.WITH_OWNER

    def is_record(self, node: Node, file: File) -> bool:
        """Whether a decorator writes methods from the type's fields."""
        names = pattern(file.rules.decorator_mark).findall(file.head(node))
        return any(matches_whole(file.rules.record_decorators, name) for name in names)

    def decorators(self, node: Node, file: File) -> list[str]:
        """Return the decorators and annotations that may register it."""
        text = file.head(node)
        if node.kind in Kind.FUNCTIONS and not file.rules.loads_by_path:
            text += node.signature.partition(node.name)[2]  # A parameter may have one.
        names = pattern(file.rules.decorator_mark).findall(text)
        inert = f"{file.rules.inert_decorators} {file.rules.record_decorators}"
        return [name for name in names if not matches_whole(inert, name)]

    def is_constant(self, node: Node, file: File) -> bool:
        return bool(_CONSTANT.search(file.head(node)))

    def is_data(self, node: Node) -> bool:
        """Whether it is a variable or a field. A property that is written as a method is not."""
        return node.kind in _DATA and not (
            node.kind == Kind.PROPERTY and f"{node.name}(" in node.signature
        )

    def _may_be_found(self, node: Node) -> bool:
        """Whether a library or a registry may know the type, through it or one of its ancestors."""
        lineage = [node, *map(self._outline.nodes.__getitem__, self._outline.ancestors(node.id))]
        return any(self.is_registered(each) or self.bases.may_register(each) for each in lineage)

    def _is_registered(self, node: Node) -> bool:
        """Whether a decorator or a metaclass gets the type, and so may use any of its members."""
        file = self._outline.files[node.path]
        rules = file.rules
        if not all(matches_whole(rules.components, name) for name in self.decorators(node, file)):
            return True
        return any(scan(rules.registries, file.body(node)))

    def _can_be_deleted(self, node: Node, owner: Node, file: File) -> bool:
        """Whether deleting its lines deletes nothing else, and changes no other declaration."""
        rules = file.rules
        if node.kind in _NEVER_LISTED or not _NAME.fullmatch(node.name):
            return False
        if matches_whole(rules.special, node.name) or not self._has_listable_place(
            node, owner, file
        ):
            return False
        before, line = file.before_name(node), file.line(node.line)
        if not line.startswith((node.name, f"${node.name}"), len(before)):
            return False  # Its name is not written there, so a macro or a framework made it.
        if rules.form_mark and not pattern(rules.form_mark).search(before):
            return False
        if owner.is_module and rules.loads_by_path and before[:1].isspace():
            return False  # It is in a branch or in another expression.
        if not self._shared_lines(file).isdisjoint((node.start_line, node.end_line)):
            return False
        if _CONTINUED.search(file.code_above(node)) or _reopens(node, owner, file):
            return False
        if not owner.is_module and owner.id == node.parent and node.start_line <= owner.line:
            return False  # It is in its type's heading, as a record's field is.
        if rules.has_prototypes and line.startswith("<", len(before) + len(node.name)):
            return False  # It specialises a template.
        return not self.is_data(node) or _is_plain_value(node, file)

    def _has_listable_place(self, node: Node, owner: Node, file: File) -> bool:
        """False for locals, the members of literals, an enum's constants and required members."""
        if self._outline.nodes[node.parent or node.id].kind in _SCOPES and "." in node.qualified:
            starts, binds = self._blocks(file)
            if (at := bisect_right(starts, node.line)) and binds[at - 1]:
                return False
        if owner.kind in _SCOPES:
            is_top_level = node.kind not in (Kind.METHOD, Kind.FIELD)
            is_mixin = owner.kind == Kind.NAMESPACE and not file.rules.has_exports
            return is_mixin or (owner.is_module and is_top_level)
        if owner.kind == Kind.ENUM:
            return node.kind == Kind.METHOD
        if owner.kind == Kind.INTERFACE:
            # A lambda may implement an interface's only method, and a literal any in TypeScript.
            is_nominal = file.rules.finds_subtypes and not file.rules.is_duck_typed
            return is_nominal and node.kind == Kind.METHOD and self._requirements(owner) > 1
        return owner.kind in Kind.CLASSES

    def _count_requirements(self, interface: Node) -> int:
        file = self._outline.files[interface.path]
        methods = (each for each in self._outline.members[interface.id] if each.kind == Kind.METHOD)
        return sum(not re.search(r"[{=]", file.body(each)) for each in methods)

    def _find_shared_lines(self, file: File) -> set[int]:
        """Return the lines on which two declarations start or end, with neither in the other."""
        ends = Counter(
            (line, node.parent)
            for node in file.nodes
            if node.kind != Kind.FIELD or not file.before_name(node).endswith(".")
            for line in {node.start_line, node.end_line}
        )
        return {line for (line, _), count in ends.items() if count > 1}


def _has_directive(node: Node, file: File) -> bool:
    comments = file.comments(node)
    return any(
        pattern(mark).search(comments) for mark in (KEPT_ON_PURPOSE, file.rules.directive_mark)
    )


def _reopens(node: Node, owner: Node, file: File) -> bool:
    """Whether a type may be a library's, to which the file only adds."""
    if not file.rules.reopens_types or node.kind not in Kind.CLASSES or owner.is_module:
        return False
    return not file.path.replace("_", "").rpartition(".")[0].endswith(node.name.lower())


def _is_plain_value(node: Node, file: File) -> bool:
    """Whether a variable has a statement to itself, and its value has no side effect."""
    if not pattern(file.rules.value_mark).search(file.head(node)):
        return False
    text = _STRING.sub("", file.body(node)[len(file.before_name(node)) :])
    if file.before_name(node).rstrip().endswith((",", "(")) or text.rstrip().endswith(","):
        return False
    if _NOT_ALONE.search(text):
        return False
    if "=" not in text and node.kind == Kind.VARIABLE and file.before_name(node).isspace():
        return False  # In a Go `const` block, deleting it would renumber those below.
    calls = (name or word for name, word in _CALL.findall(text))
    return all(matches_whole(file.rules.inert_calls, name) for name in calls)


def _blocks(file: File) -> tuple[list[int], list[bool]]:
    """Return the line of each block that adds members, and whether it implements an interface."""
    found = list(lines_of(pattern(file.rules.block_mark).finditer(f"\n{file.text}")))
    return [line for line, _ in found], [each[1] is not None for _, each in found]
