"""Writes arrays of payoffs as the text of an `.nfg` file."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import GameError, OptionError, TooLargeError
from ._spelling import number, quoted

MAX_PAYOFFS = 10**7
_SHOWN_LABELS = 3


def to_nfg(payoffs: Sequence[Any], layout: str | None) -> str:
    """One array a player, or a single matrix for a zero-sum game."""
    if len(payoffs) == 1 and layout != "pairs" and _is_list_of_arrays(payoffs[0]):
        payoffs = payoffs[0]
    arrays, labels = _aligned(payoffs, _arrays(payoffs, layout))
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
    axes = labels or [[*range(length)] for length in shape]
    strategies = " ".join("{ " + " ".join(map(quoted, axis)) + " }" for axis in axes)
    names = " ".join(f'"Player {player}"' for player in range(players))
    is_zero_sum = is_zero_sum or not np.any(sum(array.astype(float) for array in arrays))
    title = quoted(_describe(shape, is_zero_sum, labels))
    cells = "\n".join(map(" ".join, zip(*columns, strict=True)))
    return f'NFG 1 R {title} {{ {names} }}\n{{ {strategies} }}\n""\n{cells}\n'


def _describe(shape: tuple[int, ...], is_zero_sum: bool, labels: list[list[Any]]) -> str:
    text = f"A table of {' x '.join(map(str, shape))}, {'' if is_zero_sum else 'not '}zero-sum"
    for name, own in zip(("rows", "columns"), labels, strict=False):
        more = ", ..." if len(own) > _SHOWN_LABELS else ""
        text += f"; {name} {', '.join(map(str, own[:_SHOWN_LABELS]))}{more}"
    return text


def _is_list_of_arrays(given: object) -> bool:
    """Whether it lists an array or a data frame for each of two or more players."""
    return (
        isinstance(given, list | tuple)
        and len(given) > 1
        and all(getattr(own, "ndim", 0) == len(given) for own in given)
    )


def _arrays(payoffs: Sequence[ArrayLike], layout: str | None) -> list[NDArray[Any]]:
    if layout not in (None, "stacked", "pairs"):
        raise OptionError(f"invalid layout: {layout!r} is not one of stacked, pairs")
    if any(np.ma.is_masked(own) for own in payoffs):
        raise GameError("some payoffs are masked")
    try:
        arrays = [np.asarray(own) for own in payoffs]
    except ValueError as error:
        raise GameError(f"the payoffs are no array: {error}") from None
    if not arrays:
        raise GameError("a game needs at least one player")
    if len(arrays) == 1 and (arrays[0].ndim > 2 or layout):
        return _by_player(payoffs[0], arrays[0], layout)
    if layout:
        raise OptionError("invalid layout: an array for each player needs none")
    return arrays


def _by_player(given: Any, array: NDArray[Any], layout: str | None) -> list[NDArray[Any]]:
    """Splits an array along its first or its last axis, whichever counts the players."""
    readings = {
        name: np.moveaxis(array, axis, 0)
        for name, axis in (("stacked", 0), ("pairs", -1))
        if array.ndim and array.shape[axis] == array.ndim - 1 and layout in (None, name)
    }
    if "pairs" in readings and _has_tuples_in_lists(given):
        return list(readings["pairs"])
    if not readings:
        raise GameError(f"no outer axis of the shape {array.shape} has an entry for each player")
    first, *others = readings.values()
    if others and not np.array_equal(first, others[0]):
        raise GameError(
            f"an array of the shape {array.shape} can be read in 2 ways; give layout='stacked' "
            "for a matrix for each player, or layout='pairs' for everyone's payoffs in each cell"
        )
    return list(first)


def _has_tuples_in_lists(given: Any) -> bool:
    """Whether only the innermost level is a tuple, as in `[[(3, 2), (0, 0)], ...]`."""
    while isinstance(given, list) and given:
        given = given[0]
        if isinstance(given, tuple):
            return np.ndim(given) == 1
    return False


def _labels(given: Any) -> list[list[Any]]:
    """Those along each axis of a data frame."""
    return [list(axis) for axis in getattr(given, "axes", [])]


def _aligned(
    payoffs: Sequence[Any], arrays: list[NDArray[Any]]
) -> tuple[list[NDArray[Any]], list[list[Any]]]:
    """The arrays with their rows and columns in the order of the first data frame's labels."""
    labelled = {player: own for player, own in enumerate(map(_labels, payoffs)) if own}
    numbered = [own for own in labelled.values() if all(a == [*range(len(a))] for a in own)]
    labels = next((own for own in labelled.values() if own not in numbered), [])
    aligned = list(arrays)
    for player, own in labelled.items():
        if labels and own != labels:
            sets, wanted = [*map(set, own)], [*map(set, labels)]
            if sets != wanted and sets[::-1] == wanted:
                aligned[player], own, sets = aligned[player].T, own[::-1], wanted
            if sets == wanted and [*map(len, own + labels)] == [*map(len, sets + wanted)]:
                places = [{label: at for at, label in enumerate(axis)} for axis in own]
                order = [[at[label] for label in axis] for at, axis in zip(places, labels)]
                aligned[player] = aligned[player][np.ix_(*order)]
            elif own not in numbered:
                raise GameError(f"the labels of player {player}'s payoffs are not the others'")
    return aligned, labels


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
