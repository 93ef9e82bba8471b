"""The search of So Long Sucker."""

import json
from typing import Unpack

from ._calls import call
from ._game import GameLike
from ._game import game as to_game
from ._native import Watch
from ._types import Limits, Path, Record

_DEFAULT_SECONDS = 60


def search(
    game: GameLike,
    *,
    coalition: str | None = None,
    chances: bool = False,
    save: Path | None = None,
    force: bool = False,
    resume: Path | None = None,
    progress: bool | None = None,
    **limits: Unpack[Limits],
) -> Record:
    """Who can win So Long Sucker, who can force it, and how, with the keys of the command's JSON.

    `coalition`, such as "R,B", asks only whether those players force a win. After `time`, 60
    seconds by default, the answer has what is proven, and the rest under `open`.
    """
    ready, given = to_game(game), {"time": _DEFAULT_SECONDS, **limits}
    questions = {"coalition": coalition, "chances": chances, "save": save, "resume": resume}
    questions |= {"force": force}

    def work(watch: Watch) -> Record:
        answer: Record = json.loads(ready._native.search(questions, given, watch))
        return answer

    return call(work, progress)
