"""Lines from the ranks of pairwise slopes."""

from dataclasses import dataclass

from .. import _core
from .._input import Data, NanPolicy, TimeUnit, check_count, check_share, read_regression
from .._job import Job
from .._rounding import nearest_float
from .fit import LinearFit

__all__ = ["TheilSenFit", "select_slope", "theil_sen"]


@dataclass(frozen=True, eq=False)
class TheilSenFit(LinearFit):
    """A `LinearFit` whose `low_slope` and `high_slope` bound the slope, if that was asked for."""

    low_slope: float | None = None
    high_slope: float | None = None


def select_slope(
    x: Data,
    y: Data,
    k: int,
    *,
    nan_policy: NanPolicy = "raise",
    time_unit: TimeUnit = "D",
    workers: int = -1,
    progress: bool = True,
) -> LinearFit:
    """The line with the k-th smallest slope, from 0, among all pairs of rows with distinct x.

    Its `support` is a pair with that slope, and its intercept the median of ``y - slope * x``.
    Takes expected O(n log n) time and O(n) memory.

    >>> select_slope([0, 1, 2], [0, 3, 4], 1).slope
    2.0
    """
    rank = check_count("k", k, most=2**63)
    table = read_regression(x, y, nan_policy, time_unit, one_predictor=True)
    with Job(workers, progress) as job:
        return LinearFit._from_solution(_core.select_slope(table.columns, rank, job), table)


def theil_sen(
    x: Data,
    y: Data,
    *,
    confidence_level: float | None = None,
    nan_policy: NanPolicy = "raise",
    time_unit: TimeUnit = "D",
    workers: int = -1,
    progress: bool = True,
) -> TheilSenFit:
    """The Theil-Sen line: the median slope of all pairs of rows with distinct x.

    The intercept is the median of ``y - slope * x``, and `support` holds the one or two middle
    pairs. Takes expected O(n log n) time and O(n) memory.

    Parameters
    ----------
    x, y : sequences of n numbers
        `x` may hold dates or durations; the slope is then per `time_unit`.
    confidence_level : float in (0, 1), optional
        Gives Sen's interval for the slope, as `low_slope` and `high_slope`.

    Examples
    --------
    >>> fit = theil_sen([0, 1, 2, 3, 4], [90, 0.1, 0.2, 0.3, 0.4])
    >>> fit.exact
    ExactCoefficients(intercept=Fraction(0, 1), slope=Fraction(1, 10))
    """
    quantile = None if confidence_level is None else normal_quantile(confidence_level)
    table = read_regression(x, y, nan_policy, time_unit, one_predictor=True)
    with Job(workers, progress) as job:
        solution, interval = _core.theil_sen(table.columns, quantile, job)
    low, high = map(nearest_float, interval) if interval else (None, None)
    return TheilSenFit._from_solution(solution, table, low_slope=low, high_slope=high)


def normal_quantile(confidence_level: float) -> float:
    """The z for which a standard normal value lies in [-z, z] with the given probability."""
    from statistics import NormalDist

    return -NormalDist().inv_cdf((1 - check_share("confidence_level", confidence_level)) / 2)
