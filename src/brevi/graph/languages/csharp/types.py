"""Lowers C#'s types, and the parameters that declare them."""

from __future__ import annotations

from functools import partial
from typing import Final

from tree_sitter import Node

from brevi.graph.expressions import (
    NOTHING,
    Annotated,
    FreeName,
    Import,
    Literal,
    Member,
    NamedType,
    Ref,
)
from brevi.graph.facts import Parameter, Passing, Use
from brevi.graph.frameworks.base import Marker
from brevi.graph.languages.csharp import names, ops
from brevi.graph.languages.csharp.lowering import CSharp
from brevi.graph.languages.csharp.names import ARRAY, BY_REFERENCE, KEYWORDS, MATRIX, type_name
from brevi.graph.languages.csharp.nodes import last_name, parts
from brevi.graph.languages.lowering import child, has_token
from brevi.graph.uses import Role

_VARIANCES: Final = {"out": names.COVARIANT, "in": names.CONTRAVARIANT}
_CONSTRAINTS: Final = {
    "struct": names.VALUE_TYPE,
    "unmanaged": names.VALUE_TYPE,
    "class": names.REFERENCE_TYPE,
}


def class_name(file: CSharp, node: Node, suffix: str = "", role: int = Role.TYPE) -> Ref:
    """The type or the namespace that a name refers to, without its type arguments."""
    if file.depth >= file.ceiling:
        return file.deeper(partial(class_name, file), node, NOTHING)
    last = node.child_by_field_name("name") or node
    arity = len(parts(last.named_children[-1])) if last.type == "generic_name" else 0
    if last.type == "generic_name" and not arity:  # as in `typeof(Dictionary<,>)`
        arity = file.text(last).count(",") + 1
    name = type_name(file.word(last_name(node)) + suffix, arity)
    if last is node:
        if name in file.locals:
            return file.local(role, name, last_name(node))
        return _named(file, role, FreeName(name, file.scope), node)
    holder = aliased_namespace(file, node)
    qualifier = node.child_by_field_name("qualifier") or node.child_by_field_name("expression")
    if qualifier is not None:
        file.depth += 1
        holder = class_name(file, qualifier)
        file.depth -= 1
        if arguments := type_arguments(file, qualifier):
            holder = file.ref(NamedType(holder, arguments))
    return _named(file, role, Member(holder, name, holder), node)


def _named(file: CSharp, role: int, name: FreeName | Member, node: Node) -> Ref:
    ref = file.ref(name)
    return file.mention(role, ref, last_name(node)) if role else ref


def aliased_namespace(file: CSharp, name: Node) -> Ref:
    """The namespace before a name's `::`."""
    alias = name.child_by_field_name("alias")
    if alias is None or file.word(alias) in file.roots:
        return file.ref(Import(""))
    return file.ref(FreeName(type_name(file.word(alias)), file.scope))


def type_arguments(file: CSharp, name: Node) -> tuple[Ref, ...]:
    name = name.child_by_field_name("name") or name
    if name.type != "generic_name":
        return ()
    return tuple([lower_type(file, each) for each in parts(name.named_children[-1])])


def type_of(file: CSharp, node: Node) -> Ref:
    """The type in a node's `type` field."""
    return lower_type(file, node.child_by_field_name("type"))


def lower_type(file: CSharp, node: Node | None) -> Ref:
    """An instance of a written type. `var` and `dynamic` give `NOTHING`."""
    if node is None:
        return NOTHING
    if file.depth >= file.ceiling:
        return file.deeper(partial(lower_type, file), node, NOTHING)
    file.depth += 1
    ref = _lower_type(file, node, node.type)
    file.depth -= 1
    return ref


def _lower_type(file: CSharp, node: Node, kind: str) -> Ref:
    if kind == "predefined_type":
        return file.builtin(KEYWORDS.get(file.text(node), "Object"))
    if kind == "implicit_type" or (kind == "identifier" and file.text(node) == "dynamic"):
        return NOTHING
    if kind == "identifier" or kind.endswith("_name") or kind == "member_access_expression":
        return file.ref(NamedType(class_name(file, node), type_arguments(file, node)))
    if kind == "tuple_type":
        items = [type_of(file, each) for each in parts(node)]
        labels = [each.child_by_field_name("name") for each in parts(node)]
        return tuple_type(file, items, [file.local_name(each) if each else "" for each in labels])
    inner = type_of(file, node)
    if kind == "array_type":
        rank = node.child_by_field_name("rank")
        file.lower(rank)
        return file.builtin(MATRIX if rank and has_token(rank, ",") else ARRAY, inner)
    if kind == "nullable_type":
        return file.operation(ops.NULLABLE, inner)
    return inner if kind in ("ref_type", "scoped_type") else NOTHING


def tuple_type(file: CSharp, items: list[Ref], labels: list[str]) -> Ref:
    """The names of the items follow their types, as one more type argument."""
    joined = file.ref(Literal("String", ",".join(labels)))
    return file.builtin(type_name("ValueTuple", len(items)), *items, joined)


def mention(file: CSharp, node: Node | None) -> None:
    """Record a reference to a type that is used as a value, as in `typeof(T)` or `f<T>()`."""
    if node is not None and (node.type == "identifier" or node.type.endswith("_name")):
        file.site(Use.READ, class_name(file, node, role=Role.NONE), last_name(node))


def parameters(file: CSharp, node: Node | None) -> tuple[Parameter, ...]:
    """Bind the parameters of a function."""
    found: list[Parameter] = []
    rest: Node | None = None
    for each in parts(node):
        if each.type == "parameter":
            found.append(_parameter(file, each))
        elif each.type == "attribute_list":
            file.lower(each)
        elif rest is None:  # the type and the name after `params` have no node around them
            rest = each
        else:
            name, type_ = file.local_name(each), lower_type(file, rest)
            found.append(Parameter(name, file.operation(ops.ITERATE, type_), True, Passing.REST))
            file.bind(name, file.ref(Annotated(type_)))
    return tuple(found)


def _parameter(file: CSharp, node: Node) -> Parameter:
    name, type_ = file.local_name(node.child_by_field_name("name") or node), type_of(file, node)
    file.bind(name, file.ref(Annotated(type_)))
    written = node.child_by_field_name("type")
    if written is not None and file.is_watched("types", file.text(written)):
        file.report("types", Marker(file.text(written), node, file.owner))
    is_optional = False
    words: list[str] = []
    for each in node.children:
        kind = each.type
        if kind == "modifier":
            words.append(file.text(each))
        elif kind == "attribute_list" or is_optional:
            file.expect(file.lower(each), type_)
        elif kind == "=":
            is_optional = True
    if "out" in words or ("ref" in words and "readonly" not in words):
        name = BY_REFERENCE.key(name)
    return Parameter(name, type_, is_optional)


def type_parameters(file: CSharp, holder: Node) -> tuple[int, ...]:
    """Declare type parameters. All are bound first, since a constraint may mention any of them."""
    written = child(holder, "type_parameter_list")
    if written is None:
        return ()
    indexes: dict[str, int] = {}
    for each in parts(written):
        name = file.local_name(last_name(each))
        index = indexes[name] = file.type_variable(name, type_name(name))
        variance = [_VARIANCES[token] for token in _VARIANCES if has_token(each, token)]
        file.declarations[index].modifiers = tuple(variance)
        file.declarations[index].type = file.builtin("Object")
    for clause in holder.named_children:
        if clause.type == "type_parameter_constraints_clause":
            subject, *constraints = parts(clause)
            if file.local_name(subject) in indexes:
                _constrain(file, indexes[file.word(subject)], constraints)
    return tuple(indexes.values())


def _constrain(file: CSharp, index: int, constraints: list[Node]) -> None:
    declaration, bounds = file.declarations[index], NOTHING
    for constraint in constraints:
        word = file.text(constraint).rstrip("?")
        if word in _CONSTRAINTS:
            declaration.modifiers += (_CONSTRAINTS[word],)
        elif word != "notnull" and (bound := type_of(file, constraint)):
            bounds = file.intersect(bounds, bound)
    declaration.type = bounds or declaration.type
