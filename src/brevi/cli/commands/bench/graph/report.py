from __future__ import annotations

from pathlib import Path

import click

from brevi.cli.commands.bench.extra import require
from brevi.cli.printing import print_lines


@click.command(short_help="Turn stored results into a page.")
@click.argument("folder", metavar="DIR")
@click.option(
    "--template",
    metavar="FILE",
    help="Fill in this template. For NAME/FILE, the page is written to NAME.md and the plots to "
    "NAME. Each other NAME/PAGE.md.in makes NAME/PAGE.md.",
)
@click.option("--draft", is_flag=True, help="Take results that are not publishable, and say so.")
@click.pass_obj
def report(start: Path, folder: str, template: str | None, draft: bool) -> None:
    """Print, as Markdown, what `--results DIR` stored of the graph, output, skills and ignore
    benchmarks. An experiment without results is named as not run.

    \b
    Example:
      brevi bench graph report benchmarks/results
    """
    require("psutil")
    from brevi.bench.report import page
    from brevi.bench.report.stored import Stored

    stored = Stored(start / folder, is_draft=draft)
    if template:
        print_lines([f"Wrote {file}" for file in page.write(stored, start / template)])
    else:
        print_lines(page.digest(stored))
