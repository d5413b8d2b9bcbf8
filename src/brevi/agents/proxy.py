"""A local endpoint that rewrites requests on their way to one provider.

Keys and prompts pass through here, so nothing that a client sent is ever logged.
"""

from __future__ import annotations

import asyncio
import io
import logging
import os
import re
import signal
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Final
from urllib.parse import unquote
from urllib.request import getproxies, proxy_bypass

import aiohttp
from aiohttp import web
from multidict import CIMultiDict, CIMultiDictProxy
from yarl import URL

from brevi.agents.proxy_setups import PROXY_SETUPS
from brevi.catalog.rewriter import LARGEST_REQUEST
from brevi.endpoint import tls_context
from brevi.errors import BreviError
from brevi.zstd import zstd

Rewrite = Callable[[bytes], bytes]
Report = Callable[[str], None]
Listen = Callable[[bytes], None]
"""It is given each Responses reply, or each event of a streamed one, and must not block."""

_LOOPBACK: Final = ("localhost", "127.0.0.1", "::1")
_OWN_HOST: Final = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?", re.IGNORECASE)
_PARENT: Final = re.compile(r"[/\\]\.\.([/\\;]|$)")

# The API paths that receive a conversation, to answer it or to count its tokens.
_REWRITTEN_PATHS: Final = (
    *("/messages", "/messages/count_tokens"),
    *("/chat/completions", "/agents/completions"),
    *("/responses", "/responses/input_tokens", "/responses/compact"),
    *(":generateContent", ":streamGenerateContent", ":countTokens"),
    *(":rawPredict", ":streamRawPredict"),
)
# With one of these, a change to the body would be detected.
_DIGESTS: Final = ("Content-MD5", "Content-Digest", "Digest", "X-Amz-Content-SHA256", "X-Amz-Date")
# These headers concern one connection (RFC 9110, section 7.6.1), or are answered here.
_HOP_BY_HOP: Final = (
    *("Connection", "Keep-Alive", "TE", "Trailer", "Transfer-Encoding", "Upgrade"),
    *("Proxy-Authenticate", "Proxy-Authorization", "Proxy-Connection", "Host", "Expect"),
)

_LONGEST_HEADER: Final = 1 << 16
_SECONDS_TO_CONNECT: Final = 30
_SECONDS_TO_FINISH: Final = 0.5


def serve(
    upstream: str, port: int, rewrite: Rewrite, *, listen: Listen, on_ready: Report, warn: Report
) -> None:
    """Serve until SIGINT or SIGTERM. `on_ready` is given the address."""

    async def until_stopped() -> None:
        stopped = asyncio.Event()
        # Windows has only the KeyboardInterrupt.
        with suppress(NotImplementedError):
            for number in (signal.SIGINT, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(number, stopped.set)
        async with serving(upstream, port, rewrite, warn, listen) as address:
            for setup in PROXY_SETUPS.values():
                if setup.host == URL(upstream.strip()).host:
                    warn(setup.caveat)
            on_ready(address)
            await stopped.wait()

    with suppress(KeyboardInterrupt):
        asyncio.run(until_stopped())


@asynccontextmanager
async def serving(
    upstream: str, port: int, rewrite: Rewrite, warn: Report, listen: Listen = lambda _: None
) -> AsyncIterator[str]:
    """Listen on loopback, and yield the address. `rewrite` is called from several threads."""
    base = _base(upstream, port)
    # The library's own messages quote the lines that it could not parse.
    silent = logging.getLogger(f"{__name__}.server")
    silent.disabled = True
    async with _session(base) as session:
        server = web.Server(
            _Relay(base, session, rewrite, warn, listen).answer,
            handler_cancellation=True,
            auto_decompress=False,
            access_log=None,
            logger=silent,
            max_line_size=_LONGEST_HEADER,
            max_field_size=_LONGEST_HEADER,
        )
        runner = web.ServerRunner(server, shutdown_timeout=_SECONDS_TO_FINISH)
        await runner.setup()
        try:
            yield await _listen(runner, port)
        finally:
            await runner.cleanup()


def _base(upstream: str, port: int) -> URL:
    try:
        base = URL(upstream.strip())
        is_valid = base.scheme in ("http", "https") and bool(base.host)
    except ValueError:
        is_valid = False
    if not is_valid:
        raise BreviError("the upstream must start with http:// or https:// and a host")
    if base.user is not None or base.password is not None:
        raise BreviError("the upstream cannot hold a password: the agent's own key is passed on")
    if base.host in _LOOPBACK and base.port == port:
        raise BreviError(f"the upstream is the proxy itself; choose another --port than {port}")
    return base


def _session(base: URL) -> aiohttp.ClientSession:
    """Return a session that adds no headers, keeps no cookies and has no read timeout."""
    # With `trust_env`, the library would also send the passwords in .netrc.
    is_direct = base.host in _LOOPBACK or proxy_bypass(str(base.host))
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0, ssl=tls_context()),
        proxy=None if is_direct else getproxies().get(base.scheme),
        timeout=aiohttp.ClientTimeout(total=None, connect=_SECONDS_TO_CONNECT),
        cookie_jar=aiohttp.DummyCookieJar(),
        skip_auto_headers=("Accept", "Accept-Encoding", "Content-Type", "User-Agent"),
        auto_decompress=False,
        max_line_size=_LONGEST_HEADER,
        max_field_size=_LONGEST_HEADER,
    )


async def _listen(runner: web.ServerRunner, port: int) -> str:
    try:
        await web.TCPSite(runner, "127.0.0.1", port).start()
    except OSError as error:
        cause = _in_words(error)
        raise BreviError(f"cannot listen on port {port}: {cause}; choose another --port") from None
    return f"http://127.0.0.1:{runner.addresses[0][1]}"


class _Relay:
    def __init__(
        self,
        base: URL,
        session: aiohttp.ClientSession,
        rewrite: Rewrite,
        warn: Report,
        listen: Listen,
    ) -> None:
        self._base = base
        self._session = session
        self._rewrite = rewrite
        self._warn = warn
        self._listen = listen
        self._has_warned = False

    async def answer(self, request: web.BaseRequest) -> web.StreamResponse:
        if (refusal := _refusal(request)) is not None:
            return refusal
        if request.headers.get("Expect", "").lower() == "100-continue":
            await request.writer.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        headers = _end_to_end(request.headers)
        if is_heard := request.path.endswith("/responses"):
            headers["Accept-Encoding"] = "identity"
        body = await self._body(request)
        if isinstance(body, bytes):
            headers["Content-Length"] = str(len(body))
            body = _rest(body, request)
        try:
            reply = await self._session.request(
                request.method,
                self._url(request),
                headers=headers,
                data=body,
                allow_redirects=False,
            )
        except (aiohttp.ClientError, OSError) as error:
            message = f"no answer from {self._base.origin()}: {_cause(error)}"
            self._warn(message)
            return _error(502, message)
        async with reply:
            return await self._stream(reply, request, is_heard)

    def _url(self, request: web.BaseRequest) -> URL:
        """Build the URL from parts, so that the request's path cannot change the host."""
        path, _, query = request.raw_path.partition("?")
        return URL.build(
            scheme=self._base.scheme,
            authority=self._base.raw_authority,
            path=self._base.raw_path.rstrip("/") + path,
            query_string="&".join(filter(None, (self._base.raw_query_string, query))),
            encoded=True,
        )

    async def _body(self, request: web.BaseRequest) -> bytes | AsyncIterator[bytes] | None:
        if not request.body_exists:
            return None
        if request.method != "POST" or not request.path.endswith(_REWRITTEN_PATHS):
            return _rest(b"", request)
        encoding = request.headers.get("Content-Encoding", "identity").lower()
        if encoding not in ("identity", "zstd") or any(n in request.headers for n in _DIGESTS):
            if not self._has_warned:
                self._has_warned = True
                self._warn(
                    "requests that are signed, or compressed but not by zstd, pass unchanged"
                )
            return _rest(b"", request)
        body = bytearray()
        async for chunk in request.content.iter_any():
            body += chunk
            if len(body) > LARGEST_REQUEST:
                return _rest(bytes(body), request)
        try:
            rewrite = self._rewrite_zstd if encoding == "zstd" else self._rewrite
            return await asyncio.to_thread(rewrite, bytes(body))
        except Exception as error:
            self._warn(f"a request is passed on unchanged after {type(error).__name__}")
            return bytes(body)

    def _rewrite_zstd(self, compressed: bytes) -> bytes:
        with zstd.open(io.BytesIO(compressed)) as file:
            body = file.read(LARGEST_REQUEST + 1)
        if len(body) > LARGEST_REQUEST or (rewritten := self._rewrite(body)) == body:
            return compressed
        return zstd.compress(rewritten)

    async def _heard(self, reply: aiohttp.ClientResponse) -> AsyncIterator[bytes]:
        """Yield a reply's chunks. An event is heard before the client can answer it."""
        unheard = bytearray()
        async for chunk in reply.content.iter_any():
            if len(unheard) <= LARGEST_REQUEST:
                unheard += chunk
            if reply.content_type == "text/event-stream" and b"\n" in chunk:
                *lines, unheard = unheard.split(b"\n")
                for line in lines:
                    self._listen(bytes(line.removeprefix(b"data:")))
            yield chunk
        self._listen(bytes(unheard))

    async def _stream(
        self, reply: aiohttp.ClientResponse, request: web.BaseRequest, is_heard: bool
    ) -> web.StreamResponse:
        headers = _end_to_end(reply.headers)
        response = web.StreamResponse(status=reply.status, reason=reply.reason, headers=headers)
        try:
            await response.prepare(request)
            async for chunk in self._heard(reply) if is_heard else reply.content.iter_any():
                await response.write(chunk)
        except (aiohttp.ClientError, OSError):
            # Drop the connection: closing it normally would make a partial reply look complete.
            if request.transport and not request.transport.is_closing():
                self._warn(f"{self._base.origin()} broke off a reply")
                request.transport.close()
        return response


def _refusal(request: web.BaseRequest) -> web.Response | None:
    host = request.headers.get("Host", "")
    # A web page can reach loopback, from its own origin or by pointing its name here.
    if not _OWN_HOST.fullmatch(host):
        return _error(403, "the Host is not this machine")
    own = [f"http://{name}:{host.rpartition(':')[2]}" for name in _LOOPBACK[:2]]
    if any(origin not in own for origin in request.headers.getall("Origin", ())):
        return _error(403, "requests from web pages are refused")
    path = request.raw_path.partition("?")[0]
    if not path.startswith("/") or _PARENT.search(unquote(path)):
        return _error(400, "the target must be a path under the upstream")
    if request.headers.get("Upgrade", "").lower() == "websocket":
        return _error(426, "WebSockets are not relayed; use HTTP")
    return None


def _end_to_end(headers: CIMultiDictProxy[str]) -> CIMultiDict[str]:
    kept = headers.copy()
    for name in (*_HOP_BY_HOP, *",".join(headers.getall("Connection", ())).split(",")):
        kept.popall(name.strip(), None)
    return kept


async def _rest(start: bytes, request: web.BaseRequest) -> AsyncIterator[bytes]:
    if start:
        yield start
    async for chunk in request.content.iter_any():
        yield chunk


def _cause(error: Exception) -> str:
    """Describe an error without aiohttp's message, which may quote a key in the URL."""
    match error:
        case TimeoutError():
            return f"no connection within {_SECONDS_TO_CONNECT} s"
        case aiohttp.ClientSSLError():
            return "its certificate or its TLS was not accepted"
        case aiohttp.ClientConnectorDNSError():
            return "its name was not found"
        case aiohttp.ClientConnectorError(os_error=cause) if cause.errno:
            return _in_words(cause)
        case OSError(errno=int()):
            return _in_words(error)
    return f"the exchange failed ({type(error).__name__})"


def _in_words(error: OSError) -> str:
    """Describe a socket's error by its number. On Windows, C's table lacks Winsock's numbers."""
    if sys.platform == "win32":
        import ctypes

        return ctypes.FormatError(error.winerror or error.errno or 0).rstrip(".")
    return os.strerror(error.errno or 0)


def _error(status: int, message: str) -> web.Response:
    """Return an error in a format whose message every provider's SDK displays."""
    error = {"type": "proxy_error", "code": status, "message": f"brevi proxy: {message}"}
    return web.json_response({"type": "error", "error": error}, status=status)
