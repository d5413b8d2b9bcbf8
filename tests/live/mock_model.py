"""A model server on loopback that has an agent take given steps, and keeps what it is sent.

A step is a command line, a `Call` of any tool, or a function from the results so far to either.
As Claude, the model signs its thinking, and refuses a request in which a signature is broken.
"""

from __future__ import annotations

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from brevi.agents.proxy import zstd
from signatures import REFUSAL, broken_signatures, thinking

SHELLS = {
    "Bash": "command",
    "bash": "command",
    "exec_command": "cmd",
    "shell_command": "command",
    "run_shell_command": "command",
}
"""Each agent's shell tool, and the argument that takes the command."""

SCRIPT = "exec"
"""Codex's models have this tool instead. It takes JavaScript, which calls the other tools."""


class Call(NamedTuple):
    name: str
    """The tool's name as the agent offers it, or `brevi.TOOL` for one of Brevi's."""
    arguments: dict | str
    """A string for a tool that takes free-form text."""


def objects(value):
    """Yield every JSON object inside a value."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    for inner in value if isinstance(value, list) else ():
        yield from objects(inner)


def text_of(value) -> str:
    if isinstance(value, dict):
        value = list(value.values())
    return "\n".join(map(text_of, value)) if isinstance(value, list) else str(value)


def tools(request) -> list[str]:
    """A tool in a namespace, as Codex sends those of MCP, is named after both."""
    names = []
    added = [i for i in objects(request.get("input")) if i.get("type") == "additional_tools"]
    for tool in objects([request.get("tools"), added]):
        if isinstance(name := tool.get("name"), str):
            names += [name, *(f"{name}.{inner['name']}" for inner in tool.get("tools", ()))]
    return names


def results(request) -> list[str]:
    """Return the text of each tool's result, as the model reads it."""
    found = []
    for part in objects([request.get(key) for key in ("messages", "input", "contents")]):
        if part.get("type") in ("tool_result", "function_call_output", "custom_tool_call_output"):
            result = part.get("content") or part.get("output") or ""
            blocks = [{"text": result}] if isinstance(result, str) else result
            found.append("\n".join(block.get("text", "") for block in blocks))
        elif "functionResponse" in part:
            found.append(text_of(part["functionResponse"]["response"]))
    return found


def _call(step, offered: list[str]) -> Call:
    """Return the step as a call of a tool that the agent has offered."""
    shell = next((name for name in offered if name in SHELLS), "exec_command")
    name, arguments = Call(shell, {SHELLS[shell]: step}) if isinstance(step, str) else step
    if name.startswith("brevi."):
        tool = name.removeprefix("brevi.")
        spellings = filter(re.compile(rf"brevi[-_.]+{tool}$").search, offered)
        name = next(spellings, f"mcp__brevi__{tool}")
    if SCRIPT in offered and name not in offered:
        return Call(SCRIPT, f"text(await tools.{name}({json.dumps(arguments)}));")
    return Call(name, arguments)


def _anthropic(call, number, request):
    block = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": "Done."}
    if call:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": call.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
    usage = {"input_tokens": 1, "output_tokens": 1}
    # Claude Code keeps thinking only for the model that wrote it.
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant"}
    message |= {"model": request["model"], "content": [], "usage": usage}
    thought = thinking(request)
    unwritten = thought | {"thinking": "", "signature": ""}
    written = [{"type": f"{key}_delta", key: thought[key]} for key in ("thinking", "signature")]
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    return [
        {"type": "message_start", "message": message},
        *_streamed(0, unwritten, written),
        *_streamed(1, block, [delta]),
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def _streamed(index, block, deltas):
    return [
        {"type": "content_block_start", "index": index, "content_block": block},
        *({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas),
        {"type": "content_block_stop", "index": index},
    ]


def _responses(call, number, _):
    content = [{"type": "output_text", "text": "Done."}]
    item = {"type": "message", "role": "assistant", "content": content}
    if call:
        item = {"type": "function_call", "call_id": f"call_{number}", "name": call.name}
        if isinstance(call.arguments, str):
            item |= {"type": "custom_tool_call", "input": call.arguments}
        else:
            item["arguments"] = json.dumps(call.arguments)
    return [
        {"type": "response.created", "response": {"id": f"resp_{number}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{number}"}},
    ]


def _gemini(call, *_):
    part = (
        {"functionCall": {"name": call.name, "args": call.arguments}} if call else {"text": "Done."}
    )
    return [
        {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
    ]


_FORMATS = {"/messages": _anthropic, "/responses": _responses, ":streamGenerateContent": _gemini}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.headers["Content-Encoding"] == "zstd":
            self.server.noticed.append("zstd")
            body = zstd.decompress(body)
        request = json.loads(body)
        path = self.path.partition("?")[0]
        write = next((write for end, write in _FORMATS.items() if path.endswith(end)), None)
        if write is None:
            self.send_error(404)
            return
        call = None
        # An agent also asks for titles and the like, with no tools.
        if {SCRIPT, *SHELLS}.intersection(offered := tools(request)):
            if write is _anthropic and (broken := broken_signatures(request)):
                self._refuse(f"messages.{broken[0]}.content.0: {REFUSAL}")
                return
            self.server.requests.append(request)
            for step in self.server.steps[len(so_far := results(request)) :][:1]:
                call = _call(step(so_far) if callable(step) else step, offered)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in write(call, len(self.server.requests), request):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def _refuse(self, message):
        self.server.noticed.append("broken signature")
        self.send_response(400)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        error = {"type": "invalid_request_error", "message": message}
        self.wfile.write(json.dumps({"type": "error", "error": error}).encode())

    def log_message(self, *_):
        pass


@contextmanager
def mock_model(steps, noticed):
    """Yield its address and a list that gathers the requests. What is unusual goes in `noticed`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.steps, server.requests, server.noticed = steps, [], noticed
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", server.requests
        finally:
            server.shutdown()
