"""The calls that define things: mixins, attributes, aliases, structs and example groups."""

from __future__ import annotations

import re
from abc import ABC
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, ClassOf, Import, Member, Ref, This, TupleOf
from brevi.graph.facts import Kind, Use
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.ruby import names, yard
from brevi.graph.languages.ruby.definitions import Definitions
from brevi.graph.languages.ruby.scopes import Context

if TYPE_CHECKING:
    from tree_sitter import Node

MIXINS: Final = {"include": names.INCLUDE, "prepend": names.PREPEND, "extend": names.EXTEND}
GROUPS: Final = frozenset({"describe", "context", "feature", "xdescribe", "fdescribe", "xcontext"})
SHARED: Final = frozenset({"shared_examples", "shared_examples_for", "shared_context"})
FACTORIES: Final = {
    ("Struct", "new"): Kind.CLASS,
    ("Data", "define"): Kind.CLASS,
    ("Class", "new"): Kind.CLASS,
    ("Module", "new"): Kind.INTERFACE,
}
_ATTRIBUTES: Final = {
    "attr": ("",),
    "attr_reader": ("",),
    "attr_writer": ("=",),
    "attr_accessor": ("", "="),
}
_ASSOCIATIONS: Final = ("belongs_to", "has_one", "has_many", "scope")
_CLASS_ATTRIBUTES: Final = ("mattr_", "cattr_")
_NAMES_A_METHOD: Final = ("before_", "after_", "around_", "validate", "helper_method")


class Macros(Definitions, ABC):
    def macro(self, name: str, node: Node, arguments: list[Node]) -> None:
        """Note what a call with no receiver defines in the body of a class."""
        context = self.context
        if name in _ATTRIBUTES:
            self._attributes(node, arguments, _ATTRIBUTES[name], context.holder, context.side)
        elif name.startswith(_CLASS_ATTRIBUTES) and name[1:] in _ATTRIBUTES:
            self._attributes(
                node, arguments, _ATTRIBUTES[name[1:]], context.holder, names.SINGLETON
            )
        elif name == "alias_method" and len(arguments) == 2:
            self._alias(self.literal_name(arguments[0]), self.literal_name(arguments[1]))
        elif name == "module_function":
            context.exports_functions = context.exports_functions or not arguments
            for each in arguments:
                inner = each.child_by_field_name("name") if each.type == "method" else None
                method = self.text(inner) if inner is not None else self.literal_name(each)
                if ref := (self.declarations[context.holder].members or {}).get(method):
                    self.define(context.holder, names.SINGLETON + method, ref)
        elif name in ("public", "private") and not arguments:
            context.exports_functions = False
        elif name in ("def_delegator", "def_delegators", "delegate") and arguments:
            self._delegate(name, node, arguments)
        elif name in _ASSOCIATIONS and arguments and arguments[0].type == "simple_symbol":
            self._association(name, node, arguments)
        elif name in ("include_context", "include_examples") and arguments:
            path = self._shared_path(arguments[0])
            self.inherit(context.holder, names.INCLUDE, self.constant_path(path), path)
        elif name.startswith(_NAMES_A_METHOD) and name != "validates":
            for each in arguments:
                if each.type == "simple_symbol":
                    this = self.ref(This(context.holder))
                    self.read(each, self.method_of(this, self.literal_name(each)))

    def mix(self, holder: int, how: str, arguments: list[Node]) -> None:
        for each in reversed(arguments):
            path = self.path_of(each)
            if each.type == "self":
                self.inherit(holder, how, self.declared(self.context.holder))
            elif path.endswith("ActiveSupport::Concern") or path == "Concern":
                inner = self.ref(Member(self.declared(holder), "::ClassMethods", self.explicit))
                self.inherit(holder, names.BESTOW, inner, "ClassMethods")
            elif path:
                self.inherit(holder, how, self.constant_path(path, holder), path)

    def require(self, name: str, argument: Node) -> None:
        if feature := self.literal_name(argument):
            ref = self.ref(Import("./" + feature if name == "require_relative" else feature))
            self.site(Use.IMPORT, ref, argument, feature)
            if name != "autoload":
                self.wildcards.append(ref)

    def _attributes(
        self, node: Node, arguments: list[Node], endings: tuple[str, ...], holder: int, side: str
    ) -> None:
        comment = yard.comment_above(self.written, node.start_byte)
        stated = self.stated(yard.tags(comment).get(yard.RETURN, ""))
        context = self.method_context(holder, side)
        for each in arguments:
            if name := self.literal_name(each):
                held = self.operation("field", self.ref(This(holder)), detail=f"{side}@{name}")
                for ending in endings:
                    index = self.method(name + ending, each, node, node.end_byte, context)
                    declaration = self.declarations[index]
                    declaration.type = self.operation("assign", stated, held) or held
                    declaration.doc = yard.summary(comment)
                    declaration.start_line = declaration.end_line = declaration.line

    @handles("alias")
    def _alias_statement(self, node: Node) -> Ref:
        words = [self.text(each).lstrip(":") for each in parts(node)]
        if len(words) == 2:
            self._alias(words[0], words[1])
        return NOTHING

    def _alias(self, new: str, old: str) -> None:
        """An alias is the method that the old name means now, even if that is redefined later."""
        holder, side = self.context.holder, self.context.side
        if new and old:
            known = (self.declarations[holder].members or {}).get(side + old)
            this = self.method_context(holder, side).this
            self.define(holder, side + new, known or self.operation("alias", this, detail=old))

    def _options(self, arguments: list[Node]) -> dict[str, Node]:
        pairs = [each.named_children for each in arguments if each.type == "pair"]
        return {self.text(pair[0]).lstrip(":"): pair[-1] for pair in pairs}

    def _association(self, macro: str, node: Node, arguments: list[Node]) -> None:
        """Active Record takes an association's class from its name, unless it is told another."""
        name, options = self.literal_name(arguments[0]), self._options(arguments)
        context = self.method_context(self.context.holder, names.SINGLETON * (macro == "scope"))
        one = re.sub(r"ies$", "y", name).removesuffix("s") if macro == "has_many" else name
        path = one.title().replace("_", "")
        if "class_name" in options:
            path = self.literal_name(options["class_name"])
        record = self.instance(context.this if macro == "scope" else self.constant_path(path))
        if "polymorphic" in options or ("source" in options and "class_name" not in options):
            record = NOTHING
        is_one = macro in ("belongs_to", "has_one")
        index = self.method(name, arguments[0], node, arguments[0].end_byte, context)
        self.declarations[index].type = record if is_one else self.container("Array", record)

    def _delegate(self, name: str, node: Node, arguments: list[Node]) -> None:
        target, methods = self.literal_name(arguments[0]), arguments[1:]
        if name == "delegate":
            pairs = self._options(arguments)
            if "to" not in pairs or "prefix" in pairs:
                return
            target, methods = self.literal_name(pairs["to"]), arguments
        outer = self.context
        context = self.context = self.method_context(outer.holder, outer.side)
        receiver = (
            self.field_named(target) if target[:1] == "@" else self.result(context.this, target)
        )
        for each in methods[-1:] if name == "def_delegator" else methods:
            if method := self.literal_name(each):
                index = self.method(method, each, node, node.end_byte, context)
                meant = self.literal_name(methods[0]) if name == "def_delegator" else method
                self.declarations[index].type = self.result(receiver, meant)
                place = self.enter(index)
                self.read(each, self.method_of(receiver, meant))
                self.leave(place)
        self.context = outer

    def block_method(self, name: str, name_node: Node, node: Node, block: Node, side: str) -> int:
        """A method whose body is a block: `define_method`, `let`, `subject`."""
        context = self.method_context(self.context.holder, side)
        index = context.method = self.method(name, name_node, node, block.start_byte, context)
        place = self.enter(index)
        value = self.block(block, NOTHING, context)
        self.declarations[index].type = self.either([*context.returns, value])
        self.leave(place)
        return index

    # Classes that calls make

    def factory_kind(self, node: Node | None) -> str:
        if node is None or node.type != "call":
            return ""
        method, path = (
            node.child_by_field_name("method"),
            self.path_of(node.child_by_field_name("receiver")),
        )
        return FACTORIES.get((path.removeprefix("::"), self.text(method)), "") if method else ""

    def build(self, index: int, node: Node) -> Ref:
        """Fill in the class that `Struct.new`, `Data.define`, `Class.new` or `Module.new` makes."""
        maker = self.path_of(node.child_by_field_name("receiver")).removeprefix("::")
        listed, block = node.child_by_field_name("arguments"), node.child_by_field_name("block")
        arguments = parts(listed) if listed is not None else []
        if maker == "Class" and arguments:
            self.parent(index, arguments[0])
        place = self.enter(index)
        if maker in ("Struct", "Data"):
            self.inherit(index, names.SUPERCLASS, self.container(maker))
            self._attributes(node, arguments, ("", "=") if maker == "Struct" else ("",), index, "")
            for position, name in enumerate([self.literal_name(each) for each in arguments]):
                for label in (name, str(position)) if name else ():
                    passed = self.operation(
                        "passed", self.declared(index), NOTHING, detail=f"initialize {label}"
                    )
                    self.note(index, "@" + name, passed)
        if arguments and self.text(arguments[-1]) == "&" + self.context.block:
            self.note(self.context.method, names.BLOCK_SELF, self.declared(index))
        if block is not None:
            context = self.body_context(index)
            context.described = self.context.described
            self.block(block, self.ref(TupleOf((context.this,))), context)
        self.leave(place)
        return self.declared(index)

    def hook_context(self) -> Context:
        """The body of the class that includes the module being written."""
        context = self.body_context(self.context.holder)
        context.this = self.ref(ClassOf(self.ref(This(context.holder))))
        context.is_hook = True
        return context

    def class_methods(self, name_node: Node, node: Node, block: Node) -> None:
        index = self.symbol(Kind.INTERFACE, name_node, node, block.start_byte, "ClassMethods")
        self.place(index, "ClassMethods")
        place = self.enter(index)
        self.block(block, NOTHING, self.body_context(index))
        self.leave(place)

    # Example groups

    def _shared_path(self, title: Node) -> str:
        return f"::<{(self.literal_name(title) or self.text(title)).replace(':', ' ')}>"

    def group(self, name: str, arguments: list[Node], block: Node) -> None:
        """A `describe` is a class, which extends the one that it is written in."""
        outer = self.context
        index = self.anonymous(Kind.INTERFACE if name in SHARED else Kind.CLASS)
        if name in SHARED and arguments:
            self.place(index, self._shared_path(arguments[0]))
        if outer.is_group or self.declarations[outer.holder].kind == Kind.CLASS:
            self.inherit(index, names.SUPERCLASS, self.declared(outer.holder))
            self.groups[index] = outer.holder
        elif name not in SHARED:
            is_minitest = "/test/" in f"/{self.path}" or self.path.endswith("_test.rb")
            runner = "::Minitest::Spec" if is_minitest else names.example_group(self.path)
            self.inherit(index, names.SUPERCLASS, self.constant_path(runner))
        context = self.body_context(index)
        context.is_group, context.described = True, outer.described
        if arguments and (path := self.path_of(arguments[0])):
            context.described = self.constant_path(path)
            self.note(index, "@<subject>", self.instance(context.described))
        self.block(block, NOTHING, context)
