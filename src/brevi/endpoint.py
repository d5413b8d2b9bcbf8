"""A client for the OpenAI-compatible endpoint that the user has named.

No other module opens a connection. Every command imports this one for `Endpoint`, so the
network's modules are imported only when a question is asked.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Final, NamedTuple

from brevi.errors import BreviError

if TYPE_CHECKING:
    import ssl

LARGEST_REPLY: Final = 4 << 20

_PATH: Final = "/chat/completions"
_LOOPBACK: Final = ("localhost", "127.0.0.1", "::1")
_LONGEST_QUOTE: Final = 200


class EndpointError(BreviError):
    """The endpoint gave no usable answer. The message never contains the key."""


class Endpoint(NamedTuple):
    url: str
    """The server alone, its base (`…/v1`), or the whole path (`…/v1/chat/completions`)."""
    model: str
    key: str = ""
    timeout: float = 60.0
    """Seconds for one question, from looking up the host to the reply's last byte."""

    def __repr__(self) -> str:
        return f"Endpoint({self.server!r}, {self.model!r}, timeout={self.timeout})"

    @property
    def server(self) -> str:
        """The host and port, which are safe to print. The rest of a URL may hold a secret."""
        authority = self.url.split("://", 1)[-1].partition("/")[0].partition("?")[0]
        return authority.rpartition("@")[2]


class Answer(NamedTuple):
    text: str
    input_tokens: int | None
    """The provider's own count, if it gave one."""
    output_tokens: int | None
    is_cut_short: bool


def ask(
    endpoint: Endpoint,
    instructions: str,
    question: str,
    *,
    max_tokens: int,
    schema: Mapping[str, object] | None = None,
) -> Answer:
    """Return the model's answer at temperature 0, or raise `EndpointError`.

    With `schema`, the server is asked to allow only JSON that follows it.
    """
    import json
    from concurrent.futures import Future
    from threading import Thread

    # A byte that was not UTF-8 is a lone surrogate here, which strict servers refuse.
    question = question.encode(errors="replace").decode()
    body = {
        "model": endpoint.model,
        "messages": [
            {"role": "system", "content": instructions},
            {"role": "user", "content": question},
        ],
        "temperature": 0,
        "max_tokens": max_tokens,
        "stream": False,
    }
    if schema is not None:
        named = {"name": "answer", "strict": True, "schema": schema}
        body["response_format"] = {"type": "json_schema", "json_schema": named}
    reply: Future[bytes] = Future()

    def post() -> None:
        try:
            reply.set_result(_post(endpoint, json.dumps(body).encode()))
        except Exception as error:
            reply.set_exception(error)

    # A socket's own time-out starts again with each byte, and does not cover the host's look-up.
    Thread(target=post, daemon=True).start()
    try:
        return _answer(reply.result(endpoint.timeout))
    except TimeoutError:
        cause = f"no answer within {endpoint.timeout:g} s"
    except EndpointError as error:
        cause = str(error)
    if key := endpoint.key.strip():
        cause = cause.replace(key, "…")
    raise EndpointError(f"{endpoint.server}: {' '.join(cause.split())[:_LONGEST_QUOTE]}")


def tls_context() -> ssl.SSLContext:
    """Trust the system's certificates, which Python does not read from macOS's Keychain."""
    import ssl

    import truststore

    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    # This adds those that SSL_CERT_FILE and SSL_CERT_DIR name.
    context.set_default_verify_paths()
    return context


def _post(endpoint: Endpoint, body: bytes) -> bytes:
    import time
    from http.client import HTTPException
    from urllib import request
    from urllib.error import URLError

    deadline = time.monotonic() + endpoint.timeout
    url, host = _address(endpoint.url)
    headers = {"Content-Type": "application/json", "User-Agent": "brevi"}
    if key := endpoint.key.strip():
        if not (key.isascii() and key.isprintable()):
            raise EndpointError("the key has a character that a header cannot hold")
        headers["Authorization"] = f"Bearer {key}"
    # There is no redirect handler, so the key and the question go only to the named server.
    opener = request.OpenerDirector()
    opener.add_handler(request.HTTPHandler())
    opener.add_handler(request.HTTPSHandler(context=tls_context()))
    if host not in _LOOPBACK:
        opener.add_handler(request.ProxyHandler())
        opener.add_handler(request.UnknownHandler())
    data = bytearray()
    try:
        with opener.open(request.Request(url, body, headers), timeout=endpoint.timeout) as reply:
            while part := reply.read1(1 << 16):
                data += part
                if len(data) > LARGEST_REPLY:
                    raise EndpointError(f"the reply has more than {LARGEST_REPLY:,} bytes")
                if time.monotonic() > deadline:
                    raise TimeoutError
    except (OSError, HTTPException, ValueError) as error:
        cause = error.reason if isinstance(error, URLError) else error
        if isinstance(cause, TimeoutError):
            raise TimeoutError from None
        # The messages of other errors may quote the URL.
        words = cause.strerror if isinstance(cause, OSError) else None
        raise EndpointError(words or f"the exchange failed ({type(cause).__name__})") from None
    if reply.status != 200:
        is_redirect = 300 <= reply.status < 400
        words = "a redirect, which is not followed" if is_redirect else _error_message(bytes(data))
        raise EndpointError(f"HTTP {reply.status}: {words or reply.reason}")
    return bytes(data)


def _address(base: str) -> tuple[str, str]:
    """Return the URL of chat completions, and its host."""
    from urllib.parse import urlsplit

    try:
        parts = urlsplit(base.strip())
    except ValueError:
        raise EndpointError("the endpoint is not a URL") from None
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise EndpointError("the endpoint must start with http:// or https:// and a host")
    if parts.username is not None:
        raise EndpointError("give the key as a setting, not as a password in the URL")
    path = (parts.path.rstrip("/") or "/v1").removesuffix(_PATH) + _PATH
    return parts._replace(path=path, fragment="").geturl(), parts.hostname


def _answer(data: bytes) -> Answer:
    match reply := _parsed(data):
        case {"choices": [{"message": {"content": str(text)}} as choice, *_]}:
            is_cut_short = choice.get("finish_reason") == "length"
            tokens = _usage(reply, "prompt_tokens"), _usage(reply, "completion_tokens")
            return Answer(text, *tokens, is_cut_short)
    raise EndpointError(_error_message(data) or "the reply is not a chat completion with text")


def _usage(reply: object, name: str) -> int | None:
    match reply:
        case {"usage": dict(usage)} if isinstance(count := usage.get(name), int):
            return count
    return None


def _error_message(data: bytes) -> str:
    match _parsed(data):
        case {"error": {"message": str(words)}} | {"error": str(words)} | {"message": str(words)}:
            return words
    return ""


def _parsed(data: bytes) -> object:
    import json

    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        return None
