"""Estimators for scikit-learn, which the extra `learn` installs."""

from importlib.util import find_spec

if find_spec("sklearn") is None:
    raise ImportError("leadline.estimators needs scikit-learn: pip install 'leadline[learn]'")

from .witness import WitnessClassifier

__all__ = ["WitnessClassifier"]
