"""Python's front end: the state of the walk, and the names that every part of it needs.

The handlers are functions, grouped by job in `hints`, `assignments`, `calls`, `expressions`,
`conditions`, `statements` and `definitions`. Scopes and narrowing work as `flow.py` describes.

    def fill(cart: Cart):     a function, whose parameter is Annotated(NamedType(Cart))
        cart.add(tea)         a site for Call(Member(that parameter, "add"), (tea,))
"""

from __future__ import annotations

from typing import ClassVar, Final

from tree_sitter import Node

from brevi.graph.expressions import NULL_TYPE, Declared, Import, Ref
from brevi.graph.facts import Facts, Kind
from brevi.graph.frameworks.base import Marker
from brevi.graph.languages.flow import Flow, FlowLowering, Scope, Test
from brevi.graph.languages.python import (
    assignments,
    calls,
    conditions,
    definitions,
    expressions,
    ops,
    statements,
)
from brevi.graph.languages.python.dialect import DIALECT
from brevi.graph.languages.python.indentation import without_deep_blocks
from brevi.graph.languages.python.names import module_key

_STANDARD_MODULES: Final = frozenset(
    {"abc", "builtins", "collections.abc", "dataclasses", "typing", "typing_extensions"}
)
_BUILTINS: Final = frozenset({"classmethod", "staticmethod", "tuple", "type"})


def lower(path: str, source: bytes) -> Facts:
    py = Python(path, source)
    module = py.declarations[0]
    stem = path.rpartition(".")[0].removesuffix("/__init__")
    module.qualified = f"/{stem}".rpartition("/src/")[2].lstrip("/").replace("/", ".")
    module.name = module.qualified.rpartition(".")[2]
    module.doc = definitions.docstring(py, py.root)
    py.descend(py.root)
    py.exports.update({name: py.binding(py.top, name) for name in py.top.names})
    return py.facts()


class Python(FlowLowering):
    language = "python"
    comment_pattern = "#.*"
    ignored = ("comment", "future_import_statement", "pass_statement")
    literal_types: ClassVar[dict[str, str]] = {
        "integer": "int",
        "float": "float",
        "none": NULL_TYPE,
    }
    result_types: ClassVar[dict[str, str]] = {
        "concatenated_string": "str",
        "slice": "slice",
        "comparison_operator": "bool",
        "not_operator": "bool",
    }

    def __init__(self, path: str, source: bytes) -> None:
        shallow, problems = without_deep_blocks(source)
        super().__init__(path, shallow, DIALECT)
        self.use(assignments, calls, definitions, expressions, statements)
        self.problems += problems
        self.provides.append(module_key(path))
        self.null = self.builtin(NULL_TYPE)
        self.string = self.builtin("str")
        self.has_type_comments = b"# type:" in source
        self.klass = 0
        """The class being lowered."""
        self.frame = statements.Frame()
        self.conditional = 0
        """How many branches enclose the statement being lowered."""
        self.variables: dict[tuple[int, str], int] = {}
        """The symbol of each variable of the module and each field of a class."""
        self.outer_names: dict[tuple[int, str], Scope] = {}
        """The scope of each name that another scope declares `global` or `nonlocal`."""
        self.decorators: dict[int, list[Marker]] = {}
        """The decorators of each function and class."""

    def condition(self, node: Node) -> Test:
        return conditions.lower_condition(self, node)

    def branch(self, start: Flow, node: Node | None) -> list[Flow]:
        self.conditional += 1
        ends = super().branch(start, node)
        self.conditional -= 1
        return ends

    def string_text(self, node: Node) -> str:
        children = node.named_children
        if node.type != "string" or len(children) < 2:
            return ""
        return self.source[children[0].end_byte : children[-1].start_byte].decode(
            "utf-8", "replace"
        )

    def qualified(self, dotted: str) -> str:
        """A dotted name with its import undone: `t.cast` is `typing.cast`.

        A name that the file itself declares starts with a dot, as a relative import does.
        """
        first, dot, rest = dotted.partition(".")
        scope = self.binder(first, self.scope)
        if scope is None:
            return dotted
        bound = self.nodes[scope.names[first][0]] if scope.names[first] else None
        if type(bound) is not Import:
            return "." + dotted
        return bound.module + (bound.name and "." + bound.name) + dot + rest

    def imported_name(self, dotted: str) -> str:
        """The last part of a name, without the alias that an import gave it."""
        return self.qualified(dotted).rpartition(".")[2]

    def is_standard(self, dotted: str) -> bool:
        """Whether this file alone shows that a name is a builtin or from the standard library."""
        qualified = self.qualified(dotted)
        return qualified in _BUILTINS or qualified.rpartition(".")[0] in _STANDARD_MODULES

    def mangled(self, name: str) -> str:
        """The name that Python gives to a private member (`__size`) of the current class."""
        if not self.klass or not name.startswith("__") or name.endswith("__"):
            return name
        return f"_{self.declarations[self.klass].name.lstrip('_')}{name}"

    def hide_class_names(self, scope: Scope) -> None:
        """Forget the names of a class's body, which the scopes inside it do not see."""
        if scope.kind == Kind.CLASS:
            for name in scope.names:
                self.forget(name)

    def outlives_branch(self, key: str) -> bool:
        return key in self.scope.names and self.scope.kind != Kind.CLASS

    def define(self, name: str, value: Ref) -> None:
        """Bind a name to a function, a class or an import. Outside a branch, that replaces it."""
        scope = self.outer_names.get((self.scope.id, name), self.scope)
        if self.conditional or scope is not self.scope or scope.kind == Kind.FUNCTION:
            scope.names.setdefault(name, []).append(value)
        else:
            scope.names[name] = [value]
        self.remember(name, value)

    def type_from(self, declaration: int, values: Ref) -> Ref:
        field = self.declarations[declaration]
        if field.kind == Kind.FIELD and self.declarations[field.owner].bases:
            return self.operation(
                ops.FIELD, self.ref(Declared(field.owner)), values, detail=field.name
            )
        return values
