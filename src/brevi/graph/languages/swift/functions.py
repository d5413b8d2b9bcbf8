"""Functions, initialisers, subscripts and properties."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    Annotated,
    ClassOf,
    IntersectionOf,
    NamedType,
    Ref,
    This,
)
from brevi.graph.facts import Flag, Kind, Parameter, Passing
from brevi.graph.languages.lowering import handles, has_token, parts
from brevi.graph.languages.swift.names import (
    ASYNC,
    DISFAVOURED,
    FUNCTION,
    STATIC,
    SUBSCRIPT,
    global_key,
)
from brevi.graph.languages.swift.statements import Statements
from brevi.graph.languages.swift.types import after, child

if TYPE_CHECKING:
    from tree_sitter import Node

_ACCESS: Final = {
    **dict.fromkeys(("private", "fileprivate"), Flag.PRIVATE),
    **dict.fromkeys(("public", "open", "package"), 0),
    "internal": Flag.PACKAGE_PRIVATE,
}
_KEYWORDS: Final = {
    "init_declaration": "init",
    "deinit_declaration": "deinit",
    "subscript_declaration": SUBSCRIPT,
}
_ACCESSORS: Final = ("computed_property", "willset_didset_block")
_ENVIRONMENT: Final = re.compile(r"@Environment\((?:(\w+)\.self|\\\.(\w+))\)")
_CLOSURE: Final = re.compile(r"->|@escaping|(?:Handler|Closure|Block|Callback|Completion)\b")
"""What shows that a parameter with a default may take a trailing closure."""


class Functions(Statements):
    def __init__(self, path: str, source: bytes) -> None:
        super().__init__(path, source)
        self.access: int = Flag.PACKAGE_PRIVATE
        """That of a declaration that states none."""
        self.stored: list[Parameter] = []
        """The parameters of the memberwise initialiser of the type being written."""
        self._hoisted: dict[int, int] = {}

    def modifiers(self, node: Node) -> list[str]:
        written = child(node, "modifiers")
        words = [self.text(each) for each in written.children] if written else []
        return [*words, "class"] if has_token(node, "class") else words

    def access_of(self, words: list[str]) -> int:
        return next((_ACCESS[word] for word in words if word in _ACCESS), self.access)

    def add_symbol(self, kind: str, name: Node, whole: Node, end: Node | None = None) -> int:
        index = self.symbol(kind, name, whole, end.start_byte if end else None, self.name(name))
        self.declarations[index].doc = self.comment_above(whole.start_byte)
        self.declarations[index].flags = self.access_of(self.modifiers(whole))
        return index

    def publish(self, key: str, index: int) -> None:
        """Make a declaration a member of the type being written, or a global."""
        members = self.declarations[self.owner].members
        if not self.owner:
            self.provide(global_key(key), index)
        elif members is not None:
            members[key] = self._overloaded(members.get(key), self.declared(index))

    def _overloaded(self, earlier: Ref | None, value: Ref) -> Ref:
        if earlier is None:
            return value
        node = self.nodes[earlier]
        return self.ref(
            IntersectionOf((*(node.parts if type(node) is IntersectionOf else (earlier,)), value))
        )

    def _in_type(self) -> bool:
        return bool(self.owner) and self.owner == self.enclosing

    def _take_receiver(self, node: Node) -> str:
        """Set what `self` is inside a member. Returns the prefix of the member's key."""
        if not self._in_type():
            return ""
        words = self.modifiers(node)
        is_static = "static" in words or "class" in words
        this = self.ref(This(self.enclosing))
        self.receiver = self.ref(ClassOf(this)) if is_static else this
        return STATIC if is_static else ""

    def _requirement(self) -> int:
        return Flag.ABSTRACT if self.declarations[self.owner].kind == Kind.INTERFACE else 0

    # Functions

    def hoist(self, statements: list[Node]) -> None:
        seen: dict[str, Ref] = {}
        for node in statements:
            if node.type == "function_declaration" and (index := self._function_symbol(node)):
                self._hoisted[node.start_byte] = index
                name = self.declarations[index].name
                seen[name] = self._overloaded(seen.get(name), self.declared(index))
                self.bind(name, seen[name])

    def _function_symbol(self, node: Node) -> int:
        keyword = _KEYWORDS.get(node.type)
        name = child(node, keyword) if keyword else node.child_by_field_name("name")
        if name is None:
            return 0
        kind = Kind.METHOD if self._in_type() else Kind.FUNCTION
        body = child(node, "function_body") or child(node, "computed_property")
        return self.add_symbol(Kind.CONSTRUCTOR if keyword == "init" else kind, name, node, body)

    @handles("function_declaration", "protocol_function_declaration", *_KEYWORDS)
    def function(self, node: Node) -> Ref:
        index = self._hoisted.pop(node.start_byte, 0) or self._function_symbol(node)
        if not index:
            return NOTHING
        declaration, receiver = self.declarations[index], self.receiver
        declaration.flags |= self._requirement() | (ASYNC if has_token(node, "async") else 0)
        if "@_disfavoredOverload" in self.modifiers(node):
            declaration.flags |= DISFAVOURED
        self.publish(self._take_receiver(node) + declaration.name + FUNCTION, index)
        mark, place = self.open(), self.enter(index)
        self.type_parameters(node)
        declaration.parameters = self._parameters(node)
        declaration.type = self.lower(after(node, "->"))
        if declaration.kind == Kind.CONSTRUCTOR:
            declaration.type = self.receiver
        self.body(child(node, "function_body"), declaration.type)
        self._accessors(child(node, "computed_property"), declaration.type)
        self.leave(place)
        self.close(mark)
        self.receiver = receiver
        return NOTHING

    def _parameters(self, node: Node) -> tuple[Parameter, ...]:
        formals: list[Parameter] = []
        values: list[tuple[str, Ref]] = []
        for position, each in enumerate(node.children):
            if each.type == "parameter":
                names = [self.name(n) for n in each.children if n.type == "simple_identifier"]
                type_ = self.lower(after(each, ":"))
                has_label = len(names) > 1 or node.type != "subscript_declaration"
                label = names[0] if names and has_label and names[0] != "_" else ""
                is_rest = has_token(each, "...")
                if "@autoclosure" in self.text(each):
                    formals.append(Parameter(label, self.operation("returned", type_)))
                else:
                    passing = Passing.REST if is_rest else self._passing(each)
                    formals.append(Parameter(label, type_, is_rest, passing))
                held = self.builtin("Array", type_) if is_rest else type_
                values += [(name, self.ref(Annotated(held))) for name in names[-1:]]
            elif formals and node.field_name_for_child(position) == "default_value":
                last = formals[-1]
                self.expect(self.lower(each), last.type)
                formals[-1] = Parameter(last.name, last.type, True, last.passing)
        for name, value in values:
            self.bind(name, value)
        return tuple(formals)

    def _passing(self, node: Node | None) -> int:
        return Passing.KEYWORD if node and _CLOSURE.search(self.text(node)) else Passing.POSITION

    def _accessors(self, node: Node | None, type_: Ref) -> None:
        if node is None:
            return
        self.body(node, type_)
        for each in parts(node):
            if each.type != "statements":
                mark = self.open()
                name = child(each, "simple_identifier")
                if each.type != "computed_getter":
                    implied = "oldValue" if each.type == "didset_clause" else "newValue"
                    self.bind(self.name(name) if name else implied, self.ref(Annotated(type_)))
                self.body(each, type_)
                self.close(mark)

    # Properties and variables

    @handles("property_declaration", "protocol_property_declaration")
    def variables(self, node: Node) -> Ref:
        groups: list[dict[str, Node]] = []
        for position, each in enumerate(node.children):
            if each.type == "pattern":
                groups.append({"pattern": each})
            elif groups:
                is_value = node.field_name_for_child(position) == "value"
                groups[-1]["value" if is_value else each.type] = each
        # In `var a, b: Int` the last type is that of all.
        for position in range(len(groups) - 2, -1, -1):
            if set(groups[position]) == {"pattern", ","}:
                later = groups[position + 1].get("type_annotation")
                groups[position].update({"type_annotation": later} if later else {})
        for group in groups:
            name = child(group["pattern"], "simple_identifier")
            if name is not None and (self._in_type() or self.depth == 1):
                self._property(node, name, group)
            else:
                value = self._initial(group)
                self.pattern(value, True, group["pattern"])
                for kind in _ACCESSORS:
                    self._accessors(group.get(kind), value)
        return NOTHING

    def _initial(self, group: dict[str, Node]) -> Ref:
        """The type of a variable, stated or that of its value."""
        type_ = self.lower(group.get("type_annotation"))
        value = self.lower_for(type_, group.get("value"))
        self.expect(value, type_)
        self.contextual.discard(value)
        return self.ref(Annotated(type_)) if type_ else self.settled(value)

    def _from_environment(self, node: Node) -> Ref:
        """SwiftUI's `@Environment` takes a property's type from its argument."""
        for word in self.modifiers(node):
            if found := _ENVIRONMENT.fullmatch(word):
                holder = self.ref(NamedType(self.type_name(found[1] or "EnvironmentValues")))
                return self.ref(Annotated(holder)) if found[1] else self.member(holder, found[2])
        return NOTHING

    def _property(self, node: Node, name: Node, group: dict[str, Node]) -> None:
        computed, requirement = group.get("computed_property"), self._requirement()
        plain = Kind.FIELD if self.owner else Kind.VARIABLE
        end = computed or group.get("willset_didset_block") or group.get("=")
        index = self.add_symbol(
            Kind.PROPERTY if computed or requirement else plain, name, node, end
        )
        declaration, receiver = self.declarations[index], self.receiver
        declaration.flags |= requirement
        prefix = self._take_receiver(node)
        self.publish(prefix + declaration.name, index)
        place = self.enter(index)
        declaration.type = self._initial(group) or self._from_environment(node)
        for kind in _ACCESSORS:
            self._accessors(group.get(kind), declaration.type)
        self.leave(place)
        self.receiver = receiver
        binding = child(node, "value_binding_pattern")
        is_fixed = "value" in group and binding is not None and has_token(binding, "let")
        if self.owner and not (computed or prefix or is_fixed):
            annotation = group.get("type_annotation")
            has_default = (
                "value" in group
                or annotation is None
                or self.text(annotation).endswith(("?", "!"))
                or any(word.startswith("@") for word in self.modifiers(node))
            )
            passing = self._passing(annotation)
            self.stored.append(Parameter(declaration.name, declaration.type, has_default, passing))

    def own_type(self) -> Ref:
        """The type being written, with its own parameters for arguments."""
        own = self.declarations[self.enclosing].type_parameters
        arguments = tuple([self.ref(NamedType(self.declared(each))) for each in own])
        return self.ref(NamedType(self.declared(self.enclosing), arguments))
