import json

import pytest

from brevi.bench.graph import corpus
from support import SHOP, Project


@pytest.fixture
def pinned(tmp_path):
    """A mirror that has moved on since it was pinned, and a way to run commands beside it."""
    (tmp_path / "mirrors/owner").mkdir(parents=True)
    mirror = Project(tmp_path / "mirrors/owner/shop").write(SHOP).commit()
    mirror.git("remote", "add", "origin", "https://me:secret@example.invalid/owner/shop.git")
    here = Project(tmp_path / "here")
    pin = ("pin", str(mirror.root), "--language", "python", "--kind", "library")
    assert here.brevi("bench", "graph", *pin).code == 0
    mirror.write({"later.py": ""}).commit()

    def fetch(*what):
        places = ("--corpus", "corpus", "--mirrors", "../mirrors", "--lock", "corpus.lock")
        return here.brevi("bench", "graph", "fetch", *what, *places)

    return here, mirror, fetch


def test_a_pin_is_captured_and_fetched_from_a_mirror(pinned):
    here, mirror, fetch = pinned
    assert json.loads((here.root / "corpus.lock").read_text())["repositories"] == [
        {
            "name": "shop",
            "language": "python",
            "kind": "library",
            "files": 5,
            "commit": mirror.git("rev-parse", "HEAD~").strip(),
            "remote": "https://example.invalid/owner/shop.git",
        }
    ]
    assert fetch("python").code == fetch().code == 0
    assert (here.root / "corpus/shop/shop/cart.py").exists()
    assert not (here.root / "corpus/shop/later.py").exists()


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda checkout: checkout.write({"new.py": ""}).commit(), "not at its pin"),
        (lambda checkout: checkout.write({"shop/cart.py": ""}), "differs from its commit"),
        (lambda checkout: checkout.write({"new.py": ""}), "differs from its commit"),
        (lambda checkout: (checkout.root / "shop/cart.py").unlink(), "differs from its commit"),
    ],
)
def test_a_checkout_that_is_not_its_pin_is_refused_and_left_as_it_is(pinned, spoil, complaint):
    here, _, fetch = pinned
    fetch()
    checkout = Project(here.root / "corpus/shop")
    spoil(checkout)
    before = checkout.git("status", "--porcelain=2", "--branch")
    outcome = fetch()
    assert (outcome.code, complaint in outcome.err) == (2, True)
    assert checkout.git("status", "--porcelain=2", "--branch") == before


def test_a_mirror_that_lacks_a_file_still_serves(pinned):
    here, mirror, fetch = pinned
    blob = mirror.git("rev-parse", "HEAD:shop/cart.py").strip()
    stored = mirror.root / ".git/objects" / blob[:2] / blob[2:]
    stored.chmod(0o600)
    stored.unlink()
    assert fetch().code == 0
    assert (here.root / "corpus/shop/shop/store.py").exists()


def test_a_mirror_that_lacks_the_pin_is_named_and_leaves_nothing(pinned):
    here, mirror, fetch = pinned
    lock = here.root / "corpus.lock"
    lock.write_text(lock.read_text().replace(mirror.git("rev-parse", "HEAD~").strip(), "a" * 40))
    assert f"{mirror.root.resolve()}: lacks aaaaaaaaaaaa" in fetch().err
    assert not list((here.root / "corpus").iterdir())


def test_a_folder_that_is_in_the_way_is_refused(pinned):
    here, _, fetch = pinned
    here.write({"corpus/shop/mine.txt": ""})
    assert "is there already, and is no checkout" in fetch().err


def test_a_setting_of_git_cannot_hide_a_new_file(pinned):
    here, _, fetch = pinned
    fetch()
    checkout = Project(here.root / "corpus/shop").write({"new.py": ""})
    checkout.git("config", "status.showUntrackedFiles", "no")
    assert "differs from its commit in new.py" in fetch().err


@pytest.mark.parametrize(
    ("folder", "language", "complaint"),
    [
        ("shop", "python", "not the top of a git checkout"),
        (".", "go", "has no go file"),
        (".", "python", "give its address with --remote"),
    ],
)
def test_what_could_not_be_fetched_or_measured_is_not_pinned(project, folder, language, complaint):
    project.write(SHOP).commit()
    outcome = project.brevi(
        "bench", "graph", "pin", folder, "--language", language, "--kind=library"
    )
    assert (outcome.code, complaint in outcome.err) == (2, True)
    assert not (project.root / "corpus.lock").exists()


def test_a_count_of_files_that_differs_is_refused(pinned):
    here, _, fetch = pinned
    lock = here.root / "corpus.lock"
    lock.write_text(lock.read_text().replace('"files": 5', '"files": 6'))
    assert "has 5 files, and its pin 6" in fetch().err


@pytest.mark.parametrize(
    ("old", "new"),
    [('"commit": "', '"commit": "0'), ('"shop"', '"../shop"'), ('"https', '"--https')],
)
def test_a_lock_that_is_not_well_formed_is_refused(pinned, old, new):
    here, _, fetch = pinned
    lock = here.root / "corpus.lock"
    lock.write_text(lock.read_text().replace(old, new))
    assert "not a lock file" in fetch().err


def test_a_selection_that_matches_nothing_is_an_error(pinned):
    assert "no pinned repository" in pinned[2]("rust").err


def test_brevis_own_lock_has_each_kind_in_the_first_languages():
    pins = corpus.read_lock(corpus.LOCK)
    for language in ("python", "typescript", "go", "java"):
        assert {pin.kind for pin in pins if pin.language == language} == set(corpus.KINDS)
