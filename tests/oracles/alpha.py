"""The best line through the origin of a DD-plot, by trying all."""

from fractions import Fraction
from itertools import pairwise


def best_lead(a, b, is_second):
    """Right answers less wrong ones, over the lines with points on both sides; 0 without any."""
    points = [
        (Fraction(int(x), int(x + y)), 1 if second else -1)
        for x, y, second in zip(a, b, is_second, strict=True)
        if x or y
    ]
    cuts = [(low + high) / 2 for low, high in pairwise(sorted({place for place, _ in points}))]
    leads = [sum(sign if place > cut else -sign for place, sign in points) for cut in cuts]
    return max(map(abs, leads), default=0)
