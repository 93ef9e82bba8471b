"""Solving: once, or for several seeds or rules."""

import warnings
from collections.abc import Iterable
from concurrent.futures import Executor
from typing import Unpack

from ._calls import call
from ._cluster import Cluster
from ._game import GameLike, game_to_solve
from ._native import Watch
from ._solution import Solution, origin
from ._strategy import Profile
from ._types import Options, Path, Progress
from ._update_rules import prepared


def solve(
    game: GameLike,
    *,
    resume: Solution | Path | None = None,
    warm_start: Profile | Path | None = None,
    save: Path | None = None,
    force: bool = False,
    executor: Executor | None = None,
    progress: Progress = None,
    **options: Unpack[Options],
) -> Solution:
    """Finds an equilibrium, and proves how close it is.

    It stops at the first of `target`, `time` and `iterations`; with none of them, at a NashConv of
    0.001 or after 60 seconds. `save` also stores the run now and then on the way, and replaces a
    file of another kind only with `force`. `executor` gets the rounds of a large match.
    Ctrl-C raises `Interrupted`, which holds the solution so far.
    `resume` goes on with a run; `warm_start` begins a new one from a strategy, with any algorithm.
    `rule` is an update rule of your own, and `locks` fixes the play after some histories.
    """
    ready, options = game_to_solve(game, options)
    given, cluster = prepared(options), None if executor is None else Cluster(executor)
    with origin(resume, warm_start) as (earlier, first):

        def work(watch: Watch) -> Solution:
            found = ready._native.solve(
                given, earlier, first, None if save is None else (save, force), cluster, watch
            )
            if save is not None:
                ready._native.save(found, save, force)
            return Solution(ready, found)

        solution = call(work, progress) if cluster is None else cluster.call(work, progress)
    if cluster is not None and not cluster.was_used:
        reason = "only a large match of Liar's Dice is split into jobs; see also sweep"
        warnings.warn(f"the executor was not used: {reason}", RuntimeWarning, stacklevel=2)
    return solution


def sweep(
    game: GameLike,
    runs: Iterable[Options],
    *,
    executor: Executor | None = None,
    progress: Progress = None,
    **options: Unpack[Options],
) -> list[Solution]:
    """A solution for each of `runs`, whose options go before the common ones.

    The runs are independent jobs of one thread each, on this machine's cores or on `executor`.
    What comes back from an executor is evaluated here.
    """
    ready, _ = game_to_solve(game, options)
    cluster = None if executor is None else Cluster(executor)
    each = [prepared({**options, **run}) for run in runs]

    def work(watch: Watch) -> list[Solution]:
        return [Solution(ready, found) for found in ready._native.sweep(each, cluster, watch)]

    return call(work, progress) if cluster is None else cluster.call(work, progress)
