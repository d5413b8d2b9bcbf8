"""The page: a template's prose, with a generated block in place of each marker.

A marker is a line of its own. `<!-- results: NAME -->` stands for a block, and
`<!-- method: NAME -->` for the file NAME.txt beside the template.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Final

from brevi.atomic import replace_file
from brevi.bench.report.blocks import BLOCKS, PLOTS
from brevi.bench.report.stored import Stored
from brevi.errors import BreviError

_MARKER: Final = re.compile(r"<!-- (results|method): ([\w-]+) -->")
_NOTICE: Final = "<!-- Made by `brevi bench graph report` from {}. Edit that, not this. -->"
_DRAFT: Final = "**Draft.** This page may hold results that are not publishable. Do not quote it."


def digest(stored: Stored) -> list[str]:
    """The blocks that have results, with no prose and no plots."""
    lines, absent = [], []
    for name, block in BLOCKS.items():
        if found := block.lines(stored):
            lines += [f"## {block.title}", "", *found, ""]
        else:
            absent.append(name)
    if not lines:
        raise BreviError(f"{stored.folder}: has no results; `--results DIR` stores a benchmark's")
    rest = [f"Not run: {', '.join(absent)}."] if absent else []
    return _spaced([*([_DRAFT, ""] if stored.is_draft else []), *lines, *rest])


def compose(stored: Stored, template: Path) -> dict[Path, str | None]:
    """The text of the page and of each plot, or None for a plot that has no results.

    The page is named after the template's folder: docs/benchmarks/ makes docs/benchmarks.md.
    """
    folder = template.resolve().parent
    files: dict[Path, str | None] = {}
    lines = [_NOTICE.format(f"{folder.name}/{template.name}"), ""]
    lines += [_DRAFT, ""] if stored.is_draft else []
    prose, link = _read(template), folder.as_uri().rpartition("/")[2]
    for line in prose:
        marker = _MARKER.fullmatch(line.strip())
        if not marker:
            lines.append(line)
        elif marker[1] == "method":
            lines += _read(folder / f"{marker[2]}.txt")
        elif plot := PLOTS.get(name := marker[2]):
            files[folder / f"{name}.svg"] = drawn = plot.draw(stored)
            lines += [f"![{plot.title}]({link}/{name}.svg)"] if drawn else []
        elif block := BLOCKS.get(name):
            lines += block.lines(stored) or [f"Not run: `brevi bench {block.command}`."]
        else:
            known = ", ".join([*BLOCKS, *PLOTS])
            raise BreviError(f"{template}: no block is named {name}; they are {known}")
    if not any(_MARKER.fullmatch(line.strip()) for line in prose):
        raise BreviError(f"{template}: has no line such as <!-- results: accuracy -->")
    return {folder.parent / f"{folder.name}.md": "\n".join(_spaced(lines)) + "\n", **files}


def write(stored: Stored, template: Path) -> Iterator[Path]:
    """Nothing is written unless all can be made, and no page is replaced that was not made here."""
    files = compose(stored, template)
    page = next(iter(files))
    if page.exists() and not "".join(_read(page)).startswith(_NOTICE.partition("{")[0]):
        raise BreviError(f"{page}: was not made by this command; move it away first")
    for file, text in files.items():
        try:
            if text is None:
                file.unlink(missing_ok=True)
                continue
            replace_file(file, text.encode())
        except OSError as error:
            raise BreviError(f"{file}: {error.strerror}") from error
        yield file


def _read(file: Path) -> list[str]:
    try:
        data = file.read_bytes()
        is_wide = data[:2] in (b"\xff\xfe", b"\xfe\xff")
        return data.decode("utf-16" if is_wide else "utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise BreviError(f"{file}: {getattr(error, 'strerror', None) or error}") from error


def _spaced(lines: list[str]) -> list[str]:
    """With no two blank lines together."""
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n").split("\n")
