"""Lowering Kotlin's functions and properties, with the names that Java knows them by."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, ClassOf, NamedType, Ref, Super, This
from brevi.graph.facts import Declaration, Flag, Kind, Parameter, Passing, Site, Use
from brevi.graph.languages.java.names import ARRAY, CONSTRUCTOR, METHOD, primitive
from brevi.graph.languages.kotlin import ops
from brevi.graph.languages.kotlin.names import (
    ACTUAL,
    ANY_ARGUMENTS,
    EXPECT,
    EXTENSION,
    OVERRIDE,
    SUSPEND,
)
from brevi.graph.languages.kotlin.publishing import Publishing
from brevi.graph.languages.kotlin.simplification import CONTEXT
from brevi.graph.languages.kotlin.types import TYPES, child
from brevi.graph.languages.lowering import handles, parts

if TYPE_CHECKING:
    from tree_sitter import Node

_HIDDEN: Final = re.compile(r"[.=]\s*HIDDEN\s*[,)]")
_NAMED: Final = re.compile(r"(\w+)\s*:\s*([\w.]+)")
_FLAGS: Final = {"abstract": Flag.ABSTRACT, "private": Flag.PRIVATE}
_MODIFIERS: Final = {str(each): (each,) for each in (ACTUAL, EXPECT, OVERRIDE, SUSPEND)}


class Members(Publishing):
    # Declarations

    def modifiers(self, node: Node) -> list[str]:
        first = node.named_child(0) if node.named_child_count else None
        return self.text(first).split() if first and first.type == "modifiers" else []

    def _is_hidden(self, node: Node) -> bool:
        """Whether a declaration is kept only for code that was compiled earlier."""
        return any(
            each.name == "Deprecated" and _HIDDEN.search(each.arguments)
            for each in self.annotations_of(node)
        )

    def declaration(self, kind: str, name_node: Node, node: Node, end: int, name: str = "") -> int:
        """Add a symbol, with its modifiers, annotations and documentation."""
        index = self.symbol(kind, name_node, node, end, name or self.word(name_node))
        declaration = self.declarations[index]
        declaration.signature = declaration.signature.rstrip(" =")
        for modifier in self.modifiers(node):
            declaration.flags |= _FLAGS.get(modifier, 0)
            declaration.modifiers += _MODIFIERS.get(modifier, ())
        start, line = node.start_byte, declaration.start_line
        for annotation in reversed(self.annotations_of(node)):
            line -= self.written.count(b"\n", annotation.start, start)
            start = annotation.start
            name_ref = self.type_name(annotation.name.split("."))
            self.sites.append(Site(Use.DECORATOR, name_ref, line, index, ""))
        declaration.start_line, declaration.doc = line, self.comment_above(start)
        return index

    def _context_parameters(self, node: Node) -> None:
        """The grammar lacks them, so they are read as text, without their type arguments."""
        for each in self.annotations_of(node):
            for name, type_ in _NAMED.findall(each.arguments) if each.name == CONTEXT else ():
                self.bind(name, self.stated(self.ref(NamedType(self.type_name(type_.split("."))))))

    def _receiver(self, node: Node, declaration: Declaration) -> None:
        """Bind the receiver of an extension, whose type stands before a dot."""
        previous = node
        for each in node.children:
            if each.type == "." and previous.type in TYPES:
                type_ = self.lower(previous)
                declaration.parameters = (Parameter("this", type_),)
                declaration.flags |= Flag.TAKES_RECEIVER
                self.receive(self.stated(type_), declaration.name)
                return
            previous = each

    # Functions

    def parameter(self, node: Node, default: Node | None, *, is_variadic: bool) -> Parameter:
        name, type_ = self.word(child(node, "identifier") or node), self.type_in(node)
        if name == "others" and self.path.startswith("<standard>"):
            name = ANY_ARGUMENTS
        self.expect(self.lower(default), type_)
        self.bind(name, self.stated(self.builtin(ARRAY, type_) if is_variadic else type_))
        if child(node, "nullable_type"):
            type_ = self.operation(ops.NULLABLE, type_)
        passing = Passing.REST if is_variadic else Passing.POSITION
        return Parameter(name, type_, is_variadic or default is not None, passing)

    def _parameters(self, owner: Node) -> tuple[Parameter, ...]:
        node = child(owner, "function_value_parameters")
        children = parts(node) if node else []
        formals: list[Parameter] = []
        is_variadic = False
        for position, each in enumerate(children, 1):
            if each.type == "parameter_modifiers":
                is_variadic = "vararg" in self.text(each)
            elif each.type == "parameter":
                after = children[position] if position < len(children) else each
                default = None if after.type.startswith("parameter") else after
                formals.append(self.parameter(each, default, is_variadic=is_variadic))
                is_variadic = False
        return tuple(formals)

    @handles("function_declaration")
    def _function(self, node: Node) -> Ref:
        body, is_member = child(node, "function_body"), self.owner == self.klass
        index = self.declaration(
            Kind.METHOD if is_member and self.klass else Kind.FUNCTION,
            node.child_by_field_name("name") or node,
            node,
            body.start_byte if body else node.end_byte,
        )
        declaration, ref = self.declarations[index], self.declared(index)
        key = METHOD.key(declaration.name)
        if not is_member:
            self.bind(key, self.both(self.locals.get(key, NOTHING), ref))
        elif not self._is_hidden(node):
            self.publish(key, ref)
            self.function_for_java(key, ref, node)
        if body is None and self.declarations[self.klass].kind == Kind.INTERFACE:
            declaration.flags |= Flag.ABSTRACT
        self._callable(index, node, body)
        return NOTHING

    @handles("anonymous_function")
    def _anonymous_function(self, node: Node) -> Ref:
        index = self.declare(Kind.LAMBDA)
        self._callable(index, node, child(node, "function_body"))
        self.declarations[index].flags |= Flag.INFERRED
        return self.declared(index)

    def _callable(self, index: int, node: Node, body: Node | None) -> None:
        declaration = self.declarations[index]
        place, mark = self.enter(index), self.open()
        declaration.type_parameters = self.type_parameters(node)
        self._context_parameters(node)
        self._receiver(node, declaration)
        declaration.parameters += self._parameters(node)
        written = [each for each in node.children if each.type in TYPES or each.type == ":"]
        if len(written) > 1 and written[-2].type == ":":
            declaration.type = self.lower(written[-1])
        value = self._body(body, declaration.type)
        if not declaration.type:
            declaration.type = value
            declaration.flags |= Flag.INFERRED
        self.close(mark)
        self.leave(place)

    def _body(self, body: Node | None, result: Ref) -> Ref:
        """Lower a function's body, and return the result that it implies."""
        outer, self.result = self.result, result
        value = self.statements(parts(body)) if body else NOTHING
        self.result = outer
        if body is None or body.children[0].type != "=":
            return self.builtin(primitive("void"))
        self.expect(value, result)
        return value

    @handles("secondary_constructor")
    def _constructor(self, node: Node) -> Ref:
        keyword = next((each for each in node.children if each.type == "constructor"), node)
        body, other = child(node, "block"), child(node, "constructor_delegation_call")
        after = other or body
        end = after.start_byte if after else node.end_byte
        name = self.declarations[self.klass].name or "constructor"
        index = self.declaration(Kind.CONSTRUCTOR, keyword, node, end, name)
        if not self._is_hidden(node):
            self.publish(CONSTRUCTOR, self.declared(index))
        place, mark = self.enter(index), self.open()
        self.declarations[index].parameters = self._parameters(node)
        if other is not None:
            keyword = other.children[0]
            instance = This(self.klass) if keyword.type == "this" else Super(self.klass)
            call = self.arguments("", parts(other)).of(
                self.ref(ClassOf(self.ref(instance))), new=True
            )
            self.written_call(call, keyword, keyword.type)
        self.lower(body)
        self.close(mark)
        self.leave(place)
        return NOTHING

    # Properties

    @handles("property_declaration")
    def _property(self, node: Node) -> Ref:
        variable = child(node, "variable_declaration") or child(node, "multi_variable_declaration")
        if variable is None:
            return self.descend(node)
        rest = [each for each in parts(node) if each.start_byte >= variable.end_byte]
        if self.owner != self.klass or variable.type != "variable_declaration":
            self.variable(variable, self._value(rest, NOTHING))
            return NOTHING
        index = self.declaration(Kind.PROPERTY, variable.children[0], node, variable.end_byte)
        declaration = self.declarations[index]
        place, mark = self.enter(index), self.open()
        declaration.type_parameters = self.type_parameters(node)
        self._context_parameters(node)
        self._receiver(node, declaration)
        type_ = self.type_in(variable)
        if not type_:
            # In `val log = log()` the call cannot mean the property, whose type waits for it.
            self.bind(METHOD.key(declaration.name), self.never())
        value = self._value(rest, type_)
        self.expect(value, type_)
        declaration.type = type_ or value
        self.close(mark)
        self.leave(place)
        self.publish_property(index, node)
        return NOTHING

    def _value(self, nodes: list[Node], type_: Ref) -> Ref:
        """Lower the initializer, the delegate or the accessors, and return what they give."""
        value = NOTHING
        for node in nodes:
            if node.type in ("getter", "setter"):
                mark = self.open()
                names = [self.word(each) for each in parts(node) if each.type == "identifier"]
                for name in ("field", *names):
                    self.bind(name, self.stated(type_) if type_ else value)
                given = self._body(child(node, "function_body"), type_)
                if node.type == "getter":
                    value = value or self.type_in(node) or given
                self.close(mark)
            elif node.type == "property_delegate":
                delegate = self.statements(parts(node))
                value = self.implied(delegate, "getValue", NOTHING, NOTHING, place=node)
            elif node.type != "type_constraints":
                value = self.lower(node)
        return value

    def publish_property(self, index: int, node: Node) -> None:
        declaration, ref = self.declarations[index], self.declared(index)
        name, receiver = declaration.name, declaration.parameters
        self.publish(EXTENSION.key(name) if receiver else name, ref)
        if not declaration.flags & Flag.PRIVATE:
            self.property_for_java(index, node)
