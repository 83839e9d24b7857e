"""The ham-sandwich cut and the planar centerpoint.

Both take linear time, so the figure is their growth from 100,000 rows to a million.
"""

from bench.checks import yardstick
from bench.inputs import cloud, clustered, normal
from bench.job import Job
from bench.programs import LEADLINE
from bench.targets import Quantity, TimeRatio

CENTERPOINT = LEADLINE.call("ll.centerpoint(data, workers=1)", answer="result.depth")
CUT = LEADLINE.call("ll.ham_sandwich_cut(data[::2], data[1::2], workers=1)", answer="result.offset")

JOBS = [
    Job(
        name,
        cloud(n=10**6, shape=shape),
        call,
        [TimeRatio([call.on(cloud(n=10**5, shape=shape))], yardstick), *targets],
    )
    for name, call, targets in [
        ("centerpoint", CENTERPOINT, [Quantity("depth", at_least=1 / 3)]),
        ("ham_sandwich_cut", CUT, []),
    ]
    for shape in (normal, clustered)
]
