"""A project on disk, and the ways in which tests question it."""

from __future__ import annotations

import ctypes
import io
import json
import os
import shutil
import signal
import subprocess
import sys
import textwrap
import time
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import psutil
import pytest

import brevi
from brevi.cli.app import run
from brevi.graph.store.contents import contents
from brevi.graph.sync.executors import InlineExecutor

CHECKOUT = Path(__file__).parent.parent

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes or signals")
IS_WINE = os.name == "nt" and hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")

_HAS_GIT = shutil.which("git") is not None


def require_git() -> None:
    """Skip the test where there is no git, as under Wine."""
    if not _HAS_GIT:
        pytest.skip("needs git")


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


# Enough source for several workers and batches: a chain of classes, each using the last.
CHAIN = {
    f"m{n}.py": f"from m{n - 1} import C{n - 1}\n"
    f"class C{n}(C{n - 1}):\n    def f{n}(self): return C{n - 1}().f{n - 1}()\n"
    + f"# {'x' * 80}\n"
    * 150
    for n in range(1, 50)
}

_SABOTAGE = """\
import os, signal, sys, time
from brevi.graph.sync import batches, extraction, resolution

def before(stage, path):
{}

def extract(path, text, real=extraction.extract):
    before("parsing", path)
    return real(path, text)

class Resolver:
    def __init__(self, *arguments, real=resolution.Resolver):
        self.real = real(*arguments)
        self.invalidate, self.project = self.real.invalidate, self.real.project

    def resolve(self, path):
        before("resolving", path)
        return self.real.resolve(path)

    def resolve_sections(self, path, known):
        before("resolving", path)
        return self.real.resolve_sections(path, known)

extraction.extract, resolution.Resolver = extract, Resolver
"""


def on_startup(folder: Path, code: str) -> dict[str, str]:
    """Return the environment in which each Python process, workers too, first runs `code`."""
    folder.mkdir(exist_ok=True)
    (folder / "sitecustomize.py").write_text(code)
    path = filter(None, [str(folder), os.environ.get("PYTHONPATH")])
    return {"PYTHONPATH": os.pathsep.join(path)}


def sabotage(action: str) -> str:
    """Return code that runs `action`, which sees `stage` and `path`, before each file's turn."""
    return _SABOTAGE.format(textwrap.indent(action, "    "))


def eventually(condition):
    """Return its first true result. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def family(leader: subprocess.Popen) -> list[int]:
    """Return the live processes in the group of one that `Project.running` started."""
    members = []
    for process in psutil.process_iter():
        with suppress(OSError, psutil.Error):
            if os.getpgid(process.pid) == leader.pid and process.status() != psutil.STATUS_ZOMBIE:
                members.append(process.pid)
    return members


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
        require_git()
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
        return contents(self.root / ".brevi/index.db")

    def cold_rows(self) -> dict[str, list[tuple]]:
        self.graph.index(full=True)
        return self.rows()

    def brevi(self, *arguments: str, stdin: bytes = b"") -> Outcome:
        """Run the command line in this process."""
        out = io.TextIOWrapper(io.BytesIO(), "utf-8", "surrogateescape", "\n", write_through=True)
        with (
            redirect_stdout(out),
            redirect_stderr(io.StringIO()) as err,
            mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin))),
        ):
            code = run(["-C", str(self.root), *arguments])
        return Outcome(code, out.buffer.getvalue().decode(errors="surrogateescape"), err.getvalue())

    def start(self, *arguments: str, **environment: str) -> subprocess.Popen[bytes]:
        """Start the command line as a process of its own."""
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "brevi", *arguments],
            cwd=self.root,
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )

    @contextmanager
    def running(self, *arguments: str, **environment: str):
        """Start the command line. Unless the block fails, it must end and leave no orphan."""
        with self.start(*arguments, **environment) as process:
            try:
                yield process
                process.wait(60)
                if os.name == "posix":
                    eventually(lambda: not family(process))
            except BaseException:
                process.kill()
                for orphan in family(process) if os.name == "posix" else ():
                    os.kill(orphan, signal.SIGKILL)
                raise

    def run(self, *arguments: str, **environment: str) -> Outcome:
        """Run the command line as a process of its own."""
        with self.running(*arguments, **environment) as process:
            out, err = process.communicate(timeout=60)
        return Outcome(process.returncode, out.decode(), err.decode())
