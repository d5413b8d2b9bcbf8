"""Saves and loads an experiment's rows, with their provenance, as JSON."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

import msgspec

from brevi.atomic import replace_file
from brevi.errors import BreviError

Row = TypeVar("Row")


class Gap(msgspec.Struct, frozen=True):
    """A figure that could not be measured, with the reason. It is never reported as zero."""

    arm: str
    repository: str
    """Empty if the gap applies to all repositories."""
    reason: str

    def __str__(self) -> str:
        return f"{self.arm}{f' on {self.repository}' if self.repository else ''}: {self.reason}"


class _Origin(msgspec.Struct):
    """The provenance fields that reports print."""

    date: str
    brevi_commit: str | None
    compiled: bool
    system: str
    processor: str
    cores: int
    memory: int


class Results(msgspec.Struct, Generic[Row], kw_only=True):
    version: Literal[1] = 1
    experiment: str
    command: str
    publishable: bool
    why_not: list[str]
    clean_tree: bool
    provenance: dict[str, Any]
    """The date, Brevi's commit and the hardware."""
    versions: dict[str, str]
    pins: dict[str, str | None]
    keys: dict[str, str]
    """The digest of each repository's answer key."""
    compilers: dict[str, str] = {}
    """The compiler that made each key, if known."""
    from_cache: dict[str, str]
    """When each restored index was built."""
    gaps: list[Gap]
    rows: list[Row]


def conditions(results: Results[Any]) -> Iterator[str]:
    """Describe how the figures were measured, and which are missing."""
    if results.gaps:
        yield from ("Not measured:", "", *(f"- {gap}" for gap in results.gaps), "")
    origin = results.provenance
    tools = ", ".join(f"{name} {version}" for name, version in results.versions.items())
    commit = (origin["brevi_commit"] or "no commit")[:12]
    core = "compiled" if origin["compiled"] else "plain Python"
    yield f"`{results.command}`, on {origin['date'][:10]}: {tools}."
    yield (
        f"Brevi at `{commit}` ({core}); {origin['processor']}, "
        f"{origin['cores']} cores, {origin['memory'] / 2**30:.0f} GiB, {origin['system']}."
    )
    if results.compilers:
        yield f"Keys: {'; '.join(_keys_by_compiler(results))}."
    for restored, built in results.from_cache.items():
        yield f"The index of {restored} was built at {built}."
    if not results.publishable:
        yield f"**Not publishable:** {'; '.join(results.why_not)}."


def _keys_by_compiler(results: Results[Any]) -> Iterator[str]:
    names: dict[str, list[str]] = {}
    for name in results.keys:
        names.setdefault(results.compilers.get(name, "compiler not recorded"), []).append(name)
    return (f"{compiler} for {', '.join(each)}" for compiler, each in names.items())


def save(results: Results[Any], folder: Path) -> None:
    file = folder / f"{results.experiment}.json"
    # A line for each row keeps a change of results readable.
    heading = msgspec.json.format(msgspec.json.encode(msgspec.structs.replace(results, rows=[])))
    rows = b",\n".join(b"    " + msgspec.json.encode(row) for row in results.rows)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        replace_file(file, heading.removesuffix(b"]\n}") + b"\n%s\n  ]\n}\n" % rows)
    except OSError as error:
        raise BreviError(f"{file}: {error.strerror}") from error


def load(file: Path, row: type[Row]) -> Results[Row]:
    try:
        found: Results[Row] = msgspec.json.decode(
            file.read_text("utf-8-sig"),
            type=Results[row],  # type: ignore[valid-type]
        )
    except OSError as error:
        raise BreviError(f"{file}: {error.strerror}") from error
    except (msgspec.MsgspecError, UnicodeError) as error:
        raise BreviError(f"{file}: not these results, in version 1: {error}") from error
    try:
        msgspec.convert(found.provenance, _Origin)
    except msgspec.ValidationError as error:
        raise BreviError(f"{file}: its provenance is faulty: {error}") from error
    return found
