"""Built-in games, files and matrices."""

import math
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import parlour
import pytest

FIXTURES = Path(__file__).parents[3] / "tests" / "fixtures"
GAMES = [
    parlour.kuhn(3),
    parlour.leduc(),
    parlour.goofspiel(3, open=True),
    parlour.liars_dice([1, 1], faces=3, wild="top"),
    parlour.liars_dice([1, 1], faces=2, match="dice"),
    parlour.seven_fields([1, 1], fields=3),
    parlour.so_long_sucker(2, 1),
    parlour.matrix([[2, -1], [-1, 1]]),
]


@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_a_game_is_solved_evaluated_saved_and_resumed(game: parlour.Game, tmp_path: Path) -> None:
    solution = parlour.solve(game, iterations=20, target=0, save=tmp_path / "run")
    expected = pytest.approx(solution.nash_conv, abs=1e-6)
    assert parlour.evaluate(game, solution).nash_conv == expected
    assert parlour.evaluate(game, pd.DataFrame(solution.strategy())).nash_conv == expected
    loaded = parlour.load(tmp_path / "run")
    assert loaded.game.title == game.title and loaded.nash_conv == expected
    assert parlour.evaluate(pickle.loads(pickle.dumps(game)), loaded).nash_conv == expected
    assert pickle.loads(pickle.dumps(solution)).nash_conv == expected
    resumed = parlour.solve(game, iterations=20, target=0, resume=solution)
    assert resumed.values == parlour.solve(game, iterations=40, target=0).values


def test_known_values() -> None:
    assert parlour.solve("kuhn", algorithm="exact").summary["exact_value"] == "-1/18"
    assert parlour.evaluate("kuhn").nash_conv == pytest.approx(11 / 12)
    low, high = parlour.solve(parlour.liars_dice([1, 1], wild="top"), target=1e-2).bounds
    assert low <= -7 / 258 <= high


def test_a_file_of_the_first_release_opens() -> None:
    assert parlour.load(FIXTURES / "liars-dice.parlour").nash_conv < 1


def test_five_dice_have_a_strategy_that_can_be_looked_up() -> None:
    solution = parlour.solve(parlour.liars_dice([5, 5]), iterations=3)
    mix = solution.after(["roll 1,2,3,4,5", "roll 2,2,3,6,6", "2x6"])
    assert mix[0]["player"] == 1 and sum(row["probability"] for row in mix) == pytest.approx(1)
    with pytest.raises(parlour.TooLargeError):
        solution.strategy()
    with pytest.raises(parlour.OptionError, match="is not one of"):
        solution.after(["7"])


def test_matrices_keep_their_axes_and_numbers() -> None:
    wide = np.asfortranarray([[3, -1, 5], [-2, 1, 4]], dtype=np.float32)
    rows, columns = parlour.solve(wide).mixed_strategies()
    assert rows == pytest.approx([3 / 7, 4 / 7]) and columns == pytest.approx([2 / 7, 5 / 7, 0])
    assert parlour.solve([[Fraction(1, 3)]]).summary["exact_value"] == "1/3"
    cube = np.random.default_rng(0).normal(size=(3, 2, 3, 4))
    pure = [np.eye(2)[1], np.eye(3)[0], np.eye(4)[2]]
    assert parlour.evaluate(cube, pure).values == pytest.approx(cube[:, 1, 0, 2])
    frame = pd.DataFrame([[1, 0], [0, 1]], index=['a"', "b\\"], columns=["c", "d"])
    assert [row["action"] for row in parlour.solve(frame).strategy()] == ['a"', "b\\", "c", "d"]


def test_a_file_is_read_and_never_replaced(tmp_path: Path) -> None:
    path = tmp_path / "kuhn.efg"
    path.write_text(parlour.kuhn().to_efg())
    assert parlour.solve(path).summary["exact_value"] == "-1/18"
    with pytest.raises(parlour.OptionError):
        parlour.solve(path, save=path)
    path.write_text('EFG 2 R "" { "a" }\np "" 1')
    with pytest.raises(parlour.ParseError, match="line 2"):
        parlour.solve(str(path))


def test_equilibria_of_every_kind() -> None:
    game = parlour.matrix([[3, 0], [0, 2]], [[2, 0], [0, 3]])
    found = parlour.equilibria(game)
    assert found.complete and sorted(one.values[0] for one in found) == pytest.approx([1.2, 2, 3])
    assert len(parlour.equilibria(game, pure=True)) == 2
    assert sum(parlour.correlated(game).values) == 5
    assert parlour.logit(game, 0).mixed_strategies()[0] == pytest.approx([0.5, 0.5])
    sequential = parlour.sequential("kuhn")
    assert len(sequential.summary["beliefs"]) == 12
    assert parlour.evaluate("kuhn", sequential).nash_conv < 1e-12


def test_a_stepped_run_follows_the_trace() -> None:
    trace = parlour.solve("kuhn", algorithm="cfr", trace=[1, 10]).trace
    assert list(pd.DataFrame(trace)) == ["iteration", "seconds", "average", "last"]
    run = parlour.start("kuhn", algorithm="cfr")
    run.step()
    run.step(9)
    assert run.measure()["average"] == trace[1]["average"] == pytest.approx(0.1373975876)
    assert parlour.evaluate("kuhn", run.last()).nash_conv == pytest.approx(trace[1]["last"])
    regrets, last = run.regrets()[:2], run.last().strategy()[:2]
    positive = np.maximum([row["regret"] for row in regrets], 0)
    assert [row["probability"] for row in last] == pytest.approx(positive / positive.sum())
    assert parlour.start("kuhn", resume=run.solution()).iterations == 10


def test_a_search_is_saved_and_resumed(tmp_path: Path) -> None:
    game = parlour.so_long_sucker(3, 2)
    answer = parlour.search(game, chances=True)
    assert answer["possible_winners"] == ["R", "B", "Y"] and answer["converged"]
    assert sum(answer["win_chances"]) == pytest.approx(1)
    assert parlour.search(game, coalition="R,B", save=tmp_path / "search")["forced"] is True
    assert parlour.search(game, resume=tmp_path / "search")["coalition"] == ["R", "B"]


def test_a_notebook_shows_names_as_text(tmp_path: Path) -> None:
    (tmp_path / "game.nfg").write_text('NFG 1 R "<script>" { "a" } { 2 } 1 2')
    page = parlour.solve(tmp_path / "game.nfg")._repr_html_()
    assert "&lt;script&gt;" in page and "<script>" not in page and "NashConv" in page


@pytest.mark.parametrize(
    ("attempt", "error", "words"),
    [
        (lambda: parlour.kuhn(-1), parlour.OptionError, "players"),
        (lambda: parlour.liars_dice([0, 99]), parlour.Error, "dice"),
        (lambda: parlour.liars_dice(mugs=3), parlour.OptionError, "need match"),
        (lambda: parlour.solve("kuhn", tagret=1), TypeError, "tagret"),
        (lambda: parlour.solve("kuhn", target=math.nan), parlour.OptionError, "target"),
        (lambda: parlour.solve("kuhn", time=-1), parlour.OptionError, "time"),
        (lambda: parlour.solve("kuhn", threads=0), parlour.OptionError, "threads"),
        (lambda: parlour.solve("kuhn", memory="lots"), parlour.OptionError, "memory"),
        (lambda: parlour.solve("kuhn", algorithm="best"), parlour.OptionError, "cfr"),
        (lambda: parlour.solve("kuhn", executor=3), parlour.OptionError, "executor"),
        (lambda: parlour.solve("no such game"), FileNotFoundError, "no such game"),
        (lambda: parlour.solve(3), TypeError, "no game"),
        (lambda: parlour.solve([[1, math.inf]]), parlour.GameError, r"\[0, 1\]"),
        (lambda: parlour.solve([[1, 2], [3]]), parlour.GameError, "no array"),
        (lambda: parlour.solve([["a"]]), parlour.GameError, "number"),
        (lambda: parlour.matrix([[1]], [[1, 2]]), parlour.GameError, "shape"),
        (lambda: parlour.load(__file__), parlour.SavedFileError, "not a solution"),
        (lambda: parlour.search("kuhn"), parlour.UnsupportedError, "So Long Sucker"),
        (lambda: parlour.evaluate([[1, 2]], [[1], [1, 1]]), parlour.StrategyError, "distribution"),
        (lambda: parlour.evaluate("kuhn", [[1, 0], None]), parlour.StrategyError, "several"),
        (lambda: parlour.evaluate(GAMES[0], parlour.solve("kuhn")), ValueError, "another game"),
        (lambda: parlour.work(b"junk"), parlour.JobError, "job"),
    ],
)
def test_bad_input_is_named(attempt: Callable[[], Any], error: type[Exception], words: str) -> None:
    with pytest.raises(error, match=words):
        attempt()


def test_progress_is_reported_and_its_exception_ends_the_run() -> None:
    checks: list[dict[str, Any]] = []
    solution = parlour.solve("leduc", target=0.05, progress=checks.append)
    assert checks[0] == solution.history[0] and checks[-1]["nash_conv"] <= 0.05
    with pytest.raises(ZeroDivisionError):
        parlour.solve("leduc", target=0, progress=lambda _: 1 / 0)


def test_a_line_of_progress_is_shown(capsys: pytest.CaptureFixture[str]) -> None:
    parlour.solve("leduc", target=0, time=1.5, progress=True)
    assert "NashConv" in capsys.readouterr().err


def test_ctrl_c_gives_the_solution_so_far() -> None:
    """The signal comes from a Python thread, which runs only if solving has released the GIL."""
    has_checked = threading.Event()

    def interrupt() -> None:
        has_checked.wait()
        time.sleep(0.1)
        os.kill(os.getpid(), signal.SIGINT)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    try:
        with pytest.raises(parlour.Interrupted) as caught:
            parlour.solve("leduc", target=0, time=100, progress=lambda _: has_checked.set())
    finally:
        signal.signal(signal.SIGINT, before)
    solution = caught.value.result
    assert solution.seconds < 50 and 0 < solution.nash_conv < 5


def test_openspiel_is_optional() -> None:
    code = "import sys; sys.modules['open_spiel'] = None; import parlour; parlour.solve('kuhn')"
    code += "; assert 'pyspiel' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_precision_is_fitted_to_counts_by_position_or_by_name() -> None:
    game = parlour.matrix([[3, 0], [5, 2]], [[3, 5], [0, 2]])
    for counts in [[25, 75], [10, 30]], [{"1": 75, "0": 25}, {0: 10, 1: 30}]:
        fit = parlour.fit_logit(game, counts)
        assert fit.solution.mixed_strategies()[0] == pytest.approx([0.25, 0.75])
        assert fit.interval[0] < fit.precision < fit.interval[1]
    with pytest.raises(parlour.OptionError, match="'cheat' is not one of"):
        parlour.fit_logit(game, [{"cheat": 1}, [1, 1]])


def test_dominated_strategies_are_removed() -> None:
    found = parlour.dominated([[3, 0], [0, 3], [1, 1]])
    [gone] = found.removed
    assert (gone["player"], gone["name"], gone["by"]) == (0, "2", {0: 0.5, 1: 0.5})
    assert parlour.dominated([[1, 1], [1, 0]], weak=True).left == [[0], [1]]


def test_a_logit_equilibrium_of_seven_fields_is_found_on_the_public_tree() -> None:
    solution = parlour.logit(parlour.seven_fields([1, 1, 1, 1]), 10)
    assert solution.summary["public_edges"] and solution.values[0] == pytest.approx(0.665661)


def test_a_warm_start_keeps_its_answer_under_another_algorithm():
    game = parlour.holdem(stack=300, range0="22+,AKs", range1="JJ+,A2s+")
    first = parlour.solve(game, target=1)
    warm = parlour.solve(game, warm_start=first, algorithm="cfr", target=0, iterations=2)
    assert warm.nash_conv <= first.nash_conv + 1e-6
    with pytest.raises(parlour.OptionError, match="not both"):
        parlour.solve(game, warm_start=first, resume=first)


def test_calza_is_a_keyword():
    assert "calza" in parlour.liars_dice([2, 2], calza=True, match="dice", calza_limit=1).title
