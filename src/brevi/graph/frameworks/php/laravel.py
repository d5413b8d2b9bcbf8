"""Laravel's container, its facades, and the signed-in user. More is in `stubs/php/`.

$this->app->bind('billing', fn () => new Billing());     app('billing') is a Billing, and so is
function getFacadeAccessor() { return 'billing'; }       what this facade passes its calls to
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import NOTHING, Call, Declared, FrameworkValue, Member, Ref
from brevi.graph.facts import Site, Use
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.frameworks.registry import register, registered
from brevi.graph.languages.php import markers, ops
from brevi.graph.languages.php.names import DOCUMENTED, METHOD
from brevi.graph.resolve.values import NULL, UNKNOWN, Instance, Unit, Value, options

if TYPE_CHECKING:
    from brevi.graph.languages.php.extract import Php

_SERVICE: Final = "@service"
"""The member of a facade that holds its service."""
_USER: Final = "laravel user"
_USERS: Final = {"Illuminate.Foundation.Auth.User", "Illuminate.Contracts.Auth.Authenticatable"}
_KNOW_THE_USER: Final = re.compile(
    r"Illuminate\.(Http\.Request|Foundation\.Http\.FormRequest|Support\.Facades\.Auth"
    r"|Contracts\.Auth\.\w*Guard)|Auth"
)


def _bind(php: Php, marker: Marker) -> None:
    if len(marker.arguments) == 2 and (name := marker.arguments[0].string):
        given = marker.arguments[1].value
        made = php.nodes[given]
        is_closure = type(made) is Declared and not php.declarations[made.declaration].name
        service = php.ref(Call(given)) if is_closure else php.operation(ops.INSTANCE, given)
        service = php.if_from(marker.callee, "Illuminate", service, php.scalar)
        register(php, f"laravel service {name}", service)


def _service(php: Php, name: str) -> Ref:
    return php.ref(FrameworkValue("php.laravel", "registered", (), f"laravel service {name}"))


def _make(php: Php, marker: Marker) -> Ref | None:
    name = marker.arguments[0].string if marker.arguments else ""
    if not name or "\\" in name:
        return None
    return php.if_from(marker.callee, "Illuminate", _service(php, name), marker.value)


def _accessor(php: Php, marker: Marker) -> None:
    found = re.search(r"""return\s+['"]([\w.:-]+)['"]""", php.text(marker.node))
    returned = marker.arguments[0].value if marker.arguments else NOTHING
    service = _service(php, found[1]) if found else php.operation(ops.INSTANCE, returned)
    php.add_member(_SERVICE, service)


def _class(php: Php, marker: Marker) -> None:
    if php.klass != marker.declaration:
        return
    if not _USERS.isdisjoint(markers.base_names(php, marker.node)):
        register(php, _USER, php.operation(ops.INSTANCE, php.declared(php.klass)))
    members = php.members_of(php.klass)
    for key, ref in members.items() if _SERVICE in members else ():
        # A facade's `@method` tag stands for the service's method.
        if type(node := php.nodes[ref]) is Declared and METHOD.has(key):
            tag = php.declarations[node.declaration]
            if DOCUMENTED in tag.modifiers:
                method = php.ref(Member(members[_SERVICE], key))
                php.sites.append(Site(Use.IMPLICIT, method, tag.line, node.declaration, "facade"))


def _user(php: Php, marker: Marker) -> Ref | None:
    callee = php.nodes[marker.callee]
    if type(callee) is not Member or not callee.receiver:
        return None
    operands = (callee.receiver, marker.value)
    user = php.ref(FrameworkValue("php.laravel", "user", operands, _USER))
    return php.if_from(marker.callee, "Illuminate Auth", user, marker.value)


class Laravel(Framework):
    calls: ClassVar = {
        "bind bindIf singleton singletonIf scoped": _bind,
        "app resolve make": _make,
        "user": _user,
    }
    declarations: ClassVar = {"getFacadeAccessor": _accessor, "[A-Z]*": _class}

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        if node.name == "user":
            bases = self.library_bases(self.evaluator.value(unit, node.operands[0]))
            if not any(map(_KNOW_THE_USER.fullmatch, bases)):
                return self.evaluator.value(unit, node.operands[1])
        found = options(self.values.union(registered(self.evaluator, node.detail)))
        return self.values.union([each for each in found if each is not NULL] or [UNKNOWN])

    def added_member(self, instance: Instance, name: str) -> Value | None:
        if "Illuminate.Support.Facades.Facade" not in self.library_bases(instance):
            return None
        service = self.evaluator.members.inherited((instance.head, _SERVICE, 0))
        return self.evaluator.members.find(service, name) if service else None


FRAMEWORK: Final = Laravel
