"""Pictures of results. Each function takes `ax` and returns it. Needs matplotlib."""

from .lines import fits
from .scatter import depths

__all__ = ["depths", "fits"]
