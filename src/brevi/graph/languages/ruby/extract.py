"""The facts of a Ruby file. Nearly everything in it is a call."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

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
from brevi.graph.facts import Facts, Use
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.ruby import core, names
from brevi.graph.languages.ruby.blocks import Blocks
from brevi.graph.languages.ruby.macros import MIXINS

if TYPE_CHECKING:
    from tree_sitter import Node

_SENDS: Final = ("send", "__send__", "public_send", "try", "method")
_REQUIRES: Final = ("require", "require_relative", "load", "autoload")
_ADDERS: Final = ("push", "append", "unshift", "add")


def _is_bare_map(node: Node | None) -> bool:
    """Whether a call leaves the block of `map` to the next one in its chain."""
    method = node.child_by_field_name("method") if node is not None else None
    if node is None or method is None or node.child_by_field_name("block") is not None:
        return False
    return (method.text or b"").decode(errors="replace") in core.MAPS


class RubyLowering(Blocks):
    language: ClassVar[str] = "ruby"
    comment_pattern: ClassVar[str] = r"#.*"

    @handles("assignment")
    def _assignment(self, node: Node) -> Ref:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left is None or right is None:
            return self.descend(node)
        if self.path_of(left) and (kind := self.factory_kind(right)):
            end = (right.child_by_field_name("arguments") or left).end_byte
            return self.build(self.named_class(kind, left, node, end), right)
        return self.assignment(left, right)

    @handles("constant", "scope_resolution")
    def _constant(self, node: Node) -> Ref:
        if path := self.path_of(node):
            return self.read(node, self.constant_path(path))
        scope, name = (
            self.lower(node.child_by_field_name("scope")),
            node.child_by_field_name("name"),
        )
        if name is None:
            return NOTHING
        return self.read(node, self.ref(Member(scope, "::" + self.text(name), self.explicit)))

    @handles("pair")
    def _pair(self, node: Node) -> Ref:
        key, value = node.child_by_field_name("key"), node.child_by_field_name("value")
        if value is None and key is not None:
            return self._identifier(key)
        self.lower(key)
        return self.lower(value)

    @handles("identifier")
    def _identifier(self, node: Node) -> Ref:
        name = self.text(node)
        if name in self.locals or name in self.flow:
            return self.flow.get(name, NOTHING)
        if name == "described_class" and self.context.described:
            return self.context.described
        if name in ("__FILE__", "__LINE__", "__ENCODING__", "_2"):
            return NOTHING
        if self.context.is_body:
            self.macro(name, node, [])
        self.reachable = self.reachable and name != "raise"
        callee = self.method_of(self.context.this, name)
        self.site(Use.CALL, self.ref(Call(callee, new=name == "new")), node, name)
        return self.ref(Operation("new" if name == "new" else "result", (callee, NOTHING, NOTHING)))

    @handles("super")
    def _super(self, node: Node) -> Ref:
        callee = self._above(node)
        if self.context.method:
            self.forward(callee, NOTHING)
        return self.ref(Operation("result", (callee, NOTHING, NOTHING)))

    def _above(self, node: Node) -> Ref:
        context = self.context
        name = self.declarations[context.method].name if context.method else "super"
        above = self.ref(Super(context.holder)) if context.method and context.holder else NOTHING
        receiver = self.ref(ClassOf(above)) if context.side and above else above
        callee = self.ref(Member(receiver, name, self.explicit))
        self.site(Use.CALL, self.ref(Call(callee)), node, name)
        return callee

    @handles("call")
    def _call(self, node: Node) -> Ref:
        method, target = node.child_by_field_name("method"), node.child_by_field_name("receiver")
        listed, block = node.child_by_field_name("arguments"), node.child_by_field_name("block")
        name = self.text(method) if method is not None else "call"
        if name in ("new", "define") and (kind := self.factory_kind(node)):
            return self.build(self.anonymous(kind), node)
        arguments = parts(listed) if listed is not None else []
        passed = arguments.pop() if arguments and arguments[-1].type == "block_argument" else None
        receiver = self.context.this if target is None else self.lower(target)
        values = [self.lower(each) for each in arguments]
        first = values[0] if values else NOTHING
        if arguments and arguments[0].type == "pair":
            first = self.container("Hash", NOTHING, self.either(values))
        if method is not None and method.type == "super" and target is None:
            callee = self._above(method)
        else:
            callee = self.method_of(receiver, name)
            self.site(
                Use.CALL, self.ref(Call(callee, new=name == "new")), method or listed or node, name
            )
        if arguments:
            self._note_arguments(name, target, receiver, arguments, values)
            if name in _SENDS and (sent := self.literal_name(arguments[0])):
                callee = self.read(arguments[0], self.method_of(receiver, sent))
                if name == "method":
                    return NOTHING
                name, arguments, first = sent, arguments[1:], NOTHING
            self._effects(name, node, target, arguments, values)
        given = NOTHING
        if block is not None:
            given = self.block_of(name, node, target, receiver, arguments, callee, first, block)
        elif passed is not None:
            given = self.passed_block(name, passed, receiver, callee, first)
        if target is None:
            self.reachable = self.reachable and name not in ("raise", "fail")
        elif name in ("call", "yield") and self.text(target) == self.context.block:
            self.yields(values)
            return self.block_value
        if arguments and not first:
            first = self.ref(TupleOf(()))  # an argument, though nothing is known of it
        if not receiver or (name == "dig" and len(arguments) > 1):
            return NOTHING
        if name == "with_index" and given and _is_bare_map(target):
            return self.container("Array", given)
        key = self.literal_key(arguments[0]) if arguments and name in core.INDEXES else ""
        operands = (callee, given, first)
        return self.ref(Operation("new" if name == "new" else "result", operands, key))

    def _note_arguments(
        self,
        name: str,
        target: Node | None,
        receiver: Ref,
        arguments: list[Node],
        values: list[Ref],
    ) -> None:
        """Keep the calls that give parameters their types: those of a class, and of `self`."""
        context, path = self.context, self.path_of(target)
        if not path and (receiver != context.this or not context.holder):
            return
        call = self.arguments_of(receiver, values, [self._label(each) for each in arguments])
        if path or name == "new":
            cls = path.rpartition("::")[2] or self.declarations[context.holder].name
            self.note(0, f"{names.SENDS}{cls}.{name}", call)
            self.provides.append(f"{names.SENDS}{cls}.{name}")
        elif self.declarations[context.holder].name:
            self.note(context.holder, names.CALLS + context.fields + name, call)

    def _label(self, argument: Node) -> str:
        if argument.type == "pair":
            return self.text(argument.named_children[0]).lstrip(":")
        return SPREAD if argument.type.endswith("_argument") else ""

    def _effects(
        self, name: str, node: Node, target: Node | None, arguments: list[Node], values: list[Ref]
    ) -> None:
        context = self.context
        if not arguments:
            return
        if name in MIXINS:
            self._mixin(MIXINS[name], target, arguments)
        elif target is not None:
            if name in _ADDERS:
                self.fill(target, values[-1])
        elif name in _REQUIRES:
            self.require(name, arguments[-1])
        elif context.is_body:
            self.macro(name, node, arguments)

    def _mixin(self, how: str, target: Node | None, arguments: list[Node]) -> None:
        context = self.context
        written = "self" if target is None else self.text(target)
        if written == context.base or (written == "self" and context.is_hook):
            self.mix(context.holder, names.BESTOW if how == names.EXTEND else how, arguments)
        elif written == "self" and (context.is_body or not (context.holder or context.method)):
            self.mix(context.holder, names.EXTEND if context.side else how, arguments)
        elif written == "singleton_class" and context.is_body:
            self.mix(context.holder, names.EXTEND, arguments)
        elif not self.path_of(arguments[0]):
            return
        elif path := self.path_of(target):
            self.mix(self.anonymous(reopens=path), how, arguments)
        elif written == self.configuration:
            self.mix(self.anonymous(reopens=names.example_group(self.path)), how, arguments[:1])
        elif how == names.EXTEND and written in self.locals:
            index, _ = self.singleton_holder(target)
            self.mix(index, names.INCLUDE, arguments)


def lower(path: str, source: bytes) -> Facts:
    lowering = RubyLowering(path, source)
    lowering.lower(lowering.root)
    if path.endswith(".rb"):
        lowering.provides.append(names.FEATURE + path[:-3].rpartition("/")[2])
    return lowering.facts()
