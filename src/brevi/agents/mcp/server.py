"""Serves the tools through the MCP SDK. `serve_stdio` is here, and HTTP in `http_server.py`."""

from __future__ import annotations

import asyncio
import logging
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.metadata import version
from itertools import count
from pathlib import Path
from threading import Event
from typing import Any, Final

import msgspec
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from brevi.agents.mcp import client_folder, worktrees
from brevi.agents.mcp.checkout import Checkout
from brevi.agents.mcp.shutdown import serve_and_drain
from brevi.agents.mcp.tools import INSTRUCTIONS, REMEDIES, TOOLS, Tool
from brevi.agents.mcp.truncation import truncated
from brevi.errors import BreviError, NotFoundError
from brevi.folders import can_be_project
from brevi.graph import render
from brevi.graph.languages import is_manifest

_SIDE_THREADS: Final = 4
_MOST_WORKTREES: Final = 4
"""How many checkouts besides the first keep their graph in memory."""
_PROGRESS_SECONDS: Final = 0.5


class Service:
    """Runs the tools in the checkout that the agent is in.

    Graph tools queue on that checkout's thread, so the other tools never wait for a build.
    """

    def __init__(self, start: Path) -> None:
        self._first = Checkout(start)
        self._worktrees: dict[Path, Checkout] = {}
        """By their top folder, the least recently used first."""
        tops = worktrees.checkouts(self._first.project.start)
        self._is_pinned = worktrees.holder(Path(), tops) in tops[1:]
        """Whether the user has pointed the server at another checkout than the agent's."""
        self._side_threads = ThreadPoolExecutor(_SIDE_THREADS, "side")
        self.server: Server[Any] = Server(
            "brevi",
            version=version("brevi"),
            instructions=INSTRUCTIONS,
            on_list_tools=self._list,
            on_call_tool=self._call,
        )

    def warm_up(self) -> None:
        root = self._first.project.graph.root
        if can_be_project(root) and _has_marks(root):
            self._first.warm_up()

    def close(self) -> None:
        """Wait for the calls in progress. A process that is about to exit can skip this."""
        self._side_threads.shutdown(cancel_futures=True)
        for checkout in (self._first, *self._worktrees.values()):
            checkout.close(wait=True)

    async def _list(self, _context: object, _page: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_described(*each) for each in TOOLS.items()])

    async def _call(
        self, context: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        kind = TOOLS.get(call.name)
        if kind is None:
            message = f"no tool is named {call.name[:100]!a}; there are {', '.join(TOOLS)}"
            raise MCPError(types.INVALID_PARAMS, message)
        lines, is_error = [], True
        try:
            checkout = await self._checkout(context, call)
            if checkout is not self._first:
                root = checkout.project.graph.root
                lines.append(f"{kind.comment}[brevi: from the checkout at {root}]")
            lines += await self._answer(_parsed(kind, call.arguments or {}), checkout, context)
            is_error = False
        except client_folder.RootsNeededError as needed:
            return needed.result
        except NotFoundError as error:
            lines += render.not_found(error, REMEDIES)
        except (BreviError, OSError) as error:
            lines.append(str(error))
        except Exception as error:
            logging.getLogger("brevi").exception("a tool failed")
            lines.append(f"Brevi failed, through a fault of its own: {error!r}")
        text = types.TextContent(type="text", text=truncated("\n".join(lines), kind.remedy))
        return types.CallToolResult(content=[text], is_error=is_error)

    async def _checkout(
        self, context: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> Checkout:
        """Return the checkout that the agent is in, or the first if it is in none of them."""
        start, folder = self._first.project.start, client_folder.from_hook(context)
        if self._is_pinned or len(tops := worktrees.checkouts(start)) < 2:
            return self._first
        folders = [folder] if folder else await client_folder.roots(context, call)
        open_tops = [top for each in folders if (top := worktrees.holder(each, tops))]
        if not open_tops or tops[0] in open_tops:
            return self._first
        top = open_tops[0]
        if not (checkout := self._worktrees.pop(top, None)):
            same = top / start.relative_to(tops[0])
            checkout = Checkout(same if same in worktrees.counterparts(start) else top)
        self._worktrees[top] = checkout
        if len(self._worktrees) > _MOST_WORKTREES:
            self._worktrees.pop(next(iter(self._worktrees))).close(wait=False)
        return checkout

    async def _answer(
        self, tool: Tool, checkout: Checkout, context: ServerRequestContext[Any]
    ) -> list[str]:
        def work() -> list[str]:
            return list(tool.answer(checkout.project))

        if not tool.uses_graph:
            return await asyncio.wrap_future(self._side_threads.submit(work))
        cancelled = Event()
        answer = asyncio.wrap_future(checkout.ask(work, cancelled))
        try:
            # MCP wants a number that always grows, and a build's stages each count from 0.
            for report in count(1):
                if progress := checkout.progress:
                    await context.session.report_progress(report, message=f"Indexing: {progress}")
                await asyncio.wait([answer], timeout=_PROGRESS_SECONDS)
                if answer.done():
                    break
            return answer.result()
        finally:
            answer.cancel()
            cancelled.set()


def serve_stdio(service: Service) -> None:
    """Return when standard input closes, perhaps with a thread still in the middle of a build."""

    async def serve() -> None:
        async with stdio_server() as (reading, writing):
            # Only now are the standard streams out of every child's reach.
            service.warm_up()
            await serve_and_drain(service.server, reading, writing)

    try:
        asyncio.run(serve())
    except* BrokenPipeError:
        pass


def _parsed(kind: type[Tool], arguments: dict[str, Any]) -> Tool:
    """Parse arguments leniently: models send null for an omitted one, and numbers in quotes."""
    defaults = {field.name: field.default for field in msgspec.structs.fields(kind)}
    given = {
        name: _as_meant(value, defaults.get(name))
        for name, value in arguments.items()
        if value is not None
    }
    try:
        return msgspec.convert(given, kind, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise BreviError(f"{error}. The arguments: {', '.join(kind.__struct_fields__)}.") from None


def _as_meant(value: object, default: object) -> object:
    """Models also send `lines` as a number, and a list as a JSON string or as its only item."""
    if isinstance(default, str) and type(value) is int:
        return str(value)
    if isinstance(default, tuple) and isinstance(value, str):
        with suppress(msgspec.DecodeError, UnicodeError):
            return msgspec.json.decode(value, type=list[str])
        return [value] if value else []
    return value


def _described(name: str, kind: type[Tool]) -> types.Tool:
    (schema,) = msgspec.json.schema_components([kind])[1].values()
    for argument in schema["properties"].values():
        # These constraints are still checked, but are not worth their tokens in the schema.
        for detail in (argument, argument.get("items", {})):
            for bound in ("minimum", "minLength", "maxLength"):
                detail.pop(bound, None)
        if not argument.get("default"):
            argument.pop("default", None)
    return types.Tool(
        name=name,
        description=" ".join(schema["description"].split()),
        input_schema={
            key: schema[key] for key in ("type", "properties", "required") if schema[key]
        },
        annotations=types.ToolAnnotations(read_only_hint=True, open_world_hint=False),
    )


def _has_marks(root: Path) -> bool:
    names = os.listdir(root)
    return any(name in (".git", ".brevi", "brevi.toml") or is_manifest(name) for name in names)
