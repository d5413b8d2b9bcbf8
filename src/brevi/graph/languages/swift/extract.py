"""The facts of a Swift file: its imports, types and extensions."""

from __future__ import annotations

import posixpath
import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, ClassOf, ComputedType, Import, Literal, Ref, This
from brevi.graph.facts import Facts, Flag, Kind, Parameter, Use
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.swift import names
from brevi.graph.languages.swift.functions import Functions
from brevi.graph.languages.swift.names import BOUND, FUNCTION, INITIALIZER, STATIC, TYPE
from brevi.graph.languages.swift.types import after, child

if TYPE_CHECKING:
    from tree_sitter import Node

_KINDS: Final = {"struct": Kind.STRUCT, "enum": Kind.ENUM, "protocol": Kind.INTERFACE}
_RAW_TYPES: Final = ("String", "Int", "Double", "Character")
_TARGET: Final = re.compile(
    r'\.(?:target|(\w+)Target|macro|(plugin))\s*\(\s*name\s*:\s*"([^"]+)"(?=\s*(,)?)'
)
_TOKEN: Final = re.compile(r'\bpath\s*:\s*"([^"]*)"|"[^"\n]*"|[()]')


def lower(path: str, source: bytes) -> Facts:
    return File(path, source).read()


def _stated_path(text: str, start: int) -> str | None:
    """The `path:` among the arguments that go on from a place in a manifest."""
    depth = 0
    for token in _TOKEN.finditer(text, start):
        depth += (token[0] == "(") - (token[0] == ")")
        if depth < 0:
            break
        if not depth and token[1] is not None:
            return str(token[1])
    return None


class File(Functions):
    def read(self) -> Facts:
        folders = self.path.split("/")[:-1]
        self.declarations[0].qualified = self._module_name(folders)
        self.provides += [names.folder_key(each) for each in folders]
        if self.declarations[0].name == names.MANIFEST:
            self._targets()
        self.descend(self.root)
        return self.facts()

    def _module_name(self, folders: list[str]) -> str:
        """The prefix of qualified names, as far as the path tells it."""
        for position in range(len(folders) - 2, -1, -1):
            if folders[position] in ("Sources", "Tests"):
                return folders[position + 1]
        return folders[0] if folders else self.path.removesuffix(".swift")

    def _targets(self) -> None:
        """The folder of each target of a package. Those with no `path:` have several choices."""
        text = self.without_comments(self.written.decode("utf-8", "replace"))
        for found in _TARGET.finditer(text):
            name, stated = found[3], _stated_path(text, found.end())
            roots = ["Plugins"] if found[2] else ["Sources", "Source", "src", "Tests"]
            paths = [f"{root}/{name}" for root in roots] if stated is None else [stated]
            for path in [posixpath.normpath(each) for each in paths]:
                self.exports[names.path_key(path)] = self.ref(Literal("String", name))
            if stated is not None:
                folder = posixpath.normpath(posixpath.join(self.path, "..", stated))
                self.exports[names.target_key(name)] = self.ref(Literal("String", folder))
                self.provides.append(names.target_key(name))

    @handles("import_declaration")
    def import_(self, node: Node) -> Ref:
        path = child(node, "identifier")
        if path is None:
            return NOTHING
        module, words = self.text(path).partition(".")[0], self.modifiers(node)
        ref = self.ref(Import(module))
        is_testable = names.TESTABLE in words
        self.wildcards.append(self.ref(Import(module, names.TESTABLE)) if is_testable else ref)
        self.provides.append(names.import_key(module))
        if "@_exported" in words:
            self.provide(names.REEXPORTS, self.declare(Kind.NAMESPACE, module))
        self.site(Use.IMPORT, ref, path, module)
        return NOTHING

    # Types

    @handles("class_declaration", "protocol_declaration")
    def type_declaration(self, node: Node) -> Ref:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        keyword = node.child_by_field_name("declaration_kind")
        if name is None or keyword is None:
            return NOTHING
        is_extension = keyword.type == "extension"
        if is_extension:
            index = self._extension(name)
        else:
            index = self.add_symbol(_KINDS.get(keyword.type, Kind.CLASS), name, node, body)
            self._publish_type(index)
        declaration = self.declarations[index]
        declaration.members = {}
        outer = self.enclosing, self.receiver, self.access, self.stored
        mark, place = self.open(), self.enter(index)
        # A project's protocol lists associated types in its brackets. A stub's are parameters.
        if keyword.type != "protocol" or self.path.startswith("<standard>"):
            self.type_parameters(node)
        elif (primary := child(node, "type_parameters")) is not None:
            declaration.parameters = tuple([Parameter(self.text(each)) for each in parts(primary)])
        inherited = [each for each in node.children if each.type == "inheritance_specifier"]
        declaration.bases += tuple([self.wrapped_type(each) for each in inherited])
        self.enclosing, self.receiver, self.stored = index, NOTHING, []
        if is_extension:
            self.prefix = declaration.name + "."
            self._conditions_of(node)
        if is_extension or keyword.type == "protocol":
            self.access = self.access_of([*self.modifiers(node), "internal"])
        else:
            self.access = Flag.PACKAGE_PRIVATE
        if keyword.type == "protocol":
            declaration.bases += tuple(
                [self.lower(bound) for each, bound in self.constraints(node) if each == "Self"]
            )
        if body is not None:
            self.descend(body)
        if keyword.type == "enum" and inherited and self.text(inherited[0]) in _RAW_TYPES:
            declaration.members.setdefault("rawValue", declaration.bases[0])
        if keyword.type == "struct" and INITIALIZER not in declaration.members:
            self._memberwise()
        self.leave(place)
        self.close(mark)
        self.enclosing, self.receiver, self.access, self.stored = outer
        if is_extension:
            self._defaults(index)
        return NOTHING

    def _publish_type(self, index: int) -> None:
        key = TYPE + self.declarations[index].name
        if self.declarations[self.owner].members is None:
            self.bind(key, self.declared(index))
        else:
            self.publish(key, index)

    def _extension(self, name: Node) -> int:
        """An extension is no symbol: its members are named after the type that it extends."""
        sugar = {"array_type": "Array", "dictionary_type": "Dictionary"}.get(name.type, "Optional")
        words = [self.name(each) for each in name.children if each.type == "type_identifier"]
        extended = self.lower(name)
        index = self.declare(Kind.TYPE, ".".join(words) or sugar)
        declaration = self.declarations[index]
        declaration.flags = names.EXTENSION
        declaration.type = extended
        declaration.line = name.start_point[0] + 1
        declaration.bases = (self.operation("outside", extended),)
        self.provide(names.extension_key(declaration.name), index)
        return index

    def _conditions_of(self, node: Node) -> None:
        """Each name that an extension constrains becomes a type parameter of its own."""
        own: dict[str, int] = {}
        for subject, bound in self.constraints(node):
            type_ = self.lower(bound)
            if subject not in own:
                own[subject] = self.type_parameter(subject)
            self.constrain(own[subject], type_)

    def _defaults(self, extension: int) -> None:
        """A hidden subtype with an extension's members links them to a protocol's requirements."""
        source = self.declarations[extension]
        declaration = self.declarations[self.declare(Kind.TYPE)]
        declaration.members = source.members
        declaration.bases = (self.operation("protocol", source.type),)

    def _memberwise(self) -> None:
        index = self.declare(Kind.CONSTRUCTOR, "init")
        self.declarations[index].parameters = tuple(self.stored)
        self.declarations[index].type = self.ref(This(self.enclosing))
        self.publish(INITIALIZER, index)

    @handles("typealias_declaration")
    def alias(self, node: Node) -> Ref:
        if (name := child(node, "type_identifier")) is not None:
            index = self.add_symbol(Kind.ALIAS, name, node)
            self._publish_type(index)
            mark, place = self.open(), self.enter(index)
            self.type_parameters(node)
            self.declarations[index].type = self.lower(after(node, "="))
            self.leave(place)
            self.close(mark)
        return NOTHING

    @handles("associatedtype_declaration")
    def associated_type(self, node: Node) -> Ref:
        name, members = child(node, "type_identifier"), self.declarations[self.owner].members
        if name is not None and members is not None and self.enclosing:
            type_ = self.ref(ComputedType(self.name(name), (self.ref(This(self.enclosing)),)))
            members[TYPE + self.name(name)] = self.ref(ClassOf(type_))
            members[BOUND + self.name(name)] = self.lower(after(node, ":"))
        return NOTHING

    @handles("enum_entry")
    def cases(self, node: Node) -> Ref:
        name = ""
        for position, each in enumerate(node.children if self.enclosing else []):
            if node.field_name_for_child(position) == "name":
                index = self.add_symbol(Kind.FIELD, each, node)
                self.declarations[index].type = self.own_type()
                self.declarations[index].flags = 0
                name = self.name(each)
                self.publish(STATIC + name, index)
            elif each.type == "enum_type_parameters":
                formals = self._payload(each)
                index = self.declare(Kind.SIGNATURE, name)
                self.declarations[index].parameters = formals
                self.declarations[index].type = self.own_type()
                self.declarations[index].flags = names.CASE
                self.publish(STATIC + name + FUNCTION, index)
        return NOTHING

    def _payload(self, node: Node) -> tuple[Parameter, ...]:
        formals: list[Parameter] = []
        label = ""
        for each in parts(node):
            before = each.prev_sibling
            if formals and before is not None and before.type == "=":
                self.expect(self.lower(each), formals[-1].type)
                formals[-1] = Parameter(formals[-1].name, formals[-1].type, True)
            elif each.type in ("simple_identifier", "wildcard_pattern"):
                label = label or self.name(each)
            elif each.type != "type_modifiers":
                formals.append(Parameter("" if label == "_" else label, self.lower(each)))
                label = ""
        return tuple(formals)

    @handles("attribute", "operator_declaration", "precedence_group_declaration")
    def ignored(self, node: Node) -> Ref:
        return NOTHING
