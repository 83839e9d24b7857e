"""Curves: their depth, their outliers, and features to describe them by.

`curves` is (n, t) or (n, t, channels), and `grid` gives the t times.
"""

from .central import CentralRegion, FunctionalBoxplot, boxplot, central_region, median_curve
from .depths import band_depth, depth, outlyingness
from .kernelized import KFSDOutliers, kfsd, kfsd_outliers
from .maps import OutlierMap, outlier_map
from .outliers import CurveOutliers, find_outliers
from .subintervals import (
    SubintervalOutliers,
    Subintervals,
    subinterval_averages,
    subinterval_outliers,
)
from .transforms import (
    augment,
    autoregression,
    correct_amplitude,
    correct_baseline,
    derivative,
    warping,
)

__all__ = [
    "CentralRegion",
    "CurveOutliers",
    "FunctionalBoxplot",
    "KFSDOutliers",
    "OutlierMap",
    "SubintervalOutliers",
    "Subintervals",
    "augment",
    "autoregression",
    "band_depth",
    "boxplot",
    "central_region",
    "correct_amplitude",
    "correct_baseline",
    "depth",
    "derivative",
    "find_outliers",
    "kfsd",
    "kfsd_outliers",
    "median_curve",
    "outlier_map",
    "outlyingness",
    "subinterval_averages",
    "subinterval_outliers",
    "warping",
]
