"""Theil-Sen.

robslopes returns the upper of the two middle slopes, so its answer is compared with
`select_slope` at that rank. The slope of `theil_sen` itself is verified by Sen's definition:
Kendall's tau between x and the residuals changes sign within 1e-9 of it.

On rounded data robslopes lists the tied pairs one by one, in memory that grows much faster than
the rows: a gigabyte for 200,000. So for a million rounded rows, its time on normal rows stands in.
"""

from scipy.stats import kendalltau

from bench.checks import Agree, Check, yardstick
from bench.inputs import SHAPES, Arrays, Shape, normal, regression, rounded
from bench.job import Job
from bench.programs import LEADLINE, ROBSLOPES, SCIPY
from bench.targets import BytesPerRow, Speedup, TimeRatio, Works

THEIL_SEN = LEADLINE.call("ll.theil_sen(x, y, workers=1)", answer="result.slope")
UPPER_MEDIAN = LEADLINE.call(
    "ll.select_slope(x, y, pairs // 2)",
    answer="result.slope",
    setup="ties = np.unique_counts(x).counts; pairs = int(len(x) ** 2 - ties @ ties) // 2",
)
ROBSLOPES_THEIL_SEN = ROBSLOPES.call("TheilSen(x, y, verbose = FALSE)", answer="result$slope")
SCIPY_THEIL_SEN = SCIPY.call("stats.theilslopes(y, x)", answer="result.slope")


def sign_of_tau(arrays: Arrays, index: int, slope: float) -> bool:
    x, y = arrays["x"], arrays["y"]
    below, above = (kendalltau(x, y - (slope + step) * x).statistic for step in (-1e-9, 1e-9))
    return bool(below >= 0 >= above)


def against_robslopes(n: int, shape: Shape) -> Job:
    continuous = regression(n=n, shape=normal)
    peer = ROBSLOPES_THEIL_SEN
    check: Check = Agree(via=UPPER_MEDIAN)
    if shape is rounded and n > 10**5:
        peer, check = peer.on(continuous), yardstick
    targets = [Speedup([peer], check, at_least=6), BytesPerRow(at_most=150)]
    if shape is rounded:
        targets.append(TimeRatio([THEIL_SEN.on(continuous)], yardstick, at_most=2))
    return Job("theil_sen", regression(n=n, shape=shape), THEIL_SEN, targets, sign_of_tau)


JOBS = [
    Job(
        "theil_sen",
        regression(n=20, shape=normal),
        THEIL_SEN,
        [Speedup([SCIPY_THEIL_SEN], at_least=1)],
    ),
    *(against_robslopes(n, shape) for n in (10**4, 10**6) for shape in SHAPES),
    Job(
        "theil_sen",
        regression(n=10**7, shape=normal),
        THEIL_SEN,
        [Works(), BytesPerRow(at_most=150)],
        sign_of_tau,
    ),
]
