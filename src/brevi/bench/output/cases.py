"""Reads the benchmark's cases. Each is a folder with an output and its labelled evidence."""

from __future__ import annotations

import codecs
import gzip
import re
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Final, Literal, NamedTuple

import msgspec

from brevi.bench.output.contract import visible
from brevi.errors import BreviError

Group = Literal["fixture", "ci", "captures", "answers"]

_GROUPS: Final[dict[str, Group]] = {"ci-log": "ci", "answer": "answers"}
_LABELS: Final = "case.json"
_OUTPUTS: Final = ("output.txt", "output.txt.gz")
_LARGEST_FILE: Final = 100_000_000


class Labels(msgspec.Struct, frozen=True):
    evidence: Annotated[
        tuple[Annotated[str, msgspec.Meta(min_length=1)], ...], msgspec.Meta(min_length=1)
    ] = ()
    """The strings that must survive."""
    command: str = ""
    exit_code: int | None = None
    kind: str = ""
    project: str = ""
    noise: tuple[str, ...] | None = None
    """Patterns of the lines that may be cut. If given, every other line is evidence."""
    version: Literal[1] = 1


class Case(NamedTuple):
    name: str
    group: Group
    output: bytes
    labels: Labels


def read_cases(folder: Path) -> list[Case]:
    if not folder.is_dir():
        raise BreviError(f"{folder}: no such folder")
    found = [path for path in (folder, *sorted(folder.iterdir())) if _is_case(path)]
    if not found:
        raise BreviError(f"{folder}: no folder in it holds {_LABELS} and {_OUTPUTS[0]}")
    return [_read_case(path) for path in found]


def _is_case(folder: Path) -> bool:
    """Return whether any file of a case exists. An incomplete case is refused later."""
    return any((folder / name).exists() for name in (_LABELS, *_OUTPUTS))


def _read_case(folder: Path) -> Case:
    path = folder / _LABELS
    try:
        labels = msgspec.json.decode(_read(path).removeprefix(codecs.BOM_UTF8), type=Labels)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise BreviError(f"{path}: {error}") from error
    plain, packed = (folder / name for name in _OUTPUTS)
    output = _read(packed if packed.exists() and not plain.exists() else plain)
    if labels.noise is not None:
        try:
            evidence = (*labels.evidence, *_lines_besides(labels.noise, output))
        except re.error as error:
            raise BreviError(f"{path}: noise has {error.pattern!r}: {error}") from error
        labels = msgspec.structs.replace(labels, evidence=evidence)
    if not labels.evidence:
        raise BreviError(f"{path}: needs `evidence`, or `noise` that leaves a line")
    return Case(folder.resolve().name, _GROUPS.get(labels.kind, "captures"), output, labels)


def _lines_besides(noise: Sequence[str], output: bytes) -> list[str]:
    patterns = list(map(re.compile, noise))
    lines = dict.fromkeys(visible(output).split("\n"))
    return [line for line in lines if line.strip() and not any(p.search(line) for p in patterns)]


def _read(path: Path) -> bytes:
    if not path.is_file():
        raise BreviError(f"{path}: no such file")
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            data = file.read(_LARGEST_FILE + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise BreviError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
    if len(data) > _LARGEST_FILE:
        raise BreviError(f"{path}: more than {_LARGEST_FILE:,} bytes")
    return data
