"""Compiles the graph's core with mypyc when a wheel is built, which makes it much quicker.

The plain modules are always in the wheel, and give the same answers. They are all there is in an
editable install, without a C compiler, or where compiling fails. `BREVI_COMPILE=0` skips compiling,
and `BREVI_COMPILE=1` makes a failure an error.
"""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

TOOLS = ["mypy~=2.5.0", "setuptools>=75"]
IMPORTED = ("msgspec", "mypy-extensions", "tree-sitter~")
"""The dependencies that compiled code imports, whose types mypyc needs."""
PLAIN = ("__init__.py", "dialect.py", "flow/summary.py", "ruby/literals.py")


class Compile(BuildHookInterface[Any]):
    def dependencies(self) -> list[str]:
        needed = [each for each in self.metadata.core.dependencies if each.startswith(IMPORTED)]
        return [*TOOLS, *needed] if _is_wanted() else []

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        if version == "editable" or not _is_wanted():
            return
        source = Path(self.scratch.name, "src")
        shutil.copytree(Path(self.root, "src"), source, ignore=shutil.ignore_patterns("__py*"))
        # Through this file, mypy would check all of Brevi and every library that it uses.
        (source / "brevi" / "__init__.py").write_bytes(b"")
        if subprocess.run([sys.executable, __file__], cwd=source, check=False).returncode:
            if os.environ.get("BREVI_COMPILE") == "1":
                self.app.abort("The core did not compile.")
            self.app.display_warning("The core did not compile, so it stays plain Python.")
            return
        build_data.update(pure_python=False, infer_tag=True)
        for library in sorted(source.rglob(f"*{EXTENSION_SUFFIXES[0]}")):
            name = library.relative_to(source).as_posix()
            if name.startswith("brevi"):
                build_data["force_include"][str(library)] = name

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()


def _is_wanted() -> bool:
    choice = os.environ.get("BREVI_COMPILE")
    if choice == "0" or sys.implementation.name != "cpython":
        return False
    return choice == "1" or _may_have_compiler()


def _may_have_compiler() -> bool:
    """Without one, fetching and running mypyc is wasted. On Windows only setuptools can tell."""
    command = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "")
    return os.name == "nt" or not command or shutil.which(command[0]) is not None


def _modules(folder: Path) -> list[str]:
    return [str(file) for file in sorted(folder.glob("*.py")) if not any(map(file.match, PLAIN))]


def libraries() -> list[tuple[list[str], str | None]]:
    """Return each library's files, relative to `src`, and its name. They build side by side."""
    graph = Path("brevi/graph")
    shared = ("flow", "resolve", "resolve/overloads", "languages")
    languages = [file.parent for file in sorted(graph.glob("languages/*/extract.py"))]
    return [
        ([file for name in shared for file in _modules(graph / name)], "brevi_core"),
        *((_modules(folder), f"brevi_{folder.name}") for folder in languages),
        # Questions import these too, and should not have to load the core.
        ([str(graph / "reads.py"), str(graph / "vocabulary.py")], "brevi_hashes"),
    ]


def _compile_here() -> None:
    from mypyc.build import mypycify
    from setuptools import setup  # type: ignore[import-untyped]

    groups = libraries()
    # The rest of the package is only looked at, and its dependencies are not installed here.
    arguments = ["--follow-imports=silent", *(file for group, _ in groups for file in group)]
    extensions = mypycify(arguments, opt_level="1", debug_level="0", separate=groups)
    for extension in extensions if os.name != "nt" else ():
        # As on Windows, a library's functions then call each other directly.
        extension.extra_compile_args = [*extension.extra_compile_args, "-fvisibility=hidden"]
    setup(
        packages=[],
        ext_modules=extensions,
        script_args=["--quiet", "build_ext", "--inplace", f"--parallel={os.cpu_count() or 1}"],
    )


if __name__ == "__main__":
    _compile_here()
