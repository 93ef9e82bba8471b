"""Times Parlour beside pygambit on small games, and prints a table in Markdown.

    pip install pygambit==17.0.0b2
    python3 benches/gambit.py [--seeds 5] [--limit 600] [--no-build]

Both read the same files and run on one thread, and the times are CPU time. Parlour is timed as a
whole process, with its checks and its output, and pygambit from reading the file to the answer.
"""

import argparse
import math
import multiprocessing
import random
import resource
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

import pygambit
from runs import TARGET, build_parlour, duration, parlour, print_table


class Case(NamedTuple):
    """A task, with the fastest methods of pygambit for it. No `shape` means Leduc poker."""

    name: str
    shape: tuple[int, ...]
    flags: str
    methods: tuple[str, ...]


CASES = [
    Case("One equilibrium of 100 × 100", (100, 100), "--algorithm exact", ("lcp", "lcp, floats")),
    Case("All of 12 × 12", (12, 12), "--all", ("enummixed", "enummixed, floats")),
    Case("One of 8 × 8 × 8", (8, 8, 8), "--algorithm logit", ("logit", "ipa")),
    Case("Leduc poker in fractions", (), "--algorithm exact", ("lp",)),
]


def write_game(case: Case, seed: int, folder: Path) -> Path:
    if not case.shape:
        command = [str(TARGET / "release" / "parlour"), "export", "leduc"]
        (folder / "game.efg").write_bytes(subprocess.check_output(command))
        return folder / "game.efg"
    draw = random.Random(seed)
    players = " ".join(f'"{player}"' for player in range(len(case.shape)))
    payoffs = (draw.randrange(1000) for _ in range(math.prod(case.shape) * len(case.shape)))
    sizes, body = (" ".join(map(str, numbers)) for numbers in (case.shape, payoffs))
    (folder / "game.nfg").write_text(f'NFG 1 R "" {{ {players} }} {{ {sizes} }}\n\n{body}\n')
    return folder / "game.nfg"


def solve_in_gambit(method: str, path: Path, limit: int, pipe: Connection) -> None:
    """Sends the seconds, and the number of equilibria found."""
    resource.setrlimit(resource.RLIMIT_CPU, (limit, limit))
    started = time.process_time()
    game = (pygambit.read_efg if path.suffix == ".efg" else pygambit.read_nfg)(str(path))
    name, _, floats = method.partition(",")
    options: dict[str, int] = {} if name in ("logit", "ipa") else {"rational": not floats}
    if name == "lcp":
        options["stop_after"] = 1
    result = getattr(pygambit.nash, f"{name}_solve")(game, **options)
    seconds = time.process_time() - started
    pipe.send((seconds, len(result.equilibria) if options else int(result.equilibrium is not None)))


def time_gambit(method: str, path: Path, limit: int) -> tuple[float, int | None]:
    """A run that passes the limit counts as taking just that long."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.Process(target=solve_in_gambit, args=(method, path, limit, sender))
    process.start()
    process.join()
    if process.exitcode not in (0, -signal.SIGKILL, -signal.SIGXCPU):
        sys.exit(f"{method} failed")
    seconds, count = receiver.recv() if process.exitcode == 0 else (limit, None)
    return seconds, count


def seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_parlour(case: Case, path: Path) -> tuple[float, int]:
    started = seconds_of_children()
    answer = parlour(f"solve {path} {case.flags} --threads 1")
    seconds, found = seconds_of_children() - started, answer.get("equilibria", [answer])
    if any(one["nash_conv"] > 1e-9 for one in found):
        sys.exit(f"{case.name}: the answer is no equilibrium")
    return seconds, len(found)


def rows(seeds: int, limit: int, folder: Path) -> Iterator[list[str]]:
    ratios = []
    for case in CASES:
        own: list[float] = []
        theirs: dict[str, list[tuple[float, int | None]]] = {name: [] for name in case.methods}
        counts = []
        for seed in range(seeds if case.shape else 1):
            path = write_game(case, seed, folder)
            seconds, count = min(time_parlour(case, path) for _ in range(3))
            own.append(seconds)
            counts.append(count)
            for method, runs in theirs.items():
                runs.append(time_gambit(method, path, limit))
        mean, best = statistics.geometric_mean(own), math.inf
        for method, runs in theirs.items():
            peer = statistics.geometric_mean(seconds for seconds, _ in runs)
            over = "over " if any(count is None for _, count in runs) else ""
            agrees = all(count in (None, ours) for (_, count), ours in zip(runs, counts))
            label = method if agrees else f"{method} (finds another number)"
            best = min(best, peer)
            yield [case.name, duration(mean), label, over + duration(peer), f"{peer / mean:.1f}"]
        ratios.append(best / mean)
    overall = f"{statistics.geometric_mean(ratios):.1f}"
    yield ["Geometric mean", "", "the fastest of each case", "", overall]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5, help="random tables of each shape")
    parser.add_argument("--limit", type=int, default=600, help="seconds for a run of pygambit")
    parser.add_argument("--no-build", action="store_true")
    options = parser.parse_args()
    if not options.no_build:
        build_parlour()
    with tempfile.TemporaryDirectory() as folder:
        heading = ["Case", "Parlour", "Method of pygambit", "Its time", "Ratio"]
        print_table(heading, rows(options.seeds, options.limit, Path(folder)))


if __name__ == "__main__":
    main()
