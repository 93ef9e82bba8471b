"""Questions that go beyond one equilibrium: action values, advice, subgames and exploiting."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, Unpack

from . import _native
from ._calls import call
from ._errors import OptionError
from ._evaluation import native_profile
from ._game import GameLike
from ._game import game as to_game
from ._strategy import Profile, plain_label, rows
from ._types import Limits, Options, Record
from ._update_rules import prepared


def study(
    profile: Profile, history: Iterable[str] | None = None, **limits: Unpack[Limits]
) -> list[Record]:
    """A record for each action, with its `probability`, its `value`, and the `reach` of its set.

    With `history`, as for `after`, it has that one decision. Without, a game whose flat tree does
    not fit gives those of its likeliest public states.
    """
    game, steps = profile.game, None if history is None else [str(step) for step in history]
    found = call(lambda watch: _native.study(game._native, profile._profile, steps, limits, watch))
    records = []
    for one in json.loads(found):
        count, one["label"] = len(one["actions"]), plain_label(game, one["view"])
        values, reach = one["action_values"] or [None] * count, [one["reach"]] * count
        records += rows(one, probability=one["probabilities"], value=values, reach=reach)
    return records


@dataclass(frozen=True)
class Advice:
    """What to do. It prints as the command's table."""

    actions: list[Record]
    """For each legal action: `action`, `advised`, `probability`, `value` and `fallback_value`."""
    summary: Record
    """All the figures, with the keys of the command's JSON."""
    text: str = field(repr=False)

    def __str__(self) -> str:
        return self.text


def advise(
    source: Profile | GameLike,
    hand: str | Iterable[object],
    bids: str | Iterable[str] = "",
    *,
    score: str | None = None,
    think: float = 0,
    **limits: Unpack[Limits],
) -> Advice:
    """Advises whoever acts after `bids` with `hand`, both as people type them.

    `source` is a solution, or a game for the table player, who may `think` for some seconds. In a
    match, `score` is such as "2:1, player 0 opens".
    """
    if not (think >= 0 and math.isfinite(think)):
        raise OptionError(f"invalid think: {think} is no number of seconds")
    game = source.game if isinstance(source, Profile) else to_game(source)
    profile = source._profile if isinstance(source, Profile) else None
    situation, pause = (score, _typed(hand), _typed(bids)), timedelta(seconds=think)
    found, text = call(lambda w: _native.advise(game._native, profile, situation, pause, limits, w))
    summary = json.loads(found)
    return Advice(summary["actions"], summary, text)


def _typed(words: object) -> str:
    if isinstance(words, Iterable) and not isinstance(words, str):
        return ", ".join(map(str, words))
    return str(words)


@dataclass(frozen=True)
class Resolved:
    """A subgame that has been solved."""

    profile: Profile
    """That of the whole game: the new play in the subgame, and the old elsewhere."""
    summary: Record
    """The figures of the subgame, with the keys of a solution's."""
    tolerance: float | None
    """With `safe_for`, the most that a best response can have gained in the whole game."""


def resolve(
    profile: Profile,
    history: Iterable[str],
    *,
    safe_for: int | None = None,
    ranges: Mapping[int, Sequence[float]] | None = None,
    **options: Unpack[Options],
) -> Resolved:
    """Solves the rest of a public game after `history`, whose hidden actions may be any.

    Each player has the range with which `profile` comes there, or else that in `ranges` or of the
    deal. Only with `safe_for` is a player's new strategy no more exploitable than the old one.
    """
    if options.get("locks"):
        raise OptionError("a subgame takes no locks; give them to solve, with a warm_start")
    weights = [(player, [float(w) for w in own]) for player, own in (ranges or {}).items()]
    game, setup = profile.game, ([str(step) for step in history], safe_for, weights)
    given = prepared(options)
    whole, figures = call(
        lambda w: _native.resolve(game._native, profile._profile, setup, given, w)
    )
    return Resolved(Profile(game, whole), *json.loads(figures))


@dataclass(frozen=True)
class Exploit:
    """A strategy that exploits a known opponent, with what it wins and what it risks."""

    profile: Profile
    """The strategy, and the known opponent's."""
    value: float
    """What it gets against the known opponent."""
    worst_case: float
    """What it is proven to get against any opponent."""
    most_value: float
    """No strategy with as good a worst case gets more against the known opponent."""


def exploit(
    game: GameLike,
    player: int,
    known: Any,
    *,
    worst_case: float | None = None,
    confidence: float | None = None,
    **options: Unpack[Options],
) -> Exploit:
    """The strategy of `player` that wins most against `known`, and gets `worst_case` from anyone.

    `known` is anything that `evaluate` takes. With `confidence` instead, it is the restricted Nash
    response to an opponent who keeps to `known` with that probability.
    """
    if (worst_case is None) == (confidence is None):
        raise OptionError("give either worst_case or confidence")
    ready, given = to_game(game), prepared(options)
    if player not in range(ready.players):
        raise OptionError(f"invalid player: {player!r} is not from 0 to {ready.players - 1}")
    others = [other for other in range(ready.players) if other != player]
    theirs = native_profile(ready, known, others, {"memory": options.get("memory")})
    aim = (player, worst_case, confidence or 0.0)
    profile, figures = call(lambda watch: _native.exploit(ready._native, theirs, aim, given, watch))
    return Exploit(Profile(ready, profile), *figures)
