"""Active Record: the methods that associations and scopes declare, and what queries return."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import NOTHING
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.ruby import mentions, names
from brevi.graph.languages.ruby.definitions import declare_method
from brevi.graph.resolve.values import External, Tuple, Value, class_symbol
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from brevi.graph.languages.ruby.extract import Ruby

_PACKAGES: Final = "ActiveRecord"
_FINDERS: Final = (
    "find find_by find_by! create create! find_or_create_by find_or_create_by! first! take!"
    " find_or_initialize_by build new"
)
_QUERIES: Final = (
    "all where not order reorder limit offset includes preload eager_load joins left_joins distinct"
    " unscoped find_each"
)
_ARRAY_METHODS: Final = {
    **dict.fromkeys(_FINDERS.split(), "at"),
    **dict.fromkeys(_QUERIES.split(), "to_a"),
}
"""A query is treated as an array of records. A finder gives one item, and a query all of them."""


def _association(rb: Ruby, marker: Marker) -> None:
    """An association's class comes from its name, unless `class_name` says otherwise."""
    if not (rb.is_macro(marker) and marker.arguments):
        return
    macro, first = marker.name, marker.arguments[0]
    if first.node.type != "simple_symbol":
        return
    side = names.SINGLETON if macro == "scope" else names.INSTANCE
    context, name = rb.macro_context(marker, _PACKAGES, side), first.string
    singular = re.sub(r"ies$", "y", name).removesuffix("s") if macro == "has_many" else name
    stated = marker.keyword("class_name")
    path = stated.string if stated else singular.title().replace("_", "")
    if stated and stated.node.type == "string" and path:
        row, column = stated.node.start_point
        mentions.constant(rb, Role.STRING, path, row, column + 1)
    record = rb.instance(context.this if macro == "scope" else rb.constant_path(path))
    if marker.keyword("polymorphic") or (marker.keyword("source") and not stated):
        record = NOTHING
    index = declare_method(rb, name, first.node, marker.node, first.node.end_byte, context)
    is_single = macro in ("belongs_to", "has_one")
    rb.declarations[index].type = record if is_single else rb.container("Array", record)


class ActiveRecord(Framework):
    calls: ClassVar = {"belongs_to has_one has_many scope": _association}

    def equivalent_call(self, receiver: Value, method: str) -> tuple[Value, str] | None:
        if (model := class_symbol(receiver)) is not None:
            bases = self.evaluator.hierarchy.mro(model).unseen_bases
            if any(base.head == "ActiveRecord::Base" for base in bases):
                records = self.values.make(External, "Array", receiver.parts)
                return records, _ARRAY_METHODS.get(method, method)
        elif method in _ARRAY_METHODS and (
            type(receiver) is Tuple or (receiver.head == "Array" and receiver.parts)
        ):
            return receiver, _ARRAY_METHODS[method]
        return None


FRAMEWORK: Final = ActiveRecord
