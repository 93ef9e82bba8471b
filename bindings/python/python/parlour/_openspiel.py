"""OpenSpiel's games as rules, and its policies. Only this file imports OpenSpiel."""

from collections.abc import Callable, Hashable
from typing import Any

import pyspiel
from open_spiel.python.policy import Policy, TabularPolicy

from ._errors import StrategyError, UnsupportedError
from ._recall import Recalling, Remembered
from ._rules import CHANCE, OVER, Rules, Turn

_CHANCE = int(pyspiel.PlayerId.CHANCE)
_SIMULTANEOUS = int(pyspiel.PlayerId.SIMULTANEOUS)
_TERMINAL = int(pyspiel.PlayerId.TERMINAL)


class SpielRules:
    """A `pyspiel.Game` as `Rules`."""

    def __init__(self, game: Any) -> None:
        kind = game.get_type()
        self.game, self.title, self.players = game, str(game), game.num_players()
        self._has_views = kind.provides_information_state_string
        if kind.chance_mode == kind.ChanceMode.SAMPLED_STOCHASTIC:
            raise UnsupportedError(f"{game} samples its chance events, so it has no tree to walk")
        if kind.dynamics == kind.Dynamics.MEAN_FIELD:
            raise UnsupportedError(f"{game} is a mean-field game, which has no tree to walk")
        if not self._has_views and kind.information != kind.Information.PERFECT_INFORMATION:
            raise UnsupportedError(f"{game} has no information state strings")

    def start(self) -> Any:
        return self.game.new_initial_state()

    def turn(self, state: Any) -> int | list[int] | Turn:
        player: int = state.current_player()
        if player == _TERMINAL:
            return OVER
        if player == _SIMULTANEOUS:
            return self._movers(state)
        return CHANCE if player == _CHANCE else player

    def _movers(self, state: Any) -> list[int]:
        return [player for player in range(self.players) if state.legal_actions(player)]

    def actions(self, state: Any, player: int) -> Any:
        return state.legal_actions(player)

    def chances(self, state: Any) -> Any:
        return state.chance_outcomes()

    def next(self, state: Any, action: int | tuple[int, ...]) -> Any:
        if not isinstance(action, tuple):
            return state.child(action)
        chosen = dict(zip(self._movers(state), action, strict=True))
        child = state.clone()
        # As in OpenSpiel's own algorithms, a player without a choice is given the action 0.
        child.apply_actions([chosen.get(player, 0) for player in range(self.players)])
        return child

    def view(self, state: Any, player: int) -> Hashable:
        view: str = (
            state.information_state_string(player) if self._has_views else state.history_str()
        )
        return view

    def payoffs(self, state: Any) -> Any:
        return state.returns()

    def label(self, state: Any, player: int | None, action: int) -> str:
        return str(_own(state).action_to_string(_CHANCE if player is None else player, action))


def _own(state: Any) -> Any:
    return state.state if isinstance(state, Remembered) else state


class SolvedPolicy(Policy):  # type: ignore[misc]
    """A strategy as an OpenSpiel policy. It is looked up by player, so views may coincide."""

    def __init__(
        self,
        game: Any,
        rules: Rules,
        look_up: Callable[[int, Hashable, list[int]], dict[int, float]],
    ) -> None:
        super().__init__(game, list(range(game.num_players())))
        self._rules, self._look_up = rules, look_up

    def action_probabilities(self, state: Any, player_id: int | None = None) -> dict[int, float]:
        player = state.current_player() if player_id is None else player_id
        if not (actions := state.legal_actions(player)):
            return {0: 1.0}
        return self._look_up(player, self._rules.view(self._replayed(state), player), actions)

    def _replayed(self, state: Any) -> Any:
        """With the players' memories, if they have been given perfect recall."""
        if not isinstance(self._rules, Recalling):
            return state
        at, history = self._rules.start(), state.history()
        while history:
            turn = self._rules.turn(at)
            if isinstance(turn, list):
                at = self._rules.next(at, tuple(history[player] for player in turn))
                history = history[self._rules.players :]
            else:
                at, history = self._rules.next(at, history[0]), history[1:]
        return at

    def to_tabular(self, states: Any = None) -> Any:
        """OpenSpiel's own method asks for no player, so it fails where several act at once."""
        if isinstance(self._rules, Recalling):
            raise UnsupportedError(
                "a table has OpenSpiel's information sets, without perfect recall"
            )
        table = TabularPolicy(self.game, self.player_ids, states=states)
        for state in table.states:
            players = self.player_ids if state.is_simultaneous_node() else [state.current_player()]
            for player in players:
                row = table.state_lookup.get(table._state_key(state, player))
                if row is not None and state.legal_actions(player):
                    mix = self.action_probabilities(state, player)
                    table.action_probability_array[row] = 0
                    table.action_probability_array[row, list(mix)] = list(mix.values())
        return table


def ask(policy: Any, state: Any, player: int) -> dict[int, float]:
    """What a policy of OpenSpiel, in Python or in C++, plays in `state`."""
    state = _own(state)
    try:
        if not isinstance(policy, pyspiel.Policy):
            return dict(policy.action_probabilities(state, player))
        if state.is_simultaneous_node():
            return dict(policy.action_probabilities(state.information_state_string(player)))
        return dict(policy.action_probabilities(state))
    except (LookupError, pyspiel.SpielError) as error:
        reason = f"the policy has no answer for player {player} after [{state.history_str()}]"
        raise StrategyError(f"invalid strategy: {reason}") from error
