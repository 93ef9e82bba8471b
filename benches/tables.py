"""Makes the tables of docs/performance.md that need no peer."""

import argparse
import math
import sys
from collections.abc import Iterator, Sequence
from statistics import median

from runs import build_parlour, duration, parlour, print_table, size

# A game, and the NashConv and the seconds at which its run ends.
TARGETS = [
    ("liars-dice --dice 1,1 --wild top", 1e-6, 1),
    ("liars-dice --dice 2,2", 1e-4, 2),
    ("liars-dice --dice 3,3", 5e-3, 60),
    ("liars-dice --dice 5,5 --raise max", 1e-3, 10),
    ("liars-dice --dice 5,5", 0.01, 1200),
    ("liars-dice --dice 5,5", 0.005, 60),
    ("liars-dice --dice 5,5", 0.001, 60),
    ("liars-dice --dice 5,5 --calza", 0.005, 60),
    ("liars-dice --dice 3,3 --reroll --raise max", 1e-2, 60),
    ("liars-dice --banknotes 3", 1e-2, 60),
    ("liars-dice --dice 1,1,1 --stake 5 --cut 1", 1e-2, 20),
    ("liars-dice --dice 2,2 --match dice", 1e-3, 20),
    ("liars-dice --dice 1,1,1 --match tavern --mugs 11", 0.05, 120),
    ("seven-fields --budgets 20,19 --payoff pot", 1e-3, 10),
    ("seven-fields --budgets 1,1,1,1 --teams 0,1,0,1", 1e-4, 10),
    ("seven-fields --budgets 1,1,1,1,1", 1e-2, 60),
    *(
        (f"seven-fields --budgets {budgets} --payoff {payoff} --adjacency {adjacency}", 1e-3, 10)
        for budgets in ["2,2,2", "3,2,1"]
        for payoff in ["prize", "pot"]
        for adjacency in ["chain", "step"]
    ),
]
# The same for the tables at which people play.
REAL_TABLES = [
    ("liars-dice --dice 5,5 --raise perudo", 0.005, 30),
    ("liars-dice --dice 5,5 --rules perudo", 0.005, 120),
    ("liars-dice --dice 5,5 --rules bluff", 0.005, 120),
    ("liars-dice --dice 5,5,5", 0.004, 120),
    ("liars-dice --dice 5,5,5,5 --raise perudo", 0.1, 120),
    ("liars-dice --dice 5,5,5,5,5,5 --raise perudo", 0.3, 120),
    ("liars-dice --dice 5,5 --reroll", 0.1, 120),
    ("liars-dice --banknotes 7", 0.03, 120),
    ("liars-dice --dice 5,5,5 --rules perudo", 0.05, 600),
    ("liars-dice --dice 5,5,5 --match tavern", 0.2, 600),
    ("seven-fields --budgets 1,1,1,1,1,1 --teams 0,1,0,1,0,1", 0.001, 60),
    ("seven-fields --budgets 1,1,1,1,1,1,1,1", 0.002, 60),
    ("seven-fields --budgets 1,1,1,1,1,1,1,1,1,1", 0.01, 600),
]
LONG_RUNS = [
    ("liars-dice --dice 5,5", 2e-4, 900),
    ("liars-dice --dice 5,5", 5e-5, 900),
    ("liars-dice --dice 5,5 --wild ones --memory 8G", 1e-3, 900),
    ("liars-dice --dice 5,5,5,5 --rules perudo", 1e-3, 1200),
]
HOLDEM = [
    ("holdem --threads 1", 0.5, 60),
    ("holdem --bets 0.25,0.5,1,2 --raises 0.4,1,2 --threads 1", 0.5, 120),
    ("holdem --board 4s8hTc9h --stack 2250 --threads 1", 0.5, 120),
    ("holdem --board 4s8hTc9h --stack 2250", 0.5, 120),
    ("holdem --board 4s8hTc9h", 5, 300),
]
THREADED = [
    "liars-dice --dice 5,5 --iterations 1000",
    "liars-dice --dice 5,5,5 --iterations 400",
    "holdem --board 4s8hTc9h --stack 2250 --target 0.5",
]
HEADING = ["Game", "NashConv", "Time", "Memory"]
RULES = {"Plain": "", "Wild ones": "--wild ones", "Perudo's raises": "--raise perudo"}


def interval(low: float, high: float) -> str:
    """Rounds outwards, so that it still holds the value."""
    return f"{math.floor(low * 1e4) / 1e4:.4f} to {math.ceil(high * 1e4) / 1e4:.4f}"


def target_rows(
    games: Sequence[tuple[str, float, int]], with_values: bool = False
) -> Iterator[list[str]]:
    for game, target, seconds in games:
        found = parlour(f"solve {game} --target {target} --time {seconds}")
        reached = f"{found['nash_conv']:.2g}"
        row = [f"`{game}`", reached, duration(found["seconds"]), size(found["peak"])]
        if with_values:
            seats = ", ".join(f"{value:.3f}" for value in found["values"])
            row.append(interval(*found["bounds"]) if found.get("bounds") else seats)
        yield row


def targets(_: argparse.Namespace) -> None:
    print_table(HEADING, target_rows(TARGETS))


def real(_: argparse.Namespace) -> None:
    print_table(HEADING, target_rows(REAL_TABLES))


def holdem(_: argparse.Namespace) -> None:
    print_table(HEADING, target_rows(HOLDEM))


def values(arguments: argparse.Namespace) -> None:
    """Each cell has a proven interval for the value. The pairs short of NashConv 0.003 follow."""
    short: list[str] = []

    def cell(rule: str, opener: int, other: int) -> str:
        solve = f"solve liars-dice --dice {opener},{other} {rule}"
        found = parlour(f"{solve} --target 0.003 --time {arguments.seconds}")
        (low, high), seconds = found["bounds"], found["seconds"]
        if not found["converged"]:
            short.append(f"{opener},{other}: {found['nash_conv']:.2g}")
        # A closer look is cheap for a small game, and worth it where the sign is open.
        if found["converged"] and (seconds < 0.5 or low < 0 < high):
            longer = arguments.seconds if low < 0 < high else 2
            closer = parlour(f"{solve} --target 0.0005 --time {longer}")["bounds"]
            low, high = max(low, closer[0]), min(high, closer[1])
        return interval(low, high)

    counts = range(1, 6)
    for title, rule in RULES.items():
        rows = ([str(own), *(cell(rule, own, other) for other in counts)] for own in counts)
        print_table([title, *(f"against {other}" for other in counts)], rows)
        print(f"{len(counts) ** 2 - len(short)} pairs reach 0.003.", "; ".join(short), end="\n\n")
        short.clear()


def long(_: argparse.Namespace) -> None:
    print_table([*HEADING, "Values"], target_rows(LONG_RUNS, with_values=True))


def growth(_: argparse.Namespace) -> None:
    def row(dice: int) -> list[str]:
        game = f"liars-dice --dice {dice},{dice}"
        histories = parlour(f"info {game} --memory 1M")["estimated_size"]["histories"]
        found = parlour(f"solve {game} --target 0.02 --time 600")
        figures = [f"{found['public_edges']:,}", duration(found["seconds"]), size(found["peak"])]
        return [str(dice), f"{histories:.0e}", *figures]

    heading = ["Dice each", "Histories (estimated)", "Actions in the strategies", "Time", "Memory"]
    print_table(heading, map(row, range(1, 7)))


def threads(_: argparse.Namespace) -> None:
    """The serial share is the one that Amdahl's law needs to give the speed-up of two threads."""

    def row(game: str) -> list[str]:
        runs = [[parlour(f"solve {game} --threads {count}") for count in (1, 2)] for _ in range(5)]
        if len({found["nash_conv"] for pair in runs for found in pair}) > 1:
            sys.exit(f"the threads change the result of {game}")
        one, two = (median(pair[at]["seconds"] for pair in runs) for at in (0, 1))
        serial = max(2 * two / one - 1, 0)
        on_many = (f"{1 / (serial + (1 - serial) / cores):.0f}" for cores in (16, 64))
        times = [duration(one), duration(two), f"{one / two:.2f}"]
        return [f"`{game}`", *times, f"{serial:.0%}", *on_many]

    heading = ["Game", "One thread", "Two", "Speed-up", "Serial share", "On 16 cores", "On 64"]
    print_table(heading, map(row, THREADED))


def main() -> None:
    makers = [targets, real, holdem, long, values, growth, threads]
    tables = {table.__name__: table for table in makers}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("--seconds", type=float, default=30, help="for `values`")
    arguments = parser.parse_args()
    build_parlour()
    tables[arguments.table](arguments)


if __name__ == "__main__":
    main()
