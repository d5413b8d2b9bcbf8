"""The shadow mutation: hides a call's first name, which another file supplies, behind a local.

The local never holds the value that it hides, so a tool that tracks values has no reason to keep
the edge. The name occurs nowhere else in its scope, so no other call is affected.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from tree_sitter import Node

from brevi.bench.graph.mutations.changes import Insertion
from brevi.bench.graph.mutations.sources import Call, Sources, ancestors, enclosing, text

_SIMPLE_STATEMENTS: Final = frozenset(
    {"expression_statement", "return_statement", "assert_statement", "raise_statement"}
)


def shadow(call: Call, language: str, number: int, _: Sources) -> list[Insertion]:
    first = call.receiver or call.name
    if first.type != "identifier" or call.home.path == call.source.path:
        return []
    return _LANGUAGES[language](call, text(first), number)


def _python(call: Call, name: str, _: int) -> list[Insertion]:
    scope = _scope(call, name, "function_definition", "class_definition")
    if not scope or scope.type != "function_definition" or not _is_imported(call, name):
        return []
    statement = next(
        (n for n in ancestors(call.node) if n.parent and n.parent.type == "block"), None
    )
    if not statement or statement.type not in _SIMPLE_STATEMENTS:
        return []
    return [Insertion(call.source.path, statement.start_byte, f'{name} = globals()["other"]; ')]


def _typescript(call: Call, name: str, _: int) -> list[Insertion]:
    block = _scope(call, name, "statement_block")
    if not block or call.node.child_by_field_name("type_arguments") or not _is_imported(call, name):
        return []
    return [_opening(call, block, f"const {name} = Object();")]


def _go(call: Call, name: str, number: int) -> list[Insertion]:
    block = _scope(call, name, "block")
    if not block or call.is_method or call.declaration.child_by_field_name("type_parameters"):
        return []
    # The local's initialiser mentions the function, so it must not share the call's line.
    if call.source.line_at(block.start_byte) >= call.site.start_line:
        return []
    function = f"{name}.{call.site.name}" if call.receiver else name
    result = f"struct{{ {call.site.name} T }}" if call.receiver else "T"
    # A zero value of the function's own type keeps the package compiling.
    return [
        _opening(call, block, f"{name} := zero{number}({function});"),
        Insertion.at_end(call.source, f"func zero{number}[T any](T) (z {result}) {{ return }}"),
    ]


def _java(call: Call, name: str, number: int) -> list[Insertion]:
    """Shadow the class, since a Java local cannot shadow a method.

    The local's type gets a method with the target's signature.
    """
    block, members = _scope(call, name, "block"), call.declaration.parent
    owner, body = members and members.parent, call.declaration.child_by_field_name("body")
    if not (block and members and owner and body and call.receiver):
        return []
    if owner.type != "class_declaration" or text(owner.child_by_field_name("name")) != name:
        return []
    start = next(child for child in call.declaration.children if child.type != "modifiers")
    signature = call.home.data[start.start_byte : body.start_byte].decode(errors="replace")
    end = members.end_byte - 1
    if "//" in signature or (line := call.home.line_at(end)) == call.site.targets[0].line:
        return []
    method = f"public {' '.join(signature.split())} {{ throw null; }}"
    return [
        _opening(call, block, f"{name}.Other{number} {name} = null;"),
        Insertion(call.home.path, end, f"public static class Other{number} {{ {method} }} ", line),
    ]


def _scope(call: Call, name: str, *types: str) -> Node | None:
    scope = enclosing(call.node, *types)
    return scope if scope and len(call.source.named(name, scope)) == 1 else None


def _is_imported(call: Call, name: str) -> bool:
    mentions = call.source.named(name)
    return any(enclosing(node, "import_statement", "import_from_statement") for node in mentions)


def _opening(call: Call, block: Node, statement: str) -> Insertion:
    return Insertion(call.source.path, block.start_byte + 1, f" {statement}")


_LANGUAGES: Final[dict[str, Callable[[Call, str, int], list[Insertion]]]] = {
    "python": _python,
    "typescript": _typescript,
    "go": _go,
    "java": _java,
}
