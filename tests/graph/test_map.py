"""`brevi map`: what it puts first, and that it keeps to its budget."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brevi.bench.tokens import count_tokens
from brevi.graph.tasks.centrality import is_auxiliary
from support import SHOP, Project

LEDGER = {
    "app/ledger.py": """\
class Ledger:
    def get_id(self):
        return 1

    def post(self, entry):
        if not entry:
            raise ValueError(entry)
        self.last = entry
        return entry


def forgotten():
    first = 1
    second = 2
    return first + second
""",
    **{
        f"app/use{n}.py": "from app.ledger import Ledger\n"
        f"def use{n}(ledger: Ledger):\n    ledger.post(ledger.get_id())\n"
        for n in range(4)
    },
    "tests/helpers.py": "def make():\n    pass\n",
    "tests/test_all.py": "from tests.helpers import make\n"
    + "".join(f"def test_{n}():\n    make()\n" for n in range(30)),
    "examples/demo.py": "def show():\n    pass\n"
    + "".join(f"def demo_{n}():\n    show()\n" for n in range(30)),
}

AWKWARD = {
    "a/qzx_wvk/jjq.py": "".join(f"def xqzvkj{n}wpf(zzkq, vvxj=0x1F): pass\n" for n in range(30)),
    "语言/𠜎𠜱.py": "".join(f"def 𠜎𠜱龘{n}(ᚠᚢ='\x1b\u2028'): pass\n" for n in range(30)),
    "b.ts": "".join(
        f"export const f{n} = <T,>(a: [T?][], {{b}}: {{b?:1}}) => a\n" for n in range(30)
    ),
}


def ranks(answer):
    return {e.symbol.name: e.rank for file in answer.files for e in file.entries}


def test_what_the_rest_depends_on_comes_before_getters_and_unused_code(project):
    rank = ranks(project.write(LEDGER).graph.map())
    assert (rank["Ledger"], rank["Ledger.post"]) == (1, 2)
    assert rank["use0"] < rank["forgotten"]
    assert rank["Ledger.post"] < rank["Ledger.get_id"]


def test_tests_and_examples_come_last_however_much_they_call_each_other(project):
    rank = ranks(project.write(LEDGER).graph.map(budget=None))
    assert rank["forgotten"] < min(rank["make"], rank["show"])


def test_a_project_of_tests_alone_is_still_ranked(project):
    project.write({path: text for path, text in LEDGER.items() if path.startswith("tests/")})
    assert ranks(project.graph.map())["make"] == 1


def test_a_project_that_is_nearly_all_scripts_is_ranked_by_them(project):
    uses = "".join(f"def job_{n}():\n    shared()\n" for n in range(30))
    project.write({"setup.py": "name = 'x'\n", "scripts/jobs.py": uses + "def shared(): pass\n"})
    assert ranks(project.graph.map())["shared"] == 1


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("examples/a.py", True),
        ("web/benchmarks/a.ts", True),
        ("examples/src/main/java/A.java", True),
        ("src/main/java/com/example/A.java", False),
        ("src/counterexamples/a.py", False),
    ],
)
def test_a_folder_of_examples_is_told_from_a_package_of_that_name(path, expected):
    assert is_auxiliary(path) == expected


def test_symbols_are_grouped_by_file_with_line_and_signature(project):
    project.write({"a.py": "class A:\n    def f(self, x: int): pass\n\ndef g(): A().f(1)\n"})
    assert project.brevi("map").out == "a.py\n  1 class A\n    2 def f(self, x: int)\n  4 def g()\n"


def test_what_is_left_out_is_counted(project):
    total = len(ranks(project.write(SHOP).graph.map(budget=None)))
    answer = project.brevi("map", "--budget", "90", "--json").json()
    shown = sum(len(file["entries"]) for file in answer["files"])
    assert 0 < shown == total - answer["omitted"] < total
    assert len(answer["files"]) + answer["omitted_files"] == 3
    assert f"... and {answer['omitted']} more" in project.brevi("map", "--budget", "90").out


def test_a_budget_too_small_for_the_count_is_refused(project):
    outcome = project.write(SHOP).brevi("map", "--budget", "3")
    assert (outcome.code, outcome.out) == (2, "")
    assert "a budget of at least" in outcome.err


def test_a_project_with_no_symbol_says_so(project):
    assert project.write({"a.py": "print(1)\n"}).brevi("map").out == "No file declares a symbol.\n"


@pytest.fixture(scope="module", params=[LEDGER, AWKWARD], ids=["plain", "awkward"])
def sample(request, tmp_path_factory):
    return Project(tmp_path_factory.mktemp("map")).write(request.param)


@settings(max_examples=15)
@given(budget=st.integers(50, 2000))
def test_real_tokens_fit_the_budget_and_a_greater_one_only_adds(sample, budget):
    outcome = sample.brevi("map", "--budget", str(budget))
    assert outcome.code == 0
    assert count_tokens(outcome.out) <= budget
    smaller, greater = (ranks(sample.graph.map(budget=n)) for n in (budget, budget + 100))
    assert smaller.items() <= greater.items()


def test_the_ranking_is_stored_until_the_graph_changes(project, monkeypatch):
    first = project.write(LEDGER).graph.map()
    with monkeypatch.context() as patch:
        patch.delattr("brevi.graph.tasks.project_map.centrality")
        assert project.graph.map() == first
    assert project.graph.status().synced["parsed"] == 0
    (project.root / "app/use0.py").unlink()
    after = project.write({"app/new.py": "def fresh(): pass\n"}).graph.map()
    project.graph.index(full=True)
    assert after == project.graph.map() != first
