"""Print each row with its exact halfspace depth."""

import argparse
import math
from typing import TYPE_CHECKING

import numpy as np

from ..depth.halfspace import halfspace_depth
from .output import save_plot, write_table
from .sheet import add_file_arguments
from .values import Values

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_file_arguments(parser)
    parser.add_argument("--columns", metavar="A,B", help="default: all that hold numbers")


def run(options: argparse.Namespace) -> None:
    values = Values(options)
    data = values.table(values.choose(options.columns))
    depths = halfspace_depth(data)
    rows = int(np.isfinite(depths).sum())
    counts = [None if math.isnan(depth) else round(depth * rows) for depth in depths.tolist()]

    def draw(figure: "Figure") -> None:
        from .. import plot

        plot.depths(data, depths, ax=figure.subplots())

    save_plot(options.plot, draw)
    sheet = values.sheet
    write_table([*sheet.names, "depth", "depth_count"], [*sheet.columns, depths.tolist(), counts])
