"""Lowers Python's calls, including those that make types: `super`, `cast`, `TypeVar`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    SPREAD,
    Annotated,
    ArgumentType,
    Builtin,
    Call,
    ClassOf,
    Literal,
    Member,
    NamedType,
    Ref,
    Super,
)
from brevi.graph.facts import Kind, Use
from brevi.graph.frameworks.base import Marker
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.python import mentions, ops
from brevi.graph.languages.python.assignments import constant_key, marker_arguments
from brevi.graph.languages.python.hints import annotation, lower_hint, mention_types
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.python.extract import Python

_SPECIAL_CALLS: Final = frozenset({"super", "cast", "type", "NewType", "TypeVar", "ParamSpec"})
_LONGEST_TAG: Final = 24
_CASTS: Final = ("typing.cast", "typing_extensions.cast")
_CALL_SPECIAL_METHODS: Final = frozenset({
    "abs", "aiter", "anext", "bool", "bytes", "float", "format", "hash", "int", "iter", "len",
    "next", "repr", "reversed", "round", "str",
})  # fmt: skip
"""The builtins that call the special method of their own name."""
_ITERATE: Final = frozenset(
    ["all", "any", "enumerate", "frozenset", "list", "set", "sorted", "sum", "tuple"]
)
_NAME_A_MEMBER: Final = frozenset({"delattr", "getattr", "hasattr", "setattr", "object"})
_TAKE_A_PATH: Final = frozenset({"delattr", "import_module", "patch", "setattr"})
_CONTAINERS: Final = {
    **dict.fromkeys(("deque", "list", "set", "WeakSet"), False),
    **dict.fromkeys(("defaultdict", "dict", "OrderedDict", "WeakValueDictionary"), True),
}
"""Says of each whether it is a mapping."""
_TAKE_A_KEY: Final = frozenset({"get", "pop", "setdefault"})
_WATCHED: Final = _CALL_SPECIAL_METHODS | _ITERATE | _NAME_A_MEMBER | _TAKE_A_PATH | _TAKE_A_KEY


def read_attribute(py: Python, node: Node) -> Ref:
    children = node.named_children
    receiver, name_node = py.receiver(children[0]), children[-1]
    value = attribute_of(py, node, receiver, name_node)
    return py.read(name_node, value, Role.READ if _is_member(py, value, receiver) else Role.NONE)


def _is_member(py: Python, value: Ref, receiver: Ref) -> bool:
    node = py.nodes[value]
    return type(node) is Member and node.receiver == receiver


def attribute_of(py: Python, node: Node, receiver: Ref, name_node: Node) -> Ref:
    """An attribute's value. If the flow knows better than the member, this records the read."""
    name = py.text(name_node)
    if name == "__class__":
        py.other(name_node)
        return py.ref(ClassOf(receiver))
    name = py.mangled(name)
    value = py.member(node, receiver, name)
    if not _is_member(py, value, receiver):
        py.mention(Role.READ, py.ref(Member(receiver, name)), name_node)
    return value


@handles("call")
def _call(py: Python, node: Node) -> Ref:
    children = node.named_children
    function, argument_list = children[0], children[-1]
    kind, name_node, name = function.type, function, ""
    is_held = False  # Whether the callee is what the flow says that a variable holds.
    if kind == "attribute":
        inner = function.named_children
        name_node, name = inner[-1], py.text(inner[-1])
        receiver = py.receiver(inner[0])
        callee = attribute_of(py, function, receiver, name_node)
        is_held = not _is_member(py, callee, receiver)
    elif kind == "identifier":
        name = py.text(function)
        callee = py.name(name)
        scope = py.binder(name, py.scope) if name in py.flow else None
        is_held = name in py.flow and (scope is None or callee not in scope.symbols.get(name, ()))
        py.bare_name(Role.READ if is_held else Role.NONE, function, name)
    else:
        callee = py.lower(function)
        if kind == "subscript" and function.named_children[0].type == "identifier":
            # Only flow knows which item a constant key gives.
            is_constant = constant_key(py, function.named_children[-1])
            name = "" if is_constant else py.text(function.named_children[0])
        elif kind == "call" and type(py.nodes[callee]) is ClassOf:
            name = "type"
    nodes = parts(argument_list) if argument_list.type == "argument_list" else [argument_list]
    is_cast = name == "cast" and py.qualified(py.text(function)) in _CASTS
    arguments, labels = _arguments(py, nodes, is_cast=is_cast)
    if name in _TAKE_A_KEY and nodes and nodes[0].type == "string":
        key = constant_key(py, nodes[0])
        arguments = (py.literal("str", key) if key else arguments[0], *arguments[1:])
    call = Call(callee, arguments, labels)
    ref = py.call(call)
    if name:
        py.site(Use.CALL, ref, name_node, name, Role.CALL_OF_LOCAL if is_held else Role.CALL)
    else:
        mentions.special(py, "call", callee, argument_list)
        py.site(Use.FLOW, ref, argument_list, role=Role.CALL_OF_LOCAL)
    if nodes:
        _mention_arguments(py, function, name, ref, nodes)
    if nodes and name in _WATCHED:
        _mention_by_callee(py, function, name, ref, nodes)
    if name in _CONTAINERS and (not nodes or name == "defaultdict"):
        return _new_container(py, name, ref, nodes)
    if name in _SPECIAL_CALLS:
        return _special_call(py, py.qualified(py.text(function)), nodes, arguments) or ref
    if name and py.is_watched(
        "calls", py.aliases.get(name, name) if kind == "identifier" else name
    ):
        given = marker_arguments(py, nodes, call)
        marker = Marker(py.qualified(py.text(function)), node, py.klass, callee, given, ref)
        return py.report("calls", marker) or ref
    return ref


def _new_container(py: Python, name: str, call: Ref, arguments: list[Node]) -> Ref:
    """Each `set()` is a container of its own, and a `defaultdict(list)` holds another."""
    items: tuple[Ref, ...] = ()
    if arguments and (factory := py.text(arguments[0])) in _CONTAINERS:
        items = (py.ref(Builtin(factory, (), py.new_container(is_mapping=_CONTAINERS[factory]))),)
    elif arguments and type(written := py.nodes[call]) is Call:
        items = (py.ref(Call(written.arguments[0])),)
    source = py.ref(Builtin(name, (), py.new_container(items, is_mapping=_CONTAINERS[name])))
    return py.ref(Annotated(call, "constructor", source))


def _mention_arguments(py: Python, function: Node, name: str, ref: Ref, nodes: list[Node]) -> None:
    """Record the keywords of a call, and the keys of the dicts that it is passed."""
    call = py.nodes[ref]
    assert type(call) is Call
    for position, node in enumerate(nodes):
        if node.type == "keyword_argument":
            label = call.labels[position]
            holder = py.operation(
                ops.KEYWORDS, _takes_keywords(py, function, name, call), detail=label
            )
            py.mention(Role.WRITE, py.ref(Member(holder, label)), node)
        value = node.named_children[-1] if node.type == "keyword_argument" else node
        if value.type in ("dictionary", "list"):
            mentions.literal_keys(py, value, py.ref(ArgumentType(ref, position)))


def _takes_keywords(py: Python, function: Node, name: str, call: Call) -> Ref:
    """The callee, or what a function of the standard library passes its keywords on to."""
    if name == "_replace" and type(callee := py.nodes[call.callee]) is Member:
        return py.ref(ClassOf(callee.receiver))
    qualified = py.qualified(py.text(function)) if name in ("partial", "replace") else ""
    if qualified in ("copy.replace", "dataclasses.replace"):
        return py.ref(ClassOf(call.arguments[0]))
    return call.arguments[0] if qualified == "functools.partial" else call.callee


def _mention_by_callee(py: Python, function: Node, name: str, ref: Ref, nodes: list[Node]) -> None:
    """Record what a well-known function does with its first arguments."""
    call = py.nodes[ref]
    assert type(call) is Call
    first, callee = call.arguments[0], py.nodes[call.callee]
    if name in _TAKE_A_KEY:
        if type(callee) is Member:
            mentions.key(py, Role.READ, callee.receiver, nodes[0])
    elif nodes[0].type == "string":
        if name in _TAKE_A_PATH:
            mentions.path_in_string(py, nodes[0], is_expected=True)
    elif name in _NAME_A_MEMBER:
        if len(nodes) > 1:
            mentions.member_in_string(py, first, nodes[1])
    elif name not in _TAKE_A_PATH and py.qualified(py.text(function)) == name:
        mentions.special(
            py, "iter" if name in _ITERATE else name, first, function.next_sibling or function
        )


def _arguments(
    py: Python, nodes: list[Node], *, is_cast: bool
) -> tuple[tuple[Ref, ...], tuple[str, ...]]:
    values: list[Ref] = []
    labels: dict[int, str] = {}
    for argument in nodes:
        kind = argument.type
        if kind == "keyword_argument":
            inner = argument.named_children
            labels[len(values)] = py.text(inner[0])
            values.append(_argument(py, inner[-1]))
        elif is_cast and not values:
            values.append(py.ref(ClassOf(annotation(py, argument))))
        else:
            if kind.endswith("splat"):
                labels[len(values)] = SPREAD
            values.append(_argument(py, argument))
    if not labels:
        return tuple(values), ()
    return tuple(values), tuple([labels.get(index, "") for index in range(len(values))])


def _argument(py: Python, node: Node) -> Ref:
    """A short word in quotes keeps its text, since it may choose an overload by its `Literal`."""
    value = py.lower(node)
    is_string = type(given := py.nodes[value]) is Builtin and given.name == "str"
    if is_string and node.end_byte - node.start_byte <= _LONGEST_TAG:
        word = py.text(node)[1:-1]
        if node.type == "string" and word.isidentifier():
            return py.ref(Literal("str", word))
    return value


def _special_call(py: Python, qualified: str, nodes: list[Node], arguments: tuple[Ref, ...]) -> Ref:
    module, _, name = qualified.rpartition(".")
    if qualified == "super":
        if len(arguments) == 2 and py.text(nodes[0]) != py.declarations[py.klass].name:
            return py.operation(ops.SUPER, *arguments)
        return py.ref(Super(py.klass)) if py.klass else NOTHING
    if qualified == "type" and len(arguments) == 1:
        return py.ref(ClassOf(arguments[0]))
    if module not in ("typing", "typing_extensions") or not nodes:
        return NOTHING
    if name == "cast":
        return py.ref(Annotated(lower_hint(py, nodes[0]), "cast"))
    if name == "NewType":
        return py.ref(ClassOf(py.ref(NamedType(arguments[-1]))))
    return _type_variable(py, nodes)


def _type_variable(py: Python, nodes: list[Node]) -> Ref:
    index = py.declare(Kind.TYPE_PARAMETER, py.string_text(nodes[0]))
    variable = py.declarations[index]
    for keyword in nodes:
        if keyword.type == "keyword_argument":
            label, value = keyword.named_children[0], keyword.named_children[-1]
            if value.type == "string":
                mention_types(py, value)
            if py.text(label) == "bound":
                variable.type = lower_hint(py, value)
            elif py.text(label) == "default":
                variable.value = lower_hint(py, value)
    return py.declared(index)
