"""The keywords that several functions share.

Each is declared once, with its type and its help. `documented` puts them into the signature and the
docstring of each function that takes them, and the native half reads them by the same names.
"""

import difflib
import inspect
import os
import textwrap
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import (
    Annotated,
    Any,
    Literal,
    Protocol,
    SupportsFloat,
    SupportsIndex,
    TypedDict,
    TypeVar,
    get_args,
)

from ._errors import ArgumentError
from ._native import Graph
from ._results import Report


class ForeignGraph(Protocol):
    """A graph of networkx, igraph or Sage."""

    def is_directed(self) -> bool: ...


Integer = SupportsIndex
Path = str | os.PathLike[str]
# A file, or what it would hold: bytes, or a string with a line end in it.
Source = Path | bytes
# A cell (row, col) counted from 1 or back from -1, a chess square, or one of a graph's vertices.
Place = Hashable
Subject = Source | Graph | ForeignGraph | Iterable[Any]
Leap = tuple[Integer, Integer]
Symmetry = Literal["half-turn", "quarter-turn", "flip-rows", "flip-cols", "any"]
Method = Literal[
    "auto", "dense", "halves", "sparse", "bitmask", "backtrack", "matrix", "recurrence"
]
GraphFormat = Literal[
    "graph6",
    "sparse6",
    "digraph6",
    "dimacs",
    "pace",
    "tsplib",
    "edges",
    "adjacency",
    "matrix",
    "mtx",
]
# One of these names, or some angles in degrees, as in "angle=37,53".
Statistic = (
    Literal["turns", "crossings", "acute", "obtuse", "steep", "cycles", "length", "weight"] | str
)
# A file, the name of an attribute of the edges, a dict or list, or a function of the two ends.
Weights = Source | Iterable[Any] | Callable[[Any, Any], Any]


class Watch(TypedDict, total=False):
    quiet: Annotated[bool, "Show no progress bar."]
    timeout: Annotated[SupportsFloat | None, "Give up after so many seconds."]


class Moves(TypedDict, total=False):
    piece: Annotated[
        str | Leap | Iterable[Leap] | None, '"king", "wazir" (the grid graph), or leaps.'
    ]
    wrap: Annotated[Literal["rows", "cols", "both", "mobius"] | None, "Join opposite edges."]


class Repeated(Moves, total=False):
    product: Annotated[Subject | None, "In place of a board: this graph times a path."]
    strip: Annotated[Source | Iterable[Any] | None, "Or rows (u, v, k): u joins v, k columns on."]
    graph_format: Annotated[GraphFormat | None, "The file's format, if it is not to be detected."]


class Where(Repeated, Watch, total=False):
    shape: Annotated[Source | Iterable[Any] | None, "In place of a board: a mask, or . and #."]
    graph: Annotated[Subject | None, 'In place of a board: a file, or a name such as "petersen".']
    digraph: Annotated[bool | None, "Whether the edges of a list, matrix or file are arcs."]
    columns: Annotated[Integer | None, "How many columns the product or the strip has."]


class Given(TypedDict, total=False):
    path_length: Annotated[
        Integer | range | str | None,
        'Simple paths of so many cells: 5, "2..5", range(2, 6) or "all".',
    ]
    with_: Annotated[Iterable[Any] | None, 'Only tours that use these moves: [("a1", "b3")].']
    without: Annotated[Iterable[Any] | None, "Only tours that avoid these moves."]
    symmetry: Annotated[Symmetry | None, "Only the tours that this symmetry maps to themselves."]


class Which(Given, total=False):
    open: Annotated[bool, "All Hamiltonian paths, closable or not, in place of closed tours."]
    directed: Annotated[bool, "Count each direction."]
    start: Annotated[
        Place | Iterable[Place],
        'Open tours from this vertex or cell: (row, col) from 1, or "a1". A count also takes a set'
        ' of them, a row "1,*" or a column "*,1".',
    ]
    end: Annotated[
        Place | Iterable[Place], "Open tours to this vertex or cell, or to any of a set."
    ]
    distinct: Annotated[bool, "One tour per class under the board's turns and mirrors."]


class What(Which, total=False):
    covers: Annotated[bool, "Sets of disjoint cycles that cover the board."]
    cycle_length: Annotated[
        Integer | range | str | None,
        'Simple cycles of so many cells: 6, "4..6", range(4, 7) or "all".',
    ]


class Extremes(TypedDict, total=False):
    least: Annotated[bool, "Only the least value of the statistic, which is proved."]
    most: Annotated[bool, "Only its greatest value."]


class Best(Extremes, total=False):
    by: Annotated[Statistic | None, 'The statistic for `least` or `most`; or "angle=37,53".']
    weights: Annotated[Weights | None, "In place of `by`: the sum of these, as for `count`."]


class Entries(TypedDict, total=False):
    catalogue: Annotated[Source | None, 'More entries: rows such as "A006864 1 4xn piece=wazir".']


class Resources(Watch, total=False):
    threads: Annotated[Integer | None, "The number of threads; by default, all cores."]
    memory: Annotated[SupportsFloat | str | None, 'The most bytes to use, or a size such as "8G".']


class Means(Resources, total=False):
    method: Annotated[Method | None, "A named method really runs, or is refused."]


class How(Means, total=False):
    mod: Annotated[Integer | None, "Count modulo this number, from 2 to 2**64."]
    double_check: Annotated[bool, "Count again in another way, and compare."]
    stats: Annotated[bool | Callable[[Report], object], "Print the Report, or hand it to this."]
    checkpoint: Annotated[Path | None, "Save progress in this folder; the same call resumes."]
    checkpoint_every: Annotated[SupportsFloat | None, "The seconds between saves, where possible."]
    spill: Annotated[Path | None, "Keep what does not fit in memory in this folder."]


class Strip(Repeated, What, How, total=False):
    step: Annotated[Integer | None, "Term n is the board with step * n columns."]


class Table(Strip, total=False):
    from_: Annotated[Integer | None, "The first n; by default, 1."]
    to: Annotated[Integer | None, "The last n."]
    square: Annotated[bool, "In place of the rows: term n is the square of side step * n."]


Function = TypeVar("Function", bound=Callable[..., object])

_accepted: dict[str, list[str]] = {}


def documented(function: Function) -> Function:
    """Spells out `**keywords: Unpack[...]` for `help` and for completion. A call costs no more."""
    signature = inspect.signature(function)
    *parameters, keywords = signature.parameters.values()
    lines = [inspect.getdoc(function) or "", "", "Other Parameters", "----------------"]
    for name, hint in get_args(keywords.annotation)[0].__annotations__.items():
        kind, text = get_args(hint)
        is_flag = bool in (kind, *get_args(kind)) and type(None) not in get_args(kind)
        default = False if is_flag else None
        parameters.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default))
        choices = [f'"{value}"' for part in get_args(kind) for value in _literals(part)]
        lines += [
            " : ".join(filter(None, [name, ", ".join(choices)])),
            textwrap.indent(text, "    "),
        ]
    bare = [parameter.replace(annotation=parameter.empty) for parameter in parameters]
    vars(function)["__signature__"] = signature.replace(parameters=bare)
    function.__doc__ = "\n".join(lines)
    _accepted[function.__name__] = [parameter.name for parameter in parameters]
    return function


def _literals(kind: object) -> list[str]:
    return [value for value in get_args(kind) if isinstance(value, str)]


def check_names(function: str, keywords: Mapping[str, object]) -> None:
    """Refuses a keyword that the function does not declare."""
    accepted = _accepted[function]
    for name in keywords:
        if name not in accepted:
            # The cutoff is low enough for `modulus` to suggest `mod`.
            near = difflib.get_close_matches(name, accepted, n=1, cutoff=0.55)
            advice = (
                f"did you mean `{near[0]}`?" if near else f"help(tourcount.{function}) lists them"
            )
            raise ArgumentError(f"{function}() has no keyword `{name}`; {advice}")
