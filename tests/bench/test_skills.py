import json
import os

import pytest

from brevi.bench.skills import arms, comparison
from brevi.bench.skills.generated import generated
from brevi.bench.skills.prompt_cache import Turn, Workload, conversation, cost
from brevi.bench.skills.suites import Query, Suite
from brevi.bench.tokens import count_tokens
from brevi.catalog.entries import Skill
from scripted import Reply, scripted
from support import posix_only

SKILLS = {
    "tea": "Brew green tea in a pot, at the right heat, and pour it into small cups for guests.",
    "bread": "Bake a dense loaf of rye overnight, from a sourdough starter, in an iron pan.",
    "jam": "Boil fruit with sugar until it sets, and seal it in jars for the coming winter.",
}
QUERIES = [
    {"id": "one", "query": "brew a pot", "skills": ["tea", "jam"], "not_skills": ["bread"]},
    {"id": "two", "query": "bake a loaf", "skills": ["bread"]},
]
TOOL = {"name": "pour", "description": "Pour 茶", "input_schema": {"type": "object"}}


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.fixture
def bench(project, monkeypatch, tmp_path):
    """Run the command on a small folder, with one skill in place of the generated ones."""
    small = Suite((Skill("tea", "Brew tea."),), (Query("q", "brew", ("tea",)),))
    monkeypatch.setattr(comparison, "generated", lambda: small)
    monkeypatch.setenv("BREVI_HOME", str(tmp_path / "home"))
    project.write(
        {
            "data/catalog.jsonl": lines({"name": n, "description": d} for n, d in SKILLS.items()),
            "data/queries.jsonl": lines(QUERIES),
            "data/tools.jsonl": lines([TOOL | {"server": "pot"}]),
            "data/tool-queries.jsonl": lines([{"id": 1, "query": "pour", "tools": ["pour"]}]),
        }
    )
    return lambda *arguments: project.brevi("bench", "skills", "data", *arguments)


@pytest.fixture
def choose(bench):
    def run(server, *arguments):
        return bench("--no-gates", "--endpoint", server.url, "--model", "m", *arguments)

    return run


def test_the_generated_catalog_is_large_and_its_labels_are_in_it():
    suite = generated()
    for catalog, queries in (suite[:2], suite[2:]):
        names = {entry.name for entry in catalog}
        assert len(names) == 300
        assert all(names >= {*query.needed, *query.unneeded} for query in queries)


def test_exposure_is_counted_by_label_and_by_query(bench):
    groups = bench("--json").json()["groups"]
    modes = groups["skills"]["modes"]
    assert [modes[m]["whole"]["hits"] for m in ("off", "compact", "stable")] == [3, 0, 2]
    assert modes["compact"]["described"]["share"] == modes["stable"]["loadable"]["share"] == 1
    assert modes["stable"]["mean_whole"] == 0.75
    assert modes["stable"]["scores"][0]["missing"] == ["jam"]
    compact = json.dumps(TOOL, ensure_ascii=False, separators=(",", ":"))
    assert groups["tools"]["modes"]["off"]["mean_tokens"] == count_tokens(compact)


def test_a_missed_gate_fails_the_run_unless_it_is_moved(bench):
    missed = bench()
    assert missed.code == 1
    assert "| skills.whole | at least 0.9 | 0.6667 | MISSED |" in missed.out
    assert "| one | 1 of 2 | jam |" in missed.out
    assert bench("--gate", "skills.whole=0.6").code == 0
    assert bench("--gate", "skills.whole=0.6", "--gate", "tools.tokens=5").code == 1


def test_semantic_ranking_is_used_and_held_to_its_own_gates(bench, monkeypatch):
    def near_jam(_query, texts):
        return [0.9 if "fruit" in text else 0.0 for text in texts]

    monkeypatch.setattr("brevi.catalog.semantic.load", lambda *_: near_jam)
    gates = {gate["gate"]: gate for gate in bench("--semantic", "--json").json()["gates"]}
    assert (gates["skills.whole"]["bound"], gates["skills.whole"]["measured"]) == (0.95, 1)


@pytest.mark.parametrize(
    ("spoil", "breach"),
    [
        (lambda r, _: r._replace(system=r.system.replace(" jam", "")), "'jam' is not listed"),
        (lambda r, n: r._replace(system=r.system.replace(";", f"{n};")), "system prompt changed"),
        (lambda r, n: r._replace(attachments=("",) * (n - 1) + r.attachments[-1:]), "earlier turn"),
    ],
)
def test_a_broken_invariant_fails_the_run_without_gates(bench, monkeypatch, spoil, breach):
    def render(skills, turns, *rest, real=arms.render):
        return spoil(real(skills, turns, *rest), len(turns))

    monkeypatch.setattr(arms, "render", render)
    outcome = bench("--no-gates", "--json")
    assert outcome.code == 1
    assert breach in str(outcome.json()["groups"]["skills"]["modes"]["stable"]["breaches"])


def test_the_users_settings_have_no_part(bench, project, monkeypatch):
    before = bench("--json").json()["groups"]
    project.write({"brevi.toml": '[skills]\nnever = ["tea"]\nalways = ["jam"]\n'})
    monkeypatch.setenv("BREVI_SKILLS_MODE", "off")
    assert bench("--json").json()["groups"] == before


def test_a_changed_head_loses_the_whole_cached_prefix():
    load = Workload(tasks=2, requests=1, new_tokens=100)
    assert cost([Turn("a"), Turn("a", "x")], load) == pytest.approx(1.35 * 101 + 1.25 * 101)
    assert cost([Turn("a"), Turn("b")], load) == pytest.approx(1.25 * 101 + 1.25 * 201)
    assert conversation(["a", "b"], 4)[::5] == ["a", "b", "a", "b"]


@pytest.mark.parametrize(
    ("queries", "cause"),
    [
        ("", "holds no query"),
        ("{", "not JSON"),
        ('{"query": "x", "skills": []}', "names none"),
        ('{"query": "x", "skills": "tea"}', "must be a list"),
        ('{"query": "x", "skills": ["cake"]}', "'cake' is not in the catalog"),
        ('{"query": "x", "skills": ["tea"], "not_skills": ["tea"]}', "both ways"),
    ],
)
def test_bad_labels_are_refused_in_one_line(bench, project, queries, cause):
    project.write({"data/queries.jsonl": queries})
    outcome = bench()
    assert (outcome.code, outcome.err.count("\n")) == (2, 1)
    assert "queries.jsonl" in outcome.err
    assert cause in outcome.err


def test_half_a_pair_of_files_is_refused(bench, project):
    (project.root / "data/tool-queries.jsonl").unlink()
    assert bench().code == 2


def test_a_models_choices_are_scored(choose):
    with scripted('{"skills": ["tea", "bread"]}') as server:
        choices = choose(server, "--json").json()["choices"]
        assert "| stable | 0.667 " in choose(server).out
    stable = choices["stable"]
    assert [stable[name]["share"] for name in ("recall", "any_hit", "precision")] == [2 / 3, 1, 0.5]
    assert (stable["usage"]["input_tokens"], stable["usage"]["output_tokens"]) == (22, 6)
    assert "<available_skills>" in server.heard[0].question
    assert "<relevant_skills>" in server.heard[7].question


@pytest.mark.parametrize(
    "bad",
    [
        '```json\n{"skills": []}\n```',
        '["tea"]',
        '{"skills": ["cake"]}',
        '{"skills": [["tea"]]}',
        '{"skills": [], "why": ""}',
    ],
)
def test_a_bad_answer_is_asked_again_and_at_last_counts_as_no_choice(choose, bad):
    with scripted(bad, bad, bad, bad, '{"skills": ["bread"]}') as server:
        off = choose(server, "--json").json()["choices"]["off"]
    assert [choice["skills"] for choice in off["choices"]] == [None, ["bread"]]
    assert (off["invalid"], off["usage"]["retries"], off["usage"]["input_tokens"]) == (1, 3, 55)
    assert "refused" in server.heard[1].question


def test_repeats_show_the_spread(choose):
    with scripted('{"skills": ["tea"]}', '{"skills": []}') as server:
        off = choose(server, "--repeats", "2", "--json").json()["choices"]["off"]
    assert off["recall_by_repeat"] == [1 / 3, 0]
    assert off["recall_deviation"] == pytest.approx(0.2357, abs=1e-4)


def test_only_resume_keeps_choices_and_they_are_reported_apart(choose, tmp_path):
    answer, failure = '{"skills": ["tea"]}', Reply({"error": "busy"}, 503)
    with scripted(answer) as server:
        choose(server)
        assert not (tmp_path / "home").exists()
        server.script = [answer, failure, failure, failure, answer]
        broken = choose(server, "--resume")
        assert (broken.code, "HTTP 503" in broken.err) == (2, True)
        usage = choose(server, "--resume", "--json").json()["choices"]["off"]["usage"]
        assert (usage["resumed"], usage["questions"], usage["input_tokens"]) == (1, 1, 11)
        assert "8 of 8 choices came from the resume cache" in choose(server, "--resume").out
        assert "resume cache" not in choose(server).out


@posix_only
def test_the_report_and_the_cache_are_private(choose, project, monkeypatch):
    monkeypatch.setenv("BREVI_HOME", str(project.root / "home"))
    project.commit()
    with scripted('{"skills": []}') as server:
        outcome = choose(server, "--resume", "--report", "full", "--json")
    assert json.loads((project.root / "full/skills.json").read_text()) == outcome.json()
    assert not project.git("status", "--porcelain")
    for folder in (project.root / "full", project.root / "home/cache/bench-choices-v1"):
        assert not any(os.stat(path).st_mode & 0o077 for path in (folder, *folder.iterdir()))
