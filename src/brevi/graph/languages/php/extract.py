"""PHP's front end: the state of the walk, and the names that every part of it needs.

The handlers are functions, grouped by job in the modules passed to `use`. A file's `namespace` and
`use` lines settle all that a name can mean, so names are made full here (see `names.py`):

    namespace App; use Shop\\Cart;
    new Cart();      Import("class Shop.Cart")
    total();         FreeName("function App.total total"): the first of these that exists
"""

from __future__ import annotations

from typing import ClassVar

from tree_sitter import Node

from brevi.graph.expressions import (
    NOTHING,
    NULL_TYPE,
    ClassOf,
    FreeName,
    Import,
    Ref,
    This,
)
from brevi.graph.facts import Facts
from brevi.graph.languages.flow import FlowLowering, Test
from brevi.graph.languages.php import (
    classes,
    expressions,
    functions,
    namespaces,
    statements,
    variables,
)
from brevi.graph.languages.php.dialect import dialect_of
from brevi.graph.languages.php.names import (
    ARRAY,
    CLASS,
    PARENT,
    TRAIT,
)


def lower(path: str, source: bytes) -> Facts:
    front_end = Php(path, source)
    front_end.descend(front_end.root)
    return front_end.facts()


class Php(FlowLowering):
    language = "php"
    comment_pattern = r"//.*|#(?!\[).*|/\*[\s\S]*?\*/"
    wrappers = (
        "parenthesized_expression",
        "error_suppression_expression",
        "by_ref",
    )
    literal_types: ClassVar[dict[str, str]] = dict.fromkeys(
        ("nowdoc", "integer", "float", "boolean", "null", "text_interpolation"), NULL_TYPE
    )
    result_types: ClassVar[dict[str, str]] = dict.fromkeys(
        ("encapsed_string", "heredoc", "unary_op_expression"), NULL_TYPE
    )

    def __init__(self, path: str, source: bytes) -> None:
        super().__init__(path, source, dialect_of(source))
        self.use(classes, expressions, functions, namespaces, statements, variables)
        self.scalar = self.builtin(NULL_TYPE)
        """Strings, numbers and booleans have no members, so they are all treated as null."""
        self.klass = 0
        """The class being lowered."""
        self.doc_names: dict[str, Ref] = {}
        """The PHPDoc templates and type aliases in scope. It is replaced, never changed."""
        self.imports = namespaces.Imports(self.root)
        self.properties = variables.Properties()
        self.var_tags = variables.VarTags()
        self.frame = statements.Frame()

    def condition(self, node: Node) -> Test:
        return expressions.lower_condition(self, node)

    def joined(self, value: Ref, others: list[Ref]) -> Ref:
        return statements.widen(self, value, others)

    def global_name(self, sort: str, written: str) -> Ref:
        name, is_imported = self.imports.resolve(sort, written)
        return self.ref(Import(f"{sort} {name}") if is_imported else FreeName(f"{sort} {name}"))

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
        if word == "static" or TRAIT in declaration.modifiers:
            return self.ref(ClassOf(self.this()))
        return self.declared(self.klass)

    def this(self) -> Ref:
        return self.ref(This(self.klass)) if self.klass else NOTHING

    def array_of(self, item: Ref) -> Ref:
        return self.builtin(ARRAY, self.scalar, item)

    def outlives_branch(self, key: str) -> bool:
        return "." not in key

    def add_member(self, key: str, value: Ref) -> None:
        members = self.declarations[self.klass].members
        if self.klass and members is not None:
            members[key] = value
