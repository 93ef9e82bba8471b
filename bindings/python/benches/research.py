"""Times a rule in NumPy beside the same rule built in, and the listing of training rows."""

import time
from collections.abc import Callable

import numpy as np
import parlour
from numpy.typing import NDArray

ITERATIONS = 200
ROWS = 100_000


def dcfr_plus(sets: parlour.Sets) -> NDArray[np.float64]:
    power = (sets.iteration - 1) ** 1.5
    sets.regrets = np.maximum(power / (power + 1) * sets.regrets + sets.instant, 0)
    return np.asarray(sets.regrets, np.float64)


def best_of_three(work: Callable[[], object]) -> float:
    def seconds() -> float:
        started = time.process_time()
        work()
        return time.process_time() - started

    return min(seconds() for _ in range(3))


def compare_rules(tree: str) -> None:
    game = parlour.leduc(ranks=13)
    ours = parlour.start(game, rule=dcfr_plus, gamma=4, tree=tree, threads=1)
    built_in = parlour.start(game, algorithm="dcfr+", tree=tree, threads=1)
    slow = best_of_three(lambda: ours.step(ITERATIONS))
    fast = best_of_three(lambda: built_in.step(ITERATIONS))
    print(f"{tree} tree: NumPy {slow:.2f} s, built in {fast:.2f} s, ratio {slow / fast:.2f}")


def main() -> None:
    print(f"CPU time on one thread. {ITERATIONS} iterations of DCFR+ on Leduc poker with 13 ranks:")
    compare_rules("flat")
    compare_rules("public")
    solution = parlour.solve(parlour.liars_dice([5, 5]), target=0.01)
    seconds = best_of_three(lambda: parlour.arrays(solution, ROWS, threads=1))
    print(f"{ROWS} rows at five dice each: {seconds:.2f} s")


if __name__ == "__main__":
    main()
