"""Checks of scalar arguments."""

import numbers
from collections.abc import Collection


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def check_count(name: str, value: object, least: int = 0, most: int | None = None) -> int:
    """Return a whole number in [least, most]."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    count = int(value)
    if count < least or (most is not None and count > most):
        limits = f"at least {least}" if most is None else f"from {least} to {most}"
        raise ValueError(f"{name} must be {limits}, not {count}")
    return count


def check_share(name: str, value: object, *, zero: bool = False, one: bool = False) -> float:
    """Return a number between 0 and 1. `zero` and `one` admit the ends."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    share = float(value)
    if not (0 < share < 1 or (zero and share == 0) or (one and share == 1)):
        raise ValueError(f"{name} must lie in {'(['[zero]}0, 1{')]'[one]}, not {value!r}")
    return share
