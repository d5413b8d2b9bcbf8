"""Parses Anthropic's Messages requests."""

from __future__ import annotations

from collections.abc import Iterator

from brevi.catalog.lossless_json import Object
from brevi.catalog.providers.request import (
    Call,
    Message,
    Request,
    Text,
    drop_tools,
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
    """Return None also if the request is valid Chat Completions, where it means the same."""
    messages, tools = objects(body.get("messages")), objects(body.get("tools"))
    blocks = [block for message in messages for block in objects(message.get("content"))]
    uses = [block for block in blocks if block.get("type") == "tool_use"]
    if not messages or not ("system" in body or uses or any("name" in item for item in tools)):
        return None
    references = _references([*blocks, *(item for item in tools if not _name(item))])
    return Request(
        [Message("system", texts(body, "system")), *read_messages(messages)],
        list(map(_call, uses)),
        lambda: [tool(item, item.get("input_schema")) for item in tools if _name(item)],
        lambda names: drop_tools(
            body,
            lambda item: _name(item) in names,
            must_call=member(body, "tool_choice").get("type") in ("any", "tool"),
        ),
        required={*names_in(body.get("tool_choice")), *references},
        session=member(body, "metadata").get("user_id"),
        results=paired(map(_step, blocks)),
        may_be_signed=True,
        is_signed=any(map(signature, messages)),
    )


def _call(use: Object) -> Call:
    return Call(string(use, "name"), use.get("input"))


def _step(block: Object) -> tuple[str, Call | list[Text]]:
    if block.get("type") == "tool_use":
        return string(block, "id"), _call(block)
    return string(block, "tool_use_id"), texts(block, "content")


def _name(item: Object) -> str:
    is_plain = item.get("type") in (None, "custom") and not item.get("defer_loading")
    return string(item, "name") if is_plain else ""


def _references(value: object) -> Iterator[str]:
    """Yield the names in `tool_reference` blocks.

    They occur in the results of a tool search, in changes to the tools, and in built-in tools.
    """
    if isinstance(value, dict):
        if value.get("type") == "tool_reference":
            yield string(value, "tool_name") or string(value, "name")
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from _references(item)
