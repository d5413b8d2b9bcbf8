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
    Row,
    Super,
)
from brevi.graph.facts import Facts, Use
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.ruby import names
from brevi.graph.languages.ruby.macros import GROUPS, MIXINS, SHARED, Macros

if TYPE_CHECKING:
    from tree_sitter import Node

_EXAMPLES: Final = frozenset(
    {"it", "its", "specify", "example", "scenario", "xit", "fit", "test", "should"}
    | {"before", "after", "around", "setup", "teardown", "define_method", "let", "let!"}
)
"""Their blocks run on an instance of the class in whose body they are called."""
_DEFINERS: Final = (
    "define_method",
    "define_singleton_method",
    "let",
    "let!",
    "subject",
    "subject!",
)
_CLASS_EVALS: Final = ("class_eval", "class_exec", "module_eval", "module_exec")
_EVALS: Final = ("instance_eval", "instance_exec", *_CLASS_EVALS)
_SENDS: Final = ("send", "__send__", "public_send", "try", "method")
_REQUIRES: Final = ("require", "require_relative", "load", "autoload")
_ADDERS: Final = ("push", "append", "unshift", "add")


class RubyLowering(Macros):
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
            self._forward(callee, NOTHING)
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
            given = self._block_of(name, node, target, receiver, arguments, callee, first, block)
        elif passed is not None:
            given = self._passed_block(name, passed, receiver, callee, first)
        if target is None:
            self.reachable = self.reachable and name not in ("raise", "fail")
        elif name in ("call", "yield") and self.text(target) == self.context.block:
            self.yields(values)
        if arguments and not first:
            first = self.ref(Row(()))  # an argument, though nothing is known of it
        if not receiver:
            return NOTHING
        return self.ref(Operation("new" if name == "new" else "result", (callee, given, first)))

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

    # Blocks

    def _block_of(
        self,
        name: str,
        node: Node,
        target: Node | None,
        receiver: Ref,
        arguments: list[Node],
        callee: Ref,
        first: Ref,
        block: Node,
    ) -> Ref:
        context, path = self.context, self.path_of(target)
        is_group = name in GROUPS or name in SHARED
        if is_group and (path == "RSpec" or (target is None and not context.method)):
            self.group(name, arguments, block)
        elif target is None and context.is_body and self._body_block(name, node, arguments, block):
            pass
        elif name in _CLASS_EVALS and target is not None and self.text(target) == context.base:
            self.block(block, NOTHING, self.hook_context())
        elif name in _CLASS_EVALS and path:
            self.block(block, NOTHING, self.body_context(self.anonymous(reopens=path)))
        elif name in _EVALS and receiver != context.this:
            inner = self.method_context(self.anonymous(), "")
            inner.returns = context.returns
            return self.block(block, self.ref(Row((receiver,))), inner, receiver)
        elif name in _DEFINERS[:2]:
            this = receiver if "singleton" in name else self.instance(receiver)
            self.block(block, NOTHING, this=this)
        else:
            if path == "RSpec" and (listed := block.child_by_field_name("parameters")) is not None:
                self.configuration = self.text(listed).strip("| ")
            this = self.operation("self", callee, context.this) if receiver else context.this
            yielded = self.operation("yields", callee, first) if receiver else NOTHING
            return self.block(block, yielded, this=self._unwrapped(this, name))
        return NOTHING

    def _unwrapped(self, this: Ref, name: str) -> Ref:
        """Spare the commonest blocks the question of whether their `self` changes."""
        return self.context.this if name.startswith(("each", "map", "assert_")) else this

    def _body_block(self, name: str, node: Node, arguments: list[Node], block: Node) -> bool:
        """Lower a block that a class body gives to a macro, if the macro is a known one."""
        context = self.context
        title = self.literal_name(arguments[0]) if arguments else ""
        if name in _DEFINERS and (title or name.startswith("subject")):
            side = names.SINGLETON if "singleton" in name else context.side
            index = self.block_method(
                title or "subject", arguments[0] if title else node, node, block, side
            )
            if name.startswith("subject"):
                self.define(context.holder, "subject", self.declared(index))
        elif name in _EXAMPLES:
            self.block(block, NOTHING, self.method_context(context.holder, context.side))
        elif name in ("included", "prepended"):
            self.block(block, NOTHING, self.hook_context())
        elif name == "class_methods":
            self.class_methods(node, node, block)
        elif name in ("it_behaves_like", "it_should_behave_like"):
            self.group("context", [], block)
        elif name == "refine":
            self.block(block, NOTHING, self.body_context(self.anonymous()))
        else:
            return False
        return True

    def _passed_block(self, name: str, passed: Node, receiver: Ref, callee: Ref, first: Ref) -> Ref:
        """The value of `&:name`. Where a method hands on its own block, note what becomes of it."""
        context, value = self.context, next(iter(parts(passed)), None)
        if value is not None and value.type == "simple_symbol":
            item = self.operation("yielded", self.operation("yields", callee, first), detail="0")
            self.read(value, self.method_of(item, self.literal_name(value)))
            return self.result(item, self.literal_name(value))
        if not context.method or (self.text(value) if value is not None else "&") != context.block:
            self.lower(value)
        elif name in _EVALS:
            # Inside another block, that is done to reach a `self` that the method does not have.
            is_unseen = context.blocks and receiver == context.this
            self.note(context.method, names.BLOCK_SELF, NOTHING if is_unseen else receiver)
        elif name == "define_method":
            self.note(context.method, names.BLOCK_SELF, self.instance(receiver))
        else:
            self._forward(callee, first)
        return self.ref(Row(()))

    def _forward(self, callee: Ref, first: Ref) -> None:
        method = self.context.method
        self.note(method, names.YIELDS, self.operation("yields", callee, first))
        self.note(method, names.BLOCK_SELF, self.operation("self", callee, self.builtin("null")))


def lower(path: str, source: bytes) -> Facts:
    lowering = RubyLowering(path, source)
    lowering.lower(lowering.root)
    if path.endswith(".rb"):
        lowering.provides.append(names.FEATURE + path[:-3].rpartition("/")[2])
    return lowering.facts()
