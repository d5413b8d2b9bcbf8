"""Serves the tools through the MCP SDK. `serve_stdio` is here, and HTTP in `http_server.py`."""

from __future__ import annotations

import asyncio
import logging
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any, Final

import msgspec
from mcp import MCPError, types
from mcp.server import Server
from mcp.server.stdio import stdio_server

from brevi.agents.mcp.shutdown import serve_and_drain
from brevi.agents.mcp.tools import INSTRUCTIONS, REMEDIES, TOOLS, Project, Tool
from brevi.agents.mcp.truncation import truncated
from brevi.errors import BreviError, NotFoundError
from brevi.folders import can_be_project, require_project
from brevi.graph import render
from brevi.graph.api import LongLivedGraph
from brevi.graph.languages import is_manifest

_SIDE_THREADS: Final = 4


class Service:
    """Runs the tools. Graph tools queue on one thread, so the others never wait for a build."""

    def __init__(self, start: Path) -> None:
        self._graph = LongLivedGraph(start)
        self._project = Project(start.resolve(), self._graph)
        self._graph_thread = ThreadPoolExecutor(1, "graph")
        self._side_threads = ThreadPoolExecutor(_SIDE_THREADS, "side")
        self.server: Server[Any] = Server(
            "brevi",
            version=version("brevi"),
            instructions=INSTRUCTIONS,
            on_list_tools=self._list,
            on_call_tool=self._call,
        )

    def warm_up(self) -> None:
        """Start the first sync. If it fails, the first question meets the failure again."""
        if can_be_project(self._graph.root) and _has_marks(self._graph.root):
            # The first scan sets the watches, and the second confirms that it missed nothing.
            for _ in range(2):
                self._graph_thread.submit(self._graph.prepare)

    def close(self) -> None:
        """Wait for the calls in progress. A process that is about to exit can skip this."""
        for threads in (self._graph_thread, self._side_threads):
            threads.shutdown(cancel_futures=True)
        self._graph.close()

    async def _list(self, _context: object, _page: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_described(*each) for each in TOOLS.items()])

    async def _call(
        self, _context: object, call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        kind = TOOLS.get(call.name)
        if kind is None:
            message = f"no tool is named {call.name[:100]!a}; there are {', '.join(TOOLS)}"
            raise MCPError(types.INVALID_PARAMS, message)
        threads = self._graph_thread if kind.uses_graph else self._side_threads
        answer = threads.submit(self._answer, kind, call.arguments or {})
        return await asyncio.wrap_future(answer)

    def _prepare_afterwards(self) -> None:
        with suppress(RuntimeError):  # The server is closing.
            self._graph_thread.submit(self._graph.prepare)
            self._graph_thread.submit(self._prime)

    def _prime(self) -> None:
        """Each step goes to the back of the queue, so a question waits for one at most."""
        if self._graph.prime():
            with suppress(RuntimeError):
                self._graph_thread.submit(self._prime)

    def _answer(self, kind: type[Tool], arguments: dict[str, Any]) -> types.CallToolResult:
        is_error = True
        try:
            if kind.uses_graph:
                require_project(self._graph.root)
                self._prepare_afterwards()
            lines = list(_parsed(kind, arguments).answer(self._project))
            is_error = False
        except NotFoundError as error:
            lines = list(render.not_found(error, REMEDIES))
        except (BreviError, OSError) as error:
            lines = [str(error)]
        except Exception as error:
            logging.getLogger("brevi").exception("a tool failed")
            lines = [f"Brevi failed, through a fault of its own: {error!r}"]
        text = types.TextContent(type="text", text=truncated("\n".join(lines), kind.remedy))
        return types.CallToolResult(content=[text], is_error=is_error)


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
