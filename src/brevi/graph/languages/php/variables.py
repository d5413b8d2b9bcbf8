"""Lowers variables, properties and array entries, and assignments to them."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    Annotated,
    Member,
    Name,
    Operation,
    Ref,
    TupleOf,
)
from brevi.graph.facts import Use
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.php import mentions, ops, phpdoc
from brevi.graph.languages.php.names import (
    CONSTANT,
    PROPERTY,
    method_key,
)
from brevi.graph.languages.php.namespaces import NAMES
from brevi.graph.languages.php.types import array_shape, tagged_variables
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.php.extract import Php

_PROPERTIES: Final = (
    "member_access_expression",
    "nullsafe_member_access_expression",
    "scoped_property_access_expression",
)
_OFFSET_METHODS: Final = {b"isset(": "offsetExists", b"unset(": "offsetUnset"}
_PATH_LIMIT: Final = 100
_ENTRY_LIMIT: Final = 64
"""A longer array has one type for all its entries."""
_KEY: Final = re.compile(r"""'([^'\\]*)'|"([^"\\$]*)"|(\d{1,9})""")
_PREFIXED: Final = re.compile(rb"""['"]([a-zA-Z]\w*)['"] *\.|"([a-zA-Z]\w*)\{?\$""")
_NEXT: Final = re.compile(rb"\s*+(?:(\$\w++)\s*+=(?!=)|foreach\b[^{;]{0,400}|[^;{]{0,400})")


class Properties:
    """What the current class does with its properties, from which their types are inferred."""

    def __init__(self) -> None:
        self.assigned: dict[str, list[Ref]] = {}
        self.untyped: dict[str, int] = {}
        """The declared properties whose stated types say too little."""
        self.accessors: dict[str, int] = {}
        """The properties that a framework derives from methods. A `@property` tag types them."""


class VarTags:
    """The last `@var` comments, which give the types of the assignments that follow them."""

    def __init__(self) -> None:
        self.types: dict[str, Ref] = {}
        self.until = 0
        """The byte offset at which they stop applying."""


def flow_key(php: Php, node: Node) -> str:
    """The key of a variable, or of a path from one, in the flow. "" for any other node."""
    if node.end_byte - node.start_byte > _PATH_LIMIT:
        return ""
    text = php.text(node)
    if node.type == "variable_name":
        return text
    path = text.replace("?->", ".").replace("->", ".").replace("::", ".").replace("[", ".[")
    return path if "." in path else ""


def narrowed(php: Php, node: Node, value: Ref) -> Ref:
    return php.flow.get(flow_key(php, node), value) if php.tracks_paths else value


def scope_of(php: Php, node: Node | None) -> Ref:
    """Lower the class or value before `::`."""
    if node is None or node.type not in NAMES:
        return php.lower(node)
    is_own = php.text(node).lower() in ("self", "static")
    return php.this() if is_own else mentions.class_name(php, Role.READ, node)


def _mention_variable(php: Php, role: int, node: Node, name: str) -> None:
    """A variable is no symbol, but a promoted parameter has the name of its property."""
    if name in php.frame.promoted:
        php.mention_at(role, php.frame.promoted[name], node.start_point[0], node.start_point[1] + 1)
    else:
        php.other(node)


@handles("variable_name")
def _variable(php: Php, node: Node) -> Ref:
    name = php.text(node)
    _mention_variable(php, Role.READ, node, name)
    return php.flow.get(name, NOTHING)


@handles("name", "qualified_name", "relative_name")
def _constant(php: Php, node: Node) -> Ref:
    constant = php.global_name(CONSTANT, php.text(node))
    return php.mention(Role.READ, constant, mentions.last_part(php, node))


@handles("string")
def _string(php: Php, node: Node) -> Ref:
    if php.source.find(b"\\", node.start_byte, node.end_byte) >= 0:
        mentions.class_in_string(php, node)
    return php.scalar


@handles(
    "member_access_expression",
    "nullsafe_member_access_expression",
    "scoped_property_access_expression",
)
def _property(php: Php, node: Node) -> Ref:
    return narrowed(php, node, _declared_property(php, node, Role.READ))


def _declared_property(php: Php, node: Node, role: int = Role.WRITE) -> Ref:
    name = node.child_by_field_name("name")
    is_static = node.type == "scoped_property_access_expression"
    if is_static:
        receiver = scope_of(php, node.child_by_field_name("scope"))
    else:
        receiver = php.lower(node.child_by_field_name("object"))
    if name is None or name.type != ("variable_name" if is_static else "name"):
        php.lower(name)
        return NOTHING
    member = php.ref(Member(receiver, PROPERTY.key(php.text(name).lstrip("$"))))
    php.site(Use.READ, member, name.named_children[-1] if is_static else name, role=role)
    return member if receiver else NOTHING


@handles("class_constant_access_expression")
def _class_constant(php: Php, node: Node) -> Ref:
    inner = parts(node)
    if len(inner) != 2:
        return php.descend(node)
    scope, name = inner[0], php.text(inner[1])
    is_class = name.lower() == "class"
    if is_class and scope.type not in NAMES:
        return php.operation(ops.CLASS, php.lower(scope))
    owner = mentions.class_name(php, Role.READ, scope) if is_class else scope_of(php, scope)
    if scope.type != "relative_scope":
        php.read(scope, owner)
    return owner if is_class else php.mention(Role.READ, php.ref(Member(owner, name)), inner[1])


@handles("subscript_expression")
def _subscript(php: Php, node: Node) -> Ref:
    inner = parts(node)
    values = [php.lower(each) for each in inner]
    key = literal_key(php, inner[1]) if len(inner) > 1 else ""
    before = php.source[max(node.start_byte - 6, 0) : node.start_byte]
    mentions.magic(php, values[0], node.children[1], _OFFSET_METHODS.get(before, "offsetGet"))
    return narrowed(php, node, php.operation(ops.INDEX, values[0], detail=key))


def literal_key(php: Php, node: Node) -> str:
    found = _KEY.fullmatch(php.text(node)) if node.child_count < 4 else None
    return (found[1] or found[2] or found[3] or "") if found else ""


@handles("array_creation_expression")
def _array(php: Php, node: Node) -> Ref:
    items: list[Ref] = []
    keys: list[str] = []
    elements = [inner for each in parts(node) if (inner := parts(each))]
    is_list = True
    for inner in elements:
        if len(inner) > 1:
            php.lower(inner[0])
        items.append(php.lower(inner[-1]))
        is_spread = inner[-1].type == "variadic_unpacking"
        keys.append(literal_key(php, inner[0]) if len(inner) > 1 else "")
        is_list = is_list and len(inner) == 1 and not is_spread
    if is_list and len(items) == 2 and (method := _array_callable(php, items[0], elements[1][0])):
        return php.operation(ops.CALLABLE, php.ref(TupleOf(tuple(items))), method)
    if len(items) > _ENTRY_LIMIT or not set(items) - {NOTHING, php.scalar}:
        return php.array_of(php.union(items) if items else php.scalar)
    if is_list:
        return php.ref(TupleOf(tuple(items)))
    if all(keys):
        return array_shape(php, dict(zip(keys, items, strict=True)))
    return php.array_of(php.union(items))


def _array_callable(php: Php, receiver: Ref, name_node: Node) -> Ref:
    """`[$this, 'run']` refers to a method."""
    name = literal_key(php, name_node)
    if receiver and receiver != php.scalar and name.isidentifier():
        method = php.ref(Member(receiver, method_key(name)))
        php.site(Use.READ, method, name_node.named_children[0], role=Role.STRING)
        return method
    return NOTHING


def name_pattern(php: Php, node: Node) -> str:
    """The names that `'on' . $event` or `"on$event"` may give, as the pattern `on*`, or else ""."""
    if node.type == "variable_name":
        return php.frame.patterns.get(php.text(node), "")
    found = _PREFIXED.match(php.source, node.start_byte, node.end_byte)
    return (found[1] or found[2]).decode() + "*" if found else ""


@handles("comment")
def _comment(php: Php, node: Node) -> None:
    if php.source.find(b"@", node.start_byte, node.end_byte) < 0:
        return
    text = php.text(node)
    tags = phpdoc.tags("/**" + text[2:].lstrip("*")) if text.startswith("/*") else []
    noted = tagged_variables(php, tags, "var")
    following = _NEXT.match(php.source, node.end_byte)
    if not noted or following is None:
        return
    mentions.documented_types(php, node.start_byte, node.start_point[0])
    assigned = (following[1] or b"").decode()
    if node.start_byte > php.var_tags.until:
        php.var_tags.types = {}
    php.var_tags.until = following.end()
    for name, type_ in noted.items():
        if type_ and (name or assigned):
            stated = php.var_tags.types[name or assigned] = php.ref(Annotated(type_))
            if name and name != assigned:
                php.remember(name, stated)


@handles("assignment_expression", "reference_assignment_expression")
def _assignment(php: Php, node: Node) -> Ref:
    target = node.child_by_field_name("left")
    noted = php.var_tags.types, php.var_tags.until
    value = php.lower(right := node.child_by_field_name("right"))
    php.var_tags.types, php.var_tags.until = noted
    if (
        target
        and right
        and target.type == "variable_name"
        and (value == php.scalar or php.frame.patterns)
    ):
        php.frame.patterns[php.text(target)] = name_pattern(php, right)
    return assign(php, target, value) if target else NOTHING


@handles("augmented_assignment_expression")
def _augmented(php: Php, node: Node) -> Ref:
    target, operator = node.child_by_field_name("left"), node.child_by_field_name("operator")
    value = php.lower(node.child_by_field_name("right"))
    if target is None or operator is None or operator.type != "??=":
        return _changed(php, target) if target else NOTHING
    return assign(php, target, value, keeps=True)


@handles("update_expression", "unset_statement")
def _update(php: Php, node: Node) -> Ref:
    for target in parts(node):
        _changed(php, target)
    return php.scalar


def _changed(php: Php, target: Node) -> Ref:
    """Lower a target that keeps its type, as in `$this->count += 1`."""
    if target.type in _PROPERTIES:
        return narrowed(php, target, _declared_property(php, target))
    return php.lower(target)


def assign(php: Php, target: Node, value: Ref, *, keeps: bool = False) -> Ref:
    """Returns what the target then holds. With `keeps` (`??=`), that may be its old value."""
    kind = target.type
    if kind == "variable_name":
        name = php.text(target)
        _mention_variable(php, Role.WRITE, target, name)
        if keeps:
            value = php.union([php.flow.get(name, value), value])
        if target.start_byte <= php.var_tags.until:
            value = php.var_tags.types.pop(name, value)
        php.remember(name, value)
        if not php.owner:
            php.top.names.setdefault(name, []).append(value)
        return value
    if kind == "list_literal" or kind == "by_ref":
        _destructure(php, target, value)
        return value
    if kind == "subscript_expression":
        before = _store_entry(php, target, value)
    elif kind in _PROPERTIES:
        before = _declared_property(php, target)
        _store(php, before, value)
    else:
        return php.lower(target)
    held = php.union([before, value]) if keeps else php.ref(Operation(ops.STORE, (value, before)))
    key = flow_key(php, target)
    if key and value and value != php.scalar and not key.endswith("[]"):
        php.remember(key, held)
    else:
        php.forget(key)
    return held


def _store(php: Php, target: Ref, value: Ref) -> None:
    node = php.nodes[target]
    if type(node) is Member and php.klass and node.receiver == php.this():
        php.properties.assigned.setdefault(node.name, []).append(value)
    if type(node) is Member:
        php.store(target, value)


def add_to(php: Php, target: Node, array: Ref, entries: Ref) -> None:
    if target.type == "variable_name":
        php.flow[php.text(target)] = php.ref(Operation(ops.ADD, (array, entries)))
    else:
        _store(php, array, entries)


def _store_entry(php: Php, target: Node, value: Ref) -> Ref:
    """Add to what an array holds. Returns what the entry was."""
    keys: list[str] = []
    while target.type == "subscript_expression" and (inner := parts(target)):
        target = inner[0]
        keys.append(literal_key(php, inner[1]) if len(inner) > 1 else "")
        for index in inner[1:]:
            php.lower(index)
    array = _declared_property(php, target) if target.type in _PROPERTIES else php.lower(target)
    method = "offsetSet" if len(keys) == 1 else "offsetGet"
    mentions.magic(php, array, target.next_sibling or target, method)
    if value and value != php.scalar:
        for key in keys:
            value = array_shape(php, {key: value}) if key else php.array_of(value)
        add_to(php, target, array, value)
    for key in reversed(keys):
        array = php.operation(ops.INDEX, array, detail=key)
    return array


def _destructure(php: Php, pattern: Node, whole: Ref) -> None:
    pending = [(pattern, whole)]
    for node, value in pending:
        if node.type == "by_ref":
            pending += [(each, value) for each in parts(node)]
        elif node.type != "list_literal":
            assign(php, node, value)
        else:
            position, key = 0, None
            children = [each for each in node.children if not each.is_extra]
            for index, child in enumerate(children[:-1]):
                if child.type == ",":
                    position, key = position + 1, None
                elif children[index + 1].type == "=>":
                    key = literal_key(php, child)
                elif child.is_named:
                    entry = str(position) if key is None else key
                    pending.append((child, php.operation(ops.INDEX, value, detail=entry)))


@handles("global_declaration")
def _global(php: Php, node: Node) -> None:
    php.descend(node)
    for name in map(php.text, parts(node)):
        php.top.names.setdefault(name, [NOTHING])
        php.remember(name, php.ref(Name(name, php.top.id)))


@handles("static_variable_declaration")
def _static(php: Php, node: Node) -> Ref:
    name = node.child_by_field_name("name")
    value = php.lower(node.child_by_field_name("value"))
    return assign(php, name, value) if name else NOTHING
