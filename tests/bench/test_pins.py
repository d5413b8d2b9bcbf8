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
