"""What the functions return. They can all be copied and pickled."""

import json
import math
import os
from collections.abc import Iterator
from dataclasses import KW_ONLY, InitVar, dataclass, field, fields
from decimal import Decimal
from fractions import Fraction
from itertools import count
from typing import Any, Self, SupportsIndex, overload

from ._native import Held, call, in_keywords

# A notebook draws no more cells than this by itself, since a browser would choke on the picture.
MOST_DRAWN = 40_000
# The keys of a finding in JSON that hold counts.
COUNT_KEYS = {"claimed", "expected", "computed", "stored"}


def _power(base: float, exponent: float) -> float:
    try:
        return math.pow(base, exponent)
    except OverflowError:
        return math.inf


@dataclass(frozen=True)
class Report:
    """How a count was obtained. The keyword `stats` gets one."""

    method: str
    passes: int
    slices: int
    states: int
    additions: int
    memory_bytes: int
    seconds: float
    checks: list[str]
    notes: list[str]
    warnings: list[str]


class Distribution(dict[int, int]):
    """{value: count} for a statistic."""

    def __init__(self, counts: Any = (), exact: bool = True) -> None:
        super().__init__(counts)
        self._exact = exact

    def _moment(self, power: int) -> Fraction:
        if not self._exact:
            raise ValueError("residues have no mean or variance; count without `mod`")
        if not any(self.values()):
            raise ValueError("nothing was counted, so there is no mean or variance")
        return Fraction(
            sum(value**power * ways for value, ways in self.items()), sum(self.values())
        )

    @property
    def mean(self) -> Fraction:
        """Of the statistic, over all that was counted."""
        return self._moment(1)

    @property
    def variance(self) -> Fraction:
        return self._moment(2) - self.mean**2


@dataclass(frozen=True, repr=False)
class Result:
    """A result that prints as it does on the command line, and can be written in its formats."""

    _: KW_ONLY
    held: InitVar[Held]

    def __post_init__(self, held: Held) -> None:
        # It is no field, so that a DataFrame of results has no column for it.
        self._held: Held
        object.__setattr__(self, "_held", held)

    @classmethod
    def _of(cls, held: Held, **more: object) -> Self:
        """The result whose fields are the keys of the program's JSON, and some more."""
        keys = json.loads(call("write", {}, held=held, format="json"))
        keys |= cls._converted(keys) | more
        return cls(**{it.name: keys[it.name] for it in fields(cls)}, held=held)

    @staticmethod
    def _converted(keys: dict[str, Any]) -> dict[str, Any]:
        """The fields that the JSON has in another form."""
        return {}

    @property
    def formats(self) -> list[str]:
        """The names that `format` and `save` take."""
        return self._held.formats

    def format(self, format: str | None = None, *, numbers: bool = False) -> str:
        """Its text in one of its `formats`. With `numbers`, a picture of tours numbers the moves."""
        return call("write", {}, held=self._held, format=format, numbers=numbers)

    def save(
        self, output: str | os.PathLike[str], format: str | None = None, *, numbers: bool = False
    ) -> None:
        """Writes it to a file, in the format that is given or else that the name's ending asks for."""
        call("write", {}, held=self._held, output=os.fspath(output), format=format, numbers=numbers)

    def __str__(self) -> str:
        return self.format().rstrip("\n")

    def __repr__(self) -> str:
        return str(self)


class Picture(Result):
    """A result that draws itself in a notebook."""

    def _repr_svg_(self) -> str | None:
        return self.format("svg")

    def __repr__(self) -> str:
        return f"<{type(self).__name__} in the formats {', '.join(self.formats)}>"


@dataclass(frozen=True, repr=False)
class Tour(Picture):
    """A tour of a board or graph. It is also a sequence of its cells."""

    cells: list[Any]
    """In order, each once: (row, col) counted from 1 at the top left, or the graph's own vertices."""
    closed: bool
    """Whether one more move leads back to the start."""
    value: int | None = field(default=None, compare=False)
    """The value of the statistic, if it was sought with `least` or `most`."""

    @property
    def vertices(self) -> list[Any]:
        """Another name for `cells`."""
        return self.cells

    @property
    def moves(self) -> list[tuple[Any, Any]]:
        """Each pair of successive cells, the closing one included."""
        return list(zip(self.cells, self.cells[1:] + self.cells[: self.closed], strict=False))

    def __len__(self) -> int:
        return len(self.cells)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.cells)

    def __getitem__(self, place: SupportsIndex | slice) -> Any:
        return self.cells[place]

    def __hash__(self) -> int:
        return hash(tuple(self.cells))

    def __repr__(self) -> str:
        shown = ", ".join(map(repr, self.cells[:5])) + ", ..." * (len(self) > 5)
        return f"<{'closed' if self.closed else 'open'} Tour of length {len(self)}: {shown}>"

    def _repr_svg_(self) -> str | None:
        return super()._repr_svg_() if len(self) <= MOST_DRAWN else None


@dataclass(frozen=True, repr=False)
class Heat(Picture):
    """Where the tours go."""

    count: int
    moves: dict[tuple[Any, Any], int]
    """Each move once, in reading order, with the tours that make it in either direction."""
    ends: dict[Any, int]
    """The open tours that have an end at each cell or vertex."""
    exact: bool
    """It is false for residues, which have no picture."""

    def ends_array(self) -> Any:
        """The `ends` on a board as a NumPy array of floats, which `imshow` takes. A hole is NaN."""
        import numpy

        rows = json.loads(self.format("json")).get("ends")
        if isinstance(rows, list):
            return numpy.array([[float(ends or "nan") for ends in row] for row in rows])
        raise ValueError("only open tours on a board have an array of ends")

    def __repr__(self) -> str:
        return str(self)

    def _repr_svg_(self) -> str | None:
        return super()._repr_svg_() if self.exact and len(self.moves) <= MOST_DRAWN else None


@dataclass(frozen=True, repr=False)
class Inspection(Result):
    """The facts about a tour. Those about the board are None on a graph."""

    tour: Tour
    symmetries: list[str] | None
    """The turns and mirrors that map it to itself."""
    crossings: int | None
    """The pairs of moves that cross; unknown on a wrapped board."""
    turns: int | None
    """The cells at which its direction changes; unknown on a wrapped board."""
    angles: dict[int, int] | None
    """For each angle in degrees, the cells whose two moves make it; unknown on a wrapped board."""
    row_sums: list[int] | None
    """Of the move numbers, counted from 1."""
    column_sums: list[int] | None
    diagonal_sums: list[int] | None
    semimagic: bool
    magic: bool

    @staticmethod
    def _converted(keys: dict[str, Any]) -> dict[str, Any]:
        if "symmetries" in keys:
            angles = keys["angles"]
            return {"angles": angles and {int(angle): cells for angle, cells in angles.items()}}
        return {it.name: None for it in fields(Inspection)} | {
            "semimagic": False,
            "magic": False,
        }


@dataclass(frozen=True)
class Longest:
    """The longest uncrossed path that was found."""

    path: Tour
    moves: int
    proved: bool
    """Whether no path is longer. It is false if `timeout` cut the search short."""

    def _repr_svg_(self) -> str | None:
        return self.path._repr_svg_()


@dataclass(frozen=True)
class Existence:
    """Whether there is a tour, and how that is known."""

    exists: bool | None
    """None if the question stays open."""
    why: str

    def __bool__(self) -> bool:
        if self.exists is None:
            raise ValueError(f"it is not known whether there is a tour: {self.why}")
        return self.exists


@dataclass(frozen=True, repr=False)
class Info(Result):
    """The facts about a graph."""

    vertices: int
    edges: int
    degrees: dict[int, int]
    """How many vertices have each degree."""
    components: dict[int, int]
    """How many components have each number of vertices."""
    girth: int | None
    bipartite: bool
    closed: Existence
    open: Existence
    laceable: bool | None
    """None unless it was asked and is settled."""

    @staticmethod
    def _converted(keys: dict[str, Any]) -> dict[str, Any]:
        def tally(counts: dict[str, str]) -> dict[int, int]:
            return {int(value): int(count) for value, count in counts.items()}

        return {
            "vertices": int(keys.get("cells") or keys["vertices"]),
            "edges": int(keys["edges"]),
            "degrees": tally(keys["degrees"]),
            "components": tally(keys["component_sizes"]),
            "closed": Existence(keys["closed_tour"], keys["closed_tour_reason"]),
            "open": Existence(keys["open_tour"], keys["open_tour_reason"]),
            "laceable": keys.get("laceable"),
        }


@dataclass(frozen=True, repr=False)
class Estimate(Result):
    """A forecast of what a count would cost."""

    method: str
    fits: bool
    seconds: float
    memory_bytes: int
    available_bytes: int
    disk_bytes: int
    available_disk_bytes: int
    traffic_bytes: int
    """What the `ranks` would exchange for one column of one pass."""
    passes: int
    slices: int
    states: float
    remedies: list[dict[str, Any]]
    """If it does not fit: the `memory_bytes` and `disk_bytes` with which it would, and the `method`
    and `seconds` then."""

    @staticmethod
    def _converted(keys: dict[str, Any]) -> dict[str, Any]:
        return {"traffic_bytes": keys["traffic_bytes_per_column"], "slices": keys.get("slices", 0)}


@dataclass(frozen=True, repr=False)
class Approximation(Result):
    """An approximate count."""

    value: float
    log10: float
    relative_error: float
    """The standard error, as a fraction of the count."""

    @staticmethod
    def _converted(keys: dict[str, Any]) -> dict[str, Any]:
        # JSON has no infinity, so the logarithm of 0 is null there.
        log10 = -math.inf if keys["log10"] is None else keys["log10"]
        return {"log10": log10, "value": _power(10, log10)}

    def __float__(self) -> float:
        return self.value


@dataclass(frozen=True, repr=False)
class Recurrence(Result):
    """The shortest linear recurrence of a sequence a(n). `r[n]` is a(n), however far."""

    boards: str
    """What a(n) belongs to, such as "3 x 2n"."""
    order: int
    signature: list[int]
    """The coefficients of a(n - 1), a(n - 2), ... in a(n)."""
    numerator: list[int]
    """Of the generating function, in ascending powers."""
    denominator: list[int]
    offset: int
    """The first n."""
    valid_from: int
    """The first n at which the recurrence holds and uses only terms of the sequence."""
    mod: int | None
    """The prime modulo which all this holds, unless it is exact."""
    proved: bool
    growth: float | None
    """The factor by which the counts grow in a column."""
    step: int
    """The columns that each term adds."""

    @overload
    def __getitem__(self, n: SupportsIndex) -> int: ...
    @overload
    def __getitem__(self, n: slice) -> list[int]: ...
    def __getitem__(self, n: SupportsIndex | slice) -> int | list[int]:
        if not isinstance(n, slice):
            per_term = None if self.growth is None else _power(self.growth, self.step)
            function = self.numerator, self.denominator, self.mod, per_term
            return call("term", {}, recurrence=function, n=n)
        if n.stop is None:
            raise ValueError("the sequence is endless; say where the slice stops, as in [1:20]")
        start = self.offset if n.start is None else n.start
        step = 1 if n.step is None else n.step
        return [self[k] for k in range(start, n.stop, step)]

    def __iter__(self) -> Iterator[int]:
        """The terms from the offset on, without end."""
        return map(self.__getitem__, count(self.offset))

    def to_sympy(self, x: Any = None) -> Any:
        """The generating function, the sum of a(n) * x**n, in the given symbol or else in x."""
        import sympy

        x = sympy.Symbol("x") if x is None else x
        top, bottom = (sympy.Poly(p[::-1], x).as_expr() for p in (self.numerator, self.denominator))
        return top / bottom

    def __repr__(self) -> str:
        modulo = "" if self.mod is None else f" modulo {self.mod}"
        status = "proved" if self.proved else "unproved"
        return f"<{status} Recurrence of order {self.order}{modulo} on {self.boards}>"


@dataclass(frozen=True, repr=False)
class GrowthLaw(Result):
    """The law a(n) ~ (c0 + c1*n + ...) * growth**n on n columns.

    It is extrapolated from the counts, or derived from their recurrence.
    """

    growth: float
    digits: str
    """The digits of `growth` that have settled. The last may be off by one."""
    coefficients: list[float]
    """c0, c1, ... for even n."""
    odd_coefficients: list[float] | None
    """The same for odd n, if they differ."""
    columns: int
    """The longest board that was counted."""

    @staticmethod
    def _converted(keys: dict[str, Any]) -> dict[str, Any]:
        odd = keys.get("odd_coefficients")
        return {
            "growth": float(keys["growth"]),
            "digits": keys["growth"],
            "coefficients": list(map(float, keys["coefficients"])),
            "odd_coefficients": None if odd is None else list(map(float, odd)),
        }

    def __float__(self) -> float:
        return self.growth

    def to_sympy(self, n: Any = None) -> Any:
        """What a(n) approaches, in the given symbol or else in n."""
        import sympy

        n = sympy.Symbol("n") if n is None else n

        def law(coefficients: list[float]) -> Any:
            factor = sum(c * n**power for power, c in enumerate(coefficients) if c)
            return factor * sympy.Float(self.digits) ** n

        if self.odd_coefficients is None:
            return law(self.coefficients)
        is_even = sympy.Eq(sympy.Mod(n, 2), 0)
        return sympy.Piecewise(
            (law(self.coefficients), is_even), (law(self.odd_coefficients), True)
        )


@dataclass(frozen=True)
class Finding:
    """A claim that is wrong, or that could not be checked."""

    what: str
    """Its sequence or its source."""
    term: int | str
    """Its n, or its name in that source."""
    wrong: bool
    claimed: int
    computed: int | None
    stored: int | None
    """The value that comes with the package, if that refutes a claim beyond reach."""
    why: list[str]
    """The likely causes, or why it was not computed."""


@dataclass(frozen=True, repr=False)
class Checked(Result):
    """How some claims fared. It is true if every one was checked and is right."""

    agree: int
    conventional: int
    """Those that a sequence fixes by definition."""
    wrong: int
    not_checked: int
    findings: list[Finding]

    def __bool__(self) -> bool:
        return not self.wrong and not self.not_checked


def checked(counts: tuple[int, int, int, int], held: Held) -> Checked:
    """From the JSON of `check` or `verify`, which has a line for each sequence or source."""
    findings = []
    for line in call("write", {}, held=held, format="json").split("\n")[:-1]:
        source = json.loads(line)
        what = source.get("name", source["what"])
        for key in "wrong", "not_checked":
            findings += [_finding(what, term, key == "wrong") for term in source[key]]
    return Checked(*counts, findings, held=held)


def _finding(what: str, term: dict[str, Any], wrong: bool) -> Finding:
    # By itself, int() refuses more than 4300 digits.
    counts = {key: int(Decimal(term[key])) for key in term.keys() & COUNT_KEYS}
    reasons = [*term.get("causes", []), *filter(None, [term.get("reason")])]
    return Finding(
        what=what,
        term=term["n"] if "n" in term else term["term"],
        wrong=wrong,
        claimed=counts["claimed"] if "claimed" in counts else counts["expected"],
        computed=counts.get("computed"),
        stored=counts.get("stored"),
        why=list(map(in_keywords, reasons)),
    )
