"""Exact robust statistics from computational geometry."""

import importlib
from typing import TYPE_CHECKING

from .depth.bag import Bagplot, bagplot
from .depth.bagdistance import bagdistance, bagdistance_cutoff
from .depth.centerpoint import Centerpoint, centerpoint
from .depth.contours import depth_contours
from .depth.halfspace import halfspace_depth
from .depth.halfspace_bounds import (
    ApproximateCenterpoint,
    DepthBounds,
    approximate_centerpoint,
    halfspace_depth_bounds,
)
from .depth.ham_sandwich import HamSandwichCut, ham_sandwich_cut
from .depth.level_regions import LevelRegion
from .depth.limited import local_halfspace_depth, local_simplicial_depth
from .depth.local import local_depth
from .depth.mahalanobis import mahalanobis_depth
from .depth.neighbors import depth_neighbors, neighborhood_region
from .depth.pairs import elliptical_depth, spherical_depth, triangle_depth
from .depth.projection import (
    medcouple,
    outlyingness,
    outlyingness_cutoff,
    projection_depth,
    skew_adjusted_projection_depth,
)
from .depth.regions import DepthRegion, TukeyMedian, depth_region, tukey_median
from .depth.simplicial import DepthEstimate, majority_depth, simplicial_depth
from .depth.spatial import spatial_depth, spatial_median
from .depth.symmetrization import symmetrize
from .depth.weighted import (
    DepthWeightedEstimates,
    DepthWeightedFit,
    DepthWeightedFlat,
    depth_weighted_estimates,
    depth_weighted_regression,
)
from .regression.deepest import (
    CatlineFit,
    DeepestFit,
    DeepestFlat,
    SpaceCatline,
    catline,
    deepest_regression,
)
from .regression.fit import LinearFit
from .regression.fit_depth import regression_depth
from .regression.flats import FlatFit
from .regression.lad import LADFit, least_absolute_deviations
from .regression.line_regions import LineRegion, regression_depth_region
from .regression.lms import LMSFit, least_median_of_squares
from .regression.m_estimates import ConvergenceError, MFit, m_estimate
from .regression.slopes import (
    PassingBablokFit,
    TheilSenFit,
    passing_bablok,
    repeated_median,
    select_slope,
    theil_sen,
)
from .regression.trends import MannKendallResult, Trends, mann_kendall

__all__ = [
    "ApproximateCenterpoint",
    "Bagplot",
    "CatlineFit",
    "Centerpoint",
    "ConvergenceError",
    "DeepestFit",
    "DeepestFlat",
    "DepthBounds",
    "DepthEstimate",
    "DepthRegion",
    "DepthWeightedEstimates",
    "DepthWeightedFit",
    "DepthWeightedFlat",
    "FlatFit",
    "HamSandwichCut",
    "LADFit",
    "LMSFit",
    "LevelRegion",
    "LineRegion",
    "LinearFit",
    "MFit",
    "MannKendallResult",
    "PassingBablokFit",
    "SpaceCatline",
    "TheilSenFit",
    "Trends",
    "TukeyMedian",
    "approximate_centerpoint",
    "bagdistance",
    "bagdistance_cutoff",
    "bagplot",
    "catline",
    "centerpoint",
    "deepest_regression",
    "depth_contours",
    "depth_neighbors",
    "depth_region",
    "depth_weighted_estimates",
    "depth_weighted_regression",
    "elliptical_depth",
    "halfspace_depth",
    "halfspace_depth_bounds",
    "ham_sandwich_cut",
    "least_absolute_deviations",
    "least_median_of_squares",
    "local_depth",
    "local_halfspace_depth",
    "local_simplicial_depth",
    "m_estimate",
    "mahalanobis_depth",
    "majority_depth",
    "mann_kendall",
    "medcouple",
    "neighborhood_region",
    "outlyingness",
    "outlyingness_cutoff",
    "passing_bablok",
    "projection_depth",
    "regression_depth",
    "regression_depth_region",
    "repeated_median",
    "select_slope",
    "simplicial_depth",
    "skew_adjusted_projection_depth",
    "spatial_depth",
    "spatial_median",
    "spherical_depth",
    "symmetrize",
    "theil_sen",
    "triangle_depth",
    "tukey_median",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Subpackages load on first use, since some need SciPy, scikit-learn or matplotlib."""
        if name in ("arrangements", "datasets", "estimators", "functional", "kernel", "plot"):
            return importlib.import_module(f".{name}", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
