"""Lowering functions, methods and closures."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    Annotated,
    Call,
    ClassOf,
    InferredParameter,
    Member,
    NamedType,
    Operation,
    Ref,
)
from brevi.graph.facts import Flag, Kind, Parameter, Passing
from brevi.graph.languages.flow import Flow
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.php.names import CONSTRUCTOR, FUNCTION, LOADED, global_key, method_key
from brevi.graph.languages.php.statements import Frame, Statements

if TYPE_CHECKING:
    from tree_sitter import Node

_MODIFIERS: Final = {
    "static": Flag.STATIC,
    "abstract": Flag.ABSTRACT,
    "private": Flag.PRIVATE,
    "final": Flag.FINAL,
}
_RELATIONS: Final = ("hasone", "hasmany", "belongsto", "morphone", "morphmany", "morphtomany")
"""How the methods start by which an Eloquent model relates to another."""


class Functions(Statements, ABC):
    @abstractmethod
    def promote(self, parameter: Node, name: Node, type_: Ref) -> None: ...

    def add_symbol(
        self, kind: str, name_node: Node, node: Node, end: Node | None, name: str = ""
    ) -> int:
        """Add a symbol with its modifiers and its documentation. Its signature stops at `end`."""
        stop = end.start_byte if end else node.end_byte
        index = self.symbol(kind, name_node, node, stop, name)
        declaration = self.declarations[index]
        doc = self.comment_above(node.start_byte)
        declaration.doc = "" if doc.lower().startswith("{@inheritdoc}") else doc
        for child in node.named_children:
            if child.type.endswith("_modifier"):
                declaration.flags |= _MODIFIERS.get(self.text(child).lower(), 0)
            elif child.type == "attribute_list":
                declaration.signature = self.heading(child.end_byte, stop).lstrip()
                place = self.enter(index)
                self.lower(child)
                self.leave(place)
            else:
                break
        return index

    def add_member(self, key: str, value: Ref) -> None:
        members = self.declarations[self.klass].members
        if self.klass and members is not None:
            members[key] = value

    @handles("function_definition")
    def _function(self, node: Node) -> Ref:
        name = node.child_by_field_name("name")
        if name is None:
            return NOTHING
        index = self.add_symbol(Kind.FUNCTION, name, node, node.child_by_field_name("body"))
        self.provide(global_key(FUNCTION, self.space + self.text(name)), index)
        klass, self.klass = self.klass, 0
        self.routine(index, node, {})
        self.klass = klass
        return NOTHING

    @handles("method_declaration")
    def _method(self, node: Node) -> Ref:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None:
            return NOTHING
        key = method_key(self.text(name))
        index = self.add_symbol(
            Kind.CONSTRUCTOR if key == CONSTRUCTOR else Kind.METHOD, name, node, body
        )
        if body is None:
            self.declarations[index].flags |= Flag.ABSTRACT
        self.add_member(key, self.declared(index))
        self.routine(index, node, {"$this": self.this()})
        return NOTHING

    @handles("anonymous_function", "arrow_function")
    def _closure(self, node: Node) -> Ref:
        index = self.declare(Kind.LAMBDA)
        clauses = [each for each in parts(node) if each.type == "anonymous_function_use_clause"]
        used = [self.text(each) for clause in clauses for each in parts(clause)]
        names = {"$this", *[each.lstrip("& ") for each in used]}
        sees_all = node.type == "arrow_function"
        seen = {
            key: ref for key, ref in self.flow.items() if sees_all or key.partition(".")[0] in names
        }
        after = self.routine(index, node, seen)
        for name in [each.lstrip("& ") for each in used if each.startswith("&")]:
            self.remember(
                name, self.either([self.flow.get(name, NOTHING), after.get(name, NOTHING)])
            )
        self.contextual.add(self.declared(index))
        return self.declared(index)

    def routine(self, index: int, node: Node, flow: Flow) -> Flow:
        """Lower a function's parameters and body. Returns the flow at its end."""
        outer = self.flow, self.reachable, self.frame, self.doc_names
        self.flow, self.reachable, self.frame = flow, True, Frame()
        place = self.enter(index)
        tags = self.tags_above(node)
        self.declare_templates(tags)
        documented = self.tagged_variables(tags, "param")
        parameters = node.child_by_field_name("parameters")
        self.declarations[index].parameters = tuple(
            [
                self._parameter(index, position, each, documented)
                for position, each in enumerate(parts(parameters) if parameters else [])
            ]
        )
        body = node.child_by_field_name("body")
        value = self.lower(body)
        if body is not None and body.type != "compound_statement":
            self.frame.returns.append(value)
        self._result(
            index, node.child_by_field_name("return_type"), self.tagged_type(tags, "return")
        )
        self.leave(place)
        end = self.flow
        self.flow, self.reachable, self.frame, self.doc_names = outer
        return end

    def _parameter(
        self, index: int, position: int, node: Node, documented: dict[str, Ref]
    ) -> Parameter:
        name_node, type_node = node.child_by_field_name("name"), node.child_by_field_name("type")
        if name_node is None:
            return Parameter("")
        name = self.text(name_node).lstrip("& ")
        default = node.child_by_field_name("default_value")
        self.lower(node.child_by_field_name("attributes"))
        fallback = self.lower(default)
        is_promoted = node.type == "property_promotion_parameter"
        noted = documented.get(name, NOTHING)
        if is_promoted and not noted:
            noted = self.tagged_type(self.tags_above(node), "var")
        if default is not None and type(self.nodes[noted]) is ClassOf:
            self._default_class(index, noted, default, fallback)
        type_ = self.stated_type(type_node, noted)
        if not noted and self.is_vague(type_node):
            type_ = self._inherited(index, str(position), type_)
        value = self.ref(Annotated(type_)) if type_ else NOTHING
        if self.declarations[index].kind == Kind.LAMBDA and not noted and self.is_vague(type_node):
            given = self.ref(InferredParameter(self.declared(index), position))
            value = self.operation("first", given, value) if value else given
        is_rest = node.type == "variadic_parameter"
        self.remember(name, self.array_of(value) if is_rest else value)
        if is_promoted:
            self.promote(node, name_node, type_)
        passing = Passing.REST if is_rest else Passing.POSITION
        return Parameter(name[1:], type_, default is not None, passing)

    def _default_class(self, index: int, class_string: Ref, default: Node, value: Ref) -> None:
        """The default of a `class-string<T>` is what `T` is when a call leaves it out."""
        if default.type == "string":
            name = self.text(default).strip("'").replace("\\\\", "\\")
            value = self.class_name("\\" + name)
        for template in self.declarations[index].type_parameters:
            if class_string == self.ref(ClassOf(self.ref(NamedType(self.declared(template))))):
                self.declarations[template].value = self.operation("instance", value)

    def _result(self, index: int, written: Node | None, documented: Ref) -> None:
        declaration, frame = self.declarations[index], self.frame
        type_ = self.stated_type(written, documented)
        if self.klass and set(frame.returns) == {self.this()} and declaration.kind == Kind.METHOD:
            # It gives back its receiver, though PHPDoc may say that the type arguments change.
            named = self.nodes[documented]
            type_ = type_ if type(named) is NamedType and named.arguments else self.this()
        elif len(frame.returns) == 1 and self._is_relation(frame.returns[0]):
            # A model has a property for each relation, of which only the body knows the class.
            type_ = self.ref(Operation("first", (frame.returns[0], type_)))
            loaded = self.ref(Member(type_, LOADED))
            self.stores.setdefault("$" + declaration.name, []).append(loaded)
        elif self.is_vague(written) and documented in (NOTHING, self.array_of(NOTHING)):
            inferred = self.either(frame.returns)
            if frame.yields:
                inferred = self.builtin("Generator", NOTHING, self.either(frame.yields))
            if inferred:
                type_ = self.operation("first", inferred, type_) if type_ else inferred
                declaration.flags |= Flag.INFERRED
            type_ = self._inherited(index, "", type_)
        declaration.type = type_

    def _is_relation(self, value: Ref) -> bool:
        """Whether a chain of calls starts with one such as `$this->hasMany(...)`."""
        while type(call := self.nodes[value]) is Call:
            callee = self.nodes[call.callee]
            if type(callee) is not Member:
                break
            if callee.name.startswith(_RELATIONS) and callee.receiver == self.this():
                return bool(call.arguments)
            value = callee.receiver
        return False

    def _inherited(self, index: int, position: str, own: Ref) -> Ref:
        """A method that says little of a parameter or its result goes by the one it overrides."""
        declaration = self.declarations[index]
        if declaration.kind != Kind.METHOD or not self.declarations[self.klass].bases:
            return own
        detail = f"{method_key(declaration.name)} {position}"
        return self.ref(Operation("inherited", (self.this(), own), detail))
