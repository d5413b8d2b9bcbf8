"""Lowering a C++ file: its functions, variables and tests."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Operation, Ref, TupleOf
from brevi.graph.facts import Facts, Flag, Kind
from brevi.graph.languages.c import names as c
from brevi.graph.languages.cpp import names
from brevi.graph.languages.cpp.classes import Template
from brevi.graph.languages.cpp.dialect import DIALECT
from brevi.graph.languages.cpp.expansions import ExpansionLowering
from brevi.graph.languages.cpp.names import Trait
from brevi.graph.languages.cpp.types import Declarator, Path
from brevi.graph.languages.lowering import handles, parts

if TYPE_CHECKING:
    from tree_sitter import Node

_FLAGS: Final = {
    b"static": Flag.STATIC,
    b"extern": c.PROTOTYPE,
    b"virtual": Trait.VIRTUAL,
    b"explicit": Trait.EXPLICIT,
    b"mutable": Trait.MUTABLE,
}
_TRAILING_FLAGS: Final = {
    b"const": Trait.CONST,
    b"override": Trait.VIRTUAL,
    b"final": Trait.VIRTUAL,
    b"&&": Trait.ON_RVALUE,
}
_PURE: Final = re.compile(rb"=\s*0\s*;")
_BODIES: Final = frozenset({"field_initializer_list", "compound_statement", "try_statement"})
_MACRO_ARGUMENT: Final = re.compile(r'"((?:[^"\\]|\\.)*)"|([\w:]+)')
_FIXTURE_FIRST: Final = re.compile(r".*(?:_F|_P|TYPED_TEST|_METHOD|_FIXTURE)")


def lower(path: str, source: bytes) -> Facts:
    return Cpp(path, source, DIALECT).module()


class Cpp(ExpansionLowering):
    language = "cpp"

    def module(self) -> Facts:
        self.directives()
        self.macro_namespaces()
        self.items(self.root)
        self.macro_bodies()
        self.macro_values()
        return self.facts()

    @handles("declaration_list")
    def declaration_list(self, node: Node) -> Ref:
        return self.items(node)

    @handles("template_instantiation", "requires_clause")
    def unevaluated(self, node: Node) -> Ref:
        return NOTHING

    @handles("friend_declaration")
    def friend(self, node: Node) -> Ref:
        for child in parts(node):
            if child.type in ("declaration", "function_definition"):
                self._declaration(child, is_friend=True)
        return NOTHING

    @handles("declaration", "field_declaration", "function_definition")
    def declaration(self, node: Node) -> Ref:
        self._declaration(node, is_friend=False)
        return NOTHING

    def _declaration(self, node: Node, *, is_friend: bool) -> None:
        declarators, written = (
            node.children_by_field_name("declarator"),
            node.child_by_field_name("type"),
        )
        if not declarators:
            body = written.child_by_field_name("body") if written else None
            if (
                written
                and body
                and written.type != "enum_specifier"
                and not written.child_by_field_name("name")
            ):
                self.descend(
                    body
                )  # the members of an anonymous union are those of its surroundings
            else:
                self.lower(written)
            return
        template, specified = self.take_template(), self.specified(node)
        is_local = self.declarations[self.owner].kind in Kind.FUNCTIONS
        for declarator in declarators:
            if is_local and node.type != "function_definition":
                self.local(node, declarator, specified)
                continue
            declared = self._conversion(self.declarator(declarator, specified))
            if declared.name is None or is_local:
                self.lower(node.child_by_field_name("body"))
            elif declared.function is None:
                self._variable(node, declarator, declared, self.path_of(declared.name), template)
            elif written is None and self._is_macro(self.text(declared.name)):
                self._test_case(node, declared.name, declarator != declared.function)
            else:
                self._function(node, declared, self.path_of(declared.name), template, is_friend)

    def _conversion(self, declared: Declarator) -> Declarator:
        """`operator T()` has its result and its parameters inside its name."""
        if declared.name is None or declared.function is not None:
            return declared
        name = self.path_of(declared.name).name
        if name.type != "operator_cast":
            return declared
        inner = self.declarator(name.child_by_field_name("declarator"), self.specified(name))
        return inner._replace(name=declared.name)

    def _flags(self, nodes: list[Node], table: dict[bytes, int]) -> int:
        flags = 0
        for node in nodes:
            if node.end_byte - node.start_byte < 9:
                flags |= table.get(self.source[node.start_byte : node.end_byte], 0)
        return flags

    def _place(self, index: int, path: Path, name: str) -> None:
        """Publish a function or a variable, or offer it as the definition of one."""
        declaration = self.declarations[index]
        in_class = self.declarations[self.owner].kind in Kind.CLASSES
        if path.qualifier:
            declaration.qualified = self.prefix + ".".join([*path.qualifiers, declaration.name])
            declaration.bases = (self.operation(names.IN_CLASS, self.scope, path.qualifier),)
            if path.qualifiers:
                self.provide(names.definition_key(path.qualifiers[-1], declaration.name), index)
            return
        if declaration.flags & Flag.STATIC and not in_class:
            declaration.flags = declaration.flags & ~Flag.STATIC | c.INTERNAL
        self.publish(name, index)
        is_global = not self.space or declaration.flags & Trait.C_LINKAGE
        if is_global and not in_class and not declaration.flags & (c.INTERNAL | c.PROTOTYPE):
            self.provide(c.definition_key(name), index)

    # Variables

    def _variable(
        self, node: Node, declarator: Node, declared: Declarator, path: Path, template: Template
    ) -> None:
        is_field = self.declarations[self.owner].kind in Kind.CLASSES or bool(path.qualifier)
        kind, name = Kind.FIELD if is_field else Kind.VARIABLE, self.text(path.name)
        end = (declarator.child_by_field_name("declarator") or declarator).end_byte
        index = self.documented(kind, path.name, template.node or node, end, name)
        declaration = self.declarations[index]
        declaration.flags |= self._flags(node.children, _FLAGS)
        declaration.type_parameters = template.parameters
        self._place(index, path, name)
        place, scope = self.enter(index), self.scope
        self.owner = place[0]
        if path.qualifier:
            self.scope = self.ref(Operation(names.IN_CLASS, (scope, path.qualifier)))
        value = NOTHING
        default = declarator.next_named_sibling
        if node.type != "field_declaration":
            if not declaration.flags & c.PROTOTYPE:
                value = self.initialize(node, declarator, declared.type)
        elif default is not None and default in node.children_by_field_name("default_value"):
            if default.type == "initializer_list":
                self.construct(declared.type, default, node.child_by_field_name("type") or node)
            else:
                value = self.passed(default)
        is_deduced = self.is_deduced(declared.type)
        declaration.type = self.deduced(declared.type, value) if is_deduced else declared.type
        if node.type == "function_definition":
            self.body([each for each in node.named_children if each.type in _BODIES], NOTHING)
        self.scope = scope
        self.leave(place)

    # Functions

    def _kind(self, path: Path, name: str, *, is_friend: bool) -> str:
        owner = self.declarations[self.owner]
        if path.qualifiers:
            is_namespace = names.namespace_key(self.space + "::".join([*path.qualifiers, ""]))
            if is_namespace in self.provides:
                return Kind.FUNCTION
            return Kind.CONSTRUCTOR if path.qualifiers[-1] == name else Kind.METHOD
        if is_friend or owner.kind not in Kind.CLASSES:
            return Kind.FUNCTION
        return Kind.CONSTRUCTOR if owner.name == name else Kind.METHOD

    def _function(
        self, node: Node, declared: Declarator, path: Path, template: Template, is_friend: bool
    ) -> None:
        function = declared.function
        if function is None or (is_friend and (path.qualifier or path.arguments)):
            return
        name, whole = self.name_of(path.name), template.node or node
        kind = self._kind(path, name, is_friend=is_friend)
        index = self.documented(kind, path.name, whole, function.end_byte, name)
        declaration = self.declarations[index]
        flags = self._flags(node.children, _FLAGS) & ~c.PROTOTYPE
        flags |= self._flags(function.children, _TRAILING_FLAGS)
        if template.parameters:
            self.require(declaration, template, function)
        if (
            node.type != "function_definition"
            or node.named_children[-1].type == "pure_virtual_clause"
        ):
            flags |= c.PROTOTYPE
        if (
            _PURE.search(
                self.source, function.end_byte, min(node.end_byte, function.end_byte + 200)
            )
            and flags & c.PROTOTYPE
        ):
            flags |= Flag.ABSTRACT
        elif flags & c.PROTOTYPE:
            declaration.kind = Kind.PROTOTYPE
        declaration.flags |= flags | Trait.FRIEND * is_friend
        declaration.type_parameters = template.parameters
        if template.node and not template.parameters:
            # An explicit specialization, with the arguments that it is for.
            declaration.flags |= Trait.SPECIAL
            declaration.value = self.ref(TupleOf(self.type_arguments(path.arguments)))
        if is_friend:
            self.provide(names.name_key(self.space, name), index)
        elif kind == Kind.CONSTRUCTOR:
            self._place(index, path, names.CONSTRUCTOR)
        else:
            self._place(index, path, name)
            if path.name.type == "operator_cast" and not path.qualifier:
                self.add_member(names.CONVERSION, self.declared(index))
        place, scope, mark = self.enter(index), self.scope, self.open()
        if path.qualifier:
            self.scope = self.ref(Operation(names.IN_CLASS, (scope, path.qualifier)))
        declaration.parameters = self.parameters(function)
        if flags & Trait.CONST:
            self.scope = self.operation(names.IN_CONST_METHOD, self.scope)
        result = self.result_type(function, declared.type)
        declaration.type = self.body(
            [each for each in node.named_children if each.type in _BODIES], result
        )
        self.close(mark)
        self.scope = scope
        self.leave(place)

    # Tests

    def _is_macro(self, name: str) -> bool:
        return name.isupper() and name.isidentifier() and name != self.declarations[self.owner].name

    def _test_case(self, node: Node, macro: Node, has_parameters: bool) -> None:
        """A block under a macro: `TEST(Suite, Name)`, `TEST_F(Fixture, Name)`, `TEST_CASE("a")`."""
        body, called = node.child_by_field_name("body"), self.text(macro)
        if body is None:
            return
        written = self.written[macro.end_byte : body.start_byte].decode("utf-8", "replace")
        found = _MACRO_ARGUMENT.findall(written)
        words = [text or word for text, word in found] or [called]
        if called.startswith("BOOST_FIXTURE"):
            words = words[:2][::-1]
        has_fixture = len(words) > 1 and ("FIXTURE" in called or _FIXTURE_FIRST.fullmatch(called))
        has_suite = has_fixture or (len(words) > 1 and not found[0][0] and not found[1][0])
        name = (words[1] if has_suite else words[0]) or called
        kind = Kind.METHOD if has_fixture else Kind.FUNCTION
        index = self.documented(kind, macro, node, body.start_byte, name)
        if has_suite:
            self.declarations[
                index
            ].qualified = f"{self.prefix}{words[0].replace('::', '.')}.{name}"
        place, scope, mark = self.enter(index), self.scope, self.open()
        if has_fixture:
            fixture = self.spelled(words[0])
            self.scope = self.ref(Operation(names.IN_CLASS, (scope, fixture), "derived"))
        if has_parameters:  # `BENCHMARK_F(Fixture, Name)(State& state)`
            self.parameters(node.child_by_field_name("declarator"))
        self.body([body], NOTHING)
        self.close(mark)
        self.scope = scope
        self.leave(place)
