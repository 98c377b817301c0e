#!/usr/bin/env python3
"""Times tourcount, and prints the table of docs/performance.md.

    cargo build --release
    python3 benches/compare.py                     # every case
    python3 benches/compare.py heat 'table 7'      # the cases whose commands hold these words
    python3 benches/compare.py --baseline PATH     # beside another build of tourcount
    python3 benches/compare.py --graphillion       # beside Graphillion, on three boards

Every run is a process of its own, and the quickest run of a case counts. Its wall time
includes starting up. Its memory is the largest resident set that the kernel saw, which
is never below this script's own, some 20 MB. The exit status is 1 if a run fails, or
if two runs of a case print different results. The script needs Unix.
"""

import argparse
import hashlib
import os
import random
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).resolve().parent

# What each case measures, and its command. The commands run in a temporary folder.
CASES = [
    ("one board, by halves", "count 8x8"),
    ("the same for open tours", "count 8x8 --open"),
    ("the halves in little memory", "count 8x8 --memory 100M"),
    ("the halves with a disk", "count 8x8 --memory 80M --spill ."),
    ("one board, by the dense method", "count 8x8 --method dense"),
    ("classes under symmetry", "count 8x8 --distinct"),
    ("a long board, from its middle", "count 8x32"),
    ("all the cycles of a board", "count 8x8 --cycle-length all"),
    ("all its paths", "count 7x7 --path-length all"),
    ("an exact table", "table 7 --to 20"),
    ("the same on one core", "table 7 --to 20 --threads 1"),
    ("a table of open tours", "table 6 --to 40 --open"),
    ("a wide table", "table 8 --to 10"),
    ("a long table", "table 6 --to 1000 --mod 1000000007"),
    ("a long and wide table", "table 7 --to 200 --mod 1000000007"),
    ("a grid", "count 16x16 --piece wazir"),
    ("a grid, by the sparse method", "count 16x16 --piece wazir --method sparse"),
    ("a knight, by the sparse method", "count 6x20 --method sparse"),
    ("a transfer matrix", "table 5 --to 1000 --method matrix"),
    ("a term of a recurrence", "count 3x1000000"),
    ("bitmask", "count 4x6 --piece king --method bitmask"),
    ("backtracking", "count 6x7 --method backtrack"),
    ("an approximate count", "estimate 10x10 --tours --memory 100M"),
    ("a distribution", "count 8x8 --by steep"),
    ("the same by the sparse method", "count 6x8 --by steep --method sparse"),
    ("a distribution of turns", "table 5 --to 20 --by turns"),
    ("the fewest turns", "count 10x10 --by turns --least"),
    ("a long table of them", "table 5 --to 40 --by turns --least"),
    ("short paths", "count 8x8 --path-length 12 --directed"),
    ("all the cycles of a grid", "count 15x15 --piece wazir --cycle-length all"),
    ("a heat map of a wide board", "heat 8x8"),
    ("a heat map of a long board", "heat 6x60"),
    ("a sample on a wide board", "sample 8x8 --seed 1"),
    ("a sample on a long board", "sample 5x1000 --seed 1"),
    ("a list of a million tours", "list 6x7"),
    ("one large tour", "find 3000x3000"),
    ("an uncrossed path", "uncrossed 7x7"),
    ("a recurrence", "recurrence 5 --mod 1000000007"),
    ("a law of growth", "growth 7"),
    ("a graph of a million edges", "info --graph ring.txt"),
    ("50,000 graphs of 9 vertices", "count --graph small.g6"),
]

# A short run is easily disturbed, so a case is repeated until it has run this long.
LEAST_SECONDS = 2.0

RING_VERTICES = 1_000_000
SMALL_GRAPHS = 50_000

# A piece, the rows and the columns.
GRAPHILLION_BOARDS = [("knight", 5, 20), ("wazir", 14, 14), ("king", 8, 8)]


class RunError(Exception):
    """A run that failed."""


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int
    output_hash: str


@dataclass(frozen=True)
class Row:
    """A line of the table: our command, and perhaps one to compare it with."""

    label: str
    arguments: str
    other: list[str] | None


def write_graphs(folder: Path) -> None:
    with (folder / "ring.txt").open("w") as ring:
        for vertex in range(RING_VERTICES):
            ring.write(f"v{vertex} v{(vertex + 1) % RING_VERTICES}\n")
    # In graph6, H stands for 9 vertices, and each of 6 more letters for 6 of their 36 pairs.
    chance = random.Random(1)
    with (folder / "small.g6").open("w") as small:
        for _ in range(SMALL_GRAPHS):
            letters = (chr(ord("?") + chance.getrandbits(6)) for _ in range(6))
            small.write("H" + "".join(letters) + "\n")


def measure(command: list[str], folder: Path) -> Run:
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile("w+") as errors:
        began = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            errors.seek(0)
            last_words = errors.read().strip().rpartition("\n")[2]
            raise RunError(
                f"{command[0]} ended with {process.returncode}: {last_words}"
            )
        output.seek(0)
        digest = hashlib.sha256()
        for line in output:
            # This line of a b-file names the version that wrote it.
            if not line.startswith(b"# Counted by"):
                digest.update(line)
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return Run(seconds, usage.ru_maxrss * bytes_per_unit, digest.hexdigest())


def cost(run: Run) -> list[str]:
    if run.peak_bytes < 1e9:
        memory = f"{run.peak_bytes / 1e6:.0f} MB"
    else:
        memory = f"{run.peak_bytes / 1e9:.1f} GB"
    return [f"{run.seconds:.2f} s", memory]


def print_cells(cells: list[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_row(row: Row, binary: Path, repeat: int, folder: Path) -> None:
    """The two commands take turns, so that a machine that drifts favours neither."""
    our_runs: list[Run] = []
    other_runs: list[Run] = []

    def longest_total() -> float:
        return max(sum(run.seconds for run in runs) for runs in (our_runs, other_runs))

    while len(our_runs) < repeat or longest_total() < LEAST_SECONDS:
        our_runs.append(measure([str(binary), *row.arguments.split()], folder))
        if row.other:
            other_runs.append(measure(row.other, folder))
    ours = min(our_runs, key=lambda run: run.seconds)
    cells = [row.label, f"`{row.arguments}`", *cost(ours)]
    if other_runs:
        other = min(other_runs, key=lambda run: run.seconds)
        cells += [*cost(other), f"{ours.seconds / other.seconds:.3g}"]
    print_cells(cells)
    if len({run.output_hash for run in our_runs + other_runs}) > 1:
        raise RunError("the runs print different results")


def graphillion_rows() -> list[Row]:
    rows = []
    for piece, height, width in GRAPHILLION_BOARDS:
        arguments = f"count {height}x{width} --piece {piece} --method sparse"
        script = [sys.executable, str(FOLDER / "with_graphillion.py")]
        rows.append(Row(piece, arguments, [*script, piece, str(height), str(width)]))
    return rows


def case_rows(baseline: Path | None) -> list[Row]:
    rows = []
    for label, arguments in CASES:
        other = [str(baseline), *arguments.split()] if baseline else None
        rows.append(Row(label, arguments, other))
    return rows


def program(name: str) -> Path:
    path = Path(name).resolve()
    if not (path.is_file() and os.access(path, os.X_OK)):
        raise argparse.ArgumentTypeError(
            f"no program {path}; try cargo build --release"
        )
    return path


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    release = str(FOLDER.parent / "target" / "release" / "tourcount")
    parser.add_argument("words", nargs="*", help="default: every case")
    parser.add_argument("--binary", type=program, default=release, help="ours")
    parser.add_argument("--repeat", type=int, default=3, help="the fewest runs")
    others = parser.add_mutually_exclusive_group()
    others.add_argument("--baseline", type=program, help="another build of tourcount")
    others.add_argument("--graphillion", action="store_true", help="pip install it")
    return parser


def main() -> int:
    parser = make_parser()
    args = parser.parse_args()
    if args.repeat < 1:
        parser.error("--repeat must be at least 1")
    rows = graphillion_rows() if args.graphillion else case_rows(args.baseline)
    if args.words:
        rows = [row for row in rows if any(it in row.arguments for it in args.words)]
    if not rows:
        parser.error("no case has those words in its command")

    headings = ["what", "command", "time", "memory"]
    if rows[0].other:
        headings += ["their time", "their memory", "our time over theirs"]
    print_cells(headings)
    print_cells(["---"] * len(headings))
    status = 0
    with tempfile.TemporaryDirectory() as name:
        write_graphs(Path(name))
        for row in rows:
            try:
                print_row(row, args.binary, args.repeat, Path(name))
            except RunError as why:
                print(f"{row.arguments}: {why}", file=sys.stderr)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
