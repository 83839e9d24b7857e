"""Outliers in a file that has a curve in each row, and their times in its header."""

import argparse
import datetime as dt
from typing import Any

import numpy as np

from .output import remark, save_plot, write_table
from .values import Values, is_number


def run(options: argparse.Namespace) -> None:
    from ..functional import find_outliers

    if options.score or options.cutoff is not None:
        raise ValueError("--curves has its own score and cutoff")
    options.header = options.header is not False
    values = Values(options)
    sheet = values.sheet
    columns = values.choose(options.columns)
    timed = [j for j in columns if _is_time(sheet.names[j])]
    grid = None
    if timed and options.header:
        columns, grid = timed, [values.header_value(j) for j in timed]
        remark(f"took {len(grid)} times, {grid[0]} to {grid[-1]}, from the header")
    found = find_outliers(np.ma.column_stack([values.column(j) for j in columns]), grid=grid)
    save_plot(options.plot, lambda figure: found.plot(figure.subplots()))

    others = [j for j in range(len(sheet.names)) if j not in columns]
    starts, ends = found.intervals.T.tolist()
    results: dict[str, Any] = {
        "line": sheet.lines,
        "score": found.scores,
        "cutoff": [found.cutoff] * len(sheet.lines),
        "outlier": np.where(np.isnan(found.scores), None, found.outliers),
        "kind": found.kinds,
        "start": starts,
        "end": ends,
    }
    names = [*(sheet.names[j] for j in others), *results]
    write_table(names, [*(sheet.columns[j] for j in others), *results.values()])


def _is_time(name: str) -> bool:
    try:
        return is_number(name) or bool(dt.datetime.fromisoformat(name))
    except ValueError:
        return False
