"""A symbol is found by the name that its own language gives it."""

import pytest

from brevi import Graph, UnknownSymbolError

FILES = {
    "cart.php": "<?php\nnamespace App\\Shop;\nclass Cart {\npublic $items;\nfunction add() {}\n}\n",
    "till.rb": "module Store\n  class Till\n    def open; end\n  end\nend\n",
    "Bag.swift": "struct Bag {\n  func put(_ item: Int, at place: Int) {}\n}\n",
    "basket.kt": """package shop
class Basket {
  companion object {
    fun of() = Basket()
  }
  fun `adds an item`() {}
}
fun top() {}
""",
    "Order.cs": "class Order<T> {\nclass Line {\nint Price() => 1;\n}\n}\n",
    "box.cpp": """template <class T> struct Box {
  ~Box() {}
  void keep(T item) {}
  int operator()(int) { return 1; }
  bool operator<(Box) { return true; }
  int operator<=>(Box) { return 0; }
  Box* operator->() { return this; }
};
""",
    "src/lib.rs": "mod door;\n",
    "src/door.rs": """trait Shut { fn shut(&self); }
struct Door<T>(T);
impl<T> Shut for Door<T> {
    fn shut(&self) {}
}
fn make() {}
""",
    "Outer.java": "class Outer {\nclass Inner {\nvoid start(int a) {}\n}\n}\n",
    "server.go": "package srv\ntype Server struct{}\nfunc (s *Server) Serve() {}\n",
    "names.js": "function a$B() {}\nclass a {\nB() {}\n}\n",
}


@pytest.fixture
def graph(tmp_path):
    (tmp_path / "src").mkdir()
    for path, text in FILES.items():
        (tmp_path / path).write_text(text)
    return Graph(tmp_path)


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        (r"App\Shop\Cart::add", "cart.php:5"),
        (r"\App\Shop\Cart::add()", "cart.php:5"),
        ("Cart->add", "cart.php:5"),
        ("Cart::$items", "cart.php:4"),
        ("::Store::Till#open", "till.rb:3"),
        ("Bag.put(_:at:)", "Bag.swift:2"),
        ("Basket.of", "basket.kt:4"),
        ("shop.Basket::of", "basket.kt:4"),
        ("`adds an item`", "basket.kt:6"),
        ("shop.BasketKt.top", "basket.kt:8"),
        ("Order<T>.Line.Price", "Order.cs:3"),
        ("Order`1+Line.Price()", "Order.cs:3"),
        ("Box::~Box", "box.cpp:2"),
        ("Box<pair<int, int>>::keep(const int&)", "box.cpp:3"),
        ("Box<int>::operator()", "box.cpp:4"),
        ("Box::operator<", "box.cpp:5"),
        ("Box::operator<=>", "box.cpp:6"),
        ("Box::operator->", "box.cpp:7"),
        ("crate::door::make", "src/door.rs:6"),
        ("<Door<u8> as Shut>::shut", "src/door.rs:4"),
        ("Door::<u8>::shut", "src/door.rs:4"),
        ("Outer$Inner#start(int)", "Outer.java:3"),
        ("srv.(*Server).Serve", "server.go:3"),
        ("a$B", "names.js:1"),
    ],
)
def test_a_name_is_read_as_its_language_writes_it(graph, written, plain):
    assert graph.show(written) == graph.show(plain)


@pytest.mark.parametrize("written", ["OtherKt.top", "BasketKt.of", "Order.of", "std::door::make"])
def test_the_name_of_another_owner_finds_nothing(graph, written):
    with pytest.raises(UnknownSymbolError):
        graph.show(written)
