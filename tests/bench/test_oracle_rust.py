"""rust-analyzer's answers on a small crate."""

import shutil
import subprocess
from pathlib import Path

import pytest

from brevi.bench.graph.oracles import rust

SOURCE = """\
trait Shape { fn area(&self) -> u8; }
struct Square;
impl Shape for Square {
    fn area(&self) -> u8 { 1 }
}
fn run(any: &dyn Shape, hook: fn()) {
    assert!("é".is_empty() || Some(Square).unwrap().area() == 1);
    any.area();
    hook();
    absent::area();
}
"""


def _works(name):
    """rustup leaves a program of this name even where the component is not installed."""
    found = shutil.which(name)
    if found is None:
        return False
    return subprocess.run([found, "--version"], capture_output=True, check=False).returncode == 0


def _has_library_source():
    sysroot = subprocess.check_output(["rustc", "--print", "sysroot"], text=True).strip()
    return Path(sysroot, "lib/rustlib/src/rust/library").is_dir()


@pytest.mark.skipif(
    not (all(map(_works, ("rust-analyzer", "cargo", "rustc"))) and _has_library_source()),
    reason="needs rust-analyzer and rust-src",
)
def test_calls_are_bound_as_the_compiler_binds_them(tmp_path):
    root = tmp_path.resolve() / "crate"
    (root / "src").mkdir(parents=True)
    (root / "Cargo.toml").write_text('[package]\nname = "a"\nedition = "2021"\n')
    (root / "src/lib.rs").write_text(SOURCE, encoding="utf-8")

    sites = {(site.line, site.name): site for site in rust.answer(root, tmp_path)}

    assert {place: (s.status, [t.line for t in s.targets]) for place, s in sites.items()} == {
        (7, "is_empty"): ("external", []),
        (7, "Some"): ("external", []),
        (7, "unwrap"): ("external", []),
        (7, "area"): ("internal", [4]),
        (8, "area"): ("internal", [1]),
        (9, "hook"): ("indirect", [6]),
        (10, "area"): ("unknown", []),
    }
    assert [target.line for target in sites[8, "area"].overrides] == [4]
    assert sorted(path.name for path in root.iterdir()) == ["Cargo.toml", "src"]
