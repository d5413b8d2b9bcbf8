"""The page that `brevi view` writes, as Chromium and Firefox show it from `file://`."""

import json
import os
import random
import re
from itertools import combinations, pairwise

import pytest
from browser import CHROMIUM, FIREFOX, Chromium, chromium, firefox

from support import CHECKOUT, SHOP, Project, eventually

MARKUP = "</script><!--<script><img src=x onerror='window.ran=1'> &amp; $data \\"
ODD_FOLDER = "it's #1 & 100%" + (' <b>"' if os.name == "posix" else "")
LONG = "check_that_a_name_which_is_far_too_long_for_any_box_still_ends_in"

TILL = '''\
from typing import Protocol

from shop.cart import Cart, buy

LIMIT = 3


class Printer(Protocol):
    def emit(self, text): ...


class Till:
    paid = 0

    def close(self, cart: Cart):
        """Close the till, and count
        what was paid.

        This is not part of the description.
        """
        type = "é😀"; self.paid = LIMIT  # Not a keyword.
        (
            cart.add(")")
            .add(
                buy("tea"),  # (
            )
        )
        return self.paid


def audit(anything, till: Till, report):
    report(till.paid)
    return anything.paid, getattr(anything, "paid")
'''
SAMPLE = SHOP | {
    "shop/__init__.py": "from shop.till import Till\n",
    "shop/till.py": TILL,
    "other/till.py": "class Till: ...\ndef a(): Till()\ndef b(): Till()\ndef c(): Till()\n",
    "web/app.py": "import click\nfrom flask import Flask\nfrom shop.cart import buy\n"
    "from shop.till import Till, audit\napp = Flask(__name__)\n"
    '@app.post("/items/<int:key>")\ndef order(key): buy(key)\n'
    "@click.command()\ndef restock(): audit(1, Till(), notify)\ndef notify(text): ...\n",
    "web/tests/test_app.py": "from web.app import app\n"
    'def test_post(): app.test_client().post("/items/7", data="x")\n',
    "web/printer.py": "class Screen:\n    def emit(self, text): ...\n",
    "admin/tools.py": "from shop.cart import buy\nfrom web.app import restock\n"
    "def tidy(): buy(1); buy(2); restock()\n",
    "shop/tests/test_web.py": "from web.app import order\ndef test_cart_buy(): order(1)\n",
    f"{ODD_FOLDER}/odd.py": f'def échō(text=r"{MARKUP} "):\n    r"""{MARKUP} """\n\n'
    f'def __proto__():\n    échō(r"{MARKUP} \u2028\u202e")\n',
    "hub.py": "def hub(): pass\n" + "".join(f"def user{n}(): hub()\n" for n in range(2000)),
    "long.py": f"def short(): ...\ndef {LONG}_a(): short()\n"
    f"def {LONG}_b():\n    short()\n    short()\n",
    "wordy.py": 'def wordy():\n    """See\n' + "    :func:`a`,\n" * 9 + '    """\n',
    "go/go.mod": "module shop\n",
    "go/safe.go": "package shop\ntype Safe struct{}\nfunc ring() {}\n",
    "go/open.go": "package shop\n// Open opens it, and\n// rings.\n"
    "func (t *Safe) Open() { ring() }\n",
}
CALLERS = "[aria-label='Called from']"


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("sample")).write(SAMPLE)


def written(project, *symbol):
    assert project.brevi("view", *symbol).code == 0
    return (project.root / ".brevi/view.html").as_uri()


@pytest.fixture(scope="module")
def url(sample):
    return written(sample, "shop.cart.buy")


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, tmp_path_factory):
    program, start = (CHROMIUM, chromium) if request.param == "chromium" else (FIREFOX, firefox)
    if not program or os.name != "posix":
        pytest.skip(f"needs {request.param} on PATH")
    with start(tmp_path_factory.mktemp("profile")) as started:
        yield started


@pytest.fixture
def tab(browser, url):
    """The page, which must neither fail, nor break its policy, nor ask for anything."""
    browser.resize(1400, 860)
    browser.open(url)
    yield browser
    if isinstance(browser, Chromium):
        assert not browser.seen("Runtime.exceptionThrown", "Log.entryAdded")
        asked = {sent["request"]["url"] for sent in browser.seen("Network.requestWillBeSent")}
        assert len(asked - {"data:,"}) == 1


def find(tab, text, name):
    tab.press("/")
    tab.type(text)
    tab.press("Enter")
    tab.wait_for("h1", [name])


def address(tab):
    return tab.value("location.hash")


def go_to_root(tab, sample):
    tab.click("#breadcrumbs a")
    tab.wait_for("h1", [sample.root.name])


def is_focus_in_sight(tab):
    return tab.value("""(e => {
        const {x, y, width, height} = e.getBoundingClientRect();
        const isSeenAt = dy => e.contains(document.elementFromPoint(x + width / 2, y + dy));
        return isSeenAt(2) && isSeenAt(height - 2);
    })(document.activeElement)""")


# Walking


def test_the_graph_is_walked_with_the_mouse_and_back_again(tab):
    assert {"test_buy", "buy_all", "Cart.add", "Cart.checkout"} < set(tab.texts(".box .name"))
    tab.click(".box", "Cart.checkout")
    tab.wait_for("h1", ["Cart.checkout"])
    assert tab.texts(".list[aria-label=Calls] code") == ["store.save(self)"]
    tab.click("#back")
    tab.wait_for("h1", ["buy"])


def test_the_graph_is_walked_with_the_keyboard(tab):
    find(tab, "cart checkout", "Cart.checkout")
    tab.press("ArrowRight")
    tab.press("Enter")
    tab.wait_for("h1", ["Store.save"])
    tab.press("Backspace")
    tab.wait_for("h1", ["Cart.checkout"])
    tab.press("s")
    for _ in range(2):
        tab.press("ArrowRight")
    tab.press("Enter")
    tab.wait_for("h1", ["Store"])


def test_folders_open_down_to_a_symbol(tab, sample):
    go_to_root(tab, sample)
    for name in ("shop", "store.py", "CachedStore"):
        tab.click(".box", name)
        tab.wait_for("h1", [name])


@pytest.mark.parametrize(
    "name", ["Store.__init__", "Store.save", "CachedStore.save", "shop.cart.buy", "Safe.Open"]
)
def test_the_page_lists_the_callers_and_callees_that_the_commands_do(tab, sample, name):
    find(tab, name, name.removeprefix("shop.cart."))
    for title, answer in ("Called from", sample.graph.callers), ("Calls", sample.graph.callees):
        shown = tab.texts(f".list[aria-label='{title}'] .place")
        assert set(shown) == {f"{call.file}:{call.line}" for call in answer(name).calls}


# Source


def test_a_function_is_shown_whole_and_highlighted_and_its_names_are_links(tab):
    find(tab, "Till.close", "Till.close")
    assert tab.texts(".source .line") == [line[4:] for line in TILL.split("\n")[14:28]]
    assert tab.texts(".source .keyword") == ["def", "return"]
    assert tab.texts(".source .string") == ['"é😀"', '")"', '"tea"']
    assert "# Not a keyword." in tab.texts(".source .comment")
    assert tab.texts(".source .use") == ["Cart", "paid", "LIMIT", "add", "add", "buy", "paid"]
    tab.click(".source .use", "LIMIT")
    tab.wait_for("h1", ["LIMIT"])


def test_a_call_that_spans_lines_is_shown_whole(tab):
    find(tab, "Cart.add", "Cart.add")
    calls = tab.each(f"{CALLERS} .listing", "[...e.children].map(line => line.textContent)")
    assert ['cart.add(")")', ".add(", '    buy("tea"),  # (', ")"] in calls
    assert ['cart.add(")")'] in calls


@pytest.mark.parametrize("selector", [".source .line", f"{CALLERS} .line", ".source .use"])
def test_dragging_over_source_selects_it(tab, selector):
    before, text = address(tab), "checkout" if "source" in selector else "buy"
    frame = tab.frame(selector if "use" in selector else f"{selector} code", text)
    y = frame["y"] + 8
    tab.drag(*((frame["left"] + 1 + (frame["width"] - 2) * n / 4, y) for n in range(5)))
    assert text in tab.value("getSelection().toString()")
    assert address(tab) == before


def test_selected_source_has_its_indents_and_blank_lines_and_no_line_numbers(tab):
    find(tab, "shop.Till", "Till")
    tab.each(".source .listing", "getSelection().selectAllChildren(e)")
    assert tab.value("getSelection().toString()").strip() == "\n".join(TILL.split("\n")[11:28])


def test_names_paths_and_source_stay_text(tab):
    find(tab, "__proto__", "__proto__")
    assert tab.texts(".source .line")[1] == f'    échō(r"{MARKUP} \\u{{2028}}\\u{{202e}}")'
    tab.click(".box", "échō")
    tab.wait_for("h1", ["échō"])
    assert tab.texts(".description") == [MARKUP.rstrip(" \\")]
    tab.click("#breadcrumbs a", ODD_FOLDER)
    tab.wait_for("h1", [ODD_FOLDER])
    assert tab.value("[document.querySelectorAll('img, b').length, 'ran' in window]") == [0, False]


def test_past_the_limit_tests_lose_their_source_and_the_page_says_so(tab, project, monkeypatch):
    room = sum(len(text) for path, text in SHOP.items() if path.startswith("shop/"))
    monkeypatch.setattr("brevi.graph.tasks.view.contents.SOURCE_LIMIT", room)
    tab.open(written(project.write(SHOP), "shop.cart.buy"))
    assert tab.texts(".source .line")[0] == "def buy(item):"
    assert "tests/test_cart.py:6" in tab.texts(f"{CALLERS} .place")
    tab.click(".box", "test_buy")
    tab.wait_for(".source code", ["def test_buy()", "brevi show tests/test_cart.py:5"])
    assert "this file did not fit" in tab.texts(".source .note")[0]


def test_a_file_with_a_bom_crlf_and_tabs_has_its_links_and_its_indents(tab, project):
    lines = ["def größe(): ...", "def run():", "\tif 1:", "\t\tif 2:", "\t\t\tif 'é😀': größe()"]
    (project.root / "a.py").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    tab.open(written(project) + "#path=a.py")
    assert tab.texts(".source .line") == lines
    assert tab.texts(".source a") == ["größe", "run", "größe"]
    lefts = tab.each(".source .keyword", "e.getBoundingClientRect().left")[1:]
    steps = [after - before for before, after in pairwise(lefts)]
    assert steps == [pytest.approx(30, abs=3)] * 3


@pytest.mark.parametrize("indent", [1, None])
def test_a_notebook_is_shown_as_its_code(tab, project, indent):
    first = ["%pip install x\n", "def f(text):\n", '    return "é\\n", f  # again']
    cells = [
        {"cell_type": "code", "source": first, "outputs": [{"text": ["1\n", "2\n"]}]},
        {"cell_type": "markdown", "source": ["Words"]},
        {"cell_type": "code", "source": ['%time f("é"), f("\\"")']},
    ]
    project.write({"a.ipynb": json.dumps({"cells": cells}, indent=indent)})
    tab.open(written(project) + "#path=a.ipynb")
    shown = "\n".join(tab.each(".source .line", "e.innerText.trimEnd()"))
    code = [*"".join(first[1:]).split("\n"), *[""] * bool(indent), 'f("é"), f("\\"")']
    assert shown.split("\n") == code
    assert tab.texts(".source .listing a") == ["f"] * 4
    assert tab.texts(".source .comment") == ["# again"]


def test_ruby_s_calls_without_brackets_are_whole_and_a_route_s_helper_is_a_link(tab, project):
    files = {
        "config/routes.rb": 'Rails.application.routes.draw do\n  get "/a", to: "a#b", as: :shop\n'
        "end\n",
        "app/a.rb": "def pay(*all); end\ndef tip; end\n"
        "def run\n  pay 1,\n    tip,\n    shop_path(2)\nend\n",
    }
    tab.open(written(project.write(files), "pay"))
    assert len(tab.texts(f"{CALLERS} .line")) == 3
    assert tab.texts(f"{CALLERS} .use") == ["pay", "tip", "shop_path"]
    find(tab, "tip", "tip")
    assert tab.texts(f"{CALLERS} .line") == ["tip,"]


def test_a_long_file_is_shown_in_part_and_then_whole(tab):
    find(tab, "hub.py", "hub.py")
    assert len(tab.texts(".source .line")) == 500
    tab.click(".source .more", "Show all 2,001 lines")
    assert len(tab.texts(".source .line")) == 2001


# Dependencies


def arrows(tab):
    return sorted(text.partition(":")[0] for text in tab.texts(".arrow"))


def test_arrows_are_the_real_uses_of_production_code_and_tests_are_a_switch(tab, sample):
    """`shop` calls a function that `web` passes in, and a class of `web` fits its protocol."""
    go_to_root(tab, sample)
    assert arrows(tab) == ["admin/ → web/", "web/ → shop/"]
    assert "1 arrow that longer paths imply" in tab.texts(".diagram .note")[0]
    listed = tab.texts(".list[aria-label=Dependencies] .name")
    assert sorted(listed) == ["admin/ → shop/", "admin/ → web/", "web/ → shop/"]
    assert "tests/" not in tab.texts(".box .name")
    tab.click(".switch")
    assert {"shop/ → web/", "tests/ → shop/"} < set(arrows(tab))


def test_an_arrow_opens_its_uses(tab, sample):
    go_to_root(tab, sample)
    point = tab.value("""(arrow => {
        const path = arrow.querySelector("path");
        const middle = path.getPointAtLength(path.getTotalLength() / 2);
        const {x, y} = middle.matrixTransform(path.getScreenCTM());
        return [x, y];
    })([...document.querySelectorAll(".arrow")].find(e => e.textContent.startsWith("admin/")))""")
    tab.drag(point)
    tab.wait_for("#panel h2", ["admin/ → web/"])
    assert tab.texts("#panel .place") == ["admin/tools.py:3", "admin/tools.py:2"]
    assert tab.texts(".arrow.chosen") == ["admin/ → web/: 2 uses"]


def test_the_import_of_a_package_is_one_use_and_points_at_none_of_its_files(tab, project):
    files = {
        "go.mod": "module shop\n",
        "doc.go": "package shop\n",
        "buy.go": "package shop\nfunc Buy() {}\n",
        "db/a.go": "package db\n",
        "db/b.go": "package db\n",
        "cmd/main.go": 'package main\nimport "shop"\nimport _ "shop/db"\n'
        "func main() { shop.Buy() }\n",
    }
    tab.open(written(project.write(files)))
    assert sorted(tab.texts(".arrow")) == ["cmd/ → buy.go: 1 use", "cmd/ → db/: 1 use"]


def reach(pairs):
    found = set(pairs)
    while more := {(a, d) for a, b in found for c, d in found if b == c} - found:
        found |= more
    return found


@pytest.mark.parametrize("seed", range(4))
def test_any_graph_keeps_its_paths_and_no_box_covers_another(tab, project, seed):
    chance, names = random.Random(seed), [f"part{n}{'_wide' * (n % 4)}" for n in range(24)]
    pairs = {pair for pair in combinations(names, 2) if chance.random() < 0.2}
    has_cycles = seed % 2
    pairs |= {(b, a) for a, b in combinations(names, 2) if has_cycles and chance.random() < 0.04}
    imports = {a: "".join(f"import {b}\n" for c, b in sorted(pairs) if c == a) for a in names}
    tab.resize(390 if seed < 2 else 1400, 860)
    tab.open(written(project.write({f"{name}.py": text for name, text in imports.items()})))
    drawn = {tuple(arrow.replace(".py", "").split(" → ")) for arrow in arrows(tab)}
    assert drawn <= pairs
    assert reach(drawn) == reach(pairs)
    assert has_cycles or not any(pair in reach(drawn - {pair}) for pair in drawn)
    stage, *boxes = tab.each(".stage, .box", "e.getBoundingClientRect().toJSON()")
    assert len(boxes) == len(names)
    assert all(stage["left"] <= box["left"] and box["right"] <= stage["right"] for box in boxes)
    for a, b in combinations(boxes, 2):
        assert a["y"] != b["y"] or a["right"] <= b["left"] or b["right"] <= a["left"]


# Routes, roles and unsettled words


def test_routes_and_entry_points_are_a_way_in(tab, sample):
    go_to_root(tab, sample)
    assert tab.texts("[aria-label='Entry points'] .name") == ["restock"]
    tab.click("[aria-label=Routes] a", "POST /items/{key}")
    tab.wait_for("h1", ["POST /items/{key}"])
    assert tab.texts("[aria-label=Runs] a.name") == ["order"]
    assert "def order(key): buy(key)" in tab.texts("[aria-label=Handler] .line")
    assert tab.texts("[aria-label='Requested from'] .focus") == ['"/items/7"']


ROLE_TITLES = {"call": "Called", "write": "Written", "read": "Read"}
ROLE_TITLES |= {"type": "Used as a type", "import": "Imported"}


@pytest.mark.parametrize("name", ["Till.paid", "LIMIT", "Cart"])
def test_uses_are_listed_by_role_and_unsettled_ones_apart_as_refs_does(tab, sample, name):
    find(tab, name, name)
    answer = sample.graph.refs(name)
    expected = {(ROLE_TITLES[use.role], f"{use.file}:{use.line}") for use in answer.uses}
    expected |= {("Unsettled", f"{each.file}:{each.line}") for each in answer.unsettled}
    shown = tab.each(
        ".row .place", "[e.closest('.list').querySelector('h2').innerText, e.innerText]"
    )
    assert set(map(tuple, shown)) == expected


def test_an_unsettled_word_is_marked_and_is_no_link(tab):
    find(tab, "Till.paid", "Till.paid")
    assert tab.texts(".unsettled .tag") == ["unknown receiver"]
    tab.click(".unsettled a", "audit")
    tab.wait_for("h1", ["audit"])
    assert tab.each(".source .doubt", "[e.tagName, e.textContent]") == [["SPAN", "paid"]]


# Keeping one's place


@pytest.mark.parametrize(("width", "scroller"), [(1400, "#panel"), (600, "#view")])
def test_back_restores_a_list_s_filter_length_scroll_and_focus(tab, width, scroller):
    tab.resize(width, 860)
    find(tab, "hub", "hub")
    tab.press("f")
    tab.type("user1")
    tab.click(f"{CALLERS} > .more")
    name = tab.texts(f"{CALLERS} a.name")[70]
    tab.frame(f"{CALLERS} a.name", name)
    [scrolled] = tab.each(scroller, "e.scrollTop")
    tab.click(f"{CALLERS} a.name", name)
    tab.wait_for("h1", [name])
    tab.press("Backspace")
    tab.wait_for("h1", ["hub"])
    assert tab.each(f"{CALLERS} input", "e.value") == ["user1"]
    assert len(tab.texts(f"{CALLERS} .row")) == 110
    assert tab.each(scroller, "e.scrollTop") == [pytest.approx(scrolled, abs=1)]
    assert scrolled > 1000
    assert tab.texts(":focus") == [name]


def test_the_pager_goes_both_ways_and_adds_no_history(tab):
    find(tab, "hub", "hub")
    first = set(tab.texts(".box .name"))
    tab.click("[aria-label='Next callers']")
    assert first & set(tab.texts(".box .name")) == {"hub"}
    tab.press("Enter")
    assert tab.texts(".pager > span")[0] == "13\N{EN DASH}18 of 2,000 callers"
    tab.click("[aria-label='Previous callers']")
    assert tab.texts(".pager > span")[0] == "7\N{EN DASH}12 of 2,000 callers"
    tab.click("#back")
    tab.wait_for("h1", ["buy"])


def test_the_symbol_that_was_asked_for_is_in_the_address(tab):
    assert address(tab) == "#path=shop/cart.py&name=buy"


ONE, TWO, OTHER = "def f(): return 1\n", "def f(): return 2\n", "def f(x): return 3\n"


@pytest.mark.parametrize(
    ("before", "line", "after", "opened"),
    [
        (ONE + TWO, 2, "\n" + ONE + TWO, TWO),
        (ONE + TWO, 1, TWO + ONE, ONE),
        (ONE + TWO, 2, TWO, TWO),
        (ONE + OTHER, 2, "\n" + ONE + "def f(x): return 4\n", "def f(x): return 4\n"),
        (ONE, 1, "\n" + OTHER, OTHER),
        (ONE + TWO, 2, "\n" + ONE, None),
        (ONE + ONE, 2, "\n" + ONE, None),
        (ONE, 1, TWO + ONE, None),
        (ONE, 1, "def g(): ...\n", None),
    ],
)
def test_a_saved_link_opens_its_own_function_or_says_that_it_is_gone(
    tab, project, before, line, after, opened
):
    tab.open(written(project.write({"a.py": before}), f"a.py:{line}"))
    saved = address(tab)
    tab.open(written(project.write({"a.py": after})) + saved)
    assert tab.texts("h1") == ["f" if opened else "This link's target is gone"]
    assert tab.texts(".source .line") == ([opened.strip()] if opened else [])


def test_a_link_to_a_file_that_moved_offers_the_symbol_in_its_new_place(tab, url):
    tab.open(f"{url}#path=shop/old/basket.py&name=buy_all")
    assert tab.texts(".description") == ["shop/old/basket.py is no longer in the project."]
    assert tab.texts("main .row .faint") == ["shop/cart.py:19"]


# Search and filters


@pytest.mark.parametrize(
    ("text", "name", "place"),
    [
        ("checkout()", "Cart.checkout", "shop/cart.py:9"),
        ("cart.checkout(store)", "Cart.checkout", "shop/cart.py:9"),
        ("Cart::add", "Cart.add", "shop/cart.py:5"),
        ("shop.Till", "Till", "shop/till.py:12"),
        ("other.till.Till", "Till", "other/till.py:1"),
        ("shop.Till.close()", "Till.close", "shop/till.py:15"),
        ("self.checkout", "Cart.checkout", "shop/cart.py:9"),
        ("cart.py:15", "buy", "shop/cart.py:15"),
        ('File "/srv/shop/cart.py", line 10', "Cart.checkout", "shop/cart.py:10"),
        ("./shop/cart.py:15:3", "buy", "shop/cart.py:15"),
        ("cart.py:line 15", "buy", "shop/cart.py:15"),
        ("cart.py(15,3)", "buy", "shop/cart.py:15"),
        ("def buy(item):", "buy", "shop/cart.py:13"),
        ("await self.checkout(", "Cart.checkout", "shop/cart.py:9"),
        ("new Cart<T>()", "Cart", "shop/cart.py:4"),
        ("shop.(*Safe).Open", "Safe.Open", "go/open.go:4"),
        ("func (t *Safe) Open() {", "Safe.Open", "go/open.go:4"),
        ("échō()", "échō", f"{ODD_FOLDER}/odd.py:1"),
        ("shop.cart", "cart.py", "shop/cart.py"),
        ("./shop/cart.py", "cart.py", "shop/cart.py"),
        ("admin/", "admin", "admin"),
        ("http://localhost:5000/items/7?x=1", "POST /items/{key}", "web/app.py:6"),
        ("save cached", "CachedStore.save", "shop/store.py:17"),
        ("cart buy", "buy", "shop/cart.py:13"),
        ("POST /items/7", "POST /items/{key}", "web/app.py:6"),
    ],
)
def test_search_takes_what_people_type(tab, text, name, place):
    tab.press("/")
    tab.type(text)
    assert tab.texts("#match0 > span") == [name, place]


def test_any_start_of_a_search_gets_an_answer(tab):
    texts = ["new Cart<T>(a)", "http://localhost/items/7", "shop.(*Safe).Open", "../a.py(1,2)"]
    starts = [text[:end] for text in texts for end in range(1, len(text))]
    assert tab.value(f"{json.dumps(starts)}.map(matchesOf).every(Array.isArray)")


def test_a_line_that_is_searched_for_is_pointed_at(tab):
    find(tab, "till.py:28", "Till.close")
    assert tab.texts(".pointed") == ["    return self.paid"]


def test_a_search_says_what_it_left_out_or_that_nothing_matches(tab):
    tab.press("/")
    tab.type("user")
    assert tab.texts("#matches p") == ["1,960 more. Add a word."]
    tab.type("[*")
    assert tab.texts("#matches") == ["Nothing matches."]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("user1999()", ["user1999"]),
        ("hub.user1999", ["user1999"]),
        ("hub.py:30", ["user28"]),
        ("1999 USER", ["user1999"]),
        ("user1999 nonesuch", []),
    ],
)
def test_a_filter_takes_the_same_and_says_when_nothing_matches(tab, text, names):
    find(tab, "hub", "hub")
    tab.press("f")
    tab.type(text)
    assert tab.texts(f"{CALLERS} a.name") == names
    nothing = [] if names else ["Nothing matches this filter."]
    assert tab.texts(f"{CALLERS} > .note:not([hidden])") == nothing


def test_a_filter_takes_a_public_name(tab, project):
    users = "".join(f"def user{n}(): hub()\n" for n in range(6))
    files = {"pack/__init__.py": "from pack.deep import user3\n"}
    tab.open(written(project.write(files | {"pack/deep.py": f"def hub(): ...\n{users}"}), "hub"))
    tab.press("f")
    tab.type("pack.user3()")
    assert tab.texts(f"{CALLERS} a.name") == ["user3"]


# Narrow windows and keys


@pytest.mark.parametrize("width", [390, 768])
def test_a_narrow_window_keeps_names_legible_and_nothing_sticks_out(tab, sample, width):
    tab.resize(width, 800)
    for step in (lambda: find(tab, "hub", "hub"), lambda: go_to_root(tab, sample)):
        step()
        assert min(tab.each(".box .name", "e.getBoundingClientRect().height")) >= 16
        assert all(tab.each(".box", "e.getBoundingClientRect().right < innerWidth"))
        assert tab.each("#view", "e.scrollWidth - e.clientWidth") == [0]


def test_the_zoom_outlasts_a_step(tab):
    tab.press("+")
    tab.click(".box", "Cart.checkout")
    tab.wait_for("h1", ["Cart.checkout"])
    assert tab.each(".centre", "e.getBoundingClientRect().height / e.offsetHeight") == [1.25]


@pytest.mark.parametrize("width", [390, 1400])
def test_the_focus_stays_in_sight_and_the_list_is_one_key_away(tab, width):
    tab.resize(width, 420)
    find(tab, "hub", "hub")
    for key in ["d", *["Tab"] * 8, *["ArrowUp"] * 6, "l", *["ArrowDown"] * 9]:
        tab.press(key)
        assert eventually(lambda: is_focus_in_sight(tab))
    assert tab.texts(":focus") == tab.texts(f"{CALLERS} a.name")[9:]


def test_escape_leaves_a_filter_and_keeps_its_rows(tab):
    find(tab, "hub", "hub")
    tab.press("f")
    tab.type("user1999")
    tab.press("Escape")
    assert tab.texts(":focus") == ["user1999"]
    tab.press("Backspace")
    tab.wait_for("h1", ["buy"])


# Words


def test_a_label_opens_its_meaning_and_all_documented_evidence_has_one(tab):
    tab.click(".tag", "import")
    assert tab.texts("dialog[open] .chosen dt") == ["import"]
    manual = (CHECKOUT / "docs/languages.md").read_text("utf-8")
    rows = re.findall(r"(?m)^\| (`.+?) \|", manual.split("## Evidence")[1].split("\n## ")[0])
    documented = set(re.findall(r"`(.+?)`", " ".join(rows)))
    assert {"scope", "flow"} < documented < set(", ".join(tab.texts("dt")).split(", "))


def test_a_long_name_keeps_its_end_and_a_count_says_what_it_counts(tab):
    find(tab, "short", "short")
    ends = tab.each(
        ".box:not(.centre) .name",
        """{
            const [range, text] = [document.createRange(), e.firstChild.firstChild];
            range.setStart(text, text.length - 1);
            range.setEnd(text, text.length);
            const [end, frame] = [range, e].map(part => part.getBoundingClientRect());
            const isEndSeen = frame.left < end.left && end.right < frame.right + 1;
            return [e.scrollWidth > e.clientWidth, isEndSeen];
        }""",
    )
    assert ends == [[True, True]] * 2
    assert tab.texts(f"{CALLERS} .count") == ["2 callers, 3 lines"]
    assert "long.py · 2 lines" in tab.texts(".box .faint")


@pytest.mark.parametrize(
    ("name", "description"),
    [
        ("Till.close", "Close the till, and count what was paid."),
        ("Safe.Open", "Open opens it, and rings."),
        ("wordy", "See :func:`a`, :func:`a`, :func:`a`, :func:`a`, …"),
    ],
)
def test_a_description_is_its_first_paragraph_or_ends_in_an_ellipsis(tab, name, description):
    find(tab, name, name)
    assert tab.texts(".description") == [description]
