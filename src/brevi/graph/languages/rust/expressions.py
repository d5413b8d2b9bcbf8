"""Lowers Rust's expressions and calls."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    Annotated,
    Call,
    Member,
    Operation,
    Ref,
    TupleOf,
    Unknown,
)
from brevi.graph.facts import Use
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.rust import borrows, markers, names, ops, types
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.rust.extract import RustFile

_PATHS: Final = ("identifier", "scoped_identifier")
_LISTS: Final = ("tuple_expression", "parenthesized_expression")
_SUFFIX: Final = re.compile(r"[iu](?:8|16|32|64|128|size)$|^[\d_.]+(f32|f64)$")
_OPERATORS: Final = {"+": "add", "-": "sub", "*": "mul", "/": "div", "%": "rem", "<<": "shl"}
_OPERATORS.update({">>": "shr", "&": "bitand", "|": "bitor", "^": "bitxor"})
_COMPARISONS: Final = {"==": "eq", "!=": "eq"}
_COMPARISONS.update(dict.fromkeys(("<", "<=", ">", ">="), "partial_cmp"))
_RANGES: Final = {"a..": "RangeFrom", "..a": "RangeTo", "..": "RangeFull"}
_RANGES.update({"a..=a": "RangeInclusive", "..=a": "RangeToInclusive"})
_INSERTING: Final = ("push", "insert", "extend", "replace", "set", "send")
"""Prefixes of the methods whose arguments may be the first to show a container's item type."""


def branches(file: RustFile, values: list[Ref]) -> Ref:
    """The common type of several branches. A branch that diverges is `NOTHING`."""
    known = [each for each in dict.fromkeys(values) if each]
    if len(known) < 2:
        return known[0] if known else NOTHING
    ref = file.operation(ops.BRANCHES, *known)
    if not file.contextual.isdisjoint(known):
        file.contextual.add(ref)
    return ref


def operands(file: RustFile, node: Node) -> list[Ref]:
    return [file.lower(each) for each in parts(node) if each.type != "attribute_item"]


def _refine(file: RustFile, node: Node, evidence: Ref) -> None:
    """Let a use of a local fill in the type arguments that its first value left open."""
    key = names.VALUE.key(file.word(node)) if node.type == "identifier" else ""
    if (value := file.locals.get(key, NOTHING)) in file.untyped_locals:
        file.locals[key] = file.operation(ops.REFINE, value, evidence)


# Names and literals


@handles(*_PATHS, "self")
def _name(file: RustFile, node: Node) -> Ref:
    local = file.locals.get(names.VALUE.key(file.word(node)))
    if local is not None:
        file.other(node)
        return local
    ref = types.path(file, node, names.VALUE)
    file.site(Use.READ, ref, types.last_name(node), role=Role.READ)
    return file.operation(ops.VALUE, ref)


@handles("generic_function")
def _specialized(file: RustFile, node: Node) -> Ref:
    types.type_arguments(file, node.children[-1])
    return file.lower(node.children[0])


@handles("string_literal", "raw_string_literal")
def _string(file: RustFile, node: Node) -> Ref:
    if file.source.startswith(b"b", node.start_byte):
        return file.builtin("Array", types.primitive(file, "u8"))
    return file.builtin("str")


@handles("char_literal")
def _character(file: RustFile, node: Node) -> Ref:
    return types.primitive(file, "u8" if file.source.startswith(b"b", node.start_byte) else "char")


@handles("boolean_literal")
def _boolean(file: RustFile, node: Node) -> Ref:
    return types.primitive(file, "bool")


@handles("integer_literal", "float_literal")
def _number(file: RustFile, node: Node) -> Ref:
    if suffix := _SUFFIX.search(file.text(node)):
        return types.primitive(file, suffix[1] or suffix[0])
    return types.primitive(file, "f64" if node.type == "float_literal" else names.INTEGER)


@handles("tuple_expression", "unit_expression")
def _tuple(file: RustFile, node: Node) -> Ref:
    return file.ref(TupleOf(tuple(operands(file, node))))


@handles("array_expression")
def _elements(file: RustFile, node: Node) -> Ref:
    items = operands(file, node)
    return file.builtin("Array", items[0] if items else NOTHING)


@handles("struct_expression")
def _struct(file: RustFile, node: Node) -> Ref:
    name = node.children[0]
    shape = types.path(file, name, role=Role.TYPE)
    fields: list[str] = []
    values: list[Ref] = []
    for each in parts(node.children[-1]):
        if each.type == "base_field_initializer":
            file.expect(file.lower(each.children[-1]), file.operation(ops.TYPE, shape))
        elif each.type != "attribute_item" and each.child_count:
            field = each.child_by_field_name("field") or each.children[-1]
            fields.append(file.word(field))
            file.mention(Role.WRITE, file.operation(ops.FIELD_OF, shape, detail=fields[-1]), field)
            values.append(file.lower(each.children[-1]))
            if values[-1] in file.contextual:
                wanted = Operation(ops.DESTRUCTURE, (NOTHING, shape), fields[-1])
                file.expect(values[-1], file.ref(wanted))
    ref = file.operation(ops.STRUCT, shape, *values, detail=" ".join(fields))
    file.site(Use.LITERAL, ref, types.last_name(name))
    return ref


# Operators


@handles("reference_expression", "unsafe_block", "const_block")
def _marked(file: RustFile, node: Node) -> Ref:
    return file.lower(node.children[-1])


@handles("parenthesized_expression")
def _parenthesized(file: RustFile, node: Node) -> Ref:
    return branches(file, operands(file, node))


@handles("field_expression")
def _field(file: RustFile, node: Node) -> Ref:
    receiver, name = file.lower(node.children[0]), node.children[-1]
    ref = file.ref(Member(receiver, file.word(name), file.context(ops.FIELD)))
    return file.mention(Role.READ, ref, name) if name.type == "field_identifier" else ref


@handles("try_expression")
def _try(file: RustFile, node: Node) -> Ref:
    return file.operation(ops.PROPAGATE, file.lower(node.children[0]))


@handles("await_expression")
def _await(file: RustFile, node: Node) -> Ref:
    return file.operation(ops.AWAIT, file.lower(node.children[0]))


@handles("type_cast_expression")
def _cast(file: RustFile, node: Node) -> Ref:
    file.lower(node.children[0])
    return file.ref(Annotated(file.lower(node.children[-1]), "cast"))


@handles("index_expression")
def _index(file: RustFile, node: Node) -> Ref:
    values = operands(file, node)
    return _implicit(file, file.operation(ops.INDEX, values[0], values[-1]), node.children[1])


@handles("range_expression")
def _range(file: RustFile, node: Node) -> Ref:
    shape = "".join(["a" if each.is_named else each.type for each in node.children])
    return file.builtin(_RANGES.get(shape, "Range"), branches(file, operands(file, node)))


@handles("unary_expression")
def _unary(file: RustFile, node: Node) -> Ref:
    operator, operand = node.children[0].type, file.lower(node.children[-1])
    if operator == "*":
        return file.operation(ops.DEREFERENCE, operand)
    ref = file.operation(ops.OPERATOR, operand, detail="neg" if operator == "-" else "not")
    return _implicit(file, ref, node.children[0])


@handles("binary_expression")
def _binary(file: RustFile, node: Node) -> Ref:
    left, right = file.lower(node.children[0]), file.lower(node.children[-1])
    operator = node.child_by_field_name("operator") or node
    if method := _OPERATORS.get(operator.type):
        return _implicit(file, file.operation(ops.OPERATOR, left, right, detail=method), operator)
    if method := _COMPARISONS.get(operator.type):
        _implicit(file, file.operation(ops.OPERATOR, left, right, detail=method), operator)
    return types.primitive(file, "bool")


def _implicit(file: RustFile, operation: Ref, operator: Node) -> Ref:
    """Record a use of the method that an operator runs, if the project has one."""
    return operation and file.mention(Role.IMPLICIT, operation, operator)


@handles("assignment_expression")
def _assignment(file: RustFile, node: Node) -> None:
    left = node.children[0]
    value = file.lower(node.children[-1])
    listed = node.parent
    is_argument = listed is not None and listed.type in _LISTS
    if is_argument and file.macro_parser.nesting and left.type == "identifier":
        file.other(left)  # It is a macro's named argument, as in `format!("{a}", a = 1)`.
        return
    file.expect(value, _assigned(file, left))
    _refine(file, left, value)


@handles("compound_assignment_expr")
def _compound_assignment(file: RustFile, node: Node) -> None:
    left, right = _assigned(file, node.children[0]), file.lower(node.children[-1])
    operator = node.child_by_field_name("operator") or node
    method = f"{_OPERATORS.get(operator.type[:-1])}_assign"
    _implicit(file, file.operation(ops.OPERATOR, left, right, detail=method), operator)


def _assigned(file: RustFile, node: Node) -> Ref:
    ref = file.lower(node)
    is_field = node.type == "field_expression"
    if is_field or node.type in _PATHS:
        file.recast(Role.WRITE, node.children[-1] if is_field else types.last_name(node))
    return ref


# Calls


@handles("call_expression")
def _call(file: RustFile, node: Node) -> Ref:
    function = node.children[0]
    generics: tuple[Ref, ...] = ()
    if function.type == "generic_function":
        generics = types.type_arguments(file, function.children[-1])
        function = function.children[0]
    if function.type in _PATHS:
        return _by_path(file, function, generics, node.children[-1])
    name_node = function.children[-1] if function.type == "field_expression" else function
    if name_node.type != "field_identifier":
        callee = file.lower(function)
        held = file.ref(Annotated(callee))
        return _invoke(file, Call(held, tuple(operands(file, node.children[-1]))), name_node, "")
    name, written = file.word(name_node), function.children[0]
    context = file.context(
        ops.METHOD, detail=_call_style(file, borrows.borrow_of(file, written), name)
    )
    callee = file.ref(Member(file.lower(written), names.VALUE.key(name), context))
    call = Call(callee, tuple(operands(file, node.children[-1])), (), generics)
    result = _invoke(file, call, name_node, name)
    markers.report_call(file, name, function, node.children[-1], call)
    if name.startswith(_INSERTING):
        _refine(file, written, file.ref(call))
    elif name.startswith("or_") and written.type == "call_expression":
        # The map of `map.entry(key).or_insert(value)`.
        _refine(file, written.children[0].child_by_field_name("value") or written, file.ref(call))
    return result


def _by_path(file: RustFile, function: Node, generics: tuple[Ref, ...], listed: Node) -> Ref:
    """Lower `Type::f(x)`. Which `from` or `default` runs depends on `x` and the expected type."""
    name_node, arguments = types.last_name(function), tuple(operands(file, listed))
    name = file.word(name_node)
    placeholder = context = NOTHING
    if function.type == "scoped_identifier":
        if name in ("default", "from", "from_iter"):
            placeholder = len(file.nodes)
            file.nodes.append(Unknown())
        plain = [NOTHING if each in file.contextual else each for each in arguments]
        borrow = borrows.borrow_of(file, parts(listed)[0]) if arguments else ""
        context = file.context(
            ops.PATH, placeholder, *plain, detail=_call_style(file, borrow, name)
        )
    callee = types.path(file, function, names.VALUE, context)
    if macro := file.macro_words.get(function.start_byte):
        callee = file.operation(ops.MACRO_WORD, callee, macro)
    is_contextual = bool(placeholder) or not file.contextual.isdisjoint(arguments)
    call = Call(callee, arguments, (), generics, name[:1].isupper())
    result = _invoke(file, call, name_node, name)
    markers.report_call(file, name, function, listed, call)
    if is_contextual:
        file.contextual.add(result)
    if placeholder:
        file.expected[placeholder] = file.operation(ops.EXPECTED, result)
    return result


def _call_style(file: RustFile, style: str, name: str) -> str:
    return names.NAMESAKE.key(style) if name == file.body.name else style


def _invoke(file: RustFile, call: Call, name_node: Node, name: str) -> Ref:
    ref = file.ref(call)
    result = file.operation(ops.RESULT, ref)
    for position, argument in enumerate(call.arguments):
        if argument in file.contextual:
            file.expect(argument, file.operation(ops.ARGUMENT, ref, result, detail=str(position)))
    file.site(Use.CALL, ref, name_node, name)
    return result
