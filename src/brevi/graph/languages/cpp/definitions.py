"""Finds the definition of a function or a class from its declaration."""

from __future__ import annotations

from brevi.graph.expressions import Operation
from brevi.graph.facts import Declaration, Flag, Kind
from brevi.graph.languages.c import names as c
from brevi.graph.languages.c.linkage import Linkage
from brevi.graph.languages.cpp import names
from brevi.graph.languages.cpp.members import Classes
from brevi.graph.languages.cpp.scopes import SOURCES, Scopes, namespace_of
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import Function, Module, Symbol, Unit, Value


def is_member(function: Symbol) -> bool:
    in_class = function.owner.declaration.kind in Kind.CLASSES
    return in_class and names.FRIEND not in function.declaration.modifiers


def is_special(function: Symbol) -> bool:
    return names.SPECIALIZATION in function.declaration.modifiers


class MixedLinkage(Linkage):
    def definitions(self, name: str) -> list[Symbol]:
        """C can link only with the C++ functions that are declared `extern "C"` somewhere."""
        return [each for each in super().definitions(name) if self._has_c_linkage(each)]

    def _has_c_linkage(self, symbol: Symbol) -> bool:
        declaration, unit = symbol.declaration, symbol.unit
        if unit.facts.language == "c" or names.C_LINKAGE in declaration.modifiers:
            return True
        if self.includes.visible(unit, c.name_key(declaration.name)):
            return True
        prototypes = self.includes.visible(unit, names.name_key("", declaration.name))
        return any([names.C_LINKAGE in each.declaration.modifiers for each in prototypes])


class Definitions(Component):
    def __init__(
        self, evaluator: Evaluator, classes: Classes, scopes: Scopes, linkage: Linkage
    ) -> None:
        super().__init__(evaluator)
        self._classes = classes
        self._scopes = scopes
        self._linkage = linkage

    def of_function(self, unit: Unit, function: Symbol) -> Symbol | None:
        """The body that a file's call runs, or None if only the build system could say."""
        if not function.declaration.flags & c.PROTOTYPE or function.unit.standard:
            return function
        found = self._bodies(function)
        if function.declaration.flags & c.INTERNAL:
            found = tuple(
                [each for each in found if each.unit is unit or each.unit is function.unit]
            )
        return self._linkage.choose(unit, function, found) if found else function

    @memoised(())
    def _bodies(self, prototype: Symbol) -> tuple[Symbol, ...]:
        declaration = prototype.declaration
        if prototype.unit.facts.language == "c":
            return ()
        found = [
            each
            for each in (self._of_member if is_member(prototype) else self._in_namespace)(prototype)
            if each.declaration.kind in Kind.FUNCTIONS
        ]
        if names.C_LINKAGE in declaration.modifiers:
            return tuple(self._linkage.definitions(declaration.name) or found)
        fits = [
            (each, self.same_signature(self._function(prototype), self._function(each)))
            for each in found
        ]
        fits = [each for each in fits if self.same_conditions(prototype, each[0])] or fits
        exact = [each for each, fit in fits if fit]
        likely = exact or [each for each, fit in fits if fit is None]
        if not exact and len({each.unit for each in likely}) < len(likely):
            spelled = [each.name for each in declaration.parameters]
            likely = [
                each
                for each in likely
                if [it.name for it in each.declaration.parameters] == spelled
            ] or likely
        return tuple(likely)

    @memoised(())
    def specializations(self, template: Symbol) -> tuple[Symbol, ...]:
        """Every `template <>` declaration with a function's name."""
        if is_member(template):
            found = self._of_member(template)
        else:
            key = namespace_of(template), template.declaration.name
            found = [*self._scopes.declared(key), *self._in_namespace(template)]
        return tuple([each for each in dict.fromkeys(found) if is_special(each)])

    def _function(self, symbol: Symbol) -> Function:
        return self.values.make(Function, symbol, self.evaluator.rules.captured(symbol))

    def _of_member(self, member: Symbol) -> list[Symbol]:
        owner = member.owner
        key = names.definition_key(owner.declaration.name, member.declaration.name)
        return [each for each in self.files.provided(key) if self.qualifier(each).head is owner]

    def qualifier(self, definition: Symbol) -> Value:
        """The class or the namespace that a definition's name is qualified by."""
        declaration = definition.declaration
        ref = declaration.value if declaration.kind in Kind.CLASSES else declaration.bases[0]
        scope = self._scopes.scope((definition.unit, ref))
        return scope.classes[0] if scope.classes else self._scopes.namespace(scope.namespace)

    def _in_namespace(self, symbol: Symbol) -> list[Symbol]:
        name, namespace = symbol.declaration.name, namespace_of(symbol)
        is_internal = symbol.declaration.flags & c.INTERNAL
        found = [
            each
            for each in self._scopes.declared((namespace, name))
            if not each.declaration.flags & c.PROTOTYPE
            and (is_internal or each.unit is symbol.unit or not each.declaration.flags & c.INTERNAL)
        ]
        spellings = self._scopes.synonyms(namespace)
        for step in dict.fromkeys([step for each in spellings for step in each.split("::")[:-1]]):
            for each in self.files.provided(names.definition_key(step, name)):
                qualifier = self.qualifier(each)
                if type(qualifier) is Module and self._scopes.holds(qualifier.head[0], namespace):
                    found.append(each)
        return found

    def same_conditions(self, one: Symbol, other: Symbol) -> bool:
        """Whether two templates' constraints have the same text."""
        return self._conditions(one) == self._conditions(other)

    def _conditions(self, function: Symbol) -> str:
        if names.CONSTRAINED not in function.declaration.modifiers:
            return ""
        node = function.unit.expressions[self.files.member(function, names.REQUIRES) or 0]
        return node.detail if type(node) is Operation else ""

    def same_shape(self, ours: Declaration, theirs: Declaration) -> bool:
        differs = {*ours.modifiers} ^ {*theirs.modifiers}
        differs &= {names.CONST_METHOD, names.ON_RVALUE}
        return len(ours.parameters) == len(theirs.parameters) and not differs

    def same_signature(self, one: Function, other: Function) -> bool | None:
        ours, theirs = one.head.declaration, other.head.declaration
        if not self.same_shape(ours, theirs):
            return False
        value = self.evaluator.value
        if value(one.head.unit, ours.value) is not value(other.head.unit, theirs.value):
            return False  # specializations for different arguments
        classes, formal_type = self._classes, self.evaluator.overloads.formal_type
        verdict: bool | None = True
        for left, right in zip(ours.parameters, theirs.parameters, strict=True):
            a, b = classes.peel(formal_type(one, left)), classes.peel(formal_type(other, right))
            if a.reference != b.reference or (a.reference and a.is_const != b.is_const):
                return False
            same = classes.same_type(a.type, b.type) if left.type or right.type else True
            if same is False:
                return False
            verdict = verdict and same
        return verdict

    def of_variable(self, unit: Unit, variable: Symbol) -> Symbol:
        """The definition of an `extern` variable or a static field, or else the variable itself."""
        declaration = variable.declaration
        if declaration.flags & c.PROTOTYPE:
            found = self._in_namespace(variable)
        elif declaration.flags & Flag.STATIC and is_member(variable):
            found = self._of_member(variable)
        else:
            return variable
        found = [each for each in found if each.declaration.kind == declaration.kind]
        return self._linkage.choose(unit, variable, found) or variable

    @memoised(None)
    def of_class(self, forward: Symbol) -> Symbol | None:
        """The class that the forward declaration `class Name;` refers to."""
        if forward.owner.declaration.kind in Kind.CLASSES:
            found = self._of_member(forward)
        else:
            found = self._in_namespace(forward)
            if not found and not namespace_of(forward):
                found = self._linkage.definitions(c.tag(forward.declaration.name))
        found = [each for each in found if each.declaration.kind in Kind.CLASSES]
        shared = [
            each
            for each in found
            if each.unit is forward.unit or not each.unit.path.endswith(SOURCES)
        ]
        return self._linkage.choose(forward.unit, forward, shared or found)
