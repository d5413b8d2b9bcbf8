"""Blocks, parameters, local variables and lambdas."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Annotated, Call, NamedType, Operation, Ref
from brevi.graph.facts import Kind, Parameter, Passing, Use
from brevi.graph.languages.cpp import names
from brevi.graph.languages.cpp.expressions import ExpressionLowering
from brevi.graph.languages.lowering import handles, parts

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.cpp.types import Declarator
    from brevi.graph.syntax import Dialect

_ONLY_IN_TYPES: Final = frozenset({"primitive_type", "sized_type_specifier", "type_qualifier"})


class StatementLowering(ExpressionLowering):
    def __init__(self, path: str, source: bytes, dialect: Dialect) -> None:
        super().__init__(path, source, dialect)
        self.returned: list[Ref] = []
        """What the function being lowered returns."""

    @handles(
        "compound_statement", "if_statement", "for_statement", "while_statement", "switch_statement"
    )
    def scoped(self, node: Node) -> Ref:
        scope = self.scope
        self.block(node)
        self.scope = scope
        return NOTHING

    @handles("return_statement")
    def return_statement(self, node: Node) -> Ref:
        self.returned += [self.passed(each) for each in parts(node)]
        return NOTHING

    @handles("catch_clause")
    def catch_clause(self, node: Node) -> Ref:
        mark = self.open()
        self.parameters(node)
        self.lower(node.child_by_field_name("body"))
        self.close(mark)
        return NOTHING

    @handles("for_range_loop")
    def range_for(self, node: Node) -> Ref:
        mark = self.open()
        self.lower(node.child_by_field_name("initializer"))
        element = self.operation("iterate", self.lower(node.child_by_field_name("right")))
        declared = self.declarator(node.child_by_field_name("declarator"), self.specified(node))
        self.bind_local(declared, element, "element")
        self.lower(node.child_by_field_name("body"))
        self.close(mark)
        return NOTHING

    # Functions

    def parameters(self, function: Node | None, given: Ref = NOTHING) -> tuple[Parameter, ...]:
        """Bind the parameters of a declarator."""
        listed = None if function is None else function.child_by_field_name("parameters")
        formals: list[Parameter] = []
        for node in [] if listed is None else listed.children:
            kind = node.type
            if kind == "...":
                formals.append(Parameter("...", passing=Passing.REST))
            elif kind.endswith("parameter_declaration"):
                declared = self.declarator(
                    node.child_by_field_name("declarator"), self.specified(node)
                )
                type_ = self.variable_type(declared)
                if type_ == self.builtin("__void"):
                    continue
                name = "" if declared.name is None else self.text(declared.name)
                self.passed(node.child_by_field_name("default_value"))
                self.bind_local(declared._replace(type=type_), given, "lambda-parameter")
                passing = Passing.REST if declared.is_pack else Passing.POSITION
                formals.append(Parameter(name, type_, kind.startswith("optional"), passing))
        return tuple(formals)

    def result_type(self, function: Node | None, written: Ref) -> Ref:
        if function is not None and written == self.auto:
            for child in function.named_children:
                if child.type == "trailing_return_type":
                    return self.last(child)
        return written

    def body(self, nodes: list[Node], result: Ref) -> Ref:
        """Lower a function's body, and return its result with any `auto` deduced."""
        outer, self.returned = self.returned, []
        for node in nodes:
            self.lower(node)
        returned, self.returned = self.returned, outer
        if not self.is_deduced(result):
            return result
        return self.deduced(result, returned[0]) if returned else NOTHING

    @handles("lambda_expression")
    def lambda_expression(self, node: Node) -> Ref:
        index, element, self.element = self.declare(Kind.LAMBDA), self.element, NOTHING
        place, mark = self.enter(index), self.open()
        self.lower(node.child_by_field_name("captures"))
        self.lower(node.child_by_field_name("template_parameters"))
        function, body = node.child_by_field_name("declarator"), node.child_by_field_name("body")
        declaration = self.declarations[index]
        declaration.parameters = self.parameters(function, element)
        declaration.type = self.body([body] if body else [], self.result_type(function, self.auto))
        self.close(mark)
        self.leave(place)
        return self.declared(index)

    @handles("lambda_capture_initializer")
    def capture(self, node: Node) -> Ref:
        name, value = (
            node.child_by_field_name("left"),
            self.lower(node.child_by_field_name("right")),
        )
        if name is not None:
            self.bind(self.text(name), self.ref(Annotated(value, "assignment")))
        return NOTHING

    # Variables

    def variable_type(self, declared: Declarator) -> Ref:
        if declared.function is None:
            return declared.type
        return self.pointer_to(self.builtin("__function", declared.type))

    def local(self, node: Node, declarator: Node, specified: Ref) -> None:
        declared = self.declarator(declarator, specified)
        if declared.function is None:
            self.bind_local(declared, NOTHING, "")
            value = self.initialize(node, declarator, declared.type)
            if self.is_deduced(declared.type):
                self.bind_local(declared, value, self._evidence(value))
            else:
                self._bind_created(declared, value)
        elif (arguments := self._vexing(declared.function)) is not None:
            created = self.create(
                declared.type, arguments, (), node.child_by_field_name("type") or node, Use.CALL
            )
            self._bind_created(declared._replace(function=None), created)

    def _bind_created(self, declared: Declarator, value: Ref) -> None:
        """A type that is a bare name may be a template, whose arguments the value implies."""
        named = self.nodes[declared.type]
        if type(named) is Operation and named.name == names.CONST:
            named = self.nodes[named.operands[0]]
        if value and type(named) is NamedType and not named.arguments:
            declared = declared._replace(type=self.operation("completed", declared.type, value))
        self.bind_local(declared, NOTHING, "")

    def _evidence(self, value: Ref) -> str:
        node = self.nodes[value]
        if type(node) is Call:
            return "constructor" if node.new else "return-type"
        return node.evidence if type(node) is Annotated else "assignment"

    def initialize(self, node: Node, declarator: Node, type_: Ref) -> Ref:
        """Lower what a variable starts with, and return it."""
        written = node.child_by_field_name("type") or node
        value = declarator.child_by_field_name("value") or node.child_by_field_name("value")
        if value is None:
            self.construct(type_, None, written, Use.IMPLICIT_CALL)
        elif value.type not in ("argument_list", "initializer_list"):
            return self.passed(value)
        elif self.is_deduced(type_):
            return next(iter(self.arguments(value)[0]), NOTHING)
        else:
            return self.construct(type_, value, written)
        return NOTHING

    def bind_local(self, declared: Declarator, value: Ref, evidence: str) -> None:
        if declared.name is None:
            return
        if not self.is_deduced(declared.type):
            self.bind(self.text(declared.name), self.ref(Annotated(declared.type)))
            return
        value = self.deduced(declared.type, value)
        if declared.name.type != "structured_binding_declarator":
            self.bind(self.text(declared.name), self.ref(Annotated(value, evidence)))
            return
        for position, name in enumerate(parts(declared.name)):
            part = self.operation("unpack", value, detail=str(position))
            self.bind(self.text(name), self.ref(Annotated(part, "element")))

    def _vexing(self, function: Node) -> tuple[Ref, ...] | None:
        """The arguments in `T x(a, f(b))`, which the grammar takes for a function's parameters."""
        listed = function.child_by_field_name("parameters")
        items = [] if listed is None else parts(listed)
        if not items or any(
            child.type in _ONLY_IN_TYPES for item in items for child in item.named_children
        ):
            return None
        return tuple([self._as_value(each) for each in items])

    def _as_value(self, parameter: Node) -> Ref:
        written = parameter.child_by_field_name("type")
        if written is None:
            return NOTHING
        if self.depth >= self.ceiling:
            return self.deeper(self._as_value, parameter, NOTHING)
        self.depth += 1
        path = self.path_of(written)
        is_boolean = self.text(written) in ("true", "false")
        value = self.builtin("__bool") if is_boolean else self.named(path)
        steps: list[Node] = []
        step = parameter.child_by_field_name("declarator")
        while step is not None:
            steps.append(step)
            step = step.child_by_field_name("declarator")
        for step in reversed(steps):
            listed = step.child_by_field_name("parameters")
            if step.type == "abstract_array_declarator":
                value = self.operation("index", value, self.lower(step.child_by_field_name("size")))
            elif step.type == "abstract_function_declarator" and listed is not None:
                arguments = tuple([self._as_value(each) for each in parts(listed)])
                value = self.ref(Call(value, arguments, (), self.type_arguments(path.arguments)))
                self.site(Use.CALL, value, path.name, self.name_of(path.name))
            else:
                value = NOTHING
        self.depth -= 1
        return value

    @handles("field_initializer")
    def member_initializer(self, node: Node) -> Ref:
        children = parts(node)
        if len(children) < 2:
            return self.descend(node)
        path = self.path_of(children[0])
        name = self.text(path.name)
        is_type = path.qualifier or path.arguments or name + names.QUALIFIED in self.locals
        callee = self.named(path, names.QUALIFIED) if is_type else self.nonlocal_name(name)
        arguments, labels = self.arguments(children[-1])
        call = Call(callee, arguments, labels, self.type_arguments(path.arguments), True)
        self.site(Use.CALL, self.ref(call), path.name, name)
        return NOTHING
