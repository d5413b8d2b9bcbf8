"""Reports calls, decorators and declarations to the frameworks. `frameworks/base.py` explains why.

A marker's name starts with the module that it is imported from. A package's default export has the
name of its package:

    import { Get as Read } from "@nestjs/common"    @Read()           "@nestjs/common.Get"
    const web = require("express")                  web()             "express"
                                                    web.Router()      "express.Router"
                                                    make().get("/")   "get"

A call or a `new` is reported after its arguments. Decorators and declarations are reported at the
end of the file, so a handler sees whole classes. The module is the declaration `MODULE`.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Call, Import, Member, Name, Ref
from brevi.graph.frameworks.base import Argument, Marker
from brevi.graph.languages.lowering import parts
from brevi.graph.languages.routing import ALWAYS
from brevi.graph.languages.typescript.expressions import uncast
from brevi.graph.languages.typescript.names import WHOLE
from brevi.graph.project_model.npm import split

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.typescript.extract import TypeScript

MODULE: Final = "<module>"
REQUIRED: Final = "<required>"
"""The name of a call of what a file of the project exports, as in `require("./routes")(app)`."""
COMPUTED: Final = "<computed>"
"""The name of a call of a member that is not constant, as in `app[method](path)`."""
_DEFAULTS: Final = ("", "default", WHOLE)
_REQUIRE: Final = re.compile(rb"""require\(["']([^"']+)["']\)""")
_LONGEST_PATH: Final = 8


def report_call(ts: TypeScript, function: Node, name: str, listed: Node, call: Call) -> Ref | None:
    """`function` is the callee, which ends in `name`, and `listed` holds the arguments."""
    if function.type == "identifier":
        name = _imported_name(ts, name).rpartition(".")[2]
    elif not name:
        name = COMPUTED if function.type == "subscript_expression" else _qualified(ts, function)
    if not ts.is_watched("calls", name):
        return None
    arguments = _arguments(ts, listed, call)
    name = _qualified(ts, function) or name
    return ts.report("calls", Marker(name, function, ts.klass, call.callee, arguments))


def keep_decorator(ts: TypeScript, applied: Node, value: Ref) -> None:
    """Keep a decorator of the current symbol. That of a parameter is kept for its function."""
    call = ts.nodes[value]
    function, arguments = applied, []
    if applied.type == "call_expression" and type(call) is Call:
        function, value = applied.named_children[0], call.callee
        arguments = _arguments(ts, applied.named_children[-1], call)
    marker = Marker(_qualified(ts, function), function, ts.caller, value, arguments)
    ts.decorators.setdefault(ts.caller, []).append(marker)


def finish(ts: TypeScript) -> None:
    """Report the decorators and declarations, each from inside its declaration."""
    for index, declaration in enumerate(list(ts.declarations)):
        name = declaration.name if index else MODULE
        is_watched = bool(declaration.qualified) and ts.is_watched("declarations", name)
        if not (is_watched or index in ts.decorators):
            continue
        place = ts.enter(index) if index else (ts.owner, ts.caller, ts.prefix)
        for marker in ts.decorators.get(index, ()):
            ts.report("decorators", marker)
        if is_watched:
            ts.report("declarations", Marker(name, name_node(ts, index), index))
        ts.leave(place)


def name_node(ts: TypeScript, index: int) -> Node:
    """The node of a symbol's name, or the root for the module."""
    declaration = ts.declarations[index]
    row, column = declaration.line - 1, declaration.column
    found = ts.root.descendant_for_point_range((row, column), (row, column + 1)) if index else None
    return found or ts.root


def call_of(marker: Marker) -> Node:
    """The whole call. A marker's own node is the callee."""
    node = marker.node.parent
    while node is not None and node.type not in ("call_expression", "new_expression", "decorator"):
        node = node.parent
    return node or marker.node


def receiver_of(ts: TypeScript, marker: Marker) -> Argument:
    """What a method is called on. For any other call, the callee with no value."""
    if marker.node.type not in ("member_expression", "subscript_expression"):
        return Argument(marker.node)
    callee = ts.nodes[marker.callee]
    value = callee.receiver if type(callee) is Member else NOTHING
    return Argument(marker.node.named_children[0], value=value)


def if_imported(ts: TypeScript, marker: Marker, packages: str) -> Ref:
    """The condition that a name is from one of some packages, also through the project's files.

    It is NOTHING if the file shows that it is not.
    """
    package = split(marker.name)[0]
    if package.partition(".")[0] in packages.split():
        # A local may have a package's name.
        return ALWAYS if ts.text(marker.node) != marker.name or _is_import(ts, marker) else NOTHING
    if not package.startswith((".", "@/", "~", "#", "src")):
        return NOTHING
    scopes = " ".join([each.partition("/")[0] for each in packages.split()])
    return ts.if_from(marker.callee, scopes, ts.builtin("String"))


def _is_import(ts: TypeScript, marker: Marker) -> bool:
    return type(ts.nodes[bound(ts, marker.name.partition(".")[0])]) is Import


def held(ts: TypeScript, value: Ref) -> Ref:
    """What a local was first given, or else the value itself."""
    node = ts.nodes[value]
    return bound(ts, node.text) if type(node) is Name else value


def bound(ts: TypeScript, name: str) -> Ref:
    """What a name in the current scope was first given."""
    scope = ts.binder(name, ts.scope)
    return scope.names[name][0] if scope else NOTHING


def fields(ts: TypeScript, literal: Argument | None) -> dict[str, Argument]:
    """The entries of an argument that is an object literal, by key."""
    if literal is None or (node := uncast(literal.node)[0]).type != "object":
        return {}
    members = ts.declarations[ts.index_of(literal.value)].members or {}
    found: dict[str, Argument] = {}
    for item in parts(node):
        key = item.child_by_field_name("key") or item.child_by_field_name("name") or item
        if (label := ts.text(key).strip("'\"")) in members:
            value = item.child_by_field_name("value") or item
            found[label] = Argument(value, label, _strings(ts, value), members[label])
    return found


def _arguments(ts: TypeScript, listed: Node, call: Call) -> list[Argument]:
    nodes = parts(listed) if listed.type == "arguments" else []
    return [
        Argument(node, "", _strings(ts, node), value)
        for node, value in zip(nodes, call.arguments, strict=False)
    ]


def _strings(ts: TypeScript, node: Node) -> list[str]:
    return [
        ts.text(each)[1:-1]
        for each in (parts(node) if node.type == "array" else [node])
        if each.type == "string" or (each.type == "template_string" and "${" not in ts.text(each))
    ]


def _qualified(ts: TypeScript, node: Node) -> str:
    """A dotted path with its first name qualified. Of any other expression, its last names."""
    names: list[str] = []
    while node.type == "member_expression" and len(names) < _LONGEST_PATH:
        names.append(ts.text(node.named_children[-1]))
        node = node.named_children[0]
    if node.type in ("identifier", "this"):
        names.append(_imported_name(ts, ts.text(node)))
    elif found := _REQUIRE.fullmatch(ts.source, node.start_byte, node.end_byte):
        names.append(REQUIRED if found[1].startswith(b".") else found[1].decode(errors="replace"))
    return ".".join(reversed(names))


def _imported_name(ts: TypeScript, name: str) -> str:
    node = ts.nodes[bound(ts, name)]
    if type(node) is Member and type(module := ts.nodes[node.receiver]) is Import:
        return f"{module.module}.{node.name}"
    if type(node) is not Import:
        return name
    if node.name not in _DEFAULTS:
        return f"{node.module}.{node.name}"
    return name if node.module.startswith(".") else node.module
