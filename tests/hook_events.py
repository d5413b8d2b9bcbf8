"""Events for `brevi hook`, and what its replies say."""

import json
import re

import brevi
from brevi.catalog.markup import full_catalog

LOG = "".join(f"step {step}: compiled unit{step}.o\n" for step in range(900)) + "finished\n"
FAILURE = LOG.replace("step 40:", "error: the kettle is empty\nstep 40:")
SKILLS = {
    "orchid-care": "Water and repot orchids, and nurse their roots.",
    "banjo-tuning": "Tune a banjo, and change its strings.",
    "canal-trips": "Plan a journey by narrowboat through the locks.",
}
CATALOG = full_catalog(brevi.Skill(name, text) for name, text in SKILLS.items())


def hook(project, agent, event):
    """Return the reply, or None if there is none."""
    data = event if isinstance(event, bytes) else json.dumps(event).encode()
    outcome = project.brevi("hook", agent, stdin=data)
    assert outcome.code == 0
    return outcome.json() if outcome.out else None


def recalled(text):
    return brevi.recall(re.search(r"brevi recall (\w+)", text)[1]).decode()


def bash(stdout=LOG, command="make", **response):
    return {
        "hook_event_name": "PostToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": command},
        "tool_response": {"stdout": stdout, "stderr": "", "interrupted": False, **response},
    }


def install(project, folder, skills=SKILLS, extra=""):
    for name, text in skills.items():
        front_matter = f"---\nname: {name}\ndescription: {text}\n{extra}---\n"
        project.write({f"{folder}/skills/{name}/SKILL.md": front_matter})


def described(project, prompt, agent="claude", session="one"):
    name = {"gemini": "BeforeAgent", "cursor": "beforeSubmitPrompt"}.get(agent, "UserPromptSubmit")
    event = {"hook_event_name": name, "event": "prompt", "prompt": prompt, "session_id": session}
    reply = hook(project, agent, event | {"catalog": CATALOG}) or {}
    if "hookSpecificOutput" in reply:
        assert reply["hookSpecificOutput"]["hookEventName"] == name
        reply = reply["hookSpecificOutput"]
    text = reply.get("additionalContext") or reply.get("additional_context") or reply.get("skills")
    return re.findall(r"^- ([\w-]+):", text or "", re.MULTILINE)
