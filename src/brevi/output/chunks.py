"""Reads a log in chunks, and finds each line's kind and whether it repeats an earlier line.

A *chunk* is up to 40,000 consecutive lines, which bounds memory. A line's *fingerprint* is a hash
that its repeats share. Usually it covers the whole line, but near-duplicates that are frequent
share one too. For example, 300 records like `10:00:07 ERROR no reply from shard 7` get one
fingerprint, so that one is shown with a count.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Final, NamedTuple

from brevi.output.blocks import Blocks
from brevi.output.evidence import NOTABLE, Kind, kind_of_form, lines_of, normalise
from brevi.output.forms import form
from brevi.output.lines import Lines
from brevi.output.patterns import RECORD
from brevi.output.regexes import lazy
from brevi.output.templates import FREQUENT, Clusters, without_times

_LINES: Final = 40_000
"""The size of a chunk. Lines are clustered only within a chunk."""
_MOST_REMEMBERED: Final = 200_000
"""Past this many fingerprints only evidence is remembered, and past twice as many nothing is."""

_RECORD: Final = lazy(RECORD)
_PLACED: Final = lazy(r"\w\.\w+[:(]\[?\d|\w/[\w.-]+\.\w+$")
_UNCHANGED: Final = lazy(r"E {9,}[^-+?\s]")
"""Matches a line that is the same on both sides of one of pytest's diffs."""


class Chunk(NamedTuple):
    """Consecutive lines of a log. Each sequence has one item for each line."""

    first: int
    texts: Sequence[str]
    """The normalised text of each line."""
    kinds: Sequence[Kind]
    clusters: Clusters
    fingerprints: Sequence[int]
    """For each line a hash that its repeats share."""
    earlier: Sequence[int]
    """How many earlier lines, in any chunk, have the same fingerprint."""
    lines_after: int


def chunks(lines: Lines, only_exact_repeats: bool = False) -> Iterator[Chunk]:
    """Yield the chunks in order. The first is the short one, so the last has full context."""
    remaining = iter(lines)
    seen: dict[int, int] = {}
    events: Counter[str] = Counter()
    first = 0
    while first < len(lines):
        count = (len(lines) - first) % _LINES or _LINES
        texts, own = [], []
        for text in islice(remaining, count):
            texts.append(normalised := normalise(text))
            own.append(hash(text if only_exact_repeats or len(text) > 500 else normalised))
        forms = list(map(form, texts))
        blocks, clusters = Blocks(texts, map(kind_of_form, forms)), Clusters(texts, forms)

        # The same message in another file is another diagnostic.
        fingerprints = own.copy()
        for line, partner in blocks.partners.items():
            fingerprints[line] = hash((own[line], own[partner]))
        if not only_exact_repeats:
            for line, shared in _near_duplicates(lines, first, texts, blocks, clusters, events):
                fingerprints[line] = hash(shared)

        earlier = []
        for kind, fingerprint in zip(blocks.kinds, fingerprints, strict=True):
            earlier.append(times := seen.get(fingerprint, 0))
            if times or len(seen) < _MOST_REMEMBERED * (1 + (kind in NOTABLE)):
                seen[fingerprint] = times + 1
        after = len(lines) - first - count
        yield Chunk(first, texts, blocks.kinds, clusters, fingerprints, earlier, after)
        first += count


def _near_duplicates(
    lines: Lines,
    first: int,
    texts: Sequence[str],
    blocks: Blocks,
    clusters: Clusters,
    events: Counter[str],
) -> Iterator[tuple[int, str]]:
    """Yield each warning or error that nearly duplicates many others, with the text they share.

    `events` counts a server's records by template, across chunks.
    """
    kinds, templates = blocks.kinds, clusters.templates
    # Each of a linter's warnings matters, but those of a failed build only hide its errors.
    notable = list(lines_of(kinds, NOTABLE))
    is_lint = 2 * len(notable) > len(kinds) - kinds.count(Kind.BLANK)
    places_matter = is_lint or {Kind.FAILURE, Kind.TEST}.isdisjoint(kinds)
    for line in notable:
        kind = kinds[line]
        text, its_template, group = texts[line], templates[line], clusters.cluster_of[line]
        if kind in (Kind.WARNING, Kind.FAILURE) and _RECORD.search(lines[first + line][:200]):
            events[its_template] += 1
            if len(events) > _LINES:
                events.clear()
            if len(group) >= FREQUENT or events[its_template] > FREQUENT:
                yield line, templates[group[0]] if kind is Kind.WARNING else its_template
        elif len(group) < FREQUENT:
            continue
        elif kind is Kind.WARNING:
            if not (places_matter and (line in blocks.partners or _PLACED.search(text))):
                yield line, templates[group[0]]
        elif kind is Kind.DETAIL:
            if _UNCHANGED.match(text) and templates[line - 1] == its_template:
                yield line, its_template
        elif line not in blocks.partners:
            yield line, without_times(text)
