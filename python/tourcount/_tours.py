"""The functions on single tours, and on a graph itself."""

import os
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal, Unpack, overload

from ._errors import remark
from ._keywords import (
    Best,
    Given,
    GraphFormat,
    Integer,
    Means,
    Path,
    Place,
    Resources,
    Source,
    Subject,
    Watch,
    Where,
    Which,
    documented,
)
from ._native import Graph, call
from ._results import Info, Inspection, Longest, Picture, Tour

Strategy = Literal["auto", "construct", "warnsdorff", "backtrack"]
Export = Literal["graph6", "sparse6", "dimacs", "dot", "edges"]


class _Prefix(Where, Best, Resources, total=False):
    prefix: Annotated[Iterable[Place] | None, "Only tours that begin with this path."]


class _Find(_Prefix, Given, total=False):
    open: Annotated[bool, "An open tour in place of a closed one."]
    start: Annotated[Place, "Begin at this vertex or cell. That leaves a closed tour closed."]
    end: Annotated[Place, "An open tour that ends at this vertex or cell."]
    method: Annotated[Strategy | None, "How to look for it."]


class _Tours(_Prefix, Which, total=False):
    limit: Annotated[Integer | None, "Stop after so many tours."]


class _Sample(Where, Which, Best, Means, total=False):
    seed: Annotated[Integer | None, "The same seed and keywords give the same tours."]


class _Inspect(Where, total=False):
    open: Annotated[bool, "Take it as open, even if its ends are a move apart."]


class _Uncrossed(Where, Resources, total=False):
    pass


class _Export(Where, total=False):
    complement: Annotated[bool, "Join just the pairs that are not joined."]


class _Info(_Export, total=False):
    laceable: Annotated[bool, "Search whether a tour joins every two cells of opposite colour."]


class _Graphs(Watch, total=False):
    graph_format: Annotated[GraphFormat | None, "The format, if it is not to be detected."]
    digraph: Annotated[bool, "The edges are arcs."]


@documented
def find(subject: Subject | None = None, **keywords: Unpack[_Find]) -> Tour | None:
    """Finds one tour, always the same, or proves that there is none and gives None.

    >>> find("8x8", start="a1").cells[0]
    (8, 1)
    >>> find("5x5") is None
    True
    >>> find("6x6", by="crossings", least=True).value
    52
    """
    return call("find", keywords, subject=subject)


@documented
def tours(subject: Subject | None = None, **keywords: Unpack[_Tours]) -> Iterator[Tour]:
    """Every tour that `count` counts, each found only a little before it is asked for.

    >>> len(list(tours("5x6")))
    8
    """
    return call("tours", keywords, subject=subject)


@documented
def sample(
    subject: Subject | None = None, count: Integer = 1, **keywords: Unpack[_Sample]
) -> list[Tour]:
    """Draws tours independently, each with exactly the same chance. One may come up twice.

    It raises ValueError if there is no tour.

    >>> sample("6x6", 5, seed=1) == sample("6x6", 5, seed=1)
    True
    """
    if keywords.get("seed") is None:
        keywords["seed"] = int.from_bytes(os.urandom(8))
        remark(f"`seed={keywords['seed']}` repeats this draw")
    return call("sample", keywords, subject=subject, count=count)


def draw(tours: Iterable[Tour]) -> Picture:
    """Several tours on one sheet. It has the formats of a tour.

    >>> draw(tours("5x6")).format("moves").count("\\n")
    8
    """
    return Picture(held=call("draw", {}, tours=tours))


@documented
def inspect(
    tour: Tour | Source | Iterable[Any],
    subject: Subject | None = None,
    **keywords: Unpack[_Inspect],
) -> Inspection:
    """Judges a tour, and tells its symmetries and sums.

    It is a Tour, a list of cells or vertices, an array of move numbers, or a file. Without a subject,
    the board is the one that it covers. It raises ValueError, which names the first fault, if it is
    no tour.

    >>> inspect(find("6x6", symmetry="quarter-turn")).symmetries
    ['half-turn', 'quarter-turn']
    """
    judged, held = call("inspect", keywords, tour=tour, subject=subject)
    return Inspection._of(held, tour=judged)


@documented
def uncrossed(subject: Subject | None = None, **keywords: Unpack[_Uncrossed]) -> Longest:
    """Finds a longest path that never crosses itself. With `timeout`, it gives the best so far.

    >>> uncrossed("5x5").moves
    10
    """
    path, proved = call("uncrossed", keywords, subject=subject)
    return Longest(path, len(path) - 1, proved)


def icosian(start: Iterable[Integer]) -> list[Tour]:
    """Plays Hamilton's game: the cycles of the dodecahedron that begin with these vertices.

    The outer pentagon is 0 to 4, the middle ring 5 to 14 and the inner pentagon 15 to 19. Outer i
    joins 5 + 2i, and 6 + 2i joins inner 15 + i.

    >>> len(icosian([0, 1, 2, 3, 4]))
    2
    """
    return call("icosian", {}, start=start)


def icosian_census() -> dict[int, int]:
    """For each number of completions, how many starts of five vertices have that many."""
    return call("icosian_census", {})


@documented
def info(subject: Subject | None = None, **keywords: Unpack[_Info]) -> Info:
    """Tells the facts about a board's graph or any other, and whether it has tours.

    >>> info("8x8").edges
    168
    """
    return Info._of(call("info", keywords, subject=subject))


@overload
def export(
    subject: Subject | None = None, format: Export | None = None, **keywords: Unpack[_Export]
) -> str: ...
@overload
def export(
    subject: Subject | None = None,
    format: Export | None = None,
    *,
    output: Path,
    **keywords: Unpack[_Export],
) -> None: ...
@documented
def export(
    subject: Subject | None = None,
    format: Export | None = None,
    *,
    output: Path | None = None,
    **keywords: Unpack[_Export],
) -> str | None:
    """The graph as text for other programs, by default in graph6, or in the file `output`.

    A board's cells are numbered column by column.

    >>> export(graph="complete:4")
    'C~\\n'
    """
    return call("export", keywords, subject=subject, format=format, output=output)


@documented
def graphs(source: Source, **keywords: Unpack[_Graphs]) -> Iterator[Graph]:
    """The graphs in a file, or in its bytes, such as the output of nauty's geng.

    >>> [count(graph) for graph in graphs(b"C~\\nCr\\n")]
    [3, 1]
    """
    return call("graphs", keywords, graph=source)
