"""Finding CodeGraph, or installing it at its pin."""

from __future__ import annotations

import os
import shutil
import tempfile
from pathlib import Path
from typing import Final, NamedTuple

from brevi.bench.graph.tools import CodeGraph
from brevi.bench.processes import RunError, run
from brevi.folders import user_cache

_PACKAGE: Final = "@colbymchenry/codegraph"
_PIN: Final = "1.6.1"


class Peer(NamedTuple):
    program: tuple[str, ...]
    version: str


def find_codegraph(path: Path | None) -> Peer:
    """Return the program at `path`, or else the pinned release from the user's cache."""
    program = (str(path.absolute()),) if path else _installed()
    with tempfile.TemporaryDirectory() as home:
        version = CodeGraph(program, Path(home), Path(home)).run("--version").output
    return Peer(program, version.strip())


def _installed() -> tuple[str, ...]:
    """Return the platform's own binary: npm's wrapper would add a second start of Node."""
    folder = user_cache().absolute() / "peers" / f"codegraph-{_PIN}"
    if not folder.exists():
        _install(folder)
    bundle = next(folder.glob(f"node_modules/{_PACKAGE}-*"), None)
    if bundle is None:
        raise RunError(f"{folder}: no build for this platform")
    if os.name != "nt":
        return (str(bundle / "bin/codegraph"),)
    flags = ("--liftoff-only", "--disable-warning=ExperimentalWarning")
    return (str(bundle / "node.exe"), *flags, str(bundle / "lib/dist/bin/codegraph.js"))


def _install(folder: Path) -> None:
    npm = shutil.which("npm")
    if npm is None:
        raise RunError("npm, which installs it, was not found")
    folder.parent.mkdir(parents=True, exist_ok=True)
    # Renamed only when whole, so that an interrupted download is not taken for an installation.
    with tempfile.TemporaryDirectory(dir=folder.parent) as temporary:
        draft = Path(temporary, "draft")
        draft.mkdir()
        quiet = ("--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier")
        try:
            run([npm, "install", "--prefix", ".", *quiet, f"{_PACKAGE}@{_PIN}"], draft, os.environ)
        except RunError as error:
            raise RunError(f"npm could not install it: {error}") from error
        draft.rename(folder)
