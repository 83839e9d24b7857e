import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.utils.estimator_checks import parametrize_with_checks

from leadline._job import Job
from leadline.estimators import WitnessClassifier
from leadline.kernel import GaussianKernel, permutations, tiles
from oracles import kernels as oracle

CENTERS = [[0, 0], [6, 0], [0, 6]]
X, Y = make_blobs(150, centers=CENTERS, random_state=0)


@parametrize_with_checks([WitnessClassifier(), WitnessClassifier(kernel="hermite")])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("seed", range(5))
def test_pvalues_follow_the_definition(seed, monkeypatch):
    monkeypatch.setattr(tiles, "MAX_SIDE", 7)
    monkeypatch.setattr(permutations, "BATCH_BYTES", 200)
    rng = np.random.default_rng(seed)
    rows, labels = rng.integers(3, size=(20, 1)), rng.permutation(np.arange(20) ** 2 % 7)
    model = WitnessClassifier(bandwidth=1, n_resamples=39).fit(rows, labels)
    shuffles = model._training.shuffles
    values = oracle.exactly(model.kernel_(rows, rows))
    observed, *null = (oracle.gap(values, y) for y in shuffles.draw(shuffles.seeds, Job()).labels)
    assert np.array_equal(model.pvalues(rows), oracle.pvalue(observed, null))
    means = [oracle.class_mean(values, labels == label) for label in model.classes_]
    assert model.decision_function(rows) == pytest.approx(np.array(means, float).T)


@pytest.mark.parametrize(
    ("names", "label"), [([0, 1, 2], -1), ([0, 1, 2], "?"), (list("abc"), "none"), (list("abc"), 0)]
)
def test_abstains_between_classes_and_far_from_them(names, label):
    model = WitnessClassifier(bandwidth=1, abstain_label=label).fit(X, np.array(names)[Y])
    points = [*CENTERS, [3, 0], [90, 90]]
    assert model.predict(points).tolist() == [*names, label, label]
    assert model.abstains(points).tolist() == [False, False, False, True, True]


def test_default_bandwidth_resolves_a_checkerboard():
    rows = np.random.default_rng(0).uniform(0, 4, (900, 2))
    labels = rows.astype(int).sum(axis=1) % 2
    assert WitnessClassifier().fit(rows[:600], labels[:600]).score(rows[600:], labels[600:]) > 0.85
    assert WitnessClassifier(kernel=GaussianKernel(2)).fit(rows, labels).kernel_.bandwidth == 2


def test_prototypes_avoid_the_overlap():
    # Class 0 lies on both sides of class 1, so its centroid is deep in the wrong class.
    rows = np.r_[np.linspace(-9, 9, 90), np.linspace(-3, 3, 90)][:, None]
    labels = np.repeat([0, 1], 90)
    model = WitnessClassifier(bandwidth=1, abstain_label=-1).fit(rows, labels)
    for count in (1, 4):
        prototypes = model.prototypes(count)
        assert prototypes.labels.tolist() == [0] * count + [1] * count
        assert np.array_equal(prototypes.points, rows[prototypes.rows])
        assert np.array_equal(model.predict(prototypes.points), prototypes.labels)


def test_identical_rows_give_no_answer_and_no_prototype():
    model = WitnessClassifier().fit(np.ones((9, 2)), [0, 1, 2] * 3)
    assert model.pvalues([[1, 1]]).tolist() == [1]
    assert model.prototypes(2).points.shape == (0, 2)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"abstain_label": 1}, "one of the classes"), ({"n_resamples": 9}, "no p-value from 9")],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        WitnessClassifier(**options).fit(X, Y)


def test_plot_leaves_doubtful_regions_blank(ax):
    WitnessClassifier(n_resamples=99).fit(X, Y).plot(ax, resolution=20)
    assert set(ax.collections[0].get_array()[..., 3].ravel()) == {0, 0.25}
    assert [len(line.get_xdata()) for line in ax.lines] == [50, 50, 50]
