"""The exceptions. The native module finds them by name."""

from typing import Any


class Error(Exception):
    """Anything that Parlour cannot do. A file that cannot be opened is an `OSError` instead."""


class OptionError(Error, ValueError):
    """An option of a game or a solver has a value that makes no sense."""


class UnknownGameError(OptionError, FileNotFoundError):
    """A name is that of no built-in game and of no file."""


class ParseError(Error, ValueError):
    """Text could not be read. The message has the line and the column."""


class GameError(Error, ValueError):
    """A game breaks one of the rules that all games must keep."""


class ImperfectRecallError(GameError):
    """A player forgets something, so no best response could be trusted."""

    def __str__(self) -> str:
        remedy = "game(..., perfect_recall=True) mends that in a class or an OpenSpiel game"
        return f"{super().__str__()}; {remedy}"


class StrategyError(Error, ValueError):
    """A strategy does not fit the game, or its probabilities are no distribution."""


class TooLargeError(Error):
    """The input is past a limit."""


class UnsupportedError(Error):
    """The method asked for does not apply to this game."""


class SavedFileError(Error):
    """A saved file is damaged, foreign, or made for another game."""


class StoppedError(Error):
    """The time ran out before there was any result."""


class JobError(Error):
    """A job or its answer is damaged, or comes from another version."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C ended a call. `result` is what it had by then, or None."""

    result: Any = None
