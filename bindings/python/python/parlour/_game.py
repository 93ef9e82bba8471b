"""A game, and the ways to get one."""

import difflib
import math
import os
import sys
import warnings
from time import monotonic
from typing import Any, TypeAlias, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._calls import call
from ._errors import StoppedError, TooLargeError, UnknownGameError
from ._live import Stepper
from ._recall import Recalling
from ._rules import MEMBERS, Rules
from ._spelling import printable
from ._tables import to_nfg
from ._types import Options, Path, TableOptions
from ._walk import MAX_HISTORIES, Allowance, InformationSet, Walk

_OPTIONAL_WALK_SECONDS = 5
_BUILT_IN = (
    "kuhn",
    "leduc",
    "holdem",
    "goofspiel",
    "battleship",
    "sheriff",
    "liars-dice",
    "seven-fields",
    "so-long-sucker",
)


class Game:
    """A game that is ready for solving. `game`, `matrix` and the built-in games' functions make one."""

    def __init__(self, native: _native.Game) -> None:
        self._native = native
        # Of a game that was walked: its rules, and each player's information sets.
        self._rules: Rules | None = None
        self._sets: list[list[InformationSet]] = []
        self._openspiel: Any = None
        # Of a game whose rules stay in Python.
        self._stepper: Stepper | None = None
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
        if self._stepper is not None or other._stepper is not None:
            return self is other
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
    source: GameLike,
    *,
    max_histories: int = MAX_HISTORIES,
    time: float | None = None,
    memory: int | str | None = None,
    perfect_recall: bool = False,
    walk: bool | None = True,
    **table: Unpack[TableOptions],
) -> Game:
    """The game for a built-in name, a file, arrays of payoffs, an OpenSpiel game or `Rules`.

    The last two are walked here, within `max_histories`, `time` and `memory`. With `walk=False`
    they are not, and can only be sampled; `walk=None` does so if a walk takes over 5 seconds.
    `perfect_recall` lets their players remember all that they have seen and done.

    Every function that takes a game calls this, so call it yourself to walk a game only once, or
    to say how a table is read.
    """
    is_data = isinstance(source, str | os.PathLike | list | tuple | Game)
    if perfect_recall and (is_data or hasattr(source, "__array__")):
        raise TypeError("only a class or an OpenSpiel game takes perfect_recall")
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
    size, seconds = _native.check_limits({"time": time, "memory": memory})
    allowance = Allowance(
        max_histories, size, monotonic() + (math.inf if seconds is None else seconds)
    )
    return _of_rules(source, allowance, perfect_recall, walk)


def game_to_solve(source: GameLike, options: Options) -> tuple[Game, Options]:
    """The game within the limits of `options`, and the options with the time that is left."""
    started, time = monotonic(), options.get("time")
    samples = str(options.get("algorithm")).lower() in ("mccfr", "outcome-sampling")
    ready = game(source, time=time, memory=options.get("memory"), walk=None if samples else True)
    if ready is source or ready._rules is None or time is None:
        return ready, options
    return ready, options | {"time": max(0.0, time - (monotonic() - started))}


def _refuse_misspelt_name(source: Path) -> None:
    if isinstance(source, str) and not ({".", "/", os.sep} & set(source) or os.path.exists(source)):
        nearest = difflib.get_close_matches(source.lower(), _BUILT_IN, 1)
        hint = f" (did you mean {nearest[0]!r}?)" if nearest else ""
        games = ", ".join(_BUILT_IN)
        raise UnknownGameError(f"{source!r} is no game and no file{hint}; the games are {games}")


def _of_rules(rules: Any, allowance: Allowance, perfect_recall: bool, walks: bool | None) -> Game:
    openspiel, label = None, None
    if "pyspiel" in sys.modules and isinstance(rules, sys.modules["pyspiel"].Game):
        from ._openspiel import SpielRules

        openspiel, rules = rules, SpielRules(rules)
        label = rules.label
    elif isinstance(rules, type):
        raise TypeError(f"{rules.__name__} is a class; give an instance, {rules.__name__}()")
    elif missing := [name for name in MEMBERS if not hasattr(rules, name)]:
        raise TypeError(f"a {type(rules).__name__} is no game: it has no {', '.join(missing)}")
    title = getattr(rules, "title", type(rules).__name__)
    title = title() if callable(title) else title
    if perfect_recall:
        rules, title = Recalling(rules), f"{title}, with perfect recall"
    walk = Walk(rules, label, trusted=openspiel is not None)
    if walks is None:
        # The walk only buys an exact NashConv, so most of the time is left for sampling.
        seconds = min((allowance.deadline - monotonic()) / 4, _OPTIONAL_WALK_SECONDS)
        allowance = allowance._replace(deadline=monotonic() + seconds)
    if walks or (walks is None and not walk.is_far_over(allowance.histories // 10)):
        try:
            found = _parse(walk.to_efg(title, allowance))
        except (TooLargeError, StoppedError):
            if walks:
                raise
        else:
            found._rules, found._openspiel = rules, openspiel
            found._sets = [list(own.values()) for own in walk.sets]
            return found
    stepper = Stepper(Walk(rules, label, trusted=openspiel is not None))
    found = Game(_native.Game.live(stepper, str(title), len(walk.sets)))
    found._rules, found._openspiel, found._stepper = rules, openspiel, stepper
    return found


def matrix(*payoffs: ArrayLike, layout: str | None = None) -> Game:
    """A game in strategic form: an array for each player, each with an axis for each player.

    One matrix alone is a zero-sum game, in which player 0 picks a row and wins the entry. One
    array may also hold all payoffs, with the players along its first axis (`layout="stacked"`) or
    its last (`"pairs"`). Data frames are matched by their labels.
    """
    return _parse(to_nfg(payoffs, layout))
