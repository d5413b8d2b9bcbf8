"""Lowers Python's control flow, and joins what each branch knows of the variables."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from brevi.graph.expressions import NOTHING, Annotated, Call, Member, NamedType, Narrowed, Ref
from brevi.graph.facts import Use
from brevi.graph.languages.flow import Flow
from brevi.graph.languages.lowering import first_part, handles, has_token, parts
from brevi.graph.languages.python import mentions, ops
from brevi.graph.languages.python.assignments import assign, assign_items
from brevi.graph.languages.python.hints import dotted_name, mention_types
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.python.extract import Python


@dataclass(slots=True)
class Frame:
    """The state of the function being lowered."""

    returns: list[Ref] = field(default_factory=list)
    yields: list[Ref] = field(default_factory=list)
    has_open_result: bool = False
    """Whether the stated result leaves it to flow to say what is returned."""
    loop_exits: list[Flow] | None = None
    parameter_nodes: list[Node] = field(default_factory=list)
    injected: dict[str, Ref] = field(default_factory=dict)
    """What a framework passes for each parameter."""


@handles("if_statement")
def _if(py: Python, node: Node) -> None:
    py.if_chain(node, "consequence")


@handles("for_statement", "while_statement")
def _loop(py: Python, node: Node) -> None:
    if node.type == "for_statement":
        source = py.lower(node.child_by_field_name("right"))
        before = dict(py.flow)
        assign_items(py, node, node.child_by_field_name("left"), source)
    else:
        holds = py.truth(node.child_by_field_name("condition"))[1]
        before, py.flow = py.flow, {**py.flow, **holds}
    outer, exits = py.frame.loop_exits, [before]
    py.frame.loop_exits = exits
    exits += py.branch(py.flow, node.child_by_field_name("body"))
    py.frame.loop_exits = outer
    py.join(exits)
    if (otherwise := node.child_by_field_name("alternative")) is not None:
        after = py.flow
        py.join([after, *py.branch(dict(after), otherwise)])


@handles("break_statement", "continue_statement")
def _jump(py: Python, node: Node) -> None:
    if py.frame.loop_exits is not None:
        py.frame.loop_exits.append(dict(py.flow))
    py.reachable = False


@handles("return_statement")
def _return(py: Python, node: Node) -> None:
    for value in parts(node):
        py.frame.returns.append(py.lower(value))
        mentions.literal_keys(py, value, py.declarations[py.owner].type)
        if py.frame.has_open_result:
            py.store(py.declared(py.owner), py.frame.returns[-1])
    py.reachable = False


@handles("raise_statement")
def _raise(py: Python, node: Node) -> None:
    for index, part in enumerate(parts(node)):
        raised = py.lower(part)
        if not index and raised and part.type in ("identifier", "attribute"):
            py.site(Use.FLOW, py.ref(Call(raised)), node, role=Role.IMPLICIT)  # It may be a class.
    py.reachable = False


@handles("yield")
def _yield(py: Python, node: Node) -> Ref:
    value = py.union([py.lower(part) for part in parts(node)])
    delegates = len(node.children) > 1 and node.children[1].type == "from"
    py.frame.yields.append(py.operation(ops.ITERATE, value) if delegates else value)
    function = py.declarations[py.owner]
    return NOTHING if delegates else py.operation(ops.SENT, function.type)


@handles("assert_statement")
def _assert(py: Python, node: Node) -> None:
    operands = iter(parts(node))
    holds = py.truth(next(operands, None))[1]
    for part in operands:
        py.lower(part)
    py.flow.update(holds)


@handles("with_statement")
def _with(py: Python, node: Node) -> None:
    for part in node.named_children:
        if part.type == "with_clause":
            _enter_context(py, part, node)
        else:
            py.lower(part)


def _enter_context(py: Python, item: Node, statement: Node) -> None:
    method = "aenter" if statement.children[0].type == "async" else "enter"
    if item.type == "as_pattern":
        manager = py.lower(item.named_children[0])
        mentions.special(py, method, manager, statement)
        assign(py, item.named_children[-1], py.operation(ops.ENTER, manager))
    elif item.type in ("with_clause", "with_item", "parenthesized_expression", "tuple"):
        for inner in parts(item):
            _enter_context(py, inner, statement)
    else:
        mentions.special(py, method, py.lower(item), statement)


@handles("try_statement")
def _try(py: Python, node: Node) -> None:
    body, *clauses = parts(node)
    before = py.flow
    ends = py.branch(dict(before), body)
    attempted = py.flow
    handled: list[Flow] = []
    for clause in clauses:
        if clause.type == "else_clause":
            ends = py.branch(dict(attempted), clause)
        elif clause.type != "finally_clause":
            py.join([before, attempted])
            handled += py.branch(py.flow, clause)
    py.join(ends + handled)
    if clauses and clauses[-1].type == "finally_clause":
        reachable = py.reachable
        py.lower(clauses[-1])
        py.reachable = reachable


@handles("except_clause")
def _except(py: Python, node: Node) -> None:
    for part in node.named_children:
        if part.type == "as_pattern":
            caught = py.operation(ops.INSTANCE, py.lower(part.named_children[0]))
            if has_token(node, "*"):
                caught = py.builtin("Exception")  # a group of what is named
            assign(py, part.named_children[-1], py.ref(Annotated(caught)))
        else:
            py.lower(part)


@handles("match_statement")
def _match(py: Python, node: Node) -> None:
    *subjects, body = parts(node)
    values = [py.lower(subject) for subject in subjects]
    value = values[0] if len(values) == 1 else NOTHING
    before = py.flow
    ends = [before]
    for case in parts(body):
        py.flow = dict(before)
        for part in parts(case):
            if part.type == "block":
                ends += py.branch(py.flow, part)
            elif part.type == "if_clause":
                py.flow.update(py.test(first_part(part))[1])
            elif (matched := _pattern(py, part, value)) != value and len(subjects) == 1:
                py.remember(py.text(subjects[0]), matched)
    py.join(ends)


def _pattern(py: Python, node: Node, value: Ref) -> Ref:
    """Bind what a `case` pattern captures, and return the value as the pattern narrows it."""
    inner = parts(node)
    match node.type:
        case "case_pattern" if len(inner) == 1:
            return _pattern(py, inner[0], value)
        case "dotted_name" | "splat_pattern" if len(inner) == 1:
            assign(py, inner[0], value if node.type == "dotted_name" else NOTHING)
        case "dotted_name":
            mention_types(py, node, Role.READ)
        case "as_pattern":
            value = _pattern(py, inner[0], value)
            assign(py, inner[-1], value)
        case "union_pattern":
            return py.union([_pattern(py, option, value) for option in inner])
        case "class_pattern":
            mention_types(py, inner[0])
            tested = py.ref(NamedType(dotted_name(py, py.text(inner[0]))))
            value = py.ref(Narrowed(value, tested))
            for argument in inner[1:]:
                keyword = parts(argument)[0] if parts(argument) else argument
                _pattern(py, argument, value if keyword.type == "keyword_pattern" else NOTHING)
        case "keyword_pattern":
            member = py.mention(Role.READ, py.ref(Member(value, py.text(inner[0]))), inner[0])
            if len(inner) > 1:
                _pattern(py, inner[-1], member)
        case "list_pattern" | "tuple_pattern" | "dict_pattern":
            for item in inner:
                is_sequence = node.type != "dict_pattern"
                _pattern(py, item, py.operation(ops.ITERATE, value) if is_sequence else NOTHING)
    return value
