"""Curves: their depth, their outliers, and features to describe them by.

`curves` is (n, t) or (n, t, channels), and `grid` gives the t times.
"""

from .depths import band_depth, depth, outlyingness
from .outliers import CurveOutliers, find_outliers

__all__ = ["CurveOutliers", "band_depth", "depth", "find_outliers", "outlyingness"]
