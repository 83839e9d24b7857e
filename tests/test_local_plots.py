import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import leadline as ll
from leadline.plot.local import local_depths, neighborhood

DATA = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 2)), columns=["a", "b"])


def test_a_neighborhood_shows_images_rows_edge_and_centre(ax):
    images, rows, edge, center = neighborhood(DATA, [1, 0], beta=0.3, ax=ax).lines
    assert images.get_xydata() + rows.get_xydata() == pytest.approx(np.tile([2, 0], (80, 1)))
    region = ll.neighborhood_region(DATA, [1, 0], coverage=0.3)
    assert np.array_equal(edge.get_xydata()[:-1], region.vertices)
    assert center.get_xydata().tolist() == [[1, 0]]
    assert ax.get_xlabel() == "a"
    with pytest.raises(ValueError, match="drawn for two columns"):
        neighborhood(np.eye(3), [0, 0, 0], ax=ax)


@pytest.mark.parametrize("count", [1, 2, 12])
def test_each_point_gets_a_curve(ax, count):
    lines = local_depths(DATA, points=DATA[:count], beta=[1, 0.5], ax=ax).lines
    expected = ll.local_depth(DATA, points=DATA[:count], beta=[0.5, 1])
    assert np.array_equal([line.get_ydata() for line in lines], expected)
    assert (ax.get_legend() is None) == (count > 10)


def test_the_point_under_the_moon_loses_its_depth():
    example = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "local_depth.py"))
    moon = example["moon"](np.random.default_rng(0))
    points = [example["UNDER_THE_ARC"], example["IN_THE_ARC"]]
    under, inside = ll.local_depth(moon, points=points, beta=[1, 0.4, 0.05])
    assert under[0] > under[1] > under[2]
    assert under[2] < under[0] / 5
    assert inside[0] < under[0] < inside[2]
