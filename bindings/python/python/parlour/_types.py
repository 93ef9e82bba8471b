"""The types of options and records."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, TypeAlias, TypedDict

Path: TypeAlias = str | PathLike[str]
Record: TypeAlias = dict[str, Any]
"""A row for `pandas.DataFrame`."""
Progress: TypeAlias = bool | Callable[[Record], object] | None
"""Whether to show a line of progress, or a function for each check. None shows it to people."""
Exponent: TypeAlias = float | Callable[[int], float] | None
"""A number, or a function of the iteration."""
Mix: TypeAlias = str | Mapping[str, float]
"""An action, or the probabilities of some."""


class TableOptions(TypedDict, total=False):
    """How to read a table that can be read in more than one way. The error names the choices."""

    layout: str | None
    labels: str | None
    decimal: str | None
    totals: str | None
    delimiter: str | None


class Limits(TypedDict, total=False):
    """Seconds; bytes or a size such as "512M"; and threads."""

    time: float | None
    memory: int | str | None
    threads: int | None


class Options(Limits, total=False):
    """The options of the solver, with the names and defaults of the command's flags."""

    target: float | None
    iterations: int | None
    algorithm: str | None
    tree: str | None
    seed: int | None
    trace: Sequence[int] | None
    alpha: Exponent
    beta: Exponent
    gamma: Exponent
    eta: float | None
    updates: str | None
    rule: Callable[[Any], Any] | None
    locks: Mapping[tuple[str, ...], Mix] | Iterable[tuple[Sequence[str], Mix]] | None
