"""Games from OpenSpiel, which confirms the results, and from Python classes."""

from pathlib import Path
from typing import Any

import parlour
import pyspiel
import pytest
from open_spiel.python import policy
from open_spiel.python.algorithms import cfr, exploitability

GOOFSPIEL = "goofspiel(num_cards=4,imp_info=True,points_order=descending)"
BATTLESHIP = "battleship(board_width=2,board_height=2,ship_sizes=[2],ship_values=[1],num_shots=3)"


@pytest.mark.parametrize(
    "name",
    [
        "leduc_poker",
        "kuhn_poker(players=3)",
        GOOFSPIEL,
        "goofspiel(num_cards=3,imp_info=True,players=3,points_order=descending)",
        BATTLESHIP,
        "dark_hex(board_size=2)",
        "matrix_shapleys_game",
    ],
)
def test_openspiel_confirms_the_solution(name: str) -> None:
    game = pyspiel.load_game(name)
    ready = parlour.game(game)
    solution = parlour.solve(ready)
    assert solution.converged
    found = solution.to_openspiel()
    assert exploitability.nash_conv(game, found) == pytest.approx(solution.nash_conv, abs=1e-9)
    assert parlour.evaluate(ready, found).values == pytest.approx(solution.values, abs=1e-12)
    uniform = policy.UniformRandomPolicy(game)
    theirs = pytest.approx(exploitability.nash_conv(game, uniform), abs=1e-9)
    assert parlour.evaluate(ready, uniform).nash_conv == theirs


def test_policies_in_python_and_in_cpp_are_evaluated() -> None:
    game = pyspiel.load_game("kuhn_poker")
    for solver in cfr.CFRSolver(game), pyspiel.CFRSolver(game):
        for _ in range(10):
            solver.evaluate_and_update_policy()
        found = parlour.evaluate(game, solver.average_policy())
        assert found.nash_conv == pytest.approx(0.1373975876)
    game = pyspiel.load_game(GOOFSPIEL)
    table = policy.python_policy_to_pyspiel_policy(policy.TabularPolicy(game))
    uniform = parlour.evaluate(game, table)
    assert uniform.nash_conv == pytest.approx(parlour.evaluate("goofspiel").nash_conv)


def test_a_saved_solution_becomes_a_policy_again(tmp_path: Path) -> None:
    game = pyspiel.load_game("kuhn_poker")
    assert parlour.solve(game, save=tmp_path / "run").summary["exact_value"] == "-1/18"
    table = parlour.load(tmp_path / "run", game).to_openspiel().to_tabular()
    assert pyspiel.nash_conv(game, policy.python_policy_to_pyspiel_policy(table)) < 1e-9
    with pytest.raises(parlour.SavedFileError):
        parlour.load(tmp_path / "run", pyspiel.load_game("kuhn_poker(players=3)"))
    with pytest.raises(parlour.UnsupportedError):
        parlour.load(tmp_path / "run").to_openspiel()


@pytest.mark.parametrize(
    ("name", "error"),
    [
        ("chess", parlour.TooLargeError),
        ("battleship", parlour.TooLargeError),
        ("negotiation", parlour.UnsupportedError),
        ("liars_dice_ir(dice_sides=4,recall_length=1)", parlour.ImperfectRecallError),
    ],
)
def test_a_game_that_cannot_be_solved_is_refused(name: str, error: type[Exception]) -> None:
    with pytest.raises(error):
        parlour.solve(pyspiel.load_game(name))


class Secret:
    """Secrets that differ, but print alike."""

    def __init__(self, side: int) -> None:
        self.side = side

    def __str__(self) -> str:
        return 'a "secret" \\'


SECRETS = Secret(0), Secret(1)


class Guess:
    """One player sees a biased coin, and is paid for naming it."""

    players = 1

    def start(self) -> tuple[Any, ...]:
        return ()

    def turn(self, state: tuple[Any, ...]) -> Any:
        return [parlour.CHANCE, 0, parlour.OVER][len(state)]

    def chances(self, state: Any) -> Any:
        return zip(SECRETS, [1 / 3, 2 / 3], strict=True)

    def actions(self, state: Any, player: int) -> Any:
        return range(2)

    def next(self, state: tuple[Any, ...], action: Any) -> tuple[Any, ...]:
        return (*state, action)

    def view(self, state: Any, player: int) -> Any:
        return state[0]

    def payoffs(self, state: Any) -> Any:
        return [state[0].side == state[1]]


def test_views_that_print_alike_stay_apart() -> None:
    solution = parlour.solve(Guess())
    assert solution.values == [1] and solution.strategy()[0]["label"] == str(SECRETS[0])
    assert solution.to_dict() == {(0, SECRETS[0]): {0: 1, 1: 0}, (0, SECRETS[1]): {0: 0, 1: 1}}
    always = {(0, secret): {1: 1} for secret in SECRETS}
    assert parlour.evaluate(Guess(), always).values == pytest.approx([2 / 3])
    with pytest.raises(parlour.StrategyError, match="nothing is given"):
        parlour.evaluate(Guess(), {(0, SECRETS[0]): {1: 1}})


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"players": 0}, "players"),
        ({"turn": lambda *_: 3}, "turn 3"),
        ({"turn": lambda *_: []}, "turn"),
        ({"turn": lambda *_: None}, "turn None"),
        ({"actions": lambda *_: []}, "no actions"),
        ({"view": lambda *_: []}, "hashable"),
        ({"view": lambda *_: 0, "actions": lambda _, state, __: [state[0].side]}, "differ"),
        ({"payoffs": lambda *_: 1}, "a payoff for each"),
        ({"payoffs": lambda *_: [float("nan")]}, "finite.*secret"),
        ({"chances": lambda *_: [(SECRETS[0], 0.5)]}, "distribution"),
        ({"chances": lambda *_: [0.5, 0.5]}, "pairs"),
    ],
)
def test_a_faulty_class_is_refused(members: dict[str, Any], words: str) -> None:
    with pytest.raises(parlour.GameError, match=words):
        parlour.solve(type("Faulty", (Guess,), members)())


def test_limits_and_the_exceptions_of_a_class() -> None:
    with pytest.raises(parlour.TooLargeError):
        parlour.game(Guess(), max_histories=6)
    assert parlour.game(Guess(), max_histories=7).title == "Guess"
    endless = {"turn": lambda *_: 0, "next": lambda *_: (), "actions": lambda *_: [0]}
    with pytest.raises(parlour.TooLargeError, match="longer"):
        parlour.game(type("Endless", (Guess,), endless)())
    with pytest.raises(ZeroDivisionError):
        parlour.game(type("Raising", (Guess,), {"payoffs": lambda *_: 1 / 0})())
