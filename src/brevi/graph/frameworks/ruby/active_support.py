"""Active Support: concerns, delegators and class attributes."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import NOTHING, Member, Ref
from brevi.graph.facts import Kind
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.ruby import mentions, names
from brevi.graph.languages.ruby.blocks import lower_block_in
from brevi.graph.languages.ruby.definitions import lower_block
from brevi.graph.languages.ruby.macros import (
    ATTRIBUTES,
    declare_attributes,
    declare_delegate,
    hook_context,
)

if TYPE_CHECKING:
    from brevi.graph.languages.ruby.extract import Ruby

_PACKAGES: Final = "ActiveSupport Module"
"""It adds some of its macros to Ruby's own `Module`."""


def _concern(rb: Ruby, marker: Marker) -> Ref | None:
    """A concern extends each class that includes it with its own `ClassMethods`."""
    for argument in marker.arguments if rb.is_macro(marker) else ():
        path = rb.path_of(argument.node)
        if path.rpartition("::")[2] == "Concern":
            methods = rb.ref(Member(rb.declared(marker.declaration), "::ClassMethods", rb.explicit))
            methods = rb.if_from(argument.value, _PACKAGES, methods)
            rb.inherit(marker.declaration, names.EXTEND_INCLUDER, methods, "ClassMethods")
            if len(marker.arguments) == 1 and path.endswith("ActiveSupport::Concern"):
                return NOTHING
    return None


def _included(rb: Ruby, marker: Marker) -> Ref | None:
    return lower_block_in(rb, hook_context(rb), marker, _PACKAGES) if rb.is_macro(marker) else None


def _class_methods(rb: Ruby, marker: Marker) -> Ref | None:
    node, block = marker.node, marker.node.child_by_field_name("block")
    if block is None or not rb.is_macro(marker):
        return None
    index = rb.symbol(Kind.INTERFACE, node, node, block.start_byte, "ClassMethods")
    rb.set_path(index, "ClassMethods")
    place = rb.enter(index)
    lower_block(rb, block, NOTHING, rb.body_context(index))
    rb.leave(place)
    return NOTHING


def _class_attribute(rb: Ruby, marker: Marker) -> None:
    if rb.is_macro(marker) and (endings := ATTRIBUTES.get(marker.name[1:])):
        listed = [each.node for each in marker.arguments if not each.label]
        context = rb.macro_context(marker, _PACKAGES, names.SINGLETON)
        declare_attributes(rb, marker.node, listed, endings, context)


def _delegate(rb: Ruby, marker: Marker) -> None:
    target = marker.keyword("to")
    if target and rb.is_macro(marker) and not marker.keyword("prefix"):
        context = rb.macro_context(marker, _PACKAGES, rb.context.side)
        mentions.method_symbol(rb, target.node, rb.method_of(context.this, target.string))
        for each in marker.arguments:
            if not each.label:
                declare_delegate(rb, marker.node, each.node, target.string, each.string, context)


class ActiveSupport(Framework):
    calls: ClassVar = {
        "extend": _concern,
        "included prepended": _included,
        "class_methods": _class_methods,
        "mattr_* cattr_*": _class_attribute,
        "delegate": _delegate,
    }
    superclasses: ClassVar = {
        "ActiveSupport::TestCase": "Minitest::Test",
        "ActionDispatch::IntegrationTest": "ActiveSupport::TestCase",
        "ActionController::TestCase": "ActiveSupport::TestCase",
    }


FRAMEWORK: Final = ActiveSupport
