import json
import os
import signal
import threading
from contextlib import closing

import pytest

from brevi import BreviError
from brevi.graph.snapshot.relevance import Relevance
from brevi.graph.sync import watching
from support import SHOP, eventually, on_startup, posix_only, sabotage


@pytest.fixture
def stop():
    """Set after a minute, so that a missed change fails its test and does not hang it."""
    event = threading.Event()
    timer = threading.Timer(60, event.set)
    timer.start()
    yield event
    timer.cancel()


@posix_only
def test_a_watching_process_keeps_the_index_warm(project, stop):
    project.write(SHOP).commit().git("branch", "before")
    project.write({"extra.py": ""}).commit()
    with project.running("index", "--watch", "--json") as process:
        threading.Thread(target=lambda: stop.wait() and process.kill(), daemon=True).start()

        def await_files(count):
            while json.loads(process.stdout.readline())["files"] != {"python": count}:
                pass
            # This takes the lock, which the watcher therefore does not hold.
            assert not any(project.graph.index().synced.values())

        await_files(5)
        project.write({"new/deep/a.py": "def f(): pass\nf()\n"})
        await_files(6)
        project.write({".gitignore": "new/\n"})
        await_files(5)
        project.git("switch", "--quiet", "before")
        await_files(4)
        project.write({".git/info/exclude": "more.py\n", "more.py": "", "most.py": ""})
        await_files(5)
        project.write({".git/info/exclude": ""})
        await_files(6)

        project.write({"brevi.toml": "[graph"})
        assert b"brevi.toml" in process.stderr.readline()
        project.write({"brevi.toml": "[graph]\nexclude = ['tests/']"})
        await_files(5)

        process.terminate()
        assert process.wait(60) == 0
    assert project.rows() == project.cold_rows()


@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_in_mid_build_ends_watching_cleanly(project, tmp_path, number):
    busy = tmp_path / "busy"
    stuck = on_startup(tmp_path, sabotage(f"open({str(busy)!r}, 'w').close(); time.sleep(3600)"))
    with project.write(SHOP).running("index", "--watch", **stuck) as process:
        eventually(busy.exists)
        process.send_signal(number)
        assert process.communicate(timeout=60) == (b"", b"")
    assert process.returncode == 0
    assert not (project.root / ".brevi/index.db-journal").exists()


def test_from_python_it_yields_each_sync_until_it_is_stopped(project, stop):
    syncs = project.write(SHOP).graph.watch(stop=stop)
    assert next(syncs).synced["parsed"] == len(SHOP)
    (project.root / "tests").rename(project.root / "checks")
    assert next(syncs).synced["removed"] == 1
    stop.set()
    assert list(syncs) == []


def test_it_polls_if_the_system_gives_no_events(project, stop, monkeypatch):
    def out_of_watches(*_paths, **_options):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr(watching.watchfiles, "watch", out_of_watches)
    monkeypatch.setattr(watching, "_POLL_SECONDS", 0.01)
    with closing(project.write(SHOP).graph.watch(stop=stop)) as syncs:
        next(syncs)
        project.write({"new.py": ""})
        assert next(syncs).synced["parsed"] == 1


def test_a_failed_sync_is_tried_again_unprompted(project, stop, monkeypatch):
    monkeypatch.setattr(watching, "_SETTLE_SECONDS", 0.01)
    monkeypatch.setenv("BREVI_JOBS", "none")
    with closing(project.write(SHOP).graph.watch(stop=stop)) as syncs:
        assert isinstance(next(syncs), BreviError)
        monkeypatch.delenv("BREVI_JOBS")
        assert next(syncs).files == {"python": len(SHOP)}


def test_it_ends_when_brevi_is_upgraded(project, stop, monkeypatch):
    monkeypatch.setattr(watching, "has_changed_on_disk", lambda: True)
    with pytest.raises(BreviError, match="installation has changed"):
        next(project.graph.watch(stop=stop))


@pytest.mark.parametrize(
    ("path", "matters"),
    [
        *((path, True) for path in ["a.py", "web/package.json", "a/.gitignore", "brevi.toml"]),
        *((path, True) for path in [".git/HEAD", ".git/index", "third_party/ours/a.py"]),
        *((path, False) for path in [".brevi/index.db", ".git/objects/ab/cd", "notes.txt"]),
        *((path, False) for path in ["node_modules/a/i.js", "env/lib/a.py", "third_party/a.py"]),
    ],
)
def test_only_what_can_change_the_index_wakes_it(project, path, matters):
    project.write({path: "", "env/pyvenv.cfg": "", "brevi.toml": "graph.include = ['ours/']"})
    location = os.path.join(project.root, path)
    assert Relevance(project.root).matters(location, came_or_went=True) == matters
