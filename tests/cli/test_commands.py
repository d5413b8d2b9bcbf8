import io
import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brevi.cli import progress
from brevi.cli.printing import escaped
from support import posix_only

QUESTIONS = [
    ("index",),
    ("status",),
    ("search", "cart"),
    ("show", "Store"),
    ("outline", "shop/cart.py"),
    ("refs", "buy"),
    ("implementations", "Store"),
    ("callers", "buy"),
    ("callees", "buy"),
    ("impact", "Cart.add"),
    ("path", "test_buy", "Cart.add"),
]


@pytest.mark.parametrize("question", QUESTIONS, ids=" ".join)
def test_each_command_answers_in_words_and_in_json(shop, question):
    words, data = shop.brevi(*question), shop.brevi(*question, "--json")
    assert (words.code, words.err, data.code, data.err) == (0, "", 0, "")
    assert words.out
    assert data.json()


def test_callers_in_words(shop):
    assert shop.brevi("callers", "FileStore.save").out == (
        "FileStore.save (shop/store.py:12): 1 caller\n"
        "shop/cart.py:10  Cart.checkout  [via Store.save, annotation]  store.save(self)\n"
        "Unsettled, unknown receiver:\n"
        "shop/cart.py:24 anything.save(None)\n"
        "Not listed: 1 override, 3 namesakes.\n"
    )


def test_a_caller_says_which_overload_it_calls(project):
    project.write({"A.java": "class A {\n void f() {}\n void f(int x) {}\n void g() { f(1); } }"})
    assert "A.java:4  A.g -> line 3  [" in project.brevi("callers", "f").out


def test_impact_in_words(shop):
    assert shop.brevi("impact", "Cart.add", "--limit", "2").out == (
        "Cart.add (shop/cart.py:5): affects 3 symbols in 2 files\n"
        "shop/cart.py:15  buy -> Cart.add\n"
        "shop/cart.py:20  buy_all -[references]-> buy -> Cart.add\n"
        "... and 1 more (--limit 0 shows all): tests/test_cart.py 1\n"
    )


def test_an_export_row(shop):
    assert json.loads(shop.brevi("export").out.splitlines()[0]) == {
        "file": "shop/cart.py",
        "line": 10,
        "caller": "Cart.checkout",
        "target_file": "shop/store.py",
        "target_line": 7,
        "target_name": "save",
        "evidence": "annotation",
    }


@posix_only
@pytest.mark.parametrize(
    ("notation", "vertex", "arrow"),
    [
        ("dot", r'n0 [label="<module>\na\"b].py"];', "n0 -> n1;"),
        ("mermaid", 'n0["#60;module#62;<br>a#34;b#93;.py"]', "n0 --> n1"),
    ],
)
def test_diagrams_escape_names(project, notation, vertex, arrow):
    project.write({'a"b].py': "def f(): pass\nf()\nf()\n"})
    lines = [line.strip() for line in project.brevi("export", "--format", notation).out.split("\n")]
    assert (lines.count(vertex), lines.count(arrow)) == (1, 1)


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (("callers", "chekout"), 1, "did you mean `checkout`?"),
        (("outline", "nowhere.py"), 1, "nowhere.py: no such source file"),
        (("show", "shop/cart.py:999"), 1, "there is no line 999"),
        (("callers",), 2, "Missing argument 'SYMBOL'"),
        (("callers", "buy", "--depth", "-1"), 2, "--depth"),
        (("callers", "buy", "--depth", "9" * 30), 2, "depth is out of range"),
        (("callers", "caf\udce9"), 2, "not valid text"),
        (("index", "--jobs", "0"), 2, "--jobs"),
        (("frobnicate",), 2, "No such command"),
        (("-C", "nowhere", "status"), 2, "nowhere: no such folder"),
    ],
)
def test_a_failure_is_one_line_and_a_code(shop, arguments, code, message):
    outcome = shop.brevi(*arguments)
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (code, "", 1)
    assert message in outcome.err


@pytest.mark.parametrize("arguments", [("search", "zzz"), ("path", "Cart.add", "buy")])
def test_finding_nothing_exits_1(shop, arguments):
    assert shop.brevi(*arguments).code == 1


def test_having_no_callers_is_an_answer(shop):
    assert shop.brevi("callers", "test_buy")[:2] == (
        0,
        "test_buy (tests/test_cart.py:5): 0 callers\n",
    )


def test_an_ambiguous_name_lists_what_to_type_instead(shop):
    outcome = shop.brevi("callers", "save")
    assert outcome.code == 1
    assert "shop/store.py:12  method shop.store.FileStore.save\n" in outcome.err
    assert len(shop.brevi("callers", "save", "--json").json()["candidates"]) == 3


@pytest.mark.parametrize("question", [("index",), ("export",), ("callers", "f")], ids=" ".join)
def test_an_empty_folder_gets_a_clear_message(project, question):
    outcome = project.brevi(*question)
    assert outcome.code == 1
    assert "no source files to index, in any of c, cpp," in outcome.err


def test_status_names_what_was_skipped(project):
    project.write({"a.py": "x = = 1\n", "b.min.js": ""})
    assert "problems:\n  a.py:1  " in project.brevi("status").out
    assert "skipped, minified:\n  b.min.js\n" in project.brevi("status").out


@settings(max_examples=60)
@given(
    st.sampled_from(["callers", "search", "outline"]), st.text(":./\\*%'\0 1aé-pysho", max_size=9)
)
def test_no_argument_ends_in_a_traceback(shop, command, text):
    assert shop.brevi(command, "--", text).code in (0, 1, 2)


def test_source_cannot_steer_the_terminal(project):
    project.write({"a.py": "def f(): pass\nf()  # \x1b[2J \u202e\n"})
    assert "f()  # \\x1b[2J \\u202e\n" in project.brevi("callers", "f").out


@given(st.text())
def test_an_escaped_line_has_only_visible_characters_and_tabs(line):
    assert escaped(line).replace("\t", "").isprintable()


def test_output_is_utf_8_in_any_locale(project):
    project.write({"a.py": "def café(): pass\n"})
    out, _ = project.start("outline", "a.py", PYTHONIOENCODING="ascii").communicate()
    assert "café".encode() in out


@posix_only
def test_a_closed_pipe_ends_quietly(shop):
    with shop.start("export") as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", os.EX_OK)


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_is_drawn_only_on_a_terminal_and_then_wiped(monkeypatch, is_terminal):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    stream = io.StringIO()
    stream.isatty = lambda: is_terminal
    line = progress.ProgressLine(stream)
    line("parsing", 1, 2)
    line.close()
    assert ("1/2 files" in stream.getvalue()) == is_terminal
    assert stream.getvalue().endswith(" \r") == is_terminal
