import codecs
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brevi.graph.snapshot.decoding import normalise

SOURCE = "def café():\n    pass\n\ncafé()\n"

SAVED_AS = {
    "bom": SOURCE.encode("utf-8-sig"),
    "crlf": SOURCE.replace("\n", "\r\n").encode(),
    "cr": SOURCE.replace("\n", "\r").encode(),
    "latin-1": SOURCE.encode("latin-1"),
    "mixed": SOURCE.encode().replace("é".encode(), b"\xe9", 1),
    "utf-16": SOURCE.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be-bom": codecs.BOM_UTF16_BE + SOURCE.encode("utf-16-be"),
    "utf-16-le": SOURCE.encode("utf-16-le"),
    "utf-16-be": SOURCE.encode("utf-16-be"),
    "utf-32": SOURCE.encode("utf-32"),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_form_of_a_file_gives_the_same_edges_and_lines(project, form):
    project.write({"süße sachen/a b.py": SAVED_AS[form]})
    assert project.edges() == ["süße sachen/a b.py:4 -> süße sachen/a b.py:1 café"]
    assert project.graph.callers("café").calls[0].source == "café()"


@pytest.mark.parametrize("first_lines", ["# coding: koi8-r\n", "#!python\n# -*- coding=koi8-r\n"])
def test_a_python_coding_line_is_obeyed(first_lines):
    text = first_lines + "имя = 1\n"
    assert normalise("a.py", text.encode("koi8-r")) == text.encode()


@pytest.mark.parametrize("coding", ["ascii", "no-such-codec", "zlib"])
def test_a_coding_line_that_does_not_fit_is_passed_over(coding):
    text = f"# coding: {coding}\nné = 1\n"
    assert normalise("a.py", text.encode()) == text.encode()


@pytest.mark.parametrize("data", [b"\0" * 64, b"\0\1\2\3", random.Random(0).randbytes(4000)])
def test_binary_data_is_not_text(data):
    assert normalise("video.ts", data) is None


def test_one_nul_in_a_string_does_not_make_source_binary():
    source = b'const separator = "\0";\n' + b"export function f() {}\n" * 10
    assert normalise("a.ts", source) == source


@given(st.binary())
def test_any_bytes_give_clean_text_or_none(data):
    text = normalise("a.py", data)
    assert text is None or "\r" not in text.decode()


@given(
    st.lists(st.text(st.characters(categories=["L", "N", "P"]), max_size=8), max_size=5),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_text_survives_any_encoding_and_line_end(lines, encoding, line_end):
    assert normalise("a.go", line_end.join(lines).encode(encoding)) == "\n".join(lines).encode()
