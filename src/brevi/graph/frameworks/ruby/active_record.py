"""Active Record: the methods that associations and scopes declare, and what queries return.

A query is treated as an array of records. A finder gives one item, and a query all of them. A
query also answers to the scopes and class methods of its model.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from msgspec.structs import replace

from brevi.graph.expressions import NOTHING
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.frameworks.inflection import class_name, singular
from brevi.graph.languages.ruby import core, mentions, names
from brevi.graph.languages.ruby.definitions import declare_method
from brevi.graph.resolve.values import External, Tuple, Value, class_symbol
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from brevi.graph.languages.ruby.extract import Ruby

_PACKAGES: Final = "ActiveRecord"
MODEL: Final = "ActiveRecord::Base"
_FINDERS: Final = (
    "find find_by find_by! create create! find_or_create_by find_or_create_by! first! last! take!"
    " find_or_initialize_by build new sole find_sole_by find_signed find_signed! second third"
    " create_or_find_by create_or_find_by! first_or_create first_or_create! first_or_initialize"
    " find_by_token_for find_by_token_for! authenticate_by find_by_id"
)
_QUERIES: Final = (
    "all where not or and order reorder reverse_order in_order_of limit offset includes preload"
    " eager_load joins left_joins left_outer_joins distinct unscoped unscope rewhere find_each"
    " merge group having reselect none lock references readonly extending excluding from missing"
    " associated strict_loading find_by_sql load reload page per paginate"
)
_ARRAY_METHODS: Final = {
    **dict.fromkeys(_FINDERS.split(), "at"),
    **dict.fromkeys(_QUERIES.split(), "to_a"),
    "find_in_batches": "each_slice",
    "in_batches": "each_slice",
}
_OF_ARRAYS: Final = core.OBJECT | core.ONE | core.SOME | core.MAPS | core.VISITS


def _association(rb: Ruby, marker: Marker) -> None:
    """An association's class comes from its name, unless `class_name` says otherwise."""
    if not (rb.is_macro(marker) and marker.arguments):
        return
    macro, first = marker.name, marker.arguments[0]
    if first.node.type != "simple_symbol":
        return
    side = names.SINGLETON if macro == "scope" else names.INSTANCE
    context, name = rb.macro_context(marker, _PACKAGES, side), first.string
    is_single = macro in ("belongs_to", "has_one")
    stated = marker.keyword("class_name") or marker.keyword("source_type")
    path = stated.string if stated else class_name(name if is_single else singular(name))
    if stated and stated.node.type == "string" and path:
        row, column = stated.node.start_point
        mentions.constant(rb, Role.STRING, path, row, column + 1)
    record = rb.instance(context.this if macro == "scope" else rb.constant_path(path))
    value = record if is_single else rb.container("Array", record)
    source, through = marker.keyword("source"), marker.keyword("through")
    if marker.keyword("polymorphic") or (source and not stated):
        value = NOTHING if is_single else rb.container("Array", NOTHING)
    if source and through and not stated:
        link = rb.result(rb.container("Array", rb.result(context.this, through.string)), "flatten")
        reached = rb.container("Array", rb.result(rb.result(link, "first"), source.string))
        value = rb.result(reached, "flatten")
        value = rb.result(value, "first") if is_single else value
    index = declare_method(rb, name, first.node, marker.node, first.node.end_byte, context)
    rb.declarations[index].type = value
    if macro != "scope":
        writer = rb.if_from(marker.callee, _PACKAGES, rb.declared(index))
        rb.define(context.holder, name + "=", writer)
    _adopt_sites(rb, index, (first.node.start_point[0] + 1, first.node.start_point[1]))


def _adopt_sites(rb: Ruby, method: int, start: tuple[int, int]) -> None:
    """The arguments, such as a scope's lambda, were lowered before their method was declared."""
    for position in reversed(range(len(rb.sites))):
        site = rb.sites[position]
        if site.line < start[0]:
            return
        if (site.line, site.column) > start and site.declaration == rb.caller:
            rb.sites[position] = replace(site, declaration=method)


class ActiveRecord(Framework):
    calls: ClassVar = {"belongs_to has_one has_many has_and_belongs_to_many scope": _association}

    def equivalent_call(self, receiver: Value, method: str) -> tuple[Value, str] | None:
        if class_symbol(receiver) is not None:
            if MODEL in self.library_bases(receiver):
                records = self.values.make(External, "Array", receiver.parts)
                return records, _ARRAY_METHODS.get(method, method)
        elif type(receiver) is Tuple or (receiver.head == "Array" and receiver.parts):
            return (receiver, _ARRAY_METHODS[method]) if method in _ARRAY_METHODS else None
        elif method in ("reload", "lock!") and MODEL in self.library_bases(receiver):
            return receiver, "itself"
        return None

    def forwards_to(self, receiver: Value, method: str) -> Value | None:
        if receiver.head != "Array" or method in _OF_ARRAYS or method in _ARRAY_METHODS:
            return None
        is_query = receiver.parts and MODEL in self.library_bases(receiver.parts[0])
        return self.values.class_of(receiver.parts[0]) if is_query else None


FRAMEWORK: Final = ActiveRecord
