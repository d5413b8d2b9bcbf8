"""Build a project from nothing, and report how much of the work is serial.

    python scripts/serial_share.py DIR

The serial part is this process's CPU time. The script needs the `resource` module, which Windows
lacks.
"""

import resource
import sys
import time
from pathlib import Path

import brevi

RSS_UNIT = 1 if sys.platform == "darwin" else 1024

graph = brevi.Graph(sys.argv[1])
start = time.perf_counter()
status = graph.index(full=True)
built = time.perf_counter()
lines = [f"{sum(status.files.values()):,} files in {built - start:.1f} s"]
for name, who in (("client", resource.RUSAGE_SELF), ("workers", resource.RUSAGE_CHILDREN)):
    usage = resource.getrusage(who)
    seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss * RSS_UNIT / 1e6
    lines.append(f"{name}: {seconds:.1f} CPU s, at most {megabytes:,.0f} MB in one process")
lines.append(f"index: {Path(status.database).stat().st_size / 1e6:,.0f} MB")
graph.index()
lines.append(f"a sync with no change: {time.perf_counter() - built:.2f} s")
sys.stdout.write("\n".join(lines) + "\n")
