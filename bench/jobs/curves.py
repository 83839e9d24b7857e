"""Curves.

All calls have their default settings. Simulated figures are pooled over 20 samples of 200 curves
at 100 times; the models are in tests/curve_models.py. The peer of `find_outliers` is the detector
of scikit-fda's magnitude-shape plot, which is another method. The octane spectra may not be
redistributed, so their job runs only where they are in ../shared/data.
"""

from pathlib import Path

import numpy as np
from numpy.random import Generator

from bench.checks import Agree, yardstick
from bench.errors import Unavailable
from bench.inputs import Array, Arrays, Shape, dataset
from bench.job import Job
from bench.programs import LEADLINE, SCIKIT_FDA
from bench.targets import Quantity, Speedup, TimeRatio
from tests.curve_models import KINDS, chi_squared, contaminate, lognormal, rough, smooth, white

OCTANE = Path(__file__).parents[3] / "shared" / "data" / "octane.csv"
ALCOHOL = [24, 25, 35, 36, 37, 38]


@dataset
def octane(rng: Generator) -> Arrays:
    if not OCTANE.exists():
        raise Unavailable("the octane spectra are not in ../shared/data")
    return {"curves": np.loadtxt(OCTANE, delimiter=",", skiprows=1)}


@dataset
def growth(rng: Generator) -> Arrays:
    from leadline.datasets import load_growth

    children = load_growth()
    girls = np.asarray(children.labels == "girl")
    return {"curves": children.data, "ages": np.array(children.columns, float), "girls": girls}


@dataset
def samples(rng: Generator, noise: Shape, kind: str = "shift", outliers: int = 0) -> Arrays:
    drawn = [contaminate(rng, noise(rng, 200, 100), kind, outliers) for _ in range(20)]
    return {"samples": np.array(drawn)}


@dataset
def curves(rng: Generator, n: int, channels: int = 1) -> Arrays:
    values = np.dstack([contaminate(rng, rough(rng, n, 200), "shift", 0) for _ in range(channels)])
    return {"curves": values if channels > 1 else values[..., 0]}


def leave_one_out_error(curves: Array, ages: Array, labels: Array) -> float:
    from sklearn.model_selection import LeaveOneOut, cross_val_score

    from leadline.estimators import FunctionalDDClassifier

    classifier = FunctionalDDClassifier(grid=ages, workers=1)
    return 100 * float(1 - cross_val_score(classifier, curves, labels, cv=LeaveOneOut()).mean())


IMPORT = "from leadline import functional"
FIND = "functional.find_outliers(curves, workers=1)"
FIND_IN_EACH = f"[{FIND} for curves in samples]"
FLAGS = LEADLINE.call(FIND, answer="result.outliers", setup=IMPORT)
ON_GRID = "data = skfda.FDataGrid(curves)"


def recall(noise: Shape, kind: str) -> Job:
    name = kind if kind in KINDS[:3] else "shape"
    return Job(
        "find_outliers",
        samples(noise=noise, kind=kind, outliers=10),
        LEADLINE.call(
            FIND_IN_EACH,
            answer=f"[[100 * np.mean(kinds != ''), 100 * np.mean(kinds[kinds != ''] == {name!r})]"
            " for kinds in [np.array([found.kinds[:10] for found in result])]]",
            setup=IMPORT,
        ),
        [Quantity("% found", at_least=95), Quantity("% of the right kind", 1, at_least=90)],
    )


# scikit-fda averages over time by Simpson's rule.
BY_SIMPSON = LEADLINE.call(
    "functional.band_depth(curves, weights=simpson(np.eye(curves.shape[1])))",
    setup=f"{IMPORT}; from scipy.integrate import simpson",
)


def bands(n: int, peer: str, modified: bool, at_least: int) -> Job:
    ours = f"functional.band_depth(curves, modified={modified}, workers=1)"
    theirs = SCIKIT_FDA.call(f"skfda.exploratory.depth.{peer}()(data)", setup=ON_GRID)
    return Job(
        "modified band depth" if modified else "band depth",
        curves(n=n),
        LEADLINE.call(ours, setup=IMPORT),
        [Speedup([theirs], Agree(via=BY_SIMPSON if modified else None), at_least=at_least)],
    )


MAGNITUDE_SHAPE = SCIKIT_FDA.call(
    "skfda.exploratory.outliers.MSPlotOutlierDetector().fit_predict(data)", setup=ON_GRID
)

JOBS = [
    Job(
        "find_outliers",
        octane(),
        LEADLINE.call(
            FIND,
            answer=f"[sum(pick(result.outliers, {ALCOHOL})) for pick in (np.take, np.delete)]",
            setup=IMPORT,
        ),
        [Quantity("with alcohol flagged", at_least=6), Quantity("others flagged", 1, at_most=1)],
    ),
    *(recall(noise, kind) for noise in (rough, smooth) for kind in KINDS),
    *(
        Job(
            "find_outliers on clean curves",
            samples(noise=noise),
            LEADLINE.call(
                FIND_IN_EACH, answer="[100 * np.mean([r.outliers for r in result])]", setup=IMPORT
            ),
            [Quantity("% flagged", at_most=2)],
        )
        for noise in (rough, smooth, white, lognormal, chi_squared)
    ),
    Job(
        "FunctionalDDClassifier, leaving one out",
        growth(),
        LEADLINE.call(
            "[leave_one_out_error(curves, ages, girls)]",
            setup="from bench.jobs.curves import leave_one_out_error",
        ),
        [Quantity("% wrong", at_most=6)],
    ),
    bands(5000, "ModifiedBandDepth", modified=True, at_least=10),
    bands(200, "BandDepth", modified=False, at_least=100),
    Job(
        "find_outliers", curves(n=5000), FLAGS, [Speedup([MAGNITUDE_SHAPE], yardstick, at_least=2)]
    ),
    *(
        Job(
            "find_outliers on ten times the curves",
            curves(n=10 * n, channels=channels),
            FLAGS,
            [TimeRatio([FLAGS.on(curves(n=n, channels=channels))], yardstick, at_most=15)],
        )
        for n, channels in [(500, 1), (5000, 1), (500, 2)]
    ),
]
