"""All equilibria of a small game, and other kinds."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Unpack

from ._calls import call
from ._errors import OptionError
from ._game import GameLike
from ._game import game as to_game
from ._solution import Solution
from ._strategy import Profile, plain_label
from ._types import Limits, Record

_DEFAULT_SECONDS = 60


class Equilibria(list[Solution]):
    """A list of Nash equilibria. `complete` says whether it is proven that none is missing.

    `continua` has the `dimension` of each continuum, and the indices of its listed `equilibria`.
    """

    def __init__(
        self, solutions: Iterable[Solution], complete: bool, continua: Iterable[Record] = ()
    ) -> None:
        super().__init__(solutions)
        self.complete, self.continua = complete, list(continua)

    def __repr__(self) -> str:
        lines = [
            f"\nA continuum of dimension {one['dimension']} joins the equilibria {one['equilibria']}"
            for one in self.continua
        ]
        return super().__repr__() + "".join(lines)


@dataclass(frozen=True)
class Correlated:
    """A lottery over the cells of the reduced normal form."""

    values: list[float]
    exact_values: list[str]
    distribution: list[Record]
    """For each cell drawn: `strategies`, `actions`, `probability` and `exact`."""
    gap: float
    """The most that one player gains by disobeying."""


@dataclass(frozen=True)
class LogitFit:
    """The logit equilibrium that makes some observed choices likeliest."""

    precision: float
    """Its lambda, per payoff unit."""
    interval: tuple[float, float]
    """The 95% likelihood-ratio interval. It ends at infinity if the branch's limit fits too."""
    log_likelihood: float
    solution: Solution


@dataclass(frozen=True)
class Elimination:
    """The course of iterated removal in the reduced normal form."""

    strategies: list[list[str]]
    """For each player, the name of each pure strategy."""
    removed: list[Record]
    """In order: `round`, `player`, the index `strategy`, its `name`, and the mixture `by`."""
    left: list[list[int]]
    """For each player, the indices of the strategies that are left."""


def _find(
    game: GameLike, concept: str, limits: Limits, numbers: Iterable[Iterable[float]] = ()
) -> tuple[list[Solution], Record]:
    ready, given = to_game(game), {"time": _DEFAULT_SECONDS, **limits}
    if not (concept in ("logit", "sequential") and ready._native.has_public_concepts()):
        ready = ready._as_text()
    lists = [list(own) for own in numbers]
    found, facts = call(lambda watch: ready._native.concept(concept, lists, given, watch), None)
    return [Solution(ready, one) for one in found], json.loads(facts)


def equilibria(game: GameLike, *, pure: bool = False, **limits: Unpack[Limits]) -> Equilibria:
    """The extreme equilibria of two players, those found on each support for more, or the pure."""
    solutions, facts = _find(game, "pure" if pure else "all", limits)
    return Equilibria(solutions, facts["complete"], facts["continua"])


def sequential(game: GameLike, **limits: Unpack[Limits]) -> Solution:
    """A sequential equilibrium. Its summary also has `beliefs` and `sequential_gap`."""
    [solution], facts = _find(game, "sequential", limits)
    for belief in facts["beliefs"]:
        belief["label"] = plain_label(solution.game, belief["label"])
    solution.summary |= {"beliefs": facts["beliefs"], "sequential_gap": facts["gap"]}
    return solution


def logit(game: GameLike, precision: float, **limits: Unpack[Limits]) -> Solution:
    """The quantal response equilibrium on the principal branch. Its summary also has `gap`."""
    [solution], facts = _find(game, "logit", limits, [[precision]])
    solution.summary |= facts
    return solution


def correlated(game: GameLike, *, coarse: bool = False, **limits: Unpack[Limits]) -> Correlated:
    """The correlated or coarse correlated equilibrium with the largest sum of payoffs."""
    return Correlated(**_find(game, "coarse-correlated" if coarse else "correlated", limits)[1])


def fit_logit(game: GameLike, counts: Iterable[Any], **limits: Unpack[Limits]) -> LogitFit:
    """The precision that best fits observed choices, by maximum likelihood.

    `counts` has an entry for each information set, in the order of `strategy()`; in a table, for each
    player. An entry is a list with a count for each action, or has them by the actions' names, as a
    dictionary or `value_counts()` does.
    """
    ready, given = to_game(game)._as_text(), list(counts)
    if any(hasattr(own, "keys") for own in given):
        entries = Profile(ready, ready._native.uniform())._entries()
        given[: len(entries)] = map(_by_action, entries, given)
    [solution], facts = _find(ready, "fit", limits, given)
    solution.summary["gap"] = facts["gap"]
    low, high = facts["interval"]
    interval = (low, math.inf if high is None else high)
    return LogitFit(facts["precision"], interval, facts["log_likelihood"], solution)


def _by_action(entry: Record, counts: Any) -> Any:
    if not hasattr(counts, "keys"):
        return counts
    named = {str(action): count for action, count in counts.items()}
    if unknown := named.keys() - set(entry["actions"]):
        actions = f"player {entry['player']}'s actions {entry['actions']}"
        raise OptionError(f"invalid counts: {min(unknown)!r} is not one of {actions}")
    return [named.get(action, 0) for action in entry["actions"]]


def dominated(game: GameLike, *, weak: bool = False, **limits: Unpack[Limits]) -> Elimination:
    """Removes, round by round, every strategy that another or a mixture of others dominates."""
    facts = _find(game, "weak" if weak else "strict", limits)[1]
    for gone in facts["removed"]:
        names = facts["strategies"][gone["player"]]
        gone["name"] = names[gone["strategy"]]
        gone["by"] = {index: Fraction(share) for index, share in gone["by"]}
    return Elimination(**facts)
