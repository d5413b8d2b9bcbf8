"""Compilers as judges. None shares code with the resolver.

Each is a folder with `answer(root, workshop) -> list[Site]`, and the source of any program that it
builds. It only reads `root`. `workshop` is its own folder in the cache, which outlasts a run.
"""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path

from brevi import git
from brevi.bench.graph.keys import Site, decode, in_order
from brevi.bench.graph.oracles.headings import with_headings
from brevi.bench.processes import RunError, run
from brevi.folders import user_cache


def languages() -> list[str]:
    return sorted(file.parent.name for file in Path(__file__).parent.glob("*/__init__.py"))


def ask(language: str, root: Path) -> list[Site]:
    workshop = user_cache().absolute() / "oracles" / language
    workshop.mkdir(parents=True, exist_ok=True)
    sites = import_module(f"{__name__}.{language}").answer(root.resolve(), workshop)
    return in_order(with_headings(language, root, sites))


def consult(
    command: Sequence[str], root: Path, paths: Sequence[str], environment: Mapping[str, str]
) -> list[Site]:
    """Run a judge that takes the root and a file of paths, and prints the rows."""
    with tempfile.TemporaryDirectory() as name:
        listing = Path(name, "paths")
        listing.write_text("\n".join(paths), "utf-8", newline="\n")
        rows = run([*command, str(root), str(listing)], Path(name), environment).output
    return decode(rows.encode())


def program(name: str) -> str:
    if found := shutil.which(name):
        return found
    raise RunError(f"{name}, which this oracle needs, is not on PATH")


def sources(root: Path, endings: Sequence[str]) -> list[str]:
    """The files that git tracks or would track, or with no git all that are not hidden."""
    listed = git.read(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    if listed:
        paths = set(os.fsdecode(listed).split("\0"))
    else:
        every = (file.relative_to(root).as_posix() for file in root.rglob("*"))
        paths = {path for path in every if "/." not in f"/{path}" and "node_modules/" not in path}
    return sorted(
        path for path in paths if path.endswith(tuple(endings)) and _is_plain(root / path)
    )


def _is_plain(file: Path) -> bool:
    return file.is_file() and not file.is_symlink()
