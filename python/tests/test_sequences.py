"""Recurrences, growth, the OEIS and checks."""

import json
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
import sympy

import tourcount as tc


@pytest.fixture(scope="module")
def three_rows() -> tc.Recurrence:
    return tc.recurrence(3)


def test_a_recurrence_gives_the_counts(three_rows: tc.Recurrence) -> None:
    counts = tc.table(3, step=2, to=120)
    assert (three_rows.order, three_rows.proved, three_rows.boards) == (21, True, "3 x 2n")
    assert three_rows[:121] == list(islice(three_rows, 120)) == list(counts.values())
    assert counts[60] == sum(c * counts[59 - k] for k, c in enumerate(three_rows.signature))
    assert three_rows[np.int64(1000)] == tc.count((3, 2000))
    assert three_rows.denominator == tc.recurrence(oeis="A070030").denominator
    assert all(three_rows.format(name) for name in three_rows.formats)


def test_far_terms(three_rows: tc.Recurrence) -> None:
    prime, n = 10**9 + 7, 10**15
    assert tc.recurrence(3, mod=prime)[n] == tc.count((3, 2 * n), mod=prime)
    with pytest.raises(MemoryError, match="use `mod`"):
        three_rows[n]
    with pytest.raises(ValueError, match="`n`"):
        three_rows[-1]


def test_the_generating_function_in_sympy(three_rows: tc.Recurrence) -> None:
    x = sympy.Symbol("x")
    top, bottom = (sympy.Poly(part, x) for part in sympy.fraction(three_rows.to_sympy()))
    series = sympy.Poly([*reversed(three_rows[1:50]), 0], x)
    assert (series * bottom - top).rem(sympy.Poly(x**50)).is_zero


def test_the_law_of_growth_in_sympy(three_rows: tc.Recurrence) -> None:
    law = tc.growth(3).to_sympy()
    assert float(law.subs("n", 200)) == pytest.approx(three_rows[100], rel=1e-3)
    assert law.subs("n", 201) == 0
    # The ladder of n rungs has n^2 - n + 2 open tours.
    ladder = tc.growth(2, piece="grid", open=True).to_sympy()
    assert float(ladder.subs("n", 1000)) == pytest.approx(999_002, rel=1e-2)


def test_growth(three_rows: tc.Recurrence) -> None:
    law = tc.growth(3)
    assert law.growth == pytest.approx(three_rows.growth) and law.digits in str(law)
    assert law.coefficients[0] * law.growth**200 == pytest.approx(three_rows[100], rel=1e-3)


def test_oeis(three_rows: tc.Recurrence, tmp_path: Path) -> None:
    terms = tc.oeis("A070030", terms=20)
    assert terms == {n: three_rows[n] for n in range(1, 21)} == tc.oeis(70030, to=20)
    tc.oeis("A070030", terms=20, output=tmp_path / "b070030.txt")
    assert (tmp_path / "b070030.txt").read_text().endswith(f"\n20 {terms[20]}\n")
    assert tc.check(tmp_path / "b070030.txt").agree == 20
    assert tc.oeis("A070030", max_digits=3) == tc.oeis("A070030", terms=6)


def test_a_submission_and_an_entry_of_ones_own(tmp_path: Path) -> None:
    mine = "A999999 1 4xn closed piece=wazir\n"
    assert "A999999" in tc.catalogue(mine).keys() - tc.catalogue().keys()
    assert tc.oeis(999999, catalogue=mine, to=4, format="data") == "0, 1, 2, 6\n"
    assert tc.recurrence(oeis=999999, catalogue=mine)[4] == 6
    text = tc.oeis(14523, to=24, format="submission", known=23, bfile=tmp_path / "b.txt")
    last = tc.oeis(14523, to=24)[24]
    assert f"a(24) = {last}" in text and "a(23) =" not in text
    assert (tmp_path / "b.txt").read_text().endswith(f"\n24 {last}\n")


def test_a_recurrence_begins_at_its_entrys_offset() -> None:
    found = tc.recurrence(oeis="A014523")
    assert (found.offset, found[0], found.numerator) == (0, 1, [1, -3, 1])


def test_check() -> None:
    checked = tc.check([16, 176, 3072], rows=3, step=2, offset=5)
    [finding] = checked.findings
    assert not checked and (checked.agree, checked.wrong) == (2, 1)
    assert (finding.term, finding.claimed, finding.computed) == (7, 3072, 1536)
    assert "direct" in finding.why[0] and finding.why[0] in str(checked)
    assert json.loads(checked.format("json"))["agree"] == 2
    assert tc.check("n;count\n4;8\n5;0\n", rows=3, open=True)


def test_what_is_beyond_reach_is_not_called_right() -> None:
    checked = tc.check(value=13267364410532, board="8x8", max_seconds=1e-6)
    assert not checked and (checked.not_checked, checked.wrong) == (1, 0)


def test_verify(tmp_path: Path) -> None:
    (tmp_path / "oeis").mkdir()
    (tmp_path / "oeis" / "A070030.txt").write_text("5 16\n6 177\n")
    [finding] = tc.verify("A070030", data=tmp_path).findings
    assert (finding.claimed, finding.computed) == (177, 176)
    (tmp_path / "oeis" / "A001230.txt").write_text("4 13267364410532\n")
    [finding] = tc.verify("A001230", data=tmp_path, max_seconds=1e-6).findings
    assert (finding.wrong, finding.claimed) == (False, 13267364410532)
