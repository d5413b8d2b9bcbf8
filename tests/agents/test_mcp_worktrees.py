"""The MCP tools follow the agent into other checkouts of its repository, and into no other."""

import asyncio
import re
import shutil
from contextlib import closing

import pytest
from mcp import Client, types

import brevi
from brevi.agents.mcp.server import Service
from hook_events import LOG, hook
from support import SHOP, Project

pytestmark = [
    pytest.mark.skipif(not shutil.which("git"), reason="needs git"),
    pytest.mark.filterwarnings("ignore:.*roots.*deprecated"),
]
TEA = {"tea.py": "def kettle(): pass\n"}


@pytest.fixture
def side(project):
    """A worktree inside the project, as Claude Code makes them, with a function of its own."""
    project.write(SHOP).commit()
    project.git("worktree", "add", "-q", "--detach", ".claude/worktrees/a b")
    return Project(project.root / ".claude/worktrees/a b").write(TEA)


def session(project, steps, mode="auto"):
    """Run `steps`, which is given a function that calls a tool from a folder."""
    folders = []

    async def roots(_context):
        return types.ListRootsResult(roots=[types.Root(uri=each.as_uri()) for each in folders])

    async def run(server):
        async with Client(server, mode=mode, list_roots_callback=roots) as client:

            async def call(folder, tool="search", meta=None, **arguments):
                folders[:] = [folder]
                result = await client.call_tool(tool, arguments or {"text": "kettle"}, meta=meta)
                return result.content[0].text

            await steps(call)

    with closing(Service(project.root)) as service:
        asyncio.run(run(service.server))


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_clients_root_is_followed_only_within_the_repository(project, side, tmp_path, mode):
    stranger = Project(tmp_path / "stranger").write(TEA)
    (stranger.root / ".git").write_bytes((side.root / ".git").read_bytes())
    label = f"[brevi: from the checkout at {side.root}]\n"

    async def steps(call):
        assert (await call(side.root / "shop")).startswith(f"{label}tea.py:1")
        assert (await call(side.root, "show", symbol="nothing")).startswith(label)
        assert (await call(side.root, "ignore_generate", extra=[])).startswith(f"# {label}")
        for folder in (project.root, stranger.root, tmp_path):
            assert await call(folder) == "No symbol matches."

    session(project, steps, mode)


def test_the_hooks_folder_outranks_the_root_for_that_call_alone(project, side):
    event = {"hook_event_name": "PreToolUse", "tool_name": "mcp__brevi__search"}
    assert hook(project, "claude", event | {"tool_use_id": "t1", "cwd": str(side.root)}) is None

    async def steps(call):
        assert "tea.py" not in await call(project.root, meta={"claudecode/toolUseId": "t2"})
        assert "tea.py" in await call(project.root, meta={"claudecode/toolUseId": "t1"})

    session(project, steps)


def test_a_worktree_that_is_made_again_or_replaced_is_seen_afresh(project, side):
    async def steps(call):
        assert "tea.py" in await call(side.root)
        project.git("worktree", "remove", "--force", str(side.root))
        project.git("worktree", "add", "-q", "--detach", str(side.root))
        side.write({"pot.py": TEA["tea.py"]})
        assert re.findall(r"\w+\.py", await call(side.root)) == ["pot.py"]
        (side.root / ".git").unlink()
        side.git("init", "-q")
        assert await call(side.root) == "No symbol matches."

    session(project, steps)


def test_recall_finds_the_output_of_any_checkout(project, side):
    ids = [brevi.trim(f"{each.root}\n{LOG}", project=each.root).id for each in (project, side)]

    async def steps(call):
        assert await call(project.root, "recall", id=ids[1], lines="1") == f"{side.root}\n"
        assert (await call(side.root, "recall", id=ids[0], lines="1")).endswith(f"{project.root}\n")

    session(project, steps)


def test_a_server_that_was_pointed_at_another_checkout_stays_there(project, side, monkeypatch):
    monkeypatch.chdir(project.root)

    async def steps(call):
        assert (await call(project.root)).startswith("tea.py:1")

    session(side, steps)
