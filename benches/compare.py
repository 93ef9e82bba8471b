"""Times Parlour beside OpenSpiel, LiteEFG and the cfr crate. docs/performance.md has the method."""

import argparse
import functools
import math
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import plot
from runs import ROOT, TARGET, Finished, build_parlour, duration, parlour, print_table, run, size

NASH_CONV = 1e-4
PEERS = ROOT / "benches" / "peers"
PYTHON = TARGET / "peers" / "bin" / "python"
ALGORITHMS = {
    "cfr crate": ["dcfr", "cfr+"],
    "LiteEFG": ["dcfr", "cfr+", "pcfr+"],
    "OpenSpiel": ["cfr+"],
}


class Game(NamedTuple):
    """One game, as each solver names it, and the seconds for a run."""

    title: str
    parlour: str
    open_spiel: str | None
    cfr: str | None
    limit: float


def dice(first: int, second: int, faces: int = 6, limit: float = 50) -> Game:
    return Game(
        f"Dice {first},{second}",
        f"liars-dice --dice {first},{second} --faces {faces} --wild top",
        f"liars_dice(numdice={first},dice_sides={faces})" if first == second else None,
        f"{first},{second},{faces}",
        limit,
    )


SMALL = [
    Game("Kuhn, 3 players", "kuhn --players 3", "kuhn_poker(players=3)", None, 15),
    Game("Leduc", "leduc", "leduc_poker", "leduc", 15),
    dice(1, 1),
]
LARGE = dice(2, 1)
# A small game that picks each peer's algorithm for dice.
TWIN = dice(1, 1, faces=4, limit=3)


class Result(NamedTuple):
    """`seconds` is infinite if the solver did not get there."""

    text: str
    seconds: float = math.inf
    algorithm: str = ""
    curve: tuple[tuple[float, float], ...] = ()


def result(
    checks: list[dict[str, Any]], peak: int, algorithm: str, limit: float, goal: float = NASH_CONV
) -> Result:
    curve = tuple((c["seconds"], c["nash_conv"]) for c in checks if c["iterations"] > 0)
    if not curve or curve[-1][1] > goal:
        reached = f" (at {curve[-1][1]:.1g})" if curve else ""
        return Result(f"more than {limit:g} s{reached}, {size(peak)}", math.inf, algorithm, curve)
    seconds = curve[-1][0]
    return Result(f"{duration(seconds)}, {size(peak)}, {algorithm}", seconds, algorithm, curve)


def install(peer: str) -> bool:
    commands: list[list[str | Path]]
    if peer == "cfr crate":
        manifest = PEERS / "cfr" / "Cargo.toml"
        commands = [["cargo", "build", "--release", "--manifest-path", manifest]]
        commands[0] += ["--target-dir", TARGET]
    else:
        package = "open_spiel" if peer == "OpenSpiel" else peer
        commands = [
            [sys.executable, "-m", "venv", PYTHON.parent.parent],
            [PYTHON, "-m", "pip", "install", "-q", "-c", PEERS / "requirements.txt", package],
        ]
    return all(subprocess.call(command, stdout=sys.stderr) == 0 for command in commands)


def run_peer(peer: str, game: Game, algorithm: str, goal: float, limit: float) -> Finished:
    """Running out of time or memory is no failure."""
    home = Path(HOMES.name) / game.parlour
    home.mkdir(exist_ok=True)
    program: list[str | Path] = [PYTHON, PEERS / "python_peer.py", peer, str(game.open_spiel)]
    if peer == "cfr crate":
        program = [TARGET / "release" / "cfr-peer", str(game.cfr)]
    finished = run([*program, algorithm, str(goal), str(limit)], os.environ | {"HOME": str(home)})
    if finished.code not in (0, -signal.SIGALRM, -signal.SIGKILL):
        sys.exit(f"{peer} failed on {game.title}")
    return finished


def confirm(peer: str, game: Game) -> None:
    """Stops unless the peer's game has Parlour's NashConv under uniform play."""
    expected = parlour(f"info {game.parlour}")["uniform"]["nash_conv"]
    checks = run_peer(peer, game, "cfr+", math.inf, 300).lines
    if not checks or abs(checks[0]["nash_conv"] - expected) > 1e-6:
        sys.exit(f"uniform play in {game.title} has NashConv {expected}, but {peer} says {checks}")


def time_peer(peer: str, game: Game, algorithms: list[str], limit: float) -> Result:
    """The fastest of `algorithms`, and of three runs if they are short."""
    results: list[Result] = []
    for algorithm in algorithms:
        for _ in range(3):
            patience = min([limit] + [1.2 * earlier.seconds for earlier in results])
            lines, peak, code = run_peer(peer, game, algorithm, NASH_CONV, patience)
            if code == -signal.SIGKILL:
                return Result(f"out of memory at {size(peak)}")
            peak = lines[0].get("peak", peak) if lines else peak
            results.append(result(lines, peak, algorithm, limit))
            if results[-1].seconds > 1:
                break
    return min(
        results, key=lambda found: (found.seconds, found.curve[-1][1] if found.curve else math.inf)
    )


def time_parlour(game: Game, flags: str, limit: float, goal: float = NASH_CONV) -> Result:
    """The fastest of three runs, if they are short."""
    command = f"solve {game.parlour} {flags} --target {goal} --time {limit} --memory 16G"
    runs = [parlour(command)]
    runs += [parlour(command) for _ in range(2 if runs[0]["seconds"] < 1 else 0)]
    best = min(runs, key=lambda found: float(found["seconds"]))
    return result([best], best["peak"], best["algorithm"], limit, goal)


def parlour_rows(games: list[Game], patience: float) -> Iterator[list[str]]:
    def cell(game: Game, tree: str, threads: int) -> str:
        if tree == "public" and game == SMALL[0]:
            return "has no public form"
        return time_parlour(game, f"--tree {tree} --threads {threads}", patience * game.limit).text

    for name, tree in [("tuned path", "public"), ("flat tree", "flat")]:
        for threads, label in [(2, "2 threads"), (1, "1 thread")]:
            yield [f"Parlour, {name}, {label}", *(cell(game, tree, threads) for game in games)]


def peer_results(peer: str, games: list[Game], patience: float) -> Iterator[Result]:
    is_installed = install(peer)
    for game in games:
        if not is_installed:
            yield Result("could not be installed")
        elif peer == "cfr crate" and game.cfr is None:
            yield Result("two players only")
        elif peer != "cfr crate" and game.open_spiel is None:
            yield Result("equal dice only")
        else:
            confirm(peer, dice(2, 1, faces=3) if game == LARGE else game)
            algorithms = ALGORITHMS[peer]
            if game in (SMALL[-1], LARGE) and len(algorithms) > 1:
                algorithms = [twin_winner(peer)]
            yield time_peer(peer, game, algorithms, patience * game.limit)


@functools.cache
def twin_winner(peer: str) -> str:
    return time_peer(peer, TWIN, ALGORITHMS[peer], TWIN.limit).algorithm


def print_catching_up(peer: str, found: Result) -> None:
    """Where a peer gets only part of the way in the large game, times Parlour to the same point."""
    if found.curve and found.seconds == math.inf:
        seconds, nash_conv = found.curve[-1]
        own = time_parlour(LARGE, "", LARGE.limit, nash_conv).text
        print(
            f"{LARGE.title} to NashConv {nash_conv:.2g}: {peer} {duration(seconds)}; Parlour {own}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patience", type=float, default=1, help="multiplies the time limits")
    parser.add_argument("--small", action="store_true", help="leave out the large game")
    parser.add_argument("--plot", type=Path, default=TARGET / "convergence.svg")
    arguments = parser.parse_args()
    games, patience = SMALL if arguments.small else [*SMALL, LARGE], arguments.patience
    build_parlour()

    plotted, curves = SMALL[-1], {}
    for name, flags in [("Parlour, tuned path", ""), ("Parlour, flat tree", "--tree flat")]:
        goals = [NASH_CONV * 10 ** (step / 2) for step in range(6, -1, -1)]
        curves[name] = [
            time_parlour(plotted, flags, plotted.limit, goal).curve[0] for goal in goals
        ]

    by_peer: dict[str, list[Result]] = {}

    def rows() -> Iterator[list[str]]:
        yield from parlour_rows(games, patience)
        for peer in ALGORITHMS:
            results = by_peer[peer] = list(peer_results(peer, games, patience))
            curves[peer] = list(results[games.index(plotted)].curve)
            yield [peer, *(found.text for found in results)]

    print_table([f"To NashConv {NASH_CONV:g}", *(game.title for game in games)], rows())
    for peer, results in by_peer.items() if LARGE in games else []:
        print_catching_up(peer, results[-1])
    title = "NashConv against wall time: Liar's Dice, one die each, sixes wild"
    arguments.plot.write_text(plot.convergence(title, curves))


if __name__ == "__main__":
    # LiteEFG keeps converted games in the home folder, so each game gets a fresh one.
    with (HOMES := tempfile.TemporaryDirectory()):
        main()
