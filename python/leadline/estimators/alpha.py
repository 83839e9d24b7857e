"""The α-procedure: a polynomial that separates a DD-plot. See cpp/depth/alpha_procedure.hpp."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._job import Job
from ..depth.scatter import Floats

MAX_DEGREE = 3


@dataclass(frozen=True, eq=False)
class Separator:
    """A polynomial in two depths a and b, positive for the second class."""

    weights: list[float]
    """Of a, b, a², ab, b², a³, a²b, ab² and b³."""
    degree: int

    @classmethod
    def of(cls, depths: Floats, is_second: NDArray[np.bool_], degree: int | None, job: Job) -> Self:
        """Without a degree, the lowest of those with the fewest errors in cross-validation."""
        # Folds are dealt evenly over each class's plot, whatever the order of the rows.
        order = np.lexsort([*depths.T, is_second])
        return cls(*_core.alpha_procedure(depths[order].T, is_second[order], degree or 0, job))

    def __call__(self, depths: Floats) -> Floats:
        a, b = depths.T
        powers = [(total - j, j) for total in range(1, self.degree + 1) for j in range(total + 1)]
        terms = [w * a**i * b**j for w, (i, j) in zip(self.weights, powers, strict=False)]
        return np.asarray(sum(terms))
