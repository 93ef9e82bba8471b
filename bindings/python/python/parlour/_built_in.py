"""The built-in games. An option has the name and the default of the command's flag."""

from collections.abc import Sequence

from . import _native
from ._game import Game


def _built_in(name: str, options: dict[str, object]) -> Game:
    return Game(_native.Game.built_in(name, dict(options)))


def kuhn(players: int = 2) -> Game:
    """Kuhn poker."""
    return _built_in("kuhn", locals())


def leduc(players: int = 2, ranks: int | None = None, *, max_raises: int = 2) -> Game:
    """Leduc poker, by default with one rank more than there are players."""
    return _built_in("leduc", locals())


def holdem(
    board: str | None = None,
    *,
    pot: int | None = None,
    stack: int | None = None,
    bets: Sequence[float] | None = None,
    raises: Sequence[float] | None = None,
    range0: str | None = None,
    range1: str | None = None,
) -> Game:
    """A river of heads-up no-limit hold'em, or with four cards on the board a turn and river."""
    return _built_in("holdem", locals())


def goofspiel(cards: int = 4, *, open: bool = False) -> Game:
    """Goofspiel, with the prizes in descending order. `open` shows the bids after each trick."""
    return _built_in("goofspiel", locals())


def battleship(
    *,
    board_width: int | None = None,
    board_height: int | None = None,
    ship_sizes: Sequence[int] | None = None,
    ship_values: Sequence[float] | None = None,
    num_shots: int | None = None,
    allow_repeated_shots: bool = True,
    loss_multiplier: float | None = None,
) -> Game:
    """Battleship as in OpenSpiel, by default with one ship of two cells on a board of four."""
    return _built_in("battleship", locals())


def sheriff(
    *,
    item_value: float | None = None,
    item_penalty: float | None = None,
    sheriff_penalty: float | None = None,
    max_items: int | None = None,
    max_bribe: int | None = None,
    num_rounds: int | None = None,
) -> Game:
    """Sheriff as in OpenSpiel, with its defaults."""
    return _built_in("sheriff", locals())


def liars_dice(
    dice: Sequence[int] | None = None,
    *,
    faces: int | None = None,
    raise_rule: str | None = None,
    wild: str | None = None,
    stake: float | None = None,
    cut: float | None = None,
    everyone_loses: bool = False,
    reroll: bool = False,
    calza: bool = False,
    calza_limit: int | None = None,
    banknotes: int | None = None,
    match: str | None = None,
    rules: str | None = None,
    palifico: int | None = None,
    mugs: int | None = None,
    thirst: float | None = None,
    limits: Sequence[int] | None = None,
) -> Game:
    """A round of Liar's Dice, by default with five dice each; with `match` or `rules`, a match."""
    return _built_in("liars-dice", locals())


def seven_fields(
    budgets: Sequence[int] = (2, 1),
    *,
    fields: int = 7,
    adjacency: str = "chain",
    payoff: str = "prize",
    teams: Sequence[int] | None = None,
) -> Game:
    """The seven-field game, with a budget for each seat."""
    return _built_in("seven-fields", locals())


def so_long_sucker(
    players: int | None = None,
    chips: int | None = None,
    *,
    position: str | None = None,
    deals: str = "all",
) -> Game:
    """So Long Sucker, from a position or an opening, by default of 4 players with 7 chips."""
    return _built_in("so-long-sucker", locals())
