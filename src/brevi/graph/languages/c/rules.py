"""Resolves C's names.

A name is looked up as a macro, then as a declaration in the file or its includes, and then in the
files that include this one. A prototype leads on to its definition through `linkage.py`.
"""

from __future__ import annotations

from typing import Final

from brevi.graph.expressions import Declared, FreeName, Import, Member, NamedType, Operation, Ref
from brevi.graph.facts import Kind
from brevi.graph.languages.c import library, names, ops
from brevi.graph.languages.c.includes import Includes
from brevi.graph.languages.c.linkage import Linkage
from brevi.graph.resolve.component import memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.missing import ANY_NAME
from brevi.graph.resolve.rules import Rules
from brevi.graph.resolve.values import (
    EXTERNAL,
    NULL,
    UNKNOWN,
    Alias,
    Class,
    External,
    Function,
    Module,
    Symbol,
    Unit,
    Value,
)

_INCLUDER_LEVELS: Final = 3


class CRules(Rules):
    modules_are_files = True

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self.includes = Includes(evaluator)
        self.linkage = Linkage(self.includes)

    def module(self, unit: Unit, specifier: str) -> Value:
        path = self.includes.find((unit.folder, specifier))
        return self.values.make(Module, (path,)) if path else EXTERNAL

    def missing_name(self, unit: Unit, ref: Ref, node: Import) -> str:
        return ANY_NAME if self.includes.is_missing(unit.folder, node.module) else ""

    def free(self, unit: Unit, name: FreeName) -> Value:
        text, is_called = name.name.strip("()"), bool(name.context)
        if text != name.name:
            return self.file_scope(unit, text) or self.undeclared(unit, text, is_called=is_called)
        found = self._visible(unit, text)
        if found is None:
            found = self._in_includers(unit, text)
        elif (
            not is_called and type(found) is Function and found.head.declaration.kind == Kind.MACRO
        ):
            return self.file_scope(unit, text) or found
        return found or self.undeclared(unit, text, is_called=is_called)

    def _visible(self, unit: Unit, name: str) -> Value | None:
        return (
            self.macro(unit, name)
            or self.file_scope(unit, name)
            or self.macro(unit, name, inactive=True)
        )

    def _in_includers(self, unit: Unit, name: str) -> Value | None:
        """A header may rely on its includers' declarations, if they all give the same one."""
        providers = self.files.providers
        if not (providers(names.name_key(name)) or providers(names.macro_key(name))):
            return None
        level = [unit]
        for _ in range(_INCLUDER_LEVELS):
            level = [each for inner in level[:2] for each in self.includes.includers(inner)]
            found = {self._visible(each, name) for each in level} - {None}
            if found:
                return found.pop() if len(found) == 1 else UNKNOWN
        return None

    def evaluate_operation(self, unit: Unit, operation: Operation) -> Value:
        operand = unit.expressions[operation.operands[0]]
        if operation.name == ops.EXPAND and type(operand) is Declared:
            return self._expansion((unit, unit.symbol(operand.declaration)))
        if operation.name == ops.EXTERN and type(operand) is FreeName:
            name = operand.name
            return self.file_scope(unit, name) or self._linked(unit, name, None) or EXTERNAL
        if operation.name == ops.FIELDS and type(operand) is FreeName:
            return self._listed_fields(unit, operand.name)
        if operation.name == ops.POINTEE:
            held = self.evaluator.concrete(unit, operation.operands[0])
            if type(held) is Function:
                return self.values.in_variable(held)
        return UNKNOWN

    # What a name denotes

    def denotation(self, unit: Unit, ref: Ref) -> Value:
        node = unit.expressions[ref]
        if type(node) is Operation and node.name in (ops.EXPAND, ops.MACRO, ops.REDECLARES):
            operand = unit.expressions[node.operands[0]]
            if type(operand) is FreeName:
                return self.macro_named(unit, operand.name) or self.hidden_type(unit, operand)
            assert type(operand) is Declared
            symbol = unit.symbol(operand.declaration)
            is_macro = node.name == ops.EXPAND
            return self.evaluator.declared(symbol) if is_macro else self.redeclared(symbol)
        if type(node) is FreeName and (macro := self._replacing_macro(unit, node)):
            return macro
        if type(node) is Member and type(macro := self.macro_named(unit, node.name)) is Function:
            is_built = not self.includes.is_inactive(unit, macro.head)
            if is_built and names.OBJECT_LIKE in macro.head.declaration.modifiers:
                return macro  # as after `#define ev_flags callback.flags`
        return self.declaration(unit, ref)

    def declaration(self, unit: Unit, ref: Ref) -> Value:
        """What a name denotes where no macro replaces it."""
        node, value = unit.expressions[ref], self.evaluator.value(unit, ref)
        if type(value) is External and type(node) is FreeName:
            if node.name.startswith(names.tag("")):  # an opaque struct
                definitions = self.linkage.definitions(node.name)
                found = self.linkage.choose(unit, None, definitions)
                return self.evaluator.declared(found) if found else UNKNOWN
            # It may be a field's name that is given to a macro.
            return value if node.context or library.has_function(node.name) else UNKNOWN
        home = value.head.unit if type(node) is Member and type(value) is Alias else unit
        if not home.facts.platforms & unit.facts.platforms and home is not unit:
            return UNKNOWN  # It is the default build's, and this file is for another system.
        return self.without_typedef(value)

    def without_typedef(self, value: Value) -> Value:
        """In `typedef struct cart cart`, the alias is no symbol but leads to one."""
        if type(value) is not Class or type(value.parts[0]) is not Alias:
            return value
        alias: Symbol = value.parts[0].head
        named = alias.unit.expressions[alias.declaration.type]
        is_unnamed = not alias.declaration.id and alias.unit.facts.language == "c"
        if is_unnamed and alias.declaration.value:
            return self.evaluator.value(alias.unit, alias.declaration.value)
        if is_unnamed and type(named) is NamedType:
            return CRules.declaration(self, alias.unit, named.name)
        return value

    def hidden_type(self, unit: Unit, name: FreeName) -> Value:
        found = self.file_scope(unit, name.name)
        return self.without_typedef(found) if type(found) is Class else UNKNOWN

    def redeclared(self, prototype: Symbol) -> Value:
        """The definitions that a prototype is for. Each platform may have one."""
        unit, name = prototype.unit, prototype.declaration.name
        chosen = self.file_scope(unit, name) or UNKNOWN
        if chosen.head is prototype:
            return EXTERNAL
        is_shared = not prototype.declaration.flags & names.INTERNAL and unit.path.endswith(".h")
        others = self.linkage.definitions(name) if is_shared else []
        seeing = [each for each in others if self.includes.sees(each.unit, unit.path)]
        return self.values.union([chosen, *map(self.evaluator.declared, seeing)])

    def may_be_macro(self, name: str) -> bool:
        providers = self.files.providers
        return bool(providers(names.macro_key(name)) or providers(names.empty_macro_key(name)))

    def _replacing_macro(self, unit: Unit, name: FreeName) -> Value | None:
        """A macro in force wins. Any other counts only if nothing else has the name."""
        if not self.may_be_macro(name.name):
            return None
        macro = self._header_macro(unit, name.name)
        if macro and (
            self.is_called(unit, name) or names.OBJECT_LIKE in macro.declaration.modifiers
        ):
            return self.evaluator.declared(macro)
        return None if self.is_declared(unit, name) else self.macro_named(unit, name.name)

    def is_called(self, unit: Unit, name: FreeName) -> bool:
        return bool(name.context)

    def is_declared(self, unit: Unit, name: FreeName) -> bool:
        return self.file_scope(unit, name.name) is not None

    def macro_named(self, unit: Unit, name: str) -> Value | None:
        if not self.may_be_macro(name):
            return None
        level = [unit]
        for _ in range(_INCLUDER_LEVELS + 1):
            found = {self._likeliest_macro(each, name) for each in level}
            if symbols := [each for each in found if each is not None]:
                return self.evaluator.declared(symbols[0]) if len(symbols) == 1 else None
            level = [each for inner in level[:2] for each in self.includes.includers(inner)]
        return None

    def _likeliest_macro(self, unit: Unit, name: str) -> Symbol | None:
        keys = names.macro_key(name), names.empty_macro_key(name)
        seen = [each for key in keys for each in self.includes.visible(unit, key)]
        built = [each for each in seen if not self.includes.is_inactive(unit, each)]
        if not built and (library.has_function(name) or name in library.MACROS):
            return None  # a fallback for systems that lack it
        return (built or seen)[0] if seen else None

    # Macros

    def macro(self, unit: Unit, name: str, *, inactive: bool = False) -> Value | None:
        """The expansion of a header's macro. The front end has already bound the file's own."""
        symbol = self._header_macro(unit, name, inactive=inactive)
        return None if symbol is None else self._expansion((unit, symbol))

    def _header_macro(self, unit: Unit, name: str, *, inactive: bool = False) -> Symbol | None:
        for symbol in self.includes.visible(unit, names.macro_key(name)):
            if inactive or (
                symbol.unit is not unit and not self.includes.is_inactive(unit, symbol)
            ):
                return symbol
        return None

    @memoised(UNKNOWN)
    def _expansion(self, key: tuple[Unit, Symbol]) -> Value:
        """After `#define a b`, `a` means whatever `b` means at the place of use."""
        unit, macro = key
        alias = macro.unit.expressions[macro.declaration.value]
        if type(alias) is not FreeName:
            is_object = names.OBJECT_LIKE in macro.declaration.modifiers
            return self.constant(unit, macro) if is_object else self.evaluator.declared(macro)
        if alias.name == macro.declaration.name:
            return self.file_scope(unit, alias.name) or EXTERNAL
        for own in self.files.provided_by(unit, names.macro_key(alias.name)):
            if names.INACTIVE not in own.declaration.modifiers:
                return self._expansion((unit, own))
        if found := self._visible(unit, alias.name):
            return found
        # If `b` is declared nowhere, the macro has renamed the definition of `a` too.
        renamed = self.file_scope(unit, macro.declaration.name)
        if type(renamed) is Function and self.includes.is_built(renamed.head):
            return EXTERNAL if library.has_function(alias.name) else renamed
        return self.undeclared(unit, alias.name, is_called=True)

    def _listed_fields(self, unit: Unit, name: str) -> Value:
        """Each platform may define the macro. The default build's fields come first."""
        macros = self.includes.visible(unit, names.macro_key(name))
        macros.sort(key=lambda each: self.includes.is_inactive(unit, each))
        listing = [each for each in macros if each.declaration.type]
        found = [self.evaluator.value(each.unit, each.declaration.type) for each in listing]
        return self.values.intersection(found) if found else NULL

    def constant(self, unit: Unit, macro: Symbol) -> Value:
        """The value of an object-like macro whose body is more than a name."""
        return UNKNOWN

    # Declarations

    def file_scope(self, unit: Unit, name: str) -> Value | None:
        """The declaration of a name in a file or in one of its C headers."""
        seen = self.includes.visible(unit, names.name_key(name))
        if not seen:
            return None
        likely = [each for each in seen if not self.includes.is_inactive(unit, each)]
        if not likely and library.has_function(name):
            return EXTERNAL  # a fallback for systems that lack the function
        likely = likely or seen
        for symbol in likely:
            if not self._is_prototype(symbol):
                return self.evaluator.declared(symbol)
        # A prototype in a header is the best clue to where the definition is.
        prototypes = sorted(likely, key=lambda each: (not each.declaration.id, each.unit is unit))
        prototype = prototypes[0]
        if not prototype.declaration.flags & names.INTERNAL and (
            linked := self._linked(unit, name, prototype)
        ):
            return linked
        defined = [each for each in seen if not self._is_prototype(each)]
        if defined or prototype.declaration.id:
            return self.evaluator.declared(defined[0] if defined else prototype)
        return EXTERNAL

    def _is_prototype(self, symbol: Symbol) -> bool:
        declaration = symbol.declaration
        if declaration.kind == Kind.VARIABLE and declaration.bases:
            named = self.evaluator.value(symbol.unit, declaration.bases[0])
            if type(named) is Class and type(named.parts[0]) is Alias:
                alias: Symbol = named.parts[0].head
                if names.FUNCTION_TYPE in alias.declaration.modifiers:
                    return True
        return bool(declaration.flags & names.PROTOTYPE)

    def _linked(self, unit: Unit, name: str, prototype: Symbol | None) -> Value | None:
        definitions = [
            each for each in self.linkage.definitions(name) if not self._is_prototype(each)
        ]
        if not definitions:
            return None
        found = self.linkage.choose(unit, prototype, definitions)
        return self.evaluator.declared(found) if found else UNKNOWN

    def undeclared(self, unit: Unit, name: str, *, is_called: bool = False) -> Value:
        """Resolve a name with no visible declaration.

        C allows a call of it, and the linker finds the definition unless a library has one. A
        struct that a header only declares may be defined by a file that includes the header.
        """
        definitions = self.linkage.definitions(name)
        if name.startswith(names.tag("")):
            inside = [each for each in definitions if self.includes.sees(each.unit, unit.path)]
            if len(inside) == 1:
                return self.evaluator.declared(inside[0])
        elif is_called and definitions and not library.has_function(name):
            if self.includes.has_unknown_header(unit):
                return UNKNOWN
            functions = [each for each in definitions if each.declaration.kind == Kind.FUNCTION]
            found = self.linkage.choose(unit, None, functions)
            if found and not self.includes.is_built(found):
                return EXTERNAL
            return self.evaluator.declared(found) if found else UNKNOWN
        return self.values.make(External, name)


RULES: Final = CRules
