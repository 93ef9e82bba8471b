"""A profile as arrays, for training a network."""

import json
from dataclasses import dataclass
from typing import Unpack

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._calls import call
from ._errors import OptionError
from ._strategy import Profile
from ._types import Limits


@dataclass(frozen=True, repr=False)
class Arrays:
    """The public states that play reaches, the likeliest first. Every array has an axis of states.

    Hands have the game's numbers. Where a player has fewer than others, the rest are padding.
    """

    actions: list[str]
    """The label of each action of any state."""
    paths: list[list[int]]
    """For each state, the numbers of the public actions that lead there."""
    views: list[list[str | None]]
    """By state and hand, the label of the mover's view, unless it cannot occur or was redealt."""
    player: NDArray[np.intp]
    """The player to act."""
    reach: NDArray[np.float64]
    """The probability that play comes there."""
    hand_reach: NDArray[np.float64]
    """By state and hand, the probability that play comes there with that hand of the mover."""
    beliefs: NDArray[np.float64]
    """By state, player and hand, the probability of that hand, given the player's own actions."""
    probabilities: NDArray[np.float64]
    """By state, hand and action."""
    values: NDArray[np.float64]
    """By state, hand and action, the mover's expected payoff if all then keep to the profile. It is
    NaN where the action is not legal, or where the others never lead with that hand."""

    def __repr__(self) -> str:
        return "<parlour.Arrays: {} states, {} hands, {} actions>".format(*self.values.shape)


def arrays(profile: Profile, rows: int = 100_000, **limits: Unpack[Limits]) -> Arrays:
    """The likeliest states, until they have `rows` pairs of a state and a hand, or all are listed."""
    if rows < 0:
        raise OptionError(f"invalid rows: {rows} is not 0 or more")
    game = profile.game
    found = call(lambda w: _native.public_states(game._native, profile._profile, rows, limits, w))
    facts = [json.loads(text) for text, _ in found]
    numbers = [[np.frombuffer(array) for array in own] for _, own in found]
    labels = dict.fromkeys(label for state in facts for label in state["actions"])
    columns = {label: column for column, label in enumerate(labels)}
    hands = max((len(belief) for own in numbers for belief in own[3:]), default=0)
    shape = (len(facts), hands, len(columns))
    probabilities, values = np.zeros(shape), np.full(shape, np.nan)
    hand_reach, beliefs = np.zeros(shape[:2]), np.zeros((len(facts), game.players, hands))
    for index, (state, (shares, worth, reach, *ranges)) in enumerate(
        zip(facts, numbers, strict=True)
    ):
        legal, held = [columns[label] for label in state["actions"]], len(reach)
        probabilities[index][:held, legal] = shares.reshape(held, -1)
        values[index][:held, legal] = worth.reshape(held, -1)
        hand_reach[index, :held] = reach
        for player, own in enumerate(ranges):
            beliefs[index, player, : len(own)] = own
    return Arrays(
        actions=list(columns),
        paths=[state["path"] for state in facts],
        views=[state["views"] for state in facts],
        player=np.array([state["player"] for state in facts], np.intp),
        reach=np.array([state["reach"] for state in facts]),
        hand_reach=hand_reach,
        beliefs=beliefs,
        probabilities=probabilities,
        values=values,
    )
