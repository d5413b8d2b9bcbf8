"""Shortens a command's output in the hook that an agent calls after running it."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from brevi import ledger
from brevi.agents.hooks.dispatch import HookContext
from brevi.agents.other_hooks import find_other_hook
from brevi.agents.other_shorteners import find_shorteners
from brevi.agents.shell import own_status, reads_in_full
from brevi.errors import BreviError
from brevi.folders import find_root
from brevi.output.api import trim
from brevi.output.decision import Trimmed, refuse_if_too_large
from brevi.output.settings import load_settings


class Stream(NamedTuple):
    shown: str
    """What the model is given without Brevi."""
    whole: str | bytes | None = None
    """The whole output, if the agent has cut it."""

    def size(self) -> int:
        return len(self.shown.encode(errors="surrogatepass"))


def shorten(
    streams: Sequence[Stream],
    command: str,
    exit_code: int | None,
    context: HookContext,
    *,
    most: int | None = None,
    is_usable: Callable[[str], bool] = bool,
    is_shared: bool = True,
) -> list[str | None]:
    """Return each stream shortened, or None where it stays. Together they keep to one budget.

    `most` is the number of bytes past which the agent would cut the result again, and `is_usable`
    says whether it would pass a result on whole. `is_shared` is False if the agent shows this
    output to no other hook.
    """
    results: list[str | None] = [None] * len(streams)
    root = find_root(context.folder)
    if reads_in_full(command) or any(
        shortener.shortens == "output" for shortener in find_shorteners(context.agent, root)
    ):
        return results
    if is_shared and find_other_hook(context.agent, root):
        return results
    exit_code = own_status(command, exit_code)
    room = load_settings(root).budget
    if most and not 0 < room < most:
        room = _share(most, 1)
    originals = {
        at: whole for at, each in enumerate(streams) if (whole := each.whole or each.shown)
    }
    shorten_one = partial(trim, command=command, exit_code=exit_code, project=root)
    trimmed = {
        at: shorten_one(whole, budget=room if most else None) for at, whole in originals.items()
    }
    if len(trimmed) > 1 and 0 < room < sum(each.result_bytes for each in trimmed.values()):
        # The smallest goes first, so that the others get what it does not need.
        for place, at in enumerate(sorted(trimmed, key=lambda at: trimmed[at].result_bytes)):
            if trimmed[at].result_bytes > (share := _share(room, len(trimmed) - place)):
                trimmed[at] = shorten_one(originals[at], budget=share)
            room -= trimmed[at].result_bytes
    for at, each in trimmed.items():
        if is_usable(each.text):
            results[at] = _accepted(each, streams[at], context)
    return results


def cut_from(saved: str | None, shown: str) -> Stream:
    """Return a stream backed by the saved file, but only if the file contains what is shown.

    Otherwise another plugin has changed the output, perhaps to hide a secret.
    """
    with suppress(OSError, BreviError, UnicodeError):
        if saved and shown.strip().encode() in (whole := read_saved(saved)):
            return Stream(shown, whole)
    return Stream(shown)


def read_saved(saved: str) -> bytes:
    # Opening a named pipe would wait for ever.
    if not os.path.isfile(saved):
        raise BreviError(f"{saved}: the agent's copy of the output is not there")
    refuse_if_too_large(os.path.getsize(saved))
    return Path(saved).read_bytes()


def _share(room: int, sharers: int) -> int:
    from brevi.output.layout import SMALLEST_BUDGET

    return max(room // sharers, SMALLEST_BUDGET)


def _accepted(trimmed: Trimmed, stream: Stream, context: HookContext) -> str | None:
    if trimmed.fell_back:
        context.warn(trimmed.reason)
    if not trimmed.id or trimmed.mode == "off":
        return None
    from brevi.agents.hooks.sessions import is_first

    if not context.call or is_first(context, context.call, trimmed.id):
        # Count from what the agent would have shown, not from the whole saved file.
        with ledger.source("hook"):
            ledger.record(stream.size(), trimmed.result_bytes, trimmed.id)
    return trimmed.text
