"""Depth regions, the Tukey median and bagdistance above the plane.

No peer here computes these, so the yardstick is the time that ddalpha takes for the exact depths of
two points among 1,000 rows of three columns.
"""

from math import inf

from bench.calls import Call
from bench.checks import yardstick
from bench.inputs import cloud, normal, rounded
from bench.job import Job
from bench.programs import DDALPHA, LEADLINE
from bench.targets import Speedup

TWO_QUERIES = DDALPHA.call("depth.halfspace(data[1:2, ], data, exact = TRUE)").on(
    cloud(n=1000, d=3, shape=normal)
)
MEDIAN = LEADLINE.call("ll.tukey_median(data, workers=1)", answer="result.depth")
BAGDISTANCE = LEADLINE.call("ll.bagdistance(data, workers=1)")


def region(count: int) -> Call:
    call = f"ll.depth_region(data, depth_count={count}, workers=1)"
    return LEADLINE.call(call, answer="len(result.vertices)")


JOBS = [
    *(
        Job(
            f"depth_region, count {count}",
            cloud(n=n, d=d, shape=shape),
            region(count),
            [Speedup([TWO_QUERIES], yardstick, at_least=times)],
        )
        for d, n, count, shape, times in [
            (3, 500, 50, normal, 1),
            (4, 100, 10, normal, 1),
            (3, 500, 50, rounded, -inf),
            (9, 12, 2, normal, -inf),
        ]
    ),
    *(
        Job(name, cloud(n=n, d=d, shape=normal), call, [Speedup([TWO_QUERIES], yardstick)])
        for name, call, d, n in [
            ("tukey_median", MEDIAN, 3, 200),
            ("tukey_median", MEDIAN, 3, 10**4),
            ("tukey_median", MEDIAN, 4, 100),
            ("bagdistance", BAGDISTANCE, 3, 500),
        ]
    ),
]
