"""`rename`: the patch is applied with git, and the files are compared.

In a source, `«old|new»` is text that the patch must change, and nothing else may change.
"""

import random
import re
import subprocess

import pytest

import brevi
from support import require_git

_MARK = re.compile(r"«([^«»|]*)\|([^«»]*)»")
OLD = "«total|amount»"


def side(text, number):
    return _MARK.sub(lambda mark: mark[number], text.replace("TOTAL", OLD))


def apply(project, patch, *options):
    require_git()
    command = ["git", "apply", *options]
    subprocess.run(command, cwd=project.root, input=patch.encode(), check=True)


def check(project, files, symbol="total", name="amount"):
    project.write({side(path, 1): side(text, 1) for path, text in files.items()})
    answer = project.graph.rename(symbol, name)
    apply(project, answer.patch)
    found = {path: (project.root / side(path, 2)).read_text() for path in files}
    assert found == {path: side(text, 2) for path, text in files.items()}
    return answer


GO_MOD = {"go.mod": "module example.test/shop\n"}

RENAMES = {
    "imports, aliases and known strings": (
        "cart.py:total",
        {
            "cart.py": "__all__ = ['TOTAL']\ndef TOTAL():\n    '''The total.'''\n",
            "till.py": "from cart import TOTAL, TOTAL as t\nimport cart\n"
            "t(); TOTAL(); cart.TOTAL()\ndef f(total): return total  # total\n",
        },
    ),
    "a record's component that implements a method": (
        "Priced.total",
        {
            "Priced.java": "interface Priced { int TOTAL(); }\n",
            "Cart.java": "record Cart(int TOTAL) implements Priced {\n"
            "  int f(Cart cart, Priced any) { return TOTAL + cart.TOTAL() + any.TOTAL(); }\n}\n",
        },
    ),
    "a family of overrides, from a leaf": (
        "B.total",
        {
            "a.py": "class A:\n    def TOTAL(self): ...\n"
            "class B(A):\n    def TOTAL(self): return super().TOTAL()\n"
            "class C(A):\n    def TOTAL(self): ...\n"
            "class D:\n    def total(self): ...\n"
            "C().TOTAL(); D().total()\n"
        },
    ),
    "both members of a union": (
        "A.total",
        {
            "a.py": "class A:\n    def TOTAL(self): ...\nclass B:\n    def TOTAL(self): ...\n"
            "def f(x: A | B, b: B): x.TOTAL(); b.TOTAL()\n"
        },
    ),
    "a getter and its setter": (
        "a.py:3",
        {
            "a.py": "class A:\n    @property\n    def TOTAL(self): ...\n"
            "    @TOTAL.setter\n    def TOTAL(self, v): ...\nA().TOTAL = 1\n"
        },
    ),
    "a local that holds the method": (
        "A.total",
        {
            "a.py": "class A:\n    def TOTAL(self): ...\n"
            "    def f(self):\n        total = self.TOTAL\n        total()\n"
        },
    ),
    "a stub beside its module": (
        "a.py:total",
        {"a.py": "def TOTAL(): ...\n", "a.pyi": "def TOTAL() -> int: ...\n"},
    ),
    "an interface and what satisfies it": (
        "Cart.total",
        {
            **GO_MOD,
            "a.go": "package a\ntype Sum interface{ TOTAL() int }\ntype Cart struct{}\n"
            "func (Cart) TOTAL() int { return 0 }\nfunc F(s Sum) int { return s.TOTAL() }\n",
        },
    ),
    "overloads, but not the field of that name": (
        "A.java:3",
        {
            "A.java": "class A {\n int total;\n int TOTAL() { return TOTAL(total); }\n"
            " int TOTAL(int n) { return n; }\n}\n"
        },
    ),
    "a static import": (
        "total",
        {
            "p/A.java": "package p;\npublic class A {\n static void TOTAL() {}\n"
            " static void TOTAL(int n) {}\n}\n",
            "B.java": "import static p.A.TOTAL;\nclass B { void f() { TOTAL(1); } }\n",
        },
    ),
    "a prototype": (
        "total",
        {
            "a.h": "int TOTAL(void);\n",
            "a.c": '#include "a.h"\nint TOTAL(void) { return 0; }\n',
            "b.c": '#include "a.h"\nint main(void) { return TOTAL(); }\n',
        },
    ),
    "a function in shorthands and re-exports": (
        "a.ts:total",
        {
            "a.ts": "export function TOTAL() {}\nexport const api = { «total|total: amount» };\n",
            "b.ts": "import { api } from './a';\nexport { TOTAL, TOTAL as t } from './a';\n"
            "api.total();\nasync function f() {\n"
            "  const { «total|amount: total» } = await import('./a');\n  total();\n}\n",
            "c.vue": "<script setup>\nimport { TOTAL } from './b';\n</script>\n"
            "<template><p :a='{ «total|total: amount» }'>{{ TOTAL() }}</p></template>\n",
        },
    ),
    "a field in shorthands": (
        "Cart.total",
        {
            "a.ts": "interface Cart { TOTAL: number }\n"
            "function f({ «total|amount: total» = 1 }: Cart): Cart {\n"
            "  return { «total|amount: total» };\n}\n"
        },
    ),
    "a member that is assigned to a typed function": (
        "Api.total",
        {
            "a.ts": "type Api = { (): void; TOTAL?: () => void };\n"
            "type Mutable<T> = { -readonly [P in keyof T]: T[P] };\n"
            "const api: Partial<Mutable<Api>> = () => {};\napi.TOTAL = () => {};\n"
        },
    ),
    "a field, but not a library's constant of that name": (
        "total",
        {
            "A.java": "class A {\n static final A TOTAL = null;\n"
            " A f(db.Row r) { switch (r.kind()) { case total: return TOTAL; } return null; }\n}\n"
        },
    ),
    "an export of CommonJS": (
        "a.js:total",
        {
            "a.js": "function TOTAL() {}\nmodule.exports = { TOTAL };\n",
            "b.js": "const { TOTAL } = require('./a');\nTOTAL();\n",
        },
    ),
    "a method, but not another type's in the same file": (
        "A.total",
        {
            **GO_MOD,
            "a.go": "package a\ntype A int\ntype B int\nfunc (A) TOTAL() {}\n"
            "func (B) total() {}\nfunc (B) amount() {}\nfunc total() {}\n",
        },
    ),
    "an embedded type": (
        "total",
        {
            **GO_MOD,
            "a.go": "package a\ntype TOTAL struct{}\ntype B struct{ *TOTAL }\n"
            "func f(b B) { _ = B{TOTAL: b.TOTAL} }\n",
        },
    ),
    "constructors and a destructor outside their class": (
        "total",
        {"a.cpp": "struct TOTAL { TOTAL(); ~TOTAL(); };\nTOTAL::TOTAL() {}\nTOTAL::~TOTAL() {}\n"},
    ),
    "a keyword's shorthand in Ruby": (
        "total",
        {"a.rb": "def TOTAL\nend\nshow(«total:|total: amount»)\nshow(sum: TOTAL)\n"},
    ),
    "a field's shorthand in Rust": (
        "Cart.total",
        {
            "lib.rs": "struct Cart { TOTAL: i32 }\n"
            "fn new(total: i32) -> Cart { Cart { «total|amount: total» } }\n"
        },
    ),
}


@pytest.mark.parametrize("case", RENAMES)
def test_it_renames(project, case):
    symbol, files = RENAMES[case]
    assert check(project, files, symbol).unsettled == ()


def test_a_java_class_takes_its_constructors_and_its_file(project):
    files = {
        "p/«Cart|Bag».java": "package p;\npublic class «Cart|Bag» {\n public «Cart|Bag»() {}\n}\n",
        "q/Till.java": "package q;\nimport p.«Cart|Bag»;\n"
        "class Till { «Cart|Bag» c = new «Cart|Bag»(); }\n",
    }
    assert check(project, files, "p/Cart.java:3", "Bag").moves == (("p/Cart.java", "p/Bag.java"),)
    assert not (project.root / "p/Cart.java").exists()


FUNCTION = {"a.py": "def total(): ...\n"}
REFUSALS = [
    ("a.py:1: `2x` is not a valid name", "2x", FUNCTION),
    ("a.py:1: `` is not a valid name", "", FUNCTION),
    ("a.py:1: `class` is a reserved word", "class", FUNCTION),
    ("A.java:1: `var` is a reserved word", "var", {"A.java": "class total {}\n"}),
    ("a.go:2: `nil` is a reserved word", "nil", {**GO_MOD, "a.go": "package a\nvar total int\n"}),
    (
        "a.py:3: `list` in this signature",
        "list",
        {"a.py": "class A:\n    def total(self): ...\n    def f(self) -> list[int]: ...\n"},
    ),
    ("A.java:1:20: `B` collides", "B", {"A.java": "class total { enum B {} }\n"}),
    ("a.py:1: it is named `total` already", "total", FUNCTION),
    ("a.py:1: the language gives `__dir__` a meaning", "__dir__", FUNCTION),
    ("a.py:2:1: `x` collides", "x", {"a.py": "def total(): ...\nx = 1\n"}),
    (
        "a.py:2:18: `x` would be captured",
        "x",
        {"a.py": "def total(): ...\ndef f(x): return total()\n"},
    ),
    ("a.py:2:1: `sum` here would mean", "sum", {"a.py": "def total(): ...\nsum([1])\n"}),
    ("a.py:1:17: `x` collides", "x", {"a.py": "from lib import x\ndef total(): ...\n"}),
    ("total.vue:1: `total` is not written", "x", {"total.vue": "<template/>\n"}),
    (
        "lib.rs:3:4: `A.total` overrides",
        "x",
        {"lib.rs": "struct A;\nimpl db::Row for A {\nfn total(&self) { self.total() } }\n"},
    ),
    ("b.py:", "x", {**FUNCTION, "b.py": "from a import total\ndef x(): ...\ntotal()\n"}),
    (
        "a.py:4:9: `x` collides with `B.x`",
        "x",
        {"a.py": "class A:\n    def total(self): ...\nclass B(A):\n    def x(self): ...\n"},
    ),
    (
        "a.py:3:9: `A.total` overrides a library's method",
        "x",
        {"a.py": "import db\nclass A(db.Row):\n    def total(self): super().total()\n"},
    ),
    (
        "a.py:3:9: nothing here uses `A.total`",
        "x",
        {"a.py": "import db\nclass A(db.Row):\n    def total(self): ...\n"},
    ),
    (
        "A.java:3:14: `A.total` overrides",
        "x",
        {"A.java": "class A extends db.Row {\n @Override\n public void total() { total(); }\n}\n"},
    ),
    (
        "A.java:1:25: `toString` would override",
        "toString",
        {"A.java": 'class A { public String total() { return ""; } }\n'},
    ),
    (
        "b.go:2:6: `x` collides",
        "x",
        {**GO_MOD, "a.go": "package a\nfunc total() {}\n", "b.go": "package a\nfunc x() {}\n"},
    ),
    ("a.py:2: iso-8859-1 cannot hold", "合計", {"a.py": "# coding: latin-1\ndef total(): ...\n"}),
]


@pytest.mark.parametrize(("message", "name", "files"), REFUSALS)
def test_it_refuses_with_the_place(project, message, name, files):
    with pytest.raises(brevi.RenameError) as refusal:
        project.write(files).graph.rename("total", name)
    assert str(refusal.value).startswith(message)


def test_a_route_has_no_name_to_change(project):
    app = "from flask import Flask\napp = Flask('shop')\n@app.get('/cart')\ndef cart(): ...\n"
    with pytest.raises(brevi.RenameError, match="`GET /cart` is not a name that can be changed"):
        project.write({"app.py": app}).graph.rename("GET /cart", "basket")


def test_go_refuses_to_hide_a_name_or_to_break_a_standard_interface(project):
    project.write(GO_MOD).write(
        {
            "a/a.go": 'package a\ntype T int\nfunc (T) String() string { return "" }\n',
            "a/a_test.go": 'package a_test\nimport "example.test/shop/a"\nvar V a.T\n',
        }
    )
    with pytest.raises(brevi.RenameError, match=r"a/a_test\.go:3"):
        project.graph.rename("T", "t")
    with pytest.raises(brevi.RenameError, match=r"a/a\.go:3:10: .* `fmt\.Stringer`"):
        project.graph.rename("T.String", "Text")


DOUBTS = {
    "may override a library's method": {
        "a.py": "import db\nclass A(db.Row):\n    def TOTAL(self): ...\nA().TOTAL()\n"
    },
    "may implement an interface, as a literal": {
        "a.ts": "import { run } from 'lib';\nrun({\n  TOTAL() {},\n});\n"
    },
    "may implement an interface, as a class": {
        "a.ts": "interface Sum { TOTAL: number; tax: number }\n\n"
        "class Cart { total = 1; tax = 2 }\nclass Count { total = 1 }\n"
    },
    "may implement an interface, as a class that is spread": {
        "a.ts": "class Sum { TOTAL = 1 }\n\nfunction pay(sum: { total: number }) {}\n"
        "pay({ ...new Sum() });\n"
    },
    "depends on the name, in a record": {
        "R.java": "record R(int TOTAL) {\n\n  R(int total) {\n    this.TOTAL = 1;\n  }\n}\n"
    },
    "also imported": {
        "a.py": "import sys\nif sys.argv:\n    from lib import total\nelse:\n    def TOTAL(): ...\n"
    },
    "depends on the name": {
        "test_a.py": "import pytest\n\ndef test_a(total): ...\n@pytest.fixture\ndef TOTAL(): ...\n"
    },
}


@pytest.mark.parametrize("reason", DOUBTS)
def test_it_lists_what_it_cannot_settle(project, reason):
    (doubt,) = check(
        project, DOUBTS[reason], "Sum.total" if "class" in reason else "total"
    ).unsettled
    assert (doubt.line, doubt.reason) == (3, reason.partition(",")[0])


def test_a_go_method_is_in_doubt_if_its_type_has_the_rest_of_a_standard_interface(project):
    source = "package a\ntype A int\ntype B int\nfunc (A) Set() {}\nfunc (B) Set() {}\n"
    other = "package a\nfunc (A) String() {}\nfunc f(a A, b B) { a.Set(); b.Set() }\n"
    graph = project.write({**GO_MOD, "a.go": source, "b.go": other}).graph
    assert [len(graph.rename(name, "Put").unsettled) for name in ("A.Set", "B.Set")] == [1, 0]


def test_the_command_prints_the_patch_and_lists_the_rest(project):
    files = {"a.py": "class A:\n    def total(self): ...\ndef f(x): x.total()\n"}
    outcome = project.write(files).brevi("rename", "total", "amount")
    assert outcome.out == (
        "diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -1,3 +1,3 @@\n"
        " class A:\n-    def total(self): ...\n+    def amount(self): ...\n def f(x): x.total()\n"
    )
    assert outcome.err == (
        "brevi: total to amount: 1 edit in 1 file, 1 unsettled\n"
        "Unsettled, unknown receiver:\na.py:3 def f(x): x.total()\n"
    )
    assert project.brevi("rename", "total", "amount", "--json").json()["patch"] == outcome.out
    assert (project.root / "a.py").read_text() == files["a.py"]
    assert project.rows() == project.cold_rows()
    assert project.brevi("rename", "total", "if") == (
        2,
        "",
        "brevi: a.py:2: `if` is a reserved word\n",
    )


def test_the_patch_applies_in_a_project_below_the_top_of_its_repository(project):
    inner = type(project)(project.root / "inner")
    project.git("init", "--quiet")
    check(inner, {"a.py": "def TOTAL(): ...\n"})


@pytest.mark.parametrize("seed", range(4))
def test_every_other_byte_is_kept(project, seed):
    rng = random.Random(seed)
    encodings = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
    files = {"cart.py": ("def TOTAL(): ...\n", "utf-8")}
    for number, encoding in enumerate(encodings * 2):
        choices = ["x = 'é€ total'[:TOTAL()], TOTAL  ", "", "\f", "# total", "y = 1"]
        lines = ["from cart import TOTAL", *rng.choices(choices, k=rng.randrange(30)), "TOTAL()"]
        ends = rng.choice([["\n"], ["\r\n"], ["\r"], ["\n", "\r\n"]])
        text = "".join(line + rng.choice(ends) for line in lines)
        path = f"{rng.choice(['plain', 'a b', 'ünï', '-dash', 'b/a'])}{number}.py"
        files[path] = text if rng.random() < 0.5 else text.rstrip("\r\n"), encoding

    def contents(number):
        return {path: side(text, number).encode(how) for path, (text, how) in files.items()}

    patch = project.write(contents(1)).graph.rename("total", "amount").patch
    for number, options in ((2, ()), (1, ("--reverse",))):
        apply(project, patch, *options)
        assert {path: (project.root / path).read_bytes() for path in files} == contents(number)
