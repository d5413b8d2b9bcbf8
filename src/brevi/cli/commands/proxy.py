from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from brevi.catalog.api import Rewriter
from brevi.cli.catalog_options import rewriter_options
from brevi.cli.printing import print_lines, warn


@click.command(short_help="Serve a local endpoint that rewrites an agent's requests.")
@click.option("--upstream", metavar="URL", required=True, help="The provider's base URL.")
@click.option(
    "--port",
    metavar="N",
    type=click.IntRange(0, 65535),
    default=8484,
    show_default=True,
    help="0 takes any free port.",
)
@click.option(
    "--output",
    type=click.Choice(["off", "smart"]),
    help="Whether the results of shell commands are shortened.  [default: smart]",
)
@click.option("--output-budget", metavar="BYTES", type=int, help="The most that each may take.")
@rewriter_options
@click.pass_obj
def proxy(
    folder: Path,
    /,
    upstream: str,
    port: int,
    output: str | None,
    output_budget: int | None,
    **options: Any,
) -> None:
    """Pass an agent's requests on to its provider, with their skills and tools rewritten and
    the results of shell commands shortened. It listens on loopback, prints the address to give
    the agent as its base URL, and runs until it is interrupted. Each request's path is added to
    URL.

    \b
    Example:
      brevi proxy --upstream https://api.anthropic.com --port 0
    """
    from brevi.agents.proxy import serve
    from brevi.agents.results import ResultShortener, chained

    shortener = ResultShortener(folder, mode=output, budget=output_budget, warn=warn)
    serve(
        upstream,
        port,
        chained(shortener, Rewriter(folder, warn=warn, **options)),
        listen=shortener.note_calls,
        on_ready=lambda address: print_lines([address]),
        warn=warn,
    )
