"""English stems, by the Snowball algorithm.

PyStemmer is Snowball in C, and has no wheel for Python 3.15. snowballstemmer is the same
algorithm in Python. `pyproject.toml` pins both to one release of Snowball, so the stems are equal.
"""

from __future__ import annotations

import sys

if sys.version_info < (3, 15):
    from Stemmer import Stemmer
else:
    from snowballstemmer import stemmer as Stemmer  # noqa: N812


def stem(word: str) -> str:
    # A stemmer is cheap to make, and not safe to share between threads.
    return str(Stemmer("english").stemWord(word))
