"""Parses OpenAI's Chat Completions requests, which Mistral and many others also accept."""

from __future__ import annotations

from collections.abc import Iterator

from brevi.catalog.lossless_json import Object
from brevi.catalog.providers.request import (
    Call,
    Request,
    Text,
    drop_tools,
    expects_signature,
    member,
    names_in,
    objects,
    paired,
    read_messages,
    signature,
    string,
    texts,
    tool,
)


def read(body: Object) -> Request | None:
    if not (messages := objects(body.get("messages"))):
        return None
    calls = [_call(call) for message in messages for call in objects(message.get("tool_calls"))]
    tools = [_inside(item) for item in objects(body.get("tools")) if _name(item)]
    choice = body.get("tool_choice")
    # Gateways serve Claude in this format, and a plain Messages request is read as it too.
    may_be_signed = expects_signature(body)
    return Request(
        list(read_messages(messages)),
        calls,
        lambda: [tool(item, item.get("parameters")) for item in tools],
        lambda names: drop_tools(
            body, lambda item: _name(item) in names, must_call=choice not in (None, "auto", "none")
        ),
        required=set(names_in(choice)),
        session=body.get("prompt_cache_key") or member(body, "metadata").get("user_id"),
        results=paired(_steps(messages)),
        may_be_signed=may_be_signed,
        is_signed=may_be_signed and any(map(signature, messages)),
    )


def _call(item: Object) -> Call:
    call = _inside(item)
    return Call(string(call, "name"), call.get("arguments") or call.get("input"))


def _steps(messages: list[Object]) -> Iterator[tuple[str, Call | list[Text]]]:
    for message in messages:
        for call in objects(message.get("tool_calls")):
            yield string(call, "id"), _call(call)
        if message.get("role") == "tool":
            yield string(message, "tool_call_id"), texts(message, "content")


def _inside(item: Object) -> Object:
    """Return the wrapped object. `type` is not checked, because Mistral lets it be omitted."""
    return member(item, "function") or member(item, "custom")


def _name(item: Object) -> str:
    return "" if item.get("defer_loading") else string(_inside(item), "name")
