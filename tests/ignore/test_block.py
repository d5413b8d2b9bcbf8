import os
import stat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brevi import BreviError
from brevi.ignore.core.block import (
    decode_file,
    encode_file,
    parse_document,
    render_document,
    validate_extra,
)
from support import posix_only

START, END = b"# >>> brevi ignore, format 1 >>>\n", b"# <<< brevi ignore <<<\n"
BOM = b"\xef\xbb\xbf"
OCCAM = b"""\
# >>> occam-gitignore >>>
# --- template ---
*.theirs

# --- user_extra ---
/scratch/
!wanted.log
# <<< occam-gitignore <<<
"""

pieces = [b"a", b"#", b"!", b" ", b"\n", b"\r\n", b"\r", b"\xe9", b"\x85", b"\x0c", b"\xe2\x80\xa8"]
contents = st.lists(st.sampled_from(pieces)).map(b"".join)
extras = st.lists(st.from_regex("[a-c/*\u00e9][a-c #!\\\\\u2028]{0,4}x ?", fullmatch=True))


def applied(data, body=("*.o",), extras=()):
    return encode_file(render_document(parse_document(decode_file(data, "f"), "f"), body, extras))


@given(st.sampled_from([b"", BOM]), contents, extras)
def test_every_other_byte_stays_and_a_second_writing_changes_nothing(bom, own, extras):
    once = applied(bom + own, extras=extras)
    head, _, tail = once.partition(END.strip())
    assert head.startswith(bom + START.strip())
    assert tail in (b"\n" + own, b"\r\n" + own)
    assert head.count(b"\r\n") == (head.count(b"\n") if tail.startswith(b"\r") else 0)
    assert applied(once, extras=extras) == once
    assert applied(applied(once, ["other"]), extras=extras) == once
    assert parse_document(decode_file(once, "f"), "f").extras == tuple(extras)


@given(contents, contents, st.sampled_from([START + b"old\n" + END, OCCAM]))
def test_a_block_moves_to_the_top(before, after, block):
    assert applied(b"x\n" + before + b"\n" + block + after) == applied(
        b"x\n" + before + b"\n" + after
    )


@given(st.lists(st.sampled_from([START, END, b"own\n"])))
def test_markers_are_one_pair_or_none(lines):
    if [line for line in lines if line != b"own\n"] in ([], [START, END]):
        assert applied(b"".join(lines)).count(START) == 1
    else:
        with pytest.raises(BreviError, match=r"f:\d+: .*marker"):
            applied(b"".join(lines))


def test_line_ends_are_those_of_the_file():
    assert b"\n" not in applied(b"a\r\nb").replace(b"\r\n", b"")
    assert applied(START + END.strip()).endswith(END.strip())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (START + b"a\n", "no end marker"),
        (b"a\n" + END, ":2: an end marker with no start"),
        ((START + END) * 2, ":3: a doubled marker"),
        (START + END + OCCAM, "doubled"),
        (START.replace(b" >>>\n", b"\n") + END, "damaged"),
        (START.replace(b"1", b"2") + END, "newer Brevi"),
        ("a\n".encode("utf-16"), "UTF-16"),
        ("a\n".encode("utf-16-le"), "UTF-16"),
    ],
)
def test_what_cannot_be_rewritten_safely_is_left_alone(project, content, cause):
    outcome = project.write({".gitignore": content}).brevi("ignore", "apply")
    assert outcome.code == 2
    assert cause in outcome.err
    assert (project.root / ".gitignore").read_bytes() == content
    assert project.brevi("ignore", "generate").code == 0


@pytest.mark.parametrize("extra", ["a\nb", "a\r", END.decode().strip(), START.decode()[:-1], " "])
def test_an_extra_is_one_pattern(project, extra):
    with pytest.raises(BreviError):
        validate_extra(extra)
    assert project.brevi("ignore", "apply", "--extra", extra).code == 2
    assert not (project.root / ".gitignore").exists()


def test_extras_stay_until_they_are_removed(project):
    def recorded(*options):
        return project.brevi("ignore", "apply", "--json", *options).json()["extras"]

    project.write({".gitignore": OCCAM + b"mine\n"})
    assert recorded("--extra", "/tmp2/") == ["/scratch/", "!wanted.log", "/tmp2/"]
    assert recorded("--remove-extra", "/scratch/") == recorded() == ["!wanted.log", "/tmp2/"]
    text = (project.root / ".gitignore").read_text()
    assert "\n/tmp2/\n" in text
    assert text.endswith("<<<\n*.theirs\nmine\n")
    assert not any(word in text for word in ("occam", "scratch"))


def test_an_extra_of_the_settings_leaves_with_the_setting(project):
    project.write({"brevi.toml": '[ignore]\nextra = ["/scratch/"]'}).brevi("ignore", "apply")
    assert "-/scratch/" in project.write({"brevi.toml": ""}).brevi("ignore", "diff").out


def test_the_diff_is_what_apply_does(project):
    project.write({".gitignore": b"caf\xe9\nlast", "go.mod": ""}).commit()
    patch = project.root.parent / "patch"
    patch.write_bytes(encode_file(project.brevi("ignore", "diff").out))
    project.git("apply", str(patch))
    assert project.brevi("ignore", "diff") == (0, "", "")
    assert project.brevi("ignore", "apply").out == ".gitignore is up to date.\n"


@posix_only
def test_a_link_and_the_mode_stay(project):
    real = project.write({"config/ignore": "mine\n"}).root / "config/ignore"
    real.chmod(0o640)
    (project.root / ".gitignore").symlink_to("config/ignore")
    assert "symbolic link" in project.brevi("ignore", "apply").err
    assert (project.root / ".gitignore").is_symlink()
    assert real.read_bytes().startswith(START)
    assert stat.S_IMODE(real.stat().st_mode) == 0o640


@posix_only
@pytest.mark.parametrize("target", ["../elsewhere", ".git/elsewhere"])
def test_a_link_out_of_the_project_is_refused(project, target):
    (project.commit().root / ".gitignore").symlink_to(target)
    assert project.brevi("ignore", "apply").code == 2
    assert not (project.root / target).exists()


def test_a_failed_write_leaves_the_old_file_and_nothing_else(project, monkeypatch):
    def full(_descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert "No space" in project.write({".gitignore": "mine"}).brevi("ignore", "apply").err
    assert sorted(os.listdir(project.root)) == [".gitignore", "brevi.toml"]
    assert (project.root / ".gitignore").read_text() == "mine"
