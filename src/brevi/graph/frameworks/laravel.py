"""The relations of Laravel's Eloquent models. The rest of Laravel is in `stubs/php/`.

A relation is a method, and the model also has a property of the same name:

    function books(): HasMany { return $this->hasMany(Book::class); }
    $author->books()      a HasMany<Book>, which only the method's body shows
    $author->books        a Collection<Book>
"""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import NOTHING, Call, Member, Ref
from brevi.graph.facts import Flag
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.php import ops
from brevi.graph.languages.php.names import PROPERTY

if TYPE_CHECKING:
    from brevi.graph.languages.php.extract import Php

_RELATIONS: Final = ("hasone", "hasmany", "belongsto", "morphone", "morphmany", "morphtomany")
"""How the names of the methods that create a relation start."""
_LOADED: Final = PROPERTY.key("__loaded")
"""In the stub of a relation: what the model's property holds."""


def _relation(php: Php, marker: Marker) -> None:
    returned = marker.arguments[0].value if len(marker.arguments) == 1 else NOTHING
    if not (maker := _maker(php, returned)):
        return
    method = php.declarations[marker.declaration]
    relation = php.operation(ops.FIRST, returned, method.type)
    method.type = php.if_from(maker, "Illuminate", relation, method.type)
    method.flags &= ~Flag.INFERRED  # so that an override inherits the type
    loaded = php.if_from(maker, "Illuminate", php.ref(Member(relation, _LOADED)))
    php.properties.assigned.setdefault(PROPERTY.key(method.name), []).append(loaded)


def _maker(php: Php, value: Ref) -> Ref:
    """The `$this->hasMany`, or the like, that a chain of calls starts with."""
    while (
        type(call := php.nodes[value]) is Call and type(callee := php.nodes[call.callee]) is Member
    ):
        if callee.name.startswith(_RELATIONS) and callee.receiver == php.this():
            return call.callee if call.arguments else NOTHING
        value = callee.receiver
    return NOTHING


class Laravel(Framework):
    declarations: ClassVar = {"*": _relation}


FRAMEWORK: Final = Laravel
