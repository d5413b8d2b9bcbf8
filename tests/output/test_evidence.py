import random
import re

import pytest

from brevi.output.blocks import Blocks
from brevi.output.evidence import Kind, is_protected, kind_of, kind_of_form, normalise
from brevi.output.forms import form
from brevi.output.patterns import ROWS

PROTECTED = """\
ValueError: too many values
java.lang.IllegalStateException: pool is closed
Caused by: java.net.ConnectException
thread 'main' panicked at src/main.rs:4:5:
npm ERR! code ERESOLVE
fatal: not a git repository
2031-01-02T03:04:05.1234567Z ##[error]Process completed with exit code 2.
#12 3.210 E: Unable to locate package libfoo
web-1  | level=error msg="no route"
--- FAIL: TestTotal (0.00s)
not ok 4 - rounds
  1) Cart totals
[  FAILED  ] Cart.Total
    Received: -2
  left: 1497
    cart_test.go:12: got 3, want 4
    at Cart.total (/app/cart.js:10:5)
   at Shop.Cart.Total() in C:\\shop\\Cart.cs:line 12
    #3 0x4fb97b in free ring.c:9
\tfrom /app/cart.rb:3:in `total'
src\\cart.ts(3,14): error TS2339: no such property
shop/cart.py:1:1: F401 'os' imported but unused
[ERROR] /app/Cart.java:[12,8] cannot find symbol
<<<<<<< HEAD
\tboth modified:   cart.py
Command exited with status 3
Tests:       3 failed, 400 passed, 403 total
12 examples, 0 failures
The key must be rotated before release
Do not edit the generated file
bash: line 1: gcc: command not found
FAILED tests/test_job.py::test_state - AssertionError: job not PASSED
E       -   OK
10:00:00 ERROR job 7 was SKIPPED because the disk is full
app/(auth)/[id]/page.tsx:12:5: Missing key prop
/home/My Project/cart.py:3: F401 unused
bin/deploy:12:5: note: Double quote to prevent globbing
api  |   File "/app/cart.py", line 3, in total
[pod/api-1/app]     at Cart.total (/app/cart.js:10:5)
time=12 level=ERROR msg=boom
bash: line 1: 4242 Segmentation fault ./a.out
db-0   0/1   OOMKilled   3   1h
cp: cannot stat 'x': Not a directory
shop.models.User.DoesNotExist: no such user
Warning: you must not restart the server
Don't edit generated files
main.c:(.text+0x1): undefined reference to `total'
""".splitlines()

ORDINARY = """\
tests/test_errors.py::test_failed_login_raises_KeyError PASSED
test handles_error ... ok
  ✓ reports an error: when it must
--- PASS: TestFailure (0.00s)
   Compiling quick-error v1.2.3
gcc -Werror -c src/error.c -o error.o
level=info msg="batch flushed" failed=0 errors=0
The command "make" exited with 0.
finished with no errors
 create mode 100644 src/failed/exception.py
use std::error::Error;
tests/test_parse.py::test_message[KeyError: 'a'] PASSED [ 10%]
{"state": "done", "failed": 0, "error": null}
""".splitlines()

WARNINGS = """\
src/cart.c:2:9: warning: unused variable 'error'
npm warn deprecated left-pad@1.0.0
/app/cart.py:3: DeprecationWarning: use total()
10:00:01 WARN cache refresh failed
""".splitlines()


@pytest.mark.parametrize("line", PROTECTED)
def test_evidence_is_protected(line):
    assert is_protected(line)


@pytest.mark.parametrize("line", ORDINARY)
def test_a_word_of_trouble_in_a_name_or_a_zero_is_no_evidence(line):
    assert kind_of(line) < Kind.WARNING


@pytest.mark.parametrize("line", WARNINGS)
def test_a_warning_stays_one_whatever_it_mentions(line):
    assert kind_of(line) is Kind.WARNING


def test_rows_keep_the_tables_rules():
    # The row that matched is found by its group's number, and clues are looked for in lower case.
    assert [row for row in ROWS if re.compile(row[2]).groups or row[1] != row[1].lower()] == []


@pytest.mark.parametrize(
    "block",
    [
        """\
! F401 `json` imported but unused
!  --> shop/cart.py:1:8
    |
  1 | import json  # error: in a comment
!   |        ^^^^ never read
""",
        """\
  warning: unused variable
   --> src/cart.rs:2:9
    |     ^^^ help: remove it
  src/cart.h:4:1: note: declared here
""",
        """\
  /app/clean.js
    1:1  warning  Unexpected var  no-var
! /app/cart.js
!   3:7  error  'c' is not defined  no-undef
""",
        """\
! AssertionError: lists differ
    Array [
! -   "ink",
! +   "nib",
!   File "cart.py", line 3, in total
!     return lines[0]
! Boom
  - an item of a later list
""",
        """\
    a failed payment
      that must be retried
        ✓ is retried
""",
        """\
  === RUN   TestGood
      good_test.go:6: error: only a fixture
  === RUN   TestBad
!     bad_test.go:9: no rows
  --- PASS: TestGood (0.00s)
! --- FAIL: TestBad (0.00s)
""",
    ],
)
def test_a_line_is_read_with_its_block(block):
    """An exclamation mark stands before each line that is protected."""
    rows = block.splitlines()
    kinds = Blocks(texts := [row[2:] for row in rows], map(kind_of, texts)).kinds
    marked = zip(rows, kinds, strict=True)
    assert [("! " if kind > Kind.WARNING else "  ") + row[2:] for row, kind in marked] == rows


def test_no_pattern_names_a_digit_that_it_never_sees():
    for _, keyword, pattern in ROWS:
        assert not re.search("[2-9]", re.sub(r"\{[\d,]+\}|1-9", "", keyword + pattern)), pattern


def test_a_form_has_the_kind_of_its_line_whatever_the_numbers():
    chance = random.Random(7)
    for line in PROTECTED * 20:
        text = re.sub(r"\d+", lambda _: str(chance.choice([0, 7, 10, 205, 1000])), line)
        assert len(form(text)) == len(text)
        assert kind_of(text) == kind_of_form(normalise(text)), text


def test_lines_that_differ_in_numbers_and_ids_share_a_form():
    one = "12:40:07 job 3fa85f64-5717-4562-b3fc-2c963f66afa6 caf\xe9 \udcff exited with 0"
    other = "23:59:01 job 9b1deb4d-3b7d-4bad-9bdd-2b0d7b3dcb6d caf\xe9 \udcff exited with 0"
    assert form(one) == form(other) != form(other.replace("with 0", "with 2"))
    assert form("defaced deadbeef 20000000") == "defaced deadbeef 11111111"
