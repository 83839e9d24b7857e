"""The medcouple and outlyingness, from their definitions."""

import math
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, pairwise

from .reading import median


def medcouple(values):
    center = median(values)
    scores = [
        (a + b - 2 * center) / (b - a) for a in values for b in values if a <= center <= b and a < b
    ]
    tied = range(1, values.count(center) + 1)
    steps = [i + j - 1 - len(tied) for i in tied for j in tied]
    return median(scores + [Fraction((step > 0) - (step < 0)) for step in steps])


def ratio(distance, unit):
    return Fraction(distance) / unit if unit else math.inf if distance else 0


def on_line(values, points):
    center = median(values)
    mad = median([abs(value - center) for value in values])
    return [ratio(abs(point - center), mad) for point in points]


def quartile(values, quarters):
    position = Fraction(quarters * (len(values) - 1), 4)
    before, after = (sorted(values)[end(position)] for end in (math.floor, math.ceil))
    return before + position % 1 * (after - before)


def adjusted_on_line(values, points):
    center, skew = median(values), float(medcouple(values))
    first, third = quartile(values, 1), quartile(values, 3)
    down, up = (-4, 3) if skew >= 0 else (-3, 4)
    low = first - Fraction(1.5 * math.exp(down * skew)) * (third - first)
    high = third + Fraction(1.5 * math.exp(up * skew)) * (third - first)
    within = [value for value in values if low <= value <= high]
    return [
        ratio(abs(point - center), max(within) - center if point > center else center - min(within))
        for point in points
    ]


def in_plane(rows, points):
    """Tries every direction in which two heights, or two distances from the median, are equal."""

    def heights(view, some):
        return [view[0] * y - view[1] * x for x, y in some]

    def slope(x, y):
        return (1, y / x) if x else (0, 1)

    views = {(1, 0), (0, 1), (1, 1)}
    views |= {slope(a[0] - b[0], a[1] - b[1]) for a, b in combinations(set(rows), 2)}
    slopes = sorted(Fraction(rise) for run, rise in views if run)
    # The middle rows stay the same between two such directions.
    between = [(a + b) / 2 for a, b in pairwise(slopes)]
    centers = set()
    for rise in [slopes[0] - 1, *between, slopes[-1] + 1]:
        ordered = sorted(rows, key=lambda row, rise=rise: row[1] - rise * row[0])
        a, b = ordered[(len(rows) - 1) // 2], ordered[len(rows) // 2]
        centers.add((a[0] + b[0], a[1] + b[1]))
    for x, y in centers:
        pairs = combinations_with_replacement(set(rows), 2)
        views |= {slope(a[0] + b[0] - x, a[1] + b[1] - y) for a, b in pairs}
    scores = [on_line(heights(view, rows), heights(view, points)) for view in views]
    return [max(column) for column in zip(*scores, strict=True)]
