"""The main loop of a worker process: calls come in on one pipe, and results go out on another."""

from __future__ import annotations

import importlib
import os
import pickle
import signal
import sys
from typing import NoReturn


def serve(modules: list[str]) -> NoReturn:
    """Import `modules`, say so, then answer calls until the parent closes a pipe or dies."""
    # Ctrl-C reaches the whole process group. It is for the parent to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    calls = sys.stdin.buffer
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
        while True:
            function, arguments, keywords = pickle.load(calls)
            try:
                reply(function(*arguments, **keywords), None)
            except Exception as error:
                reply(None, error)
    finally:
        # There is nothing to save, and freeing a resolver's objects one by one takes long.
        os._exit(0)
