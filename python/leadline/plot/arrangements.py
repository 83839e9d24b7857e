"""Pictures of arrangements of lines."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from numpy.typing import NDArray

from .._input import Data
from .._rounding import nearest_float
from ..arrangements import Arrangement, Line, LineArrangement, Sweep
from .canvas import ACCENT, INK, axes_or_new, draw_rows, marker_size

Floats: TypeAlias = NDArray[np.float64]

FEW_LINES = 20  # so few get colours of their own, and their vertices marked


def primal_and_dual(
    arrangement: LineArrangement,
    *,
    ax: Axes | Sequence[Axes] | None = None,
    points: Data | None = None,
    level: int | None = None,
    zone: Line | None = None,
) -> Any:
    """See `LineArrangement.plot`."""
    if ax is None:
        ax = tuple(plt.subplots(1, 2, figsize=(10, 4.6), layout="constrained")[1])
    primal, dual = (None, ax) if isinstance(ax, Axes) else ax
    marked = np.empty((0, 2))
    if points is not None:
        marked = arrangement._read_points(points)[1].rounded(arrangement._job()).reshape(-1, 2)
    count = len(arrangement)
    colors = plt.colormaps["viridis"](np.linspace(0, 0.85, count)) if count <= FEW_LINES else INK

    view = _View(arrangement, marked)
    view.apply_to(dual)
    _draw_segments(dual, view.segments, colors=colors)
    if count <= FEW_LINES:
        draw_rows(dual, *arrangement.vertices.T, markersize=3)
    if zone is not None:
        outlines = [view.outline(arrangement, face) for face in arrangement.zone(zone)]
        dual.add_collection(PolyCollection(outlines, facecolors=ACCENT, alpha=0.18), autolim=False)
        _draw_segments(dual, view.across([zone.coefficients]), colors=ACCENT, linestyles="dashed")
    if level is not None:
        edges = view.edges(arrangement, arrangement.level(level))
        _draw_segments(dual, edges, colors=ACCENT, linewidths=2.2, capstyle="round")
    draw_rows(dual, *marked.T, color=ACCENT, markersize=8)
    if primal is not None:
        _draw_primal(primal, arrangement, marked, colors)
        dual.set(title="dual", xlabel="slope", ylabel="intercept")
    return ax


def sweep_state(sweep: Sweep, *, ax: Axes | None = None) -> Axes:
    """See `Sweep.plot`."""
    ax = axes_or_new(ax)
    view = _View(sweep._arrangement, np.empty((0, 2)))
    view.apply_to(ax)
    _draw_segments(ax, view.segments, colors=INK)
    lines = np.array(list(sweep._latest_by_line), np.intp)
    ends = np.reshape([event.point for event in sweep._latest_by_line.values()], (-1, 2))
    swept = view.between(lines, np.full_like(ends, np.nan), ends)
    _draw_segments(ax, swept, colors=ACCENT, linewidths=2 * _line_width(len(view.segments)))
    if sweep._latest is not None:
        draw_rows(ax, *np.transpose([sweep._latest.point]), color=ACCENT, markersize=8)
    return ax


class _View:
    """A box around the vertices, and the lines as segments that reach across it."""

    def __init__(self, lines: Arrangement, marked: Floats) -> None:
        shown = np.vstack([_typical_points(lines._exact_rows), marked])
        self.low, self.high = shown.min(axis=0), shown.max(axis=0)
        spread = self.high - self.low
        margin = np.where(spread > 0, 0.15 * spread, np.maximum(np.abs(self.low), 1))
        self.low, self.high = self.low - margin, self.high + margin
        self.segments = self.across(lines._exact_rows)

    def apply_to(self, ax: Axes) -> None:
        ax.set(xlim=(self.low[0], self.high[0]), ylim=(self.low[1], self.high[1]))

    def across(self, rows: Iterable[Sequence[int]]) -> Floats:
        """An (n, 2, 2) array of ends, from left to right or else upward."""
        (left, bottom), (right, top) = (map(Fraction, end) for end in (self.low, self.high))
        segments = []
        for a, b, c in rows:
            if abs(a) * (right - left) <= abs(b) * (top - bottom):
                ends = [(x, -(a * x + c) / b) for x in (left, right)]
            else:
                ends = sorted((-(b * y + c) / a, y) for y in (bottom, top))
            segments.append([list(map(nearest_float, end)) for end in ends])
        return np.reshape(segments, (-1, 2, 2))

    def between(self, lines: NDArray[Any], tails: Floats, heads: Floats) -> Floats:
        """Parts of the lines' segments. NaN stands for infinity."""
        start, end = self.segments[lines, :1], self.segments[lines, 1:]
        scale = self.high - self.low
        step = (end - start) / scale
        shares = ((np.stack([tails, heads], axis=1) - start) / scale * step).sum(axis=2)
        shares /= (step**2).sum(axis=2)
        shares = np.where(np.isnan(shares), [0, 1], shares.clip(0, 1))
        return np.asarray(start + shares[..., None] * (end - start))

    def edges(self, arrangement: LineArrangement, edges: NDArray[Any]) -> Floats:
        vertices = np.vstack([arrangement.vertices, [np.nan, np.nan]])  # -1 picks the last
        tails, heads = vertices[arrangement.edge_vertices[edges].T]
        return self.between(arrangement.edge_lines[edges], tails, heads)

    def outline(self, arrangement: LineArrangement, face: int) -> Floats:
        """The part of the box that the face covers."""
        scale = self.high - self.low
        corners = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])
        for edge in arrangement.face_edges[face]:
            start, end = (self.segments[arrangement.edge_lines[edge]] - self.low) / scale
            (x, y), inward = end - start, 1 if arrangement.edge_faces[edge, 1] == face else -1
            corners = _clipped(corners, inward * (corners - start) @ [-y, x])
        return np.asarray(self.low + corners * scale)


def _clipped(corners: Floats, heights: Floats) -> Floats:
    """The part of a convex polygon where a linear function is not negative."""
    kept = []
    for i, (corner, height) in enumerate(zip(corners, heights, strict=True)):
        if (height < 0) != (heights[i - 1] < 0):
            kept.append(corner + (corners[i - 1] - corner) * height / (height - heights[i - 1]))
        if height >= 0:
            kept.append(corner)
    return np.reshape(kept, (-1, 2))


def _typical_points(rows: Sequence[Sequence[int]]) -> Floats:
    """A sample of the vertices, without the far ones that would squeeze the rest."""
    is_few = len(rows) <= FEW_LINES
    pairs = np.transpose(np.triu_indices(len(rows), 1)) if is_few else _some_pairs(len(rows))
    exact = [
        (Fraction(b * f - c * e, weight), Fraction(c * d - a * f, weight))
        for (a, b, c), (d, e, f) in ((rows[i], rows[j]) for i, j in pairs)
        if (weight := a * e - b * d)
    ]
    # Parallel lines have no vertices, so their points nearest to the origin stand in.
    exact = exact or [
        (Fraction(-a * c, a * a + b * b), Fraction(-b * c, a * a + b * b)) for a, b, c in rows
    ]
    points = np.array([list(map(nearest_float, point)) for point in exact] or [[0, 0]])
    points = points.clip(-1e300, 1e300)
    low, high = np.quantile(points, [0.25, 0.75], axis=0)
    reach = np.where(high > low, (3 if is_few else 1.5) * (high - low), np.inf)
    return np.compress(((low - reach <= points) & (points <= high + reach)).all(axis=1), points, 0)


def _some_pairs(count: int) -> NDArray[np.int64]:
    return np.random.default_rng(0).integers(count, size=(1000, 2))


def _line_width(count: int) -> float:
    return float(np.clip(4 / max(count, 1) ** 0.5, 0.1, 1.2))


def _draw_segments(ax: Axes, segments: Floats, **style: Any) -> None:
    defaults: dict[str, Any] = {"linewidths": _line_width(len(segments))}
    ax.add_collection(LineCollection(list(segments), **(defaults | style)), autolim=False)


def _draw_primal(ax: Axes, arrangement: LineArrangement, marked: Floats, colors: Any) -> None:
    """The line au + bv + c = 0 is dual to the point (a/b, -c/b)."""
    rows = arrangement._exact_rows
    points = np.full((len(rows), 2), np.nan)
    for i, (a, b, c) in enumerate(rows):
        if b:
            points[i] = nearest_float(Fraction(a, b)), nearest_float(Fraction(-c, b))
    size = (1.6 * marker_size(max(len(rows), 1))) ** 2
    ax.scatter(points[:, 0], points[:, 1], s=size, c=colors, linewidths=0, zorder=3)
    ends = np.array(ax.get_xlim())
    ax.set(xlim=ends, ylim=ax.get_ylim())
    for slope, intercept in marked:
        ax.plot(ends, intercept + slope * ends, color=ACCENT)
    vertical = np.isnan(points[:, 0]).sum()
    ax.set_title(f"primal (and {vertical} at infinity)" if vertical else "primal")
    ax.set(xlabel="x", ylabel="y")
