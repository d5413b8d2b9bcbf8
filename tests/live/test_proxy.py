"""Real agents behind the proxy alone, with no hook. `make agents` runs this."""

from __future__ import annotations

import base64
import io
import json
import os
import subprocess
import sys
from contextlib import contextmanager
from datetime import UTC, datetime

import pytest
from live import mock_model as mock
from live.real_agents import agents

from brevi.agents.proxy import zstd
from signatures import REFUSAL, broken_signatures, thinking

CHECK = """\
import sys
for step in range(int(sys.argv[1])):
    print("error: the kettle is empty" if step == 40 else f"step {step}: compiled unit{step}.o")
print("finished")
sys.exit(3)
"""
SKILL = "---\nname: {0}-care\ndescription: Water and repot {0}s.\n---\nTake care.\n"


class Machine:
    def __init__(self, folder, name):
        self.name, self.home, self.project = name, folder / "home", folder / "project"
        self.write(
            {
                f"{agents('')[name].skills}/{p}-care/SKILL.md": SKILL.format(p)
                for p in ("orchid", "fern")
            }
        )
        self.project.mkdir()
        (self.project / "check.py").write_text(CHECK)
        path = os.pathsep.join([os.path.abspath(os.environ["AGENT_PROGRAMS"]), os.environ["PATH"]])
        self.options = {"cwd": self.project, "text": True, "stdin": subprocess.DEVNULL}
        self.environment = {"HOME": str(self.home), "PATH": path}

    def write(self, files):
        for path, text in files.items():
            (self.home / path).parent.mkdir(parents=True, exist_ok=True)
            (self.home / path).write_text(text)

    @contextmanager
    def proxy(self, url, *options):
        command = [sys.executable, "-m", "brevi", "proxy", "--upstream", url, "--port=0", *options]
        with subprocess.Popen(
            command, env=self.environment, stdout=subprocess.PIPE, **self.options
        ) as process:
            try:
                yield process.stdout.readline().strip()
            finally:
                process.terminate()

    def say(self, url, prompt, *options, is_resumed=False):
        agent = agents(url)[self.name]
        self.write(agent.files)
        done = subprocess.run(
            [self.name, *agent.arguments, *options, *agent.resuming * is_resumed, prompt],
            env=self.environment | agent.environment,
            capture_output=True,
            timeout=180,
            check=False,
            **self.options,
        )
        assert (done.returncode, done.stdout.strip()) == (0, "Done."), done.stderr[-2000:]


@pytest.fixture
def provider(monkeypatch):
    """Make the mock unpack zstd, sign its thinking and check signatures. Return what it noticed."""
    noticed, latest = [], {}
    answer, write = mock._Handler.do_POST, mock._FORMATS["/messages"]

    def check(handler):
        body = handler.rfile.read(int(handler.headers["Content-Length"]))
        if handler.headers["Content-Encoding"] == "zstd":
            noticed.append("zstd")
            body = zstd.decompress(body)
        latest["request"] = request = json.loads(body)
        if "messages" in request and (broken := broken_signatures(request)):
            noticed.append("refused")
            message = f"messages.{broken[0]}.content.0: {REFUSAL}"
            error = {"type": "invalid_request_error", "message": message}
            handler.send_response(400)
            handler.send_header("Content-Type", "application/json")
            handler.end_headers()
            handler.wfile.write(json.dumps({"type": "error", "error": error}).encode())
            return
        handler.headers.replace_header("Content-Length", str(len(body)))
        handler.rfile.close()
        handler.rfile = io.BytesIO(body)
        answer(handler)

    def write_signed(*arguments):
        start, *events = write(*arguments)
        # Claude Code keeps thinking only for the model that wrote it.
        start["message"]["model"] = latest["request"]["model"]
        block = thinking(latest["request"])
        thought = [
            {
                "type": "content_block_start",
                "content_block": block | {"thinking": "", "signature": ""},
            },
            *(
                {"type": "content_block_delta", "delta": {"type": f"{key}_delta", key: block[key]}}
                for key in ("thinking", "signature")
            ),
            {"type": "content_block_stop"},
        ]
        rest = [event | {"index": 1} if "index" in event else event for event in events]
        return [start, *(event | {"index": 0} for event in thought), *rest]

    monkeypatch.setattr(mock._Handler, "do_POST", check)
    monkeypatch.setitem(mock._FORMATS, "/messages", write_signed)
    return noticed


def test_claude_codes_thinking_stays_valid_when_the_proxys_settings_change(tmp_path, provider):
    machine = Machine(tmp_path, "claude")
    with mock.mock_model(["python3 check.py 250"]) as (url, requests):
        with machine.proxy(url, "--mode=hybrid") as address:
            machine.say(address, "Repot the orchids.")
        with machine.proxy(url, "--mode=compact", "--output=off") as address:
            machine.say(address, "Now the ferns.", is_resumed=True)
        assert provider == []
        assert json.dumps(requests[-1]).count('"signature"') >= 2
        assert "brevi recall" in mock.results(requests[-1])[0]

        # Without the proxy its thinking is refused once, and it goes on without that.
        machine.say(url, "And the cactus.", is_resumed=True)
        assert provider == ["refused"]


def test_what_codexs_default_model_prints_is_shortened(tmp_path, provider):
    machine = Machine(tmp_path, "codex")
    # This prints no exit status, so the output is an answer, and is summarised only if it is long.
    bare = 'const r = await tools.exec_command({cmd: "python3 check.py 2000"}); text(r.output)'
    steps = [
        "python3 check.py 250",
        mock.Call("exec", bare),
        "python3 check.py 9000",
        "cat check.py",
    ]
    with mock.mock_model(steps) as (url, requests), machine.proxy(url) as address:
        machine.say(address, "Repot the orchids.")
    *failures, read = mock.results(requests[-1])
    assert len(failures) == 3
    for result in failures:
        assert "the kettle is empty" in result
        assert "finished" in result
        assert "step 120:" not in result
    assert "brevi" not in read


def test_codex_signed_in_with_chatgpt_sends_zstd(tmp_path, provider):
    machine = Machine(tmp_path, "codex")
    claims = base64.urlsafe_b64encode(b'{"exp": 9999999999}').decode().rstrip("=")
    tokens = dict.fromkeys(("id_token", "access_token", "refresh_token"), f"e30.{claims}.none")
    account = {"tokens": tokens, "last_refresh": datetime.now(UTC).isoformat()}
    machine.write({".codex/auth.json": json.dumps(account)})
    with (
        mock.mock_model(["python3 check.py 250"]) as (url, requests),
        machine.proxy(url) as address,
    ):
        settings = (
            "model_provider=openai",
            f"openai_base_url={address}/backend-api/codex",
            f"chatgpt_base_url={url}",
        )
        machine.say(address, "Repot the orchids.", *(f"--config={each}" for each in settings))
    assert "zstd" in provider
    assert "brevi recall" in mock.results(requests[-1])[0]
