"""Keys of names: the grading, the command, and each compiler's answers on a small project."""

import gzip
import json
import shutil

import pytest
from click.testing import CliRunner

from brevi.bench.graph import oracles
from brevi.bench.graph.names import Name, Reference, grade, read_key, without, write_key
from brevi.bench.processes import RunError
from brevi.cli.commands.bench.graph.names import names
from brevi.errors import BreviError

KEY = [
    Name("a", 1, "Cart", True, (("b", 1), ("b", 2))),
    Name("a", 2, "total", True, (("b", 3),)),
    Name("a", 3, "total", False, (("a", 1),)),
    Name("a", 4, "size", False, ()),
]


def test_any_equivalent_answer_is_right_and_a_missing_one_lowers_only_recall():
    found = grade(KEY, [Reference("a", 1, "Cart", "type", "b", 2)])
    assert (found.precision, found.recall) == ((1, 1), (1, 2))
    assert found.missed == [("a", 2, "total", [("b", 3)], [])]


def test_a_local_or_a_librarys_name_that_is_taken_for_a_symbol_is_wrong():
    rows = [Reference("a", 3, "total", "read", "b", 3), Reference("a", 4, "size", "read", "b", 9)]
    assert grade(KEY, rows * 2).precision == (0, 2)


def test_calls_count_for_recall_only_and_a_name_outside_the_key_is_not_judged():
    rows = [
        Reference("a", 2, "total", "call", "b", 3),
        Reference("a", 4, "size", "call", "b", 9),
        Reference("a", 9, "total", "read", "b", 3),
    ]
    found = grade(KEY, rows)
    assert (found.precision, found.recall) == ((0, 0), (1, 2))


def test_a_folder_is_left_out_with_the_names_that_it_declares():
    kept = [Name("vendors/a", 1, "x", True, (("a", 1),)), Name("a", 2, "x", False, ())]
    gone = [Name("vendor/a", 1, "x", False, ()), Name("a", 1, "x", True, (("vendor/a", 1),))]
    assert list(without(kept + gone, ["./vendor/"])) == kept


def test_a_key_is_read_back_and_another_file_is_refused(tmp_path):
    write_key(tmp_path / "key", KEY)
    assert read_key(tmp_path / "key") == KEY
    (tmp_path / "key").write_text("[]")
    with pytest.raises(BreviError, match="not a key of names"):
        read_key(tmp_path / "key")


def test_the_command_grades_a_copy_against_a_stored_key(tmp_path):
    (tmp_path / "shop").mkdir()
    (tmp_path / "shop/a.py").write_text("LIMIT = 1\nprint(LIMIT)\nprint(LIMIT)\n")
    key = [Name("a.py", 2, "LIMIT", True, (("a.py", 1),)), Name("a.py", 3, "LIMIT", False, ())]
    write_key(tmp_path / "key", key)
    result = CliRunner().invoke(names, ["shop", "--key", "key", "--json"], obj=tmp_path)
    assert json.loads(result.stdout) == {"precision": 0.5, "recall": 1, "judged": 2, "required": 1}
    assert not (tmp_path / "shop/.brevi").exists()


C = """\
struct Cart { int total; };
#define TWICE(x) (x + x)
int sum(void);
int sum(void) { return 0; }
int run(struct Cart *cart) {
    int total = TWICE(cart->total);
    return total + sum();
}
extern int count;
int count;
int *counter = &count;
"""
CPP = """\
template <class T> struct Cart {
    Cart(T) {}
    int total;
};
int run() {
    int total = Cart<int>(1).total;
    return total;
}
"""
RUST = """\
struct Cart {
    total: u8,
}
fn run(cart: Cart) -> Option<u8> {
    let total = cart.total;
    Some(total)
}
"""
CSHARP = """\
class Cart {
    Cart(int n) { }
    int total;
    int Run() {
        var total = new Cart(1).total;
        return System.Math.Abs(total);
    }
}
"""
KOTLIN = """\
class Cart(
    val total: Int,
)
fun run(cart: Cart) {
    val total = cart.total
    println(total)
}
enum class Size(count: Int) { SMALL(1) }
"""
PROJECTS = {
    "c": (
        "a.c",
        C,
        {
            (5, "Cart"): {1},
            (6, "TWICE"): {2},
            (6, "total"): {1},
            (7, "sum"): {4},
            (11, "count"): {10},
        },
    ),
    "cpp": ("a.cc", CPP, {(6, "Cart"): {1, 2}, (6, "total"): {3}}),
    "rust": ("src/lib.rs", RUST, {(4, "Cart"): {1}, (5, "total"): {2}}),
    "csharp": ("A.cs", CSHARP, {(5, "Cart"): {1, 2}, (5, "total"): {3}}),
    "kotlin": ("A.kt", KOTLIN, {(4, "Cart"): {1}, (5, "total"): {2}}),
}


@pytest.mark.parametrize("language", PROJECTS)
def test_the_compiler_requires_members_and_types_but_not_locals(language, tmp_path):
    try:
        oracles.compiler(language)
    except RunError as error:
        pytest.skip(str(error))
    if language in ("c", "cpp") and not shutil.which("clang-19"):
        pytest.skip("needs libclang")
    path, text, expected = PROJECTS[language]
    (tmp_path / "src").mkdir()
    (tmp_path / "Cargo.toml").write_text('[package]\nname = "a"\nedition = "2021"\n')
    (tmp_path / path).write_text(text)

    try:
        key = oracles.ask_names(language, tmp_path)
    except RunError as error:
        if "which this oracle needs" not in str(error):
            raise
        pytest.skip(str(error))

    required = {}
    for name in (name for name in key if name.is_required):
        required.setdefault((name.line, name.name), set()).update(n for _, n in name.targets)
    assert required == expected
    [local] = [name for name in key if name.name == "total" and not name.is_required]
    assert local.targets == ((path, local.line - 1),)


def test_a_key_without_a_version_is_the_first_and_a_later_one_is_refused(tmp_path):
    row, path = b'["a.c", 1, "x", true, []]\n', tmp_path / "key"
    path.write_bytes(gzip.compress(row))
    assert read_key(path) == [Name("a.c", 1, "x", True, ())]
    path.write_bytes(gzip.compress(b'{"version": 2}\n' + row))
    with pytest.raises(BreviError, match="version 2"):
        read_key(path)
