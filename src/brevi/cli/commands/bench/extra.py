"""The packages that only the benchmarks need."""

from __future__ import annotations

from importlib.util import find_spec

from brevi.extras import missing_extra


def require(*modules: str) -> None:
    for module in modules:
        if find_spec(module) is None:
            raise missing_extra("bench", "this benchmark")
