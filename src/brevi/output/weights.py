"""The weight for each value of each feature, written by `scripts/fit_relevance.py`.

They are a logistic regression on the lines that people quoted as the cause of a failure, in logs of
30 projects from LogChunks (Brandt, Panichella, Zaidman and Beller, 2020; CC BY 4.0).
"""

from typing import Final

# ruff: noqa: E501
# fmt: off
WEIGHTS: Final[dict[str, tuple[int, ...]]] = {
    "failures ahead in the step":
        (9, 4, -48, -33, -6, 27, -18, -50, -3, 0, 0, 0, 0, 0, 0, 0),
    "failures ahead, and lines to their end":
        (11, 59, -22, -39, 23, 4, -15, -8, -3, -22, -10, -13, 0, 22, -43, -61),
    "failures before":
        (35, -3, 1, 39, 16, -66, -44, -88, -8, 0, 0, 0, 0, 0, 0, 0),
    "kind":
        (-197, -246, -234, -216, -166, -116, -178, -156, -150, -49, -160, -123, -150, -143, -190, -157),
    "kind that it is indented under":
        (-36, -85, -20, -21, -9, -5, -14, 0, -7, 3, -5, 1, 37, 44, -1, 0),
    "length":
        (-76, -7, -10, 6, 1, -26, -5, 0, 0, 0, 0, 0, 0, 0, 0, 0),
    "lines alike":
        (0, 58, 36, 18, -20, -15, 30, -45, -44, -17, -44, -74, 0, 0, 0, 0),
    "lines from a suspect":
        (35, 15, -14, -13, -25, -8, 9, -25, 6, -30, -19, -47, 0, 0, 0, 0),
    "lines since a failed test":
        (36, 7, -8, -1, -20, -27, -22, -22, -15, 4, -19, -33, 0, 0, 0, 0),
    "lines since a failure":
        (35, -5, 17, -1, 3, -21, 3, 4, -21, -38, -21, -72, 0, 0, 0, 0),
    "lines since a failure, and failures before":
        (37, 15, 3, -26, -5, 30, 21, -30, -9, 24, -8, -25, 9, -29, -66, -59),
    "lines since and to evidence":
        (94, 20, 8, -1, -6, 7, 3, -9, 1, -9, -21, -36, 54, 49, -42, -229),
    "lines to a failed step's end":
        (-26, 17, 38, 49, 48, -34, -29, -8, -53, -43, -26, -53, 0, 0, 0, 0),
    "lines to a failed test":
        (36, -4, 9, -8, 1, -16, -9, -2, -16, -33, -35, -39, 0, 0, 0, 0),
    "lines to a failure":
        (35, 8, 20, -6, 0, -13, 26, -17, -44, -57, -55, -14, 0, 0, 0, 0),
    "lines to a summary":
        (7, -6, 7, 1, -5, -8, -31, -19, -26, -26, -20, 10, 0, 0, 0, 0),
    "lines to the end":
        (-12, 6, 61, 9, 16, 22, -19, -49, -20, -78, 27, -80, 0, 0, 0, 0),
    "step":
        (-91, 2, -11, -18, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0),
    "times said before":
        (14, 22, 13, -19, -22, -17, -21, -25, -19, -18, -15, -10, 0, 0, 0, 0),
}
