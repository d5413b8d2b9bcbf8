"""Lowers a C file to facts: its functions and variables here, the rest in other modules.

A name with file scope is provided to the files that include this one. A definition that is not
`static` is also provided to the linker, which `linkage.py` stands in for.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from importlib import import_module
from typing import Final, NamedTuple

from tree_sitter import Node

from brevi.graph.expressions import NOTHING, Annotated, FreeName, NamedType, Ref
from brevi.graph.facts import Declaration, Facts, Kind, Site, Use
from brevi.graph.languages.c import (
    declarators,
    expressions,
    generated,
    hidden,
    macro_fields,
    names,
    ops,
    types,
)
from brevi.graph.languages.c.branches import Branch
from brevi.graph.languages.c.dialect import DIALECT
from brevi.graph.languages.c.directives import PreprocessedFile
from brevi.graph.languages.c.headers import is_cplusplus, without_objective_c
from brevi.graph.languages.lowering import handles
from brevi.graph.uses import Role

_WORD: Final = re.compile(r"\w+")
_STATIC: Final = re.compile(rb"\bstatic\b|STATIC\b|\bSTATIC_INLINE\b")
_MARGIN: Final = 200
_INVOCATION: Final = re.compile(rb"\s*(\w+)\s*(?=\()")
_OLD_PARAMETER: Final = re.compile(rb"(struct\s+|union\s+)?(\w+)[\s*]+(\w+)\s*[;,\[]")


class _Body(NamedTuple):
    start: int
    end: int
    function: int
    variables: list[str]


def lower(path: str, source: bytes) -> Facts:
    if path.endswith(".h"):
        source = without_objective_c(source)
        if is_cplusplus(source):
            facts: Facts = import_module("brevi.graph.languages.cpp.extract").lower(path, source)
            return facts
    return CFile(path, source).module()


class CFile(PreprocessedFile):
    language = "c"
    ignored = ("string_literal", "char_literal", "number_literal", "comment")

    def __init__(self, path: str, source: bytes) -> None:
        super().__init__(path, source, DIALECT, cplusplus=False)
        self.use(types, expressions)
        self.in_function = False
        self.inactive_functions: dict[str, list[tuple[Branch, int]]] = {}
        """The functions that are defined in inactive branches, by name."""
        self._bodies: list[_Body] = []
        self._variables: list[str] = []
        self._prototypes: dict[str, int] = {}
        self._defined: set[str] = set()
        self._internal: set[str] = set()

    def module(self) -> Facts:
        self.directives()
        macro_fields.declare(self)
        self.descend(self.root)
        self.macro_bodies()
        self._scan_skipped()
        for name in self._defined.intersection(self._prototypes):
            self.declarations[self._prototypes[name]].qualified = ""
        hidden.record(self)
        return self.facts()

    def loose_name(self, name: str, *, is_called: bool) -> Ref:
        return self.ref(FreeName(name, 0, self.builtin(names.CALLED) if is_called else NOTHING))

    def _scan_skipped(self) -> None:
        """Scan the code that the preprocessor hid from the parser."""
        starts = [body.start for body in self._bodies]
        for start, end in self.preprocessed.skipped:
            around = bisect_right(starts, start) - 1
            if around >= 0 and start < (body := self._bodies[around]).end:
                self.scan(start, end, body.function, tuple(body.variables))
            elif invoked := _INVOCATION.match(self.preprocessed.code, start):
                following = self._bodies[around + 1].function if around + 1 < len(starts) else 0
                if following and self.declarations[following].name == invoked[1].decode():
                    continue  # another branch's form of the heading
                self.scan(start, end, 0)
                self._generated(invoked[1].decode(), invoked.start(1), invoked.end(), end)

    def _generated(self, macro: str, start: int, opener: int, end: int) -> None:
        """Declare the functions that a use of one of the file's macros defines.

        Each gets a reference to the macro, because the calls in its body are recorded there.
        """
        code, line = self.preprocessed.code, self.line_at(start)
        found = self.macro_at(macro, start)
        if found is None or (define := found[0]).parameters is None:
            return
        body, arguments = code[define.body : define.end], code[opener:end]
        for name, heading in generated.functions(define.parameters, body, arguments):
            index = self._declare_unparsed(name, start, start, self.line_at(end - 1))
            self.declarations[index].signature = heading.decode("utf-8", "replace")
            self._link(index, heading, start, is_definition=True)
            self.sites.append(Site(Use.READ, self.declared(found[1]), line, index, macro))

    def _declare_unparsed(self, name: str, start: int, name_start: int, end_line: int) -> int:
        """Add a function whose heading is not in the tree."""
        self.declarations.append(
            Declaration(
                Kind.FUNCTION,
                name,
                0,
                qualified=name,
                line=self.line_at(name_start),
                column=self.column_at(name_start),
                start_line=self.line_at(start),
                end_line=end_line,
                doc=self.comment_above(start),
            )
        )
        return len(self.declarations) - 1

    # File scope

    def _link(self, index: int, specifiers: bytes, position: int, *, is_definition: bool) -> None:
        """Publish a function or a variable. A name once declared `static` stays internal."""
        declaration = self.declarations[index]
        name = declaration.name
        if _STATIC.search(specifiers):
            self._internal.add(name)
        declaration.flags |= names.INTERNAL * (name in self._internal)
        declaration.flags |= names.PROTOTYPE * (not is_definition)
        types.publish(self, name, index, position)
        if not is_definition:
            ref = self.operation(ops.REDECLARES, self.declared(index))
            self.mention_at(Role.IMPORT, ref, self.line_at(position), self.column_at(position))
        if is_definition:
            self._defined.add(name)
            if name not in self._internal:
                self.provide(names.definition_key(name), index)

    def _specifiers(self, node: Node, name_node: Node) -> bytes:
        """The text before a name, including any blanked macro, which may stand for `static`."""
        start, end = node.start_byte, name_node.start_byte
        margin = self.source[max(start - _MARGIN, 0) : start].rpartition(b"\n")[2]
        start -= 0 if margin.strip() else len(margin)
        return self.preprocessed.code[start : min(end, node.start_byte + _MARGIN)]

    @handles("declaration")
    def _declaration(self, node: Node) -> None:
        type_ = self.lower(node.child_by_field_name("type"))
        for written in node.children_by_field_name("declarator"):
            value = written.child_by_field_name("value")
            declarator = declarators.read(written if value is None else written.named_children[0])
            types.declarator_uses(self, written)
            if (name_node := declarator.name) is None:
                self.lower(value)
            elif declarator.parameters is not None:
                self._prototype(node, name_node, types.returning(self, type_, declarator.calls - 1))
            elif self.in_function:
                if b"extern" not in self._specifiers(node, name_node).split():
                    self.other(name_node)
                self._local(self.text(name_node), types.returning(self, type_, declarator.calls))
                self._initialiser(value, type_)
            else:
                self._variable(node, name_node, declarator, value, type_)

    def _local(self, name: str, type_: Ref) -> None:
        self.bind(name, self.ref(Annotated(type_)))
        self._variables.append(name)

    def _initialiser(self, value: Node | None, type_: Ref) -> None:
        if value is not None and value.type == "initializer_list" and type_:
            self.site(Use.LITERAL, type_, value)
        expressions.initialiser(self, value, type_)

    def _variable(
        self,
        node: Node,
        name_node: Node,
        declarator: declarators.Declarator,
        value: Node | None,
        type_: Ref,
    ) -> None:
        before = self._specifiers(node, name_node)
        is_definition = value is not None or b"extern" not in before.split()
        if is_definition:
            end = node.end_byte if value is None else value.start_byte
            index = self.documented_symbol(Kind.VARIABLE, name_node, node, end)
        else:
            index = self.declare(Kind.VARIABLE, self.text(name_node))
        declaration = self.declarations[index]
        declaration.signature = declaration.signature.removesuffix(" =")
        declaration.type = types.returning(self, type_, declarator.calls)
        if declarator.is_bare and value is None and type(named := self.nodes[type_]) is NamedType:
            declaration.bases = (named.name,)  # a typedef of a function makes this a prototype
        self._link(
            index,
            self._specifiers(node, name_node),
            name_node.start_byte,
            is_definition=is_definition,
        )
        with self.inside(index):
            self._initialiser(value, type_)

    # Functions

    def _prototype(self, node: Node, name_node: Node, result: Ref) -> None:
        name = self.text(name_node)
        if self.in_function:
            self.bind(name, self.operation(ops.EXTERN, self.loose_name(name, is_called=True)))
            self.mention(Role.IMPORT, self.locals[name], name_node)
            return
        if name in self._prototypes:
            index = self.declare(Kind.PROTOTYPE, name)
        else:
            index = self.documented_symbol(Kind.PROTOTYPE, name_node, node, node.end_byte)
            self._prototypes[name] = index
        self.declarations[index].type = result
        self._link(
            index, self._specifiers(node, name_node), name_node.start_byte, is_definition=False
        )

    @handles("function_definition")
    def _function(self, node: Node) -> Ref:
        body, written = node.child_by_field_name("body"), node.child_by_field_name("declarator")
        declarator = declarators.read(written)
        name_node, parameters = declarator.name, declarator.parameters
        if name_node is None or parameters is None or body is None or written is None:
            return self.lower(body)
        first_site = len(self.sites)
        result = types.returning(
            self, self.lower(node.child_by_field_name("type")), declarator.calls - 1
        )
        index = self.documented_symbol(Kind.FUNCTION, name_node, node, written.end_byte)
        declaration = self.declarations[index]
        declaration.type = result
        outer = parameters.parent.parent if parameters.parent else None
        if outer is not None and outer.type == "function_declarator":
            # In `int PREFIXED(open)(char *path)`, only the macro knows the name.
            declaration.name = declaration.qualified = self.text(parameters).strip("( )") or "_"
            parameters = outer.child_by_field_name("parameters") or parameters
        elif self.in_function:
            self.bind(declaration.name, self.declared(index))
        else:
            self._link(
                index, self._specifiers(node, name_node), name_node.start_byte, is_definition=True
            )
            if (branch := self.branch_at(name_node.start_byte)).inactive:
                self.inactive_functions.setdefault(declaration.name, []).append((branch, index))
        bound: dict[str, Ref] = {}
        for parameter in parameters.named_children:
            inner = declarators.read(parameter.child_by_field_name("declarator"))
            type_ = self.lower(parameter.child_by_field_name("type"))
            if inner.name is not None:
                bound[self.local_name(inner.name)] = types.returning(self, type_, inner.calls)
                types.declarator_uses(self, parameter.child_by_field_name("declarator"))
            elif (word := self.text(parameter)).isidentifier():
                bound[word] = NOTHING
        self.adopt_names(first_site, index)
        self._function_body(index, bound, written.end_byte, body)
        return NOTHING

    @handles("compound_statement", "for_statement")
    def _block(self, node: Node) -> Ref:
        heading = self.preprocessed.headings.get(node.start_byte)
        if heading is None or self.in_function:
            return self.block(node)
        # The heading was blanked, because it has no return type or is a macro.
        start, name_start, opener, end = heading
        code = self.preprocessed.code
        name = code[name_start:opener].decode().strip()
        listed = self.written[opener:end].decode("utf-8", "replace")
        words = _WORD.findall(listed)
        is_macro = name[0].isupper() and bool(words)
        defined = self._heading_by_macro(name, name_start, code[opener:end]) if is_macro else None
        if defined:
            name = defined[0]
        elif is_macro:
            is_whole = '"' in listed or len(words) == listed.count(",") + 1 == 2
            name = "_".join(words if is_whole else words[:1])
        index = self._declare_unparsed(name, start, name_start, node.end_point[0] + 1)
        self.declarations[index].signature = self.heading(start, end)
        if is_macro:
            self.scan(name_start, opener + 1, index)
        if defined:
            self._link(index, defined[1], name_start, is_definition=True)
        elif not is_macro:
            self._link(index, code[start:name_start], name_start, is_definition=True)
        self._function_body(index, dict.fromkeys([] if is_macro else words, NOTHING), end, node)
        return NOTHING

    def _heading_by_macro(
        self, macro: str, start: int, arguments: bytes
    ) -> tuple[str, bytes] | None:
        """The name and the heading of a function, if one of the file's macros writes them."""
        found = self.macro_at(macro, start)
        if found is None or (define := found[0]).parameters is None:
            return None
        written = generated.functions(define.parameters, self._body(define) + b"{}", arguments)
        return written[-1] if written else None

    def _function_body(
        self, index: int, bound: dict[str, Ref], heading_end: int, body: Node
    ) -> None:
        """Lower a body. A K&R function declares its parameters' types just before it."""
        for old in _OLD_PARAMETER.finditer(self.preprocessed.code, heading_end, body.start_byte):
            if (name := old[3].decode()) in bound:
                bound[name] = types.named(
                    self, names.tag(old[2].decode()) if old[1] else old[2].decode()
                )
        is_nested = self.in_function
        with self.inside(index):
            if not is_nested:
                self._variables = []
                self._bodies.append(_Body(body.start_byte, body.end_byte, index, self._variables))
            self.in_function = True
            for name, type_ in bound.items():
                self._local(name, type_)
            self.descend(body)
            self.in_function = is_nested
