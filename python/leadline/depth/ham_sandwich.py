"""A line that halves two sets of points at once."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._input import Column, Data, NanPolicy, read_data, read_points
from .._input.decimals import widened_for
from .._job import Job
from .._rounding import nearest_float

__all__ = ["HamSandwichCut", "ham_sandwich_cut"]


class ExactLine(NamedTuple):
    normal: tuple[Fraction, Fraction]
    offset: Fraction


@dataclass(frozen=True, eq=False)
class HamSandwichCut:
    """The line of the points z with ``normal · z = offset``.

    Attributes
    ----------
    normal : array of shape (2,)
        ``(-slope, 1)``, or ``(1, 0)`` for a vertical line.
    offset : float
        The intercept, or the x of a vertical line.
    support : two arrays of int
        The positions in `a` and in `b` of the rows that define the line: two in all, or one if it
        is vertical.
    exact : (normal, offset) as Fractions
    """

    normal: NDArray[np.float64]
    offset: float
    support: tuple[NDArray[np.intp], NDArray[np.intp]]
    exact: ExactLine = field(repr=False)


def ham_sandwich_cut(
    a: Data, b: Data, *, nan_policy: NanPolicy = "raise", workers: int = -1, progress: bool = True
) -> HamSandwichCut:
    """A line with at most half of `a`, and at most half of `b`, strictly on each side.

    The two sets of points in the plane may overlap in any way; their numbers are read as one
    table. Takes expected O(n) time.

    >>> cut = ham_sandwich_cut([[0, 0], [0, 1], [0, 5]], [[2, 2], [2, 3], [2, 4]])
    >>> cut.normal, cut.offset
    (array([-1.,  1.]), 1.0)
    """
    first = read_data(a, nan_policy, argument="a")
    if first.width != 2:
        raise ValueError(f"a must have two columns, but has {first.width}")
    second = read_points(b, first, nan_policy, argument="b")
    if not len(second):
        raise ValueError("b must have at least 1 row without gaps, not 0")
    columns = list(map(_joined, first.columns, second.columns))
    with Job(workers, progress) as job:
        normal_x, normal_y, offset, rows = _core.ham_sandwich_cut(columns, len(first), job)
    support = (
        first.user_rows([row for row in rows if row < len(first)]),
        second.user_rows([row - len(first) for row in rows if row >= len(first)]),
    )
    normal = np.array([nearest_float(normal_x), nearest_float(normal_y)])
    exact = ExactLine((normal_x, normal_y), offset)
    return HamSandwichCut(normal, nearest_float(offset), support, exact)


def _joined(top: Column, bottom: Column) -> Column:
    """One column with the values of both, none of them rounded."""
    top, bottom = widened_for(top, bottom), widened_for(bottom, top)
    if top.tick != bottom.tick:
        cells = [Fraction(v) * part.tick for part in (top, bottom) for v in part.values.tolist()]
        return replace(top, values=np.array(cells, object), tick=1)
    parts = [top.values, bottom.values]
    if top.values.dtype != bottom.values.dtype and not all(map(_fits_floats, parts)):
        parts = [part.astype(object) for part in parts]
    return replace(top, values=np.concatenate(parts))


def _fits_floats(values: NDArray[np.generic]) -> bool:
    kind = values.dtype.kind
    return kind == "f" or (kind != "O" and bool(np.abs(values.astype(float)).max() < 2**53))
