"""Codex behind the proxy alone, with no hook."""

import base64
import json
from datetime import UTC, datetime

from live.home import Home, write
from live.mock_model import Call, results
from live.real_agents import agents


def test_what_codexs_default_model_prints_is_shortened(tmp_path_factory):
    # This prints no exit status, so the output is an answer, and is summarised only if it is long.
    bare = 'const r = await tools.exec_command({cmd: "python3 check.py 1200 3"}); text(r.output)'
    steps = ["python3 check.py 251 3", Call("exec", bare), "cat check.py"]
    home = Home("codex", tmp_path_factory)
    with home.conversation(steps, has_proxy=True, is_installed=False) as turn:
        *failures, read = results(turn())
    assert len(failures) == 2
    for result in failures:
        assert "the kettle is empty" in result
        assert "finished" in result
        assert "step 120:" not in result
    assert "brevi" not in read


def test_codex_signed_in_with_chatgpt_sends_zstd(tmp_path_factory):
    home = Home("codex", tmp_path_factory)
    claims = base64.urlsafe_b64encode(b'{"exp": 9999999999}').decode().rstrip("=")
    tokens = dict.fromkeys(("id_token", "access_token", "refresh_token"), f"e30.{claims}.none")
    account = {"tokens": tokens, "last_refresh": datetime.now(UTC).isoformat()}
    write(home.folder, {".codex/auth.json": json.dumps(account)})
    with home.conversation(["python3 check.py 250 3"], has_proxy=True, is_installed=False) as turn:
        settings = (
            "model_provider=openai",
            f"openai_base_url={home.url}/backend-api/codex",
            f"chatgpt_base_url={home.url}",
        )
        request = turn(*agents("")["codex"].arguments, *(f"--config={each}" for each in settings))
    assert "zstd" in home.noticed
    assert "brevi recall" in results(request)[0]
