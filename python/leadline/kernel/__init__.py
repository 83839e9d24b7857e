"""Where two samples differ: kernel tests, witness functions and the quantile distance."""

from .clouds import patches, windows
from .discrepancy import MMDTestResult, mmd, mmd_test
from .kernels import GaussianKernel, HermiteKernel
from .quantiles import pairwise_quantile_distances, quantile_distance
from .witnesses import WitnessTestResult, witness, witness_test

__all__ = [
    "GaussianKernel",
    "HermiteKernel",
    "MMDTestResult",
    "WitnessTestResult",
    "mmd",
    "mmd_test",
    "pairwise_quantile_distances",
    "patches",
    "quantile_distance",
    "windows",
    "witness",
    "witness_test",
]
