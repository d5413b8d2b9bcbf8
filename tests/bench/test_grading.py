import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brevi.bench.figures import standing
from brevi.bench.graph import keys
from brevi.bench.graph.grader import Edge, Grader
from brevi.bench.graph.keys import Site, Target
from brevi.bench.graph.oracles.declaration_start import with_headings
from brevi.errors import BreviError

ADD = Target("cart.py", "add", line=12, start_line=11, doc_line=8)
OVERRIDE = Target("gift.py", "add", 3, 3)
CART = (Target("cart.py", "Cart", 1, 1), Target("cart.py", "__init__", 2, 2))
SITES = [
    Site("a.py", "add", 5, 4, "internal", (ADD,), (OVERRIDE,)),
    Site("a.py", "add", 7, 7, "external"),
    Site("a.py", "add", 8, 8, "unknown"),
    Site("a.py", "Cart", 9, 9, "internal", CART),
    Site("a.py", "then", 10, 10, "indirect", (Target("a.py", "then", 1, 1),)),
]


@pytest.mark.parametrize(
    ("edge", "verdict"),
    [
        (("a.py", 5, "cart.py", 12, "add"), "correct"),
        (("a.py", 4, "cart.py", 11, "Cart.add"), "correct"),
        (("a.py", 5, "cart.py", 8, "add"), "correct"),
        (("a.py", 5, "cart.py", 8, "other"), "unjudged"),
        (("a.py", 5, "gift.py", 3, "add"), "dispatch"),
        (("a.py", 5, "set.py", 1, "add"), "wrong"),
        (("a.py", 7, "cart.py", 12, "add"), "wrong"),
        (("a.py", 8, "cart.py", 12, "add"), "unjudged"),
        (("a.py", 9, "cart.py", 2, "__init__"), "correct"),
        (("a.py", 10, "a.py", 1, "its_function"), "unjudged"),
        (("b.py", 1, "cart.py", 12, "add"), "uncovered"),
    ],
)
def test_an_edge_is_judged_by_the_sites_on_its_line(edge, verdict):
    assert Grader(SITES).verdict(Edge(*edge))[0] == verdict


def test_a_tool_that_keeps_one_of_two_sites_has_the_pair():
    again = Site("a.py", "add", 20, 20, "internal", (ADD,))
    grade = Grader([SITES[0], again]).grade([Edge("a.py", 5, "cart.py", 12, "add")])
    assert (grade.found, grade.internal, grade.pairs_found, grade.pairs) == (1, 2, 1, 1)


def test_misses_are_grouped_by_cause():
    grade = Grader(SITES).grade([Edge("a.py", 5, "set.py", 1, "add")])
    assert (grade.found, grade.internal, grade.sites) == (0, 2, 5)
    assert grade.misses == {"bound to a namesake": 1, "no edge: a constructor or an alias": 1}


edges = st.builds(
    Edge,
    st.just("a.py"),
    st.integers(4, 10),
    st.sampled_from(["cart.py", "gift.py"]),
    st.sampled_from([2, 3, 12]),
    st.just("add"),
)


@given(st.lists(edges))
def test_repeated_rows_gain_nothing_and_every_site_is_accounted_for(given_edges):
    grade = Grader(SITES).grade(given_edges)
    assert Grader(SITES).grade(given_edges[::-1] * 2) == grade
    assert grade.found + sum(grade.misses.values()) == grade.internal


def test_two_keys_agree_where_both_send_an_internal_call_to_one_target():
    elsewhere = [Site("a.py", "add", 5, 5, "internal", (OVERRIDE,)), SITES[3]]
    assert keys.agreement(SITES, SITES) == (2, 2)
    assert keys.agreement(SITES, elsewhere) == (1, 2)


@pytest.mark.parametrize(
    ("language", "text", "first"),
    [
        ("c", "int f(void);\nstatic int\nf(void) {}", 2),
        ("kotlin", "fun f(a: A) = 1\n@Test\nfun f() {}", 2),
        ("kotlin", "@Test\n@Test fun f(a: A) = 1\nfun f() {}", 3),
    ],
)
def test_a_target_reaches_up_to_its_heading_and_no_further(tmp_path, language, text, first):
    (tmp_path / "a").write_text(text)
    site = Site("a", "f", 9, 9, "internal", (Target("a", "f", 3, 3),))
    assert with_headings(language, tmp_path, [site])[0].targets[0].doc_line == first


def test_a_key_is_read_plain_or_packed(tmp_path):
    (tmp_path / "plain").write_bytes(keys.encode(SITES))
    assert keys.read_key(tmp_path / "plain") == SITES
    tables = {
        "decls": [["cart.py", "add", 8, 11, 12], ["gift.py", "add", 0, 3, 3]],
        "groups": [[0], [1]],
    }
    sites = {"file": "a.py", "sites": [["add", 5, 4, "internal", 0, 1]]}
    (tmp_path / "packed").write_bytes(
        gzip.compress(f"{json.dumps(tables)}\n{json.dumps(sites)}".encode())
    )
    assert keys.read_key(tmp_path / "packed") == SITES[:1]
    (tmp_path / "bad").write_text('{"file": 1}')
    with pytest.raises(BreviError, match="bad: not a key"):
        keys.read_key(tmp_path / "bad")


@pytest.mark.parametrize(
    ("ours", "theirs", "verdict"),
    [
        ((95, 100), (80, 100), "lead"),
        ((80, 100), (95, 100), "loss"),
        ((19, 20), (17, 20), "tie"),
        ((100_000, 100_000), (99_700, 100_000), "tie"),
        ((99_700, 100_000), (100_000, 100_000), "loss"),
        ((5, 5), (0, 0), "tie"),
    ],
)
def test_a_lead_needs_a_difference_and_room_for_one(ours, theirs, verdict):
    assert standing(ours, theirs) == verdict
