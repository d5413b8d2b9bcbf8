"""Lowering a PHP file: its classes, interfaces, traits, enums and constants."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import NOTHING, FreeName, Import, NamedType, Operation, Ref
from brevi.graph.facts import Declaration, Facts, Flag, Kind
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.php import names
from brevi.graph.languages.php.functions import Functions
from brevi.graph.languages.php.namespaces import NAMES
from brevi.graph.languages.php.phpdoc import Reader, Tag

if TYPE_CHECKING:
    from tree_sitter import Node

_KINDS: Final = {"interface_declaration": Kind.INTERFACE, "enum_declaration": Kind.ENUM}
_BASE_TAGS: Final = ("extends", "implements", "use")
_METHOD_TAG: Final = re.compile(
    r"(static[ \t]+)?([^\n]{0,300}?)(?<![\w\\$])(?!(?:callable|Closure)\b)(\w++)[ \t]*\("
)


class Php(Functions):
    language: ClassVar[str] = "php"
    comment_pattern: ClassVar[str] = r"//.*|#(?!\[).*|/\*[\s\S]*?\*/"

    def __init__(self, path: str, source: bytes) -> None:
        super().__init__(path, source)
        self._open_fields: dict[str, int] = {}
        """The properties of the class being read whose types its assignments must tell."""

    # Classes

    @handles("class_declaration", "interface_declaration", "trait_declaration", "enum_declaration")
    def _named_class(self, node: Node) -> Ref:
        name = node.child_by_field_name("name")
        if name is not None:
            kind = _KINDS.get(node.type, Kind.CLASS)
            index = self.add_symbol(kind, name, node, node.child_by_field_name("body"))
            if node.type == "trait_declaration":
                self.declarations[index].flags |= names.TRAIT
            self.provide(names.global_key(names.CLASS, self.space + self.text(name)), index)
            self._class(index, node, self.tags_above(node))
        return NOTHING

    def anonymous_class(self, node: Node) -> int:
        index = self.add_symbol(
            Kind.CLASS, node, node, node.child_by_field_name("body"), "<anonymous>"
        )
        self.declarations[index].doc = ""
        self._class(index, node, [])
        return index

    def _class(self, index: int, node: Node, tags: list[Tag]) -> None:
        outer = self.klass, self.doc_names, self.stores, self._open_fields
        self.klass, self.stores, self._open_fields = index, {}, {}
        place = self.enter(index)
        members: dict[str, Ref] = {}
        self.declarations[index].members = members
        self.declare_templates(tags)
        self.declare_aliases(tags, members)
        body = node.child_by_field_name("body")
        inner = parts(body) if body else []
        self._bases(node, [each for each in inner if each.type == "use_declaration"], tags)
        for member in inner:
            if member.type != "use_declaration":
                self.lower(member)
        self._documented_members(node, tags, members)
        self._infer_properties(members)
        self.leave(place)
        self.klass, self.doc_names, self.stores, self._open_fields = outer

    def _bases(self, node: Node, uses: list[Node], tags: list[Tag]) -> None:
        """The parent, then the traits, then the interfaces."""
        extended: list[Ref] = []
        implemented: list[Ref] = []
        traits: list[Ref] = []
        for child in node.named_children:
            if child.type == "base_clause":
                extended += self._listed(child, tags)
            elif child.type == "class_interface_clause":
                implemented += self._listed(child, tags)
        for use in uses:
            traits += self._listed(use, tags + self.tags_above(use))
        if node.type == "enum_declaration":
            implemented.append(self.builtin("BackedEnum"))
        if extended and node.type != "interface_declaration":
            self.add_member(names.PARENT, extended[0])
        if traits:
            self.add_member(names.TRAITS, self.either(traits))
        for trait in traits:
            self._offer_user(trait)
        self.declarations[self.klass].bases = (*extended, *traits, *implemented)
        for use in uses:
            for rules in [each for each in parts(use) if each.type == "use_list"]:
                for rule in parts(rules):
                    self._adapt(rule, traits)

    def _offer_user(self, trait: Ref) -> None:
        named = self.nodes[trait]
        name = self.nodes[named.name] if type(named) is NamedType else named
        written = (
            name.name if type(name) is FreeName else name.module if type(name) is Import else ""
        )
        self.provide(names.user_key(written.rpartition(" ")[2]), self.klass)

    def _listed(self, clause: Node, tags: list[Tag]) -> list[Ref]:
        """The types that a clause names, with the arguments that tags give them."""
        generic: dict[Ref, Ref] = {}
        for tag in tags:
            if tag.name.removeprefix("template-") in _BASE_TAGS:
                ref = self.doc_type(Reader(tag.text).type())
                if type(named := self.nodes[ref]) is NamedType:
                    generic[named.name] = ref
        classes = [self.class_name(self.text(each)) for each in parts(clause) if each.type in NAMES]
        return [generic.get(each) or self.ref(NamedType(each)) for each in classes]

    def _adapt(self, rule: Node, traits: list[Ref]) -> None:
        """`A::run insteadof B` and `A::run as start` each say which method a name means."""
        inner = parts(rule)
        source = (parts(inner[0]) or inner[:1]) if inner else []
        if len(inner) < 2 or inner[-1].type not in NAMES:
            return
        if len(source) > 1:
            traits = [self.ref(NamedType(self.class_name(self.text(source[0]))))]
        method = names.method_key(self.text(source[-1]))
        key = names.method_key(self.text(inner[-1])) if rule.type == "use_as_clause" else method
        self.add_member(
            key, self.operation("trait", self.this(), self.either(traits), detail=method)
        )

    def _documented_members(self, node: Node, tags: list[Tag], members: dict[str, Ref]) -> None:
        for name, type_ in self.tagged_variables(tags, "property", "property-read").items():
            if name and name not in members:
                members[name] = self._hidden_field(name, type_)
        mixins = [self.doc_type(Reader(tag.text).type()) for tag in tags if tag.name == "mixin"]
        if mixins:
            members[names.MIXINS] = self.either(mixins)
        for tag in tags:
            found = _METHOD_TAG.match(tag.text) if tag.name == "method" else None
            if found is None or names.method_key(found[3]) in members:
                continue
            above = self.written.count(b"\n", self.doc_start(node), node.start_byte)
            line = node.start_point[0] + 1 - above + tag.line
            result = self.doc_type(Reader(found[2].strip() or found[1] or "mixed").type())
            members[names.method_key(found[3])] = self.declared(len(self.declarations))
            self.declarations.append(
                Declaration(
                    Kind.METHOD,
                    found[3],
                    self.klass,
                    result,
                    names.DOCUMENTED,
                    qualified=self.prefix + found[3],
                    line=line,
                    start_line=line,
                    end_line=line,
                    signature="@method " + tag.text.partition("\n")[0].strip()[:200],
                )
            )

    # Properties and constants

    @handles("property_declaration")
    def _properties(self, node: Node) -> Ref:
        written = node.child_by_field_name("type")
        documented = self.tagged_type(self.tags_above(node), "var")
        type_ = self.stated_type(written, documented)
        for element in parts(node):
            name = (
                element.child_by_field_name("name") if element.type == "property_element" else None
            )
            if name is None:
                continue
            index = self._field(node, name, type_)
            place = self.enter(index)
            default = self.lower(element.child_by_field_name("default_value"))
            self.leave(place)
            if self.is_vague(written) and documented in (NOTHING, self.array_of(NOTHING)):
                self._open_fields[self.text(name)] = index
                self.stores.setdefault(self.text(name), []).append(default or self.scalar)
        return NOTHING

    def promote(self, parameter: Node, name: Node, type_: Ref) -> None:
        if self.klass:
            place = self.enter(self.klass)
            self._field(parameter, name, type_)
            self.leave(place)

    def _field(self, node: Node, name_node: Node, type_: Ref) -> int:
        """A property with hooks runs code when it is used, so its uses are references."""
        name = self.text(name_node).lstrip("&$ ")
        hooks = next((each for each in parts(node) if each.type == "property_hook_list"), None)
        index = self.add_symbol(
            Kind.PROPERTY if hooks else Kind.FIELD, name_node, node, hooks, name
        )
        self.declarations[index].type = type_
        self.add_member("$" + name, self.declared(index))
        place = self.enter(index)
        for hook in parts(hooks) if hooks else ():
            self.routine(self.declare(Kind.LAMBDA), hook, {"$this": self.this(), "$value": type_})
        self.leave(place)
        return index

    def _hidden_field(self, name: str, type_: Ref) -> Ref:
        index = self.declare(Kind.FIELD, name)
        self.declarations[index].type = type_
        return self.declared(index)

    def _infer_properties(self, members: dict[str, Ref]) -> None:
        for name, values in self.stores.items():
            index = self._open_fields.get(name)
            if index is None and name in members:
                continue
            type_ = self.either(values)
            if index is not None and self.declarations[index].type:
                type_ = self.ref(Operation("first", (type_, self.declarations[index].type)))
            if self.declarations[self.klass].bases:
                type_ = self.operation("inherited", self.this(), type_, detail=name)
            if index is None:
                members[name] = self._hidden_field(name, type_)
            else:
                self.declarations[index].type = type_
                self.declarations[index].flags |= Flag.INFERRED

    @handles("const_declaration")
    def _constants(self, node: Node) -> Ref:
        for element in parts(node):
            if element.type == "const_element" and len(inner := parts(element)) == 2:
                is_member = self.klass and self.owner == self.klass
                index = self.add_symbol(
                    Kind.FIELD if is_member else Kind.VARIABLE, inner[0], node, None
                )
                place = self.enter(index)
                self.declarations[index].type = self.lower(inner[1])
                self.leave(place)
                name = self.text(inner[0])
                if is_member:
                    self.add_member(name, self.declared(index))
                else:
                    self.provide(names.global_key(names.CONSTANT, self.space + name), index)
        return NOTHING

    @handles("enum_case")
    def _case(self, node: Node) -> Ref:
        if (name := node.child_by_field_name("name")) is not None and self.klass:
            index = self.add_symbol(Kind.FIELD, name, node, None)
            self.declarations[index].type = self.ref(NamedType(self.declared(self.klass)))
            self.add_member(self.text(name), self.declared(index))
        return NOTHING


def lower(path: str, source: bytes) -> Facts:
    front_end = Php(path, source)
    front_end.descend(front_end.root)
    return front_end.facts()
