"""Counts knight's tours exactly, and Hamiltonian cycles and paths in other graphs.

>>> import tourcount as tc
>>> tc.count("6x6")
9862
>>> tc.table(3, from_=10, to=12)
{10: 16, 11: 0, 12: 176}

Each command of the program `tourcount` is a function here, and each of its options a keyword. Bad
input raises ValueError, and a count that cannot fit raises MemoryError. Notes go to the logger
"tourcount" at the level INFO.
"""

from ._counting import approximate, combine, count, estimate, heat, plot, share, table
from ._errors import ArgumentError, CheckFailedError, LimitError, ResultWarning
from ._native import VERSION, Graph
from ._results import (
    Approximation,
    Checked,
    Distribution,
    Estimate,
    Existence,
    Finding,
    GrowthLaw,
    Heat,
    Info,
    Inspection,
    Longest,
    Picture,
    Recurrence,
    Report,
    Result,
    Tour,
)
from ._sequences import catalogue, check, growth, oeis, recurrence, verify
from ._tours import (
    draw,
    export,
    find,
    graphs,
    icosian,
    icosian_census,
    info,
    inspect,
    sample,
    tours,
    uncrossed,
)

__version__ = VERSION

__all__ = [
    "Approximation",
    "ArgumentError",
    "CheckFailedError",
    "Checked",
    "Distribution",
    "Estimate",
    "Existence",
    "Finding",
    "Graph",
    "GrowthLaw",
    "Heat",
    "Info",
    "Inspection",
    "LimitError",
    "Longest",
    "Picture",
    "Recurrence",
    "Report",
    "Result",
    "ResultWarning",
    "Tour",
    "approximate",
    "catalogue",
    "check",
    "combine",
    "count",
    "draw",
    "estimate",
    "export",
    "find",
    "graphs",
    "growth",
    "heat",
    "icosian",
    "icosian_census",
    "info",
    "inspect",
    "oeis",
    "plot",
    "recurrence",
    "sample",
    "share",
    "table",
    "tours",
    "uncrossed",
    "verify",
]
