"""A strategy for each player, and the forms that it can be read in."""

import json
import re
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._calls import call
from ._errors import OptionError, UnsupportedError
from ._game import Game
from ._types import Record

# The library labels a named information set of a Gambit file with its number and its name.
_NUMBERED = re.compile(r"\d+ \((.*)\)", re.DOTALL)


def plain_label(game: Game, label: str) -> str:
    named = _NUMBERED.fullmatch(label) if game._is_text else None
    return named[1] if named else label


def rows(entry: Record, **columns: Iterable[object]) -> list[Record]:
    """A record for each action of an information set."""
    shared = {key: entry[key] for key in ("player", "infoset", "label") if key in entry}
    names = ["action", *columns]
    each = zip(entry["actions"], *columns.values(), strict=True)
    return [shared | dict(zip(names, values, strict=True)) for values in each]


class Profile:
    """A strategy for each player of `game`."""

    def __init__(self, game: Game, profile: _native.Profile) -> None:
        self.game = game
        self.name = type(self).__name__.lower()
        """What the arena calls it."""
        self._profile = profile
        # Of a policy: the call that makes it again.
        self._recipe: tuple[Any, ...] | None = None
        self._solution: _native.Solution | None = None
        # Of a solution that was pickled: the exact probabilities of each information set.
        self._fractions: dict[tuple[int, int], list[str] | None] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        if self._recipe is None:
            raise TypeError("only a solution or a policy can be pickled; see warm_start in solve")
        return self._recipe

    def _entries(self, first: int | None = None, memory: int | str | None = None) -> list[Record]:
        native, limits = self.game._native, {"memory": memory}
        listed = call(
            lambda watch: native.entries(self._profile, self._solution, first, limits, watch)
        )
        entries: list[Record] = json.loads(listed)
        for entry in entries:
            entry["label"] = plain_label(self.game, entry["label"])
            if exact := self._fractions.get((entry["player"], entry["infoset"])):
                entry["exact"] = exact
        return entries

    def strategy(
        self, first: int | None = None, *, memory: int | str | None = None
    ) -> list[Record]:
        """A record for each action: `player`, `infoset`, `label`, `action` and `probability`.

        Where fractions are known, `exact` has them. A game of over 1e8 histories needs `first`,
        the most information sets to list.
        """
        if first is not None and first < 0:
            raise OptionError(f"invalid first: {first} is not 0 or more")
        records = []
        for entry in self._entries(first, memory):
            exact = {"exact": entry["exact"]} if "exact" in entry else {}
            records += rows(entry, probability=entry["probabilities"], **exact)
        return records

    def after(self, history: Iterable[str]) -> list[Record]:
        """What is played after the actions with these names, chance's too, in a game of any size."""
        steps = [str(one) for one in history]
        entry = json.loads(call(lambda _: self.game._native.after(self._profile, steps)))
        entry["label"] = plain_label(self.game, entry["label"])
        return rows(entry, probability=entry["probabilities"])

    def mixed_strategies(self) -> list[NDArray[np.float64]]:
        """Each player's probabilities, in a game in which each has one information set."""
        entries = self._entries(first=self.game.players + 1)
        if [entry["player"] for entry in entries] != list(range(self.game.players)):
            raise UnsupportedError("the game is not in strategic form; ask for strategy() instead")
        return [np.array(entry["probabilities"]) for entry in entries]

    def to_dict(self) -> dict[tuple[int, Hashable], dict[Any, float]]:
        """For each player and view of a Python class or an OpenSpiel game, each action's share."""
        if self.game._stepper is not None:
            raise UnsupportedError("the game has not been walked; use to_openspiel() or after()")
        if self.game._rules is None:
            raise UnsupportedError(
                "this needs a Python class or an OpenSpiel game; for a saved solution of one, "
                "give the game to load; for other games, use strategy()"
            )
        table = {}
        for entry in self._entries():
            own = self.game._sets[entry["player"]][entry["infoset"] - 1]
            mix = dict(zip(own.actions, entry["probabilities"], strict=True))
            table[entry["player"], own.view] = mix
        return table

    def to_openspiel(self) -> Any:
        """An `open_spiel.python.policy.Policy`, for a game that came from OpenSpiel."""
        game, stepper = self.game, self.game._stepper
        table = self.to_dict() if stepper is None else {}
        if game._openspiel is None or game._rules is None:
            raise UnsupportedError("the game does not come from OpenSpiel")
        from ._openspiel import SolvedPolicy

        def look_up(player: int, view: Hashable, actions: list[int]) -> dict[int, float]:
            if stepper is None:
                return dict(table[player, view])
            mix = game._native.probabilities(
                self._profile, player, stepper.name(view), len(actions)
            )
            return dict(zip(actions, mix, strict=True))

        return SolvedPolicy(game._openspiel, game._rules, look_up)

    def __repr__(self) -> str:
        return f"<parlour.Profile: {self.game.title}>"
