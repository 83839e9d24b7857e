"""The outlier map, and the other pictures of pointwise outlyingness."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from .._input import Data, NanPolicy
from .._job import Job
from ..depth.projection import outlyingness_cutoff
from .depths import Measure, integrate, pointwise_outlyingness, times_without_spread
from .flags import ScoredCurves
from .reading import Floats, read_curves, time_weights, without

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, slots=True, repr=False, eq=False)
class OutlierMap(ScoredCurves):
    """The result of `outlier_map`: `outliers`, `scores`, `cutoff`, and the fields below."""

    _pointwise: Floats
    _weights: Floats
    _coordinates: Floats

    @property
    def outlyingness(self) -> Any:
        """Each curve's mean over time."""
        return self._per_curve(self._coordinates[0], "outlyingness")

    @property
    def variability(self) -> Any:
        """The standard deviation over time of its outlyingness, over 1 plus the mean."""
        return self._per_curve(self._coordinates[1], "variability")

    @property
    def centrality(self) -> Any:
        """The mean of ``1 / (1 + outlyingness)``: the curve's depth."""
        return self._per_curve(self._depths(), "centrality")

    @property
    def instability(self) -> Any:
        """The arithmetic minus the harmonic mean of ``1 + outlyingness``: 0 if that is constant."""
        return self._per_curve(self._instability(), "instability")

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """The map. Shifts lie far to the right, and isolated outliers high up."""
        from ..plot.curves import draw_map

        names = ("mean outlyingness", "variability of outlyingness")
        reach = self.cutoff * np.median(self._coordinates, axis=1)
        coordinates = dict(zip(names, self._coordinates, strict=True))
        return draw_map(self._curves, coordinates, self._flags, reach, ax)

    def plot_heat_map(self, ax: "Axes | None" = None) -> "Axes":
        """The outlyingness of each curve at each time, with the most outlying curve on top."""
        from ..plot.curves import draw_heat_map

        values = np.where(self._weights[:, None] > 0, self._pointwise, np.nan)
        return draw_heat_map(self._curves, values, self._coordinates[0].argsort(), ax)

    def plot_centrality_stability(self, ax: "Axes | None" = None) -> "Axes":
        """`instability` against 1 minus `centrality`."""
        from ..plot.curves import draw_map

        coordinates = {"1 − depth": 1 - self._depths(), "instability": self._instability()}
        return draw_map(self._curves, coordinates, self._flags, None, ax)

    def _depths(self) -> Floats:
        return integrate(1 / (1 + self._pointwise), self._weights)

    def _instability(self) -> Floats:
        mean = self._coordinates[0]
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.where(np.isinf(mean), np.inf, np.maximum(1 + mean - 1 / self._depths(), 0))


def outlier_map(
    curves: Data,
    *,
    grid: Data | None = None,
    measure: Measure = "projection",
    weights: Data | None = None,
    nan_policy: NanPolicy = "raise",
    workers: int = -1,
    progress: bool = True,
) -> OutlierMap:
    """Judge curves by the mean of their outlyingness over time, and by how much it varies.

    The score is the length of that pair, with each divided by its median over the curves, and the
    cutoff is `leadline.outlyingness_cutoff`. The parameters are those of `outlyingness`.

    Examples
    --------
    >>> curves = np.random.default_rng(0).normal(size=(30, 50))
    >>> curves[4] += 6
    >>> outlier_map(curves)
    OutlierMap(1 of 30 curves flagged: 4)
    """
    data = read_curves(curves, grid, nan_policy, min_curves=3)
    shares = time_weights(data.times, weights)
    with Job(workers, progress) as job:
        values = pointwise_outlyingness(data, None, measure, job)
    shares = without(shares, times_without_spread(data, values))
    mean = integrate(values, shares)
    with np.errstate(invalid="ignore", divide="ignore"):
        spread = np.sqrt(integrate(((values - mean) / (1 + mean)) ** 2, shares))
        # Rounding is all that varies along parallel curves, and infinity does not vary.
        coordinates = np.array([mean, np.where(spread > 2.0**-30, spread, 0)])
        scaled = coordinates / np.median(coordinates, axis=1, keepdims=True)
    scores = np.hypot(*np.where(np.isnan(scaled), coordinates, scaled))
    cutoff = outlyingness_cutoff(scores)
    return OutlierMap(data.copy(), scores > cutoff, cutoff, scores, values, shares, coordinates)
