"""Steps through a game for the native solver, which then needs no walk of its tree."""

from collections.abc import Hashable
from typing import Any, TypeAlias

from ._calls import guarded
from ._rules import CHANCE, OVER
from ._walk import Node, Walk

_NO_PLAYER = -1
# What the solver hands back, the mover, the view, the actions' numbers, and chances or payoffs.
_Described: TypeAlias = tuple[tuple[Node, Any, list[Any]], int, str, list[int], list[float]]


class Stepper:
    """It numbers the actions and names the views as it meets them."""

    def __init__(self, walk: Walk) -> None:
        self._walk = walk
        self._numbers: dict[tuple[int | None, Hashable], int] = {}
        self._labels: list[str] = []
        self._names: dict[Hashable, str] = {}
        self.start, self.next = guarded(self._start), guarded(self._next)

    def _start(self) -> _Described:
        return self._describe(self._walk.root)

    def _next(self, at: tuple[Node, Any, list[Any]], index: int) -> _Described:
        node, turn, actions = at
        return self._describe(self._walk.children(node, turn, [actions[index]])[0])

    def label(self, number: int) -> str:
        return self._labels[number]

    def name(self, view: Hashable) -> str:
        """Views that print alike get different names."""
        if isinstance(view, str):
            return view
        if view not in self._names:
            self._names[view] = f"{view!r} #{len(self._names)}"
        return self._names[view]

    def _describe(self, node: Node) -> _Described:
        walk, turn = self._walk, self._walk.rules.turn(node[0])
        if turn is OVER:
            return (node, turn, []), _NO_PLAYER, "", [], [float(one) for one in walk.payoffs(node)]
        if turn is CHANCE:
            pairs = walk.chances(node)
            actions, total = [action for action, _ in pairs], sum(float(p) for _, p in pairs)
            numbers, chances = self._numbered(node, None, actions), [p / total for _, p in pairs]
            return (node, turn, actions), _NO_PLAYER, "", numbers, chances
        player = walk.mover(node, turn)
        actions, view = walk.actions(node, player), self.name(walk.rules.view(node[0], player))
        return (node, turn, actions), player, view, self._numbered(node, player, actions), []

    def _numbered(self, node: Node, player: int | None, actions: list[Any]) -> list[int]:
        numbers = []
        for action in actions:
            key = (player, action if isinstance(action, Hashable) else repr(action))
            if key not in self._numbers:
                self._numbers[key] = len(self._labels)
                self._labels.append(self._walk.label(node[0], player, action))
            numbers.append(self._numbers[key])
        return numbers
