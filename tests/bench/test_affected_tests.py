"""`brevi bench affected` breaks functions in a copy, and counts what was missed."""

from brevi.bench.graph.affected_tests import Breakage, score

PROJECT = {
    "src/prices.py": 'def net():\n    """Doc."""\n    return 1\n\n\ndef tax(): return 2\n',
    "tests/test_net.py": "from prices import net\ndef test_net():\n    net()\n",
    "tests/test_tax.py": "from prices import tax\ndef test_tax():\n    tax()\n",
}


def test_real_failures_are_held_against_the_selection(project, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    outcome = project.write(PROJECT).commit().brevi("bench", "affected", ".", "--json")
    results = outcome.json()
    found = {each["function"]: (each["failing"], each["selected"]) for each in results["breakages"]}
    assert found == {name: ([f"tests/test_{name}.py"],) * 2 for name in ("net", "tax")}
    assert (outcome.code, results["share_selected"]) == (0, 0.5)
    assert not project.git("status", "--porcelain")


def test_a_missed_file_fails_the_gate_and_so_does_no_evidence():
    missed = Breakage("a.py", 1, "f", failing=("x", "y"), selected=("x",), missed=("y",))
    verdict = score([missed], 4, seed=1).verdict
    assert (verdict.measured, verdict.is_met) == (0.5, False)
    assert not score([missed._replace(failing=(), missed=())], 4, seed=1).verdict.is_met


def test_a_folder_that_is_no_checkout_is_refused(project):
    outcome = project.write(PROJECT).brevi("bench", "affected", ".")
    assert outcome.code == 2
    assert "not the root of a git checkout" in outcome.err
