"""The fingerprint is a checksum of the code that fills the index. None of that code is imported."""

from __future__ import annotations

import functools
import os
import sys
import zlib
from importlib.util import find_spec


@functools.cache
def fingerprint() -> int:
    """It covers the graph's own source and data, and the versions of Python and of the grammars."""
    checksum = zlib.crc32(repr((sys.version_info[:2], _parser_versions())).encode())
    for folder, subfolders, names in os.walk(os.path.dirname(os.path.dirname(__file__))):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
        # Compiled modules give the same answers as the source beside them.
        for name in sorted(each for each in names if not each.endswith((".so", ".pyd"))):
            with open(os.path.join(folder, name), "rb", buffering=0) as file:
                checksum = zlib.crc32(file.readall(), checksum)
    return checksum


def has_changed_on_disk() -> bool:
    """Whether a process that started now would have another fingerprint than this one."""
    return fingerprint() != fingerprint.__wrapped__()


def _parser_versions() -> list[str]:
    """Read the names of the `.dist-info` folders: `importlib.metadata` takes 30 ms to import."""
    spec = find_spec("tree_sitter")
    if spec is None or spec.origin is None:
        return []
    packages = os.path.dirname(os.path.dirname(spec.origin))
    return sorted(name for name in os.listdir(packages) if name.startswith("tree_sitter"))
