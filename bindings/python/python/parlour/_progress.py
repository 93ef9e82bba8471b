"""Passes a call's checks to the caller's function, or shows them on one line."""

import sys
import time

from ._types import Progress, Record

_SECONDS_BETWEEN_LINES = 0.5


def flat_check(check: Record) -> Record:
    """A check of the solver, with a column for each bound."""
    low, high = check["bounds"] or (None, None)
    return {key: check[key] for key in ("iterations", "seconds", "nash_conv")} | {
        "low": low,
        "high": high,
        "confirmed": check["confirmed"],
    }


def _is_watched() -> bool:
    return sys.stderr is not None and ("ipykernel" in sys.modules or sys.stderr.isatty())


class Display:
    """The progress of one call."""

    def __init__(self, progress: Progress) -> None:
        self._function = progress if callable(progress) else None
        self._shows = _is_watched() if progress is None else progress is True
        self._started = self._shown = time.monotonic()
        self._figures = ""
        self._width = 0

    def update(self, checks: list[Record]) -> None:
        for check in map(flat_check, checks):
            if self._function is not None:
                self._function(check)
            name = "NashConv" if check["confirmed"] else "the solver's own NashConv"
            self._figures = f", {check['iterations']} iterations, {name} {check['nash_conv']:.2e}"
        now = time.monotonic()
        if self._shows and now - self._shown >= _SECONDS_BETWEEN_LINES:
            self._shown = now
            self._write(f"{now - self._started:.0f} s{self._figures}", end="")

    def close(self) -> None:
        if self._width:
            self._write("", end="\r")

    def _write(self, line: str, end: str) -> None:
        self._width = max(self._width, len(line))
        print("\r" + line.ljust(self._width), end=end, file=sys.stderr, flush=True)
