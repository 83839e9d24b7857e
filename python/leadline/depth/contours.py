"""All the halfspace depth regions at once."""

from .. import _core
from .._input import Data, NanPolicy, read_data
from .._job import Job
from .polygon import Polygon, require_planar
from .regions import DepthRegion

__all__ = ["depth_contours"]

MAX_ROWS = 100_000


def depth_contours(
    data: Data, *, nan_policy: NanPolicy = "raise", workers: int = -1, progress: bool = True
) -> list[DepthRegion]:
    """Every depth region, exactly, from the convex hull to the deepest.

    Item k - 1 is the region of count k. It takes O(n²) time, so for a few regions of a large table
    `depth_region` is far quicker.

    Parameters
    ----------
    data : (n, 2) table of at most 100,000 rows, or n values

    Examples
    --------
    >>> grid = [[x, y] for x in range(3) for y in range(3)]
    >>> [region.volume for region in depth_contours(grid)[:2]]
    [4.0, 2.0]
    """
    table = read_data(data, nan_policy).copy()
    require_planar(table, "depth_contours")
    if table.width == 2 and len(table) > MAX_ROWS:
        raise ValueError(
            f"depth_contours takes at most {MAX_ROWS:,} rows, not {len(table):,}; "
            "depth_region finds one region of any number"
        )
    with Job(workers, progress) as job:
        found = _core.all_polygons(table.columns, job)
    return [DepthRegion._from_shape(Polygon.unpack(table, packed)) for packed in found]
