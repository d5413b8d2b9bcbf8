import os
import sys

import psutil
import pytest

from brevi.bench.processes import RunError, run

HUNGRY = """
import time
ballast = b"x" * 80_000_000
while time.process_time() < 0.3:
    pass
time.sleep(0.7)
"""


def python(folder, code, *arguments):
    return run([sys.executable, "-c", code, *arguments], folder, os.environ)


def test_a_childs_cpu_and_memory_are_counted(tmp_path):
    parent = "import subprocess, sys; subprocess.run([sys.executable, '-c', sys.argv[1]])"
    measured = python(tmp_path, parent, HUNGRY)
    assert measured.cpu >= 0.25
    assert measured.memory >= 80_000_000


def test_a_process_that_is_left_behind_is_ended(tmp_path):
    parent = """
import subprocess, sys, time
sleeper = [sys.executable, "-c", "import time; time.sleep(60)"]
print(subprocess.Popen(sleeper, start_new_session=True).pid)
time.sleep(1)
"""
    daemon = int(python(tmp_path, parent).output)
    assert not psutil.pid_exists(daemon) or psutil.Process(daemon).status() == psutil.STATUS_ZOMBIE


def test_a_failure_gives_the_programs_last_words(tmp_path):
    with pytest.raises(RunError, match="exit status 1: no room"):
        python(tmp_path, "raise SystemExit('no room')")
