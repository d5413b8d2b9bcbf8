import msgspec

from brevi.bench.graph import serving, startup

APP = """\
import flask
from lib import Tea, brew

app = flask.Flask("a")

class Green(Tea): ...

@app.get("/teas")
def teas():
    return brew(), brew()
"""


def test_every_question_is_timed_and_its_table_survives_storage(project, monkeypatch):
    monkeypatch.setattr(startup, "_SHORT_RUNS_PER_RUN", 1)
    monkeypatch.setattr(serving.scratch, "_SETTLING_SECONDS", 0)
    monkeypatch.setattr(serving, "_BUILDS", 1)
    monkeypatch.setattr(startup, "_LARGE", 30_000)
    monkeypatch.setitem(startup._TARGETS, 30_000, 70)
    project.write({"lib.py": "class Tea: ...\ndef brew(): ...\n", "app.py": APP}).commit()
    served = serving.measure(project.root, runs=1, symbol="teas")
    assert (served.files, served.file) == (2, "lib.py")
    assert [each.refusal for each in served.timings if each.refusal or not each.command] == []
    assert {each.question for each in served.timings if not each.server} == {
        *("status", "implementations", "unused", "rename", "export", "view"),
        "index of a second checkout",
    }

    rows = [served, *startup.measure(runs=1)]
    stored = msgspec.json.decode(msgspec.json.encode(rows), type=list[serving.Row])
    text = "\n".join(serving.lines(stored))
    assert text == "\n".join(serving.lines(rows))
    assert "| callers | `brew` (1) |" in text
    assert "| refs | `teas` |" in text
    assert "| `trim` of a test run of 20 KB |" in text
