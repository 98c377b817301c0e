"""What the user calls the places of a subject.

A cell is its coordinates counted from 1, as on the command line. A vertex is the user's own object,
and in a product or a strip it is that object and its column. The native half knows a place by a
*name*: the text that the command line would take, or the number of a vertex.
"""

import sys
import unicodedata
from collections.abc import Hashable
from collections.abc import Set as AbstractSet
from functools import cached_property
from typing import Any

from ._errors import ArgumentError, shown, unwanted
from ._graphs import Parts, read
from ._tables import NoEdgesError, edges_in, rows_of
from ._values import integer, is_frame, is_list, plain, whole

Name = str | int


def label(text: str) -> int | str:
    """A file's label, as an integer if it is one."""
    is_integer = text.removeprefix("-").isdecimal() and len(text) < 19 and str(int(text)) == text
    return int(text) if is_integer else text


def _written(place: Any) -> str | None:
    """Text as it is, or integers with commas between."""
    if isinstance(place, str):
        return place
    parts = plain(place)
    numbers = [integer(part) for part in parts] if isinstance(parts, list | tuple) else []
    if numbers and all(n is not None and abs(n) < 2**64 for n in numbers):
        return ",".join(map(str, numbers))
    return None


class Labels:
    """Those of a board or a box. The other kinds derive from it."""

    wanted = 'a cell (row, col) counted from 1, or a chess square such as "a1"'

    def find(self, place: Any) -> Name | None:
        return _written(place)

    def vertices(self, texts: list[str]) -> list[Any]:
        """What the user calls the vertices that the native half labels so."""
        return [tuple(map(int, text.split(","))) for text in texts]

    def name(self, place: Any, keyword: str) -> Name:
        found = self.find(place)
        if found is None:
            raise unwanted(keyword, self.wanted, place)
        return found

    def any_of(self, given: Any, keyword: str) -> list[Name]:
        """One place need not be put in a list. What can be read as one place is one."""
        is_several = self.find(given) is None and is_list(given) and not isinstance(given, tuple)
        places = list(given) if is_several else [given]
        if not places:
            raise unwanted(keyword, self.wanted, given)
        names = [self.name(place, keyword) for place in places]
        # The order of a set may change from run to run, and the question should not.
        return sorted(names, key=str) if isinstance(given, AbstractSet) else names

    def path(self, places: Any, keyword: str) -> list[Name]:
        if not is_list(places):
            raise unwanted(keyword, "a list of cells or vertices", places)
        return [self.name(place, keyword) for place in places]

    def moves(self, given: Any, keyword: str) -> list[str | tuple[Name, Name]]:
        """One move need not be put in a list."""
        # The edges of a graph of networkx are a dict, but a set too.
        items = list(given) if is_list(given) or isinstance(given, AbstractSet) else [given]
        several = [move for move in map(self._move, items) if move is not None]
        one = self._move(items)
        if len(several) == len(items):
            if one is not None and isinstance(self, OwnLabels) and isinstance(given, tuple):
                raise ValueError(
                    f"`{keyword}` is {shown(given)}, which may be one move or two; put the moves in"
                    " a list"
                )
            return several
        if one is None:
            raise unwanted(keyword, "a list of moves, each a pair of cells or vertices", given)
        return [one]

    def _move(self, move: Any) -> str | tuple[Name, Name] | None:
        if isinstance(move, str):
            return move if ":" in move else None
        match [self.find(end) for end in move] if is_list(move) else []:
            case [str() | int() as start, str() | int() as end]:
                return start, end
        return None


class FileLabels(Labels):
    """Those of a graph that was read or named."""

    wanted = "a vertex of the graph, by its label"

    def find(self, place: Any) -> Name | None:
        return _written(place if integer(place) is None else [place])

    def vertices(self, texts: list[str]) -> list[Any]:
        return [label(text) for text in texts]


class OwnLabels(Labels):
    """The user's own objects."""

    def __init__(self, own: list[Hashable], graph: Parts | None = None) -> None:
        self.own = own
        self.graph = graph

    @property
    def wanted(self) -> str:  # type: ignore[override]
        return f"a vertex of the graph, such as {shown(next(iter(self.own), None))}"

    @cached_property
    def _numbers(self) -> dict[Hashable, int]:
        return {vertex: n for n, vertex in enumerate(self.own)}

    @cached_property
    def texts(self) -> list[str]:
        """What they are called in files, pictures and messages. No two are called the same."""
        for spell in str, ascii:
            texts = [" ".join(unicodedata.normalize("NFC", spell(v)).split()) for v in self.own]
            if len(set(texts)) == len(texts) and all(text and text.isprintable() for text in texts):
                return texts
        return [f"{text}#{n}" for n, text in enumerate(texts)]

    def find(self, place: Any) -> int | None:
        try:
            return self._numbers.get(place)
        except TypeError:
            return None

    def vertices(self, texts: list[str]) -> list[Any]:
        return self.own


class ColumnLabels(Labels):
    """Those of a product or a strip, from the labels of one column."""

    wanted = "(vertex, column), with the column from 1 or back from -1"

    def __init__(self, column: Labels) -> None:
        self.column = column

    def find(self, place: Any) -> Name | None:
        match plain(place):
            case str():
                return str(place)
            case [vertex, column] if (number := integer(column)) and abs(number) < 2**64:
                row = self.column.find(vertex)
                if isinstance(row, int) and isinstance(self.column, OwnLabels):
                    row = self.column.texts[row]
                return None if row is None else f"{row},{number}"
        return None

    def vertices(self, texts: list[str]) -> list[Any]:
        first_column = [text.removesuffix(",1") for text in texts if text.endswith(",1")]
        rows = self.column.vertices(first_column)
        return [(rows[n % len(rows)], n // len(rows) + 1) for n in range(len(texts))]


def graph(
    given: Any, digraph: bool | None
) -> tuple[OwnLabels, list[str] | None, list[tuple[int, int]], bool]:
    """The labels, their texts unless they are 0, 1, 2 and so on, the edges, and if they are arcs."""
    parts = read(given, digraph)
    labels = OwnLabels(parts.vertices, parts)
    is_numbered = all(type(vertex) is int and vertex == n for n, vertex in enumerate(labels.own))
    return labels, None if is_numbered else labels.texts, parts.edges, parts.directed


def strip(rows: Any) -> tuple[OwnLabels, list[tuple[int, int, int]]]:
    """The vertices of a column, and the rows (u, v, k) by the places of those, with no k below 0."""
    number: dict[Hashable, int] = {}
    edges = []
    try:
        for u, v, data in edges_in(rows if is_frame(rows) else rows_of(rows)):
            [ahead] = map(whole, data.values())
            if ahead is None:
                raise ValueError
            start = number.setdefault(u, len(number))
            end = number.setdefault(v, len(number))
            ends = (start, end) if ahead >= 0 else (end, start)
            edges.append((*ends, min(abs(ahead), sys.maxsize)))
    except (NoEdgesError, TypeError, ValueError):
        wanted = "a list of (u, v, k) with an integer k, or a file"
        raise ArgumentError(f"`strip` takes {wanted}, not {shown(rows)}") from None
    return OwnLabels(list(number)), edges
