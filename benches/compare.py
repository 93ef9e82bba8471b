"""Times Parlour beside OpenSpiel, LiteEFG and the cfr crate. docs/performance.md has the method."""

import argparse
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
    """One game, as each solver names it. The cfr crate takes only two players."""

    title: str
    parlour: str
    open_spiel: str
    cfr: str | None


def dice(first: int, second: int, faces: int = 6) -> Game:
    return Game(
        f"Dice {first},{second}",
        f"liars-dice --dice {first},{second} --faces {faces} --wild top",
        f"liars_dice(numdice0={first},numdice1={second},dice_sides={faces})",
        f"{first},{second},{faces}",
    )


SMALL = [
    Game("Kuhn, 3 players", "kuhn --players 3", "kuhn_poker(players=3)", None),
    Game("Leduc", "leduc", "leduc_poker", "leduc"),
    dice(1, 1),
]
# The peers cannot evaluate uniform play in the large game in time, so they do in a small twin.
LARGE, LARGE_TWIN = dice(2, 1), dice(2, 1, faces=3)


class Result(NamedTuple):
    """`seconds` is infinite if the solver did not get there."""

    text: str
    seconds: float = math.inf
    algorithm: str = ""
    curve: tuple[tuple[float, float], ...] = ()


def result(checks: list[dict[str, Any]], peak: int, algorithm: str, limit: float) -> Result:
    curve = tuple((c["seconds"], c["nash_conv"]) for c in checks if c["iterations"] > 0)
    if not curve or curve[-1][1] > NASH_CONV:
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
    """Prints nothing but checks. Running out of time is no failure."""
    home = Path(HOMES.name) / game.open_spiel
    home.mkdir(exist_ok=True)
    program: list[str | Path] = [PYTHON, PEERS / "python_peer.py", peer, game.open_spiel]
    if peer == "cfr crate":
        program = [TARGET / "release" / "cfr-peer", str(game.cfr)]
    finished = run([*program, algorithm, str(goal), str(limit)], os.environ | {"HOME": str(home)})
    if finished.code not in (0, -signal.SIGALRM, -signal.SIGKILL):
        sys.exit(f"{peer} failed on {game.title}")
    return finished


def confirm(peer: str, game: Game, limit: float) -> None:
    """Stops unless the peer's game has Parlour's NashConv under uniform play."""
    expected = parlour(f"info {game.parlour}")["uniform"]["nash_conv"]
    checks = run_peer(peer, game, "cfr+", math.inf, limit).lines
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
    return min(results, key=lambda found: found.seconds)


def time_parlour(game: Game, flags: str, limit: float, goal: float = NASH_CONV) -> Result:
    """The fastest of three runs, if they are short."""
    command = f"solve {game.parlour} {flags} --target {goal} --time {limit} --memory 16G"
    runs = [parlour(command)]
    runs += [parlour(command) for _ in range(2 if runs[0]["seconds"] < 1 else 0)]
    best = min(runs, key=lambda found: float(found["seconds"]))
    return result([best], best["peak"], best["algorithm"], limit)


def parlour_rows(games: list[Game], limit: float) -> Iterator[list[str]]:
    def cell(game: Game, tree: str, threads: int) -> str:
        if tree == "public" and game == SMALL[0]:
            return "has no public form"
        return time_parlour(game, f"--tree {tree} --threads {threads}", limit).text

    for name, tree in [("tuned path", "public"), ("flat tree", "flat")]:
        for threads, label in [(2, "2 threads"), (1, "1 thread")]:
            yield [f"Parlour, {name}, {label}", *(cell(game, tree, threads) for game in games)]


def peer_results(peer: str, games: list[Game], limit: float) -> Iterator[Result]:
    is_installed, algorithms = install(peer), ALGORITHMS[peer]
    for game in games:
        if not is_installed:
            yield Result("could not be installed")
        elif peer == "cfr crate" and game.cfr is None:
            yield Result("two players only")
        else:
            confirm(peer, LARGE_TWIN if game == LARGE else game, limit)
            found = time_peer(peer, game, algorithms[:1] if game == LARGE else algorithms, limit)
            # The large game gets the winner of the game before it.
            algorithms = sorted(algorithms, key=lambda name: name != found.algorithm)
            yield found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limit", type=float, default=60, help="seconds for each run")
    parser.add_argument("--small", action="store_true", help="leave out the large game")
    parser.add_argument("--plot", type=Path, default=TARGET / "convergence.svg")
    arguments = parser.parse_args()
    games, limit = SMALL if arguments.small else [*SMALL, LARGE], arguments.limit
    build_parlour()

    plotted, curves = SMALL[-1], {}
    for name, flags in [("Parlour, tuned path", ""), ("Parlour, flat tree", "--tree flat")]:
        goals = [NASH_CONV * 10 ** (step / 2) for step in range(6, -1, -1)]
        curves[name] = [time_parlour(plotted, flags, limit, goal).curve[0] for goal in goals]

    def rows() -> Iterator[list[str]]:
        yield from parlour_rows(games, limit)
        for peer in ALGORITHMS:
            results = list(peer_results(peer, games, limit))
            curves[peer] = list(results[games.index(plotted)].curve)
            yield [peer, *(found.text for found in results)]

    print_table([f"To NashConv {NASH_CONV:g}", *(game.title for game in games)], rows())
    title = "NashConv against wall time: Liar's Dice, one die each, sixes wild"
    arguments.plot.write_text(plot.convergence(title, curves))


if __name__ == "__main__":
    # LiteEFG keeps converted games in the home folder, so each game gets a fresh one.
    with (HOMES := tempfile.TemporaryDirectory()):
        main()
