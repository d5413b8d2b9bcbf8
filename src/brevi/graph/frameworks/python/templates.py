"""The values that a view passes to a template of Django or Jinja. See `formats/jinja.py`.

render(request, "shelf.html", {"shelf": shelf})      provides "template value shelf.html shelf"
{% include "book.html" %}                            passes on all that its own file was given
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import NOTHING, Call, FrameworkValue, Import, Member, NamedType, Ref
from brevi.graph.facts import Use
from brevi.graph.frameworks.base import Argument, Marker
from brevi.graph.frameworks.python.base import PythonFramework
from brevi.graph.frameworks.registry import provided, register
from brevi.graph.languages.constructs import labelled
from brevi.graph.languages.keys import Namespace
from brevi.graph.languages.lowering import parts
from brevi.graph.languages.python import ops
from brevi.graph.resolve.component import memoised
from brevi.graph.resolve.values import UNKNOWN, Function, Unit, Value, options
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.python.extract import Python

_FILE: Final = Namespace(prefix="template file ")
_VALUE: Final = Namespace(prefix="template value ")
_INCLUDERS: Final = Namespace(prefix="template includers ")
_NAME: Final = "[template]"
"""A template's module has its name as this member."""
_MOST_TYPES: Final = 4
_ALWAYS_GIVEN: Final = {"current_user": "flask_login"}
_OF_VIEWS: Final = ("object", "object_list", "request")


def _value(py: Python, name: str, *operands: Ref, detail: str = "") -> Ref:
    return py.ref(FrameworkValue("python.templates", name, operands, detail))


def _peek(py: Python, node: Node, depth: int = 0) -> Ref:
    """The value of a simple expression that has been lowered already. It adds no site."""
    inner = parts(node) if depth < 8 else []
    if node.type == "identifier":
        return py.name(py.text(node))
    if node.type == "attribute" and inner:
        return py.ref(Member(_peek(py, inner[0], depth + 1), py.text(inner[-1])))
    if node.type == "call" and inner:
        given = tuple(_peek(py, each, depth + 1) for each in parts(inner[-1]))
        return py.ref(Call(_peek(py, inner[0], depth + 1), given))
    return NOTHING


def _entries(py: Python, context: Node) -> Iterator[tuple[str, Node]]:
    """Yield the items of a dict, or those that the function puts in a variable before this."""
    if context.type == "dictionary":
        yield from labelled(parts(context))
    elif context.type in ("identifier", "dictionary_splat"):
        name = re.escape(py.text(context).lstrip("*").encode())
        start = max(py.source.rfind(b"def ", 0, context.start_byte), 0)
        filled = re.compile(rb"""\b%b(?:\[["'](\w+)["']\]|:[^=\n]+)? *(=)[^=]""" % name)
        for found in filled.finditer(py.source, start, context.start_byte):
            statement = py.root.named_descendant_for_byte_range(*found.span(2))
            if statement is not None and statement.type == "assignment":
                value = statement.named_children[-1]
                if found[1] or value.type == "dictionary":
                    yield from [(found[1].decode(), value)] if found[1] else _entries(py, value)


def _use(py: Python, template: Argument) -> bool:
    if template.node.type != "string" or "." not in template.string:
        return False
    file = provided(py, _FILE.key(template.string))
    py.site(Use.NAME, file, template.node.named_children[1], "template", Role.IMPLICIT)
    return True


def _render(py: Python, marker: Marker) -> None:
    template = next((each for each in marker.arguments[:2] if _use(py, each)), None)
    if template is None:
        return
    if marker.name == "__include__":
        py.provide(_INCLUDERS.key(template.string), 0)
    for each in marker.arguments[marker.arguments.index(template) + 1 :]:
        given = (
            [(key, _peek(py, node)) for key, node in _entries(py, each.node)]
            if each.label in ("", "context")
            else [(each.label, each.value)]
        )
        for name, value in given:
            if value not in (NOTHING, py.string, py.null):
                register(py, _VALUE.key(f"{template.string} {name}"), value)


def _template_name(py: Python, marker: Marker) -> None:
    if py.klass and marker.arguments and _use(py, template := marker.arguments[0]):
        view = py.ref(NamedType(py.declared(py.klass)))
        given = {name: py.ref(Member(view, name)) for name in _OF_VIEWS}
        form = py.ref(NamedType(py.ref(Member(view, "form_class"))))
        for name, value in (given | {"form": form, "view": view}).items():
            register(py, _VALUE.key(f"{template.string} {name}"), value)


def _template(py: Python, marker: Marker) -> None:
    for name in [each.string for each in marker.arguments if each.string]:
        py.declarations[0].name, py.declarations[0].qualified = name.rpartition("/")[2], name
        py.exports[_NAME] = py.literal("str", name)
        py.provide(_FILE.key(name), 0)


def _glue(py: Python, marker: Marker) -> Ref | None:
    if _NAME not in py.exports or not marker.arguments:
        return None
    given = marker.arguments[0]
    if marker.name == "__item__":
        return py.operation(ops.ITERATE, given.value)
    if marker.name == "__context__" and given.string in _ALWAYS_GIVEN:
        return py.ref(Import(_ALWAYS_GIVEN[given.string], given.string))
    return _value(py, marker.name, given.value, detail=given.string)


class PythonTemplates(PythonFramework):
    calls: ClassVar = {
        "TemplateResponse __include__ get_template inclusion_tag render render_to_string": _render,
        "render_template stream_template": _render,
        "__context__ __item__ __value__": _glue,
        "__template__": _template,
    }
    declarations: ClassVar = {"*template_name": _template_name}

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        evaluator = self.evaluator
        if node.name == "__context__":
            return self._given((unit, node.detail))
        # Django calls a method that a template names.
        value = evaluator.value(unit, node.operands[0])
        return evaluator.calls.declared_result(value) if isinstance(value, Function) else value

    @memoised(UNKNOWN)
    def _given(self, key: tuple[Unit, str]) -> Value:
        unit, name = key
        evaluator = self.evaluator
        template = evaluator.value(unit, self.files.member(unit.symbol(0), _NAME) or NOTHING).head
        provided = self.files.provided(_VALUE.key(f"{template} {name}"))
        found = [evaluator.concrete(each.unit, each.declaration.type) for each in provided]
        if not found:
            includers = self.files.provided(_INCLUDERS.key(f"{template}"))
            found = [self._given((each.unit, name)) for each in includers]
        known = self.values.union([each for each in found if each is not UNKNOWN] or [UNKNOWN])
        return known if len(options(known)) <= _MOST_TYPES else UNKNOWN


FRAMEWORK: Final = PythonTemplates
