from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import brevi
from brevi.bench.graph.results import load
from brevi.bench.report import context as report
from brevi.bench.tokens import count_tokens
from brevi.graph.tasks.context import lines
from brevi.graph.tasks.context.task import read_task

PATHS = [
    *("src/shop/cart.py", "src/shop/utils.py", "tools/utils.py", "setup.py"),
    *("web/src/app.ts", "pkg/pay/pay.go", "core/src/main/java/a/b/Cart.java", "x/c/Cart.java"),
    *("app/cart.rb", "Rakefile.rb", "src/Cart.php", "src/lib.rs", "Sources/Shop/Cart.swift"),
]
FILLER = {f"shop/part{n}.py": f"def step{n}():\n    return {n}\n" for n in range(15)}


def test_it_opens_with_files_and_goes_on_to_source_callers_and_tests(shop):
    out = shop.brevi("context", "adding an item to the cart puts it in twice").out
    assert out.startswith("1. shop/cart.py\n")
    assert "tests/" not in out.partition("\n\n")[0]
    assert (
        "shop/cart.py:5  method Cart.add\n"
        "    def add(self, item):\n"
        '        """Put an item in the cart."""\n'
        "        return self\n"
        "Callers: buy (shop/cart.py:15)\n"
        "Tests: test_buy (tests/test_cart.py:6)\n"
    ) in shop.brevi("context", "Cart.add should put an item").out


@pytest.mark.parametrize(
    ("written", "places"),
    [
        ('File "/srv/app/src/shop/cart.py", line 7, in add', [("src/shop/cart.py", 7, True)]),
        (r'File "C:\My app\src\shop\cart.py", line 7', [("src/shop/cart.py", 7, True)]),
        ('File "/v/site-packages/shop/utils.py", line 2', [("src/shop/utils.py", 2, True)]),
        ('File "/v/site-packages/other/utils.py", line 2', []),
        ('File "/v/site-packages/other/setup.py", line 2', []),
        ("see lib.rs", []),
        ("see utils.py", [("src/shop/utils.py", 0, False), ("tools/utils.py", 0, False)]),
        ("    at run (file:///w/web/src/app.ts:12:5)", [("web/src/app.ts", 12, True)]),
        ("    at run (/w/node_modules/other/src/app.ts:12:5)", []),
        ("src/app.ts(3,9): error TS2304", [("web/src/app.ts", 3, True)]),
        ("\t/home/a/pkg/pay/pay.go:41 +0x1d", [("pkg/pay/pay.go", 41, True)]),
        ("\tat a.b.Cart$Line.add(Cart.java:9)", [("core/src/main/java/a/b/Cart.java", 9, True)]),
        ("\tat java.base/java.util.Cart.add(Cart.java:9)", []),
        ("/srv/app/cart.rb:4:in 'Cart#add'", [("app/cart.rb", 4, True)]),
        ("/v/gems/rake-13.0/Rakefile.rb:4:in 'load'", []),
        ("#0 /var/www/src/Cart.php(12): Shop\\Cart->add()", [("src/Cart.php", 12, True)]),
        ("  thrown in /var/www/src/Cart.php on line 12", [("src/Cart.php", 12, True)]),
        ("#1 /var/www/vendor/acme/shop/src/Cart.php(12): add()", []),
        ("thread 'main' panicked at src/lib.rs:8:5:", [("src/lib.rs", 8, True)]),
        ("   at /h/.cargo/registry/src/index-1/serde-1.0.1/src/lib.rs:8:5", []),
        ("   at /rustc/ac68faa/library/core/src/lib.rs:8:5", []),
        ("Shop/Cart.swift:6: Fatal error: Empty", [("Sources/Shop/Cart.swift", 6, True)]),
    ],
)
def test_a_frame_is_found_wherever_the_trace_was_made(written, places):
    assert [place[:3] for place in read_task(written, PATHS).places] == places


def test_the_innermost_frame_comes_first_and_its_line_is_shown(project):
    body = "".join(f"    value{n} = compute({n})\n" for n in range(400))
    project.write({"a.py": "def outer():\n    inner()\n", "b.py": f"def inner():\n{body}"})
    trace = (
        "Traceback (most recent call last):\n"
        '  File "/x/a.py", line 2, in outer\n  File "/x/b.py", line 300, in inner\nKeyError: 1\n'
    )
    answer = project.graph.context(trace, budget=1000)
    assert answer.files == ("b.py", "a.py")
    first = answer.symbols[0]
    assert {1, 299, 300, 301} <= dict(first.source).keys()
    assert len(first.source) + first.omitted_lines == 401
    piped = project.brevi("context", "-", stdin=trace.replace("\n", "\r\n").encode("utf-16"))
    assert piped.out == project.brevi("context", trace).out
    assert "-401]" in piped.out


@pytest.mark.parametrize(
    ("path", "source", "frame"),
    [
        ("a.py", "def wrong(): pass\ndef pay(): pass\n", 'File "/x/a.py", line 1, in pay'),
        ("a.js", "function wrong() {}\nfunction pay() {}\n", " at async C.pay (/x/a.js:1:5)"),
        ("A.java", "class A { void wrong() {}\nvoid pay() {} }\n", "\tat A.pay(A.java:1)"),
        ("a.go", "package a; func wrong() {}\nfunc pay() {}\n", "x.y/a.pay(0x1)\n\t/x/a.go:1 +0x2"),
        ("A.kt", "fun wrong() {}\nfun pay() {}\n", "\tat AKt.pay(A.kt:1)"),
        (
            "A.cs",
            "class A { void Wrong() {}\nvoid Pay() {} }",
            r" at S.A.Pay(Int32 n) in C:\A.cs:line 1",
        ),
        ("a.rb", "def wrong; end\ndef pay!; end\n", "/x/a.rb:1:in 'Object#pay!'"),
        ("a.rb", "def wrong; end\ndef pay; end\n", "\tfrom a.rb:1:in `pay'"),
        ("a.c", "void wrong() {}\nvoid pay() {}\n", "    #0 0x4f5a in pay /x/a.c:1:5"),
        ("a.cc", "void wrong() {}\nvoid pay() {}\n", "#0  shop::pay (n=1) at a.cc:1"),
        ("a.rs", "fn wrong() {}\nfn pay() {}\n", "   4: shop::a::pay\n         at ./a.rs:1:5"),
    ],
)
def test_a_frame_from_another_version_is_found_by_its_name(project, path, source, frame):
    project.write({path: source})
    assert project.graph.context(frame).symbols[0].symbol.line == 2


@settings(max_examples=25)
@given(st.sets(st.integers(0, 119), min_size=1), st.integers(300, 2000))
def test_a_long_symbol_is_shown_in_passages_and_no_mark_stands_for_a_line_or_two(
    tmp_path_factory, telling, budget
):
    root = tmp_path_factory.mktemp("passages")
    body = "".join(f"    x{n} = {'rebate' if n in telling else 0}\n" for n in range(120))
    (root / "a.py").write_text(f"def total():\n{body}")
    first = brevi.Graph(root).context("rebate", budget=budget).symbols[0]
    shown = [number for number, _ in first.source]
    assert any("rebate" in line for _, line in first.source)
    assert not {after - before - 1 for before, after in pairwise([*shown, 122])} & {1, 2}


def test_words_match_by_stem_and_by_part_but_not_inside_a_word(project):
    project.write(FILLER)
    project.write({"a.ts": "function maxRetryCount() {}", "b.ts": "function pretryingly() {}"})
    answer = project.graph.context("retries")
    assert answer.files[0] == "a.ts"
    assert [found.symbol.name for found in answer.symbols] == ["maxRetryCount"]


def test_a_test_that_matches_leads_to_the_code_that_it_calls(project):
    test = "from shop.part9 import step9\ndef test_leap_year():\n    step9()\n"
    project.write(FILLER | {"tests/test_dates.py": test})
    assert project.graph.context("leap years are wrong").files[0] == "shop/part9.py"


def test_what_is_left_out_is_counted(project):
    answer = project.write(FILLER).graph.context("return", budget=150)
    assert (len(answer.files), answer.omitted_files) == (10, 5)
    assert len(answer.symbols) + answer.omitted == 10
    assert f"Left out: 5 files and {answer.omitted} symbols" in "\n".join(lines(answer))


def test_nothing_is_offered_for_a_task_that_matches_nothing(shop):
    assert shop.brevi("context", "xylophone quartz").code == 1
    assert shop.brevi("context", " ").code == 2
    assert shop.brevi("context", "cart", "--budget", "5").code == 2


@settings(max_examples=40)
@given(st.text(max_size=30), st.integers(100, 600))
def test_any_task_is_answered_within_the_budget_from_real_lines(shop, text, budget):
    answer = shop.graph.context(f"save the cart {text}", budget=budget)
    assert count_tokens("\n".join(lines(answer))) <= budget
    for found in answer.symbols:
        source = (shop.root / found.symbol.file).read_text().split("\n")
        assert all(source[number - 1] == line for number, line in found.source)


def test_a_huge_task_is_read_at_its_ends(shop):
    assert shop.graph.context("a/" * 500_000 + " FileStore").files[0] == "shop/store.py"
    with pytest.raises(brevi.NotFoundError):
        shop.graph.context("qq " * 100_000 + "FileStore" + " qq" * 100_000)


def test_the_benchmark_scores_commits_by_their_subjects(project):
    project.write(FILLER).commit()
    for subject, path, word in [("Round the tax", "y.py", "tax"), ("Tidy this up", "z.py", "fee")]:
        project.write({path: f"def {word}(): pass\n"}).git("add", "--all")
        project.git("commit", "--quiet", "--message", subject)
    (found,) = project.brevi("bench", "context", "--no-peer", "--json", ".").json()
    assert found["recalls"] == {"Brevi": [0, 1], "BM25": [0, 1]}
    project.brevi("bench", "context", "--no-peer", "--results", "stored", ".")
    rows = load(project.root / "stored/context-subjects.json", report.Scored).rows
    assert "| All | 2 | 0.500 | 0.500 |" in report.lines(rows)
