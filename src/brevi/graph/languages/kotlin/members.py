"""Lowers Kotlin's functions, lambdas and properties."""

from __future__ import annotations

import re
from typing import Final

from tree_sitter import Node

from brevi.graph.expressions import (
    NOTHING,
    Annotated,
    ClassOf,
    InferredParameter,
    NamedType,
    Ref,
)
from brevi.graph.facts import Flag, Kind, Parameter, Passing
from brevi.graph.languages.java.names import ARRAY, CONSTRUCTOR, METHOD
from brevi.graph.languages.java.ops import RESULT
from brevi.graph.languages.kotlin import markers, ops
from brevi.graph.languages.kotlin.calls import Calls
from brevi.graph.languages.kotlin.context import (
    add_receiver,
    bind_local,
    implicit_use,
    implied_call,
)
from brevi.graph.languages.kotlin.interop import Publisher
from brevi.graph.languages.kotlin.names import ANY_ARGUMENTS
from brevi.graph.languages.kotlin.simplification import CONTEXT
from brevi.graph.languages.kotlin.statements import bind_variable
from brevi.graph.languages.kotlin.types import TYPES, class_name, type_in, type_parameters
from brevi.graph.languages.lowering import child, handles, has_token, parts

_HIDDEN: Final = re.compile(r"[.=]\s*HIDDEN\s*[,)]")
_NAME_AND_TYPE: Final = re.compile(r"(\w+)\s*:\s*([\w.]+)")


class Members:
    def __init__(self, calls: Calls, publisher: Publisher) -> None:
        self.file, self.calls, self.publisher = calls.file, calls, publisher
        self._result = NOTHING
        """The declared result type of the current function."""

    def _is_hidden(self, node: Node) -> bool:
        """Whether a deprecated declaration is kept only for code that was compiled earlier."""
        text = self.file.standard_annotation(self.file.annotations_of(node), "Deprecated")
        return _HIDDEN.search(text) is not None

    def _header(self, index: int, node: Node) -> None:
        """Bind the type parameters, the context parameters and the receiver of an extension."""
        file, declaration = self.file, self.file.declarations[index]
        declaration.type_parameters = type_parameters(file, node)
        # The grammar lacks context parameters, so they are read as text, without type arguments.
        for each in file.annotations_of(node):
            for name, path in _NAME_AND_TYPE.findall(
                each.arguments if each.name == CONTEXT else ""
            ):
                type_ = file.ref(NamedType(class_name(file, path.split("."))))
                file.bind(name, file.ref(Annotated(type_)))
        previous = node
        for token in node.children:
            if token.type == "." and previous.type in TYPES:
                type_ = file.lower(previous)
                declaration.parameters = (Parameter("this", type_),)
                declaration.flags |= Flag.TAKES_RECEIVER
                add_receiver(file, file.ref(Annotated(type_)), declaration.name)
                markers.receiver_type(file, file.text(previous), node, index)
                return
            previous = token

    # Functions

    def parameter(self, node: Node, default: Node | None, *, is_variadic: bool) -> Parameter:
        file = self.file
        name, type_ = file.word(child(node, "identifier") or node), type_in(file, node)
        if name == "others" and file.path.startswith("<standard>"):
            name = ANY_ARGUMENTS
        file.expect(file.lower(default), type_)
        bind_local(
            file, name, file.ref(Annotated(file.builtin(ARRAY, type_) if is_variadic else type_))
        )
        if child(node, "nullable_type"):
            type_ = file.operation(ops.NULLABLE, type_)
        passing = Passing.REST if is_variadic else Passing.POSITION
        return Parameter(name, type_, is_variadic or default is not None, passing)

    def _parameters(self, owner: Node) -> tuple[Parameter, ...]:
        node = child(owner, "function_value_parameters")
        children = parts(node)
        parameters: list[Parameter] = []
        is_variadic = False
        for position, each in enumerate(children, 1):
            if each.type == "parameter_modifiers":
                is_variadic = "vararg" in self.file.text(each)
            elif each.type == "parameter":
                after = children[position] if position < len(children) else each
                default = None if after.type.startswith("parameter") else after
                parameters.append(self.parameter(each, default, is_variadic=is_variadic))
                self.file.other(each.children[0])
                self.file.unparsed.annotations(each.start_byte)
                is_variadic = False
        return tuple(parameters)

    @handles("function_declaration")
    def _function(self, node: Node) -> None:
        file, body = self.file, child(node, "function_body")
        is_member = file.owner == file.enclosing_class
        kind = Kind.METHOD if is_member and file.enclosing_class else Kind.FUNCTION
        index = file.annotated_symbol(kind, node.child_by_field_name("name") or node, node, body)
        declaration, ref = file.declarations[index], file.declared(index)
        if not is_member:
            key = METHOD.key(declaration.name)
            file.bind(key, file.intersect(file.locals.get(key), ref))
        elif not self._is_hidden(node):
            self.publisher.function(declaration.name, ref, node)
        if body is None and file.declarations[file.enclosing_class].kind == Kind.INTERFACE:
            declaration.flags |= Flag.ABSTRACT
        self._signature_and_body(index, node, body)

    @handles("anonymous_function")
    def _anonymous_function(self, node: Node) -> Ref:
        index = self.file.declare(Kind.LAMBDA)
        self._signature_and_body(index, node, child(node, "function_body"))
        self.file.declarations[index].flags |= Flag.INFERRED
        return self.file.declared(index)

    def _signature_and_body(self, index: int, node: Node, body: Node | None) -> None:
        file, declaration = self.file, self.file.declarations[index]
        with file.inside(index):
            self._header(index, node)
            declaration.parameters += self._parameters(node)
            written = [each for each in node.children if each.type in TYPES or each.type == ":"]
            if len(written) > 1 and written[-2].type == ":":
                declaration.type = file.lower(written[-1])
            value = self._body(body, declaration.type)
            if not declaration.type:
                declaration.type = value
                declaration.flags |= Flag.INFERRED

    def _body(self, body: Node | None, result: Ref) -> Ref:
        """Lower a function's body, and return the result type that it implies."""
        outer, self._result = self._result, result
        value = self.file.lower_each(parts(body)) if body else NOTHING
        self._result = outer
        if body is None or body.children[0].type != "=":
            return self.file.unit()
        self.file.expect(value, result)
        return value

    @handles("return_expression", "throw_expression")
    def _jump(self, node: Node) -> Ref:
        children, label = parts(node), node.child_by_field_name("label")
        if children and children[-1] != label:
            self.file.expect(self.file.lower(children[-1]), NOTHING if label else self._result)
        return self.file.never()

    @handles("lambda_literal")
    def _lambda(self, node: Node) -> Ref:
        file, index = self.file, self.file.declare(Kind.LAMBDA)
        declaration, ref = file.declarations[index], file.declared(index)
        with file.inside(index):
            outer, receiver = file.locals.get("this", NOTHING), file.operation(ops.RECEIVER, ref)
            add_receiver(file, receiver, self.calls.label)
            file.bind("this", file.operation(ops.INNERMOST, receiver, outer))
            body = parts(node)
            if body and body[0].type == "lambda_parameters":
                variables = parts(body.pop(0))
                declaration.parameters = tuple([Parameter("", type_in(file, v)) for v in variables])
                for position, each in enumerate(variables):
                    bind_variable(file, each, file.ref(InferredParameter(ref, position)))
            else:
                it = file.operation(ops.IT, ref, file.locals.get("it", NOTHING))
                file.bind("it", file.ref(Annotated(it, "lambda-parameter")))
            declaration.flags = Flag.INFERRED
            declaration.type = file.lower_each(body) if body else file.unit()
            file.expect(declaration.type, file.operation(RESULT, ref))
        file.contextual.add(ref)
        return ref

    @handles("secondary_constructor")
    def _constructor(self, node: Node) -> None:
        file, cls = self.file, self.file.enclosing_class
        keyword = next((each for each in node.children if each.type == "constructor"), node)
        body, other = child(node, "block"), child(node, "constructor_delegation_call")
        name = file.declarations[cls].name or "constructor"
        index = file.annotated_symbol(Kind.CONSTRUCTOR, keyword, node, other or body, name)
        if not self._is_hidden(node):
            self.publisher.member(CONSTRUCTOR, file.declared(index))
        with file.inside(index):
            file.declarations[index].parameters = self._parameters(node)
            if other is not None:
                keyword, arguments = other.children[0], self.calls.arguments("", parts(other))
                callee = file.ref(ClassOf(file.own_instance(is_super=keyword.type != "this")))
                self.calls.record(callee, arguments, keyword, new=True)
            file.lower(body)

    # Properties

    @handles("property_declaration")
    def _property(self, node: Node) -> Ref:
        file = self.file
        variable = child(node, "variable_declaration") or child(node, "multi_variable_declaration")
        if variable is None:
            return file.descend(node)
        rest = [each for each in parts(node) if each.start_byte >= variable.end_byte]
        if file.owner != file.enclosing_class or variable.type != "variable_declaration":
            file.unparsed.annotations(node.start_byte)
            bind_variable(file, variable, self._value(rest, NOTHING, node))
            return NOTHING
        index = file.annotated_symbol(Kind.PROPERTY, variable.children[0], node, variable.end_byte)
        declaration = file.declarations[index]
        with file.inside(index):
            self._header(index, node)
            type_ = type_in(file, variable)
            if not type_:
                # In `val log = log()` the call cannot mean the property, whose type depends on it.
                file.bind(METHOD.key(declaration.name), file.never())
            value = self._value(rest, type_, node)
            file.expect(value, type_)
            declaration.type = type_ or value
        self.publisher.property(index, node)
        return NOTHING

    def _value(self, nodes: list[Node], type_: Ref, whole: Node) -> Ref:
        """Lower the initializer, the delegate or the accessors, and return the value they give."""
        file, value = self.file, NOTHING
        for node in nodes:
            if node.type in ("getter", "setter"):
                mark = file.open()
                file.unparsed.annotations(node.start_byte)
                written = type_in(file, node)
                names = [file.local_name(each) for each in parts(node) if each.type == "identifier"]
                for name in ("field", *names):
                    bind_local(
                        file, name.strip("`"), file.ref(Annotated(type_)) if type_ else value
                    )
                given = self._body(child(node, "function_body"), type_)
                if node.type == "getter":
                    value = value or written or given
                file.close(mark)
            elif node.type == "property_delegate":
                delegate = file.lower_each(parts(node))
                value = implied_call(file, delegate, "getValue", NOTHING, NOTHING, place=node)
                if has_token(whole, "var"):
                    implicit_use(file, node, delegate, "setValue", NOTHING, NOTHING, value)
            elif node.type != "type_constraints":
                value = file.lower(node)
        return value
