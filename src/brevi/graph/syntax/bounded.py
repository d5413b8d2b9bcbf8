"""Runs the parser with a limit on its work.

Tree-sitter takes quadratic time to skip garbage: half a minute for 20 kB of unterminated comments.
This module counts the parser's work, and ends the input early when there is too much.
"""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node, Parser

from brevi.graph.syntax.lexicon import Lexicon

_CHUNK = 1024
# Valid code is reread too: a scanner may look ahead from each comment in a long run of them.
_REREADS = 4
_SPARE_CHUNKS = 20_000
_MAX_ERROR_RUN = 60
_MAX_UNCLOSED = 2000


class Attempt(NamedTuple):
    """A tree, the offset at which the input was `cut` short, and the `work` done, in bytes."""

    root: Node
    cut: int | None
    work: int

    @property
    def clean(self) -> bool:
        """Whether all of the input was parsed, with no error."""
        return self.cut is None and not self.root.has_error


def parse_bounded(parser: Parser, text: bytes | bytearray, error_allowance: int = 0) -> Attempt:
    """Parse a text, and stop once more than `error_allowance` progress reports show an error."""
    if len(text) <= _CHUNK:
        return Attempt(parser.parse(text).root_node, None, len(text))
    allowance = _SPARE_CHUNKS + _REREADS * len(text) // _CHUNK
    chunks = reached = error_reports = error_run = 0
    cut: int | None = None
    parsing = True

    def chunk(offset: int, _point: object) -> bytes | bytearray:
        nonlocal chunks, cut
        # `Node.text` reads through this function too.
        if parsing:
            chunks += 1
            if cut is None and (
                chunks > allowance or error_reports > error_allowance or error_run > _MAX_ERROR_RUN
            ):
                cut = reached
            if cut is not None:
                # tree-sitter crashes if the input ends where it has seen half a character.
                return b"" if text[offset : offset + 1].isascii() else b" "
        return text[offset : offset + _CHUNK]

    def progress(offset: int, in_error: bool) -> bool:
        nonlocal reached, error_reports, error_run
        reached = offset
        error_reports += in_error
        error_run = error_run + 1 if in_error else 0
        return False

    root = parser.parse(chunk, progress_callback=progress).root_node
    parsing = False
    return Attempt(root, cut, (chunks + 20 * error_reports) * _CHUNK)


def unclosed_limit(lexicon: Lexicon, source: bytes) -> int | None:
    """The offset at which the text has too many unclosed parentheses, or None.

    At the end of the input they cost the parser quadratic time in one step, which `parse_bounded`
    cannot interrupt. Parentheses in comments and strings do not count.
    """
    return None if _unclosed_limit(source) is None else _unclosed_limit(lexicon.mask(source))


def _unclosed_limit(code: bytes | bytearray) -> int | None:
    depth, place = 0, None
    for start in range(0, len(code), _CHUNK):
        end = start + _CHUNK
        depth = max(0, depth + code.count(b"(", start, end) - code.count(b")", start, end))
        if depth <= _MAX_UNCLOSED:
            place = None
        elif place is None:
            place = code.index(b"(", start)
    return place
