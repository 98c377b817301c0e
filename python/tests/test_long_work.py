"""The GIL, the progress bar and Ctrl-C."""

import _thread
import io
import multiprocessing
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import pytest

import tourcount as tc

# Each would take hours or more, so a test that ends has stopped it.
ENDLESS: dict[str, Callable[[], object]] = {
    "count": lambda: tc.count("8x8", method="backtrack"),
    "count on a small graph": lambda: tc.count(graph="complete:19", method="backtrack"),
    "table": lambda: tc.table(7, to=10**5, mod=7),
    "tours": lambda: sum(1 for _ in tc.tours("8x8")),
    "uncrossed": lambda: tc.uncrossed("12x12"),
}


@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c_stops_it(name: str) -> None:
    # The timer's thread runs only if the GIL is free.
    threading.Timer(0.1, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        ENDLESS[name]()
    assert tc.count("5x6") == 8


def test_an_interrupted_count_has_let_go_of_its_checkpoint(tmp_path: Path) -> None:
    for _ in range(2):
        threading.Timer(0.3, _thread.interrupt_main).start()
        with pytest.raises(KeyboardInterrupt):
            tc.count((6, 10**5), mod=7, checkpoint=tmp_path)


def test_an_interrupted_table_carries_its_finished_terms() -> None:
    def press_ctrl_c(n: int, _: int) -> None:
        if n == 12:
            _thread.interrupt_main()

    with pytest.raises(KeyboardInterrupt) as stopped:
        tc.table(3, to=10**5, each=press_ctrl_c)
    terms = vars(stopped.value)["terms"]
    assert len(terms) >= 12 and terms == tc.table(3, to=len(terms))
    assert "`terms`" in stopped.value.__notes__[0]


def test_so_does_a_table_that_fails_in_any_form() -> None:
    def terms(error: type[Exception], table: Callable[[], object]) -> Any:
        with pytest.raises(error) as failed:
            table()
        return vars(failed.value)["terms"]

    def fail(n: int, _: int) -> float:
        return 1 / (n - 6)

    assert terms(ZeroDivisionError, lambda: tc.table([3, 4], to=12, each=fail))[3][6] == 0
    assert terms(ZeroDivisionError, lambda: tc.oeis("A070030", to=9, each=fail))[6] == 176
    slow = partial(tc.table, square=True, to=8, method="backtrack", timeout=2)
    assert terms(TimeoutError, slow)[5] == 0
    assert terms(TimeoutError, partial(slow, format="csv")).startswith("n,count\n1,0\n2,0\n")


def test_a_terminal_gets_a_bar_that_is_cleared(monkeypatch: pytest.MonkeyPatch) -> None:
    class Terminal(io.StringIO):
        def isatty(self) -> bool:
            return True

    for quiet in False, True:
        monkeypatch.setattr(sys, "stderr", terminal := Terminal())
        with pytest.raises(TimeoutError):
            tc.count("8x8", method="backtrack", timeout=1.5, quiet=quiet)
        lines = terminal.getvalue().split("\r")
        assert lines == [""] if quiet else "0:00:0" in lines[1] and lines[-2].isspace()


def test_threads_and_forks_count_side_by_side() -> None:
    boards, counts = ["5x6", "6x6", "3x10"] * 2, [8, 9862, 16] * 2
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(tc.count, boards)) == counts
    with multiprocessing.Pool(2) as processes:
        assert processes.map(tc.count, boards) == counts
