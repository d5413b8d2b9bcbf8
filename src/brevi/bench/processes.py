"""Runs a program, and measures the time and memory of all the processes that it starts."""

from __future__ import annotations

import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Final, NamedTuple

import psutil

from brevi.errors import BreviError

_SAMPLE_SECONDS: Final = 0.05
_SAMPLES_PER_SEARCH: Final = 5
"""Finding children reads the system's whole process table, so it is done less often."""
_TIMEOUT_SECONDS: Final = 3600


class RunError(BreviError):
    """A program did not start, failed, or gave a wrong answer."""


class Run(NamedTuple):
    wall: float
    cpu: float
    """User and system seconds of the whole tree."""
    memory: int
    """The peak of the tree's summed resident bytes. A shared page counts for each process."""
    output: str
    main_cpu: float = 0
    """The part of `cpu` that the first process took, as of the last sample."""


def run(
    command: Sequence[str],
    folder: Path,
    environment: Mapping[str, str],
    *,
    stdin: IO[bytes] | None = None,
    successes: Container[int] = (0,),
) -> Run:
    """Run a command to completion, and then kill any child processes that it left behind."""
    # Use files, not pipes, so no reader competes for a core and no daemon can hold one open.
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        cpu_before, start = _reaped_cpu(), time.perf_counter()
        try:
            process = subprocess.Popen(
                command,
                cwd=folder,
                env=environment,
                stdin=stdin or subprocess.DEVNULL,
                stdout=out,
                stderr=err,
            )
        except OSError as error:
            raise RunError(f"{command[0]}: {error.strerror}") from error
        with process, _Tree(process.pid) as tree:
            code = process.wait()
            wall = time.perf_counter() - start
        _check(0 if code in successes else code, out, err)
        # The system's count is exact, but misses any process that its parent did not wait for.
        cpu = max(_reaped_cpu() - cpu_before, sum(tree.cpu.values()))
        return Run(wall, cpu, tree.peak_memory, _text(out), tree.cpu.get(tree.root, 0))


def pipe(command: Sequence[str], data: bytes, folder: Path, timeout: float) -> bytes:
    """Run a command with `data` on its standard input, and return its output."""
    with (
        tempfile.TemporaryFile() as source,
        tempfile.TemporaryFile() as out,
        tempfile.TemporaryFile() as err,
    ):
        source.write(data)
        source.seek(0)
        try:
            process = subprocess.Popen(command, cwd=folder, stdin=source, stdout=out, stderr=err)
            with process, _Tree(process.pid):
                code = process.wait(timeout)
        except OSError as error:
            raise RunError(f"{command[0]}: {error.strerror}") from error
        except subprocess.TimeoutExpired:
            raise RunError(f"no result within {timeout:g} s") from None
        _check(code, out, err)
        out.seek(0)
        return out.read()


def _check(code: int, out: IO[bytes], err: IO[bytes]) -> None:
    if code:
        last_line = (_text(err).strip() or _text(out).strip()).rpartition("\n")[2]
        raise RunError(f"exit status {code}: {last_line or 'no message'}")


class _Tree:
    """A process and its descendants, sampled by a thread while the block runs."""

    def __init__(self, pid: int) -> None:
        self.peak_memory = 0
        self.cpu: dict[psutil.Process, float] = {}
        self.root = psutil.Process(pid)
        self._alive = {self.root}
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> _Tree:
        self._thread.start()
        return self

    def __exit__(self, *_error: object) -> None:
        self._done.set()
        self._thread.join()
        self._kill()

    def _watch(self) -> None:
        deadline = time.monotonic() + _TIMEOUT_SECONDS
        samples = 0
        while not self._done.wait(_SAMPLE_SECONDS):
            samples += 1
            if samples % _SAMPLES_PER_SEARCH == 0:
                with suppress(psutil.Error):
                    self._alive.update(self.root.children(recursive=True))
            self._sample()
            if time.monotonic() > deadline:
                self._kill()

    def _sample(self) -> None:
        memory = 0
        for process in tuple(self._alive):
            try:
                times = process.cpu_times()
                self.cpu[process] = times.user + times.system
                memory += process.memory_info().rss
            except psutil.Error:
                self._alive.remove(process)
        self.peak_memory = max(self.peak_memory, memory)

    def _kill(self) -> None:
        for process in self._alive:
            # psutil refuses if the id has since passed to another process.
            with suppress(psutil.Error):
                process.kill()
                # Wait for it to die, or it would hold its files and slow the next run.
                while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                    time.sleep(_SAMPLE_SECONDS)


def _reaped_cpu() -> float:
    """The CPU seconds of all descendants that have been waited for. Windows keeps no such sum."""
    if sys.platform == "win32":
        return 0.0
    import resource

    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read().decode("utf-8", "replace")
