from collections import Counter
from itertools import combinations
from math import sqrt
from statistics import NormalDist

from .reading import median


def all_slopes(rows):
    return sorted((d - b) / (c - a) for (a, b), (c, d) in combinations(rows, 2) if a != c)


def median_intercept(rows, slope):
    return median(y - slope * x for x, y in rows)


def sen_interval(rows, confidence_level):
    def spread(size):
        return size * (size - 1) * (2 * size + 5)

    slopes = all_slopes(rows)
    ties = sum(spread(t) for column in zip(*rows, strict=True) for t in Counter(column).values())
    reach = NormalDist().inv_cdf((1 + confidence_level) / 2)
    reach *= sqrt(max(spread(len(rows)) - ties, 0) / 18)
    ranks = round((len(slopes) - reach) / 2), round((len(slopes) + reach) / 2) + 1
    return [slopes[min(max(rank, 1), len(slopes)) - 1] for rank in ranks]
