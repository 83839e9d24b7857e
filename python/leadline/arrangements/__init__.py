"""Exact arrangements of lines and hyperplanes, their sweeps, and projective geometry."""

from .base import Arrangement
from .hyperplanes import Faces, HyperplaneArrangement
from .lines import LineArrangement
from .projective import Flat, Hyperplane, Line, Point, join, meet
from .results import Incidence, Location
from .sweep import Sweep, SweepEvent, count_faces

__all__ = [
    "Arrangement",
    "Faces",
    "Flat",
    "Hyperplane",
    "HyperplaneArrangement",
    "Incidence",
    "Line",
    "LineArrangement",
    "Location",
    "Point",
    "Sweep",
    "SweepEvent",
    "count_faces",
    "join",
    "meet",
]
