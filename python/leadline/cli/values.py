"""The numbers and dates in a sheet. Whatever could mean two things is refused."""

import argparse
import datetime as dt
import math
import re
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .output import remark
from .sheet import Sheet, read_sheet

MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none"}


def _number_pattern(mark: str) -> re.Pattern[str]:
    group = "[" + {".": ",", ",": "."}[mark] + " '’\u00a0\u202f]"
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+)"
    return re.compile(rf"[+\-−]?(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+\-−]?\d+)?")


NUMBER = {mark: _number_pattern(mark) for mark in ".,"}
TO_PLAIN = {
    mark: str.maketrans(dict.fromkeys(".,'’ \u00a0\u202f") | {mark: ".", "−": "-"}) for mark in ".,"
}


def is_number(cell: str) -> bool:
    return any(pattern.fullmatch(cell.strip()) for pattern in NUMBER.values())


class Values:
    """Reads the file that the options name."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.sheet: Sheet = read_sheet(options)
        self._options = options
        self._numeric = [
            j for j, cells in enumerate(self.sheet.columns) if any(map(is_number, cells))
        ]
        header = [self.sheet.names[j] for j in self._numeric]
        if options.header is None and any(map(is_number, header)):
            raise ValueError(
                f"the first row holds the number {next(filter(is_number, header))}; pass --header "
                "if it names the columns, or --no-header if it is data"
            )

    def choose(self, wanted: str | None) -> list[int]:
        """The listed columns, or else all named ones that hold numbers."""
        if wanted:
            return self.sheet.find_all(wanted)
        names = self.sheet.names
        chosen = [j for j in self._numeric if names[j] or j > 0]  # an unnamed first one is an index
        if not chosen:
            raise ValueError(
                f"no column holds numbers; the columns are {', '.join(map(repr, names))}"
            )
        if others := [repr(name) for j, name in enumerate(names) if j not in chosen]:
            remark(f"not used as numbers: {', '.join(others)}")
        return chosen

    def table(self, columns: list[int]) -> dict[str, NDArray[Any]]:
        """Missing values are masked."""
        table = {}
        for j in columns:
            name = self.sheet.names[j]
            table[f"{name} ({j + 1})" if name in table or not name else name] = self.column(j)
        return table

    def column(self, j: int) -> NDArray[Any]:
        if (plain := self._plain_floats(self.sheet.columns[j])) is not None:
            return plain
        values = [self._value(row, j) for row in range(len(self.sheet.lines))]
        gaps = [value is None for value in values]
        if any(gaps):
            remark(f"skipped {sum(gaps)} of the rows, which lack {self.sheet.names[j]!r}")
        return np.ma.array(values, object, mask=gaps)

    def header_value(self, j: int) -> int | float | dt.datetime | None:
        name = self.sheet.names[j]
        try:
            return self._parse(name, is_numeric=is_number(name))
        except ValueError as problem:
            raise ValueError(f"in the header, {name!r} {problem}") from None

    def _plain_floats(self, cells: list[str]) -> NDArray[np.float64] | None:
        """The quick way, for a column with nothing but what doubles hold."""
        if self._decimal_mark != "." or "_" in "".join(cells):
            return None
        try:
            values = np.array(cells, np.float64)
        except ValueError:
            return None
        return values if (np.abs(values) < 2**53).all() else None

    @cached_property
    def _decimal_mark(self) -> str | None:
        """None if only cells such as 1,234 have a mark, which may also group thousands."""
        if self._options.decimal:
            return str(self._options.decimal)
        for j in self._numeric:
            for cell in self.sheet.columns[j]:
                if "." in cell or "," in cell:
                    marks = [mark for mark in ".," if NUMBER[mark].fullmatch(cell.strip())]
                    if len(marks) == 1:
                        return marks[0]
        has_commas = any("," in "".join(self.sheet.columns[j]) for j in self._numeric)
        return None if has_commas or self.sheet.delimiter == ";" else "."

    def _value(self, row: int, j: int) -> int | float | dt.datetime | None:
        cell = self.sheet.columns[j][row].strip()
        try:
            return self._parse(cell, is_numeric=j in self._numeric)
        except ValueError as problem:
            place = f"line {self.sheet.lines[row]}, column {self.sheet.names[j]!r}"
            raise ValueError(f"{place}: {cell!r} {problem}") from None

    def _parse(self, cell: str, *, is_numeric: bool) -> int | float | dt.datetime | None:
        if cell.lower() in MISSING:
            if not self._options.omit_missing:
                raise ValueError("is a missing value; --omit-missing skips such rows")
            return None
        layout = self._options.date_format
        if layout or not is_numeric:
            try:
                return (
                    dt.datetime.strptime(cell, layout)
                    if layout
                    else dt.datetime.fromisoformat(cell)
                )
            except ValueError:
                if not is_numeric:
                    example = layout or "2027-01-31"
                    raise ValueError(
                        f"is no number, and no date like {example} (see --date-format)"
                    ) from None
        return self._number(cell)

    def _number(self, cell: str) -> int | float:
        if not is_number(cell):
            raise ValueError("is not a number")
        if self._decimal_mark is None and ("." in cell or "," in cell):
            raise ValueError("may have a decimal mark or group thousands; say which with --decimal")
        mark = self._decimal_mark or "."
        if not NUMBER[mark].fullmatch(cell):
            raise ValueError(f"does not have the file's decimal mark {mark!r} (see --decimal)")
        plain = cell.translate(TO_PLAIN[mark])
        if plain.lstrip("+-").isdecimal():
            return int(plain)
        if math.isinf(value := float(plain)):
            raise ValueError("is too large")
        return value
