"""Pictures of results. Each function takes `ax` and returns what it drew on. Needs matplotlib."""

from .bags import bagplot, bagplot_matrix
from .dd import dd_plot
from .deep_lines import dual_regions, line_bands
from .lines import fits
from .local import local_depths, neighborhood
from .regions import contours
from .scatter import depths, scores
from .solids import bagplot_3d, contours_3d

__all__ = [
    "bagplot",
    "bagplot_3d",
    "bagplot_matrix",
    "contours",
    "contours_3d",
    "dd_plot",
    "depths",
    "dual_regions",
    "fits",
    "line_bands",
    "local_depths",
    "neighborhood",
    "scores",
]
