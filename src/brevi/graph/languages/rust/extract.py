"""Lowering Rust's items, and with them a whole file."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Annotated, ClassOf, Ref
from brevi.graph.facts import Facts, Flag, Kind, Parameter
from brevi.graph.languages.comments import first_line
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.rust import names
from brevi.graph.languages.rust.dialect import DIALECT
from brevi.graph.languages.rust.imports import Imports

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.syntax import Dialect

_MODULE_DOC: Final = re.compile(rb"^(?://!(.*\w.*)|/\*!\s*(.*))", re.MULTILINE)
_GENERATED: Final = re.compile(rb"\b([A-Z]\w*+)(?:<[^{};\n]{0,100}?>)?\s++for\s++\$")
_SEE_THROUGH: Final = ("reference_type", "dynamic_type")
_UNNAMED_TYPES: Final = {
    "tuple_type": names.TUPLE,
    "unit_type": names.TUPLE,
    "pointer_type": "Pointer",
    "function_type": "Fn",
}


def lower(path: str, source: bytes) -> Facts:
    return Rust(path, source, DIALECT).module()


class Rust(Imports):
    language = "rust"

    def __init__(self, path: str, source: bytes, dialect: Dialect) -> None:
        super().__init__(path, source, dialect)
        self._holder = 0
        """The impl or the trait whose items are being lowered."""
        self._impls: list[tuple[str, int]] = []

    def module(self) -> Facts:
        module = self.declarations[0]
        module.qualified = _module_name(self.path)
        if doc := _MODULE_DOC.search(self.written, 0, 2000):
            module.doc = first_line((doc[1] or doc[2]).decode("utf-8", "ignore"), " \t#*/")
        self.items(self.root.named_children)
        self.finish_scopes()
        for written, index in self._impls:
            for name in dict.fromkeys([written, self.renamed.get(written, written)]):
                self.provide(names.impl_key(name), index)
        return self.facts()

    def _publish(self, index: int, namespace: str) -> None:
        key = self.declarations[index].name + namespace
        self.define(self._holder or self.scope, key, self.declared(index))

    def _own_type(self, index: int, variables: tuple[int, ...]) -> Ref:
        arguments = [self.operation("type", self.declared(each)) for each in variables]
        return self.operation("type", self.declared(index), *arguments)

    # Types

    @handles("struct_item", "union_item", "enum_item")
    def _data(self, node: Node) -> Ref:
        body = node.child_by_field_name("body")
        is_enum = node.type == "enum_item"
        has_braces = body is not None and body.type != "ordered_field_declaration_list"
        index = self.documented(
            Kind.ENUM if is_enum else Kind.STRUCT, node, body if has_braces else None
        )
        declaration = self.declarations[index]
        declaration.members = {}
        self._publish(index, "")
        if not has_braces:
            self._publish(index, names.VALUE)
        place, mark = self.enter(index), self.open()
        declaration.type_parameters = self.generics(node)
        declaration.type = self._own_type(index, declaration.type_parameters)
        self.bind("Self", self.ref(ClassOf(declaration.type)))
        self._fields_of(index, body)
        self.close(mark)
        self.leave(place)
        return NOTHING

    def _fields_of(self, index: int, body: Node | None) -> None:
        declaration = self.declarations[index]
        if body is not None and body.type == "ordered_field_declaration_list":
            types = [self.lower(each) for each in body.children_by_field_name("type")]
            declaration.parameters = tuple(
                [Parameter(str(n), each) for n, each in enumerate(types)]
            )
            declaration.members = {each.name: each.type for each in declaration.parameters}
        elif body is not None:
            declaration.members = {}
            self.items(body.named_children)

    @handles("field_declaration")
    def _field_declaration(self, node: Node) -> Ref:
        index = self.documented(Kind.FIELD, node)
        self.declarations[index].type = self.lower(node.child_by_field_name("type"))
        if self.declarations[self.owner].members is not None:
            self.define(self.owner, self.declarations[index].name, self.declared(index))
        return NOTHING

    @handles("enum_variant")
    def _variant(self, node: Node) -> Ref:
        body, enum = node.child_by_field_name("body"), self.declarations[self.owner]
        index = self.documented(Kind.CONSTRUCTOR if body else Kind.FIELD, node)
        declaration = self.declarations[index]
        declaration.type, declaration.flags = enum.type, 0
        for namespace in ("", names.VALUE) if enum.members is not None else ():
            self.define(self.owner, declaration.name + namespace, self.declared(index))
        place = self.enter(index)
        self._fields_of(index, body)
        self.lower(node.child_by_field_name("value"))
        self.leave(place)
        return NOTHING

    @handles("type_item", "associated_type")
    def _alias(self, node: Node) -> Ref:
        index = self.documented(Kind.ALIAS, node)
        declaration, written = self.declarations[index], node.child_by_field_name("type")
        self._publish(index, "")
        place, mark = self.enter(index), self.open()
        declaration.type_parameters = self.generics(node)
        declaration.type = self.lower(written or node.child_by_field_name("bounds"))
        if written is not None and not self._holder:
            self._impls.append((self._type_name(written), index))
        self.close(mark)
        self.leave(place)
        return NOTHING

    # Traits and impls

    @handles("trait_item")
    def _trait(self, node: Node) -> Ref:
        index = self.documented(Kind.INTERFACE, node, node.child_by_field_name("body"))
        declaration = self.declarations[index]
        self._publish(index, "")
        place, mark = self.enter(index), self.open()
        this = self.type_variable("Self")
        variables = self.generics(node)
        declaration.type_parameters = (this, *variables)
        own = self._own_type(index, variables)
        self.declarations[this].type = self.bounded([own, self.declarations[this].type])
        declaration.bases = self.type_arguments(node.child_by_field_name("bounds"))
        self._associated(index, node)
        self.close(mark)
        self.leave(place)
        return NOTHING

    @handles("impl_item")
    def _impl(self, node: Node) -> Ref:
        """Its `type` is what it is for, its base is its trait, and it is `OPTIONAL` if unbuilt."""
        written, trait = node.child_by_field_name("type"), node.child_by_field_name("trait")
        if written is None:
            return NOTHING
        index = self.declare(Kind.OBJECT)
        declaration = self.declarations[index]
        declaration.line = node.start_point[0] + 1
        declaration.flags = 0 if self.is_built() else Flag.OPTIONAL
        declaration.flags |= names.flag_of(self.borrow_of(written))
        place, mark = self.enter(index), self.open()
        declaration.type_parameters = self.generics(node)
        declaration.type = self.lower(written)
        self.bind("Self", self.ref(ClassOf(declaration.type)))
        declaration.bases = (self.lower(trait),) if trait else ()
        name = self._type_name(written)
        self._impls.append((names.ANY_TYPE if name in self.locals else name, index))
        self.prefix += ("Tuple" if name == names.TUPLE else name) + "."
        self._associated(index, node)
        self.close(mark)
        self.leave(place)
        return NOTHING

    def _type_name(self, node: Node) -> str:
        while node.type in _SEE_THROUGH or node.type == "bounded_type":
            node = node.children[0 if node.type == "bounded_type" else -1]
        if node.type == "array_type":
            return "Array" if node.child_by_field_name("length") else "Slice"
        return _UNNAMED_TYPES.get(node.type) or self.word(self.last_name(node))

    def _associated(self, index: int, node: Node) -> None:
        self.declarations[index].members = {}
        outer = self._holder, self.container
        self._holder, self.container = index, self.declared(index)
        if (body := node.child_by_field_name("body")) is not None:
            self.items(body.named_children)
        self._holder, self.container = outer

    # Values

    @handles("function_item", "function_signature_item")
    def _function(self, node: Node) -> Ref:
        field = node.child_by_field_name
        body, holder = field("body"), self._holder
        index = self.documented(Kind.METHOD if holder else Kind.FUNCTION, node, body)
        declaration = self.declarations[index]
        if self.declarations[holder].kind == Kind.OBJECT:
            # An impl is no symbol, so nothing else in an outline says whose method this is.
            owner = self.prefix.split(".")[-2]
            declaration.signature = declaration.signature.replace("fn ", f"fn {owner}::", 1)
        self._publish(index, names.VALUE)
        outer = self.locals, self.result, self.function_name
        # An item sees none of the locals around it.
        self.locals = {key: ref for key, ref in self.locals.items() if holder and key[-1:] != ")"}
        place, mark = self.enter(index), self.open()
        declaration.type_parameters = self.generics(node)
        for parameter in parts(field("parameters") or node):
            if parameter.type in ("parameter", "self_parameter"):
                self._parameter(index, parameter)
        declaration.type = self.result = self.lower(field("return_type"))
        modifiers = [each for each in node.named_children[:2] if each.type == "function_modifiers"]
        if modifiers and "async" in self.text(modifiers[0]):
            declaration.type = self.future(self.result)
        self._holder, self.function_name = 0, declaration.name
        self.expect(self.lower(body), self.result)
        self.close(mark)
        self.leave(place)
        self._holder = holder
        self.locals, self.result, self.function_name = outer
        return NOTHING

    def _parameter(self, function: int, node: Node) -> None:
        declaration, pattern = self.declarations[function], node.child_by_field_name("pattern")
        if pattern is None:
            type_ = self.operation("type", self.name("Self"))
        else:
            type_ = self.lower(node.child_by_field_name("type"))
        declaration.parameters += (Parameter("", type_),)
        borrow = self.borrow_of(node.child_by_field_name("type") or node)
        if pattern is None or pattern.type == "self":
            declaration.flags |= Flag.TAKES_RECEIVER | names.CONSUMES * (not borrow)
            self.bind("self" + names.VALUE, self.ref(Annotated(type_, "self")))
            self.mark_borrowed("self", borrow or self._borrow_of_impl())
        else:
            self.match(self.ref(Annotated(type_)), pattern)
            if pattern.type == "identifier":
                self.mark_borrowed(self.word(pattern), borrow or names.OWNED)
            if len(declaration.parameters) == 1:
                declaration.flags |= names.flag_of(borrow)

    def _borrow_of_impl(self) -> str:
        return names.borrow_in(self.declarations[self._holder].flags)

    @handles("const_item", "static_item")
    def _constant(self, node: Node) -> Ref:
        value = node.child_by_field_name("value")
        index = self.documented(Kind.VARIABLE, node, value)
        self._publish(index, names.VALUE)
        place, holder, self._holder = self.enter(index), self._holder, 0
        self.declarations[index].type = self.lower(node.child_by_field_name("type"))
        self.expect(self.lower(value), self.declarations[index].type)
        if self.around == "thread_local":
            self.declarations[index].type = self.builtin("LocalKey", self.declarations[index].type)
        self._holder = holder
        self.leave(place)
        return NOTHING

    @handles("macro_definition")
    def _macro_definition(self, node: Node) -> Ref:
        index = self.documented(Kind.MACRO, node)
        declaration = self.declarations[index]
        declaration.signature = f"macro_rules! {declaration.name}"
        self._publish(index, names.MACRO)
        if self.has_attribute("macro_export"):
            self.provide(names.macro_key(declaration.name), index)
        for trait in _GENERATED.findall(self.source, node.start_byte, node.end_byte):
            self.provides.append(names.generated_key(trait.decode()))
        return NOTHING


def _module_name(path: str) -> str:
    """By convention: the package's folder, if it has one, then the folders below `src`."""
    package, source, inside = f"/{path}".removesuffix(".rs").rpartition("/src/")
    words = [package.rpartition("/")[2].replace("-", "_")] if source else []
    words = [each for each in (*words, *inside.split("/")) if each]
    return ".".join(words[:-1] if len(words) > 1 and words[-1] in ("lib", "mod") else words)
