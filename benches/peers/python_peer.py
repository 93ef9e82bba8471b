"""Times a peer in Python: `python_peer.py PEER GAME ALGORITHM THREADS TARGET SECONDS`.

It prints a line of JSON for each check. The clock stands still during imports, checks and the
conversion of the game, and an alarm ends the process when it has run for SECONDS.
"""

import contextlib
import json
import resource
import signal
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import pyspiel

# A conversion may take this many seconds.
CONVERSION_LIMIT = 600


class Solver(NamedTuple):
    iterate: Callable[[], None]
    nash_conv: Callable[[], float]


class Clock:
    def __init__(self, limit: float) -> None:
        self.limit = limit
        self.seconds = 0.0

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        signal.setitimer(signal.ITIMER_REAL, max(self.limit - self.seconds, 1e-3))
        started = time.perf_counter()
        yield
        self.seconds += time.perf_counter() - started
        signal.setitimer(signal.ITIMER_REAL, 0)


def open_spiel(name: str, clock: Clock) -> Solver:
    with clock.running():
        game = pyspiel.load_game(name)
        solver = pyspiel.CFRPlusSolver(game)
    return Solver(
        solver.evaluate_and_update_policy,
        lambda: float(pyspiel.nash_conv(game, solver.average_policy())),
    )


def lite_efg(name: str, algorithm: str, threads: int, clock: Clock) -> Solver:
    import LiteEFG
    from LiteEFG.baselines import DCFR, PCFR, CFRplus

    LiteEFG.set_threads(threads)
    # LiteEFG converts a game once, into a file in the home folder. Only loading that file is timed.
    folder = Path.home() / "game_instances"
    if not any(folder.glob("*.openspiel")):
        with Clock(CONVERSION_LIMIT).running():
            LiteEFG.OpenSpielEnv(pyspiel.load_game(name))
    with clock.running():
        game = LiteEFG.FileEnv(str(next(folder.glob("*.openspiel"))), traverse_type="Enumerate")
        graph = {"cfr+": CFRplus, "dcfr": DCFR, "pcfr+": PCFR}[algorithm].graph()
        game.set_graph(graph)
    # DCFR keeps its own average. For the others, the better of last iterate and average counts.
    is_averaged = algorithm == "dcfr"
    strategy = graph.current_strategy("average-iterate") if is_averaged else graph.strategy
    readings, players = ["default"], pyspiel.load_game(name).num_players()

    def iterate() -> None:
        # The baselines' own `update_graph` does this for the first two players only.
        for player in range(players):
            game.update(graph.strategy, upd_player=player + 1)
        if not is_averaged:
            game.update_strategy(strategy)
            readings[1:] = ["linear-avg-iterate"]

    def nash_conv() -> float:
        return min(float(sum(game.exploitability(strategy, reading))) for reading in readings)

    return Solver(iterate, nash_conv)


def no_regret(name: str, algorithm: str, clock: Clock) -> Solver:
    import noregret

    kernel, file = noregret.FPKer(), Path.home() / "game.noregret"
    if not file.exists():
        with Clock(CONVERSION_LIMIT).running():
            converted = noregret.to_efg(kernel, noregret.OpenSpielGame(kernel, name))
        file.write_bytes(converted.dumps())
    game = noregret.TwoPlayerZeroSumExtensiveFormGame.loads(kernel, file.read_bytes())
    predicts = algorithm == "pcfr+"
    with clock.running():
        rule = noregret.DCFR if algorithm == "dcfr" else noregret.CFR_plus
        settings = {} if algorithm == "cfr+" else {"gamma": 2}
        learners = [rule(kernel, own, **settings) for own in game.sequence_form_polytopes]
        profile = [learner.output(predicts) for learner in learners]
    averages: list[object] = []

    def iterate() -> None:
        for player, learner in enumerate(learners):
            learner.observe(game.utility(player, profile[1 - player]))
            profile[player] = learner.output(predicts)
        averages[:] = [learner.average_strategy for learner in learners]

    def nash_conv() -> float:
        return min(float(game.nash_gap(*found)) for found in (profile, averages) if found)

    return Solver(iterate, nash_conv)


def main(peer: str, game: str, algorithm: str, threads: int, target: float, limit: float) -> None:
    clock = Clock(limit)
    if peer == "OpenSpiel":
        solver = open_spiel(game, clock)
    elif peer == "LiteEFG":
        solver = lite_efg(game, algorithm, threads, clock)
    else:
        solver = no_regret(game, algorithm, clock)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    # Any NashConv meets an infinite target, so that asks for uniform play's.
    done, due = 0, 0 if target == float("inf") else 10
    while True:
        with clock.running():
            for _ in range(due - done):
                solver.iterate()
        done, due = due, due + max(due // 10, 5)
        nash_conv = solver.nash_conv()
        check = {"iterations": done, "seconds": clock.seconds, "nash_conv": nash_conv, "peak": peak}
        print(json.dumps(check), flush=True)
        if nash_conv <= target:
            return


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], sys.argv[3], int(sys.argv[4]), *map(float, sys.argv[5:7]))
