"""Runs a command with its standard output and standard error joined in one pipe.

The command stays in Brevi's process group, as it would under a shell. So it can read the terminal,
and Ctrl-C, Ctrl-Z and signals to the group reach it directly. Brevi forwards only a signal that was
sent to Brevi alone.
"""

from __future__ import annotations

import math
import os
import re
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO, BinaryIO, Final, NamedTuple

from brevi.errors import BreviError
from brevi.output.live import Relay
from brevi.output.process_tree import ProcessTree
from brevi.windows import native_path

TIMED_OUT: Final = 124
NOT_EXECUTABLE: Final = 126
NOT_FOUND: Final = 127
SIGNALLED: Final = 128

_PASSED_ON: Final = ("SIGINT", "SIGTERM", "SIGHUP")

_BUILT_INTO_CMD: Final = frozenset(
    {
        *("copy", "del", "dir", "echo", "erase", "md", "mkdir", "mklink", "move", "rd", "ren"),
        *("rename", "rmdir", "set", "type", "ver", "vol"),
    }
)
"""On Windows these commands have no program of their own."""

_READ_BYTES: Final = 1 << 20
"""This is at least a pipe's capacity, so one read after the command ends gets all its output."""
_TICK_SECONDS: Final = 0.05
_GRACE_SECONDS: Final = 2.0
"""How long the command has to exit after a signal or a timeout."""
_DRAIN_SECONDS: Final = 0.5
"""How long background processes have to finish writing after the command ends."""
_LOG_BLOCKS: Final = (64 << 20) // 512
"""The most that is saved of what they write later, in the unit of `ulimit -f`."""


class NotStartedError(Exception):
    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class Completion(NamedTuple):
    status: int
    stopped_by: str | None
    log: str | None
    """The file for the later output of a process that the command left in the background."""


def capture(
    command: Sequence[str],
    folder: Path,
    timeout: float | None,
    output: Relay,
    create_log: Callable[[], BinaryIO],
) -> Completion:
    """Run a command to its end, and give what it writes to `output`."""
    with (
        _recorded_signals() as signals,
        closing(_GroupSignalDetector()) as detector,
        _start(command, folder) as child,
    ):
        if signals:
            # These signals came before the command started, so it has not had them. Reset the
            # detector, so that they are forwarded.
            detector.was_signalled()
        supervisor = _Supervisor(child, signals, detector, output)
        try:
            return supervisor.until_ended(timeout, create_log)
        except BaseException:
            supervisor.tree.kill()
            raise


class _Supervisor:
    def __init__(
        self,
        child: subprocess.Popen[bytes],
        signals: deque[int],
        detector: _GroupSignalDetector,
        output: Relay,
    ) -> None:
        assert child.stdout is not None
        self.tree = ProcessTree(child.pid, child.stdout.fileno())
        self._child = child
        self._pipe = child.stdout
        self._signals = signals
        self._detector = detector
        self._output = output
        self._stopped_by: str | None = None
        self._hold_until = math.inf

    def until_ended(self, timeout: float | None, create_log: Callable[[], BinaryIO]) -> Completion:
        log = None
        timed_out = not self._wait(math.inf if timeout is None else timeout)
        if timed_out:
            self.tree.send(signal.SIGTERM)
            self._wait(_GRACE_SECONDS)
        self._drain()
        if timed_out:
            self.tree.kill()
            self._drain()
        elif not self._pipe.closed and os.name == "posix":
            log = _save_the_rest(self._pipe, create_log)
        self._pass_on_signals()
        code = self._child.wait()
        status = TIMED_OUT if timed_out else SIGNALLED - code if code < 0 else code
        stopped_by = "timeout" if timed_out else self._stopped_by
        return Completion(status, stopped_by, log)

    def _wait(self, seconds: float) -> bool:
        """Read until the command ends, and return whether it did so in time."""
        deadline = time.monotonic() + seconds
        while self._child.poll() is None:
            if time.monotonic() >= deadline:
                return False
            self._pass_on_signals()
            self._read()
        return True

    def _drain(self) -> None:
        deadline = time.monotonic() + _DRAIN_SECONDS
        while not self._pipe.closed:
            self._read()
            if time.monotonic() >= deadline:
                break

    def _read(self) -> None:
        try:
            if self._pipe.closed:
                with suppress(subprocess.TimeoutExpired):
                    self._child.wait(_TICK_SECONDS)
            elif _is_ready(self._pipe.fileno()):
                if data := self._pipe.read(_READ_BYTES):
                    self._output.add(data, time.monotonic())
                else:
                    self._pipe.close()
            if time.monotonic() > self._hold_until:
                # The command may be cleaning up, so it is not killed. Its output is printed now,
                # because whoever sent the signal may soon kill Brevi.
                self._output.stop_shortening()
            elif self._child.returncode is None:
                self._output.pass_on_if_due(time.monotonic())
        except BrokenPipeError:
            # Brevi's reader has gone. Closing the pipe gives the command SIGPIPE, as in a pipeline.
            self._pipe.close()

    def _pass_on_signals(self) -> None:
        while self._signals:
            number = signal.Signals(self._signals.popleft())
            self._stopped_by = number.name
            self._hold_until = min(self._hold_until, time.monotonic() + _GRACE_SECONDS)
            # A Windows console already sends the signal to each of its processes.
            if os.name == "posix":
                self.tree.send(number, group_has_it=self._detector.was_signalled())


class _GroupSignalDetector:
    """Detects whether a signal went to the whole process group, or to Brevi alone.

    It keeps an idle `cat` in the group, which such a signal kills. The command has then had the
    signal too, and must not get it again: many programs skip their cleanup on a second one.
    """

    def __init__(self) -> None:
        self._cat = self._start()

    def was_signalled(self) -> bool:
        if self._cat is None:
            return False
        assert self._cat.stdin is not None
        assert self._cat.stdout is not None
        with suppress(BrokenPipeError):
            self._cat.stdin.write(b".")
            if self._cat.stdout.read(1):
                return False
        self.close()
        self._cat = self._start()
        return True

    def close(self) -> None:
        if self._cat is not None:
            with self._cat:
                self._cat.kill()

    @staticmethod
    def _start() -> subprocess.Popen[bytes] | None:
        if os.name != "posix":
            return None
        try:
            pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
            return subprocess.Popen(["/bin/cat", "-u"], 0, stdin=pipe, stdout=pipe, stderr=nowhere)
        except OSError:
            return None


@contextmanager
def _recorded_signals() -> Iterator[deque[int]]:
    """Record signals instead of acting on them. One that is ignored, as under nohup, stays so."""
    noted: deque[int] = deque()
    previous = {}
    if threading.current_thread() is threading.main_thread():
        for number in (getattr(signal, name) for name in _PASSED_ON if hasattr(signal, name)):
            if signal.getsignal(number) not in (signal.SIG_IGN, None):
                previous[number] = signal.signal(number, lambda number, _: noted.append(number))
    try:
        yield noted
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def _start(command: Sequence[str], folder: Path) -> subprocess.Popen[bytes]:
    name = command[0]
    try:
        return subprocess.Popen(
            _windows_command(command, folder) if os.name == "nt" else command,
            bufsize=0,
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            # The command may need inherited descriptors, as for `diff <(a) <(b)` or make's job
            # server.
            close_fds=os.name != "posix",
        )
    except OSError as error:
        if isinstance(error, FileNotFoundError | NotADirectoryError) or not name:
            raise NotStartedError(f"{name}: command not found", NOT_FOUND) from error
        raise NotStartedError(f"{name}: {error.strerror}", NOT_EXECUTABLE) from error
    except ValueError as error:
        raise BreviError(f"the command cannot be run: {error}") from error


def _save_the_rest(pipe: IO[bytes], create_log: Callable[[], BinaryIO]) -> str | None:
    """Leave a reader that copies the pipe to a new log, and return the log's path.

    The reader goes on if the log is full or cannot be made, because a background process is killed
    when it writes to a pipe that has no reader.
    """
    nowhere = subprocess.DEVNULL
    copy = f"trap '' XFSZ; ulimit -f {_LOG_BLOCKS}; /bin/cat -u; exec /bin/cat >/dev/null"
    # A shell gives a background job no standard input unless it is redirected.
    command = ["/bin/sh", "-c", f"exec 3<&0; ({copy}) <&3 &"]
    log = None
    with suppress(OSError):
        log = create_log()
    with suppress(OSError), log or nullcontext(nowhere) as stdout:
        subprocess.call(
            command, stdin=pipe, stdout=stdout, stderr=nowhere, cwd="/", start_new_session=True
        )
    return log.name if log else None


def _windows_command(command: Sequence[str], folder: Path) -> Sequence[str] | str:
    name = native_path(command[0])
    program = _windows_program(name, folder)
    if program is not None or name.lower() not in _BUILT_INTO_CMD:
        return [program or name, *command[1:]]
    line = subprocess.list2cmdline(command)
    if "\n" in line:
        raise ValueError(f"{name} cannot be given a line break")
    # A caret keeps cmd from reading the next character as its own syntax.
    escaped = re.sub(r'[()%!^"<>&|]', r"^\g<0>", line)
    shell = os.path.join(os.environ["SYSTEMROOT"], "System32", "cmd.exe")
    return f'"{shell}" /d /s /c "{escaped}"'


def _windows_program(name: str, folder: Path) -> str | None:
    """Find a program by PATHEXT. Windows would try only `.exe`, but npm and mvn are `.cmd`."""
    extensions = os.environ.get("PATHEXT", ".COM;.EXE;.BAT;.CMD").lower().split(";")
    if name.lower().endswith(tuple(filter(None, extensions))):
        extensions = [""]
    for place in [""] if os.path.dirname(name) else os.get_exec_path():
        for extension in extensions:
            if os.path.isfile(program := os.path.join(folder, place, name + extension)):
                return os.path.abspath(program)
    return None


def _is_ready(pipe: int) -> bool:
    """Wait for at most a tick, and return whether a read would return at once."""
    if sys.platform == "win32":
        import _winapi
        import msvcrt

        try:
            if _winapi.PeekNamedPipe(msvcrt.get_osfhandle(pipe), 0)[0]:
                return True
        except BrokenPipeError:
            return True
        time.sleep(_TICK_SECONDS / 10)
        return False
    import select

    poll = select.poll()
    poll.register(pipe, select.POLLIN)
    return bool(poll.poll(_TICK_SECONDS * 1000))
