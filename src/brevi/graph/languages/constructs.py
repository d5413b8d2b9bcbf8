"""Takes apart the constructs that all languages have: strings, calls, lists, assignments.

The grammars give these different kinds of node, and never use one kind for two of them. So one
table serves every language. `terms.py` reads constant expressions through it.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, NamedTuple

from tree_sitter import Node


def _kinds(names: str) -> frozenset[str]:
    return frozenset(names.split())


STRINGS: Final = _kinds("""
    bare_string bare_symbol concatenated_string encapsed_string interpolated_string_expression
    interpreted_string_literal line_string_literal raw_string_literal string string_literal
    template_string verbatim_string_literal
""")
STRING_TEXT: Final = _kinds("""
    escape_sequence interpreted_string_literal_content line_str_text raw_string_literal_content
    string_content string_fragment string_literal_content
""")
STRING_MARKS: Final = _kinds("interpolation_start interpolation_quote string_end string_start")
WORDS: Final = _kinds("""
    constant field_identifier hash_key_symbol identifier instance_variable name
    private_property_identifier property_identifier shorthand_property_identifier
    shorthand_property_identifier_pattern simple_identifier type_identifier variable_name
""")
MEMBERS: Final = _kinds("""
    attribute callable_reference class_constant_access_expression field_access field_expression
    member_access_expression member_expression method_reference navigation_expression
    qualified_name scope_resolution scoped_identifier selector_expression
""")
CALLS: Final = _kinds("""
    call call_expression function_call_expression invocation_expression macro_invocation
    member_call_expression method_invocation new_expression object_creation_expression
    scoped_call_expression
""")
_ARGUMENT_LISTS: Final = _kinds("""
    annotated_lambda argument_list arguments call_suffix token_tree value_arguments
""")
LISTS: Final = _kinds("""
    array array_creation_expression array_expression array_initializer array_literal
    collection_expression collection_literal dictionary element_value_array_initializer
    expression_list field_initializer_list hash initializer_expression list literal_value object set
    string_array symbol_array tuple
""")
_PAIRS: Final = _kinds("""
    argument array_element_initializer element_value_pair field_initializer keyed_element
    keyword_argument pair value_argument
""")
FIRST_PART: Final = _kinds("""
    as_expression await await_expression interpolated_expression non_null_expression
    parenthesized_expression satisfies_expression spread_element template_substitution
    arrow_expression_clause list_splat literal_element
""")
"""These have the value of their first part."""
LAST_PART: Final = _kinds("""
    composite_literal implicit_array_creation_expression reference_expression struct_expression
    try_expression unary_expression
""")
BINARY: Final = _kinds("""
    additive_expression binary binary_expression binary_operator boolean_operator
    nil_coalescing_expression
""")
FUNCTIONS: Final = _kinds("""
    anonymous_function arrow_function closure_expression constructor_declaration do_block
    func_literal function_declaration function_definition function_expression function_item lambda
    lambda_expression lambda_literal local_function_statement method method_declaration
    method_definition
""")
_PARAMETER_LISTS: Final = _kinds("""
    block_parameters closure_parameters formal_parameters function_value_parameters
    inferred_parameters lambda_function_type lambda_function_type_parameters lambda_parameters
    method_parameters parameter_list parameters
""")
LOOPS: Final = _kinds("""
    enhanced_for_statement for_expression for_in_statement for_statement foreach_statement
""")
ASSIGNMENTS: Final = _kinds("""
    assignment assignment_expression assignment_statement const_element const_item const_spec
    enum_assignment field_definition let_declaration pair property_declaration property_element
    public_field_definition short_var_declaration static_item var_spec variable_declarator
""")
_HOLD_ASSIGNMENTS: Final = _kinds("""
    const_declaration expression_statement global_statement lexical_declaration
    local_declaration_statement local_variable_declaration var_declaration variable_declaration
""")
_RETURNS: Final = _kinds("control_transfer_statement return return_expression return_statement")
_BODIES: Final = _kinds("block block_body body_statement function_body statements")
_LISTS_OF_TARGETS: Final = _kinds("expression_list pattern pattern_list variable_declaration")
_UNPACKING: Final = _kinds("array_pattern pair pattern_list tuple_pattern")
_TYPES: Final = ("type", "type_annotation", "user_type", "type_parameters", "type_arguments")


class Formal(NamedTuple):
    """A parameter. The `position` of a receiver is "this"."""

    name: str
    position: str
    type: str = ""
    default: Node | None = None
    field: str = ""
    """The key by which it is taken out of an object."""


def text(node: Node | None) -> str:
    return (node.text or b"").decode("utf-8", "replace") if node is not None else ""


def children(node: Node) -> list[Node]:
    return [each for each in node.named_children if not each.is_extra]


def ancestors(node: Node) -> Iterator[Node]:
    parent = node.parent
    while parent is not None:
        yield parent
        parent = parent.parent


def is_function(node: Node) -> bool:
    """Ruby's `{ ... }` after a call has the kind that other languages give to any block."""
    if node.type == "block":
        return node.parent is not None and node.parent.type == "call"
    return node.type in FUNCTIONS


def last_word(node: Node) -> Node:
    """Return the name at the end of `a.b.c`."""
    while node.type not in WORDS and (inner := children(node)):
        node = inner[0] if node.type in ("generic_name", "generic_function") else inner[-1]
    return node


class CallParts(NamedTuple):
    callee: Node
    receiver: Node | None
    arguments: list[tuple[str, Node]]
    """Each has its keyword, or else its position."""


def call_parts(node: Node) -> CallParts:
    inner = children(node)
    lists = [each for each in inner if each.type in _ARGUMENT_LISTS or is_function(each)]
    names = [each for each in inner if each not in lists and each.type not in _TYPES] or [node]
    callee, given = names[-1], [item for each in lists for item in _flattened(each)]
    if callee.type in CALLS and callee != node and lists and lists[0].type == "annotated_lambda":
        first = call_parts(callee)  # Kotlin's `f(a) { ... }` is one call
        return first._replace(arguments=[*first.arguments, (str(len(first.arguments)), given[0])])
    holders = children(callee) if callee.type in MEMBERS else names
    return CallParts(callee, holders[0] if len(holders) > 1 else None, labelled(given))


def call_named(name: Node) -> Node:
    """Return the whole call that has this name, with Kotlin's lambda after the parentheses."""
    call = next((each for each in ancestors(name) if each.type in CALLS), name)
    after = call.next_named_sibling
    return (call.parent or call) if after is not None and after.type == "annotated_lambda" else call


def chained_after(call: Node) -> Iterator[Node]:
    """Yield the calls that follow one in a chain, as `b()` and `c()` do in `a().b().c()`."""
    while True:
        holder = call.parent
        holder = holder.parent if holder is not None and holder.type in MEMBERS else holder
        if holder is None or holder.type not in CALLS or call_parts(holder).receiver != call:
            return
        yield (call := holder)


def called_name(call: Node) -> str:
    return text(last_word(call_parts(call).callee))


def _flattened(node: Node) -> list[Node]:
    if node.type not in _ARGUMENT_LISTS:
        return [node]
    return [item for each in children(node) for item in _flattened(each)]


def labelled(items: list[Node]) -> list[tuple[str, Node]]:
    """Label the arguments of a call, or the items of a list or an object."""
    found = []
    for position, item in enumerate(items):
        inner = (children(item) if item.type in _PAIRS else None) or [item]
        is_named = len(inner) > 1 or item.type == "shorthand_property_identifier"
        found.append((text(inner[0]).strip("'\":") if is_named else str(position), inner[-1]))
    return found


def formals(function: Node) -> list[Formal]:
    found: list[Formal] = []
    position = 0
    for node in _parameter_nodes(function):
        stated = node.child_by_field_name("type") or next(
            (each for each in children(node) if each.type in _TYPES), None
        )
        default = _after(node, "=") or node.child_by_field_name("value")
        if default is None and node.next_sibling is not None and node.next_sibling.type == "=":
            default = node.next_sibling.next_sibling
        for name in _bound_names(node, stated, default):
            word = text(name)
            if word in ("self", "cls", "this"):
                continue
            if name.type == "object_pattern":
                keys = [text(last_word(_before(each, "=") or each)) for each in children(name)]
                found += [Formal(key, str(position), field=key) for key in keys]
            is_receiver = text(node).startswith("this ")
            label = "this" if is_receiver else str(position)
            found.append(Formal(word, label, text(stated).lstrip(": "), default))
            position += not is_receiver
    return found


def _parameter_nodes(function: Node) -> list[Node]:
    listed = function.child_by_field_name("parameters") or function.child_by_field_name("parameter")
    inner = [listed] if listed is not None else children(function)
    for each in inner:
        if each.type in _PARAMETER_LISTS:
            items = children(each)
            if items and items[0].type in _PARAMETER_LISTS:
                items = children(items[0])
            return [item for item in items if item.type not in STRINGS]
    return inner if listed is not None else [each for each in inner if each.type == "parameter"]


def _bound_names(node: Node, stated: Node | None, default: Node | None) -> list[Node]:
    if node.type in WORDS or node.type == "implicit_parameter":
        return [node]
    named = node.children_by_field_name("name") or node.children_by_field_name("pattern")
    rest = [each for each in named or children(node) if each not in (stated, default)]
    return [each for each in rest if each.type in WORDS or each.type == "object_pattern"]


def loop_parts(node: Node) -> tuple[str, Node] | None:
    """Return the name of a loop's item, and the list that it comes from."""
    heading = children(node)[0] if children(node)[0].type == "range_clause" else node
    if (item := _after(heading, "as")) is not None:
        source = _before(heading, "as")
    else:
        tokens = ("in", "of", ":", ":=")
        item = next(filter(None, [_before(heading, token) for token in tokens]), None)
        source = children(heading)[-1] if heading != node else None
        source = source or next(filter(None, [_after(heading, token) for token in tokens]), None)
    item = children(item)[-1] if item is not None and item.type == "pair" else item
    return (text(last_word(item)), source) if item is not None and source is not None else None


def loop_key(node: Node) -> str:
    """Return the key's name in `foreach ($table as $key => $item)` or `for ([key, item] of)`."""
    pair = _after(node, "as") or node.child_by_field_name("left")
    inner = children(pair) if pair is not None and pair.type in _UNPACKING else []
    return text(inner[0]) if len(inner) == 2 else ""


def assigned(node: Node) -> list[tuple[Node, Node]]:
    """Return each target of an assignment or a declaration, with its value."""
    if node.type in _HOLD_ASSIGNMENTS:
        return [pair for each in children(node) for pair in assigned(each)]
    if node.type not in ASSIGNMENTS:
        return []
    value = _after(node, "=") or _after(node, ":=") or node.child_by_field_name("value")
    if value is None:
        return []
    targets = next(
        filter(None, [node.children_by_field_name(key) for key in ("left", "name", "pattern")]),
        [each for each in children(node) if each.type != "modifiers"][:1],
    )
    if targets and targets[0].type in _LISTS_OF_TARGETS:
        targets = [each for each in children(targets[0]) if each.type not in _TYPES]
    values = children(value) if value.type == "expression_list" else [value]
    return list(zip(targets, values, strict=False))


def results(function: Node) -> list[Node]:
    """Return what a function may return: by a statement, or else as its last expression."""
    found: list[Node] = []
    pending = children(function)[-1:]
    for node in pending:
        if node.type in _RETURNS:
            found += children(node)[:1]
        elif not is_function(node) and node.type not in CALLS:
            pending += children(node)
    last = pending[0] if pending else function
    while last.type in _BODIES and children(last):
        last = children(last)[-1]
    return found or [last]


def operator(node: Node) -> str:
    return "".join([text(each) for each in node.children[1:-1]])


def _after(node: Node, token: str) -> Node | None:
    found = next((each for each in node.children if each.type == token), None)
    return found.next_named_sibling if found is not None else None


def _before(node: Node, token: str) -> Node | None:
    found = next((each for each in node.children if each.type == token), None)
    return found.prev_named_sibling if found is not None else None
