"""`refs`, `implementations`, and what the other answers take from the account of a name."""

import pytest

import brevi
from brevi.bench.tokens import count_tokens
from support import SHOP

KILN = {
    "go.mod": "module example.test/kiln\n",
    "kiln.go": """\
package kiln

// MaxHeat is in degrees.
const MaxHeat = 900
const Warning = MaxHeat - 50

type Kiln struct{ Heat int }

func TooHot(k *Kiln) bool { return k.Heat > MaxHeat }
func Cool(k *Kiln)        { k.Heat = k.Heat - 1 }
func Warm() int           { return Warning }
func Watch()              { TooHot(nil) }
""",
    "a_test.go": "package kiln\n\nfunc TestHeat() {\n\t_ = MaxHeat\n\t_ = MaxHeat\n}\n",
    "page.html": "<p>{{ MaxHeat }}</p>\n",
}


@pytest.fixture
def kiln(project):
    return project.write(KILN)


def test_refs_in_words(kiln):
    assert kiln.brevi("refs", "MaxHeat").out == (
        "kiln.go:4: 4 uses (read), 1 in prose\n"
        "5 const Warning = MaxHeat - 50\n"
        "9 func TooHot(k *Kiln) bool { return k.Heat > MaxHeat }\n"
        "a_test.go:4 _ = MaxHeat\n"
        "5 _ = MaxHeat\n"
        "Unsettled, template:\n"
        "page.html:1 <p>{{ MaxHeat }}</p>\n"
    )


def test_the_heading_names_a_symbol_that_was_asked_for_by_line(kiln):
    assert kiln.brevi("refs", "kiln.go:4").out.startswith("kiln.go:4 MaxHeat: 4 uses")


def test_only_the_less_usual_roles_are_marked(project):
    project.write({"a.py": "def f(): ...\n", "b.py": "from a import f\nf()\nf()\nf()\ng = f\n"})
    assert project.brevi("refs", "f").out == (
        "a.py:1: 5 uses (call unless marked)\n"
        "b.py:1 from a import f\n2 f()\n3 f()\n4 f()\n5 read: g = f\n"
    )


def test_a_test_is_not_said_to_be_called_through_its_base(project):
    source = "class A < Base\n\n  def run; end\nend\n"
    graph = project.write({"a.rb": source, "a_spec.rb": source.replace("A", "B")}).graph
    assert [graph.refs(f"{p}:3").interfaces for p in ("a.rb", "a_spec.rb")] == [("Base",), ()]


def test_a_routes_uses_are_not_placed_on_the_name_of_the_callee(project):
    source = """\
from flask import Flask, url_for
app = Flask("a")
@app.route("/")
def home():
    return url_for("home")
"""
    rows = project.write({"a.py": source}).graph.references()
    unwritten = [(row.line, row.name) for row in rows if row.role in ("implicit", "string")]
    assert unwritten == [(3, "("), (5, "(")]


def test_a_member_that_every_object_has_is_no_use_of_getattr(project):
    source = "class A:\n    def __getattr__(self, name): ...\nA().size\nA().__dict__\n"
    uses = project.write({"a.py": source}).graph.refs("__getattr__").uses
    assert [use.line for use in uses] == [3]


def test_a_long_line_has_one_row(kiln):
    twice = f"MaxHeat{' + 1' * 50} + MaxHeat"
    kiln.write({"b.go": f"package kiln\nvar a = {twice}\n", "page.html": f"\n\n{twice}"})
    assert sum("+ 1" in row for row in kiln.brevi("refs", "MaxHeat").out.splitlines()) == 2


def test_the_rows_of_refs_are_those_of_the_export(kiln):
    answer = kiln.brevi("refs", "MaxHeat", "--json").json()
    exported = [row._asdict() for row in kiln.graph.references() if row.target_name == "MaxHeat"]
    assert sorted(answer["uses"], key=lambda row: (row["file"], row["line"])) == exported
    place = {"file": "page.html", "line": 1, "column": 7, "text": "<p>{{ MaxHeat }}</p>"}
    assert answer["unsettled"] == [place | {"reason": "template"}]
    assert (answer["others"], answer["prose"]) == (0, 1)


def test_a_role_or_no_tests_narrows_the_uses(kiln):
    assert [use[1:3] for use in kiln.graph.refs("Heat", role="write").uses] == [(10, 31)]
    assert {use.file for use in kiln.graph.refs("MaxHeat", tests=False).uses} == {"kiln.go"}
    with pytest.raises(brevi.BreviError, match="not a role"):
        kiln.graph.refs("Heat", role="reads")


@pytest.mark.parametrize("query", ["refs", "callers"])
def test_the_tests_past_the_limit_are_counted_by_file(kiln, query):
    answer = kiln.brevi(query, "MaxHeat", "--limit", "2").out
    assert "... and 2 more (--limit 0 shows all): a_test.go 2\n" in answer


def test_a_word_of_a_message_is_the_first_to_be_cut(kiln):
    kiln.write({"b.go": 'package kiln\nvar a = "is Cool now"\nvar b = "kiln.Cool"\n'})
    assert [place.line for place in kiln.graph.refs("Cool", limit=1).unsettled] == [3]


def test_callers_only_counts_the_words_of_sentences_urls_and_hyphenated_names(kiln):
    unlikely = ["Stay Cool", "{% url 'be-Cool' %}", '<a href="/Cool/">', '<p id="Cool-down">']
    likely = ["{{ kiln.Cool }}", "{% if Cool and x %}", "{{ n-Cool }}", '<p onclick="Cool()">']
    kiln.write({"a.html": "\n".join([*unlikely, *likely])})
    assert [place.text for place in kiln.graph.callers("Cool", limit=50).unsettled] == likely
    assert (
        "4 more unsettled places (`refs` lists them): a.html 4" in kiln.brevi("callers", "Cool").out
    )
    assert len(kiln.graph.callers("Cool", limit=50, unresolved=True).unsettled) == 8


def test_a_long_line_is_cut_around_the_name(kiln):
    kiln.write({"data.json": f'["{"x" * 9000}", "MaxHeat", "{"y" * 9000}"]'})
    text = kiln.graph.refs("MaxHeat").unsettled[-1].text
    assert '"MaxHeat"' in text
    assert len(text) <= 120


@pytest.mark.parametrize("name", ["MaxHeat", "Warning", "Watch"])
def test_refs_of_a_unique_name_costs_fewer_tokens_than_grep(kiln, name):
    kiln.commit()
    grepped = kiln.git("grep", "-nw", name)
    assert count_tokens(kiln.brevi("refs", name).out) < count_tokens(grepped)


def test_refs_of_a_removed_name_lists_what_still_uses_it(project):
    job = "from tools import old\n\ndef run(x):\n    old()\n    x.old()  # old\n"
    project.write({"tools.py": "def new(): ...\n", "job.py": job, "NEWS.md": "older\n"})
    for spelling in ("old", "tools.old", "tools.py:old"):
        answer = project.graph.refs(spelling)
        assert (answer.symbols, answer.prose) == ((), 1)
        assert sorted(place.line for place in answer.unsettled) == [1, 4, 5]
    assert "\njob.py:4 old()\n" in project.brevi("refs", "old").out
    assert [project.brevi("refs", name).code for name in ("old", "older", "nwe")] == [0, 1, 1]
    assert "did you mean `new`" in project.brevi("refs", "nwe").err


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "def run():\n    old()\n"),
        ("a.ts", "function run() {\n old() }\n"),
        ("a.go", "package a\nfunc run() { old() }\n"),
        ("A.java", "class A {\n void run() { old(); } }\n"),
        ("a.kt", "fun run() {\n old() }\n"),
        ("a.cs", "class A {\n void Run() { old(); } }\n"),
        ("a.rs", "fn run() {\n old(); }\n"),
        ("a.rb", "def run\n  old(1)\nend\n"),
        ("a.php", "<?php\nold();\n"),
        ("a.c", "void run(void) {\n old(); }\n"),
        ("a.cc", "void run() {\n old(); }\n"),
        ("a.swift", "func run() {\n old() }\n"),
    ],
    ids=lambda value: value if "\n" not in value else "",
)
def test_a_call_of_a_removed_function_is_not_taken_for_a_librarys(project, path, text):
    assert [place.line for place in project.write({path: text}).graph.refs("old").unsettled] == [2]


def test_names_that_differ_only_in_case_are_both_suggested(kiln):
    kiln.write({"b.go": "package kiln\nfunc tooHot() {}\n"})
    assert "did you mean `TooHot` or `tooHot`?" in kiln.brevi("refs", "TooHott").err


def test_a_method_says_how_its_bases_and_overrides_are_used(shop):
    answer = shop.graph.refs("FileStore.save")
    assert [(each.symbol.name, each.uses) for each in answer.bases] == [("Store.save", 2)]
    assert [(each.symbol.name, each.uses) for each in answer.overrides] == [("CachedStore.save", 0)]
    assert [(use.line, use.role) for use in answer.uses] == [(17, "override")]
    assert "`Store.save`, with 2 uses that may reach it" in shop.brevi("refs", "store.py:12").out


def test_the_callers_of_a_constant_a_field_or_a_type_are_its_uses(kiln):
    def found(symbol):
        return [(call.caller, call.kind) for call in kiln.graph.callers(symbol).calls]

    assert found("Warning") == [("Warm", "reads")]
    assert found("Heat") == [("TooHot", "reads"), ("Cool", "writes")]
    assert found("Kiln") == [("TooHot", "type"), ("Cool", "type")]


def test_impact_goes_through_uses_and_ends_with_the_account(kiln):
    impact = kiln.graph.impact("MaxHeat")
    names = [each.symbol.name for each in impact.affected]
    assert names == ["Warning", "TooHot", "Watch", "Warm", "TestHeat"]
    assert [place.file for place in impact.unsettled] == ["page.html"]


def test_a_path_goes_through_an_implicit_call_but_not_through_an_annotation(project):
    text = """\
class Drawer:
    def __enter__(self): ...
def count(drawer: Drawer):
    with drawer: ...
"""
    graph = project.write({"a.py": text}).graph
    assert [call.kind for call in graph.path("count", "__enter__").calls] == ["implicit"]
    assert graph.path("count", "Drawer").calls == ()


def test_a_call_on_an_unknown_receiver_is_no_caller_of_a_function(project):
    views = "def check(): ...\ndef login(): check()\n"
    project.write({"views.py": views, "door.py": "def enter(client): client.login()\n"})
    assert project.graph.callers("login").unknowns.unresolved == 0
    assert project.graph.impact("check").unknowns.unresolved == 0


def test_an_unread_part_is_mentioned_only_where_it_may_matter(project):
    project.write({"a.py": "def f(): ...\ndef g(): f()\ndef h(): ...\n", "b.py": "g(]\n"})
    assert project.graph.impact("f").unknowns.unread == ("b.py",)
    assert "A part of `b.py` could not be read" in project.brevi("impact", "f").out
    assert project.brevi("impact", "h").out == "h (a.py:3): affects 0 symbols in 0 files\n"
    assert project.graph.callees("g").unknowns.unread == ()
    assert project.graph.callees("b.py").unknowns.unread == ("b.py",)


def test_implementations_are_found_at_every_depth(project):
    fake = "from shop.store import Store\nclass Fake(Store): ...\n"
    project.write(SHOP | {"a_test.py": fake})
    assert project.brevi("implementations", "Store").out == (
        "Store (shop/store.py:1): 3 implementations\n"
        "shop/store.py:11 FileStore\n"
        "16 CachedStore via FileStore\n"
        "a_test.py:2 Fake\n"
    )
    found = project.graph.implementations("Store.save").implementations
    assert [(each.symbol.name, each.depth) for each in found] == [
        ("FileStore.save", 1),
        ("CachedStore.save", 2),
    ]


def test_status_counts_the_files_that_are_not_parsed(kiln):
    kiln.write({"b.HTML": "", "Justfile": "", "node_modules/a/a.css": ""})
    kinds = {".html": 2, ".mod": 1, ".toml": 1, "no extension": 1}
    assert kiln.graph.status().unparsed == kinds
    assert "not parsed as code: 2 .html, 1 .mod, " in kiln.brevi("status").out


def test_a_sparse_checkout_is_named(kiln):
    kiln.write({"far/a.go": "package far\n", "far/b.txt": ""}).commit()
    assert "sparse checkout" not in kiln.brevi("status").out
    kiln.git("sparse-checkout", "set", "near")
    assert "sparse checkout: it hides 2 files" in kiln.brevi("status").out
    for query in ("refs", "callers", "impact"):
        assert "A sparse checkout hides 2 files" in kiln.brevi(query, "MaxHeat").out


def test_a_name_in_a_template_ends_at_the_next_dollar(project):
    project.write({"a.kt": 'val stem = "a"\nfun key(id: Int) = "$stem$id"\n'})
    rows = [row for row in project.graph.references() if row.target_name == "stem"]
    assert [(row.line, row.column, row.name) for row in rows] == [(2, 22, "stem")]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("B.java", "import org.lib.Mug;\nclass B { Mug mug; }"),
        ("b.kt", "import org.lib.Mug\nval mug: Mug? = null"),
    ],
)
def test_a_class_that_is_imported_from_a_library_is_another(project, path, text):
    project.write({"shop/Mug.java": "package shop;\npublic class Mug {}", path: text})
    answer = project.graph.refs("Mug")
    assert (answer.uses, answer.unsettled, answer.others) == ((), (), 2)
