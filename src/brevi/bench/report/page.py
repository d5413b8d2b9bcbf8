"""Generates the benchmarks' pages from templates and stored results.

A template is Markdown in which a line `<!-- results: NAME -->` stands for a block or a plot.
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

_MARKER: Final = re.compile(r"<!-- results: ([\w-]+) -->")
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
    """Return the text of each page and plot by its path. A plot that has no results is None.

    The main page is named after the template's folder: docs/benchmarks/ makes docs/benchmarks.md.
    Every other NAME.md.in in that folder makes NAME.md beside it. Plots go into the folder.
    """
    template = template.resolve()
    folder = template.parent
    if not any(_MARKER.fullmatch(line.strip()) for line in _read(template)):
        raise BreviError(f"{template}: has no line such as <!-- results: accuracy -->")
    files = _fill(stored, template, folder.parent / f"{folder.name}.md")
    for other in sorted(set(folder.glob("*.md.in")) - {template}):
        files |= _fill(stored, other, other.with_suffix(""))
    return files


def _fill(stored: Stored, template: Path, page: Path) -> dict[Path, str | None]:
    """Return one page and the plots that it shows."""
    folder = template.parent
    plots: dict[Path, str | None] = {}
    lines = [_NOTICE.format(f"{folder.name}/{template.name}"), ""]
    lines += [_DRAFT, ""] if stored.is_draft else []
    for line in _read(template):
        marker = _MARKER.fullmatch(line.strip())
        if not marker:
            lines.append(line)
        elif plot := PLOTS.get(name := marker[1]):
            file = folder / f"{name}.svg"
            plots[file] = drawn = plot.draw(stored)
            link = "/".join(file.as_uri().split("/")[-1 if page.parent == folder else -2 :])
            lines += [f"![{plot.title}]({link})"] if drawn else []
        elif block := BLOCKS.get(name):
            program = "python" if block.command.endswith(".py") else "brevi bench"
            lines += block.lines(stored) or [f"Not run: `{program} {block.command}`."]
        else:
            known = ", ".join([*BLOCKS, *PLOTS])
            raise BreviError(f"{template}: no block is named {name}; they are {known}")
    return {page: "\n".join(_spaced(lines)) + "\n", **plots}


def write(stored: Stored, template: Path) -> Iterator[Path]:
    """Write the pages and plots, but only if all can be made and none replaces a user's page."""
    files = compose(stored, template)
    for page in (file for file in files if file.suffix == ".md" and file.exists()):
        if not "".join(_read(page)).startswith(_NOTICE.partition("{")[0]):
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
