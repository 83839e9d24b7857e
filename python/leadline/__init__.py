"""Exact robust statistics from computational geometry."""

from .depth.halfspace import halfspace_depth
from .regression.fit import LinearFit
from .regression.slopes import TheilSenFit, select_slope, theil_sen

__all__ = ["LinearFit", "TheilSenFit", "halfspace_depth", "select_slope", "theil_sen"]
