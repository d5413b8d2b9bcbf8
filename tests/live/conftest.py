import os

# These need the real agents, so a plain run leaves them out.
collect_ignore_glob = [] if os.environ.get("AGENT_PROGRAMS") else ["*.py"]
