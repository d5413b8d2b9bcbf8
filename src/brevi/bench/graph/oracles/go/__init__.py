"""Go's judge: `go/types`, for linux/amd64, with the standard library and no other dependency."""

from __future__ import annotations

import os
from pathlib import Path

from brevi.bench.graph.keys import Site
from brevi.bench.graph.oracles import consult, program, sources


def answer(root: Path, workshop: Path) -> list[Site]:
    environment = {
        **os.environ,
        **dict.fromkeys(("GOPROXY", "GOTELEMETRY", "GOWORK", "GOENV"), "off"),
        **dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "APPDATA"), str(workshop)),
        "GOCACHE": str(workshop / "cache"),
        "GOTOOLCHAIN": "local",
        "GOFLAGS": "",
        "CGO_ENABLED": "0",
    }
    command = [program("go"), "run", str(Path(__file__).with_name("calls.go")), "--"]
    return consult(command, root, sources(root, [".go", "go.mod"]), environment)
