"""What `affected` stores between questions saves work, and never changes an answer."""

import random
import shutil

import pytest

from brevi.graph.tasks.affected import project as module
from brevi.graph.tasks.affected.source import Source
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
# Each changes the answer for some file. None deletes the file.
EDITS = [
    ("shop/cart.py", "def total(): ...\n"),
    ("shop/plugin.py", "import shop.tax\ndef run():\n    shop.tax.rate()\n"),
    ("plugins.ini", "main = shop.plugin\n"),
    ("plugins.ini", None),
    ("tests/test_apart.py", "import subprocess\ndef test_apart():\n    subprocess.run([])\n"),
    ("tests/test_apart.py", None),
    ("tests/check_tax.py", "from shop import tax\ndef test_rate():\n    tax.rate()\n"),
    ("pytest.ini", "[pytest]\npython_files = check_*.py\n"),
    ("tests/conftest.py", "import shop.plugin\n"),
]


@pytest.fixture
def shop(project, monkeypatch):
    """Nothing is stored of a file that was just saved, unless the clock is taken to be exact."""
    monkeypatch.setattr("brevi.graph.snapshot.scan._CLOCK_TICK_NS", 0)
    return project.write(SHOP).commit()


@pytest.fixture
def scanned(monkeypatch):
    paths = []

    def record(path, lines):
        paths.append(path)
        return Source(path, lines)

    monkeypatch.setattr(module, "Source", record)
    return paths


@pytest.mark.parametrize("seed", range(4))
def test_an_answer_after_edits_is_that_of_a_fresh_copy(shop, tmp_path_factory, seed):
    edits = [*EDITS, *SHOP.items()]
    for path, text in random.Random(seed).sample(edits, 8):
        if text is None:
            (shop.root / path).unlink(missing_ok=True)
        else:
            shop.write({path: text})
        copy = tmp_path_factory.mktemp("copy") / "shop"
        shutil.copytree(shop.root, copy, ignore=shutil.ignore_patterns(".brevi"))
        for files in (["shop/tax.py"], ["shop/plugin.py"]):
            fresh = Project(copy).graph.affected(files)
            assert [shop.graph.affected(files) for _ in range(2)] == [fresh, fresh]
            shutil.rmtree(copy / ".brevi")


def test_only_an_edited_file_is_scanned_again(shop, scanned):
    shop.graph.affected(["shop/tax.py"])
    assert "tests/test_apart.py" in scanned
    scanned.clear()
    shop.graph.affected(["shop/tax.py"])
    assert scanned == []
    shop.write({"shop/plugin.py": "def run():\n    pass\n"}).graph.affected(["shop/tax.py"])
    assert scanned == ["shop/plugin.py"]
