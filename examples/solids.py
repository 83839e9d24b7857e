"""The bag, and three depth regions, of rows with three columns."""

import sys

import matplotlib.pyplot as plt
import numpy as np

from leadline import plot

rng = np.random.default_rng(0)
rows = rng.normal(size=(200, 3)) @ [[1, 0, 0.6], [0, 1, 0], [0, 0, 1]]
strays = rng.normal([4, -4, -2], 0.5, size=(4, 3))

figure, (left, right) = plt.subplots(1, 2, figsize=(11, 5), subplot_kw={"projection": "3d"})
figure.subplots_adjust(0, 0.05, 0.95, 1)
plot.bagplot_3d(np.vstack([rows, strays]), ax=left).legend(loc="upper left", frameon=False)
plot.contours_3d(rows, ax=right)
if len(sys.argv) > 1:
    figure.savefig(sys.argv[1], dpi=80)
else:
    plt.show()
