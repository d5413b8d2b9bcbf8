"""Finishes pending requests after standard input closes. The SDK alone would drop them."""

from __future__ import annotations

from typing import Any, Final

import anyio
from mcp import types
from mcp.server import Server
from mcp.shared.message import SessionMessage

GRACE_SECONDS: Final = 10.0
"""How long the server waits for pending answers after its input closes."""


async def serve_and_drain(server: Server[Any], reading: Any, writing: Any) -> None:
    """Run the server, and delay the end of its input until every request has been answered."""
    to_server, requests = anyio.create_memory_object_stream[SessionMessage | Exception]()
    replies, from_server = anyio.create_memory_object_stream[SessionMessage]()
    unanswered: set[str] = set()
    answered = anyio.Condition()

    async def relay_requests() -> None:
        async with to_server, reading:
            async for item in reading:
                match getattr(item, "message", None):
                    case types.JSONRPCRequest(id=asked):
                        unanswered.add(str(asked))
                    case types.JSONRPCNotification(method="notifications/cancelled", params=given):
                        unanswered.discard(str((given or {}).get("requestId")))
                await to_server.send(item)
            with anyio.move_on_after(GRACE_SECONDS):
                async with answered:
                    while unanswered:
                        await answered.wait()

    async def relay_replies() -> None:
        async with from_server, writing:
            async for item in from_server:
                await writing.send(item)
                if isinstance(item.message, types.JSONRPCResponse | types.JSONRPCError):
                    async with answered:
                        unanswered.discard(str(item.message.id))
                        answered.notify()

    async with anyio.create_task_group() as relays:
        relays.start_soon(relay_requests)
        relays.start_soon(relay_replies)
        await server.run(requests, replies, server.create_initialization_options())
