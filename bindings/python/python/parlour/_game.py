"""A game, and the ways to get one."""

import difflib
import os
import sys
import warnings
from typing import Any, TypeAlias, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._calls import call
from ._errors import UnknownGameError
from ._rules import MEMBERS, Rules
from ._spelling import printable
from ._tables import to_nfg
from ._types import Path, TableOptions
from ._walk import MAX_HISTORIES, InformationSet, Walk

_BUILT_IN = ("kuhn", "leduc", "holdem", "goofspiel", "liars-dice", "seven-fields", "so-long-sucker")


class Game:
    """A game that is ready for solving. `game`, `matrix` and the built-in games' functions make one."""

    def __init__(self, native: _native.Game) -> None:
        self._native = native
        # Of a game that was walked: its rules, and each player's information sets.
        self._rules: Rules | None = None
        self._sets: list[list[InformationSet]] = []
        self._openspiel: Any = None
        # The built-in game that this one was exported from.
        self._original: Game | None = None

    @property
    def title(self) -> str:
        """One line that names the game and its options."""
        return printable(self._native.title())

    @property
    def players(self) -> int:
        """The number of players, chance not counted."""
        return self._native.players()

    def to_efg(self) -> str:
        """The text of a Gambit file, for a game of up to four million histories."""
        return call(lambda _: self._native.to_efg())

    @property
    def _is_text(self) -> bool:
        return self._native.warnings() is not None

    def _as_text(self) -> "Game":
        if self._is_text:
            return self
        exported = _parse(self.to_efg())
        exported._original = self
        return exported

    def _is(self, other: "Game") -> bool:
        if self is other or not (self._is_text or other._is_text):
            return self.title == other.title
        return self._native.to_json() == other._native.to_json()

    def __repr__(self) -> str:
        return f"<parlour.Game: {self.title}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _from_json, (self._native.to_json(),)


GameLike: TypeAlias = Game | Path | Rules | ArrayLike
"""What `game` takes. A `pyspiel.Game` is one too."""


def _from_json(text: str) -> Game:
    return Game(_native.Game.from_json(text))


def _warned(native: _native.Game) -> Game:
    for warning in native.warnings() or []:
        warnings.warn(warning, stacklevel=4)
    return Game(native)


def _parse(text: str) -> Game:
    return _warned(call(lambda _: _native.Game.parse(text)))


def game(
    source: GameLike, *, max_histories: int = MAX_HISTORIES, **table: Unpack[TableOptions]
) -> Game:
    """The game for a built-in name, a file, arrays of payoffs, an OpenSpiel game or `Rules`.

    The last two are walked here, and refused past `max_histories`. Every function that takes a
    game calls this, so call it yourself to walk a game only once, or to say how a table is read.
    """
    is_built_in = isinstance(source, str) and source.replace("_", "-") in _BUILT_IN
    if isinstance(source, str | os.PathLike) and not is_built_in:
        _refuse_misspelt_name(source)
        return _warned(call(lambda watch: _native.Game.read(source, table, watch)))
    if isinstance(source, list | tuple | np.ndarray) or hasattr(source, "__array__"):
        return matrix(source, **table)  # type: ignore[arg-type, misc]
    if table:
        raise TypeError(f"only a table takes {', '.join(table)}")
    if isinstance(source, Game):
        return source
    if isinstance(source, str):
        return Game(_native.Game.built_in(source.replace("_", "-"), {}))
    return _walked(source, max_histories)


def _refuse_misspelt_name(source: Path) -> None:
    if isinstance(source, str) and not ({".", "/", os.sep} & set(source) or os.path.exists(source)):
        nearest = difflib.get_close_matches(source.lower(), _BUILT_IN, 1)
        hint = f" (did you mean {nearest[0]!r}?)" if nearest else ""
        games = ", ".join(_BUILT_IN)
        raise UnknownGameError(f"{source!r} is no game and no file{hint}; the games are {games}")


def _walked(rules: Any, max_histories: int) -> Game:
    openspiel = None
    if "pyspiel" in sys.modules and isinstance(rules, sys.modules["pyspiel"].Game):
        from ._openspiel import SpielRules

        openspiel, rules = rules, SpielRules(rules)
        walk = Walk(rules, rules.label, trusted=True)
    elif isinstance(rules, type):
        raise TypeError(f"{rules.__name__} is a class; give an instance, {rules.__name__}()")
    elif missing := [name for name in MEMBERS if not hasattr(rules, name)]:
        raise TypeError(f"a {type(rules).__name__} is no game: it has no {', '.join(missing)}")
    else:
        walk = Walk(rules)
    title = getattr(rules, "title", type(rules).__name__)
    found = _parse(walk.to_efg(title() if callable(title) else title, max_histories))
    found._rules, found._sets = rules, [list(own.values()) for own in walk.sets]
    found._openspiel = openspiel
    return found


def matrix(*payoffs: ArrayLike, layout: str | None = None) -> Game:
    """A game in strategic form: an array for each player, each with an axis for each player.

    One matrix alone is a zero-sum game, in which player 0 picks a row and wins the entry. One
    array may also hold all payoffs, with the players along its first axis (`layout="stacked"`) or
    its last (`"pairs"`). Data frames are matched by their labels.
    """
    return _parse(to_nfg(payoffs, layout))
