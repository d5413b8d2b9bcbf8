"""Times the MCP server from a saved edit to a fresh `callers` answer, and follows its memory.

Each edit makes one Python function call `probe(N)`, with a new N, and the answer must show that
call. A *body* edit does only that. A *signature* edit also adds a parameter. Each tool works in
its own copy of the project and gets the same edits, in turns.
"""

from __future__ import annotations

import ast
import asyncio
import json
import random
import sys
import tempfile
import textwrap
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import AsyncExitStack, suppress
from copy import deepcopy
from itertools import count
from pathlib import Path
from typing import Final, NamedTuple

import psutil
from mcp import Client

from brevi.bench import scratch
from brevi.bench.figures import Figure, table
from brevi.bench.graph.arms import Brevi, Release
from brevi.bench.graph.arms.codegraph import CodeGraph
from brevi.bench.graph.serving import server_parameters, text_of
from brevi.bench.processes import RunError
from brevi.folders import find_root

_BODY_TARGET: Final = 0.03
_SIGNATURE_TARGET: Final = 1 / 3
_MEMORY_TARGET: Final = 1.05
_USERS: Final = 100
_SIGNATURES: Final = 3
_PROBE: Final = "brevi_probe"
_MODEL_SECONDS: Final = 5
"""About how long a model takes to read an answer and write an edit."""
_PAUSE_SECONDS: Final = 0.3
"""Lets a server finish what it does after an answer, so that this delays no timed turn."""


class Function(NamedTuple):
    path: str
    text: str
    """The file before any edit."""
    node: ast.FunctionDef

    def edited(self, number: int, *, signature: bool) -> str:
        node = deepcopy(self.node)
        node.body[:0] = ast.parse(f"from {_PROBE} import {_PROBE}; {_PROBE}({number})").body
        node.decorator_list = []
        if signature:
            node.args.kwonlyargs.append(ast.arg(f"added_{number}"))
            node.args.kw_defaults.append(ast.Constant(None))
        lines = self.text.split("\n")
        indent = lines[node.lineno - 1][: node.col_offset]
        lines[node.lineno - 1 : node.end_lineno] = [textwrap.indent(ast.unparse(node), indent)]
        return "\n".join(lines)


class Timing(NamedTuple):
    """In seconds. The CPU time covers child processes, and work that follows the answer."""

    wall: Figure
    cpu: Figure

    @classmethod
    def of(cls, turns: list[tuple[float, float]]) -> Timing:
        return cls(*map(Figure.of, zip(*turns, strict=True)))


class Comparison(NamedTuple):
    edit: str
    brevi: Timing
    rival: str
    theirs: Timing | None
    target: float


class Editing(NamedTuple):
    project: str
    files: int
    comparisons: tuple[Comparison, ...]
    memory: list[int]
    """The server's resident bytes after each of a long run of edits."""


class _Server:
    def __init__(self, client: Client, root: Path) -> None:
        self._client = client
        self._root = root

    async def start(self) -> None:
        await self._callers()
        await asyncio.sleep(_PAUSE_SECONDS)
        await self._callers()
        children = psutil.Process().children()
        self.process = next(each for each in children if Path(each.cwd()) == self._root)

    async def save(self, path: str, text: str, number: int) -> float:
        """Return the seconds from the start of the save to the answer."""
        start = time.perf_counter()
        (self._root / path).write_bytes(text.encode())
        answer = await self._callers()
        elapsed = time.perf_counter() - start
        if f"{_PROBE}({number})" not in answer:
            raise RunError(f"the answer does not show the edit of {path}: {answer[:200]}")
        return elapsed

    async def turn(self, path: str, text: str, number: int) -> tuple[float, float]:
        before = sum(self.process.cpu_times()[:4])
        wall = await self.save(path, text, number)
        await asyncio.sleep(_PAUSE_SECONDS)
        return wall, sum(self.process.cpu_times()[:4]) - before

    async def ask_about(self, function: Function) -> None:
        """Ask for the function's callers, as an agent does before it changes a signature."""
        await self._client.call_tool(
            "callers", {"symbol": f"{function.path}:{function.node.lineno}"}
        )

    async def _callers(self) -> str:
        question = {"symbol": f"{_PROBE}.{_PROBE}", "limit": 1000}
        return text_of(await self._client.call_tool("callers", question))


def measure(
    source: Path,
    *,
    runs: int,
    edits: int,
    baseline: Path | None,
    peer: bool,
    asks_first: bool = False,
) -> Editing:
    """`baseline` is a Python that has another version of Brevi. The `peer` is CodeGraph."""
    source = find_root(source)
    with tempfile.TemporaryDirectory(prefix="brevi-") as temporary:
        space = Path(temporary).resolve()

        def copy(name: str) -> Path:
            root = scratch.copy(source, space / name)
            (root / f"{_PROBE}.py").write_text(f"def {_PROBE}(number):\n    pass\n")
            return root

        pythons = [sys.executable, *([str(baseline.absolute())] if baseline else [])]
        tools = [
            Brevi(Release((python, "-P", "-m", "brevi"), ""), copy(f"brevi{n}"), space / "home")
            for n, python in enumerate(pythons)
        ]
        codegraph = CodeGraph(CodeGraph.install(), copy("peer"), space / "home") if peer else None
        everyone = [*tools, *filter(None, [codegraph])]
        scratch.settle([tool.root for tool in everyone])
        for tool in everyone:
            tool.build()
        files = sum(tools[0].ask("index")["files"].values())
        bodies, signatures = _choose_functions(tools[0], 1 + runs)

        async def run() -> Editing | RunError:
            async with AsyncExitStack() as stack:
                servers = []
                for python, tool in zip(pythons, tools, strict=True):
                    parameters = server_parameters(python, tool.root, space / "home")
                    client = await stack.enter_async_context(Client(parameters))
                    servers.append(_Server(client, tool.root))
                    await servers[-1].start()
                experiment = _Experiment(servers, codegraph, asks_first=asks_first)
                try:
                    comparisons = await experiment.bodies(bodies)
                    for function, users in signatures:
                        comparisons += await experiment.signature(function, users, runs)
                    memory = await experiment.memory(bodies, signatures[0][0], edits)
                except RunError as error:  # The client would wrap it in a group.
                    return error
            return Editing(source.name, files, tuple(comparisons), memory)

        outcome = asyncio.run(run())
    if isinstance(outcome, RunError):
        raise outcome
    return outcome


class _Experiment:
    """The first server is this Brevi. The second, if there is one, is the baseline."""

    def __init__(
        self, servers: list[_Server], codegraph: CodeGraph | None, *, asks_first: bool
    ) -> None:
        self._servers = servers
        self._asks_first = asks_first
        self._codegraph = codegraph
        self._numbers = count(1)

    async def bodies(self, functions: list[Function]) -> list[Comparison]:
        """Edit each function once. The first turn only warms the tools up."""
        turns, syncs = [], []
        for function in functions:
            number = next(self._numbers)
            text = function.edited(number, signature=False)
            turns.append([await each.turn(function.path, text, number) for each in self._servers])
            if self._codegraph:
                (self._codegraph.root / function.path).write_bytes(text.encode())
                syncs.append(self._codegraph.run("sync")[:2])
        if self._codegraph:
            self._codegraph.callers(_PROBE, expected=functions[-1].path)
        edit = "A body, in another file each time"
        ours, theirs = Timing.of([turn[0] for turn in turns[1:]]), None
        if syncs:
            theirs = Timing.of(syncs[1:])
        return [
            Comparison(edit, ours, "CodeGraph's `sync`", theirs, _BODY_TARGET),
            *([_against_baseline(edit, turns[1:], 1)] if self._servers[1:] else []),
        ]

    async def signature(self, function: Function, users: int, runs: int) -> list[Comparison]:
        turns = []
        for server in self._servers if self._asks_first else ():
            await server.ask_about(function)
            await asyncio.sleep(_MODEL_SECONDS)
        for _ in range(1 + runs):
            number = next(self._numbers)
            text = function.edited(number, signature=True)
            turns.append([await each.turn(function.path, text, number) for each in self._servers])
        edit = f"The signature of `{function.node.name}`, which {users} files call"
        return [
            _against_baseline(f"{edit}: first edit", turns[:1], _SIGNATURE_TARGET),
            _against_baseline(f"{edit}: later edits", turns[1:], _SIGNATURE_TARGET),
        ]

    async def memory(self, bodies: list[Function], used: Function, edits: int) -> list[int]:
        """Edit the bodies in rotation, and at every tenth edit the signature of `used`."""
        server, sizes = self._servers[0], []
        for turn in range(1, edits + 1):
            number = next(self._numbers)
            function = bodies[turn % len(bodies)] if turn % 10 else used
            text = function.edited(number, signature=function is used)
            await server.save(function.path, text, number)
            sizes.append(server.process.memory_info().rss)
        return sizes


def _against_baseline(
    edit: str, turns: list[list[tuple[float, float]]], target: float
) -> Comparison:
    ours, *theirs = (Timing.of(list(column)) for column in zip(*turns, strict=True))
    return Comparison(edit, ours, "The baseline", next(iter(theirs), None), target)


def _choose_functions(
    brevi: Brevi, bodies: int
) -> tuple[list[Function], list[tuple[Function, int]]]:
    """Return a seeded sample of the called functions, and those with nearest to 100 users."""
    calls = map(json.loads, brevi.run("export").output.splitlines())
    uses = {(call["file"], call["target_file"], call["target_line"]) for call in calls}
    users = Counter((path, line) for _, path, line in uses if path.endswith(".py"))
    places = sorted(users)
    chosen: set[str] = set()

    def take(wanted: int) -> Iterator[tuple[Function, int]]:
        """Each is in a file of its own, so that no edit undoes another."""
        for path, line in places:
            if wanted and path not in chosen and (function := _function(brevi.root, path, line)):
                chosen.add(path)
                wanted -= 1
                yield function, users[path, line]

    places.sort(key=lambda place: abs(users[place] - _USERS))
    signatures = list(take(_SIGNATURES))
    random.Random(0).shuffle(places)
    sample = [function for function, _ in take(bodies)]
    if len(sample) < bodies:
        raise RunError(
            f"it needs {bodies + _SIGNATURES} Python files with a function that is called"
        )
    return sample, signatures


def _function(root: Path, path: str, line: int) -> Function | None:
    with suppress(SyntaxError, ValueError):
        text = (root / path).read_text("utf-8")
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.FunctionDef) and node.lineno == line:
                return Function(path, text, node)
    return None


def lines(editing: Editing) -> Iterator[str]:
    yield f"{editing.project}, {editing.files:,} files. Medians with their range, in ms."
    yield ""
    header = "Edit", "Brevi", "Its CPU", "Against", "Time", "Its CPU", "Ratio", "Of CPU", "Target"
    yield from table(header, map(_row, editing.comparisons))
    half = len(editing.memory) // 2
    first, second = max(editing.memory[:half]), max(editing.memory[half:])
    verdict = _verdict(second / first, _MEMORY_TARGET)
    yield (
        f"Memory over {len(editing.memory):,} edits: at most {first / 1e6:,.0f} MB in the first"
        f" half and {second / 1e6:,.0f} MB in the second ({verdict})."
    )


def _row(comparison: Comparison) -> list[str]:
    edit, ours, rival, theirs, target = comparison
    row = [edit, *(figure.written(0.001, 0) for figure in ours), rival]
    if theirs is None:
        return [*row, "not measured", *[""] * 4]
    wall, cpu = (a.median / max(b.median, 1e-3) for a, b in zip(ours, theirs, strict=True))
    row += [figure.written(0.001, 0) for figure in theirs]
    return [*row, f"{wall:.3f}", f"{cpu:.3f}", _verdict(wall, target)]


def _verdict(ratio: float, target: float) -> str:
    return f"at most {target:.3g}: {'met' if ratio <= target else 'missed'}"
