"""Lowers Ruby's calls. A bare name is one too, unless a local variable has that name."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    SPREAD,
    Call,
    ClassOf,
    Member,
    Operation,
    Ref,
    Super,
    TupleOf,
)
from brevi.graph.facts import Use
from brevi.graph.frameworks.base import Argument, Marker
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.ruby import core, mentions, names, ops
from brevi.graph.languages.ruby.blocks import forward_block, lower_block_argument, lower_call_block
from brevi.graph.languages.ruby.definitions import declare_class, record_yield, singleton_holder
from brevi.graph.languages.ruby.macros import (
    MIXINS,
    factory_kind,
    lower_factory,
    lower_macro,
    lower_require,
    mix_in,
)
from brevi.graph.languages.ruby.variables import fill, lower_assignment
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.ruby.extract import Ruby

_SENDS: Final = ("send", "__send__", "public_send", "try", "method")
_INTERPOLATED: Final = re.compile(r':?"(\w*)#\{[^"]*\}(\w*[?!]?)"')
_SENDERS: Final = "Kernel ActiveSupport"
"""Where those methods come from. A project's own `send` does not take a method's name."""
_REQUIRES: Final = ("require", "require_relative", "load", "autoload")
_NAME_METHODS: Final = frozenset(
    {"module_function", "private", "private_class_method", "protected", "public", "respond_to?"}
)
_ADDERS: Final = ("push", "append", "unshift", "add")


def _is_bare_map(node: Node | None) -> bool:
    """Whether a node is a call of `map` with no block, as in `map.with_index { ... }`."""
    method = node.child_by_field_name("method") if node is not None else None
    if node is None or method is None or node.child_by_field_name("block") is not None:
        return False
    return (method.text or b"").decode(errors="replace") in core.MAPS


@handles("assignment")
def _assignment(rb: Ruby, node: Node) -> Ref:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if left is None or right is None:
        return rb.descend(node)
    if rb.path_of(left) and (kind := factory_kind(rb, right)):
        end = (right.child_by_field_name("arguments") or left).end_byte
        return lower_factory(rb, declare_class(rb, kind, left, node, end), right)
    return lower_assignment(rb, left, right)


@handles("constant", "scope_resolution")
def _constant(rb: Ruby, node: Node) -> Ref:
    if path := rb.path_of(node):
        mentions.constant(rb, Role.READ, path, *node.start_point)
        return rb.read(node, rb.constant_path(path))
    scope = rb.lower(node.child_by_field_name("scope"))
    name = node.child_by_field_name("name")
    if name is None:
        return NOTHING
    return rb.read(name, rb.ref(Member(scope, "::" + rb.text(name), rb.explicit)), Role.READ)


@handles("pair")
def _pair(rb: Ruby, node: Node) -> Ref:
    key, value = node.child_by_field_name("key"), node.child_by_field_name("value")
    if value is None and key is not None:
        return _identifier(rb, key)
    rb.lower(key)
    return rb.lower(value)


@handles("identifier")
def _identifier(rb: Ruby, node: Node) -> Ref:
    name = rb.text(node)
    if name in rb.locals or name in rb.flow:
        rb.other(node)
        return rb.flow.get(name, NOTHING)
    if provided := rb.context.provided.get(name):
        return provided
    if name in ("__FILE__", "__LINE__", "__ENCODING__", "_2"):
        return NOTHING
    if rb.context.is_body:
        lower_macro(rb, name, node, [])
    rb.reachable = rb.reachable and name != "raise"
    callee = rb.method_of(rb.context.this, name)
    rb.site(Use.CALL, rb.ref(Call(callee, new=name == "new")), node, name)
    if rb.is_watched("calls", name) and (value := _report(rb, name, node, callee, [], [])):
        return value
    return rb.ref(Operation(ops.NEW if name == "new" else ops.RESULT, (callee, NOTHING, NOTHING)))


@handles("super")
def _super(rb: Ruby, node: Node) -> Ref:
    callee = _super_method(rb, node)
    if rb.context.method:
        forward_block(rb, callee, NOTHING)
    return rb.result_of(callee)


def _super_method(rb: Ruby, node: Node) -> Ref:
    context = rb.context
    name = rb.declarations[context.method].name if context.method else "super"
    above = rb.ref(Super(context.holder)) if context.method and context.holder else NOTHING
    receiver = rb.ref(ClassOf(above)) if context.side is names.SINGLETON and above else above
    callee = rb.ref(Member(receiver, name, rb.explicit))
    rb.site(Use.CALL, rb.ref(Call(callee)), node, name)
    return callee


@handles("call")
def _call(rb: Ruby, node: Node) -> Ref:
    method, target = node.child_by_field_name("method"), node.child_by_field_name("receiver")
    listed, block = node.child_by_field_name("arguments"), node.child_by_field_name("block")
    name = rb.text(method) if method is not None else "call"
    if name in ("new", "define") and (kind := factory_kind(rb, node)):
        return lower_factory(rb, rb.anonymous(kind), node)
    arguments = parts(listed)
    passed = arguments.pop() if arguments and arguments[-1].type == "block_argument" else None
    receiver = rb.context.this if target is None else rb.lower(target)
    values = [rb.lower(each) for each in arguments]
    if listed is not None and listed.named_child_count > len(arguments):
        for body in [each for each in listed.named_children if each.type == "heredoc_body"]:
            rb.lower(body)
    first = values[0] if values else NOTHING
    if arguments and arguments[0].type == "pair":
        first = rb.container("Hash", NOTHING, rb.union(values))
    if method is not None and method.type == "super" and target is None:
        callee = _super_method(rb, method)
    else:
        callee = rb.method_of(receiver, name)
        rb.site(Use.CALL, rb.ref(Call(callee, new=name == "new")), method or listed or node, name)
    sender = NOTHING
    if arguments:
        _note_arguments(rb, name, target, receiver, arguments, values)
        _mention_arguments(rb, name, receiver, arguments)
        if name in _SENDS and (sent := rb.literal_name(arguments[0])):
            sender, callee = callee, rb.method_of(receiver, sent)
            if receiver:
                meant = rb.if_from(sender, _SENDERS, callee)
                mentions.method_symbol(rb, arguments[0], meant, Use.READ)
            if name == "method":
                return NOTHING
            name, arguments, values, first = sent, arguments[1:], values[1:], NOTHING
        elif name in _SENDS and receiver and (pattern := _pattern(rb, arguments[0])):
            matching = rb.method_of(receiver, pattern)
            rb.site(Use.FLOW, rb.ref(Call(matching)), method or node, role=Role.CALL_OF_LOCAL)
            rb.pass_arguments(
                matching, values[1:], [_label(rb, each) for each in arguments[1:]], node
            )
        rb.pass_arguments(callee, values, [_label(rb, each) for each in arguments], node)
    given = NOTHING
    if passed is not None:
        given = lower_block_argument(rb, name, passed, receiver, callee, first)
    if rb.is_watched("calls", name):
        value = _report(rb, name, node, callee, arguments, values)
        if value is not None:
            return value
    if arguments:
        _effects(rb, name, node, callee, arguments, values)
    if block is not None:
        given = lower_call_block(rb, name, node, target, receiver, arguments, callee, first, block)
    if target is None:
        rb.reachable = rb.reachable and name not in ("raise", "fail")
    elif name in ("call", "yield") and rb.text(target) == rb.context.block:
        record_yield(rb, values)
        return rb.block_value
    if arguments and not first:
        first = rb.ref(TupleOf(()))  # an argument, though nothing is known of it
    if not receiver or (name == "dig" and len(arguments) > 1):
        return NOTHING
    if name == "with_index" and given and _is_bare_map(target):
        return rb.container("Array", given)
    key = rb.literal_key(arguments[0]) if arguments and name in core.INDEXES else ""
    operands = (callee, given, first)
    result = rb.ref(Operation(ops.NEW if name == "new" else ops.RESULT, operands, key))
    if sender:
        return rb.if_from(sender, _SENDERS, result, rb.result_of(sender, given))
    return result


def _pattern(rb: Ruby, name: Node) -> str:
    """The methods that a name such as `"on_#{event}"` may mean, as the pattern `on_*`."""
    found = _INTERPOLATED.fullmatch(rb.text(name))
    return f"{found[1]}*{found[2]}" if found and (found[1] + found[2]).strip("_?!") else ""


def _report(
    rb: Ruby, name: str, node: Node, callee: Ref, arguments: list[Node], values: list[Ref]
) -> Ref | None:
    """Tell the frameworks of a call. A marker's name starts with the receiver, if there is one."""
    if (target := node.child_by_field_name("receiver")) is not None:
        is_name = target.type == "identifier" or rb.path_of(target)
        name = f"{rb.text(target) if is_name else ''}.{name}"
    given: list[Argument] = []
    for each, value in zip(arguments, values, strict=True):
        label = _label(rb, each)
        inner = each.named_children[-1] if each.type == "pair" else each
        given.append(Argument(inner, label, _strings(rb, inner), value))
    return rb.report("calls", Marker(name, node, rb.context.holder, callee, given))


def _strings(rb: Ruby, node: Node) -> list[str]:
    if node.type in ("symbol_array", "string_array"):
        return [rb.text(each) for each in parts(node)]
    listed = parts(node) if node.type == "array" else [node]
    return [name for each in listed if (name := rb.literal_name(each))]


def _mention_arguments(rb: Ruby, name: str, receiver: Ref, arguments: list[Node]) -> None:
    """Record the arguments that name a method: a struct's keywords, or the symbols of `private`."""
    if name == "new" and receiver:
        for key in [each.children[0] for each in arguments if each.type == "pair"]:
            if key.type == "hash_key_symbol":
                member = rb.operation(ops.KEYWORD, receiver, detail=rb.text(key))
                rb.site(Use.NAME, member, key, "constructor", Role.WRITE)
    elif name in _NAME_METHODS:
        is_own = name != "respond_to?" and receiver == rb.context.this
        if is_own and name != "private_class_method":
            receiver = rb.method_context(rb.context.holder, rb.context.side).this
        for each in arguments if is_own or name == "respond_to?" else ():
            if method := rb.literal_name(each):
                mentions.method_symbol(rb, each, rb.method_of(receiver, method))


def _note_arguments(
    rb: Ruby,
    name: str,
    target: Node | None,
    receiver: Ref,
    arguments: list[Node],
    values: list[Ref],
) -> None:
    """Record a call on a class or on `self`, from which `parameters.py` infers types."""
    context, path = rb.context, rb.path_of(target)
    if not path and (receiver != context.this or not context.holder):
        return
    call = rb.ref(Call(receiver, tuple(values), tuple([_label(rb, each) for each in arguments])))
    if path or name == "new":
        cls = path.rpartition("::")[2] or rb.declarations[context.holder].name
        key = names.SENDS.key(f"{cls}.{name}")
        rb.append(0, key, call)
        rb.provides.append(key)
    elif rb.declarations[context.holder].name:
        rb.append(context.holder, names.CALLS.key(context.fields.key(name)), call)


def _label(rb: Ruby, argument: Node) -> str:
    if argument.type == "pair":
        return rb.text(argument.named_children[0]).lstrip(":")
    return SPREAD if argument.type.endswith("_argument") else ""


def _effects(
    rb: Ruby, name: str, node: Node, callee: Ref, arguments: list[Node], values: list[Ref]
) -> None:
    """Apply what a core method does to the program: mix in, fill, require or define."""
    context, target = rb.context, node.child_by_field_name("receiver")
    if name in MIXINS:
        _mixin(rb, MIXINS[name], target, arguments)
    elif target is not None:
        if name in _ADDERS:
            fill(rb, target, values[-1])
    elif name in _REQUIRES:
        lower_require(rb, name, callee, arguments[-1])
    elif context.is_body:
        lower_macro(rb, name, node, arguments)


def _mixin(rb: Ruby, how: str, target: Node | None, arguments: list[Node]) -> None:
    context = rb.context
    written = "self" if target is None else rb.text(target)
    if written == context.base or (written == "self" and context.is_hook):
        mix_in(rb, context.holder, names.EXTEND_INCLUDER if how == names.EXTEND else how, arguments)
    elif written == "self" and (context.is_body or not (context.holder or context.method)):
        mix_in(
            rb, context.holder, names.EXTEND if context.side is names.SINGLETON else how, arguments
        )
    elif written == "singleton_class" and context.is_body:
        mix_in(rb, context.holder, names.EXTEND, arguments)
    elif not rb.path_of(arguments[0]):
        return
    elif path := rb.path_of(target):
        mix_in(rb, rb.anonymous(reopens=path), how, arguments)
    elif how == names.EXTEND and written in rb.locals:
        index, _ = singleton_holder(rb, target)
        mix_in(rb, index, names.INCLUDE, arguments)
