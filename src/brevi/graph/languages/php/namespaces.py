"""Lowering names: a file's `namespace` and `use` lines settle all that they can mean."""

from __future__ import annotations

import re
from abc import ABC
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, NULL_TYPE, ClassOf, FreeName, Import, Ref, This
from brevi.graph.facts import Use
from brevi.graph.languages.flow import FlowLowering
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.php.dialect import dialect_of
from brevi.graph.languages.php.names import CLASS, CONSTANT, FILE, FUNCTION, PARENT, TRAIT

if TYPE_CHECKING:
    from tree_sitter import Node

NAMES: Final = frozenset({"name", "qualified_name", "relative_name", "relative_scope"})

_REQUIRED: Final = re.compile(
    r"""[\s(]*+(?:(?P<here>__DIR__|\\?dirname\(\s*(?P<of>__DIR__|__FILE__)\s*
    (?:,\s*(?P<levels>\d)\s*)?\))\s*\.\s*(?P<slash>DIRECTORY_SEPARATOR\s*\.\s*)?)?
    ['"](?P<path>[^'"$\n]+)['"][\s)]*""",
    re.VERBOSE,
)


class Namespaces(FlowLowering, ABC):
    def __init__(self, path: str, source: bytes) -> None:
        super().__init__(path, source, dialect_of(source))
        self.scalar = self.builtin(NULL_TYPE)
        """Strings, numbers and booleans have no members, so they are all as good as null."""
        self.klass = 0
        self.space = ""
        """The current namespace, with a dot at its end."""
        self._aliases: dict[tuple[str, str], str] = {}
        self._has_one_namespace = (
            len([each for each in self.root.children if each.type == "namespace_definition"]) == 1
        )

    @handles("namespace_definition")
    def _namespace(self, node: Node) -> Ref:
        name_node = node.child_by_field_name("name")
        name = _dotted(self.text(name_node)) if name_node else ""
        self.space = name + "." if name else ""
        self._aliases = {}
        if self._has_one_namespace:
            self.declarations[0].qualified = name
        else:
            self.prefix = self.space
        return self.lower(node.child_by_field_name("body"))

    @handles("namespace_use_declaration")
    def _use(self, node: Node) -> Ref:
        group = node.child_by_field_name("body")
        prefix = _dotted(self.text(parts(node)[0])) + "." if group else ""
        clauses = [each for each in parts(group or node) if each.type == "namespace_use_clause"]
        shared = _sort(node if group or not clauses else clauses[0]) or CLASS
        for clause in clauses:
            if written := parts(clause):
                name = prefix + _dotted(self.text(written[0]))
                sort = _sort(clause) or shared
                alias = _dotted(self.text(written[-1])).rpartition(".")[2]
                self._aliases[sort, alias if sort == CONSTANT else alias.lower()] = name
                self.site(Use.IMPORT, self.ref(Import(f"{sort} {name}")), clause)
        return NOTHING

    @handles(
        "require_expression",
        "require_once_expression",
        "include_expression",
        "include_once_expression",
    )
    def _require(self, node: Node) -> Ref:
        for operand in parts(node):
            self.lower(operand)
            if path := _required_path(self.text(operand)):
                ref = self.ref(Import(f"{FILE} {path}"))
                self.wildcards.append(ref)
                self.site(Use.IMPORT, ref, node)
        return NOTHING

    def global_name(self, sort: str, written: str) -> Ref:
        name = _dotted(written)
        if written.startswith("\\"):
            return self.ref(Import(f"{sort} {name}"))
        first, dot, rest = name.partition(".")
        if dot and first.lower() == "namespace":
            return self.ref(FreeName(f"{sort} {self.space}{rest}"))
        key = first if sort == CONSTANT and not dot else first.lower()
        if alias := self._aliases.get((CLASS if dot else sort, key)):
            return self.ref(Import(f"{sort} {alias}{dot}{rest}"))
        fallback = f" {name}" if self.space and sort != CLASS and not dot else ""
        return self.ref(FreeName(f"{sort} {self.space}{name}{fallback}"))

    def class_name(self, written: str) -> Ref:
        word = written.lower()
        if word not in ("self", "static", "parent"):
            return self.global_name(CLASS, written)
        if not self.klass:
            return NOTHING
        declaration = self.declarations[self.klass]
        if word == "parent":
            parent = (declaration.members or {}).get(PARENT)
            return self.ref(ClassOf(parent)) if parent else NOTHING
        if word == "static" or declaration.flags & TRAIT:
            return self.ref(ClassOf(self.this()))
        return self.declared(self.klass)

    def this(self) -> Ref:
        return self.ref(This(self.klass)) if self.klass else NOTHING


def _dotted(name: str) -> str:
    return name.lstrip("\\").replace("\\", ".")


def _sort(node: Node) -> str:
    for child in node.children:
        if child.type in (FUNCTION, CONSTANT):
            return child.type
    return ""


def _required_path(operand: str) -> str:
    """The path as it is written or, where it starts from the file's folder, after a `/`."""
    found = _REQUIRED.fullmatch(operand)
    if found is None:
        return ""
    path: str = ("/" if found["slash"] else "") + found["path"]
    if path.startswith("/") != bool(found["here"]):
        return ""
    levels = int(found["levels"] or 1) - (found["of"] == "__FILE__") if found["of"] else 0
    return "/.." * levels + path
