"""Finds out which folder the agent is in as it makes a call."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Any, Final
from urllib.parse import urlsplit
from urllib.request import url2pathname

from mcp import MCPError, types
from mcp.server import ServerRequestContext
from mcp.shared.message import ServerMessageMetadata

from brevi.agents.hooks.sessions import delete_note, folder_key, read_note

_ROOTS_SECONDS: Final = 5.0
_NO_BACK_CHANNEL_SINCE: Final = "2026-07-28"
"""From this version of MCP, a server asks its client by answering a call with a question."""


class RootsNeededError(Exception):
    """The call must be answered with `result`. The client then repeats it, with its roots."""

    result: Final = types.InputRequiredResult(input_requests={"roots": types.ListRootsRequest()})


def from_hook(context: ServerRequestContext[Any]) -> Path | None:
    """Return the folder that Claude Code's hook noted. Unlike a root, it follows a subagent."""
    call = (context.meta or {}).get("claudecode/toolUseId")
    if not (isinstance(call, str) and (folder := read_note(folder_key(call)))):
        return None
    delete_note(folder_key(call))
    return Path(folder)


async def roots(
    context: ServerRequestContext[Any], call: types.CallToolRequestParams
) -> list[Path]:
    """Return the client's roots, or none if it does not tell them."""
    session, answer = context.session, (call.input_responses or {}).get("roots")
    if session.client_capabilities is None or session.client_capabilities.roots is None:
        return []
    if context.protocol_version < _NO_BACK_CHANNEL_SINCE:
        with suppress(MCPError, ValueError):
            related = ServerMessageMetadata(related_request_id=context.request_id)
            question = types.ListRootsRequest()
            answer = await session.send_request(
                question, types.ListRootsResult, _ROOTS_SECONDS, related
            )
    elif call.input_responses is None:
        raise RootsNeededError
    listed = answer.roots if isinstance(answer, types.ListRootsResult) else []
    return [Path(url2pathname(urlsplit(str(root.uri)).path)) for root in listed]
