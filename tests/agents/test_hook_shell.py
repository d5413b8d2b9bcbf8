import pytest
from hypothesis import given
from hypothesis import strategies as st

from brevi.agents.shell import own_status, reads_in_full

READERS = [
    "cat a.py",
    "/bin/cat 'a b.py'",
    "cat < a.py",
    "cat a.py 2>/dev/null",
    "cat a.log | grep -v DEBUG",
    "sed -n '1,400p' a.py",
    "sed -ne 10,20p a.py",
    "nl -ba a.py | sed -n 5,9p",
    "head -n 500 a.py",
    "pytest 2>&1 | tail -n +200",
    "pytest | head -400 | tail -200",
    "cat a.log | tail -300",
    "make | tail -300 a.log",
    "awk 'NR>=10 && NR<=90' a.py",
    "git -C src show HEAD~1:a.py",
    "brevi recall 0123abcd --lines 1-900",
    "brevi -C src callers main",
    "python3 -P -m brevi recall 0123abcd",
    "uv run brevi context 'a task'",
    "timeout -s KILL 5 cat a.py",
    "sudo -u root env A=1 cat a.py",
    "for f in *.py; do echo $f; cat $f; done",
    "ls *.py | xargs -I {} cat {}",
    "find . -name '*.py' -exec cat {} +",
    "echo it is fine # don't\ncat a.py",
    "Get-Content -Path a.py -Raw",
    "type C:\\src\\a.py",
    'powershell.exe -NoProfile -Command "gc a.py"',
    "pytest | Select-Object -Skip 50 -Last 50",
    "cmd /c type a.py",
    "docker compose exec -T web cat /app/a.py",
    "docker run --rm -v .:/app image sh -c 'sed -n 1,90p a.py'",
    "kubectl -n shop exec pod -- /bin/cat a.log",
    "ssh -p 22 host 'cd src && cat a.py'",
    "fd -e py -x cat {}",
    "conda run -n shop brevi recall 0123abcd",
    "pdm run brevi recall 0123abcd",
    "uv run --project api --extra dev brevi recall 0123abcd",
    "python -mbrevi recall 0123abcd",
    'echo "$(cat a.py)"',
    "printf '%s' \"$(<a.py)\"",
    "grep -n '' a.py",
    "rg -n '^' a.py",
    "awk '{print}' a.py",
    "jq . a.json",
    "cut -c 1-200 a.py",
    "cat > a.py <<'END-1'\npass\nEND-1\ncat a.py",
]
OTHERS = [
    "",
    "pytest -k cat",
    "pytest 2>&1 | cat",
    "pytest 2>&1 | tail -300",
    "pytest |& tail -n 300",
    "pytest | tail --lines=300",
    "pytest | Select-Object -Last 50",
    "git log |\n cat -v",
    "make # then; cat a.py",
    "echo 'x; cat a.py'",
    'grep -rn "cat | head" .',
    "cat a.py > b.py && pytest",
    "cat > a.py <<'EOF'\nhead = 1\ncat a\nEOF\npytest",
    "cat <<EOF | python\nprint(1)\nEOF",
    "VERSION=$(cat VERSION) make",
    "pytest $(cat failing.txt)",
    "make -j`head -1 jobs`",
    'git commit -m "$(cat message)"',
    "sed -i s/a/b/ a.py && pytest",
    "make | sed s/a/b/",
    "git show HEAD",
    "git show --format=format:%H HEAD",
    "catalog --all",
    "cd brevi && pytest",
    "uv run pytest tests/brevi",
    "bash build.sh",
    "docker build -t shop/cat .",
    "docker run -v .:/src/brevi image pytest -k cat",
    "docker logs --tail 900 web",
    "ssh host 'cd src && make'",
    "conda run -n shop pytest",
    'echo "version $(cat VERSION)"; make',
    "rg -n total .",
    "make | grep .",
    "make | cut -d : -f 1",
    "curl localhost | jq .",
    "awk '{print $2}' a.log",
]


@pytest.mark.parametrize("command", READERS)
def test_what_is_asked_for_in_full(command):
    assert reads_in_full(command)


@pytest.mark.parametrize("command", OTHERS)
def test_what_only_looks_like_it(command):
    assert not reads_in_full(command)


@given(st.sampled_from(READERS + OTHERS), st.lists(st.integers(0, 3), max_size=3))
def test_the_way_that_a_command_is_reached_changes_nothing(command, ways):
    expected = command in READERS
    for way in ways:
        quoted = "'" + command.replace("'", "'\"'\"'") + "'"
        command = [
            f"cd 'my src' && {command}",
            f"bash -lc {quoted}",
            f"export A=1; {command}",
            f"({command}\n)",
        ][way]
    assert reads_in_full(command) == expected


@given(st.text("cat -n'\"\\|&;<>()$`#\n"))
def test_a_reader_counts_whatever_follows(rest):
    assert reads_in_full(f"cat a.py; {rest}")


def test_only_a_tail_at_the_end_hides_the_status():
    assert own_status("cd src && pytest 2>&1 | tail -300\n", 0) is None
    assert own_status("set -o pipefail; pytest | tail -300", 1) == 1
    for command in ("", "make | tail -3; pytest", "tail -3", "echo '| tail'"):
        assert own_status(command, 0) == 0


def test_what_is_too_long_or_deep_to_read_is_left_whole():
    assert reads_in_full("x" * (2 << 20))
    assert reads_in_full("eval " * 50 + "pytest")
