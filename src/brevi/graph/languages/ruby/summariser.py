"""Says how Ruby's calls, blocks and instance variables hold values, for `graph/flow/`.

Where resolution knows the whole type of an expression, that type is its term. A call passes its
arguments at a site of its own. What a method yields goes into slots of the method, from which the
parameters of each block take it:

    def each_line = yield(line)        sends `line` to the slot `<yields>0` of each_line
    cart.each_line { |line| ... }      reads that slot of whatever `cart.each_line` is
"""

from __future__ import annotations

from typing import Final

from brevi.graph import expressions as ex
from brevi.graph.facts import Kind, Site, Use
from brevi.graph.flow import atoms
from brevi.graph.flow.atoms import Atom
from brevi.graph.flow.summary import EMPTY, Key, Name, Op, Shape
from brevi.graph.languages.ruby import core, names, ops
from brevi.graph.languages.ruby.dispatch import Dispatch
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.outcome import Outcome
from brevi.graph.resolve.summariser import Summariser
from brevi.graph.resolve.values import (
    UNKNOWN,
    Class,
    External,
    Function,
    Symbol,
    Tuple,
    Unit,
    Value,
    options,
)

_COLLECTIONS: Final = ("Array", "Hash", "Set")
_YIELD_ITEMS: Final = core.VISITS | core.MAPS | core.SOME | core.ONE | {"each_pair", "each_value"}
_MOST_YIELDED: Final = 4


class RubySummariser(Summariser):
    def __init__(self, evaluator: Evaluator, unit: Unit, dispatch: Dispatch) -> None:
        super().__init__(evaluator, unit)
        self._dispatch = dispatch

    # Values

    def takes_values(self, symbol: Symbol) -> bool:
        return symbol.declaration.kind != Kind.VARIABLE

    def of_name(self, value: Value) -> Key:
        """A constant evaluates to what it holds, which may be a collection."""
        return self.union(
            [
                self.of_type(each)
                if _is_collection(each)
                else super(RubySummariser, self).of_name(each)
                for each in options(value)
            ]
        )

    def term_of_type(self, value: Value, depth: int) -> Key:
        keys: list[Key] = []
        for each in options(value):
            if type(each) is External and each.head in _COLLECTIONS and each.parts:
                keys.append(self.sequence(self.of_type(each.parts[-1], depth + 1)))
            else:
                keys.append(super().term_of_type(each, depth))
        return self.union(keys)

    def term_of(self, ref: ex.Ref) -> Key:
        node = self.unit.expressions[ref]
        if type(node) is ex.Annotated:
            return self.lower(node.value)
        if type(node) is not ex.Member or node.name.startswith("::"):
            return (
                self.of_name(self.value(ref)) if type(node) is ex.Member else super().term_of(ref)
            )
        method = self.value(ref)
        is_top_level = type(method) is Function and method.head.declaration.kind == Kind.FUNCTION
        if type(method) is External and "*" not in node.name:
            return EMPTY
        found = EMPTY if is_top_level else self.member(self.lower(node.receiver), node.name)
        if node.name != "new":
            return found or self.of_name(method)
        return self.union([found, self.lower(node.receiver)])

    def operation(self, node: ex.Operation, ref: ex.Ref) -> Key:
        name, operands = node.name, node.operands
        if name == ops.PASSED and len(operands) > 2:
            return self.union([self.lower(each) for each in operands[1:]])
        if name == ops.FIELD:
            return self.member(self.lower(operands[0]), node.detail)
        if name == ops.RECORD:
            entries = zip(node.detail.split("\n"), map(self.lower, operands), strict=True)
            return self.frozen(atoms.MAPPING, list(entries))
        if name == ops.LIBRARY:
            items = operands if node.detail in _COLLECTIONS else ()
            return self.sequence(self.union([self.lower(each) for each in items]))
        value = self.value(ref)
        if not _is_open(value):
            return self.of_name(value) if name == ops.NEW else self.of_type(value)
        return self._applied(node) or self.of_type(value)

    def _applied(self, node: ex.Operation) -> Key:
        name, first, last = node.name, node.operands[:1], node.operands[-1:]
        if name == ops.RESULT or name == ops.NEW:
            return self._result_of(node)
        if name == ops.YIELDED:
            return self._yielded(first[0], node.detail)
        if name == ops.ITERATE:
            return self.item(self.lower(first[0]))
        if name == ops.UNPACK:
            return self.item(self.lower(first[0]), node.detail)
        if name == ops.FILL:
            added = self.frozen(
                atoms.SEQUENCE, [(node.detail or Name.ANY_KEY, self.lower(last[0]))]
            )
            return self.union([self.lower(first[0]), added])
        return self.lower(last[0]) if name == ops.ASSIGN else EMPTY

    def _result_of(self, call: ex.Operation) -> Key:
        callee, block, argument = call.operands
        member, method = self.unit.expressions[callee], self.value(callee)
        if type(member) is not ex.Member:
            return EMPTY
        modifiers = method.head.declaration.modifiers if type(method) is Function else ()
        if names.RETURNS_BLOCK_VALUE in modifiers:
            return self.lower(block)
        if names.RETURNS_ARGUMENT in modifiers:
            return self.lower(argument)
        if names.RETURNS_INSTANCE in modifiers:
            return self.add(Op.INSTANCE_OF, self.lower(argument))
        receiver = self.lower(member.receiver)
        if member.name == "new":
            return self.add(Op.INSTANCE_OF, receiver)
        result = self.apply(self.lower(callee), receiver=receiver)
        if type(method) is Function:
            return result
        return self.union([result, self._core_result(receiver, member.name, block, call.detail)])

    def _core_result(self, receiver: Key, name: str, block: ex.Ref, key: str) -> Key:
        if name in core.ITSELF:
            return receiver
        if name == "class":
            return self.add(Op.CLASS_OF, receiver)
        if name in core.MAPS:
            return self.sequence(self.lower(block))
        if name in core.ONE or name in core.INDEXES:
            return self.item(receiver, key or Name.ANY_KEY)
        is_subset = name in core.SOME or name in core.SAME_HASH or name == "values"
        return self.sequence(self.item(receiver)) if is_subset else EMPTY

    def _yielded(self, rows: ex.Ref, detail: str) -> Key:
        """A block's parameter. With several (`*`), an item is spread or a hash gives its value."""
        call = self.unit.expressions[rows]
        member = self.unit.expressions[call.operands[0]] if type(call) is ex.Operation else call
        if type(call) is not ex.Operation or type(member) is not ex.Member:
            return EMPTY
        position, method = detail.lstrip("*"), call.operands[0]
        found = [self.member(self.lower(method), names.YIELDS + position)]
        if member.name in ("tap", "then") and position == "0":
            found.append(self.lower(member.receiver))
        elif member.name in _YIELD_ITEMS and type(self.value(method)) is not Function:
            item = self.item(self.lower(member.receiver))
            place = "0" if "_with_" in member.name or position == detail else "1"
            found += [item if position == place else EMPTY, self.item(item, position)]
        return self.union(found)

    # Sites

    def call_site(self, site: Site, call: ex.Call, outcome: Outcome | None) -> None:
        if site.use == Use.FLOW and any([self.lower(each) for each in call.arguments]):
            arguments = [self.lower(each) for each in call.arguments]
            self.apply(self.lower(call.callee), arguments, call.labels)
        if site.role and (outcome is None or self.is_unsettled(self.value(call.callee))):
            known = [target for _, target, _ in outcome.targets] if outcome else []
            self.add_site(site, self.lower(call.callee), (), known)

    # Declarations

    def declarations(self) -> None:
        super().declarations()
        for index, declaration in enumerate(self.unit.facts.declarations):
            symbol = self.unit.symbol(index)
            if declaration.kind in Kind.CLASSES:
                self._add_fields(symbol)
            elif declaration.kind in Kind.FUNCTIONS and declaration.members:
                self._add_yields(symbol)
            self.close_cycles()

    def _add_fields(self, body: Symbol) -> None:
        files, cls = self.evaluator.files, self.owner(self.evaluator.rules.primary(body))
        for name in files.member_names(body):
            if "@" in name:
                values = self.union([self.lower(each) for each in files.listed(body, name)])
                given = self.sequence(values) if names.HELD.has(name) else values
                self.send(self.field_of(cls, _variable(name)), Name.VALUE, given)

    def _add_yields(self, method: Symbol) -> None:
        for ref in self.evaluator.files.listed(method, names.YIELDS):
            row = self.unit.expressions[ref]
            if type(row) is ex.TupleOf:
                values = [self.lower(each) for each in row.items]
            else:  # The method passes its block on.
                values = [self._yielded(ref, str(each)) for each in range(_MOST_YIELDED)]
            for position, value in enumerate(values):
                self.send(self.owner(method), f"{names.YIELDS}{position}", value)

    def add_shape(self, cls: Symbol) -> None:
        ancestry, fragments = self._dispatch.ancestry, self.evaluator.fragments
        if self.evaluator.rules.primary(cls) is not cls:
            return
        owner = self.owner(cls)
        members: dict[str, tuple[Atom, ...]] = {}
        for module, side in reversed(ancestry.of_class(cls).tables):
            if side is names.INSTANCE:  # It comes from `extend`.
                methods = self._methods(module).items()
                members.update({names.SINGLETON.key(name): found for name, found in methods})
        members.update(self._methods(cls))
        for name in map(_variable, fragments.member_names(cls)):
            if "@" in name:
                members[name] = (self.field_of(owner, name) | atoms.FIELD,)
        self.special_members(cls, members)
        chain = ancestry.of_instance(cls)
        ancestors = dict.fromkeys([owner, *[self.owner(each) for each, _ in chain.tables]])
        own = [m.head for m in self._dispatch.defined(cls, "initialize") if type(m) is Function]
        self.summary.records[owner] = Shape(
            (own[0] if own else cls).declaration.id,
            tuple(ancestors),
            members,
            static_prefix=names.SINGLETON.prefix,
        )

    def _methods(self, cls: Symbol) -> dict[str, tuple[Atom, ...]]:
        found: dict[str, tuple[Atom, ...]] = {}
        for name in self.evaluator.rules.own_member_names(cls):
            versions = [m for each in self._dispatch.defined(cls, name)[:1] for m in options(each)]
            if methods := [self.member_atom(each) for each in versions if type(each) is Function]:
                found[name] = tuple(methods)
        return found


def _variable(key: str) -> str:
    """The instance variable that one of a class's lists is about."""
    return names.WRITTEN.name(names.HELD.name(key))


def _is_collection(value: Value) -> bool:
    return type(value) is Tuple or (type(value) is External and value.head in _COLLECTIONS)


def _is_open(value: Value) -> bool:
    """Whether a type leaves open what a value is, or what a collection holds."""
    for each in options(value):
        if each is UNKNOWN or (type(each) is Class and each.parts[0] is UNKNOWN):
            return True
        if _is_collection(each) and (not each.parts or any(map(_is_open, each.parts[-2:]))):
            return True
    return False
