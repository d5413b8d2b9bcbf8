"""Constant expressions are read alike in every language."""

import pytest

import cases
from brevi.graph.languages import constructs, lowering
from brevi.graph.languages.routing import ALWAYS, Style
from brevi.graph.routes.matching import PathTree, best, url_path
from brevi.graph.routes.paths import pattern, split_method

PROGRAMS = {
    "a.py": """
API = "/api"
def add(name, version="v1"):
    base = f"{API}/{version}"
    for each in ["a", "b"]:
        probe(base + "/%s/%s" % (name, each))
add("/tea")
""",
    "a.ts": """
const API = "/api"
function add(name: string, version = "v1") {
  const base = `${API}/${version}`
  for (const each of ["a", "b"]) probe(base + "/" + name + "/" + each)
}
add("/tea")
""",
    "a.go": """package a
const API = "/api"
func add(name, version string) {
    base := API + "/" + version
    for _, each := range []string{"a", "b"} { probe(fmt.Sprintf("%s/%s/%s", base, name, each)) }
}
func main() { add("/tea", "v1") }
""",
    "A.java": """class A {
  static final String API = "/api";
  void add(String name, String version) {
    String base = A.API + "/" + version;
    for (String each : List.of("a", "b")) probe(String.format("%s/%s/%s", base, name, each));
  }
  void main() { add("/tea", "v1"); }
}""",
    "a.kt": """
const val API = "/api"
fun add(name: String, version: String = "v1") {
    val base = "$API/${version}"
    for (each in listOf("a", "b")) probe("$base/$name/" + each)
}
fun main() { add("/tea") }
""",
    "A.cs": """class A {
  const string Api = "/api";
  void Add(string name, string version = "v1") {
    var root = $"{Api}/{version}";
    foreach (var each in new[] { "a", "b" }) probe(root + "/" + name + "/" + each);
  }
  void Main() { Add("/tea"); }
}""",
    "a.rb": """
API = "/api"
def add(name, version = "v1")
  base = "#{API}/#{version}"
  %w[a b].each { |each| probe(base + "/#{name}/#{each}") }
end
add("/tea")
""",
    "a.php": """<?php
const API = '/api';
function add($name, $version = 'v1') {
    $base = API . "/$version";
    foreach (['a', 'b'] as $each) { probe("{$base}/$name/" . $each); }
}
add('/tea');
""",
    "main.rs": """
const API: &str = "/api";
fn add(name: &str, version: &str) {
    let base = format!("{}/{}", API, version);
    for each in ["a", "b"] { probe(&format!("{base}/{name}/{}", each)); }
}
fn main() { add("/tea", "v1"); }
""",
    "a.swift": """
let api = "/api"
func add(_ name: String, version: String = "v1") {
    let base = "\\(api)/\\(version)"
    for each in ["a", "b"] { probe(base + "/\\(name)/\\(each)") }
}
func main() { add("/tea") }
""",
}


@pytest.fixture
def probe(monkeypatch):
    """Make each call of `probe(path)` a route."""
    if not lowering.__file__.endswith(".py"):
        pytest.skip("compiled code cannot be patched")
    finish = lowering.add_routing_facts

    def with_probes(front_end, routing):
        nodes = [front_end.root]
        for node in nodes:
            nodes += node.named_children
            if node.type in constructs.CALLS and constructs.text(node).startswith("probe("):
                path = constructs.call_parts(node).arguments[0][1]
                routing.route(Style("probe", "brace"), node, None, "GET", path, None, when=ALWAYS)
        finish(front_end, routing)

    monkeypatch.setattr(lowering, "add_routing_facts", with_probes)


@pytest.mark.parametrize("path", PROGRAMS)
def test_a_path_is_followed_through_constants_locals_loops_and_parameters(probe, path):
    answers = cases.answers({path: PROGRAMS[path]})
    found = {words[0] for *_, verb, words in answers if verb == "routes"}
    assert found == {"GET/api/v1/tea/a>", "GET/api/v1/tea/b>"}


@pytest.mark.parametrize(
    ("syntax", "written", "expected"),
    [
        ("colon", r"/a/:id(\d+)/:b?/*rest", "/a/{id}/{b?}/{rest...}"),
        ("colon", "/a/:id{[0-9]{3}}/:name.:ext/*", "/a/{id}/{name}.{ext}/{rest...}"),
        (
            "brace",
            "/a/{id:[0-9]{2}}/{b?}/{*c}/{d...}/{e:path}/{$}",
            "/a/{id}/{b?}/{c...}/{d...}/{e...}/",
        ),
        ("angle", "a/<int:id>/<b>/<path:c>", "a/{id}/{b}/{c...}"),
        ("bracket", "/[id]/[[b]]/[...c]/[[...d]]", "/{id}/{b?}/{c...}/{d...}"),
        ("regex", r"^a/(?P<id>(x|y)+)/([\w-]+)\.json/(?P<c>.*)$", "a/{id}/{}.json/{c...}"),
    ],
)
def test_each_notation_gives_the_same_kind_of_pattern(syntax, written, expected):
    assert pattern(written, syntax) == expected


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("/api/items/new", ["/api/items/new"]),
        ("/api/items/7/?page=2", ["/api/items/{id}"]),
        ("/api/items/\0id\0", ["/api/items/{id}"]),
        ("/api/items/7/\0verb\0", ["/api/items/{id}/hide", "/api/items/{id}/show"]),
        ("\0base\0/items/new", ["/api/items/new"]),
        ("/api/items\0query\0", ["/api/items"]),
        ("http://localhost:8000/api/items", ["/api/items"]),
        ("/files/a/b.txt", ["/files/{rest...}"]),
        ("/api/teas", []),
    ],
)
def test_a_url_finds_the_most_exact_patterns(url, expected):
    tree = PathTree()
    for each in ("", "/new", "/{id}", "/{id}/hide", "/{id}/show"):
        tree.add(f"/api/items{each}", f"/api/items{each}")
    tree.add("/files/{rest...}", "/files/{rest...}")
    assert best(tree.matches(url_path(url))) == expected


def test_a_url_on_another_host_is_no_request_of_the_project():
    assert url_path("https://example.com/api/items") is None


@pytest.mark.parametrize("written", ["GET /a", "GET  shop.test/a", "\0http.MethodGet\0 /a"])
def test_go_s_pattern_may_start_with_a_method_and_a_host(written):
    assert split_method(pattern(written, "subtree")) == ("GET", "/a")
