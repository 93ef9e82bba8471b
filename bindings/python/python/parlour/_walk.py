"""Walks a game once, and writes it as the text of an `.efg` file."""

import random
import time
from collections.abc import Callable, Hashable, Mapping
from collections.abc import Set as AbstractSet
from numbers import Integral
from typing import Any, NamedTuple, TypeAlias

from ._errors import GameError, StoppedError, TooLargeError
from ._rules import CHANCE, OVER, Rules
from ._snapshot import is_plain, snapshot
from ._spelling import quoted, simplest

MAX_HISTORIES = 5_000_000
_MAX_DEPTH = 100_000
_MAX_PLAYERS = 64
# Random lines of play give an unbiased estimate of the size. A game is refused unseen if each of
# some such estimates passes the limit by this factor, which by chance happens once in 10,000.
_ESTIMATES, _LINES, _MARGIN = 4, 8, 10
# About the bytes of a history and of an information set, here and once the game is read.
_HISTORY_BYTES, _SET_BYTES = 150, 2500
_HISTORIES_A_CHECK = 1024
# As in a file: probabilities whose sum is this near to 1 were rounded, and are scaled.
_ROUNDING = 0.0201

Label: TypeAlias = Callable[[Any, int | None, Any], str]
"""The name of an action, from the state and the player, who is None for chance."""
# The history as a linked list of actions, the latest first.
_History: TypeAlias = tuple[Any, "_History"] | None
# A state, the actions of those who have chosen in it unseen, the history and its length.
Node: TypeAlias = tuple[Any, tuple[Any, ...], _History, int]


class Allowance(NamedTuple):
    """What a walk may take. `deadline` is a reading of `time.monotonic`."""

    histories: int
    memory: int
    deadline: float


class InformationSet(NamedTuple):
    """An information set, with the first state that the walk met in it."""

    view: Hashable
    actions: list[Any]
    state: Any
    line: str


class Walk:
    """`sets` has each player's information sets, in the order of their numbers.

    Rules that are `trusted` are known to leave their states unchanged.
    """

    def __init__(self, rules: Rules, label: Label | None = None, trusted: bool = False) -> None:
        self.rules, self._is_trusted = rules, trusted
        self.label: Label = label or (lambda _state, _player, action: str(action))
        players = rules.players() if callable(rules.players) else rules.players
        if not (isinstance(players, Integral) and 1 <= int(players) <= _MAX_PLAYERS):
            raise GameError(f"invalid game: {players!r} players are not from 1 to {_MAX_PLAYERS}")
        self.sets: list[dict[Hashable, InformationSet]] = [{} for _ in range(players)]
        self.root: Node = (rules.start(), (), None, 0)
        self._endings: dict[tuple[Any, ...], str] = {}
        self._lotteries: dict[tuple[tuple[str, Any], ...], str] = {}

    def to_efg(self, title: str, allowance: Allowance) -> str:
        if self.is_far_over(allowance.histories):
            raise _too_large(f"far over {allowance.histories}")
        names = " ".join(f'"Player {player}"' for player in range(len(self.sets)))
        lines = [f'EFG 2 R {quoted(title)} {{ {names} }} ""']
        stack: list[Node] = [self.root]
        while stack:
            if len(lines) > allowance.histories:
                raise _too_large(f"over {allowance.histories}")
            if len(lines) % _HISTORIES_A_CHECK == 0:
                self._require_within(allowance, len(lines))
            node = stack.pop()
            turn = self.rules.turn(node[0])
            if turn is OVER:
                lines.append(self._ending(node))
                continue
            if turn is CHANCE:
                chances = self.chances(node)
                lines.append(self._lottery(node, chances))
                actions = [action for action, _ in chances]
            else:
                line, actions = self._decision(node, self.mover(node, turn))
                lines.append(line)
            stack += self.children(node, turn, actions[::-1])
        return "\n".join(lines)

    def _require_within(self, allowance: Allowance, histories: int) -> None:
        advice = 'allow more, or sample it with algorithm="mccfr"'
        if time.monotonic() > allowance.deadline:
            raise StoppedError(
                f"the time ran out after {histories} histories of the game; {advice}"
            )
        if _HISTORY_BYTES * histories + _SET_BYTES * sum(map(len, self.sets)) > allowance.memory:
            reason = f"the game passes the memory limit after {histories} histories"
            raise TooLargeError(f"too large: {reason}; {advice}")

    def is_far_over(self, histories: int) -> bool:
        """Whether a few random lines of play show that the game has far more than so many."""
        choose, enough = random.Random(0).choice, _LINES * _MARGIN * histories

        def line() -> int:
            node, width = self.root, 1
            while width <= enough and (turn := self.rules.turn(node[0])) is not OVER:
                if turn is CHANCE:
                    actions = [action for action, _ in self.chances(node)]
                else:
                    actions = self.actions(node, self.mover(node, turn))
                width *= len(actions)
                [node] = self.children(node, turn, [choose(actions)])
            return width

        return all(sum(line() for _ in range(_LINES)) > enough for _ in range(_ESTIMATES))

    def children(self, node: Node, turn: Any, actions: list[Any]) -> list[Node]:
        if self._is_trusted:
            return [self._child(node, turn, action) for action in actions]
        before, children = snapshot(node[0], {id(self.rules)}), []
        for action in actions:
            children.append(self._child(node, turn, action))
            if snapshot(node[0], {id(self.rules)}) != before:
                reason = f"next has changed the state that it was given with the action {action!r}"
                raise _fault(node, f"{reason}; return a changed copy instead")
        return children

    def _require_comparable(self, node: Node, player: int, view: Hashable) -> None:
        """A view that equals only itself would make each history an information set of its own."""
        again = self.root
        for action in _history(node):
            again = self._child(again, self.rules.turn(again[0]), action)
        if self.rules.view(again[0], player) != view:
            reason = f"the view {view!r} differs when the same actions are played again"
            advice = "if it compares by identity, use a tuple or a frozen dataclass"
            raise _fault(node, f"{reason}; {advice}")

    def _child(self, node: Node, turn: Any, action: Any) -> Node:
        state, chosen, history, depth = node
        if depth == _MAX_DEPTH:
            raise TooLargeError(f"too large: a history is longer than {_MAX_DEPTH} actions")
        history = (action, history)
        if isinstance(turn, list | tuple | range):
            action = (*chosen, action)
            # The rules learn of the actions only once all have chosen, so no view can leak one.
            if len(action) < len(turn):
                return state, action, history, depth + 1
        return self.rules.next(state, action), (), history, depth + 1

    def mover(self, node: Node, turn: Any) -> int:
        player: Any = turn
        if isinstance(turn, list | tuple | range) and len(set(turn)) == len(turn) > len(node[1]):
            player = turn[len(node[1])]
        if not (isinstance(player, int | Integral) and 0 <= int(player) < len(self.sets)):
            raise _fault(node, f"the turn {turn!r} is no player, list of players, CHANCE or OVER")
        return int(player)

    def actions(self, node: Node, player: int) -> list[Any]:
        actions = list(self.rules.actions(node[0], player))
        if not actions:
            raise _fault(node, f"player {player} has no actions")
        return actions

    def chances(self, node: Node) -> list[tuple[Any, Any]]:
        if not hasattr(self.rules, "chances"):
            raise _fault(node, "it is chance's turn, but the game has no method chances")
        given = self.rules.chances(node[0])
        chances = list(given.items() if isinstance(given, Mapping) else given)
        if not chances or any(
            not isinstance(one, tuple | list) or len(one) != 2 for one in chances
        ):
            raise _fault(node, "chances must give pairs of an action and its probability")
        return chances

    def _decision(self, node: Node, player: int) -> tuple[str, list[Any]]:
        state, own = node[0], self.sets[player]
        view, actions = self.rules.view(state, player), self.actions(node, player)
        try:
            known = own.get(view)
        except TypeError:
            raise _fault(node, f"the view {view!r} is not hashable; use a tuple") from None
        if known is None:
            if not (self._is_trusted or is_plain(view)):
                self._require_comparable(node, player, view)
            head = f'p "" {player + 1} {len(own) + 1}'
            own[view] = InformationSet(view, actions, state, head + " 0")
            labels = " ".join(quoted(self.label(state, player, action)) for action in actions)
            return f"{head} {quoted(view)} {{ {labels} }} 0", actions
        if known.actions != actions:
            raise _fault(node, f"the actions differ within the information set {view!r}")
        return known.line, actions

    def _lottery(self, node: Node, chances: list[tuple[Any, Any]]) -> str:
        key = tuple((self.label(node[0], None, action), chance) for action, chance in chances)
        try:
            return self._lotteries[key]
        except (KeyError, TypeError):
            spelt = _numbers(node, "a probability", [chance for _, chance in key])
        floats = [float(chance) for _, chance in key]
        if min(floats) < 0 or abs(sum(floats) - 1) > _ROUNDING:
            raise _fault(node, f"{floats} is not a probability distribution")
        head = f'c "" {len(self._lotteries) + 1}'
        self._lotteries[key] = head + " 0"
        pairs = " ".join(f"{quoted(name)} {p}" for (name, _), p in zip(key, spelt, strict=True))
        return f'{head} "" {{ {pairs} }} 0'

    def payoffs(self, node: Node) -> tuple[Any, ...]:
        given = self.rules.payoffs(node[0])
        players = range(len(self.sets))
        if isinstance(given, Mapping) and set(given) == set(players):
            given = [given[player] for player in players]
        elif isinstance(given, Mapping | AbstractSet):
            reason = f"the payoffs {given!r} do not say who gets what"
            raise _fault(node, f"{reason}; give a list, or a dictionary by the players' numbers")
        payoffs = tuple(given) if hasattr(given, "__iter__") else ()
        if len(payoffs) != len(self.sets):
            raise _fault(node, f"{given!r} is not a payoff for each of {len(self.sets)} players")
        return payoffs

    def _ending(self, node: Node) -> str:
        payoffs = self.payoffs(node)
        try:
            return self._endings[payoffs]
        except (KeyError, TypeError):
            spelt = _numbers(node, "a payoff", list(payoffs))
        head = self._endings[payoffs] = f't "" {len(self._endings) + 1}'
        return f'{head} "" {{ {" ".join(spelt)} }}'


def _numbers(node: Node, what: str, values: list[Any]) -> list[str]:
    try:
        return [simplest(value) for value in values]
    except ValueError as error:
        raise _fault(node, f"{what} is wrong: {error}") from None


def _history(node: Node) -> list[Any]:
    actions, history = [], node[2]
    while history is not None:
        action, history = history
        actions.append(action)
    return actions[::-1]


def _fault(node: Node, reason: str) -> GameError:
    history = ", ".join(map(str, _history(node)))
    return GameError(f"invalid game: {reason}, after the history [{history}]")


def _too_large(size: str) -> TooLargeError:
    advice = 'sample it with algorithm="mccfr", or raise max_histories in parlour.game'
    return TooLargeError(f"too large: the game has {size} histories; {advice}")
