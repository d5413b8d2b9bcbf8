"""What Brevi has saved, summed from the ledger."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import date, timedelta
from typing import Final, NamedTuple

from brevi import ledger
from brevi.errors import BreviError
from brevi.ledger import Event
from brevi.output.api import delete_expired
from brevi.settings import checked, count

BYTES_PER_TOKEN: Final = 4

_PROXY: Final = "proxy"
"""The proxy sees an output again in each later request, so only its first event counts."""


class Saving(NamedTuple):
    shortened: int
    """How many outputs or requests were made shorter."""
    bytes_before: int
    bytes_after: int
    recalled: int
    """How many of those were later fetched with `recall`."""
    bytes_recalled: int
    bytes_saved: int
    """What is left of the saving once the recalled bytes are taken off."""
    tokens_saved: int
    """An estimate, from the bytes."""


class Savings(NamedTuple):
    total: Saving
    by_source: dict[str, Saving]
    by_day: dict[str, Saving]


class _Shortening(NamedTuple):
    event: Event
    recalls: list[int]
    """The size of each recall, in bytes."""


def stats(*, days: int | None = None) -> Savings:
    """Sum what the commands, the hooks and the proxy have saved, ever or in the last `days`."""
    delete_expired()
    try:
        shortenings = _with_recalls(ledger.events())
    except OSError as error:
        raise BreviError(f"{error.filename}: {error.strerror}") from error
    if days is not None:
        checked("days", count, days)
        today = date.today()  # noqa: DTZ011
        first = today - timedelta(min(days, today.toordinal()) - 1)
        shortenings = [item for item in shortenings if item.event.day >= first.isoformat()]
    return Savings(
        _sum(shortenings),
        _sums(shortenings, lambda event: event.source),
        _sums(shortenings, lambda event: event.day),
    )


def _with_recalls(events: Iterable[Event]) -> list[_Shortening]:
    """Attach each recall to the latest shortening of the same output."""
    shortenings = []
    latest: dict[str, _Shortening] = {}
    repeated = set()
    for event in events:
        if event.source == ledger.RECALL:
            if event.id in latest:
                latest[event.id].recalls.append(event.after)
        elif event.source != _PROXY or event.id not in repeated:
            latest[event.id] = _Shortening(event, [])
            shortenings.append(latest[event.id])
            if event.source == _PROXY:
                repeated.add(event.id)
    return shortenings


def _sums(shortenings: Iterable[_Shortening], key: Callable[[Event], str]) -> dict[str, Saving]:
    groups = defaultdict(list)
    for item in shortenings:
        groups[key(item.event)].append(item)
    return {name: _sum(group) for name, group in sorted(groups.items())}


def _sum(shortenings: Sequence[_Shortening]) -> Saving:
    before = sum(item.event.before for item in shortenings)
    after = sum(item.event.after for item in shortenings)
    recalled = [sum(item.recalls) for item in shortenings if item.recalls]
    saved = before - after - sum(recalled)
    tokens = int(saved / BYTES_PER_TOKEN)
    return Saving(len(shortenings), before, after, len(recalled), sum(recalled), saved, tokens)
