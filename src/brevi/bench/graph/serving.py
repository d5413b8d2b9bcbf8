"""Times each question through the command line, the MCP server and the library."""

from __future__ import annotations

import asyncio
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Final

import msgspec
from mcp import Client, StdioServerParameters, types

from brevi.bench import scratch
from brevi.bench.figures import Figure, table
from brevi.bench.graph import startup
from brevi.bench.graph.arms import Brevi
from brevi.bench.graph.arms.tool import environment_without
from brevi.bench.graph.edits import Edit
from brevi.bench.graph.questions import Question, choose_questions
from brevi.bench.processes import Run, RunError
from brevi.errors import BreviError
from brevi.folders import find_root
from brevi.graph.api import Graph

_BUILDS: Final = 3
_PATIENCE_SECONDS: Final = 3
"""A question is not repeated once its repeats have taken this long. A build has ten times this."""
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


class Timing(msgspec.Struct):
    """Times are in seconds. A figure is None where the question cannot be asked in that way."""

    question: str
    about: str = ""
    first: float | None = None
    """The command's first run, which may store working data for the later ones."""
    memory: int = 0
    """The peak bytes of that run."""
    command: Figure | None = None
    library: Figure | None = None
    first_served: float | None = None
    server: Figure | None = None
    refusal: str = ""
    """Why the command gave no answer."""


class Serving(msgspec.Struct, frozen=True, tag=True):
    project: str
    files: int
    file: str
    cold_build: Figure
    build_memory: int
    timings: list[Timing]


Row = Serving | startup.Started


def measure(source: Path, *, runs: int, symbol: str | None = None) -> Serving:
    """Ask each question in a copy of `source`."""
    source = find_root(source)
    with tempfile.TemporaryDirectory(prefix="brevi-") as temporary:
        space = Path(temporary).resolve()
        home = space / "home"
        brevi, second = (
            Brevi(Brevi.install(), scratch.copy(source, space / name), home)
            for name in ("project", "second")
        )
        scratch.settle([brevi.root, second.root])
        builds = [brevi.build() for _ in _turns(_BUILDS, 10 * _PATIENCE_SECONDS)]
        copies = Figure.of(_first_index(second).wall for _ in _turns(_BUILDS))
        file, questions = choose_questions(brevi, symbol)
        Edit(file, 0).apply(brevi.root)  # This is the change for `review`.
        scratch.settle([])
        files = sum(brevi.ask("index")["files"].values())
        # The server comes last, because it works on the index while it is idle.
        asked = [(question, *_time(brevi, question, runs)) for question in questions]
        if failure := asyncio.run(_serve(brevi.root, home, asked, runs)):
            raise RunError(failure)
    timings = [*(timing for _, timing, _ in asked), Timing(_SECOND_CHECKOUT, command=copies)]
    walls = Figure.of(build.wall for build in builds)
    return Serving(source.name, files, file, walls, max(b.memory for b in builds), timings)


def lines(rows: Sequence[Row]) -> Iterator[str]:
    for serving in (row for row in rows if isinstance(row, Serving)):
        yield (
            f"**{serving.project}** has {serving.files:,} files. A cold build takes "
            f"{serving.cold_build.written(1, 2)} s and {serving.build_memory / 1e6:,.0f} MB. "
            f"The file is `{serving.file}`."
        )
        yield ""
        yield from table(
            (
                *("Question", "Symbol", "First command, ms", "Its memory, MB", "Command, ms"),
                *("Library, ms", "First served, ms", "Server, ms"),
                *("Command / cold build", "Server / command"),
            ),
            (_cells(serving, timing) for timing in serving.timings if not timing.refusal),
        )
        for timing in serving.timings:
            if timing.refusal:
                yield from (f"`{timing.question}` was not timed: {timing.refusal}", "")
    yield from startup.lines([row for row in rows if isinstance(row, startup.Started)])


def _cells(serving: Serving, timing: Timing) -> list[str]:
    def ratio(part: Figure | None, whole: Figure | None, targets: dict[str, float]) -> str:
        if not (part and whole):
            return ""
        share, most = part.median / whole.median, targets.get(timing.question)
        if most is None or serving.files < _LEAST_FILES:
            return f"{share:.3f}"
        return f"{share:.3f}, at most {most}: {'met' if share <= most else '**missed**'}"

    def milliseconds(taken: Figure | float | None) -> str:
        seconds = taken.median if isinstance(taken, Figure) else taken
        return f"{1000 * seconds:,.0f}" if seconds else ""

    return [
        *(timing.question, timing.about, milliseconds(timing.first)),
        f"{timing.memory / 1e6:,.0f}" if timing.memory else "",
        *map(milliseconds, (timing.command, timing.library, timing.first_served, timing.server)),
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


def _turns(most: int, seconds: float = _PATIENCE_SECONDS) -> Iterator[int]:
    """Count up to `most` turns, but start none after `seconds`."""
    deadline = time.perf_counter() + seconds
    return takewhile(lambda _: time.perf_counter() < deadline, range(most))


def _first_index(brevi: Brevi) -> Run:
    shutil.rmtree(brevi.root / brevi.index_folder, ignore_errors=True)
    return brevi.run("index")


def _time(brevi: Brevi, question: Question, runs: int) -> tuple[Timing, str]:
    """Time the command and the library. Also return what the command prints."""
    timing, graph = Timing(question.name, question.about), Graph(brevi.root)
    # An answer may be that there is nothing, such as no route.
    command = partial(brevi.run, *question.words(), successes=(0, 1))

    def ask() -> float:
        start = time.perf_counter()
        question.ask(graph)
        return time.perf_counter() - start

    try:
        first = command()
        timing.command = Figure.of(command().wall for _ in _turns(runs))
        # The library saves only the start-up, which a slow question would not show.
        if timing.command.median < 2 * _PATIENCE_SECONDS:
            timing.library = Figure.of(ask() for _ in _turns(runs))
    except BreviError as error:
        timing.refusal = str(error).replace(str(brevi.root), ".")
        return timing, ""
    timing.first, timing.memory = first.wall, first.memory
    return timing, first.output


async def _serve(
    root: Path, home: Path, asked: list[tuple[Question, Timing, str]], runs: int
) -> str:
    """Add the server's times. A failure is returned, because the client would wrap an error."""
    async with Client(server_parameters(sys.executable, root, home)) as client:

        async def ask(question: Question) -> tuple[float, types.CallToolResult]:
            start = time.perf_counter()
            result = await client.call_tool(question.tool or question.name, question.arguments)
            return time.perf_counter() - start, result

        await client.call_tool("search", {"text": "main"})  # This waits for the first scan.
        for question, timing, printed in asked:
            if question.tool is None or timing.refusal:
                continue
            timing.first_served, result = await ask(question)
            if result.is_error:
                return f"{question.name}: the server failed: {text_of(result)}"
            if question.name == "callers" and _calls(text_of(result)) != _calls(printed):
                return "callers: the server and the command disagree"
            timing.server = Figure.of([(await ask(question))[0] for _ in _turns(runs)])
    return ""


def _calls(answer: str) -> list[str]:
    """The heading, and each call's place. The closing hints name flags or arguments."""
    heading, *rest = answer.splitlines()
    return [heading, *(line.partition("  ")[0] for line in rest if "  [" in line)]
