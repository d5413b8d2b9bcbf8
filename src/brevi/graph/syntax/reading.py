"""Running the parser with a bound on its work.

Left alone, tree-sitter takes quadratic time to skip garbage, and half a minute for 20 kB of
unterminated comments. Its work is counted here, and the input ends early when there is too much.
"""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node, Parser

from brevi.graph.syntax.lexicon import Lexicon

_CHUNK = 1024
# Valid code is read again too: a scanner may look past a long run of comments from each of them.
_REREADS = 4
_SPARE_CHUNKS = 20_000
_MAX_LOST_RUN = 60
_MAX_UNCLOSED = 2000


class Reading(NamedTuple):
    """A tree, where the input was `cut` if it was, and the `work` done, in bytes."""

    root: Node
    cut: int | None
    work: int

    @property
    def clean(self) -> bool:
        """Whether all of the input was parsed, with no error."""
        return self.cut is None and not self.root.has_error


def read(parser: Parser, text: bytes | bytearray, patience: int = 0) -> Reading:
    """Parse a text. `patience` is how many progress reports may find the parser in an error."""
    if len(text) <= _CHUNK:
        return Reading(parser.parse(text).root_node, None, len(text))
    allowance = _SPARE_CHUNKS + _REREADS * len(text) // _CHUNK
    chunks = reached = lost = lost_run = 0
    cut: int | None = None
    parsing = True

    def chunk(offset: int, _point: object) -> bytes | bytearray:
        nonlocal chunks, cut
        # `Node.text` reads through this function too.
        if parsing:
            chunks += 1
            if cut is None and (chunks > allowance or lost > patience or lost_run > _MAX_LOST_RUN):
                cut = reached
            if cut is not None:
                # tree-sitter crashes if the input ends where it has seen half a character.
                return b"" if text[offset : offset + 1].isascii() else b" "
        return text[offset : offset + _CHUNK]

    def progress(offset: int, in_error: bool) -> bool:
        nonlocal reached, lost, lost_run
        reached = offset
        lost += in_error
        lost_run = lost_run + 1 if in_error else 0
        return False

    root = parser.parse(chunk, progress_callback=progress).root_node
    parsing = False
    return Reading(root, cut, (chunks + 20 * lost) * _CHUNK)


def overrun(lexicon: Lexicon, source: bytes) -> int | None:
    """Where a text has opened too many round brackets that it never closes, if it has.

    At the end of the input they cost the parser quadratic time in one step, which `read` cannot
    interrupt. Those in comments and strings cost nothing.
    """
    return None if _overrun(source) is None else _overrun(lexicon.mask(source))


def _overrun(code: bytes | bytearray) -> int | None:
    depth, place = 0, None
    for start in range(0, len(code), _CHUNK):
        end = start + _CHUNK
        depth = max(0, depth + code.count(b"(", start, end) - code.count(b")", start, end))
        if depth <= _MAX_UNCLOSED:
            place = None
        elif place is None:
            place = code.index(b"(", start)
    return place
