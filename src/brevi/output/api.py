"""The library's `trim`, `run`, `recall` and `purge`. They load the settings and call the core."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from brevi import ledger
from brevi.errors import BreviError
from brevi.folders import find_root, sandbox_states, user_state
from brevi.output.archive import Archive
from brevi.output.decision import LARGEST_INPUT, Trimmed, decide
from brevi.output.marks import Request
from brevi.output.settings import Settings, load_settings
from brevi.settings import amount, checked, load_model


def trim(
    output: bytes | str,
    *,
    command: str = "",
    exit_code: int | None = None,
    query: str = "",
    budget: int | None = None,
    mode: str | None = None,
    keep: Sequence[str] = (),
    endpoint: str | None = None,
    model: str | None = None,
    project: str | os.PathLike[str] = ".",
) -> Trimmed:
    """Shorten a command's output. An option that is None comes from the settings."""
    trimmer = _Trimmer(project, query, budget, mode, keep, endpoint, model)
    trimmed = trimmer.trim(_as_bytes(output), command, exit_code, trimmer.settings)
    if trimmed.id and trimmed.mode != "off":
        ledger.record(trimmed.original_bytes, trimmed.result_bytes, trimmed.id)
    return trimmed


def run(
    command: Sequence[str | os.PathLike[str]],
    *,
    hint: str = "",
    query: str = "",
    budget: int | None = None,
    mode: str | None = None,
    keep: Sequence[str] = (),
    endpoint: str | None = None,
    model: str | None = None,
    timeout: float | None = None,
    project: str | os.PathLike[str] = ".",
    overflow: Callable[[bytes], object] | None = None,
) -> Trimmed:
    """Run a program and its arguments in the folder `project`, and shorten what it writes.

    `hint` stands for the command line as a hint of the shape. `overflow` is called with output
    that cannot wait for the end: what a server or a watcher prints while it runs, and all output
    past the size limit. That output is then not in `data`.
    """
    import shlex

    from brevi.output.live import Relay
    from brevi.output.process import NotStartedError, capture

    if isinstance(command, str | bytes) or not command:
        raise BreviError("the command must be a list of a program and its arguments")
    arguments = [os.fspath(argument) for argument in command]
    if timeout is not None:
        checked("timeout", amount, timeout)
    trimmer = _Trimmer(project, query, budget, mode, keep, endpoint, model)
    settings, hint = trimmer.settings, hint or shlex.join(arguments)
    is_off = settings.mode == "off"

    def shorten_piece(piece: bytes, budget: int) -> bytes:
        # Never `extract`: the command would be blocked while the model answers.
        return trimmer.trim(piece, hint, None, settings._replace(budget=budget, mode="smart")).data

    relay = Relay(overflow, shorten_piece, settings.budget, 0 if is_off else LARGEST_INPUT)
    try:
        ran = capture(arguments, Path(project), timeout, relay, _archive(settings).create_log)
    except NotStartedError as error:
        return Trimmed(b"", 0, error.status, reason=str(error), fell_back=True)
    rest, rest_budget = relay.rest()
    whole = Trimmed(rest, relay.size, ran.status, stopped_by=ran.stopped_by, background_log=ran.log)
    if is_off:
        return whole._replace(reason="the mode is off")
    if relay.size > LARGEST_INPUT:
        reason = f"the output is over the limit of {LARGEST_INPUT >> 20} MiB"
    elif relay.is_unshortened:
        reason = f"the command went on after {ran.stopped_by}"
    else:
        try:
            trimmed = trimmer.trim(rest, hint, ran.status, settings._replace(budget=rest_budget))
        except KeyboardInterrupt:
            whole, reason = whole._replace(stopped_by="SIGINT"), "Brevi was interrupted"
        else:
            if trimmed.id and trimmed.mode != "off":
                with suppress(BrokenPipeError):
                    relay.end_line()
                ledger.record(relay.size, relay.written + trimmed.result_bytes, trimmed.id)
            return trimmed._replace(
                original_bytes=relay.size, stopped_by=ran.stopped_by, background_log=ran.log
            )
    return whole._replace(reason=f"not shortened, because {reason}", fell_back=True)


def recall(
    id: str,  # noqa: A002
    *,
    lines: str | None = None,
    grep: str | None = None,
    chars: str | None = None,
    around: int | None = None,
    numbered: bool = False,
    project: str | os.PathLike[str] | None = None,
) -> bytes:
    """Return an original, or its `lines` ("7", "7-9", "7-"), or the lines that match `grep`.

    For long lines, `chars` is a range of each line's characters, and `around` is how many
    characters to return on each side of each match of `grep`. With `project`, only an output that
    was trimmed in that project is found.
    """
    from brevi.output.excerpt import excerpt

    root = None if project is None else find_root(Path(project))
    archive = _archive(load_settings(None))
    archive.delete_expired()
    recalled = excerpt(archive.read(id, root), lines, grep, numbered, chars, around)
    ledger.record_recall(id, len(recalled))
    return recalled


def purge() -> int:
    """Delete every original from the archive, in all projects. Return how many there were."""
    # No settings are read, so that a broken file of them cannot keep a secret on the disk.
    return _archive(Settings()).purge()


def delete_expired() -> None:
    """Delete the originals that are past their time, unless the settings cannot be read."""
    with suppress(BreviError):
        _archive(load_settings(None)).delete_expired()


class _Trimmer:
    """Checks the options when it is made, so that a bad one is refused before a command runs."""

    def __init__(
        self,
        project: str | os.PathLike[str],
        query: str,
        budget: int | None,
        mode: str | None,
        keep: Sequence[str],
        endpoint: str | None,
        model: str | None,
    ) -> None:
        self._root = find_root(Path(project))
        self._query = query
        self.settings = load_settings(self._root, budget=budget, mode=mode, keep=keep)
        self._model = load_model(self._root, endpoint, model)
        _archive(self.settings).delete_expired()

    def trim(self, data: bytes, command: str, exit_code: int | None, settings: Settings) -> Trimmed:
        model, endpoint = self._model, None
        if settings.mode == "extract" and model.endpoint:
            from brevi.endpoint import Endpoint

            endpoint = Endpoint(model.endpoint, model.name, model.key, model.timeout)
        request = Request(command, exit_code, self._query, settings.budget, settings.keep)
        archive = _archive(settings)
        return decide(
            data, request, archive, mode=settings.mode, endpoint=endpoint, project=self._root
        )


def _archive(settings: Settings) -> Archive:
    limits = settings.archive_megabytes, settings.archive_days
    return Archive(user_state() / "archive", *limits, spares=sandbox_states())


def _as_bytes(output: bytes | str) -> bytes:
    if not isinstance(output, str):
        return bytes(memoryview(output)) if type(output) is not bytes else output
    try:
        return output.encode(errors="surrogateescape")
    except UnicodeEncodeError:
        # The text has half of a surrogate pair, as JSON that was cut short may.
        return output.encode(errors="surrogatepass")
