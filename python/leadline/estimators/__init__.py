"""Estimators for scikit-learn, which the extra `learn` installs."""

from importlib.util import find_spec

if find_spec("sklearn") is None:
    raise ImportError("leadline.estimators needs scikit-learn: pip install 'leadline[learn]'")

from .covariance import DepthCovariance
from .dd import DDClassifier
from .functional import FunctionalDDClassifier
from .max_depth import MaxDepthClassifier
from .neighbors import DepthKNeighborsClassifier
from .outliers import DepthOutlierDetector
from .regressor import RobustRegressor
from .transformer import DepthTransformer
from .witness import WitnessClassifier

__all__ = [
    "DDClassifier",
    "DepthCovariance",
    "DepthKNeighborsClassifier",
    "DepthOutlierDetector",
    "DepthTransformer",
    "FunctionalDDClassifier",
    "MaxDepthClassifier",
    "RobustRegressor",
    "WitnessClassifier",
]
