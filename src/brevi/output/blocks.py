"""Corrects the kind of each line from the lines around it.

`evidence` classifies one line at a time. That is not enough for constructs of several lines: a
diagnostic with its source snippet, the diff under an assertion, or the log of a Go test. For
example, rustc writes the message on one line and its place on the next:

    error[E0425]: cannot find value `totl`
     --> src/cart.rs:6:3

These two lines are *partners*. The same message with another place is a different diagnostic.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Final

from brevi.output.evidence import EVIDENCE, Kind, indentation, lines_of
from brevi.output.regexes import lazy

_LONGEST_DIFF: Final = 60
_FRAME_LINES: Final = 4

_ARROW: Final = lazy(r"\s*(?:-->|┌─|╭─\[)")
_PATHLESS: Final = lazy(r"\s*(?:Line )?\d+:\d+:?\s")
_SNIPPET: Final = lazy(r"\s*+(?:>?\s*+\d*+\s*+[|│]|\.\.\.$|= \w+:|[~^]+$)")
_LABEL: Final = lazy(r"[\s|│]*+(?:[-^~_|]++ ++[^\s^~|-]|[a-z`])")
_NOTE: Final = lazy(r"(?:\S*:\d+: )?note: ")
_CARET: Final = lazy(r"\s*\^[-^]* ")
_GO_TEST: Final = lazy(r"\s*(?:=== (?:RUN|CONT|NAME)|--- (PASS|SKIP|FAIL):) +(\S+)")
_ENDS_DIFF: Final = frozenset((Kind.PASSED, Kind.COMMAND, Kind.SUMMARY, Kind.FRAME, Kind.EXIT))


class Blocks:
    """Holds the kinds of consecutive lines, corrected by their neighbours."""

    def __init__(self, texts: Sequence[str], kinds: Iterable[Kind]) -> None:
        self._texts = texts
        self.kinds = list(kinds)
        self.partners: dict[int, int] = {}
        """Maps a line that is half of a diagnostic to the line with the other half."""
        self._read_go_tests()
        self._read_suites()
        self._read_diagnostics()
        self._read_failures()

    def _read_go_tests(self) -> None:
        """Mark the log lines of Go tests that passed, which look the same as failures."""
        kinds = self.kinds
        headings = {
            line: found
            for line in lines_of(kinds, {Kind.PASSED, Kind.TEST})
            if (found := _GO_TEST.match(self._texts[line]))
        }
        passed = {found[2] for found in headings.values() if found[1]}
        passed -= {found[2] for found in headings.values() if found[1] == "FAIL"}
        for heading, found in headings.items():
            line = heading + 1
            while found[2] in passed and line < len(kinds) and line not in headings:
                if not self._texts[line].startswith(("    ", "\t")):
                    break
                kinds[line] = Kind.PASSED
                line += 1

    def _read_suites(self) -> None:
        """Unmark the heading above a passing test, even if it contains an error word."""
        kinds, texts = self.kinds, self._texts
        for test in [line for line in lines_of(kinds, {Kind.PASSED}) if texts[line][0].isspace()]:
            for line in reversed(range(test)):
                if not 0 < indentation(texts[line]) < indentation(texts[line + 1]):
                    break
                if kinds[line] in (Kind.FAILURE, Kind.CONSTRAINT, Kind.WARNING):
                    kinds[line] = Kind.PLAIN

    def _read_diagnostics(self) -> None:
        kinds = self.kinds
        heading = message = 0
        in_snippet = False
        # Python 3.11 is slow to look up an enum's member.
        blank, warning, diagnostic = Kind.BLANK, Kind.WARNING, Kind.DIAGNOSTIC
        for line, text in enumerate(self._texts):
            if (kind := kinds[line]) is blank:
                continue
            is_of_warning = kinds[message] is warning
            if kind is diagnostic and line and _ARROW.match(text):
                # The message stands above its place, as rustc and ruff write it.
                if not (is_of_warning and in_snippet):
                    message = line - 1
                    kinds[message] = max(kinds[message], Kind.DIAGNOSTIC)
                    self.partners[message] = line
                elif message == line - 1:
                    self.partners[message] = line
                kinds[line] = min(kinds[message], Kind.DIAGNOSTIC)
                self.partners[line] = message
                in_snippet = True
            elif in_snippet and _SNIPPET.match(text):
                is_label = not is_of_warning and text.lstrip()[0] in "|│" and _LABEL.match(text)
                kinds[line] = Kind.DETAIL if is_label else Kind.PLAIN
            elif is_of_warning and _NOTE.match(text):
                kinds[line] = min(kind, Kind.WARNING)
            elif kinds[message] is diagnostic and line - message < 6 and _CARET.match(text):
                kinds[line] = Kind.DETAIL
                self.partners[line] = message
            else:
                in_snippet = kind >= warning
                message = line if in_snippet else message
                if in_snippet and _PATHLESS.match(text):
                    # The file is named once, above its diagnostics, as ESLint writes it.
                    kinds[heading] = max(kinds[heading], min(kind, Kind.DIAGNOSTIC))
                    self.partners[line] = heading
                elif not text[0].isspace():
                    heading = line

    def _read_failures(self) -> None:
        """Find the diff that follows an assertion, and a Python frame's source and exception."""
        kinds, texts = self.kinds, self._texts
        diff_ends, frame = 0, None
        for line, (text, kind) in enumerate(zip(texts, kinds, strict=True)):
            is_near = line < diff_ends or (frame is not None and line - frame <= _FRAME_LINES)
            if not is_near and kind not in EVIDENCE:
                continue
            if kind is Kind.FRAME and 'File "' in text:
                frame = line
            elif frame is not None and kind is not Kind.BLANK and line - frame <= _FRAME_LINES:
                depth = indentation(text) - indentation(texts[frame])
                if depth < 0:
                    kinds[line], frame = max(kind, Kind.FAILURE), None
                elif depth > 0 and line == frame + 1:
                    kinds[line] = Kind.FRAME
            if line < diff_ends and kind < Kind.WARNING and _is_change(text):
                kinds[line] = Kind.DETAIL
                diff_ends = max(diff_ends, line + _LONGEST_DIFF // 4)
            elif kind is Kind.DETAIL or (kind is Kind.FAILURE and "ssert" in text):
                diff_ends = line + _LONGEST_DIFF
            elif kind in _ENDS_DIFF:
                diff_ends = 0


def _is_change(text: str) -> bool:
    text = text.strip()
    return text.startswith(("-", "+", "? ")) and not text.startswith("----") and len(text) > 1
