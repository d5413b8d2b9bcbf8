import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

import brevi
from brevi.output import api, live, process_tree
from brevi.output import process as runner
from support import eventually, posix_only

BREVI = [sys.executable, "-P", "-m", "brevi"]

# Counts its signals. After the first, it leaves time for a second to arrive.
COUNTER = """
import signal, time
count = []
for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
    signal.signal(number, lambda number, _: count.append(number))
open("ready", "w").close()
while not count:
    time.sleep(0.01)
time.sleep(0.25)
print("signals", *count)
exit(7)
"""


def python(code):
    return [sys.executable, "-S", "-c", "from sys import exit\n" + code]


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_the_arguments_are_the_commands_own_and_no_shell_sees_them(project):
    arguments = ["--json", "--help", "--", "-C", "$HOME", "*", "a b", ""]
    outcome = project.brevi("run", *python("import sys; print(end=str(sys.argv[1:]))"), *arguments)
    assert outcome == (0, str(arguments), "")


def test_the_streams_are_merged_in_order_and_the_status_is_returned(project):
    code = "import os\nfor n in range(6): os.write(n % 2 + 1, b'%d' % n)\nexit(3)"
    assert project.brevi("run", "--", *python(code)) == (3, "012345", "")


def test_it_runs_in_the_folder_given_and_reads_standard_input(project):
    project.write({"part/name": "part"})
    command = [*BREVI, "-C", "part", "run", *python("print(end=open('name').read() + input())")]
    assert subprocess.check_output(command, cwd=project.root, input=b"ial") == b"partial"


def test_long_output_is_shortened(project):
    trimmed = brevi.run(python("print(end='fine ' * 99999); exit(1)"), project=project.root)
    assert (trimmed.exit_code, brevi.recall(trimmed.id)) == (1, b"fine " * 99999)


@posix_only
@pytest.mark.parametrize(
    ("command", "status"),
    [(["./absent"], 127), ([""], 127), (["./brevi.toml"], 126), (["sh", "-c", "kill -9 $$"], 137)],
)
def test_the_status_is_a_shells(project, command, status):
    outcome = project.brevi("run", *command)
    assert (outcome.code, outcome.err.count("\n")) == (status, status < 128)


@pytest.mark.parametrize(
    "option", [["--budget", "1"], ["--keep", "("], ["--timeout", "0"], ["--timeout", "nan"], []]
)
def test_a_bad_option_or_setting_is_refused_before_the_command_runs(project, option):
    project.write({"brevi.toml": "" if option else "[model]\nkey = 'k'"})
    assert project.brevi("run", *option, *python("open('ran', 'w')")).code == 2
    assert not (project.root / "ran").exists()


@pytest.mark.parametrize("command", ["git status", [], ["a\0"]])
def test_a_command_is_a_list_of_arguments(project, command):
    with pytest.raises(brevi.BreviError, match="the command"):
        brevi.run(command, project=project.root)


@posix_only
@pytest.mark.parametrize("send", ["kill", "killpg"])
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_reaches_the_command_once(project, send, name):
    number = signal.Signals[name]
    if signal.getsignal(number) == signal.SIG_IGN:
        pytest.skip("it is ignored here")
    with project.running("run", *python(COUNTER)) as process:
        eventually((project.root / "ready").exists)
        getattr(os, send)(process.pid, number)
        assert process.communicate(timeout=60) == (b"signals %d\n" % number, b"")
    assert process.returncode == 7


@posix_only
def test_an_interrupted_script_ends_with_its_children_and_its_output_is_printed(project):
    with project.running("run", "sh", "-c", "echo so far; sleep 99 & : >ready; wait") as process:
        eventually((project.root / "ready").exists)
        process.terminate()
        assert process.communicate(timeout=60) == (b"so far\n", b"")
    assert process.returncode == 128 + signal.SIGTERM


@posix_only
def test_a_command_that_outlasts_a_signal_is_passed_through_and_not_killed(project, monkeypatch):
    monkeypatch.setattr(runner, "_GRACE_SECONDS", 0)
    script = "trap '' TERM; echo so far; kill $PPID; until [ -e seen ]; do sleep 0.02; done"
    seen = project.root / "seen"
    trimmed = brevi.run(["sh", "-c", script], project=project.root, overflow=seen.write_bytes)
    assert (trimmed.exit_code, trimmed.stopped_by, seen.read_text()) == (0, "SIGTERM", "so far\n")


@posix_only
def test_the_command_reads_the_terminal_and_gets_one_ctrl_c(project):
    keyboard, terminal = os.openpty()
    log_in = "import os, sys; os.login_tty(int(sys.argv[1])); os.execv(sys.argv[2], sys.argv[2:])"
    child = python("print('read', open('/dev/tty').readline().upper())" + COUNTER)
    command = [*python(log_in), str(terminal), *BREVI, "run", *child]
    with subprocess.Popen(command, cwd=project.root, pass_fds=[terminal]) as process:
        os.write(keyboard, b"typed\n")
        eventually((project.root / "ready").exists)
        os.write(keyboard, b"\x03")
        screen = b""
        while b"signals" not in screen or not screen.endswith(b"\n"):
            screen += os.read(keyboard, 4096)
    os.close(keyboard)
    os.close(terminal)
    assert b"read TYPED" in screen
    assert (process.returncode, screen.splitlines()[-1]) == (7, b"signals 2")


@posix_only
def test_a_time_out_ends_even_stubborn_descendants_and_prints_what_there_is(project, monkeypatch):
    monkeypatch.setattr(runner, "_GRACE_SECONDS", 0.1)
    orphan = "(sleep 99 & echo $!);" if sys.platform == "linux" else ""
    script = f"{orphan} (trap '' TERM; exec sleep 99 >&- 2>&-) & echo $!; wait"
    outcome = project.brevi("run", "--timeout", "1", "sh", "-c", script)
    assert (outcome.code, outcome.err) == (124, "brevi: sh: timed out after 1 s\n")
    assert outcome.out
    eventually(lambda: all(is_gone(int(pid)) for pid in outcome.out.split()))


@pytest.mark.skipif(not os.path.exists("/bin/ps"), reason="needs ps")
@posix_only
def test_processes_can_be_listed_without_proc():
    assert (os.getpid(), os.getppid()) in [process[:2] for process in process_tree._from_ps()]


@posix_only
def test_a_process_left_in_the_background_is_neither_awaited_nor_killed(project):
    pid = int(project.brevi("run", "sh", "-c", "sleep 99 & echo $!").out)
    assert not is_gone(pid)
    os.kill(pid, signal.SIGKILL)


def test_output_past_the_limit_is_passed_through_whole(project, monkeypatch):
    monkeypatch.setattr(api, "LARGEST_INPUT", 100_000)
    command = python("print(end='0123456789' * 50_000); exit(4)")
    outcome = project.brevi("run", *command)
    assert (outcome.code, outcome.out) == (4, "0123456789" * 50_000)
    assert "over the limit" in outcome.err
    assert brevi.run(command, project=project.root).text == outcome.out


@posix_only
@pytest.mark.parametrize(
    ("arguments", "status"), [(["sh", "-c", "echo a; exit 5"], 5), (["--mode", "off", "yes"], 141)]
)
def test_a_closed_pipe_is_quiet_and_keeps_the_status(project, arguments, status):
    with project.running("run", *arguments) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == status


def test_it_runs_outside_the_main_thread(project):
    with ThreadPoolExecutor() as threads:
        ran = threads.submit(brevi.run, python("exit(6)"), project=project.root)
    assert ran.result().exit_code == 6


def test_windows_finds_a_cmd_file_and_not_the_shell_script_beside_it(project, monkeypatch):
    project.write({"bin/npm": "", "bin/npm.cmd": ""})
    monkeypatch.setenv("PATH", str(project.root / "bin"))
    for name in ("npm", "npm.cmd", "bin/npm"):
        assert runner._windows_program(name, project.root) == str(project.root / "bin/npm.cmd")


@posix_only
def test_streams_that_were_closed_from_the_start_keep_the_status(project):
    command = ["sh", "-c", '"$@" >&- 2>&-', "sh", *BREVI, "run", "sh", "-c", "echo a; exit 5"]
    assert subprocess.call(command, cwd=project.root) == 5


def test_a_servers_line_is_passed_on_while_it_lives_and_only_once(project, monkeypatch):
    monkeypatch.setattr(live, "_PAUSE_SECONDS", 0.05)
    server = "import os, time\nprint('ready', flush=True)\n"
    server += "while not os.path.exists('seen'): time.sleep(0.01)\nprint('bye')"
    seen = project.root / "seen"
    ran = brevi.run(python(server), project=project.root, overflow=seen.write_bytes, timeout=60)
    assert (ran.exit_code, seen.read_bytes().split(), ran.data.split()) == (0, [b"ready"], [b"bye"])


@posix_only
def test_what_a_background_process_writes_after_the_command_has_ended_is_saved(project):
    script = "(until [ -e go ]; do sleep 0.02; done; echo late && : >alive) &"
    outcome = project.brevi("run", "sh", "-c", script)
    log = Path(outcome.err.partition(" goes to ")[2].strip())
    project.write({"go": ""})
    eventually((project.root / "alive").exists)
    eventually(lambda: log.read_text() == "late\n")
    assert (outcome.code, log.stat().st_mode & 0o077) == (0, 0)
    brevi.purge()
    assert not log.exists()


@posix_only
def test_a_background_process_outlives_a_full_log(project, monkeypatch):
    monkeypatch.setattr("brevi.output.process._LOG_BLOCKS", 1)
    script = "(until [ -e go ]; do sleep 0.02; done; seq 99999 && : >alive) &"
    log = Path(brevi.run(["sh", "-c", script], project=project.root).background_log)
    project.write({"go": ""})
    eventually((project.root / "alive").exists)
    assert 0 < log.stat().st_size <= 1024
