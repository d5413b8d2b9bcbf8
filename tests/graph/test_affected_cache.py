"""What `affected` stores between questions saves work, and never changes an answer."""

import random
import shutil
from contextlib import closing

import pytest

from brevi.graph.api import LongLivedGraph
from brevi.graph.tasks.affected import cache, imported
from brevi.graph.tasks.affected import project as module
from brevi.graph.tasks.affected.source import Source
from brevi.graph.tasks.affected.walk import GUESS, NOT_RULED_OUT
from support import Project

SHOP = {
    "shop/__init__.py": "",
    "shop/tax.py": "def rate():\n    return 1\n",
    "shop/cart.py": "from shop.tax import rate\ndef total():\n    return rate()\n",
    "shop/plugin.py": "def run(): ...\n",
    "plugins.ini": "",
    "tests/test_cart.py": "from shop.cart import total\ndef test_total():\n    total()\n",
    "tests/test_apart.py": "def test_apart(): ...\n",
    "tests/test_plugins.py": "def test_all():\n    load('plugins.ini')\n",
}
# Each project has the versions of each of its files. None deletes the file. Most of the later
# versions change what is stored of some other file.
PYTHON = {
    "shop/__init__.py": ["", "flag = 1\n"],
    "shop/tax.py": [SHOP["shop/tax.py"], "import redis\ndef rate(): ...\n"],
    "shop/cart.py": [SHOP["shop/cart.py"], "def total(): ...\n"],
    "shop/plugin.py": [
        SHOP["shop/plugin.py"],
        "import shop.tax\ndef run():\n    shop.tax.rate()\n",
    ],
    "plugins.ini": ["", "main = shop.plugin\n", None],
    "pytest.ini": [None, "[pytest]\npython_files = check_*.py\n"],
    "tests/conftest.py": [None, "import shop.plugin\n"],
    "tests/check_tax.py": ["from shop import tax\ndef test_rate():\n    tax.rate()\n", None],
    "tests/test_cart.py": [SHOP["tests/test_cart.py"]],
    "tests/test_flag.py": ["from shop import flag\ndef test_flag(): ...\n"],
    "tests/test_redis.py": ["import redis\ndef test_redis(): ...\n"],
    "tests/test_plugins.py": [SHOP["tests/test_plugins.py"]],
    "tests/test_apart.py": [
        SHOP["tests/test_apart.py"],
        "import subprocess\ndef test_apart():\n    subprocess.run([])\n",
    ],
}
NODE = {
    "tsconfig.json": ['{"compilerOptions": {"baseUrl": "src"}}', "{}"],
    "package.json": ["{}", '{"dependencies": {"money": "1"}}'],
    "jest.config.js": ["", "module.exports = { testMatch: ['**/*.check.ts'] }\n"],
    "tax.check.ts": ["import { rate } from './src/tax'\nrate()\n"],
    "src/tax.ts": ["export function rate() {}\n", "export function other() {}\n"],
    "src/vat.ts": ["export function rate() {}\n"],
    "src/shop.ts": ["export { rate } from './tax'\n", "export { rate } from './vat'\n", ""],
    "shop.test.ts": ["import { rate } from 'shop'\nit('is', () => rate())\n"],
    "money.test.ts": ["import { cent } from 'money'\nit('is', () => cent)\n"],
}
JAVA = {
    "src/main/java/shop/Tax.java": [
        "package shop; public class Tax {}",
        "package shop; public class Tax {} class Vat {}",
        "package mall; public class Tax {}",
    ],
    "src/main/java/shop/Cart.java": ["package shop; class Cart {}", "package shop; class Gone {}"],
    "src/main/resources/beans.xml": ["", '<bean class="shop.Vat"/>'],
    "src/test/java/Base.java": [
        "class Base {}",
        "class Base { @Test void a() { new shop.Tax(); } }",
    ],
    "src/test/java/Heir.java": ['class Heir extends Base { String name = "shop.Vat"; }'],
    "src/test/java/NameTest.java": ['class NameTest { @Test void a() { load("shop.Vat"); } }'],
    "src/test/java/LostTest.java": ["import shop.Gone;\nclass LostTest { @Test void a() {} }"],
}


@pytest.fixture(autouse=True)
def exact_clock(monkeypatch):
    """Nothing is stored of a file that was just saved, unless the clock is taken to be exact."""
    monkeypatch.setattr("brevi.graph.snapshot.scan._CLOCK_TICK_NS", 0)


@pytest.fixture
def shop(project):
    return project.write(SHOP).commit()


@pytest.fixture
def scanned(monkeypatch):
    paths = []

    def record(path, lines):
        paths.append(path)
        return Source(path, lines)

    monkeypatch.setattr(module, "Source", record)
    return paths


@pytest.mark.parametrize(
    ("versions", "changes"),
    [
        (PYTHON, ["shop/tax.py", "shop/plugin.py"]),
        (NODE, ["src/tax.ts", "src/vat.ts"]),
        (JAVA, ["src/main/java/shop/Tax.java"]),
    ],
    ids=["python", "node", "java"],
)
def test_an_answer_after_edits_is_that_of_a_fresh_copy(
    project, tmp_path_factory, monkeypatch, versions, changes
):
    """A command and a server take turns to see each edit first."""
    monkeypatch.setattr(cache, "_MOST_RECENT", 3)
    first = {path: texts[0] for path, texts in versions.items() if texts[0] is not None}
    edits = [(path, text) for path, texts in versions.items() if texts[1:] for text in texts]
    rng = random.Random(1)
    with closing(LongLivedGraph(project.write(first).commit().root)) as server:
        for path, text in [edits[0], *rng.sample(edits, len(edits))]:
            if text is None:
                (project.root / path).unlink(missing_ok=True)
            else:
                project.write({path: text})
            copy = tmp_path_factory.mktemp("copy") / "shop"
            shutil.copytree(project.root, copy, ignore=shutil.ignore_patterns(".brevi"))
            fresh = [Project(copy).graph.affected([change]) for change in changes]
            for graph in rng.sample([project.graph, server], 2):
                assert [graph.affected([change]) for change in changes] == fresh, (path, text)


def test_a_member_is_judged_again_when_another_file_changes_its_receiver(project):
    till = "class Till:\n    def ring(self): return OLD\ndef use():\n    Till().ring()\n"
    test = "from bell import make\nfrom till import Till\ndef test_it():\n    make().ring(Till)\n"
    project.write({"test_bell.py": test})
    distances = []
    for made in ("Bell()", "kind.new()"):
        bell = f"class Bell:\n    def ring(self): ...\ndef make(kind=None):\n    return {made}\n"
        project.write({"bell.py": bell, "till.py": till}).commit()
        (selected,) = project.write({"till.py": till.replace("OLD", "NEW")}).graph.affected().tests
        distances.append(selected.distance)
    assert distances == [NOT_RULED_OUT, GUESS]


def test_only_an_edited_file_is_scanned_again(shop, scanned):
    shop.graph.affected(["shop/tax.py"])
    assert "tests/test_apart.py" in scanned
    scanned.clear()
    shop.graph.affected(["shop/tax.py"])
    assert scanned == []
    shop.write({"shop/plugin.py": "def run():\n    pass\n"}).graph.affected(["shop/tax.py"])
    assert scanned == ["shop/plugin.py"]


def test_only_an_edited_file_has_its_imports_followed_again(shop, monkeypatch):
    shop.graph.affected(["shop/tax.py"])
    followed, follow = [], imported.Imported._follow
    monkeypatch.setattr(
        imported.Imported, "_follow", lambda *x: followed.append(x[1]) or follow(*x)
    )
    shop.write({"shop/plugin.py": "import os\n"}).graph.affected(["shop/tax.py"])
    assert followed == ["shop/plugin.py"]


def test_a_server_scans_no_file_twice(shop, scanned):
    with closing(LongLivedGraph(shop.root)) as server:
        for path in ("shop/tax.py", "shop/cart.py", "shop/plugin.py"):
            server.affected([path])
    assert len(scanned) == len(set(scanned)) > 0
