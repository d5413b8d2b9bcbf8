"""PHP's rules for resolving names, types and members."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brevi.graph.expressions import FreeName, Import, Member, Operation, Ref
from brevi.graph.facts import Flag, Kind
from brevi.graph.languages.php import names, ops
from brevi.graph.languages.php.globals import Globals
from brevi.graph.languages.php.inheritance import Inheritance
from brevi.graph.languages.php.operations import Operations
from brevi.graph.languages.php.summariser import PhpSummariser
from brevi.graph.resolve.component import memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.hierarchy import Ancestor
from brevi.graph.resolve.rules import Rules
from brevi.graph.resolve.values import (
    EXTERNAL,
    UNKNOWN,
    External,
    Function,
    Instance,
    Symbol,
    Unit,
    Value,
    class_symbol,
    is_nominal,
)


class PhpRules(Rules):
    constructors = (names.CONSTRUCTOR,)
    call_member = names.INVOKE
    overridable_variables = (Kind.PROPERTY, Kind.FIELD)
    summariser = PhpSummariser
    tuple_type = names.LIST
    modules_are_files = True
    operation_evidence = ops.EVIDENCE
    markers = (
        "ArrayAccess",
        "BackedEnum",
        "Iterator",
        "IteratorAggregate",
        "Traversable",
        "Countable",
        "JsonSerializable",
        "Stringable",
    )

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self._globals = Globals(evaluator)
        self._inheritance = Inheritance(evaluator)
        self._operations = Operations(evaluator, self._inheritance)
        self._frameworks = evaluator.frameworks_with("php", "added_member")

    # Names

    def module(self, unit: Unit, specifier: str) -> Value:
        return self._globals.find(unit, specifier)

    def missing_name(self, unit: Unit, ref: Ref, node: Import) -> str:
        sort, _, name = node.module.partition(" ")
        if sort == names.FILE or type(self.module(unit, node.module)) is not External:
            return ""
        is_own = "." in name and self.files.providers(names.vendor_key(name))
        return name.rpartition(".")[2] if is_own else ""

    def free(self, unit: Unit, name: FreeName) -> Value:
        return self._globals.find(unit, name.name)

    @memoised(None)
    def builtin(self, name: str) -> Symbol | None:
        return class_symbol(self._globals.standard(names.global_key(names.CLASS, name)))

    def evaluate_operation(self, unit: Unit, operation: Operation) -> Value:
        return self._operations.evaluate(unit, operation)

    # Members

    def order(self, lines: list[list[Ancestor]]) -> list[Ancestor]:
        """An interface that is named twice keeps the arguments that it was given."""
        given = {
            each.instance.head: each
            for line in lines
            for each in line
            if any([part is not UNKNOWN for part in each.instance.parts])
        }
        return [given.get(each.instance.head, each) for each in super().order(lines)]

    def own_member(self, symbol: Symbol, name: str) -> Value | None:
        return self._inheritance.own(symbol, name)

    def own_member_names(self, symbol: Symbol) -> Sequence[str]:
        return self._inheritance.member_names(symbol)

    def member_in_context(self, unit: Unit, member: Member) -> Value:
        """`parent::run()`, whose context is the parent."""
        receiver = self.evaluator.value(unit, member.receiver)
        assert is_nominal(receiver)
        parent = self.evaluator.concrete(unit, member.context)
        found = self._inheritance.through(parent, receiver.head, member.name)
        return found or self.evaluator.members.get(parent, member.name)

    def added_member(self, instance: Instance, name: str) -> Value | None:
        for framework in self._frameworks:
            if (member := framework.added_member(instance, name)) is not None:
                return member
        return None

    def missing_member(self, receiver: Value, name: str) -> Value | None:
        if isinstance(receiver, Function):
            return receiver if name == names.INVOKE else EXTERNAL
        inheritance = self._inheritance
        return inheritance.mixed_in(receiver, name) or inheritance.from_users(receiver, name)

    def is_visible(self, symbol: Symbol, unit: Unit) -> bool:
        """A private method is not overridden, unless it is a trait's."""
        is_private = symbol.declaration.flags & Flag.PRIVATE
        return not is_private or names.TRAIT in symbol.owner.declaration.modifiers


RULES: Final = PhpRules
