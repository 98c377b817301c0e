"""Tables of a function, and what is worked out from a distribution or a heat map."""

import math
import pickle
from fractions import Fraction
from pathlib import Path
from typing import Any

import networkx
import numpy
import pytest

import tourcount as tc


def test_a_function_makes_any_family(tmp_path: Path) -> None:
    seen: list[tuple[int, int]] = []
    terms = tc.table(networkx.complete_graph, from_=3, to=7, each=lambda *term: seen.append(term))
    assert terms == dict(seen) == {n: math.factorial(n - 1) // 2 for n in range(3, 8)}
    for keywords in {"open": True}, {"by": "steep"}, {"mod": 5, "checkpoint": tmp_path}:
        ours = tc.table(lambda n: (4, n), to=5, piece="grid", **keywords)
        keywords.pop("checkpoint", None)
        assert ours == tc.table(4, to=5, piece="wazir", **keywords)


def test_it_keeps_its_terms_when_the_function_fails_or_time_is_up() -> None:
    with pytest.raises(ZeroDivisionError) as failed:
        tc.table(lambda n: (5, 6 // (3 - n)), to=4)
    assert vars(failed.value)["terms"] == {1: 0, 2: 8}
    with pytest.raises(TimeoutError) as stopped:
        tc.table(lambda n: (5, 6), to=10**9, timeout=1)
    assert set(vars(stopped.value)["terms"].values()) == {8}


@pytest.mark.parametrize(
    "keywords, message",
    [
        ({}, "where the table ends"),
        ({"from_": 5, "to": 4}, "is empty"),
        ({"to": 4.5}, "`to` takes an integer"),
        ({"to": 4, "step": 2}, "`step` does not go"),
        ({"to": 4, "format": "csv"}, "`format` does not go"),
        ({"to": 4, "each": 3}, "`each` takes a function"),
        ({"to": 4, "opne": True}, "open"),
    ],
)
def test_what_has_no_meaning_for_a_function_is_refused(keywords: Any, message: str) -> None:
    with pytest.raises(ValueError, match=message):
        tc.table(networkx.complete_graph, **keywords)


def test_a_distribution_has_its_mean_and_variance() -> None:
    cycles = tc.count("4x4", piece="grid", covers=True, by="cycles")
    assert cycles == {1: 6, 2: 7, 3: 4, 4: 1}
    assert (cycles.mean, cycles.variance) == (2, Fraction(14, 18))
    assert tc.table(4, to=4, piece="grid", covers=True, by="cycles")[4].mean == 2
    with pytest.raises(ValueError, match="nothing"):
        _ = tc.count("3x3", by="steep").mean
    residues = tc.count("4x4", piece="grid", covers=True, by="cycles", mod=5)
    with pytest.raises(ValueError, match="`mod`"):
        _ = pickle.loads(pickle.dumps(residues)).variance


def test_the_ends_of_a_heat_map_are_an_array() -> None:
    heat = tc.heat(shape=["....", "....", "...#"], piece="grid", open=True)
    ends = heat.ends_array()
    assert ends.shape == (3, 4) and numpy.isnan(ends[2, 3]) and numpy.nansum(ends) == 2 * heat.count
    assert all(ends[row - 1, col - 1] == count for (row, col), count in heat.ends.items())
    for other in tc.heat("5x6"), tc.heat(graph="petersen", open=True):
        with pytest.raises(ValueError, match="open tours on a board"):
            other.ends_array()
