import re
from pathlib import Path

import pytest

import brevi
from brevi.agent_folders import project_folder, user_folder
from brevi.agents.hooks import dispatch
from brevi.agents.hooks.events import AGENTS
from brevi.agents.hooks.turns import Turns, loadable
from hook_events import CATALOG, SKILLS, described, hook, install
from scratch_home import empty_home, write


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    return empty_home(tmp_path / "home", monkeypatch)


@pytest.mark.parametrize("agent", AGENTS)
def test_each_turn_gets_what_the_proxy_would_give_it(project, agent):
    install(project, folder := project_folder(agent, Path()).name)
    turns = ["Hello", "Repot the orchids.", "Go on.", "Tune the banjo, and repot the orchids."]
    rendering = brevi.SkillCatalog(project.root / folder, project=project.root).render(*turns)
    expected = [re.findall(r"- ([\w-]+):", text) for text in rendering.attachments]
    assert expected == [[], ["orchid-care"], [], ["banjo-tuning"]]
    assert [described(project, turn, agent) for turn in turns] == expected
    assert described(project, turns[1], agent, session="../two") == ["orchid-care"]


@pytest.mark.parametrize("agent", ["claude", "codex", "cursor", "opencode", "pi", "copilot"])
def test_a_compaction_has_the_skills_given_again(project, agent):
    install(project, project_folder(agent, Path()).name)
    assert described(project, "Repot the orchids.", agent) == ["orchid-care"]
    name = "preCompact" if agent == "cursor" else "PreCompact"
    event = {"hook_event_name": name, "event": "compaction", "trigger": "auto", "session_id": "one"}
    hook(project, agent, event)
    assert described(project, "Repot the orchids.", agent) == ["orchid-care"]


def test_no_prompt_is_stored_and_a_damaged_session_starts_again(project, home):
    install(project, ".claude")
    described(project, "Repot the orchids secretly.")
    [session] = filter(Path.is_file, home.rglob("*"))
    assert "secretly" not in session.read_text()
    session.write_text("[")
    assert described(project, "Repot the orchids.") == ["orchid-care"]


@pytest.mark.parametrize(
    ("agent", "file", "text"),
    [
        ("claude", "settings.json", '{"skillOverrides": {"orchid-care": "user-invocable-only"}}'),
        ("codex", "config.toml", "[[skills.config]]\nname = 'orchid-care'\nenabled = false"),
        ("codex", "config.toml", "[[skills.config]]\npath = 'PATH'\nenabled = false"),
        ("gemini", "settings.json", '{"skills": {"disabled": ["orchid-care"]}} // mine'),
        ("opencode", "opencode.json", '{"permission": {"skill": {"*": "deny", "ban*": "ask"}}}'),
    ],
)
def test_a_skill_that_the_agents_settings_turn_off_is_not_given(project, agent, file, text):
    install(project, f".{agent}")
    path = project.root / f".{agent}/skills/orchid-care/SKILL.md"
    write(user_folder(agent) / file, text.replace("PATH", str(path)))
    assert described(project, "Tune the banjo, and repot the orchids.", agent) == ["banjo-tuning"]


def test_only_skills_that_the_model_could_load_are_given(project):
    install(project, ".pi")
    install(project, ".claude", extra="disable-model-invocation: true\n")
    assert described(project, "Repot the orchids.") == []


@pytest.mark.parametrize(
    ("start", "value", "encoding", "expected"),
    [
        ("\n", "true", "utf-8", []),
        ("", "yes", "utf-8-sig", []),
        ("", "true", "utf-16", []),
        ("", "false", "utf-16", ["orchid-care"]),
    ],
)
def test_a_skill_for_the_user_is_known_however_it_was_saved(
    project, start, value, encoding, expected
):
    text = f"{start}---\r\ndescription: Orchids.\r\ndisable-model-invocation: {value}\r\n---\r\n"
    project.write({".claude/skills/orchid-care/SKILL.md": text.encode(encoding)})
    assert described(project, "Use orchid-care.") == expected


def test_two_hooks_for_one_turn_give_its_skills_once(project, monkeypatch):
    install(project, ".claude")
    context = dispatch.HookContext("claude", project.root, "one", print)
    first, second = (Turns(loadable([project.root / ".claude/skills"]), context) for _ in "12")
    answers, render = [], first.render

    def overtaken(words):
        answers.append(second.attachment(words, has_always=False))
        return render(words)

    monkeypatch.setattr(first, "render", overtaken)
    answers.append(first.attachment("Repot the orchids.", has_always=False))
    assert ["orchid-care" in answer for answer in answers] == [True, False]


def test_the_skills_fit_what_an_agent_takes_from_a_hook(project, monkeypatch):
    monkeypatch.setenv("BREVI_SKILLS_BUDGET", "100000")
    install(project, ".claude", {f"pot-{n}": "Clay. " * 500 for n in range(5)})
    assert len(described(project, "Use pot-0 pot-1 pot-2 pot-3 pot-4")) == 3


def test_a_plugin_gets_the_catalog_back_as_names(project):
    event = {"event": "prompt", "prompt": "", "catalog": f"Before.\n{CATALOG}\nAfter."}
    catalog = hook(project, "pi", event)["catalog"]
    assert catalog.startswith("Before.\n<skill_catalog>")
    assert catalog.endswith("orchid-care banjo-tuning canal-trips\n</skill_catalog>\nAfter.")
    project.write({"brevi.toml": '[skills]\nmode = "off"\n'})
    assert hook(project, "pi", event) == {"catalog": event["catalog"], "skills": ""}


def test_a_skill_that_no_turn_could_be_given_stays_described(project):
    install(project, ".opencode", {"orchid-care": SKILLS["orchid-care"]})
    catalog = hook(project, "opencode", {"event": "catalog", "catalog": CATALOG})["catalog"]
    assert [text in catalog for text in SKILLS.values()] == [False, True, True]
