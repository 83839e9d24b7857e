"""Least median of squares.

`MASS::lqs` is called with `method = "lqs"` and our h. With `nsamp = "exact"` it tries the fit
through every q rows, which finds the optimal line but can miss the optimal plane; by default it
tries a few thousand. Its objective is recomputed from its residuals, and must never beat ours.

Contaminated rows follow a line or plane with 30% of them moved to a cluster of bad leverage points.
Noise is two independent columns. If they are uniform, nearly every strip is nearly the thinnest,
which is the hard case for branch and bound.
"""

import numpy as np
from numpy.random import Generator

from bench.calls import Call
from bench.checks import Agree, NoWorse, yardstick
from bench.inputs import Array, Arrays, clustered, heavy_tailed, normal, regression, rounded
from bench.job import Job
from bench.programs import LEADLINE, MASS
from bench.targets import BytesPerRow, Speedup, TimeRatio, Works


def contaminated(rng: Generator, n: int, d: int) -> Array:
    rows = normal(rng, n, d)
    bad = rng.random(n) < 0.3
    rows[bad] = rng.normal([*[6] * (d - 1), -6], 1, (bad.sum(), d))
    return rows


def normal_noise(rng: Generator, n: int, d: int) -> Array:
    return rng.standard_normal((n, d))


def uniform_noise(rng: Generator, n: int, d: int) -> Array:
    return rng.random((n, d))


def ours(method: str = "auto") -> Call:
    return LEADLINE.call(
        f"ll.least_median_of_squares(x, y, method={method!r}, workers=1)",
        answer="result.objective",
        label=f"leadline, {method.replace('_', ' ')}",
    )


def lqs(nsamp: str) -> Call:
    return MASS.call(
        f'lqs(x, y, method = "lqs", quantile = h, nsamp = "{nsamp}")',
        answer="sort(abs(result$residuals))[h]",
        setup="h <- length(y) %/% 2 + (NCOL(x) + 2) %/% 2",
    )


def scan_of_slopes(arrays: Arrays, index: int, objective: float) -> bool:
    """No slope of an ever finer grid has a thinner strip, and the best is within 0.1% of ours."""
    x, y = arrays["x"], arrays["y"]
    h = len(y) // 2 + 1

    def half_height(slope: float) -> float:
        heights = np.sort(y - slope * x)
        return float((heights[h - 1 :] - heights[: len(y) - h + 1]).min() / 2)

    slope = 0.0
    for step in (0.5, 0.1, 0.02, 0.004):
        slope = min(slope + step * np.arange(-4, 5), key=half_height)
    return objective * (1 - 1e-9) <= half_height(slope) <= objective * 1.001


LMS = ours()
THOUSAND = regression(n=1000, shape=contaminated)
LARGE = regression(n=10**5, shape=contaminated)

JOBS = [
    Job("lms", THOUSAND, LMS, [Speedup([lqs("exact")], Agree(rtol=1e-9), at_least=1000)]),
    *(
        Job(f"lms against the {method.replace('_', ' ')}", THOUSAND, LMS, [Speedup([ours(method)])])
        for method in ("topological_sweep", "plane_sweep")
    ),
    Job("lms", LARGE, LMS, [Speedup([lqs("best")], NoWorse(), at_least=4), BytesPerRow()]),
    Job(
        "lms",
        regression(n=10**6, shape=contaminated),
        LMS,
        [Works(), BytesPerRow()],
        scan_of_slopes,
    ),
    *(
        Job(
            "lms",
            regression(n=10**5, shape=shape),
            LMS,
            [TimeRatio([LMS.on(LARGE)], yardstick, at_most=10)],
        )
        for shape in (normal_noise, uniform_noise, rounded, heavy_tailed, clustered)
    ),
    Job(
        "lms",
        regression(n=150, p=2, shape=contaminated),
        LMS,
        [Speedup([lqs("exact")], NoWorse(), at_least=20)],
    ),
    Job(
        "lms by subset search",
        regression(n=10**4, p=10, shape=contaminated),
        LMS,
        [Speedup([lqs("best")], NoWorse())],
    ),
]
