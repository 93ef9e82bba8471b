"""Parlour solves games and proves how good each answer is.

>>> import parlour
>>> low, high = parlour.solve(parlour.kuhn()).bounds
>>> low <= -1 / 18 <= high
True
"""

from importlib.metadata import version as _version

from ._arena import Standing, Standings, arena
from ._built_in import goofspiel, holdem, kuhn, leduc, liars_dice, seven_fields, so_long_sucker
from ._cluster import work
from ._concepts import (
    Correlated,
    Elimination,
    Equilibria,
    LogitFit,
    correlated,
    dominated,
    equilibria,
    fit_logit,
    logit,
    sequential,
)
from ._errors import (
    Error,
    GameError,
    ImperfectRecallError,
    Interrupted,
    JobError,
    OptionError,
    ParseError,
    SavedFileError,
    StoppedError,
    StrategyError,
    TooLargeError,
    UnsupportedError,
)
from ._evaluation import Evaluation, evaluate
from ._game import Game, GameLike, game, matrix
from ._rules import CHANCE, OVER, Rules, Turn
from ._run import Run, start
from ._search import search
from ._solution import Solution, load
from ._solving import solve, sweep
from ._strategy import Profile
from ._types import Limits, Options

__version__ = _version("parlour")
__all__ = [
    "CHANCE",
    "OVER",
    "Correlated",
    "Elimination",
    "Equilibria",
    "Error",
    "Evaluation",
    "Game",
    "GameError",
    "GameLike",
    "ImperfectRecallError",
    "Interrupted",
    "JobError",
    "Limits",
    "LogitFit",
    "OptionError",
    "Options",
    "ParseError",
    "Profile",
    "Rules",
    "Run",
    "SavedFileError",
    "Solution",
    "Standing",
    "Standings",
    "StoppedError",
    "StrategyError",
    "TooLargeError",
    "Turn",
    "UnsupportedError",
    "arena",
    "correlated",
    "dominated",
    "equilibria",
    "evaluate",
    "fit_logit",
    "game",
    "goofspiel",
    "holdem",
    "kuhn",
    "leduc",
    "liars_dice",
    "load",
    "logit",
    "matrix",
    "search",
    "sequential",
    "seven_fields",
    "so_long_sucker",
    "solve",
    "start",
    "sweep",
    "work",
]
