"""C's rules of binding."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import Declared, Free, Operation
from brevi.graph.facts import Kind
from brevi.graph.languages.c import names
from brevi.graph.languages.c.includes import Includes
from brevi.graph.languages.c.linkage import Linkage
from brevi.graph.resolve.part import remembered
from brevi.graph.resolve.rules import Rules
from brevi.graph.resolve.values import EXTERNAL, UNKNOWN, External, Module, Symbol, Unit, Value

if TYPE_CHECKING:
    from brevi.graph.resolve.evaluator import Evaluator


class CRules(Rules):
    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self.includes = Includes(evaluator)
        self.linkage = Linkage(self.includes)

    def module(self, unit: Unit, specifier: str) -> Value:
        path = self.includes.find((unit.folder, specifier))
        return self.values.make(Module, (path,)) if path else EXTERNAL

    def module_files(self, module: Value) -> Sequence[str]:
        return [module.head[0]]

    def module_member(self, module: Value, name: str) -> Value | None:
        return None

    def builtin(self, name: str) -> Symbol | None:
        return None

    def free(self, unit: Unit, name: Free) -> Value:
        text = name.name
        if text.startswith("("):
            return self.file_scope(unit, text[1:-1]) or EXTERNAL
        return (
            self.macro(unit, text)
            or self.file_scope(unit, text)
            or self.macro(unit, text, dormant=True)
            or self.undeclared(unit, text)
        )

    def operate(self, unit: Unit, operation: Operation) -> Value:
        operand = unit.expressions[operation.operands[0]]
        if operation.name == "expand" and type(operand) is Declared:
            return self._expansion((unit, unit.symbol(operand.declaration)))
        return UNKNOWN

    # Macros

    def macro(self, unit: Unit, name: str, *, dormant: bool = False) -> Value | None:
        """What a macro from a header makes of a name. A file's own are bound by its lowering."""
        for symbol in self.includes.visible(unit, names.macro_key(name)):
            if dormant or (symbol.unit is not unit and not self.includes.is_dormant(unit, symbol)):
                return self._expansion((unit, symbol))
        return None

    @remembered(UNKNOWN)
    def _expansion(self, key: tuple[Unit, Symbol]) -> Value:
        """A macro that is only another name stands for what that name means where it is used."""
        unit, macro = key
        alias = macro.unit.expressions[macro.declaration.value]
        if type(alias) is not Free:
            is_object = macro.declaration.flags & names.OBJECT_LIKE
            return UNKNOWN if is_object else self.evaluator.declared(macro)
        if alias.name == macro.declaration.name:
            return self.file_scope(unit, alias.name) or EXTERNAL
        for own in self.includes.offered_by(unit, names.macro_key(alias.name)):
            if not own.declaration.flags & names.DORMANT:
                return self._expansion((unit, own))
        return self.free(unit, alias)

    # Declarations

    def file_scope(self, unit: Unit, name: str) -> Value | None:
        """What a name means that a file or one of its C headers declares."""
        seen = self.includes.visible(unit, names.name_key(name))
        if not seen:
            return None
        seen = [each for each in seen if not self.includes.is_dormant(unit, each)] or seen
        for symbol in seen:
            if not symbol.declaration.flags & names.PROTOTYPE:
                return self.evaluator.declared(symbol)
        prototype = seen[-1]
        if prototype.declaration.flags & names.INTERNAL:
            return self.evaluator.declared(prototype) if prototype.declaration.id else UNKNOWN
        if definitions := self.linkage.definitions(name):
            found = self.linkage.choose(unit, prototype, definitions)
            return self.evaluator.declared(found) if found else UNKNOWN
        return self.evaluator.declared(prototype) if prototype.declaration.id else EXTERNAL

    def undeclared(self, unit: Unit, name: str) -> Value:
        """A name with no declaration in sight. The linker needs none, but a library may have it."""
        definitions = self.linkage.definitions(name)
        if definitions and definitions[0].declaration.kind == Kind.FUNCTION:
            return UNKNOWN
        return self.values.make(External, name)


RULES: Final = CRules
