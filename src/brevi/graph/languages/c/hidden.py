"""Finds the uses among the words that the parser never saw.

Those are the words of directives such as `#if`, and those that were blanked so that the file
parses. Nothing says what part such a word plays, so it counts only if it is a macro or a tag.

    API int parse(void);                  `API` was blanked
    container_of(p, struct cart, link)    `struct cart` was replaced by `0`
"""

from __future__ import annotations

import re
from typing import Final

from brevi.graph.expressions import FreeName, Ref
from brevi.graph.facts import Site, Use
from brevi.graph.languages.c import ops, words
from brevi.graph.languages.c.directives import PreprocessedFile
from brevi.graph.uses import Role

_WORD: Final = re.compile(rb"#\s*+\w++|(?:\b(struct|union|enum)\s++)?\b([A-Za-z_]\w*+)")
_LATEST: Final = 32
_SILENT: Final = re.compile(rb"\s*+#\s*+(?:include|import|define|pragma|error|warning|line)")


def record(file: PreprocessedFile) -> None:
    """Call this last, when every other site is known."""
    lines = _changed_lines(file)
    known = {(each.line, each.column) for each in file.sites if each.line in lines and each.role}
    known.update([(each.line, each.column) for each in file.declarations])
    known.update(
        [at for at in zip(file.others[::2], file.others[1::2], strict=True) if at[0] in lines]
    )
    callers = _callers(file, max(lines, default=0))
    for line, (code, parsed) in lines.items():
        for found in _WORD.finditer(code):
            word, column = found[2], found.start(2)
            if not word or parsed.startswith(word, column) or word in words.KEYWORDS:
                continue
            if (line, column) not in known:
                name = word.decode()
                role = Role.TYPE if found[1] else Role.READ
                ref = file.loose_tag(name) if found[1] else _macro(file, name, line)
                file.sites.append(Site(Use.NAME, ref, line, callers[line], "", column, role))


def _changed_lines(file: PreprocessedFile) -> dict[int, tuple[bytes, bytes]]:
    """The masked and the parsed text of each line that the parser did not get as written."""
    found: dict[int, tuple[bytes, bytes]] = {}
    start, is_silent = 0, False
    pairs = zip(file.written.split(b"\n"), file.source.split(b"\n"), strict=False)
    for line, (written, parsed) in enumerate(pairs, 1):
        if written != parsed:
            # The masked code is cut by offset, since it may lack a string's line breaks.
            code = file.preprocessed.code[start : start + len(written)]
            is_silent = is_silent or _SILENT.match(code) is not None
            if not is_silent:
                found[line] = code, parsed
        is_silent = is_silent and written.rstrip().endswith(b"\\")
        start += len(written) + 1
    return found


def _macro(file: PreprocessedFile, name: str, line: int) -> Ref:
    """Other files cannot see a macro that this one removes with `#undef`."""
    if name in file.macros and name in file.preprocessed.undefined:
        own = [index for _, index in file.macros[name][-_LATEST:]]
        earlier = [each for each in own if file.declarations[each].line < line]
        return file.declared(earlier[-1] if earlier else own[0])
    return file.operation(ops.MACRO, file.ref(FreeName(name)))


def _callers(file: PreprocessedFile, lines: int) -> list[int]:
    """The innermost symbol of each line."""
    callers = [0] * (lines + 1)
    for index, each in enumerate(file.declarations):
        if each.qualified and index:
            end = min(each.end_line, lines) + 1
            callers[each.start_line : end] = [index] * max(end - each.start_line, 0)
    return callers
