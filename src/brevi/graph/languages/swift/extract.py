"""Lowers a Swift file to facts.

`SwiftFile` is the position of the walk. The handlers are in one module for each job, from
`declarations` down to `types`.

An expression is *contextual* if its type depends on the type that is expected of it, as a closure
or `.name` does. A *placeholder* is a unique expression that receives that expected type.

    paint([.red])    `.red` is a member of the placeholder's expected type. The call expects its
                     parameter's type of the array, and the array passes its element type on.
"""

from __future__ import annotations

import posixpath
import re
from typing import ClassVar, Final

from msgspec.structs import replace
from tree_sitter import Node

from brevi.graph.expressions import NOTHING, NULL_TYPE, Literal, Member, Ref
from brevi.graph.facts import Facts, Flag, Parameter
from brevi.graph.languages.blocks import BlockLowering
from brevi.graph.languages.swift import (
    chains,
    closures,
    declarations,
    functions,
    literals,
    names,
    operators,
    ops,
    statements,
    types,
)
from brevi.graph.languages.swift.dialect import DIALECT, clarified

_TARGET: Final = re.compile(
    r'\.(?:target|(\w+)Target|macro|(plugin))\s*\(\s*name\s*:\s*"([^"]+)"(?=\s*(,)?)'
)
_TOKEN: Final = re.compile(r'\bpath\s*:\s*"([^"]*)"|"[^"\n]*"|[()]')


def lower(path: str, source: bytes) -> Facts:
    return SwiftFile(path, source).read()


def _stated_path(text: str, start: int) -> str | None:
    """The `path:` argument of the call in a manifest whose arguments continue from `start`."""
    depth = 0
    for token in _TOKEN.finditer(text, start):
        depth += (token[0] == "(") - (token[0] == ")")
        if depth < 0:
            break
        if not depth and token[1] is not None:
            return str(token[1])
    return None


class SwiftFile(BlockLowering):
    language = "swift"
    ignored = (
        "attribute",
        "operator_declaration",
        "precedence_group_declaration",
        "directive",
        "diagnostic",
        "availability_condition",
        "value_argument_label",
    )
    literal_types: ClassVar[dict[str, str]] = {"nil_literal": NULL_TYPE}
    result_types: ClassVar[dict[str, str]] = {"check_expression": "Bool"}

    def __init__(self, path: str, source: bytes) -> None:
        draft = clarified(source)
        super().__init__(path, bytes(draft.text) if draft else source, DIALECT)
        if draft:
            draft.reveal(text := bytearray(self.source))
            self.source, self.written = bytes(text), source
        self.use(declarations, functions, statements, closures, chains, operators, literals, types)
        self.enclosing = 0
        """The enclosing type or extension."""
        self.receiver = NOTHING
        """The value of `self`."""
        self.access: int = Flag.PACKAGE_PRIVATE
        """The access level of a declaration that states none."""
        self.memberwise: list[Parameter] = []
        """The parameters of the enclosing type's memberwise initialiser."""
        self.body = statements.Body()
        self.closure = 0
        """The enclosing closure, to which `$0` belongs."""
        self.hoisted: dict[int, int] = {}
        """The local functions that are declared ahead of the walk, by offset."""
        self.stated_result = (0, NOTHING)
        """The end offset of a call whose result has a stated type, and that type."""
        self._context = self.builtin("Any")
        """Every member has a context, because its visibility depends on the file that asks."""
        self._placeholders = 0
        self._dependents: dict[Ref, list[tuple[Ref, str]]] = {}
        """The contextual parts of each expression, and which part of its type each expects."""

    def read(self) -> Facts:
        folders = self.path.split("/")[:-1]
        self.declarations[0].qualified = self._module_name(folders)
        self.provides += [names.folder_key(each) for each in folders]
        if self.declarations[0].name == names.MANIFEST:
            self._targets()
        self.descend(self.root)
        if b"`" in self.source:
            self._skip_backticks()
        return self.facts()

    def _skip_backticks(self) -> None:
        """Place a name that is written in backticks on its first letter."""
        lines = self.source.split(b"\n")

        def start(line: int, column: int) -> int:
            return column + lines[line - 1].startswith(b"`", column)

        self.sites = [replace(each, column=start(each.line, each.column)) for each in self.sites]
        self.others[1::2] = list(map(start, self.others[::2], self.others[1::2]))
        for declaration in self.declarations:
            declaration.column = start(declaration.line, declaration.column)

    def name(self, node: Node) -> str:
        return self.text(node).strip("`")

    def bind_local(self, node: Node, value: Ref) -> None:
        self.other(node)
        self.bind(self.name(node), value)

    def member(self, receiver: Ref, name: str) -> Ref:
        return self.ref(Member(receiver, name, self._context))

    def placeholder(self) -> Ref:
        self._placeholders += 1
        ref = self.ref(Literal("Any", str(self._placeholders)))
        self.contextual.add(ref)
        return ref

    def propagate(self, value: Ref, inner: list[tuple[Ref, str]]) -> Ref:
        """Make a value contextual if any of its parts is."""
        waiting = [each for each in inner if each[0] in self.contextual and each[0] != value]
        if waiting and value:
            self._dependents.setdefault(value, []).extend(waiting)
            self.contextual.add(value)
        return value

    def expect(self, value: Ref, type_: Ref) -> None:
        pending = [(value, type_)]
        for part, wanted in pending:
            if wanted and part in self.contextual:
                self.contextual.discard(part)
                self.expected[part] = wanted
                for each, how in self._dependents.pop(part, []):
                    seen = self.operation(ops.PART, wanted, detail=how) if how else wanted
                    pending.append((each, seen))

    def lower_for(self, type_: Ref, node: Node | None) -> Ref:
        """Lower a value of a stated type, which may tell overloads apart."""
        outer, self.stated_result = self.stated_result, (node.end_byte if node else 0, type_)
        value = self.lower(node)
        self.stated_result = outer
        return value

    def _module_name(self, folders: list[str]) -> str:
        """The prefix of qualified names, guessed from the path."""
        for position in range(len(folders) - 2, -1, -1):
            if folders[position] in ("Sources", "Tests"):
                return folders[position + 1]
        return folders[0] if folders else self.path.removesuffix(".swift")

    def _targets(self) -> None:
        """Record the folders that each target of a `Package.swift` may be in."""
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
