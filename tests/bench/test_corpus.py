import json
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brevi.bench.corpus.redaction import scrub
from brevi.bench.output.cases import read_cases
from brevi.bench.skills.suites import read_suite
from support import posix_only

KEY = "ghp_" + "aB3" * 12
OUTPUT = f"key {KEY}\n/home/ada/shop/cart.py:7: KeyError: 'price'\nmail ada@example.org"
REPLY = "It fails at `/home/ada/shop/cart.py:7: KeyError`, in `pytest --quiet`."
CATALOG = [
    {"name": "tea", "description": "Brew tea for ada@example.org.", "location": "/s/pot/SKILL.md"},
    {"name": "jam", "description": "Boil fruit."},
]


def text(words):
    return [{"type": "text", "text": words}]


def pi(role, content=None, **fields):
    return {"type": "message", "message": {"role": role, "content": content, **fields}}


def pi_call(call, name, **given):
    return pi("assistant", [{"type": "toolCall", "id": call, "name": name, "arguments": given}])


def claude(role, content, **fields):
    return {"type": role, "message": {"role": role, "content": content}, **fields}


def claude_call(call, name, **given):
    return claude("assistant", [{"type": "tool_use", "id": call, "name": name, "input": given}])


def claude_result(call, content, **fields):
    return claude(
        "user", [{"type": "tool_result", "tool_use_id": call, "content": content} | fields]
    )


PI = [
    {"type": "session", "version": 3, "id": "session-7", "cwd": "/home/ada/shop"},
    pi("user", text("brew a pot")),
    pi_call("1", "read", path="/s/pot/SKILL.md"),
    pi_call("2", "bash", command="cat /s/gone/SKILL.md"),
    pi_call("3", "bash", command="pytest --quiet"),
    pi("toolResult", text(f"{OUTPUT}\n\nCommand exited with code 3"), toolCallId="3", isError=True),
    pi("bashExecution", command="ls", output="nothing of note", exitCode=0),
    pi("bashExecution", command="mine", output=OUTPUT, excludeFromContext=True),
    pi("assistant", text(REPLY)),
    pi("user", '<skill name="jam" location="/s/jam/SKILL.md">\nBody\n</skill>\n\nplums, please'),
]
CLAUDE = [
    {"type": "summary", "summary": "A chat"},
    claude("user", text("<system-reminder>Hm</system-reminder>") + text("brew a pot")),
    claude("user", "Base directory for this skill: /s/pot", isMeta=True),
    claude_call("1", "Skill", skill="kitchen:tea"),
    claude_call("2", "Read", file_path="C:\\s\\gone\\SKILL.md"),
    claude_call("3", "Bash", command="pytest --quiet"),
    claude_call("4", "Bash", command="ls"),
    claude_result("3", f"Exit code 3\n{OUTPUT}", is_error=True),
    claude_result("4", text("nothing of note")),
    claude("assistant", text(REPLY)),
    claude("user", "<command-name>/model</command-name>\n<command-args>big</command-args>"),
    claude("user", "<command-name>/jam</command-name>\n<command-args>plums, please</command-args>"),
]


def lines(rows, end="\n"):
    return "".join(json.dumps(row) + end for row in rows)


@pytest.fixture
def build(project, monkeypatch):
    monkeypatch.setenv("BREVI_HOME", str(project.root / "home"))
    project.write({"skills.jsonl": lines(CATALOG)})

    def run(history, *arguments, out="corpus"):
        project.write({"history/one.jsonl": history})
        options = ("--catalog", "skills.jsonl", "--out", out, "--json", *arguments)
        return project.brevi("bench", "corpus", "history", *options)

    return run


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.mark.parametrize("session", [PI, CLAUDE])
def test_a_session_becomes_what_the_benchmarks_read(build, project, session):
    outcome = build(lines(session))
    assert "not proof of anonymity" in outcome.err
    assert (outcome.json()["unknown_skills"], outcome.json()["unquoted_outputs"]) == (1, 1)
    folder = project.root / "corpus"
    queries = read_suite(folder, pytest.fail).skill_queries
    assert {q.text: q.needed for q in queries} == {
        "brew a pot": ("tea",),
        "plums, please": ("jam",),
    }
    (case,) = read_cases(folder / "outputs")
    assert (case.labels.command, case.labels.exit_code) == ("pytest --quiet", 3)
    (evidence,) = case.labels.evidence
    assert evidence.endswith(".py:7: KeyError")
    assert evidence in case.output.decode()
    written = str(contents(folder))
    assert not [private for private in (KEY, "/ada", "shop", "example.org") if private in written]


def test_damaged_lines_are_counted_and_the_rest_is_read(build, project):
    build(lines(PI), out="clean")
    odd = [
        pi("user", 7),
        pi("assistant", [{"type": "toolCall", "arguments": {}}, 1]),
        {"message": 1},
    ]
    history = "\ufeff" + lines(odd + PI, "\r\n") + "[1]\n" + "[" * 100_000 + '\n{"type": "mess'
    assert build(history).json()["damaged_lines"] == 3
    clean, damaged = (contents(project.root / name) for name in ("clean", "corpus"))
    assert [path.name for path in clean if clean[path] != damaged[path]] == ["corpus.json"]


def test_a_corpus_is_replaced_and_another_salt_gives_other_ids(build, project):
    build(lines(PI))
    first = contents(project.root / "corpus")
    (project.root / "home/state/bench-salt/salt-v1").unlink()
    build(lines(PI))
    second = contents(project.root / "corpus")
    assert len(first) == len(second)
    assert not any(path in second for path in first if path.parts[0] == "outputs")


def test_a_folder_of_other_files_is_left_alone(build, project):
    project.write({"mine/outputs/notes.txt": "mine"})
    assert build(lines(PI), out="mine").code == 2
    assert list(contents(project.root / "mine").values()) == [b"mine"]


def test_nothing_is_written_in_a_dry_run_or_from_an_empty_history(build, project):
    assert build(lines(PI), "--dry-run").json()["queries"] == 2
    assert not (project.root / "home").exists()
    assert build("").code == 1
    assert not (project.root / "corpus").exists()


def test_the_agents_own_folders_are_the_default(project, monkeypatch):
    project.write({"pi/sessions/a/1.jsonl": lines(PI), "cc/projects/a/1.jsonl": lines(CLAUDE)})
    project.write({"skills.jsonl": lines(CATALOG)})
    monkeypatch.delenv("PI_CODING_AGENT_SESSION_DIR", raising=False)
    monkeypatch.setenv("PI_CODING_AGENT_DIR", str(project.root / "pi"))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(project.root / "cc"))
    outcome = project.brevi("bench", "corpus", "--dry-run", "--catalog", "skills.jsonl")
    assert "sessions: 2\nqueries: 2\n" in outcome.out


@posix_only
def test_the_corpus_and_the_salt_are_private(build, project):
    project.write({"history/one.jsonl": lines(PI)}).commit()
    build(lines(PI))
    assert not project.git("status", "--porcelain")
    for folder in (project.root / "corpus", project.root / "home/state/bench-salt"):
        assert not any(path.stat().st_mode & 0o077 for path in (folder, *folder.rglob("*")))


PLANTS = [
    *("API_KEY={}", "export DB_PASSWORD='x {} y'", '"client_secret": "{}"', "token: {}"),
    *('{{\\"apiKey\\": \\"{}\\"}}', "--password {}", "--auth-token={}", "my password is {}"),
    *("Authorization: Basic {}", "Bearer 1{}", "Cookie: a=1; b={}", "curl -u me:{}", "mysql -p{}"),
    *("sk-ant-{0}{0}", "ghp_{0}\x1b[0m{0}", "AKIA{0}{0}", "eyJ{0}{0}.{0}.{0}", "a1b{0}{0}{0}"),
    "-----BEGIN RSA PRIVATE KEY-----\n{0}\n{0}\n-----END RSA PRIVATE KEY-----",
    *("postgres://me:p@{}@db/x", "https://{}.example/a", "https://x.example/?q={}", "www.{}.org"),
    *("{}@example.org", "me@{}.example", "git@example.org:{}/x.git"),
    *("/home/{}", "/Users/Ada {}/x", "~/{}", "C:\\Users\\{}\\x", "\\\\{}\\share", "src/{}.py"),
    *("-I/opt/{}/include", "PATH=/bin:/home/{}/bin", "../{}", "{}/a/b"),
]


@given(
    st.text(string.ascii_letters + string.digits, min_size=6, max_size=30).map("Zq{}".format),
    st.sampled_from(["", "said ", "\n", "\t", "é 茶 ", "\x1b[31m", "a: "]),
    st.sampled_from(["", " and so", "\r\n", ", then", ")", '"']),
)
def test_what_is_planted_never_comes_out(secret, before, after):
    for plant in PLANTS:
        assert secret not in scrub(before + plant.format(secret) + after, b"salt"), plant


@pytest.mark.parametrize(
    "address", ["192.0.2.17", "2001:db8::7", "2001:db8:0:1:2:3:4:5", "2001:db8:7::", "fe80::1"]
)
def test_an_address_has_one_stand_in_for_each_salt(address):
    one, again, other = (scrub(f"to [{address}]:80.", salt) for salt in (b"a", b"a", b"b"))
    assert one == again != other
    assert one.startswith("to [ip-")
    assert one.endswith("]:80.")


def test_a_working_folder_goes_whole_though_it_has_spaces():
    assert "Plan" not in scrub("in /srv/Big Plan now", b"salt", ["/srv/Big Plan"])


def test_ordinary_words_are_left():
    words = "12:30:45 std::vector and/or 3/4 passed, v1.2.3, max_tokens=5, </div> a_b_2_c"
    assert scrub(words, b"salt") == words
