"""From exact values to floats."""

import math
from fractions import Fraction


def nearest_float(value: Fraction | float) -> float:
    """Unlike `float`, this rounds a value past the largest float to infinity."""
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf
