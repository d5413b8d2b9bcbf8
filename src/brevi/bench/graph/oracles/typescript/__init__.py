"""The oracle for TypeScript and JavaScript: the checker, on one program with strict options."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Final

from brevi.bench.graph.installers import from_npm
from brevi.bench.graph.keys import Site
from brevi.bench.graph.oracles import program, run_oracle, sources

PIN: Final = "5.9.3"
_ENDINGS: Final = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", "package.json")


def answer_installed(root: Path, work_folder: Path) -> list[Site]:
    return answer(root, work_folder, installed=True)


def answer(root: Path, work_folder: Path, *, installed: bool = False) -> list[Site]:
    node = program("node")
    modules = from_npm(f"typescript@{PIN}", work_folder / PIN)
    command = [node, "--max-old-space-size=8192", str(Path(__file__).with_name("calls.cjs"))]
    variables = {"NODE_PATH": str(modules), "SEE_INSTALLED": "1" if installed else ""}
    return run_oracle(command, root, sources(root, _ENDINGS), {**os.environ, **variables})


def version(work_folder: Path) -> str:
    return f"TypeScript {PIN}"
