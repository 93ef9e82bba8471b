"""All equilibria of a small game, and other kinds."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Unpack

from ._calls import call
from ._game import GameLike
from ._game import game as to_game
from ._solution import Solution
from ._strategy import plain_label
from ._types import Limits, Record

_DEFAULT_SECONDS = 60


class Equilibria(list[Solution]):
    """A list of Nash equilibria. `complete` says whether it is proven that none is missing."""

    def __init__(self, solutions: Iterable[Solution], complete: bool) -> None:
        super().__init__(solutions)
        self.complete = complete


@dataclass(frozen=True)
class Correlated:
    """A lottery over the cells of the reduced normal form."""

    values: list[float]
    exact_values: list[str]
    distribution: list[Record]
    """For each cell drawn: `strategies`, `actions`, `probability` and `exact`."""
    gap: float
    """The most that one player gains by disobeying."""


def _find(
    game: GameLike, concept: str, limits: Limits, precision: float = 0.0
) -> tuple[list[Solution], Record]:
    ready, given = to_game(game)._as_text(), {"time": _DEFAULT_SECONDS, **limits}
    found, facts = call(lambda watch: ready._native.concept(concept, precision, given, watch), None)
    return [Solution(ready, one) for one in found], json.loads(facts)


def equilibria(game: GameLike, *, pure: bool = False, **limits: Unpack[Limits]) -> Equilibria:
    """The extreme equilibria of two players, those found on each support for more, or the pure."""
    solutions, facts = _find(game, "pure" if pure else "all", limits)
    return Equilibria(solutions, facts["complete"])


def sequential(game: GameLike, **limits: Unpack[Limits]) -> Solution:
    """A sequential equilibrium. Its summary also has `beliefs` and `sequential_gap`."""
    [solution], facts = _find(game, "sequential", limits)
    for belief in facts["beliefs"]:
        belief["label"] = plain_label(solution.game, belief["label"])
    solution.summary |= {"beliefs": facts["beliefs"], "sequential_gap": facts["gap"]}
    return solution


def logit(game: GameLike, precision: float, **limits: Unpack[Limits]) -> Solution:
    """The quantal response equilibrium on the principal branch. Its summary also has `gap`."""
    [solution], facts = _find(game, "logit", limits, precision)
    solution.summary |= facts
    return solution


def correlated(game: GameLike, *, coarse: bool = False, **limits: Unpack[Limits]) -> Correlated:
    """The correlated or coarse correlated equilibrium with the largest sum of payoffs."""
    return Correlated(**_find(game, "coarse-correlated" if coarse else "correlated", limits)[1])
