"""Routes as the commands show them. The cases under `cases/` check each framework."""

from unittest import mock

import pytest

from brevi.graph.sync import routes

TEAS = {
    "server/db.js": "export function insert() {}\nexport function select() {}\n",
    "server/teas.js": """\
import { Router } from "express"
import { insert, select } from "./db.js"

export function signedIn() {}
function show() { select() }

export const teas = Router()
teas.get("/:id", show)
teas.get("/new", () => {})
teas.post("/", signedIn, () => {
  insert()
})
""",
    "server/app.js": """\
import express from "express"
import { teas } from "./teas.js"

express().use("/api/teas", teas)
""",
    "web/api.js": """\
const send = (path, options) => fetch(`/api${path}`, options)

export function brew() {
  return send("/teas", { method: "POST" })
}
export const look = (id) => fetch(`/api/teas/${id}?full=1`)
""",
    "test/app.test.js": """\
import express from "express"
import { teas } from "../server/teas.js"

express().use("/scratch", teas)
""",
}


@pytest.fixture
def teas(project):
    return project.write(TEAS)


def test_routes_in_words(teas):
    assert teas.brevi("routes").out == (
        "POST /api/teas/  <post />  server/teas.js:10\n"
        "GET /api/teas/new  <get /new>  server/teas.js:9\n"
        "GET /api/teas/{id}  show  server/teas.js:5\n"
    )


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("GET /api/teas/7", ["/api/teas/{id}"]),
        ("get http://localhost:3000/api/teas/new?x=1", ["/api/teas/new"]),
        ("/api/teas", ["/api/teas/"]),
        ("show", ["/api/teas/{id}"]),
        ("DELETE /api/teas/7", []),
    ],
)
def test_a_request_or_a_word_finds_its_routes(teas, text, paths):
    result = teas.brevi("routes", text, "--json")
    assert [each["path"] for each in result.json()["routes"]] == paths
    assert result.code == (0 if paths else 1)


def test_a_path_leads_from_a_button_to_the_database(teas):
    steps = [call.target for call in teas.graph.path("brew", "insert").calls]
    assert steps == ["POST /api/teas/", "<post />", "insert"]
    assert not teas.graph.path("look", "insert").calls


def test_a_route_is_a_symbol(teas):
    assert teas.graph.search("GET teas new").symbols[0].name == "GET /api/teas/new"
    assert [call.target for call in teas.graph.callees("GET /api/teas/7").calls] == ["show"]
    assert [call.caller for call in teas.graph.callers("GET /api/teas/{id}").calls] == ["look"]
    assert [use[:2] for use in teas.graph.refs("POST /api/teas").uses] == [("web/api.js", 4)]
    assert "function show() { select() }" in teas.brevi("show", "GET /api/teas/7").out
    assert '8 GET /api/teas/{id}  # teas.get("/:id", show)' in teas.brevi("outline", "teas.js").out


def test_the_callees_of_a_route_give_its_middleware_one_line(teas):
    lines = teas.brevi("callees", "POST /api/teas", "--depth", "2").out.splitlines()
    assert "-> insert" in lines[2]
    assert lines[3] == "Middleware: signedIn (server/teas.js:4)"


def test_impact_names_the_routes_at_any_depth(teas):
    assert "Reached from the route POST /api/teas/\n" in teas.brevi("impact", "signedIn").out
    found = teas.graph.impact("select", depth=1).entry_points
    assert [each.name for each in found] == ["GET /api/teas/{id}"]


def test_a_long_walk_to_the_routes_is_stored_until_an_edit(project, monkeypatch):
    chain = "".join(f"def f{n}(): f{n + 1}()\n" for n in range(300)) + "def f300(): pass\n"
    app = "import flask, lib\napp = flask.Flask('a')\n@app.get('/a')\ndef view(): lib.f0()\n"
    graph = project.write({"lib.py": chain, "app.py": app}).graph
    found = graph.impact("f300").entry_points
    assert [each.name for each in found] == ["GET /a"]
    with monkeypatch.context() as patch:
        patch.delattr("brevi.graph.queries.entry_points._dependents")
        assert graph.impact("f200").entry_points == found
    project.write({"lib.py": chain.replace(": f100()", ": pass")})
    assert not graph.impact("f200").entry_points


def test_the_map_leads_with_the_entry_points(teas):
    assert teas.brevi("map").out.startswith("3 routes: POST /api/teas/, GET /api/teas/new, ")


def test_an_edit_of_a_mount_moves_the_routes_and_their_requests(teas):
    teas.graph.index()
    teas.write({"server/app.js": TEAS["server/app.js"].replace("/api/teas", "/v2")})
    assert [each.path for each in teas.graph.routes().routes] == ["/v2/", "/v2/new", "/v2/{id}"]
    assert not teas.graph.path("brew", "insert").calls


HATS = {
    "config/routes.rb": """\
Rails.application.routes.draw do
  get "/hats/:id" => "hats#show", as: :hat
  get "/hats/:id.json" => "hats#data"
end
""",
    "app/controllers/hats_controller.rb": """\
class HatsController < ActionController::Base
  def hat = 1
  def show = redirect_to(hat_path(hat))
  def data; end
end
""",
}


def test_routes_are_linked_again_only_if_a_statement_changes(project, monkeypatch):
    app = (
        "import flask, names\napp = flask.Flask(__name__)\n"
        "@app.get(names.PATH)\ndef teas(): names.log()\n"
        "def ask(url): app.test_client().get('/teas'), app.test_client().get(url)\n"
    )
    project.write({"app.py": app, "names.py": "PATH = '/teas'\ndef log(): ...\n"}).graph.index()
    linked = mock.Mock(wraps=routes.link)
    monkeypatch.setattr(routes, "link", linked)
    for text, links in (("PATH = '/teas'\n", 0), ("PATH = '/cups'\n", 1)):
        linked.reset_mock()
        project.write({"names.py": text}).graph.index()
        assert linked.call_count == links
        assert project.rows()["routes"]
        assert project.rows() == project.cold_rows()


def test_the_route_that_spells_more_of_a_segment_answers(project):
    project.write(HATS)
    assert [each.path for each in project.graph.routes("GET /hats/7.json").routes] == [
        "/hats/{id}.json"
    ]


def test_a_link_that_holds_a_name_does_not_stop_its_rename(project):
    project.write(HATS)
    assert (
        "+  def show = redirect_to(hat_path(cap))"
        in project.graph.rename("HatsController.hat", "cap").patch
    )


GO = {
    "go.mod": "module shop\n",
    "shop.go": """\
package shop

import "github.com/go-chi/chi/v5"

func login(w Writer, r Request) {}
func Teas(r chi.Router) { r.Get("/teas", login) }

func Auth() chi.Router {
    r := chi.NewRouter()
    r.Post("/login", login)
    return r
}

func main() {
    root := chi.NewRouter()
    root.Mount("/auth", Auth())
    root.Route("/api", Teas)
}
""",
    "shop_test.go": """\
package shop

import ("net/http"; "github.com/go-chi/chi/v5")

func TestAlone() {
    r := chi.NewRouter()
    r.Mount("/", Auth())
    Teas(r)
    http.NewRequest("GET", "/teas", nil)
}
""",
}


def test_a_test_s_own_router_answers_its_requests_and_is_not_listed(project):
    graph = project.write(GO).graph
    assert [each.path for each in graph.routes().routes] == ["/api/teas", "/auth/login"]
    assert "-> GET /teas" in project.brevi("callees", "TestAlone").out


def test_a_request_is_not_a_use_of_the_word_that_makes_it(teas):
    uses = teas.brevi("refs", "GET /api/teas/7", "--json").json()["uses"]
    assert [(each["file"], each["name"]) for each in uses] == [("web/api.js", "(")]


MVC = {
    "Program.cs": """\
var app = WebApplication.Create();
app.UseMiddleware<SignIn>();
app.MapDefaultControllerRoute();
app.MapGroup("/pots").MapPut(Pots.Boil, "{id}");
class SignIn { public void Invoke() {} }
class HomeController : Controller { public void Index() {} public void About() {} }
static class Pots {
    public static void Boil() {}
    public static void Drain() {}
    public static void Reflected(RouteGroupBuilder group) => group.MapDelete("/water", Drain);
    public static void MapPut(this IEndpointRouteBuilder group, Delegate handler, string path) =>
        group.MapPut(path, handler);
}
"""
}


@pytest.mark.parametrize(
    ("text", "handler"),
    [
        ("GET /", "HomeController.Index"),
        ("GET /home", "HomeController.Index"),
        ("GET /home/about", "HomeController.About"),
        ("PUT /pots/7", "Pots.Boil"),
        ("DELETE /api/kettle/water", "Pots.Drain"),
    ],
)
def test_aspnet_s_defaults_and_a_project_s_own_overload_answer(project, text, handler):
    graph = project.write(MVC).graph
    assert [each.handler for each in graph.routes(text).routes] == [handler]
    reached = [each.name for each in graph.impact("SignIn.Invoke").entry_points]
    assert all(f"{each.method} {each.path}" in reached for each in graph.routes(text).routes)


def test_a_viewset_s_action_may_map_more_methods(project):
    source = """\
from rest_framework import routers, viewsets
from rest_framework.decorators import action

class Teas(viewsets.ViewSet):
    @action(detail=True)
    def notes(self): ...
    @notes.mapping.delete
    def forget(self): ...

routers.SimpleRouter().register("teas", Teas)
"""
    found = project.write({"urls.py": source}).graph.routes("DELETE /teas/7/notes").routes
    assert [each.handler for each in found] == ["urls.Teas.forget"]
