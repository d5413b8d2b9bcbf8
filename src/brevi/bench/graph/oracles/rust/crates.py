"""A repository's crates as a `rust-project.json`, with every feature on and nothing downloaded."""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from brevi.bench.graph.oracles import program, sources
from brevi.bench.processes import RunError, run

_LIBRARIES = {"lib", "rlib", "dylib", "cdylib", "staticlib", "proc-macro"}
_STANDARD = ("core", "alloc", "std")


def describe(root: Path, folder: Path, environment: Mapping[str, str]) -> dict[str, Any]:
    sysroot = run([program("rustc"), "--print", "sysroot"], folder, environment).output.strip()
    targets = [
        (Path(manifest).parent, package, target)
        for manifest, package in _packages(root, folder, environment).items()
        for target in package["targets"]
    ]
    libraries = {
        home: index
        for index, (home, _, target) in enumerate(targets)
        if _LIBRARIES.intersection(target["kind"])
    }
    crates: list[dict[str, Any]] = [
        {
            "display_name": target["name"].replace("-", "_"),
            "root_module": target["src_path"],
            "edition": target["edition"],
            "deps": [],
            "cfg": ["test", "debug_assertions", *(f'feature="{f}"' for f in package["features"])],
            "is_workspace_member": True,
            "source": {"include_dirs": [str(root)], "exclude_dirs": [str(root / "target")]},
        }
        for _, package, target in targets
    ]
    # Add dev-dependencies last. They may form a cycle, and the edge that closes one is skipped.
    for for_tests in (False, True):
        for index, (home, package, _) in enumerate(targets):
            wanted = [(home, None)] + [
                (Path(each["path"]), each["rename"])
                for each in package["dependencies"]
                if "path" in each and (each["kind"] == "dev") == for_tests
            ]
            for path, rename in wanted:
                if path in libraries and not _reaches(crates, libraries[path], index):
                    name = (rename or crates[libraries[path]]["display_name"]).replace("-", "_")
                    if all(each["name"] != name for each in crates[index]["deps"]):
                        crates[index]["deps"].append({"crate": libraries[path], "name": name})
    return {**_standard_library(sysroot), "crates": crates}


def _standard_library(sysroot: str) -> dict[str, Any]:
    """Describe the standard library, or rust-analyzer would ask cargo, which goes online."""
    library = Path(sysroot, "lib", "rustlib", "src", "rust", "library")
    if not library.is_dir():
        raise RunError(f"rust-src, which this oracle needs, is not in {sysroot}")
    crates = [
        {
            "display_name": name,
            "root_module": str(library / name / "src" / "lib.rs"),
            "edition": "2024",
            "deps": [
                {"crate": index, "name": each} for index, each in enumerate(_STANDARD[:count])
            ],
            "is_workspace_member": False,
        }
        for count, name in enumerate(_STANDARD)
    ]
    return {"sysroot": sysroot, "sysroot_src": str(library), "sysroot_project": {"crates": crates}}


def _packages(root: Path, folder: Path, environment: Mapping[str, str]) -> dict[str, Any]:
    """Cargo runs outside the repository, so that it reads none of the settings there."""
    command = [program("cargo"), "metadata", "--no-deps", "--offline", "--format-version=1"]
    found: dict[str, Any] = {}
    for path in sorted(sources(root, ["Cargo.toml"]), key=len):
        if str(root / path) not in found:
            with suppress(RunError):
                listing = run([*command, f"--manifest-path={root / path}"], folder, environment)
                found |= {p["manifest_path"]: p for p in json.loads(listing.output)["packages"]}
    if not found:
        raise RunError(f"cargo finds no package in {root}")
    return found


def _reaches(crates: list[dict[str, Any]], start: int, goal: int) -> bool:
    reached = [start]
    for index in reached:
        reached += [each["crate"] for each in crates[index]["deps"] if each["crate"] not in reached]
    return goal in reached
