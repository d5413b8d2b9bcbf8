"""Print the `path:line` of a project's most called symbol, for `make run` to ask about."""

import sys
from collections import Counter

import brevi

calls = Counter(
    f"{call.target_file}:{call.target_line}" for call in brevi.Graph(sys.argv[1]).export()
)
if not calls:
    sys.exit("No call in this project leads to another part of it.")
sys.stdout.write(calls.most_common(1)[0][0] + "\n")
