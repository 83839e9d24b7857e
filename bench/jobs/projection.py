"""Projection depth, adjusted outlyingness and the medcouple.

A sampled depth is an upper bound, so the lower mean depth is the closer one. ddalpha uses the raw
MAD, as we do. robustbase draws other directions for adjusted outlyingness, so those scores are not
compared.
"""

from bench.checks import Agree, NoWorse, yardstick
from bench.inputs import SHAPES, cloud, normal
from bench.job import Job
from bench.programs import DDALPHA, LEADLINE, ROBUSTBASE
from bench.targets import BytesPerRow, Speedup, TimeRatio

SAMPLED = "ll.projection_depth(data, directions={}, workers=1)"
PEER_SAMPLED = DDALPHA.call(
    'depth.projection(points, data, method = "random", num.directions = 1000, seed = 1)',
    answer="mean(result)",
)
PLANAR = LEADLINE.call("ll.projection_depth(data, workers=1)", answer="result.mean()")
ADJUSTED = LEADLINE.call("ll.outlyingness(data, adjusted=True, directions=750, workers=1)")

JOBS = [
    *(
        Job(
            "projection_depth, 1,000 directions",
            cloud(n=10**4, d=5, shape=shape),
            LEADLINE.call(SAMPLED.format(1000), answer="result.mean()"),
            [Speedup([PEER_SAMPLED], NoWorse(), at_least=4)],
        )
        for shape in SHAPES
    ),
    Job(
        "projection_depth, closer in no more time",
        cloud(n=10**4, d=5, shape=normal),
        LEADLINE.call(SAMPLED.format(8000), answer="result.mean()"),
        [Speedup([PEER_SAMPLED], NoWorse(), at_least=1)],
    ),
    *(
        Job(
            "projection_depth, exact against 1,000 directions",
            cloud(n=10**4, shape=shape),
            PLANAR,
            [Speedup([PEER_SAMPLED], NoWorse())],
        )
        for shape in SHAPES
    ),
    Job(
        "projection_depth, exact",
        cloud(n=10**5, shape=normal),
        PLANAR,
        [TimeRatio([PLANAR.on(cloud(n=10**4, shape=normal))], yardstick), BytesPerRow()],
    ),
    *(
        Job(
            "medcouple",
            cloud(n=10**6, d=1, shape=shape),
            LEADLINE.call("ll.medcouple(data)"),
            [
                Speedup(
                    [ROBUSTBASE.call("mc(as.vector(data), doScale = FALSE)")],
                    Agree(atol=1e-5),
                    at_least=5,
                ),
                BytesPerRow(),
            ],
        )
        for shape in SHAPES[:2]
    ),
    Job(
        "adjusted outlyingness, 750 directions",
        cloud(n=1000, d=3, shape=normal),
        ADJUSTED,
        [
            Speedup(
                [ROBUSTBASE.call("adjOutlyingness(data, ndir = 750)", answer="result$adjout")],
                yardstick,
                at_least=8,
            )
        ],
    ),
]
