"""Generates the built-in case: 600 lines from a batch job, of which one batch fails.

The failure is in the first half, where `tail` cannot find it, and the totals are at the end.
"""

from __future__ import annotations

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count, islice
from random import Random
from typing import Final

from brevi.bench.output.cases import Case, Labels

_LINES: Final = 600
_START: Final = datetime(2025, 3, 4, 2, 0, tzinfo=UTC)
_FAILING_BATCH: Final = 73

_STEPS: Final = (
    (
        "INFO  ledger.source batch={batch} fetched s3://ledger-exports/invoices/2025-03-03/"
        "part-{batch:05}-{token:012x}.jsonl.gz bytes={size} elapsed_ms={elapsed}"
    ),
    (
        "DEBUG ledger.convert batch={batch} converted rows={rows} schema=invoice/v7 "
        "checksum={token:012x} elapsed_ms={elapsed}"
    ),
    (
        "INFO  ledger.store batch={batch} committed rows={rows} table=billing.invoice_lines "
        "transaction={token:012x} elapsed_ms={elapsed}"
    ),
)
_FAILURE: Final = f"""\
ERROR ledger.store batch={_FAILING_BATCH} rolled back
Traceback (most recent call last):
  File "/srv/ledger/store.py", line 88, in commit
    total += to_cents(row["amount"], row["currency"])
  File "/srv/ledger/money.py", line 31, in to_cents
    return round(amount * 10 ** EXPONENTS[currency])
KeyError: 'XOF'"""
_TOTALS: Final = "INFO  ledger.job finished: {committed} batches committed, 1 failed"


def fixture() -> Case:
    lines = list(islice(_job(), _LINES - 1))
    totals = _TOTALS.format(committed=sum(" committed " in line for line in lines))
    lines.append(f"{lines[-1].split()[0]} {totals}")
    evidence = (
        f"batch={_FAILING_BATCH} rolled back",
        'File "/srv/ledger/store.py", line 88, in commit',
        'File "/srv/ledger/money.py", line 31, in to_cents',
        "KeyError: 'XOF'",
        totals,
    )
    labels = Labels(evidence, "python -m ledger.job", exit_code=1, kind="log")
    return Case("fixture", "fixture", "\n".join([*lines, ""]).encode(), labels)


def _job() -> Iterator[str]:
    # Python promises the same sequence in every version for `random()` alone.
    chance = Random(600).random
    now = _START
    for batch in count(1):
        rows = 4000 + int(chance() * 1000)
        for step in _STEPS:
            elapsed, token = 20 + int(chance() * 900), int(chance() * 16**12)
            now += timedelta(milliseconds=elapsed)
            text = step.format(batch=batch, rows=rows, size=rows * 61, token=token, elapsed=elapsed)
            if batch == _FAILING_BATCH and step is _STEPS[-1]:
                text = _FAILURE
            yield from f"{now.isoformat(timespec='milliseconds')} {text}".split("\n")
