"""Passes on the output of a command that keeps running, such as a server or a watcher.

Brevi cannot tell a server from a slow build, so one policy serves both. Output is held until the
command pauses, and then passed on as one *piece*, shortened like any other output. Progress and
passing tests alone are not passed on. Once the pieces have used up the budget they get smaller and
less frequent, so a long and noisy build still costs little.

Nothing here reads a clock: the caller gives the time, in seconds.
"""

from __future__ import annotations

import io
import math
from collections.abc import Callable
from typing import Final

from brevi.output.layout import SMALLEST_BUDGET
from brevi.output.lines import Lines
from brevi.output.noise import content

_PAUSE_SECONDS: Final = 3.0
_LONGEST_HOLD_SECONDS: Final = 8.0
"""A command that never pauses has its output passed on after this long."""
_LONGEST_INTERVAL_SECONDS: Final = 64.0
_IDLE_SECONDS: Final = 30.0
"""Output after this much silence, such as a watcher's next run, gets a new budget."""
_SMALL_SHARE: Final = 8
"""A piece for which the budget has no room is cut to the budget divided by this."""


class Relay:
    """Holds a command's output, and passes it to `write` while the command runs."""

    def __init__(
        self,
        write: Callable[[bytes], object] | None,
        shorten: Callable[[bytes, int], bytes],
        budget: int,
        limit: int,
    ) -> None:
        """`shorten` takes a piece and its budget. Past `limit` bytes, nothing is held any more."""
        self.size = 0
        self.written = 0
        """How many bytes `write` was given."""
        self.is_unshortened = False
        """Whether output now goes to `write` as it comes."""
        self._write, self._shorten = write, shorten
        self._budget, self._limit = budget, limit
        self._output = io.BytesIO()
        self._passed = 0
        """The end of the last piece."""
        self._examined = 0
        """What is held up to here is only noise."""
        self._held_since = self._last_output = math.inf
        self._spent = 0
        self._interval, self._not_before = 0.0, -math.inf
        self._was_summarised = False
        self._is_mid_line = False

    def add(self, data: bytes, now: float) -> None:
        if now - self._last_output >= _IDLE_SECONDS:
            self._spent, self._interval, self._not_before = 0, 0.0, -math.inf
        self._held_since, self._last_output = min(self._held_since, now), now
        self._output.write(data)
        self.size += len(data)
        if self.is_unshortened or self.size > self._limit:
            self.stop_shortening()

    def stop_shortening(self) -> None:
        """Pass on what is held, and all later output, as it is."""
        if self._write:
            self.is_unshortened = True
            held = self._output.getvalue()[self._passed :]
            self._output, self._passed = io.BytesIO(), 0
            if held:
                self._send(held)

    def pass_on_if_due(self, now: float) -> None:
        if not self._write or self.is_unshortened or now < self._not_before:
            return
        has_paused = now - self._last_output >= _PAUSE_SECONDS
        if self._examined == self.size or not (
            has_paused or now - self._held_since >= _LONGEST_HOLD_SECONDS
        ):
            return
        output = self._output.getvalue()
        # An unfinished line is a prompt if the command has paused, and else is still being written.
        line_end = output.rfind(b"\n", self._examined) + 1 or self._examined
        end = len(output) if has_paused else line_end
        start, self._examined = self._examined, end
        self._held_since = math.inf if end == len(output) else now
        start = max(output.rfind(b"\n", self._passed, start) + 1, self._passed)
        if any(text.strip() for _, text in content(Lines(output[start:end]))):
            piece, self._passed = output[self._passed : end], end
            self._pass_on(piece, now)

    def rest(self) -> tuple[bytes, int]:
        """Return what to shorten once the command has ended, and the budget for it.

        That is the whole output if a piece was cut for lack of room, because it may have lost
        evidence. Otherwise it is what has not been passed on.
        """
        output = self._output.getvalue()
        least = max(self._budget // 2, SMALLEST_BUDGET)
        budget = self._budget and max(self._budget - self._spent, least)
        return output if self._was_summarised else output[self._passed :], budget

    def end_line(self) -> None:
        """Make sure that a line of Brevi's own, which comes next, starts a line."""
        if self._is_mid_line:
            self._send(b"\n")

    def _pass_on(self, piece: bytes, now: float) -> None:
        shortened = self._shorten(piece, 0) if self._may_fit(piece) else None
        if shortened is None or 0 < self._budget < self._spent + len(shortened):
            budget = max(self._budget // _SMALL_SHARE, SMALLEST_BUDGET)
            shortened = self._shorten(piece, budget)
            self._was_summarised |= len(piece) > budget
            self._interval = min(2 * self._interval or _PAUSE_SECONDS, _LONGEST_INTERVAL_SECONDS)
            self._not_before = now + self._interval
        if shortened != piece:
            self.end_line()
        self._spent += len(shortened)
        self._send(shortened)

    def _may_fit(self, piece: bytes) -> bool:
        """Return whether the piece's distinct lines, without noise, are within the budget."""
        distinct: set[str] = set()
        room = self._budget - self._spent if self._budget else math.inf
        for _, text in content(Lines(piece), is_whole=False):
            room -= 0 if text in distinct else len(text)
            distinct.add(text)
            if room < 0:
                return False
        return True

    def _send(self, data: bytes) -> None:
        assert self._write is not None
        self._write(data)
        self.written += len(data)
        self._is_mid_line = not data.endswith(b"\n")
