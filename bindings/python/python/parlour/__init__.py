"""Parlour solves games and proves how good each answer is.

>>> import parlour
>>> low, high = parlour.solve(parlour.kuhn()).bounds
>>> low <= -1 / 18 <= high
True
"""

from importlib.metadata import version as _version

from ._arena import Standing, Standings, arena
from ._arrays import Arrays, arrays
from ._built_in import (
    battleship,
    goofspiel,
    holdem,
    kuhn,
    leduc,
    liars_dice,
    seven_fields,
    sheriff,
    so_long_sucker,
)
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
from ._evaluation import Estimate, Evaluation, evaluate
from ._game import Game, GameLike, game, matrix
from ._policy import policy
from ._rules import CHANCE, OVER, Rules, Turn
from ._run import Run, start
from ._search import search
from ._solution import Solution, load
from ._solving import solve, sweep
from ._strategy import Profile
from ._studies import Advice, Exploit, Resolved, advise, exploit, resolve, study
from ._types import Limits, Options
from ._update_rules import Sets

__version__ = _version("parlour")
__all__ = [
    "CHANCE",
    "OVER",
    "Advice",
    "Arrays",
    "Correlated",
    "Elimination",
    "Equilibria",
    "Error",
    "Estimate",
    "Evaluation",
    "Exploit",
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
    "Resolved",
    "Rules",
    "Run",
    "SavedFileError",
    "Sets",
    "Solution",
    "Standing",
    "Standings",
    "StoppedError",
    "StrategyError",
    "TooLargeError",
    "Turn",
    "UnsupportedError",
    "advise",
    "arena",
    "arrays",
    "battleship",
    "correlated",
    "dominated",
    "equilibria",
    "evaluate",
    "exploit",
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
    "policy",
    "resolve",
    "search",
    "sequential",
    "seven_fields",
    "sheriff",
    "so_long_sucker",
    "solve",
    "start",
    "study",
    "sweep",
    "work",
]
