import gzip
import json
import re
import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import brevi
from brevi.ignore.core.mining import Thresholds, mine
from brevi.ignore.core.rules import Rule, read_table
from brevi.ignore.corpus import Repository, read_corpus
from brevi.ignore.mining import mined
from support import Project

GO, RUST, DOCKER = ["go.mod"], ["Cargo.toml"], ["Dockerfile"]
TEMPLATES = (
    Rule(("editor",), "anywhere", "**/.idea/*", "Workspace state"),
    Rule(("editor",), "anywhere", "!shared.cfg", "Shared"),
    Rule(("go",), "anywhere", "*.ou[ty]", "Profiles"),
    Rule(("rust",), "beside", "target/", "Build output"),
)
LIMITS = Thresholds(min_support=0.5, min_repos=3, min_lift=1.5, max_harm=0.1, max_rules=5)
RECORD = b'{"tree": ["go.mod"], "gitignore": ["*.zap"]}\n'


def learned(repositories, **limits):
    rules = mine(repositories, TEMPLATES, LIMITS._replace(**limits))
    return [
        f"{'+'.join(r.features)} {r.scope} {r.pattern} {r.votes}/{r.repositories}" for r in rules
    ]


@pytest.fixture
def folder(tmp_path):
    return Project(tmp_path / "folder")


def test_a_rule_needs_support_and_enough_repositories():
    corpus = [(GO, ["*.zap"])] * 3 + [(GO, [])] * 3
    assert learned(corpus) == ["go anywhere *.zap 3/6"]
    assert learned(corpus, min_support=0.51) == []
    assert learned(corpus, min_repos=4) == []


def test_a_pair_needs_lift():
    corpus = [(GO + DOCKER, ["*.zap"])] * 3 + [(GO, []), (DOCKER, [])] * 6
    assert learned(corpus) == ["docker+go anywhere *.zap 3/3"]
    assert learned(corpus, min_lift=3) == ["docker+go anywhere *.zap 3/3"]
    assert learned(corpus, min_lift=3.1) == []


def test_a_feature_that_only_comes_along_gets_no_rule():
    corpus = [(GO + DOCKER, ["*.zap"]), (GO, ["*.zap"])] * 4 + [(RUST, [])] * 12
    assert learned(corpus) == ["go anywhere *.zap 8/8"]


def test_what_all_kinds_ignore_alike_is_the_systems():
    assert learned([(GO, ["*.zap"]), (RUST, ["*.zap"])] * 3) == ["system anywhere *.zap 6/6"]


def test_spellings_count_as_one_and_a_repository_once():
    spellings = [["/zap"], ["zap/**"], ["**/zap/"], ["[Zz]ap/*"], ["zap", "zap/", "zap "]]
    assert learned([(GO, lines) for lines in spellings]) == ["go beside zap/ 5/5"]
    assert learned([(GO, ["zap", "/zap", "zap/"])] * 2) == []
    classes = [(GO, ["*.z[ab]"]), (GO, ["*.z[ab]"]), (GO, ["*.za", "*.zb"])]
    assert learned(classes) == ["go anywhere *.z[ab] 3/3"]


def test_a_line_under_a_projects_folder_speaks_for_that_project():
    corpus = [([*RUST, f"{name}/go.mod"], [f"/{name}/zap/"]) for name in ("api", "srv", "cmd/x")]
    assert learned(corpus) == ["go beside zap/ 3/3"]


@pytest.mark.parametrize(
    "lines",
    [
        [".idea", "*.out", "/cover.out", "/target", "target/**", "target/debug/"],
        ["!*.zap", "# *.zap", "*.zap # profiles", "two  spaces", "/!bang", "tab\there"],
        ["*.zap", "!*.zap"],
        ["*", "/*", ".*"],
        ["Cargo.lock", "*.lock", "new.lock", "go.sum", "*-lock.json", "package-lock.*"],
        ["gradlew", "gradle/", "*.jar", ".mvn", ".env.example", ".env*"],
        ["*.cfg"],
    ],
)
def test_what_is_covered_kept_or_meaningless_stays_out(lines):
    assert learned([(GO + RUST, lines)] * 3) == []


def test_a_rule_that_hides_tracked_files_is_narrowed_or_left_out():
    voters = [(GO, ["*.zap"])] * 4
    assert learned([*voters, ([*GO, "docs/a.zap"], [])]) == ["go beside *.zap 4/5"]
    assert learned([*voters, ([*GO, "a.zap"], [])]) == []
    assert learned([*voters, ([*GO, "a.zap"], [])], max_harm=0.2) == ["go anywhere *.zap 4/5"]


def test_what_is_often_source_in_other_projects_is_left_out():
    assert learned([(GO, ["lib/"]), ([*RUST, "lib/a.rs"], [])] * 3) == []


def test_a_feature_keeps_its_best_rules_and_none_that_another_implies():
    corpus = [(GO, ["*.zap", "big.zap", "*.zip"])] * 3 + [(GO, ["*.zip"])]
    assert learned(corpus) == ["go anywhere *.zip 4/4", "go anywhere *.zap 3/4"]
    assert learned(corpus, max_rules=1) == ["go anywhere *.zip 4/4"]


def test_a_tie_goes_to_the_rule_that_a_short_file_chose():
    corpus = [(GO, ["*.za", "*.zb", "*.zc"])] * 2 + [(GO, ["*.za", "*.zb"]), (GO, ["*.zc"])]
    assert learned(corpus, max_rules=1) == ["go anywhere *.zc 3/4"]


def test_a_name_counts_once():
    record = Repository(("go.mod",), ("*.zap",), "ann/shop")
    table = mined([record, record, record._replace(name="Ann/Shop")], None, LIMITS)
    assert (table.repositories, table.rules) == (1, ())


repositories = st.builds(
    Repository,
    st.lists(st.sampled_from([*GO, *RUST, *DOCKER, "web/go.mod", "a/b.za"]), max_size=3).map(tuple),
    st.lists(
        st.sampled_from(["zap", "/Zap/", "web/zap", "*.z[ab]", "*.za", "!*.zb", "\\#x", "a b"])
    ).map(tuple),
    st.sampled_from(["", "", "a", "A", "b\nc", "d"]),
)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(repositories, min_size=4, max_size=9), st.randoms())
def test_the_order_does_not_matter_and_the_table_reads_back(corpus, random):
    limits = LIMITS._replace(min_support=0.2, min_repos=1)
    table = mined(corpus, None, limits)
    assert mined(random.sample(corpus, len(corpus)), None, limits) == table
    assert [row[:3] for row in read_table(table.text, "")] == [rule[:3] for rule in table.rules]


@pytest.mark.parametrize(
    "data",
    [
        RECORD,
        gzip.compress(RECORD, mtime=0),
        b"\xef\xbb\xbf\r\n" + RECORD.strip(),
        rb'{"tree": ["./go.mod"], "ignore": "\ufeff*.zap\r\n", "name": null, "stars": 3}',
        rb'{"tree": ["go.mod"], "lines": ["*.zap\r\n"]}',
    ],
)
def test_a_corpus_is_read_however_it_was_saved(folder, data):
    path = folder.write({"corpus": data}).root / "corpus"
    assert list(read_corpus(path)) == [Repository(("go.mod",), ("*.zap",))]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\n", ": it has no repositories"),
        (RECORD + b"\n{", ":3: not a line of JSON"),
        (b'{"tree": [1], "lines": []}', ":1: Expected `str`"),
        (b'{"tree": []}', ":1: expected exactly one of"),
        (b'{"tree": ["/etc"], "lines": []}', ":1: /etc is absolute"),
        (b"[" * 200_000, ":1: nested too deeply"),
        (json.dumps({"tree": [], "lines": "a\n" * 5001}).encode(), ":1: its ignore file has more"),
        (json.dumps({"tree": ["a/" * 3000], "lines": ""}).encode(), ":1: a path or a pattern"),
        (RECORD.decode().encode("utf-16"), ":1: this is UTF-16"),
        (gzip.compress(RECORD, mtime=0)[:-9], ": Compressed file ended"),
    ],
    ids=range(10),
)
def test_a_bad_corpus_is_refused_with_its_place(folder, data, message):
    path = folder.write({"corpus": data}).root / "corpus"
    with pytest.raises(brevi.BreviError, match=re.escape(f"{path}{message}")):
        brevi.mine_rules(path)


def test_generate_reads_the_table_that_mine_writes(folder):
    folder.write({"corpus.jsonl": RECORD * 4, "go.mod": ""})
    answer = json.loads(folder.brevi("ignore", "mine", "corpus.jsonl", "-o", "t", "--json").out)
    assert answer["text"] == (folder.root / "t").read_text()
    assert [(rule["pattern"], rule["votes"]) for rule in answer["rules"]] == [("*.zap", 4)]
    text = folder.brevi("ignore", "generate", "--rules-table", "t", "--explain").out
    assert "# Ignored in 4 of 4 repositories with go\n*.zap\n" in text


def test_what_other_templates_cover_stays_out(folder):
    folder.write({"corpus": RECORD * 4, "upstream/Go.gitignore": "*.za?\n"})
    outcome = folder.brevi("ignore", "mine", "corpus", "--templates", "upstream")
    assert (outcome.code, read_table(outcome.out, "")) == (0, [])
    assert "the table is empty" in outcome.err


def test_the_example_in_the_help_runs(folder):
    (example,) = re.findall(
        r"echo (.*) \| brevi (.*)", folder.brevi("ignore", "mine", "--help").out
    )
    (record,), arguments = map(shlex.split, example)
    assert "*.trace" in folder.brevi(*arguments, stdin=record.encode()).out


@pytest.mark.parametrize(
    "arguments",
    ["missing", ".", "c --min-support nan", "c --min-repos 0", "c -o c", "c -o no/such/folder"],
)
def test_bad_usage_gets_one_line_and_loses_nothing(folder, arguments):
    outcome = folder.write({"c": RECORD}).brevi("ignore", "mine", *arguments.split())
    assert (outcome.code, outcome.err.count("\n")) == (2, 1)
    assert (folder.root / "c").read_bytes() == RECORD


@pytest.mark.parametrize("line", ["Backup*/", "[Rr]eleases/", "[Bb]uild[Ll]og.*", "*.obj"])
def test_what_reads_like_source_is_not_learned(line):
    assert learned([(GO, [line, "*.zap"])] * 3) == ["go anywhere *.zap 3/3"]
