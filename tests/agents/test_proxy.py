import asyncio
import gzip
import json
import queue
import signal
import socket
import threading
from contextlib import closing, contextmanager
from http.client import HTTPConnection, IncompleteRead
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import pytest

from brevi.agents import proxy
from brevi.agents.results import ResultShortener
from brevi.catalog.api import Rewriter
from conversations import SKILLS, SYSTEM, chat
from support import IS_WINE, posix_only

PATIENCE = 30
"""Only keeps a broken test from hanging."""
KEY = "sk-secret"
QUESTION = "Fill in this PDF form"


class Received(NamedTuple):
    method: str
    target: str
    headers: dict
    body: bytes


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def receive(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.headers["Transfer-Encoding"]:
            while chunk := self.rfile.read(int(self.rfile.readline(), 16) + 2)[:-2]:
                body += chunk
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.received.append(Received(self.command, self.path, headers, body))
        self.close_connection = True
        self.server.answer(self)

    do_GET = do_POST = do_PUT = do_DELETE = receive  # noqa: N815

    def reply(self, body=b"", status=200, headers=()):
        self.send_response(status)
        for header in (*headers, ("Connection", "close"), ("Content-Length", len(body))):
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def start_stream(self, first):
        head = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\nConnection: close\r\n\r\n"
        self.wfile.write(head)
        self.send_chunk(first)

    def send_chunk(self, chunk):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))

    def log_message(self, *_):
        pass


@pytest.fixture
def provider():
    """A server that keeps what it `received`, and gives its `answer`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.received, server.answer = [], Handler.reply
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.005]).start()
        yield server
        server.shutdown()


@contextmanager
def running(upstream, rewrite=bytes.upper, warn=pytest.fail, **options):
    ready = queue.Queue()

    async def serve():
        stopped = asyncio.Event()
        async with proxy.serving(upstream, 0, rewrite, warn, **options) as address:
            ready.put((address, asyncio.get_running_loop(), stopped))
            await stopped.wait()

    thread = threading.Thread(target=lambda: asyncio.run(serve()))
    thread.start()
    address, loop, stopped = ready.get(timeout=PATIENCE)
    try:
        yield address
    finally:
        loop.call_soon_threadsafe(stopped.set)
        thread.join()


@pytest.fixture
def address(provider):
    with running(provider.url) as address:
        yield address


@contextmanager
def asking(address, target="/v1/messages", body=b"hi", headers=None, method="POST"):
    with closing(HTTPConnection(address.removeprefix("http://"), timeout=PATIENCE)) as connection:
        connection.request(method, target, body, headers or {})
        with connection.getresponse() as reply:
            yield reply


def ask(*arguments, **options):
    with asking(*arguments, **options) as reply:
        return reply.status, reply.read()


def test_credentials_and_the_query_reach_an_upstream_with_a_base_path(provider):
    headers = {"Authorization": KEY, "X-Api-Key": KEY, "Connection": "x-hop", "X-Hop": "1"}
    with running(f"{provider.url}/base/?version=1") as address:
        ask(address, "/a%2Fb/m:generateContent?key=a%2Bb+c&alt=sse", headers=headers)
    (received,) = provider.received
    assert received.target == "/base/a%2Fb/m:generateContent?version=1&key=a%2Bb+c&alt=sse"
    assert received.body == b"HI"
    assert received.headers == {
        "host": provider.url.removeprefix("http://"),
        "accept-encoding": "identity",
        "content-length": "2",
        "authorization": KEY,
        "x-api-key": KEY,
    }


def test_a_reply_keeps_its_status_headers_and_encoding(provider, address):
    body = gzip.compress(b"slow down")
    headers = [("Content-Encoding", "gzip"), ("Set-Cookie", "a=1"), ("Set-Cookie", "b=2")]
    provider.answer = lambda handler: handler.reply(body, 429, headers)
    with asking(address) as reply:
        assert (reply.status, reply.read()) == (429, body)
        assert set(headers) <= set(reply.getheaders())


def test_a_redirect_is_not_followed(provider, address):
    provider.answer = lambda handler: handler.reply(b"", 307, [("Location", "/elsewhere")])
    assert ask(address)[0] == 307
    assert len(provider.received) == 1


@pytest.mark.parametrize(
    ("method", "target", "body", "headers"),
    [
        ("POST", "/v1/files", b"--x\r\n\xff", {"Content-Type": "multipart/form-data; boundary=x"}),
        ("PUT", "/v1/messages", b"hi", {"Expect": "100-continue"}),
        ("GET", "/v1/models", b"", {}),
        ("DELETE", "/v1/files/1", b"", {}),
    ],
)
def test_other_requests_are_unchanged(provider, address, method, target, body, headers):
    assert ask(address, target, body or None, headers, method)[0] == 200
    (received,) = provider.received
    assert (received.method, received.target, received.body) == (method, target, body)


@pytest.mark.parametrize("headers", [{"Content-Encoding": "gzip"}, {"Content-Digest": "sha=:x:"}])
def test_a_body_that_cannot_be_rewritten_passes_with_one_warning(provider, headers):
    warnings = []
    with running(provider.url, warn=warnings.append) as address:
        ask(address, headers=headers)
        ask(address, headers=headers)
    assert [received.body for received in provider.received] == [b"hi", b"hi"]
    assert len(warnings) == 1


def test_a_body_in_zstd_is_rewritten_unless_it_unpacks_to_too_much(provider, address, monkeypatch):
    monkeypatch.setattr(proxy, "LARGEST_REQUEST", 1000)
    pack, unpack = proxy.zstd.compress, proxy.zstd.decompress
    for body in (pack(b"two ") + pack(b"frames"), pack(b"a" * 1001)):
        ask(address, "/responses", body, {"Content-Encoding": "zstd"})
    small, large = provider.received
    assert (unpack(small.body), small.headers["content-encoding"]) == (b"TWO FRAMES", "zstd")
    assert large.body == pack(b"a" * 1001)


@pytest.mark.parametrize("is_streamed", [False, True])
def test_a_result_is_shortened_though_the_provider_holds_its_call(project, provider, is_streamed):
    calls = [
        {"type": "shell_call", "call_id": command, "action": {"commands": [command]}}
        for command in ("make", "cat log")
    ]

    def answer(handler):
        if not is_streamed:
            return handler.reply(json.dumps({"output": calls}).encode())
        events = "".join(f"event: done\r\ndata: {json.dumps({'item': c})}\r\n\r\n" for c in calls)
        return handler.reply(events.encode(), headers=[("Content-Type", "text/event-stream")])

    provider.answer, shortener = answer, ResultShortener(project.root)
    log = "retrying\n" * 500
    results = [
        {"type": "shell_call_output", "call_id": call_id, "output": [{"stdout": log}]}
        for call_id in ("make", "cat log", "unknown")
    ]
    with running(provider.url, shortener, listen=shortener.note_calls) as address:
        ask(address, "/responses", json.dumps({"input": "Build."}), {"Accept-Encoding": "gzip"})
        ask(address, "/responses", json.dumps({"previous_response_id": "1", "input": results}))
    first, second = provider.received
    assert first.headers["accept-encoding"] == "identity"
    made, read, unknown = (item["output"][0]["stdout"] for item in json.loads(second.body)["input"])
    assert made.startswith("[brevi")
    assert read == unknown == log


@pytest.mark.parametrize("is_chunked", [False, True])
def test_a_large_body_is_rewritten_and_a_huge_one_passed_on(
    provider, address, monkeypatch, is_chunked
):
    monkeypatch.setattr(proxy, "LARGEST_REQUEST", 3 << 20)
    large, huge = b"a" * (3 << 20), b"a" * (5 << 20)
    for body in (large, huge):
        ask(address, body=iter([body]) if is_chunked else body)
    assert [received.body for received in provider.received] == [large.upper(), huge]


def test_a_failure_to_rewrite_does_not_fail_the_request(provider):
    warnings = []
    with running(provider.url, int, warnings.append) as address:
        assert ask(address, body=KEY.encode())[0] == 200
    assert provider.received[0].body == KEY.encode()
    assert warnings == ["a request is passed on unchanged after ValueError"]


def test_a_reply_is_passed_on_as_it_comes(provider, address):
    has_arrived = threading.Event()

    def answer(handler):
        handler.start_stream(b"data: 1\n")
        handler.send_chunk(b"data: 2\n" if has_arrived.wait(PATIENCE) else b"late")
        handler.send_chunk(b"")

    provider.answer = answer
    with asking(address) as reply:
        assert reply.readline() == b"data: 1\n"
        has_arrived.set()
        assert reply.read() == b"data: 2\n"


def silence(provider):
    """Have it start a reply and then wait. The event is set when its connection is closed."""
    has_ended = threading.Event()

    def answer(handler):
        handler.start_stream(b"data: 1\n")
        handler.rfile.read()
        has_ended.set()

    provider.answer = answer
    return has_ended


def test_a_client_that_hangs_up_ends_the_upstream_request(provider, address):
    has_ended = silence(provider)
    with asking(address) as reply:
        reply.readline()
    assert has_ended.wait(PATIENCE)


def test_a_reply_that_breaks_off_does_not_look_whole(provider):
    warnings = []
    provider.answer = lambda handler: handler.start_stream(b"data: 1\n")
    with running(provider.url, warn=warnings.append) as address, pytest.raises(IncompleteRead):
        ask(address)
    assert warnings == [f"{provider.url} broke off a reply"]


@pytest.mark.parametrize(
    ("target", "headers", "status"),
    [
        ("/v1/messages", {"Host": "site.invalid"}, 403),
        ("/v1/messages", {"Host": "localhost.site.invalid:80"}, 403),
        ("/v1/messages", {"Origin": "https://site.invalid"}, 403),
        ("/v1/messages", {"Origin": "http://localhost:1"}, 403),
        ("/v1/messages", {"Origin": "null"}, 403),
        ("/v1/../../admin", {}, 400),
        ("/%2e%2E/admin", {}, 400),
        ("/..%5cadmin", {}, 400),
        ("{provider}/admin", {}, 400),
        ("/v1/responses", {"Upgrade": "websocket"}, 426),
    ],
)
def test_what_is_refused(provider, address, target, headers, status):
    assert ask(address, target.format(provider=provider.url), headers=headers)[0] == status
    assert not provider.received


def test_a_target_that_looks_like_a_host_is_a_path(provider):
    with running(f"{provider.url}/base") as address:
        target = address.removeprefix("http:") + "/x"
        assert ask(address, target, headers={"Origin": address})[0] == 200
    assert provider.received[0].target == f"/base{target}"


def test_an_unreachable_upstream_is_a_502_that_names_it():
    warnings = []
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        upstream = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        with running(f"{upstream}/{KEY}", warn=warnings.append) as address:
            status, body = ask(address, f"/v1/messages?key={KEY}")
    assert status == 502
    assert f"no answer from {upstream}: " in json.loads(body)["error"]["message"]
    assert "refused" in warnings[0]
    assert KEY not in f"{body}{warnings}"


@pytest.mark.parametrize(
    ("upstream", "cause"),
    [
        ("provider.invalid", "must start with http"),
        ("http://[", "must start with http"),
        ("http://127.0.0.1:port", "must start with http"),
        ("http://me:sk-secret@127.0.0.1", "cannot hold a password"),
        ("http://localhost:{port}", "the proxy itself"),
        ("http://provider.invalid", "cannot listen on port"),
    ],
)
def test_a_bad_upstream_or_a_busy_port_is_one_line(project, provider, upstream, cause):
    port = str(provider.server_port)
    code, out, err = project.brevi(
        "proxy", "--upstream", upstream.format(port=port), "--port", port
    )
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert KEY not in err


@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_the_command_prints_only_its_address_and_ends_cleanly(project, provider, number):
    silence(provider)
    arguments = ("--upstream", provider.url, "--port", "0", "--mode", "compact")
    with project.running("proxy", *arguments) as process:
        address = process.stdout.readline().decode().strip()
        assert ask(address, headers={"Bad Name": KEY})[0] == 400
        with asking(address, f"/chat/completions?key={KEY}", json.dumps(chat([QUESTION]))) as reply:
            reply.readline()
            process.send_signal(number)
            assert process.communicate(timeout=PATIENCE) == (b"", b"")
    assert process.returncode == 0
    assert "- pdf-forms: Fill" in json.loads(provider.received[0].body)["messages"][0]["content"]


# Each of these asks through a provider's SDK, whole and then streamed, and returns the texts.
# It first gives `script` the reply, and the events of the streamed one.


def through_anthropic(address, script):
    from anthropic import Anthropic

    delta = {"type": "content_block_delta", "delta": {"type": "text_delta", "text": "Yes"}}
    script({"content": [{"type": "text", "text": "Yes"}]}, delta)
    request = {"model": "m", "max_tokens": 9, "system": SYSTEM}
    request["messages"] = [{"role": "user", "content": QUESTION}]
    with Anthropic(base_url=address, api_key=KEY) as client:
        yield client.messages.create(**request).content[0].text
        yield from (event.delta.text for event in client.messages.create(**request, stream=True))


def completion(field):
    choice = {"index": 0, field: {"role": "assistant", "content": "Yes"}, "finish_reason": "stop"}
    usage = dict.fromkeys(["prompt_tokens", "completion_tokens", "total_tokens"], 1)
    return {
        "id": "1",
        "object": "",
        "model": "m",
        "created": 1,
        "usage": usage,
        "choices": [choice],
    }


def through_chat_completions(address, script):
    from openai import OpenAI

    script(completion("message"), completion("delta"))
    request = {"model": "m", **chat([QUESTION])}
    with OpenAI(base_url=f"{address}/v1", api_key=KEY) as client:
        create = client.chat.completions.create
        yield create(**request).choices[0].message.content
        yield from (chunk.choices[0].delta.content for chunk in create(**request, stream=True))


def through_responses(address, script):
    from openai import OpenAI

    message = {"type": "message", "content": [{"type": "output_text", "text": "Yes"}]}
    script({"output": [message]}, {"type": "response.output_text.delta", "delta": "Yes"})
    request = {"model": "m", "instructions": SYSTEM, "input": QUESTION}
    with OpenAI(base_url=f"{address}/v1", api_key=KEY) as client:
        yield client.responses.create(**request).output_text
        yield from (event.delta for event in client.responses.create(**request, stream=True))


def through_mistral(address, script):
    from mistralai.client import Mistral

    script(completion("message"), completion("delta"))
    request = {"model": "m", **chat([QUESTION])}
    with Mistral(server_url=address, api_key=KEY) as client:
        yield client.chat.complete(**request).choices[0].message.content
        yield from (event.data.choices[0].delta.content for event in client.chat.stream(**request))


def through_gemini(address, script):
    from google.genai import Client

    reply = {"candidates": [{"content": {"role": "model", "parts": [{"text": "Yes"}]}}]}
    script(reply, reply)
    request = {"model": "m", "contents": QUESTION, "config": {"system_instruction": SYSTEM}}
    with Client(vertexai=False, api_key=KEY, http_options={"base_url": address}) as client:
        yield client.models.generate_content(**request).text
        yield from (chunk.text for chunk in client.models.generate_content_stream(**request))


@pytest.mark.parametrize(
    "through",
    [
        through_anthropic,
        through_chat_completions,
        through_responses,
        through_mistral,
        through_gemini,
    ],
)
def test_the_providers_own_sdks(project, provider, through):
    if IS_WINE and through is through_anthropic:
        pytest.skip("Wine lacks the keep-alive options that this SDK sets")

    def script(whole, event):
        name = f"event: {event['type']}\n" if "type" in event else ""
        replies = [
            (json.dumps(whole), "application/json"),
            (f"{name}data: {json.dumps(event)}\n\n" * 2, "text/event-stream"),
        ]

        def answer(handler):
            body, kind = replies.pop(0)
            handler.reply(body.encode(), headers=[("Content-Type", kind)])

        provider.answer = answer

    with running(provider.url, Rewriter(project.root)) as address:
        assert list(through(address, script)) == ["Yes"] * 3
    for received in provider.received:
        assert KEY in str(received.headers)
        assert b"<skill_catalog>" in received.body
        assert SKILLS[0].description.encode() in received.body
        assert SKILLS[2].description.encode() not in received.body
