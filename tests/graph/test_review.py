"""`review` compares the working tree's graph with that of a commit."""

import re
from pathlib import Path

import pytest

import brevi
from brevi.bench.tokens import count_tokens

SHOP = {
    "shop/__init__.py": "",
    "shop/prices.py": """\
def rate():
    return 2


def price(item):
    return rate()


def legacy():
    return 0
""",
    "shop/cart.py": "from shop.prices import price\n\n\ndef total(item):\n    return price(item)\n",
    "shop/report.py": """\
from shop import prices


def line(item):
    return prices.price(item)


def footer():
    return prices.legacy()
""",
    "test_cart.py": "from shop.cart import total\n\n\ndef test_total():\n    assert total(1)\n",
}


def edit(project, path, old, new):
    text = (project.root / path).read_text()
    assert old in text
    return project.write({path: text.replace(old, new)})


def places(rows):
    return [f"{each.file}:{each.line}" for each in rows]


@pytest.fixture
def shop(project):
    return project.write(SHOP).commit()


@pytest.fixture
def half_done(shop):
    shop.write(
        {"shop/prices.py": "def rate():\n    return 2\n\n\ndef price(item, unit):\n    ...\n"}
    )
    return edit(shop, "shop/cart.py", "price(item)", 'price(item, "EUR")')


def test_a_review_in_words(half_done):
    result = half_done.brevi("review")
    assert result.code == 1
    assert result.out == (
        "Broken, 2 places:\n"
        "the call does not fit `def price(item, unit)`\n"
        "  shop/report.py:5 return prices.price(item)\n"
        "`legacy` was removed\n"
        "  shop/report.py:9 return prices.legacy()\n"
        "3 symbols changed in 2 files:\n"
        "shop/prices.py:9 legacy [removed]\n"
        "shop/prices.py:5 price [signature]; 1 other use: shop/report.py:5\n"
        "shop/cart.py:4 total [body]; 1 other use: test_cart.py:5\n"
        "Tests to run, 1 of 1 files, nearest first:\n"
        "test_cart.py\n"
        "Left unused:\n"
        "shop/prices.py:1 rate\n"
    )


def test_the_working_tree_and_the_index_are_left_as_they_are(half_done):
    before = half_done.git("status", "--porcelain"), half_done.git("diff")
    half_done.graph.review()
    assert (half_done.git("status", "--porcelain"), half_done.git("diff")) == before
    assert half_done.rows() == half_done.cold_rows()


def test_no_change_is_a_success(shop):
    assert shop.brevi("review")[:2] == (0, "Nothing has changed.\n")


def test_a_branch_is_compared_with_its_merge_base(shop):
    shop.git("branch", "trunk")
    edit(shop, "shop/prices.py", "def legacy", "def older").commit()
    shop.git("checkout", "-q", "trunk")
    shop.write({"later.py": "def later(): ...\n"}).commit()
    shop.git("checkout", "-q", "-")
    review = shop.graph.review(since="trunk")
    assert (review.files, places(review.broken)) == (("shop/prices.py",), ["shop/report.py:9"])


def test_it_needs_git_and_a_real_commit(project):
    assert "needs a git repository" in project.write(SHOP).brevi("review").err
    with pytest.raises(brevi.BreviError, match="'nope' is not a commit"):
        project.commit().graph.review(since="nope")


def test_a_changed_function_that_no_test_reaches_is_named(shop):
    edit(shop, "shop/prices.py", "return 0", "return 1")
    edit(shop, "shop/prices.py", "return 2", "return 3")
    assert [each.name for each in shop.graph.review().untested] == ["legacy"]


def test_a_long_review_keeps_its_budget_and_each_section(half_done):
    many = "".join(f"def f{n}(x):\n    return prices.price(x, {n})\n" for n in range(300))
    out = half_done.write({"shop/many.py": f"from shop import prices\n{many}"}).brevi("review").out
    assert count_tokens(out) < 1500
    assert all(each in out for each in ("report.py:9", "test_cart.py", "Left unused", "more\n"))


BREAKS = {
    "a moved file": (
        {"a.ts": "export function f() {}\n", "b.ts": 'import { f } from "./a"\nf()\n'},
        {"a.ts": None, "lib/a.ts": "export function f() {}\n"},
        ["b.ts:1", "b.ts:2"],
    ),
    "a new call of a removed method": (
        {"a.py": "class A:\n    def old(self): ...\n"},
        {"a.py": "class A:\n    def new(self): ...\n\nA().old()\n"},
        ["a.py:4"],
    ),
    "a renamed keyword": (
        {"a.py": "class A:\n    def __init__(self, x): ...\n",
         "b.py": "import a\na.A(x=1)\na.A(1)\n"},
        {"a.py": "class A:\n    def __init__(self, y): ...\n"},
        ["b.py:2"],
    ),
    "a removed field": (
        {"go.mod": "module m\n", "a.go": "package m\ntype A struct{ N int }\n",
         "b.go": "package m\nfunc f(a A) int { return a.N }\n"},
        {"a.go": "package m\ntype A struct{ M int }\n"},
        ["b.go:2"],
    ),
    "a removed function beside a new import": (
        {"go.mod": "module m\n", "a.go": "package m\nfunc old() {}\n",
         "b.go": "package m\nfunc f() { old() }\n"},
        {"a.go": 'package m\nimport "os"\nvar x = os.Args\n'},
        ["b.go:2"],
    ),
    "a parameter's type": (
        {"A.java": "class A { static void f(String s) {} }\nclass N {}",
         "B.java": 'class B { void g() { A.f("x"); } }'},
        {"A.java": "class A { static void f(N s) {} }\nclass N {}"},
        ["B.java:1"],
    ),
    "an override in Java": (
        {"A.java": "interface A { void f(int n); }",
         "B.java": "class B implements A {\n@Override\npublic void f(int n) {} }"},
        {"A.java": "interface A { void f(int n, int m); }"},
        ["B.java:3"],
    ),
    "an implementation that does not say so": (
        {"A.java": "interface A { void f(int n); }",
         "B.java": "class B implements A {\npublic void f(int n) {} }"},
        {"A.java": "interface A { void f(int n, int m); }"},
        ["B.java:2"],
    ),
    "an override in Python": (
        {"a.py": "class A:\n    def f(self): ...\n",
         "b.py": "import a\nclass B(a.A):\n    def f(self): ...\n"},
        {"a.py": "class A:\n    def f(self, n): ...\n"},
        ["b.py:3"],
    ),
    "the last route": (
        {"a.js": 'import express from "express"\nexpress().get("/teas", () => {})\n',
         "b.js": 'fetch("/teas")\n'},
        {"a.js": 'import express from "express"\n'},
        ["b.js:1"],
    ),
    "a route": (
        {"a.js": 'import express from "express"\nexpress().get("/teas", () => {})\n',
         "b.js": 'fetch("/teas")\n'},
        {"a.js": 'import express from "express"\nexpress().get("/cups", () => {})\n'},
        ["b.js:1"],
    ),
}  # fmt: skip

HARMLESS = {
    "a move behind a re-export": (
        {"a.py": "def f(): ...\n", "b.py": "from a import f\nf()\n"},
        {"a.py": "from c import f\n", "c.py": "def f(): ...\n"},
    ),
    "a helper that gives way to a library's": (
        {"a.py": "def loads(x): ...\nloads(1)\n"},
        {"a.py": "from json import loads\nloads(1)\n"},
    ),
    "a variable that gives way to a package": (
        {
            "go.mod": "module m\n",
            "a.go": "package m\nvar log, yaml T\nfunc f() { log.F(yaml.X) }\n",
        },
        {"a.go": 'package m\nimport ("log"; "gopkg.in/yaml.v3")\nfunc f() { log.F(yaml.X) }\n'},
    ),
    "a function that gives way to a dot import": (
        {"go.mod": "module m\n", "a.go": "package m\nfunc Sin() {}\nfunc f() { Sin() }\n"},
        {"a.go": 'package m\nimport . "x.org/trig"\nfunc f() { Sin() }\n'},
    ),
    "a removed override": (
        {"a.py": "class A:\n    def f(self): ...\nclass B(A):\n    def f(self): ...\nB().f()\n"},
        {"a.py": "class A:\n    def f(self): ...\nclass B(A): ...\nB().f()\n"},
    ),
    "a new optional parameter": (
        {"a.ts": "export function f(a: number) {}\nf(1)\n"},
        {"a.ts": "export function f(a: number, b = 2) {}\nf(1)\n"},
    ),
    "a new parameter in JavaScript": (
        {"a.js": "function f(a) {}\nf(1)\n"},
        {"a.js": "function f(a, b) {}\nf(1)\n"},
    ),
    "a parameter that a decorator supplies": (
        {"a.py": "import lib\ndef f(): ...\nf()\n"},
        {"a.py": "import lib\n@lib.inject\ndef f(db): ...\nf()\n"},
    ),
    "a new overload before the others": (
        {"A.java": "class A {\nvoid f(int n) {}\nvoid g() { f(1); } }"},
        {"A.java": "class A {\nvoid f() {}\nvoid f(int n) {}\nvoid g() { f(1); } }"},
    ),
    "a fault that was there before": (
        {"a.py": "def f(a): ...\nf()\n"},
        {"a.py": "def f(b): ...\nf()\n"},
    ),
}


def review_of(project, before, after):
    project.write(before).commit()
    for path in [path for path, text in after.items() if text is None]:
        (project.root / path).unlink()
    return project.write({path: text for path, text in after.items() if text}).graph.review()


@pytest.mark.parametrize("name", BREAKS)
def test_what_is_broken_has_its_place(project, name):
    before, after, expected = BREAKS[name]
    assert places(review_of(project, before, after).broken) == expected


@pytest.mark.parametrize("name", HARMLESS)
def test_a_harmless_change_breaks_nothing(project, name):
    review = review_of(project, *HARMLESS[name])
    assert review.changed
    assert not review.broken


def test_what_cannot_be_checked_is_doubtful(project):
    model = "import lib\nclass A(lib.Model):\n    def %s(self): ...\n"
    before = {
        "a.py": model % "to_text",
        "b.py": "import a\na.A().to_text()\n",
        "c.html": "{{ a.to_text }}",
    }
    review = review_of(project, before, {"a.py": model % "as_text"})
    assert (places(review.broken), places(review.doubtful)) == ([], ["b.py:2", "c.html:1"])


def split(pattern, text):
    parts = re.split(pattern, text, flags=re.MULTILINE)[1:]
    return dict(zip(parts[::2], parts[1::2], strict=True))


CASES = split(r"^== (.*)\n", Path(__file__).with_name("review_cases.txt").read_text())


def version(files, kept, dropped):
    """A file that has lines only in the other version does not exist."""
    texts = {path: re.sub(rf"(?m)^[{dropped}].*\n|^[{kept}]", "", t) for path, t in files.items()}
    return {path: text for path, text in texts.items() if text or not files[path]}


@pytest.mark.parametrize("name", CASES)
def test_exactly_the_marked_lines_are_broken(project, name):
    files = split(r"^-- (\S+) --\n", CASES[name])
    before, after = version(files, "-", "+"), version(files, "+", "-")
    review = review_of(project, before, dict.fromkeys(before) | after)

    def marked(mark):
        lines = [(p, n, line) for p in after for n, line in enumerate(after[p].split("\n"), 1)]
        return {f"{path}:{number}" for path, number, line in lines if mark in line}

    assert set(places(review.broken)) == marked("@broken")
    assert set(places(review.doubtful)) >= marked("@doubtful")


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.py", "def f(a,b):\n  g(a,'x')\n", 'def f(\n    a,  # 1\n    b,\n):\n    g(a, "x")\n'),
        ("a.ts", "function f(a) { return a+1; }\n", "// F\nfunction f(a) {\n  return a + 1\n}\n"),
        ("a.php", "<?php\nfunction f($a){ g(); }\n", "<?php\nfunction f($a)\n{\n  g(); # 1\n}\n"),
    ],
)
def test_comments_and_formatting_change_no_symbol(project, path, before, after):
    review = review_of(project, {path: before}, {path: after})
    assert (review.files, review.changed) == ((path,), ())


@pytest.mark.parametrize(
    ("old", "new", "tests"),
    [
        ("return 2", "# Two is enough.\n\n    return 2  # For now.", ()),
        ("def rate", "# coding: latin-1\ndef rate", ("test_cart.py",)),
        ("return 2", "return (2,)  # A tuple.", ("test_cart.py",)),
    ],
)
def test_a_comment_needs_no_test_unless_a_tool_reads_it(shop, old, new, tests):
    assert edit(shop, "shop/prices.py", old, new).graph.review().tests == tests


def test_a_renamed_file_has_moved_symbols(shop):
    shop.git("mv", "shop/prices.py", "shop/costs.py")
    review = edit(shop, "shop/costs.py", "return 2", "return 3").graph.review()
    assert [(each.symbol.name, each.change) for each in review.changed] == [
        ("rate", "removed"),
        ("rate", "added"),
        ("price", "moved"),
        ("legacy", "moved"),
    ]
    assert "shop/cart.py:1" in places(review.broken)


def test_a_class_that_only_names_itself_now_is_left_unused(project):
    code = "class A:\n    def copy(self): return A()\ndef main(): %s\nmain()\n"
    review = review_of(project, {"a.py": code % "A()"}, {"a.py": code % "..."})
    assert [each.name for each in review.unused] == ["A"]


def test_a_first_commit_is_all_new(project):
    project.write(SHOP).git("init", "-q")
    review = project.graph.review()
    assert ({each.change for each in review.changed}, review.broken) == ({"added"}, ())


def test_indentation_is_a_change_in_python(project):
    body = "def f(a):\n    if a:\n        g()\n%sh()\n"
    review = review_of(project, {"a.py": body % (" " * 8)}, {"a.py": body % (" " * 4)})
    assert [(each.symbol.name, each.change) for each in review.changed] == [("f", "body")]


def test_a_route_that_a_test_declared_is_only_doubtful(project):
    own = 'import flask\napp = flask.Flask("a")\ndef test_a(client):\n    client.get("/teas")\n'
    route = '@app.get("/teas")\ndef teas(): ...\n'
    review = review_of(project, {"test_a.py": own + route}, {"test_a.py": own})
    assert (places(review.broken), places(review.doubtful)) == ([], ["test_a.py:4"])
