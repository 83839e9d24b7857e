"""In what way, and where, an outlying curve differs from the median curve.

Each persistent kind is a direction in which the median curve may move: by a constant, by a multiple
of itself, by a line, or along time. An outlier is of the kind whose direction explains most of it.
The fit discounts the directions in which regular curves vary anyway.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .reading import Floats, Mask
from .scores import Evidence, part_means

KINDS = ("isolated", "shift", "amplitude", "slope", "phase", "other")
"""The last three are kinds of shape."""

FIT_PARTS = 48
MAX_SAMPLE = 4000
"""Of regular curves, for their covariance."""
DELAYS = (0.01, 0.03, 0.06, 0.1, 0.15, 0.25)
"""As shares of the whole span."""
SHORT = 0.2
"""The longest share of time that an isolated outlier spends above half its peak."""
UNUSUAL = 2.576
"""The score at one time that 1% of normal values pass."""
STRIKING = 4.0
"""An isolated outlier lasts, on each side of its peak, while its scores stay above this."""
SIGNIFICANT = 6.0
"""The least squared distance that a direction must explain: regular curves have about 1."""


@dataclass(frozen=True, slots=True)
class Diagnosis:
    kind: int
    """A position in `KINDS`."""
    first: int
    last: int


def diagnose(evidence: Evidence, times: Floats, regular: Mask, rows: Mask) -> list[Diagnosis]:
    """For each curve in `rows`."""
    weights = evidence.raw.weights
    used = np.flatnonzero(weights)
    found = []
    fits = zip(np.flatnonzero(rows), *_fit_directions(evidence, times, regular, rows), strict=True)
    for row, kind, share in fits:
        levels = evidence.levels[used, row]
        burst = None if share >= 0.8 else _burst(evidence, int(row), levels, weights[used])
        if burst is not None:
            found.append(Diagnosis(KINDS.index("isolated"), *used[burst]))
            continue
        unusual = used[np.abs(levels) > UNUSUAL]
        span = unusual if share >= 0.5 and len(unusual) > SHORT * len(used) else used
        found.append(Diagnosis(kind if share >= 0.5 else KINDS.index("other"), *span[[0, -1]]))
    return found


def _directions(center: Floats, times: Floats) -> list[tuple[str, Floats]]:
    position = (times - times[0]) / ((times[-1] - times[0]) or 1)
    delayed = [
        np.interp(position + side * delay, position, center) for delay in DELAYS for side in (-1, 1)
    ]
    return [
        ("shift", np.ones(len(times))),
        *(("amplitude", center - base) for base in (0, center.mean(), center.min(), center.max())),
        *(("slope", position - pivot) for pivot in (0, 0.5, 1)),
        *(("phase", curve - center) for curve in delayed),
    ]


def _fit_directions(
    evidence: Evidence, times: Floats, regular: Mask, rows: Mask
) -> tuple[list[int], Floats]:
    """The best kind for each curve, and the share of its excess distance that this explains."""
    raw = evidence.raw
    names, moves = zip(*_directions(raw.center, times), strict=True)
    # The floor keeps the few times at which the curves nearly meet from deciding the fit.
    unit = np.maximum(raw.scale, np.median(raw.scale[raw.scale > 0]) / 4)[:, None]
    in_scores = np.transpose(moves) / unit

    def parts_of(curves: Any) -> Floats:
        offsets = raw.scores[:, curves] * (raw.scale[:, None] / unit)
        return part_means(offsets, raw.weights, FIT_PARTS)

    usual = np.clip(parts_of(np.flatnonzero(regular)[:: 1 + len(regular) // MAX_SAMPLE]), -5, 5)
    variances, axes = np.linalg.eigh(usual @ usual.T / max(usual.shape[1], 1))
    whiten = (axes / np.sqrt(variances + max(0.02 * variances.sum(), 1e-6))).T

    directions = whiten @ part_means(in_scores, raw.weights, FIT_PARTS)
    directions /= np.maximum(np.abs(directions).max(axis=0), 1e-300)
    directions /= np.maximum(np.linalg.norm(directions, axis=0), 1)
    outliers = whiten @ parts_of(rows)
    explained = (directions.T @ outliers) ** 2
    # A kind with more directions to choose from must explain a little more.
    handicap = np.array([{"shift": 0, "amplitude": 1}.get(name, 2) for name in names])[:, None]
    best = (explained * (1 - 0.01 * handicap) - handicap).argmax(axis=0)
    most = explained[best, np.arange(len(best))]
    typical = ((whiten @ usual) ** 2).sum() / max(usual.shape[1], 1)
    excess = np.maximum((outliers**2).sum(axis=0) - typical, np.maximum(most, SIGNIFICANT))
    shares = np.where(most > SIGNIFICANT, most / excess, 0)
    return [KINDS.index(names[i]) for i in best], shares


def _burst(evidence: Evidence, row: int, levels: Floats, weights: Floats) -> list[int] | None:
    """The first and last position of the short stretch that makes a curve unusual, if any."""
    rises = np.abs(levels - np.median(levels))
    peak = int(rises.argmax())
    high = np.flatnonzero(rises > rises[peak] / 2)
    runs = np.split(high, np.flatnonzero(np.diff(high) > 1 + len(levels) // 30) + 1)
    is_brief = weights[high].sum() <= SHORT and rises[peak] > 3 * np.quantile(rises, 0.7)
    if is_brief and (len(runs) <= 3 or rises[peak] > 8 * np.median(rises)):
        core = next(run for run in runs if peak in run)
        calm = np.flatnonzero(rises < min(STRIKING, rises[peak] / 2))
        first = calm[calm < core[0]].max(initial=-1) + 1
        return [first, calm[calm > core[-1]].min(initial=len(rises)) - 1]

    # A narrow spike may be lower than the curve's own swings, and show in its steps alone.
    steps = np.abs(evidence.steps[:, row])
    steep = np.flatnonzero(steps > steps.max() / 2)
    statistics = evidence.statistics[..., row]
    if len(steep) < 2 or statistics[1, 1] < statistics.max():
        return None
    return [steep[0] + 1, steep[-1]] if weights[steep[0] + 1 : steep[-1]].sum() <= SHORT else None
