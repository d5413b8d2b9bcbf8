"""Python's front end: the state of the walk, and the names that every part of it needs.

The handlers are functions, grouped by job in `hints`, `assignments`, `calls`, `expressions`,
`conditions`, `statements` and `definitions`. Scopes and narrowing work as `flow.py` describes.

    def fill(cart: Cart):     a function, whose parameter is Annotated(NamedType(Cart))
        cart.add(tea)         a site for Call(Member(that parameter, "add"), (tea,))
"""

from __future__ import annotations

from typing import ClassVar, Final

from msgspec.structs import replace
from tree_sitter import Node

from brevi.graph.expressions import NULL_TYPE, Builtin, Declared, Import, Ref
from brevi.graph.facts import Facts, Kind
from brevi.graph.frameworks.base import Marker
from brevi.graph.languages.flow import Flow, FlowLowering, Scope, Test
from brevi.graph.languages.python import (
    assignments,
    calls,
    conditions,
    definitions,
    expressions,
    mentions,
    ops,
    statements,
)
from brevi.graph.languages.python.dialect import DIALECT
from brevi.graph.languages.python.indentation import without_deep_blocks
from brevi.graph.languages.python.names import module_key
from brevi.graph.uses import Role

_STANDARD_MODULES: Final = frozenset(
    {"abc", "builtins", "collections.abc", "dataclasses", "typing", "typing_extensions"}
)
_MAY_BE_OBJECTS: Final = ("identifier", "attribute", "call", "subscript", "boolean_operator")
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
    facts = py.facts()
    for index, site in enumerate(facts.sites if py.implementations else []):
        # A signature of an overloaded function is no symbol. Its uses belong to the last one.
        holder = site.declaration
        while holder in py.implementations:
            holder = py.implementations[holder]
            facts.sites[index] = replace(site, declaration=holder)
    return facts


class Python(FlowLowering):
    language = "python"
    comment_pattern = "#.*"
    ignored = ("comment", "future_import_statement", "pass_statement")
    literal_types: ClassVar[dict[str, str]] = {
        "integer": "int",
        "float": "float",
        "none": NULL_TYPE,
    }
    result_types: ClassVar[dict[str, str]] = {"concatenated_string": "str", "slice": "slice"}

    def __init__(self, path: str, source: bytes) -> None:
        shallow, problems = without_deep_blocks(source)
        super().__init__(path, shallow, DIALECT)
        self.use(assignments, calls, definitions, expressions, statements)
        self.problems += problems
        self.provides.append(module_key(path))
        self.null = self.builtin(NULL_TYPE)
        self.string = self.builtin("str")
        self.has_type_comments = b"# type:" in source
        self.keeps_strings = b"getattr(" in source
        """Whether a string here may become a member's name: see `member_names.py`."""
        self.klass = 0
        """The class being lowered."""
        self.frame = statements.Frame()
        self.conditional = 0
        """How many branches enclose the statement being lowered."""
        self.variables: dict[tuple[int, str], int] = {}
        """The symbol of each variable of the module and each field of a class."""
        self.outer_names: dict[tuple[int, str], Scope] = {}
        """The scope of each name that another scope declares `global` or `nonlocal`."""
        self.packages: set[str] = set()
        """The top-level packages that the file has imported so far."""
        self.aliases: dict[str, str] = {}
        """The name that each alias of a `from` import stands for."""
        self.decorators: dict[int, list[Marker]] = {}
        """The decorators of each function and class."""
        self.implementations: dict[int, int] = {}
        """For each signature of an overloaded function, the definition that follows it."""

    def condition(self, node: Node) -> Test:
        return conditions.lower_condition(self, node)

    def branch(self, start: Flow, node: Node | None) -> list[Flow]:
        self.conditional += 1
        ends = super().branch(start, node)
        self.conditional -= 1
        return ends

    def truth(self, node: Node | None) -> Test:
        result = self.test(node)
        if node is not None and node.type in _MAY_BE_OBJECTS:
            mentions.special(
                self, "bool", result[0], node.prev_sibling or node.next_sibling or node
            )
        return result

    def bare_name(self, role: int, node: Node, name: str) -> None:
        """Record the use of a bare name. Most are settled by what the scope has bound so far."""
        scope = self.scope
        if self.outer_names:
            scope = self.outer_names.get((scope.id, name), scope)
        if name not in scope.names:
            self.use_name(role, node, name, scope.parent if scope.kind == Kind.CLASS else scope)
        elif name not in scope.symbols:
            self.other(node)
        elif self.flow.get(name) not in scope.symbols[name]:
            self.use_name(role, node, name, scope)
        elif role:
            self.mention(role, self.flow[name], node)

    def receiver(self, node: Node | None) -> Ref:
        if node is None or node.type != "identifier":
            return self.lower(node)
        name = self.text(node)
        self.bare_name(Role.READ, node, name)
        return self.name(name)

    def constant(self, text: str) -> Ref:
        """A string whose text flow can read."""
        return self.ref(Builtin("str", (), self.literal("str", text))) if text else self.string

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
            scope.symbols.setdefault(name, []).append(value)
        else:
            scope.names[name], scope.symbols[name] = [value], [value]
        self.remember(name, value)

    def type_from(self, declaration: int, values: Ref) -> Ref:
        field = self.declarations[declaration]
        if field.kind == Kind.FIELD and self.declarations[field.owner].bases:
            return self.operation(
                ops.FIELD, self.ref(Declared(field.owner)), values, detail=field.name
            )
        return values
