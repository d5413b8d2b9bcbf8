import errno
import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import brevi
from brevi import BreviError, NotFoundError
from brevi.output import archive as module
from brevi.output.archive import Archive, NotArchivedError, id_of
from support import posix_only

DAY = 24 * 60 * 60


@pytest.fixture
def archive(tmp_path):
    """It holds 4,096 bytes for two days."""
    return Archive(tmp_path / "archive", megabytes=1 / 256, days=2)


@pytest.fixture
def entries(tmp_path):
    return tmp_path / "archive/v1"


def store(archive, data, project=Path("shop")):
    archive.store(id_of(data), data, project)
    return id_of(data)


def age(path, days):
    os.utime(path, (time.time() - days * DAY,) * 2)


@posix_only
def test_only_the_owner_can_read_it(archive, entries):
    entries.mkdir(0o755, parents=True)
    store(archive, b"secret")
    assert entries.stat().st_mode & 0o777 == 0o700
    assert {file.stat().st_mode & 0o777 for file in entries.iterdir()} == {0o600}


@pytest.mark.parametrize(
    "name", ["", "../../brevi.toml", "/a", "0" * 11, "0" * 12 + "\n", "٣" * 12]
)
def test_an_id_is_never_a_path(archive, name):
    with pytest.raises(BreviError, match="is not an id"):
        archive.read(name)


def test_the_oldest_make_room_and_storing_again_renews(archive, entries):
    first, second = store(archive, b"a" * 2000), store(archive, b"b" * 2000)
    age(entries / first, 1.5)
    age(entries / second, 1)
    store(archive, b"a" * 2000)
    third = store(archive, b"c" * 2000)
    assert {file.stem for file in entries.iterdir()} == {first, third}


def test_an_expired_entry_is_not_found_and_is_then_removed(archive, entries):
    old = store(archive, b"old")
    age(entries / old, 3)
    with pytest.raises(NotFoundError, match="expired"):
        archive.read(old)
    assert not archive.refresh(old)
    for stray in (f"{old}.1.part", "notes.txt"):
        (entries / stray).touch()
        age(entries / stray, 3)
    new = store(archive, b"new")
    assert {file.stem for file in entries.iterdir()} == {new, "notes"}


def test_what_cannot_fit_displaces_nothing(archive):
    kept = store(archive, b"kept")
    with pytest.raises(NotArchivedError, match="larger"):
        store(archive, b"a" * 4097)
    assert archive.read(kept) == b"kept"


def test_damage_is_reported_and_mended_by_storing_again(archive, entries):
    name = store(archive, b"whole")
    (entries / name).write_bytes(b"who")
    with pytest.raises(BreviError, match="damaged"):
        archive.read(name)
    assert archive.read(store(archive, b"whole")) == b"whole"


def test_a_collision_leaves_the_first_entry_alone(archive, monkeypatch):
    monkeypatch.setattr(module, "ID_DIGITS", 1)
    monkeypatch.setattr(module, "_is_id", bool)
    name = store(archive, b"first")
    other = next(data for n in range(999) if id_of(data := b"%d" % n) == name)
    with pytest.raises(NotArchivedError, match="another output"):
        store(archive, other)
    assert archive.read(name) == b"first"


def test_an_entry_belongs_to_each_project_that_stored_it(archive):
    for project in ("a", "b\nc", "a"):
        name = store(archive, b"same", Path(project))
    assert archive.projects(name) == [Path("a"), Path("b\nc")]
    assert archive.read(name, Path("a")) == b"same"
    with pytest.raises(NotFoundError):
        archive.read(name, Path("b"))


def test_writers_do_not_disturb_each_other(archive):
    outputs = [b"%d" % (n % 5) * 100 for n in range(80)]
    with ThreadPoolExecutor(8) as threads:
        assert (
            list(threads.map(lambda data: archive.read(store(archive, data)), outputs)) == outputs
        )


@pytest.fixture
def secret(project, tmp_path, monkeypatch):
    """The file of an archived output."""
    monkeypatch.setenv("BREVI_HOME", str(tmp_path / "home"))
    name = brevi.trim("TOKEN=1234\n" * 999, project=project.root).id
    return tmp_path / "home/state/archive/v1" / name


@pytest.mark.parametrize(
    "command",
    [
        *(["trim"], ["recall", "0" * 12], ["stats"], ["run", "git", "--version"]),
        *(["doctor"], ["uninstall", "claude", "--project"]),
    ],
)
def test_any_use_deletes_the_expired_originals(project, secret, command):
    project.brevi(*command)
    assert secret.exists()
    age(secret, 15)
    project.brevi(*command)
    assert not list(secret.parent.iterdir())


def test_purge_deletes_every_original_even_with_broken_settings(project, secret, tmp_path):
    secret.with_suffix(".1.part").write_text("TOKEN=12")
    (tmp_path / "home/brevi.toml").write_text("[not toml")
    assert project.brevi("purge") == (0, "Deleted 1 archived output.\n", "")
    assert not list(secret.parent.iterdir())
    assert project.brevi("purge", "--json").json() == {"deleted": 0}


@pytest.fixture
def sandboxed(tmp_path, monkeypatch):
    """An archive whose own folder is read-only, and which has one spare."""
    make_folders = Archive._make_folders

    def unless_read_only(self):
        if self._folder == tmp_path / "archive/v1":
            raise OSError(errno.EROFS, "Read-only file system")
        make_folders(self)

    monkeypatch.setattr(Archive, "_make_folders", unless_read_only)
    return Archive(tmp_path / "archive", days=2, spares=[tmp_path / "gone/a", tmp_path / "spare"])


def test_in_a_sandbox_a_spare_keeps_expires_and_purges_the_originals(sandboxed, tmp_path):
    old, new = store(sandboxed, b"old"), store(sandboxed, b"new")
    assert (sandboxed.read(new, Path("shop")), sandboxed.refresh(new)) == (b"new", True)
    with pytest.raises(NotFoundError):
        sandboxed.read(new, Path("another"))
    age(tmp_path / "spare/archive/v1" / old, 3)
    sandboxed.delete_expired()
    assert sandboxed.purge() == 1
    assert os.listdir(tmp_path / "spare/archive/v1") == []


@posix_only
@pytest.mark.parametrize("is_link", [False, True])
def test_a_spare_that_others_could_reach_is_not_used(sandboxed, tmp_path, is_link):
    if is_link:
        (tmp_path / "real").mkdir(0o700)
        (tmp_path / "spare").symlink_to("real")
    else:
        (tmp_path / "spare").mkdir()
        (tmp_path / "spare").chmod(0o777)
    with pytest.raises(NotArchivedError, match="Read-only"):
        store(sandboxed, b"secret")
    assert os.listdir(tmp_path / "spare") == []


def test_a_large_archive_is_swept_every_ten_minutes(archive, entries, monkeypatch):
    monkeypatch.setattr(module, "_MANY_FILES", 2)
    first, second, _ = (store(archive, data) for data in (b"one", b"two", b"three"))
    age(entries / first, 3)
    archive.delete_expired()
    assert not (entries / first).exists()
    age(entries / second, 3)
    archive.delete_expired()
    assert (entries / second).exists()
    with pytest.raises(NotFoundError):
        archive.read(second)
    age(entries.with_name("swept"), 11 / 24 / 60)
    archive.delete_expired()
    assert not (entries / second).exists()
