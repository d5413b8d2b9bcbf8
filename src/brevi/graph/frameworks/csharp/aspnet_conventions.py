"""ASP.NET Core's conventional routes, which apply to each action that has no template.

    app.MapControllerRoute("default", "{controller=Home}/{action=Index}/{id?}")

A pattern is kept under its area, controller and action. Each is `*` if the pattern has a parameter
for it, and otherwise the name that its defaults give.
"""

from __future__ import annotations

import re
from itertools import product
from typing import ClassVar, Final

from brevi.graph.expressions import FrameworkValue, Ref
from brevi.graph.frameworks import controllers
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.constructs import text
from brevi.graph.languages.csharp.lowering import CSharp
from brevi.graph.resolve.values import NEVER, UNKNOWN, Unit, Value

_TOKENS: Final = ("area", "controller", "action")
_DEFAULT_PATTERN: Final = "{controller=Home}/{action=Index}/{id?}"
_DEFAULT: Final = re.compile(r'\b(\w+) *= *"(\w+)"')


def _key(*names: str) -> str:
    return " ".join(["aspnet convention", *names]).lower()


def templates(file: CSharp, cls: int, names: dict[str, str], when: Ref) -> Ref:
    """The class's template, or else the patterns that fit an action. Unknown if there are none."""
    choices = [(names[each], "*") if names[each] else ("",) for each in _TOKENS]
    patterns = controllers.setting(file, *(_key(*each) for each in product(*choices)))
    operands = (controllers.prefix(file, file.declared(cls)), patterns, when)
    return file.ref(FrameworkValue("csharp.aspnet_conventions", "", operands))


def _pattern(file: CSharp, marker: Marker) -> None:
    """The arguments are a name, maybe an area, the pattern and its defaults."""
    rest = list(marker.arguments[1:])
    area = rest.pop(0).string if rest and marker.name == "MapAreaControllerRoute" else ""
    if marker.arguments and not rest:
        return
    pattern = (marker.keyword("pattern") or rest[0]).string if rest else _DEFAULT_PATTERN
    defaults = {"area": area, **dict(_DEFAULT.findall(" ".join(text(each.node) for each in rest)))}
    names = ["*" if "{" + each in pattern else defaults.get(each, "") for each in _TOKENS]
    controllers.set_setting(file, _key(*names), pattern)


class AspnetConventions(Framework):
    calls: ClassVar = {"Map*ControllerRoute MapRoute UseMvcWithDefaultRoute": _pattern}

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        prefix, patterns, condition = self.evaluator.each(unit, node.operands)
        found = patterns if prefix is NEVER else prefix
        return UNKNOWN if found is NEVER or condition is UNKNOWN else found


FRAMEWORK: Final = AspnetConventions
