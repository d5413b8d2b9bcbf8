"""Resolves C++'s names and calls. The C files of a mixed project are left to C's rules."""

from __future__ import annotations

from typing import Final

from brevi.graph.expressions import NOTHING, Call, FreeName, Member, Operation, Ref
from brevi.graph.facts import Kind
from brevi.graph.languages.c import names as c
from brevi.graph.languages.c import ops as c_ops
from brevi.graph.languages.c.library import has_function
from brevi.graph.languages.c.rules import CRules
from brevi.graph.languages.cpp import names, ops
from brevi.graph.languages.cpp.calls import Calls
from brevi.graph.languages.cpp.definitions import Definitions, MixedLinkage
from brevi.graph.languages.cpp.denotation import Denotations
from brevi.graph.languages.cpp.members import Classes
from brevi.graph.languages.cpp.operators import Operators
from brevi.graph.languages.cpp.overloads import Overloads
from brevi.graph.languages.cpp.qualifiers import functions_in
from brevi.graph.languages.cpp.scopes import Scopes
from brevi.graph.resolve.component import memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.rules import ResolvedCall
from brevi.graph.resolve.values import (
    EXTERNAL,
    UNKNOWN,
    Class,
    Deferred,
    External,
    Function,
    Module,
    Nominal,
    Symbol,
    Unit,
    Value,
    class_symbol,
)

_STREAMS: Final = ("stdin", "stdout", "stderr")
_PREDEFINED: Final = ("__FILE__", "__LINE__", "__func__", "__FUNCTION__", "__PRETTY_FUNCTION__")


def _is_c(unit: Unit) -> bool:
    return unit.facts.language == "c"


class CppRules(CRules):
    calling_a_class_creates = True
    new_initialises_fields = True
    operation_evidence = ops.EVIDENCE

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self.linkage = MixedLinkage(self.includes)
        self._types = types = Classes(evaluator)
        self._scopes = scopes = Scopes(evaluator, types, self)
        self._definitions = Definitions(evaluator, types, scopes, self.linkage)
        self._overloads = Overloads(evaluator, types, self._definitions, self.includes)
        self._calls = Calls(
            evaluator, types, scopes, self._overloads, self._definitions, self.includes
        )
        self._operators = Operators(evaluator, types, self._calls)
        self._denotations = Denotations(
            evaluator, types, scopes, self._overloads, self._definitions, self._calls, self.includes
        )

    # Names

    def free(self, unit: Unit, name: FreeName) -> Value:
        if _is_c(unit):
            return self._in_c(unit, name)
        text = name.name
        if text.startswith("("):
            text = text[1:-1]
        elif not unit.standard and (macro := self._macro((unit, text))) is not None:
            return macro
        found = self._scopes.find(unit, name.context, text)
        if found is None and not unit.standard:
            plain = names.TYPE.name(text)
            if plain != text:
                found = self._calls.macros.type_named(unit, name.context, plain)
            else:
                found = self.macro(unit, text, inactive=True)
        if found is None and text in _STREAMS:
            return self._types.pointer_to(self.values.make(External, "FILE"))
        if found is None and (text in _PREDEFINED or has_function(text)):
            known = self._scopes.member(unit, "std::", text)
            found = None if type(known) is External else known
        return found or self.values.make(External, names.TYPE.name(text))

    def _in_c(self, unit: Unit, name: FreeName) -> Value:
        """Resolve a name in C. A header that was parsed as C may still name a C++ class."""
        found = super().free(unit, name)
        if type(found) is External and unit.path.endswith(".h"):
            plain = name.name.removeprefix(c.tag(""))
            named = self._scopes.find(unit, NOTHING, names.TYPE.key(plain))
            return named if type(named) is Class else found
        return found

    @memoised(None)
    def _macro(self, key: tuple[Unit, str]) -> Value | None:
        return self.macro(key[0], key[1])

    def constant(self, unit: Unit, macro: Symbol) -> Value:
        return UNKNOWN if _is_c(unit) else self._calls.macros.constant(macro)

    @memoised(None)
    def builtin(self, name: str) -> Symbol | None:
        library = self.evaluator.standard("library")
        found = self.files.provided_by(library, names.name_key("std::", name)) if library else []
        return found[0] if found else None

    def member_in_context(self, unit: Unit, member: Member) -> Value:
        receiver, context = (
            self.evaluator.value(unit, member.receiver),
            unit.expressions[member.context],
        )
        mark = context.name if type(context) is Operation else None
        if mark == ops.DOT:
            return self._types.member(receiver, member.name)
        if mark == ops.ARROW:
            return self._types.member(self._calls.arrow(receiver), member.name)
        owner = self._types.named(receiver)
        if type(owner) is Module:
            return self._scopes.member(unit, owner.head[0], member.name)
        return self._types.nested(owner, member.name)

    # What a name denotes

    def declaration(self, unit: Unit, ref: Ref) -> Value:
        if _is_c(unit):
            return super().declaration(unit, ref)
        return self.without_typedef(self._denotations.of(unit, ref))

    def redeclared(self, prototype: Symbol) -> Value:
        if _is_c(prototype.unit) and (found := super().redeclared(prototype)) is not EXTERNAL:
            return found
        return self._denotations.redeclared(prototype)

    def may_be_macro(self, name: str) -> bool:
        return super().may_be_macro(names.TYPE.name(name))

    def macro_named(self, unit: Unit, name: str) -> Value | None:
        return super().macro_named(unit, names.TYPE.name(name))

    def is_called(self, unit: Unit, name: FreeName) -> bool:
        return not _is_c(unit) or super().is_called(unit, name)

    def is_declared(self, unit: Unit, name: FreeName) -> bool:
        if _is_c(unit):
            return super().is_declared(unit, name)
        return self._scopes.find(unit, name.context, name.name) is not None

    # Types

    def captured(self, symbol: Symbol) -> tuple[Nominal, ...]:
        variables = self.evaluator.generics.enclosing_parameters(symbol)
        return tuple(
            [each for each in variables if each.head.declaration.kind == Kind.TYPE_PARAMETER]
        )

    def primary(self, fragment: Symbol) -> Symbol:
        if fragment.declaration.kind in Kind.FUNCTIONS:
            return self._definitions.of_function(fragment.unit, fragment) or fragment
        if _is_c(fragment.unit) or not fragment.declaration.flags & c.PROTOTYPE:
            return fragment
        return self._definitions.of_class(fragment) or fragment

    def compute(self, pending: Deferred) -> Value:
        return self._types.computed(pending)

    def evaluate_operation(self, unit: Unit, operation: Operation) -> Value:
        name, evaluator = operation.name, self.evaluator
        if _is_c(unit) or name == c_ops.EXPAND:
            return super().evaluate_operation(unit, operation)
        if not operation.operands:
            return self._scopes.namespace("") if name == ops.GLOBAL else UNKNOWN
        subject = operation.operands[0]
        if name == ops.QUALIFY:
            return self._types.wrap(operation.detail, evaluator.value(unit, subject))
        if name == ops.OWN_TYPE:
            symbol = class_symbol(evaluator.value(unit, subject))
            return evaluator.generics.generic_instance(symbol) if symbol else UNKNOWN
        if name == ops.IF_WRAPPED:
            wrapper = self._types.plain(evaluator.value(unit, operation.operands[1]))
            cls = evaluator.value(unit, subject)
            held = [self._types.plain(each).head for each in wrapper.parts]
            return cls if self._types.named(cls).head in held else UNKNOWN
        if name == ops.THIS:
            scope = self._scopes.scope((unit, subject))
            this = scope.classes[0] if scope.classes else UNKNOWN
            return self._types.pointer_to(self._types.qualified(this, scope.is_const))
        if name == ops.REFER:
            functions = self._overloads.distinct(functions_in(evaluator.value(unit, subject)))
            return self._calls.defined(unit, functions[0]) if len(functions) == 1 else UNKNOWN
        return self._operators.evaluate_operation(unit, operation)

    # Calls

    def resolve_call(self, unit: Unit, call: Call, ref: int) -> ResolvedCall | None:
        if not _is_c(unit):
            return self._calls.outcome((unit, ref))
        callee = self.evaluator.value(unit, call.callee)
        # In C, what looks like a call of a type is a cast, which creates nothing.
        return ResolvedCall(EXTERNAL, callee.parts[0]) if type(callee) is Class else None

    def overrides(self, method: Value, base: Value) -> bool:
        if type(method) is not Function or type(base) is not Function or method.head is base.head:
            return False
        return self._definitions.same_signature(method, base) is not False and self._is_virtual(
            base
        )

    def _is_virtual(self, method: Function) -> bool:
        """A method that overrides a virtual one is virtual, whether it says so or not."""
        symbol = method.head
        if names.VIRTUAL in symbol.declaration.modifiers:
            return True
        for ancestor, _ in self.evaluator.hierarchy.mro(symbol.owner).ancestors[1:]:
            for each in functions_in(self._types.own(ancestor, symbol.declaration.name)):
                is_virtual = names.VIRTUAL in each.head.declaration.modifiers
                if is_virtual and self._definitions.same_signature(method, each) is not False:
                    return True
        return False

    def is_visible(self, symbol: Symbol, unit: Unit) -> bool:
        return symbol.declaration.kind != Kind.CONSTRUCTOR


RULES: Final = CppRules
