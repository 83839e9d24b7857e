"""Depth regions, the Tukey median and the bagplot, in the plane.

aplpack draws its bagplot from a subsample, and ddalpha its contours from depths on a 50 × 50 grid,
so neither has an answer to compare with. ddalpha is timed twice: with its default random
directions, and then with exact depths.

Rows on a circle are all on their hull, so their bag has two vertices for each row, where that of
normal rows has a few hundred in all.
"""

import numpy as np
from numpy.random import Generator

from bench.calls import Call
from bench.checks import yardstick
from bench.inputs import Array, cloud, normal, regression, rounded
from bench.job import Job
from bench.jobs.theil_sen import ROBSLOPES_THEIL_SEN
from bench.programs import APLPACK, DDALPHA, LEADLINE
from bench.targets import BytesPerRow, Speedup, TimeRatio

REGION = LEADLINE.call("ll.depth_region(data, level=0.2, workers=1)", answer="result.vertices")
MEDIAN = LEADLINE.call("ll.tukey_median(data, workers=1)", answer="result.depth")
BAGPLOT = LEADLINE.call("ll.bagplot(data, workers=1)", answer="result.median")
CONTOURS = LEADLINE.call("ll.depth_contours(data, workers=1)", answer="len(result)")
BAGPLOT_ON_TWO = LEADLINE.call("ll.bagplot(data, workers=2)", answer="result.median", threads=2)

APLPACK_BAGPLOT = APLPACK.call("compute.bagplot(data)", answer="result$center")
DDALPHA_CONTOURS, DDALPHA_EXACT_CONTOURS = (
    DDALPHA.call(
        f"depth.contours(data, depth = 'halfspace', frequency = 50{option})",
        answer="0",
        setup="pdf(NULL)",
    )
    for option in ["", ", exact = TRUE"]
)

NEAR_LINEAR = {"depth_region": REGION, "tukey_median": MEDIAN, "bagplot": BAGPLOT}


def on_a_circle(rng: Generator, n: int, d: int) -> Array:
    angles = rng.uniform(0, 2 * np.pi, n)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def against_normal(name: str, call: Call, n: int) -> list[Job]:
    target = TimeRatio([call.on(cloud(n=n, shape=normal))], yardstick, at_most=3)
    return [Job(name, cloud(n=n, shape=shape), call, [target]) for shape in (rounded, on_a_circle)]


JOBS = [
    *(
        Job(
            "bagplot",
            cloud(n=n, shape=normal),
            BAGPLOT,
            [Speedup([APLPACK_BAGPLOT], yardstick, at_least=times)],
        )
        for n, times in [(10**3, 20), (10**4, 3)]
    ),
    *(
        Job(
            name,
            cloud(n=10**6, shape=normal),
            call,
            [
                TimeRatio([call.on(cloud(n=10**5, shape=normal))], yardstick, at_most=15),
                BytesPerRow(),
            ],
        )
        for name, call in NEAR_LINEAR.items()
    ),
    Job(
        "tukey_median",
        cloud(n=10**6, shape=normal),
        MEDIAN,
        [
            Speedup(
                [ROBSLOPES_THEIL_SEN.on(regression(n=10**6, shape=normal))], yardstick, at_least=1
            )
        ],
    ),
    Job(
        "depth_contours",
        cloud(n=10**3, shape=normal),
        CONTOURS,
        [
            Speedup([peer], yardstick, at_least=30)
            for peer in (DDALPHA_CONTOURS, DDALPHA_EXACT_CONTOURS)
        ],
    ),
    *(job for name, call in NEAR_LINEAR.items() for job in against_normal(name, call, 10**5)),
    *against_normal("depth_contours", CONTOURS, 10**3),
    Job("bagplot, two threads", cloud(n=10**6, shape=normal), BAGPLOT_ON_TWO, [Speedup([BAGPLOT])]),
]
