"""Each peer's reader, on a tiny index that is written here."""

import json
import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from brevi.bench.graph import artifacts
from brevi.bench.graph.arms import ARMS, CodeGraph, Release, ToolGraph
from brevi.bench.graph.edits import Edit
from brevi.bench.graph.grader import Edge
from brevi.bench.processes import RunError
from support import Project

CALL = Edge("a.py", 4, "lib/b.py", 2, "f")
EXPECTED = ToolGraph(
    [CALL],
    frozenset({"a.py", "lib/b.py"}),
    frozenset({("a.py", "lib/b.py"), ("a.py", "empty.py")}),
)


def write_database(file, script):
    with closing(sqlite3.connect(file)) as database:
        database.executescript(script)


def write_codegraph(folder):
    write_database(
        folder / "codegraph.db",
        """
        CREATE TABLE nodes (id, kind, name, file_path, start_line);
        CREATE TABLE edges (kind, source, target, line);
        INSERT INTO nodes VALUES (1, 'function', 'g', 'a.py', 3),
            (2, 'function', 'f', 'lib/b.py', 2), (3, 'file', 'empty.py', 'empty.py', 1),
            (4, 'file', 'b.py', 'lib/b.py', 1);
        INSERT INTO edges VALUES ('calls', 1, 2, 4), ('imports', 1, 3, 1), ('contains', 4, 2, 2);
        """,
    )


def write_code_review_graph(folder):
    write_database(
        folder / "graph.db",
        """
        CREATE TABLE metadata (key, value);
        CREATE TABLE nodes (qualified_name, kind, name, file_path, line_start);
        CREATE TABLE edges (kind, file_path, target_qualified, line);
        INSERT INTO metadata VALUES ('repo_root', '/old');
        INSERT INTO nodes VALUES ('a::g', 'Test', 'g', '/old/a.py', 3),
            ('b::f', 'Function', 'f', '/old/lib/b.py', 2), ('e', 'File', 'e', '/old/empty.py', 1);
        INSERT INTO edges VALUES ('CALLS', '/old/a.py', 'b::f', 4), ('CALLS', '/old/a.py', 'f', 5),
            ('IMPORTS_FROM', '/old/a.py', 'e', 1), ('TESTED_BY', '/old/a.py', 'a::g', 4),
            ('CONTAINS', '/old/lib/b.py', 'b::f', 2);
        """,
    )


def write_graphify(folder, edges="edges"):
    def placed(file, line, **fields):
        return {"source_file": file, "source_location": f"L{line}", **fields}

    nodes = [
        placed("a.py", 3, id="g", label="g()", file_type="code"),
        placed("lib/b.py", 2, id="f", label=".f()", file_type="code"),
        placed("lib/b.py", 1, id="b", label="b.py", file_type="code"),
        placed("empty.py", 1, id="e", label="empty.py", file_type="code"),
        placed("empty.py", 1, id="why", label="A comment.", file_type="rationale"),
        placed("", 1, id="outside", label="print()", file_type="code"),
    ]
    links = [
        placed("a.py", 4, source="g", target="f", relation="calls"),
        placed("a.py", 5, source="g", target="outside", relation="calls"),
        placed("a.py", 6, source="g", target="f", relation="indirect_call"),
        placed("a.py", 1, source="g", target="e", relation="imports"),
        placed("lib/b.py", 2, source="b", target="f", relation="contains"),
    ]
    (folder / "graph.json").write_text(json.dumps({"nodes": nodes, edges: links}))


def write_repowise(folder):
    def symbol(file, line, name):
        return {"node_type": "symbol", "file_path": file, "start_line": line, "name": name}

    nodes = {
        "g": symbol("a.py", 3, "g"),
        "f": symbol("lib/b.py", 2, "f"),
        "top": symbol("empty.py", 0, "__module__"),
        **{key: {"node_type": "file"} for key in ("a.py", "empty.py", "external:os")},
    }
    edges = [
        ("g", "f", "calls", [4]),
        ("a.py", "empty.py", "imports", []),
        ("a.py", "external:os", "imports", []),
        ("a.py", "g", "defines", []),
    ]
    (folder / "graph.json").write_text(json.dumps({"nodes": nodes, "edges": edges}))


WRITERS = {
    "CodeGraph": write_codegraph,
    "repowise": write_repowise,
    "Graphify": write_graphify,
    "code-review-graph": write_code_review_graph,
}


def stand_in(arm, root):
    tool = ARMS[arm](Release((), ""), root, root)
    (root / tool.index_folder).mkdir()
    return tool, root / tool.index_folder


def contents(folder):
    return {f.relative_to(folder): f.read_bytes() for f in folder.rglob("*") if f.is_file()}


@pytest.mark.parametrize("arm", WRITERS)
def test_a_reader_keeps_calls_that_end_in_the_repository_and_changes_nothing(arm, tmp_path):
    tool, index = stand_in(arm, tmp_path)
    WRITERS[arm](index)
    before = contents(index)
    assert tool.read() == EXPECTED
    assert contents(index) == before


def test_graphify_is_read_under_either_name_for_its_edges(tmp_path):
    tool, index = stand_in("Graphify", tmp_path)
    write_graphify(index, "links")
    assert tool.read() == EXPECTED


@pytest.mark.parametrize("arm", WRITERS)
def test_a_damaged_index_is_a_failure_and_no_empty_graph(arm, tmp_path):
    tool, index = stand_in(arm, tmp_path)
    WRITERS[arm](index)
    next(index.iterdir()).write_bytes(b"damaged" * 100)
    with pytest.raises(RunError, match="cannot be read"):
        tool.read()


@pytest.mark.parametrize("arm", ["repowise", "Graphify", "code-review-graph"])
def test_a_sync_that_did_nothing_is_refused(arm, tmp_path, monkeypatch):
    tool, index = stand_in(arm, tmp_path)
    WRITERS[arm](index)
    monkeypatch.setattr(tool, "run", lambda *_: None)
    with pytest.raises(RunError, match="lacks the new call"):
        tool.sync(Edit("a.py", 0))


def test_each_arm_is_listed_by_its_name_and_has_a_caveat():
    assert all(arm.name == name and arm.caveat.endswith(".") for name, arm in ARMS.items())


@pytest.mark.skipif(not os.environ.get("ASK_PEERS"), reason="installs CodeGraph; set ASK_PEERS")
def test_a_real_index_is_restored_with_the_same_bytes_and_edges(tmp_path, monkeypatch):
    release = CodeGraph.install()
    monkeypatch.setenv("BREVI_HOME", str(tmp_path / "cache"))
    root = Project(tmp_path / "tiny").write({"a.py": "def f(): ...\ndef g():\n    f()\n"}).root
    (tmp_path / "home").mkdir()
    tool = CodeGraph(release, root, tmp_path / "home")
    tool.build()
    index = root / tool.index_folder
    address = artifacts.Address(tool.name, release.version, "tiny", "a" * 40)
    built = contents(index)
    artifacts.store(address, index)
    tool_graph = tool.read()
    shutil.rmtree(index)
    assert artifacts.restore(address, index)
    assert contents(index) == built
    assert tool.read() == tool_graph
    assert tool_graph.calls == [Edge("a.py", 3, "a.py", 1, "f")]
