"""The exact evaluation of any strategy, in any of the forms that it may come in."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias, Unpack

import numpy as np

from . import _native
from ._arena import arena
from ._calls import call
from ._errors import StrategyError, TooLargeError
from ._game import Game, GameLike
from ._game import game as to_game
from ._policy import answer, policy
from ._strategy import Profile
from ._types import Limits, Record

# The probabilities at an information set, from its entry in the strategy list.
_Reader: TypeAlias = Callable[[Record], Iterable[Any]]


@dataclass(frozen=True)
class Estimate:
    """What local best responses gain. They are no better than best ones, so the figure errs low."""

    nash_conv: float
    interval: tuple[float, float] | None
    """The 95% interval of their gain. The true NashConv may be far above it."""
    games: int


@dataclass(frozen=True)
class Evaluation:
    """What a profile is worth, and how far it is from an equilibrium, in payoff units."""

    values: list[float] | None
    best_response_values: list[float] | None
    nash_conv: float | None
    bounds: tuple[float, float] | None
    estimate: Estimate | None = None
    """In place of all the rest, for a function that no exact best response is affordable for."""


def evaluate(
    game: GameLike,
    strategy: Any = None,
    *,
    games: int = 1000,
    seed: int = 0,
    **limits: Unpack[Limits],
) -> Evaluation:
    """Evaluates `strategy` by an exact best response in the whole game.

    It may be None for uniform play, a `Profile` or `Solution`, records or a data frame as from
    `strategy()`, a dictionary as from `to_dict()`, or an OpenSpiel policy, or a function as for
    `policy`. A list gives one of those for each player, or in a table their probabilities.

    Where a function plays too many lines for that, the arena's local best response plays `games`
    against it, and the answer has an `estimate` instead.
    """
    ready = to_game(game)
    everyone = range(ready.players)
    if _is_function(strategy) and ready._native.is_public():
        strategy = policy(ready, strategy)
    if isinstance(strategy, list | tuple | np.ndarray) and not _is_records(strategy):
        if len(strategy) != ready.players:
            raise _fault(f"{len(strategy)} strategies for {ready.players} players")
        profiles = [
            native_profile(ready, strategy[player], [player], limits) for player in everyone
        ]
    else:
        profiles = [native_profile(ready, strategy, everyone, limits)] * ready.players
    try:
        found = json.loads(
            call(lambda watch: ready._native.evaluate(profiles, limits, watch), None)
        )
    except TooLargeError:
        total, is_function = ready._native.constant_sum(), getattr(strategy, "_recipe", None)
        if total is None or not (is_function and ready._native.is_public()):
            raise
        players = ["lbr", *[strategy] * (ready.players - 1)]
        standings = arena(ready, players, games=games, seed=seed, time=limits.get("time"))
        # The policy's values sum to the total, so the gains of all seats sum to this.
        lbr, seats = standings.results[0], ready.players
        interval = lbr.interval and (
            seats * lbr.interval[0] - total,
            seats * lbr.interval[1] - total,
        )
        estimate = Estimate(seats * lbr.mean - total, interval, standings.games)
        return Evaluation(None, None, None, None, estimate)
    return Evaluation(**found | {"bounds": found["bounds"] and tuple(found["bounds"])})


def _fault(reason: str) -> StrategyError:
    return StrategyError(f"invalid strategy: {reason}")


def _is_function(strategy: Any) -> bool:
    return callable(strategy) and not hasattr(strategy, "action_probabilities")


def _is_records(strategy: Any) -> bool:
    is_list = isinstance(strategy, list | tuple) and len(strategy) > 0
    return is_list and isinstance(strategy[0], Mapping) and "probability" in strategy[0]


def native_profile(
    game: Game, strategy: Any, players: Iterable[int], limits: Limits
) -> _native.Profile:
    """A profile in which `players` play by `strategy`."""
    if strategy is None:
        return game._native.uniform()
    if isinstance(strategy, Profile) and strategy.game._is(game):
        return strategy._profile
    if _is_function(strategy) and game._native.is_public():
        return policy(game, strategy)._profile
    entries = Profile(game, game._native.uniform())._entries(memory=limits.get("memory"))
    if _is_function(strategy):
        read = _from_function(strategy, [one for one in entries if one["player"] in players])
    else:
        read = _reader(game, strategy)
    mixes = []
    for entry in entries:
        mix = read(entry) if entry["player"] in players else entry["probabilities"]
        try:
            mixes.append([float(probability) for probability in mix])
        except (TypeError, ValueError):
            raise _fault(f"{_place(entry)}: {mix!r} is no list of numbers") from None
    return call(lambda watch: game._native.tabulated(mixes, limits, watch))


def _place(entry: Record) -> str:
    return f"player {entry['player']} at information set {entry['infoset']} ({entry['label']})"


def _reader(game: Game, strategy: Any) -> _Reader:
    if isinstance(strategy, Profile):
        original = strategy.game._original
        if original is None or not original._is(game):
            raise _fault(f"it belongs to another game: {strategy.game.title}")
        mixes = {
            (one["player"], one["infoset"]): one["probabilities"] for one in strategy._entries()
        }
        return lambda entry: mixes[entry["player"], entry["infoset"]]
    if hasattr(strategy, "columns"):
        return _from_records(strategy.to_dict("records"))
    if _is_records(strategy):
        return _from_records(strategy)
    if hasattr(strategy, "action_probabilities") or isinstance(strategy, Mapping):
        return _from_views(game, strategy)
    if isinstance(strategy, list | tuple) or hasattr(strategy, "__array__"):
        return _from_mix(strategy)
    raise TypeError(f"a {type(strategy).__name__} is no strategy")


def _from_function(function: Any, entries: list[Record]) -> _Reader:
    """One call serves all sets of a player that have the same actions."""
    batches: defaultdict[tuple[int, tuple[str, ...]], list[Record]] = defaultdict(list)
    for entry in entries:
        batches[entry["player"], tuple(entry["actions"])].append(entry)
    mixes: dict[tuple[int, int], Any] = {}
    for (player, actions), batch in batches.items():
        found = answer(function, player, [entry["label"] for entry in batch], list(actions))
        mixes.update(zip([(player, entry["infoset"]) for entry in batch], found, strict=True))
    return lambda entry: mixes[entry["player"], entry["infoset"]]


def _from_mix(mix: Any) -> _Reader:
    seen = set()

    def read(entry: Record) -> Any:
        if entry["player"] in seen:
            raise _fault(f"player {entry['player']} has several information sets; give records")
        seen.add(entry["player"])
        return mix

    return read


def _from_records(records: Iterable[Record]) -> _Reader:
    sets: defaultdict[tuple[int, int], list[tuple[str, Any]]] = defaultdict(list)
    try:
        for row in records:
            sets[row["player"], row["infoset"]].append((str(row["action"]), row["probability"]))
    except KeyError as missing:
        raise _fault(f"a record has no {missing}") from None

    def read(entry: Record) -> list[Any]:
        pairs, actions = sets[entry["player"], entry["infoset"]], entry["actions"]
        if [action for action, _ in pairs] == actions:
            return [probability for _, probability in pairs]
        if len(dict(pairs)) < len(pairs) or len(set(actions)) < len(actions):
            raise _fault(f"{_place(entry)}: a name is repeated, so give just {actions}, in order")
        return _by_action(entry, actions, dict(pairs))

    return read


def _from_views(game: Game, strategy: Any) -> _Reader:
    is_table = isinstance(strategy, Mapping)
    if game._rules is None or not (is_table or game._openspiel is not None):
        raise _fault("a policy needs OpenSpiel's game, and a dictionary that or a Python class")

    def read(entry: Record) -> list[Any]:
        player = entry["player"]
        own = game._sets[player][entry["infoset"] - 1]
        if is_table:
            return _by_action(entry, own.actions, strategy.get((player, own.view), {}))
        from ._openspiel import ask

        return _by_action(entry, own.actions, ask(strategy, own.state, player))

    return read


def _by_action(entry: Record, actions: list[Any], shares: Mapping[Any, Any]) -> list[Any]:
    """An action that `shares` leaves out is never played."""
    if not shares:
        raise _fault(f"nothing is given for {_place(entry)}")
    for action, share in shares.items():
        if share != 0 and action not in actions:
            raise _fault(f"{_place(entry)}: {action!r} is not one of {actions}")
    return [shares.get(action, 0.0) for action in actions]
