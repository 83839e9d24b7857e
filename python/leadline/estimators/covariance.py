"""Depth-weighted location and scatter as a scikit-learn covariance estimator."""

from typing import Self

import numpy as np
from scipy.linalg import pinvh
from sklearn.covariance import EmpiricalCovariance
from sklearn.utils.validation import check_is_fitted, validate_data

from .._input import Data
from ..depth.family import DepthLike
from ..depth.scatter import Floats
from ..depth.weighted import depth_weighted_estimates


class DepthCovariance(EmpiricalCovariance):  # type: ignore[misc]
    """A robust mean and covariance: see `leadline.depth_weighted_estimates`.

    It has `mahalanobis`, `score` and `error_norm`, like scikit-learn's own, and can serve as the
    `covariance_estimator` of a discriminant analysis.

    Attributes
    ----------
    location_ : array of shape (features,)
    covariance_, precision_ : arrays of shape (features, features)
    depths_, weights_ : arrays of shape (n,)
        Each row's depth, and its weight in the location.

    Examples
    --------
    >>> grid = [[x, y] for x in range(3) for y in range(3)]
    >>> DepthCovariance().fit([*grid, [50, 50]]).location_.round()
    array([1., 1.])
    """

    def __init__(
        self, *, depth: DepthLike = "projection", workers: int = -1, progress: bool = True
    ) -> None:
        self.depth = depth
        self.workers = workers
        self.progress = progress

    def fit(self, X: Data, y: None = None) -> Self:
        """Weight the rows by their depth."""
        rows = validate_data(self, X, ensure_min_samples=2)
        estimates = depth_weighted_estimates(
            rows, depth=self.depth, workers=self.workers, progress=self.progress
        )
        self.location_, self.covariance_ = estimates.location, estimates.scatter
        self.depths_, self.weights_ = estimates.depths, estimates.weights
        # By way of the correlations, or a feature in small units would be taken for a constant.
        deviations = np.sqrt(np.diag(self.covariance_))
        deviations[deviations == 0] = 1
        units = np.outer(deviations, deviations)
        self.precision_ = pinvh(self.covariance_ / units) / units
        return self

    def get_precision(self) -> Floats:
        """The inverse of the covariance, or a generalized one if that is singular."""
        check_is_fitted(self)
        return np.asarray(self.precision_)
