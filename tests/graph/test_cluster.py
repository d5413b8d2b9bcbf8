"""Builds on real Dask clusters, each bound to 127.0.0.1 and with no dashboard."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from tempfile import NamedTemporaryFile

import pytest

from brevi import BreviError
from brevi.graph.sync.address import approved
from support import CHAIN, SHOP, Project, eventually, on_startup, sabotage

dask = pytest.importorskip("dask")
cluster_module = pytest.importorskip("brevi.graph.sync.cluster")

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")

# A worker notes each pack that it gets, dies when a fuse says so, and may not see the project.
WORKER = sabotage(
    "if path == 'm25.py' and os.path.exists(stage):\n    os.remove(stage); os._exit(9)"
) + (
    """
def keep_pack(sync, pack, real=batches.keep_pack):
    with open("packs", "a") as log:
        print(os.getpid(), file=log)
    real(sync, pack)

def forbid(event, arguments):
    if event == "open" and "client-only" in str(arguments[0]):
        os._exit(9)

batches.keep_pack = keep_pack
sys.addaudithook(forbid)
"""
)


class LocalCluster(ExitStack):
    def __init__(self, folder, protocol="tcp", **environment):
        super().__init__()
        self.folder, self.protocol, self.environment = folder, protocol, environment

    def __enter__(self):
        file = self.folder / "scheduler.json"
        self.scheduler = self.start("scheduler", "--port", "0", "--scheduler-file", str(file))
        try:
            eventually(lambda: file.exists() and file.read_text().endswith("}"))
        except BaseException:
            self.close()
            raise
        self.address = json.loads(file.read_text())["address"]
        return self

    def start(self, *arguments, **environment):
        folders = dict.fromkeys(
            ["HOME", "USERPROFILE", "DASK_TEMPORARY_DIRECTORY"], str(self.folder)
        )
        # On Windows, processes that share a log write over each other.
        with NamedTemporaryFile(suffix=".log", dir=self.folder, delete=False) as log:
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", *arguments, *LOOPBACK, "--protocol", self.protocol],
                cwd=self.folder,
                env=os.environ | folders | self.environment | environment,
                stdout=log,
                stderr=log,
            )
        self.enter_context(process)
        self.callback(process.kill)
        return process

    def add_workers(self, count, code=WORKER):
        def registered():
            return sum(b"Registered to" in log.read_bytes() for log in self.folder.glob("*.log"))

        expected = registered() + count
        hook = on_startup(self.folder / "hook", code)
        options = "--no-nanny", "--nthreads", "3"
        workers = [self.start("worker", self.address, *options, **hook) for _ in range(count)]
        eventually(lambda: registered() == expected)
        return workers

    def packs(self):
        """Return the worker of each pack delivered since the last call."""
        pids = sorted(map(int, (self.folder / "packs").read_text().split()))
        (self.folder / "packs").unlink()
        return pids


@pytest.fixture(scope="module")
def large(tmp_path_factory, _apart_from_the_user):
    project = Project(tmp_path_factory.mktemp("client-only")).write(CHAIN | SHOP)
    project.expected = project.cold_rows(), project.brevi("export")
    return project


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 1.0)
    monkeypatch.setattr(cluster_module, "_RESTART_SECONDS", 0.1)


def assert_as_if_local(project):
    assert (project.rows(), project.brevi("export")) == project.expected


def assert_one_line(outcome, words):
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert words in outcome.err


def test_a_cluster_builds_the_same_index_while_workers_die_and_join(large, tmp_path):
    with LocalCluster(tmp_path) as cluster:
        workers = cluster.add_workers(2)
        outcome = large.run("index", "--full", "--scheduler", cluster.address)
        assert (outcome.code, outcome.err) == (0, "")
        assert_as_if_local(large)
        assert cluster.packs() == sorted(worker.pid for worker in workers)

        # One dies parsing and the other resolving, which leaves the end to one that lacks the pack.
        for fuse in ("parsing", "resolving"):
            (tmp_path / fuse).touch()
        with large.running("index", "--full", "--scheduler", cluster.address) as process:
            eventually(lambda: [worker.poll() for worker in workers] == [9, 9])
            (newcomer,) = cluster.add_workers(1)
            assert process.communicate(timeout=60)[1] == b""
        assert_as_if_local(large)
        assert cluster.packs().count(newcomer.pid) == 1


def test_a_cluster_that_cannot_do_the_work_is_one_line(large, tmp_path, impatient):
    with LocalCluster(tmp_path) as cluster:
        command = "index", "--full", "--scheduler", cluster.address
        assert_one_line(large.brevi(*command), "has no workers")

        other = "from brevi.graph.store import fingerprint as f; f.fingerprint = lambda: 0"
        (stranger,) = cluster.add_workers(1, other)
        assert_one_line(large.brevi(*command), "does not have the same Brevi")
        stranger.kill()

        cluster.add_workers(1)
        (tmp_path / "parsing").touch()
        assert_one_line(large.brevi(*command), "has no workers")

        cluster.add_workers(1)
        graph = large.graph_with(progress=lambda *_: cluster.scheduler.kill())
        with pytest.raises(BreviError, match="lost the scheduler"):
            graph.index(full=True, scheduler=cluster.address)
    large.graph.index()
    assert_as_if_local(large)


def test_tls_verifies_the_scheduler(large, tmp_path, impatient):
    trustme = pytest.importorskip("trustme")
    authority, ours, theirs, identity = trustme.CA(), *(tmp_path / name for name in "abc")
    authority.cert_pem.write_to_path(ours)
    trustme.CA().cert_pem.write_to_path(theirs)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(identity)
    prefix = "DASK_DISTRIBUTED__COMM__TLS__"
    environment = {f"{prefix}{role}__CERT": str(identity) for role in ("SCHEDULER", "WORKER")}

    def trusting(file):
        tls = "distributed.comm.tls"
        return dask.config.set({f"{tls}.ca-file": str(file), f"{tls}.client.cert": str(identity)})

    with LocalCluster(tmp_path, "tls", **environment, **{f"{prefix}CA_FILE": str(ours)}) as cluster:
        cluster.add_workers(1)
        command = "index", "--full", "--scheduler", cluster.address
        assert_one_line(large.brevi(*command), "TLS needs Dask's settings")
        with trusting(theirs):
            assert_one_line(large.brevi(*command), "certificate")
        with trusting(ours):
            assert large.brevi(*command).code == 0
    assert_as_if_local(large)


@contextmanager
def own_port(*, listening):
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        if listening:
            holder.listen()
        yield holder, f"tcp://127.0.0.1:{holder.getsockname()[1]}"


@pytest.mark.parametrize("listening", [False, True], ids=["refusing", "silent"])
def test_an_unreachable_scheduler_is_one_line(large, impatient, listening):
    with own_port(listening=listening) as (_, address):
        assert_one_line(large.brevi("index", "--scheduler", address), f"{address}: cannot connect")


def test_only_the_flag_names_a_scheduler(project):
    with own_port(listening=True) as (listener, address):
        project.write({**SHOP, "dask.yaml": f"scheduler-address: {address}"})
        environment = {"DASK_SCHEDULER_ADDRESS": address, "DASK_CONFIG": str(project.root)}
        assert project.run("index", **environment).code == 0
        project.write({"brevi.toml": f"[graph]\nscheduler = {address!r}"})
        assert_one_line(project.brevi("index"), "graph.scheduler is not a setting")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.fixture
def without_dask(monkeypatch):
    """Nothing can connect, or look a name up: the code that would cannot be imported."""
    monkeypatch.delitem(sys.modules, "brevi.graph.sync.cluster")
    monkeypatch.setitem(sys.modules, "distributed", None)
    for name in ("socket", "getaddrinfo", "gethostbyname"):
        monkeypatch.delattr(socket, name)


def test_a_missing_extra_is_one_line(project, without_dask):
    assert_one_line(project.brevi("index", "--scheduler", "localhost"), "dask[distributed]")


def test_off_loopback_the_command_refuses_before_it_connects(project, without_dask):
    command = "index", "--scheduler", "tcp://cluster.invalid:8786"
    assert_one_line(project.brevi(*command), "--insecure")
    assert_one_line(project.brevi(*command, "--insecure"), "dask[distributed]")


@pytest.mark.parametrize(
    "address", ["192.0.2.1:1", "0.0.0.0:1", "[::]:1", "localhost.invalid", "127.0.0.1.invalid:1"]
)
def test_an_address_that_only_looks_local_is_refused(address):
    with pytest.raises(BreviError, match="off loopback"):
        approved(address, insecure=False)


@pytest.mark.parametrize("address", ["", "ws://localhost", "tls://a://b", "a@localhost", "a:99999"])
def test_a_malformed_address_is_refused(address):
    with pytest.raises(BreviError, match="is not an address"):
        approved(address, insecure=True)


@pytest.mark.parametrize(
    ("address", "in_full"),
    [
        ("localhost", "tcp://localhost:8786"),
        ("[::1]:9", "tcp://[::1]:9"),
        ("TLS://cluster.invalid:9/", "tls://cluster.invalid:9"),
    ],
)
def test_an_address_is_given_to_dask_in_full(address, in_full):
    assert approved(address, insecure=False) == in_full
