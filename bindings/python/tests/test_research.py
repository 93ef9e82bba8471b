"""Rules of one's own, policies, locks, arrays, and games that are never walked."""

import pickle
import re
from pathlib import Path

import numpy as np
import parlour
import pyspiel
import pytest
from open_spiel.python.algorithms import exploitability

NOTEBOOK = Path(__file__).parents[3] / "docs" / "notebook.md"


def test_no_cell_of_the_notebook_has_over_15_lines():
    cells = re.findall(r"```python\n(.*?)```", NOTEBOOK.read_text("utf-8"), re.DOTALL)
    assert len(cells) == 8 and max(len(cell.splitlines()) for cell in cells) <= 15


def curve(game="leduc", **options):
    return [point["average"] for point in parlour.solve(game, trace=[1, 5, 20], **options).trace]


def cfr_plus(sets):
    sets.regrets = np.maximum(sets.regrets + sets.instant, 0)
    return sets.regrets


@pytest.mark.parametrize("tree", ["flat", "public"])
def test_a_rule_in_numpy_gives_the_curve_of_the_built_in_one(tree):
    assert np.allclose(curve(rule=cfr_plus, gamma=1, tree=tree), curve(algorithm="cfr+"), atol=1e-5)


def test_a_schedule_of_constants_gives_the_plain_curve_and_another_does_not():
    plain = curve(algorithm="dcfr")
    assert np.allclose(curve(algorithm="dcfr", alpha=lambda t: 1.5, gamma=lambda t: 2), plain)
    assert not np.allclose(curve(algorithm="dcfr", alpha=lambda t: t / 10), plain)


def test_a_faulty_rule_or_schedule_is_reported():
    with pytest.raises(parlour.StrategyError, match="scores"):
        curve(rule=lambda sets: [1.0])
    with pytest.raises(ZeroDivisionError):
        curve(rule=lambda sets: 1 / 0)
    with pytest.raises(parlour.OptionError, match="gamma"):
        curve(algorithm="dcfr", gamma=lambda t: -1)


def uniform(player, views, actions):
    return np.full((len(views), len(actions)), 1 / len(actions))


@pytest.mark.parametrize("game", ["kuhn", "leduc", "goofspiel", "sheriff", "battleship"])
def test_a_policy_is_evaluated_exactly_in_a_small_game(game):
    assert parlour.evaluate(game, uniform).nash_conv == pytest.approx(
        parlour.evaluate(game).nash_conv
    )


def test_a_faulty_policy_is_reported():
    with pytest.raises(parlour.StrategyError, match="shape"):
        parlour.evaluate("leduc", lambda player, views, actions: [[1.0]])
    with pytest.raises(KeyError):
        parlour.evaluate("leduc", lambda player, views, actions: {}[0])


def test_arrays_agree_with_the_solution():
    solution = parlour.solve(parlour.liars_dice([2, 2]), target=0.02)
    data = parlour.arrays(solution, rows=500)
    assert data.paths[0] == [] and (np.diff(data.reach) <= 1e-9).all()
    assert np.allclose(data.hand_reach.sum(axis=1), data.reach)
    assert np.allclose(data.beliefs.sum(axis=2), 1)
    by_hand = np.nansum(data.probabilities[0] * data.values[0], axis=1)
    assert by_hand @ data.hand_reach[0] == pytest.approx(solution.values[0], abs=1e-6)


def test_the_jack_bluffs_a_queen_that_is_locked_to_fold():
    deal = ("card 0", "card 1")
    solution = parlour.solve("kuhn", locks={(*deal, "bet"): "pass"})
    rows = {row["action"]: row for row in parlour.study(solution, deal)}
    assert rows["bet"]["probability"] > 0.99 and rows["bet"]["value"] > rows["pass"]["value"]
    with pytest.raises(parlour.Error, match="fly"):
        parlour.solve("kuhn", locks={deal: "fly"})
    with pytest.raises(parlour.OptionError, match="two different ways"):
        parlour.solve("kuhn", locks={deal: "bet", ("card 0", "card 2"): "pass"})
    assert pickle.loads(pickle.dumps(solution)).nash_conv == solution.nash_conv


def test_a_policy_can_be_pickled():
    copy = pickle.loads(pickle.dumps(parlour.policy("leduc", uniform)))
    assert parlour.evaluate("leduc", copy).nash_conv == pytest.approx(4.747222222)


def test_exploiting_keeps_its_worst_case():
    found = parlour.exploit("kuhn", 0, None, worst_case=-0.1, target=1e-5)
    assert found.value > 0.2
    assert parlour.evaluate("kuhn", found.profile).bounds[0] >= -0.1


def test_advice_has_values_and_a_report_is_written(tmp_path):
    solution = parlour.solve(parlour.liars_dice([1, 1]))
    advice = parlour.advise(solution, [6], ["1x5"])
    best = max(advice.actions, key=lambda row: row["advised"])
    assert best["action"] == "1x6" and best["value"] == pytest.approx(1, abs=0.01)
    solution.report(tmp_path / "page.html")
    assert "Liar" in (tmp_path / "page.html").read_text("utf-8")


def test_a_message_names_no_flag_of_the_command():
    match = parlour.liars_dice([2, 2], match="dice")
    calls = [
        lambda: parlour.advise(parlour.solve(match, iterations=5), "1,2", score="7:7"),
        lambda: parlour.solve(parlour.liars_dice([5, 5]), tree="flat"),
        lambda: parlour.solve("kuhn", algorithm="cfr", eta=1),
        lambda: parlour.leduc(max_raises=0),
    ]
    for call in calls:
        with pytest.raises(parlour.Error) as raised:
            call()
        assert not re.search(r"--[a-z]|parlour [a-z]+ ", str(raised.value))


@pytest.mark.parametrize("name", ["goofspiel(num_cards=4)", "dark_hex_ir(board_size=2)"])
def test_perfect_recall_loads_a_game_that_forgets(name):
    game = pyspiel.load_game(name.replace("4)", "4,points_order=descending)"))
    with pytest.raises(parlour.ImperfectRecallError, match="perfect_recall"):
        parlour.solve(game)
    assert parlour.solve(parlour.game(game, perfect_recall=True)).converged


def test_a_simultaneous_game_has_a_tabular_policy():
    game = pyspiel.load_game("goofspiel(num_cards=3,imp_info=True,points_order=descending)")
    solution = parlour.solve(game)
    tabular = solution.to_openspiel().to_tabular()
    assert exploitability.nash_conv(game, tabular) == pytest.approx(solution.nash_conv, abs=1e-9)


def test_sampling_needs_no_walk():
    game = pyspiel.load_game("dark_hex(board_size=4)")
    ready = parlour.game(game, perfect_recall=True, walk=False)
    solution = parlour.solve(ready, algorithm="outcome-sampling", iterations=20, time=5)
    assert solution.nash_conv is None and solution.iterations > 0
    assert (
        sum(solution.to_openspiel().action_probabilities(game.new_initial_state()).values()) > 0.99
    )


def test_a_walk_keeps_to_its_limits():
    game = pyspiel.load_game("tiny_bridge_4p")
    for limits in {"memory": "20M"}, {"time": 0.5}:
        with pytest.raises((parlour.TooLargeError, parlour.StoppedError)):
            parlour.solve(game, **limits)
    assert parlour.solve(game, algorithm="outcome-sampling", time=1).iterations > 0
