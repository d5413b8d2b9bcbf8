"""Git's refusal of a repository is an error with git's reason, never "no repository"."""

import pytest

from brevi import git
from brevi.agents.doctor import doctor
from support import SHOP

COMMANDS = ["affected", "affected --since HEAD", "ignore apply", "ignore audit", "index", "map"]


@pytest.fixture(params=["dubious ownership", "index file"])
def reason(request, project, monkeypatch):
    project.write(SHOP).commit()
    if request.param == "dubious ownership":
        monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    else:
        project.write({".git/index": "damaged"})
    return request.param


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_stops_with_the_reason(project, reason, command):
    outcome = project.brevi(*command.split())
    assert outcome.code == 2
    assert reason in outcome.err


def test_doctor_reports_the_reason(project, reason):
    (check,) = [check for check in doctor(project.root).checks if check.subject == "git"]
    assert check.status == "fault"
    assert reason in check.detail


def test_no_repository_is_not_an_error_in_any_language(project, monkeypatch):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(project.root.parent))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("LANGUAGE", "de")
    assert git.read_checked(project.root, "ls-files") is None
