"""Turns what users pass into columns for the core. Every public function goes through here."""

from .columns import Column, Data, TimeUnit
from .options import check_choice, check_count, check_share
from .tables import NanPolicy, Table, read_data, read_points, read_regression

__all__ = [
    "Column",
    "Data",
    "NanPolicy",
    "Table",
    "TimeUnit",
    "check_choice",
    "check_count",
    "check_share",
    "read_data",
    "read_points",
    "read_regression",
]
