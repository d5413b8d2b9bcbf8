"""Lowers Python's classes, functions and type aliases."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    Annotated,
    Builtin,
    Call,
    ClassOf,
    Declared,
    InferredParameter,
    IntersectionOf,
    NamedType,
    Ref,
    This,
)
from brevi.graph.facts import Declaration, Flag, Kind, Parameter, Passing, Use
from brevi.graph.frameworks.base import Marker
from brevi.graph.languages.comments import first_line
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.python import ops
from brevi.graph.languages.python.decorators import Decorator, lower_decorator, standard_name
from brevi.graph.languages.python.hints import (
    annotation,
    declare_type_parameters,
    lower_hint,
    mention_types,
)
from brevi.graph.languages.python.names import DELETER, SETTER
from brevi.graph.languages.python.statements import Frame
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.python.extract import Python

_FLAGS: Final = {
    "staticmethod": Flag.STATIC,
    "classmethod": Flag.CLASS_METHOD,
    "abstractmethod": Flag.ABSTRACT,
    "overload": Flag.OVERLOAD,
}
_CONTEXT_MANAGERS: Final = ("contextmanager", "asynccontextmanager")
_OPEN_TYPE: Final = re.compile(rb"\b(?:Any|Callable|object)\b")
_CONTEXTLIBS: Final = "contextlib contextlib2 async_generator decorator"
_IMPLICIT_CLASS_METHODS: Final = frozenset({"__new__", "__init_subclass__", "__class_getitem__"})


def docstring(py: Python, body: Node | None) -> str:
    for statement in body.named_children if body else ():
        if statement.type == "expression_statement":
            return first_line(py.string_text(statement.named_children[0])[:1000], " \t\\")
        if not statement.is_extra:
            break
    return ""


@handles("decorated_definition", "function_definition", "class_definition")
def _definition(py: Python, whole: Node) -> Ref:
    *nodes, node = parts(whole) if whole.type == "decorated_definition" else [whole]
    name_node, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name_node is None or body is None:
        return py.descend(whole)
    colon = next((c for c in reversed(node.children) if c.type == ":"), body)
    is_class = node.type == "class_definition"
    index = py.symbol(Kind.CLASS if is_class else Kind.FUNCTION, name_node, node, colon.start_byte)
    declaration = py.declarations[index]
    declaration.start_line = whole.start_point[0] + 1
    declaration.doc = docstring(py, body)
    caller, py.caller = py.caller, index  # Decorators and defaults are part of the definition.
    decorators = [lower_decorator(py, each) for each in nodes if each.type == "decorator"]
    py.decorators[index] = [each.marker._replace(declaration=index) for each in decorators]
    if is_class:
        _class(py, index, node, body)
        _report(py, index, node, [])
        _apply(py, index, decorators)
    else:
        _function(py, index, node, body, decorators)
    py.caller = caller
    return NOTHING


def _class(py: Python, index: int, node: Node, body: Node) -> None:
    declaration = py.declarations[index]
    outer = (py.scope, py.flow, py.klass, py.conditional)
    place = py.enter(index)
    if (generics := node.child_by_field_name("type_parameters")) is not None:
        py.open(Kind.LAMBDA)
        declaration.type_parameters = declare_type_parameters(py, generics)
    superclasses = node.child_by_field_name("superclasses")
    for base in parts(superclasses):
        if base.type == "keyword_argument" or base.type.endswith("splat"):
            py.other(base)
            py.lower(base.named_children[-1])
        else:
            declaration.bases += (_base(py, base, declaration),)
    members = py.members_of(index)
    scope = py.open(Kind.CLASS)
    py.flow, py.klass, py.conditional = dict(py.flow), index, 0
    py.hide_class_names(outer[0])
    py.descend(body)
    for later in range(index + 1, len(py.declarations)):
        field = py.declarations[later]
        if field.kind == Kind.FIELD and field.owner == index:
            ref = members[py.mangled(field.name)] = py.declared(later)
            if field.name in scope.names and ref not in scope.names[field.name]:
                field.qualified = ""  # assigning to a method or a property declares nothing
    members.update({py.mangled(name): py.binding(scope, name) for name in scope.names})
    if declaration.flags & Flag.STRUCTURAL and (names := [n for n in members if n.isidentifier()]):
        py.provide_interface(index, min(names))
    py.scope, py.flow, py.klass, py.conditional = outer
    py.leave(place)
    py.define(declaration.name, py.declared(index))


def _base(py: Python, node: Node, declaration: Declaration) -> Ref:
    name = node.named_children[0] if node.type == "subscript" else node
    if standard_name(py, py.text(name)) == "Protocol":
        declaration.kind = Kind.INTERFACE
        declaration.flags |= Flag.STRUCTURAL
    if node.type == "subscript":
        mention_types(py, node, Role.INHERIT)
        return lower_hint(py, node)
    if node.type == "identifier":
        py.bare_name(Role.INHERIT, node, py.text(node))
        return py.ref(NamedType(py.name(py.text(node))))
    base = py.lower(node)
    if node.type == "attribute":
        py.recast(Role.INHERIT, node.named_children[-1])
    return py.ref(NamedType(base))


def _function(py: Python, index: int, node: Node, body: Node, decorators: list[Decorator]) -> None:
    declaration = py.declarations[index]
    _classify(py, declaration, decorators)
    scope = py.scope
    if (generics := node.child_by_field_name("type_parameters")) is not None:
        py.open(Kind.LAMBDA)
        place = py.enter(index)
        declaration.type_parameters = declare_type_parameters(py, generics)
        py.leave(place)
    stated = node.child_by_field_name("return_type")
    declaration.type = annotation(py, stated)
    _body(py, index, node.child_by_field_name("parameters"), body, stated)
    py.scope = scope
    result = declaration.type
    if node.children[0].type == "async" and not declaration.flags & Flag.GENERATOR:
        declaration.type = py.builtin("Awaitable", result)
    for decorator in decorators:
        if decorator.marker.last_name in _CONTEXT_MANAGERS:
            manager = py.builtin("ContextManager", py.operation(ops.ITERATE, result))
            callee = decorator.marker.callee
            declaration.type = py.if_from(callee, _CONTEXTLIBS, manager, declaration.type)
    _publish(py, index, decorators)


def _classify(py: Python, declaration: Declaration, decorators: list[Decorator]) -> None:
    for decorator in decorators:
        declaration.flags |= _FLAGS.get(decorator.standard_name, 0)
    if py.scope.kind != Kind.CLASS:
        return
    declaration.kind = Kind.METHOD
    if declaration.name in ("__init__", "__new__"):
        declaration.kind = Kind.CONSTRUCTOR
    elif any(each.makes_property for each in decorators):
        declaration.kind = Kind.PROPERTY
    if declaration.name in _IMPLICIT_CLASS_METHODS or any(
        each.makes_property and each.marker.last_name == "classproperty" for each in decorators
    ):
        declaration.flags |= Flag.CLASS_METHOD
    if not declaration.flags & Flag.STATIC:
        declaration.flags |= Flag.TAKES_RECEIVER


def _publish(py: Python, index: int, decorators: list[Decorator]) -> None:
    """Bind a function's name, together with its overloads."""
    declaration, ref = py.declarations[index], py.declared(index)
    earlier = py.nodes[py.scope.names.get(declaration.name, [NOTHING])[-1]]
    decorated = ref
    for decorator in reversed(decorators):
        if decorator.is_accessor and type(earlier) is Declared:
            _add_accessor(py, earlier.declaration, index, decorator.marker.last_name)
            return
        if decorator.standard_name not in _FLAGS:
            decorated = py.ref(Call(decorator.value, (decorated,)))
    if decorated != ref:
        declaration.bases = (decorated,)
        _apply(py, index, decorators)
    if type(earlier) is Declared and py.declarations[earlier.declaration].flags & Flag.OVERLOAD:
        _add_overload(py, earlier.declaration, index)
        py.scope.names[declaration.name].pop()
        py.scope.symbols[declaration.name] = py.scope.symbols.get(declaration.name, [])[:-1]
    py.define(declaration.name, ref)


def _apply(py: Python, index: int, decorators: list[Decorator]) -> None:
    """Tell flow that each decorator is called. It gets the definition, and the wrapper so far.

    Calls of the name still go straight to the definition. So a method's wrapper is called here.
    """
    declaration = py.declarations[index]
    wrapped = defined = py.declared(index)
    if declaration.kind == Kind.PROPERTY:
        wrapped = defined = py.operation(ops.GETTER, defined)
    for decorator in reversed(decorators):
        if decorator.standard_name not in _FLAGS:
            wrapped = py.ref(Call(decorator.value, (py.union([defined, wrapped]),)))
            is_named = type(py.nodes[decorator.value]) is not Call
            role = Role.NONE if is_named else Role.IMPLICIT
            py.site(Use.FLOW, wrapped, decorator.marker.node, role=role)
    if declaration.kind == Kind.METHOD and declaration.flags & Flag.TAKES_RECEIVER:
        this = py.ref(This(declaration.owner))
        this = py.ref(ClassOf(this)) if declaration.flags & Flag.CLASS_METHOD else this
        call = py.ref(Call(wrapped, (this,)))
        py.site(Use.FLOW, call, decorators[0].marker.node)
        if not declaration.type:
            py.store(defined, call)


def _add_accessor(py: Python, getter: int, index: int, kind: str) -> None:
    """Let a property hold its setter or its deleter, which has to keep the property's name."""
    prop, accessor = py.declarations[getter], py.declarations[index]
    py.mention_at(Role.OVERRIDE, py.declared(getter), accessor.line - 1, accessor.column)
    if kind != "getter" and prop.kind == Kind.PROPERTY:
        key = SETTER.prefix if kind == "setter" else DELETER.prefix
        prop.members = {**(prop.members or {}), key: py.declared(index)}


def _add_overload(py: Python, earlier: int, index: int) -> None:
    """The last definition of a name is its symbol, and carries the signatures before it."""
    previous, declaration = py.declarations[earlier], py.declarations[index]
    before = py.nodes[previous.value]
    signatures = list(before.parts) if type(before) is IntersectionOf else [py.declared(earlier)]
    previous.value, previous.qualified = NOTHING, ""
    py.implementations[earlier] = index
    py.use_name_at(Role.TYPE, previous.line - 1, previous.column, previous.name, py.scope)
    if declaration.flags & Flag.OVERLOAD:
        signatures.append(py.declared(index))
    declaration.value = py.ref(IntersectionOf(tuple(signatures)))


@handles("lambda")
def _lambda(py: Python, node: Node) -> Ref:
    index = py.declare(Kind.LAMBDA)
    ref = py.declared(index)
    _body(py, index, node.child_by_field_name("parameters"), node.named_children[-1], None)
    py.contextual.add(ref)
    return ref


def _body(py: Python, index: int, parameters: Node | None, body: Node, stated: Node | None) -> None:
    declaration = py.declarations[index]
    nodes = _parameters(py, index, parameters)
    outer = (py.scope, py.flow, py.frame, py.reachable, py.keeps_strings)
    py.keeps_strings &= py.source.find(b"getattr(", body.start_byte, body.end_byte) >= 0
    place = py.enter(index)
    py.open(Kind.FUNCTION)
    py.flow, py.frame = {}, Frame(has_open_result=_may_be_open(py, stated))
    if declaration.kind == Kind.LAMBDA:
        py.flow = {key: ref for key, ref in outer[1].items() if py.is_refinement(ref)}
    else:
        _report(py, index, body, nodes)
    for position, parameter in enumerate(declaration.parameters):
        value = _parameter_value(py, index, position, nodes[position])
        py.scope.names[parameter.name] = [value]
        py.remember(parameter.name, value)
        if parameter.type:
            py.scope.stated[parameter.name] = value
    value = py.lower(body)
    returns, yields = py.frame.returns, py.frame.yields
    if yields:
        declaration.flags |= Flag.GENERATOR
    if stated is None:
        declaration.flags |= Flag.INFERRED
        declaration.type = value or py.union(returns)
        if yields:
            declaration.type = py.builtin("Generator", py.union(yields))
    py.scope, py.flow, py.frame, py.reachable, py.keeps_strings = outer
    py.leave(place)


def _parameters(py: Python, index: int, node: Node | None) -> list[Node]:
    """Fill in a function's parameters, and return the node of each."""
    declared: list[Parameter] = []
    nodes: list[Node] = []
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
            type_ = annotation(py, parameter.child_by_field_name("type"))
            default = parameter.child_by_field_name("value")
            if py.may_flow(value := py.lower(default)):
                py.store(py.ref(InferredParameter(py.declared(index), len(declared))), value)
        name = py.text(name_node)
        if name.startswith("*"):
            rest = Passing.KEYWORD_REST if name.startswith("**") else Passing.REST
            declared.append(Parameter(name.lstrip("* "), type_, True, rest))
            passing = Passing.KEYWORD
        else:
            declared.append(Parameter(name, type_, default is not None, passing))
        nodes.append(name_node)
        py.other(name_node.named_children[-1] if name_node.named_child_count else name_node)
    py.declarations[index].parameters = tuple(declared)
    return nodes


def _parameter_value(py: Python, index: int, position: int, name_node: Node) -> Ref:
    declaration = py.declarations[index]
    parameter = declaration.parameters[position]
    is_rest = parameter.passing in (Passing.REST, Passing.KEYWORD_REST)
    if position == 0 and declaration.flags & Flag.TAKES_RECEIVER and not is_rest:
        this = py.ref(This(py.klass))
        this = py.ref(ClassOf(this)) if declaration.flags & Flag.CLASS_METHOD else this
        return py.operation(ops.RECEIVER, this, parameter.type) if parameter.type else this
    passed = NOTHING
    if not parameter.type or _may_be_open(py, name_node.next_named_sibling):
        passed = py.ref(InferredParameter(py.declared(index), position))
    if parameter.passing == Passing.REST:
        return py.ref(Builtin("tuple", (parameter.type,), passed))
    if is_rest:
        return py.ref(Builtin("dict", (py.string, parameter.type), passed))
    if parameter.type:
        return py.ref(Annotated(parameter.type, source=passed))
    injected = py.frame.injected.get(parameter.name, passed)
    node = py.nodes[injected]
    if type(node) is Annotated and node.evidence == "framework":  # The project may call it too.
        return py.ref(Annotated(node.value, node.evidence, passed))
    return injected


def _may_be_open(py: Python, hint: Node | None) -> bool:
    return hint is not None and bool(_OPEN_TYPE.search(py.source, hint.start_byte, hint.end_byte))


def _report(py: Python, index: int, node: Node, parameters: list[Node]) -> None:
    """Tell the frameworks of a function or a class, and of its decorators."""
    py.frame.parameter_nodes = parameters
    for marker in py.decorators[index]:
        py.report("decorators", marker)
    if py.is_watched("declarations", name := py.declarations[index].name):
        py.report("declarations", Marker(name, node, index))


@handles("type_alias_statement")
def _type_alias(py: Python, node: Node) -> None:
    left = parts(node)[0].named_children[0]
    generic = left.type == "generic_type"
    if not generic and left.type != "identifier":
        py.descend(node)  # The grammar takes `type(cart).size = 3` for an alias.
        return
    index = py.symbol(Kind.ALIAS, left.named_children[0] if generic else left, node)
    alias = py.declarations[index]
    place = py.enter(index)
    py.open(Kind.LAMBDA)
    alias.type_parameters = declare_type_parameters(
        py, left.named_children[-1] if generic else None
    )
    alias.type = annotation(py, parts(node)[-1])
    py.close()
    py.leave(place)
    py.define(alias.name, py.declared(index))
