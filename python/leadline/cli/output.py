"""Tables on standard output, remarks on standard error, and pictures in files."""

import csv
import math
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from .sheet import Sheet

# What a spreadsheet would run. A signed number is no formula.
FORMULA = re.compile(r"\s*(?:[=@]|[+\-](?![\d.,\s]*(?:[eE][+\-]?\d+)?(?:/\d+)?\Z))")


def remark(text: str) -> None:
    print(f"leadline: {text}", file=sys.stderr)


def write_table(names: Sequence[str], columns: Sequence[Iterable[Any]]) -> None:
    """CSV. Text that a spreadsheet would take for a formula gets a leading apostrophe."""
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(_as_cell, names))
    writer.writerows(zip(*(map(_as_cell, column) for column in columns), strict=True))


def write_rows(sheet: "Sheet", added: Mapping[str, Iterable[Any]]) -> None:
    """Each row as it was typed, and then its results."""
    write_table([*sheet.names, *added], [*sheet.columns, *added.values()])


def _as_cell(value: Any) -> Any:
    if isinstance(value, str):
        return f"'{value}" if FORMULA.match(value) else value
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    return "" if isinstance(value, float) and math.isnan(value) else value


def save_plot(file: str | None, draw: Callable[["Figure"], object], panels: int = 1) -> None:
    """Does nothing without a file."""
    if file is None:
        return
    try:
        from matplotlib.figure import Figure
    except ModuleNotFoundError:
        raise ModuleNotFoundError("--plot needs matplotlib: pip install matplotlib") from None
    figure = Figure(figsize=(6.4 * panels, 4.8), layout="constrained")
    draw(figure)
    figure.savefig(file, dpi=130)
    remark(f"drew {file}")
