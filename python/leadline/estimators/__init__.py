"""Estimators for scikit-learn, which the extra `learn` installs."""

from importlib.util import find_spec

if find_spec("sklearn") is None:
    raise ImportError("leadline.estimators needs scikit-learn: pip install 'leadline[learn]'")

from .dd import DDClassifier
from .max_depth import MaxDepthClassifier
from .transformer import DepthTransformer
from .witness import WitnessClassifier

__all__ = ["DDClassifier", "DepthTransformer", "MaxDepthClassifier", "WitnessClassifier"]
