"""A project on disk, and the ways in which tests question it."""

from __future__ import annotations

import io
import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

import pytest

import brevi
from brevi.cli.app import run
from brevi.graph.store.schema import EXTRACTED, RESOLVED
from brevi.graph.sync.executors import InlineExecutor

CHECKOUT = Path(__file__).parent.parent

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes or signals")

SHOP = {
    "shop/__init__.py": "",
    "shop/store.py": '''\
class Store:
    """Keeps carts."""

    def __init__(self, name):
        self.name = name

    def save(self, cart):
        """Write the cart down."""


class FileStore(Store):
    def save(self, cart):
        super().save(cart)


class CachedStore(FileStore):
    def save(self, cart):
        pass
''',
    "shop/cart.py": '''\
from shop.store import FileStore, Store


class Cart:
    def add(self, item):
        """Put an item in the cart."""
        return self

    def checkout(self, store: Store):
        store.save(self)


def buy(item):
    cart = Cart()
    cart.add(item).add(item)
    cart.checkout(FileStore("orders"))


def buy_all(items):
    return map(buy, items)


def archive(anything):
    anything.save(None)
''',
    "tests/test_cart.py": """\
from shop.cart import buy
from shop.store import Store


def test_buy():
    buy("tea")


Store("scratch")
""",
}


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    def json(self):
        return json.loads(self.out)


class Project:
    def __init__(self, root: Path) -> None:
        root.mkdir(exist_ok=True)
        self.root = root.resolve()
        # Marks the root, whatever lies above the temporary folder.
        self.write({"brevi.toml": ""})

    def write(self, files: dict[str, str | bytes]) -> Project:
        for path, content in files.items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            data = content if isinstance(content, bytes) else content.encode()
            (self.root / path).write_bytes(data)
        return self

    def git(self, *arguments: str) -> str:
        identity = ("-c", "user.name=test", "-c", "user.email=test@localhost")
        command = ["git", *identity, *arguments]
        return subprocess.check_output(command, cwd=self.root, text=True, stderr=subprocess.STDOUT)

    def commit(self) -> Project:
        self.git("init", "--quiet")
        self.git("add", "--all")
        self.git("commit", "--quiet", "--message", "Save")
        return self

    @property
    def graph(self) -> brevi.Graph:
        return self.graph_with()

    def graph_with(self, **options) -> brevi.Graph:
        """By default it is built in this process, which is the quickest for a few files."""
        return brevi.Graph(self.root, **{"executor": InlineExecutor(), **options})

    def edges(self) -> list[str]:
        return [
            f"{call.file}:{call.line} -> {call.target_file}:{call.target_line} {call.target_name}"
            for call in self.graph.export()
        ]

    def skipped(self) -> dict[str, str]:
        return {entry.path: entry.reason for entry in self.graph.status().skipped}

    def rows(self) -> dict[str, list[tuple]]:
        """Every row of the index, less the ids and stamps of files, which depend on history."""
        with closing(sqlite3.connect(self.root / ".brevi/index.db")) as index:
            files = "SELECT path, size, digest, language, module, skipped FROM files"
            paths = dict(index.execute("SELECT id, path FROM files"))
            tables = {"files": sorted(index.execute(files), key=repr)}
            for table in EXTRACTED + RESOLVED:
                cursor = index.execute(f"SELECT * FROM {table}")
                at = [column[0] for column in cursor.description].index("file")
                rows = [(paths[row[at]], *row[:at], *row[at + 1 :]) for row in cursor]
                tables[table] = sorted(rows, key=repr)
            return tables

    def brevi(self, *arguments: str) -> Outcome:
        """Run the command line in this process."""
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
            code = run(["-C", str(self.root), *arguments])
        return Outcome(code, out.getvalue(), err.getvalue())

    def start(self, *arguments: str, **environment: str) -> subprocess.Popen[bytes]:
        """Start the command line as a process of its own."""
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "brevi", *arguments],
            cwd=self.root,
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
