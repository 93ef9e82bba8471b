"""The arena: any players at one table, and what each wins."""

import json
import operator
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from . import _native
from ._calls import call
from ._errors import OptionError, StrategyError
from ._game import Game, GameLike
from ._game import game as to_game
from ._strategy import Profile, plain_label
from ._types import Path

Function: TypeAlias = Callable[[str, list[str]], Any]
"""From the label of a view and those of the legal actions to a move or a mix."""

Player: TypeAlias = Path | Profile | Function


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
) -> Standings:
    """Plays `games` among `players`, who take the seats in turn with the same deals.

    A player is "advice", "lbr", a bot's name, "exec:COMMAND", a saved file, a `Profile` or
    `Solution`, or a function. That gets the label of the view and those of the legal actions. It
    returns a label, an index, a list of probabilities, or a dictionary of them by label. For a
    function that takes batches, see `policy`.
    """
    ready = to_game(game)
    if isinstance(players, str) or len(players) != ready.players:
        raise OptionError(f"invalid players: the game needs a list of {ready.players}")
    entries = [_entry(ready, player) for player in players]
    options = json.dumps([games, seed, aivat, think, time], default=_plain)
    found = json.loads(call(lambda watch: _native.arena(ready._native, entries, options, watch)))
    results = [
        Standing(one["name"], one["mean"], one["interval"] and tuple(one["interval"]))
        for one in found["results"]
    ]
    return Standings(found["games"], results, found["note"])


def _entry(game: Game, player: Player) -> tuple[str, _native.Profile | Callable[[str], str] | None]:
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
