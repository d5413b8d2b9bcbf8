"""Go's oracle: `go/types`, for linux/amd64, with the standard library and no other dependency."""

from __future__ import annotations

import os
from pathlib import Path

from brevi.bench.graph.keys import Site
from brevi.bench.graph.oracles import program, run_oracle, sources
from brevi.bench.processes import run


def answer(root: Path, work_folder: Path) -> list[Site]:
    command = [program("go"), "run", str(Path(__file__).with_name("calls.go")), "--"]
    return run_oracle(command, root, sources(root, [".go", "go.mod"]), environment(work_folder))


def version(work_folder: Path) -> str:
    told = run([program("go"), "env", "GOVERSION"], work_folder, environment(work_folder)).output
    return f"Go {told.strip().removeprefix('go')}"


def environment(work_folder: Path) -> dict[str, str]:
    return {
        **os.environ,
        **dict.fromkeys(("GOPROXY", "GOTELEMETRY", "GOWORK", "GOENV"), "off"),
        **dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "APPDATA"), str(work_folder)),
        "GOCACHE": str(work_folder / "cache"),
        "GOTOOLCHAIN": "local",
        "GOFLAGS": "",
        "CGO_ENABLED": "0",
    }
