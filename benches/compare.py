"""Times Parlour beside other solvers. docs/performance.md has the method."""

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
from runs import (
    ROOT,
    TARGET,
    Finished,
    build_parlour,
    duration,
    parlour,
    print_table,
    run,
    run_parlour,
    size,
)

NASH_CONV = 1e-4
PEERS = ROOT / "benches" / "peers"
PYTHON = TARGET / "peers" / "bin" / "python"
THREADS = [1, 2]


class Peer(NamedTuple):
    """Its algorithms, and those of them that can use a second thread."""

    name: str
    algorithms: tuple[str, ...]
    threaded: tuple[str, ...] = ()


CFR = Peer("cfr crate", ("dcfr", "cfr+", "external"), ("external",))
NO_REGRET = Peer("noregret", ("dcfr", "cfr+", "pcfr+"))
ALL_PEERS = [
    CFR,
    Peer("LiteEFG", ("dcfr", "cfr+", "pcfr+"), ("dcfr", "cfr+", "pcfr+")),
    NO_REGRET,
    Peer("OpenSpiel", ("cfr+",)),
]


class Game(NamedTuple):
    """One game, as each solver names it."""

    title: str
    parlour: str
    open_spiel: str | None
    cfr: str | None


def dice(first: int, second: int, faces: int = 6) -> Game:
    return Game(
        f"Dice {first},{second}",
        f"liars-dice --dice {first},{second} --faces {faces} --wild top",
        f"liars_dice(numdice={first},dice_sides={faces})" if first == second else None,
        f"dice:{first},{second},{faces}",
    )


GOOFSPIEL = "goofspiel(num_cards=5,imp_info=True,points_order=descending)"
PLOTTED, LARGE = dice(1, 1), dice(2, 1)
GAMES = [
    Game("Kuhn, 3 players", "kuhn --players 3", "kuhn_poker(players=3)", None),
    Game("Leduc", "leduc", "leduc_poker", "leduc:3"),
    Game("Leduc, 13 ranks", "leduc --ranks 13", None, "leduc:13"),
    Game(
        "Goofspiel 5",
        "goofspiel --cards 5",
        f"turn_based_simultaneous_game(game={GOOFSPIEL})",
        "goofspiel:5",
    ),
    PLOTTED,
    LARGE,
]


class Result(NamedTuple):
    """`seconds` is infinite if the solver did not get there."""

    text: str
    seconds: float = math.inf
    algorithm: str = ""
    curve: tuple[tuple[float, float], ...] = ()

    def rank(self) -> tuple[float, float]:
        return self.seconds, self.curve[-1][1] if self.curve else math.inf


def result(checks: list[dict[str, Any]], peak: int, algorithm: str, goal: float) -> Result:
    curve = tuple((c["seconds"], c["nash_conv"]) for c in checks if c["iterations"] > 0)
    if not curve:
        return Result(f"no iteration in time, {size(peak)}", math.inf, algorithm)
    seconds, nash_conv = curve[-1]
    text = f"{duration(seconds)}, {size(peak)}, {algorithm}"
    if nash_conv > goal:
        return Result(f"only {nash_conv:.1g} in {text}", math.inf, algorithm, curve)
    return Result(text, seconds, algorithm, curve)


def install(python: str) -> None:
    """noregret asks for CUDA and an older OpenSpiel, and needs neither here."""
    pip: list[str | Path] = [PYTHON, "-m", "pip", "install", "-q"]
    manifest = PEERS / "cfr" / "Cargo.toml"
    commands: list[list[str | Path]] = [
        ["cargo", "build", "--release", "--manifest-path", manifest, "--target-dir", TARGET],
        [python, "-m", "venv", PYTHON.parent.parent],
        [*pip, "-r", PEERS / "requirements.txt"],
        [*pip, "--no-deps", "noregret==0.0.0.dev17"],
    ]
    for command in commands:
        if subprocess.call(command, stdout=sys.stderr) != 0:
            sys.exit(f"{command[0]} failed; noregret needs --python to name Python 3.12 or later")


def run_peer(peer: Peer, game: Game, how: tuple[str, int], goal: float, limit: float) -> Finished:
    """`how` is the algorithm and the threads. Running out of time or memory is no failure."""
    home = Path(HOMES.name) / game.parlour
    home.mkdir(exist_ok=True)
    program: list[str | Path] = [PYTHON, PEERS / "python_peer.py", peer.name, str(game.open_spiel)]
    if peer == CFR:
        program = [TARGET / "release" / "cfr-peer", str(game.cfr)]
    arguments = [str(argument) for argument in (*how, goal, limit)]
    finished = run([*program, *arguments], os.environ | {"HOME": str(home)})
    if finished.code not in (0, -signal.SIGALRM, -signal.SIGKILL):
        sys.exit(f"{peer.name} failed on {game.title}")
    return finished


def confirm(peer: Peer, game: Game) -> None:
    """Stops unless the peer's game has Parlour's NashConv under uniform play."""
    expected = parlour(f"info {game.parlour}")["uniform"]["nash_conv"]
    checks = run_peer(peer, game, ("cfr+", 1), math.inf, 300).lines
    if not checks or abs(checks[0]["nash_conv"] - expected) > 1e-5:
        sys.exit(f"uniform play in {game.title} has NashConv {expected}; {peer.name} says {checks}")


@functools.cache
def time_peer(peer: Peer, game: Game, how: tuple[str, int], limit: float) -> Result:
    lines, peak, code = run_peer(peer, game, how, NASH_CONV, limit)
    if code == -signal.SIGKILL:
        return Result(f"out of memory at {size(peak)}")
    return result(lines, lines[0].get("peak", peak) if lines else peak, how[0], NASH_CONV)


def best_of_peer(peer: Peer, game: Game, threads: int, limit: float) -> Result:
    """Each algorithm gets a whole run. One that cannot use the threads runs on one."""
    ways = [(name, threads if name in peer.threaded else 1) for name in peer.algorithms]
    # The largest game takes longer than a run to set up, so one die each picks its algorithm.
    tried = PLOTTED if game == LARGE else game
    best = min(ways, key=lambda way: time_peer(peer, tried, way, limit).rank())
    return time_peer(peer, game, best, limit)


def peer_results(peer: Peer, game: Game, limit: float) -> list[Result]:
    """One for each number of threads."""
    if (game.cfr if peer == CFR else game.open_spiel) is None or (
        peer == NO_REGRET and game.cfr is None
    ):
        return [Result("lacks the game")] * len(THREADS)
    confirm(peer, dice(2, 1, faces=3) if game == LARGE else game)
    return [best_of_peer(peer, game, threads, limit) for threads in THREADS]


def time_parlour(game: Game, flags: str, limit: float, goal: float = NASH_CONV) -> Result:
    """The fastest of three runs, if they are short."""
    command = f"solve {game.parlour} {flags} --target {goal} --time {limit} --memory 16G"
    first = run_parlour(command)
    # On a slow machine, the largest flat tree is not compiled within the limit.
    if first.code != 0:
        return Result(f"no result in {duration(limit)}")
    runs: list[dict[str, Any]] = [first.lines[0] | {"peak": first.peak}]
    runs += [parlour(command) for _ in range(2 if runs[0]["seconds"] < 1 else 0)]
    best = min(runs, key=lambda found: float(found["seconds"]))
    return result([best], best["peak"], best["algorithm"], goal)


def ratio_rows(results: dict[tuple[Peer, Game], list[Result]]) -> Iterator[list[str]]:
    """Parlour is timed to the NashConv that the peer reached, on as many threads."""

    def cell(game: Game, threads: int, found: Result) -> str:
        if not found.curve:
            return ""
        seconds, nash_conv = found.curve[-1]
        own = time_parlour(game, f"--threads {threads}", 60, max(nash_conv, NASH_CONV))
        return f"{seconds / own.seconds:,.0f}"

    for peer in ALL_PEERS:
        cells = (zip(THREADS, results[peer, game], strict=True) for game in GAMES)
        ratios = (
            [cell(game, *one) for one in pair] for game, pair in zip(GAMES, cells, strict=True)
        )
        yield [peer.name, *(" and ".join(filter(None, pair)) for pair in ratios)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=15, help="the limit of a run")
    parser.add_argument("--python", default=sys.executable, help="Python 3.12 or later")
    parser.add_argument("--plot", type=Path, default=TARGET / "convergence.svg")
    arguments = parser.parse_args()
    build_parlour()
    install(arguments.python)
    results: dict[tuple[Peer, Game], list[Result]] = {}

    def rows() -> Iterator[list[str]]:
        for name, flags in [("Parlour", ""), ("Parlour, flat tree", "--tree flat")]:
            for threads in THREADS:
                how = f"{flags} --threads {threads}"
                cells = (time_parlour(game, how, arguments.seconds).text for game in GAMES)
                yield [name, str(threads), *cells]
        for peer in ALL_PEERS:
            for game in GAMES:
                results[peer, game] = peer_results(peer, game, arguments.seconds)
            first, second = ([results[peer, game][at].text for game in GAMES] for at in (0, 1))
            if first == second:
                yield [peer.name, "1 or 2", *first]
            else:
                yield from ([peer.name, "1", *first], [peer.name, "2", *second])

    titles = [game.title for game in GAMES]
    print_table([f"To NashConv {NASH_CONV:g}", "Threads", *titles], rows())
    print_table(["Parlour is so many times faster than", *titles], ratio_rows(results))

    curves: dict[str, list[tuple[float, float]]] = {}
    goals = [NASH_CONV * 10 ** (step / 2) for step in range(6, -1, -1)]
    for name, flags in [("Parlour", ""), ("Parlour, flat tree", "--tree flat")]:
        curves[name] = [time_parlour(PLOTTED, flags, 60, goal).curve[0] for goal in goals]
    curves |= {peer.name: list(results[peer, PLOTTED][-1].curve) for peer in ALL_PEERS}
    title = "NashConv against wall time: Liar's Dice, one die each, sixes wild"
    arguments.plot.write_text(plot.convergence(title, curves))


if __name__ == "__main__":
    # Peers keep converted games in the home folder, so each game gets a fresh one.
    with (HOMES := tempfile.TemporaryDirectory()):
        main()
