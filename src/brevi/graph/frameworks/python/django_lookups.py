"""The names of a Django model's fields in keywords and strings.

Book.objects.filter(shelf__label__iexact=x)      reads Book.shelf, then Shelf.label
class Meta: model = Book; fields = ["title"]     names Book.title
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import NOTHING, FrameworkValue, Ref, This
from brevi.graph.facts import Kind
from brevi.graph.frameworks.base import Marker
from brevi.graph.frameworks.python.base import receiver_of
from brevi.graph.frameworks.python.django_models import QUERY_NAME, Models
from brevi.graph.languages.lowering import parts
from brevi.graph.resolve.values import UNKNOWN, Alias, Function, Instance, Unit, Value
from brevi.graph.uses import LOOKUP, Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.python.extract import Python

_LOOKUP: Final = re.compile(r"[-^=@$]?([A-Za-z]\w{0,200})")
"""An ordering or a search may put a sign first."""
_EXPRESSIONS: Final = frozenset({
    "Avg", "Case", "Coalesce", "Concat", "Count", "F", "Length", "Lower", "Max", "Min", "Prefetch",
    "Sum", "Upper",
})  # fmt: skip
"""The expressions whose strings name fields."""
_CONDITIONS: Final = ("Q", "When")
_NESTED: Final = frozenset({
    "binary_operator", "expression_list", "list", "parenthesized_expression", "set", "tuple",
    "unary_operator",
})  # fmt: skip
_WRITERS: Final = (
    *("create", "get_or_create", "update", "update_or_create"),
    *("acreate", "aget_or_create", "aupdate", "aupdate_or_create"),
)
_FILTERS: Final = (
    *("exclude", "filter", "get", "get_list_or_404", "get_object_or_404"),
    *("aget", "aget_list_or_404", "aget_object_or_404"),
)


def _lookups(py: Python, nodes: list[Node], *, strings: bool, keywords: bool) -> Iterator[Node]:
    """Yield the strings and keywords among some arguments that are lookups, however nested."""
    pending = [(node, strings, keywords) for node in nodes]
    while pending:
        node, strings, keywords = pending.pop()
        kind = node.type
        if kind == "string" and strings and node.named_child_count == 3:
            yield node.named_children[1]
        elif kind == "keyword_argument":
            yield from node.named_children[:keywords]
            pending.append((node.named_children[-1], False, False))
        elif kind == "call":
            name = py.text(node.named_children[0]).rpartition(".")[2]
            if name in _EXPRESSIONS or name in _CONDITIONS:
                given = parts(node.named_children[-1])
                pending += [(each, name in _EXPRESSIONS, name in _CONDITIONS) for each in given]
        elif kind in _NESTED:
            pending += [(each, strings, keywords) for each in parts(node)]


def _mention(py: Python, word: Node, role: int, model: Ref, own: Ref = NOTHING) -> None:
    """Record each part of a lookup. `own` is a class whose members hide the model's."""
    if (found := _LOOKUP.fullmatch(py.text(word))) is None:
        return
    row, column = word.start_point
    names = found[1].split("__")
    column += found.start(1)
    for count, name in enumerate(names, 1):
        field = FrameworkValue(
            "python.django_lookups", "field", (model, own), "__".join(names[:count])
        )
        its_role = role if word.type == "identifier" else Role.STRING
        py.mention_at(its_role, py.ref(field), row, column, LOOKUP)
        column += len(name.encode()) + 2


def _query(py: Python, marker: Marker) -> None:
    name = marker.last_name
    keywords = name in _WRITERS or name in _FILTERS
    for first in marker.arguments[:1]:
        source = first.value if name.endswith("_404") else receiver_of(py, marker)
        given = parts(marker.node.named_children[-1]) if source else []
        for word in _lookups(py, given, strings=not keywords, keywords=keywords):
            _mention(py, word, Role.WRITE if name in _WRITERS else Role.READ, source)


def _update_fields(py: Python, marker: Marker) -> None:
    if listed := marker.keyword("update_fields") or marker.keyword("fields"):
        for word in _lookups(py, [listed.node], strings=True, keywords=False):
            _mention(py, word, Role.STRING, receiver_of(py, marker))


def _option(py: Python, marker: Marker) -> None:
    """A list of fields in a `Meta`, a view or a `ModelAdmin`."""
    holder = py.declarations[py.klass]
    index = holder.owner if holder.name == "Meta" else py.klass
    if (
        py.declarations[marker.declaration].kind != Kind.FIELD
        or not index
        or not py.declarations[index].bases
    ):
        return
    own = py.ref(This(index))
    registered = [each for each in py.decorators.get(index, ()) if each.last_name == "register"]
    given = [each.value for decorator in registered for each in decorator.arguments[:1]]
    for word in _lookups(py, [marker.arguments[0].node], strings=True, keywords=False):
        _mention(py, word, Role.STRING, py.union(given) or own, own)


class DjangoLookups(Models):
    calls: ClassVar = {
        " ".join(_WRITERS + _FILTERS): _query,
        "aggregate alias annotate defer distinct earliest latest only order_by": _query,
        "prefetch_related select_related values values_list": _query,
        "asave refresh_from_db save": _update_fields,
    }
    declarations: ClassVar = {
        "exclude fields get_latest_by ordering read_only_fields unique_together": _option,
        "autocomplete_fields date_hierarchy list_display list_display_links list_filter": _option,
        "list_select_related raw_id_fields readonly_fields search_fields": _option,
        "filterset_fields lookup_field ordering_fields slug_field": _option,
    }

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        source, own = self.evaluator.each(unit, node.operands)
        model = self.model_of(source) or self.model_of(self.configured_model(own))
        for holder in self.instances(own) if model and "__" not in node.detail else ():
            if (member := self._declared(holder, node.detail)) is not None:
                return member
        field: Value = UNKNOWN
        for name in node.detail.split("__"):
            if model is None:
                return UNKNOWN
            field = (
                self._declared(model, name)
                or self.related(model, QUERY_NAME.key(name))
                or self._declared(model, name.removesuffix("_id"))
                or UNKNOWN
            )
            model = self.model_of(field)
        return field

    def _declared(self, holder: Instance, name: str) -> Value | None:
        member = self.evaluator.members.inherited((holder.head, name, 0))
        return member if isinstance(member, (Alias, Function)) else None


FRAMEWORK: Final = DjangoLookups
