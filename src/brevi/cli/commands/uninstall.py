from __future__ import annotations

from functools import partial
from pathlib import Path

import click

from brevi.cli.answers import tell
from brevi.cli.install_options import in_words, installation_options


@click.command(short_help="Remove from a coding agent what `install` added.")
@installation_options
def uninstall(folder: Path, agent: str, project: bool, dry_run: bool, as_json: bool) -> None:
    """Remove what `brevi install` added to AGENT, and nothing else. AGENT is claude, codex,
    gemini, opencode, pi, cursor or copilot.

    \b
    Example:
      brevi uninstall claude --dry-run
    """
    from brevi.agents.installation import api

    installation = api.uninstall(agent, folder, project=project, dry_run=dry_run)
    unchanged = f"Nothing to remove from the {installation.scope}'s files."
    tell(installation, partial(in_words, unchanged=unchanged), as_json)
