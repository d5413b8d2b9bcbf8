"""A home folder of a test's own, for the commands that edit the agents' files."""

import os
import shlex
import sys
from pathlib import Path

_MOVERS = (
    *("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "COPILOT_HOME"),
    *("XDG_CONFIG_HOME", "PI_CODING_AGENT_DIR"),
)


def empty_home(folder: Path, monkeypatch) -> Path:
    """With nothing on PATH."""
    folder.mkdir()
    for name in _MOVERS:
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE", "PATH"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setenv("BREVI_HOME", str(folder / "brevi"))
    return folder


def put_brevi_on_path(folder: Path, monkeypatch) -> None:
    script = f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -P -m brevi "$@"\n'
    write(folder / ("brevi.exe" if os.name == "nt" else "brevi"), script).chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))


def write(path: Path, content: str | bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def contents(folder: Path) -> dict[str, bytes | None]:
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
    }
