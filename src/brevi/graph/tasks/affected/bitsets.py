"""Sets of files as integers, with a bit for each file. Python's sets would take far more memory."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

K = TypeVar("K", bound=Hashable)


class Numbering:
    def __init__(self, paths: list[str]) -> None:
        self.paths = paths
        self.numbers = {path: number for number, path in enumerate(paths)}

    def bits(self, paths: Iterable[str]) -> int:
        flags = bytearray(len(self.paths) // 8 + 1)
        for number in map(self.numbers.__getitem__, paths):
            flags[number >> 3] |= 1 << (number & 7)
        return unpacked(flags)

    def paths_in(self, bits: int) -> Iterator[str]:
        return map(self.paths.__getitem__, numbers_in(bits))


def packed(bits: int) -> bytes:
    """Return a form that can be stored, or be a key. Long integers' hashes often collide."""
    return bits.to_bytes((bits.bit_length() + 7) // 8, "little")


def unpacked(flags: bytes | bytearray) -> int:
    return int.from_bytes(flags, "little")


def numbers_in(bits: int) -> Iterator[int]:
    """Yield the positions of the bits that are set, lowest first."""
    digits = f"{bits:b}"
    at = len(digits)
    while (at := digits.rfind("1", 0, at)) >= 0:
        yield len(digits) - 1 - at


class Closure(dict[K, int]):
    """Maps a vertex of a graph to its own bits and those of every vertex that it leads to.

    A lookup settles all that it visits, by Tarjan's algorithm, so each edge is followed once.
    """

    def __init__(self, own: Callable[[K], int], successors: Callable[[K], Iterable[K]]) -> None:
        self._own = own
        self._successors = successors

    def __missing__(self, start: K) -> int:
        unsettled, lowest, bits = [start], {start: 0}, {start: self._own(start)}
        path = [(start, 0, iter(self._successors(start)))]
        while path:
            vertex, place, successors = path[-1]
            for other in successors:
                if other in self:
                    bits[vertex] |= self[other]
                elif other in lowest:
                    lowest[vertex] = min(lowest[vertex], lowest[other])
                else:
                    lowest[other], bits[other] = len(unsettled), self._own(other)
                    path.append((other, len(unsettled), iter(self._successors(other))))
                    unsettled.append(other)
                    break
            else:
                path.pop()
                found = bits.pop(vertex)
                if lowest[vertex] == place:
                    self.update(dict.fromkeys(unsettled[place:], found))
                    del unsettled[place:]
                if path:
                    parent = path[-1][0]
                    bits[parent] |= found
                    lowest[parent] = min(lowest[parent], lowest[vertex])
        return self[start]
