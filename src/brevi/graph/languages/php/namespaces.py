"""Lowers `namespace`, `use` and `require`, and expands the names that they affect."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    Import,
    Ref,
)
from brevi.graph.facts import Use
from brevi.graph.frameworks.base import Marker
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.php import mentions
from brevi.graph.languages.php.names import (
    CLASS,
    CONSTANT,
    FILE,
    FUNCTION,
    vendor_key,
)
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.php.extract import Php

NAMES: Final = frozenset({"name", "qualified_name", "relative_name", "relative_scope"})
_REQUIRED: Final = re.compile(
    r"""[\s(]*+(?:(?P<here>__DIR__|\\?dirname\(\s*(?P<of>__DIR__|__FILE__)\s*
    (?:,\s*(?P<levels>\d)\s*)?\))\s*\.\s*(?P<slash>DIRECTORY_SEPARATOR\s*\.\s*)?)?
    ['"](?P<path>[^'"$\n]+)['"][\s)]*""",
    re.VERBOSE,
)


class Imports:
    """The current namespace and its `use` lines."""

    def __init__(self, root: Node) -> None:
        self.namespace = ""
        """Ends with a dot, unless it is the global one."""
        self.aliases: dict[tuple[str, str], str] = {}
        self.has_one_namespace = [each.type for each in root.children].count(
            "namespace_definition"
        ) == 1

    def resolve(self, sort: str, written: str) -> tuple[str, bool]:
        """The full names that a name may mean, and whether it is imported or written in full."""
        name = _dotted(written)
        if written.startswith("\\"):
            return name, True
        first, dot, rest = name.partition(".")
        if dot and first.lower() == "namespace":
            return self.namespace + rest, False
        key = first if sort == CONSTANT and not dot else first.lower()
        if alias := self.aliases.get((CLASS if dot else sort, key)):
            return alias + dot + rest, True
        fallback = f" {name}" if self.namespace and sort != CLASS and not dot else ""
        return self.namespace + name + fallback, False

    def class_name(self, written: str) -> str:
        return self.resolve(CLASS, written)[0]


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


@handles("namespace_definition")
def _namespace(php: Php, node: Node) -> Ref:
    name_node = node.child_by_field_name("name")
    name = _dotted(php.text(name_node)) if name_node else ""
    php.imports.namespace = name + "." if name else ""
    php.imports.aliases = {}
    if name_node:
        mentions.namespace(php, name_node)
    php.provides.append(vendor_key(name))
    if php.imports.has_one_namespace:
        php.declarations[0].qualified = name
    else:
        php.prefix = php.imports.namespace
    return php.lower(node.child_by_field_name("body"))


@handles("namespace_use_declaration")
def _use(php: Php, node: Node) -> None:
    group = node.child_by_field_name("body")
    prefix = _dotted(php.text(parts(node)[0])) + "." if group else ""
    if group:
        mentions.namespace(php, parts(node)[0])
    clauses = [each for each in parts(group or node) if each.type == "namespace_use_clause"]
    shared = _sort(node if group or not clauses else clauses[0]) or CLASS
    for clause in clauses:
        if written := parts(clause):
            name = prefix + _dotted(php.text(written[0]))
            sort = _sort(clause) or shared
            alias = _dotted(php.text(written[-1])).rpartition(".")[2]
            php.imports.aliases[sort, alias if sort == CONSTANT else alias.lower()] = name
            last = mentions.last_part(php, written[0])
            php.site(Use.IMPORT, php.ref(Import(f"{sort} {name}")), last, role=Role.IMPORT)
            for each in written[1:]:
                php.other(each)


@handles(
    "require_expression",
    "require_once_expression",
    "include_expression",
    "include_once_expression",
)
def _require(php: Php, node: Node) -> None:
    for operand in parts(node):
        php.lower(operand)
        if path := _required_path(php.text(operand)):
            ref = php.ref(Import(f"{FILE} {path}"))
            php.wildcards.append(ref)
            php.site(Use.IMPORT, ref, node)
        php.report("calls", Marker("require", node, php.klass, ref if path else NOTHING))
