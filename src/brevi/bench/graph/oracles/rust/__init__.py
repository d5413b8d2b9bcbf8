"""rust-analyzer as the judge of Rust, through the LSIF index that it writes.

It needs `rust-analyzer`, `cargo` and `rustc` on PATH, and the `rust-src` component. No build script
or procedural macro is run, and a call that needs a downloaded crate is `unknown`.
"""

from __future__ import annotations

import json
import os
import tempfile
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from brevi.bench.graph.keys import Site, Target
from brevi.bench.graph.oracles import program, sources
from brevi.bench.graph.oracles.rust.crates import describe
from brevi.bench.graph.oracles.rust.lsif import Place, definitions
from brevi.bench.graph.oracles.rust.syntax import Source
from brevi.bench.processes import run

if TYPE_CHECKING:
    from tree_sitter import Node


def answer(root: Path, workshop: Path) -> list[Site]:
    environment = {**os.environ, "CARGO_NET_OFFLINE": "true"}
    with tempfile.TemporaryDirectory(dir=workshop) as name:
        folder = Path(name)
        project = folder / "rust-project.json"
        project.write_text(json.dumps(describe(root, folder, environment)), encoding="utf-8")
        index = run([program("rust-analyzer"), "lsif", str(project)], folder, environment).output
    defined = definitions(index)
    paths = {root / path: path for path in sources(root, [".rs"])}
    source = cache(lambda file: Source(file.read_bytes()))

    def site(file: Path, name: Node, start_line: int) -> Site:
        call = (paths[file], source(file).text(name), name.start_point[0] + 1, start_line)
        place = defined.get(Place(file, *source(file).position(name)))
        if place is None or call[1] == "Self":
            return Site(*call, "unknown")
        if place.file not in paths:
            return Site(*call, "external")
        declared = source(place.file).at(place.line, place.column)
        line = place.line + 1
        target = Target(paths[place.file], source(place.file).text(declared), line, line)
        status = source(place.file).status(declared)
        return Site(*call, status, (target,) if status in ("internal", "indirect") else ())

    return [site(file, *call) for file in paths for call in source(file).calls()]
