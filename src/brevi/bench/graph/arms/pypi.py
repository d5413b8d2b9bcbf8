"""The base class for the arms that are installed from PyPI."""

from __future__ import annotations

from abc import abstractmethod
from pathlib import Path
from typing import ClassVar, TypeVar

import msgspec

from brevi.bench.graph.arms.tool import Release, Tool
from brevi.bench.graph.edits import Edit
from brevi.bench.graph.installers import from_pypi
from brevi.bench.processes import RunError
from brevi.folders import user_cache

T = TypeVar("T")


class PyPITool(Tool):
    package: ClassVar[str]
    pin: ClassVar[str]

    @classmethod
    def install(cls) -> Release:
        folder = user_cache().absolute() / "peers" / f"{cls.package}-{cls.pin}"
        return Release(cls._program_in(from_pypi(f"{cls.package}=={cls.pin}", folder)), cls.pin)

    @classmethod
    @abstractmethod
    def _program_in(cls, programs: Path) -> tuple[str, ...]: ...

    def _check_synced(self, edit: Edit) -> None:
        if not any(
            call.file == edit.file and call.name == edit.callee for call in self.read().calls
        ):
            raise RunError(f"after its sync, its index lacks the new call of {edit.callee}")


def read_json(file: Path, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(file.read_bytes(), type=shape)
    except (OSError, msgspec.MsgspecError) as error:
        raise RunError(f"its index cannot be read: {error}") from error
