"""Band depths and the functional boxplot from their definitions. Curves are tuples of Fractions."""

from fractions import Fraction
from itertools import combinations


def holdings(curves, query):
    """For each pair, whether its band holds the query at each time."""
    return [
        [min(a, b) <= value <= max(a, b) for a, b, value in zip(first, second, query, strict=True)]
        for first, second in combinations(curves, 2)
    ]


def band_depth(curves, query):
    held = holdings(curves, query)
    return Fraction(sum(map(all, held)), len(held))


def modified_band_depth(curves, query):
    held = holdings(curves, query)
    return Fraction(sum(map(sum, held)), len(held) * len(query))


def leaves_fence(central, query):
    return any(
        abs(2 * value - min(values) - max(values)) > 4 * (max(values) - min(values))
        for value, values in zip(query, zip(*central, strict=True), strict=True)
    )
