"""Lowers Python's assignments and imports, which bind names and declare variables."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    Annotated,
    Call,
    ClassOf,
    IfFrom,
    Import,
    Member,
    Name,
    Ref,
    This,
)
from brevi.graph.facts import Kind, Modifier, Use
from brevi.graph.frameworks.base import Argument, Marker
from brevi.graph.languages.lowering import child, handles, parts
from brevi.graph.languages.python import mentions, ops
from brevi.graph.languages.python.hints import commented_type, if_typing, lower_hint, mention_types
from brevi.graph.languages.python.names import (
    ALL,
    DELETER,
    IN_ALL,
    MAY_BE_DESCRIPTOR,
    ON_INSTANCE,
    SETTER,
)
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.keys import Namespace
    from brevi.graph.languages.python.extract import Python

_SEQUENCES: Final = frozenset({"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list"})


def marker_argument(py: Python, node: Node, value: Ref = NOTHING) -> Argument:
    label = ""
    if node.type == "keyword_argument":
        label, node = py.text(node.named_children[0]), node.named_children[-1]
    strings = [py.string_text(each) for each in (node, *node.named_children)]
    return Argument(node, label, [each for each in strings if each], value)


def marker_arguments(py: Python, nodes: list[Node], call: Call) -> list[Argument]:
    pairs = zip(nodes, call.arguments, strict=False)
    return [marker_argument(py, node, value) for node, value in pairs]


def assign_items(py: Python, loop: Node, target: Node | None, source: Ref) -> None:
    detail = "async" if loop.children[0].type == "async" else ""
    mentions.special(py, "aiter" if detail else "iter", source, loop)
    if target is not None:
        assign(py, target, py.operation(ops.ITERATE, source, detail=detail))


def assign(py: Python, target: Node, value: Ref, stated: Ref = NOTHING) -> None:
    kind = target.type
    if kind == "identifier":
        _assign_name(py, target, value, stated)
    elif kind == "attribute":
        _assign_attribute(py, target, value, stated)
    elif kind in _SEQUENCES:
        items = parts(target)
        mentions.special(py, "iter", value, target.next_sibling or target)
        starred = next((i for i, item in enumerate(items) if "splat" in item.type), len(items))
        for index, item in enumerate(items):
            if index == starred:
                rest = py.builtin("list", py.operation(ops.ITERATE, value))
                assign(py, item.named_children[-1] if item.named_children else item, rest)
            else:
                position = index if index < starred else index - len(items)
                assign(py, item, py.operation(ops.UNPACK, value, detail=str(position)))
    elif kind in ("as_pattern_target", "parenthesized_expression"):
        for inner in parts(target):
            assign(py, inner, value)
    elif kind == "subscript":
        container, key = _change_item(py, "setitem", target), constant_key(py, parts(target)[-1])
        if py.may_flow(value):
            py.store(py.operation(ops.INDEX, container, detail=key), value)
    else:
        py.descend(target)


def constant_key(py: Python, key: Node) -> str:
    """The text of a key that is a plain string or a number, and otherwise ""."""
    if key.type == "string":
        text = "" if child(key, "interpolation") else py.string_text(key)[:64]
        return f"'{text}'" if text.isdecimal() else text
    return py.text(key)[:64] if key.type in ("integer", "unary_operator") else ""


def _change_item(py: Python, method: str, target: Node) -> Ref:
    """Lower the `container[key]` that is assigned or deleted, and return the container."""
    container, *keys = parts(target)
    value = py.lower(container)
    for key in keys:
        py.lower(key)
    mentions.item(py, method, container, value, keys)
    return value


@handles("delete_statement")
def _delete(py: Python, node: Node) -> None:
    for part in parts(node):
        for target in parts(part) if part.type in ("expression_list", "tuple") else [part]:
            if target.type == "subscript":
                _change_item(py, "delitem", target)
            else:
                _change(py, target, DELETER)


def _change(py: Python, target: Node, accessor: Namespace) -> Ref:
    """Lower a target that exists already, and return the value that it has."""
    if target.type == "identifier":
        name = py.text(target)
        py.bare_name(Role.WRITE, target, name)
        return py.read(target, py.name(name))
    if target.type != "attribute":
        return py.lower(target)
    receiver, name_node = py.receiver(target.named_children[0]), target.named_children[-1]
    name = py.mangled(py.text(name_node))
    py.mention(Role.WRITE, py.ref(Member(receiver, accessor.key(name))), name_node)
    return py.read(name_node, py.member(target, receiver, name))


def _assign_name(py: Python, target: Node, value: Ref, stated: Ref) -> None:
    name = py.text(target)
    scope = py.outer_names.get((py.scope.id, name), py.scope)
    bindings = scope.names.setdefault(name, [])
    if scope.kind == Kind.MODULE or scope.kind == Kind.CLASS:
        owner = py.klass if scope.kind == Kind.CLASS else 0
        index = _variable(py, owner, target, value, stated)
        if owner and (stated or type(py.nodes[value]) in (Call, IfFrom)):
            _mark(py, index, MAY_BE_DESCRIPTOR)
        if py.declared(index) not in bindings:
            bindings.append(py.declared(index))
            scope.symbols.setdefault(name, []).append(py.declared(index))
        py.mention(Role.WRITE, py.union(scope.symbols[name]), target)
        stated = py.declarations[index].type
    else:
        bindings.append(value)
        py.bare_name(Role.WRITE, target, name)
        stated = (
            scope.stated.setdefault(name, stated) if stated else scope.stated.get(name, NOTHING)
        )
    if stated:
        py.expect(value, stated)
        value = py.operation(ops.ASSIGN, stated, value) if value else stated
    elif value == py.null:
        # What a later turn of a loop or a closure assigns is in the binding, not in the flow.
        value = py.ref(Name(name, scope.id))
    py.remember(name, value)


def _assign_attribute(py: Python, target: Node, value: Ref, stated: Ref) -> None:
    children = target.named_children
    receiver, name_node = py.receiver(children[0]), children[-1]
    name = py.mangled(py.text(name_node))
    attribute = py.read(name_node, py.ref(Member(receiver, name)))
    py.mention(Role.WRITE, py.ref(Member(receiver, SETTER.key(name))), name_node)
    holder = py.nodes[receiver]
    if type(holder) is ClassOf:
        holder = py.nodes[holder.value]
    if type(holder) is This:
        index = _variable(py, holder.declaration, name_node, value, stated)
        if holder is py.nodes[receiver]:
            _mark(py, index, ON_INSTANCE)
    else:
        py.store(attribute, value)
    key = py.text(target)
    if value and key.replace(".", "").isidentifier() and value != py.null:
        py.remember(key, py.operation(ops.STORE, value, attribute))
    else:
        py.forget(key)


def _mark(py: Python, field: int, modifier: Modifier) -> None:
    if modifier not in py.declarations[field].modifiers:
        py.declarations[field].modifiers += (modifier,)


def _variable(py: Python, owner: int, name_node: Node, value: Ref, stated: Ref) -> int:
    """Add a value to a variable of the module or a field of a class."""
    key = (owner, py.text(name_node))
    index = py.variables.get(key)
    if index is None:
        place = py.enter(owner)
        py.prefix = py.prefix if owner else ""
        start = name_node.start_byte
        end = py.source.find(b"\n", start)
        index = py.symbol(Kind.FIELD if owner else Kind.VARIABLE, name_node, name_node)
        py.declarations[index].signature = py.heading(start, end if end >= 0 else len(py.source))
        py.variables[key] = index
        py.leave(place)
    if stated and not py.declarations[index].type:
        py.declarations[index].type = stated
    if py.declarations[index].type:
        py.store(py.declared(index), value)
    py.assigned.setdefault(index, []).append(value)
    return index


@handles("assignment")
def _assignment(py: Python, node: Node) -> Ref:
    children = node.named_children
    target, right = children[0], node.child_by_field_name("right")
    annotation = node.child_by_field_name("type") if len(children) > 2 or not right else None
    stated = commented_type(py, node) if py.has_type_comments else NOTHING
    form = py.imported_name(py.text(annotation)) if annotation is not None else ""
    is_bare = form in ("Final", "ClassVar", "TypeAlias")
    is_certain = annotation is not None and is_bare and py.is_standard(py.text(annotation))
    mention_types(py, annotation)
    if is_certain and form == "TypeAlias":
        mention_types(py, right)
        value = py.ref(ClassOf(lower_hint(py, right)))
    else:
        value = py.lower(right)
    if annotation is not None and not is_certain:
        hint = lower_hint(py, annotation)
        if is_bare:
            meant = py.ref(ClassOf(lower_hint(py, right))) if form == "TypeAlias" else value
            hint = if_typing(py, py.text(annotation), meant, hint)
        stated = py.ref(Annotated(hint))
    assign(py, target, value, stated)
    if right is not None and right.type in ("dictionary", "list"):
        mentions.literal_keys(py, right, stated or py.scope.stated.get(py.text(target), NOTHING))
    if py.scope.kind in (Kind.MODULE, Kind.CLASS):
        _top_level_assignment(py, py.text(target), node, right, value)
    return value


def _top_level_assignment(
    py: Python, name: str, node: Node, right: Node | None, value: Ref
) -> None:
    index = py.variables.get((py.klass, name))
    if index is not None and py.declarations[index].line == node.start_point[0] + 1:
        py.declarations[index].end_line = node.end_point[0] + 1
    if right is None:
        return
    if py.klass:
        for item in parts(right) if name in ("__slots__", "__match_args__") else ():
            mentions.member_in_string(py, py.ref(This(py.klass)), item)
    elif name == "__all__":
        _list_exports(py, right)
    if index is not None and py.is_watched("declarations", name):
        given = [marker_argument(py, right, value)]
        py.report("declarations", Marker(name, node, index, NOTHING, given))


def _list_exports(py: Python, names: Node) -> None:
    """Record `__all__`, unless part of it is computed."""
    items = parts(names)
    is_literal = names.type in ("list", "tuple", "expression_list") and all(
        item.type == "string" for item in items
    )
    py.exports[ALL] = py.exports.get(ALL, py.builtin("list")) if is_literal else NOTHING
    for item in items:
        if is_literal:
            py.exports[IN_ALL.key(py.string_text(item))] = NOTHING
        if (word := mentions.word_in(py, item)) is not None:
            py.use_name(Role.STRING, word, py.text(word))


@handles("augmented_assignment")
def _augmented(py: Python, node: Node) -> None:
    target, right = node.named_children[0], node.named_children[-1]
    if target.type == "subscript":
        container = _change_item(py, "setitem", target)
        mentions.special(py, "getitem", container, node.children[1])
        before = py.operation(ops.INDEX, container)
    else:
        before = _change(py, target, SETTER)
    operand, operator = py.lower(right), node.children[1].type.removesuffix("=")
    mentions.special(py, "i" + ops.METHODS.get(operator, ""), before, node.children[1])
    if operator == "+" and py.may_flow(operand):
        py.store(py.operation(ops.ITERATE, before), py.operation(ops.ITERATE, operand))
    name = py.text(target)
    if name == "__all__":
        _list_exports(py, right)
    elif target.type == "identifier" and name in py.flow:
        py.remember(name, py.operation(ops.UPDATE, before, operand, detail=operator))


@handles("global_statement", "nonlocal_statement")
def _global(py: Python, node: Node) -> None:
    for name_node in parts(node):
        name = py.text(name_node)
        outer = py.top if node.type == "global_statement" else py.binder(name, py.scope.parent)
        outer = outer or py.scope.parent or py.top
        py.outer_names[py.scope.id, name] = outer
        py.remember(name, py.ref(Name(name, outer.id)))
        py.use_name(Role.READ, name_node, name, outer)


@handles("import_statement")
def _import(py: Python, node: Node) -> None:
    for item in parts(node):
        module, alias = _imported(py, item)
        py.site(Use.IMPORT, py.ref(Import(module)), item)
        _mention_modules(py, item.named_children[0] if alias else item, "")
        _mention_alias(py, item, py.ref(Import(module)), module, alias)
        first = module.partition(".")[0]
        py.packages.add(first)
        py.define(alias or first, py.ref(Import(module if alias else first)))


@handles("import_from_statement")
def _import_from(py: Python, node: Node) -> None:
    source, *items = parts(node)
    module = "".join(py.text(source).replace("\\", "").split())
    py.packages.add(module.partition(".")[0])
    dotted = source if source.type == "dotted_name" else child(source, "dotted_name")
    _mention_modules(py, dotted, module[: len(module) - len(module.lstrip("."))])
    for item in items:
        if item.type == "wildcard_import":
            ref = py.ref(Import(module))
            py.wildcards.append(ref)
            py.site(Use.IMPORT, ref, item)
        else:
            name, alias = _imported(py, item)
            ref = py.ref(Import(module, name))
            py.define(alias or name, ref)
            if alias:
                py.aliases[alias] = name
            py.site(Use.IMPORT, ref, item, role=Role.IMPORT)
            _mention_alias(py, item, ref, name, alias)


def _mention_modules(py: Python, dotted: Node | None, prefix: str) -> None:
    for name_node in parts(dotted) if dotted else ():
        prefix += py.text(name_node)
        py.mention(Role.IMPORT, py.ref(Import(prefix)), name_node)
        prefix += "."


def _mention_alias(py: Python, item: Node, imported: Ref, name: str, alias: str) -> None:
    """`import Cart as Cart` re-exports a name. Any other alias declares a new one."""
    if alias == name:
        py.mention(Role.IMPORT, imported, item.named_children[-1])
    elif alias:
        py.other(item.named_children[-1])


def _imported(py: Python, item: Node) -> tuple[str, str]:
    if item.type == "aliased_import":
        return py.text(item.named_children[0]), py.text(item.named_children[-1])
    return py.text(item), ""
