"""Lowering the functions of TypeScript and JavaScript, and the names that patterns bind."""

from __future__ import annotations

from abc import ABC
from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from brevi.graph.expressions import (
    NOTHING,
    Annotated,
    Declared,
    InferredParameter,
    IntersectionOf,
    Member,
    Name,
    Ref,
)
from brevi.graph.facts import Flag, Kind, Parameter
from brevi.graph.languages.flow import Scope
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.typescript.conditions import Conditions
from brevi.graph.languages.typescript.jsdoc import RETURNS, TEMPLATE, Tags

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.syntax import Dialect

FUNCTION_VALUES: Final = frozenset({"arrow_function", "function_expression", "generator_function"})


class Functions(Conditions, ABC):
    def __init__(self, path: str, source: bytes, dialect: Dialect) -> None:
        super().__init__(path, source, dialect)
        self._tags: dict[int, Tags] = {}
        """The types in the comment of each symbol that has some."""
        self.returns: list[Ref] = []
        self.yields: list[Ref] = []
        self.result: Ref = NOTHING
        """What is expected of the values that the function being written returns."""
        self.module_scope = self.top
        """The scope of the module or namespace being written, whose variables are symbols."""
        self.exporting: dict[str, Ref] | None = None
        self.statement: Node | None = None
        """The statement that declares what is being written, with its `export` or `const`."""

    # Binding

    def bind(self, name: str, value: Ref, scope: Scope | None = None) -> None:
        scope = scope or self.scope
        scope.names[name] = [value]
        if self.flow:
            self.forget(name)
        if self.exporting is not None and scope is self.module_scope:
            self.exporting[name] = self.ref(Name(name, scope.id))

    def leaves(self, pattern: Node, value: Ref) -> list[tuple[Node, Ref]]:
        """The names in a destructuring pattern, each with its part of the value."""
        kind = pattern.type
        if kind == "identifier":
            return [(pattern, value)]
        inner = parts(pattern)
        match kind:
            case "object_pattern":
                return [leaf for item in inner for leaf in self._property_leaves(item, value)]
            case "array_pattern":
                found: list[tuple[Node, Ref]] = []
                position = 0
                for item in pattern.children:
                    position += item.type == ","
                    if item.is_named and not item.is_extra:
                        part = self.operation("unpack", value, detail=str(position))
                        found += self.leaves(item, value if item.type == "rest_pattern" else part)
                return found
            case "assignment_pattern":
                default = self.lower(inner[-1])
                return self.leaves(inner[0], value or default)
            case "rest_pattern":
                return self.leaves(inner[-1], value)
        return [(pattern, value)]

    def _property_leaves(self, item: Node, value: Ref) -> list[tuple[Node, Ref]]:
        if item.type == "rest_pattern":
            return self.leaves(item, value)
        key = target = item
        default = NOTHING
        if item.type == "pair_pattern":
            key, target = item.named_children[0], item.named_children[-1]
        elif item.type == "object_assignment_pattern":
            key = target = item.named_children[0]
            default = self.lower(item.named_children[-1])
        name = self.key(key)
        return self.leaves(target, self.ref(Member(value, name)) if value else default)

    def key(self, node: Node) -> str:
        """The name of a property."""
        if node.type == "computed_property_name":
            self.descend(node)
        text = self.text(node)
        return text[1:-1] if node.type == "string" else text

    def named(
        self, kind: str, name_node: Node, whole: Node, end: Node | None, name: str = ""
    ) -> int:
        """Add a symbol whose signature ends where the node `end` starts."""
        start = whole
        if self.statement is not None and self.statement.end_byte - whole.end_byte in (0, 1):
            start = self.statement
        index = self.symbol(kind, name_node, start, end.start_byte if end else None, name)
        declaration = self.declarations[index]
        declaration.signature = declaration.signature.removesuffix("=>").removesuffix("=").rstrip()
        declaration.doc = self.comment_above(start.start_byte)
        if self.has_tags:
            self._tags[index] = self.tags(start.start_byte)
        return index

    def with_overloads(self, earlier: Ref | None, index: int) -> Ref:
        """Join a function to the signatures of the same name before it."""
        ref, declaration = self.declared(index), self.declarations[index]
        before = self.nodes[earlier or NOTHING]
        refs = before.parts if type(before) is IntersectionOf else (earlier or NOTHING,)
        signatures = [
            self.declarations[node.declaration]
            for node in (self.nodes[each] for each in refs)
            if type(node) is Declared
        ]
        if not signatures or not all(each.flags & Flag.OVERLOAD for each in signatures):
            return ref
        if declaration.flags & Flag.OVERLOAD:
            return self.ref(IntersectionOf((*refs, ref)))
        declaration.value = self.ref(IntersectionOf(refs))
        declaration.doc = declaration.doc or signatures[0].doc
        for signature in signatures:
            signature.qualified = ""
        return ref

    # Functions

    @handles("function_declaration", "generator_function_declaration", "function_signature")
    def _function_declaration(self, node: Node) -> Ref:
        name_node, body = node.child_by_field_name("name") or node, node.child_by_field_name("body")
        index = self.named(Kind.FUNCTION, name_node, node, body)
        name = self.declarations[index].name
        earlier = self.scope.names.get(name)
        if body is None:
            self.declarations[index].flags |= Flag.OVERLOAD
        self.bind(name, self.with_overloads(earlier[-1] if earlier else None, index))
        if body is None:
            return self.signature(index, node)
        return self.function(index, node, self.own_this(index))

    def own_this(self, index: int) -> Ref:
        """`this` in a plain function, which by convention is a constructor if it is capitalised."""
        if self.is_script and self.declarations[index].name[:1].isupper():
            return self.declared(self.prototype(index))
        return NOTHING

    def prototype(self, function: int) -> int:
        """The object that stands for the instances of a constructor function."""
        declaration = self.declarations[function]
        members = declaration.members = declaration.members or {}
        existing = self.nodes[members.get("prototype", NOTHING)]
        if type(existing) is Declared:
            return existing.declaration
        index = self.declare(Kind.OBJECT)
        self.declarations[index].owner = function
        self.declarations[index].members = {}
        members["prototype"] = self.declared(index)
        return index

    @handles(*FUNCTION_VALUES)
    def _function_value(self, node: Node) -> Ref:
        name_node = node.child_by_field_name("name")
        if name_node is None:
            return self.function_value(self.declare(Kind.LAMBDA), node, NOTHING)
        index = self.named(Kind.FUNCTION, name_node, node, node.child_by_field_name("body"))
        return self.function_value(index, node, self.own_this(index))

    def function_value(self, index: int, node: Node, this: Ref) -> Ref:
        """Lower a function in an expression. An arrow keeps the `this` of its surroundings."""
        this = self.this if node.type == "arrow_function" else self.given_this(index, this)
        ref = self.function(index, node, this, contextual=True)
        self.contextual.add(ref)
        return ref

    def given_this(self, function: int, this: Ref) -> Ref:
        """Outside a class, the type that is expected of a function may say what `this` is."""
        if this and (self.is_script or not self.index_of(this)):
            return this
        return self.operation("this", self.declared(function), this)

    def function(self, index: int, node: Node, this: Ref, *, contextual: bool = False) -> Ref:
        """Fill in a function that has a body."""
        outer = (self.scope, self.flow, self.returns, self.yields, self.result, self.this)
        position = (self.reachable, self.exporting, self.statement)
        place = self.enter(index)
        self.open(Kind.FUNCTION)
        self.flow = {key: each for key, each in self.flow.items() if self.is_refinement(each)}
        self.returns, self.yields, self.this = [], [], this
        self.exporting = self.statement = None
        self._body(
            index, node, self._heading(index, node, contextual=contextual), contextual=contextual
        )
        self.scope, self.flow, self.returns, self.yields, self.result, self.this = outer
        self.reachable, self.exporting, self.statement = position
        self.leave(place)
        return self.declared(index)

    def _heading(self, index: int, node: Node, *, contextual: bool) -> Ref:
        """Bind a function's name and parameters, and return the result that it states."""
        field, declaration = node.child_by_field_name, self.declarations[index]
        tags = self._tags.get(index, {})
        if node.type in FUNCTION_VALUES and (name := field("name")) is not None:
            self.bind(self.text(name), self.declared(index))
        if TEMPLATE in tags:
            declaration.type_parameters = tuple(map(self.type_variable, tags[TEMPLATE].split(",")))
        elif (generics := field("type_parameters")) is not None:
            declaration.type_parameters = self.type_parameters(generics)
        if (listed := field("parameters")) is None:
            self._parameters(
                index, node.children_by_field_name("parameter"), tags, contextual=contextual
            )
        elif listed.named_child_count:
            self._parameters(index, parts(listed), tags, contextual=contextual)
        result = field("return_type")
        return self.ref(Annotated(self.lower(result))) if result else self.tagged(tags, RETURNS)

    def _body(self, index: int, node: Node, stated: Ref, *, contextual: bool) -> None:
        declaration, body = self.declarations[index], node.child_by_field_name("body")
        modifiers = {child.type for child in node.children}
        self.result = stated or (
            self.operation("result", self.declared(index)) if contextual else NOTHING
        )
        if "async" in modifiers:
            self.result = self.operation("await", self.result)
        if body is not None and body.type == "statement_block":
            self.descend(body)
        elif body is not None:
            self.give_back(self.lower(body) or self.predicate(node, body))
        declaration.type = stated or self._inferred(modifiers)
        declaration.flags |= 0 if stated else Flag.INFERRED

    def give_back(self, value: Ref) -> None:
        self.expect(value, self.result)
        self.returns.append(value)

    def _inferred(self, modifiers: set[str]) -> Ref:
        if "*" in modifiers:
            return self.builtin("Generator", self.either(self.yields))
        returned = self.either(self.returns)
        if "async" in modifiers:
            return self.builtin("Promise", self.operation("await", returned))
        return returned

    def _parameters(self, index: int, nodes: list[Node], tags: Tags, *, contextual: bool) -> None:
        declaration = self.declarations[index]
        all_formals: list[Parameter] = []
        for node, formals in zip(nodes, self.formals(nodes), strict=True):
            pattern = node.child_by_field_name("pattern") or node
            value = NOTHING
            if pattern.type == "this":
                self.this = self.lower(node.child_by_field_name("type"))
                continue
            commented = self.tagged(tags, self.text(pattern).lstrip(".")) if tags else NOTHING
            position = len(all_formals)
            all_formals += (
                [replace(each, type=commented) for each in formals] if commented else formals
            )
            if commented:
                value = commented
            elif formals and formals[0].type:
                value = self.ref(Annotated(self.either([formal.type for formal in formals])))
            elif contextual and node.child_by_field_name("type") is None:
                value = self.ref(InferredParameter(self.declared(index), position))
            if pattern is not node:
                value = self._extras(node, pattern, value)
            if pattern.type == "rest_pattern":
                value = self.builtin("Array", value)
            for name_node, part in self.leaves(pattern, value):
                self.bind(self.text(name_node), part)
        declaration.parameters = tuple(all_formals)

    def _extras(self, node: Node, pattern: Node, value: Ref) -> Ref:
        """A parameter's decorators, its default, and the field that it may declare."""
        if (default_node := node.child_by_field_name("value")) is not None:
            default = self.lower(default_node)
            self.expect(default, value)
            value = value or self.ref(Annotated(default, "default"))
        if pattern.start_byte > node.start_byte:
            modifiers = [each for each in node.children if each.end_byte <= pattern.start_byte]
            for modifier in modifiers:
                self.lower(modifier)
            members = self.declarations[self.klass].members
            if members is not None and self.klass and any(m.type != "decorator" for m in modifiers):
                place = self.enter(self.klass)
                field = self.symbol(Kind.FIELD, pattern, node)
                self.leave(place)
                self.declarations[field].type = value
                members[self.text(pattern)] = self.declared(field)
        return value

    @handles("return_statement")
    def _return(self, node: Node) -> Ref:
        for value in parts(node):
            self.give_back(self.lower(value))
        self.reachable = False
        return NOTHING

    @handles("yield_expression")
    def _yield(self, node: Node) -> Ref:
        value = self.either([self.lower(part) for part in parts(node)])
        delegates = len(node.children) > 1 and node.children[1].type == "*"
        self.yields.append(self.operation("iterate", value) if delegates else value)
        return NOTHING
