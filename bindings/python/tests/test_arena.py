import numpy as np
import parlour
import pytest


def test_known_strategies_in_a_small_game_get_their_exact_values():
    game = parlour.kuhn()
    solution = parlour.solve(game)
    found = parlour.arena(game, [solution, "random"], games=10)
    first = parlour.evaluate(game, [solution, None]).values[0]
    second = parlour.evaluate(game, [None, solution]).values[1]
    assert found.games == 10
    assert found.results[0].mean == pytest.approx((first + second) / 2)


@pytest.mark.parametrize(
    "answer",
    [
        lambda actions: actions[-1],
        lambda actions: np.int64(len(actions) - 1),
        lambda actions: {actions[-1]: 1},
        lambda actions: np.eye(len(actions))[-1],
    ],
)
def test_lbr_beats_a_function_that_always_calls(answer):
    def caller(view, actions):
        return answer(actions)

    found = parlour.arena(parlour.liars_dice(dice=[2, 2]), ["lbr", caller], games=20)
    assert [one.name for one in found.results] == ["lbr", "caller"]
    assert found.results[0].interval[0] > 0.8
    assert "estimate" in found.note


def test_faults_name_their_cause():
    game = parlour.kuhn()
    with pytest.raises(ZeroDivisionError):
        parlour.arena(game, ["random", lambda view, actions: 1 / 0])
    with pytest.raises(parlour.StrategyError, match="not a legal action"):
        parlour.arena(game, ["random", lambda view, actions: "resign"])
    with pytest.raises(parlour.OptionError, match="none of advice"):
        parlour.arena(game, ["random", "nobody"])
    with pytest.raises(parlour.OptionError, match="list of 2"):
        parlour.arena(game, ["random"])
