"""What a game written in Python must have."""

import enum
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Final, Protocol


class Turn(enum.Enum):
    """A turn that is no player's."""

    CHANCE = "chance"
    OVER = "over"


CHANCE: Final = Turn.CHANCE
OVER: Final = Turn.OVER


class Rules(Protocol):
    """A finite game. Any class with these members is one; it need not inherit from this.

    A game with chance also has `chances(state)`, which gives pairs of an action and its
    probability. `players` may be an attribute or a method, and `title` may name the game.
    No method may change its arguments.
    """

    @property
    def players(self) -> Any:
        """The number of players, chance not counted."""

    def start(self) -> Any:
        """The state before anything has happened."""

    def turn(self, state: Any, /) -> int | Sequence[int] | Turn:
        """The player who acts, a list of those who act at once, `CHANCE` or `OVER`."""

    def actions(self, state: Any, player: int, /) -> Iterable[Any]:
        """The legal actions, in the same order throughout an information set."""

    def next(self, state: Any, action: Any, /) -> Any:
        """The state after an action, or after a tuple with one for each player who acts at once."""

    def view(self, state: Any, player: int, /) -> Hashable:
        """All that the player has seen and done. Equal views form an information set."""

    def payoffs(self, state: Any, /) -> Iterable[Any]:
        """What each player gets, once the game is over."""


MEMBERS: Final = ("players", "start", "turn", "actions", "next", "view", "payoffs")
