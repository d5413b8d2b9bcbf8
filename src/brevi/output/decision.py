"""Decides whether to shorten an output, and returns the original if anything goes wrong."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Final, NamedTuple

from brevi.errors import BreviError
from brevi.output.archive import ID_DIGITS, Archive, NotArchivedError, id_of
from brevi.output.marks import Request
from brevi.windows import output_text

if TYPE_CHECKING:
    from brevi.endpoint import Endpoint
    from brevi.output.layout import Shortened
    from brevi.output.lines import Lines

LARGEST_INPUT: Final = 256 << 20

_SMALL: Final = 2048
_LEAST_SAVING: Final = 512
_LEAST_SHARE_SAVED: Final = 0.15


class Trimmed(NamedTuple):
    """The result of `trim` or `run`: the shortened output, or the original."""

    data: bytes
    original_bytes: int
    exit_code: int | None = None
    id: str | None = None
    """What `recall` takes, or None if nothing is left out."""
    mode: str = "off"
    """The mode that made `data`, which is "off" if it is the original."""
    shape: str | None = None
    evidence_left_out: int = 0
    """How many lines of evidence did not fit the budget."""
    reason: str = ""
    """Why the output passed through, or why another mode was used than the one asked for."""
    fell_back: bool = False
    """Whether `reason` describes a failure that should be reported to the user."""
    stopped_by: str | None = None
    """For `run`: "timeout", or the name of the signal that was passed on."""
    background_log: str | None = None
    """For `run`: the file that gets the output of a process left running in the background."""

    @property
    def text(self) -> str:
        """`data`, with U+FFFD for each byte that is not text."""
        from brevi.output.lines import as_utf8

        return output_text(as_utf8(self.data), "replace")

    @property
    def result_bytes(self) -> int:
        return len(self.data)


def refuse_if_too_large(size: int) -> None:
    if size > LARGEST_INPUT:
        raise BreviError(
            f"the input is over the limit of {LARGEST_INPUT >> 20} MiB; pass a part of it"
        )


def decide(
    data: bytes,
    request: Request,
    archive: Archive,
    *,
    mode: str = "smart",
    endpoint: Endpoint | None = None,
    project: Path = Path(),
) -> Trimmed:
    """Shorten `data` if that saves enough and the original can be archived."""
    refuse_if_too_large(len(data))
    original = Trimmed(data, len(data), request.exit_code)
    fits = not request.budget or len(data) <= request.budget
    if mode == "off":
        return original._replace(reason="the mode is off")
    if fits and (named := _id_named_by(data)) and archive.refresh(named):
        return original._replace(id=named, reason="already shortened")
    if fits and len(data) < _SMALL:
        return original._replace(reason="small")

    from brevi.output.lines import Lines
    from brevi.output.shorten import looks_failed, shape_of, shorten

    archive_id, lines, failures = id_of(data), Lines(data), []
    try:
        shape = shape_of(lines, request)
        shortened = None
        if mode == "extract" and fits and not looks_failed(lines, request, shape):
            # A model could only choose which part of the answer to lose.
            mode = "smart"
        if mode == "extract":
            shortened, refusal = _extract(lines, request, shape, archive_id, endpoint)
            if shortened is None:
                mode = "smart"
                failures.append(f"extract was not used: {refusal}")
        shortened = shortened or shorten(lines, request, shape, archive_id)
        if shortened is None or (fits and not _saves_enough(len(data), len(shortened.data))):
            reason = "; ".join([*failures, "the saving is too small"])
            return original._replace(shape=shape, reason=reason, fell_back=bool(failures))
        archive.store(archive_id, data, project)
    except NotArchivedError as error:
        failures.append(f"not shortened, because the original cannot be archived: {error}")
    except Exception as error:
        # The command may not be safe to run again, so a bug here must not lose its output.
        failures.append(f"not shortened, because of a fault in Brevi: {error!r}")
    else:
        return original._replace(
            data=shortened.data,
            id=archive_id,
            mode=mode,
            shape=shape,
            evidence_left_out=shortened.evidence_left_out,
            reason="; ".join(failures),
            fell_back=bool(failures),
        )
    return original._replace(reason="; ".join(failures), fell_back=True)


def _id_named_by(data: bytes) -> str | None:
    if not data.startswith(b"[brevi"):
        return None
    named = re.match(rb"[^\n]*?brevi recall ([0-9a-f]{%d})\b" % ID_DIGITS, data)
    return named[1].decode() if named else None


def _extract(
    lines: Lines, request: Request, shape: str, archive_id: str, endpoint: Endpoint | None
) -> tuple[Shortened | None, str]:
    if endpoint is None:
        return None, "no endpoint is named (--endpoint, BREVI_ENDPOINT or model.endpoint)"
    from brevi.output.extract import RejectedError, extract

    try:
        return extract(lines, request, shape, archive_id, endpoint), ""
    except RejectedError as error:
        return None, str(error)


def _saves_enough(before: int, after: int) -> bool:
    return before - after >= max(_LEAST_SAVING, before * _LEAST_SHARE_SAVED)
