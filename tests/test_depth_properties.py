"""The four properties of a depth (Zuo and Serfling 2000), as docs/depths.md gives them.

A "yes" in its table must hold on every sample here, and a "no" must fail on one.
"""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from leadline.depth.family import DEPTHS


def symmetric_sample(rng, width):
    """Whole numbers with ties, uneven lengths and uneven columns, symmetric about the origin."""
    size = 4 * width - 2
    half = rng.integers(-5, 6, (size, width)) * rng.choice([1, 1, 8], (size, 1))
    half[:, 0] *= rng.choice([1, 30])
    return np.concatenate([half, -half])


def is_invariant(depth, data, matrix):
    data, points = data[1:], np.concatenate([data, data // 2 + 1])
    moved = depth(data @ matrix + 7, points=points @ matrix + 7)
    return np.allclose(moved, depth(data, points=points), rtol=1e-7, atol=1e-12)


def is_affine_invariant(depth, data, rng):
    width = data.shape[1]
    lower, upper = (np.tril(rng.integers(1, 4, (width, width))) for _ in range(2))
    return is_invariant(depth, data, (lower @ upper.T)[::-1])


def is_greatest_at_the_centre(depth, data, rng):
    depths = depth(data, points=np.concatenate([0 * data[:1], data, data / 4]))
    return depths[0] >= depths.max() - 1e-12


def is_monotone_on_rays(depth, data, rng):
    steps = np.array([*np.arange(21) / 16, 2, 8])
    directions = np.concatenate([data[:6], data[6:] + rng.integers(-1, 2, data[6:].shape)])
    rays = directions[:, None] * steps[:, None]
    depths = depth(data, points=np.concatenate(rays)).reshape(len(rays), -1)
    return (np.diff(depths) <= 1e-12).all()


def vanishes_far_away(depth, data, rng):
    return depth(data, points=rng.normal(size=data.shape) * 1e12).max() < 1e-6


PROPERTIES = [
    is_affine_invariant,
    is_greatest_at_the_centre,
    is_monotone_on_rays,
    vanishes_far_away,
]


def documented(name):
    page = (Path(__file__).parents[1] / "docs" / "depths.md").read_text(encoding="utf-8")
    [row] = re.findall(rf'^\| `"{name}"` \|((?: (?:yes|no) \|){{4}})', page, re.MULTILINE)
    return dict(zip(PROPERTIES, [cell == "yes" for cell in re.findall(r"\w+", row)], strict=True))


@pytest.mark.parametrize("holds", PROPERTIES)
@pytest.mark.parametrize("name", DEPTHS)
def test_property(name, holds):
    rng = np.random.default_rng(0)
    samples = (symmetric_sample(rng, width) for width in [2, 2, 2, 3] * 10)
    assert all(holds(DEPTHS[name], data, rng) for data in samples) == documented(name)[holds]


@pytest.mark.parametrize("name", DEPTHS)
def test_rotations_and_one_scale_change_no_depth(name):
    data = symmetric_sample(np.random.default_rng(0), 2)
    assert is_invariant(DEPTHS[name], data, np.array([[3, 4], [-4, 3]]))


@pytest.mark.parametrize("name", DEPTHS)
@pytest.mark.parametrize(
    "data", [[[1, 2]] * 5, [[x, 7] for x in range(5)], [[x, 2 * x, x * x] for x in range(6)], [[1]]]
)
def test_flat_data_gives_a_depth_or_a_cause(name, data):
    try:
        depths = DEPTHS[name](data, points=[data[0], np.add(data[0], 0.5)])
    except ValueError as error:
        cause = str(error)
    else:
        assert ((depths >= 0) & (depths <= 1)).all()
        return
    assert re.search("is constant|are the same|linear function|at least . rows", cause)


@pytest.mark.parametrize("name", DEPTHS)
def test_rules_for_every_call(name):
    depth = DEPTHS[name]
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 2)), columns=["a", "b"])
    frame.index += 10
    frame.loc[12, "a"] = np.nan
    with pytest.raises(ValueError, match="row 2"):
        depth(frame)
    depths = depth(frame, nan_policy="omit", workers=1)
    assert list(depths.index[depths.isna()]) == [12]
    swapped = depth(frame, points=frame[["b", "a"]], nan_policy="omit", workers=2)
    pd.testing.assert_series_equal(swapped, depths)
    assert depth(frame.dropna(), points=np.empty((0, 2))).shape == (0,)
