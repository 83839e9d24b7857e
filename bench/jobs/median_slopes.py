"""Repeated median and Passing-Bablok.

robslopes takes the upper of two middle values where we take their mean, so the answers agree only
as closely as neighbouring slopes do. It has the equivariant kind of Passing-Bablok alone, and no
intervals; that call is also the yardstick for our others.
"""

from bench.checks import Agree, yardstick
from bench.inputs import clustered, heavy_tailed, normal, regression, rounded
from bench.job import Job
from bench.programs import LEADLINE, ROBSLOPES
from bench.targets import BytesPerRow, Speedup, TimeRatio

REPEATED = LEADLINE.call("ll.repeated_median(x, y, workers=1)", answer="result.slope")
EQUIVARIANT = LEADLINE.call(
    "ll.passing_bablok(x, y, equivariant=True, confidence_level=None, workers=1)",
    answer="result.slope",
)
WITH_INTERVALS = {
    kind: LEADLINE.call(f"ll.passing_bablok(x, y, {option}workers=1)", answer="result.slope")
    for kind, option in [("classical", ""), ("equivariant", "equivariant=True, ")]
}
ROBSLOPES_REPEATED = ROBSLOPES.call("RepeatedMedian(x, y, verbose = FALSE)", answer="result$slope")
ROBSLOPES_EQUIVARIANT = ROBSLOPES.call(
    "PassingBablok(x, y, verbose = FALSE)", answer="result$slope"
)
NORMAL = regression(n=10**6, shape=normal)

JOBS = [
    Job(
        "repeated_median",
        NORMAL,
        REPEATED,
        [Speedup([ROBSLOPES_REPEATED], Agree(rtol=1e-5), at_least=5), BytesPerRow()],
    ),
    Job(
        "passing_bablok, equivariant",
        NORMAL,
        EQUIVARIANT,
        [Speedup([ROBSLOPES_EQUIVARIANT], Agree(rtol=1e-9), at_least=5), BytesPerRow()],
    ),
    *(
        Job(
            f"passing_bablok, {kind} with intervals",
            NORMAL,
            call,
            [Speedup([ROBSLOPES_EQUIVARIANT], yardstick, at_least=5)],
        )
        for kind, call in WITH_INTERVALS.items()
    ),
    # With an odd number of rows, each has two middle slopes.
    Job(
        "repeated_median",
        regression(n=10**6 + 1, shape=normal),
        REPEATED,
        [Speedup([ROBSLOPES_REPEATED], Agree(rtol=1e-5), at_least=5)],
    ),
    *(
        Job(name, regression(n=10**6, shape=shape), call, [TimeRatio([call.on(NORMAL)], yardstick)])
        for name, call in [
            ("repeated_median", REPEATED),
            ("passing_bablok, equivariant", EQUIVARIANT),
        ]
        for shape in (heavy_tailed, clustered, rounded)
    ),
]
