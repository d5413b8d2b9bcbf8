"""A symbol is found by the name that its own language gives it."""

import pytest

from brevi import Graph

FILES = {
    "cart.php": "<?php\nnamespace App\\Shop;\nclass Cart {\npublic $items;\nfunction add() {}\n}\n",
    "till.rb": "module Store\n  class Till\n    def open; end\n  end\nend\n",
    "Bag.swift": "struct Bag {\n  func put(_ item: Int, at place: Int) {}\n}\n",
}


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        (r"App\Shop\Cart::add", "cart.php:5"),
        (r"\App\Shop\Cart::add()", "cart.php:5"),
        ("Cart->add", "cart.php:5"),
        ("Cart::$items", "cart.php:4"),
        ("::Store::Till#open", "till.rb:3"),
        ("Bag.put(_:at:)", "Bag.swift:2"),
    ],
)
def test_a_name_is_read_as_its_language_writes_it(tmp_path, written, plain):
    for path, text in FILES.items():
        (tmp_path / path).write_text(text)
    graph = Graph(tmp_path)
    assert graph.show(written) == graph.show(plain)
