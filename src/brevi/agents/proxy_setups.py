"""How to put the proxy behind each agent that needs it. `install` and `proxy` tell the user."""

from __future__ import annotations

from typing import Final, NamedTuple


class ProxySetup(NamedTuple):
    needed_to: str
    """What the agent's hooks cannot do. It completes "Only the proxy can ..."."""
    host: str
    start: str
    """The command that starts the agent."""
    caveat: str


PROXY_SETUPS: Final = {
    "claude": ProxySetup(
        "shorten the list of skills",
        "api.anthropic.com",
        "ANTHROPIC_BASE_URL=http://127.0.0.1:8484 claude",
        "With ANTHROPIC_BASE_URL set, Claude Code turns off Remote Control and does not fetch your"
        " organisation's policy.",
    ),
    "codex": ProxySetup(
        "shorten every command's output and shorten the list of skills",
        "api.openai.com",
        "codex -c model_provider=brevi -c model_providers.brevi.name=Brevi"
        " -c model_providers.brevi.base_url=http://127.0.0.1:8484/v1"
        " -c model_providers.brevi.env_key=OPENAI_API_KEY",
        "That upstream is for an API key. For Codex with a ChatGPT account, see docs/install.md.",
    ),
    "gemini": ProxySetup(
        "shorten the list of skills",
        "generativelanguage.googleapis.com",
        "GOOGLE_GEMINI_BASE_URL=http://127.0.0.1:8484 gemini",
        "GOOGLE_GEMINI_BASE_URL is for an API key. With a Google account or Vertex AI, Gemini CLI"
        " bypasses the proxy unless CODE_ASSIST_ENDPOINT or GOOGLE_VERTEX_BASE_URL names it: see"
        " docs/install.md.",
    ),
}
