"""Print each row with its outlier score, the cutoff, and whether it is past that."""

import argparse
import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..depth.bag import bagplot
from ..depth.bagdistance import bagdistance, bagdistance_cutoff
from ..depth.projection import outlyingness, outlyingness_cutoff
from . import curves
from .output import remark, save_plot, write_rows
from .sheet import add_file_arguments
from .values import Values

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SCORES: dict[str, Callable[..., Any]] = {
    "bagdistance": bagdistance,
    "outlyingness": outlyingness,
    "adjusted-outlyingness": partial(outlyingness, adjusted=True),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_file_arguments(parser)
    parser.add_argument("--columns", metavar="A,B", help="default: all that hold numbers")
    parser.add_argument(
        "--score", choices=SCORES, help="default: bagdistance up to two columns, then outlyingness"
    )
    parser.add_argument("--cutoff", type=float, help="default: one that suits the score")
    parser.add_argument(
        "--curves", action="store_true", help="each row is a curve, and the header holds the times"
    )


def run(options: argparse.Namespace) -> None:
    if options.curves:
        curves.run(options)
        return
    values = Values(options)
    data = values.table(values.choose(options.columns))
    name = options.score or ("bagdistance" if len(data) <= 2 else "outlyingness")
    scores = SCORES[name](data)
    cutoff = _cutoff(name, scores, len(data)) if options.cutoff is None else options.cutoff

    def draw(figure: "Figure") -> None:
        from .. import plot

        axes = figure.subplots(1, panels, squeeze=False)[0]
        plot.scores(scores, cutoff, ax=axes[-1]).set(ylabel=name, title="Rows past the cutoff")
        if panels == 2:
            bagplot(data).plot(axes[0]).set_title("Bagplot, with the rows outside its fence")

    panels = 2 if len(data) <= 2 else 1
    save_plot(options.plot, draw, panels)
    flags = [None if math.isnan(score) else score > cutoff for score in scores.tolist()]
    write_rows(values.sheet, {"score": scores, "cutoff": [cutoff] * len(scores), "outlier": flags})


def _cutoff(name: str, scores: NDArray[np.float64], columns: int) -> float:
    if infinite := np.count_nonzero(np.isposinf(scores)):
        remark(
            f"{infinite} scores are infinite, since about half the rows share a value, a line or "
            "a plane, or there are too few rows for the columns; "
            "no row is flagged unless you pass --cutoff"
        )
        return math.inf
    return bagdistance_cutoff(columns) if name == "bagdistance" else outlyingness_cutoff(scores)
