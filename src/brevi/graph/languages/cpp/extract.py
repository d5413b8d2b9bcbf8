"""Lowers a C++ file to facts: its functions and variables here, the rest in other modules.

The resolver looks names up, so each name carries its *scope*: a chain of operations, from the
innermost class or namespace outwards. To *publish* a declaration is to add it to the block, class
or namespace that holds it.

    namespace shop {                     scope 1 = in namespace(global, "shop::")
    int Cart::total() { return sum(); }  scope 2 = in class(1, Cart); the callee is "sum" in 2
    }
"""

from __future__ import annotations

import re
from typing import Final, TypeVar

from tree_sitter import Node

from brevi.graph.expressions import (
    NOTHING,
    Declared,
    FreeName,
    Operation,
    Ref,
    TupleOf,
    UnionOf,
)
from brevi.graph.facts import Facts, Flag, Kind
from brevi.graph.languages.c import hidden
from brevi.graph.languages.c import names as c
from brevi.graph.languages.c import ops as c_ops
from brevi.graph.languages.c.directives import PreprocessedFile
from brevi.graph.languages.cpp import (
    classes,
    expansions,
    expressions,
    literals,
    macro_blocks,
    names,
    namespaces,
    ops,
    requirements,
    statements,
    types,
)
from brevi.graph.languages.cpp.dialect import DIALECT
from brevi.graph.languages.cpp.requirements import Template
from brevi.graph.languages.cpp.types import Declarator, Path
from brevi.graph.languages.lowering import child, handles, parts
from brevi.graph.uses import Role

_FLAGS: Final = {b"static": Flag.STATIC, b"extern": c.PROTOTYPE}
_LEADING: Final = {
    b"virtual": names.VIRTUAL,
    b"explicit": names.EXPLICIT,
    b"mutable": names.MUTABLE,
}
_TRAILING: Final = {b"const": names.CONST_METHOD, b"&&": names.ON_RVALUE}
_TRAILING.update(dict.fromkeys((b"override", b"final"), names.VIRTUAL))
_Meaning = TypeVar("_Meaning")
_SPACE_IN_OPERATOR: Final = re.compile(r"\s+(?!\w)|(?<!\w)\s+")
_PURE: Final = re.compile(rb"=\s*0\s*;")
_BODIES: Final = frozenset({"field_initializer_list", "compound_statement", "try_statement"})


def lower(path: str, source: bytes) -> Facts:
    file = CppFile(path, source)
    file.directives()
    namespaces.macro_namespaces(file)
    namespaces.declarations(file, file.root)
    file.macro_bodies()
    hidden.record(file)
    expansions.macro_values(file)
    return file.facts()


def _bodies(function: Node) -> list[Node]:
    return [each for each in function.named_children if each.type in _BODIES]


class CppFile(PreprocessedFile):
    language = "cpp"
    ignored = ("template_instantiation", "requires_clause")
    wrappers = ("parenthesized_expression", "parameter_pack_expansion", "comma_expression")

    def __init__(self, path: str, source: bytes) -> None:
        super().__init__(path, source, DIALECT, cplusplus=True)
        self.use(namespaces, classes, requirements, statements, expressions, literals, types)
        self.scope = self.ref(Operation(ops.IN_NAMESPACE, (NOTHING,)))
        self.dot = self.ref(Operation(ops.DOT, ()))
        self.arrow = self.ref(Operation(ops.ARROW, ()))
        self.colons = self.ref(Operation(ops.COLONS, ()))
        self.auto = self.ref(Operation(ops.AUTO, ()))
        self.namespace_path = ""
        self.namespace_macros = namespaces.NamespaceMacros(self.preprocessed)
        self.in_anonymous_namespace = False
        self.in_extern_c = False
        self.template = Template()
        """The heading of the next declaration."""
        self.element = NOTHING
        """The type of the next lambda's `auto` parameters."""
        self.returned: list[Ref] = []
        """The values that the current function returns."""
        self.recorded: set[int] = set()
        """The offsets of the names that have been recorded. The walk reads some more than once."""

    # Names

    def name(self, role: int, ref: Ref, node: Node, *, is_bare: bool = False) -> None:
        """Record a name once. With no role, it has a site of its own unless it is a local."""
        if node.start_byte in self.recorded or node.is_missing:
            return
        self.recorded.add(node.start_byte)
        local = self.locals.get(self.text(node)) if is_bare else None
        if local is not None and type(self.nodes[local]) not in (Declared, UnionOf):
            self.other(node)
        elif role:
            self.mention(role, ref, node)

    def bind_local(self, node: Node, value: Ref) -> None:
        self.bind(self.text(node), value)
        self.name(Role.NONE, value, node, is_bare=True)

    def loose_tag(self, name: str) -> Ref:
        return self.ref(FreeName(names.TYPE.key(name)))

    def name_of(self, node: Node) -> str:
        text = self.text(node)
        if text.isidentifier():
            return text
        if node.type == "operator_cast":
            text = text.partition("(")[0]
        return _SPACE_IN_OPERATOR.sub("", " ".join(text.split()))

    def lookup(self, name: str) -> Ref:
        local = self.locals.get(name)
        return self.nonlocal_name(name) if local is None else local

    def nonlocal_name(self, name: str) -> Ref:
        return self.ref(FreeName(name, 0, self.scope))

    def bind_type(self, name: str, value: Ref) -> None:
        self.bind(name, value)
        self.bind(names.TYPE.key(name), value)

    def is_inside(self, kinds: frozenset[str]) -> bool:
        return self.declarations[self.owner].kind in kinds

    def enter_class(self, type_: Ref, detail: str = "") -> None:
        """Look names up in a class first. The caller restores `scope`."""
        if type_:
            self.scope = self.ref(Operation(ops.IN_CLASS, (self.scope, type_), detail))

    def qualified(self, qualifier: str, type_: Ref) -> Ref:
        return self.operation(ops.QUALIFY, type_, detail=qualifier)

    def pointer_to(self, type_: Ref) -> Ref:
        return self.builtin(names.POINTER, type_)

    def publish(self, name: str, index: int, *, is_type: bool = False) -> None:
        """Make a declaration known in the block, the class or the namespace that holds it."""
        owner = self.declarations[self.owner]
        if owner.kind in Kind.FUNCTIONS:
            (self.bind_type if is_type else self.bind)(name, self.declared(index))
        elif owner.kind in Kind.CLASSES:
            self.add_member(names.TYPE.key(name) if is_type else name, self.declared(index))
        else:
            self.declarations[index].flags |= c.INTERNAL * self.in_anonymous_namespace
            self.declarations[index].modifiers += (names.C_LINKAGE,) * self.in_extern_c
            self.provide(names.name_key(self.namespace_path, name), index)

    def add_member(self, name: str, value: Ref) -> None:
        members = self.declarations[self.owner].members
        if members is None:
            return
        if name in members and not names.TYPE.has(name):
            value = self.intersect(members[name], value)
        members[name] = value

    def take_template(self) -> Template:
        template, self.template = self.template, Template()
        return template

    def documented(self, kind: str, name: Node, whole: Node, end: int | None, text: str) -> int:
        index = self.documented_symbol(kind, name, whole, end, text)
        self.condition(self.declarations[index], self.branch_at(name.start_byte))
        return index

    @handles("friend_declaration")
    def friend(self, node: Node) -> None:
        for each in parts(node):
            if each.type in ("declaration", "function_definition"):
                self._declaration(each, is_friend=True)
            else:
                types.type_of(self, each)

    @handles("declaration", "field_declaration", "function_definition")
    def _declaration(self, node: Node, *, is_friend: bool = False) -> None:
        declarators = node.children_by_field_name("declarator")
        written = node.child_by_field_name("type")
        if not declarators:
            is_class = written is not None and written.type != "enum_specifier"
            body = written.child_by_field_name("body") if written and is_class else None
            if written and body and not written.child_by_field_name("name"):
                self.descend(body)  # an anonymous union's members belong to the enclosing scope
            else:
                self.lower(written)
            return
        first_site = len(self.sites)
        template, specified = self.take_template(), types.specified_type(self, node)
        is_local = self.is_inside(Kind.FUNCTIONS)
        for declarator in declarators:
            if is_local and node.type != "function_definition":
                statements.local_variable(self, node, declarator, specified)
                continue
            declared = self._conversion(types.read_declarator(self, declarator, specified))
            index = len(self.declarations)
            if declared.name is None or is_local:
                self.lower(node.child_by_field_name("body"))
            elif declared.function is None:
                self._variable(
                    node, declarator, declared, types.path_of(self, declared.name), template
                )
            elif written is None and macro_blocks.is_macro(self, self.text(declared.name)):
                macro_blocks.test_case(self, node, declared.name, declarator != declared.function)
            else:
                self._function(
                    node, declared, types.path_of(self, declared.name), template, is_friend
                )
            if index < len(self.declarations) and self.declarations[index].qualified:
                self.adopt_names(first_site, index)
                first_site = len(self.sites)

    def _conversion(self, declared: Declarator) -> Declarator:
        """Read the result and the parameters of `operator T()`, which are inside its name."""
        if declared.name is None or declared.function is not None:
            return declared
        name = types.path_of(self, declared.name).name
        if name.type != "operator_cast":
            return declared
        inner = types.declarator_of(self, name)
        return inner._replace(name=declared.name)

    def _keywords(self, node: Node, table: dict[bytes, _Meaning]) -> tuple[_Meaning, ...]:
        """Look up a node's children in a table of short keywords."""
        spans = [each.byte_range for each in node.children]
        words = [self.source[start:end] for start, end in spans if end - start < 9]
        return tuple(dict.fromkeys([table[word] for word in words if word in table]))

    def _place(self, index: int, path: Path, name: str) -> None:
        """Publish a function or a variable. A qualified one is provided as a definition."""
        declaration = self.declarations[index]
        in_class = self.is_inside(Kind.CLASSES)
        if path.qualifier:
            declaration.qualified = self.prefix + ".".join([*path.qualifiers, declaration.name])
            declaration.bases = (self.operation(ops.IN_CLASS, self.scope, path.qualifier),)
            if path.qualifiers:
                self.provide(names.definition_key(path.qualifiers[-1], declaration.name), index)
            return
        if declaration.flags & Flag.STATIC and not in_class:
            declaration.flags = declaration.flags & ~Flag.STATIC | c.INTERNAL
        self.publish(name, index)
        is_global = not self.namespace_path or names.C_LINKAGE in declaration.modifiers
        if is_global and not in_class and not declaration.flags & (c.INTERNAL | c.PROTOTYPE):
            self.provide(c.definition_key(name), index)

    def _redeclare(self, index: int, name: Node) -> None:
        self.mention(Role.IMPORT, self.operation(c_ops.REDECLARES, self.declared(index)), name)

    # Variables

    def _variable(
        self, node: Node, declarator: Node, declared: Declarator, path: Path, template: Template
    ) -> None:
        is_field = self.is_inside(Kind.CLASSES) or bool(path.qualifier)
        kind, name = Kind.FIELD if is_field else Kind.VARIABLE, self.text(path.name)
        end = (declarator.child_by_field_name("declarator") or declarator).end_byte
        index = self.documented(kind, path.name, template.node or node, end, name)
        declaration = self.declarations[index]
        declaration.flags |= sum(self._keywords(node, _FLAGS))
        declaration.modifiers += self._keywords(node, _LEADING)
        declaration.type_parameters = template.parameters
        self._place(index, path, name)
        if declaration.flags & (c.PROTOTYPE | Flag.STATIC):
            self._redeclare(index, path.name)
        self.lower(child(node, "bitfield_clause"))
        place, scope = self.enter(index), self.scope
        self.owner = place[0]
        self.enter_class(path.qualifier)
        value = NOTHING
        default = declarator.next_named_sibling
        if node.type != "field_declaration":
            if not declaration.flags & c.PROTOTYPE:
                value = statements.initialize(self, node, declarator, declared.type)
        elif default is not None and default in node.children_by_field_name("default_value"):
            if default.type == "initializer_list":
                expressions.construct(
                    self, declared.type, default, node.child_by_field_name("type") or node
                )
            else:
                value = expressions.lower_argument(self, default)
        is_deduced = types.is_deduced(self, declared.type)
        declaration.type = types.deduce(self, declared.type, value) if is_deduced else declared.type
        if node.type == "function_definition":
            statements.function_body(self, _bodies(node), NOTHING)
        self.scope = scope
        self.leave(place)

    # Functions

    def _kind(self, path: Path, name: str, *, is_friend: bool) -> str:
        owner = self.declarations[self.owner]
        if path.qualifiers:
            is_namespace = names.namespace_key(
                self.namespace_path + "::".join([*path.qualifiers, ""])
            )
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
        flags = sum(self._keywords(node, _FLAGS)) & ~c.PROTOTYPE
        declaration.modifiers += self._keywords(node, _LEADING) + self._keywords(
            function, _TRAILING
        )
        if template.parameters:
            requirements.require(self, declaration, template, function)
        is_pure = node.named_children[-1].type == "pure_virtual_clause"
        if is_pure or node.type != "function_definition":
            flags |= c.PROTOTYPE
        end = min(node.end_byte, function.end_byte + 200)
        if flags & c.PROTOTYPE and _PURE.search(self.source, function.end_byte, end):
            flags |= Flag.ABSTRACT
        elif flags & c.PROTOTYPE:
            declaration.kind = Kind.PROTOTYPE
        declaration.flags |= flags
        declaration.modifiers += (names.FRIEND,) * is_friend
        declaration.type_parameters = template.parameters
        if template.node and not template.parameters:
            # An explicit specialization, with the arguments that it is for.
            declaration.modifiers += (names.SPECIALIZATION,)
            declaration.value = self.ref(TupleOf(self.lower_parts(path.arguments)))
        if is_friend:
            self.provide(names.name_key(self.namespace_path, name), index)
        elif kind == Kind.CONSTRUCTOR:
            self._place(index, path, names.CONSTRUCTOR)
        else:
            self._place(index, path, name)
            if path.name.type == "operator_cast" and not path.qualifier:
                self.add_member(names.CONVERSION, self.declared(index))
        place, scope, mark = self.enter(index), self.scope, self.open()
        self.enter_class(path.qualifier)
        if declaration.kind == Kind.PROTOTYPE:
            self._redeclare(index, path.name)
        if kind == Kind.CONSTRUCTOR or path.name.type == "destructor_name":
            own = (*path.name.named_children, path.name)[0]
            owner = self.declarations[declaration.owner]
            # Inside a specialization, the name means that and not the primary template.
            is_inside = owner.kind in Kind.CLASSES and owner.name == self.text(own)
            ref = self.lookup(names.TYPE.key(self.text(own)))
            self.mention(Role.TYPE, self.declared(declaration.owner) if is_inside else ref, own)
        declaration.parameters = statements.bind_parameters(self, function)
        if names.CONST_METHOD in declaration.modifiers:
            self.scope = self.operation(ops.IN_CONST_METHOD, self.scope)
        result = statements.result_type(self, function, declared.type)
        declaration.type = statements.function_body(self, _bodies(node), result)
        self.close(mark)
        self.scope = scope
        self.leave(place)
