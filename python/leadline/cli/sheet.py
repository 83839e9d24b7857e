"""A delimited text file, as named columns of text."""

import argparse
import csv
import io
import re
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from .._input import check_count
from .output import remark

SUMMARY = re.compile(r"((grand )?totals?|sum|mean|average):?", re.IGNORECASE)


def add_file_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", help="a CSV file, or - for standard input")
    group = parser.add_argument_group("reading the file")
    group.add_argument("--encoding", default="utf-8-sig", help="such as cp1252 (default: UTF-8)")
    group.add_argument("--delimiter", help="a character, or 'tab' (default: found from the file)")
    group.add_argument("--decimal", choices=".,", help="the decimal mark, where it is unclear")
    group.add_argument("--date-format", help="such as %%d/%%m/%%Y (default: ISO 8601)")
    group.add_argument("--skip", type=int, default=0, metavar="N", help="ignore the first N lines")
    group.add_argument("--footer", type=int, metavar="N", help="ignore the last N rows")
    group.add_argument(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether a first row of numbers names the columns",
    )
    group.add_argument("--omit-missing", action="store_true", help="skip rows with missing values")


@dataclass(frozen=True)
class Sheet:
    names: list[str]
    columns: list[list[str]]
    lines: list[int]
    """Where each row stands in the file, from 1."""
    delimiter: str

    def find(self, wanted: str) -> int:
        """The column with this name, in any letter case if that is unambiguous."""
        wanted = wanted.strip()
        found = [j for j, name in enumerate(self.names) if name == wanted]
        found = found or [j for j, name in enumerate(self.names) if name.lower() == wanted.lower()]
        if len(found) != 1:
            problem = "several columns are" if found else "no column is"
            listed = ", ".join(map(repr, self.names))
            raise ValueError(f"{problem} named {wanted!r}; the columns are {listed}")
        return found[0]

    def find_all(self, wanted: str) -> list[int]:
        """The columns in a list with commas."""
        names = [wanted] if wanted in self.names else wanted.split(",")
        return [self.find(name) for name in names]


def read_sheet(options: argparse.Namespace) -> Sheet:
    for name in ["skip", "footer"]:
        check_count(f"--{name}", getattr(options, name) or 0)
    text = _read_text(options.file, options.encoding).split("\n", options.skip)[-1]
    delimiter = "\t" if options.delimiter in ("tab", r"\t") else options.delimiter
    delimiter = delimiter or _find_delimiter(text)
    lines, rows = _split(text, delimiter, options.skip)
    if options.footer:
        del lines[-options.footer :], rows[-options.footer :]
    if not rows:
        raise ValueError("the file is empty")
    if options.footer is None and SUMMARY.fullmatch(label := rows[-1][0].strip()):
        raise ValueError(
            f"line {lines[-1]} ({label!r}) looks like a summary; "
            "--footer 1 drops it, and --footer 0 keeps it"
        )

    width = Counter(map(len, rows)).most_common(1)[0][0]
    start = next((i for i, row in enumerate(rows) if not _is_title(row, width)), 0)
    for line, row in zip(lines[:start], rows, strict=False):
        remark(f"skipped line {line}, above the header: {delimiter.join(row).strip()[:60]}")
    lines, rows = lines[start:], rows[start:]
    filled = max(
        j + 1 for j in range(width) if any(j < len(row) and row[j].strip() for row in rows)
    )
    for line, row in zip(lines, rows, strict=True):
        if len(row) != width and (len(row) < filled or "".join(row[filled:]).strip()):
            raise ValueError(
                f"line {line} has {len(row)} cells, but most lines have {width} "
                f"(split at {delimiter!r}; see --delimiter, --skip and --footer)"
            )

    if options.header is False:
        names = [str(j + 1) for j in range(filled)]
    else:
        names = [name.strip() for name in rows[0][:filled]]
        lines, rows = lines[1:], rows[1:]
    if not rows:
        raise ValueError("the file has no rows below its header")
    return Sheet(names, [[row[j] for row in rows] for j in range(filled)], lines, delimiter)


def _read_text(file: str, encoding: str) -> str:
    content = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding).read()
        if "\0" in text:
            raise UnicodeError("it holds a NUL byte")
    except (UnicodeError, LookupError) as error:
        raise ValueError(
            f"cannot read the file as text ({error}); name its encoding with --encoding, "
            "such as cp1252 or utf-16"
        ) from None
    return text


def _find_delimiter(text: str) -> str:
    import clevercsv

    sample = "\n".join(text[:50_000].split("\n")[:100])
    dialect = clevercsv.Detector().detect(sample, delimiters=[",", ";", "\t", "|", " "])
    return (dialect and dialect.delimiter) or ","


def _split(text: str, delimiter: str, lines_skipped: int) -> tuple[list[int], list[list[str]]]:
    """The rows that are not blank, and their line numbers."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    lines, rows = [], []
    line = lines_skipped + 1
    try:
        for row in reader:
            if "".join(row).strip():
                lines.append(line)
                rows.append(row)
            line = lines_skipped + reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"line {line} is not valid CSV: {error}") from None
    return lines, rows


def _is_title(row: list[str], width: int) -> bool:
    return width > 1 and (not "".join(row[1:]).strip() or row[0].startswith("# "))
