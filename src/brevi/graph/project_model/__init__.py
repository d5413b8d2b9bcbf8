"""The project model: what the build tools' manifests say about where an import leads.

A manifest is a file such as `go.mod` or `tsconfig.json`. Each build tool has a module here, whose
`read(path, text)` turns one manifest into a typed record or raises `ValueError`. `model.py` puts
the records together for the resolver. Nothing here reads the disk or looks at source code.
"""

from __future__ import annotations

from importlib import import_module
from typing import Final

_BY_NAME: Final = {
    **dict.fromkeys(("pyproject.toml", "setup.cfg", "pytest.ini"), "pyproject"),
    **dict.fromkeys(("package.json", "pnpm-workspace.yaml", "lerna.json"), "npm"),
    **dict.fromkeys(("go.mod", "go.work"), "gomod"),
    "Cargo.toml": "cargo",
    "Directory.Build.props": "msbuild",
}

UNREADABLE: Final = (ValueError, RecursionError)
"""What a `read` raises for a manifest that is broken, or nested too deeply."""


def manifest_format(path: str) -> str | None:
    """Return the name of the module that reads this file, or None if it is not a manifest."""
    name = path.rpartition("/")[2]
    if name in _BY_NAME:
        return _BY_NAME[name]
    if name.endswith(".json") and ("tsconfig" in path or name.startswith("jsconfig")):
        return "tsconfig"
    return "msbuild" if name.endswith(".csproj") else None


def manifest_problem(path: str, text: str) -> str | None:
    """Return why a manifest cannot be used, or None if it can."""
    try:
        import_module(f"{__name__}.{manifest_format(path)}").read(path, text)
    except UNREADABLE as error:
        return str(error).partition("\n")[0]
    return None
