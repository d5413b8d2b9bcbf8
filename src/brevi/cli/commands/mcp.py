from __future__ import annotations

import os
import signal
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Final

import click

from brevi.cli.answers import tell
from brevi.cli.exits import INTERRUPTED

if TYPE_CHECKING:
    from brevi.agents.mcp.http_server import Access

_PORT: Final = 8485


@click.command(short_help="Serve Brevi's tools to an agent, by the Model Context Protocol.")
@click.option("--http", is_flag=True, help="Listen on loopback, behind a token.")
@click.option(
    "--port",
    metavar="N",
    type=click.IntRange(0, 65535),
    help=f"For --http; 0 takes any free port.  [default: {_PORT}]",
)
@click.option("--json", "as_json", is_flag=True, help="For --http: give the address in JSON.")
@click.pass_obj
def mcp(folder: Path, /, http: bool, port: int | None, as_json: bool) -> None:
    """Serve this project's graph, shortened output, skills and ignore rules as MCP tools, on
    standard input and output, until the input closes.

    With --http it prints its address and runs until it is interrupted. Clients must send a bearer
    token: BREVI_MCP_TOKEN, or else a new one, which is printed too.

    \b
    Example:
      brevi mcp
    """
    if not http and (port is not None or as_json):
        raise click.UsageError("--port and --json need --http.")
    # An orderly exit would wait for a build, or for a read of the input. Nothing is lost without
    # one: SQLite rolls the build back, and its workers end with their pipes. But a host that has
    # replaced the streams owns the process.
    owns_process = sys.stdin is sys.__stdin__
    if owns_process:
        signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))
        signal.signal(signal.SIGTERM, lambda *_: os._exit(0))
    from brevi.agents.mcp.server import Service, serve_stdio

    service = Service(folder)
    if http:
        from brevi.agents.mcp.http_server import serve_http

        chosen = _PORT if port is None else port
        serve_http(service, chosen, lambda access: tell(access, _in_words, as_json))
    elif sys.stdin:
        serve_stdio(service)
    if owns_process:
        os._exit(0)
    service.close()


def _in_words(access: Access) -> Iterator[str]:
    yield access.url
    if access.token:
        yield f"Authorization: Bearer {access.token}"
