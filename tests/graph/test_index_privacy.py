"""The index holds text from private files, so only its owner may read it."""

import os
import stat

import pytest

from support import SHOP, posix_only

pytestmark = posix_only


def modes(project):
    return [stat.S_IMODE(os.stat(project.root / p).st_mode) for p in (".brevi", ".brevi/index.db")]


def test_a_new_index_is_private(project):
    project.write(SHOP).graph.index()
    assert modes(project) == [0o700, 0o600]


def test_an_existing_index_becomes_private_without_a_rebuild(project):
    project.write(SHOP).graph.index()
    (project.root / ".brevi").chmod(0o755)
    (project.root / ".brevi/index.db").chmod(0o644)
    assert project.graph.status().synced["parsed"] == 0
    assert modes(project) == [0o700, 0o600]


def test_a_folder_of_another_user_is_not_written_to(project):
    if os.geteuid() != 0:
        pytest.skip("only root can give a folder away")
    (project.root / ".brevi").mkdir()
    os.chown(project.root / ".brevi", 12345, 12345)
    assert project.write(SHOP).graph.status().symbols
    assert not os.listdir(project.root / ".brevi")
