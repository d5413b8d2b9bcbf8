"""Resolves Rust's names, members and operations, and links each impl to its trait."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brevi.graph.edges import Edge, EdgeKind
from brevi.graph.expressions import Call, ClassOf, FreeName, Member, Operation, Ref
from brevi.graph.facts import Kind
from brevi.graph.languages.rust import names, ops
from brevi.graph.languages.rust.denotation import Denotations
from brevi.graph.languages.rust.inference import Inference
from brevi.graph.languages.rust.methods import Methods, Query
from brevi.graph.languages.rust.operations import Operations
from brevi.graph.languages.rust.scopes import Scopes
from brevi.graph.languages.rust.terms import (
    MIXED,
    Binding,
    Qualified,
    is_local,
    is_trait,
    is_unknown,
    merged,
)
from brevi.graph.languages.rust.traits import Traits
from brevi.graph.resolve.component import memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.rules import Rules
from brevi.graph.resolve.values import (
    EXTERNAL,
    EXTERNAL_MEMBER,
    UNKNOWN,
    Alias,
    Class,
    External,
    Function,
    Instance,
    Module,
    Nominal,
    Symbol,
    Unit,
    Value,
    class_symbol,
)


class RustRules(Rules):
    calling_a_class_creates = True
    modules_are_files = True
    operation_evidence = ops.EVIDENCE

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self._scopes = Scopes(evaluator)
        self._traits = Traits(evaluator)
        self._methods = Methods(evaluator, self._scopes, self._traits)
        self._inference = Inference(evaluator, self._traits)
        self._operations = Operations(evaluator, self._traits, self._methods, self._inference)
        self._denotations = Denotations(evaluator, self._scopes, self._traits, self._operations)

    # Names

    def module(self, unit: Unit, specifier: str) -> Value:
        return UNKNOWN

    def module_member(self, module: Module, name: str) -> Value | None:
        return self._scopes.member(module, name)

    def free(self, unit: Unit, name: FreeName) -> Value:
        return self._scopes.free((unit.symbol(name.declaration), name.name)) or UNKNOWN

    def denotation(self, unit: Unit, ref: Ref) -> Value:
        return self._denotations.of(unit, ref)

    @memoised(None)
    def builtin(self, name: str) -> Symbol | None:
        return class_symbol(self._scopes.standard(name))

    def captured(self, symbol: Symbol) -> tuple[Nominal, ...]:
        return ()

    # Members

    def member_in_context(self, unit: Unit, member: Member) -> Value:
        receiver = self._scopes.holder(unit, member.receiver, member.name)
        context = unit.expressions[member.context]
        assert type(context) is Operation
        if receiver is UNKNOWN or receiver is EXTERNAL:
            return receiver
        if context.name == ops.FIELD:
            return self._operations.field(receiver, member.name)
        scope, container = [unit.declared(each) for each in context.operands[:2]]
        assert scope is not None
        if context.name == ops.METHOD:
            borrow = names.NAMESAKE.name(context.detail)
            found = self._methods.find(
                Query(receiver, member.name, scope, container, True, borrow=borrow)
            )
            return self._unless_forwarded(found, context, container)
        if type(receiver) is Module:
            scopes = self._scopes
            return (
                scopes.member(receiver, member.name)
                or scopes.from_external_glob(scopes.crates.scope(receiver), member.name)
                or UNKNOWN
            )
        if type(receiver) is External and not _names_a_type(receiver.head):
            return self._scopes.member(receiver, member.name) or UNKNOWN
        return self._associated(
            unit, member, receiver, Query(UNKNOWN, member.name, scope, container)
        )

    def _associated(self, unit: Unit, member: Member, receiver: Value, query: Query) -> Value:
        """Resolve the part of a path that follows a type or a trait."""
        type_, key = receiver.parts[0] if type(receiver) is Class else receiver, member.name
        trait: Value | None = None
        if type(type_) is Alias:
            type_ = self._traits.apply(receiver, ())
        elif type(type_) is Qualified:
            type_, trait = type_.parts
        if (variant := self._scopes.member(self.values.class_of(type_), key)) is not None:
            return self.values.make(type(variant), variant.head, type_.parts)
        if not names.VALUE.has(key):
            container = query.container
            if container and trait is None and container.declaration.kind == Kind.OBJECT:
                is_self = unit.expressions[member.receiver] == ClassOf(container.declaration.type)
                if is_self and (own := self.files.declared(container, key)):
                    return self.values.class_of(self._traits.type_of(own, {}))
            return self.values.class_of(self._traits.project((type_, key, trait or UNKNOWN)))
        context = unit.expressions[member.context]
        assert type(context) is Operation
        arguments = self.evaluator.each(unit, context.operands[3:])
        borrow = names.NAMESAKE.name(context.detail)
        query = query._replace(type=type_, trait=trait, arguments=arguments, borrow=borrow)
        if trait is None and (is_trait(type_) or type(type_) is External):
            hole = context.operands[2] if len(context.operands) > 2 else 0
            if found := self._methods.of_trait(query, self.evaluator.expected(unit, hole)):
                return found
        found = self._methods.find(query)
        if found is UNKNOWN:
            return self._methods.derived(query) or UNKNOWN
        if found is EXTERNAL and type(type_) is External and key.startswith(("from_", "with_")):
            # By convention these return their own type, as `new` does.
            return self._methods.find(query._replace(key=names.VALUE.key("new")))
        return self._unless_forwarded(found, context, query.container)

    def _unless_forwarded(self, found: Value, context: Operation, impl: Symbol | None) -> Value:
        """In a trait's `len` for an external type, `self.len()` is that type's own method."""
        is_own = isinstance(found, Function) and found.head.owner is impl
        if impl is None or not (is_own and names.NAMESAKE.has(context.detail)):
            return found
        type_ = self._traits.type_of(impl, {})
        is_foreign = type(type_) in (Instance, External) and not is_local(type_)
        return EXTERNAL_MEMBER if is_foreign else found

    # Operations

    def evaluate_operation(self, unit: Unit, operation: Operation) -> Value:
        evaluator, name, refs = self.evaluator, operation.name, operation.operands
        first = unit.expressions[refs[0]]
        if type(first) is Call:
            if name == ops.RESULT:
                return self._inference.result(unit, first)
            return self._inference.argument(unit, first, int(operation.detail), refs[1])
        if name == ops.MACRO_WORD:
            macro = evaluator.value(unit, refs[1])
            is_word = (
                type(macro) is Function and names.TAKES_WORDS in macro.head.declaration.modifiers
            )
            return EXTERNAL if is_word else evaluator.value(unit, refs[0])
        if name == ops.EXPECTED:
            return evaluator.expected(unit, refs[0])
        if name == ops.FILE:
            return self._scopes.crates.file(unit, operation.detail.split("\n"))
        if name == ops.USE:
            namespaces = (names.TYPE, names.VALUE, names.MACRO)
            meanings = [self._scopes.imported(unit, refs[0], each) for each in namespaces]
            return self.values.union([each for each in meanings if each is not None])
        if name == ops.CLOSURE_PARAMETER:
            signature = self._inference.signature(evaluator.expected(unit, refs[0]))
            return (
                self._operations.field(signature.parts[0], operation.detail)
                if signature
                else UNKNOWN
            )
        if name == ops.STRUCT:
            return self._operations.literal(unit, operation)
        if name == ops.REFINE:
            value, evidence = evaluator.value(unit, refs[0]), unit.expressions[refs[1]]
            if type(evidence) is Call:
                return self._inference.filled(value, unit, evidence)
            return self._inference.complete(value, evaluator.value(unit, refs[1]))
        if name == ops.DEREFERENCE:
            is_repeated = type(first) is Operation and first.name == name
            return self._operations.dereference(evaluator.value(unit, refs[0]), is_repeated)
        return self._of_values(unit, operation, evaluator.each(unit, refs))

    def _of_values(self, unit: Unit, operation: Operation, operands: tuple[Value, ...]) -> Value:
        name, detail, value = operation.name, operation.detail, operands[0]
        if name == ops.TYPE:
            return self._traits.apply(value, operands[1:])
        if name == ops.VALUE:
            return self._operations.value(value)
        if name == ops.DESTRUCTURE:
            shape = operands[1] if operation.operands[1] else None
            return self._operations.destructure(value, shape, detail)
        if name == ops.BRANCHES:
            for other in operands[1:]:
                value = merged(self.values, value, other, MIXED)
            return value
        if name == ops.PROPAGATE:
            return self._operations.propagate(value)
        if name in (ops.ITERATE, ops.AWAIT):
            return self._operations.associated(value, "Item" if name == ops.ITERATE else "Output")
        if name == ops.BINDING:
            return self.values.make(Binding, detail, operands)
        if name == ops.AS:
            return self.values.make(Qualified, None, operands)
        return self._operations.operator(unit, detail or "index", operands)

    # Inheritance

    def is_overridable(self, parent: Symbol) -> bool:
        """A trait adds to its supertraits, and overrides nothing."""
        return False

    def conformances(self, unit: Unit) -> Sequence[Edge]:
        edges: list[Edge] = []
        for index, declaration in enumerate(unit.facts.declarations):
            if declaration.kind == Kind.OBJECT and declaration.bases:
                edges += self._implementation(unit.symbol(index))
        return edges

    def _implementation(self, impl: Symbol) -> list[Edge]:
        edges: list[Edge] = []
        type_ = self._traits.type_of(impl, {})
        trait = self.evaluator.value(impl.unit, impl.declaration.bases[0])
        if is_local(type_) and is_local(trait):
            ids = type_.head.declaration.id, trait.head.declaration.id
            edges.append(Edge(int(EdgeKind.IMPLEMENTS), impl.declaration.line, *ids, "declared"))
        for key in self.files.member_names(impl):
            member = self.files.declared(impl, key)
            if member is None or member.declaration.kind != Kind.METHOD:
                continue
            own, kind = member.declaration, int(EdgeKind.OVERRIDES)
            if is_local(trait):
                if base := self.files.declared(trait.head, key):
                    edges.append(Edge(kind, own.line, own.id, base.declaration.id, "declared"))
            elif isinstance(trait, Instance | External) and not is_unknown(trait):
                name = trait.head if isinstance(trait, External) else trait.head.declaration.name
                edges.append(Edge(kind, own.line, own.id, own.id, name.replace("::", ".")))
        return edges


def _names_a_type(path: str) -> bool:
    return path in names.PRIMITIVES or path.rpartition("::")[2][:1].isupper()


RULES: Final = RustRules
