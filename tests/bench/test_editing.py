import ast
import sys
from pathlib import Path

from brevi.bench.graph.editing import Function, lines, measure

METHOD = "class A:\n\t@tea\n\tdef f(self, *a, **k): return 1\n\tdef g(self): ...\n"


def test_an_edit_leaves_valid_code_and_the_rest_of_the_file():
    function = Function("a.py", METHOD, ast.parse(METHOD).body[0].body[0])
    edited, other = ast.parse(function.edited(7, signature=True)).body[0].body
    assert ast.unparse(edited).startswith("@tea\ndef f(self, *a, added_7=None, **k):")
    assert ast.unparse(edited).endswith("brevi_probe(7)\n    return 1")
    assert other.name == "g"


def test_each_kind_of_edit_is_timed_on_both_servers(project):
    for n in range(5):
        project.write({f"m{n}.py": f"def f{n}(): ...\n"})
        project.write({f"use{n}.py": f"from m{n} import f{n}\nf{n}()\n"})
    result = measure(project.root, runs=1, edits=10, baseline=Path(sys.executable), peer=False)
    assert (result.files, len(result.memory)) == (11, 10)
    assert [each.theirs is not None for each in result.comparisons] == [False, *[True] * 7]
    assert "Memory over 10 edits" in list(lines(result))[-1]
