"""Writes arrays of payoffs as the text of an `.nfg` file."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import GameError, TooLargeError
from ._spelling import number, quoted

MAX_PAYOFFS = 10**7


def to_nfg(payoffs: Sequence[ArrayLike]) -> str:
    """One array a player, or a single matrix for a zero-sum game."""
    arrays = _arrays(payoffs)
    shape = arrays[0].shape
    is_zero_sum = len(arrays) == 1 and len(shape) == 2
    players = 2 if is_zero_sum else len(arrays)
    if len(shape) != players or 0 in shape:
        raise GameError(f"{players} players need as many axes, none empty: {shape}")
    for player, array in enumerate(arrays):
        if array.shape != shape:
            raise GameError(f"player {player} has the shape {array.shape}, not {shape}")
    if players * arrays[0].size > MAX_PAYOFFS:
        raise TooLargeError(f"too large: the shape {shape} has over {MAX_PAYOFFS} payoffs")
    columns = [_spelt(array, player) for player, array in enumerate(arrays)]
    if is_zero_sum:
        columns.append([won[1:] if won[0] == "-" else "-" + won for won in columns[0]])
    # A data frame names its rows and columns.
    axes = getattr(payoffs[0], "axes", None) or map(range, shape)
    strategies = " ".join("{ " + " ".join(map(quoted, axis)) + " }" for axis in axes)
    names = " ".join(f'"Player {player}"' for player in range(players))
    title = "A table of " + " x ".join(map(str, shape))
    cells = "\n".join(map(" ".join, zip(*columns, strict=True)))
    return f'NFG 1 R "{title}" {{ {names} }}\n{{ {strategies} }}\n""\n{cells}\n'


def _arrays(payoffs: Sequence[ArrayLike]) -> list[NDArray[Any]]:
    try:
        arrays = [np.asarray(own) for own in payoffs]
    except ValueError as error:
        raise GameError(f"the payoffs are no array: {error}") from None
    if not arrays:
        raise GameError("a game needs at least one player")
    first = arrays[0]
    is_stacked = len(arrays) == 1 and first.ndim > 2 and len(first) == first.ndim - 1
    return list(first) if is_stacked else arrays


def _spelt(array: NDArray[Any], player: int) -> list[str]:
    """The payoffs, with the first player's strategy changing fastest."""
    spelt: list[str] = []
    try:
        for payoff in array.ravel(order="F").tolist():
            spelt.append(number(payoff))
    except ValueError as error:
        cell = [int(index) for index in np.unravel_index(len(spelt), array.shape, order="F")]
        raise GameError(f"the payoff of player {player} at {cell}: {error}") from None
    return spelt
