"""A warm answer of the MCP server against the same answer from the command line, in turns."""

from __future__ import annotations

import asyncio
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Final, NamedTuple

from mcp import Client, StdioServerParameters, types

from brevi.bench import scratch
from brevi.bench.figures import Figure, table
from brevi.bench.graph.arms import Brevi
from brevi.bench.graph.arms.tool import environment_without
from brevi.bench.graph.subjects import choose_subjects
from brevi.bench.processes import RunError
from brevi.folders import find_root

TARGET: Final = 0.1


class Serving(NamedTuple):
    """Times are in seconds."""

    project: str
    files: int
    symbol: str
    server: Figure
    command: Figure
    ratio: float
    """Of the medians."""


def measure(source: Path, *, runs: int, symbol: str | None = None) -> Serving:
    """Ask for the callers of `symbol`, by default the most called one, in a copy of `source`."""
    source = find_root(source)
    with tempfile.TemporaryDirectory(prefix="brevi-") as temporary:
        root = scratch.copy(source, Path(temporary).resolve() / "project")
        scratch.settle([root])
        home = Path(temporary, "home")
        brevi = Brevi(Brevi.install(), root, home)
        files = sum(brevi.ask("index")["files"].values())
        symbol = symbol or choose_subjects(brevi).symbol
        turns = asyncio.run(_take_turns(brevi, home, symbol, runs))
    if isinstance(turns, RunError):
        raise turns
    server, command = map(Figure.of, zip(*turns, strict=True))
    return Serving(source.name, files, symbol, server, command, server.median / command.median)


def lines(serving: Serving) -> Iterator[str]:
    verdict = f"under {TARGET}: {'met' if serving.ratio < TARGET else 'missed'}"
    times = (figure.written(0.001, 1) for figure in (serving.server, serving.command))
    yield from table(
        ("Project", "Files", "Callers of", "Server, ms", "Command, ms", "Ratio", "Target"),
        [
            (
                *(serving.project, f"{serving.files:,}", serving.symbol),
                *(*times, f"{serving.ratio:.3f}", verdict),
            )
        ],
    )


def server_parameters(python: str, root: Path, home: Path) -> StdioServerParameters:
    environment = environment_without("BREVI_", "GIT_", "PYTHONDONTWRITEBYTECODE")
    return StdioServerParameters(
        command=python,
        args=["-P", "-m", "brevi", "mcp"],
        cwd=root,
        env=environment | {"BREVI_HOME": str(home)},
    )


def text_of(result: types.CallToolResult) -> str:
    return "".join(block.text for block in result.content if isinstance(block, types.TextContent))


async def _take_turns(
    brevi: Brevi, home: Path, symbol: str, runs: int
) -> list[tuple[float, float]] | RunError:
    """A failure is returned, for the client would wrap one that is raised in a group."""
    turns = []
    async with Client(server_parameters(sys.executable, brevi.root, home)) as client:
        for _ in range(1 + runs):
            start = time.perf_counter()
            result = await client.call_tool("callers", {"symbol": symbol})
            served = time.perf_counter() - start
            try:
                printed = brevi.run("callers", symbol)
            except RunError as error:
                return error
            if result.is_error or _calls(text_of(result)) != _calls(printed.output):
                return RunError(f"the server and the command disagree on the callers of {symbol}")
            turns.append((served, printed.wall))
    return turns[1:]


def _calls(answer: str) -> list[str]:
    """The heading, and each call's place. The closing hints name flags or arguments."""
    heading, *rest = answer.splitlines()
    return [heading, *(line.partition("  ")[0] for line in rest if "  [" in line)]
