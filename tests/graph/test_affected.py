"""`brevi affected` selects every test that a change can reach, and says when it cannot know."""

import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brevi.cost import tokens
from brevi.graph.conventions.testing import is_test_code, is_test_file
from brevi.graph.tasks.affected import render
from support import Project, posix_only

PRICES = "def net():\n    return 1\n\n\ndef tax():\n    return 2\n"
SHOP = {
    "prices.py": PRICES,
    "cart.py": "from prices import net\ndef total():\n    return net()\n",
    "tests/test_net.py": "from prices import net\ndef test_net():\n    net()\ndef test_no(): ...\n",
    "tests/test_tax.py": "from prices import tax\ndef test_tax():\n    tax()\n",
    "tests/test_cart.py": "from cart import total\ndef test_total():\n    total()\n",
    "tests/test_apart.py": "def test_apart(): ...\n",
}
FAILED = "--brevi-affected-failed\n"
NET = ["tests/test_net.py", "tests/test_cart.py"]
ALL = sorted(path for path in SHOP if path.startswith("tests/"))

DECOY = {
    "py": {"decoy/test_decoy.py": "def test_decoy(): ...\n"},
    "go": {
        "go.mod": "module m\n",
        "decoy_test.go": 'package m\nimport "testing"\nfunc TestDecoy(t *testing.T) {}\n',
    },
    "ts": {"decoy.test.ts": "it('is apart', () => {})\n"},
    "java": {"src/test/DecoyTest.java": "class DecoyTest {\n  @Test void apart() {}\n}\n"},
}
GO_TEST = 'package m\nimport "testing"\nfunc TestIt(t *testing.T) {\n\t%s\n}\n'
LIB = "def f():\n    return OLD\n"
# In each, the text OLD changes, and that reaches the last file alone.
REACHES = {
    "dispatch": {
        "base.py": "class A:\n    def m(self): ...\ndef run(a: A):\n    a.m()\n",
        "lib.py": "from base import A\nclass B(A):\n    def m(self):\n        OLD\n",
        "test_it.py": "from base import run\ndef test_it(x):\n    run(x)\n",
    },
    "reference": {"lib.py": LIB, "test_it.py": "import lib\ndef test_it():\n    map(lib.f, [])\n"},
    "fixture": {
        "conftest.py": "import pytest\n@pytest.fixture\ndef db():\n    return OLD\n",
        "test_it.py": "def test_it(db): ...\n",
    },
    "usefixtures": {
        "conftest.py": "import pytest\n@pytest.fixture(name='db')\ndef make():\n    return OLD\n",
        "test_it.py": "import pytest\n@pytest.mark.usefixtures('db')\ndef test_it(): ...\n",
    },
    "autouse": {
        "a/conftest.py": "import pytest\n@pytest.fixture(autouse=True)\ndef db():\n    OLD\n",
        "a/b/test_it.py": "def test_it(): ...\n",
    },
    "inherited setUp": {
        "tests/base.py": "class Base:\n    def setUp(self):\n        OLD\n",
        "tests/test_it.py": "from base import Base\nclass TestIt(Base):\n    def test(self): ...\n",
    },
    "inherited test": {
        "tests/base.py": "class Base:\n    def test_it(self):\n        OLD\n",
        "tests/test_it.py": "from base import Base\nclass TestIt(Base): ...\n",
    },
    "inherited constructor": {
        "lib.py": "class A:\n    def __init__(self):\n        OLD\nclass B(A): ...\n",
        "test_it.py": "from lib import B\ndef test_it():\n    B()\n",
    },
    "stub": {
        "lib.py": LIB,
        "lib.pyi": "def f() -> int: ...\n",
        "test_it.py": "import lib\ndef test_it():\n    lib.f()\n",
    },
    "setter": {
        "lib.py": "class A:\n    @property\n    def n(self): ...\n"
        "    @n.setter\n    def n(self, n):\n        OLD\n",
        "test_it.py": "from lib import A\ndef test_it():\n    A().n = 1\n",
    },
    "overload": {
        "lib.ts": "export function f(a: string): void\nexport function f(a: number): void\n"
        "export function f(a) {\n  OLD\n}\nexport function g() { f(1) }\n",
        "it.test.ts": "import { g } from './lib'\nit('g', () => g())\n",
    },
    "special method": {
        "lib.py": "class A:\n    def __len__(self):\n        return OLD\n",
        "test_it.py": "from lib import A\ndef test_it():\n    len(A())\n",
    },
    "method of an outside base": {
        "lib.py": "import far\nclass A(far.Loader):\n    def load(self):\n        OLD\n",
        "test_it.py": "from lib import A\ndef test_it():\n    A()\n",
    },
    "getattr": {
        "lib.py": "class A:\n    def go(self, n):\n        getattr(self, n)()\n"
        "    def on_x(self):\n        OLD\n",
        "test_it.py": "from lib import A\ndef test_it():\n    A().go(x)\n",
    },
    "handler": {
        "lib.py": "import far\napp = far.App()\n@app.route('/')\ndef home():\n    OLD\n",
        "test_it.py": "from lib import app\ndef test_it():\n    app.get('/')\n",
    },
    "unresolved call": {
        "lib.py": "class A:\n    def save(self):\n        OLD\n",
        "test_it.py": "import lib\ndef test_it(x):\n    x.save()\n",
    },
    "unresolved property": {
        "lib.py": "class A:\n    @property\n    def size(self):\n        OLD\n",
        "test_it.py": "import lib\ndef test_it(x):\n    assert x.size\n",
    },
    "constant under another name": {
        "lib.py": "RATE = OLD\n",
        "test_it.py": "from lib import RATE as R\ndef test_it():\n    assert R\n",
    },
    "table of functions": {
        "lib.py": LIB + "TABLE = {1: f}\ndef run():\n    TABLE[1]()\n",
        "test_it.py": "from lib import run\ndef test_it():\n    run()\n",
    },
    "call on loading": {"lib.py": LIB + "X = f()\n", "test_it.py": "import lib\n"},
    "module that hands on": {
        "lib.py": "def f(): ...\n",
        "front.py": "from lib import f\nOLD\n",
        "test_it.py": "from front import f\n",
    },
    "module in a string": {"p/lib.py": "OLD\n", "test_it.py": "import_module('p.lib')\n"},
    "program": {
        "tool.py": LIB + "if __name__ == '__main__':\n    f()\n",
        "test_import.py": "import tool\n",
        "test_it.py": "import subprocess\nsubprocess.run(['python', '-m', 'tool'])\n",
    },
    "go call": {"a.go": "package m\nfunc F() {\n\tOLD()\n}\n", "a_test.go": GO_TEST % "F()"},
    "go Stringer": {
        "a.go": "package m\ntype N int\nfunc (N) String() string {\n\treturn OLD\n}\n",
        "a_test.go": GO_TEST % "var x N; t.Log(x)",
    },
    "go init": {"p/a.go": "package m\nfunc init() {\n\tOLD()\n}\n", "p/a_test.go": GO_TEST % ""},
    "beforeEach": {
        "lib.ts": "export function f() {\n  OLD\n}\nexport function g() {}\n",
        "g.test.ts": "import { g } from './lib'\nit('g', () => g())\n",
        "it.test.ts": "import { f } from './lib'\nbeforeEach(() => { f() })\n",
    },
    "barrel": {
        "p/lib.ts": "export function f() {}\n",
        "p/index.ts": "export { f } from './lib'\nOLD\n",
        "p/it.test.ts": "import { f } from '.'\nit('f', () => f())\n",
    },
    "test beside an index": {
        "p/index.ts": "export function f() {}\n",
        "vitest.config.ts": "export default { exclude: ['./p/index.test.ts'] }\n",
        "user.test.ts": "import { f } from './p'\n",
        "p/index.test.ts": "OLD()\n",
    },
    "junit": {
        "src/main/A.java": "class A {\n  static void f() {\n    OLD();\n  }\n}\n",
        "src/test/ASpec.java": "class ASpec {\n  @BeforeEach\n  void up() { A.f(); }\n"
        "  @Test\n  void works() {}\n}\n",
    },
}


def selected(project, *files, **options):
    return [test.file for test in project.graph.affected(files, **options).tests]


@pytest.fixture
def shop(project):
    return project.write(SHOP).commit()


@pytest.mark.parametrize("way", REACHES)
def test_a_change_reaches_a_test_through(project, way):
    files = REACHES[way]
    test = list(files)[-1]
    project.write(files | DECOY[test.rpartition(".")[2]]).commit()
    project.write({path: text.replace("OLD", "NEW") for path, text in files.items()})
    selection = project.graph.affected()
    assert ([each.file for each in selection.tests], selection.doubts) == ([test], ())


def test_a_go_test_main_reaches_its_whole_package(project):
    main = "package m\nfunc TestMain(m *testing.M) {\n\t%s()\n}\n"
    project.write(DECOY["go"] | {"p/main_test.go": main % "a", "p/b_test.go": GO_TEST % ""})
    project.commit().write({"p/main_test.go": main % "b"})
    assert selected(project) == ["p/main_test.go", "p/b_test.go"]


def test_a_file_counts_whole_and_the_nearest_tests_come_first(shop):
    outcome = shop.brevi("affected", "prices.py")
    assert outcome == (0, "tests/test_net.py\ntests/test_tax.py\ntests/test_cart.py\n", "")


@pytest.mark.parametrize("state", ["unstaged", "staged", "committed", "crlf", "utf-16"])
def test_a_diff_is_read_down_to_the_function(shop, state):
    text = "# Prices.\n" + PRICES.replace("1", "3")
    saved = {"crlf": text.replace("\n", "\r\n"), "utf-16": text.encode("utf-16")}
    shop.write({"prices.py": saved.get(state, text)})
    if state == "staged":
        shop.git("add", "prices.py")
    if state == "committed":
        shop.commit()
    assert selected(shop, since="HEAD~" if state == "committed" else None) == NET


def test_json_names_the_functions_and_why_shows_the_chain(shop):
    shop.write({"prices.py": PRICES.replace("1", "3")})
    answer = shop.brevi("affected", "--json").json()
    assert answer["changed"] == [{"file": "prices.py", "symbols": ["net"]}]
    assert [test["functions"] for test in answer["tests"]] == [["test_net"], ["test_total"]]
    assert shop.brevi("affected", "--why").out.splitlines()[2:] == [
        "tests/test_cart.py",
        "  tests/test_cart.py:3  test_total calls total",
        "  cart.py:3  total calls net",
    ]


def test_a_deleted_function_reaches_what_still_names_it(shop):
    shop.write({"prices.py": PRICES.partition("def tax")[0]})
    assert selected(shop) == ["tests/test_tax.py"]


def test_a_new_test_selects_itself_and_litter_selects_nothing(shop):
    shop.write({"tests/test_é new.py": "def test_it(): ...\n", "__pycache__/a.pyc": ""})
    assert selected(shop) == ["tests/test_é new.py"]


def test_a_file_that_nothing_can_load_selects_nothing(shop):
    outcome = shop.write({"alone.py": PRICES.replace("net", "own")}).brevi("affected")
    assert outcome == (1, "", "brevi: no test reaches the change\n")


def test_a_function_that_nothing_calls_selects_the_tests_that_load_it(shop):
    outcome = shop.write({"cart.py": SHOP["cart.py"] + "def new(): ...\n"}).brevi("affected")
    assert outcome.out == "tests/test_cart.py\n"


def test_a_touched_file_has_not_changed(shop):
    os.utime(shop.root / "prices.py", (1, 1))
    assert shop.brevi("affected") == (1, "", "brevi: nothing has changed\n")


@pytest.mark.parametrize(
    ("files", "arguments", "reason"),
    [
        ({"pyproject.toml": ""}, (), "configuration"),
        ({"tests/data.json": "1"}, ("tests/data.json",), "configuration or data"),
        ({}, ("nowhere.py",), "no such file"),
        ({}, ("../outside.py",), "no such file"),
        ({"cart.py": "def total(:\n"}, (), "does not parse"),
        ({"tox.ini": "python_files"}, ("cart.py",), "does not parse"),
    ],
)
def test_what_cannot_be_known_is_said_and_selects_everything(shop, files, arguments, reason):
    outcome = shop.write(files).brevi("affected", "--json", *arguments)
    assert (outcome.code, sorted(test["file"] for test in outcome.json()["tests"])) == (0, ALL)
    assert reason in outcome.err
    assert reason in outcome.json()["doubts"][0]["reason"]


def test_a_renamed_file_is_a_doubt(shop):
    shop.git("mv", "cart.py", "basket.py")
    outcome = shop.brevi("affected")
    assert sorted(outcome.out.split()) == ALL
    assert "cart.py: it was deleted or renamed" in outcome.err


def test_prose_beside_a_change_adds_no_tests(shop):
    shop.write({"prices.py": PRICES.replace("1", "3"), "CHANGES.md": "Dearer"})
    assert selected(shop) == NET


def test_a_readme_selects_no_test_even_if_a_build_script_reads_it(shop):
    shop.write({"README.md": "Hi", "setup.py": "open('README.md')\n"}).commit()
    outcome = shop.write({"README.md": "Hello"}).brevi("affected")
    assert (outcome.code, outcome.out) == (1, "")
    assert "README.md: it is prose that no code reads" in outcome.err


def test_without_git_or_a_commit_everything_is_selected(project):
    outcome = project.write(SHOP).brevi("affected")
    assert outcome.out.split() == ALL
    assert "git cannot say" in outcome.err
    assert project.brevi("affected", "--since", "HEAD").code == 2
    project.git("init", "--quiet")
    project.git("add", "prices.py")
    assert sorted(selected(project)) == ALL


def test_a_project_in_a_subfolder_sees_its_own_changes(project):
    inner = Project(project.root / "inner").write(SHOP)
    project.commit().write({"other.txt": "", "inner/prices.py": PRICES.replace("1", "3")})
    assert selected(inner) == NET


@pytest.mark.parametrize("ref", ["--output=made", "--all", "nothing", "", "HEAD:cart.py", "^HEAD"])
def test_a_ref_is_a_commit_and_never_an_option(shop, ref):
    outcome = shop.brevi("affected", f"--since={ref}")
    assert outcome == (2, FAILED, f"brevi: {ref!r} is not a commit of this repository\n")
    assert not (shop.root / "made").exists()


@posix_only
def test_no_filter_of_the_repository_runs(shop):
    shop.write({".git/info/attributes": "* filter=x diff=x\n"})
    for setting in ("filter.x.clean", "diff.x.textconv"):
        shop.git("config", setting, "touch ran; cat")
    # An index older than its files makes git read them.
    os.utime(shop.root / ".git/index", (1, 1))
    shop.write({"prices.py": PRICES.replace("1", "3")})
    assert selected(shop) == NET
    assert not (shop.root / "ran").exists()


def test_a_budget_cuts_chains_but_never_the_runners_list(project):
    tests = {f"test_{n}.py": SHOP["tests/test_tax.py"] for n in range(40)}
    project.write({"prices.py": PRICES} | tests)
    assert len(project.brevi("affected", "prices.py", "--budget", "9").out.split()) == 40
    why = project.brevi("affected", "prices.py", "--why", "--budget", "400").out
    assert tokens(why) <= 400
    assert set(tests) < set(why.splitlines())
    assert f"chains left out: {40 - why.count('calls tax')} " in why
    summary = "\n".join(render.summary(project.graph.affected(["prices.py"]), 100))
    assert tokens(summary) <= 100
    assert f"test files left out: {40 - summary.count('.py')} " in summary


@settings(max_examples=12)
@given(st.lists(st.sets(st.integers(0, 4), max_size=2), min_size=5, max_size=5), st.integers(0, 4))
def test_exactly_the_tests_with_a_path_of_calls_are_selected(tmp_path_factory, calls, changed):
    def library(edited):
        bodies = ([*(f"f{m}()" for m in sorted(calls[n])), str(n == edited)] for n in range(5))
        return "".join(f"def f{n}():\n    {'; '.join(body)}\n" for n, body in enumerate(bodies))

    tests = {f"test_{n}.py": f"import lib\ndef test():\n    lib.f{n}()\n" for n in range(5)}
    project = Project(tmp_path_factory.mktemp("calls")).write(tests | {"lib.py": library(None)})
    project.commit().write({"lib.py": library(changed)})
    reaching = {changed}
    for _ in range(5):
        reaching |= {n for n in range(5) if calls[n] & reaching}
    found = selected(project)
    assert found[0] == f"test_{changed}.py"
    assert sorted(found) == [f"test_{n}.py" for n in sorted(reaching)]


@pytest.mark.parametrize(
    ("path", "is_collected", "is_for_tests"),
    [
        ("app/tests.py", True, True),
        ("conftest.py", False, True),
        ("tests/helpers.py", False, True),
        ("src/contest.py", False, False),
        ("a/__tests__/b.tsx", True, True),
        ("src/latest.ts", False, False),
        ("p/testdata/a_test.go", False, True),
        ("m/src/test/java/AIT.java", True, True),
        ("m/src/main/java/test/ATest.java", False, False),
    ],
)
def test_conventions(path, is_collected, is_for_tests):
    assert (is_test_file(path), is_test_code(path)) == (is_collected, is_for_tests)


def test_a_method_of_what_a_fixture_returns_is_called_and_is_no_fixture(project):
    fixture = "import pytest\nfrom app import App\n@pytest.fixture\ndef app():\n    return App()\n"
    source = "class App:\n    def run(self):\n        return 1\n"
    test = "def test_run(app):\n    app.run()\n"
    project.write({"app.py": source, "conftest.py": fixture, "test_app.py": test}).commit()
    project.write({"app.py": source.replace("1", "2")})
    assert "test_run calls App.run" in project.brevi("affected", "--why").out
