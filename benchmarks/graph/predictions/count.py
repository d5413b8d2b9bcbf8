"""The instrument behind these predictions. It reads keys and source text, and imports no Brevi.

python count.py CORPUS KEYS
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path

# Each repository's language, and a guess at the share of its calls that stay unresolved.
SUBJECTS = {
    "flask": ("python", 0.10),
    "hono": ("typescript", 0.10),
    "gin": ("go", 0.01),
    "spark": ("java", 0.01),
}
DEFINITION = {
    "python": r"^\s*(?:async +)?(?:def|class) +(\w+)",
    "typescript": r"\b(?:function|class|interface) +(\w+)|^ +(?:async +)?(\w+)\(.*\{$",
    "go": r"^(?:func +(?:\([^)]*\) *)?|type +)(\w+)",
    "java": r"\b(?:class|interface|enum) +(\w+)|^ +(?:public|protected|private) [^=(]*?(\w+)\(",
}
UNTYPED_PARAMETERS = {
    "python": r"\blambda ([\w, ]+):",
    "typescript": r"\(([\w, ]+)\) *=>",
    "java": r"\(([\w, ]+)\) *->|(\w+) *->",
}


def found(pattern, text):
    return [match[match.lastindex] for match in re.finditer(pattern, text, re.MULTILINE)]


def unique_name(sites, texts, language, unresolved):
    names = Counter(name for text in texts.values() for name in found(DEFINITION[language], text))
    calls = {(s["file"], s["line"], s["name"], s["status"]) for s in sites if names[s["name"]] == 1}
    counts = Counter(status for *_, status in calls)
    return round(counts["internal"] * unresolved), round(counts["external"] * unresolved)


def no_expected_types(sites, texts, language, _):
    if language not in UNTYPED_PARAMETERS:
        return 0, 0
    lost = set()
    for site in (site for site in sites if site["status"] == "internal"):
        lines = texts[site["file"]].split("\n")
        above = "\n".join(lines[max(site["line"] - 30, 0) : site["line"]])
        parameters = ",".join(found(UNTYPED_PARAMETERS[language], above))
        chain = rf"\b(\w+)(?:\.\w+(?:\([^()]*\))?)*\.{re.escape(site['name'])}\b"
        if set(found(chain, lines[site["line"] - 1])) & set(re.split(r" *, *", parameters)):
            lost.add((site["file"], site["line"], site["name"]))
    return -len(lost), 0


if __name__ == "__main__":
    corpus, keys = map(Path, sys.argv[1:])
    for name, (language, unresolved) in SUBJECTS.items():
        sites = list(map(json.loads, (keys / f"{name}.jsonl").read_bytes().splitlines()))
        files = {site["file"] for site in sites}
        texts = {file: (corpus / name / file).read_text("utf-8", "replace") for file in files}
        for count in unique_name, no_expected_types:
            correct, wrong = count(sites, texts, language, unresolved)
            sys.stdout.write(f"{count.__name__} --expect {language}={correct},{wrong}\n")
