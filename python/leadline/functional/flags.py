"""What every search for outlying curves returns."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .reading import Curves, Floats, Mask


@dataclass(frozen=True, slots=True, repr=False, eq=False)
class FlaggedCurves:
    _curves: Curves
    _flags: Mask

    @property
    def outliers(self) -> Any:
        """A mask with an entry for each curve."""
        return self._curves.table.per_row(self._flags.copy(), "outlier")

    def _per_curve(self, values: Floats, name: str) -> Any:
        return self._curves.table.per_row(values.copy(), name)

    def __repr__(self) -> str:
        outliers = self.outliers
        rows = np.flatnonzero(outliers)
        listed = ", ".join([*map(str, rows[:10]), *["..."] * (len(rows) > 10)])
        count = f"{len(rows):,} of {len(outliers):,} curves flagged"
        return f"{type(self).__name__}({count}{': ' * bool(listed)}{listed})"


@dataclass(frozen=True, slots=True, repr=False, eq=False)
class ScoredCurves(FlaggedCurves):
    cutoff: float
    _scores: Floats

    @property
    def scores(self) -> Any:
        """One for each curve. Outliers are those above `cutoff`."""
        return self._per_curve(self._scores, "score")
