#!/usr/bin/env python3
"""Times each kind of question beside the plain count of the same board.

    cargo build --release
    pip install ./python
    python3 benches/questions.py

It prints the second table of docs/performance.md. A time on the command line includes
starting the program, and one in Python is that of the call alone. The quickest run counts.
"""

import argparse
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import tourcount
from compare import FOLDER, print_cells, program

# A small board, a wide one and a long one.
BOARDS = [(6, 6), (7, 8), (5, 60)]

# A command, what follows its board, and the function and keywords that ask the same in Python.
QUESTIONS: list[tuple[str, str, str, dict[str, Any]]] = [
    ("count", "", "count", {}),
    ("count", "--mod 1000000007", "count", {"mod": 1000000007}),
    ("count", "--double-check", "count", {"double_check": True}),
    ("count", "--distinct", "count", {"distinct": True}),
    ("count", "--with c3:d5", "count", {"with_": ("c3", "d5")}),
    ("count", "--start a1", "count", {"start": "a1"}),
    ("count", "--open", "count", {"open": True}),
    ("count", "--covers", "count", {"covers": True}),
    ("count", "--cycle-length all", "count", {"cycle_length": "all"}),
    ("count", "--path-length all", "count", {"path_length": "all"}),
    ("count", "--cycle-length 20", "count", {"cycle_length": 20}),
    ("count", "--path-length 10", "count", {"path_length": 10}),
    ("count", "--by steep", "count", {"by": "steep"}),
    ("count", "--by turns --least", "count", {"by": "turns", "least": True}),
    ("heat", "", "heat", {}),
    ("sample", "--seed 1", "sample", {"seed": 1}),
    ("find", "", "find", {}),
    ("list", "--limit 1000", "tours", {"limit": 1000}),
    ("info", "", "info", {}),
    ("estimate", "", "estimate", {}),
    ("estimate", "--tours", "approximate", {}),
]

# A short run is easily disturbed, so each is repeated until it has taken this long.
LEAST_SECONDS = 0.3


def quickest(work: Callable[[], object]) -> float:
    times: list[float] = []
    while sum(times) < LEAST_SECONDS:
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def on_command_line(binary: Path, words: list[str]) -> None:
    subprocess.run([binary, "--quiet", *words], stdout=subprocess.DEVNULL, check=True)


def in_python(function: str, board: str, keywords: dict[str, Any]) -> None:
    answer = getattr(tourcount, function)(board, **keywords)
    # The tours of a list are found only as they are taken.
    if function == "tours":
        list(answer)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    release = str(FOLDER.parent / "target" / "release" / "tourcount")
    parser.add_argument("--binary", type=program, default=release)
    binary = parser.parse_args().binary

    boards = [f"{rows}x{columns}" for rows, columns in BOARDS]
    headings = ["question"]
    for board in boards:
        headings += [f"{board}, ms", "in Python", "ratio"]
    print_cells(headings)
    print_cells(["---"] * len(headings))
    plain_seconds: dict[str, float] = {}
    for command, flags, function, keywords in QUESTIONS:
        cells = [f"`{command} {flags}`".replace(" `", "`")]
        for board in boards:
            words = [command, board, *flags.split()]
            seconds = quickest(partial(on_command_line, binary, words))
            python_seconds = quickest(partial(in_python, function, board, keywords))
            ratio = seconds / plain_seconds.setdefault(board, seconds)
            cells += [
                f"{1000 * seconds:.0f}",
                f"{1000 * python_seconds:.0f}",
                f"{ratio:.1f}",
            ]
        print_cells(cells)


if __name__ == "__main__":
    main()
