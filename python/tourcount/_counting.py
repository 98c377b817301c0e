"""The functions that count."""

from collections.abc import Callable, Collection, Iterable
from typing import Annotated, Any, Literal, SupportsFloat, Unpack, overload

from ._families import table_of
from ._keywords import (
    Entries,
    Extremes,
    How,
    Integer,
    Path,
    Resources,
    Source,
    Statistic,
    Subject,
    Table,
    Weights,
    What,
    Where,
    Which,
    documented,
)
from ._native import call
from ._results import Approximation, Distribution, Estimate, Heat, Picture
from ._values import is_several

Rows = Integer | str | Collection[Integer] | None
Family = Callable[[int], Subject]
TableFormat = Literal["bfile", "data", "csv", "json", "markdown", "latex"]
DistributionFormat = Literal["text", "csv", "json"]
Each = Callable[[int, Any], object] | None


class _Count(Where, What, How, total=False):
    pass


class _Distribution(_Count, Extremes, total=False):
    pass


class _Distributions(Table, Extremes, total=False):
    pass


class _CountOrTable(Table, Where, total=False):
    pass


class _Estimate(_CountOrTable, Entries, Extremes, total=False):
    by: Annotated[Statistic | None, "For the distribution by this statistic."]
    weights: Annotated[Weights | None, "For the distribution by the sum of these."]
    oeis: Annotated[str | Integer | None, "For this entry; by default, for one new term."]
    terms: Annotated[Integer | None, "In place of `to`: the number of an entry's terms."]
    disk: Annotated[SupportsFloat | str | None, 'For so much disk to spill to, such as "4T".']
    ranks: Annotated[Integer | None, "For so many MPI ranks, each with the memory and threads."]


class _Approximate(Where, Which, Resources, total=False):
    pass


@overload
def count(subject: Subject | None = None, **keywords: Unpack[_Count]) -> int: ...
@overload
def count(
    subject: Subject | None = None, *, by: Statistic, **keywords: Unpack[_Distribution]
) -> Distribution: ...
@overload
def count(
    subject: Subject | None = None,
    *,
    weights: Weights,
    by: Statistic | None = None,
    **keywords: Unpack[_Distribution],
) -> Distribution: ...
@documented
def count(
    subject: Subject | None = None,
    *,
    by: Statistic | None = None,
    weights: Weights | None = None,
    **keywords: Unpack[_Distribution],
) -> int | Distribution:
    """Counts the closed tours of a board or graph exactly, or what the keywords ask for.

    A board is "8x8" or (8, 8), a box has more sides, and the piece is the knight; with
    `piece="wazir"` the board is the grid graph. A graph is one of networkx, igraph or Sage, a list or
    DataFrame of edges, a dict of neighbours, an adjacency matrix, a Path, or the bytes of a file.

    With `by`, the result is {value: count} for a statistic: the "turns", the "crossings", the cells
    with an "acute" or "obtuse" angle or with one of "angle=37,53", the "steep" moves, which cross
    more rows than columns, the "cycles" in a cover, or the "length" of a cycle or path. With
    `weights` the value is their sum. They are a dict such as {("a1", "b3"): 5}, triples, a function
    of the two ends, or the name of an attribute of the graph's edges. With `least` or `most` only
    that one value is found, which is far quicker.

    >>> count("6x6")
    9862
    >>> count((5, 5), open=True, directed=True)
    1728
    >>> count([("a", "b"), ("b", "c"), ("c", "a")], start="a")
    2
    >>> count("4x4", piece="wazir", covers=True, by="cycles")
    {1: 6, 2: 7, 3: 4, 4: 1}
    >>> count("8x8", by="turns", least=True)
    {45: 112}
    """
    return call("count", keywords, subject=subject, by=by, weights=weights)


@documented
def heat(subject: Subject | None = None, **keywords: Unpack[_Count]) -> Heat:
    """Counts the tours through every move, and the open tours that end on every cell.

    >>> heat("5x5", open=True).ends[1, 1]
    304
    """
    return call("heat", keywords, subject=subject)


@overload
def table(
    rows: Integer | str | Family | None = None, *, each: Each = None, **keywords: Unpack[Table]
) -> dict[int, int]: ...
@overload
def table(
    rows: Collection[Integer], *, each: Each = None, **keywords: Unpack[Table]
) -> dict[int, dict[int, int]]: ...
@overload
def table(rows: Rows = None, *, format: TableFormat, **keywords: Unpack[Table]) -> str: ...
@overload
def table(
    rows: Rows = None, *, output: Path, format: TableFormat | None = None, **keywords: Unpack[Table]
) -> None: ...
@overload
def table(
    rows: Rows | Family = None,
    *,
    by: Statistic | None = None,
    weights: Weights | None = None,
    each: Each = None,
    format: DistributionFormat | None = None,
    output: Path | None = None,
    **keywords: Unpack[_Distributions],
) -> Any: ...
@documented
def table(
    rows: Rows | Family = None,
    *,
    by: Statistic | None = None,
    weights: Weights | None = None,
    each: Each = None,
    format: TableFormat | DistributionFormat | None = None,
    output: Path | None = None,
    **keywords: Unpack[_Distributions],
) -> Any:
    """Counts on boards of so many rows and growing length, all in one go, as {n: count}.

    In place of the rows, a string names the boards, such as "4x(2n+1)" or "antidiagonals". Or a
    function gives the board or graph of each n.
    Several widths give {rows: {n: count}}. Each goes as far as it fits, and a warning names any
    that ends early. `each(n, count)` is called as soon as a term is certain. If the table is
    interrupted or fails, the exception's attribute `terms` holds what was finished.
    With `format` the result is text, and with `output` it goes to that file.
    With `by` or `weights`, as for `count`, it is {n: {value: count}}.

    >>> table(3, from_=9, to=12)
    {9: 0, 10: 16, 11: 0, 12: 176}
    >>> table(range(3, 5), from_=4, to=5, open=True)
    {3: {4: 8, 5: 0}, 4: {4: 0, 5: 82}}
    >>> table(3, step=2, to=7, format="data")
    '0, 0, 0, 0, 16, 176, 1536\\n'
    """
    if callable(rows):
        return table_of(
            rows, each, dict(keywords), by=by, weights=weights, format=format, output=output
        )
    return call(
        "table",
        keywords,
        rows=rows,
        is_several=is_several(rows),
        by=by,
        weights=weights,
        each=each,
        format=format,
        output=output,
    )


@documented
def plot(rows: Rows = None, **keywords: Unpack[Table]) -> Picture:
    """Counts a `table`, and draws the size and the growth of its terms.

    >>> plot(range(3, 5), to=12, open=True).formats
    ['svg']
    """
    return Picture(held=call("plot", keywords, rows=rows))


@documented
def estimate(subject: Subject | Integer | None = None, **keywords: Unpack[_Estimate]) -> Estimate:
    """Says what `count` would cost. With `to`, the subject is the rows of a `table`.

    >>> estimate("12x12").fits
    False
    >>> estimate(6, to=100).fits
    True
    """
    return Estimate._of(call("estimate", keywords, subject=subject))


@documented
def approximate(subject: Subject | None = None, **keywords: Unpack[_Approximate]) -> Approximation:
    """Approximates the number of tours by sampling, with a standard error.

    >>> 9000 < approximate("6x6").value < 11000
    True
    """
    return Approximation._of(call("approximate", keywords, subject=subject))


@documented
def share(
    subject: Subject | Integer | None = None,
    *,
    pass_: tuple[Integer, Integer],
    **keywords: Unpack[_CountOrTable],
) -> str:
    """Does share i of n of a count, or with `to` of a table, for `pass_=(i, n)`.

    The shares are independent, so each can be made on a machine of its own. The result is the text
    of the program's file of a share, and `combine` merges them.

    >>> combine(share("6x6", pass_=(i, 2)) for i in (1, 2))
    9862
    """
    return call("share", keywords, subject=subject, pass_=pass_)


@documented
def combine(shares: Iterable[Source], **keywords: Unpack[Resources]) -> int | Distribution:
    """The count or table that a full set of shares determines. Each is a text or a file."""
    return call("combine", keywords, shares=shares)
