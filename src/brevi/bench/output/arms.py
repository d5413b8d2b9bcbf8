"""Defines the *arms*, the filters that the benchmark compares: Brevi, baselines and peers.

Each arm but the baselines is also checked against `contract`.
"""

from __future__ import annotations

import os
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Final, Literal, NamedTuple

from brevi.bench.output import contract
from brevi.bench.output.cases import Case
from brevi.bench.output.scores import Result
from brevi.bench.processes import pipe
from brevi.endpoint import Endpoint
from brevi.errors import BreviError
from brevi.output.archive import Archive
from brevi.output.decision import Trimmed, decide
from brevi.output.marks import Request

Role = Literal["baseline", "brevi", "peer"]

_TAIL_LINES: Final = 200
_PEER_SECONDS: Final = 120


class Arm(NamedTuple):
    name: str
    role: Role
    shorten: Callable[[Case], Result]


def _tail(case: Case) -> Result:
    lines = case.output.removesuffix(b"\n").rsplit(b"\n", _TAIL_LINES)
    start = len(lines[0]) + 1 if len(lines) > _TAIL_LINES else 0
    return Result(case.output[start:])


RAW: Final = Arm("raw", "baseline", lambda case: Result(case.output))
TAIL: Final = Arm("tail", "baseline", _tail)


def brevi_arm(archive: Archive, budget: int, endpoint: Endpoint | None = None) -> Arm:
    """Return `extract` if there is an endpoint, else `smart`."""
    mode = "extract" if endpoint else "smart"

    def shorten(case: Case) -> Result:
        request = Request(case.labels.command, case.labels.exit_code, budget=budget)

        def trim(data: bytes) -> Trimmed:
            return decide(data, request, archive, mode=mode, endpoint=endpoint)

        trimmed = trim(case.output)
        pair = case.output, trimmed.data
        failure = trimmed.reason if trimmed.fell_back else ""
        found = contract.breaches(*pair, budget) + contract.recall_breaches(*pair, archive.read)
        if endpoint:
            # A model may answer differently each time, so repeatability is not checked.
            return Result(trimmed.data, tuple(found), failure)
        found += contract.repetition_breaches(*pair, lambda data: trim(data).data)
        return Result(trimmed.data, tuple(filter(None, [failure, *found])))

    return Arm(mode, "brevi", shorten)


def peer_arm(command: str, folder: Path, budget: int) -> Arm:
    """Return an arm that pipes each output through a command. No shell runs the command."""
    try:
        words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise BreviError(f"--peer {command!r}: {error}") from error
    if not words:
        raise BreviError("--peer needs a command")

    def shorten(case: Case) -> Result:
        data = pipe(words, case.output, folder, _PEER_SECONDS)
        return Result(data, tuple(contract.peer_breaches(case.output, data, budget)))

    return Arm(f"`{command}`", "peer", shorten)
