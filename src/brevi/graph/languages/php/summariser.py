"""Says how PHP's arrays, callables and operations hold values, for `graph/flow/`."""

from __future__ import annotations

from typing import Final

from brevi.graph import expressions as ex
from brevi.graph.facts import Kind, Site, Use
from brevi.graph.flow import atoms
from brevi.graph.flow.summary import EMPTY, UNPACKED, Key, Name, Op
from brevi.graph.languages.php import ops
from brevi.graph.languages.php.names import ENTRY, method_key
from brevi.graph.resolve.outcome import Outcome
from brevi.graph.resolve.summariser import Summariser
from brevi.graph.resolve.values import Function, Instance, Symbol, Value, options

_FORWARDS: Final = ("call_user_func", "call_user_func_array")
_SAME_ITEMS: Final = frozenset([
    "array_filter", "array_merge", "array_replace", "array_reverse", "array_slice", "array_unique",
    "array_values", "iterator_to_array",
])  # fmt: skip
_ONE_ITEM: Final = frozenset(["array_pop", "array_shift", "current", "end", "reset"])


class PhpSummariser(Summariser):
    # Values

    def term_of(self, ref: ex.Ref) -> Key:
        literal = self.unit.declared(ref)
        if literal is None or literal.declaration.kind != Kind.OBJECT:
            return super().term_of(ref)
        entries = (literal.declaration.members or {}).items()
        items = [(_key(ENTRY.name(key)), self.lower(value)) for key, value in entries]
        return self.frozen(atoms.MAPPING, items)

    def term_of_type(self, value: Value, depth: int) -> Key:
        """An array whose keys are known is an object to the resolver, and extends a plain one."""
        keys: list[Key] = []
        for each in options(self.evaluator.generics.concrete(value)):
            is_shape = type(each) is Instance and each.head.declaration.kind == Kind.OBJECT
            plain = (
                self.evaluator.hierarchy.parents(each.head)
                if type(each) is Instance and is_shape
                else (each,)
            )
            keys += [super(PhpSummariser, self).term_of_type(one, depth) for one in plain]
        return self.union(keys)

    def operation(self, node: ex.Operation, ref: ex.Ref) -> Key:
        name, first, last = node.name, node.operands[0], node.operands[-1]
        if name == ops.CALLABLE or name == ops.ADD:
            return self.union([self.lower(first), self.lower(last)])
        if name == ops.INVOKED:
            return self._callable(first)
        if not self.is_open(ref):
            return self.of_type(self.value(ref))
        if name == ops.ITERATE or name == ops.INDEX:
            return self.item(self.lower(first), _key(node.detail))
        if name == ops.CLASS or name == ops.INSTANCE:
            return self.add(Op.CLASS_OF if name == ops.CLASS else Op.INSTANCE_OF, self.lower(first))
        if name == ops.FIRST:
            return self.union([self.lower(first), self.lower(last)])
        if name == ops.STORE:
            return self.lower(first)
        return self.lower(last) if name == ops.INHERITED else self.of_type(self.value(ref))

    # Calls

    def call_site(self, site: Site, call: ex.Call, outcome: Outcome | None) -> None:
        if site.name in _FORWARDS and call.arguments and not _is_own(self.value(call.callee)):
            self._forward(site.name, call)
            self.add_site(site, self._callable(call.arguments[0]), ())
        elif site.use != Use.FLOW or not call.new or self.is_open(call.callee):
            super().call_site(site, call, outcome)

    def _callable(self, ref: ex.Ref) -> Key:
        return self.add(Op.NO_CLASS, self.lower(ref))

    def _forward(self, name: str, call: ex.Call) -> Key:
        if not (callee := self._callable(call.arguments[0])):
            return EMPTY
        arguments = [self.lower(each) for each in call.arguments[1:]]
        labels = (UNPACKED,) * len(arguments) if name.endswith("_array") else ()
        return self.apply(callee, arguments, labels)

    def library_result(self, call: ex.Call, callee: Value) -> Key:
        node = self.unit.expressions[call.callee]
        if type(node) is not ex.FreeName or not call.arguments or _is_own(callee):
            return EMPTY
        name, first = node.name.rpartition(" ")[2], call.arguments[0]
        if name in _FORWARDS:
            return self._forward(name, call)
        if name in _ONE_ITEM:
            return self.item(self.lower(first))
        if name in _SAME_ITEMS:
            return self.sequence(self.item(self.union([self.lower(a) for a in call.arguments])))
        return EMPTY

    # Declarations

    def member_key(self, method: Symbol) -> str:
        return method_key(method.declaration.name)

    def add_shape(self, cls: Symbol) -> None:
        if cls.declaration.kind != Kind.OBJECT:
            super().add_shape(cls)


def _is_own(callee: Value) -> bool:
    return isinstance(callee, Function) and not callee.head.unit.standard


def _key(written: str) -> str:
    return written if written and written[0] != "[" else Name.ANY_KEY
