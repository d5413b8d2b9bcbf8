import json
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from brevi import BreviError, Rewriter, Skill, SkillCatalog
from brevi.catalog import history as limits
from brevi.catalog.history import History
from support import posix_only

SKILLS = [
    Skill("tide-tables", "Pick a launch time by the sea's level.", "/s/tide-tables/SKILL.md"),
    Skill("rye-bread", "Bake a sour loaf.", "/s/rye-bread/SKILL.md"),
]


@pytest.fixture
def path(tmp_path, monkeypatch):
    home = tmp_path / "a #home%20"
    monkeypatch.setenv("BREVI_HOME", str(home))
    return home / "state/skills/history.db"


@pytest.fixture
def history(path):
    return History(path, pytest.fail)


def sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement).fetchall()


def request(*turns):
    messages = []
    for turn in turns:
        messages += [{"role": "user", "content": turn}, {"role": "assistant", "content": "Done."}]
    system = SkillCatalog(SKILLS, mode="off", pins=False).render().system
    return json.dumps({"system": system, "messages": messages[:-1]}).encode()


def first_turn(body):
    return json.loads(body)["messages"][0]["content"]


def test_the_pins_are_a_few_of_those_used_in_most_conversations(history):
    for _ in range(5):
        history.record("one", ["a"])
    history.record("two", ["b", "gone", "c"])
    history.record("three", ["b", "gone", "d"])
    assert history.most_used(set("abcd")) == ("b", "d", "c")


def test_the_store_is_bounded_and_keeps_a_conversation_that_goes_on(history, path, monkeypatch):
    monkeypatch.setattr(limits, "MOST_USES", 5)
    monkeypatch.setattr(limits, "MOST_CONVERSATIONS", 10)
    history.record("old", ["a"])
    for number in range(25):
        assert history.pins("long", {"a"}, is_new=number == 0) == ("a",)
        history.pins(str(number), {"a"}, is_new=True)
        history.record(str(number), ["b"])
    assert len(sql(path, "SELECT * FROM uses")) == 5
    assert len(sql(path, "SELECT * FROM conversations")) <= 10


def test_concurrent_processes_and_threads_lose_nothing(history, path, monkeypatch):
    monkeypatch.setattr(limits, "_BUSY_TIMEOUT", 60)
    code = (
        "import sys, pathlib; from brevi.catalog import history; history._BUSY_TIMEOUT = 60\n"
        "for n in range(10): history.History(pathlib.Path(sys.argv[1]), sys.exit)"
        ".record(sys.argv[2], [str(n)])"
    )
    with ThreadPoolExecutor(6) as pool:
        jobs = [
            pool.submit(subprocess.check_call, [sys.executable, "-c", code, path, k]) for k in "ab"
        ]
        jobs += [pool.submit(history.record, "c", [str(n)]) for n in range(40)]
    for job in jobs:
        job.result()
    assert sql(path, "SELECT count(*) FROM uses") == [(60,)]
    assert sql(path, "PRAGMA integrity_check") == [("ok",)]


def test_a_used_skill_is_pinned_in_later_conversations_only(path):
    before = first_turn(Rewriter()(request("hello")))
    Rewriter()(request("hello", "use rye-bread"))
    # Each `Rewriter` is a restart.
    assert first_turn(Rewriter()(request("hello", "use rye-bread", "thanks"))) == before
    assert first_turn(Rewriter()(request("hello"))) == before
    assert "sour loaf" not in before
    assert "sour loaf" in first_turn(Rewriter()(request("good morning")))
    assert "sour loaf" not in first_turn(Rewriter()(request("met midway", "go on")))
    assert "sour loaf" not in first_turn(Rewriter(pins=False)(request("good evening")))


def test_pins_outlast_the_loss_of_the_store(history, path):
    history.record("earlier", ["rye-bread"])
    rewrite = Rewriter()
    opening = first_turn(rewrite(request("hello")))
    path.unlink()
    assert "sour loaf" in opening
    assert first_turn(rewrite(request("hello", "go on"))) == opening


def test_rendering_reads_pins_and_writes_nothing(history, path):
    assert SkillCatalog(SKILLS).render("use tide-tables").promoted == ("tide-tables",)
    assert not path.parent.exists()
    history.record("earlier", ["rye-bread"])
    stored = path.read_bytes()
    assert SkillCatalog(SKILLS).render("hello").promoted == ("rye-bread",)
    assert SkillCatalog(SKILLS, pins=False).render("hello").promoted == ()
    assert path.read_bytes() == stored


@posix_only
def test_the_store_is_the_owners_and_holds_no_prompt(path):
    Rewriter()(request("my passphrase is xylophone; use rye-bread"))
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    assert b"rye-bread" in path.read_bytes()
    assert b"xylophone" not in path.read_bytes()


@pytest.mark.parametrize("damage", [lambda _: b"junk" * 99, lambda data: data[:5000]])
def test_a_damaged_store_is_set_aside(history, path, damage):
    history.record("one", ["a"])
    path.write_bytes(damaged := damage(path.read_bytes()))
    warnings = []
    History(path, warnings.append).record("two", ["b"])
    (aside,) = path.parent.glob("*.damaged-*")
    assert aside.read_bytes() == damaged
    assert aside.name in warnings[0]
    assert history.most_used({"a", "b"}) == ("b",)


def test_a_newer_store_is_left_alone_and_fails_no_request(history, path):
    history.record("one", ["rye-bread"])
    sql(path, "PRAGMA user_version = 2")
    stored, warnings = path.read_bytes(), []
    with pytest.raises(BreviError, match="version is 2"):
        history.record("two", ["b"])
    body = request("use tide-tables")
    assert Rewriter(warn=warnings.append)(body) == Rewriter(pins=False)(body) != body
    assert (path.read_bytes(), len(warnings)) == (stored, 1)


def test_a_home_that_cannot_be_written_fails_no_request(path):
    path.parents[2].write_text("a file")
    body, warnings = request("use tide-tables"), []
    assert Rewriter(warn=warnings.append)(body) == Rewriter(pins=False)(body)
    assert len(warnings) == 1


def test_a_name_with_no_description_gets_the_installed_skills(tmp_path):
    (tmp_path / ".git").mkdir()
    folder = tmp_path / ".agents" / "skills" / "zq-seven"
    folder.mkdir(parents=True)
    (folder / "SKILL.md").write_text("---\ndescription: Tune a banjo.\n---\n")
    listed = "### Available skills\n- zq-seven: (file: r0/zq-seven/SKILL.md)\n- zq-banjo: (file: x)"
    messages = [{"role": "system", "content": listed}, {"role": "user", "content": "my banjo"}]
    sent = json.loads(Rewriter(tmp_path)(json.dumps({"model": "m", "messages": messages}).encode()))
    assert sent["messages"][1]["content"].splitlines()[3:-1] == ["- zq-seven: Tune a banjo."]
