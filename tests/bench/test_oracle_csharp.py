import shutil

import pytest

from brevi.bench.graph.oracles import csharp

PROGRAM = """class A {
  void M(int n) { }
  void M(string s) { }
  void Run(System.Action act, Missing missing) {
    M("a");
    act();
    "a".Trim();
    missing.M(1);
  }
}
"""


@pytest.mark.skipif(not shutil.which("dotnet"), reason="needs the .NET SDK")
def test_roslyn_tells_each_kind_of_call_apart(tmp_path):
    root, work_folder = tmp_path / "project", tmp_path / "workshop"
    root.mkdir()
    work_folder.mkdir()
    (root / "A.cs").write_text(PROGRAM, encoding="utf-8")
    sites = csharp.answer(root, work_folder)
    assert [(site.line, site.status, [each.line for each in site.targets]) for site in sites] == [
        (5, "internal", [3]),
        (6, "indirect", []),
        (7, "external", []),
        (8, "unknown", []),
    ]
