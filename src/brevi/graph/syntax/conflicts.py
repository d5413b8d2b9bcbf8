"""Removes the markers of merge conflicts."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from brevi.graph.syntax.lexicon import SPACES

_MARKER = re.compile(rb"^(?:<{7}|\|{7}|={7}|>{7})(?: .*)?$", re.MULTILINE)


class Unconflicted(NamedTuple):
    """Two versions of a source without its markers, and the offset of each conflict."""

    both_sides: bytes
    our_side: bytes
    places: list[int]


def remove_markers(source: bytes) -> Unconflicted:
    """Blank the markers and the common ancestor's lines."""
    both, ours = bytearray(source), bytearray(source)
    places = []
    for markers in _conflicts(source):
        places.append(markers[0].start())
        for marker, following in zip(markers, [*markers[1:], markers[-1]], strict=True):
            start, kind = marker.start(), marker[0][:1]
            for text, dropped in ((both, b"|"), (ours, b"|=")):
                end = following.end() if kind in dropped else marker.end()
                text[start:end] = source[start:end].translate(SPACES)
    return Unconflicted(bytes(both), bytes(ours), places)


def _conflicts(source: bytes) -> Iterator[list[re.Match[bytes]]]:
    markers: list[re.Match[bytes]] = []
    for marker in _MARKER.finditer(source):
        if marker[0].startswith(b"<"):
            markers = [marker]
        elif markers:
            markers.append(marker)
            if marker[0].startswith(b">"):
                yield markers
                markers = []
