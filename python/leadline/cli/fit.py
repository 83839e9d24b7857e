"""Fit a robust line or hyperplane, and print its coefficients."""

import argparse
import dataclasses
import inspect
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .._input.columns import SECONDS
from ..depth.weighted import depth_weighted_regression
from ..regression.deepest import catline, deepest_regression
from ..regression.fit_depth import regression_depth
from ..regression.lad import least_absolute_deviations
from ..regression.lms import least_median_of_squares
from ..regression.m_estimates import m_estimate
from ..regression.slopes import passing_bablok, repeated_median, theil_sen
from ..regression.trends import mann_kendall
from .output import save_plot, write_table
from .sheet import add_file_arguments
from .values import Values

if TYPE_CHECKING:
    from matplotlib.figure import Figure

METHODS: dict[str, Callable[..., Any]] = {
    "theil-sen": theil_sen,
    "repeated-median": repeated_median,
    "passing-bablok": passing_bablok,
    "mann-kendall": mann_kendall,
    "lms": least_median_of_squares,
    "lad": least_absolute_deviations,
    "huber": partial(m_estimate, loss="huber"),
    "bisquare": partial(m_estimate, loss="bisquare"),
    "catline": catline,
    "deepest": deepest_regression,
    "depth-weighted": depth_weighted_regression,
}

# Each goes to the keyword of the same name, in the methods that have it.
METHOD_OPTIONS: dict[str, dict[str, Any]] = {
    "confidence_level": {"type": float, "help": "of an interval for the slope, such as 0.95"},
    "equivariant": {"action": "store_const", "const": True, "help": "for passing-bablok"},
    "h": {"type": int, "help": "the number of rows that lms covers (default: just over half)"},
    "epsilon": {"type": float, "help": "lets lms be within 1 + EPSILON times its optimum"},
    "quantile": {"type": float, "help": "for lad (default: 0.5)"},
    "time_unit": {"choices": list(SECONDS)[:9], "help": "of the slope, for dates (default: D)"},
}

Columns = dict[str, NDArray[Any]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_file_arguments(parser)
    parser.add_argument("--x", required=True, metavar="A,B", help="the predictors")
    parser.add_argument(
        "--y", required=True, metavar="C", help="the response; some methods take several"
    )
    parser.add_argument("--method", choices=METHODS, default="theil-sen", help="default: theil-sen")
    parser.add_argument("--by", metavar="COLUMN", help="one fit for each of its values")
    parser.add_argument("--with-depth", action="store_true", help="add the fit's regression depth")
    for name, description in METHOD_OPTIONS.items():
        parser.add_argument(_flag(name), **description)


def run(options: argparse.Namespace) -> None:
    method, keywords = METHODS[options.method], _method_keywords(options)
    if method is mann_kendall and (options.plot or options.with_depth):
        raise ValueError("mann-kendall is a test, and has no line to draw or to take the depth of")
    values = Values(options)
    sheet = values.sheet
    x, y = (values.table(sheet.find_all(names)) for names in (options.x, options.y))
    by = None if options.by is None else sheet.find(options.by)

    fits, records = {}, []
    for group, rows in _groups(None if by is None else sheet.columns[by]).items():
        data = _take(x, rows), _take(y, rows)
        try:
            fits[group] = fit = method(*data, **keywords)
        except (ValueError, RuntimeError) as error:
            raise error if by is None else ValueError(f"group {group!r}: {error}") from None
        records.append(_describe(fit, list(x), list(y)))
        if options.with_depth:
            records[-1]["depth"] = regression_depth(*data, fit=fit)

    def draw(figure: "Figure") -> None:
        axes = figure.subplots(1, len(y), squeeze=False)[0]
        for group, fit in fits.items():
            for ax, part in zip(axes, getattr(fit, "by_response", [fit]), strict=True):
                part.plot(ax, label=options.method if by is None else group)

    save_plot(options.plot, draw, panels=len(y))
    names = list(dict.fromkeys(name for record in records for name in record))
    columns = [[record.get(name) for record in records] for name in names]
    if by is not None:
        names, columns = [sheet.names[by], *names], [list(fits), *columns]
    write_table(names, columns)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _method_keywords(options: argparse.Namespace) -> dict[str, Any]:
    given = {
        name: value for name in METHOD_OPTIONS if (value := getattr(options, name)) is not None
    }
    for name in given.keys() - inspect.signature(METHODS[options.method]).parameters.keys():
        raise ValueError(f"the method {options.method} takes no {_flag(name)}")
    return given


def _groups(labels: list[str] | None) -> dict[str, Any]:
    """The rows of each group, in the order of their first appearance."""
    if labels is None:
        return {"": slice(None)}
    groups = defaultdict(list)
    for row, label in enumerate(labels):
        groups[label.strip()].append(row)
    return groups


def _take(columns: Columns, rows: Any) -> Columns:
    return {name: column[rows] for name, column in columns.items()}


def _describe(fit: Any, predictors: list[str], responses: list[str]) -> dict[str, Any]:
    """The coefficients, then the fit's other numbers, then the exact coefficients."""

    def named(intercept: Any, slope: Any, prefix: str = "") -> dict[str, Any]:
        of_y = [f"_{name}" for name in responses] if len(responses) > 1 else [""]
        of_x = [f"_{name}" for name in predictors] if len(predictors) > 1 else [""]
        names = [f"intercept{b}" for b in of_y] + [f"slope{a}{b}" for a in of_x for b in of_y]
        numbers = [*np.ravel(intercept).tolist(), *np.ravel(slope).tolist()]
        return {prefix + name: number for name, number in zip(names, numbers, strict=True)}

    record = named(fit.intercept, fit.slope) if hasattr(fit, "slope") else {}
    for field in dataclasses.fields(fit):
        value = getattr(fit, field.name)
        if field.repr and field.name not in ("intercept", "slope") and np.isscalar(value):
            record[field.name] = value
    if getattr(fit, "exact", None) is not None:
        record |= named(fit.exact.intercept, fit.exact.slope, "exact_")
    return record
