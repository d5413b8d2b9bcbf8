"""A name leads past a prototype to the definition that calls end at."""

from brevi import Graph


def test_a_full_name_finds_a_definition_that_leaves_out_its_namespace(tmp_path):
    (tmp_path / "cart.h").write_text("namespace shop { struct Cart { static void make(); }; }")
    (tmp_path / "cart.cpp").write_text(
        '#include "cart.h"\nusing namespace shop;\nvoid Cart::make() {}\n'
        "void run() { Cart::make(); }\n"
    )
    (tmp_path / "decoy.cpp").write_text("struct Cart { static void make() {} };")
    graph = Graph(tmp_path, jobs=1)
    assert graph.callers("shop::Cart::make") == graph.callers("cart.cpp:3")


def test_a_question_about_a_struct_covers_its_typedef(tmp_path):
    for name in ("a.c", "b.c"):
        (tmp_path / name).write_text(
            "typedef struct cart cart;\nstruct cart { int total; };\nvoid fill(cart *c) {}\n"
        )
    graph = Graph(tmp_path, jobs=1)
    assert [(use.file, use.line) for use in graph.refs("a.c:cart").uses] == [("a.c", 1), ("a.c", 3)]
    assert "fill" in repr(graph.callers("a.c:cart"))
