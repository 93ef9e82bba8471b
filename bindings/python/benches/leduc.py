"""Times OpenSpiel's Leduc poker to NashConv 1e-3, here and by OpenSpiel's C++ CFR+."""

import statistics
import time

import parlour
import pyspiel

TARGET = 1e-3
ITERATIONS_A_CHECK = 10


def ours() -> tuple[float, float]:
    """With loading and walking the game, and all checks."""
    wall, cpu = time.perf_counter(), time.process_time()
    solution = parlour.solve(pyspiel.load_game("leduc_poker"), target=TARGET, threads=1)
    assert solution.converged
    return time.perf_counter() - wall, time.process_time() - cpu


def theirs() -> tuple[float, float, int]:
    """The iterations alone, without the checks."""
    game = pyspiel.load_game("leduc_poker")
    solver, wall, cpu, iterations = pyspiel.CFRPlusSolver(game), 0.0, 0.0, 0
    while iterations == 0 or pyspiel.nash_conv(game, solver.average_policy()) > TARGET:
        wall, cpu = wall - time.perf_counter(), cpu - time.process_time()
        for _ in range(ITERATIONS_A_CHECK):
            solver.evaluate_and_update_policy()
        wall, cpu = wall + time.perf_counter(), cpu + time.process_time()
        iterations += ITERATIONS_A_CHECK
    return wall, cpu, iterations


def main() -> None:
    runs = [ours() for _ in range(5)]
    wall, cpu = map(statistics.median, zip(*runs, strict=True))
    print(f"Parlour    {wall:.3f} s, {cpu:.3f} s of CPU; the first run {runs[0][1]:.3f} s of CPU")
    peer_wall, peer_cpu, iterations = theirs()
    print(f"OpenSpiel  {peer_wall:.3f} s, {peer_cpu:.3f} s of CPU, {iterations} iterations")
    print(f"Ratio      {peer_wall / wall:.0f}, and {peer_cpu / cpu:.0f} in CPU time")


if __name__ == "__main__":
    main()
