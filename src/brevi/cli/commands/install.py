from __future__ import annotations

from functools import partial
from pathlib import Path

import click

from brevi.cli.answers import tell
from brevi.cli.install_options import in_words, installation_options


@click.command(short_help="Register the MCP server and the hooks in a coding agent.")
@installation_options
def install(folder: Path, agent: str, project: bool, dry_run: bool, as_json: bool) -> None:
    """Register Brevi's MCP server and hooks in AGENT: claude, codex, gemini, opencode, pi,
    cursor or copilot. Every other setting and comment stays, and no permission is granted.

    \b
    Example:
      brevi install claude --dry-run
    """
    from brevi.agents.installation import api

    installation = api.install(agent, folder, project=project, dry_run=dry_run)
    tell(installation, partial(in_words, unchanged="Already installed, and up to date."), as_json)
