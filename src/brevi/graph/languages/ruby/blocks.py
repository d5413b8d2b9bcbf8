"""The block of a call: what it is given, and what `self` is inside it."""

from __future__ import annotations

from abc import ABC
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Ref, TupleOf
from brevi.graph.languages.lowering import parts
from brevi.graph.languages.ruby import names
from brevi.graph.languages.ruby.macros import GROUPS, SHARED, Macros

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


class Blocks(Macros, ABC):
    def block_of(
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
            return self.block(block, self.ref(TupleOf((receiver,))), inner, receiver)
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

    def passed_block(self, name: str, passed: Node, receiver: Ref, callee: Ref, first: Ref) -> Ref:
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
            self.forward(callee, first)
        return self.ref(TupleOf(()))

    def forward(self, callee: Ref, first: Ref) -> None:
        method = self.context.method
        self.note(method, names.YIELDS, self.operation("yields", callee, first))
        self.note(method, names.BLOCK_SELF, self.operation("self", callee, self.builtin("null")))
