"""The facts that a file's directives give: its includes, and its macros with what they call."""

from __future__ import annotations

import re
from bisect import bisect_right
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Call, Free, Import, Literal, Ref
from brevi.graph.facts import Declaration, Kind, Site, Use
from brevi.graph.languages.blocks import BlockLowering
from brevi.graph.languages.c import names, words
from brevi.graph.languages.c.platforms import platforms
from brevi.graph.languages.c.preprocessor import Branch, Define, preprocess

if TYPE_CHECKING:
    from brevi.graph.syntax import Dialect

_NEWLINE: Final = re.compile(rb"\n")
_ALIAS: Final = re.compile(rb"[\s\\(&]*+([A-Za-z_]\w*+)[\s)]*+\Z")
_NAME: Final = re.compile(
    rb"(\.|->|::|#|\w++(?=[ \t]+\w))?\s*+\b([A-Za-z_]\w*+)(?=[\s\\]*+(\(|##|))"
)
_BEFORE_VALUE: Final = frozenset({None, b"return", b"else", b"do", b"case", b"throw"})


class Directives(BlockLowering):
    """A lowering of preprocessed text. Call `directives` before the walk and `macro_bodies` after."""

    def __init__(self, path: str, source: bytes, dialect: Dialect, *, cplusplus: bool) -> None:
        self.preprocessed = preprocess(source, cplusplus=cplusplus)
        super().__init__(path, self.preprocessed.text, dialect)
        self.written = source
        self.macros: dict[str, list[tuple[Define, int]]] = {}
        """The file's own macros, each with the index of its declaration."""
        self._tests: dict[Branch, str] = {}
        self._line_ends = [each.start() for each in _NEWLINE.finditer(source)]
        self._branch_starts = [start for start, _ in self.preprocessed.branches]

    def line_at(self, position: int) -> int:
        return bisect_right(self._line_ends, position - 1) + 1

    def branch_at(self, position: int) -> Branch:
        return self.preprocessed.branches[bisect_right(self._branch_starts, position) - 1][1]

    def directives(self) -> None:
        self.declarations[0].qualified = names.module_name(self.path)
        self.platforms = platforms(self.path)
        self.provides.append(names.file_key(self.path))
        for include in self.preprocessed.includes:
            ref = self.ref(Import(include.header))
            self.provides.append(names.includer_key(include.header[1:-1]))
            self.sites.append(Site(Use.IMPORT, ref, self.line_at(include.start), 0, ""))
            self.wildcards.append(self.operation("dormant", ref) if include.dormant else ref)
        if not self.path.endswith(".c"):
            for name, value in self.preprocessed.settings.items():
                key = names.setting_key(name.decode())
                self.exports[key] = self.ref(Literal("int", str(value)))
                self.provides.append(key)
        for define in self.preprocessed.defines:
            if define.parameters is not None or self._body(define).strip():
                self._macro(define)

    def condition(self, declaration: Declaration, branch: Branch) -> None:
        """Record when a declaration with no members is built."""
        if branch.outer is None:
            return
        declaration.flags |= names.DORMANT * branch.dormant
        if branch not in self._tests:
            self._tests[branch] = branch.tests().decode("latin-1")
        if test := self._tests[branch]:
            declaration.members = {names.CONDITION: self.ref(Literal("if", test))}

    def _body(self, define: Define) -> bytes:
        return self.preprocessed.code[define.body : define.end]

    def _macro(self, define: Define) -> None:
        line, is_object = self.line_at(define.start), define.parameters is None
        alias = _ALIAS.match(self._body(define)) if is_object else None
        signature = self.heading(define.start, define.end if is_object else define.body)
        declaration = Declaration(
            Kind.MACRO,
            define.name,
            0,
            flags=names.OBJECT_LIKE * is_object,
            value=self.ref(Free(alias[1].decode())) if alias else NOTHING,
            qualified=define.name,
            line=line,
            start_line=line,
            end_line=self.line_at(define.end),
            signature=self.without_comments(signature).replace(" \\ ", " ").rstrip(),
            doc=self.comment_above(define.start),
        )
        self.condition(declaration, define.branch)
        self.macros.setdefault(define.name, []).append((define, len(self.declarations)))
        self.declarations.append(declaration)
        if self.preprocessed.undefined.get(define.name, [0])[-1] <= define.start:
            self.offer(names.macro_key(define.name), len(self.declarations) - 1)

    def own_macro(self, name: str, position: int) -> Ref:
        """What a macro of this file, if one is in force at a position, makes of a name."""
        if name not in self.macros:
            return NOTHING
        undefined = self.preprocessed.undefined.get(name, [])
        since = max([each for each in undefined if each < position], default=-1)
        return self._chosen(
            [each for each in self.macros[name] if since < each[0].start < position], position
        )

    def _chosen(self, macros: list[tuple[Define, int]], position: int) -> Ref:
        dormant = self.branch_at(position).dormant
        for define, index in reversed(macros):
            if (dormant or not define.branch.dormant) and not define.branch.excludes(position):
                return self.operation("expand", self.declared(index))
        return NOTHING

    def loose_name(self, name: str, *, is_called: bool) -> Ref:
        """A name in code that is not parsed."""
        return self.ref(Free(name))

    def macro_bodies(self) -> None:
        """Record what the macros call. A body need not be an expression, so it is only scanned."""
        for macros in self.macros.values():
            for define, index in macros:
                hidden = define.parameters or ()
                self.scan(define.body, define.end, index, (*hidden, "__VA_ARGS__"))

    def scan(self, start: int, end: int, caller: int, hidden: tuple[str, ...] = ()) -> None:
        """Record the plain names in a span that is not parsed, as calls or as references."""
        declared = set(hidden)
        own = self.declarations[caller]
        for found in _NAME.finditer(self.preprocessed.code, start, end):
            name, position = found[2].decode(), found.start(2)
            if found[2] in words.KEYWORDS or found[3] == b"##":
                continue
            if found[1] not in _BEFORE_VALUE:
                if found[1][-1] not in b".>:#":
                    declared.add(name)
                continue
            if name in declared:
                continue
            if own.kind == Kind.MACRO and name == own.name:
                ref = self.ref(Free(names.unexpanded(name)))
            else:
                ref = self._chosen(self.macros.get(name, []), position) or self.loose_name(
                    name, is_called=bool(found[3])
                )
            use, ref = (Use.CALL, self.ref(Call(ref))) if found[3] else (Use.READ, ref)
            self.sites.append(Site(use, ref, self.line_at(position), caller, name))
