"""A provider-neutral view of a request. Its parts point into the parsed JSON, and can edit it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Final, Literal, NamedTuple

from brevi.catalog.entries import Tool
from brevi.catalog.lossless_json import Object, compact

_MARKER: Final = "cache_control"


class Text(NamedTuple):
    holder: Object
    key: str

    def read(self) -> str:
        text: str = self.holder[self.key]
        return text

    def write(self, text: str) -> None:
        self.holder[self.key] = text


class Message(NamedTuple):
    role: Literal["system", "user", "model"]
    texts: list[Text]
    """System and user text only. The model's words and tool results are left out."""


class Call(NamedTuple):
    name: str
    arguments: object


class Result(NamedTuple):
    """A text that a tool returned."""

    call: Call | None
    """None if the call is not in this request, because the provider holds the earlier turns."""
    text: Text
    call_id: str


class Request(NamedTuple):
    messages: list[Message]
    """The system prompt comes first."""
    calls: list[Call]
    tools: Callable[[], list[Tool]]
    """Returns the tools that may be dropped: not built-in ones, nor those loaded on demand."""
    drop: Callable[[Collection[str]], bool]
    """Removes the named tools. It returns False instead if the provider would reject the result."""
    required: Collection[str] = ()
    """The names of tools that other parts of the request refer to."""
    session: object = None
    """The client's own name for the conversation."""
    is_continued: bool = False
    """Whether the provider stores the earlier turns, so that they are not in this request."""
    results: Sequence[Result] = ()
    may_be_signed: bool = False
    """Whether the reply may have thinking whose signature covers this request."""
    is_signed: bool = False
    """Whether an earlier reply in this request has."""


def objects(value: object) -> list[Object]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def member(holder: Object, key: str) -> Object:
    return value if isinstance(value := holder.get(key), dict) else {}


def string(holder: Object, key: str) -> str:
    return value if isinstance(value := holder.get(key), str) else ""


def texts(holder: Object, key: str) -> list[Text]:
    """Return the texts in a field that holds either a string or a list of parts."""
    if isinstance(holder.get(key), str):
        return [Text(holder, key)]
    return [
        Text(part, "text")
        for part in objects(holder.get(key))
        if part.get("type") in (None, "text", "input_text") and string(part, "text")
    ]


def paired(steps: Iterable[tuple[str, Call | list[Text]]]) -> list[Result]:
    """Pair each result with the latest earlier call that has its id. Some models reuse ids."""
    calls: dict[str, Call] = {}
    results = []
    for identifier, step in steps:
        if isinstance(step, Call):
            calls[identifier] = step
        else:
            results += [Result(calls.get(identifier), text, identifier) for text in step]
    return results


def read_messages(messages: list[Object]) -> Iterator[Message]:
    for message in messages:
        match message.get("role"):
            case "system" | "developer":
                yield Message("system", texts(message, "content"))
            case "user":
                yield Message("user", texts(message, "content"))
            case _:
                yield Message("model", [])


def expects_signature(body: Object) -> bool:
    """Whether a request is for Claude or asks for thinking. Vertex AI has the model in the URL."""
    is_claude = "claude" in string(body, "model").lower() or "anthropic_version" in body
    return is_claude or "thinking" in body


def signature(message: Object) -> str:
    """Return a reply's last signed thinking, in Anthropic's form, LiteLLM's or OpenRouter's."""
    signed = [
        mark + string(block, "thinking")
        for key in ("content", "thinking_blocks", "reasoning_details")
        for block in objects(message.get(key))
        if string(block, "type").startswith(("thinking", "redacted_thinking", "reasoning."))
        if (mark := string(block, "signature") or string(block, "data"))
    ]
    return signed[-1] if signed else ""


def tool(definition: Object, schema: object) -> Tool:
    return Tool(
        string(definition, "name"), string(definition, "description"), compact(schema or {})
    )


def names_in(choice: object) -> Iterator[str]:
    """Yield the tool names in `tool_choice`. Every form has them under a `name` key."""
    if isinstance(choice, dict):
        yield string(choice, "name")
        choice = list(choice.values())
    for item in choice if isinstance(choice, list) else ():
        yield from names_in(item)


def drop_tools(body: Object, is_dropped: Callable[[Object], bool], *, must_call: bool) -> bool:
    """Remove tools from a request whose format has one flat list, `tools`."""
    listed = body["tools"]
    kept = [item for item in listed if not (isinstance(item, dict) and is_dropped(item))]
    loaded = [item for item in objects(kept) if not item.get("defer_loading")]
    if loaded:
        _move_marker(objects(listed), loaded)
        body["tools"] = kept
    elif kept or must_call:
        return False
    else:
        for key in ("tools", "tool_choice", "parallel_tool_calls"):
            body.pop(key, None)
    return True


def _move_marker(listed: Sequence[Object], loaded: Sequence[Object]) -> None:
    """If the last cache marker was on a dropped tool, move it to the last tool that is kept.

    Earlier markers do not move, because markers must stay ordered by their lifetimes.
    """
    marked = [item for item in listed if item.get(_MARKER)]
    if marked and not loaded[-1].get(_MARKER) and all(item is not marked[-1] for item in loaded):
        loaded[-1][_MARKER] = marked[-1][_MARKER]
