"""Lowers calls, `new`, tagged templates, decorators and JSX elements."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from brevi.graph.expressions import (
    NOTHING,
    SPREAD,
    Annotated,
    ArgumentType,
    Builtin,
    Call,
    ClassOf,
    Import,
    Member,
    NamedType,
    Ref,
    TupleOf,
)
from brevi.graph.facts import Kind, Use
from brevi.graph.languages.lowering import first_part, handles, parts
from brevi.graph.languages.typescript import markers, ops
from brevi.graph.languages.typescript.expressions import (
    TRANSPARENT,
    apply_casts,
    lower_path,
    uncast,
)
from brevi.graph.languages.typescript.literals import EXPECTED
from brevi.graph.languages.typescript.member_names import ANY, joined_string
from brevi.graph.languages.typescript.names import REQUIRED, TYPE, WHOLE
from brevi.graph.languages.typescript.patterns import mention_key
from brevi.graph.languages.typescript.types import type_name
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.typescript.extract import TypeScript

_INDIRECT_CALLS: Final = frozenset({"call", "apply", "bind"})
_CASINGS: Final = ("toLowerCase", "toUpperCase")
_LINKS: Final = frozenset({"call_expression", "member_expression"})
_CONTAINERS: Final = frozenset({"Array", "Map", "Set", "WeakMap", "WeakSet"})
_PREFIXED: Final = frozenset({"await_expression", "unary_expression"})


class Misparsed:
    """The calls that the grammar misreads because of their type arguments."""

    def __init__(self) -> None:
        self.template_tags: dict[int, tuple[Node, Node]] = {}
        """The tag and type argument of each template that was parsed apart from them."""
        self.awaited: set[int] = set()
        """The calls whose `await` was parsed as a part of their first callee."""


def _end_of_chain(node: Node) -> Node:
    """The whole of `a().b().c()`, given `a()`."""
    while (
        (parent := node.parent) and parent.type in _LINKS and parent.start_byte == node.start_byte
    ):
        node = parent
    return node


@handles("call_expression", "new_expression")
def lower_call(ts: TypeScript, node: Node) -> Ref:
    function, *rest = node.named_children
    if function.is_extra:
        function, *rest = parts(node)
    ref = _invoke(ts, function, rest, new=node.type == "new_expression")
    if function.type == "await_expression":
        ts.misparsed.awaited.add(_end_of_chain(node).id)
    return (
        ts.operation(ops.AWAIT, ref)
        if ts.misparsed.awaited and node.id in ts.misparsed.awaited
        else ref
    )


def _invoke(
    ts: TypeScript, function: Node, rest: list[Node], *, new: bool, types: tuple[Ref, ...] = ()
) -> Ref:
    kind = function.type
    casts: list[Node] = []
    if kind in _PREFIXED:
        # The grammar reads `await f<T>(x)` as a call of `await f`, and `!f<T>(x)` likewise.
        return _invoke(ts, function.named_children[-1], rest, new=new, types=types)
    if kind in TRANSPARENT:
        function, casts = uncast(function)
        # Compilers write `(0, module.name)(x)` to call a member without its receiver.
        if (
            function.type == "sequence_expression"
            and function.child_count == 3
            and function.children[0].type == "number"
        ):
            function = function.children[-1]
        kind = function.type
    name_node, name, receiver, role = function, "", NOTHING, Role.CALL
    if kind == "member_expression":
        inner = function.named_children
        name_node = inner[-1]
        name = ts.text(name_node)
        receiver = ts.lower(inner[0]) if name in _INDIRECT_CALLS else ts.receiver(inner[0])
        callee = ts.member(function, receiver, name)
        if callee != (written := ts.member_name(receiver, name)):
            ts.mention(Role.READ, written, name_node)
            role = Role.CALL_OF_LOCAL
    elif kind in {"identifier", "import"}:
        name = ts.text(function)
        if name in {"require", "import"} and rest and (module := _load(ts, name, rest[-1])):
            ts.other(function)
            return module
        callee = ts.name(name)
        # The flow gives the value that was assigned, so the name needs a use of its own.
        role = Role.CALL_OF_LOCAL if name in ts.flow else role
        ts.use_name(Role.READ if name in ts.flow else Role.NONE, function, name)
    elif kind == "subscript_expression" and (inner := parts(function))[-1].type == "string":
        name_node, name = first_part(inner[-1]) or inner[-1], ts.text(inner[-1])[1:-1]
        callee = ts.ref(Member(ts.receiver(inner[0]), name))
    elif kind == "super":
        name, new, callee = kind, True, ts.ref(ClassOf(ts.lower(function)))
    else:
        name, callee = kind if kind == "this" else "", ts.lower(function)
    call = _with_arguments(ts, callee, rest, types, new=new)
    # A cast changes what the call takes and gives, but not what it runs.
    ref = ts.call(replace(call, callee=apply_casts(ts, callee, casts)) if casts else call)
    if name:
        ts.site(Use.CALL, ts.ref(call) if casts else ref, name_node, name, role)
    elif callee:
        ts.site(Use.SHADOWABLE_CALL, ref, (rest or [function])[-1], role=Role.CALL_OF_LOCAL)
    if given := markers.report_call(ts, function, name, rest[-1] if rest else function, call):
        return given
    if new and name in _CONTAINERS:
        source = ts.ref(Builtin(name, (), _new_container(ts, name, call)))
        return ts.operation(ops.CREATED, ref, source)
    if new and name == "EventEmitter":
        # Each emitter is an object of its own, so that flow can keep its listeners.
        emitter = ts.declare(Kind.OBJECT, members={})
        ts.declarations[emitter].bases = (ref,)
        return ts.if_from(callee, "events eventemitter3 node", ts.declared(emitter), ref)
    if name in _CASINGS and ts.is_script and receiver:
        return ts.operation(ops.CASED, receiver, ref, detail=name)
    if name not in _INDIRECT_CALLS or not receiver or new:
        return ref
    if name == "bind":
        return ts.operation(ops.BIND, receiver, ref)
    this = call.arguments[0] if call.arguments else NOTHING
    forwarded = ts.operation(ops.FUNCTION, receiver, this, detail=name)
    return _forwarded(ts, forwarded, name_node, call, ref)


def _new_container(ts: TypeScript, name: str, call: Call) -> Ref:
    """The container that `new Map(entries)` or `new Set(items)` is to flow."""
    item = ts.operation(ops.ITERATE, call.arguments[0]) if call.arguments else NOTHING
    is_mapping = name.endswith("Map")
    item = ts.operation(ops.UNPACK, item, detail="1") if is_mapping else item
    return ts.new_container((item,) if item and name != "Array" else (), is_mapping=is_mapping)


def _forwarded(ts: TypeScript, function: Ref, name_node: Node, written: Call, result: Ref) -> Ref:
    """Lower the call of `f` that `f.call(this, ...)` or `f.apply(this, [...])` makes."""
    arguments, labels = written.arguments[1:], written.labels[1:]
    if ts.text(name_node) == "apply" and arguments:
        listed = ts.nodes[arguments[0]]
        if type(listed) is TupleOf:
            arguments, labels = listed.items, ()
        else:
            arguments, labels = (ts.operation(ops.ITERATE, arguments[0]),), (SPREAD,)
    call = ts.ref(Call(function, arguments, labels))
    ts.site(Use.SHADOWABLE_CALL, call, name_node, role=Role.CALL_OF_LOCAL)
    return ts.operation(ops.FORWARDED, function, call, result)


def _with_arguments(
    ts: TypeScript, callee: Ref, children: list[Node], types: tuple[Ref, ...], *, new: bool
) -> Call:
    arguments: list[Ref] = []
    spread: list[int] = []
    for child in children:
        kind = child.type
        if kind == "arguments":
            for argument in child.named_children:
                if argument.type == "spread_element":
                    spread.append(len(arguments))
                if not argument.is_extra:
                    arguments.append(ts.lower(argument))
        elif kind == "type_arguments":
            types = ts.lower_parts(child)
        elif kind == "template_string":
            arguments, spread = [ts.lower(child)], [0]
    if not spread:
        return Call(callee, tuple(arguments), (), types, new)
    labels = [SPREAD if position in spread else "" for position in range(len(arguments))]
    return Call(callee, tuple(arguments), tuple(labels), types, new)


def has_own_require(ts: TypeScript) -> bool:
    """Whether `require` is the project's function. A parameter or a variable is Node's."""
    scope = ts.binder("require", ts.scope)
    if scope is None:
        return ts.hoists_require
    bound = scope.names["require"][0]
    return (
        type(ts.nodes[bound]) is Import or ts.declarations[ts.index_of(bound)].kind == Kind.FUNCTION
    )


def _load(ts: TypeScript, loader: str, arguments: Node) -> Ref:
    """`require("module")` or `import("module")`."""
    first = first_part(arguments)
    if first is None or first.type != "string" or (loader == "require" and has_own_require(ts)):
        return NOTHING
    specifier = ts.text(first)[1:-1]
    module = ts.ref(Import(specifier, REQUIRED if loader == "require" else ""))
    ts.site(Use.IMPORT, module, first)
    if loader == "import":
        return ts.builtin("Promise", module)
    return ts.ref(Import(specifier, WHOLE))


def tagged_template(ts: TypeScript, left: Node, right: Node) -> Ref | None:
    """The grammar reads the angle brackets after a template's tag as two comparisons."""
    if not ts.source.startswith(b">`", right.start_byte - 1):
        return None
    if left.type != "binary_expression" or left.children[1].type != "<":
        return None
    ts.misparsed.template_tags[right.start_byte] = (left.children[0], left.children[-1])
    value = ts.lower(right)
    return ts.operation(ops.AWAIT, value) if left.children[0].type == "await_expression" else value


@handles("template_string")
def _template(ts: TypeScript, node: Node) -> Ref:
    if node.start_byte not in ts.misparsed.template_tags:
        ts.descend(node)
        pieces = [ts.text(p) if p.type == "string_fragment" else ANY for p in node.named_children]
        return joined_string(ts, pieces)
    tag, argument = ts.misparsed.template_tags.pop(node.start_byte)
    type_ = ts.ref(NamedType(type_name(ts, ts.text(argument))))
    if argument.type == "identifier":
        ts.use_name(Role.TYPE, argument, TYPE.key(ts.text(argument)))
    return _invoke(ts, tag, [node], new=False, types=(type_,))


@handles("decorator")
def _decorator(ts: TypeScript, node: Node) -> None:
    for applied in parts(node):
        value = lower_path(ts, applied)
        markers.keep_decorator(ts, applied, value)
        if applied.type != "call_expression":
            ts.site(Use.DECORATOR, value, applied)


def _component(ts: TypeScript, tag: Node | None) -> Ref:
    """Lower the name of a JSX element. One of the platform's, such as `div`, has no value."""
    if tag is None:
        return NOTHING
    if tag.type == "member_expression" or not ts.text(tag)[:1].islower():
        return lower_path(ts, tag)
    ts.other(tag)
    return NOTHING


@handles("jsx_closing_element")
def _closing_tag(ts: TypeScript, node: Node) -> None:
    _component(ts, node.child_by_field_name("name"))


@handles("jsx_opening_element", "jsx_self_closing_element")
def _element(ts: TypeScript, node: Node) -> None:
    tag = node.child_by_field_name("name")
    component, props = _component(ts, tag), NOTHING
    types = ts.lower_parts(node.child_by_field_name("type_arguments"))
    attributes = node.children_by_field_name("attribute")
    if component and tag is not None:
        ts.site(Use.ELEMENT, component, tag)
    if component and attributes:
        call = ts.ref(Call(component, (NOTHING,), (), types))
        props = ts.ref(Annotated(ts.ref(ArgumentType(call, 0)), EXPECTED))
    for attribute in attributes:
        inner = attribute.named_children
        if attribute.type != "jsx_attribute":
            for spread in inner:
                ts.slots.fill(ts.last_value(spread), props)
            continue
        value = ts.lower(inner[-1]) if len(inner) > 1 else NOTHING
        if props:
            member = ts.ref(Member(props, ts.text(inner[0])))
            mention_key(ts, Role.WRITE, member, inner[0])
            ts.expect(value, member)
        else:
            ts.other(inner[0])
