"""Update rules in NumPy, schedules and locks, in the forms that the native solver takes."""

import math
import warnings
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._calls import guarded
from ._errors import OptionError, StrategyError

Array: TypeAlias = NDArray[np.float64]
_EXPONENTS = ("alpha", "beta", "gamma")
# A greater power of the iteration would overflow in a long run.
_MAX_GAMMA = 30
_SMALL_MEMORY = 100_000


class Sets:
    """All information sets of one player. Each array has a number for each action, set after set."""

    def __init__(
        self,
        iteration: int,
        player: int,
        sizes: bytes,
        values: bytes,
        regrets: bytes,
        played: bytes,
    ) -> None:
        self.iteration = iteration
        """Counted from 1."""
        self.player = player
        self.sizes: NDArray[np.intp] = np.frombuffer(sizes, np.uint32).astype(np.intp)
        """The number of actions of each set."""
        self.values: Array = np.frombuffer(values)
        """The counterfactual value of each action."""
        self.regrets: Array = np.frombuffer(regrets).copy()
        """Zero at first, and then what the rule has left here."""
        self.strategy: Array = np.frombuffer(played)
        """The probabilities that were played."""

    @cached_property
    def starts(self) -> NDArray[np.intp]:
        """Where each set begins."""
        return np.cumsum(self.sizes) - self.sizes

    def sum(self, numbers: ArrayLike) -> Array:
        """For each action, the sum of `numbers` over its set."""
        sums: Array = np.add.reduceat(np.asarray(numbers, np.float64), self.starts)
        return np.repeat(sums, self.sizes)

    @cached_property
    def instant(self) -> Array:
        """The instantaneous regret of each action."""
        return self.values - self.sum(self.values * self.strategy)


Rule: TypeAlias = Callable[[Sets], ArrayLike]
"""It may change `regrets`, and returns scores. Each set is played by their positive parts."""


def prepared(options: Mapping[str, Any]) -> dict[str, object]:
    """The options with their functions and locks as the native solver takes them."""
    given = dict(options)
    if isinstance(memory := given.get("memory"), int) and 0 < memory < _SMALL_MEMORY:
        warnings.warn(f'memory={memory} means bytes; write "{memory}M" for megabytes', stacklevel=3)
    if any(callable(given.get(name)) for name in _EXPONENTS):
        if given.get("rule") is not None:
            raise OptionError("with a rule of your own, gamma must be a number, not a function")
        given["schedule"] = _schedule({name: given.pop(name, None) for name in _EXPONENTS})
    if (rule := given.get("rule")) is not None:
        if not callable(rule):
            raise OptionError(f"invalid rule: {rule!r} is no function; name a rule as algorithm")
        given["rule"] = (getattr(rule, "__name__", type(rule).__name__), _rule(rule))
    if (locks := given.get("locks")) is not None:
        given["locks"] = _locks(locks)
    return given


def _rule(rule: Rule) -> Callable[..., tuple[bytes, bytes]]:
    def update(iteration: int, player: int, *arrays: bytes) -> tuple[bytes, bytes]:
        sets = Sets(iteration, player, *arrays)
        scores = rule(sets)
        regrets, scores = (np.asarray(own, np.float64) for own in (sets.regrets, scores))
        for name, own in ("regrets", regrets), ("scores", scores):
            if own.shape != sets.values.shape or not np.isfinite(own).all():
                reason = f"the rule's {name} are not {sets.values.size} finite numbers"
                raise StrategyError(f"invalid strategy: in iteration {iteration}, {reason}")
        return regrets.tobytes(), scores.tobytes()

    return guarded(update)


def _schedule(exponents: dict[str, Any]) -> Callable[[int], tuple[float | None, ...]]:
    def one(name: str, iteration: int) -> float | None:
        given = exponents[name]
        if given is None:
            return None
        number = float(given(iteration) if callable(given) else given)
        if math.isnan(number) or (name == "gamma" and not 0 <= number <= _MAX_GAMMA):
            expected = f"from 0 to {_MAX_GAMMA}" if name == "gamma" else "a number"
            raise OptionError(
                f"invalid {name}: {number} at iteration {iteration} is not {expected}"
            )
        return number

    return guarded(lambda iteration: tuple(one(name, iteration) for name in _EXPONENTS))


def _locks(locks: Any) -> list[tuple[list[str], list[tuple[str, float]]]]:
    def one(history: Any, mix: Any) -> tuple[list[str], list[tuple[str, float]]]:
        shares = {mix: 1.0} if isinstance(mix, str) else mix
        if isinstance(history, str) or not isinstance(shares, Mapping):
            raise TypeError
        return [str(step) for step in history], [(str(a), float(p)) for a, p in shares.items()]

    try:
        return [one(*pair) for pair in (locks.items() if isinstance(locks, Mapping) else locks)]
    except (TypeError, ValueError):
        expected = "a tuple of actions, with an action or a dictionary of probabilities by action"
        raise OptionError(f"invalid locks: each must be {expected}") from None
