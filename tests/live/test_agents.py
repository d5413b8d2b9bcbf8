"""The real agents, set up by `brevi install`, against a mock model. `make agents` runs this.

AGENT_PROGRAMS names the folder with their programs. Each takes two turns and runs five commands.
"""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import pytest
from live.mock_model import mock_model, results, text_of, tools
from live.real_agents import agents

BREVI = (sys.executable, "-P", "-m", "brevi")

SKILLS = {
    "orchid-care": "Water and repot orchids, and nurse their roots.",
    "banjo-tuning": "Tune a banjo, and change its strings.",
    "canal-trips": "Plan a journey by narrowboat through the locks.",
}
CHECK = """\
import sys, time
steps, status = map(int, sys.argv[1:])
for step in range(steps):
    print(f"step {step}: compiled unit{step}.o")
    if status and step == 40:
        print("error: the kettle is empty", flush=True)
print("finished", flush=True)
# OpenCode loses what it has not yet read when a command ends.
time.sleep(steps / 5000)
sys.exit(status)
"""
NOTES = "".join(f"note {number}: nothing new today\n" for number in range(200))
COMMANDS = {
    "passing": "python3 check.py 250 0",
    "failing": "python3 check.py 251 3",
    "reading": "cat notes.txt",
    "long": "python3 check.py 9000 0",
    "long and failing": "python3 check.py 9001 3",
}

BY_HOOK = {
    "claude": {"passing", "long"},
    "pi": {"passing", "failing", "long", "long and failing"},
    "opencode": {"passing", "failing", "long", "long and failing"},
    "codex": set(),
    "gemini": set(),
}


class Home(NamedTuple):
    project: Path
    environment: dict[str, str]

    def run(self, *command: str) -> str:
        done = subprocess.run(
            command,
            cwd=self.project,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=180,
            check=False,
        )
        assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
        return done.stdout

    @contextmanager
    def serving(self, *command: str):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, cwd=self.project, env=self.environment, **pipes) as process:
            try:
                yield process
            finally:
                process.terminate()


class Session(NamedTuple):
    agent: str
    has_proxy: bool
    home: Home
    first: dict
    """The last request of the first turn."""
    second: dict

    def result(self, kind: str) -> str:
        return dict(zip(COMMANDS, results(self.first), strict=True))[kind]

    def recalled(self, kind: str) -> str:
        archive_id = re.search(r"brevi recall ([0-9a-f]+)", self.result(kind))[1]
        return self.home.run(*BREVI, "recall", archive_id)


def write(folder: Path, files: dict[str, str]) -> None:
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)


def trust_codex_hooks(home: Home) -> None:
    """Do what a user does in Codex's `/hooks`, without which it runs none."""
    calls = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "t", "version": "1"}}},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(home.project)]}},
    ]
    with home.serving("codex", "app-server") as server:
        server.stdin.write("".join(json.dumps(call) + "\n" for call in calls))
        server.stdin.flush()
        listed = next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == 2)
    with Path(home.environment["HOME"], ".codex/config.toml").open("a") as settings:
        for hook in listed["result"]["data"][0]["hooks"]:
            settings.write(f"\n[hooks.state.{json.dumps(hook['key'])}]\n")
            settings.write(f'trusted_hash = "{hook["currentHash"]}"\n')


@pytest.fixture(
    scope="module",
    params=[(agent, has_proxy) for agent in BY_HOOK for has_proxy in (False, True)],
    ids=lambda case: case[0] + "-proxy" * case[1],
)
def session(request, tmp_path_factory):
    name, has_proxy = request.param
    folder, project = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("project")
    path = os.pathsep.join([os.path.abspath(os.environ["AGENT_PROGRAMS"]), os.environ["PATH"]])
    home = Home(project, {"HOME": str(folder), "PATH": path, "PWD": str(project)})
    write(project, {"brevi.toml": "", "check.py": CHECK, "notes.txt": NOTES})
    for skill, description in SKILLS.items():
        text = f"---\nname: {skill}\ndescription: {description}\n---\nTake care.\n"
        write(folder, {f"{agents('')[name].skills}/{skill}/SKILL.md": text})

    with ExitStack() as stack:
        url, requests = stack.enter_context(mock_model(list(COMMANDS.values())))
        if has_proxy:
            proxy = home.serving(*BREVI, "proxy", "--upstream", url, "--port", "0")
            url = stack.enter_context(proxy).stdout.readline().strip()
        agent = agents(url)[name]
        write(folder, agent.files)
        home.environment.update(agent.environment)
        home.run(*BREVI, "install", name)
        if name == "codex":
            trust_codex_hooks(home)
        home.run(name, *agent.arguments, "Repot the orchids.")
        first = requests[-1]
        home.run(name, *agent.arguments, *agent.resuming, "Tune the banjo and repot the orchids.")
    # For whoever must find out why a test failed.
    write(folder, {"requests.json": json.dumps(requests, indent=1)})
    return Session(name, has_proxy, home, first, requests[-1])


@pytest.mark.parametrize("kind", ["passing", "failing"])
def test_output_is_shortened_by_the_hook_or_else_by_the_proxy(session, kind):
    result = session.result(kind)
    is_shortened = session.has_proxy or kind in BY_HOOK[session.agent]
    assert ("step 120:" not in result) == is_shortened
    assert "finished" in result
    assert ("error: the kettle is empty" in result) == (kind == "failing")
    if is_shortened:
        assert "step 120:" in session.recalled(kind)


def test_a_failure_keeps_its_exit_status(session):
    # OpenCode does not tell the model the status, so there it is Brevi's own line that does.
    assert re.search(r"(?i)(exit|code):? 3\b", session.result("failing"))


def test_output_that_the_agent_cut_is_recalled_whole(session):
    if not (kinds := {"long", "long and failing"} & BY_HOOK[session.agent]):
        pytest.skip("this agent's hooks cannot replace output")
    for kind in kinds:
        steps = int(COMMANDS[kind].split()[2])
        assert len(re.findall(r"^step \d+:", session.recalled(kind), re.MULTILINE)) == steps
        assert "finished" in session.result(kind)
        assert ("the kettle is empty" in session.result(kind)) == ("failing" in kind)


def test_what_is_read_stays_whole(session):
    assert NOTES.strip() in session.result("reading")


def test_each_turn_is_given_its_skills_once(session):
    def given(request):
        attachments = r"relevant_skills(?:>|&gt;)\n(.*?)(?:<|&lt;)/relevant_skills"
        found = "\n".join(re.findall(attachments, text_of(request), re.DOTALL))
        return [name for name, text in SKILLS.items() for _ in range(found.count(text))]

    assert given(session.first) == ["orchid-care"]
    assert given(session.second) == ["orchid-care", "banjo-tuning"]


def test_the_other_skills_are_named_but_not_described(session):
    # Codex sends names alone by itself.
    is_shortened = session.has_proxy or session.agent in ("pi", "opencode", "codex")
    assert "canal-trips" in text_of(session.first)
    assert (SKILLS["canal-trips"] not in text_of(session.first)) == is_shortened


def test_a_later_turn_repeats_the_results_unchanged(session):
    assert results(session.second) == results(session.first)


def test_the_mcp_tools_are_offered(session):
    # Claude Code may list them by name in a message, and load a schema when it is asked for.
    offered = "\n".join([*tools(session.first), text_of(session.first.get("messages", ""))])
    for tool in ("callers", "context", "recall"):
        assert re.search(rf"brevi[_.]+{tool}$", offered, re.MULTILINE)
