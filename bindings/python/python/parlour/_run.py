"""A run whose loop belongs to the caller."""

import json
from typing import Unpack

from . import _native
from ._calls import call, raising_failures
from ._errors import OptionError
from ._game import Game, GameLike, game_to_solve
from ._solution import Solution, origin
from ._strategy import Profile, rows
from ._types import Options, Path, Record
from ._update_rules import prepared


class Run:
    """A run of an update rule that is stepped by hand. `start` makes one."""

    def __init__(self, game: Game, native: _native.Run) -> None:
        self.game = game
        self._native = native

    @property
    def iterations(self) -> int:
        """The iterations so far."""
        return self._native.iterations()

    def step(self, iterations: int = 1) -> None:
        """Runs this many iterations. After Ctrl-C the run can go on."""
        if iterations < 0:
            raise OptionError(f"invalid iterations: {iterations} is not 0 or more")
        while iterations > 0:
            with raising_failures():
                iterations -= self._native.advance(iterations)

    def measure(self) -> Record:
        """`iteration`, `seconds`, and the exact NashConv of the `average` and the `last` iterate."""
        point: Record = json.loads(self._native.measure())
        return point

    def average(self) -> Profile:
        """The average strategy."""
        return Profile(self.game, self._native.profile(last=False))

    def last(self) -> Profile:
        """The last iterate."""
        return Profile(self.game, self._native.profile(last=True))

    def regrets(self) -> list[Record]:
        """A record for each action, with its cumulative `regret`. Sampling lists what it has met."""
        entries = Profile(self.game, self.game._native.uniform())._entries()
        regrets = call(lambda watch: self._native.regrets({}, watch))
        sets = zip(entries, regrets, strict=True)
        return [row for entry, own in sets if own is not None for row in rows(entry, regret=own)]

    def solution(self) -> Solution:
        """The rule's answer so far, which can be saved and resumed."""
        return Solution(self.game, self._native.solution())

    def __repr__(self) -> str:
        return f"<parlour.Run: {self.game.title}, {self.iterations} iterations>"


def start(
    game: GameLike,
    *,
    resume: Solution | Path | None = None,
    warm_start: Profile | Path | None = None,
    **options: Unpack[Options],
) -> Run:
    """Compiles the game once, for a run that you step yourself."""
    ready, options = game_to_solve(game, options)
    given = prepared(options)
    with origin(resume, warm_start) as (earlier, first):
        return Run(ready, call(lambda watch: ready._native.start(given, earlier, first, watch)))
