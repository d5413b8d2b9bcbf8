"""Lowering variables, properties and array entries, and what is assigned to them."""

from __future__ import annotations

import re
from abc import ABC
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Annotated, Member, Name, Operation, Ref, TupleOf
from brevi.graph.facts import Use
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.php import phpdoc
from brevi.graph.languages.php.names import CONSTANT, method_key
from brevi.graph.languages.php.namespaces import NAMES
from brevi.graph.languages.php.types import Types

if TYPE_CHECKING:
    from tree_sitter import Node

_PROPERTIES: Final = (
    "member_access_expression",
    "nullsafe_member_access_expression",
    "scoped_property_access_expression",
)
_PATH_LIMIT: Final = 100
_ENTRY_LIMIT: Final = 64
"""A longer array has one type for all its entries."""
_KEY: Final = re.compile(r"""'([^'\\]*)'|"([^"\\$]*)"|(\d{1,9})""")
_NEXT: Final = re.compile(rb"\s*+(?:(\$\w++)\s*+=(?!=)|foreach\b[^{;]{0,400}|[^;{]{0,400})")


class Variables(Types, ABC):
    def __init__(self, path: str, source: bytes) -> None:
        super().__init__(path, source)
        self.stores: dict[str, list[Ref]] = {}
        """What the class being read assigns to each of its properties."""
        self._noted: dict[str, Ref] = {}
        self._noted_until = 0
        """The types of the last `@var` comments hold for assignments before this byte."""

    def outlives_branch(self, key: str) -> bool:
        return "." not in key

    def key(self, node: Node) -> str:
        """What the flow calls a variable, or a path from one. Anything else has no key."""
        if node.end_byte - node.start_byte > _PATH_LIMIT:
            return ""
        text = self.text(node)
        if node.type == "variable_name":
            return text
        path = text.replace("?->", ".").replace("->", ".").replace("::", ".").replace("[", ".[")
        return path if "." in path else ""

    def refined(self, node: Node, value: Ref) -> Ref:
        return self.flow.get(self.key(node), value) if self.tracks_paths else value

    def scope_of(self, node: Node | None) -> Ref:
        """What stands before `::`."""
        if node is None or node.type not in NAMES:
            return self.lower(node)
        name = self.text(node)
        return self.this() if name.lower() in ("self", "static") else self.class_name(name)

    # Reading

    @handles("variable_name")
    def _variable(self, node: Node) -> Ref:
        return self.flow.get(self.text(node), NOTHING)

    @handles("name", "qualified_name", "relative_name")
    def _constant(self, node: Node) -> Ref:
        return self.global_name(CONSTANT, self.text(node))

    @handles("string", "nowdoc", "integer", "float", "boolean", "null", "text_interpolation")
    def _literal(self, node: Node) -> Ref:
        return self.scalar

    @handles(
        "member_access_expression",
        "nullsafe_member_access_expression",
        "scoped_property_access_expression",
    )
    def _property(self, node: Node) -> Ref:
        return self.refined(node, self._declared_property(node))

    def _declared_property(self, node: Node) -> Ref:
        name = node.child_by_field_name("name")
        is_static = node.type == "scoped_property_access_expression"
        if is_static:
            receiver = self.scope_of(node.child_by_field_name("scope"))
        else:
            receiver = self.lower(node.child_by_field_name("object"))
        if name is None or name.type != ("variable_name" if is_static else "name"):
            self.lower(name)
            return NOTHING
        if not receiver:
            return NOTHING
        member = self.ref(Member(receiver, "$" + self.text(name).lstrip("$")))
        self.site(Use.READ, member, name)
        return member

    @handles("class_constant_access_expression")
    def _class_constant(self, node: Node) -> Ref:
        inner = parts(node)
        if len(inner) != 2:
            return self.descend(node)
        scope, name = inner[0], self.text(inner[1])
        is_class = name.lower() == "class"
        if is_class and scope.type not in NAMES:
            return self.operation("class", self.lower(scope))
        owner = self.class_name(self.text(scope)) if is_class else self.scope_of(scope)
        if scope.type != "relative_scope":
            self.read(scope, owner)
        return owner if is_class else self.ref(Member(owner, name))

    @handles("subscript_expression")
    def _subscript(self, node: Node) -> Ref:
        inner = parts(node)
        values = [self.lower(each) for each in inner]
        key = self.literal_key(inner[1]) if len(inner) > 1 else ""
        return self.refined(node, self.operation("index", values[0], detail=key))

    def literal_key(self, node: Node) -> str:
        found = _KEY.fullmatch(self.text(node)) if node.child_count < 4 else None
        return (found[1] or found[2] or found[3] or "") if found else ""

    @handles("array_creation_expression")
    def _array(self, node: Node) -> Ref:
        items: list[Ref] = []
        keys: list[str] = []
        elements = [inner for each in parts(node) if (inner := parts(each))]
        is_list = True
        for inner in elements:
            if len(inner) > 1:
                self.lower(inner[0])
            items.append(self.lower(inner[-1]))
            is_spread = inner[-1].type == "variadic_unpacking"
            keys.append(self.literal_key(inner[0]) if len(inner) > 1 else "")
            is_list = is_list and len(inner) == 1 and not is_spread
        if is_list and len(items) == 2:
            self._array_callable(items[0], elements[1][0])
        if len(items) > _ENTRY_LIMIT or not set(items) - {NOTHING, self.scalar}:
            return self.array_of(self.either(items) if items else self.scalar)
        if is_list:
            return self.ref(TupleOf(tuple(items)))
        if all(keys):
            return self.shape(dict(zip(keys, items, strict=True)))
        return self.array_of(self.either(items))

    def _array_callable(self, receiver: Ref, name_node: Node) -> None:
        """`[$this, 'run']` refers to a method."""
        name = self.literal_key(name_node)
        if receiver and receiver != self.scalar and name.isidentifier():
            self.site(Use.READ, self.ref(Member(receiver, method_key(name))), name_node)

    # Writing

    @handles("comment")
    def _comment(self, node: Node) -> Ref:
        if self.source.find(b"@", node.start_byte, node.end_byte) < 0:
            return NOTHING
        text = self.text(node)
        tags = phpdoc.tags("/**" + text[2:].lstrip("*")) if text.startswith("/*") else []
        noted = self.tagged_variables(tags, "var")
        following = _NEXT.match(self.source, node.end_byte)
        if not noted or following is None:
            return NOTHING
        assigned = (following[1] or b"").decode()
        if node.start_byte > self._noted_until:
            self._noted = {}
        self._noted_until = following.end()
        for name, type_ in noted.items():
            if type_ and (name or assigned):
                stated = self._noted[name or assigned] = self.ref(Annotated(type_))
                if name and name != assigned:
                    self.remember(name, stated)
        return NOTHING

    @handles("assignment_expression", "reference_assignment_expression")
    def _assignment(self, node: Node) -> Ref:
        target = node.child_by_field_name("left")
        noted = self._noted, self._noted_until
        value = self.lower(node.child_by_field_name("right"))
        self._noted, self._noted_until = noted
        return self.assign(target, value) if target else NOTHING

    @handles("augmented_assignment_expression")
    def _augmented(self, node: Node) -> Ref:
        target, operator = node.child_by_field_name("left"), node.child_by_field_name("operator")
        value = self.lower(node.child_by_field_name("right"))
        if target is None or operator is None or operator.type != "??=":
            return self.lower(target)
        return self.assign(target, value, keeps=True)

    def assign(self, target: Node, value: Ref, *, keeps: bool = False) -> Ref:
        """Returns what the target then holds. If it `keeps`, that may be what it held before."""
        kind = target.type
        if kind == "variable_name":
            name = self.text(target)
            if keeps:
                value = self.either([self.flow.get(name, value), value])
            if target.start_byte <= self._noted_until:
                value = self._noted.pop(name, value)
            self.remember(name, value)
            if not self.owner:
                self.top.names.setdefault(name, []).append(value)
            return value
        if kind == "list_literal" or kind == "by_ref":
            self._destructure(target, value)
            return value
        if kind == "subscript_expression":
            before = self._store_entry(target, value)
        elif kind in _PROPERTIES:
            before = self._declared_property(target)
            self._store(before, value)
        else:
            return self.lower(target)
        held = (
            self.either([before, value]) if keeps else self.ref(Operation("store", (value, before)))
        )
        key = self.key(target)
        if key and value and value != self.scalar and not key.endswith("[]"):
            self.remember(key, held)
        else:
            self.forget(key)
        return held

    def _store(self, target: Ref, value: Ref) -> None:
        node = self.nodes[target]
        if type(node) is Member and self.klass and node.receiver == self.this():
            self.stores.setdefault(node.name, []).append(value)

    def add_to(self, target: Node, array: Ref, entries: Ref) -> None:
        if target.type == "variable_name":
            self.flow[self.text(target)] = self.ref(Operation("add", (array, entries)))
        else:
            self._store(array, entries)

    def _store_entry(self, target: Node, value: Ref) -> Ref:
        """Add to what an array holds. Returns what the entry was."""
        keys: list[str] = []
        while target.type == "subscript_expression" and (inner := parts(target)):
            target = inner[0]
            keys.append(self.literal_key(inner[1]) if len(inner) > 1 else "")
            for index in inner[1:]:
                self.lower(index)
        array = (
            self._declared_property(target) if target.type in _PROPERTIES else self.lower(target)
        )
        if value and value != self.scalar:
            for key in keys:
                value = self.shape({key: value}) if key else self.array_of(value)
            self.add_to(target, array, value)
        for key in reversed(keys):
            array = self.operation("index", array, detail=key)
        return array

    def _destructure(self, pattern: Node, whole: Ref) -> None:
        pending = [(pattern, whole)]
        for node, value in pending:
            if node.type == "by_ref":
                pending += [(each, value) for each in parts(node)]
            elif node.type != "list_literal":
                self.assign(node, value)
            else:
                position, key = 0, None
                children = [each for each in node.children if not each.is_extra]
                for index, child in enumerate(children[:-1]):
                    if child.type == ",":
                        position, key = position + 1, None
                    elif children[index + 1].type == "=>":
                        key = self.literal_key(child)
                    elif child.is_named:
                        entry = str(position) if key is None else key
                        pending.append((child, self.operation("index", value, detail=entry)))

    @handles("global_declaration")
    def _global(self, node: Node) -> Ref:
        for name in map(self.text, parts(node)):
            self.top.names.setdefault(name, [NOTHING])
            self.remember(name, self.ref(Name(name, self.top.id)))
        return NOTHING

    @handles("static_variable_declaration")
    def _static(self, node: Node) -> Ref:
        name = node.child_by_field_name("name")
        value = self.lower(node.child_by_field_name("value"))
        return self.assign(name, value) if name else NOTHING
