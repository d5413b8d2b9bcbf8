"""Evaluates calls, instance variables and block parameters.

Inside a method, `self` is a type variable. A call substitutes its receiver for that variable:

    class Base; def self.build = new; end         returns an instance of `self`
    Cart.build                                    so this is a Cart, if Cart < Base
"""

from __future__ import annotations

from brevi.graph.expressions import Literal, Member, Operation, Ref
from brevi.graph.facts import Flag
from brevi.graph.languages.ruby import core, names, ops
from brevi.graph.languages.ruby.dispatch import Dispatch, symbol_of
from brevi.graph.languages.ruby.library import Library
from brevi.graph.languages.ruby.parameters import Parameters
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import (
    EXTERNAL,
    NEVER,
    NULL,
    UNKNOWN,
    BoundSuper,
    Class,
    External,
    Function,
    Instance,
    Intersection,
    Symbol,
    Tuple,
    TypeVariable,
    Unit,
    Value,
    options,
)


def is_implicit(unit: Unit, member: Member) -> bool:
    marker = unit.expressions[member.context]
    return type(marker) is Literal and marker.text == "implicit"


class Operations(Component):
    def __init__(self, evaluator: Evaluator, dispatch: Dispatch) -> None:
        super().__init__(evaluator)
        self._dispatch = dispatch
        self._ancestry = dispatch.ancestry
        self._library = Library(evaluator)
        self._parameters = Parameters(evaluator, dispatch)
        self._frameworks = dispatch.frameworks

    def evaluate(self, unit: Unit, operation: Operation) -> Value:
        name, operands, detail = operation.name, operation.operands, operation.detail
        if name == ops.LIBRARY:
            return self.values.make(External, detail, self.evaluator.each(unit, operands))
        if name == ops.UNKNOWN:
            return UNKNOWN
        if name == ops.RECORD:
            keys = tuple(detail.split("\n"))
            return self._library.record(keys, self.evaluator.each(unit, operands))
        if name in (ops.RESULT, ops.NEW, ops.YIELDS, ops.SELF):
            return self._of_call(unit, operation)
        value = self.evaluator.value(unit, operands[0])
        if name == ops.FIELD:
            return self._field((self._variable_holder(unit, value), detail))
        if name == ops.ATTRIBUTE:
            return self._accessors(value, detail, unit) or EXTERNAL
        if name == ops.KEYWORD:
            return self._member_of_struct(value, detail, unit) or UNKNOWN
        if name == ops.YIELDED:
            return self._yielded(value, detail)
        if name == ops.PASSED:
            default = self.evaluator.value(unit, operands[1])
            if type(default) is Class:
                return default
            return self.values.union([self._parameters.passed(value, detail), default])
        if name == ops.ITERATE:
            return self._library.element(value)
        if name == ops.UNPACK:
            return self._library.item(value, int(detail))
        if name == ops.FILL:
            return self._library.filled(value, self.evaluator.value(unit, operands[1]), detail)
        if name == ops.ALIAS:
            return self._dispatch.method(value, detail, unit, False)
        return self.evaluator.value(unit, operands[1]) if value is UNKNOWN else value

    # Calls

    def _of_call(self, unit: Unit, operation: Operation) -> Value:
        member = unit.expressions[operation.operands[0]]
        if type(member) is not Member:
            return UNKNOWN
        name, implicit, dispatch = member.name, is_implicit(unit, member), self._dispatch
        found: list[Value] = []
        for option in options(self.evaluator.value(unit, member.receiver)):
            if option is NULL:
                continue
            receiver = dispatch.part_with(option, name) if type(option) is Intersection else option
            receiver = dispatch.answerer(receiver, name)
            methods = options(dispatch.method(receiver, name, unit, implicit))
            receiver = self._plain(dispatch.creator(receiver) if name == "new" else receiver)
            ask = self._of_block if operation.name in (ops.YIELDS, ops.SELF) else self._result
            found += [ask(unit, operation, receiver, name, method) for method in methods]
        return self.values.union(found)

    def _of_block(
        self, unit: Unit, call: Operation, receiver: Value, name: str, method: Value
    ) -> Value:
        """The `self` of a call's block, or the rows of arguments that the block is given."""
        if name == "new" and type(receiver) is Class and not _is_static(method):
            receiver = receiver.parts[0]
            method = self._dispatch.method(receiver, "initialize", unit, False)
        if call.name == ops.SELF:
            return self._block_self(receiver, method, self.evaluator.value(unit, call.operands[1]))
        if type(method) is Function:
            rows = self._ancestry.own_list(method.head, names.YIELDS)
            return self._with_receiver(self.values.union(rows), method, receiver)
        argument = self._optional(unit, call.operands[1])
        return self._library.yields(*self._core_call(receiver, name, unit), argument)

    def _plain(self, receiver: Value) -> Value:
        """The receiver itself, or `self` if the receiver is `super`."""
        if type(receiver) is Class and type(receiver.parts[0]) is BoundSuper:
            return self.values.class_of(receiver.parts[0].parts[0])
        return receiver.parts[0] if type(receiver) is BoundSuper else receiver

    def _optional(self, unit: Unit, ref: Ref) -> Value:
        if not ref:
            return NEVER
        value = self.evaluator.value(unit, ref)
        return UNKNOWN if value is NEVER or (type(value) is Tuple and not value.parts) else value

    def _result(
        self, unit: Unit, call: Operation, receiver: Value, name: str, method: Value
    ) -> Value:
        creates = name == "new" and type(receiver) is Class
        if type(method) is Function and (not creates or _is_static(method)):
            symbol: Symbol = method.head
            if (given := self._returned_from_caller(unit, call, symbol)) is not None:
                return given
            value = self._with_receiver(
                self.evaluator.value(symbol.unit, symbol.declaration.type), method, receiver
            )
            if not creates or value is not UNKNOWN:
                return value
        if receiver is UNKNOWN:
            return UNKNOWN
        if call.detail and (entry := self._library.entry(receiver, call.detail)) is not None:
            return entry
        if type(receiver) is Class:
            unseen = self._dispatch.chain(receiver.parts[0]).unseen if name == "instance" else []
            if creates or name == "allocate" or any([each.head == "Singleton" for each in unseen]):
                return receiver.parts[0]
        elif name == "class":
            return self.values.class_of(receiver) if symbol_of(receiver) else UNKNOWN
        elif name == "with" and any(
            [e.head == "Data" for e in self._dispatch.chain(receiver).unseen]
        ):
            return receiver
        block, argument = (
            self._optional(unit, call.operands[1]),
            self._optional(unit, call.operands[2]),
        )
        if name not in core.ITSELF:
            receiver, name = self._core_call(receiver, name, unit)
        return self._library.result(receiver, name, block, argument)

    def _returned_from_caller(self, unit: Unit, call: Operation, method: Symbol) -> Value | None:
        """What a method returns, where that is its block's value or comes from its argument."""
        _, block, argument = call.operands
        modifiers = method.declaration.modifiers
        if block and names.RETURNS_BLOCK_VALUE in modifiers:
            return self._optional(unit, block)
        if argument and names.RETURNS_ARGUMENT in modifiers:
            return self._optional(unit, argument)
        if argument and names.RETURNS_INSTANCE in modifiers:
            classes = options(self._optional(unit, argument))
            return self.values.union([c.parts[0] if type(c) is Class else UNKNOWN for c in classes])
        return None

    def _core_call(self, receiver: Value, name: str, unit: Unit) -> tuple[Value, str]:
        """The call on a core class that behaves like a call of a library's method."""
        for framework in self._frameworks:
            if (equivalent := framework.equivalent_call(receiver, name)) is not None:
                return equivalent
        return self._as_collection(receiver, unit), name

    def _as_collection(self, receiver: Value, unit: Unit) -> Value:
        """An `Enumerable` as an array of what its `each` yields."""
        if type(receiver) is not Instance and type(receiver) is not TypeVariable:
            return receiver
        if not any([each.head == "Enumerable" for each in self._dispatch.chain(receiver).unseen]):
            return receiver
        method = self._dispatch.method(receiver, "each", unit, False)
        rows = (
            self._ancestry.own_list(method.head, names.YIELDS) if type(method) is Function else []
        )
        item = self._yielded(self.values.union(rows), "0")
        return self._library.array(self._with_receiver(item, method, receiver))

    def _with_receiver(self, value: Value, method: Value, receiver: Value) -> Value:
        """A value from inside a method, with the receiver for its `self`."""
        if not value.variables:
            return value
        this = receiver.parts[0] if type(receiver) is Class and _is_static(method) else receiver
        return self.values.substitute(value, dict.fromkeys(value.variables, this))

    def _yielded(self, rows: Value, detail: str) -> Value:
        """A block's parameter. One array that is yielded is spread over several (`*`)."""
        position = int(detail.lstrip("*"))
        found: list[Value] = []
        for row in options(rows):
            if type(row) is not Tuple:
                found.append(UNKNOWN)
            elif len(row.parts) == 1 and detail[0] == "*":
                found.append(self._library.item(row.parts[0], position))
            elif position < len(row.parts):
                found.append(row.parts[position])
        return self.values.union(found)

    def _block_self(self, receiver: Value, method: Value, outer: Value) -> Value:
        """`self` in a block that is given to a method."""
        if type(method) is Function:
            selves = self.values.union(self._ancestry.own_list(method.head, names.BLOCK_SELF))
            changed = [each for each in options(selves) if each is not NULL]
            if changed:
                known = [each for each in changed if each is not UNKNOWN]
                return self._with_receiver(self.values.union(known or changed), method, receiver)
            if self.files.member(method.head, names.YIELDS):
                rows = self._ancestry.own_list(method.head, names.YIELDS)
                if any([type(row) is Tuple for row in rows]):
                    return outer
        if type(receiver) is Class and receiver is outer:
            # A class that keeps a block, as a route or a callback, may run it on an instance.
            return self.values.intersection([outer, outer.parts[0]])
        return outer

    # Variables

    def _variable_holder(self, unit: Unit, this: Value) -> Value:
        for framework in self._frameworks if this.head is unit.symbol(0) else ():
            if (holder := framework.injected(unit, names.VARIABLE_HOLDER)) is not None:
                return holder
        return this

    def _accessors(self, this: Value, name: str, unit: Unit) -> Value | None:
        if this is UNKNOWN:
            return UNKNOWN
        methods = [self._dispatch.method(this, each, unit, False) for each in (name, name + "=")]
        found = [
            each
            for each in methods
            if type(each) is Function and names.IS_ATTRIBUTE in each.head.declaration.modifiers
        ]
        return self.values.union(found) if found else None

    def _member_of_struct(self, cls: Value, name: str, unit: Unit) -> Value | None:
        bases = self._dispatch.chain(cls.parts[0]).unseen if type(cls) is Class else []
        is_struct = any([each.head in ("Struct", "Data") for each in bases])
        return self._accessors(cls.parts[0], name, unit) if is_struct else None

    @memoised(NEVER)
    def _field(self, key: tuple[Value, str]) -> Value:
        """The union of what the nearest ancestor that assigns to a variable assigns to it."""
        this, name = key
        for receiver in (this, *self._dispatch.hosts(this)):
            for symbol, side in self._dispatch.chain(receiver).tables:
                assigned = [
                    v for v in self._ancestry.listed(symbol, side.key(name)) if v is not NULL
                ]
                if not assigned:
                    continue
                value = self.values.union(assigned)
                if held := self._ancestry.listed(symbol, names.HELD.key(side.key(name))):
                    value = self._library.filled(value, self.values.union(held))
                return value
        return UNKNOWN


def _is_static(method: Value) -> bool:
    return type(method) is Function and bool(method.head.declaration.flags & Flag.STATIC)
