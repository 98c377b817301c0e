"""Counts, tables, estimates and shares. Where a number is not a published one, a plain search or
the program gives it."""

import json
import logging
from collections import Counter
from itertools import pairwise, permutations
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import tourcount as tc


def king_paths(rows: int, cols: int, length: int) -> list[tuple[tuple[int, int], ...]]:
    """Every directed path of a king through so many cells."""
    cells = [(row + 1, col + 1) for row in range(rows) for col in range(cols)]
    return [
        path
        for path in permutations(cells, length)
        if all(max(abs(a - c), abs(b - d)) == 1 for (a, b), (c, d) in pairwise(path))
    ]


@pytest.mark.parametrize("board", ["5x6", "6 × 5", (5, 6), [6, 5], np.array([5, 6])])
def test_a_board_has_many_spellings(board: Any) -> None:
    count = tc.count(board)
    assert count == 8 and type(count) is int


@pytest.mark.parametrize(
    ("board", "keywords", "count"),
    [
        ("6x6", {}, 9862),
        ("6x6", {"distinct": True}, 1245),
        ("6x6", {"symmetry": "quarter-turn", "distinct": True}, 5),
        ("6x6", {"mod": 1000, "method": "sparse", "threads": 1, "memory": "1G"}, 862),
        ("5x5", {"open": True, "directed": True}, 1728),
        ("5x5", {"start": (1, 1)}, 304),
        ("5x5", {"end": "c3", "double_check": True}, 64),
        ("4x4", {"piece": "wazir"}, 6),
        ("3x5", {"piece": "wazir", "start": "1,*", "end": {"-1,*"}}, 38),
        ("4x4", {"piece": "wazir", "start": [(1, 1), "a1", (1, 4), "d1"], "distinct": True}, 23),
        ("4x4", {"piece": (0, 1), "wrap": "both"}, 1344),
        ("4x4", {"piece": [(0, 1), (1, 1)]}, 2830),
        ("3x3", {"piece": "wazir", "cycle_length": "all"}, 13),
        ("3x3", {"piece": "wazir", "cycle_length": 4}, 4),
        ("4x4", {"piece": "wazir", "covers": True}, 18),
        ("4x4", {"path_length": "all"}, 14980),
        ("6x6", {"with_": "a1:b3", "open": False, "start": None}, 9862),
    ],
)
def test_published_counts(board: str, keywords: dict[str, Any], count: int) -> None:
    assert tc.count(board, **keywords) == count


def test_cells_and_moves_mean_what_a_plain_search_takes_them_for() -> None:
    paths = [path for path in king_paths(2, 3, 6) if path[0] == (1, 2)]
    move = {(1, 1), (2, 2)}
    using = sum(move in map(set, pairwise(path)) for path in paths)
    king: Any = {"piece": "king", "start": (1, 2)}
    assert 0 < using < len(paths) == tc.count("2x3", **king)
    for spelling in [[((1, 1), (2, 2))], ((1, 1), (2, 2)), ("a2", "b1"), ["1,1:2,2"]]:
        assert tc.count("2x3", with_=spelling, **king) == using
        assert tc.count("2x3", without=spelling, **king) == len(paths) - using
    assert tc.count("2x3", end=(-1, -1), **king) == sum(path[-1] == (2, 3) for path in paths)
    assert tc.count("2x3", piece="king", path_length=3, directed=True) == len(king_paths(2, 3, 3))


def test_distributions_and_heat_are_those_of_the_listed_tours() -> None:
    listed = list(tc.tours("3x7", open=True))
    uses = Counter(tuple(sorted(move)) for tour in listed for move in tour.moves)
    steep = Counter(sum(abs(a[0] - b[0]) == 2 for a, b in tour.moves) for tour in listed)
    assert tc.count("3x7", open=True, by="steep") == steep
    assert tc.table(3, from_=6, to=7, open=True, by="steep") == {6: {}, 7: steep}
    assert tc.table(3, from_=7, to=7, open=True, by="steep", format="csv").count("\n7,") == len(
        steep
    )
    move = (1, 4), (2, 2)
    for weights in {move: -5}, [(*move, -5)], "1,4 2,2 -5\n":
        assert tc.count("3x7", open=True, weights=weights) == {-5: uses[move], 0: 52 - uses[move]}
    heat = tc.heat("3x7", open=True)
    assert heat.count == 52 and Counter(heat.moves) == uses
    assert Counter(heat.ends) == Counter(tour[end] for tour in listed for end in (0, -1))
    assert heat._repr_svg_() and not tc.heat("3x7", open=True, mod=5)._repr_svg_()
    assert tc.heat([("a", "b"), ("b", "c")], open=True).ends == {"a": 1, "b": 0, "c": 1}


def test_a_shape_is_a_picture_or_its_file(tmp_path: Path) -> None:
    (tmp_path / "ring.txt").write_bytes(b"\xef\xbb\xbf...\r\n.#.\r\n...\r\n")
    assert tc.count(shape="...\n.#.\n...") == tc.count(shape=tmp_path / "ring.txt") == 1
    with pytest.warns(tc.ResultWarning) as warned:
        assert tc.count(shape="ooo\no#o\nooo") == 1
    assert warned[0].filename == __file__


def test_integers_cross_whole_and_not_as_text() -> None:
    # Python refuses to convert so many digits.
    count = tc.count((3, np.int32(9000)))
    assert count > 10**4400
    assert tc.count((3, 9000), mod=2**64) == count % 2**64
    assert tc.count((3, 9000), mod=np.uint64(2**61 - 1)) == count % (2**61 - 1)
    assert tc.check(value=count, board=(3, 9000)).agree == 1


def test_tables() -> None:
    assert tc.table(3, to=12) == {**dict.fromkeys(range(1, 12), 0), 10: 16, 12: 176}
    assert tc.table(square=True, from_=5, to=6) == {5: 0, 6: 9862}
    assert tc.table([3], step=2, from_=5, to=5) == {3: {5: 16}}
    corners = tc.table("4x(2n+1)", from_=0, to=3, piece="wazir", start=(1, 1), end=(-1, -1))
    assert corners == {0: 1, 1: 4, 2: 20, 3: 111}


def test_terms_come_as_they_are_certain() -> None:
    seen = {}

    def each(n: int, count: int) -> None:
        seen[n] = count
        if count:
            raise LookupError

    with pytest.raises(LookupError):
        tc.table(3, from_=9, to=2000, each=each)
    assert seen == {9: 0, 10: 16}


def test_a_grid_warns_of_a_width_that_ends_early() -> None:
    with pytest.warns(tc.ResultWarning, match="12 x n"):
        grid = tc.table([3, 12], from_=12, to=12, memory=10**8)
    assert grid == {3: {12: 176}, 12: {}}


def test_tables_as_text(tmp_path: Path) -> None:
    text = tc.table(3, from_=10, to=11, format="csv")
    assert text == "n,count\n10,16\n11,0\n"
    tc.table(3, from_=10, to=11, output=tmp_path / "table.csv")
    assert [file.read_text() for file in tmp_path.iterdir()] == [text]
    with pytest.raises(FileNotFoundError):
        tc.table(3, to=4, output=tmp_path / "none" / "b.txt")
    assert tc.plot(3, to=14).format().startswith(("<svg", "<?xml"))


def test_estimates() -> None:
    cost = tc.estimate("9x10", memory=10**6)
    assert not cost.fits and cost.memory_bytes > cost.available_bytes == 10**6
    assert json.loads(cost.format("json"))["memory_bytes"] == cost.memory_bytes
    for remedy in cost.remedies[0], cost.remedies[-1]:
        disk = remedy["disk_bytes"] or None
        assert tc.estimate("9x10", memory=remedy["memory_bytes"], disk=disk).fits
    assert tc.estimate("6x6", disk="4T").available_disk_bytes == 4 * 10**12
    assert tc.estimate(7, to=20, ranks=4).traffic_bytes > 0
    assert "n = 1 to 9" in str(tc.estimate(oeis="A070030", terms=9))
    assert tc.estimate("8x8", by="steep", method="dense").passes > 1
    about = tc.approximate("5x5", open=True)
    assert float(about) == pytest.approx(864, rel=6 * about.relative_error + 0.01)


def test_shares_combine(tmp_path: Path) -> None:
    first, second = (tc.share(3, from_=10, to=12, pass_=(i, 2)) for i in (1, 2))
    (tmp_path / "2.share").write_text(second)
    assert tc.combine([first, tmp_path / "2.share"]) == {10: 16, 11: 0, 12: 176}
    with pytest.raises(ValueError, match="missing"):
        tc.combine([first])


def test_a_checkpoint_is_free_for_the_next_call(tmp_path: Path) -> None:
    for _ in range(2):
        assert tc.count("5x6", checkpoint=tmp_path, checkpoint_every=0) == 8
    assert any(tmp_path.iterdir())


def test_reports_and_notes(
    caplog: pytest.LogCaptureFixture, capfd: pytest.CaptureFixture[str]
) -> None:
    reports: list[tc.Report] = []
    with caplog.at_level(logging.INFO, "tourcount"):
        tc.count("5x5", stats=reports.append)
    assert reports[0].method == "argument" and caplog.messages == reports[0].notes != []
    assert capfd.readouterr() == ("", "")
    tc.count("5x6", method="sparse", stats=True)
    assert "sparse" in capfd.readouterr().err


def test_the_best_tours() -> None:
    assert tc.count("6x6", by="turns") == {32: 18, 33: 344, 34: 1816, 35: 4504, 36: 3180}
    assert tc.count("6x6", by="angle=180", most=True) == {4: 18}
    assert tc.table(6, from_=5, to=6, by="turns", least=True)[6] == {32: 18}
    straightest = list(tc.tours("6x6", by="turns", least=True))
    assert [tc.inspect(tour).angles[180] for tour in straightest] == [4] * 18
    assert tc.sample("6x6", by="turns", least=True, seed=1)[0] in straightest
    distances = [("a", "b", 1), ("b", "c", 2), ("c", "a", 4)]
    cheapest = tc.find(distances, open=True, by="weight", least=True)
    assert (cheapest.cells, cheapest.value) == (["a", "b", "c"], 3)
    with pytest.raises(ValueError, match="`least` needs `by`"):
        tc.count("6x6", least=True)


def test_a_range_of_lengths() -> None:
    each = tc.count("5x5", cycle_length=4) + tc.count("5x5", cycle_length=6)
    assert tc.count("5x5", cycle_length="4..6") == each
    assert tc.count("5x5", cycle_length=range(4, 7)) == each
    assert tc.count("8x8", path_length=range(1, 3)) == 64 + 168
    with pytest.raises(ValueError, match="steps of 1"):
        tc.count("5x5", cycle_length=range(4, 9, 2))
