"""Exact robust statistics from computational geometry."""

from .depth.centerpoint import Centerpoint, centerpoint
from .depth.halfspace import halfspace_depth
from .depth.ham_sandwich import HamSandwichCut, ham_sandwich_cut
from .regression.fit import LinearFit
from .regression.slopes import TheilSenFit, select_slope, theil_sen

__all__ = [
    "Centerpoint",
    "HamSandwichCut",
    "LinearFit",
    "TheilSenFit",
    "centerpoint",
    "halfspace_depth",
    "ham_sandwich_cut",
    "select_slope",
    "theil_sen",
]
