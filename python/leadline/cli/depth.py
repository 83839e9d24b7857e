"""Print each row with its depth: by default the exact halfspace depth."""

import argparse
import math
from typing import TYPE_CHECKING

import numpy as np

from ..depth.family import DEPTHS
from .output import save_plot, write_rows
from .sheet import add_file_arguments
from .values import Values

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_file_arguments(parser)
    parser.add_argument("--columns", metavar="A,B", help="default: all that hold numbers")
    names = [name.replace("_", "-") for name in DEPTHS]
    parser.add_argument("--depth", choices=names, default="halfspace", help="default: halfspace")


def run(options: argparse.Namespace) -> None:
    values = Values(options)
    data = values.table(values.choose(options.columns))
    depths = DEPTHS[options.depth.replace("-", "_")](data)
    added = {"depth": depths.tolist()}
    if options.depth == "halfspace":
        rows = int(np.isfinite(depths).sum())
        added["depth_count"] = [None if math.isnan(d) else round(d * rows) for d in added["depth"]]

    def draw(figure: "Figure") -> None:
        from .. import plot

        plot.depths(data, depths, ax=figure.subplots())

    save_plot(options.plot, draw)
    write_rows(values.sheet, added)
