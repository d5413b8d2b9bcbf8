"""`brevi view`: the file that it writes, and the page as a browser shows it."""

import json
import os
import sys
from html.parser import HTMLParser

import pytest
from browser import CHROMIUM, chromium
from hypothesis import given, settings
from hypothesis import strategies as st

from support import SHOP, Project, posix_only

MARKUP = "</script><!--<script><img src=x onerror='window.ran=1'> &amp; $data \\"
ODD_FOLDER = "it's #1 & 100%" + (' <b>"' if os.name == "posix" else "")

ODD = {
    f"{ODD_FOLDER}/odd.py": f'def échō(text=r"{MARKUP} "):\n    r"""{MARKUP} """\n\n'
    f'def __proto__():\n    échō(r"{MARKUP} \u2028\u202e")\n',
}
HUB = {
    "hub.py": "def hub(): pass\n" + "".join(f"def user{n}(): hub()\n" for n in range(2000)),
}
GO = {
    "go/go.mod": "module shop\n",
    "go/till.go": "package shop\ntype Till struct{}\nfunc ring() {}\n",
    "go/open.go": "package shop\nfunc (t *Till) Open() { ring() }\n",
}


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.scripts = [], []
        self.feed(text)
        self.contents = json.loads(self.scripts[0])

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        if self.cdata_elem == "script":
            self.scripts.append(data)


def test_the_page_is_written_beside_the_index_and_no_browser_opens(project, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    path = project.write(SHOP).root / ".brevi/view.html"
    assert project.brevi("view") == (0, f"{path}\n", "")
    assert path.read_bytes() == project.graph.view().encode()
    assert not opened
    assert "no browser was found" in project.brevi("view", "--open").err
    assert opened == [path.as_uri()]


def test_the_page_goes_where_it_is_asked_to(project):
    answer = project.write(SHOP).brevi("view", "buy", "-o", "page.html", "--json").json()
    written = (project.root / "page.html").read_bytes()
    assert answer == {"path": str(project.root / "page.html"), "bytes": len(written)}
    assert project.brevi("view", "buy", "-o", "-").out.encode() == written


def test_the_page_is_the_same_after_a_sync_as_after_a_cold_build(project):
    project.write(GO).graph.index()
    synced = project.write(SHOP).graph.view()
    project.graph.index(full=True)
    assert project.graph.view() == synced


@posix_only
def test_a_link_in_place_of_the_page_is_replaced_and_not_followed(project):
    project.write(SHOP | {"notes.txt": "mine"}).graph.index()
    (project.root / ".brevi/view.html").symlink_to("../notes.txt")
    assert project.brevi("view").code == 0
    assert (project.root / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["-o", "missing/page.html"], 2, "page.html"),
        (["-o", "-", "--open"], 2, "need a file"),
        (["nonesuch", "-o", "page.html"], 1, "no symbol is named"),
    ],
)
def test_a_bad_request_gets_one_line(shop, arguments, code, words):
    outcome = shop.brevi("view", *arguments)
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (code, "", 1)
    assert words in outcome.err
    assert not (shop.root / "page.html").exists()


def test_a_missing_library_is_named(shop, monkeypatch):
    monkeypatch.setitem(sys.modules, "dagre_py", None)
    outcome = shop.brevi("view", "-o", "-")
    assert outcome.code == 2
    assert "dagre-py==0.1.7" in outcome.err


def test_the_page_refers_to_nothing_and_carries_the_library_s_licence(shop):
    page = Page(shop.graph.view())
    addresses = [a[name] for _, a in page.tags for name in ("src", "href") if name in a]
    assert addresses == ["data:,"]
    [policy] = [attributes["content"] for _, attributes in page.tags if "http-equiv" in attributes]
    assert policy.startswith("default-src 'none';")
    assert "unsafe" not in policy
    assert "Permission is hereby granted" in page.scripts[1]


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("scratch"))


@settings(max_examples=12)
@given(
    st.lists(st.sampled_from([*MARKUP.split(), "</SCRIPT ", "-->", '"', "${x}", "\u2028", "😀"]))
)
def test_any_source_line_reaches_the_page_as_it_is(scratch, pieces):
    line = f"f()  # {''.join(pieces)[:150]}."
    page = Page(scratch.write({"a.py": f"def f(): pass\n{line}\n"}).graph.view())
    assert line in page.contents["texts"]
    assert len(page.scripts) == 3


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("sample")).write(SHOP | ODD | HUB | GO)


@pytest.fixture(scope="module")
def url(sample):
    assert sample.brevi("view", "shop.cart.buy").code == 0
    return (sample.root / ".brevi/view.html").as_uri()


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not CHROMIUM or os.name != "posix":
        pytest.skip("needs Chromium on PATH")
    with chromium(tmp_path_factory.mktemp("profile")) as started:
        yield started


@pytest.fixture
def tab(browser, url):
    """The page, which must neither fail, nor break its policy, nor ask for anything."""
    browser.open("about:blank")
    browser.open(url)
    yield browser
    assert not browser.seen("Runtime.exceptionThrown", "Log.entryAdded")
    asked = {sent["request"]["url"] for sent in browser.seen("Network.requestWillBeSent")}
    assert asked - {"data:,"} == {url}


def find(tab, text, name):
    tab.press("/")
    tab.type(text)
    tab.press("Enter")
    tab.wait_for("h1", [name])


def test_the_graph_is_walked_with_the_mouse_and_back_again(tab):
    assert tab.texts("h1") == ["buy"]
    assert {"test_buy", "buy_all", "Cart.add", "Cart.checkout"} < set(tab.texts(".box .name"))
    assert tab.texts("[aria-label='Called from'] code") == ["return map(buy, items)", 'buy("tea")']
    tab.click(".box", "Cart.checkout")
    tab.wait_for("h1", ["Cart.checkout"])
    assert tab.texts("[aria-label=Calls] code") == ["store.save(self)"]
    tab.click("#back")
    tab.wait_for("h1", ["buy"])


def test_the_graph_is_walked_with_the_keyboard(tab):
    find(tab, "cart checkout", "Cart.checkout")
    tab.press("ArrowRight")
    tab.press("Enter")
    tab.wait_for("h1", ["Store.save"])
    assert "1 unresolved call of this name" in tab.texts("#panel")[0]
    tab.press("Backspace")
    tab.wait_for("h1", ["Cart.checkout"])


USES_WITH_NO_EDGE = ("reads", "writes", "type", "extends", "implicit", "string")


def test_the_page_knows_the_callers_and_callees_that_the_commands_do(tab, sample):
    names = ["Store", "Store.__init__", "Store.save", "CachedStore.save", "Cart", "buy", "Till"]
    for name in names:
        for question in ("callers", "callees"):
            shown = tab.value(
                f"{question}Of(symbols.find(s => s.name === '{name}'))"
                ".map(link => [link.file.path, link.line])"
            )
            calls = getattr(sample.graph, question)(name).calls
            calls = [call for call in calls if call.kind not in USES_WITH_NO_EDGE]
            assert {tuple(site) for site in shown} == {(call.file, call.line) for call in calls}


def test_a_hub_is_paged_and_what_is_left_out_is_counted(tab):
    find(tab, "hub", "hub")
    first = set(tab.texts(".box .name"))
    assert len(first) == 13
    assert tab.texts(".box.more") == ["1,988 more callers page 1 of 167"]
    tab.click(".box.more")
    tab.wait_for(".box.more", ["1,988 more callers page 2 of 167"])
    assert first & set(tab.texts(".box .name")) == {"hub"}
    tab.click("[aria-label='Called from'] input")
    tab.type("user1999")
    assert tab.texts("[aria-label='Called from'] code") == ["def user1999(): hub()"]


def test_folders_open_down_to_a_symbol(tab, sample):
    tab.click("#breadcrumbs a")
    tab.wait_for("h1", [sample.root.name])
    assert tab.texts(".arrow") == ["tests/ → shop/: 4 uses"]
    for name in ("shop", "store.py", "CachedStore"):
        tab.click(".box", name)
        tab.wait_for("h1", [name])


def test_names_paths_and_source_stay_text(tab):
    find(tab, "__proto__", "__proto__")
    assert tab.texts("[aria-label=Calls] code") == [f'échō(r"{MARKUP} \\u{{2028}}\\u{{202e}}")']
    tab.click(".box", "échō")
    tab.wait_for("h1", ["échō"])
    assert MARKUP in tab.texts("#panel p code")[0]
    tab.click("#breadcrumbs a", ODD_FOLDER)
    tab.wait_for("h1", [ODD_FOLDER])
    assert tab.value("[document.querySelectorAll('img, b').length, 'ran' in window]") == [0, False]


def test_a_search_says_what_it_left_out_or_that_nothing_matches(tab):
    tab.press("/")
    tab.type("user")
    assert tab.texts("#matches p") == ["1,960 more. Add a word."]
    tab.type("(*")
    assert tab.texts("#matches") == ["Nothing has that name."]
