"""Regression depth.

No peer finds these fits at such sizes, so robslopes' Theil-Sen and MASS's exact `lqs` serve as
yardsticks. Each depth is verified from its definition, and each fit must reach its promised depth.
"""

import numpy as np
from numpy.random import Generator

from bench.checks import yardstick
from bench.inputs import (
    Array,
    Arrays,
    Shape,
    clustered,
    dataset,
    normal,
    regression,
    rounded,
)
from bench.job import Job
from bench.jobs.theil_sen import ROBSLOPES_THEIL_SEN
from bench.programs import LEADLINE, MASS, NUMPY
from bench.targets import BytesPerRow, Speedup, TimeRatio

DEEPEST = LEADLINE.call(
    "ll.deepest_regression(x, y, method='exact', workers=1)", answer="result.depth_count"
)
CATLINE = LEADLINE.call("ll.catline(x, y, workers=1)", answer="result.depth_count")
DEPTHS = LEADLINE.call("ll.regression_depth(x, y, intercept=a, slope=b, workers=1)")
RESIDUALS = NUMPY.call("y - a[:, None] - b[:, None] * x", answer="result[0, 0]")
EXACT_LQS = MASS.call(
    "lqs(x, y, method = 'lqs', quantile = nrow(x) %/% 2 + 2, nsamp = 'exact')",
    answer="result$crit",
)


def ten_values_of_x(rng: Generator, n: int, d: int) -> Array:
    rows = normal(rng, n, d)
    rows[:, :-1] = np.floor(2 * rows[:, :-1]).clip(-5, 4)
    return rows


@dataset
def lines(rng: Generator, n: int, m: int, shape: Shape) -> Arrays:
    """Lines near the deepest, which are the slowest. They miss all rounded rows."""
    x, y = shape(rng, n, 2).T
    return {"x": x, "y": y, "a": rng.normal(0, 0.05, m), "b": rng.normal(0.7, 0.05, m)}


def definition(arrays: Arrays, index: int, depth: float) -> bool:
    x = arrays["x"]
    residuals = arrays["y"] - arrays["a"][index] - arrays["b"][index] * x
    groups = np.unique_inverse(x).inverse_indices
    above, below = (np.bincount(groups, side * residuals >= 0).cumsum() for side in (1, -1))
    return bool(depth == min(*(above + below[-1] - below), *(below + above[-1] - above)) / len(x))


def promised_depth(arrays: Arrays, index: int, count: float) -> bool:
    x = arrays["x"]
    return bool(count * (x.size // len(x) + 2) >= len(x))


MILLION = regression(n=10**6, shape=normal)
PLANE = regression(n=300, shape=normal, p=2)
LINES = lines(n=10**4, m=1000, shape=normal)
TIED = (rounded, ten_values_of_x)

JOBS = [
    Job(
        "deepest line",
        MILLION,
        DEEPEST,
        [Speedup([ROBSLOPES_THEIL_SEN], yardstick, at_least=2), BytesPerRow(at_most=250)],
        promised_depth,
    ),
    Job(
        "deepest line",
        regression(n=10**6, shape=clustered),
        DEEPEST,
        [TimeRatio([DEEPEST.on(MILLION)], yardstick)],
        promised_depth,
    ),
    Job(
        "catline",
        MILLION,
        CATLINE,
        [
            Speedup([ROBSLOPES_THEIL_SEN], yardstick, at_least=12),
            TimeRatio([CATLINE.on(regression(n=10**5, shape=normal))], yardstick, at_most=12),
        ],
        promised_depth,
    ),
    Job(
        "regression_depth", LINES, DEPTHS, [Speedup([RESIDUALS], yardstick, at_least=1)], definition
    ),
    Job(
        "deepest plane",
        PLANE,
        DEEPEST,
        [Speedup([EXACT_LQS.on(regression(n=150, shape=normal, p=2))], yardstick, at_least=1)],
        promised_depth,
    ),
    *(
        Job(name, tied, call, [TimeRatio([call.on(untied)], yardstick, at_most=3)], oracle)
        for shape in TIED
        for name, call, untied, tied, oracle in [
            ("deepest line", DEEPEST, MILLION, regression(n=10**6, shape=shape), promised_depth),
            ("catline", CATLINE, MILLION, regression(n=10**6, shape=shape), promised_depth),
            ("regression_depth", DEPTHS, LINES, lines(n=10**4, m=1000, shape=shape), definition),
            ("deepest plane", DEEPEST, PLANE, regression(n=300, shape=shape, p=2), promised_depth),
        ]
    ),
]
