"""Lowers the code that declares C#'s local variables: statements, patterns and queries."""

from __future__ import annotations

from typing import Final

from tree_sitter import Node

from brevi.graph.expressions import NOTHING, Annotated, Member, Ref
from brevi.graph.languages.csharp import ops
from brevi.graph.languages.csharp.lowering import CSharp
from brevi.graph.languages.csharp.names import DECONSTRUCT, OPERATOR
from brevi.graph.languages.csharp.nodes import last_name, operands, parts
from brevi.graph.languages.csharp.types import lower_type, mention, type_of
from brevi.graph.languages.lowering import handles
from brevi.graph.uses import Role

_DECONSTRUCTIONS: Final = ("tuple_expression", "tuple_pattern", "positional_pattern_clause")


@handles("for_statement", "while_statement", "fixed_statement", "catch_clause")
def _scoped(file: CSharp, node: Node) -> Ref:
    return file.block(node)


@handles("using_statement", "local_declaration_statement")
def _using(file: CSharp, node: Node) -> None:
    mark, keywords = file.open(), [each.type for each in node.children[:2]]
    values = [file.lower(each) for each in operands(node)]
    if "using" in keywords and values:
        is_async = "await" in keywords
        file.implicit_use(node, "DisposeAsync" if is_async else "Dispose", values[0])
    if node.type == "using_statement":
        file.close(mark)


@handles("variable_declaration")
def _variables(file: CSharp, node: Node) -> Ref:
    """Returns the value of the last variable."""
    name = ""
    type_, is_dynamic = type_of(file, node), file.source.startswith(b"dynamic ", node.start_byte)
    for declarator in node.named_children:
        if declarator.type != "variable_declarator":
            continue
        found = operands(declarator)
        initializer = found[-1] if found[1:] else None
        if found and found[0].type == "tuple_pattern":
            _deconstruct(file, found[0], file.lower(initializer))
            continue
        name = file.local_name(found[0]) if found else ""
        file.bind(name, file.ref(Annotated(type_)))
        value = file.lower(initializer)
        file.expect(value, type_)
        if not type_ and not is_dynamic:
            file.contextual.discard(value)
            # The variable has only the type of a literal or a method group, and is not one itself.
            is_name = initializer and initializer.type.endswith(("literal", "identifier"))
            file.bind(name, file.operation(ops.VARIABLE, value) if is_name else value)
    return file.locals.get(name, NOTHING)


@handles("declaration_expression", "catch_declaration")
def _declaration(file: CSharp, node: Node) -> Ref:
    type_ = type_of(file, node)
    value = file.ref(Annotated(type_)) if type_ else file.target()
    if (name := node.child_by_field_name("name")) is not None:
        file.bind(file.local_name(name), value)
    return value


@handles("assignment_expression")
def _assignment(file: CSharp, node: Node) -> Ref:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if left is not None and left.type in ("tuple_expression", "declaration_expression"):
        value = file.lower(right)
        _match(file, left, value)
        return value
    target = file.lower(left)
    file.assigned(left or node)
    value, sign = file.lower(right), node.child_by_field_name("operator")
    file.expect(value, target)
    if sign is not None and sign.type not in ("=", "??="):
        file.implicit_use(sign, OPERATOR.key(sign.type[:-1]), target, value)
    return target


@handles("foreach_statement")
def _foreach(file: CSharp, node: Node) -> None:
    field, mark = node.child_by_field_name, file.open()
    collection = file.lower(field("right"))
    element = file.operation(ops.ITERATE, collection)
    is_async = node.children[0].type == "await"
    file.implicit_use(node, "GetAsyncEnumerator" if is_async else "GetEnumerator", collection)
    type_, left = type_of(file, node), field("left")
    if left is not None and left.type == "identifier":
        file.bind(file.local_name(left), file.ref(Annotated(type_)) if type_ else element)
    elif left is not None:
        _match(file, left, element)
    file.lower(field("body"))
    file.close(mark)


# Patterns


@handles("is_pattern_expression", "is_expression")
def _test(file: CSharp, node: Node) -> Ref:
    found = operands(node)
    subject = file.lower(found[0])
    if node.type == "is_expression":
        mention(file, found[-1])
        lower_type(file, found[-1])
    else:
        _match(file, found[-1], subject)
    return file.builtin("Boolean")


@handles("switch_statement")
def _switch(file: CSharp, node: Node) -> None:
    subject, mark = file.lower(node.child_by_field_name("value")), file.open()
    for section in operands(node.children[-1]):
        _arm(file, section, subject)
    file.close(mark)


@handles("switch_expression")
def _switch_expression(file: CSharp, node: Node) -> Ref:
    first, *arms = operands(node)
    subject, values = file.lower(first), []
    for arm in arms:
        mark = file.open()
        values.append(_arm(file, arm, subject))
        file.close(mark)
    return file.common(values)


def _arm(file: CSharp, node: Node, subject: Ref) -> Ref:
    value = NOTHING
    for each in operands(node):
        if each.type.endswith("_pattern"):
            _match(file, each, subject)
        else:
            value = file.lower(each)
    return value


def _match(file: CSharp, node: Node, subject: Ref) -> None:
    """Bind the variables that a pattern, or the left of a deconstruction, takes from a value."""
    kind = node.type
    file.depth += 1
    if file.depth > file.ceiling:
        file.lower(node)
    elif kind in _DECONSTRUCTIONS or kind.endswith("designation"):
        _deconstruct(file, node, subject)
    elif kind == "property_pattern_clause":
        for found in filter(None, map(operands, parts(node))):
            member, path = subject, [found[0]]
            while (outer := path[-1].child_by_field_name("expression")) is not None:
                path.append(outer)
            for name in map(last_name, reversed(path)):
                member = file.mention(Role.READ, file.ref(Member(member, file.word(name))), name)
            _match(file, found[-1], member)
    elif kind.endswith("_pattern") or kind == "declaration_expression":
        _match_type(file, node, subject)
    else:
        file.lower(node)
    file.depth -= 1


def _deconstruct(file: CSharp, node: Node, subject: Ref) -> None:
    items = operands(node)
    file.implicit_use(node, DECONSTRUCT, subject, *[NOTHING] * len(items))
    for position, item in enumerate(items):
        value = file.operation(ops.UNPACK, subject, detail=f"{position}/{len(items)}")
        if item.type == "identifier":
            file.bind(file.local_name(item), value)
        else:
            is_wrapped = item.type in ("argument", "subpattern")
            inner = (operands(item) or [item])[-1] if is_wrapped else item
            _match(file, inner, value)
            file.assigned(inner)


def _match_type(file: CSharp, node: Node, subject: Ref) -> None:
    written, name = node.child_by_field_name("type"), node.child_by_field_name("name")
    if type_ := type_of(file, node):
        subject = file.ref(Annotated(type_, "narrowing"))
    elif node.type == "recursive_pattern":
        subject = file.operation(ops.NON_NULL, subject)
    if name is not None:
        file.bind(file.local_name(name), subject)
    inner = file.operation(ops.ITERATE, subject) if node.type == "list_pattern" else subject
    for each in operands(node):
        if each not in (written, name):
            _match(file, each, subject if each.type == "slice_pattern" else inner)


# Queries


@handles("query_expression")
def _query(file: CSharp, node: Node) -> Ref:
    """A query is assumed to use LINQ's standard operators, whatever its source."""
    mark, element = file.open(), NOTHING
    for clause in operands(node):
        kind = clause.type
        if kind in ("from_clause", "join_clause"):
            _range_variable(file, clause)
        elif kind == "let_clause":
            file.bind(file.local_name(last_name(clause)), file.lower_last(clause))
        elif kind == "select_clause":
            element = file.lower_last(clause)
        elif kind == "group_clause":
            element = file.builtin("IGrouping`2", *reversed(file.lower_operands(clause)))
        elif kind == "identifier":  # after `into`
            file.bind(file.local_name(clause), element)
        else:
            file.descend(clause)
    file.close(mark)
    return file.builtin("IEnumerable`1", element)


def _range_variable(file: CSharp, clause: Node) -> None:
    written, name = clause.child_by_field_name("type"), last_name(clause)
    rest = [each for each in operands(clause) if each not in (written, name)]
    source = file.lower(rest[0] if rest else None)
    element = type_of(file, clause) or file.operation(ops.ITERATE, source)
    file.bind(file.local_name(name), element)
    for each in rest[1:]:
        if each.type == "join_into_clause":
            file.bind(file.local_name(last_name(each)), file.builtin("IEnumerable`1", element))
        else:
            file.lower(each)
