"""Gives the players of a game perfect recall."""

from collections.abc import Hashable
from typing import Any, NamedTuple

from ._rules import Rules, Turn


class Remembered(NamedTuple):
    """A state, and for each player the view and the action at each of their turns so far."""

    state: Any
    memories: tuple[tuple[tuple[Hashable, Any], ...], ...]


class Recalling:
    """The same game, in which each player remembers all that they have seen and done."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.players: int = rules.players() if callable(rules.players) else rules.players

    def start(self) -> Remembered:
        return Remembered(self.rules.start(), ((),) * self.players)

    def turn(self, at: Remembered) -> Any:
        return self.rules.turn(at.state)

    def actions(self, at: Remembered, player: int) -> Any:
        return self.rules.actions(at.state, player)

    def chances(self, at: Remembered) -> Any:
        return self.rules.chances(at.state)  # type: ignore[attr-defined]

    def next(self, at: Remembered, action: Any) -> Remembered:
        turn, memories = self.turn(at), list(at.memories)
        if not isinstance(turn, Turn):
            is_joint = isinstance(turn, list | tuple | range)
            for player, own in zip(turn, action, strict=True) if is_joint else [(turn, action)]:
                index = list(self.actions(at, player)).index(own)
                memories[player] += ((self.rules.view(at.state, player), index),)
        return Remembered(self.rules.next(at.state, action), tuple(memories))

    def view(self, at: Remembered, player: int) -> Hashable:
        return self.rules.view(at.state, player), at.memories[player]

    def payoffs(self, at: Remembered) -> Any:
        return self.rules.payoffs(at.state)
