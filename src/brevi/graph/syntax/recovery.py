"""Confines each syntax error to its statement.

A statement's *skeleton* is its text with its blocks left empty. A *trial* parses one statement
in a *frame*: the skeletons of the statements around it. In

    class A {
      void f() { a(); }
      void g() { b(); x = = 1; }
    }

the class fails its trial and its skeleton `class A {}` passes, so the error is in its block.
There `f` passes, and `g` is opened in the same way. `x = = 1;` fails in the frame
`class A { void g() { ... } }`, and gets the first patch with which it passes.
"""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from tree_sitter import Parser

from brevi.graph.syntax.bounded import Attempt, parse_bounded
from brevi.graph.syntax.brackets import Brackets
from brevi.graph.syntax.dialect import Dialect
from brevi.graph.syntax.draft import Draft, Edit
from brevi.graph.syntax.errors import errors, only_lacks_tokens
from brevi.graph.syntax.patches import Patch, Patches
from brevi.graph.syntax.statements import Span, Splitter, Statement

_MAX_MARKS = 400_000
"""More brackets and lines than any 2 MB of real code has."""
_MAX_DEPTH = 40
_MAX_JOINED = 4
"""The most pieces that the splitter may have wrongly cut one valid statement into."""
_MAX_LEAD = 1000
_MAX_PATCHED = 20_000
"""The size of the largest skeleton that is worth patching."""
# Work is counted in bytes of clean code parsed. Broken code takes the parser far longer.
_BUDGET = 5_000_000
_BUDGET_PER_BYTE = 3
_TRIAL_COST = 50
_FAILURE_COST = 200


class _Frame(NamedTuple):
    before: bytes = b""
    after: bytes = b""
    depth: int = 0


class _ExhaustedError(Exception):
    """The budget is spent."""


def recover(dialect: Dialect, draft: Draft) -> list[int]:
    """Edit a draft until it parses or the budget is spent. Return the places of its errors."""
    if sum(draft.mask.count(mark) for mark in b"()[]{}\n") > _MAX_MARKS:
        return []
    brackets = Brackets(draft)
    places = list(brackets.balance()) if dialect.braces else []
    recovery = _Recovery(dialect, Brackets(draft) if places else brackets, places)
    with suppress(_ExhaustedError):
        recovery.block((0, len(draft.text)), _Frame(dialect.prologue))
    return places


def _widen(statement: Statement, patch: Patch) -> Statement:
    """An insertion may use the margin before a statement, or a comment after it."""
    return statement._replace(
        start=min(statement.start, patch.edits[0].start),
        end=max(statement.end, *(start + len(new) for start, new in patch.edits)),
    )


class _Recovery:
    def __init__(self, dialect: Dialect, brackets: Brackets, places: list[int]) -> None:
        self._dialect = dialect
        self._brackets = brackets
        self._draft = draft = brackets.draft
        self._splitter = Splitter(dialect, draft, brackets.pairs)
        self._parser = Parser(dialect.grammar)
        self._budget = _BUDGET + _BUDGET_PER_BYTE * len(draft.text)
        self._places = places

    def block(self, span: Span, frame: _Frame) -> None:
        """Fix the statements in a span."""
        self._spend((span[1] - span[0]) // 4)
        pending = list(self._splitter.statements(*span))[::-1]
        # The lead is the earlier statements that the next may depend on, as an enum's methods
        # depend on the semicolon after its constants.
        lead = b""
        after_damage = False
        while pending:
            inner = frame._replace(before=frame.before + lead)
            statement = self._join(pending, inner)
            place = None
            if statement is None:
                statement = pending.pop()
                place = self._fix(statement, inner)
            # Report a run of broken statements once. It may be the text of an unclosed docstring.
            if place is not None and not after_damage:
                self._places.append(place)
            after_damage = place is not None
            skeleton = self._skeleton(statement)
            if not pending or after_damage or len(skeleton) > _MAX_LEAD:
                continue
            if self._passes(skeleton, frame):
                lead = skeleton
            elif len(lead) < _MAX_LEAD and self._passes(skeleton, inner):
                lead += skeleton

    def _join(self, pending: list[Statement], frame: _Frame) -> Statement | None:
        """Pop the next statement if it parses, alone or joined with the pieces that follow it."""
        first = pending[-1]
        if self._passes(self._whole(first), frame):
            return pending.pop()
        if first.blocks and self._passes(self._skeleton(first), frame):
            return None
        for count in range(2, min(_MAX_JOINED, len(pending)) + 1):
            pieces = pending[: -count - 1 : -1]
            # A dangling `a.` must not swallow the statement after it.
            dangling = not self._dialect.braces or self._draft.mask[first.end - 1] == ord(".")
            if dangling and self._passes(self._skeleton(pieces[-1]), frame):
                break
            blocks = [block for piece in pieces for block in piece.blocks]
            joined = Statement(first.start, pieces[-1].end, blocks)
            if self._passes(self._skeleton(joined), frame):
                del pending[-count:]
                self._descend(joined, frame)
                return joined
        return None

    def _fix(self, statement: Statement, frame: _Frame) -> int | None:
        """Fix a statement and its blocks. Return the position of any error outside the blocks."""
        skeleton = self._skeleton(statement)
        if not statement.blocks and len(skeleton) > _MAX_PATCHED:
            self._draft.apply(self._draft.blank(statement.start, statement.end))
            return statement.start
        trial = self._trial(skeleton, frame)
        if trial.clean:
            self._descend(statement, frame)
            return None
        offset = next((node.start_byte for node in errors(trial.root)), 0)
        error = self._locate(statement, offset - len(frame.before))
        patch = self._choose(statement, frame, error) if len(skeleton) <= _MAX_PATCHED else None
        if patch is None:
            self._draft.apply(self._draft.blank(statement.start, statement.end))
            return error
        if patch.edits:
            self._write(patch.edits)
            self._descend(_widen(statement, patch), frame)
        return patch.place

    def _choose(self, statement: Statement, frame: _Frame, error: int) -> Patch | None:
        """The first patch that fixes the whole statement, or else the first to fix its skeleton.

        The skeleton alone can mislead: a function's body may have become an object literal.
        """
        self._spend(sum(end - start + len(statement.blocks) for start, end in statement.parts) * 5)
        fallback = None
        for patch in Patches(self._dialect, self._brackets, statement, error):
            if not patch.edits:
                trial = self._trial(self._whole(statement), frame)
                if trial.cut is None and only_lacks_tokens(trial.root):
                    return patch
                continue
            patched = _widen(statement, patch)
            undo = self._write(patch.edits)
            skeleton, whole = self._skeleton(patched), self._whole(patched)
            self._write(undo)
            if self._passes(skeleton, frame):
                if not statement.blocks or self._passes(whole, frame):
                    return patch
                fallback = fallback or patch
        return fallback

    def _write(self, edits: list[Edit]) -> list[Edit]:
        """Change the text but not the mask. Return the edits that undo this."""
        text = self._draft.text
        undo = [Edit(start, bytes(text[start : start + len(new)])) for start, new in edits]
        for start, new in edits:
            text[start : start + len(new)] = new
        return undo

    def _descend(self, statement: Statement, frame: _Frame) -> None:
        if frame.depth == _MAX_DEPTH:
            return
        parts = self._parts(statement)
        for index, block in enumerate(statement.blocks, 1):
            before = frame.before + b"".join(parts[:index])
            after = b"".join(parts[index:]) + b"\n" + frame.after
            self._spend(len(before) + len(after))
            self.block(block, _Frame(before, after, frame.depth + 1))

    def _locate(self, statement: Statement, offset: int) -> int:
        """The position in the draft of an offset in a statement's skeleton."""
        offset -= len(self._margin(statement))
        for start, end in statement.parts:
            if offset < end - start:
                return start + max(0, offset)
            offset -= end - start
        return statement.parts[0][1] - 1 if statement.blocks else statement.end - 1

    def _margin(self, statement: Statement) -> bytes:
        return b"\n" + self._draft.margin(statement.start)

    def _parts(self, statement: Statement) -> list[bytes]:
        parts = [bytes(self._draft.text[start:end]) for start, end in statement.parts]
        parts[0] = self._margin(statement) + parts[0]
        return parts

    def _skeleton(self, statement: Statement) -> bytes:
        return b"".join(self._parts(statement))

    def _whole(self, statement: Statement) -> bytes:
        return self._margin(statement) + self._draft.text[statement.start : statement.end]

    def _passes(self, text: bytes, frame: _Frame) -> bool:
        return self._trial(text, frame).clean

    def _trial(self, text: bytes, frame: _Frame) -> Attempt:
        attempt = parse_bounded(self._parser, b"%b%b\n%b" % (frame.before, text, frame.after))
        failure = 0 if attempt.clean else _FAILURE_COST + 4 * min(attempt.work, 1000)
        self._spend(_TRIAL_COST + attempt.work + failure)
        return attempt

    def _spend(self, cost: int) -> None:
        self._budget -= cost
        if self._budget < 0:
            raise _ExhaustedError
