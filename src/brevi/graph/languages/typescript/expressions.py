"""Lowering the expressions of TypeScript and JavaScript."""

from __future__ import annotations

from abc import ABC
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    NULL_TYPE,
    SPREAD,
    Argument,
    Call,
    ClassOf,
    Guarded,
    Import,
    Member,
    Named,
    Narrowed,
    Operation,
    Ref,
    Row,
    Stated,
    Super,
    This,
)
from brevi.graph.facts import Use
from brevi.graph.languages.flow import Test
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.typescript.annotations import Types
from brevi.graph.languages.typescript.names import WHOLE

if TYPE_CHECKING:
    from tree_sitter import Node

_LITERAL_LIMIT: Final = 40
"""A longer string is not a key or a tag, so only its type is kept."""
_SAMPLE: Final = 16
"""How many different items of an array literal make up its item type."""
_INDIRECT_CALLS: Final = frozenset({"call", "apply", "bind"})
_TRANSPARENT: Final = frozenset({"parenthesized_expression", "non_null_expression"})
_TYPEOF: Final = {"string": "String", "number": "Number", "boolean": "Boolean"}


def bare(node: Node) -> Node:
    """An expression without its parentheses and `!`."""
    while node.type in _TRANSPARENT and (inner := parts(node)):
        node = inner[0]
    return node


class Expressions(Types, ABC):
    this: Ref = NOTHING

    # Names and literals

    @handles("identifier", "shorthand_property_identifier")
    def _identifier(self, node: Node) -> Ref:
        return self.read(node, self.name(self.text(node)))

    def receiver(self, node: Node | None) -> Ref:
        """Lower something that is only looked into or called, which is no reference to it."""
        if node is not None and node.type == "identifier":
            return self.name(self.text(node))
        return self.lower(node)

    @handles("member_expression", "nested_identifier")
    def _member(self, node: Node) -> Ref:
        children = node.named_children
        receiver, name = self.receiver(children[0]), self.text(children[-1])
        if name == "constructor" and type(self.nodes[receiver]) is This:
            return self.ref(ClassOf(receiver))
        return self.read(children[-1], self.member(node, receiver, name))

    @handles("this")
    def _this(self, node: Node) -> Ref:
        return self.flow.get("this", self.this)

    @handles("super")
    def _super(self, node: Node) -> Ref:
        if not self.klass:
            return NOTHING
        above = self.ref(Super(self.klass))
        return self.ref(ClassOf(above)) if type(self.nodes[self.this]) is ClassOf else above

    @handles("string")
    def _string(self, node: Node) -> Ref:
        if node.end_byte - node.start_byte > _LITERAL_LIMIT:
            return self.builtin("String")
        return self.literal("String", self.text(node)[1:-1])

    @handles("template_string")
    def _template(self, node: Node) -> Ref:
        self.descend(node)
        return self.builtin("String")

    @handles("number")
    def _number(self, node: Node) -> Ref:
        text = self.text(node)
        return self.literal("Number", text) if len(text) == 1 else self.builtin("Number")

    @handles("true", "false")
    def _boolean(self, node: Node) -> Ref:
        return self.literal("Boolean", node.type)

    @handles("null", "undefined")
    def _null(self, node: Node) -> Ref:
        return self.builtin(NULL_TYPE)

    @handles("regex")
    def _regex(self, node: Node) -> Ref:
        return self.builtin("RegExp")

    @handles("comment", "jsx_text", "jsx_closing_element", "string_fragment")
    def _ignored(self, node: Node) -> Ref:
        return NOTHING

    @handles("array")
    def _array(self, node: Node) -> Ref:
        nodes = parts(node)
        items = [self.lower(item) for item in nodes]
        if 1 < len(items) <= _SAMPLE and all(item.type != "spread_element" for item in nodes):
            ref = self.ref(Row(tuple(items)))
        else:
            ref = self.builtin("Array", self.either(list(dict.fromkeys(items))[:_SAMPLE]))
        if not self.contextual.isdisjoint(items):
            self.contextual.add(ref)
            for position, item in enumerate(items):
                self.expect(
                    item, self.operation("unpack", self.expectation(ref), detail=str(position))
                )
        return ref

    def expectation(self, ref: Ref) -> Ref:
        """The type that will be expected of an expression, once its surroundings are read."""
        return self.operation("expected", ref)

    @handles("spread_element")
    def _spread(self, node: Node) -> Ref:
        return self.operation("iterate", self.lower(node.named_children[-1]))

    # Operators

    @handles(
        "parenthesized_expression", "sequence_expression", "non_null_expression", "jsx_expression"
    )
    def _last(self, node: Node) -> Ref:
        value = NOTHING
        for child in node.named_children:
            if not child.is_extra:
                value = self.lower(child)
        return value

    @handles("as_expression", "satisfies_expression", "type_assertion")
    def _cast(self, node: Node) -> Ref:
        inner = parts(node)
        if node.type == "type_assertion":
            inner = [inner[-1], *parts(inner[0])]
        value = self.lower(inner[0])
        if len(inner) < 2 or self.text(inner[1]) == "const":
            return value
        stated = self.lower(inner[1])
        self.expect(value, stated)
        return value if node.type == "satisfies_expression" else self.ref(Stated(stated, "cast"))

    @handles("instantiation_expression")
    def _instantiation(self, node: Node) -> Ref:
        return self.lower(node.named_children[0])

    @handles("await_expression")
    def _await(self, node: Node) -> Ref:
        return self.operation("await", self.lower(node.named_children[-1]))

    @handles("subscript_expression")
    def _subscript(self, node: Node) -> Ref:
        container = self.receiver(node.child_by_field_name("object"))
        return self.operation("index", container, self.lower(node.child_by_field_name("index")))

    @handles("ternary_expression")
    def _ternary(self, node: Node) -> Ref:
        field = node.child_by_field_name
        return self.choice(field("condition"), field("consequence"), field("alternative"))

    @handles("binary_expression", "unary_expression")
    def _operator(self, node: Node) -> Ref:
        return self.test(node)[0]

    def condition(self, node: Node) -> Test:
        kind = node.type
        if kind == "parenthesized_expression" and len(inner := parts(node)) == 1:
            return self.test(inner[0])
        if kind == "call_expression":
            return self.guard(node)
        if kind != "binary_expression" and kind != "unary_expression":
            return self.lower(node), {}, {}
        field = node.child_by_field_name
        operator = (field("operator") or node).type
        if kind == "unary_expression":
            _, holds, fails = self.test(field("argument"))
            return (self.builtin("Boolean"), fails, holds) if operator == "!" else (NOTHING, {}, {})
        left, right = field("left") or node, field("right") or node
        if operator in ("&&", "||", "??"):
            return self.logical(left, right, conjunction=operator == "&&")
        if operator in ("===", "==", "!==", "!="):
            ref, holds, fails = self.equality(left, self.lower(right))
            return (ref, holds, fails) if operator[0] == "=" else (ref, fails, holds)
        first, second = self.lower(left), self.lower(right)
        if operator == "instanceof" and (key := self.flow_key(left)):
            tested = self.ref(Named(second))
            return self.refinement(
                key, first, Narrowed(first, tested), Narrowed(first, tested, False)
            )
        is_text = operator == "+" and self.builtin("String") in (first, second)
        return self.builtin("String") if is_text else NOTHING, {}, {}

    def flow_key(self, node: Node) -> str:
        """The text of a name or a dotted path, which a test can narrow."""
        text = self.text(node) if node.end_byte - node.start_byte < 100 else ""
        return (
            text if text.replace(".", "").replace("#", "").replace("$", "_").isidentifier() else ""
        )

    def equality(self, subject: Node, compared: Ref) -> Test:
        """Lower the left of `shape.kind === "circle"` or `typeof value === "string"`."""
        subject = bare(subject)
        if subject.type == "unary_expression" and self.text(subject).startswith("typeof"):
            operand = bare(subject.named_children[-1])
            value, name = self.lower(operand), getattr(self.nodes[compared], "text", "")
            if name in _TYPEOF and (key := self.flow_key(operand)):
                tested = self.builtin(_TYPEOF[name])
                return self.refinement(
                    key, value, Narrowed(value, tested), Narrowed(value, tested, False)
                )
            return NOTHING, {}, {}
        return self.discriminant(subject, self.lower(subject), compared)

    def discriminant(self, subject: Node, value: Ref, compared: Ref) -> Test:
        tag = self.nodes[value]
        if type(tag) is not Member or subject.type != "member_expression" or not tag.receiver:
            return NOTHING, {}, {}
        key = self.flow_key(subject.named_children[0])
        if not key or not compared or compared == self.builtin(NULL_TYPE):
            return NOTHING, {}, {}
        operands = (tag.receiver, compared)
        shown = (
            Operation("discriminate", operands, tag.name),
            Operation("exclude", operands, tag.name),
        )
        return self.refinement(key, tag.receiver, *shown)

    def guard(self, node: Node) -> Test:
        """Lower a call, which narrows its first argument if it proves to be a type guard."""
        ref = self.lower(node)
        call, arguments = self.nodes[ref], parts(node.named_children[-1])
        if (
            type(call) is Call
            and call.arguments
            and arguments
            and (key := self.flow_key(arguments[0]))
        ):
            value = call.arguments[0]
            return ref, *self.refinement(
                key, value, Guarded(value, ref), Guarded(value, ref, False)
            )[1:]
        return ref, {}, {}

    # Calls

    @handles("call_expression", "new_expression")
    def _call(self, node: Node) -> Ref:
        children = node.named_children
        function = children[0]
        if function.is_extra:
            function = parts(node)[0]
        kind = function.type
        if kind in _TRANSPARENT:
            function = bare(function)
            kind = function.type
        new = node.type == "new_expression"
        name_node, name, receiver = function, "", NOTHING
        if kind == "member_expression":
            inner = function.named_children
            name_node, name = inner[-1], self.text(inner[-1])
            receiver = self.lower(inner[0]) if name in _INDIRECT_CALLS else self.receiver(inner[0])
            if name == "constructor" and type(self.nodes[receiver]) is This:
                callee = self.ref(ClassOf(receiver))
            else:
                callee = self.member(function, receiver, name)
        elif kind == "identifier" or kind == "import":
            name = self.text(function)
            if name in ("require", "import") and (module := self._load(name, children[-1])):
                return module
            callee = self.name(name)
        elif kind == "super":
            name, new, callee = "super", True, self.ref(ClassOf(self.lower(function)))
        elif kind == "await_expression":
            return self._awaited_call(function, node)
        else:
            callee = self.lower(function)
        ref = self._apply(callee, node, new=new)
        if name:
            self.site(Use.CALL, ref, name_node, name)
        return receiver if name == "bind" and type(self.nodes[receiver]) is Member else ref

    def _awaited_call(self, function: Node, node: Node) -> Ref:
        """The grammar reads `await f<T>(x)` as a call of `await f`."""
        sites = len(self.sites)
        target = function.named_children[-1]
        ref = self._apply(self.lower(target), node, new=False)
        if target.type in ("identifier", "member_expression"):
            name_node = target.named_children[-1] if target.named_children else target
            callee = getattr(self.nodes[ref], "callee", NOTHING)
            self.sites[sites:] = [site for site in self.sites[sites:] if site.expression != callee]
            self.site(Use.CALL, ref, name_node, self.text(name_node))
        return self.operation("await", ref)

    def _apply(self, callee: Ref, node: Node, *, new: bool) -> Ref:
        arguments: list[Ref] = []
        labels: tuple[str, ...] = ()
        types: tuple[Ref, ...] = ()
        for child in node.named_children[1:]:
            kind = child.type
            if kind == "arguments":
                nodes = [each for each in child.named_children if not each.is_extra]
                arguments = [self.lower(each) for each in nodes]
                if self.source.find(b"...", child.start_byte, child.end_byte) >= 0:
                    labels = tuple(
                        [SPREAD if each.type == "spread_element" else "" for each in nodes]
                    )
            elif kind == "type_arguments":
                types = self.type_arguments(child)
            elif kind == "template_string":
                arguments, labels = [self.lower(child)], (SPREAD,)
        return self.call(Call(callee, tuple(arguments), labels if any(labels) else (), types, new))

    def _load(self, loader: str, arguments: Node) -> Ref:
        """`require("module")` or `import("module")`."""
        first = next(iter(parts(arguments)), None)
        if first is None or first.type != "string":
            return NOTHING
        specifier = self.text(first)[1:-1]
        module = self.ref(Import(specifier))
        self.site(Use.IMPORT, module, first)
        if loader == "import":
            return self.builtin("Promise", module)
        return self.ref(Import(specifier, WHOLE))

    @handles("decorator")
    def _decorator(self, node: Node) -> Ref:
        for applied in parts(node):
            sites = len(self.sites)
            value = self.lower(applied)
            if applied.type != "call_expression":
                del self.sites[sites:]
                self.site(Use.DECORATOR, value, applied)
        return NOTHING

    @handles("jsx_opening_element", "jsx_self_closing_element")
    def _element(self, node: Node) -> Ref:
        tag = node.child_by_field_name("name")
        component = NOTHING
        if tag is not None and (
            tag.type == "member_expression" or not self.text(tag)[:1].islower()
        ):
            sites = len(self.sites)
            component = self.lower(tag)
            del self.sites[sites:]
            self.site(Use.ELEMENT, component, tag)
        for attribute in node.children_by_field_name("attribute"):
            inner = attribute.named_children
            value = self.lower(inner[-1]) if inner else NOTHING
            if component and value in self.contextual:
                props = self.ref(Argument(self.ref(Call(component, (NOTHING,))), 0))
                self.expect(value, self.ref(Member(props, self.text(inner[0]))))
        return NOTHING
