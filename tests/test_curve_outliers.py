import pickle

import numpy as np
import pandas as pd
import pytest

import curve_models as models
import leadline as ll
from leadline import functional

SEARCHES = [
    functional.find_outliers,
    functional.boxplot,
    functional.outlier_map,
    functional.kfsd_outliers,
    functional.subinterval_outliers,
]


def sample(kind="shift", outliers=3, n=60, seed=0, noise=models.rough):
    rng = np.random.default_rng(seed)
    return models.contaminate(rng, noise(rng, n, 100), kind, outliers)


def test_octane(shared_data):
    spectra = pd.read_csv(shared_data / "octane.csv")
    found = functional.find_outliers(spectra, grid=spectra.columns.astype(float))
    assert (np.flatnonzero(found.outliers) + 1).tolist() == [25, 26, 36, 37, 38, 39]
    assert (found.intervals[found.outliers]["start"] > 1380).all()


@pytest.mark.parametrize("noise", [models.rough, models.smooth, models.white])
@pytest.mark.parametrize("kind", models.KINDS)
def test_each_kind_is_found_and_named(kind, noise):
    results = [functional.find_outliers(sample(kind, 10, 200, seed, noise)) for seed in range(4)]
    assert np.mean([found.outliers[:10] for found in results]) >= 0.95
    if kind not in models.KINDS[:3]:
        shape = "other" if kind == "wiggle" else kind
        assert np.mean([found.shapes[:10] == shape for found in results]) >= 0.9
        kind = "shape"
    assert np.mean([found.kinds[:10] == kind for found in results]) >= 0.9


@pytest.mark.parametrize(
    "noise", [models.rough, models.smooth, models.white, models.lognormal, models.chi_squared]
)
def test_clean_curves_are_seldom_flagged(noise):
    samples = [sample(outliers=0, n=200, seed=seed, noise=noise) for seed in range(10)]
    assert np.mean([functional.find_outliers(curves).outliers for curves in samples]) <= 0.02


def test_outliers_show_among_skewed_curves():
    curves = models.lognormal(np.random.default_rng(0), 200, 100)
    curves[0] -= 3
    curves[1] *= 1000
    assert functional.find_outliers(curves).outliers[:2].all()


def test_intervals_are_on_the_grid_and_gaps_are_omitted():
    days = pd.date_range("2020-01-01", periods=100)
    frame = pd.DataFrame(sample(outliers=0), range(100, 160), days)
    frame.iloc[5, 40:44] += 9
    frame.iloc[2, 7] = np.nan
    found = functional.find_outliers(frame, grid=frame.columns, nan_policy="omit")
    assert found.intervals.loc[105].tolist() == [days[40], days[43]]
    assert found.kinds[[102, 105]].tolist() == ["", "isolated"]
    assert np.isnan(found.scores[102])
    assert found.intervals.loc[102].isna().all()
    ignored = functional.find_outliers(
        frame, weights=abs(np.arange(100) - 42) > 4, nan_policy="omit"
    )
    assert not ignored.outliers[105]


def test_channels_are_judged_alone_and_together():
    rng = np.random.default_rng(0)
    first = models.rough(rng, 200, 60)
    second = first + 0.1 * models.rough(rng, 200, 60)
    second[0] = -first[0]
    second[1, 30] += 8
    found = functional.find_outliers(np.dstack([first, second]))
    assert found.outliers[:2].all()
    assert found.outliers.sum() <= 7
    assert (found.channels[1], found.kinds[1]) == (1, "isolated")
    assert not functional.find_outliers(second).outliers[0]
    assert functional.find_outliers(np.dstack([first, 3 * first + 1])).outliers.sum() <= 4


def flat_samples():
    rng = np.random.default_rng(0)
    walks = rng.normal(size=(100, 30)).cumsum(axis=1)
    return {
        "equal": np.full((100, 30), 0.1),
        "zero": np.zeros((100, 30, 2)),
        "constant": np.repeat(rng.normal(size=(100, 1)), 30, axis=1),
        "parallel": rng.normal(size=(100, 1)) + np.sin(np.arange(30)),
        "one start": walks - walks[:, :1],
        "two times": walks[:, :2],
    }


@pytest.mark.parametrize("name", flat_samples())
@pytest.mark.parametrize("search", SEARCHES)
def test_flat_curves_are_not_flagged_in_masses(search, name):
    assert search(flat_samples()[name]).outliers.sum() <= 7


@pytest.mark.parametrize("search", SEARCHES)
def test_one_curve_among_equal_ones(search):
    curves = np.ones((30, 20))
    curves[4, 10] = 2
    assert np.flatnonzero(search(curves).outliers).tolist() == [4]


@pytest.mark.parametrize("search", SEARCHES)
def test_results_keep_to_the_rules(search):
    curves = sample()
    curves[:3] += 10 * np.sign(curves[:3].mean(axis=1, keepdims=True))
    found = search(curves)
    flags = found.outliers.tolist()
    assert all(flags[:3])
    assert sum(flags) <= 5
    for scale in (2.0**-1000, 2.0**1000):
        assert search(curves * scale).outliers.tolist() == flags
    assert search(pd.DataFrame(curves, range(5, 65))).outliers.index[0] == 5
    assert pickle.loads(pickle.dumps(found)).outliers.tolist() == flags
    curves[9, 50] = 1e300
    assert search(curves).outliers[9]


@pytest.mark.parametrize("order", "CF")
def test_the_input_is_neither_changed_nor_kept(order, ax):
    curves = np.array(sample(), order=order)
    found = functional.find_outliers(curves)
    assert np.array_equal(curves, sample())
    curves[:] = 0
    assert found.plot(ax).dataLim.y1 == sample().max()


def test_scores_ignore_the_order_of_curves():
    curves = sample(noise=models.lognormal)
    scores = functional.find_outliers(curves).scores
    np.testing.assert_allclose(functional.find_outliers(curves[::-1]).scores[::-1], scores)


def test_the_outlier_map_follows_its_definition():
    curves = sample()
    pointwise = np.array([ll.outlyingness(values) for values in curves.T])
    weights = np.r_[0.5, np.ones(98), 0.5] / 99
    mean = weights @ pointwise
    spread = np.sqrt(weights @ (pointwise - mean) ** 2) / (1 + mean)
    found = functional.outlier_map(curves)
    scores = np.hypot(mean / np.median(mean), spread / np.median(spread))
    np.testing.assert_allclose(found.scores, scores)
    assert found.cutoff == pytest.approx(ll.outlyingness_cutoff(scores))
    np.testing.assert_allclose(found.centrality, functional.depth(curves, depth="projection"))
    np.testing.assert_allclose(found.instability, 1 + mean - 1 / found.centrality)


def test_kfsd_finds_a_curve_between_two_typical_shapes():
    wave = 6 * np.sin(np.linspace(0, 6, 50))
    curves = models.rough(np.random.default_rng(0), 101, 50) + np.outer([0] + [-1, 1] * 50, wave)
    found = functional.kfsd_outliers(curves)
    assert found.outliers[0]
    assert found.outliers.sum() <= 5
    assert np.array_equal(found.outliers, found.depths < found.threshold)
    assert functional.depth(curves).argmax() == 0


@pytest.mark.parametrize("depth", [None, "projection", "spatial", "mahalanobis"])
def test_subintervals_need_no_common_grid(depth):
    rng = np.random.default_rng(0)
    grids = [np.sort(rng.random(rng.integers(40, 80))) for _ in range(100)]
    curves = [
        np.sin(6 * grid) + rng.normal(0, 0.3) + rng.normal(0, 0.1, len(grid)) for grid in grids
    ]
    curves[7] += 4 * (grids[7] > 0.8)
    found = functional.subinterval_outliers(curves, grid=grids, levels=5, slopes=2, depth=depth)
    assert found.outliers[7]
    assert found.outliers.sum() <= 4


def test_plots(ax):
    curves = np.dstack([sample("phase"), sample(seed=1)])
    functional.find_outliers(curves).plot(ax, channel=1)
    assert any(text.get_text().startswith("shape (phase)") for text in ax.get_legend().texts)
    box, chart = functional.boxplot(curves), functional.outlier_map(curves)
    assert np.array_equal(
        box.plot(ax.figure.add_subplot()).lines[-1].get_ydata(), box.region.median[:, 0]
    )
    dots = chart.plot(ax.figure.add_subplot()).lines[1]
    assert np.array_equal(dots.get_xdata(), chart.outlyingness[chart.outliers])
    dots = chart.plot_centrality_stability(ax.figure.add_subplot()).lines[1]
    assert np.array_equal(dots.get_ydata(), chart.instability[chart.outliers])
    top = chart.plot_heat_map(ax.figure.add_subplot()).get_yticklabels()[0]
    assert top.get_text() == str(chart.outlyingness.argmax())
    functional.kfsd_outliers(curves).plot(ax.figure.add_subplot())
    with pytest.raises(ValueError, match="channel must be from 0 to 1"):
        box.plot(ax, channel=2)
