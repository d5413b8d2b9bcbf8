import base64

import pytest
from hypothesis import given
from hypothesis import strategies as st

import brevi
from brevi.output.excerpt import excerpt

PIECES = [b"a", b"word ", b"\n", b"\r\n", b"\r", b"\x1b[31m", b"\xff", "é".encode()]
LOG = b"\x1b[31mre\x1b[0md\r\n10%\r90%\n\xff\x00\n" + b"filler\n" * 999 + b"end"


@pytest.fixture
def name(project):
    return brevi.trim(LOG, project=project.root).id


def written(outcome):
    return outcome.out.encode(errors="surrogateescape")


@given(st.lists(st.sampled_from(PIECES), min_size=1).map(b"".join), st.integers(1, 5))
def test_ranges_add_up_to_the_original(tail, split):
    data = b"one\n" * 5 + tail
    parts = [excerpt(data, span, None, False) for span in (f"1-{split}", f"{split + 1}-")]
    assert b"".join(parts) == excerpt(data, None, "", False) == data


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ([], LOG),
        (["--lines", "3"], b"\xff\x00\n"),
        (["--lines", "1002-9999"], b"filler\nend"),
        (["--grep", "^red$"], b"\x1b[31mre\x1b[0md\r\n"),
        (["--grep", "^10%$", "-n"], b"2:10%\r90%\n"),
        (["--grep", ".*ll", "--lines", "3-4", "-n"], b"4:filler\n"),
        (["--lines", "1-2", "--chars", "2-3", "-n"], b"1:ed\n2:0%\n"),
        (["--grep", "^90", "--around", "1"], b"[brevi: line 2, chars 4-7 of 7] \r90%\n"),
    ],
    ids=range(8),
)
def test_it_prints_the_original_bytes(project, name, arguments, expected):
    outcome = project.brevi("recall", name, *arguments)
    assert (outcome.code, written(outcome)) == (0, expected)


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["--grep", "31m"], 1, "no line matches"),
        (["--grep", "("], 2, "not a regular expression"),
        (["--grep", "[[:digit:]]"], 2, "not a regular expression"),
        *((["--lines", span], 2, "must be A") for span in ("0", "3-2", "-3", "", "9" * 5000)),
        (["--chars", "0-3"], 2, "chars must be A"),
        (["--around", "9"], 2, "needs grep"),
        (["--grep", "a", "--around", "-1"], 2, "number of characters"),
        (["--lines", "1004"], 2, "has 1003"),
    ],
)
def test_a_failure_is_one_line(project, name, arguments, code, cause):
    outcome = project.brevi("recall", name, *arguments)
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (code, "", 1)
    assert cause in outcome.err


def test_an_unknown_id_is_not_found_and_a_path_is_bad_input(project):
    assert project.brevi("recall", "0" * 12).code == 1
    assert project.brevi("recall", "../brevi.toml").code == 2


def test_json_loses_no_byte(project, name):
    assert base64.b64decode(project.brevi("recall", name, "--json").json()["base64"]) == LOG


def test_utf16_comes_back_whole_and_its_parts_as_utf8(project):
    data = ("é\r\n" + "filler\r\n" * 999).encode("utf-16")
    name = brevi.trim(data, project=project.root).id
    assert brevi.recall(name) == data
    assert brevi.recall(name, lines="1") == "é\r\n".encode()


def test_it_works_from_any_folder_unless_a_project_is_named(project, name, tmp_path):
    project.write({"other/brevi.toml": "[not toml"})
    assert written(project.brevi("-C", "other", "recall", name)) == LOG
    assert brevi.recall(name, project=project.root) == LOG
    with pytest.raises(brevi.NotFoundError):
        brevi.recall(name, project=project.root / "other")


@given(st.text("aé😀 ", min_size=1), st.integers(1, 9))
def test_the_parts_of_a_line_add_up_to_it(text, split):
    spans = f"1-{split}", f"{split + 1}-"
    parts = [excerpt(f"one\n{text}\n".encode(), "2", None, False, span) for span in spans]
    assert "".join(part.decode().removesuffix("\n") for part in parts) == text


def test_the_matches_in_a_long_line_come_with_their_places(project):
    line = "é" * 50_000 + "<key><key>" + "x" * 50_000 + "<key>"
    name = brevi.trim(line, project=project.root).id
    assert brevi.recall(name, grep="key", around=2).decode().splitlines() == [
        "[brevi: line 1, chars 50000-50011 of 100015] é<key><key>x",
        "[brevi: line 1, chars 100010-100015 of 100015] x<key>",
    ]
    assert brevi.recall(name, chars="50000-50011").decode() == "é<key><key>x\n"
