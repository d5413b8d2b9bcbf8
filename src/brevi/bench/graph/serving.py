"""Times each question through the command line, the MCP server and the library, in turns."""

from __future__ import annotations

import asyncio
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Final, NamedTuple

import msgspec
from mcp import Client, StdioServerParameters, types

from brevi.bench import scratch
from brevi.bench.figures import Figure, table
from brevi.bench.graph.arms import Brevi
from brevi.bench.graph.arms.tool import environment_without
from brevi.bench.graph.edits import Edit
from brevi.bench.graph.subjects import choose_subjects
from brevi.bench.processes import RunError
from brevi.errors import BreviError
from brevi.folders import find_root
from brevi.graph.api import Graph

_BUILDS: Final = 3
_SECOND_CHECKOUT: Final = "index of a second checkout"

_COMMAND_TARGETS: Final = {
    **dict.fromkeys(("context", "map", "impact", "affected", "refs", "routes", "rename"), 0.06),
    **dict.fromkeys(("review", "unused", _SECOND_CHECKOUT), 0.2),
}
"""The most that a command may take, as a share of a cold build."""
_SERVER_TARGETS: Final = {
    **dict.fromkeys(("context", "map", "impact", "affected", "routes", "review"), 0.3),
    **dict.fromkeys(("callers", "refs"), 0.1),
}
"""The most that the server may take, as a share of the command."""
_LEAST_FILES: Final = 3000
"""The targets hold from this size. In a small project, starting Python takes most of the time."""


class Timing(msgspec.Struct, frozen=True):
    """Times are in seconds. A figure is None where the question cannot be asked in that way."""

    question: str
    first: float | None = None
    """The command's first run, which may store working data for the later ones."""
    command: Figure | None = None
    server: Figure | None = None
    library: Figure | None = None
    refusal: str = ""
    """Why the command gave no answer."""


class Serving(msgspec.Struct, frozen=True):
    project: str
    files: int
    symbol: str
    file: str
    cold_build: Figure
    timings: list[Timing]


class _Question(NamedTuple):
    name: str
    arguments: dict[str, Any]
    """The command and the method take the values in order, and the tool takes them by name."""
    limit: int | None = None
    """The default of the command and the tool. The library has none."""
    tool: str | None = ""
    """The tool's name if it has another, or None if there is no tool."""

    def words(self) -> list[str]:
        values = self.arguments.values()
        return [self.name, *(each[0] if isinstance(each, list) else each for each in values)]

    def ask(self, graph: Graph) -> None:
        options = {"limit": self.limit} if self.limit else {}
        getattr(graph, self.name)(*self.arguments.values(), **options)


def _questions(symbol: str, file: str, caller: str) -> list[_Question]:
    about = {"symbol": symbol}
    return [
        _Question("status", {}, tool=None),
        _Question("search", {"text": symbol}, 20),
        _Question("show", about, 120),
        _Question("outline", {"path": file}, 200),
        _Question("callers", about, 50),
        _Question("callees", about, 50),
        _Question("refs", about, 100),
        _Question("impact", about, 50),
        _Question("path", {"start": caller, "end": symbol}),
        _Question("routes", {}, 200),
        _Question("context", {"task": f"{symbol} gives a wrong result for empty input"}),
        _Question("map", {}, tool="outline"),
        _Question("affected", {"files": [file]}),
        _Question("review", {}, 100),
        _Question("unused", {}, 100, tool=None),
        _Question("rename", {**about, "name": f"{symbol}Renamed"}, 100, tool=None),
    ]


def measure(source: Path, *, runs: int, symbol: str | None = None) -> Serving:
    """Ask about `symbol`, by default the most called one, in a copy of `source`."""
    source = find_root(source)
    with tempfile.TemporaryDirectory(prefix="brevi-") as temporary:
        space = Path(temporary).resolve()
        home = space / "home"
        brevi, second = (
            Brevi(Brevi.install(), scratch.copy(source, space / name), home)
            for name in ("project", "second")
        )
        scratch.settle([brevi.root, second.root])
        builds = [brevi.build().wall for _ in range(1 + min(runs, _BUILDS))][1:]
        copies = [_first_index(second) for _ in builds]
        subjects = choose_subjects(brevi)
        symbol, file = symbol or subjects.symbol, subjects.edited_file
        Edit(file, 0).apply(brevi.root)  # This is the change for `review`.
        scratch.settle([])
        files = sum(brevi.ask("index")["files"].values())
        callers = [call["file"] for call in brevi.ask("callers", symbol)["calls"]]
        questions = _questions(symbol, file, callers[0] if callers else file)
        timings = asyncio.run(_time_all(brevi, home, questions, runs))
    if isinstance(timings, RunError):
        raise timings
    timings.append(Timing(_SECOND_CHECKOUT, command=Figure.of(copies)))
    return Serving(source.name, files, symbol, file, Figure.of(builds), timings)


def lines(servings: Sequence[Serving]) -> Iterator[str]:
    for serving in servings:
        yield (
            f"**{serving.project}** has {serving.files:,} files, and a cold build takes "
            f"{serving.cold_build.written(1, 2)} s. The questions are about `{serving.symbol}` and "
            f"`{serving.file}`."
        )
        yield ""
        yield from table(
            (
                *("Question", "First command, ms", "Command, ms", "Server, ms", "Library, ms"),
                *("Command / cold build", "Server / command"),
            ),
            (_cells(serving, timing) for timing in serving.timings if not timing.refusal),
        )
        for timing in serving.timings:
            if timing.refusal:
                yield from (f"`{timing.question}` was not timed: {timing.refusal}", "")


def _cells(serving: Serving, timing: Timing) -> list[str]:
    def ratio(part: Figure | None, whole: Figure | None, targets: dict[str, float]) -> str:
        if not (part and whole):
            return ""
        share, most = part.median / whole.median, targets.get(timing.question)
        if most is None or serving.files < _LEAST_FILES:
            return f"{share:.3f}"
        return f"{share:.3f}, at most {most}: {'met' if share <= most else '**missed**'}"

    figures = timing.command, timing.server, timing.library
    return [
        timing.question,
        f"{timing.first * 1000:,.0f}" if timing.first else "",
        *(figure.written(0.001, 0) if figure else "" for figure in figures),
        ratio(timing.command, serving.cold_build, _COMMAND_TARGETS),
        ratio(timing.server, timing.command, _SERVER_TARGETS),
    ]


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


def _first_index(brevi: Brevi) -> float:
    shutil.rmtree(brevi.root / brevi.index_folder, ignore_errors=True)
    return brevi.run("index").wall


async def _time_all(
    brevi: Brevi, home: Path, questions: list[_Question], runs: int
) -> list[Timing] | RunError:
    """A failure is returned, because the client would wrap one that is raised in a group."""
    timings = []
    async with Client(server_parameters(sys.executable, brevi.root, home)) as client:
        for question in questions:
            try:
                timings.append(await _time(brevi, client, question, runs))
            except BreviError as error:
                return RunError(f"{question.name}: {error}")
    return timings


async def _time(brevi: Brevi, client: Client, question: _Question, runs: int) -> Timing:
    try:
        first = brevi.run(*question.words())
    except RunError as error:
        return Timing(question.name, refusal=str(error).replace(str(brevi.root), "."))
    graph = Graph(brevi.root)
    commands, servers, libraries = [], [], []
    for _ in range(1 + runs):
        commands.append(brevi.run(*question.words()).wall)
        start = time.perf_counter()
        question.ask(graph)
        libraries.append(time.perf_counter() - start)
        if question.tool is not None:
            start = time.perf_counter()
            result = await client.call_tool(question.tool or question.name, question.arguments)
            servers.append(time.perf_counter() - start)
            _check(question, result, first.output)
    command, library = Figure.of(commands[1:]), Figure.of(libraries[1:])
    server = Figure.of(servers[1:]) if servers else None
    return Timing(question.name, first.wall, command, server, library)


def _check(question: _Question, served: types.CallToolResult, printed: str) -> None:
    if served.is_error:
        raise RunError(f"the server failed: {text_of(served)}")
    if question.name == "callers" and _calls(text_of(served)) != _calls(printed):
        raise RunError("the server and the command disagree")


def _calls(answer: str) -> list[str]:
    """The heading, and each call's place. The closing hints name flags or arguments."""
    heading, *rest = answer.splitlines()
    return [heading, *(line.partition("  ")[0] for line in rest if "  [" in line)]
