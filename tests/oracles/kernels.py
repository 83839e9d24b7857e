"""Kernels and their statistics, straight from the definitions."""

import math
from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import product

import numpy as np


def gaussian(bandwidth):
    """With each exponent in Fractions, so that no scale of the data can overflow it."""

    def value(x, y):
        square = sum((Fraction(u) - Fraction(v)) ** 2 for u, v in zip(x, y, strict=True))
        return math.exp(-min(square / Fraction(bandwidth) ** 2 / 2, 10_000))

    return lambda a, b: np.array([[value(x, y) for y in b.tolist()] for x in a.tolist()])


def _filter(t):
    if not 0.5 < t < 1:
        return float(t <= 0.5)
    rise, fall = math.exp(-1 / (2 * t - 1)), math.exp(-1 / (2 - 2 * t))
    return fall / (rise + fall)


def _hermite_functions(x, count):
    """In decimals, which do not underflow."""
    with localcontext(prec=40):
        x = Decimal(x)
        values = [Decimal(0), (-x * x / 2).exp() / Decimal(math.pi).sqrt().sqrt()]
        for k in range(1, count):
            ahead = (Decimal(2) / k).sqrt() * x * values[-1]
            values.append(ahead - (Decimal(k - 1) / k).sqrt() * values[-2])
    return np.array(values[1:], float)


def hermite(x, y, degree):
    """The sum over all tensor products of Hermite functions."""
    count = degree**2
    factors = [
        _hermite_functions(u, count) * _hermite_functions(v, count)
        for u, v in zip(x, y, strict=True)
    ]
    return math.fsum(
        _filter(math.sqrt(sum(orders)) / degree)
        * math.prod(factor[k] for factor, k in zip(factors, orders, strict=True))
        for orders in product(range(count), repeat=len(x))
    )


def exactly(values):
    return np.vectorize(Fraction, otypes=[object])(values)


def mmd(gram, in_a, unbiased=True):
    def mean_within(members):
        block, size = gram[members][:, members], int(members.sum())
        return (block.sum() - unbiased * block.trace()) / (size * (size - unbiased))

    between = gram[in_a][:, ~in_a]
    return mean_within(in_a) + mean_within(~in_a) - 2 * between.sum() / between.size


def class_mean(values, members):
    return values[:, members].sum(axis=1) / int(members.sum())


def witness(values, in_a):
    return class_mean(values, in_a) - class_mean(values, ~in_a)


def gap(values, labels):
    means = np.sort([class_mean(values, labels == label) for label in set(labels)], axis=0)
    return means[-1] - means[-2]


def pvalue(observed, resampled):
    return (1 + sum(np.asarray(other >= observed, int) for other in resampled)) / (
        1 + len(resampled)
    )


def quantile_distance(gram, in_a, alpha):
    squares = witness(gram, in_a) ** 2
    masses = np.array([Fraction(1, 2 * int((in_a == side).sum())) for side in in_a])
    return min(value for value in squares if masses[squares <= value].sum() >= alpha)
