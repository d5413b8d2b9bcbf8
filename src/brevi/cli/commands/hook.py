from __future__ import annotations

from pathlib import Path

import click

from brevi.agents.hooks.events import AGENTS
from brevi.cli.hook_io import answer_standard_input


@click.command(short_help="Answer an agent's hook. `install` sets it up.")
@click.argument("agent", metavar="AGENT", type=click.Choice(AGENTS))
@click.pass_obj
def hook(folder: Path, agent: str) -> None:
    """Answer the event on standard input, in the JSON of AGENT: claude, codex, gemini, opencode,
    pi, cursor or copilot. After a command it gives the output shortened, and on a prompt the
    relevant skills. With nothing to change, or on a fault, it prints nothing and exits with 0.

    \b
    Example:
      echo '{"hook_event_name": "UserPromptSubmit", "prompt": "fill in a PDF"}' | brevi hook claude
    """
    answer_standard_input(folder, agent)
