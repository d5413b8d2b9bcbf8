"""`brevi mcp`, through the SDK's own client."""

import asyncio
import http.client
import json
import os
import re
import subprocess
import sys
import threading
from contextlib import closing, contextmanager

import httpx2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

import brevi
from brevi.agents.mcp import tools
from brevi.agents.mcp.server import Service
from brevi.agents.mcp.truncation import MOST_BYTES, truncated
from brevi.bench.graph.serving import measure
from brevi.bench.tokens import count_tokens
from brevi.graph.languages import LANGUAGES
from support import SHOP, Project, eventually, family, on_startup, posix_only, sabotage

COMMAND = [sys.executable, "-P", "-m", "brevi", "mcp"]
LOG = "".join(f"line {n}\n" for n in range(1, 20_000))


def said(result):
    (block,) = result.content
    return ("error: " if result.is_error else "") + block.text


def ask(project, tool, **arguments):
    """Call one tool, on a server in this process."""

    async def call(server):
        async with Client(server) as client:
            return said(await client.call_tool(tool, arguments))

    with closing(Service(project.root)) as service:
        return asyncio.run(call(service.server))


def over_stdio(project, mode="auto", **environment):
    program, *arguments = COMMAND
    server = StdioServerParameters(
        command=program, args=arguments, cwd=project.root, env=os.environ | environment
    )
    return Client(server, mode=mode, read_timeout_seconds=60)


def stalled(folder):
    """The environment in which a build says that it has begun, and never ends."""
    action = f"open({str(folder / 'begun')!r}, 'w').close()\ntime.sleep(600)"
    return on_startup(folder, sabotage(action))


def test_over_stdio_the_tools_are_few_cheap_and_read_only_and_see_each_save(project):
    project.write(SHOP)

    async def session():
        async with over_stdio(project) as client:
            listed = (await client.list_tools()).tools
            sent = [
                tool.model_dump(mode="json", by_alias=True, exclude_none=True) for tool in listed
            ]
            assert len(listed) <= 16
            assert count_tokens(json.dumps(sent) + client.instructions) < 2400
            assert all(tool.annotations.read_only_hint for tool in listed)
            for name in ("one", "two", "six"):
                project.write({"new.py": f"from shop.cart import buy\ndef {name}(): buy(1)\n"})
                answer = said(await client.call_tool("callers", {"symbol": "buy"}))
                assert f"new.py:2  {name}" in answer
            with pytest.raises(MCPError, match="there are context"):
                await client.call_tool("nothing", {})

    asyncio.run(session())


@pytest.mark.parametrize(
    ("tool", "arguments", "command"),
    [
        ("callers", {"symbol": "Cart.add", "depth": "9"}, "callers Cart.add --depth 9"),
        ("callees", {"symbol": "buy", "depth": None}, "callees buy"),
        ("impact", {"symbol": "Cart.add"}, "impact Cart.add"),
        ("refs", {"symbol": "Store.save"}, "refs Store.save"),
        (
            "refs",
            {"symbol": "buy", "role": "call", "tests": False},
            "refs buy --role call --no-tests",
        ),
        ("refs", {"symbol": "Store", "role": "implementations"}, "implementations Store"),
        ("path", {"start": "test_buy", "end": "Store.save"}, "path test_buy Store.save"),
        ("search", {"text": "cart"}, "search cart"),
        ("show", {"symbol": "shop/cart.py:5"}, "show shop/cart.py:5"),
        ("outline", {"path": "shop/cart.py"}, "outline shop/cart.py"),
        ("outline", {}, "map"),
        ("context", {"task": "checkout"}, "context checkout"),
        ("ignore_generate", {}, "ignore generate"),
        ("ignore_check", {}, "ignore check"),
    ],
)
def test_a_tool_says_what_its_command_says(shop, tool, arguments, command):
    printed = shop.brevi(*command.split()).out
    assert printed
    assert ask(shop, tool, **arguments).rstrip("\n") == printed.rstrip("\n")


@pytest.mark.parametrize(
    ("tool", "arguments", "hint"),
    [
        ("callers", {"symbol": "save"}, "shop/store.py:12  method shop.store.FileStore.save"),
        ("callers", {"symbol": "chekout"}, "did you mean `checkout`"),
        ("callers", {"name": "buy"}, "The arguments: symbol, depth"),
        ("callers", {}, "missing required field `symbol`"),
        ("callers", {"symbol": "buy", "depth": 0}, "depth"),
        ("callers", {"symbol": "buy", "limit": 2**40}, "limit"),
        ("callers", {"symbol": "a\0b"}, "not valid text"),
        ("affected", {"files": 3}, "array"),
        ("recall", {"id": "../x"}, "is not an id"),
        ("recall", {"id": "0" * 12, "grep": "a"}, "no output has the id"),
    ],
)
def test_a_mistake_is_a_tool_error_that_helps(shop, tool, arguments, hint):
    answer = ask(shop, tool, **arguments)
    assert answer.startswith("error: ")
    assert hint in answer
    assert "fault of its own" not in answer


def test_affected_lists_the_tests_and_says_what_it_cannot_know(shop):
    answer = ask(shop, "affected", files=["shop/cart.py"])
    assert answer == "1 of 1 test files\ntests/test_cart.py"
    assert "cannot follow gone.cfg" in ask(shop, "affected", files=["gone.cfg"])


@pytest.mark.parametrize("files", ["shop/cart.py", '["shop/cart.py"]'])
def test_a_list_may_come_as_text(shop, files):
    assert ask(shop, "affected", files=files) == "1 of 1 test files\ntests/test_cart.py"


def test_the_instructions_name_every_language():
    named = re.findall(r"[\w#+]+", tools.INSTRUCTIONS.lower().partition(")")[0])
    assert set(LANGUAGES) <= {name.replace("#", "sharp").replace("+", "p") for name in named}


def test_the_advice_is_in_what_codex_shows_of_the_instructions():
    assert {"context", "refs", "callers", "show", "review", "recall"} <= set(
        re.findall(r"`(\w+)`", tools.INSTRUCTIONS[:240])
    )


def test_an_omission_names_the_argument_and_no_flag(shop):
    assert "... and 1 more (raise `limit`)" in ask(shop, "callers", symbol="buy", limit=1)


@posix_only
def test_nothing_outside_the_project_is_read(project, tmp_path):
    outside = Project(tmp_path / "outside").write({"far.py": "def secret(): return 'hidden'\n"})
    project.write(SHOP)
    (project.root / "link").symlink_to(outside.root)
    (project.root / "far.py").symlink_to(outside.root / "far.py")
    for path in ("../outside/far.py", str(outside.root / "far.py"), "link/far.py", "far.py"):
        assert "outside the project" in ask(project, "outline", path=path)
        assert "outside the project" in ask(project, "affected", files=[path])
        answer = ask(project, "show", symbol=f"{path}:1")
        assert answer.startswith("error: ")
        assert "hidden" not in answer
    (project.root / "brevi.toml").unlink()
    (project.root / "brevi.toml").symlink_to(outside.root / "brevi.toml")
    assert "brevi.toml: leads outside" in ask(project, "callers", symbol="buy")


def test_recall_finds_only_this_projects_output_and_is_bounded(project, shop):
    shortened = brevi.trim(LOG, project=project.root).data.decode()
    (name, *_) = re.findall(r"brevi recall (\w+)", shortened)
    assert ask(project, "recall", id=name, lines="7-8") == "line 7\nline 8\n"
    assert ask(project, "recall", id=name, lines=7) == "line 7\n"
    assert ask(project, "recall", id=name, grep="e 777$", numbered=True) == "777:line 777\n"
    assert ask(project, "recall", id=name, lines="777", chars="4-7") == "e 77\n"
    assert ask(project, "recall", id=name, grep="777$", lines="777", around=2).endswith("] e 777\n")
    whole = ask(project, "recall", id=name)
    first, last = map(int, re.findall(r"in lines (\d+)-(\d+)", whole)[0])
    assert f"line {first - 1}\n[brevi" in whole
    assert f"]\nline {last + 1}\n" in whole
    elsewhere = ask(shop, "recall", id=name)
    assert elsewhere.startswith("error: no output has the id")
    assert "another folder" in elsewhere


def test_a_grep_that_would_never_end_is_stopped(project, monkeypatch):
    monkeypatch.setattr(tools, "_GREP_SECONDS", 0.3)
    shortened = brevi.trim(LOG + "a" * 99 + "!\n", project=project.root).data.decode()
    (name, *_) = re.findall(r"brevi recall (\w+)", shortened)
    assert "simpler pattern" in ask(project, "recall", id=name, grep="(a+)+$")


def test_skills_are_found_with_their_file(project, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    skill = "---\nname: brew\ndescription: Steep oolong tea.\n---\n"
    project.write({".claude/skills/brew/SKILL.md": skill})
    location = (project.root / ".claude/skills/brew/SKILL.md").as_posix()
    assert ask(project, "skills_search", query="oolong") == f"brew ({location}): Steep oolong tea."


@given(st.text("aé\n\r𝄞\udc80", min_size=1), st.integers(1, 20_000))
def test_any_answer_is_bounded_and_its_gap_is_counted(piece, times):
    whole = (piece * times).encode(errors="backslashreplace")
    text = truncated(piece * times, "ask")
    assert len(text.encode()) <= MOST_BYTES
    if len(whole) <= MOST_BYTES:
        assert text.encode() == whole
    else:
        head, count, tail = re.split(r"\[brevi: ([\d,]+) bytes.*\]\n", text)
        start = len(whole) - int(count.replace(",", "")) - len(tail.encode())
        assert head.encode() in (whole[:start], whole[:start] + b"\n")
        assert whole.endswith(tail.encode())


def test_a_build_blocks_neither_the_handshake_nor_ping_nor_the_other_tools(project, tmp_path):
    project.write(SHOP)

    async def session():
        async with over_stdio(project, "legacy", **stalled(tmp_path)) as client:
            eventually((tmp_path / "begun").exists)
            waiting = [
                asyncio.create_task(client.call_tool("callers", {"symbol": "buy"}))
                for _ in range(50)
            ]
            await client.session.send_ping()
            assert "__pycache__" in said(await client.call_tool("ignore_generate", {}))
            assert all([call.cancel() for call in waiting])

    asyncio.run(session())


def test_a_call_that_waits_for_the_first_build_is_told_of_its_progress(project, tmp_path):
    reports = asyncio.Queue()

    async def report(progress, _total, message):
        reports.put_nowait((progress, message))

    async def session():
        async with over_stdio(project.write(SHOP), **stalled(tmp_path)) as client:
            asking = client.call_tool("callers", {"symbol": "buy"}, progress_callback=report)
            call = asyncio.create_task(asking)
            first, second = [await asyncio.wait_for(reports.get(), 30) for _ in range(2)]
            assert first[0] < second[0]
            assert second[1].startswith("Indexing: ")
            call.cancel()

    asyncio.run(session())


def test_a_cancelled_question_stops_and_the_next_is_answered(shop, monkeypatch):
    begun = threading.Event()

    def endless(index, *_):
        begun.set()
        counting = "SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 1e9"
        index.count(f"WITH RECURSIVE up(n) AS ({counting}) SELECT count(*) FROM up")

    async def session(server):
        async with Client(server, mode="legacy") as client:
            call = asyncio.create_task(client.call_tool("search", {"text": "cart"}))
            await asyncio.to_thread(begun.wait, 60)
            call.cancel()
            answer = await asyncio.wait_for(client.call_tool("callers", {"symbol": "buy"}), 30)
            assert "test_buy" in said(answer)

    monkeypatch.setattr("brevi.graph.queries.symbols.search", endless)
    with closing(Service(shop.root)) as service:
        asyncio.run(session(service.server))


@posix_only
def test_it_exits_in_mid_build_when_its_input_closes_and_leaves_no_child(project, tmp_path):
    project.write(SHOP)
    with subprocess.Popen(
        COMMAND,
        cwd=project.root,
        env=os.environ | stalled(tmp_path),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        try:
            eventually((tmp_path / "begun").exists)
            assert len(family(process)) > 1
            assert process.communicate(timeout=60) == (b"", None)
        finally:
            process.kill()
    assert process.returncode == 0
    eventually(lambda: not family(process))
    assert project.graph.callers("buy").calls


def piped(version, *more):
    client = {"name": "script", "version": "1"}
    hello = {"protocolVersion": version, "capabilities": {}, "clientInfo": client}
    call = {"name": "callers", "arguments": {"symbol": "buy"}}
    messages = (
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": call},
        *more,
    )
    return "".join(json.dumps({"jsonrpc": "2.0", **each}) + "\n" for each in messages).encode()


@pytest.mark.parametrize("version", ["2024-11-05", "2025-06-18"])
def test_a_script_that_writes_all_and_closes_gets_its_answers(shop, version):
    # On a busy machine, a first build may take longer than the server waits.
    shop.graph.index()
    done = subprocess.run(
        COMMAND, cwd=shop.root, input=piped(version), capture_output=True, timeout=60, check=True
    )
    hello, answer = (json.loads(line)["result"] for line in done.stdout.splitlines())
    assert hello["protocolVersion"] == version
    assert answer["content"][0]["text"] == ask(shop, "callers", symbol="buy")


def test_a_folder_that_is_no_project_is_not_indexed_unasked(tmp_path):
    (tmp_path / "a.py").touch()
    with closing(Service(tmp_path)) as service:
        service.warm_up()
    assert os.listdir(tmp_path) == ["a.py"]


def test_no_question_has_a_home_folder_indexed(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    home = Project(tmp_path).write({"a.py": "def one(): pass\n"})
    assert "is not a project" in ask(home, "search", text="one")
    assert not (tmp_path / ".brevi").exists()


@contextmanager
def listening(project, **environment):
    with project.running("mcp", "--http", "--port", "0", "--json", **environment) as process:
        yield json.loads(process.stdout.readline())
        process.terminate()


def status(url, headers):
    with closing(http.client.HTTPConnection(url.split("/")[2], timeout=60)) as connection:
        kinds = {"Content-Type": "application/json", "Accept": "application/json"}
        ping = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"})
        connection.request("POST", "/mcp", ping, kinds | headers)
        return connection.getresponse().status


def test_over_http_only_the_tokens_holder_on_this_origin_is_served(shop):
    async def call(url, headers, mode):
        async with (
            httpx2.AsyncClient(headers=headers, timeout=60, trust_env=False) as web,
            Client(streamable_http_client(url, http_client=web), mode=mode) as client,
        ):
            return said(await client.call_tool("callers", {"symbol": "buy"}))

    with listening(shop) as access:
        url, key = access["url"], {"Authorization": f"Bearer {access['token']}"}
        own = url.removesuffix("/mcp")
        assert own.startswith("http://127.0.0.1:")
        for mode in ("auto", "legacy"):
            assert "test_buy" in asyncio.run(call(url, key, mode))
        assert status(url, key | {"Origin": own}) == 200
        for wrong in ("", "Bearer", "Bearer é", f"Basic {access['token']}"):
            assert status(url, {"Authorization": wrong} if wrong else {}) == 401
        for host in ("foreign.invalid", f"foreign.invalid:{own.rpartition(':')[2]}", "127.0.0.1"):
            assert status(url, key | {"Host": host}) == 421
        for origin in ("http://foreign.invalid", "null", "", "http://127.0.0.1:1"):
            assert status(url, key | {"Origin": origin}) == 403
        taken = shop.run("mcp", "--http", "--port", own.rpartition(":")[2])
        assert (taken.code, taken.err.count("\n")) == (2, 1)


def test_the_users_own_token_is_used_and_not_printed(shop):
    with listening(shop, BREVI_MCP_TOKEN="mine") as access:
        assert access["token"] is None
        assert status(access["url"], {"Authorization": "Bearer mine"}) == 200


def test_the_benchmark_compares_answers_that_agree(shop):
    serving = measure(shop.root, runs=1, symbol="buy")
    timings = {each.question: each for each in serving.timings}
    assert (serving.files, len(timings["callers"].server.samples)) == (4, 1)
    assert timings["rename"].library
    assert not timings["rename"].server
    assert [name for name, each in timings.items() if each.refusal] == ["review"]  # It has no git.
