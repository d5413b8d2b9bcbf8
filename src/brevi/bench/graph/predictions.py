"""Records the expected effect of a switch or a code change, before it is measured."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from brevi.errors import BreviError


class Tally(msgspec.Struct, frozen=True):
    """Distinct edges, or a change in them."""

    correct: int
    wrong: int

    def __sub__(self, other: Tally) -> Tally:
        return Tally(self.correct - other.correct, self.wrong - other.wrong)


class Prediction(msgspec.Struct, frozen=True, kw_only=True):
    version: Literal[1] = 1
    subject: str
    recorded: Annotated[datetime, msgspec.Meta(tz=True)]
    instrument: str
    repositories: list[str]
    languages: dict[str, Tally]

    def check_precedes(self, results_date: datetime) -> None:
        if self.recorded > results_date:
            raise BreviError(
                f"the prediction for {self.subject} is younger than its results, "
                f"which are of {results_date.isoformat(timespec='seconds')}"
            )

    def check_covers(self, languages: Mapping[str, str]) -> None:
        """Check that the run has the predicted repositories. `languages` maps each to its own."""
        if sorted(languages) != sorted(self.repositories):
            raise BreviError(
                f"the prediction for {self.subject} is for {', '.join(self.repositories)}, "
                f"not for {', '.join(sorted(languages)) or 'no repository'}"
            )
        if odd := sorted(set(languages.values()) ^ set(self.languages)):
            raise BreviError(f"{odd[0]} must be in both the run and the prediction, or in neither")


def record(
    file: Path, instrument: str, repositories: Iterable[str], languages: Mapping[str, Tally]
) -> Prediction:
    """Save a timestamped prediction, named after the file's stem. Never overwrite one."""
    names = sorted(set(repositories))
    if not (instrument.strip() and names and languages):
        raise BreviError("a prediction needs its repositories, its instrument and its figures")
    prediction = Prediction(
        subject=file.stem,
        recorded=datetime.now(UTC).replace(microsecond=0),
        instrument=" ".join(instrument.split()),
        repositories=names,
        languages=dict(sorted(languages.items())),
    )
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("xb") as stream:
            stream.write(msgspec.json.format(msgspec.json.encode(prediction)) + b"\n")
    except OSError as error:
        raise BreviError(f"{file}: {error.strerror}") from error
    return prediction


def read(file: Path) -> Prediction:
    try:
        return msgspec.json.decode(file.read_text("utf-8-sig"), type=Prediction)
    except OSError as error:
        raise BreviError(f"{file}: {error.strerror}; record a prediction with --predict") from error
    except (msgspec.MsgspecError, UnicodeError) as error:
        raise BreviError(f"{file}: not a prediction, in version 1: {error}") from error
