"""Java's oracle: javac's tree API, on all sources at once, with nothing on the class path."""

from __future__ import annotations

import os
from pathlib import Path

from brevi.bench.graph.keys import Site
from brevi.bench.graph.oracles import program, run_oracle, sources
from brevi.bench.processes import run


def answer(root: Path, work_folder: Path) -> list[Site]:
    paths = [path for path in sources(root, [".java"]) if not path.endswith("module-info.java")]
    command = [program("java"), "-Xss16m", str(Path(__file__).with_name("Calls.java"))]
    return run_oracle(command, root, paths, {**os.environ, "CLASSPATH": str(work_folder)})


def version(work_folder: Path) -> str:
    """`java` compiles with its own JDK, which need not be that of the `javac` on PATH."""
    command = [program("java"), "--module", "jdk.compiler/com.sun.tools.javac.Main", "--version"]
    return run(command, work_folder, os.environ).output.strip()
