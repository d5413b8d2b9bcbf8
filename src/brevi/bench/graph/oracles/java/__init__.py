"""Java's judge: javac's tree API, on all sources at once, with nothing on the class path."""

from __future__ import annotations

import os
from pathlib import Path

from brevi.bench.graph.keys import Site
from brevi.bench.graph.oracles import consult, program, sources
from brevi.bench.processes import run


def answer(root: Path, workshop: Path) -> list[Site]:
    paths = [path for path in sources(root, [".java"]) if not path.endswith("module-info.java")]
    command = [program("java"), "-Xss16m", str(Path(__file__).with_name("Calls.java"))]
    return consult(command, root, paths, {**os.environ, "CLASSPATH": str(workshop)})


def version(workshop: Path) -> str:
    """`java` compiles with its own JDK, which need not be that of the `javac` on PATH."""
    command = [program("java"), "--module", "jdk.compiler/com.sun.tools.javac.Main", "--version"]
    return run(command, workshop, os.environ).output.strip()
