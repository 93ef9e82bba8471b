"""The arena: any players at one table, and what each wins."""

import itertools
import json
import operator
import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from . import _native
from ._calls import call
from ._cluster import Cluster
from ._errors import OptionError, StrategyError
from ._game import Game, GameLike
from ._game import game as to_game
from ._strategy import Profile, plain_label
from ._types import Path

Function: TypeAlias = Callable[[str, list[str]], Any]
"""From the label of a view and those of the legal actions to a move or a mix."""

Player: TypeAlias = Path | Profile | Function | None

# Each job sets up its players anew, so it gets at least so many games.
_LEAST_GAMES_A_JOB = 100
_MOST_JOBS = 256


@dataclass(frozen=True)
class Standing:
    """One player's mean payoff, with its 95% interval once it has had each seat twice."""

    name: str
    mean: float
    interval: tuple[float, float] | None


@dataclass(frozen=True)
class Standings:
    """A result for each player, in order."""

    games: int
    results: list[Standing]
    note: str | None


def arena(
    game: GameLike,
    players: Sequence[Player],
    *,
    games: int = 1000,
    seed: int = 0,
    think: float = 0,
    time: float | None = None,
    aivat: bool = True,
    executor: Executor | None = None,
) -> Standings:
    """Plays `games` among `players`, who take the seats in turn with the same deals.

    A player is "advice", "lbr", a bot's name, "exec:COMMAND", a saved file, a `Profile` or
    `Solution`, or a function. That gets the label of the view and those of the legal actions. It
    returns a label, an index, a list of probabilities, or a dictionary of them by label. For a
    function that takes batches, see `policy`. With `executor`, parts of the games are its jobs.
    """
    ready = to_game(game)
    if isinstance(players, str) or len(players) != ready.players:
        raise OptionError(f"invalid players: the game needs a list of {ready.players}")
    options = json.dumps([games, seed, aivat, think, time], default=_plain)
    if executor is None:
        found = json.loads(_play(ready, players, options, None))
    else:
        jobs = max(1, min(games // _LEAST_GAMES_A_JOB, _MOST_JOBS))
        ends = itertools.pairwise(games * job // jobs for job in range(jobs + 1))
        parts = [(ready, players, options, part) for part in ends]
        found = json.loads(_native.standings(Cluster(executor).first(_play, parts, time)))
    results = [
        Standing(one["name"], one["mean"], one["interval"] and tuple(one["interval"]))
        for one in found["results"]
    ]
    return Standings(found["games"], results, found["note"])


def _play(game: Game, players: Sequence[Player], options: str, part: tuple[int, int] | None) -> str:
    entries = [_entry(game, player) for player in players]
    return call(lambda watch: _native.arena(game._native, entries, options, part, watch))


def _entry(game: Game, player: Player) -> tuple[str, _native.Profile | Callable[[str], str] | None]:
    if player is None:
        return "random", None
    if isinstance(player, str | os.PathLike):
        return os.fspath(player), None
    if isinstance(player, Profile):
        if not player.game._is(game):
            raise StrategyError("invalid strategy: it belongs to another game")
        return player.name, player._profile
    if not callable(player):
        raise OptionError(f"invalid players: {player!r} is no name, profile or function")

    def answer(text: str) -> str:
        question = json.loads(text)
        reply = player(plain_label(game, question["view"]), question["actions"])
        return json.dumps({"action": reply}, default=_plain)

    return getattr(player, "__name__", type(player).__name__), answer


def _plain(value: Any) -> Any:
    """What JSON can hold of an array, a mapping or a number of another type."""
    if isinstance(value, np.ndarray | np.generic) or hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    return operator.index(value) if hasattr(value, "__index__") else float(value)
