"""Serves MCP over HTTP on loopback. It requires a bearer token, and refuses web pages."""

from __future__ import annotations

import hmac
import os
import re
import secrets
from collections.abc import Callable
from typing import Any, Final, NamedTuple

import uvicorn
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from brevi.agents.mcp.server import Service
from brevi.errors import BreviError

_LOOPBACK: Final = "127.0.0.1"
_VARIABLE: Final = "BREVI_MCP_TOKEN"


class Access(NamedTuple):
    url: str
    token: str | None
    """None if the user supplied the token, so that it is not printed."""


def serve_http(service: Service, port: int, on_ready: Callable[[Access], None]) -> None:
    """Serve until a signal comes."""
    given = os.environ.get(_VARIABLE)
    if given and not re.fullmatch(r"[!-~]+", given):
        raise BreviError(f"{_VARIABLE} must be printable ASCII with no space")
    token = given or secrets.token_urlsafe(32)
    app = service.server.streamable_http_app(json_response=True, stateless_http=True)

    class Listener(uvicorn.Server):
        async def startup(self, sockets: Any = None) -> None:
            try:
                await super().startup(sockets)
            except SystemExit as stop:
                cause = getattr(stop.__context__, "strerror", None) or "the server did not start"
                raise BreviError(f"{_LOOPBACK}:{port}: {cause}") from None
            service.warm_up()
            bound = self.servers[0].sockets[0].getsockname()[1]
            on_ready(Access(f"http://{_LOOPBACK}:{bound}/mcp", None if given else token))

    config = uvicorn.Config(
        _guarded(app, token),
        host=_LOOPBACK,
        port=port,
        ws="none",
        proxy_headers=False,
        log_config=None,
        log_level="critical",
        timeout_graceful_shutdown=1,
    )
    Listener(config).run()


def _guarded(app: ASGIApp, token: str) -> ASGIApp:
    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        refusal = None if scope["type"] == "lifespan" else _refusal(scope, token)
        await (refusal or app)(scope, receive, send)

    return guard


def _refusal(scope: Scope, token: str) -> Response | None:
    """Check the Host, Origin and token. Unlike the SDK, this refuses other local ports too."""
    headers = Headers(scope=scope)
    own = [f"{name}:{scope['server'][1]}" for name in (_LOOPBACK, "localhost")]
    if ",".join(headers.getlist("host")).lower() not in own:
        return PlainTextResponse("brevi: the Host is not this server\n", 421)
    if not set(map(str.lower, headers.getlist("origin"))) <= {f"http://{host}" for host in own}:
        return PlainTextResponse("brevi: the Origin is not this server\n", 403)
    scheme, _, offered = headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not hmac.compare_digest(offered.encode(), token.encode()):
        challenge = {"WWW-Authenticate": "Bearer"}
        return PlainTextResponse("brevi: send `Authorization: Bearer TOKEN`\n", 401, challenge)
    return None
