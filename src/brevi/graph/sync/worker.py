"""The main loop of a worker process: calls come in on one pipe, and results go out on another."""

from __future__ import annotations

import gc
import importlib
import os
import pickle
import signal
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, BinaryIO, Final, NoReturn

_PR_SET_PDEATHSIG: Final = 1


def serve(modules: list[str]) -> NoReturn:
    """Import `modules`, say so, then answer calls until the parent closes a pipe or dies."""
    # Ctrl-C reaches the whole process group. Only the parent acts on it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _die_with_parent()
    # Between batches the collector would only scan what the resolver means to keep.
    gc.disable()
    calls: SimpleQueue[Any] = SimpleQueue()
    # Read through a copy: on Windows, loading a library waits for any read of standard input.
    pipe = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    # A stray print must not land among the results.
    results = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def reply(result: object, error: Exception | None) -> None:
        pickle.dump((result, error), results, pickle.HIGHEST_PROTOCOL)
        results.flush()

    try:
        try:
            for module in modules:
                importlib.import_module(module)
        except Exception as error:
            reply(None, error)
        else:
            reply(None, None)
        threading.Thread(target=_listen, args=(pipe, calls), daemon=True).start()
        while True:
            function, arguments, keywords = calls.get()
            try:
                reply(function(*arguments, **keywords), None)
            except Exception as error:
                reply(None, error)
    finally:
        os._exit(0)


def _listen(pipe: BinaryIO, calls: SimpleQueue[Any]) -> NoReturn:
    """Keep reading during a call, so that the end of the pipe is seen in the middle of one."""
    try:
        while True:
            calls.put(pickle.load(pipe))
    finally:
        # There is nothing to save, and freeing a resolver's objects one by one takes long.
        os._exit(0)


def _die_with_parent() -> None:
    """Ask Linux to kill this process with its parent: no thread runs while a grammar is busy."""
    if sys.platform == "linux":
        with suppress(ImportError, OSError, AttributeError):
            import ctypes

            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
