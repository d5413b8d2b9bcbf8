"""Installs a pinned package into its own environment in the user's cache."""

from __future__ import annotations

import os
import shutil
import sys
import tempfile
from pathlib import Path

from brevi.bench.processes import RunError, run


def from_npm(package: str, folder: Path) -> Path:
    """Install a package without running its scripts, and return its `node_modules`."""
    if not folder.exists():
        npm = shutil.which("npm")
        if npm is None:
            raise RunError("npm, which installs it, was not found")
        folder.parent.mkdir(parents=True, exist_ok=True)
        # Rename only when complete, so an interrupted download is not mistaken for an install.
        with tempfile.TemporaryDirectory(dir=folder.parent) as temporary:
            draft = Path(temporary, "draft")
            draft.mkdir()
            quiet = ("--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier")
            _install("npm", [npm, "install", "--prefix", ".", *quiet, package], draft)
            draft.rename(folder)
    return folder / "node_modules"


def from_pypi(requirement: str, folder: Path) -> Path:
    """Install a package in a virtual environment, and return the folder of its executables."""
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    # A virtual environment cannot be moved into place, so a marker file shows that it is complete.
    if not (mark := folder / "installed").exists():
        folder.mkdir(parents=True, exist_ok=True)
        _install("venv", [sys.executable, "-I", "-m", "venv", "--clear", "."], folder)
        pip = [str(programs / "python"), "-I", "-m", "pip", "--disable-pip-version-check"]
        _install("pip", [*pip, "install", "--quiet", requirement], folder)
        mark.touch()
    return programs


def _install(installer: str, command: list[str], folder: Path) -> None:
    try:
        run(command, folder, os.environ)
    except RunError as error:
        raise RunError(f"{installer} could not install it: {error}") from error
