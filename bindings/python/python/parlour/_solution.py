"""A profile with its figures, and its saved form."""

import html
import json
import pathlib
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from . import _native
from ._calls import call
from ._errors import OptionError, SavedFileError
from ._game import Game, GameLike
from ._game import game as to_game
from ._progress import flat_check
from ._strategy import Profile
from ._types import Path, Record

_FIGURES = ("summary", "values", "nash_conv", "bounds", "converged", "history", "trace")
_TRACED = ("iteration", "seconds", "average", "last")


class Solution(Profile):
    """A profile, with how far it is from an equilibrium."""

    summary: Record
    """All the figures, with the keys of the command's JSON."""
    values: list[float]
    """Each player's expected payoff."""
    nash_conv: float | None
    """What the players together gain by best responses, in payoff units. None if unaffordable."""
    bounds: tuple[float, float] | None
    """Proven bounds on player 0's value, if the game has two players and a constant sum."""
    converged: bool
    """Whether the NashConv reached the target."""
    iterations: int
    seconds: float
    algorithm: str
    history: list[Record]
    """For each check: `iterations`, `seconds`, `nash_conv`, `low`, `high` and `confirmed`."""
    trace: list[Record]
    """For each iteration of the option `trace`: `iteration`, `seconds`, `average` and `last`."""

    def __init__(self, game: Game, native: _native.Solution) -> None:
        super().__init__(game, native.profile())
        self._solution: _native.Solution = native
        summary, history = json.loads(native.figures())
        self.summary, self.history = summary, [flat_check(check) for check in history]
        self.values, self.nash_conv = summary["values"], summary["nash_conv"]
        self.bounds = summary["bounds"] and tuple(summary["bounds"])
        self.converged, self.iterations = summary["converged"], summary["iterations"]
        self.seconds, self.algorithm = summary["seconds"], summary["algorithm"]
        self.trace = [{key: point[key] for key in _TRACED} for point in summary.get("trace", [])]

    def save(self, path: Path, *, force: bool = False) -> None:
        """Writes the game, the strategy and the solver's state.

        A file there is replaced only if it is a saved solution, or with `force`.
        """
        call(lambda _: self.game._native.save(self._solution, path, force))

    def report(self, path: Path, *, force: bool = False) -> None:
        """Writes a page for exploring the strategy. Another kind of file is replaced only by `force`."""
        call(lambda watch: _native.report(self.game._native, self._solution, (path, force), watch))

    def _figures(self) -> list[tuple[str, str]]:
        summary = self.summary
        ending = "target reached" if self.converged else "stopped before the target"
        unknown = "unknown; see summary['estimate']"
        gain = summary.get("off_path_gain")
        figures = [
            ("Game", self.game.title),
            ("Method", self.algorithm),
            ("Variant", summary.get("variant", "")),
            ("Run", f"{self.iterations} iterations, {self.seconds:.2f} s, {ending}"),
            (
                "Sampled values" if self.nash_conv is None else "Values",
                "  ".join(f"{value:+.6g}" for value in self.values),
            ),
            ("Exact values", "  ".join(summary.get("exact_values", []))),
            (
                "NashConv",
                unknown if self.nash_conv is None else f"{self.nash_conv:.2e} payoff units",
            ),
            ("Off the path", f"a player could gain {gain:.2e} there" if gain is not None else ""),
            # In full, since rounding could move a bound past the value.
            ("Bounds", f"player 0's value lies in {list(self.bounds)}" if self.bounds else ""),
        ]
        return [(name, text) for name, text in figures if text]

    def __repr__(self) -> str:
        return "\n".join(f"{name:<15}{text}" for name, text in self._figures())

    def _repr_html_(self) -> str:
        row = '<tr><th style="text-align:left">{}</th><td style="text-align:left">{}</td></tr>'
        body = "".join(row.format(name, html.escape(text)) for name, text in self._figures())
        return f"<table>{body}</table>"

    def __reduce__(self) -> tuple[Any, ...]:
        if self.game._stepper is not None:
            raise TypeError("the solution of a game that was not walked cannot be pickled; save it")
        with as_file(self) as path:
            assert path is not None
            saved = pathlib.Path(path).read_bytes()
        # A file holds neither the fractions of a strategy nor what a concept adds to the summary.
        entries = self._entries() if "exact_values" in self.summary else []
        fractions = {(one["player"], one["infoset"]): one.get("exact") for one in entries}
        # Loading evaluates afresh, in the game without locks.
        figures = {name: getattr(self, name) for name in _FIGURES}
        return _from_bytes, (saved,), figures | {"_fractions": fractions}


def load(path: Path, game: GameLike | None = None, *, memory: int | str | None = None) -> Solution:
    """Reads a saved solution, and evaluates it afresh.

    The file holds its game. Give `game` to have it checked, or to get the result's `to_dict` and
    `to_openspiel`.
    """
    given = None if game is None else to_game(game)
    own = None if given is None else given._native
    native, solution = call(lambda _: _native.Game.load(path, own, {"memory": memory}))
    return Solution(given or Game(native), solution)


@contextmanager
def _scratch_file() -> Iterator[pathlib.Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield pathlib.Path(folder, "solution.parlour")


@contextmanager
def as_file(solution: Solution | Path | None) -> Iterator[Path | None]:
    """A path for `solution`. Resuming from a file leaves the solution itself as it is."""
    if isinstance(solution, Solution):
        with _scratch_file() as path:
            solution.save(path)
            try:
                yield path
            except SavedFileError as error:
                raise SavedFileError(str(error).replace(str(path), "the solution")) from None
    else:
        yield solution


@contextmanager
def origin(
    resume: Solution | Path | None, warm_start: Profile | Path | None
) -> Iterator[tuple[Path | None, _native.Profile | Path | None]]:
    """The run to resume and the warm start, of which one at most is given."""
    if resume is not None and warm_start is not None:
        raise OptionError("give resume or warm_start, not both")
    if isinstance(warm_start, Profile) and not isinstance(warm_start, Solution):
        yield None, warm_start._profile
        return
    with as_file(resume) as earlier, as_file(warm_start) as first:
        yield earlier, first


def _from_bytes(saved: bytes) -> Solution:
    with _scratch_file() as path:
        path.write_bytes(saved)
        return load(path)
