#!/usr/bin/env python3
"""Sets tourcount's forecasts against what its counts really take.

    cargo build --release
    python3 benches/forecasts.py                      # the questions of forecasts.txt
    python3 benches/forecasts.py wazir covers         # those that hold these words
    python3 benches/forecasts.py --questions FILE     # other questions
    python3 benches/forecasts.py --keep FILE          # count only what FILE lacks

Each question is estimated, and then counted by the method that `auto` picks. Every other
method tries it too, and is cut off once it cannot be twice as quick. A time includes
starting up and choosing. The memory is the peak that the count reports, which is what
--memory limits. The exit status is 1 if a run fails, or if two methods disagree. The
script needs Unix.
"""

import argparse
import hashlib
import json
import math
import os
import random
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from compare import FOLDER, RunError, print_cells, program

METHODS = ["halves", "dense", "sparse", "bitmask", "backtrack", "matrix", "recurrence"]

# The factors by which a forecast, or the choice of method, may be out.
MEMORY_FACTOR = 1.5
TIME_FACTOR = 3.0
CHOICE_FACTOR = 2.0

# Less memory than this is lost in the program's own, and counts as this much.
LEAST_BYTES = 4e6
LONGEST_SECONDS = 60.0
# The exit statuses of a method that declines, and of one that meets a limit.
REFUSALS = (2, 3)


@dataclass(frozen=True)
class Cost:
    method: str
    seconds: float
    peak_bytes: int


@dataclass(frozen=True)
class Run:
    """A count. If it gave no answer, its time is only a lower bound."""

    cost: Cost
    answer_hash: str | None


@dataclass(frozen=True)
class Verdict:
    """The forecasts over the truth, and the time of `auto` over the best method's."""

    memory: float
    time: float
    choice: float
    is_small: bool


def regular_graph(degree: int, size: int, chance: random.Random) -> Iterator[str]:
    """A ring and some random perfect matchings, less the edges that they repeat."""
    edges = {frozenset((v, (v + 1) % size)) for v in range(size)}
    for _ in range(degree - 2):
        order = chance.sample(range(size), size)
        edges.update(map(frozenset, zip(order[::2], order[1::2], strict=False)))
    return (f"v{u} v{v}" for u, v in sorted(map(sorted, edges)))


def nearest_graph(degree: int, size: int, chance: random.Random) -> Iterator[str]:
    """Random points in a square, each joined to its nearest."""
    points = [(chance.random(), chance.random()) for _ in range(size)]
    edges: set[tuple[int, int]] = set()
    for u, point in enumerate(points):
        by_distance = sorted((math.dist(point, to), v) for v, to in enumerate(points))
        edges.update((min(u, v), max(u, v)) for _, v in by_distance[1 : degree + 1])
    return (f"v{u} v{v}" for u, v in sorted(edges))


def holed_board(rows: int, cols: int, chance: random.Random) -> Iterator[str]:
    """A rectangle less some dominoes, which keep the colours in balance."""
    marks = [["."] * cols for _ in range(rows)]
    for _ in range(rows * cols // 24):
        row = chance.randrange(1, rows - 1)
        col = 2 * chance.randrange(1, cols // 2 - 1)
        marks[row][col : col + 2] = "##"
    return (" ".join(row) for row in marks)


# A question may name a file such as regular-3-80.txt, which is made from its name.
MAKERS: dict[str, Callable[[int, int, random.Random], Iterator[str]]] = {
    "regular": regular_graph,
    "nearest": nearest_graph,
    "holed": holed_board,
}


def write_inputs(question: str, folder: Path) -> None:
    for name in re.finditer(r"(\w+)-(\d+)-(\d+)\.txt", question):
        lines = MAKERS[name[1]](int(name[2]), int(name[3]), random.Random(name[0]))
        (folder / name[0]).write_text("\n".join(lines) + "\n")


@dataclass
class Bench:
    binary: Path
    folder: Path
    by_cpu_time: bool
    runs: dict[str, Run]

    def command(self, question: str) -> list[str]:
        threads = ["--threads", "1"] if self.by_cpu_time else []
        options = ["--memory", "4G", "--format", "json", "--quiet", *threads]
        return [str(self.binary), *question.split(), *options]

    def forecast(self, question: str) -> Cost:
        command = self.command("estimate " + question.partition(" ")[2])
        done = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, check=False
        )
        if done.returncode != 0:
            raise RunError(done.stderr.strip())
        cost = json.loads(done.stdout)
        return Cost(cost["method"], cost["seconds"], cost["memory_bytes"])

    def measure(self, question: str, limit: float) -> Run:
        timer = signal.ITIMER_PROF if self.by_cpu_time else signal.ITIMER_REAL
        with tempfile.TemporaryFile() as output:
            began = time.perf_counter()
            process = subprocess.Popen(
                self.command(question),
                cwd=self.folder,
                stdout=output,
                stderr=subprocess.DEVNULL,
                # The timer outlives exec, and its signal ends the process. The script
                # has no threads, so the call is safe.
                preexec_fn=lambda: signal.setitimer(timer, limit),  # noqa: PLW1509
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - began
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            lines = output.readlines()
        if process.returncode in (-signal.SIGPROF, -signal.SIGALRM):
            return Run(Cost("", limit, 0), None)
        if process.returncode in REFUSALS:
            return Run(Cost("", math.inf, 0), None)
        if process.returncode != 0:
            raise RunError(f"{question} ended with {process.returncode}")
        if self.by_cpu_time:
            seconds = usage.ru_utime + usage.ru_stime
        results = [json.loads(line) for line in lines]
        answers = [[it.get("count"), it.get("distribution")] for it in results]
        cost = Cost(results[-1]["method"], seconds, results[-1]["memory_bytes"])
        return Run(cost, hashlib.sha256(json.dumps(answers).encode()).hexdigest())

    def run(self, name: str, question: str, limit: float) -> Run:
        """The run that is kept under this name, unless it was cut off too soon."""
        kept = self.runs.get(name)
        if kept is None or (kept.answer_hash is None and kept.cost.seconds < limit):
            self.runs[name] = self.measure(question, limit)
        return self.runs[name]

    def judge(self, question: str) -> Verdict:
        write_inputs(question, self.folder)
        forecast = self.forecast(question)
        auto = self.run(f"{question} # {forecast.method}", question, LONGEST_SECONDS)
        if auto.answer_hash is None:
            raise RunError(f"no answer within {LONGEST_SECONDS:.0f} s")
        cost = auto.cost
        best = cost
        for method in set(METHODS) - {forecast.method}:
            named = f"{question} --method {method}"
            rival = self.run(named, named, cost.seconds / CHOICE_FACTOR)
            if rival.answer_hash not in (None, auto.answer_hash):
                raise RunError(f"{method} and {cost.method} disagree")
            if rival.answer_hash and rival.cost.seconds < best.seconds:
                best = rival.cost
        verdict = Verdict(
            max(forecast.peak_bytes, LEAST_BYTES) / max(cost.peak_bytes, LEAST_BYTES),
            forecast.seconds / cost.seconds,
            cost.seconds / best.seconds,
            max(forecast.peak_bytes, cost.peak_bytes) <= LEAST_BYTES,
        )
        print_cells(
            [
                f"`{question}`",
                forecast.method,
                f"{cost.peak_bytes / 1e6:.0f} MB",
                marked(verdict.memory, MEMORY_FACTOR),
                f"{cost.seconds:.2f} s",
                marked(verdict.time, TIME_FACTOR),
                "" if best is cost else f"{best.method} {best.seconds:.2f} s",
            ]
        )
        return verdict


def is_within(ratio: float, factor: float) -> bool:
    return 1 / factor <= ratio <= factor


def marked(ratio: float, factor: float) -> str:
    return f"{ratio:.2f}" if is_within(ratio, factor) else f"**{ratio:.2f}**"


def print_summary(verdicts: list[Verdict], questions: int) -> None:
    """A question that failed is within no factor."""
    memory = sum(is_within(it.memory, MEMORY_FACTOR) for it in verdicts)
    small = sum(it.is_small for it in verdicts)
    seconds = sum(is_within(it.time, TIME_FACTOR) for it in verdicts)
    choice = sum(is_within(it.choice, CHOICE_FACTOR) for it in verdicts)
    print(f"\nOf {questions} questions:")
    print(f"memory within {MEMORY_FACTOR}: {memory}", end=" ")
    print(f"({small} of them under {LEAST_BYTES / 1e6:.0f} MB)")
    print(f"time within {TIME_FACTOR:.0f}: {seconds}")
    print(f"auto within {CHOICE_FACTOR:.0f} of the best method: {choice}")


def read_runs(path: Path | None) -> dict[str, Run]:
    kept = json.loads(path.read_text()) if path and path.exists() else {}
    return {
        name: Run(Cost(**run["cost"]), run["answer_hash"]) for name, run in kept.items()
    }


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    release = str(FOLDER.parent / "target" / "release" / "tourcount")
    parser.add_argument("words", nargs="*", help="default: every question")
    parser.add_argument("--binary", type=program, default=release)
    parser.add_argument("--questions", type=Path, default=FOLDER / "forecasts.txt")
    parser.add_argument("--keep", type=Path, help="a file for the measurements")
    parser.add_argument(
        "--cpu-time", action="store_true", help="on one thread, for a busy machine"
    )
    return parser


def main() -> int:
    parser = make_parser()
    args = parser.parse_args()
    lines = args.questions.read_text().splitlines()
    questions = [line for line in lines if line and not line.startswith("#")]
    if args.words:
        questions = [it for it in questions if any(word in it for word in args.words)]
    if not questions:
        parser.error("no question has those words")

    ratio = "forecast over that"
    headings = ["question", "method", "memory", ratio, "time", ratio, "quicker"]
    print_cells(headings)
    print_cells(["---"] * len(headings))
    verdicts = []
    with tempfile.TemporaryDirectory() as name:
        bench = Bench(args.binary, Path(name), args.cpu_time, read_runs(args.keep))
        for question in questions:
            try:
                verdicts.append(bench.judge(question))
            except RunError as why:
                print(f"{question}: {why}", file=sys.stderr)
            if args.keep:
                runs = {name: asdict(run) for name, run in bench.runs.items()}
                args.keep.write_text(json.dumps(runs))
    print_summary(verdicts, len(questions))
    return 0 if len(verdicts) == len(questions) else 1


if __name__ == "__main__":
    sys.exit(main())
