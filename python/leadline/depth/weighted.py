"""Location, scatter and regression from rows that are weighted by their depth."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

import numpy as np

from .. import _core
from .._input import Data, NanPolicy, Table, TimeUnit, read_data, read_regression
from .._job import Job
from .._rounding import nearest_float
from ..regression.design import check_design
from ..regression.fit import LinearFit, Solution
from ..regression.flats import FlatFit
from .family import DepthLike, resolve_depth
from .scatter import HEADROOM, Floats, split_powers

__all__ = [
    "DepthWeightedEstimates",
    "DepthWeightedFit",
    "DepthWeightedFlat",
    "depth_weighted_estimates",
    "depth_weighted_regression",
]

STEEPNESS = 100
"""How quickly the weights fall below the median depth."""


@dataclass(frozen=True, eq=False)
class _Weights:
    depths: Any = field(repr=False)
    weights: Any = field(repr=False)
    scatter_weights: Any = field(repr=False)


@dataclass(frozen=True, eq=False)
class DepthWeightedEstimates(_Weights):
    """A weighted mean and covariance. Dates count days from 1970-01-01.

    Attributes
    ----------
    location : array of shape (d,)
    scatter : array of shape (d, d)
        Rescaled so that it estimates the covariance of normal data.
    raw_scatter : array of shape (d, d)
        The weighted covariance itself, which is too small.
    depths, weights, scatter_weights : arrays of shape (n,), or Series for pandas input
        Each row's depth, and its weights in the location and in the scatter.
    """

    location: Floats
    scatter: Floats
    raw_scatter: Floats = field(repr=False)


@dataclass(frozen=True, eq=False)
class DepthWeightedFit(_Weights, LinearFit):
    """A `LinearFit` from `DepthWeightedEstimates`. No rows define it, so `support` is empty.

    Attributes
    ----------
    residual_scatter, raw_residual_scatter : float
        The variance of the errors, from the rescaled and from the raw scatter.
    depths, weights, scatter_weights : as in `DepthWeightedEstimates`
    """

    residual_scatter: float
    raw_residual_scatter: float = field(repr=False)


@dataclass(frozen=True, eq=False)
class DepthWeightedFlat(_Weights, FlatFit):
    """A `DepthWeightedFit` of q responses, whose residual scatters have shape (q, q)."""

    residual_scatter: Floats
    raw_residual_scatter: Floats = field(repr=False)


def depth_weighted_estimates(
    data: Data,
    *,
    depth: DepthLike = "projection",
    nan_policy: NanPolicy = "raise",
    workers: int = -1,
    progress: bool = True,
) -> DepthWeightedEstimates:
    """A robust mean and covariance, with the weights of Zuo, Cui and He (2004).

    The deeper half of the rows has weight 1, and below the median depth the weights fall smoothly
    to 0. The sums are taken in floats.

    Parameters
    ----------
    data : (n, d) table, or n values
    depth : name, or function ``f(data, points=...)``

    Examples
    --------
    >>> grid = [[x, y] for x in range(3) for y in range(3)]
    >>> estimates = depth_weighted_estimates([*grid, [50, 50]])
    >>> estimates.location.round(), estimates.weights[-1].round(6).item()
    (array([1., 1.]), 0.0)
    """
    moments = _Moments.of(read_data(data, nan_policy), depth, workers, progress)
    scatter, raw = moments.scatters(moments.rows)
    location = np.array([nearest_float(value) for value in moments.location])
    return DepthWeightedEstimates(
        location=location, scatter=scatter, raw_scatter=raw, **moments.per_row
    )


def depth_weighted_regression(
    x: Data,
    y: Data,
    *,
    depth: DepthLike = "projection",
    nan_policy: NanPolicy = "raise",
    time_unit: TimeUnit = "D",
    workers: int = -1,
    progress: bool = True,
) -> DepthWeightedFit | DepthWeightedFlat:
    """Least squares from the `depth_weighted_estimates` of the rows (x, y).

    The slope is ``inv(Sxx) @ Sxy``, and the fit passes through the location. Rows that are far out
    in x lose their weight just as those that are far out in y do.

    Parameters
    ----------
    x : n values, or (n, p) table
    y : n values, or (n, q) table
    depth : name, or function ``f(data, points=...)``

    Returns
    -------
    DepthWeightedFit, or DepthWeightedFlat for several responses

    Examples
    --------
    >>> fit = depth_weighted_regression(range(7), [1, 3, 5, 7, 9, 11, 40])
    >>> round(fit.intercept, 9), round(fit.slope, 9)
    (1.0, 2.0)
    """
    table = read_regression(x, y, nan_policy, time_unit, many_responses=True)
    count = table.width - table.responses
    check_design(replace(table, columns=table.columns[: count + 1]))
    moments = _Moments.of(table, depth, workers, progress)
    predictors, responses = moments.rows[:, :count], moments.rows[:, count:]
    slopes, _, rank, _ = np.linalg.lstsq(predictors, responses, rcond=1e-12)
    if rank < count:
        raise ValueError(
            "the deep rows determine no single fit: among them some predictor is constant, "
            "or a linear function of the others"
        )
    solutions = [moments.solution(count + j, column) for j, column in enumerate(slopes.T)]
    scatter, raw = moments.scatters(responses - predictors @ slopes)
    if table.responses > 1:
        return DepthWeightedFlat._from_solutions(
            solutions, table, residual_scatter=scatter, raw_residual_scatter=raw, **moments.per_row
        )
    return DepthWeightedFit._from_solution(
        solutions[0],
        table,
        residual_scatter=scatter.item(),
        raw_residual_scatter=raw.item(),
        **moments.per_row,
    )


@dataclass(frozen=True, slots=True)
class _Moments:
    """The estimates, in a form that no scale or offset of a column can overflow or blur."""

    location: list[Fraction]
    rows: Floats
    """Centred and weighted, in `units`: ``rows.T @ rows`` is the raw scatter."""
    units: list[Fraction]
    shrinkage: float
    per_row: dict[str, Any]

    @classmethod
    def of(cls, table: Table, depth: DepthLike, workers: int, progress: bool) -> "_Moments":
        depths = resolve_depth(depth, workers=workers, progress=progress)(table)
        if depths.min() < 0:
            raise ValueError(f"depth must not be negative, but returned {depths.min()}")
        # For a simplex, the mean is the only affine equivariant estimate.
        if np.median(depths) == 0 and len(table) > table.width + 1:
            raise ValueError(
                "over half the rows have depth 0, so no row could be weighted down: there are too "
                "few rows, or most share a value in some column; try depth='spatial'"
            )
        first, second = _weights(depths, 2), _weights(depths, 4)
        with Job(workers, progress) as job:
            origins, units, offsets = _core.offsets(table.columns, [], job, HEADROOM)
        mean = offsets @ (first / first.sum())
        rows = (offsets.T - mean) * np.sqrt(second / second.sum())[:, None]
        sizes = np.abs(rows).max(axis=0)
        # What is left of a column that is constant wherever there is weight is rounding.
        rows[:, np.ptp(offsets[:, first > 0], axis=1) == 0] = 0
        sizes[sizes == 0] = 1
        return cls(
            [o + u * Fraction(m) for o, u, m in zip(origins, units, mean, strict=True)],
            rows / sizes,
            [unit * Fraction(size) for unit, size in zip(units, sizes, strict=True)],
            _shrinkage(second, table.width),
            {
                "depths": table.per_row(depths, "depth"),
                "weights": table.per_row(first, "weight"),
                "scatter_weights": table.per_row(second, "weight"),
            },
        )

    def scatters(self, last_columns: Floats) -> tuple[Floats, Floats]:
        """The rescaled and the raw scatter of values in the units of the last columns."""
        units = self.units[-last_columns.shape[1] :]
        powers, rests = split_powers(units)
        values = last_columns * rests
        with np.errstate(over="ignore"):
            raw = np.ldexp(values.T @ values, powers + powers[:, None])
            return raw / self.shrinkage, raw

    def solution(self, response: int, scaled_slopes: Floats) -> Solution:
        slopes = [
            Fraction(slope) * self.units[response] / unit
            for slope, unit in zip(scaled_slopes, self.units, strict=False)
        ]
        explained = sum(slope * mean for slope, mean in zip(slopes, self.location, strict=False))
        return self.location[response] - explained, slopes, []


def _weights(depths: Floats, power: int) -> Floats:
    """``(exp(-K (1 - t^p)^p) - exp(-K)) / (1 - exp(-K))`` of t, the depth over the median depth."""
    median = np.median(depths)
    weights = np.ones(len(depths))
    is_shallow = depths < median
    # In this form a tiny weight keeps its digits, which matters against a huge row.
    with np.errstate(divide="ignore"):
        gain = -np.expm1(power * np.log1p(-((depths[is_shallow] / median) ** power)))
    weights[is_shallow] = np.expm1(STEEPNESS * gain) / np.expm1(STEEPNESS)
    return weights


def _shrinkage(weights: Floats, width: int) -> float:
    """The share of the covariance of normal data that these weights leave.

    There an affine invariant depth orders the rows by their distance from the centre. So each
    weight goes with one of n equally likely shells, whatever the depth.
    """
    from scipy.special import gammainc, gammaincinv

    ordered = np.sort(weights)[::-1]
    outer_edges = gammaincinv(width / 2, np.arange(1, len(ordered) + 1) / len(ordered))
    shares = np.diff(gammainc(width / 2 + 1, outer_edges), prepend=0)
    return float(ordered @ shares / ordered.mean())
