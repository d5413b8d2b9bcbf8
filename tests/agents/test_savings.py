import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import brevi
from brevi import ledger
from brevi.agents.savings import stats

LOG = "".join(f"compiling secret_{n}.c\n" for n in range(2000)).encode()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("BREVI_HOME", str(tmp_path / "home"))


def test_savings_are_measured_and_recalls_are_taken_off(project):
    trimmed = project.brevi("trim", "--json", stdin=LOG).json()
    project.brevi("trim", stdin=b"too small to shorten")
    recalled = project.brevi("recall", trimmed["id"], "--lines", "1-10").out
    saved = len(LOG) - trimmed["result_bytes"] - len(recalled)
    saving = {
        "shortened": 1,
        "bytes_before": len(LOG),
        "bytes_after": trimmed["result_bytes"],
        "recalled": 1,
        "bytes_recalled": len(recalled),
        "bytes_saved": saved,
        "tokens_saved": saved // 4,
    }
    answer = project.brevi("stats", "--json").json()
    assert (answer["total"], answer["by_source"]) == (saving, {"trim": saving})
    assert list(answer["by_day"].values()) == [saving]
    assert f"1 (100%)  {saved:>11,}" in project.brevi("stats").out


def test_no_content_is_stored(project):
    project.brevi("trim", "--command", "make secret", stdin=LOG)
    (file,) = ledger.folder().iterdir()
    assert b"secret" not in file.read_bytes()
    assert str(project.root).encode() not in file.read_bytes()


def test_a_library_call_is_not_counted(project):
    brevi.recall(brevi.trim(LOG).id)
    assert "Nothing has been shortened" in project.brevi("stats").out


def test_an_empty_period_is_not_taken_for_a_missing_install(project):
    assert project.brevi("stats", "--days", "7").out.endswith("in the last 7 days.\n")


def test_version_1_is_read_by_day_and_damaged_lines_are_passed_over():
    today = time.strftime("%Y-%m-%d")
    ledger.folder().mkdir(parents=True)
    (ledger.folder() / "2020-01-01").write_bytes(b"hook a 100 20\n\xff\0\nproxy b 50 10\nrun c 9")
    (ledger.folder() / today).write_bytes(b"proxy b 50 10\nrecall a 0 8\ncatalogs - 40 4\n")
    assert {day: saving.bytes_saved for day, saving in stats().by_day.items()} == {
        "2020-01-01": 80 - 8 + 40,
        today: 36,
    }
    assert list(stats(days=1).by_source) == ["catalogs"]
    assert stats(days=10**9) == stats()


def test_a_ledger_that_cannot_be_written_costs_nothing(project):
    ledger.folder().parent.parent.mkdir(parents=True)
    ledger.folder().parent.write_text("a file in the folder's place")
    outcome = project.brevi("trim", stdin=LOG)
    assert (outcome.code, outcome.err) == (0, "")
    assert outcome.out.startswith("[brevi")


@settings(max_examples=20)
@given(st.sampled_from(["hook", "proxy"]), st.sampled_from("abc"), st.integers(0, 99))
def test_the_sources_add_up_to_the_total(source, archive_id, size):
    with ledger.source(source):
        ledger.record(100, size, archive_id)
    ledger.record_recall("a", size)
    answer = stats()
    assert sum(part.bytes_saved for part in answer.by_source.values()) == answer.total.bytes_saved
