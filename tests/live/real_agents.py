"""How each agent is run once, offline, in a scratch home, against a model at a given address."""

from __future__ import annotations

import json
from typing import NamedTuple

_CLAUDE = "claude-opus-5-5"
"""pi's default for Anthropic. An agent chooses its tools and prompts by the model's name, so each
keeps its own default. pi, OpenCode and Copilot have none for a provider that the user adds."""


class Agent(NamedTuple):
    skills: str
    """Its folder of skills, from the home."""
    arguments: tuple[str, ...]
    """The prompt follows them."""
    resuming: tuple[str, ...]
    """Those to add for a later turn."""
    environment: dict[str, str]
    files: dict[str, str]
    before_prompt: tuple[str, ...] = ()


def agents(url: str) -> dict[str, Agent]:
    pi_provider = {"baseUrl": url, "api": "anthropic-messages", "apiKey": "none"}
    pi_models = {"providers": {"mock": pi_provider | {"models": [{"id": _CLAUDE}]}}}
    opencode_provider = {
        "npm": "@ai-sdk/anthropic",
        "options": {"baseURL": f"{url}/v1", "apiKey": "none"},
        "models": {_CLAUDE: {}},
    }
    opencode = {
        "provider": {"mock": opencode_provider},
        "model": f"mock/{_CLAUDE}",
        "share": "disabled",
    }
    locked = {"dependencies": {"@opencode-ai/plugin": "*"}}
    gemini = {
        "security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": False}},
        "privacy": {"usageStatisticsEnabled": False},
        "telemetry": {"enabled": False},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        # With nobody to ask, it offers only the tools that are allowed.
        "tools": {"useRipgrep": False, "allowed": ["run_shell_command", "mcp_brevi_*"]},
    }
    codex = f"""\
model_provider = "mock"
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features.plugins = false
features.apps = false

[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
wire_api = "responses"
"""
    return {
        "claude": Agent(
            ".claude/skills",
            ("--allowedTools=Bash,mcp__brevi", "--print"),
            ("--continue",),
            {
                "ANTHROPIC_BASE_URL": url,
                "ANTHROPIC_API_KEY": "none",
                "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
                # The mock answers at once, and the run would end before the server has started.
                "CLAUDE_CODE_MCP_STARTUP_WAIT_MS": "30000",
            },
            {},
        ),
        "pi": Agent(
            ".pi/agent/skills",
            ("--model", f"mock/{_CLAUDE}", "--print"),
            ("--continue",),
            {"PI_OFFLINE": "1", "PI_TELEMETRY": "0", "PI_SKIP_VERSION_CHECK": "1"},
            {".pi/agent/models.json": json.dumps(pi_models)},
        ),
        "opencode": Agent(
            ".config/opencode/skills",
            ("run",),
            ("--continue",),
            {
                f"OPENCODE_DISABLE_{name}": "1"
                for name in ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
            },
            {
                ".config/opencode/opencode.json": json.dumps(opencode),
                # Without these it asks npm for the plugins' types at every start.
                ".config/opencode/node_modules/.keep": "",
                ".config/opencode/package-lock.json": json.dumps({"packages": {"": locked}}),
            },
        ),
        "codex": Agent(
            ".agents/skills",
            ("exec", "--skip-git-repo-check"),
            ("resume", "--last"),
            {},
            {".codex/config.toml": codex},
        ),
        "copilot": Agent(
            ".copilot/skills",
            ("--allow-all-tools",),
            ("--continue",),
            {
                "COPILOT_OFFLINE": "true",
                "COPILOT_AUTO_UPDATE": "false",
                "COPILOT_PROVIDER_BASE_URL": url,
                "COPILOT_PROVIDER_TYPE": "anthropic",
                "COPILOT_PROVIDER_API_KEY": "none",
                "COPILOT_MODEL": "claude-sonnet-5.5",
            },
            {},
            ("--prompt",),
        ),
        "gemini": Agent(
            ".gemini/skills",
            # With nobody to ask, it would refuse a pipe or a redirection.
            ("--approval-mode=yolo",),
            ("--resume=latest",),
            {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "none"},
            {".gemini/settings.json": json.dumps(gemini)},
        ),
    }
