"""Keeps the meaning of typed decimals where columns of two types are joined."""

from dataclasses import replace

import numpy as np

from .. import _core
from .columns import Column


def widened_for(column: Column, other: Column) -> Column:
    """A float32 column of decimals as those decimals in float64, unless the other is float32 too.

    A plain cast would part its 0.1 from the other's.
    """
    is_mixed = column.values.dtype == np.float32 and other.values.dtype != np.float32
    if not is_mixed or not _core.are_typed([column])[0]:
        return column
    distinct, positions = np.unique(column.values, return_inverse=True)
    return replace(column, values=distinct.astype(str).astype(np.float64)[positions])
