"""Whether the predictors of a regression determine a fit."""

from collections.abc import Sequence

import numpy as np

from .. import _core
from .._input import Column, Table
from .._job import Job


def check_design(table: Table) -> None:
    """Raise a ValueError that names the predictors that are constant or exactly collinear.

    The table holds the predictors, then one response.
    """
    predictors = table.columns[:-1]
    if _are_clearly_independent(predictors):
        return
    with Job() as job:
        *_, equations = _core.affine_hull(predictors, job)
    if not equations:
        return
    if len(predictors) == 1:
        raise ValueError("all x are equal, so no line fits")
    names = [repr(j if name is None else name) for j, name in enumerate(table.names[:-1])]
    faults = [
        _describe([name for name, weight in zip(names, weights, strict=True) if weight])
        for _, *weights in equations
    ]
    raise ValueError(f"the predictors determine no single fit: {'; '.join(faults)}")


def _describe(names: Sequence[str]) -> str:
    if len(names) == 1:
        return f"column {names[0]} is constant"
    return f"columns {', '.join(names[:-1])} and {names[-1]} are collinear"


def _are_clearly_independent(columns: Sequence[Column]) -> bool:
    """Whether a few rows have full rank by a margin that no rounding or reading could close."""
    count = len(columns[0].values)
    rows = np.arange(0, count, 1 + count // (4 * len(columns) + 32))
    if len(rows) <= len(columns) or any(column.values.dtype == object for column in columns):
        return False
    sample = np.array([np.ones(len(rows)), *(column.values[rows] for column in columns)])
    sizes = np.abs(sample).max(axis=1, keepdims=True)
    if sizes.min() < np.finfo(np.float32).smallest_normal:
        return False
    # Each scaled entry is within 2^-24 of what it means, even in float32.
    least = np.linalg.svd(sample / sizes, compute_uv=False)[-1]
    return bool(least > 2.0**-22 * sample.size**0.5)
