"""What the numbers in a table mean."""

from decimal import Decimal
from fractions import Fraction

import numpy as np


def as_typed(value):
    """The shortest decimal that rounds to a NumPy float."""
    return Fraction(Decimal(np.format_float_scientific(value)))


def largest_multiple(values, base):
    """The largest of the values, as a multiple of the highest power of `base` that divides all."""

    def exponent(value):
        power = 0
        while value.denominator > 1:
            value, power = value * base, power - 1
        while value.numerator % base == 0:
            value, power = value / base, power + 1
        return power

    nonzero = [abs(value) for value in set(values) if value]
    return max(nonzero) / Fraction(base) ** min(map(exponent, nonzero)) if nonzero else 0


def is_short(decimals, dtype):
    return largest_multiple(decimals, 10) < 10 ** np.finfo(dtype).precision


def exact_column(values):
    values = np.asarray(values)
    binary = [Fraction(value) for value in values.tolist()]
    if values.dtype.kind != "f":
        return binary
    decimal = [as_typed(value) for value in values]
    is_decimal = is_short(decimal, values.dtype) and (
        largest_multiple(decimal, 10) < largest_multiple(binary, 2)
    )
    return decimal if is_decimal else binary


def exact_rows(table):
    """The rows of an (n, d) array, as tuples of Fractions."""
    return list(zip(*map(exact_column, np.asarray(table).T), strict=True))


def median(values):
    ordered = sorted(values)
    return (ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2
