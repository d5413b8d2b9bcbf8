import pytest

import brevi
from support import SHOP


def sites(calls):
    return [(call.file, call.line, call.caller, call.kind, call.via) for call in calls]


@pytest.mark.parametrize(
    "spelling",
    [
        "add",
        "add()",
        "Cart.add",
        "cart.Cart.add",
        "shop.cart.Cart.add",
        "shop/cart.py:5",
        "shop/cart.py:7",
        "./shop/cart.py:Cart.add",
        "cart.py:add",
    ],
)
def test_the_ways_to_name_a_symbol(shop, spelling):
    (definition,) = shop.graph.show(spelling)
    assert (definition.symbol.name, definition.symbol.line) == ("Cart.add", 5)


def test_a_path_may_start_at_the_working_folder(project):
    project.write({"one/a.py": "", "two/a.py": ""}).graph.index()
    assert brevi.Graph(project.root / "two").outline("a.py").file == "two/a.py"


def test_an_ambiguous_name_lists_its_candidates(shop):
    with pytest.raises(brevi.AmbiguousSymbolError) as raised:
        shop.graph.callers("save")
    names = [symbol.name for symbol in raised.value.candidates]
    assert names == ["Store.save", "FileStore.save", "CachedStore.save"]


@pytest.mark.parametrize(
    ("typo", "meant"),
    [("chekout", "checkout"), ("Basket.add", "Cart.add"), ("shop/crat.py:5", "shop/cart.py")],
)
def test_an_unknown_name_suggests_near_ones(shop, typo, meant):
    with pytest.raises(brevi.UnknownSymbolError) as raised:
        shop.graph.callers(typo)
    assert raised.value.suggestions[0] == meant


def test_a_skipped_file_says_why(project):
    project.write({"a.py": "", "node_modules/x/i.js": ""})
    with pytest.raises(brevi.NotFoundError, match="not indexed: vendored"):
        project.graph.outline("node_modules/x/i.js")


def test_a_name_means_all_its_overloads_and_a_line_means_one(project):
    project.write(
        {
            "A.java": "class A {\n A() {}\n void f(int x) {}\n void f(String x) {}\n"
            ' void g() { f(1);\n f("");\n new A(); } }\n'
        }
    )
    assert [call.line for call in project.graph.callers("f").calls] == [5, 6]
    assert [call.line for call in project.graph.callers("A.java:4").calls] == [6]
    assert [call.line for call in project.graph.callers("A").calls] == [7]


def test_a_caller_has_its_source_line_and_its_evidence(shop):
    (call,) = shop.graph.callers("Cart.checkout").calls
    assert (call.source, call.evidence) == ('cart.checkout(FileStore("orders"))', "constructor")


def test_callers_through_a_remote_base_are_marked_and_super_calls_left_out(shop):
    assert sites(shop.graph.callers("CachedStore.save").calls) == [
        ("shop/cart.py", 10, "Cart.checkout", "calls", "Store.save")
    ]


def test_callers_through_a_go_interface(project):
    project.write(
        {
            "a.go": "package p\ntype Saver interface { Save() }\nfunc use(s Saver) { s.Save() }\n",
            "b.go": "package p\ntype File struct{}\n",
            "c.go": "package p\nfunc (File) Save() {}\n",
        }
    )
    assert sites(project.graph.callers("File.Save").calls) == [
        ("a.go", 3, "use", "calls", "Saver.Save")
    ]
    assert [affected.symbol.name for affected in project.graph.impact("File").affected] == ["use"]


def test_references_are_marked_and_come_after_calls_and_before_tests(project):
    project.write(SHOP | {"till.py": "from shop.cart import buy\nbuy(1)\n"})
    assert sites(project.graph.callers("buy").calls) == [
        ("till.py", 2, "<module>", "calls", None),
        ("shop/cart.py", 20, "buy_all", "references", None),
        ("tests/test_cart.py", 6, "test_buy", "calls", None),
    ]


def test_the_callers_of_a_class_include_its_constructors(shop):
    found = sites(shop.graph.callers("Store").calls)
    assert ("tests/test_cart.py", 9, "<module>", "instantiates", None) in found


def test_the_callers_of_a_constructor_include_those_of_its_heirs(shop):
    assert sites(shop.graph.callers("Store.__init__").calls) == [
        ("shop/cart.py", 16, "buy", "instantiates", "FileStore"),
        ("tests/test_cart.py", 9, "<module>", "instantiates", None),
    ]


def test_the_callers_of_a_file_are_its_importers(shop):
    assert sites(shop.graph.callers("shop/store.py").calls) == [
        ("shop/cart.py", 1, "<module>", "imports", None),
        ("tests/test_cart.py", 2, "<module>", "imports", None),
    ]


def test_unresolved_namesakes_are_counted_and_listed_on_request(shop):
    counted = shop.graph.callers("Store.save").unknowns
    assert (counted.unresolved, counted.names, counted.calls) == (1, ("save",), ())
    (call,) = shop.graph.callers("Store.save", unresolved=True).unknowns.calls
    assert (call.line, call.caller, call.source) == (24, "archive", "anything.save(None)")
    assert shop.graph.callees("archive").unknowns.unresolved == 1


def test_an_unresolved_call_in_another_language_is_no_candidate(project):
    project.write({"a.py": "def save(): pass\n", "b.js": "function f(x) { x.save() }\n"})
    assert project.graph.callers("save").unknowns.unresolved == 0


def test_callees_to_a_depth(shop):
    found = {(call.depth, call.target) for call in shop.graph.callees("test_buy", depth=2).calls}
    assert found == {
        (1, "buy"),
        (2, "Cart"),
        (2, "Cart.add"),
        (2, "Cart.checkout"),
        (2, "FileStore"),
    }


def test_a_limit_counts_what_it_leaves_out(shop):
    answer = shop.graph.callees("buy", limit=1)
    assert (len(answer.calls), answer.omitted) == (1, 3)


def test_impact_gives_the_chain_to_each_result(shop):
    impact = shop.graph.impact("CachedStore.save")
    chains = {one.symbol.name: [call.target for call in one.chain] for one in impact.affected}
    assert chains["test_buy"] == ["buy", "Cart.checkout", "CachedStore.save"]
    assert list(chains) == ["Cart.checkout", "buy", "buy_all", "test_buy"]
    assert not impact.unknowns.deeper
    assert shop.graph.impact("CachedStore.save", depth=2).unknowns.deeper


def test_recursion_ends(project):
    project.write({"a.py": "def f(): g()\ndef g(): f()\n"})
    assert [one.symbol.name for one in project.graph.impact("f", depth=None).affected] == ["g"]
    assert [call.target for call in project.graph.path("f", "f").calls] == ["g", "f"]


def test_a_path_follows_dispatch_and_has_a_direction(shop):
    route = shop.graph.path("test_buy", "FileStore.save")
    assert [call.target for call in route.calls] == ["buy", "Cart.checkout", "FileStore.save"]
    assert shop.graph.path("FileStore.save", "test_buy").calls == ()
    assert shop.graph.path("test_buy", "FileStore.save", depth=2).unknowns.deeper


@pytest.mark.parametrize(
    ("text", "best"),
    [
        ("buy", "buy"),
        ("CACHED", "CachedStore"),
        ("file save", "FileStore.save"),
        ("item", "Cart.add"),
    ],
)
def test_search_puts_the_best_match_first(shop, text, best):
    assert shop.graph.search(text).symbols[0].name == best


def test_search_takes_its_text_literally(shop):
    assert shop.graph.search("%'").symbols == ()


def test_show_has_the_source_and_the_relatives(shop):
    (shown,) = shop.graph.show("FileStore.save")
    assert shown.source == ("    def save(self, cart):", "        super().save(cart)")
    assert [symbol.name for symbol in shown.bases + shown.derived] == [
        "Store.save",
        "CachedStore.save",
    ]


def test_an_outline_is_nested_and_in_order(shop):
    entries = shop.graph.outline("shop/cart.py").entries
    assert [(entry.depth, entry.symbol.name) for entry in entries[:4]] == [
        (0, "Cart"),
        (1, "Cart.add"),
        (1, "Cart.checkout"),
        (0, "buy"),
    ]


def test_the_export_has_each_written_call_once_and_sorted(shop):
    assert shop.edges() == [
        "shop/cart.py:10 -> shop/store.py:7 save",
        "shop/cart.py:14 -> shop/cart.py:4 Cart",
        "shop/cart.py:15 -> shop/cart.py:5 add",
        "shop/cart.py:16 -> shop/cart.py:9 checkout",
        "shop/cart.py:16 -> shop/store.py:11 FileStore",
        "shop/store.py:13 -> shop/store.py:7 save",
        "tests/test_cart.py:6 -> shop/cart.py:13 buy",
        "tests/test_cart.py:9 -> shop/store.py:4 __init__",
    ]


OPEN_METHODS = {
    "A.java": """
class Job implements Runnable, java.io.Serializable { public void run() {} private void own() {} }
class Plain implements java.io.Serializable { void idle() {} public String toString() {} }
class Page extends org.web.Servlet { void serve() {} static void make() {} }
""",
    "go.mod": "module m\n",
    "a.go": """package m
type S struct{}
func (S) Close() error { return nil }
func (S) Provision() {}
func (S) Used() {}
func (s S) hidden() { s.Used() }
""",
    "a.ts": """
interface Bird { quack(): void; rest(): void }
type Swimmer = { swim(): void };
class Duck { quack() {} rest() {} swim() {} }
class Goose implements Bird { quack() {} rest() {} }
function call(bird: Bird, swimmer: Swimmer) { bird.quack(); swimmer.swim() }
""",
    "a.py": """
import abc, threading
class Worker(threading.Thread):
    def run(self): ...
class Shape(abc.ABC):
    def area(self): ...
""",
}


def test_callers_name_the_interfaces_whose_calls_they_leave_out(project):
    graph = project.write(OPEN_METHODS).graph
    wanted = {
        "Job.run": ("Runnable",),
        "Job.own": (),
        "Plain.idle": (),
        "Plain.toString": ("Object",),
        "Page.serve": ("org.web.Servlet",),
        "Page.make": (),
        "S.Close": ("io.Closer",),
        "S.Provision": ("<external>",),
        "S.Used": (),
        "S.hidden": (),
        "Duck.quack": ("Bird",),
        "Duck.swim": ("Swimmer",),
        "Duck.rest": (),
        "Goose.quack": (),
        "Worker.run": ("Thread",),
        "Shape.area": (),
    }
    assert {name: graph.callers(name).unknowns.interfaces for name in wanted} == wanted


def test_a_base_outside_the_project_is_a_note_and_no_symbol(project):
    graph = project.write(OPEN_METHODS).graph
    (definition,) = graph.show("Job.run")
    impact = graph.impact("Job.run")
    assert (definition.bases, definition.derived, impact.affected) == ((), (), ())
    assert impact.unknowns.interfaces == ("Runnable",)


def test_namesakes_in_one_file_keep_their_own_members(project):
    project.write(
        {
            "A.java": """class A {
    void a() {}
    void b() {}
    void run() {
        class L { void go() { a(); } } }
    void run(int n) { class M { void go() { b(); } } }
}
"""
        }
    )
    assert [call.target for call in project.graph.callees("A.java:4").calls] == ["A.a"]


def test_an_accessor_that_lombok_generates_names_its_field(project):
    project.write(
        {
            "Sale.java": "@lombok.Getter class Sale { int cents; }",
            "Plain.java": "class Plain { int euros; }",
            "Book.java": "class Book { int add(Sale sale) { return sale.getCents(); } }",
        }
    )
    assert "Book.java:1" in project.brevi("callers", "Sale.getCents").out
    assert project.brevi("callers", "Plain.getEuros").code != 0


def test_callees_names_the_calls_that_leave_for_a_library(project):
    source = """\
import org.springframework.data.repository.CrudRepository;
interface Owners extends CrudRepository<Owner, Integer> {}
class Owner { void check() {} }
class Desk {
  Owners owners;
  void add(Owner owner) {
    owner.check();
    this.owners.save(owner);
    this.owners.save(owner);
  }
}
"""
    out = project.write({"Desk.java": source}).brevi("callees", "Desk.add").out
    assert out.splitlines()[2:] == ["Library calls in Desk.java: this.owners.save:8"]
