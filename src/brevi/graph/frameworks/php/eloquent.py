"""Laravel's Eloquent: relations, scopes and accessors. Its builders are in `stubs/php/`.

    function books() { return $this->hasMany(Book::class); }    $author->books, a collection
    function scopeOverdue($query) { ... }                       Loan::query()->overdue()
    function getFullNameAttribute() { ... }                     $author->full_name

A model passes the methods that it lacks to its builder, and a builder to its model's scopes.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import NOTHING, Call, Declared, FrameworkValue, Member, NamedType, Ref
from brevi.graph.facts import Flag, Kind, Modifier
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.php import ops
from brevi.graph.languages.php.names import METHOD, PROPERTY, method_key, user_key
from brevi.graph.resolve.values import NEVER, Function, Instance, Unit, Value

if TYPE_CHECKING:
    from brevi.graph.languages.php.extract import Php

_MODEL: Final = "Illuminate.Database.Eloquent.Model"
_BUILDER: Final = "Illuminate.Database.Eloquent.Builder"
_ATTRIBUTE: Final = "Illuminate.Database.Eloquent.Casts.Attribute"
_RELATIONS: Final = ("hasone", "hasmany", "belongsto", "morphone", "morphmany", "morphto")
"""How the names of the methods that create a relation start."""
_LOADED: Final = PROPERTY.key("__loaded")
"""In the stub of a relation: what the model's property holds."""
_SCOPE: Final = re.compile("scope[A-Z]")
_ACCESSOR: Final = re.compile(r"get(\w+)Attribute")
_IS_SCOPE: Final = Modifier("scope")


def _method(php: Php, marker: Marker) -> None:
    method = php.declarations[marker.declaration]
    if method.kind != Kind.METHOD:
        return
    returned = marker.arguments[0].value if len(marker.arguments) == 1 else NOTHING
    result = marker.node.child_by_field_name("return_type") if php.spells(b"Casts") else None
    if _IS_SCOPE in method.modifiers or (_SCOPE.match(method.name) and method.parameters):
        method.modifiers = (_IS_SCOPE,)
        builder = NamedType(php.class_name("\\" + _BUILDER), (php.this(),))
        method.type = _in_model(php, php.ref(builder), method.type)
    elif found := _ACCESSOR.fullmatch(method.name):
        _add_property(php, found[1], method.type)
    elif result and php.imports.class_name(php.text(result)) == _ATTRIBUTE:
        _add_property(php, method.name, _result_of_getter(php, returned))
    elif maker := _maker(php, returned):
        relation = php.operation(ops.FIRST, returned, method.type)
        method.type = php.if_from(maker, "Illuminate", relation, method.type)
        method.flags &= ~Flag.INFERRED  # so that an override inherits the type
        _add_property(php, method.name, php.ref(Member(relation, _LOADED)))


def _scope(php: Php, marker: Marker) -> None:
    if marker.name == "Illuminate.Database.Eloquent.Attributes.Scope":
        php.declarations[marker.declaration].modifiers = (_IS_SCOPE,)


def _in_model(php: Php, value: Ref, *otherwise: Ref) -> Ref:
    return php.ref(FrameworkValue("php.eloquent", "in model", (php.this(), value, *otherwise)))


def _add_property(php: Php, name: str, type_: Ref) -> None:
    """The property is declared inside the current method, so its uses are that method's."""
    index = php.declare(Kind.PROPERTY, name, type_)
    for each in (name[0].lower() + name[1:], re.sub(r"\B([A-Z])", r"_\1", name).lower()):
        php.members_of(php.klass).setdefault(
            PROPERTY.key(each), _in_model(php, php.declared(index))
        )
        php.properties.accessors[PROPERTY.key(each)] = index


def _maker(php: Php, value: Ref) -> Ref:
    """The `$this->hasMany`, or the like, that a chain of calls starts with."""
    while (
        type(call := php.nodes[value]) is Call and type(callee := php.nodes[call.callee]) is Member
    ):
        if callee.name.startswith(_RELATIONS) and callee.receiver == php.this():
            return call.callee
        value = callee.receiver
    return NOTHING


def _result_of_getter(php: Php, value: Ref) -> Ref:
    """The type of the closure in `Attribute::make(get: fn () => ...)->shouldCache()`."""
    while type(call := php.nodes[value]) is Call:
        if call.arguments and call.labels[:1] != ("set",):
            getter = php.nodes[call.arguments[0]]
            return (
                php.declarations[getter.declaration].type if type(getter) is Declared else NOTHING
            )
        value = callee.receiver if type(callee := php.nodes[call.callee]) is Member else NOTHING
    return NOTHING


class Eloquent(Framework):
    decorators: ClassVar = {"Scope": _scope}
    declarations: ClassVar = {"*": _method}

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        """The second operand in a model or in a model's trait, and elsewhere any third."""
        this = self.evaluator.concrete(unit, node.operands[0])
        name = this.head.declaration.name if type(this) is Instance else ""
        users = [self.values.make(Instance, each) for each in self.files.provided(user_key(name))]
        is_model = any([_MODEL in self.library_bases(each) for each in (this, *users)])
        chosen = node.operands[1 if is_model else 2 :]
        return self.evaluator.value(unit, chosen[0]) if chosen else NEVER

    def added_member(self, instance: Instance, name: str) -> Value | None:
        bases, members = self.library_bases(instance), self.evaluator.members
        if not METHOD.has(name) or bases.isdisjoint((_MODEL, _BUILDER)):
            return None
        model = instance if _MODEL in bases else self._instance(instance, PROPERTY.key("__model"))
        if model is None:
            return None
        for key in ("scope" + name, name):
            scope = members.inherited((model.head, key, 0))
            if type(scope) is Function and _IS_SCOPE in scope.head.declaration.modifiers:
                return members.find(model, key)
        builder = self._instance(model, method_key("newEloquentBuilder"))
        if builder is None or members.inherited((builder.head, name, 0)) is None:
            return None
        return members.find(builder, name)

    def _instance(self, holder: Instance, key: str) -> Instance | None:
        """What a property holds or a method returns, if that is one known class."""
        member = self.evaluator.members.get(holder, key)
        value = self.evaluator.calls.declared_result(member) if type(member) is Function else member
        value = self.evaluator.generics.concrete(value)
        return value if type(value) is Instance else None


FRAMEWORK: Final = Eloquent
