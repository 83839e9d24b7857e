"""Pictures of results. Each function takes `ax` and returns what it drew on. Needs matplotlib."""

from .bags import bagplot, bagplot_matrix
from .lines import fits
from .regions import contours
from .scatter import depths

__all__ = ["bagplot", "bagplot_matrix", "contours", "depths", "fits"]
