"""What a depth region needs of its geometry, in any dimension."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._input import Table
from .._job import Job

ExactPoint: TypeAlias = tuple[Fraction, ...]


class Shape(Protocol):
    """A depth region as a closed convex polytope, in the user's units.

    The methods other than `contains` are called only if it has a vertex.
    """

    @property
    def table(self) -> Table:
        """The data, in a copy that the user cannot change."""

    @property
    def depth_count(self) -> int: ...

    @property
    def vertices(self) -> NDArray[np.float64]: ...

    @property
    def dimension(self) -> int: ...

    def exact_vertices(self) -> Sequence[ExactPoint]: ...

    def exact_halfspaces(self) -> Sequence[ExactPoint]:
        """Each is (*normal, offset), for ``normal · z + offset <= 0``, at any positive scale."""

    def facets(self) -> Sequence[Sequence[int]]:
        """The vertices on each of the first halfspaces. Requires two vertices."""

    def moments(self, *, exact: bool) -> tuple[Fraction, ExactPoint]:
        """The volume and the centroid: exactly, or else to far more digits than a float has."""

    def contains(self, points: Table, job: Job) -> NDArray[np.bool_]: ...
