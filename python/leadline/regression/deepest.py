"""Fits of great regression depth."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from .. import _core
from .._input import Data, NanPolicy, Table, TimeUnit, check_choice
from .._job import Job
from .design import check_design
from .fit import LinearFit, Solution
from .flats import FlatFit, count_predictors, read_flat_regression, with_response

__all__ = [
    "CatlineFit",
    "DeepestFit",
    "DeepestFlat",
    "SpaceCatline",
    "catline",
    "deepest_regression",
]

METHODS = ("auto", "exact", "search")


@dataclass(frozen=True, eq=False)
class _Catline:
    depth: float
    depth_count: int
    is_balanced: bool


@dataclass(frozen=True, eq=False)
class _Deepest:
    depth: float
    depth_count: int
    is_exact: bool
    depth_bound: float


@dataclass(frozen=True, eq=False)
class CatlineFit(_Catline, LinearFit):
    """A `LinearFit` with its exact regression depth, as `depth` and as `depth_count` rows.

    `is_balanced` is false if tied x left no line that bisects both sets: this is then another line
    of the promised depth.
    """


@dataclass(frozen=True, eq=False)
class SpaceCatline(_Catline, FlatFit):
    """A `FlatFit` with the `depth`, `depth_count` and `is_balanced` of a `CatlineFit`."""


@dataclass(frozen=True, eq=False)
class DeepestFit(_Deepest, LinearFit):
    """A `LinearFit` with its exact regression depth, as `depth` and as `depth_count` rows.

    No fit is deeper than `depth_bound`, for certain. `is_exact` says that this one reaches it.
    """


@dataclass(frozen=True, eq=False)
class DeepestFlat(_Deepest, FlatFit):
    """A `FlatFit` with `depth`, `depth_count`, `is_exact` and `depth_bound`, as in `DeepestFit`."""


def catline(
    x: Data,
    y: Data,
    *,
    nan_policy: NanPolicy = "raise",
    time_unit: TimeUnit = "D",
    workers: int = -1,
    progress: bool = True,
) -> Any:
    """The line that bisects both the left two thirds of the rows and the right two thirds.

    Its regression depth is at least 1/3. Takes expected O(n) time.

    With q responses, every halfspace that holds the line has 1 / (q + 1) of each of two such sets,
    and the depth is at least 1 / (2q + 1): a fifth for a line in space.

    Parameters
    ----------
    x : n numbers, dates or durations
    y : n values, or an (n, q) table

    Returns
    -------
    CatlineFit, or SpaceCatline for several responses

    Examples
    --------
    >>> fit = catline([0, 1, 2, 3, 4, 5], [1, 3, 5, 7, 9, -40])
    >>> fit.intercept, fit.slope, fit.depth_count
    (1.0, 2.0, 5)
    """
    table = read_flat_regression(x, y, nan_policy, time_unit)
    if (predictors := count_predictors(table)) != 1:
        raise ValueError(f"x must have one column, but has {predictors}")
    check_design(with_response(table, 0))
    with Job(workers, progress) as job:
        solutions, count, is_balanced = _core.catline(table.columns, job)
    if count * (2 * table.responses + 1) < len(table):
        warnings.warn("the search ended short of the catline's promised depth", stacklevel=2)
    return _result(CatlineFit, SpaceCatline, solutions, table, count, is_balanced=is_balanced)


def deepest_regression(
    x: Data,
    y: Data,
    *,
    method: Literal["auto", "exact", "search"] = "auto",
    nan_policy: NanPolicy = "raise",
    time_unit: TimeUnit = "D",
    workers: int = -1,
    progress: bool = True,
) -> Any:
    """A fit of the greatest regression depth.

    A line is exact at any size, in close to linear time; of the deepest lines through two rows, it
    is the one of least slope. Other fits are exact up to the sizes in docs/regression-depth.md:
    10,000 rows for a plane, and 30 for a line in space. Beyond those, a search on samples gives a
    fit with its exact depth and a certain `depth_bound`; `is_exact` says if they meet.

    Parameters
    ----------
    x : n values, an (n, p) table, or None
        With no predictors the fit is the Tukey median.
    y : n values, or an (n, q) table
    method : "auto", "exact" or "search"
        "exact" refuses more rows than the limit, and "search" acts as if there were more.

    Returns
    -------
    DeepestFit, or DeepestFlat for several responses

    Examples
    --------
    >>> x = [[0, 0], [1, 0], [0, 1], [1, 1], [2, 1], [9, 9]]
    >>> fit = deepest_regression(x, [1, 3, 4, 6, 8, 0])
    >>> fit.intercept, fit.slope, fit.depth_count, fit.is_exact
    (1.0, array([2., 3.]), 5, True)
    """
    check_choice("method", method, METHODS)
    table = read_flat_regression(x, y, nan_policy, time_unit)
    predictors = count_predictors(table)
    if predictors:
        check_design(with_response(table, 0))
    with Job(workers, progress) as job:
        solutions, count, bound = (
            _core.deepest_fit(table.columns, predictors, METHODS.index(method), job)
            if predictors
            else _deepest_point(table, job)
        )
    details = {"is_exact": count == bound, "depth_bound": bound / len(table)}
    return _result(DeepestFit, DeepestFlat, solutions, table, count, **details)


def _deepest_point(table: Table, job: Job) -> tuple[Sequence[Solution], int, int]:
    from ..depth.regions import TukeyMedian, shapes_for

    median = TukeyMedian._from_shape(shapes_for(table).deepest(table, job))
    return [(value, [], []) for value in median.exact], median.depth_count, median.depth_count


def _result(
    single: type[LinearFit],
    several: type[FlatFit],
    solutions: Sequence[Solution],
    table: Table,
    count: int,
    **details: Any,
) -> LinearFit | FlatFit:
    details |= {"depth": count / len(table), "depth_count": count}
    if table.responses == 1:
        return single._from_solution(solutions[0], table, **details)
    return several._from_solutions(solutions, table, **details)
