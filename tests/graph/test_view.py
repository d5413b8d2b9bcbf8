"""`brevi view`: the file that it writes. `test_view_page.py` has the page in a browser."""

import json
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import SHOP, Project, posix_only

MARKUP = "</script><!--<script><img src=x onerror='window.ran=1'> &amp; $data \\"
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
        self.contents, *self.sources = map(json.loads, self.scripts[:-1])

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        if self.cdata_elem == "script":
            self.scripts.append(data)


def test_the_page_is_written_beside_the_index_and_no_browser_opens(project, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    path = project.write(SHOP).root / ".brevi/view.html"
    assert project.brevi("view")[:2] == (0, f"{path}\n")
    assert path.read_bytes() == project.graph.view().encode()
    assert not opened
    assert "no browser was found" in project.brevi("view", "--open").err
    assert opened == [path.as_uri()]


def test_the_page_goes_where_it_is_asked_to(project):
    answer = project.write(SHOP).brevi("view", "buy", "-o", "page.html", "--json").json()
    written = (project.root / "page.html").read_bytes()
    assert answer == {"path": str(project.root / "page.html"), "bytes": len(written)}
    assert project.brevi("view", "buy", "-o", "-").out.encode() == written


@pytest.mark.parametrize("options", [[], ["-o", "page.html", "--json"], ["-o", "-"]])
def test_the_command_says_that_the_page_holds_source(project, options):
    [line] = project.write(SHOP).brevi("view", *options).err.splitlines()
    assert "holds the project's source" in line


def test_the_page_holds_nothing_that_is_ignored_skipped_or_no_source(project):
    code = {"cell_type": "code", "source": ["def kept(): ..."], "outputs": [{"text": "PRIVATE"}]}
    files = {
        ".gitignore": "local.py\n",
        "local.py": "PRIVATE = 1\n",
        ".env": "KEY=PRIVATE\n",
        "settings.yaml": "key: PRIVATE\n",
        "package.json": '{"description": "PRIVATE"}',
        "node_modules/a/index.js": "const PRIVATE = 1\n",
        "a.min.js": "const PRIVATE = 1\n",
        "a.ipynb": json.dumps({"cells": [code], "metadata": {"author": "PRIVATE"}}),
    }
    page = project.write(files).graph.view()
    assert [text for text, _ in Page(page).sources] == ["def kept(): ..."]
    assert "PRIVATE" not in page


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


def test_the_page_refers_to_nothing(shop):
    page = Page(shop.graph.view())
    addresses = [a[name] for _, a in page.tags for name in ("src", "href") if name in a]
    assert addresses == ["data:,"]
    [policy] = [attributes["content"] for _, attributes in page.tags if "http-equiv" in attributes]
    assert policy.startswith("default-src 'none';")
    assert "unsafe" not in policy


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("scratch"))


@settings(max_examples=12)
@given(
    st.lists(st.sampled_from([*MARKUP.split(), "</SCRIPT ", "-->", '"', "${x}", "\u2028", "😀"]))
)
def test_any_source_reaches_the_page_as_it_is(scratch, pieces):
    text = f"def f(): pass\nf()  # {''.join(pieces)}.\n"
    page = Page(scratch.write({"a.py": text}).graph.view())
    assert [source for source, _ in page.sources] == [text]


def test_the_page_reads_the_source_of_every_language(project):
    sources = {
        "a.py": "def f(): return 'text'  # note",
        "a.ts": "function f() { return 'text' }  // note",
        "a.go": 'package a\nfunc f() string { return "text" }  // note',
        "A.java": 'class A { String f() { return "text"; } }  // note',
        "a.kt": 'fun f(): String { return "text" }  // note',
        "A.cs": 'class A { string F() { return "text"; } }  // note',
        "a.rs": 'fn f() -> &str { return "text"; }  // note',
        "a.rb": "def f; return 'text'; end  # note",
        "a.php": "<?php function f() { return 'text'; }  // note",
        "a.c": 'char *f() { return "text"; }  // note',
        "a.cpp": 'char *g() { return "text"; }  // note',
        "a.swift": 'func f() -> String { return "text" }  // note',
        "a.vue": "<template>It's if</template>\n<script>\nfunction é() { return 'text' }  // note\n"
        "</script>",
    }
    page = Page(project.write({name: f"{text}\n" for name, text in sources.items()}).graph.view())
    assert len(page.sources) == len(sources)
    for text, marks in page.sources:
        found, end = set(), 0
        for gap, length, letter in zip(marks[::3], marks[1::3], marks[2::3], strict=True):
            end += gap + length
            found.add((chr(letter), text.encode()[end - length : end].decode().strip("'\"#/ ")))
        assert {("k", "return"), ("s", "text"), ("p", "note")} <= found, text
        assert ("k", "if") not in found
