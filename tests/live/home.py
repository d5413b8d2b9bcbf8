"""A scratch home and project, in which `brevi install` sets up a real agent and the agent runs.

AGENT_PROGRAMS names the folder with the agents' programs.
"""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

from live.mock_model import mock_model
from live.real_agents import agents

BREVI = (sys.executable, "-P", "-m", "brevi")

CHECK = """\
import sys, time
steps, status = map(int, sys.argv[1:])
for step in range(steps):
    print(f"step {step}: compiled unit{step}.o")
    if status and step == steps // 2:
        print("error: the kettle is empty", flush=True)
print("1 failed, finished" if status else "finished", flush=True)
# OpenCode loses what it has not yet read when a command ends.
time.sleep(steps / 5000)
sys.exit(status)
"""


SKILLS = {
    "orchid-care": "Water and repot orchids, and nurse their roots.",
    "banjo-tuning": "Tune a banjo, and change its strings.",
    "canal-trips": "Plan a journey by narrowboat through the locks.",
}


def printed(steps: int, status: int) -> str:
    """Return what `python3 check.py STEPS STATUS` prints."""
    lines = [f"step {step}: compiled unit{step}.o" for step in range(steps)]
    if status:
        lines.insert(steps // 2 + 1, "error: the kettle is empty")
    return "\n".join([*lines, "1 failed, finished\n" if status else "finished\n"])


def archive_id(result: str) -> str:
    return re.search(r"brevi recall ([0-9a-f]+)", result)[1]


def write(folder: Path, files: dict[str, str]) -> None:
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)


class Home:
    def __init__(self, agent: str, tmp_path_factory) -> None:
        self.agent = agent
        self.noticed = []
        """What the mock model has noticed: "zstd" or "broken signature"."""
        self.folder = tmp_path_factory.mktemp("home")
        self.project = tmp_path_factory.mktemp("project")
        programs = os.path.abspath(os.environ["AGENT_PROGRAMS"])
        self.environment = {
            "HOME": str(self.folder),
            "PATH": os.pathsep.join([programs, os.environ["PATH"]]),
            "PWD": str(self.project),
            # Not the default, so that a server which is not given it looks in another archive.
            "BREVI_HOME": str(self.folder / "brevi"),
        }
        write(self.project, {"brevi.toml": "", "check.py": CHECK})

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

    def recalled(self, result: str) -> str:
        return self.run(*BREVI, "recall", archive_id(result))

    def add_skills(self) -> None:
        folder = self.folder / agents("")[self.agent].skills
        for skill, description in SKILLS.items():
            text = f"---\nname: {skill}\ndescription: {description}\n---\nTake care.\n"
            write(folder, {f"{skill}/SKILL.md": text})

    def commit(self) -> None:
        self.run("git", "init", "-q")
        self.run("git", "add", ".")
        self.run("git", "-c", "user.name=a", "-c", "user.email=a@example.org", "commit", "-qm", "a")

    @contextmanager
    def serving(self, *command: str):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, cwd=self.project, env=self.environment, **pipes) as process:
            try:
                yield process
            finally:
                process.terminate()

    @contextmanager
    def conversation(self, steps, *, has_proxy=False, is_installed=True):
        """Yield a function that takes a turn with these arguments, and returns its last request."""
        with ExitStack() as stack:
            url, requests = stack.enter_context(mock_model(steps, self.noticed))
            if has_proxy:
                proxy = self.serving(*BREVI, "proxy", "--upstream", url, "--port", "0")
                url = stack.enter_context(proxy).stdout.readline().strip()
            self.url = url
            agent = agents(url)[self.agent]
            write(self.folder, agent.files)
            self.environment.update(agent.environment)
            if is_installed:
                self.run(*BREVI, "install", self.agent)
            if is_installed and self.agent == "codex":
                self._trust_codex_hooks()

            def turn(*arguments: str, prompt="Go on.") -> dict:
                self.run(self.agent, *(arguments or agent.arguments), *agent.before_prompt, prompt)
                # For whoever must find out why a test failed.
                write(self.folder, {"requests.json": json.dumps(requests, indent=1)})
                return requests[-1]

            yield turn

    def _trust_codex_hooks(self) -> None:
        """Do what a user does in Codex's `/hooks`, without which it runs none."""
        client = {"name": "t", "version": "1"}
        calls = [
            {"id": 1, "method": "initialize", "params": {"clientInfo": client}},
            {"id": 2, "method": "hooks/list", "params": {"cwds": [str(self.project)]}},
        ]
        with self.serving("codex", "app-server") as server:
            server.stdin.write("".join(json.dumps(call) + "\n" for call in calls))
            server.stdin.flush()
            listed = next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == 2)
        with (self.folder / ".codex/config.toml").open("a") as settings:
            for hook in listed["result"]["data"][0]["hooks"]:
                settings.write(f"\n[hooks.state.{json.dumps(hook['key'])}]\n")
                settings.write(f'trusted_hash = "{hook["currentHash"]}"\n')
