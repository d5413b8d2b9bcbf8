import subprocess
import sys
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

import brevi
from brevi.output import decision, extract, shorten
from brevi.output.archive import Archive
from brevi.output.layout import SMALLEST_BUDGET, Shortened
from brevi.output.marks import Request

LOG = (
    b"".join(b"Downloading part-%d.zip\n" % n for n in range(400)) + b"error: part 400 is missing\n"
)
ENDPOINT = "http://127.0.0.1:1"


@pytest.fixture(autouse=True)
def home(project, tmp_path, monkeypatch):
    monkeypatch.setenv("BREVI_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(project.root)
    return tmp_path / "home"


def failing(error):
    def fail(*_arguments):
        raise error

    return fail


@given(st.binary(max_size=2047))
def test_small_output_passes_through_and_is_not_archived(home, data):
    trimmed = brevi.trim(data)
    assert (trimmed.data, trimmed.id, trimmed.reason) == (data, None, "small")
    assert not home.exists()


@given(
    st.lists(st.tuples(st.binary(max_size=30), st.integers(1, 150)), max_size=6),
    st.just(0) | st.integers(SMALLEST_BUDGET, 4000),
)
def test_it_fits_and_can_be_recalled_and_trimming_twice_changes_nothing(runs, budget):
    data = b"".join((line + b"\n") * times for line, times in runs)
    once = brevi.trim(data, budget=budget)
    assert not once.fell_back
    assert once.result_bytes <= (budget or len(data))
    assert (brevi.recall(once.id) if once.id else once.data) == data
    assert brevi.trim(once.data, budget=budget).data == once.data


def test_a_result_counts_as_shortened_only_if_it_fits_and_its_id_is_known():
    first = brevi.trim(LOG)
    known, forged = first.data + LOG, first.data.replace(first.id.encode(), b"0" * 12) + LOG
    assert brevi.trim(known).reason == "already shortened"
    assert brevi.recall(brevi.trim(known, budget=1000).id) == known
    assert brevi.recall(brevi.trim(forged).id) == forged


@pytest.mark.parametrize(("budget", "is_shortened"), [(0, False), (len(LOG) - 1, True)])
def test_a_small_saving_counts_only_when_the_original_does_not_fit(
    monkeypatch, budget, is_shortened
):
    monkeypatch.setattr(shorten, "shorten", lambda *_: Shortened(LOG[:-600], 0))
    assert (brevi.trim(LOG, budget=budget).data != LOG) == is_shortened


def test_off_passes_everything_through(project):
    assert project.brevi("trim", "--mode", "off", "--budget", "500", stdin=LOG).out == LOG.decode()


@pytest.mark.parametrize("obstacle", ["a file", "the size", "a fault"])
def test_the_original_is_printed_when_it_cannot_be_shortened_safely(
    project, home, monkeypatch, obstacle
):
    if obstacle == "a file":
        home.write_text("")
    elif obstacle == "the size":
        monkeypatch.setenv("BREVI_ARCHIVE_MEGABYTES", "0.001")
    else:
        monkeypatch.setattr(shorten, "shorten", failing(IndexError()))
    outcome = project.brevi("trim", stdin=LOG)
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (0, LOG.decode(), 1)
    assert "not shortened" in outcome.err


def test_extract_with_no_endpoint_falls_back_and_says_why(project):
    outcome = project.brevi("trim", "--mode", "extract", "--json", stdin=LOG)
    assert (outcome.json()["mode"], outcome.json()["text"]) == ("smart", brevi.trim(LOG).text)
    assert outcome.err == f"brevi: {outcome.json()['reason']}\n"
    assert "no endpoint" in outcome.err


def test_a_rejected_answer_falls_back_to_smart_and_then_to_the_original(home, monkeypatch):
    monkeypatch.setattr(extract, "extract", failing(extract.RejectedError("it was reworded")))
    assert brevi.trim(LOG, mode="extract", endpoint=ENDPOINT).data == brevi.trim(LOG).data
    monkeypatch.setenv("BREVI_ARCHIVE_MEGABYTES", "0.001")
    trimmed = brevi.trim(LOG, mode="extract", endpoint=ENDPOINT)
    assert trimmed.data == LOG
    assert all(cause in trimmed.reason for cause in ("reworded", "cannot be archived"))


def test_an_accepted_answer_is_archived(monkeypatch):
    monkeypatch.setenv("BREVI_API_KEY", "k")
    monkeypatch.setattr(extract, "extract", lambda *a: Shortened(" ".join(a[-1][:3]).encode(), 0))
    trimmed = brevi.trim(LOG, mode="extract", endpoint=ENDPOINT, model="m")
    assert (trimmed.mode, trimmed.text) == ("extract", f"{ENDPOINT} m k")
    assert brevi.recall(trimmed.id) == LOG


def test_text_with_lone_surrogates_is_taken():
    assert brevi.trim("\udcff").data == b"\xff"
    assert brevi.trim("a\ud83d").data == b"a\xed\xa0\xbd"
    assert brevi.trim("a\ud83d").text.encode().startswith(b"a")


def test_each_pattern_to_keep_is_kept(project):
    out = project.brevi("trim", "--keep", "-77.zip", "--keep", "-211.zip", stdin=LOG).out
    assert {"Downloading part-77.zip", "Downloading part-211.zip"} <= set(out.splitlines())


@pytest.mark.parametrize(
    "arguments", [["--budget", "-1"], ["--budget", "9"], ["--mode", "x"], ["--keep", "("]]
)
def test_a_bad_option_is_one_line(project, arguments):
    outcome = project.brevi("trim", *arguments)
    assert (outcome.code, outcome.err.count("\n")) == (2, 1)
    assert outcome.err.startswith(f"brevi: {arguments[0][2:]} ")


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "log").open("w+b", buffering=0) as file:
        file.truncate(decision.LARGEST_INPUT + 1)
        command = [sys.executable, "-m", "brevi", "trim"]
        finished = subprocess.run(command, stdin=file, capture_output=True, check=False)
        assert (finished.returncode, file.tell()) == (2, 0)
    assert b"256 MiB" in finished.stderr


def test_a_stream_past_the_limit_is_refused(project, monkeypatch):
    monkeypatch.setattr(decision, "LARGEST_INPUT", 1000)
    assert project.brevi("trim", stdin=LOG)[:2] == (2, "")


def test_the_input_is_never_copied(tmp_path, monkeypatch):
    monkeypatch.setattr(shorten, "shape_of", lambda *_: "log")
    monkeypatch.setattr(shorten, "shorten", lambda *_: Shortened(b"short", 0))
    data = LOG * 1000
    tracemalloc.start()
    try:
        for _ in range(2):
            assert decision.decide(data, Request(), Archive(tmp_path)).id
        assert tracemalloc.get_traced_memory()[1] < len(data) / 2
    finally:
        tracemalloc.stop()


def test_no_model_is_asked_to_cut_an_answer_that_fits(monkeypatch):
    monkeypatch.setattr(extract, "extract", failing(AssertionError()))
    trimmed = brevi.trim(LOG, exit_code=0, mode="extract", endpoint=ENDPOINT)
    assert (trimmed.mode, trimmed.fell_back) == ("smart", False)
