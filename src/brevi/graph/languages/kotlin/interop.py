"""Makes each Kotlin function and property a member, under its own name and under Java's.

Java finds top-level declarations in a *facade*, a class named after the file. It sees a property as
a getter and a setter. It sees some members of a companion in the *host*, the class around it.

    // Carts.kt
    var total = 0          "total" in the package; "getTotal()" and "setTotal()" in `CartsKt`
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Ref
from brevi.graph.facts import Declaration, Flag, Kind, Parameter
from brevi.graph.languages.java.jvm import publish_type
from brevi.graph.languages.java.names import METHOD, TYPE, package_key
from brevi.graph.languages.kotlin.names import EXTENSION, MULTIFILE, facade_key, top_level_key
from brevi.graph.languages.kotlin.simplification import Annotation
from brevi.graph.languages.lowering import child, has_token

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.kotlin.extract import Kotlin

_FIRST_STRING: Final = re.compile(r'\([^"]*"([^"]+)')


class Publisher:
    def __init__(self, file: Kotlin) -> None:
        self.file = file
        self.hosts: dict[int, int] = {}
        """The host of each companion."""
        self._facade: dict[str, Ref] = {}

    def member(self, key: str, ref: Ref) -> None:
        """Add a member to the enclosing class or, outside any, to the package."""
        file = self.file
        file.add_overload(file.members_of(file.enclosing_class), key, ref)
        if not file.enclosing_class:
            file.provides += [top_level_key(file.namespace, key), package_key(file.namespace)]

    def function(self, name: str, ref: Ref, node: Node) -> None:
        self.member(METHOD.key(name), ref)
        annotations = self.file.annotations_of(node)
        in_java = self._jvm_name(annotations) or name
        self._for_java(METHOD.key(in_java), ref, annotations, is_member=in_java == name)

    def property(self, index: int, node: Node, *, in_record: bool = False) -> None:
        file, declaration = self.file, self.file.declarations[index]
        name, receiver = declaration.name, declaration.parameters
        self.member(EXTENSION.key(name) if receiver else name, file.declared(index))
        if declaration.flags & Flag.PRIVATE:
            return
        if not receiver:
            self._for_java(name, file.declared(index), [], is_member=True)
        is_flag = name.startswith("is") and name[2:3].isupper()
        stem = name[2:] if is_flag else name[:1].upper() + name[1:]
        getter = name if is_flag or in_record else "get" + stem
        accessors = [("get", getter, declaration.type, receiver)]
        if has_token(node, "var"):
            value = Parameter("", declaration.type)
            accessors.append(("set", "set" + stem, NOTHING, (*receiver, value)))
        for target, usual, type_, parameters in accessors:
            annotations = [e for e in file.annotations_of(node) if e.target in ("", target)]
            if (written := child(node, target + "ter")) is not None:
                annotations += file.annotations_of(written)
            in_java = self._jvm_name(annotations) or usual
            file.declarations.append(Declaration(Kind.METHOD, in_java, index, type_, 0, parameters))
            accessor = file.declared(len(file.declarations) - 1)
            self._for_java(METHOD.key(in_java), accessor, annotations, is_member=False)

    def _for_java(
        self, key: str, ref: Ref, annotations: list[Annotation], *, is_member: bool
    ) -> None:
        """`is_member` says that the class already has it under this key."""
        file = self.file
        if not file.enclosing_class:
            file.add_overload(self._facade, key, ref)
        elif not is_member:
            self.member(key, ref)
        host = self.hosts.get(file.enclosing_class)
        if host and (not METHOD.has(key) or file.standard_annotation(annotations, "JvmStatic")):
            file.add_overload(file.members_of(host), key, ref)

    def _jvm_name(self, annotations: list[Annotation]) -> str:
        found = _FIRST_STRING.search(self.file.standard_annotation(annotations, "JvmName"))
        return found[1] if found else ""

    def add_facade(self) -> None:
        file = self.file
        annotations = [e for run in file.annotations.values() for e in run if e.target == "file"]
        stem = re.sub(r"\W", "_", file.declarations[0].name.rpartition(".")[0])
        name = self._jvm_name(annotations) or stem[:1].upper() + stem[1:] + "Kt"
        if self._facade and TYPE.key(name) not in file.exports:
            index = file.declare(Kind.CLASS, name, members=self._facade)
            publish_type(file, index)
            if file.standard_annotation(annotations, "JvmMultifileClass"):
                file.declarations[index].modifiers = (MULTIFILE,)
                file.provide(facade_key(file.namespace, name), index)
