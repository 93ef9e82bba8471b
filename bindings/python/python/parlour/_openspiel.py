"""OpenSpiel's games as rules, and its policies. Only this file imports OpenSpiel."""

from collections.abc import Hashable, Mapping
from typing import Any

import pyspiel
from open_spiel.python.policy import Policy

from ._errors import StrategyError, UnsupportedError
from ._rules import CHANCE, OVER, Turn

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
        return str(state.action_to_string(_CHANCE if player is None else player, action))


class SolvedPolicy(Policy):  # type: ignore[misc]
    """A strategy as an OpenSpiel policy. It is looked up by player, so views may coincide."""

    def __init__(self, game: Any, table: Mapping[tuple[int, Hashable], dict[int, float]]) -> None:
        super().__init__(game, list(range(game.num_players())))
        self._rules, self._table = SpielRules(game), table

    def action_probabilities(self, state: Any, player_id: int | None = None) -> dict[int, float]:
        player = state.current_player() if player_id is None else player_id
        if not state.legal_actions(player):
            return {0: 1.0}
        return dict(self._table[player, self._rules.view(state, player)])


def ask(policy: Any, state: Any, player: int) -> dict[int, float]:
    """What a policy of OpenSpiel, in Python or in C++, plays in `state`."""
    try:
        if not isinstance(policy, pyspiel.Policy):
            return dict(policy.action_probabilities(state, player))
        if state.is_simultaneous_node():
            return dict(policy.action_probabilities(state.information_state_string(player)))
        return dict(policy.action_probabilities(state))
    except (LookupError, pyspiel.SpielError) as error:
        reason = f"the policy has no answer for player {player} after [{state.history_str()}]"
        raise StrategyError(f"invalid strategy: {reason}") from error
