"""Lowers classes, interfaces, traits, enums and constants."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    FreeName,
    Import,
    NamedType,
    Operation,
    Ref,
)
from brevi.graph.facts import Declaration, Flag, Kind
from brevi.graph.frameworks.base import Argument, Marker
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.php import mentions, names, ops
from brevi.graph.languages.php.functions import add_symbol, declare_property
from brevi.graph.languages.php.namespaces import NAMES
from brevi.graph.languages.php.phpdoc import Reader, Tag
from brevi.graph.languages.php.types import (
    declare_aliases,
    declare_templates,
    doc_start,
    doc_type,
    is_vague,
    mention_tags,
    stated_type,
    tagged_type,
    tagged_variables,
    tags_above,
)
from brevi.graph.languages.php.variables import Properties
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.php.extract import Php

_KINDS: Final = {"interface_declaration": Kind.INTERFACE, "enum_declaration": Kind.ENUM}
_BASE_TAGS: Final = ("extends", "implements", "use")
_METHOD_TAG: Final = re.compile(
    r"(static[ \t]+)?([^\n]{0,300}?)(?<![\w\\$])(?!(?:callable|Closure)\b)(\w++)[ \t]*\("
)


@handles("class_declaration", "interface_declaration", "trait_declaration", "enum_declaration")
def _named_class(php: Php, node: Node) -> None:
    name = node.child_by_field_name("name")
    if name is not None:
        kind = _KINDS.get(node.type, Kind.CLASS)
        index = add_symbol(php, kind, name, node, node.child_by_field_name("body"))
        if node.type == "trait_declaration":
            php.declarations[index].modifiers = (names.TRAIT,)
        php.provide(names.global_key(names.CLASS, php.imports.namespace + php.text(name)), index)
        _class(php, index, node, tags_above(php, node))


def anonymous_class(php: Php, node: Node) -> int:
    index = add_symbol(php, Kind.CLASS, node, node, node.child_by_field_name("body"), "<anonymous>")
    php.declarations[index].doc = ""
    _class(php, index, node, [])
    return index


def _class(php: Php, index: int, node: Node, tags: list[Tag]) -> None:
    outer = php.klass, php.doc_names, php.properties
    php.klass, php.properties = index, Properties()
    place = php.enter(index)
    members = php.members_of(index)
    declare_templates(php, tags)
    declare_aliases(php, tags, members)
    if tags:
        mention_tags(php, node)
    body = node.child_by_field_name("body")
    inner = parts(body)
    _bases(php, node, [each for each in inner if each.type == "use_declaration"], tags)
    for member in inner:
        if member.type != "use_declaration":
            php.lower(member)
    _documented_members(php, node, tags, members)
    _infer_properties(php, members)
    php.report("declarations", Marker(php.declarations[index].name, node, index))
    php.leave(place)
    php.klass, php.doc_names, php.properties = outer


def _bases(php: Php, node: Node, uses: list[Node], tags: list[Tag]) -> None:
    """The parent, then the traits, then the interfaces."""
    extended: list[Ref] = []
    implemented: list[Ref] = []
    traits: list[Ref] = []
    for child in node.named_children:
        if child.type == "base_clause":
            extended += _listed(php, child, tags)
        elif child.type == "class_interface_clause":
            implemented += _listed(php, child, tags)
    for use in uses:
        traits += _listed(php, use, tags + tags_above(php, use))
    if node.type == "enum_declaration":
        implemented.append(php.builtin("BackedEnum"))
    if extended and node.type != "interface_declaration":
        php.add_member(names.PARENT, extended[0])
    if traits:
        php.add_member(names.TRAITS, php.union(traits))
    for trait in traits:
        _provide_trait_user(php, trait)
    php.declarations[php.klass].bases = (*extended, *traits, *implemented)
    for use in uses:
        for rules in [each for each in parts(use) if each.type == "use_list"]:
            for rule in parts(rules):
                _adapt(php, rule, traits)


def _provide_trait_user(php: Php, trait: Ref) -> None:
    named = php.nodes[trait]
    name = php.nodes[named.name] if type(named) is NamedType else named
    written = name.name if type(name) is FreeName else name.module if type(name) is Import else ""
    php.provide(names.user_key(written.rpartition(" ")[2]), php.klass)


def _listed(php: Php, clause: Node, tags: list[Tag]) -> list[Ref]:
    """The types that a clause names, with the arguments that tags give them."""
    generic: dict[Ref, Ref] = {}
    for tag in tags:
        if tag.name.removeprefix("template-") in _BASE_TAGS:
            ref = doc_type(php, Reader(tag.text).type())
            if type(named := php.nodes[ref]) is NamedType:
                generic[named.name] = ref
    listed = [each for each in parts(clause) if each.type in NAMES]
    classes = [mentions.class_name(php, Role.INHERIT, each) for each in listed]
    return [generic.get(each) or php.ref(NamedType(each)) for each in classes]


def _adapt(php: Php, rule: Node, traits: list[Ref]) -> None:
    """Lower `A::run insteadof B` or `A::run as start`, which picks a trait's method."""
    inner = parts(rule)
    source = (parts(inner[0]) or inner[:1]) if inner else []
    if len(inner) < 2 or inner[-1].type not in NAMES:
        return
    if len(source) > 1:
        traits = [php.ref(NamedType(php.class_name(php.text(source[0]))))]
    method = names.method_key(php.text(source[-1]))
    key = names.method_key(php.text(inner[-1])) if rule.type == "use_as_clause" else method
    php.add_member(key, php.operation(ops.TRAIT, php.this(), php.union(traits), detail=method))


def _documented_members(php: Php, node: Node, tags: list[Tag], members: dict[str, Ref]) -> None:
    for name, type_ in tagged_variables(php, tags, "property", "property-read").items():
        if name in php.properties.accessors and type_:
            php.declarations[php.properties.accessors[name]].type = type_
        elif name and name not in members:
            members[name] = php.declared(php.declare(Kind.FIELD, name, type_))
    mixins = [doc_type(php, Reader(tag.text).type()) for tag in tags if tag.name == "mixin"]
    if mixins:
        members[names.MIXINS] = php.union(mixins)
    for tag in tags:
        found = _METHOD_TAG.match(tag.text) if tag.name == "method" else None
        if found is None or names.method_key(found[3]) in members:
            continue
        above = php.written.count(b"\n", doc_start(php, node), node.start_byte)
        line = node.start_point[0] + 1 - above + tag.line
        result = doc_type(php, Reader(found[2].strip() or found[1] or "mixed").type())
        members[names.method_key(found[3])] = php.declared(len(php.declarations))
        php.declarations.append(
            Declaration(
                Kind.METHOD,
                found[3],
                php.klass,
                result,
                modifiers=(names.DOCUMENTED,),
                qualified=php.prefix + found[3],
                line=line,
                start_line=line,
                end_line=line,
                signature="@method " + tag.text.partition("\n")[0].strip()[:200],
            )
        )


@handles("property_declaration")
def _properties(php: Php, node: Node) -> None:
    written = node.child_by_field_name("type")
    documented = tagged_type(php, tags_above(php, node), "var")
    type_ = stated_type(php, written, documented)
    mention_tags(php, node)
    for element in parts(node):
        name = element.child_by_field_name("name") if element.type == "property_element" else None
        if name is None:
            continue
        index = declare_property(php, node, name, type_)
        place = php.enter(index)
        value = element.child_by_field_name("default_value")
        default = php.lower(value)
        if value is not None:
            given = [Argument(value, value=default)]
            php.report("declarations", Marker(php.text(name), node, index, NOTHING, given))
        php.leave(place)
        if is_vague(php, written) and documented in (NOTHING, php.array_of(NOTHING)):
            php.properties.untyped[php.text(name)] = index
            php.properties.assigned.setdefault(php.text(name), []).append(default or php.scalar)


def _infer_properties(php: Php, members: dict[str, Ref]) -> None:
    for name, values in php.properties.assigned.items():
        index = php.properties.untyped.get(name)
        if index is None and name in members:
            continue
        type_ = php.union(values)
        if index is not None and php.declarations[index].type:
            type_ = php.ref(Operation(ops.FIRST, (type_, php.declarations[index].type)))
        if php.declarations[php.klass].bases:
            type_ = php.operation(ops.INHERITED, php.this(), type_, detail=name)
        if index is None:
            members[name] = php.declared(php.declare(Kind.FIELD, name, type_))
        else:
            php.declarations[index].type = type_
            php.declarations[index].flags |= Flag.INFERRED


@handles("const_declaration")
def _constants(php: Php, node: Node) -> None:
    for element in parts(node):
        if element.type == "const_element" and len(inner := parts(element)) == 2:
            is_member = php.klass and php.owner == php.klass
            index = add_symbol(
                php, Kind.FIELD if is_member else Kind.VARIABLE, inner[0], node, None
            )
            place = php.enter(index)
            php.declarations[index].type = php.lower(inner[1])
            php.leave(place)
            name = php.text(inner[0])
            if is_member:
                php.add_member(name, php.declared(index))
            else:
                php.provide(names.global_key(names.CONSTANT, php.imports.namespace + name), index)


@handles("enum_case")
def _case(php: Php, node: Node) -> None:
    if (name := node.child_by_field_name("name")) is not None and php.klass:
        index = add_symbol(php, Kind.FIELD, name, node, None)
        php.declarations[index].type = php.ref(NamedType(php.declared(php.klass)))
        php.add_member(php.text(name), php.declared(index))
        php.lower(node.child_by_field_name("value"))
