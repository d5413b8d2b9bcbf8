"""The project model: what the build tools' manifests say about where an import leads.

A manifest is a file such as `go.mod` or `tsconfig.json`. Each build tool has a module here, whose
`read(path, text)` turns one manifest into a typed record or raises `ValueError`. `model.py` puts
the records together for the resolver. Nothing here reads the disk or runs any code.

A manifest is known by its name. But a `tsconfig.json` may extend a JSON file of any name, and
`deno.json` may name one as its import map. Such an *included* file is known by its keys.
"""

from __future__ import annotations

import re
from importlib import import_module
from typing import Final

_BY_NAME: Final = {
    **dict.fromkeys(("pyproject.toml", "setup.cfg", "setup.py", "pytest.ini"), "pyproject"),
    **dict.fromkeys(("package.json", "pnpm-workspace.yaml", "lerna.json", "rush.json"), "npm"),
    **dict.fromkeys(("deno.json", "deno.jsonc"), "deno"),
    **dict.fromkeys(("go.mod", "go.work"), "gomod"),
    "Cargo.toml": "cargo",
    "Directory.Build.props": "msbuild",
}
_BUNDLERS: Final = re.compile(
    r"(?:(?:electron\.)?vite|vitest|jest|svelte|nuxt|vue|astro|next|craco|babel|rollup|rspack"
    r"|rsbuild)(?:[.-][\w-]+)?\.config(?:\.[\w.-]*)?\.[cm]?[jt]s"
    r"|webpack(?:[.-][\w.-]*)?\.[cm]?[jt]s|jest[\w.-]*\.json"
)
_INCLUDED_KEYS: Final = re.compile(rb'"(?:compilerOptions|extends|imports|scopes)"\s*:')

UNREADABLE: Final = (ValueError, RecursionError)
"""What a `read` raises for a manifest that is broken, or nested too deeply."""


def manifest_format(path: str) -> str | None:
    """Return the name of the module that reads this file, or None if it is not a manifest."""
    name = path.rpartition("/")[2]
    if name in _BY_NAME:
        return _BY_NAME[name]
    if name.endswith(".json") and ("tsconfig" in path or name.startswith("jsconfig")):
        return "tsconfig"
    if _BUNDLERS.fullmatch(name):
        return "bundlers"
    return "msbuild" if name.endswith(".csproj") else None


def may_include(path: str) -> bool:
    return path.endswith((".json", ".jsonc")) and manifest_format(path) in ("tsconfig", "deno")


def may_be_included(path: str) -> bool:
    return path.endswith((".json", ".jsonc")) and manifest_format(path) is None


def may_be_manifest(path: str) -> bool:
    return manifest_format(path) is not None or may_be_included(path)


def is_read_by_model(path: str, text: bytes) -> bool:
    if may_be_included(path):
        return _INCLUDED_KEYS.search(text) is not None
    return manifest_format(path) is not None


def manifest_problem(path: str, text: str) -> str | None:
    """Return why a manifest cannot be used, or None if it can."""
    try:
        import_module(f"{__name__}.{manifest_format(path)}").read(path, text)
    except UNREADABLE as error:
        return str(error).partition("\n")[0]
    return None
