"""Go's judge: `go/types`, for linux/amd64, with the standard library and no other dependency."""

from __future__ import annotations

import os
from pathlib import Path

from brevi.bench.graph.keys import Site
from brevi.bench.graph.oracles import consult, program, sources
from brevi.bench.processes import run


def answer(root: Path, workshop: Path) -> list[Site]:
    command = [program("go"), "run", str(Path(__file__).with_name("calls.go")), "--"]
    return consult(command, root, sources(root, [".go", "go.mod"]), _environment(workshop))


def version(workshop: Path) -> str:
    told = run([program("go"), "env", "GOVERSION"], workshop, _environment(workshop)).output
    return f"Go {told.strip().removeprefix('go')}"


def _environment(workshop: Path) -> dict[str, str]:
    return {
        **os.environ,
        **dict.fromkeys(("GOPROXY", "GOTELEMETRY", "GOWORK", "GOENV"), "off"),
        **dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "APPDATA"), str(workshop)),
        "GOCACHE": str(workshop / "cache"),
        "GOTOOLCHAIN": "local",
        "GOFLAGS": "",
        "CGO_ENABLED": "0",
    }
