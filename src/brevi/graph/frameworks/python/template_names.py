"""The tags, filters and global functions that Django's and Jinja's templates call by name."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import FrameworkValue
from brevi.graph.facts import Use
from brevi.graph.frameworks.base import Marker
from brevi.graph.frameworks.python.base import PythonFramework, argument
from brevi.graph.frameworks.registry import register, registered
from brevi.graph.languages.constructs import last_word
from brevi.graph.languages.keys import Namespace
from brevi.graph.languages.python import mentions
from brevi.graph.resolve.values import Unit, Value
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from brevi.graph.languages.python.extract import Python

_REGISTERED: Final = Namespace(prefix="template function ")
"""By the kind, which is the name of the glue in `formats/jinja.py`, and the name."""


def _register(py: Python, marker: Marker) -> None:
    """`@register.filter`, `@register.filter(name="shout")` or `register.filter("shout", shout)`."""
    is_library = marker.name.endswith(f"register.{marker.last_name}")
    if "_" not in marker.last_name and not (is_library and "django" in py.packages):
        return
    named = (
        marker.keyword("name")
        if marker.last_name == "inclusion_tag"
        else argument(marker, "name", 0)
    )
    if marker.node.type == "decorator":
        function, name = py.declared(marker.declaration), py.declarations[marker.declaration].name
    elif marker.arguments and not marker.arguments[-1].strings and not marker.arguments[-1].label:
        function, name = marker.arguments[-1].value, py.text(last_word(marker.arguments[-1].node))
    else:
        return
    if named and named.string == name and (word := mentions.word_in(py, named.node)):
        py.mention(Role.STRING, function, word)
    kind = "__filter__" if "filter" in marker.last_name else "__tag__"
    register(py, _REGISTERED.key(f"{kind} {(named and named.string) or name}"), function)


def _use(py: Python, marker: Marker) -> None:
    for name in [each for each in marker.arguments if mentions.word_in(py, each.node)]:
        key = _REGISTERED.key(f"{marker.name} {name.string}")
        function = py.ref(FrameworkValue("python.template_names", "function", (), key))
        py.site(Use.IMPLICIT, function, name.node.named_children[1], "template", Role.STRING)


_REGISTERING: Final = (
    "*template_filter *template_global filter inclusion_tag simple_block_tag simple_tag tag"
)


class PythonTemplateNames(PythonFramework):
    decorators: ClassVar = {_REGISTERING: _register}
    calls: ClassVar = {_REGISTERING: _register, "__filter__ __tag__": _use}

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        return self.only(registered(self.evaluator, node.detail))


FRAMEWORK: Final = PythonTemplateNames
