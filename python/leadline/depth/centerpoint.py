"""Points that are deep enough, found sooner than the deepest."""

from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._input import Data, NanPolicy, read_data
from .._job import Job
from .._rounding import nearest_float
from .polytope import MAX_CENTERPOINT_ROWS, check_size

__all__ = ["Centerpoint", "centerpoint"]


@dataclass(frozen=True, eq=False)
class Centerpoint:
    """A point with at least ⌈n / (d + 1)⌉ rows in every closed halfspace that holds it.

    Attributes
    ----------
    point : array of shape (d,)
        The exact point, rounded. On tied data the rounded one may be shallower.
    depth : float
    depth_count : int
        The halfspace depth of the exact point, as a share and as a number of rows.
    exact : tuple of Fractions
    """

    point: NDArray[np.float64]
    depth: float
    depth_count: int
    exact: tuple[Fraction, ...] = field(repr=False)


def centerpoint(
    data: Data, *, nan_policy: NanPolicy = "raise", workers: int = -1, progress: bool = True
) -> Centerpoint:
    """A point of halfspace depth at least 1 / (d + 1), with its exact depth.

    Takes expected O(n) time in the plane. One column gives its median. Above the plane it usually
    takes as long as the halfspace depth of one central point, and refuses too many rows.

    >>> center = centerpoint([[0, 0], [4, 0], [0, 4], [4, 4], [2, 2]])
    >>> center.point, center.depth_count
    (array([2., 2.]), 3)
    """
    table = read_data(data, nan_policy)
    with Job(workers, progress) as job:
        if table.width <= 2:
            exact, count = _core.centerpoint(table.columns, job)
        else:
            check_size(table, MAX_CENTERPOINT_ROWS, "centerpoint", job)
            exact, count = _core.polytope_centerpoint(table.columns, job)
    point = np.array([nearest_float(value) for value in exact])
    return Centerpoint(point, count / len(table), count, tuple(exact))
