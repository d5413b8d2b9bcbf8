import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import brevi
from brevi.agents.results import ResultShortener

LOG = "".join(f"tests/test_{n}.py::test_case_{n} PASSED\n" for n in range(900)) + (
    "FAILED tests/test_x.py::test_total - AssertionError: 3 != 4\n1 failed, 900 passed"
)


def anthropic(command, result, tool="Bash"):
    use = {"type": "tool_use", "id": "a", "name": tool, "input": {"command": command}}
    answer = {
        "type": "tool_result",
        "tool_use_id": "a",
        "content": [{"type": "text", "text": result}],
    }
    return {
        "messages": [{"role": "assistant", "content": [use]}, {"role": "user", "content": [answer]}]
    }


def chat(command, result, tool="bash"):
    call = {"id": "a", "function": {"name": tool, "arguments": json.dumps({"command": command})}}
    answer = {"role": "tool", "tool_call_id": "a", "content": result}
    return {"messages": [{"role": "assistant", "tool_calls": [call]}, answer]}


def responses(command, result, tool="shell"):
    arguments = json.dumps({"command": ["bash", "-lc", command]})
    call = {"type": "function_call", "call_id": "a", "name": tool, "arguments": arguments}
    return {"input": [call, {"type": "function_call_output", "call_id": "a", "output": result}]}


def gemini(command, result, tool="run_shell_command"):
    call = {"functionCall": {"name": tool, "args": {"command": command}}}
    answer = {"functionResponse": {"name": tool, "response": {"output": result}}}
    return {"contents": [{"role": "model", "parts": [call]}, {"role": "user", "parts": [answer]}]}


each_format = pytest.mark.parametrize("form", [anthropic, chat, responses, gemini])


def encoded(request):
    return json.dumps(request, indent=1).encode()


@each_format
def test_a_result_is_shortened_as_trim_would_and_all_else_is_kept(form, project):
    body = ResultShortener(project.root)(encoded(form("pytest -v", LOG)))
    trimmed = brevi.trim(LOG, command="pytest -v")
    assert "3 != 4" in trimmed.text
    assert json.loads(body) == form("pytest -v", trimmed.text)
    assert brevi.recall(trimmed.id, project=project.root) == LOG.encode()


@each_format
def test_what_was_read_in_full_or_by_another_tool_passes_untouched(form, project):
    shorten = ResultShortener(project.root)
    for request in (form("cat log.txt", LOG), form("pytest", LOG, "Read"), form("ls", "a b")):
        body = encoded(request)
        assert shorten(body) is body


@pytest.mark.parametrize(
    ("head", "tail"),
    [
        ("Exit code 1\n", "\n\n<system-reminder>\nKeep a list.\n</system-reminder>"),
        ("Chunk ID: 1\nWall time: 2 seconds\nProcess running with session ID 7\nOutput:\n", ""),
        ("", "\n\nCommand exited with code 1"),
        ("Note: The tool simplified the command to `a\nb`, and this is the output instead:\n", ""),
        ("Warning: truncated output (original token count: 9)\nTotal output lines: 9\n\n", ""),
        ("Output: ", "\nExit Code: 1\nProcess Group PGID: 12"),
        ("Output too large. Showing some. For full output see: /a\nOutput: ", ""),
        ("...output truncated...\n\nFull output saved to: /a\n\n", ""),
        ("", "\n\n[Showing lines 2-9 of 9. Full output: /a]\n\nCommand exited with code 1"),
    ],
)
def test_the_agents_own_words_round_an_output_stay_and_nothing_is_shortened_twice(
    head, tail, project
):
    once = ResultShortener(project.root)(encoded(chat("pytest", head + LOG + tail)))
    result = json.loads(once)["messages"][1]["content"]
    assert result.startswith(head + "[brevi")
    assert result.endswith(tail)
    assert brevi.recall(re.search(r"brevi recall (\w+)", result)[1]) == LOG.encode()
    assert ResultShortener(project.root)(once) is once


def test_a_preview_of_a_file_that_the_agent_saved_is_not_cut_again(project):
    body = encoded(chat("pytest", f"<persisted-output>\n{LOG[:2400]}\n</persisted-output>"))
    assert ResultShortener(project.root)(body) is body


def test_an_id_that_is_used_again_belongs_to_the_latest_call(project):
    messages = chat("cat log", LOG)["messages"] + chat("pytest", LOG)["messages"]
    sent = json.loads(ResultShortener(project.root)(encoded({"messages": messages})))["messages"]
    assert sent[1]["content"] == LOG
    assert sent[3]["content"].startswith("[brevi")


@settings(max_examples=15)
@given(
    st.lists(st.tuples(st.sampled_from(["make", "cat x"]), st.text(), st.booleans()), max_size=3)
)
def test_a_later_request_repeats_the_earlier_ones_byte_for_byte(shop, steps):
    messages, before = [], []
    for command, text, is_long in steps:
        messages += chat(command, text + LOG * is_long)["messages"]
        sent = json.loads(ResultShortener(shop.root)(encoded({"messages": messages})))["messages"]
        assert sent[: len(before)] == before
        before = sent


@pytest.mark.parametrize("body", [b"", b"[1", b"[" * 100_000, b'{"messages": [{"role": "tool"}]}'])
def test_what_is_no_request_passes(body, project):
    assert ResultShortener(project.root)(body) is body


def test_it_can_be_turned_off(project):
    body = encoded(chat("pytest", LOG))
    assert ResultShortener(project.root, mode="off")(body) is body


def test_codexs_json_envelope_is_kept_and_the_output_in_it_is_shortened(project):
    metadata = {"exit_code": 1, "duration_seconds": 0.5}
    request = responses("pytest", json.dumps({"output": LOG, "metadata": metadata}))
    once = ResultShortener(project.root)(encoded(request))
    sent = json.loads(json.loads(once)["input"][1]["output"])
    assert sent == {"output": brevi.trim(LOG, exit_code=1).text, "metadata": metadata}
    assert ResultShortener(project.root)(once) is once


def test_a_long_run_of_empty_lines_does_not_stall_a_request(project):
    body = ResultShortener(project.root)(encoded(chat("make", "a" + "\n" * 100_000 + "Error: b")))
    assert "Error: b" in json.loads(body)["messages"][1]["content"]


@pytest.mark.parametrize(
    ("command", "typed", "session", "is_shortened"),
    [
        ("pytest", "", 7, True),
        ("pytest", "", 8, False),
        ("sleep 20; cat log", "", 7, False),
        ("bash", "cat log\n", 7, False),
    ],
)
def test_what_codex_fetches_of_a_slow_command_counts_as_its_output(
    project, command, typed, session, is_shortened
):
    running = "Wall time: 10 seconds\nProcess running with session ID 7\nOutput:\n"
    ended = "Wall time: 3 seconds\nProcess exited with code 1\nOutput:\n"
    items = []
    for name, arguments, output in (
        ("exec_command", {"cmd": command}, running),
        ("write_stdin", {"session_id": 7, "chars": typed}, running),
        ("write_stdin", {"session_id": session}, ended + LOG),
    ):
        call, answer = responses("", output, name)["input"]
        items += [call | {"arguments": json.dumps(arguments)}, answer]
    sent = json.loads(ResultShortener(project.root)(encoded({"input": items})))["input"]
    short = brevi.trim(LOG, command=command, exit_code=1).text
    assert sent[-1]["output"] == ended + (short if is_shortened else LOG)


def test_vs_codes_terminal_is_a_shell_unless_the_user_edited_the_command(project):
    shorten = ResultShortener(project.root)
    assert b"[brevi" in shorten(encoded(chat("pytest", LOG, "run_in_terminal")))
    note = "Note: The user manually edited the command to `cat log`, and this is the output:\n"
    edited = encoded(chat("pytest", note + LOG, "run_in_terminal"))
    assert shorten(edited) is edited


def test_each_stream_of_a_shell_call_is_shortened_with_its_status(project):
    call = {"type": "shell_call", "call_id": "a", "action": {"commands": ["true", "pytest"]}}
    outputs = [
        {"stdout": "", "stderr": "", "outcome": {"type": "timeout"}},
        {"stdout": "ok", "stderr": LOG, "outcome": {"type": "exit", "exit_code": 1}},
    ]
    items = [call, {"type": "shell_call_output", "call_id": "a", "output": outputs}]
    sent = json.loads(ResultShortener(project.root)(encoded({"input": items})))["input"][1]
    assert sent["output"] == [
        outputs[0],
        outputs[1] | {"stderr": brevi.trim(LOG, exit_code=1).text},
    ]


def script(source, *printed, status="Script completed"):
    """A call of Codex's `exec` and its result."""
    call = {"type": "custom_tool_call", "call_id": source, "name": "exec", "input": source}
    texts = [f"{status}\nWall time 0.1 seconds\nOutput:\n", *printed]
    output = [{"type": "input_text", "text": text} for text in texts]
    return [call, {"type": "custom_tool_call_output", "call_id": source, "output": output}]


def printed(output, **fields):
    result = {"chunk_id": "7f", "wall_time_seconds": 0.5, **fields, "output": output}
    return json.dumps(result, separators=(",", ":"))


def last_text(project, items):
    once = ResultShortener(project.root)(encoded({"input": items}))
    assert ResultShortener(project.root)(once) is once
    return json.loads(once)["input"][-1]["output"][-1]["text"]


RUN = "const r = await tools.exec_command"


@pytest.mark.parametrize(
    ("source", "is_json_shortened", "is_text_shortened"),
    [
        (f'{RUN}({{"cmd": "pytest -k \\"a\\""}}); text(r)', True, True),
        (
            f"// cat's\n{RUN}({{ workdir: '/a', cmd: `echo $A; pytest` }}); text(r.output)",
            True,
            True,
        ),
        (f"{RUN}({{cmd: 'pytest'}}); text(r.output.slice(-9000))", True, False),
        (f"{RUN}({{cmd: 'pytest'}}); text(await tools.mcp__docs__read({{}}))", True, False),
        (f"{RUN}({{cmd: 'cd a\\ncat log'}})", False, False),
        (f"{RUN}({{cmd: 'pytest'}}); await tools.exec_command({{cmd: 'cat log'}})", False, False),
        (f"{RUN}({{cmd: 'pytest'}}); await tools.exec_command({{cmd}})", False, False),
        (f"{RUN}({{cmd: `${{program}} log`}})", False, False),
        (f"{RUN}({{cmd: 'c' + 'at log'}})", False, False),
        ("text(load('log'))", False, False),
    ],
)
def test_what_a_script_of_codex_prints_is_shortened_if_its_commands_are_known(
    project, source, is_json_shortened, is_text_shortened
):
    short = brevi.trim(LOG, exit_code=1).text if is_json_shortened else LOG
    items = script(source, printed(LOG, exit_code=1))
    assert last_text(project, items) == printed(short, exit_code=1)
    assert last_text(project, script(source, LOG)).startswith("[brevi") == is_text_shortened


def test_results_inside_other_json_or_after_codexs_warning_are_shortened(project):
    form = 'Warning: truncated output\n\n[{"value":%s},{"value":%s}]'
    items = script(f"{RUN}({{cmd: 'pytest'}})", form % (printed(LOG), printed("ok")))
    assert last_text(project, items) == form % (printed(brevi.trim(LOG).text), printed("ok"))


def test_a_result_that_codex_cut_inside_an_escape_is_left_whole(project):
    cut = printed(LOG).replace("\\n", "\\…9 tokens truncated…", 1)
    assert last_text(project, script(f"{RUN}({{cmd: 'pytest'}})", cut)) == cut


@pytest.mark.parametrize(("typed", "is_shortened"), [('""', True), ('"q"', False), ("key", False)])
def test_a_script_may_fetch_more_of_a_slow_command(project, typed, is_shortened):
    items = script(f"{RUN}({{cmd: 'pytest'}})", printed("", session_id=7))
    items += script(
        f"text(await tools.write_stdin({{session_id: 7, chars: {typed}}}))", printed(LOG)
    )
    assert ("[brevi" in last_text(project, items)) == is_shortened


def test_waiting_for_a_script_returns_more_of_its_output(project):
    items = script(f"{RUN}({{cmd: 'pytest'}})", status="Script running with cell ID 3")
    call, result = script("wait", LOG)
    items += [call | {"name": "wait", "arguments": '{"cell_id": "3"}'}, result]
    assert last_text(project, items).startswith("[brevi")
