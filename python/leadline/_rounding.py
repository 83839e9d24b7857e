"""Between exact values and floats."""

import math
from bisect import bisect_left
from fractions import Fraction


def nearest_float(value: Fraction | float) -> float:
    """Unlike `float`, this rounds a value past the largest float to infinity."""
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def rows_for(share: float, size: int) -> int:
    """The least k whose float k / size reaches the share, so that a depth names its own region."""
    return bisect_left(range(size), share, key=lambda count: count / size)
