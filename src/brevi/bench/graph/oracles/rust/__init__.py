"""Rust's oracle: the LSIF index that rust-analyzer writes.

It needs `rust-analyzer`, `cargo` and `rustc` on PATH, and the `rust-src` component. No build script
or procedural macro is run, and a call that needs a downloaded crate is `unknown`.
"""

from __future__ import annotations

import json
import os
import tempfile
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from brevi.bench.graph.keys import Site, Target
from brevi.bench.graph.names import Name
from brevi.bench.graph.oracles import program, sources
from brevi.bench.graph.oracles.rust import names
from brevi.bench.graph.oracles.rust.crates import describe
from brevi.bench.graph.oracles.rust.lsif import Place, definitions
from brevi.bench.graph.oracles.rust.syntax import Source
from brevi.bench.processes import run

if TYPE_CHECKING:
    from tree_sitter import Node


def _definitions(root: Path, work_folder: Path) -> dict[Place, Place]:
    environment = {**os.environ, "CARGO_NET_OFFLINE": "true"}
    with tempfile.TemporaryDirectory(dir=work_folder) as scratch:
        folder = Path(scratch)
        project = folder / "rust-project.json"
        project.write_text(json.dumps(describe(root, folder, environment)), encoding="utf-8")
        index = run([program("rust-analyzer"), "lsif", str(project)], folder, environment).output
    return definitions(index)


def answer_names(root: Path, work_folder: Path) -> list[Name]:
    paths = {root / path: path for path in sources(root, [".rs"])}
    return list(names.rows(_definitions(root, work_folder), paths))


def answer(root: Path, work_folder: Path) -> list[Site]:
    defined = _definitions(root, work_folder)
    paths = {root / path: path for path in sources(root, [".rs"])}
    source = cache(lambda file: Source(file.read_bytes()))

    def target(file: Path, name: Node) -> Target:
        line = name.start_point[0] + 1
        return Target(paths[file], source(file).text(name), line, line)

    overrides: dict[tuple[Place | None, str], list[Target]] = defaultdict(list)
    for file in paths:
        for trait, name in source(file).implementations():
            place = defined.get(Place(file, *source(file).position(trait)))
            overrides[place, source(file).text(name)].append(target(file, name))

    def site(file: Path, name: Node, start_line: int) -> Site:
        call = (paths[file], source(file).text(name), name.start_point[0] + 1, start_line)
        place = defined.get(Place(file, *source(file).position(name)))
        if place is None or call[1] == "Self":
            return Site(*call, "unknown")
        if place.file not in paths:
            return Site(*call, "external")
        home = source(place.file)
        declared = home.at(place.line, place.column)
        if (status := home.status(declared)) == "external":
            return Site(*call, status)
        if status == "indirect" and name.prev_sibling and name.prev_sibling.type == ".":
            # `a.b()` never calls a field: rust-analyzer offers one when it finds no method.
            return Site(*call, "unknown")
        trait = home.trait_of(declared)
        others = overrides[Place(place.file, *home.position(trait)), call[1]] if trait else []
        return Site(*call, status, (target(place.file, declared),), tuple(sorted(others)))

    return [site(file, *call) for file in paths for call in source(file).calls()]


def version(work_folder: Path) -> str:
    return run([program("rust-analyzer"), "--version"], work_folder, os.environ).output.strip()
