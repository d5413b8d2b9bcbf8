"""Makes C and C++ parseable without expanding a macro or reading a header.

Directives are recorded and then blanked. All branches of an `#if` are kept if they can follow one
another, so the code of every platform is in the graph. If they cannot, only the branch of the
default build is kept, and the others are *skipped*. No line changes its length.

    #ifdef _WIN32
    if (wide) {          skipped, since both branches open the same brace
    #else
    if (narrow) {        kept
    #endif
"""

from __future__ import annotations

import re
from typing import Final, NamedTuple

from brevi.graph.languages.c import conditions
from brevi.graph.languages.c.branches import Branch
from brevi.graph.languages.c.lexicon import mask
from brevi.graph.languages.c.unknown_macros import Heading, MacroBlanker
from brevi.graph.syntax.lexicon import SPACES

_DIRECTIVE: Final = re.compile(rb"#[ \t]*+(\w*+)((?:[^\n\\]++|\\[ \t]*+\n|\\)*+)")
_HEADER: Final = re.compile(rb'"[^"\n]+"|<[^>\n]+>')
_DEFINITION: Final = re.compile(rb"[\s\\]*+(\w++)(?:\(([^()]*+)\))?")
_NEVER: Final = re.compile(rb"\s*\(?(?:0|false)\)?\s*(?:\Z|&&)")
_WHOLE: Final = re.compile(rb"(?!else\b)[\w~*;{\[]|\(void|\+\+|--|::")
_TRAILING_MACRO: Final = re.compile(rb"[;}]\s*[A-Z][A-Z\d_]+(?:\([^;{}]*\))?\Z")
_GUARD: Final = re.compile(rb"\s*+(\w++)\s*+#\s*+define\s++\1[ \t1]*+\n")
_SETTING: Final = re.compile(rb"[\s(]*+(?:\d{0,9}|true|false)[\s)]*+")
_ELSE: Final = re.compile(rb"(?:\s++|#[^\n]*+){0,9}+else\b")
_CONSTANT_LIMIT: Final = 1000
_IN_C: Final = b"!defined__cplusplus"
_REACH: Final = 2000
_DEPTH_LIMIT: Final = 64
_FOREIGN: Final = re.compile(
    rb"\s*(?:defined[\s(]*)?(__cplusplus|__OBJC__|__ASSEMBL(?:ER|Y)__)\b(?![^|]*\|\|)"
)


class Include(NamedTuple):
    header: str
    """With its quotes or angle brackets."""
    start: int
    inactive: bool


class Define(NamedTuple):
    """A `#define`, by its offsets. `parameters` is None for an object-like macro."""

    name: str
    parameters: tuple[str, ...] | None
    start: int
    name_start: int
    body: int
    end: int
    branch: Branch


class Setting(NamedTuple):
    """A macro that is defined as a plain number, or as nothing."""

    name: bytes
    value: int
    branch: Branch


class Preprocessed(NamedTuple):
    text: bytes
    """The text that the parser gets."""
    code: bytes
    """The source as written, with comments and strings masked."""
    includes: list[Include]
    defines: list[Define]
    undefined: dict[str, list[int]]
    """Where each name has an `#undef`."""
    branches: list[tuple[int, Branch]]
    """The innermost branch from each offset on."""
    skipped: list[tuple[int, int]]
    """The spans of code, which may name functions, that were taken out of `text`."""
    settings: list[Setting]
    headings: dict[int, Heading]
    """In C, the function headings that were blanked, by the offset of the brace after each."""


def preprocess(source: bytes, *, cplusplus: bool = True) -> Preprocessed:
    preprocessor = _Preprocessor(source, cplusplus)
    preprocessor.directives()
    if preprocessor.has_undecided_group and not _is_balanced(bytes(preprocessor.code)):
        preprocessor = _Preprocessor(source, cplusplus, must_choose=True)
        preprocessor.directives()
    return preprocessor.result()


def without_directives(source: bytes) -> bytes:
    """The masked code that a C compiler may see."""
    preprocessor = _Preprocessor(source, False)
    preprocessor.directives()
    return bytes(preprocessor.code)


class _Preprocessor:
    def __init__(self, source: bytes, cplusplus: bool, *, must_choose: bool = False) -> None:
        self.must_choose = must_choose
        """Whether to keep the first of several unbalanced branches when none is taken."""
        self.has_undecided_group = False
        self.source = source
        self.cplusplus = cplusplus
        self.written = mask(source)
        self.text = bytearray(source)
        self.code = bytearray(self.written)
        self.defined = dict(conditions.PREDEFINED)
        if cplusplus:
            self.defined |= conditions.PREDEFINED_IN_CPP
        self.branch = Branch(0, len(source) + 1, None, taken=True)
        self.branches = [(0, self.branch)]
        self.includes: list[Include] = []
        self.defines: list[Define] = []
        self.settings: list[Setting] = []
        self.undefined: dict[str, list[int]] = {}
        self.skipped: list[tuple[int, int]] = []

    def directives(self) -> None:
        position = 0
        while found := _DIRECTIVE.search(self.written, position):
            start = found.start()
            if self.written[self.written.rfind(b"\n", 0, start) + 1 : start].strip():
                position = found.end()
                continue
            position = self._end(found)
            self._blank(start, position)
            self._directive(found[1], start, found.start(2), position)

    def result(self) -> Preprocessed:
        blanker = MacroBlanker(self.text, self.code, cplusplus=self.cplusplus)
        blanker.run()
        return Preprocessed(
            bytes(self.text),
            self.written,
            self.includes,
            self.defines,
            self.undefined,
            self.branches,
            sorted(self.skipped + blanker.skipped),
            [each for each in self.settings if each.branch.inactive or each.name in self.defined],
            blanker.headings,
        )

    def _end(self, directive: re.Match[bytes]) -> int:
        """The offset at which a directive ends. A comment that spans lines extends it."""
        source, start, end = self.source, directive.start(), directive.end()
        while (opener := source.rfind(b"/*", start, end)) >= 0 and self.written[opener] == ord(" "):
            start = source.find(b"*/", opener + 2) + 2
            if start <= end or b"//" in source[source.rfind(b"\n", 0, opener) + 1 : opener]:
                break
            end = source.find(b"\n", start) % (len(source) + 1)
            while source[end - 1] == ord("\\") and end < len(source):
                end = source.find(b"\n", end + 1) % (len(source) + 1)
        return end

    def _blank(self, start: int, end: int) -> None:
        self.text[start:end] = self.code[start:end] = self.source[start:end].translate(SPACES)

    def _directive(self, word: bytes, start: int, rest: int, end: int) -> None:
        branch = self.branch
        if word in (b"if", b"ifdef", b"ifndef"):
            self._enter(word, rest, end, branch, [])
        elif word.startswith(b"el") and branch.outer is not None:
            branch.end = start
            self._enter(word[2:], rest, end, branch.outer, branch.siblings)
        elif word == b"endif" and branch.outer is not None:
            branch.end = start
            self._blank_unparseable(branch.siblings, end)
            self.branch = branch.outer
            self.branches.append((end, self.branch))
        elif branch.dead:
            return
        elif word in (b"include", b"include_next", b"import"):
            if header := _HEADER.search(self.source, rest, end):
                name = header[0].decode("utf-8", "replace").replace("\\", "/")
                self.includes.append(Include(name, start, branch.inactive))
        elif word in (b"define", b"undef") and (
            found := _DEFINITION.match(self.written, rest, end)
        ):
            if word == b"define":
                self._define(found, start, end)
            elif not branch.inactive:
                self.defined.pop(found[1], None)
                self.undefined.setdefault(found[1].decode(), []).append(start)

    def _define(self, found: re.Match[bytes], start: int, end: int) -> None:
        listed = found[2]
        names = None if listed is None else tuple(re.findall(r"\w+", listed.decode("latin-1")))
        offsets = found.start(1), found.end()
        self.defines.append(Define(found[1].decode(), names, start, *offsets, end, self.branch))
        if not self.branch.inactive:
            self.defined[found[1]] = 0
        # A macro with parameters is evaluated as if each argument were 0.
        if end - found.end() < _CONSTANT_LIMIT:
            body = self.written[found.end() : end]
            value = conditions.evaluate(body, self.defined)
            if not self.branch.inactive:
                self.defined[found[1]] = value
            if listed is None and _SETTING.fullmatch(body):
                self.settings.append(Setting(found[1], value, self.branch))

    def _enter(self, word: bytes, rest: int, end: int, outer: Branch, group: list[Branch]) -> None:
        condition = self.written[rest:end]
        if word.endswith(b"def"):
            condition = (b"!defined " if word == b"ifndef" else b"defined ") + condition
        is_decided = bool(group) and group[-1].is_decided
        taken = not is_decided and (
            word == b"se" or bool(conditions.evaluate(condition, self.defined))
        )
        branch = self.branch = Branch(end, len(self.source) + 1, outer, taken=taken)
        branch.is_decided = is_decided or taken
        earlier = [b"!" + each.condition[-200:] for each in group[-1:]]
        branch.condition = b"".join([*earlier, *re.split(rb"[\s()]+", condition)])
        is_guard = word == b"ifndef" and _GUARD.match(self.written, rest)
        is_settled = is_guard or word == b"se"
        branch.test = b"1" if is_settled else conditions.reduce(condition, self.defined)
        foreign = _FOREIGN.match(condition)
        is_foreign = foreign is not None and foreign[1] not in self.defined
        follows_c = not self.cplusplus and bool(group) and group[0].condition == _IN_C
        if _NEVER.match(condition) or is_foreign or follows_c:
            branch.dead = True
        group.append(branch)
        branch.siblings = group
        self.branches.append((end, branch))

    def _blank_unparseable(self, group: list[Branch], end: int) -> None:
        """Blank the branches that the parser cannot be given."""
        for branch in group:
            if branch.dead and not (branch.outer and branch.outer.dead):
                self._blank(branch.start, branch.end)
        if (len(group) == 1 and group[0].taken) or group[0].depth > _DEPTH_LIMIT:
            return
        bodies = [bytes(self.code[each.start : each.end]).strip() for each in group]
        filled = [body for body in bodies if body]
        before = self._before(group[0])
        is_arm = before.endswith(b")") and _ELSE.match(self.written, end)
        can_stay = len(filled) < 2 or (not is_arm and _can_follow(before, filled))
        if len(filled) == 1 and not any(each.taken for each in group):
            can_stay = filled[0].endswith((b";", b"}", b",", b":", b")", b"else"))
        if can_stay and all(map(_is_balanced, filled)):
            return
        kept = next((each for each in group if each.taken), None)
        if kept is None and len(filled) > 1:
            self.has_undecided_group = True
            if self.must_choose or _is_balanced(filled[0]):
                kept = group[bodies.index(filled[0])]
        for branch, body in zip(group, bodies, strict=True):
            if body and branch is not kept:
                self._blank(branch.start, branch.end)
                self.skipped.append((branch.start, branch.end))

    def _before(self, first: Branch) -> bytes:
        """The last two bytes of code that come before an `#if`, in a build that reaches it."""
        start, outer = first.start, first.outer
        while outer is not None:
            code = bytes(self.code[max(start - _REACH, outer.start) : start]).rstrip()
            if code:
                return code[-2:]
            start, outer = outer.siblings[0].start, outer.outer
        return b""


def _is_balanced(code: bytes) -> bool:
    return code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")")


def _can_follow(before: bytes, bodies: list[bytes]) -> bool:
    """Whether the branches are whole statements, or whole items of a list."""
    if before.endswith((b",", b"{")) and all(body.endswith(b",") for body in bodies):
        return True
    if before.endswith((b"=", b",", b"(", b"*")) or (before[-1:].islower() and before != b"se"):
        return False
    return all(_WHOLE.match(body) and _is_ended(body) for body in bodies)


def _is_ended(code: bytes) -> bool:
    """Whether code ends a statement, perhaps with a macro after it."""
    return code.endswith((b";", b"}")) or bool(_TRAILING_MACRO.search(code[-200:]))
