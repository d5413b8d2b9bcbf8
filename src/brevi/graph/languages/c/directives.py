"""The base of the C and C++ front ends: it records a file's includes and macros.

No macro is expanded. A macro is a symbol, and its body is *scanned*: each plain word in it is taken
as a reference, or as a call if a `(` follows. So this gives an edge from `LOG` to `write_log`:

    #define LOG(text) write_log(stderr, text)
"""

from __future__ import annotations

import re
from bisect import bisect_right
from typing import Final

from msgspec.structs import replace
from tree_sitter import Node

from brevi.graph.expressions import NOTHING, Call, FreeName, Import, Literal, Ref
from brevi.graph.facts import Declaration, Kind, Site, Use
from brevi.graph.languages.blocks import BlockLowering
from brevi.graph.languages.c import names, ops, words
from brevi.graph.languages.c.branches import Branch
from brevi.graph.languages.c.platforms import platforms
from brevi.graph.languages.c.preprocessor import Define, preprocess
from brevi.graph.syntax import Dialect
from brevi.graph.uses import Role

_NEWLINE: Final = re.compile(rb"\n")
_ALIAS: Final = re.compile(rb"[\s\\(&]*+([A-Za-z_]\w*+)[\s)]*+\Z")
_WORD: Final = re.compile(rb"\w++(?=[\s\\]*+(\(|##|))")
_OPENER: Final = re.compile(rb"\s*+\(")
_QUALIFIERS: Final = (b".", b"->", b"::", b"#")
_GUARD_REACH: Final = 200
_NAMESAKE_LIMIT: Final = 32
"""The most declarations of one name in one file that are kept."""


class PreprocessedFile(BlockLowering):
    """Call `directives` before the walk, and `macro_bodies` after it."""

    def __init__(self, path: str, source: bytes, dialect: Dialect, *, cplusplus: bool) -> None:
        self.preprocessed = preprocess(source, cplusplus=cplusplus)
        super().__init__(path, self.preprocessed.text, dialect)
        self.written = source
        self.macros: dict[str, list[tuple[Define, int]]] = {}
        """The file's own macros, each with the index of its declaration."""
        self._provided: dict[str, int] = {}
        self._tests: dict[Branch, str] = {}
        self._line_ends = [each.start() for each in _NEWLINE.finditer(source)]
        self._branch_starts = [start for start, _ in self.preprocessed.branches]

    def provide(self, key: str, index: int) -> None:
        self._provided[key] = count = self._provided.get(key, 0) + 1
        if count <= _NAMESAKE_LIMIT:
            super().provide(key, index)

    def line_at(self, position: int) -> int:
        return bisect_right(self._line_ends, position - 1) + 1

    def column_at(self, position: int) -> int:
        line = self.line_at(position)
        return position - (self._line_ends[line - 2] + 1 if line > 1 else 0)

    def is_invoked(self, name: Node) -> bool:
        """Whether a `(` follows a name in the text as written, so that it may be a macro."""
        return _OPENER.match(self.preprocessed.code, name.end_byte) is not None

    def adopt_names(self, first_site: int, index: int) -> None:
        """Give a symbol the names of its heading, which were lowered before it was declared."""
        for at in range(first_site, len(self.sites)):
            if (site := self.sites[at]).use == Use.NAME and site.declaration == self.caller:
                self.sites[at] = replace(site, declaration=index)

    def branch_at(self, position: int) -> Branch:
        return self.preprocessed.branches[bisect_right(self._branch_starts, position) - 1][1]

    def directives(self) -> None:
        self.declarations[0].qualified = self.path.rpartition(".")[0].replace("/", ".")
        self.platforms = platforms(self.path)
        self.provides.append(names.file_key(self.path))
        for include in self.preprocessed.includes:
            ref = self.ref(Import(include.header))
            self.provides.append(names.includer_key(include.header[1:-1]))
            self.sites.append(Site(Use.IMPORT, ref, self.line_at(include.start), 0, ""))
            self.wildcards.append(self.operation(ops.INACTIVE, ref) if include.inactive else ref)
        if not self.path.endswith(".c"):
            self._settings()
        for define in self.preprocessed.defines:
            if not self._is_guard(define):
                self._macro(define)

    def _is_empty(self, define: Define) -> bool:
        return define.parameters is None and not self._body(define).strip()

    def _is_guard(self, define: Define) -> bool:
        """Whether a macro is empty, and follows an `#if` that tests it at the top of the file."""
        before = self.preprocessed.code[max(define.start - _GUARD_REACH, 0) : define.start]
        is_first = define is self.preprocessed.defines[0]
        return is_first and self._is_empty(define) and define.name.encode() in before

    def _settings(self) -> None:
        """Provide each value that a macro may have. An inactive one comes with its condition."""
        options: dict[str, list[Ref]] = {}
        for name, value, branch in self.preprocessed.settings:
            test = self._test(branch) if branch.inactive else ""
            if test or not branch.inactive:
                key = names.setting_key(name.decode())
                options.setdefault(key, []).append(self.ref(Literal(test, str(value))))
        for key, refs in options.items():
            self.exports[key] = self.union(refs[-_NAMESAKE_LIMIT:])
            self.provides.append(key)

    def _test(self, branch: Branch) -> str:
        if branch not in self._tests:
            self._tests[branch] = branch.tests().decode("latin-1")
        return self._tests[branch]

    def condition(self, declaration: Declaration, branch: Branch) -> None:
        """Record the `#if` under which a declaration with no members is built."""
        if branch.outer is None:
            return
        declaration.modifiers += (names.INACTIVE,) * branch.inactive
        if test := self._test(branch):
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
            modifiers=(names.OBJECT_LIKE,) * is_object,
            value=self.ref(FreeName(alias[1].decode())) if alias else NOTHING,
            qualified=define.name,
            line=line,
            column=self.column_at(define.name_start),
            start_line=line,
            end_line=self.line_at(define.end),
            signature=self.without_comments(signature).replace(" \\ ", " ").rstrip(),
            doc=self.comment_above(define.start),
        )
        self.condition(declaration, define.branch)
        self.declarations.append(declaration)
        if self._is_empty(define):
            self.provide(names.empty_macro_key(define.name), len(self.declarations) - 1)
            return
        self.macros.setdefault(define.name, []).append((define, len(self.declarations) - 1))
        if self.preprocessed.undefined.get(define.name, [0])[-1] <= define.start:
            self.provide(names.macro_key(define.name), len(self.declarations) - 1)

    def own_macro(self, name: str, position: int) -> Ref:
        """The expansion of a name, if one of this file's macros is in force at the position."""
        return self._expanded(self.macro_at(name, position))

    def macro_at(self, name: str, position: int) -> tuple[Define, int] | None:
        if name not in self.macros:
            return None
        undefined, macros = self.preprocessed.undefined.get(name, []), self.macros[name]
        count = bisect_right(undefined, position)
        since = undefined[count - 1] if count else -1
        count = bisect_right(macros, position, key=lambda each: each[0].start)
        earlier = macros[max(count - _NAMESAKE_LIMIT, 0) : count]
        return self._chosen([each for each in earlier if each[0].start > since], position)

    def _expanded(self, macro: tuple[Define, int] | None) -> Ref:
        return self.operation(ops.EXPAND, self.declared(macro[1])) if macro else NOTHING

    def _chosen(self, macros: list[tuple[Define, int]], position: int) -> tuple[Define, int] | None:
        inactive = self.branch_at(position).inactive
        for define, index in reversed(macros[-_NAMESAKE_LIMIT:]):
            if (inactive or not define.branch.inactive) and not define.branch.excludes(position):
                return define, index
        return None

    def loose_name(self, name: str, *, is_called: bool) -> Ref:
        """A name in code that is not parsed."""
        return self.ref(FreeName(name))

    def loose_tag(self, name: str) -> Ref:
        """A name after `struct`, `union` or `enum` in code that is not parsed."""
        return self.ref(FreeName(names.tag(name)))

    def macro_bodies(self) -> None:
        """Record what the macros call. A body need not be an expression, so it is only scanned."""
        code = self.preprocessed.code
        for macros in self.macros.values():
            for define, index in macros:
                hidden = define.parameters or ()
                self.scan(define.body, define.end, index, (*hidden, "__VA_ARGS__"))
                for found in _WORD.finditer(
                    code, define.name_start + len(define.name), define.body
                ):
                    self.others += self.line_at(found.start()), self.column_at(found.start())

    def scan(self, start: int, end: int, caller: int, hidden: tuple[str, ...] = ()) -> None:
        """Record the plain names in a span that is not parsed, as calls or as references."""
        code, declared, own = self.preprocessed.code, set(hidden), self.declarations[caller]
        previous, previous_gap, position_before = b"", b"", start
        for found in _WORD.finditer(code, start, end):
            word, position = found[0], found.start()
            gap = code[position_before:position].translate(None, b" \t\n\\")
            is_declared = _declares(previous_gap, previous, gap)
            is_tag = previous in words.TAGS and not gap
            previous, previous_gap, position_before = word, gap, found.end()
            if word in words.KEYWORDS or word[:1].isdigit() or found[1] == b"##":
                continue
            name = word.decode()
            line, column = self.line_at(position), self.column_at(position)
            if name in hidden and (own.kind == Kind.MACRO or not gap.endswith(_QUALIFIERS)):
                self.others += line, column
            elif is_tag:
                self.sites.append(
                    Site(Use.NAME, self.loose_tag(name), line, caller, "", column, Role.TYPE)
                )
            if is_declared and not is_tag:
                declared.add(name)
            if is_tag or name in declared or gap.endswith(_QUALIFIERS):
                continue
            if own.kind == Kind.MACRO and name == own.name:
                ref = self.ref(FreeName(names.unexpanded(name)))
            else:
                ref = self._expanded(
                    self._chosen(self.macros.get(name, []), position)
                ) or self.loose_name(name, is_called=bool(found[1]))
            use, ref = (Use.CALL, self.ref(Call(ref))) if found[1] else (Use.READ, ref)
            role = Role.CALL if found[1] else Role.READ
            self.sites.append(Site(use, ref, line, caller, name, column, role))


def _declares(before: bytes, word: bytes, gap: bytes) -> bool:
    """Whether `word` is the type of the next name, given the punctuation `before` and after it."""
    if not word or word in words.OPERATIVE or word in (b"static", b"extern", b"inline"):
        return False
    starts_statement = not before or before[-1] in b";{}"
    return not gap or (
        not gap.strip(b"*") and starts_statement and (bool(before) or word in words.TYPES)
    )
