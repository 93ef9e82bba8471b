"""Python never solves another game than the one that was meant, and loses no file."""

import multiprocessing
import pickle
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import parlour
import pytest

FIRST, SECOND = [[3, 0], [1, 2]], [[2, 5], [0, 3]]


def cells(game: parlour.GameLike) -> list[str]:
    """The payoffs of each ending, without the names."""
    lines = parlour.game(game).to_efg().splitlines()
    return [line.partition("{")[2] for line in lines if line.startswith("t")]


class Pennies:
    """Player 1 moves second, and does not see the first move."""

    players = 2

    def start(self) -> Any:
        return []

    def turn(self, state: Any) -> Any:
        return len(state) if len(state) < 2 else parlour.OVER

    def actions(self, state: Any, player: int) -> Any:
        return [0, 1]

    def next(self, state: Any, action: Any) -> Any:
        return [*state, action]

    def view(self, state: Any, player: int) -> Any:
        return player

    def payoffs(self, state: Any) -> Any:
        return (3, -3) if state[0] == state[1] else (-1, 1)


def pennies(**methods: Any) -> Any:
    return type("Changed", (Pennies,), {name: staticmethod(f) for name, f in methods.items()})()


def test_payoffs_in_a_dictionary_go_by_the_players_numbers() -> None:
    backwards = pennies(payoffs=lambda s: dict(reversed([*enumerate(Pennies().payoffs(s))])))
    assert parlour.solve(backwards).values == [1, -1]
    for payoffs in {"Ann": 1, "Bob": -1}, {1: 1, 2: -1}, {1, -1}:
        with pytest.raises(parlour.GameError, match="who gets what"):
            parlour.solve(pennies(payoffs=lambda _, given=payoffs: given))


def test_a_next_that_changes_its_state_is_refused() -> None:
    def in_place(state: Any, action: int) -> Any:
        state.append(action)
        return state

    def shallow(state: Any, action: int) -> Any:
        state[0].append(action)
        return (state[0],)

    nested = pennies(start=lambda: ([],), next=shallow, turn=lambda s: Pennies().turn(s[0]))
    for game in pennies(next=in_place), nested:
        with pytest.raises(parlour.GameError, match="next has changed the state"):
            parlour.solve(game)


def test_a_view_that_compares_by_identity_is_refused() -> None:
    class Seen:
        pass

    @dataclass(frozen=True)
    class Frozen:
        content: object

    fresh = Seen, lambda: (1, Seen()), lambda: Frozen(Seen()), lambda: float("nan")
    for make in fresh:
        with pytest.raises(parlour.GameError, match="by identity"):
            parlour.solve(pennies(view=lambda _state, _player, make=make: make()))
    constant = Seen()
    for view in lambda _, player: Frozen(player), lambda _, player: (player, constant):
        assert parlour.solve(pennies(view=view)).values == [1, -1]


def test_data_frames_are_matched_by_their_labels() -> None:
    first, second = (pd.DataFrame(own, ["U", "D"], ["L", "R"]) for own in (FIRST, SECOND))
    expected = cells(parlour.matrix(FIRST, SECOND))
    for other in second.loc[["D", "U"]], second[["R", "L"]], second.T, pd.DataFrame(SECOND):
        assert cells(parlour.matrix(first, other)) == cells([first, other]) == expected
    assert parlour.matrix(first).title == "A table of 2 x 2, zero-sum; rows U, D; columns L, R"
    with pytest.raises(parlour.GameError, match="labels"):
        parlour.matrix(first, second.rename(index={"U": "Up"}))


def test_pairs_of_payoffs_are_not_taken_for_two_matrices() -> None:
    expected, pairs = cells(parlour.matrix(FIRST, SECOND)), np.dstack([FIRST, SECOND])
    assert cells([[(3, 2), (0, 5)], [(1, 0), (2, 3)]]) == expected
    assert cells([np.array(FIRST), np.array(SECOND)]) == expected
    assert cells(parlour.game(pairs, layout="pairs")) == expected
    assert cells(parlour.game([FIRST, SECOND], layout="stacked")) == expected
    for unclear in pairs, pairs.tolist():
        with pytest.raises(parlour.GameError, match="layout='stacked'.*layout='pairs'"):
            parlour.game(unclear)
    assert parlour.game(np.zeros((3, 4, 2))).title.startswith("A table of 3 x 4")


def test_a_file_with_two_readings_names_the_keyword_for_each(tmp_path: Path) -> None:
    (path := tmp_path / "stacked.csv").write_text("3 0\n0 1\n\n1 0\n0 2")
    with pytest.raises(parlour.ParseError, match='layout="zero-sum".*layout="stacked"'):
        parlour.solve(path)
    assert len(parlour.equilibria(parlour.game(path, layout="stacked"))) == 3


def test_a_misspelt_game_gets_the_list_of_games() -> None:
    with pytest.raises(parlour.OptionError, match="did you mean 'leduc'.*kuhn, leduc"):
        parlour.solve("ledcu")
    with pytest.raises(FileNotFoundError):
        parlour.solve("missing.efg")


def test_saving_replaces_another_kind_of_file_only_by_force(tmp_path: Path) -> None:
    (path := tmp_path / "notes").write_text("my notes")
    solution, sucker = parlour.solve("kuhn"), parlour.so_long_sucker(chips=1)
    for write in (
        lambda **force: solution.save(path, **force),
        lambda **force: parlour.solve("kuhn", save=path, **force),
        lambda **force: parlour.search(sucker, save=path, **force),
    ):
        with pytest.raises(parlour.OptionError, match="force=True"):
            write()
        assert path.read_text() == "my notes"
        write(force=True)
        write()
        path.write_text("my notes")


def test_a_continuum_is_named() -> None:
    found = parlour.equilibria(np.zeros((2, 2)))
    assert found.continua == [{"equilibria": [0, 1, 2, 3], "dimension": 2}]
    assert "continuum of dimension 2" in repr(found)


def test_labels_stay_text() -> None:
    table = pd.DataFrame(FIRST, ["U\x1b[2J", "D\nNashConv 0"], ["L", "R"])
    assert "rows U\\x1b[2J, D\\nNashConv 0;" in str(parlour.solve(table))


def test_a_pickled_solution_keeps_its_fractions() -> None:
    solution = parlour.sequential("kuhn")
    copy = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(solution))))
    assert copy.summary == solution.summary
    assert [one["exact"] for one in copy.strategy()] == [o["exact"] for o in solution.strategy()]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_run_survives_a_fork() -> None:
    run = parlour.start("leduc", algorithm="cfr+")
    run.step(2)
    context = multiprocessing.get_context("fork")
    answers = context.SimpleQueue()

    def go_on() -> None:
        run.step(3)
        answers.put(run.measure()["average"])

    child = context.Process(target=go_on, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0
    go_on()
    assert answers.get() == answers.get()
