"""Times the commands that need no index, such as `trim`, against the start of Python itself."""

from __future__ import annotations

import json
import random
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import Final

import msgspec

from brevi.bench.figures import Figure, table
from brevi.bench.graph.arms import Brevi
from brevi.bench.graph.arms.tool import environment_without
from brevi.bench.processes import run
from brevi.output.archive import id_of

_SMALL, _LARGE = 20_000, 10_000_000
_SHORT_RUNS_PER_RUN: Final = 4
_TARGETS: Final = {_SMALL: 5, _LARGE: 70}
"""The most that `trim` may take for each size, in starts of Python."""


class Started(msgspec.Struct, frozen=True, tag=True):
    """Times are in seconds. Python and the command were run in turns."""

    name: str
    command: Figure
    python: Figure
    target: int | None


def measure(runs: int) -> list[Started]:
    tests = _log(_test_line, _SMALL)
    trim = ["trim", "--exit-code", "1"]
    cases = [
        ("`trim` of a test run of 20 KB", trim, tests),
        ("`trim` of a test run of 10 MB", trim, _log(_test_line, _LARGE)),
        ("`trim` of a server's log of 10 MB", trim, _log(_server_line, _LARGE)),
        ("`hook` on a short output", ["hook", "claude"], _event("done\n")),
        ("`hook` on the test run of 20 KB", ["hook", "claude"], _event(tests.decode())),
        ("`recall` of ten of its lines", ["recall", id_of(tests), "--lines", "1-10"], b""),
        ("`run -- git --version`", ["run", "--", "git", "--version"], b""),
    ]
    rows = []
    with tempfile.TemporaryDirectory(prefix="brevi-") as temporary:
        space = Path(temporary).resolve()
        brevi = Brevi(Brevi.install(), space, space / "home")
        python = partial(run, [sys.executable, "-c", "pass"], space, environment_without())
        for name, words, data in cases:
            (space / "input").write_bytes(data)
            turns = []
            for _ in range(1 + runs * (1 if len(data) >= _LARGE else _SHORT_RUNS_PER_RUN)):
                with (space / "input").open("rb") as stdin:
                    turns.append((brevi.run(*words, stdin=stdin).wall, python().wall))
            command, start = map(Figure.of, zip(*turns[1:], strict=True))
            target = _TARGETS[len(data)] if words is trim else None
            rows.append(Started(name, command, start, target))
    return rows


def lines(rows: Sequence[Started]) -> Iterator[str]:
    def cells(row: Started) -> list[str]:
        ratio = row.command.median / row.python.median
        verdict = "met" if ratio <= (row.target or 0) else "**missed**"
        times = (figure.written(0.001, 0) for figure in (row.command, row.python))
        target = f", at most {row.target}: {verdict}" if row.target else ""
        return [row.name, *times, f"{ratio:.1f}{target}"]

    return table(("Command", "Time, ms", "`python -c pass`, ms", "Ratio"), map(cells, rows))


def _log(line: Callable[[int, random.Random], str], size: int) -> bytes:
    data, chance = bytearray(), random.Random(size)
    for number in count():
        data += f"{line(number, chance)}\n".encode()
        if len(data) >= size:
            break
    return bytes(data[:size])


def _test_line(number: int, chance: random.Random) -> str:
    name = f"tests/test_{chance.choice(('cart', 'till', 'tax'))}.py::test_total_{number}"
    if number % 10_000 == 100:
        return f"{name} FAILED\nE       assert {number} == {chance.randrange(1000)}"
    return f"{name} PASSED [{number % 100:3}%]"


def _server_line(number: int, chance: random.Random) -> str:
    time = f"2024-03-01 {number // 3600 % 24:02}:{number // 60 % 60:02}:{number % 60:02}"
    if number % 5000 == 100:
        return f"{time} ERROR no reply from shard {chance.randrange(16)}"
    path = f"/api/{chance.choice(('users', 'orders', 'items'))}/{chance.randrange(100_000)}"
    took, request = chance.randrange(400), chance.getrandbits(48)
    return f"{time} INFO GET {path} status=200 took {took}ms request={request:012x}"


def _event(output: str) -> bytes:
    event = {
        "hook_event_name": "PostToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": "pytest -v"},
        "tool_response": {"stdout": output, "stderr": "", "interrupted": False},
    }
    return json.dumps(event).encode()
