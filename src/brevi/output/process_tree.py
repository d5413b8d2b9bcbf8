"""Finds and signals a command and its descendants.

The command shares Brevi's process group, so the group cannot be signalled as a whole.
"""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple


class _Process(NamedTuple):
    pid: int
    parent: int
    started: str
    """The start time distinguishes it from a later process that reuses its pid."""
    writes_to_pipe: bool = False


class ProcessTree:
    def __init__(self, child: int, pipe: int) -> None:
        self._child = child
        self._pipe = f"pipe:[{os.fstat(pipe).st_ino}]"
        # Members are remembered, because an orphan can no longer be found through its parent.
        self._known: set[tuple[int, str]] = set()

    def send(self, number: int, *, group_has_it: bool = False) -> None:
        if sys.platform == "win32":
            taskkill = os.path.join(os.environ["SYSTEMROOT"], "System32", "taskkill.exe")
            command = [taskkill, "/T", "/F", "/PID", str(self._child)]
            subprocess.run(command, capture_output=True, check=False)
            return
        for pid in self._members():
            with suppress(OSError):
                if not group_has_it or (pid == self._child and os.getpgid(pid) != os.getpgrp()):
                    os.kill(pid, number)

    def kill(self) -> None:
        if sys.platform == "win32":
            self.send(signal.SIGTERM)
            return
        # Stop them first, so that none can start a new process before it is killed.
        self.send(signal.SIGSTOP)
        self.send(signal.SIGKILL)

    def _members(self) -> list[int]:
        """Return the pids, parents first, so that a script cannot go on when its child dies."""
        processes = list(self._from_proc() if os.path.isdir("/proc/self/fd") else _from_ps())
        if not processes:
            return [self._child]
        children: dict[int, list[_Process]] = {}
        for process in processes:
            children.setdefault(process.parent, []).append(process)
        members = [p for p in children.get(os.getpid(), ()) if p.pid == self._child]
        orphans = [p for p in processes if p.writes_to_pipe or (p.pid, p.started) in self._known]
        found: dict[int, str] = {}
        pending = [*reversed(orphans), *members]
        while pending:
            if (process := pending.pop()).pid not in found:
                found[process.pid] = process.started
                pending += children.get(process.pid, ())
        self._known |= found.items()
        return list(found)

    def _from_proc(self) -> Iterator[_Process]:
        for name in filter(str.isdecimal, os.listdir("/proc")):
            with suppress(OSError, IndexError), open(f"/proc/{name}/stat", "rb") as file:
                # Split after the second field, the program's name, which may contain any character.
                fields = file.read().rpartition(b")")[2].decode().split()
                streams = (_target(f"/proc/{name}/fd/{stream}") for stream in (1, 2))
                writes = int(name) != os.getpid() and self._pipe in streams
                yield _Process(int(name), int(fields[1]), fields[19], writes)


def _target(link: str) -> str:
    try:
        return os.readlink(link)
    except OSError:
        return ""


def _from_ps() -> Iterator[_Process]:
    with suppress(OSError):
        command = ["/bin/ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "lstart="]
        listing = subprocess.run(command, capture_output=True, check=False).stdout
        for line in listing.decode(errors="replace").splitlines():
            pid, parent, started = line.split(maxsplit=2)
            yield _Process(int(pid), int(parent), started)
