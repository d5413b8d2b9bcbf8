"""Stored keys: what made them, and whether they still fit the code."""

import pytest

from brevi.bench.graph import accuracy, keys, oracles, results
from brevi.bench.graph.bench import Bench, Repository
from brevi.bench.graph.keys import Site, Target
from brevi.errors import BreviError
from support import Project

CODE = "def f(): ...\nf()\n"
KEY = [Site("a.py", "f", 2, 2, "internal", (Target("a.py", "f", 1, 1),))]


@pytest.fixture
def graded(tmp_path, monkeypatch):
    """Grade `one`, or other folders beside it. The compiler is of a newer version each time."""
    versions = (f"checker {number}" for number in range(1, 9))
    monkeypatch.setattr(oracles, "compiler", lambda _: next(versions))
    monkeypatch.setattr(oracles, "ask", lambda *_: KEY)
    for name in ("one", "two"):
        Project(tmp_path / name).write({"a.py": CODE, "b.go": "package b\n"})

    def grade(names=("one",), language="python"):
        repositories = [Repository.at(tmp_path / name, language) for name in names]
        return accuracy.measure(Bench(repositories, ["brevi"], keys_folder=tmp_path / "keys"))

    return grade


def test_the_compiler_is_stored_with_its_key_and_is_reported(graded, tmp_path):
    assert graded().compilers == {"one": "checker 1"}
    (tmp_path / "keys/two.jsonl").write_bytes(keys.encode(KEY))
    results.save(graded(["one", "two"]), tmp_path)
    outcome = Project(tmp_path / "one").brevi("bench", "graph", "report", "..", "--draft")
    assert "\nKeys: checker 1 for one; compiler not recorded for two.\n" in outcome.out


def test_a_key_that_was_replaced_is_not_credited_to_the_old_compiler(graded, tmp_path):
    graded()
    (tmp_path / "keys/one.jsonl").write_bytes(
        keys.encode([*KEY, Site("a.py", "g", 3, 3, "unknown")])
    )
    assert graded().compilers == {}


def test_a_key_of_other_code_is_refused(graded, tmp_path):
    graded()
    (tmp_path / "one/a.py").write_bytes(CODE.replace("\n", "\r\n").encode())
    assert graded().rows[0].recall == (1, 1)
    (tmp_path / "one/a.py").write_text(f"\n{CODE}")
    with pytest.raises(BreviError, match="was made from other code"):
        graded()


def test_a_key_of_another_language_is_refused(graded):
    graded()
    with pytest.raises(BreviError, match="stored key has no call into the repository from a go"):
        graded(language="go")


def test_a_key_that_is_refused_is_not_stored(graded, tmp_path):
    with pytest.raises(BreviError, match="has no call"):
        graded(language="go")
    assert not (tmp_path / "keys").exists()


def test_a_damaged_origin_is_named(graded, tmp_path):
    graded()
    (tmp_path / "keys/one.origin.json").write_text("{")
    with pytest.raises(BreviError, match="not the origin of a key"):
        graded()
