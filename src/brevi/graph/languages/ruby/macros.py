"""Lowers the core methods that define things: mixins, attributes, aliases and structs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, ClassOf, Import, InferredParameter, Ref, This, TupleOf
from brevi.graph.facts import Kind, Parameter, Use
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.ruby import mentions, names, ops, yard
from brevi.graph.languages.ruby.context import Context
from brevi.graph.languages.ruby.definitions import declare_method, lower_block, set_superclass
from brevi.graph.languages.ruby.variables import field_named
from brevi.graph.languages.ruby.yard import stated_type
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.ruby.extract import Ruby

MIXINS: Final = {"include": names.INCLUDE, "prepend": names.PREPEND, "extend": names.EXTEND}
FACTORIES: Final = {
    ("Struct", "new"): Kind.CLASS,
    ("Data", "define"): Kind.CLASS,
    ("Class", "new"): Kind.CLASS,
    ("Module", "new"): Kind.INTERFACE,
}
ATTRIBUTES: Final = {
    "attr": ("",),
    "attr_reader": ("",),
    "attr_writer": ("=",),
    "attr_accessor": ("", "="),
}


def lower_macro(rb: Ruby, name: str, node: Node, arguments: list[Node]) -> None:
    """Record what a call with no receiver defines in the body of a class."""
    context = rb.context
    if name in ATTRIBUTES:
        declare_attributes(
            rb, node, arguments, ATTRIBUTES[name], rb.method_context(context.holder, context.side)
        )
    elif name == "alias_method" and len(arguments) == 2:
        _alias(rb, rb.literal_name(arguments[0]), rb.literal_name(arguments[1]), arguments[1])
    elif name == "module_function":
        context.exports_functions = context.exports_functions or not arguments
        for each in arguments:
            inner = each.child_by_field_name("name") if each.type == "method" else None
            method = rb.text(inner) if inner is not None else rb.literal_name(each)
            if ref := (rb.declarations[context.holder].members or {}).get(method):
                rb.define(context.holder, names.SINGLETON.key(method), ref)
    elif name in ("public", "private") and not arguments:
        context.exports_functions = False
    elif name in ("def_delegator", "def_delegators") and arguments:
        target, methods = rb.literal_name(arguments[0]), arguments[1:]
        delegator = rb.method_context(context.holder, context.side)
        for each in methods[-1:] if name == "def_delegator" else methods:
            meant = methods[0] if name == "def_delegator" else each
            declare_delegate(rb, node, each, target, rb.literal_name(meant), delegator)


def mix_in(rb: Ruby, holder: int, how: str, arguments: list[Node]) -> None:
    for each in reversed(arguments):
        path = rb.path_of(each)
        if each.type == "self":
            rb.inherit(holder, how, rb.declared(rb.context.holder))
        elif path:
            rb.recast(Role.INHERIT, each.child_by_field_name("name") or each)
            rb.inherit(holder, how, rb.constant_path(path, holder), path)


def lower_require(rb: Ruby, name: str, callee: Ref, argument: Node) -> None:
    if feature := rb.literal_name(argument):
        ref = rb.ref(Import("./" + feature if name == "require_relative" else feature))
        # A project's own `require` or `autoload` wraps Ruby's, but its `load` may do anything.
        used = rb.if_from(callee, "Kernel", ref) if name == "load" else ref
        rb.site(Use.IMPORT, used, argument, feature)
        if name != "autoload":
            rb.wildcards.append(ref)


def declare_attributes(
    rb: Ruby, node: Node, arguments: list[Node], endings: tuple[str, ...], context: Context
) -> None:
    comment = yard.comment_above(rb.written, node.start_byte)
    stated = stated_type(rb, yard.tags(comment).get(yard.RETURN, ""))
    this = rb.ref(This(context.holder))
    mentions.documented_types(rb, node)
    for each in arguments:
        if name := rb.literal_name(each):
            held = rb.operation(ops.FIELD, this, detail=context.side.key("@" + name))
            for ending in endings:
                index = declare_method(rb, name + ending, each, node, node.end_byte, context)
                declaration = rb.declarations[index]
                declaration.type = rb.operation(ops.ASSIGN, stated, held) or held
                declaration.modifiers = (names.IS_ATTRIBUTE,)
                if ending:
                    declaration.parameters = (Parameter(""),)
                    given = rb.ref(InferredParameter(rb.declared(index), 0))
                    rb.append(
                        context.holder, names.WRITTEN.key(context.side.key("@" + name)), given
                    )
                declaration.doc = yard.summary(comment)
                declaration.start_line = declaration.end_line = declaration.line


@handles("alias")
def _alias_statement(rb: Ruby, node: Node) -> None:
    words = [rb.text(each).lstrip(":") for each in parts(node)]
    if len(words) == 2:
        _alias(rb, words[0], words[1], parts(node)[1])


def _alias(rb: Ruby, new: str, old: str, old_node: Node) -> None:
    """An alias is the method that the old name means now, even if that is redefined later."""
    holder, side = rb.context.holder, rb.context.side
    if new and old:
        known = (rb.declarations[holder].members or {}).get(side.key(old))
        this = rb.method_context(holder, side).this
        method = known or rb.operation(ops.ALIAS, this, detail=old)
        mentions.method_symbol(rb, old_node, method)
        rb.define(holder, side.key(new), method)


def declare_delegate(
    rb: Ruby, node: Node, name: Node, target: str, meant: str, context: Context
) -> None:
    """Declare a method that calls `meant` on a target, which is a method or a variable."""
    if not (method := rb.literal_name(name)):
        return
    outer, rb.context = rb.context, context
    receiver = field_named(rb, target) if target[:1] == "@" else rb.result(context.this, target)
    index = declare_method(rb, method, name, node, node.end_byte, context)
    rb.declarations[index].type = rb.result(receiver, meant)
    place = rb.enter(index)
    mentions.method_symbol(rb, name, rb.method_of(receiver, meant), Use.READ)
    rb.leave(place)
    rb.context = outer


def declare_block_method(
    rb: Ruby, name: str, name_node: Node, node: Node, block: Node, context: Context
) -> int:
    """Declare a method whose body is a block, as `define_method` does."""
    index = context.method = declare_method(rb, name, name_node, node, block.start_byte, context)
    place = rb.enter(index)
    value = lower_block(rb, block, NOTHING, context)
    rb.declarations[index].type = rb.union([*context.returns, value])
    rb.leave(place)
    return index


def factory_kind(rb: Ruby, node: Node | None) -> str:
    if node is None or node.type != "call":
        return ""
    method, path = (
        node.child_by_field_name("method"),
        rb.path_of(node.child_by_field_name("receiver")),
    )
    if method is None or path in rb.nested_constants:
        return ""
    return FACTORIES.get((path.removeprefix("::"), rb.text(method)), "")


def lower_factory(rb: Ruby, index: int, node: Node) -> Ref:
    """Fill in the class that `Struct.new`, `Data.define`, `Class.new` or `Module.new` makes."""
    maker = rb.path_of(node.child_by_field_name("receiver")).removeprefix("::")
    listed, block = node.child_by_field_name("arguments"), node.child_by_field_name("block")
    arguments = parts(listed)
    if maker == "Class" and arguments:
        set_superclass(rb, index, arguments[0])
    place = rb.enter(index)
    for each in (node.child_by_field_name("receiver"), node.child_by_field_name("method")):
        if each is not None:
            rb.other(each)
    if maker in ("Struct", "Data"):
        rb.inherit(index, names.SUPERCLASS, rb.container(maker))
        endings = ("", "=") if maker == "Struct" else ("",)
        declare_attributes(rb, node, arguments, endings, rb.method_context(index, names.INSTANCE))
        for position, name in enumerate([rb.literal_name(each) for each in arguments]):
            for label in (name, str(position)) if name else ():
                passed = rb.operation(
                    ops.PASSED, rb.declared(index), NOTHING, detail=f"initialize {label}"
                )
                rb.append(index, "@" + name, passed)
    if arguments and rb.text(arguments[-1]) == "&" + rb.context.block:
        rb.append(rb.context.method, names.BLOCK_SELF, rb.declared(index))
    if block is not None:
        context = rb.body_context(index)
        context.provided = rb.context.provided
        lower_block(rb, block, rb.ref(TupleOf((context.this,))), context)
    rb.leave(place)
    return rb.declared(index)


def hook_context(rb: Ruby) -> Context:
    """The context of code that runs in the class that includes the current module."""
    context = rb.body_context(rb.context.holder)
    context.this = rb.ref(ClassOf(rb.ref(This(context.holder))))
    context.is_hook = True
    return context
