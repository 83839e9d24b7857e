"""Lengths taken from the pooled rows. None looks at labels, so permutation tests stay valid."""

import sys

import numpy as np

from .. import _core
from .samples import Floats

SAMPLE_ROWS = 2000
_STRIP_ROWS = 128


def fixed_sample(rows: Floats) -> Floats:
    """At most SAMPLE_ROWS rows, whatever their order; not all equal, unless all the rows are."""
    if len(rows) <= SAMPLE_ROWS:
        return rows
    rng = np.random.default_rng(0)
    direction = rng.uniform(0.1, 0.9, rows.shape[1]) / rows.shape[1]
    order = np.einsum("ij,j->i", rows, direction).argsort()
    sample = rows[order[rng.choice(len(rows), SAMPLE_ROWS, replace=False)]]
    return fixed_sample(np.unique(rows, axis=0)) if (sample == sample[0]).all() else sample


def middle(rows: Floats) -> Floats:
    """The lower median of each column."""
    rank = (len(rows) - 1) // 2
    return np.array(np.partition(rows, rank, axis=0)[rank])


def median_distance(rows: Floats) -> float:
    """The median of the positive distances between rows, or 1 if there are none."""
    unit = _rough_spread(rows, middle(rows))
    while True:
        squares = _positive_squares(rows, unit)
        if not squares.size:
            return 1.0
        rank = squares.size // 2
        squares.partition(rank)
        lower = squares[rank] if squares.size % 2 else squares[:rank].max()
        median = float(np.sqrt(lower) + np.sqrt(squares[rank])) / 2
        if median < np.inf or unit > 2.0**523:
            return in_range(median * unit)
        unit *= 2.0**500  # tight clusters, far apart


def radius_about(center: Floats, rows: Floats, share: float) -> float:
    """The radius that holds this share of the rows away from the centre, or 1 if there are none."""
    unit = _rough_spread(rows, center)
    squares = _core.squared_distances(center[None], rows, unit)
    if not squares.any():
        return 1.0
    square = np.quantile(squares[squares > 0], share, method="lower")
    return in_range(float(np.sqrt(square)) * unit)


def _rough_spread(rows: Floats, center: Floats) -> float:
    """A power of two in whose units most squared distances are far from overflow and underflow."""
    with np.errstate(over="ignore"):
        offsets = np.abs(rows - center).max(axis=1)
    if not offsets.any():
        return 1.0
    typical = in_range(float(middle(offsets[offsets > 0])))
    return float(np.ldexp(0.5, np.frexp(typical)[1]))


def _positive_squares(rows: Floats, unit: float) -> Floats:
    strips = []
    for start in range(0, len(rows), _STRIP_ROWS):
        strip = _core.squared_distances(rows[start : start + _STRIP_ROWS], rows[start:], unit)
        strip[:, : len(strip)] = np.triu(strip[:, : len(strip)])
        strips.append(strip[strip > 0])
    return np.concatenate(strips)


def in_range(length: float) -> float:
    return min(max(length, 5e-324), sys.float_info.max)
