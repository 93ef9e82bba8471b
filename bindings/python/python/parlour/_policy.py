"""A function as a strategy. It is called in batches, as a network would be."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._calls import call, guarded
from ._errors import StrategyError
from ._game import GameLike
from ._game import game as to_game
from ._strategy import Profile, plain_label

Policy: TypeAlias = Callable[[int, list[str], list[str]], ArrayLike]
"""From a player, the labels of some views and those of their common legal actions, to a row of
probabilities for each view."""

# How far from 1 a row may sum, as that of a network in half precision does.
_TOLERANCE = 1e-2


def policy(game: GameLike, function: Policy) -> Profile:
    """The profile in which every player follows `function`, whose answers are remembered.

    In a game with public actions, such as Liar's Dice, a call has all hands at one public state.
    """
    ready = to_game(game)

    def ask(player: int, views: list[str], actions: list[str]) -> bytes:
        views = [plain_label(ready, view) for view in views]
        return answer(function, player, views, actions).tobytes()

    profile = Profile(ready, call(lambda _: _native.policy(ready._native, guarded(ask))))
    profile.name = getattr(function, "__name__", type(function).__name__)
    profile._recipe = policy, (ready, function)
    return profile


def answer(
    function: Policy, player: int, views: list[str], actions: list[str]
) -> NDArray[np.float64]:
    """What `function` gives, checked, with each row scaled to sum to 1."""
    rows = np.asarray(function(player, views, actions), np.float64)
    shape = (len(views), len(actions))
    if rows.shape != shape:
        raise _fault(player, views[0], f"the policy gave the shape {rows.shape}, not {shape}")
    totals = rows.sum(axis=1, keepdims=True)
    is_mix = (rows >= 0).all(axis=1) & (abs(totals[:, 0] - 1) <= _TOLERANCE)
    if not is_mix.all():
        first = int(is_mix.argmin())
        raise _fault(player, views[first], f"{rows[first]} is not a probability distribution")
    return np.asarray(rows / totals, np.float64)


def _fault(player: int, view: str, reason: str) -> StrategyError:
    return StrategyError(f"invalid strategy: player {player} at {view}: {reason}")
