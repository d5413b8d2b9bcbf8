"""Each shape keeps what its reader came for, and the lines that do not belong to it."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brevi.output.lines import Lines
from brevi.output.marks import Request
from brevi.output.shapes import SHAPES
from brevi.output.shapes.path_counts import PathCounts
from brevi.output.shorten import shape_of, summarise


def short(text, shape, **request):
    lines = Lines((text if isinstance(text, str) else "\n".join(text)).encode())
    assert shape_of(lines, Request(**request)) == shape
    return summarise(lines, Request(**request), shape, "0123456789ab").data.decode()


def diff(path, count, new="new"):
    header = [f"diff --git a/{path} b/{path}", f"--- a/{path}", f"+++ b/{path}"]
    changes = [f"{sign} line {n}" for sign in ("-old", f"+{new}") for n in range(count)]
    return [*header, f"@@ -1,{count} +1,{count} @@", *changes]


def commit(n):
    fields = ["Author: A <a@example.com>", "Date:   Tue Dec 26 11:43:20 2023 +0000"]
    return [f"commit {0xABC0000 + n:x}{'e' * 33}", *fields, "", f"    Change number {n}", ""]


JOBS = [{"id": f"job-{n}", "state": "done", "zone": "eu", "ms": 10 + n % 7} for n in range(400)]
JOBS[90] |= {"state": "failed", "error": "disk is full"}
JOBS[150] |= {"zone": "mars"}
JOBS[210] |= {"ms": 90_000}
JOBS[270] |= {"retried": True}
DOCUMENT = {"total": 400, "items": JOBS, "cursor": "c_77"}
PATHS = [f"src/part{n // 20}/file{n}.py" for n in range(600)]

TEXTS = {
    "search": [f"{path}:{n}:    total = cents(row, {n})" for path in PATHS[:150] for n in (3, 9)],
    "listing": PATHS,
    "diff": diff("yarn.lock", 400) + diff("cart.py", 2, "kept"),
    "git-log": [line for n in range(200) for line in commit(n)],
    "git-status": ["## main", *(f" M {path}" for path in PATHS)],
    "json": json.dumps(DOCUMENT, indent=2).splitlines(),
    "json-lines": [json.dumps(job) for job in JOBS],
}


@pytest.mark.parametrize("shape", TEXTS)
@pytest.mark.parametrize("share", [0, 0.5, 1])
def test_a_foreign_line_is_never_lost(shape, share):
    lines = list(TEXTS[shape])
    lines.insert(int(len(lines) * share), "fatal: unable to read the tree")
    assert "\nfatal: unable to read the tree" in short(lines, shape)


@pytest.mark.parametrize("shape", TEXTS)
def test_a_log_that_only_contains_a_shape_is_a_log(shape):
    steps = [f"Step {n} of the build is done" for n in range(300)]
    assert "Step 299" in short(steps + TEXTS[shape][:60] + steps, "log")


@pytest.mark.parametrize(
    "form",
    [
        "{}:7:{}",
        "{}:{}",
        "C:\\work\\{}:7:{}",
        "HEAD:{}:7:{}",
        "{}\n7:{}\n",
        "{0}-6-# before\n{0}:7:{1}\n{0}-8-after = 1\n--",
    ],
)
def test_a_search_shows_the_definition_and_names_every_file(form):
    texts = [f"    total = cents(row, {n})" for n in range(200)]
    texts[130] = "def cents(row, places):"
    result = short(map(form.format, PATHS, texts), "search")
    assert "def cents(row, places):" in result
    assert "200 matches in 200 files" in result
    assert all(f"file{n}.py (1)" in result for n in range(200))


@pytest.mark.parametrize("command", ["", "grep -rn -e cents ."])
def test_a_long_match_is_clipped_round_the_pattern(command):
    line = f"app.min.js:1:{'a();' * 5000}var due=cents(7);{'b();' * 5000}"
    assert "due=cents(7)" in short([*TEXTS["search"], line], "search", command=command)


@pytest.mark.parametrize(
    "form",
    [
        "{}:3: error: bad type",
        "{}:3:80: E501 line too long",
        "{}:3:2: unreachable code",
        "{}:3:error:null pointer",
        "{}\n3:2: error: bad type\n",
    ],
)
def test_diagnostics_are_not_search_results(form):
    assert PATHS[0] in short(map(form.format, PATHS), "log", command="make | grep src")


@pytest.mark.parametrize(
    "form", ["{}", "12K\t{}", "-rw-r--r-- 1 me staff 120 Dec 25 14:48 {}", "├── {}"]
)
def test_a_listing_counts_each_folder_and_shows_the_odd_name(form):
    result = short(map(form.format, [*PATHS[:300], "src/a.py.orig", *PATHS[300:]]), "listing")
    assert form.format("src/a.py.orig") in result
    assert all(f"part{n}/" in result for n in range(30))


@given(
    st.lists(st.from_regex(r"([ab]/){0,3}[x-z]", fullmatch=True), min_size=1), st.integers(0, 200)
)
@settings(derandomize=True, deadline=None, max_examples=50)
def test_a_tally_counts_each_path_once_in_any_room(paths, size):
    tally = PathCounts("match")
    for path in paths:
        tally.add(path)
    rows = " ".join(note.text for note in tally.notes(0, "", size))
    assert sum(map(int, re.findall(r"\d+", rows))) == len(paths)


def test_a_lock_file_is_folded_and_source_is_kept():
    result = short(TEXTS["diff"], "diff", budget=0)
    assert "400 lines added, 400 removed" in result
    assert "+kept line 1" in result
    assert "+new" not in result


def test_a_diff_over_budget_keeps_its_conflicts_and_accounts_for_every_file():
    conflict = ["diff --cc z.py", "@@@ -1,1 -1,1 +1,5 @@@", "++<<<<<<< HEAD", " +ours"]
    conflict += ["++=======", "+ theirs", "++>>>>>>> topic"]
    result = short([line for path in PATHS[:200] for line in diff(path, 9)] + conflict, "diff")
    assert "\n".join(conflict) in result
    assert all(f"file{n}.py" in result for n in range(200))


@pytest.mark.parametrize(
    "lines", [TEXTS["git-log"], [f"* {0xABC0000 + n:x} Change number {n}" for n in range(200)]]
)
def test_a_history_starts_with_the_newest_commits(lines):
    result = short(lines, "git-log")
    assert all(f"abc000{n}" in result and f"number {n}\n" in result for n in range(10))
    assert "200 commits in all" in result


@pytest.mark.parametrize(
    ("branch", "form", "conflict"),
    [
        ("On branch main", "\tmodified:   {}", "\tboth modified:   z.py"),
        ("## main", " M {}", "UU z.py"),
        ("# branch.head main", "? {}", "u UU N... 100644 100644 100644 100644 abcdef1 z.py"),
    ],
)
def test_a_status_keeps_its_branch_and_conflicts(branch, form, conflict):
    result = short([branch, *map(form.format, PATHS), conflict], "git-status", budget=600)
    assert f"\n{branch}\n" in result
    assert f"\n{conflict}\n" in result


@pytest.mark.parametrize(
    ("shape", "text"),
    [
        ("json", json.dumps(DOCUMENT)),
        ("json", TEXTS["json"]),
        ("json", json.dumps(DOCUMENT)[:-900]),
        ("json", TEXTS["json"][:-200]),
        ("json-lines", TEXTS["json-lines"]),
    ],
    ids=["one line", "pretty", "one line, cut", "pretty, cut", "lines"],
)
def test_json_shows_the_records_that_differ_and_those_asked_for(shape, text):
    result = short(text, shape, keep=(re.compile('job-33"'),))
    assert all(f'"job-{n}"' in result for n in (0, 33, 90, 150, 210, 270))
    assert "disk is full" in result
    assert '"job-120"' not in result


def test_json_keeps_what_is_outside_its_arrays():
    assert '"cursor": "c_77"' in short(json.dumps(DOCUMENT), "json")


def test_repeated_errors_fold_with_a_count():
    errors = [json.dumps({"level": "error", "msg": f"no route to shard {n}"}) for n in range(50)]
    result = short(TEXTS["json-lines"] + errors, "json-lines")
    assert "49 more like this line" in result


def test_json_that_is_too_deep_goes_to_the_general_reducer():
    assert "clipped from" in short("[" * 50_000 + "]" * 50_000, "json")


PIECES = [line for text in TEXTS.values() for line in text[:6]] + ["", "--", "}", "]", "a:", "1:"]


@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=12), min_size=1, max_size=30),
    st.sampled_from(list(SHAPES)),
)
@settings(derandomize=True, deadline=None, max_examples=300)
def test_any_shape_takes_any_text_within_the_budget(pieces, shape):
    lines, request = Lines("\n".join([*pieces, "{}"]).encode()), Request(budget=400)
    assert shape_of(lines, request) in SHAPES
    assert len(summarise(lines, request, shape, "0123456789ab").data) <= 400
