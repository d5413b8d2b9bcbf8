"""The dependency injection and hosting of .NET, which create and call the classes given to them.

services.AddScoped<IStore, Store>()      uses the constructors of Store
app.UseMiddleware<Audit>()               uses those of Audit, and its InvokeAsync
"""

from __future__ import annotations

from posixpath import basename, dirname
from typing import ClassVar, Final

from brevi.graph.expressions import ANY_LIBRARY, FrameworkValue, NamedType, Ref
from brevi.graph.facts import Kind
from brevi.graph.frameworks import by_type, controllers
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.csharp.lowering import CSharp
from brevi.graph.languages.csharp.names import CONSTRUCTOR
from brevi.graph.languages.csharp.types import class_name
from brevi.graph.resolve.values import UNKNOWN, Instance, Unit, Value, conjuncts
from brevi.graph.uses import Role

_CALLED: Final = {
    "AddHostedService": "ExecuteAsync StartAsync StopAsync",
    "UseMiddleware": "Invoke InvokeAsync",
    "UseStartup": "Configure ConfigureServices",
    "AddCheck": "CheckHealthAsync",
    "AddExceptionHandler": "TryHandleAsync",
    "AddEndpointFilter": "InvokeAsync",
    "AddScheme": "HandleAuthenticateAsync HandleChallengeAsync HandleForbiddenAsync",
}
"""The methods that the host calls on a class, by the call that registers it."""
_LIFETIMES: Final = " ".join(
    f"{verb}{keyed}{lifetime}"
    for verb in ("Add", "TryAdd")
    for keyed in ("", "Keyed")
    for lifetime in ("Scoped", "Singleton", "Transient")
)
_FACTORIES: Final = ("lambda_expression", "object_creation_expression")


def _register(file: CSharp, marker: Marker) -> None:
    """The last type is the implementation. A lambda or a `new` creates it in plain sight."""
    types = list(marker.type_arguments)
    for each in marker.arguments:
        if each.node.type == "typeof_expression" and (
            name := each.node.child_by_field_name("type")
        ):
            types.append(file.ref(NamedType(class_name(file, name, role=Role.NONE))))
        elif each.node.type in _FACTORIES and marker.name in _LIFETIMES.split():
            return
    if types:
        methods = _CALLED.get(marker.name, "")
        used = _members(file, marker, types[-1], f"{CONSTRUCTOR} {methods}")
        by_type.use_by_call(file, marker, used, "injection")
        if methods and marker.name != "UseStartup":
            kind = "job" if marker.name == "AddHostedService" else "middleware"
            called = _members(file, marker, types[-1], methods)
            file.entry_point(kind, called, marker.node)
            if marker.name in ("AddScheme", "UseMiddleware"):
                controllers.add_filter(file, _application_folder(file.path), called)


def _application_folder(path: str) -> str:
    """An extension method that registers middleware is usually one folder below `Program.cs`."""
    is_at_top = basename(path) in ("Program.cs", "Startup.cs")
    return dirname(path if is_at_top else dirname(path))


def _members(file: CSharp, marker: Marker, type_: Ref, names: str) -> Ref:
    members = file.ref(FrameworkValue("csharp.hosting", "", (type_,), names))
    return file.if_from(marker.callee, ANY_LIBRARY, members)


def _filter(file: CSharp, marker: Marker) -> None:
    """ASP.NET calls a filter or an authorization handler through its base type."""
    if file.declarations[file.declarations[marker.declaration].owner].bases:
        file.entry_point("middleware", file.declared(marker.declaration), marker.node)


class DotnetHosting(Framework):
    declarations: ClassVar = {
        "HandleRequirementAsync OnActionExecut* OnAuthorization OnAuthorizationAsync": _filter
    }
    calls: ClassVar = {" ".join([_LIFETIMES, "AddDbContext* AddHttpClient", *_CALLED]): _register}

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        """The members that a class has, of some names."""
        instance = self.evaluator.concrete(unit, node.operands[0])
        if type(instance) is not Instance or instance.head.declaration.kind != Kind.CLASS:
            return UNKNOWN
        found: list[Value] = []
        for name in node.detail.split():
            if name == CONSTRUCTOR:
                found += self.evaluator.calls.constructors(instance.head)
            else:
                found += conjuncts(self.evaluator.members.get(instance, name))
        return self.values.union(found) if found else UNKNOWN


FRAMEWORK: Final = DotnetHosting
