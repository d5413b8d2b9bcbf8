"""Real processes meet each fault. The next command must be right, with nothing cleaned up."""

import os
import random
import signal
import sys

import pytest

from support import (
    SHOP,
    Project,
    eventually,
    family,
    on_startup,
    posix_only,
    sabotage,
)

EDIT = {"shop/store.py": "\n" + SHOP["shop/store.py"].replace("def save", "def keep", 1)}
WORDY = {"wordy.py": "".join(f"def f{n}(): f{n // 2}()\n" for n in range(400))}
STAGES = ["parsing", "resolving"]

# A cache this small makes SQLite write to the index long before it commits, as in a large build.
SPILLING = """\
from brevi.graph.store import database
database._CACHE_KIB = 1
"""

# A moment is a call from the store into C: a statement, a commit, or an operation on a file.
KILLED_AT_A_MOMENT = """\
import atexit, os, signal, sys
moment = 0
def count(frame, event, _function):
    global moment
    module = frame.f_globals.get("__name__", "")
    if event == "c_call" and module.endswith((".database", ".tables", ".receipt")):
        moment += 1
        if moment == int(os.environ["MOMENT"]):
            os.kill(os.getpid(), signal.SIGKILL)
if "index" in sys.orig_argv:
    sys.setprofile(count)
    atexit.register(lambda: print(moment, file=sys.stderr))
"""


@pytest.fixture
def hooked(tmp_path):
    return lambda code: on_startup(tmp_path / "hook", code)


def assert_recovers(project):
    outcome = project.brevi("export")
    assert (outcome.code, outcome.err) == (0, "")
    assert not (project.root / ".brevi/index.db-journal").exists()
    assert project.rows() == project.cold_rows()


@posix_only
@pytest.mark.parametrize("arguments", [["--full"], []], ids=["cold", "sync"])
def test_a_command_may_be_killed_at_any_moment(project, hooked, arguments):
    environment = hooked(SPILLING + KILLED_AT_A_MOMENT)

    def index(moment):
        project.write(SHOP).graph.index()
        return project.write(EDIT).run("index", *arguments, MOMENT=str(moment), **environment)

    moments = int(index(0).err)
    # The last few are the commit and the receipt.
    chosen = [*random.Random(1).sample(range(1, moments - 9), 3), moments - 9, moments - 4]
    for moment in chosen:
        assert index(moment).code == -signal.SIGKILL
        assert_recovers(project)


@posix_only
def test_a_killed_sync_leaves_the_last_whole_index(project, hooked):
    project.write(SHOP | WORDY).graph.index()
    database = project.root / ".brevi/index.db"
    whole = database.read_bytes()
    killed = sabotage("if stage == 'resolving': os.kill(os.getpid(), signal.SIGKILL)")
    assert project.write(EDIT).run("index", **hooked(SPILLING + killed)).code == -signal.SIGKILL
    assert database.read_bytes() != whole, "it must be half written, or this proves little"
    assert project.graph.index().synced["parsed"] == 1
    assert_recovers(project)


@posix_only
@pytest.mark.parametrize(
    ("stop", "code", "work"),
    [
        (lambda pid: os.killpg(pid, signal.SIGINT), 130, "time.sleep(3600)"),
        (lambda pid: os.kill(pid, signal.SIGTERM), -15, "time.sleep(3600)"),
        (lambda pid: os.kill(pid, signal.SIGKILL), -9, "time.sleep(3600)"),
        pytest.param(
            lambda pid: os.kill(pid, signal.SIGKILL),
            -9,
            "sum(range(10**15))",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="only Linux can end it"),
        ),
    ],
    ids=["Ctrl-C", "SIGTERM", "SIGKILL", "SIGKILL while the worker is in C"],
)
def test_a_worker_ends_with_its_parent_in_mid_batch(project, hooked, tmp_path, stop, code, work):
    busy = tmp_path / "busy"
    stuck = hooked(sabotage(f"open({str(busy)!r}, 'w').close(); {work}"))
    with project.write(SHOP).running("index", **stuck) as process:
        eventually(busy.exists)
        assert len(family(process)) == 2
        stop(process.pid)
        assert process.communicate(timeout=60)[1].strip() == b""
    assert process.returncode == code
    assert_recovers(project)


@posix_only
@pytest.mark.parametrize(
    ("limit", "is_cold"), [(0, True), (30_000, True), (10_000, False), (70_000, False)]
)
def test_a_full_disk_is_one_line(project, hooked, limit, is_cold):
    if not is_cold:
        project.write(SHOP).graph.index()
    full = hooked(f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit}))")
    outcome = project.write(SHOP | WORDY).run("index", PYTHONDONTWRITEBYTECODE="1", **full)
    assert (outcome.code, outcome.err.count("\n")) == (2, 1)
    assert outcome.err.startswith(f"brevi: {project.root}/.brevi")
    assert_recovers(project)


@posix_only
def test_a_full_disk_stops_no_query_that_has_only_times_to_record(project, hooked):
    expected = project.write(SHOP).brevi("export")
    settled = "from brevi.graph.snapshot import scan; scan._CLOCK_TICK_NS = 0\n"
    full = hooked(settled + "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))")
    assert project.run("export", PYTHONDONTWRITEBYTECODE="1", **full) == expected


@pytest.mark.parametrize("stage", STAGES)
def test_a_worker_that_dies_once_costs_nothing(project, hooked, tmp_path, stage):
    (fuse := tmp_path / "fuse").touch()
    action = f"if stage == {stage!r} and os.path.exists({str(fuse)!r}):\n"
    action += f"    os.remove({str(fuse)!r}); os._exit(9)"
    assert project.write(SHOP).run("index", **hooked(sabotage(action))).code == 0
    assert not fuse.exists()
    assert project.rows() == project.cold_rows()


@pytest.mark.parametrize("stage", STAGES)
@pytest.mark.parametrize("mishap", ["os._exit(9)", "raise MemoryError"])
def test_what_the_machine_did_to_a_file_is_undone_by_the_next_command(
    project, hooked, stage, mishap
):
    action = f"if (stage, path) == ({stage!r}, 'shop/cart.py'): {mishap}"
    status = project.write(SHOP).run("index", "--json", **hooked(sabotage(action))).json()
    assert [problem["file"] for problem in status["problems"]] == ["shop/cart.py"]
    assert_recovers(project)
    assert project.graph.index().synced["parsed"] == 0


@pytest.mark.parametrize("stage", STAGES)
def test_a_crash_in_the_commands_own_process_does_not_recur(project, hooked, stage):
    project.write(SHOP).graph.index()
    deadly = hooked(sabotage(f"if (stage, path) == ({stage!r}, 'deadly.py'): os._exit(9)"))
    project.write({"deadly.py": ""})
    assert [project.run("callers", "buy", **deadly).code for _ in range(3)] == [9, 0, 0]


def test_running_out_of_memory_in_a_small_sync_is_one_line(project, hooked):
    project.write(SHOP).graph.index()
    short = hooked(sabotage("if stage == 'resolving': raise MemoryError"))
    outcome = project.write(EDIT).run("index", **short)
    assert (outcome.code, outcome.err.strip()) == (2, f"brevi: {project.root}: out of memory")
    assert_recovers(project)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b"checkout", b"garbled!"),
        lambda data: data[:68] + b"else" + data[72:],
    ],
    ids=["truncated", "garbled in the middle", "another program's"],
)
def test_a_damaged_index_changes_no_answer(project, damage):
    expected = project.write(SHOP).brevi("export")
    database = project.root / ".brevi/index.db"
    database.write_bytes(damage(database.read_bytes()))
    assert project.run("export") == expected


def test_of_several_commands_at_once_one_writes_and_no_journal_grows(project):
    folder = project.root / ".brevi"
    for files in (SHOP | WORDY, EDIT):
        project.write(files)
        processes = [project.start("index", "--json") for _ in range(4)]
        outcomes = [process.communicate() for process in processes]
        assert {err for _, err in outcomes} == {b""}
        assert sum(b'"parsed": 0' in out for out, _ in outcomes) == 3
        assert sorted(os.listdir(folder)) == [".gitignore", "index.db", "lock", "receipt"]
    assert project.rows() == project.cold_rows()


# Root may write anywhere, until it gives up CAP_DAC_OVERRIDE, which takes effect at an exec.
WITHOUT_PRIVILEGE = """\
import ctypes, os, sys
if os.geteuid() == 0 and "DROPPED" not in os.environ:
    PR_CAPBSET_DROP, CAP_DAC_OVERRIDE = 24, 1
    if sys.platform != "linux" or ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE):
        os._exit(77)
    os.execve(sys.executable, sys.orig_argv, os.environ | {"DROPPED": ""})
"""


@posix_only
@pytest.mark.parametrize("was_indexed", [False, True])
def test_a_read_only_checkout_has_its_index_in_the_cache(project, hooked, tmp_path, was_indexed):
    project.write(SHOP).commit()
    if was_indexed:
        project.graph.index()
    paths = [project.root, *project.root.rglob("*")]
    for path in paths:
        path.chmod(path.stat().st_mode & ~0o222)
    environment = hooked(WITHOUT_PRIVILEGE) | {"BREVI_HOME": str(tmp_path / "home")}
    first, second = (project.run("index", "--json", **environment) for _ in range(2))
    for path in paths:
        path.chmod(path.stat().st_mode | 0o200)
    if first.code == 77:
        pytest.skip("root cannot give up its privilege here")
    assert first.json()["database"].startswith(str(tmp_path / "home"))
    assert [run.json()["synced"]["parsed"] for run in (first, second)] == [len(SHOP), 0]
    assert {project.root, *project.root.rglob("*")} == set(paths)


def test_an_index_that_came_with_a_clone_is_rebuilt(project, tmp_path):
    expected = project.write(SHOP).brevi("export")
    database = project.root / ".brevi/index.db"
    database.write_bytes(database.read_bytes().replace(b"checkout", b"invented"))
    # With no receipt, only the folder's identity stands between this and an answer.
    (project.root / ".brevi/receipt").unlink()
    project.git("init", "--quiet")
    project.git("add", "--force", ".brevi")
    project.commit().git("clone", "--quiet", ".", str(tmp_path / "clone"))
    assert (tmp_path / "clone/.brevi/index.db").exists()
    assert Project(tmp_path / "clone").run("export") == expected
