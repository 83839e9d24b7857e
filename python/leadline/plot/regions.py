"""Depth contours."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from numpy.typing import NDArray

from .._input import Data, NanPolicy, Table, check_share, read_data
from .._job import Job
from ..depth.polygon import Polygon
from ..depth.regions import DepthRegion, rows_for
from .canvas import axes_or_new, draw_rows, label_axes, to_axis

LEVELS = (0.005, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45)

MANY_ROWS = 5_000
"""From here on, rows are drawn pale, so that outlines show against them."""

PALE = "#8d9aa8"


def contours(
    data: Data | DepthRegion | Sequence[DepthRegion],
    *,
    levels: Sequence[float] | None = None,
    ax: Axes | None = None,
    nan_policy: NanPolicy = "raise",
    workers: int = -1,
    progress: bool = True,
) -> Axes:
    """Draw the rows and the edges of their depth regions, coloured by depth.

    Parameters
    ----------
    data : (n, 2) table, or regions of one
    levels : depths in (0, 1], optional
        Of the regions to find, if `data` is a table. By default about ten, and the hull.
    """
    given = [data] if isinstance(data, DepthRegion) else data
    if isinstance(given, list | tuple) and given and isinstance(given[0], DepthRegion):
        if levels is not None:
            raise TypeError("levels apply to a table, not to regions that are already found")
        shapes = [region._shape for region in given]
        table = _with_two_columns(shapes[0].table)
    else:
        table = _with_two_columns(read_data(data, nan_policy))
        depths = (1 / len(table), *LEVELS) if levels is None else levels
        counts = {rows_for(check_share("levels", depth, one=True), len(table)) for depth in depths}
        with Job(workers, progress) as job:
            shapes = [Polygon.at(table, count, job) for count in sorted(counts)]

    ax = axes_or_new(ax)
    label_axes(ax, table.columns)
    draw_rows(ax, *on_axes(table.to_floats(), table), color=PALE)
    drawn = [shape for shape in shapes if shape.dimension >= 0]
    deepest = max((shape.depth_count for shape in drawn), default=1) / len(table)
    scale = Normalize(0, deepest)
    for shape in drawn:
        ax.plot(
            *on_axes(closed(shape.vertices), table),
            color=colormaps["viridis"](scale(shape.depth_count / len(table))),
            linewidth=np.clip(40 / len(drawn), 0.3, 1.5),
            marker="o" if shape.dimension == 0 else "",
        )
    ax.figure.colorbar(ScalarMappable(scale, "viridis"), ax=ax, label="halfspace depth")
    return ax


def on_axes(points: NDArray[np.float64], table: Table) -> list[NDArray[Any]]:
    return [to_axis(points[:, j], table, j) for j in range(table.width)]


def closed(outline: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.concatenate([outline, outline[:1]])


def _with_two_columns(table: Table) -> Table:
    if table.width != 2:
        raise ValueError(f"contours are drawn for two columns, but data has {table.width}")
    return table
