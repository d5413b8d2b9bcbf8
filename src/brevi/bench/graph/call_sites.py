"""Lists a file's call sites from its syntax alone. It shares only the grammars with the graph."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from typing import Final, NamedTuple

from tree_sitter import Language, Node, Parser, Query, QueryCursor


class Grammar(NamedTuple):
    loader: str
    endings: tuple[str, ...]
    query: str
    """A tree-sitter query. It captures callees as `@call`, and the names of functions and types as
    `@declared`. Where a bare name may be a call, it also captures `@bare` names and `@local`s.
    """


GRAMMARS: Final = {
    "php": Grammar(
        "tree_sitter_php.language_php",
        (".php",),
        """
        (function_call_expression function: [(name) @call (qualified_name (name) @call .)])
        (object_creation_expression . [(name) @call (qualified_name (name) @call .)])
        (member_call_expression name: (name) @call)
        (nullsafe_member_call_expression name: (name) @call)
        (scoped_call_expression name: (name) @call)
        (function_definition name: (name) @declared)
        (method_declaration name: (name) @declared)
        (class_declaration name: (name) @declared)
        """,
    ),
    "ruby": Grammar(
        "tree_sitter_ruby.language",
        (".rb",),
        """
        (call method: [(identifier) (constant)] @call)
        (identifier) @bare
        (method name: (_) @declared)
        (singleton_method name: (_) @declared)
        (assignment left: (identifier) @local)
        (operator_assignment left: (identifier) @local)
        (left_assignment_list (identifier) @local)
        (exception_variable (identifier) @local)
        (method_parameters [(identifier) @local (_ name: (identifier) @local)])
        (block_parameters [(identifier) @local (_ name: (identifier) @local)])
        (lambda_parameters (identifier) @local)
        """,
    ),
    "swift": Grammar(
        "tree_sitter_swift.language",
        (".swift",),
        """
        (call_expression . (simple_identifier) @call)
        (call_expression . (navigation_expression (navigation_suffix (simple_identifier) @call)))
        (call_expression . (prefix_expression (simple_identifier) @call))
        (constructor_expression (user_type (type_identifier) @call))
        (function_declaration name: (simple_identifier) @declared)
        (protocol_function_declaration name: (simple_identifier) @declared)
        (class_declaration name: (type_identifier) @declared)
        (class_declaration name: (user_type (type_identifier) @declared))
        (typealias_declaration name: (type_identifier) @declared)
        """,
    ),
}

_CREATING: Final = frozenset({"new", "init", "self", "Self", "static"})
_SCOPES: Final = frozenset({"method", "singleton_method", "class", "module"})


class WrittenCall(NamedTuple):
    file: str
    line: int
    name: str


def candidates(language: str, texts: dict[str, bytes]) -> list[WrittenCall]:
    """Return the calls that could target the project: constructors, and names that it declares."""
    module, _, loader = GRAMMARS[language].loader.rpartition(".")
    grammar = Language(getattr(import_module(module), loader)())
    parser, query = Parser(grammar), Query(grammar, GRAMMARS[language].query)
    calls, declared = set(), set(_CREATING)
    for path, text in texts.items():
        found = QueryCursor(query).captures(parser.parse(text).root_node)
        declared.update(map(_name, found.get("declared", ())))
        for node in (*found.get("call", ()), *_bare_calls(found)):
            calls.add(WrittenCall(path, node.start_point[0] + 1, _name(node)))
    return sorted(call for call in calls if call.name in declared)


def _bare_calls(found: dict[str, list[Node]]) -> Iterator[Node]:
    variables = {(_scope(node), _name(node)) for node in found.get("local", ())}
    headings = set(found.get("declared", ()))
    for node in found.get("bare", ()):
        if node not in headings and (_scope(node), _name(node)) not in variables:
            yield node


def _scope(node: Node) -> int:
    while node.parent and node.type not in _SCOPES:
        node = node.parent
    return node.id


def _name(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")
