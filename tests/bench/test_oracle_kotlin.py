"""The Kotlin oracle, on a project small enough to read."""

import shutil

import pytest

from brevi.bench.graph import oracles

SOURCE = """\
class Cart {
    fun add(count: Int) {}
    fun add(name: String) {}
}
fun main(action: () -> Unit) {
    Cart().add("a")
    println(1)
    action()
    missing()
}
"""


@pytest.mark.skipif(not (shutil.which("kotlinc") and shutil.which("java")), reason="needs kotlinc")
def test_each_call_gets_the_status_and_the_target_that_the_compiler_gives(tmp_path):
    (tmp_path / "Main.kt").write_text(SOURCE)
    found = {
        site.name: (site.status, [target.line for target in site.targets])
        for site in oracles.ask("kotlin", tmp_path)
    }
    assert found == {
        "Cart": ("internal", [1]),
        "add": ("internal", [3]),
        "println": ("external", []),
        "action": ("indirect", [5]),
        "missing": ("unknown", []),
    }
