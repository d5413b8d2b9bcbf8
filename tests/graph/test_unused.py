"""`unused` names what nothing can reach, and nothing that something may.

In each project below, exactly the symbols whose names start with `dead` are unused.
"""

import json
import random
import threading

import pytest

import brevi
from brevi.graph.conventions.globs import matches_whole
from brevi.graph.conventions.reachability import reachability_of

MAIN = 'if __name__ == "__main__":\n    main()\n'

LANGUAGES = {
    "python": {
        "app.py": """\
import re
from somewhere import Base, register

DEAD_PATTERN = re.compile("a")
started = register("side effect")


class Cart:
    def add(self):
        return self._checked()

    def _checked(self): ...

    def dead_method(self):
        return dead_helper()

    def __len__(self): ...


class DeadClass:
    def add(self): ...


class View(Base):
    def dispatch(self): ...


@register
def handler_of_unknown_framework():
    return by_handler()


def by_handler(): ...


def dead_helper():
    return dead_helper()


def main():
    Cart().add()


"""
        + MAIN,
    },
    "typescript": {
        "package.json": '{"private": true}',
        "src/main.ts": """\
import { Cart } from "./cart"
new Cart().add()
setTimeout(function named() {})
""",
        "src/cart.ts": """\
export class Cart {
  add() {}
  deadMethod() {}
  toJSON() {}
}
export const DEAD_LIMIT = 3
export interface DeadShape {
  size: number
}
export const deadArrow = () => deadHelper()
function deadHelper() {}
""",
    },
    "go": {
        "go.mod": "module shop\n",
        "main.go": """\
package main

const (
	first = iota
	second
	third
)

const deadLimit = 3

type cart struct {
	size      int
	deadField int
}

type row struct {
	cell int
}

type base struct{}

type boxed struct {
	base
}

type pair struct {
	left  int
	right int
}

func (c cart) String() string { return "" }
func (c cart) deadMethod()    {}

func init() {}

func DeadFunction() {}

func main() {
	println(cart{size: third})
	println(pair{1, 2})
	println(boxed{}, []row{
		{1},
	})
}
""",
    },
    "java": {
        "src/main/java/com/example/App.java": """\
package com.example;

public class App implements Runnable {
    private static final long serialVersionUID = 1L;
    private static final int DEAD_LIMIT = 3;

    public static void main(String[] args) {
        new Cart().add();
    }

    public void run() {}

    private void deadMethod() {}
}

class Cart {
    void add() {}

    public int getSize() { return 1; }

    @Scheduled
    void tick() {}

    public void deadPublic() {}
}

class DeadClass {}
""",
    },
    "kotlin": {
        "App.kt": """\
data class Point(
    val x: Int,
    val y: Int
)

const val DEAD_LIMIT = 3

fun deadFunction() {}

operator fun Point.plus(other: Point) = this

fun main() {
    println(Point(1, 2))
}
""",
    },
    "csharp": {
        "App.cs": """\
class App
{
    static void Main() { new Cart().Fill(); }
}

class Cart
{
    public int Size { get; set; }
    public void Fill() {}
    public void DeadMethod() {}
    [Hook]
    void Marked() {}
}

class DeadClass {}

class Mapping : Profile {}
""",
    },
    "rust": {
        "Cargo.toml": '[package]\nname = "shop"\n',
        "src/main.rs": """\
struct Cart;

impl Cart {
    fn dead_method(&self) {}
}

impl std::str::FromStr for Cart {
    type Err = ();
    fn from_str(_: &str) -> Result<Self, ()> { Ok(Cart) }
}

#[no_mangle]
fn exported() {}

const DEAD_LIMIT: u8 = 3;

fn main() {}
""",
    },
    "c": {
        "main.c": """\
#define _GNU_SOURCE
#define RUN(name) run_##name()
static int used(void);
static void run_it(void) {}
struct pair { int left; int right; };

static int dead_function(void) { return 1; }

__attribute__((constructor)) static void early(void) {}

static int used(void) { struct pair p = {1, 2}; return p.left; }

int main(void) { return used(); }
""",
    },
    "cpp": {
        "main.cpp": """\
struct Guard {
  ~Guard() {}
  void hold() {}
  void deadMethod() {}
};

Guard registered;

template <class T>
struct hash<Box<T>> {};

int deadFunction() { return 1; }

int main() { Guard guard; guard.hold(); }
""",
    },
    "ruby": {
        "app.rb": """\
class Cart
  def add
    send("on_#{kind}")
  end

  def on_sale; end

  def to_s; end

  def dead_method; end
end

class DeadClass
end

Cart.new.add
""",
    },
    "php": {
        "run.php": """\
<?php
class Cart
{
    public function add() {}
    public function __toString() {}
    private function deadMethod() {}
}

function dead_function() {}

(new Cart())->add();
""",
    },
    "swift": {
        "main.swift": """\
struct Cart {
    var size = 1
    func add() {}
    func deadMethod() {}
}

struct Tag {}

extension Tag: Drawable {
    static func draw() {}
}

func deadFunction() {}

Cart().add()
print(Tag())
""",
    },
    "javascript": {
        "package.json": '{"private": true}',
        "run.js": 'const cart = require("./cart")\ncart.add()\n',
        "cart.js": "exports.add = function () {}\nexports.deadExport = function () {}\n",
    },
}


def app(code, **files):
    """Return a Python program that runs `main`, and has one unused function."""
    others = {name.replace("__", "/", 1) + ".py": text for name, text in files.items()}
    return {"app.py": f"{code}\n\ndef dead(): ...\n\n{MAIN}", **others}


def plugins(use, extra):
    """Return a program that loads a `step` by its name, and then runs `use`."""
    return app(
        "from importlib import import_module\ndef main():\n"
        f"    step = import_module(f'steps.{{input()}}')\n    {use}",
        steps__a="def run(): ...\ndef hook(): ...\n",
        steps__b=f"def run(): ...\ndef {extra}(): ...\n",
    )


def web(code, files):
    main = f"{code}\nfunction dead() {{}}\n"
    return {"package.json": '{"private": true}', "src/main.ts": main, **files}


HIDDEN_USES = {
    "a string": app('def main(): run("job")\ndef job(): ...'),
    "configuration": {**app("def main(): ...\ndef job(): ..."), "jobs.yml": "run: app.job\n"},
    "an unknown receiver": app(
        "class A:\n    def go(self): ...\n    def stop(self): ...\n"
        "def main(x):\n    A().go()\n    x.stop()"
    ),
    "a computed name": app(
        "class A:\n    def go(self, x): getattr(self, f'cmd_{x}')()\n    def cmd_up(self): ...\n"
        "def main(): A().go(1)"
    ),
    "a name from the user": app(
        "from calls import call\nclass A:\n    def go(self): ...\n    def up(self): ...\n"
        "def main():\n    A().go()\n    call(A(), input())",
        calls="def call(it, name):\n    getattr(it, name)()\n",
    ),
    "an object for a library": app(
        "import lib\nclass A:\n    def whatever(self): ...\ndef main(): lib.use(A())"
    ),
    "a class for a library": app(
        "import lib\nclass A:\n    LEVEL = 1\n    SIZE = 2\ndef main(): lib.use(A, A.SIZE)"
    ),
    "a mixin of a library's class": app(
        "import lib\nclass M:\n    def go(self): ...\n    def hook(self): ...\n"
        "class A(M, lib.View): ...\ndef main(): A().go()"
    ),
    "a stand-in": app(
        "class A:\n    def go(self): ...\n    def up(self): ...\n"
        "class B:\n    def go(self): ...\n    def up(self): ...\n"
        "def main(it: A):\n    B().go()\n    it.go()\n    it.up()"
    ),
    "subclasses": app("class A: ...\nclass B(A): ...\ndef main(): A.__subclasses__()"),
    "a registry": app(
        "class A:\n    def __init_subclass__(cls): ...\nclass B(A): ...\ndef main(): A()"
    ),
    "a dataclass": app(
        "from dataclasses import dataclass\n@dataclass\nclass A:\n    x: int\n    y: int\n"
        "def main(): A(1, 2).x"
    ),
    "a module as a value": app(
        "import lib, tools\ndef main(): lib.use(tools)", tools="def any_tool(): ...\n"
    ),
    "globals": app(
        "import tools\ndef main(): tools.go()",
        tools="def go(): globals()[input()]()\ndef up(): ...\n",
    ),
    "a computed import": app(
        "from importlib import import_module\nfrom steps import a, b\n"
        "def main(): import_module(f'steps.{input()}')",
        steps__a="",
        steps__b="",
        steps__c="def run(): ...\n",
    ),
    "a folder that nothing imports": app(
        "def main(): ...", jobs__a="def work(): ...\n", jobs__b="def rest(): ...\n"
    ),
    "a setter that a keyword calls": app(
        "class A:\n    def __init__(self, **values):\n"
        "        for key in values: setattr(self, key, 1)\n"
        "    def go(self): ...\n    @property\n    def secret(self): ...\n"
        "def main(): A(secret=1).go()"
    ),
    "the hooks of a known base": app(
        "from django import forms\nclass A(forms.Form):\n    size = 1\n"
        "    def clean_size(self): ...\n    def add_prefix(self): ...\n"
        "    def dead_method(self): ...\n    class Meta:\n        def any(self): ...\n"
        "def main(): print(A)"
    ),
    "a known base's namesake": app(
        "from lib import forms\nclass A(forms.Form):\n    def hook(self): ...\ndef main(): A()"
    ),
    "a known base beside an unknown one": app(
        "import lib\nclass A(Exception):\n    def hook(self): ...\n"
        "class B(A, lib.Mixin): ...\ndef main(): B()"
    ),
    "a model's method that a serialiser reads": app(
        "import lib\nfrom django.db import models\nclass A(models.Model):\n"
        "    def total(self): ...\n    def dead_method(self): ...\n"
        "class S(lib.Serializer):\n    total = lib.Field()\ndef main(): ..."
    ),
    "Django's files": {
        **app('import lib\ndef main(): lib.include("shop.urls")'),
        "shop/urls.py": "from django import urls\nurlpatterns = []\ndef dead_view(): ...\n",
        "shop/management/commands/go.py": "from django.core.management import BaseCommand\n"
        "class Command(BaseCommand):\n    def handle(self): ...\ndef dead_helper(): ...\n",
        "bot/plugins/admin.py": "def kick(): ...\n",
    },
    "a package that only its own files import": app(
        "from shop import add\ndef main(): add()",
        shop____init__="def add(): ...\ndef create_app(): ...\ndef dead_function(): ...\n",
        addon____init__="NAME = 1\ndef any_hook(): ...\n",
        addon__part="from addon import NAME\nprint(NAME)\n",
    ),
    "plugins whose members are read by name": plugins("step.run(), getattr(step, 'hook')", "dead"),
    "plugins that are passed on": plugins("step.run(), print(step)", "spare"),
    "plugins that are searched": plugins("step.run(), step.__dict__", "spare"),
    "a comment that keeps it": app("def main(): ...\n# brevi: keep\ndef spare(): ..."),
    "an error": web(
        "class A extends Error {\n  get status() { return 1 }\n  deadMethod() {}\n}\nrun(new A())",
        {},
    ),
    "a base that is a default export": web(
        'import Base from "./a"\nclass A extends Base {\n  deadMethod() {}\n}\nrun(new A().go())',
        {"src/a.ts": "class Base {\n  go() {}\n}\nexport default Base\n"},
    ),
    "the input of a test": {
        "App.java": "class App {\n  public static void main(String[] a) {}\n"
        "  static void dead() {}\n}\n",
        "testData/Input.java": "class Input {}\n",
    },
    "a lazy import": web(
        'load(() => import("./a"))', {"src/a.ts": "export function loader() {}\n"}
    ),
    "a namespace as a value": web(
        'import * as all from "./a"\nObject.values(all)', {"src/a.ts": "export const one = 1\n"}
    ),
    "a global object": web(
        "class A {\n  go() {}\n  up() {}\n}\nwindow.a = new A()\nnew A().go()\nwindow.a.up()", {}
    ),
    "an alias that looks like a package": web(
        'import { go } from "tools/a"\ngo()', {"src/tools/a.ts": "export function go() {}\n"}
    ),
    "a page": web("run()", {"src/page.tsx": "export const revalidate = 60\n"}),
    "an import that is not resolved": web(
        'import { go } from "~/a"\ngo()', {"src/a.ts": "export function go() {}\n"}
    ),
    "a script in the manifest": {
        **web("run()", {"src/job.ts": "export function handler() {}\n"}),
        "package.json": '{"private": true, "scripts": {"job": "lambda src/job.ts"}}',
    },
}

LIBRARIES = {
    "python": {
        "pyproject.toml": "[build-system]\n",
        "shop/__init__.py": "from shop._cart import Cart\n",
        "shop/_cart.py": "class Cart:\n    def add(self): ...\n    def _dead(self): ...\n"
        "def dead_function(): ...\n",
        "shop/prices.py": "def price(): ...\ndef _dead_price(): ...\n",
    },
    "typescript": {
        "package.json": '{"name": "shop", "exports": "./dist/index.js"}',
        "src/index.ts": 'export * from "./cart"\nexport { price } from "./prices"\n',
        "src/cart.ts": "export class Cart {\n  add() {}\n  private deadMethod() {}\n}\n",
        "src/prices.ts": "export function price() {}\nexport function deadExport() {}\n",
    },
    "go": {
        "go.mod": "module github.com/a/shop\n",
        "shop.go": 'package shop\nimport "github.com/a/shop/internal/tax"\n'
        "func Price() { tax.Rate() }\nfunc dead() {}\n",
        "internal/tax/tax.go": "package tax\nfunc Rate() {}\nfunc DeadRate() {}\n",
    },
    "java": {
        "pom.xml": "<project><distributionManagement/></project>",
        "Cart.java": "public class Cart {\n  public static void main(String[] a) {}\n"
        "  protected void add() {}\n  void dead() {}\n}\n",
    },
    "rust": {
        "Cargo.toml": '[package]\nname = "shop"\n',
        "src/main.rs": "fn main() {}\n",
        "src/lib.rs": "pub fn price() {}\npub(crate) fn dead() {}\n",
    },
}


def names(symbols):
    return [each.name for each in symbols]


@pytest.mark.parametrize(
    "files",
    [
        pytest.param(files, id=f"{kind}: {name}")
        for kind, table in (("program", LANGUAGES), ("kept", HIDDEN_USES), ("library", LIBRARIES))
        for name, files in table.items()
    ],
)
def test_exactly_the_dead_symbols_are_listed(project, files):
    graph = project.write(files).graph
    declared = [
        entry.symbol for path in files if holds_code(path) for entry in graph.outline(path).entries
    ]
    dead = {
        each.name
        for each in declared
        if each.name.split(".")[-1].lower().lstrip("_").startswith("dead")
    }
    assert dead
    assert set(names(graph.unused().symbols)) == dead


def holds_code(path):
    return not path.endswith((".json", ".toml", ".mod", ".xml", ".yml"))


@pytest.fixture
def shop(project):
    return project.write(
        {
            "app.py": f"from shop.cart import add, imported\ndef main(): add()\n{MAIN}",
            "shop/cart.py": "def add(): ...\ndef imported(): ...\ndef tested(): ...\n"
            "def spare():\n    'spare() in a docstring is no use'\n",
            "shop/old.py": "def old(): ...\n",
            "test_cart.py": "from shop.cart import tested\ndef test_it(): tested()\n",
        }
    )


def test_the_three_lists_are_apart(shop):
    assert shop.brevi("unused")[:2] == (
        0,
        (
            "Unused:\nshop/cart.py\n  4 function spare\nshop/old.py (the whole file)\n"
            "Unused, but delete its imports and exports too:\nshop/cart.py\n  2 function imported\n"
            "Used only by tests:\nshop/cart.py\n  3 function tested\n"
        ),
    )


def test_json_has_a_file_and_then_its_symbols(shop):
    rows = json.loads(shop.brevi("unused", "--json", "shop/old.py").out)["symbols"]
    assert [(row["file"], row["line"], row["name"], row["kind"]) for row in rows] == [
        ("shop/old.py", 1, "<module>", "module"),
        ("shop/old.py", 1, "old", "function"),
    ]


def test_a_path_narrows_the_list_but_not_the_walk(shop):
    assert shop.graph.unused(["shop"]) == shop.graph.unused(["."]) == shop.graph.unused()
    assert shop.graph.unused(["app.py"]).symbols == ()
    with pytest.raises(brevi.BreviError, match="nowhere"):
        shop.graph.unused(["nowhere"])


def test_a_limit_counts_what_it_leaves_out(shop):
    found = shop.graph.unused(limit=1)
    assert (names(found.symbols), found.omitted) == (["spare"], {"symbols": 2})


@pytest.mark.parametrize(
    ("code", "is_listed"),
    [('run("bg-card")', True), ("run((x) => x.card)", True), ('run("bg-card ui/card")', False)],
)
def test_a_file_is_kept_only_by_what_may_be_its_path(project, code, is_listed):
    files = {"src/components/card.tsx": "export function Box() {}\n"}
    assert ("Box" in names(project.write(web(code, files)).graph.unused().symbols)) == is_listed


def test_a_stored_answer_is_dropped_when_any_text_changes(shop):
    assert "spare" in names(shop.graph.unused().symbols)
    assert "spare" not in names(shop.write({"jobs.yml": "run: spare\n"}).graph.unused().symbols)
    assert "spare" in names(shop.write({"jobs.yml": "run: share\n"}).graph.unused().symbols)
    assert "spare" not in names(shop.write({"run.py": "print('spare')\n"}).graph.unused().symbols)


@pytest.mark.parametrize(("folder", "listed"), [("shop", ["price"]), ("sandbox", [])])
def test_a_packaged_web_site_is_no_library_but_one_with_a_demo_is(project, folder, listed):
    project.write(
        {
            "pyproject.toml": "[build-system]\n",
            "shop/__init__.py": "from shop import prices\n",
            "shop/prices.py": "def price(): ...\n",
            "shop/migrations/first.py": "",
            f"{folder}/wsgi.py": "application = get_wsgi_application()\n",
        }
    )
    assert names(project.graph.unused().symbols) == listed


@pytest.mark.parametrize("base", [threading.Thread, Exception, OSError])
def test_a_known_base_lists_every_method_that_it_has(base):
    name = f"{base.__module__}.{base.__name__}".removeprefix("builtins.")
    known = reachability_of("python").known_bases
    [hooks] = [each.hooks for each in known if matches_whole(each.names, name)]
    methods = [each for each in dir(base) if callable(getattr(base, each, None))]
    assert [each for each in methods if not matches_whole(hooks, each)] == []


def test_a_file_with_a_syntax_error_is_not_judged(project):
    files = app("def main(): ...", tools="def spare(): ...\ndef broken(:\n")
    assert names(project.write(files).graph.unused().symbols) == ["dead"]


@pytest.mark.parametrize("seed", range(5))
def test_the_unused_functions_are_those_that_no_call_reaches(project, seed):
    chosen = random.Random(seed)
    calls = {n: chosen.sample(range(40), chosen.randrange(3)) for n in range(40)}
    code = "".join(f"def f{n}():\n    return {[*map('f{}()'.format, calls[n])]}\n" for n in calls)
    project.write({"app.py": code.replace("'", "") + "f0(), f1(), f2()\n"})
    reached = [0, 1, 2]
    for n in reached:
        reached += set(calls[n]) - set(reached)
    assert names(project.graph.unused().symbols) == [f"f{n}" for n in calls if n not in reached]


def test_review_follows_what_only_the_newly_unused_code_uses(project):
    code = (
        "import lib\n@lib.hook\ndef hooked(): ...\ndef inner(): ...\ndef shared(): ...\n"
        "def outer():\n    inner(), shared()\ndef main():\n    shared()"
    )
    project.write(app(f"{code}\n    outer(), hooked()")).git("init", "-q")
    project.commit()
    assert names(project.write(app(code)).graph.review().unused) == ["inner", "outer"]
