from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from brevi.catalog.api import ToolCatalog
from brevi.catalog.entries import TOOL_MODES
from brevi.catalog.loaders import read_queries
from brevi.cli.answers import json_option, tell
from brevi.cli.catalog_options import (
    TOOLS_BUDGET_HELP,
    check_queries,
    path_option,
    query_options,
    semantic_options,
    tool_filters,
)
from brevi.cli.printing import print_json, warn


@click.group(short_help="Choose the tools that a query needs.")
def tools() -> None:
    """Choose the tools that a query needs.

    \b
    Example:
      echo '{"name": "get_weather"}' | brevi tools select --tools - --query 'weather in Oslo'
    """


@tools.command(short_help="Print the names of the tools to send.")
@path_option(
    "--tools",
    "source",
    metavar="FILE",
    required=True,
    help="Anthropic, OpenAI, Gemini or MCP definitions, as JSON Lines or an array.",
)
@query_options
@click.option(
    "--mode",
    metavar="|".join(TOOL_MODES),
    default="relevance",
    show_default=True,
    help="How tools are chosen.",
)
@click.option("--budget", metavar="TOKENS", type=int, help=TOOLS_BUDGET_HELP)
@tool_filters
@semantic_options
@json_option
@click.pass_obj
def select(
    folder: Path, /, turns: tuple[str, ...], queries: Path | None, as_json: bool, **options: Any
) -> None:
    """Print the names of the tools to send, in the file's order. Core and protected tools are
    always kept, and so are all for a query with no signal. A FILE of - is standard input.

    \b
    Example:
      echo '{"name": "get_weather"}' | brevi tools select --tools - --query 'weather in Oslo'
    """
    check_queries(turns, queries)
    catalog = ToolCatalog(project=folder, warn=warn, **options)
    if queries:
        for query in read_queries(queries):
            print_json({"id": query.id, "tools": [t.name for t in catalog.select(query.text)]})
    else:
        names = [tool.name for tool in catalog.select(*turns or [""])]
        tell({"tools": names}, lambda answer: answer["tools"], as_json)
