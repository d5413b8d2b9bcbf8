import json
import re
import shlex

import pytest

from brevi.catalog import profile_writer
from brevi.cli.commands.skills import skills
from scratch_home import write
from scripted import Reply, scripted

CATALOG = {
    "tide-tables": "Pick a launch time by the level of the sea.",
    "rye-bread": "Bake a sour loaf.",
    "kite-repair": "Patch a torn sail.",
}
TOOLS = [
    {"name": "sky__forecast", "description": "The weather in a city."},
    {"name": "jira__search", "description": "Find a ticket."},
]
ANSWER = '{"aliases": ["pumpernickel"], "queries": ["my starter smells odd"]}'


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def skill_file(name, description):
    return f"---\nname: {name}\ndescription: {description}\n---\n"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A user with no skills, history or profiles."""
    for name in ("HOME", "USERPROFILE", "BREVI_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "PI_CODING_AGENT_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.delenv("XDG_CONFIG_HOME")
    return tmp_path / "home"


@pytest.fixture
def stocked(project):
    files = {f".claude/skills/{name}/SKILL.md": skill_file(name, d) for name, d in CATALOG.items()}
    return project.write(files | {"tools.json": json.dumps(TOOLS)})


@pytest.mark.parametrize("command", ["tools select", *(f"skills {c}" for c in skills.commands)])
def test_each_example_runs_with_no_skills_installed(project, command):
    help_text = project.brevi(*command.split(), "--help").out
    (example,) = re.findall(r"Example:\n +(.*)", help_text)
    piped, _, arguments = example.partition("brevi ")
    stdin = shlex.split(piped)[1].encode() if piped else b""
    assert arguments.startswith(command)
    assert project.brevi(*shlex.split(arguments), stdin=stdin).code == 0


def test_list_gives_paths_from_the_root_and_names_a_bad_file(stocked):
    stocked.write({".claude/skills/bad/SKILL.md": "# No front matter"})
    listed = stocked.brevi("skills", "list", "--catalog", ".claude", "--json")
    assert listed.code == 0
    assert listed.json() == [
        {"name": name, "description": CATALOG[name], "location": f".claude/skills/{name}/SKILL.md"}
        for name in sorted(CATALOG)
    ]
    assert re.fullmatch(r"brevi: .*bad.SKILL.md: skipped: it has no front matter\n", listed.err)


def test_installed_skills_come_once_each_and_the_projects_first(stocked, home, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(home / "moved"))
    installed = {
        ".agents/skills": ("rye-bread", CATALOG["rye-bread"]),
        ".claude/skills": ("kite-repair", "Another text."),
        "moved/skills": ("codex", "x"),
        ".gemini/skills": ("gemini", "x"),
        ".config/opencode/skills": ("opencode", "x"),
        ".pi/agent/skills": ("pi", "x"),
    }
    stocked.write({f"{home}/{at}/a/SKILL.md": skill_file(*s) for at, s in installed.items()})
    listed = stocked.brevi("skills", "list", "--json")
    names = [skill["name"] for skill in listed.json()]
    assert names == [*sorted(CATALOG), "codex", "gemini", "opencode", "pi"]
    assert re.findall(r"the name (\S+) is taken", listed.err) == ["kite-repair"]


def test_each_query_is_answered_under_its_own_id(stocked):
    ids = ["é", 7, 2**70, 1.5, None, True, [1], {"run": [2]}]
    queries = lines(*({"id": each, "query": "bake a loaf"} for each in ids)).encode()
    text = stocked.brevi("skills", "render", "--query", "bake a loaf").out.removesuffix("\n")
    assert CATALOG["rye-bread"] in text
    assert CATALOG["kite-repair"] not in text
    rendered = stocked.brevi("skills", "render", "--queries", "-", stdin=queries)
    assert rendered.out == lines(*({"id": each, "text": text} for each in ids))


def test_a_flag_outranks_a_variable_which_outranks_the_file(stocked, home, monkeypatch):
    def promoted(*flags):
        command = ("skills", "render", "--json", "--query", "bake a loaf", *flags)
        return set(stocked.brevi(*command).json()["promoted"])

    write(home / "brevi.toml", '[skills]\nbudget = 0\nalways = ["kite-*"]')
    assert promoted() == {"kite-repair"}
    monkeypatch.setenv("BREVI_SKILLS_BUDGET", "500")
    assert promoted() == {"kite-repair", "rye-bread"}
    assert promoted("--budget", "0", "--always", "tide-tables") == {"kite-repair", "tide-tables"}


@pytest.mark.parametrize(
    ("settings", "arguments", "cause"),
    [
        ("[skills]\nsemantic = true", "skills render", "may download a model"),
        ("[skills]\nmodel_folder = 'm'", "skills render", "cannot be set by a project"),
        ("[skills]\npins = 'no'", "skills render", "must be true or false"),
        ("[tools]\ndrop = 'jira'", "skills rewrite", "must be a list"),
        ("", "skills render --mode short", "must be off, compact, hybrid or stable"),
        ("", "skills render --budget -1", "whole number"),
        ("", "skills render --query a --queries b", "not both"),
        ("", "skills render --catalog - --queries -", "both be standard input"),
        ("", "skills list --catalog nowhere", "nowhere: No such file"),
        ("", "skills search", "Give the text"),
        ("", "skills search loaf --limit 0", "limit must be"),
        ("", "skills profile", "--endpoint"),
        ("", "tools select --tools brevi.toml --queries tools.json", '"id" is missing'),
    ],
)
def test_bad_usage_gets_one_line(stocked, settings, arguments, cause):
    code, out, err = stocked.write({"brevi.toml": settings}).brevi(*arguments.split())
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_search_prints_whole_descriptions_or_exits_with_1(stocked):
    assert stocked.brevi("skills", "search", "torn", "sails").out == (
        "kite-repair  .claude/skills/kite-repair/SKILL.md\n  Patch a torn sail.\n"
    )
    assert stocked.brevi("skills", "search", "--json", "xylophone")[:2] == (1, "[]\n")


def test_tools_are_selected_by_relevance_whatever_the_proxys_mode(stocked, home):
    write(home / "brevi.toml", '[tools]\nmode = "off"\ndrop = ["jira", ""]')
    select = ("tools", "select", "--tools", "tools.json")
    assert stocked.brevi(*select, "--query", "weather").out == "sky__forecast\n"
    queries = lines({"id": 1, "query": "weather"}).encode()
    selected = stocked.brevi(*select, "--protect", "jira*", "--queries", "-", stdin=queries)
    assert selected.out == lines({"id": 1, "tools": ["sky__forecast", "jira__search"]})


@pytest.mark.parametrize("body", [b"", b"\xff\x00\r\n", b'{"a":  1.10}\r\n', b"[" * 5000])
def test_rewrite_passes_on_what_it_cannot_parse(project, body):
    code, out, err = project.brevi("skills", "rewrite", stdin=body)
    assert (code, out.encode(errors="surrogateescape"), err) == (0, body, "")


def test_rewrite_moves_the_relevant_description_to_the_turn(stocked):
    system = stocked.brevi("skills", "render", "--mode", "off").out
    request = {"system": system, "messages": [{"role": "user", "content": "bake a loaf"}]}
    sent = stocked.brevi("skills", "rewrite", stdin=json.dumps(request).encode()).json()
    assert CATALOG["rye-bread"] not in sent["system"]
    assert CATALOG["rye-bread"] in sent["messages"][0]["content"]


def profile(project, server):
    return project.brevi("skills", "profile", "--json", "--endpoint", server.url, "--model", "m")


def test_only_changed_skills_are_profiled_and_ranking_uses_the_profiles(stocked):
    def answer(heard):
        other = '{"aliases": ["thing"], "queries": []}'
        return f"<think>{{</think>```json\n{ANSWER}\n```" if "rye" in heard.question else other

    assert stocked.brevi("skills", "search", "pumpernickel").code == 1
    with scripted(answer) as server:
        assert profile(stocked, server).json()["written"] == sorted(CATALOG)
        assert profile(stocked, server).json()["unchanged"] == sorted(CATALOG)
        stocked.write({".claude/skills/kite-repair/SKILL.md": skill_file("kite-repair", "Glue.")})
        assert profile(stocked, server).json()["written"] == ["kite-repair"]
        assert stocked.brevi("skills", "search", "pumpernickel").out.startswith("rye-bread ")
    assert len(server.heard) == 4
    assert json.loads(server.heard[-1].question) == {"name": "kite-repair", "description": "Glue."}


@pytest.mark.parametrize("bad", ["No.", '{"aliases": "x", "queries": []}', Reply({}, 500)])
def test_a_bad_answer_is_named_and_asked_for_again_next_time(stocked, bad):
    with scripted(ANSWER, bad, ANSWER) as server:
        outcome = profile(stocked, server)
        assert (outcome.code, outcome.json()["pending"]) == (1, ["rye-bread"])
        assert outcome.err.startswith("brevi: rye-bread: skipped: ")
        assert profile(stocked, server).json()["written"] == ["rye-bread"]


def test_an_endpoint_that_goes_down_ends_the_run_and_loses_nothing(stocked):
    stocked.write({f".pi/skills/{n}/SKILL.md": skill_file(n, "x") for n in "abc"})
    with scripted(ANSWER, Reply({}, 503)) as server:
        assert profile(stocked, server).code == 2
    assert len(server.heard) == 1 + profile_writer.MOST_FAILURES
    assert stocked.brevi("skills", "profile", "--dry-run", "--json").json()["unchanged"] == [
        "kite-repair"
    ]


def test_a_torn_line_and_one_of_a_newer_version_are_left_as_they_are(stocked, home):
    newer = {"version": 2, "name": "rye-bread", "description": CATALOG["rye-bread"]}
    before = lines(newer | json.loads(ANSWER)) + '{"version": 1, "na'
    stocked.write({(path := home / "state/skills/profiles.jsonl"): before})
    with scripted(ANSWER) as server:
        assert profile(stocked, server).json()["written"] == sorted(CATALOG)
        assert profile(stocked, server).json()["written"] == []
    assert path.read_text().startswith(before)


def test_a_profile_is_bounded():
    aliases = [5, "", "x" * 61, "\x1b[2J", " a \n b ", "a b", *map(str, range(20))]
    parsed = profile_writer.parse_profile(json.dumps({"aliases": aliases, "queries": []}))
    assert parsed.aliases == ("a b", *"0123456")
