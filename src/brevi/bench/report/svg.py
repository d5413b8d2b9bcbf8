"""A minimal SVG writer for the plots.

The plots are compared byte for byte, and a plotting library's output changes with its version. Each
plot has a white background, so it stays visible on a dark page. Each tool gets both a shape and one
of Okabe and Ito's colours, which colour-blind readers can tell apart.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import Final, NamedTuple

_MARKS: Final = (
    ("#0072b2", "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0z"),
    ("#d55e00", "m-4-4h8v8h-8z"),
    ("#009e73", "m0-5l5 9h-10z"),
    ("#cc79a7", "m0-5.5l5.5 5.5l-5.5 5.5l-5.5-5.5z"),
    ("#000000", "m-4-4l8 8m0-8l-8 8"),
)


class Axis(NamedTuple):
    ticks: Sequence[float]
    start: float
    end: float
    """The pixels of the first and the last tick."""
    is_logarithmic: bool = False

    def place(self, value: float) -> float:
        scale = math.log if self.is_logarithmic else float
        low, high = scale(self.ticks[0]), scale(self.ticks[-1])
        return self.start + (scale(value) - low) / (high - low) * (self.end - self.start)


def picture(title: str, width: int, height: int, parts: Iterable[str]) -> str:
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" font-family="sans-serif" font-size="13">'
    )
    ground = f'<rect width="{width}" height="{height}" rx="6" fill="#fff"/>'
    return "\n".join([opening, f"<title>{escape(title)}</title>", ground, *parts, "</svg>\n"])


def label(x: float, y: float, text: str, anchor: str = "middle", *, upright: bool = False) -> str:
    turn = " rotate(-90)" if upright else ""
    place = f'transform="translate({x:.1f} {y:.1f}){turn}" text-anchor="{anchor}"'
    return f'<text {place} fill="#222">{escape(text)}</text>'


def rule(x1: float, y1: float, x2: float, y2: float) -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="#ddd"/>'


def mark(series: int, x: float, y: float, title: str) -> str:
    colour, shape = _MARKS[series % len(_MARKS)]
    paint = f'fill="{colour}" fill-opacity=".3" stroke="{colour}" stroke-width="1.5"'
    return f'<path d="M{x:.1f} {y:.1f}{shape}" {paint}><title>{escape(title)}</title></path>'


def legend(names: Iterable[tuple[int, str]], x: float, y: float) -> Iterator[str]:
    for series, name in names:
        yield mark(series, x, y, name)
        yield label(x + 11, y + 4.5, name, "start")
        x += 44 + 7 * len(name)


def scale_below(axis: Axis, top: float, bottom: float, name: str) -> Iterator[str]:
    for tick in axis.ticks:
        x = axis.place(tick)
        yield from (rule(x, top, x, bottom), label(x, bottom + 19, f"{tick:,g}"))
    yield label((axis.start + axis.end) / 2, bottom + 42, name)
