"""Trends of many series.

A cube is stored step by step, as gridded data is, so the values of one pixel are far apart. The
peers run on the first pixels, and their times are scaled. SciPy is timed both in a loop and along
an axis, and the faster one counts. pyMannKendall always computes Sen's slope with its test, so ours
does too.
"""

import numpy as np
from numpy.random import Generator

from bench.calls import Call
from bench.checks import Agree
from bench.inputs import Arrays, Shape, dataset, normal, rounded
from bench.job import Job
from bench.programs import LEADLINE, PYMANNKENDALL, SCIPY
from bench.targets import Megabytes, Speedup


@dataset
def cube(rng: Generator, steps: int, pixels: int, shape: Shape, gaps: float = 0) -> Arrays:
    x = np.arange(steps, dtype=float)
    y = shape(rng, steps * pixels, 1).reshape(steps, pixels)
    if shape is not rounded:
        y += np.outer(x / steps, rng.standard_normal(pixels))
    if gaps:
        y[rng.random(y.shape) < gaps] = np.nan
    return {"x": x, "y": y}


def on_pixels(count: int, *calls: Call) -> list[Call]:
    return [call.sampled(count, of="y", axis=1) for call in calls]


def scipy_calls(function: str, options: str, fields: str) -> list[Call]:
    """`fields` is a list of the attributes of a result `r`."""
    return [
        SCIPY.call(
            f"[stats.{function}(series, x{options}) for series in y.T]",
            answer=f"[{fields} for r in result]",
            label="SciPy in a loop",
        ),
        SCIPY.call(
            f"stats.{function}(y, x[:, None], axis=0{options})",
            answer=f"[np.transpose({fields}) for r in [result]]",
            label="SciPy along the axis",
        ),
    ]


SLOPES = LEADLINE.call("ll.theil_sen(x, y, axis=0, workers=1)", answer="result.slope")
SCIPY_SLOPES = scipy_calls("theilslopes", "", "[r.slope]")
INTERVALS = LEADLINE.call(
    "ll.theil_sen(x, y, axis=0, confidence_level=0.95, nan_policy='omit', workers=1)",
    answer="np.transpose([result.slope, result.low_slope, result.high_slope])",
)
SCIPY_INTERVALS = scipy_calls(
    "theilslopes", ", nan_policy='omit'", "[r.slope, r.low_slope, r.high_slope]"
)
REPEATED = LEADLINE.call("ll.repeated_median(x, y, axis=0, workers=1)", answer="result.slope")
TESTS = LEADLINE.call(
    "[f(x, y, axis=0, nan_policy='omit', workers=1) for f in (ll.mann_kendall, ll.theil_sen)]",
    answer="[np.transpose([t.statistic, t.variance, t.zscore, t.pvalue, line.slope])"
    " for t, line in [result]]",
)
PYMANNKENDALL_TESTS = PYMANNKENDALL.call(
    "[pymannkendall.original_test(series) for series in y.T]",
    answer="[[r.s, r.var_s, r.z, r.p, r.slope] for r in result]",
)
IN_TWO_THREADS = LEADLINE.call(
    "list(pool.map(lambda part: ll.theil_sen(x, part, axis=0, workers=1), np.split(y, 8, axis=1)))",
    answer="np.concatenate([part.slope for part in result])",
    setup="from concurrent.futures import ThreadPoolExecutor; pool = ThreadPoolExecutor(2)",
    threads=2,
)

# The peers round each difference of two decimals, and take p-values from 1.
CLOSELY = Agree(atol=1e-14)
SHORT = cube(steps=40, pixels=10**5, shape=normal)


def short_series(shape: Shape) -> list[Job]:
    whole = cube(steps=40, pixels=10**5, shape=shape)
    gappy = cube(steps=40, pixels=10**5, shape=shape, gaps=0.1)
    return [
        Job(
            "theil_sen along an axis",
            whole,
            SLOPES,
            [Speedup(on_pixels(1000, *SCIPY_SLOPES), CLOSELY, at_least=25), Megabytes()],
        ),
        Job(
            "theil_sen with intervals",
            gappy,
            INTERVALS,
            [Speedup(on_pixels(1000, *SCIPY_INTERVALS), CLOSELY, at_least=15)],
        ),
        Job(
            "mann_kendall and theil_sen",
            gappy,
            TESTS,
            [Speedup(on_pixels(300, PYMANNKENDALL_TESTS), CLOSELY)],
        ),
    ]


JOBS = [
    *short_series(normal),
    *short_series(rounded),
    Job(
        "theil_sen along an axis",
        cube(steps=1000, pixels=10**5, shape=normal),
        SLOPES,
        [Speedup(on_pixels(20, *SCIPY_SLOPES), CLOSELY, at_least=30)],
    ),
    Job(
        "theil_sen with intervals",
        cube(steps=1000, pixels=10**4, shape=normal, gaps=0.1),
        INTERVALS,
        [Speedup(on_pixels(20, *SCIPY_INTERVALS), CLOSELY, at_least=30)],
    ),
    Job(
        "repeated_median along an axis",
        SHORT,
        REPEATED,
        [Speedup(on_pixels(1000, *scipy_calls("siegelslopes", "", "[r.slope]")), CLOSELY)],
    ),
    Job("theil_sen from two Python threads", SHORT, IN_TWO_THREADS, [Speedup([SLOPES])]),
]
