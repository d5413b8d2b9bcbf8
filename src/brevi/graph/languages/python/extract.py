"""Lowering Python's definitions, and with them a whole file."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, NamedTuple

from brevi.graph.expressions import (
    NOTHING,
    Annotated,
    Call,
    ClassOf,
    Declared,
    InferredParameter,
    IntersectionOf,
    NamedType,
    Ref,
    This,
)
from brevi.graph.facts import Declaration, Facts, Flag, Kind, Parameter, Passing, Use
from brevi.graph.frameworks.base import Marker
from brevi.graph.languages.comments import first_line
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.python.indentation import without_deep_blocks
from brevi.graph.languages.python.statements import Frame, Statements

if TYPE_CHECKING:
    from tree_sitter import Node

_FLAGS: Final = {
    "staticmethod": Flag.STATIC,
    "classmethod": Flag.CLASS_METHOD,
    "abstractmethod": Flag.ABSTRACT,
}
_IMPLICIT_CLASS_METHODS: Final = frozenset({"__new__", "__init_subclass__", "__class_getitem__"})
_ACCESSORS: Final = frozenset({"setter", "deleter", "getter"})
_CONTEXT_MANAGERS: Final = frozenset({"contextmanager", "asynccontextmanager"})


class Decorator(NamedTuple):
    name: str
    """The last name of what is applied or called: `cache` in `@functools.cache`."""
    value: Ref
    marker: Marker


def lower(path: str, source: bytes) -> Facts:
    return Python(path, source).module()


class Python(Statements):
    language = "python"
    comment_pattern = "#.*"

    def __init__(self, path: str, source: bytes) -> None:
        shallow, problems = without_deep_blocks(source)
        super().__init__(path, shallow)
        self.problems += problems
        self.decorators: dict[int, list[Marker]] = {}
        self.parameter_nodes: list[Node] = []
        self.injected: dict[str, Ref] = {}

    def module(self) -> Facts:
        module = self.declarations[0]
        stem = self.path.rpartition(".")[0].removesuffix("/__init__")
        module.qualified = f"/{stem}".rpartition("/src/")[2].lstrip("/").replace("/", ".")
        module.name = module.qualified.rpartition(".")[2]
        module.doc = self._docstring(self.root)
        self.descend(self.root)
        self.exports.update({name: self.binding(self.top, name) for name in self.top.names})
        return self.facts()

    def _docstring(self, body: Node | None) -> str:
        for statement in body.named_children if body else ():
            if statement.type == "expression_statement":
                return first_line(self.string_text(statement.named_children[0])[:1000], " \t\\")
            if not statement.is_extra:
                break
        return ""

    @handles("decorated_definition", "function_definition", "class_definition")
    def _definition(self, whole: Node) -> Ref:
        node, decorators = whole, []
        if whole.type == "decorated_definition":
            *nodes, node = parts(whole)
            decorators = [self._decorator(each) for each in nodes if each.type == "decorator"]
        name_node, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name_node is None or body is None:
            return self.descend(node)
        colon = next((c for c in reversed(node.children) if c.type == ":"), body)
        is_class = node.type == "class_definition"
        index = self.symbol(
            Kind.CLASS if is_class else Kind.FUNCTION, name_node, node, colon.start_byte
        )
        declaration = self.declarations[index]
        declaration.start_line = whole.start_point[0] + 1
        declaration.doc = self._docstring(body)
        self.decorators[index] = [each.marker._replace(declaration=index) for each in decorators]
        if is_class:
            self._class(index, node, body)
        else:
            self._function(index, node, body, decorators)
        return NOTHING

    def _decorator(self, node: Node) -> Decorator:
        applied = (parts(node) or [node])[0]
        if applied.type == "call":
            function, arguments = applied.named_children[0], applied.named_children[-1]
            value = self.lower(applied)
            call = self.nodes[value]
            given = [self.argument(each) for each in parts(arguments)]
            callee = call.callee if type(call) is Call else NOTHING
            marker = Marker(self.origin(function), node, 0, callee, given)
            return Decorator(self.last_name(function), value, marker)
        value = NOTHING
        if applied.type == "attribute":
            receiver = self.receiver(applied.named_children[0])
            value = self.member(applied, receiver, self.last_name(applied))
        elif applied is not node:
            value = self.receiver(applied)
        self.site(Use.DECORATOR, value, applied)
        return Decorator(
            self.last_name(applied), value, Marker(self.origin(applied), node, 0, value)
        )

    # Classes

    def _class(self, index: int, node: Node, body: Node) -> None:
        declaration = self.declarations[index]
        outer = (self.scope, self.flow, self.klass, self.conditional)
        place = self.enter(index)
        if (generics := node.child_by_field_name("type_parameters")) is not None:
            self.open(Kind.LAMBDA)
            declaration.type_parameters = self.type_parameters(generics)
        superclasses = node.child_by_field_name("superclasses")
        for base in parts(superclasses) if superclasses else ():
            if base.type == "keyword_argument" or base.type.endswith("splat"):
                self.lower(base.named_children[-1])
            else:
                declaration.bases += (self._base(base, declaration),)
        members: dict[str, Ref] = {}
        declaration.members = members
        scope = self.open(Kind.CLASS)
        self.flow, self.klass, self.conditional = dict(self.flow), index, 0
        self.hide_class_names(outer[0])
        self.descend(body)
        for later in range(index + 1, len(self.declarations)):
            field = self.declarations[later]
            if field.kind == Kind.FIELD and field.owner == index:
                ref = members[self.mangled(field.name)] = self.declared(later)
                if field.name in scope.names and ref not in scope.names[field.name]:
                    field.qualified = ""  # assigning to a method or a property declares nothing
        members.update({self.mangled(name): self.binding(scope, name) for name in scope.names})
        if declaration.flags & Flag.STRUCTURAL and (
            names := [n for n in members if n.isidentifier()]
        ):
            self.offer_interface(index, min(names))
        self.scope, self.flow, self.klass, self.conditional = outer
        self.leave(place)
        self.define(declaration.name, self.declared(index))

    def _base(self, node: Node, declaration: Declaration) -> Ref:
        name = node.named_children[0] if node.type == "subscript" else node
        if self.last_name(name) == "Protocol":
            declaration.kind = Kind.INTERFACE
            declaration.flags |= Flag.STRUCTURAL
        if node.type == "subscript":
            return self.annotation(node)
        return self.ref(NamedType(self.receiver(node)))

    # Functions

    def _function(self, index: int, node: Node, body: Node, decorators: list[Decorator]) -> None:
        declaration = self.declarations[index]
        names = {decorator.name for decorator in decorators}
        self._classify(declaration, names)
        scope = self.scope
        if (generics := node.child_by_field_name("type_parameters")) is not None:
            self.open(Kind.LAMBDA)
            place = self.enter(index)
            declaration.type_parameters = self.type_parameters(generics)
            self.leave(place)
        stated = node.child_by_field_name("return_type")
        declaration.type = self.annotation(stated)
        self._body(index, node.child_by_field_name("parameters"), body, infers=stated is None)
        self.scope = scope
        result = declaration.type
        if names & _CONTEXT_MANAGERS:
            declaration.type = self.builtin("ContextManager", self.operation("iterate", result))
        elif node.children[0].type == "async" and not declaration.flags & Flag.GENERATOR:
            declaration.type = self.builtin("Awaitable", result)
        self._publish(index, decorators)

    def _classify(self, declaration: Declaration, decorators: set[str]) -> None:
        for name in decorators & _FLAGS.keys():
            declaration.flags |= _FLAGS[name]
        if self.scope.kind != Kind.CLASS:
            return
        declaration.kind = Kind.METHOD
        if declaration.name in ("__init__", "__new__"):
            declaration.kind = Kind.CONSTRUCTOR
        elif any(name.lower().endswith("property") or name in _ACCESSORS for name in decorators):
            declaration.kind = Kind.PROPERTY
        if declaration.name in _IMPLICIT_CLASS_METHODS or "classproperty" in decorators:
            declaration.flags |= Flag.CLASS_METHOD
        if not declaration.flags & Flag.STATIC:
            declaration.flags |= Flag.TAKES_RECEIVER

    def _publish(self, index: int, decorators: list[Decorator]) -> None:
        """Bind a function's name, together with its overloads."""
        declaration, ref = self.declarations[index], self.declared(index)
        earlier = self.nodes[self.scope.names.get(declaration.name, [NOTHING])[-1]]
        decorated = ref
        for decorator in reversed(decorators):
            if decorator.name in _ACCESSORS and type(earlier) is Declared:
                return
            if decorator.name == "overload":
                declaration.flags |= Flag.OVERLOAD
            elif decorator.name not in _FLAGS:
                decorated = self.ref(Call(decorator.value, (decorated,)))
        if decorated != ref:
            declaration.bases = (decorated,)
        if (
            type(earlier) is Declared
            and self.declarations[earlier.declaration].flags & Flag.OVERLOAD
        ):
            self._add_overload(earlier.declaration, index)
            self.scope.names[declaration.name].pop()
        self.define(declaration.name, ref)

    def _add_overload(self, earlier: int, index: int) -> None:
        """The last definition of a name is its symbol, and carries the signatures before it."""
        previous, declaration = self.declarations[earlier], self.declarations[index]
        before = self.nodes[previous.value]
        signatures = (
            list(before.parts) if type(before) is IntersectionOf else [self.declared(earlier)]
        )
        previous.value, previous.qualified = NOTHING, ""
        if declaration.flags & Flag.OVERLOAD:
            signatures.append(self.declared(index))
        declaration.value = self.ref(IntersectionOf(tuple(signatures)))

    @handles("lambda")
    def _lambda(self, node: Node) -> Ref:
        index = self.declare(Kind.LAMBDA)
        ref = self.declared(index)
        self._body(
            index, node.child_by_field_name("parameters"), node.named_children[-1], infers=True
        )
        self.contextual.add(ref)
        return ref

    def _body(self, index: int, parameters: Node | None, body: Node, *, infers: bool) -> None:
        declaration = self.declarations[index]
        self.parameter_nodes, self.injected = self._parameters(declaration, parameters), {}
        outer = (self.scope, self.flow, self.frame, self.reachable)
        place = self.enter(index)
        self.open(Kind.FUNCTION)
        self.flow, self.frame = {}, Frame()
        if declaration.kind == Kind.LAMBDA:
            self.flow = {key: ref for key, ref in outer[1].items() if self.is_refinement(ref)}
        else:
            for marker in self.decorators[index]:
                self.report("decorators", marker)
            self.report("declarations", Marker(declaration.name, body, index))
        for position, formal in enumerate(declaration.parameters):
            value = self._parameter_value(index, position, formal)
            self.scope.names[formal.name] = [value]
            self.remember(formal.name, value)
            if formal.type:
                self.scope.stated[formal.name] = value
        value = self.lower(body)
        returns, yields = self.frame.returns, self.frame.yields
        if yields:
            declaration.flags |= Flag.GENERATOR
        if infers:
            declaration.flags |= Flag.INFERRED
            declaration.type = value or self.either(returns)
            if yields:
                declaration.type = self.builtin("Generator", self.either(yields))
        self.scope, self.flow, self.frame, self.reachable = outer
        self.leave(place)

    def _parameters(self, declaration: Declaration, node: Node | None) -> list[Node]:
        """Fill in a function's parameters, and return the node of each."""
        formals, nodes = [], []
        passing = Passing.POSITION
        for parameter in node.named_children if node else ():
            kind = parameter.type
            if kind == "keyword_separator":
                passing = Passing.KEYWORD
            if kind.endswith("separator") or parameter.is_extra:
                continue
            name_node, type_, default = parameter, NOTHING, None
            if kind.endswith("parameter"):
                name_node = parameter.named_children[0]
                type_ = self.annotation(parameter.child_by_field_name("type"))
                default = parameter.child_by_field_name("value")
                self.lower(default)
            name = self.text(name_node)
            if name.startswith("*"):
                rest = Passing.KEYWORD_REST if name.startswith("**") else Passing.REST
                formals.append(Parameter(name.lstrip("* "), type_, True, rest))
                passing = Passing.KEYWORD
            else:
                formals.append(Parameter(name, type_, default is not None, passing))
            nodes.append(name_node)
        declaration.parameters = tuple(formals)
        return nodes

    def _parameter_value(self, index: int, position: int, formal: Parameter) -> Ref:
        declaration = self.declarations[index]
        if formal.passing == Passing.REST:
            return self.builtin("tuple", formal.type)
        if formal.passing == Passing.KEYWORD_REST:
            return self.builtin("dict", self.builtin("str"), formal.type)
        if position == 0 and declaration.flags & Flag.TAKES_RECEIVER:
            this = self.ref(This(self.klass))
            this = self.ref(ClassOf(this)) if declaration.flags & Flag.CLASS_METHOD else this
            return self.operation("receiver", this, formal.type) if formal.type else this
        if formal.type:
            return self.ref(Annotated(formal.type))
        if declaration.kind == Kind.LAMBDA:
            return self.ref(InferredParameter(self.declared(index), position))
        return self.injected.get(formal.name, NOTHING)

    @handles("type_alias_statement")
    def _type_alias(self, node: Node) -> Ref:
        left = parts(node)[0].named_children[0]
        generic = left.type == "generic_type"
        index = self.symbol(Kind.ALIAS, left.named_children[0] if generic else left, node)
        alias = self.declarations[index]
        place = self.enter(index)
        self.open(Kind.LAMBDA)
        alias.type_parameters = self.type_parameters(left.named_children[-1] if generic else None)
        alias.type = self.annotation(parts(node)[-1])
        self.close()
        self.leave(place)
        self.define(alias.name, self.declared(index))
        return NOTHING
