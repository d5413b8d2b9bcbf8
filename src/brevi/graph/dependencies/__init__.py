"""Reads the declarations of the project's installed packages, and runs none of their code.

    environment.py   finds the installations
    probes.py        reads one file or folder in them, and tells later whether it has changed
    files.py         serves the resolver, which asks only for what an import reaches
    cache.py         keeps the files' facts by content, for all of the user's projects

Which file an import names is each language's own rule: see `installed.py` in its folder.
"""
