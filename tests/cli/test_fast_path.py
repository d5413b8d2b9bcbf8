import subprocess
import sys

import click
import pytest
from hypothesis import given
from hypothesis import strategies as st

from brevi.cli.commands.trim import trim
from brevi.cli.fast_path import FAST_COMMANDS, fast_command

FLAGS = list(FAST_COMMANDS["trim"][2])
WORDS = [*FLAGS, "--json=1", "--budget=7", "--keep=a=b", "--query=", "--help", "--", "-1", "x", ""]


def test_it_knows_each_option():
    assert sorted(FLAGS) == sorted(flag for option in trim.params for flag in option.opts)


@given(st.lists(st.sampled_from(WORDS), max_size=4))
def test_it_reads_a_line_as_click_would_or_leaves_it_to_click(words):
    if command := fast_command(["-C", "a", "-C", "b", "trim", *words]):
        parsed = trim.make_context("trim", list(words)).params
        assert command.keywords.items() <= parsed.items()
        assert not any(parsed[name] for name in parsed.keys() - command.keywords.keys())
        assert command.args[0].parts == ("a", "b")
    elif "--" not in words:
        with pytest.raises((click.UsageError, click.exceptions.Exit)):
            trim.make_context("trim", list(words))


@pytest.mark.parametrize(
    ("lines", "unwanted"),
    [(1, {"hashlib", "brevi.output.shorten"}), (5000, set())],
)
def test_trim_imports_little(project, lines, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "brevi", "trim", "--budget", "4000"]
    finished = subprocess.run(
        command, input=b"\xff\r\n" * lines, cwd=project.root, capture_output=True, check=True
    )
    imported = {line.split()[-1] for line in finished.stderr.decode().splitlines()}
    assert "brevi.output.decision" in imported
    assert not imported & {"click", "platformdirs", "subprocess", "brevi.graph", *unwanted}
    assert (finished.stdout == b"\xff\r\n") == (lines == 1)
