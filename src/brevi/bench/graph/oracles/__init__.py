"""Oracles, which ask a compiler for each call's target. None shares code with the resolver.

Each is a package with `answer(root, work_folder) -> list[Site]`, `version(work_folder) -> str`, and
the source of any program that it builds. It only reads `root`. `work_folder` is its own folder in
the cache, and persists between runs. One that can make a key of names also has
`answer_names(root, work_folder) -> list[Name]`. One that can see the project's installed packages
has `answer_installed`, which is like `answer`.
"""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path

from brevi.bench.graph.keys import Site, decode, in_order
from brevi.bench.graph.names import Name
from brevi.bench.graph.oracles.declaration_start import with_headings
from brevi.bench.graph.oracles.project_files import sources as sources
from brevi.bench.processes import RunError, run
from brevi.errors import BreviError
from brevi.folders import user_cache


def languages() -> list[str]:
    return sorted(file.parent.name for file in Path(__file__).parent.glob("*/__init__.py"))


def ask(language: str, root: Path, *, installed: bool = False) -> list[Site]:
    """With `installed`, the compiler also sees the packages that are installed in `root`."""
    module = import_module(f"{__name__}.{language}")
    if installed and not hasattr(module, "answer_installed"):
        raise BreviError(f"the oracle for {language} cannot read installed packages")
    answer = module.answer_installed if installed else module.answer
    sites = answer(root.resolve(), _work_folder(language))
    return in_order(with_headings(language, root, sites))


def ask_names(language: str, root: Path) -> list[Name]:
    modules = {each: import_module(f"{__name__}.{each}") for each in languages()}
    known = [each for each, module in modules.items() if hasattr(module, "answer_names")]
    if language not in known:
        raise BreviError(f"no oracle of names for {language}; there are {', '.join(known)}")
    return sorted(set(modules[language].answer_names(root.resolve(), _work_folder(language))))


def compiler(language: str) -> str:
    """Return the name and version of the compiler that `ask` uses."""
    return str(import_module(f"{__name__}.{language}").version(_work_folder(language)))


def run_oracle(
    command: Sequence[str], root: Path, paths: Sequence[str], environment: Mapping[str, str]
) -> list[Site]:
    """Run a program that takes the root and a file of paths, and prints a key."""
    with tempfile.TemporaryDirectory() as name:
        listing = Path(name, "paths")
        listing.write_text("\n".join(paths), "utf-8", newline="\n")
        rows = run([*command, str(root), str(listing)], Path(name), environment).output
    return decode(rows.encode())


def program(name: str) -> str:
    if found := shutil.which(name):
        return found
    raise RunError(f"{name}, which this oracle needs, is not on PATH")


def _work_folder(language: str) -> Path:
    folder = user_cache().absolute() / "oracles" / language
    folder.mkdir(parents=True, exist_ok=True)
    return folder
