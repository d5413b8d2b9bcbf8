"""Anthropic's rule for signed thinking, for mock models."""

import hashlib
import json

REFUSAL = "Invalid `signature` in `thinking` block. The block is bound to a different conversation."


def thinking(request, end=None) -> dict:
    """Return a block bound to the system prompt, the tools and the messages before `end`."""
    # Claude Code's line for billing changes with each request, and is no part of the prompt.
    system = [b for b in _blocks(request.get("system", [])) if "x-anthropic-billing" not in str(b)]
    tools = [tool for tool in request.get("tools", []) if not tool.get("defer_loading")]
    messages = [(m["role"], _blocks(m["content"])) for m in request["messages"][:end]]
    prefix = json.dumps([system, _blocks(tools), messages], sort_keys=True)
    signature = hashlib.sha256(prefix.encode()).hexdigest()
    return {"type": "thinking", "thinking": "Hm.", "signature": signature}


def broken_signatures(request) -> list[int]:
    """Return the indexes of the messages whose thinking the provider would refuse."""
    return [
        index
        for index, message in enumerate(request["messages"])
        for block in message["content"]
        if isinstance(block, dict) and block["type"] == "thinking"
        if block["signature"] != thinking(request, index)["signature"]
    ]


def _blocks(content) -> list[dict]:
    """A client may move cache markers, drop old thinking, and send a lone text as a string."""
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
    return [
        {key: value for key, value in block.items() if key != "cache_control"}
        for block in blocks
        if block.get("type") != "thinking"
    ]
