"""Checks that `parlour solve` keeps its limits, in a seeded sweep over the largest games.

A run must end within its time plus 10% plus a second, and within two seconds of Ctrl-C. It must
stay under its memory plus 20% plus 30 MB. One that has not reached its target must use 85% of its
time. A game that cannot fit may be refused instead, within the same time and memory.
"""

import argparse
import json
import math
import os
import random
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from runs import TARGET, build_parlour, print_table

MB = 2**20


class Case(NamedTuple):
    game: str
    seconds: float
    megabytes: int
    # Whether `seconds` is the moment of Ctrl-C instead of the time limit.
    interrupted: bool = False
    # Whether to ask for text, which takes other work than JSON.
    is_for_people: bool = False


# Each of these once broke a limit.
KNOWN = [
    Case("liars-dice --dice 5,5,5,5,5,5 --match dice", 3, 200),
    Case("seven-fields --budgets 1,1,1,1,1 --fields 30", 3, 4096),
    Case("seven-fields --budgets 1,1,1,1,1 --fields 30", 2, 4096, interrupted=True),
    Case(f"seven-fields --budgets {','.join(['300'] * 10)} --fields 30", 3, 4096),
    Case("liars-dice --dice 20,20 --match bluff", 3, 200),
    Case("liars-dice --dice 10,10 --faces 10", 3, 50),
    Case("liars-dice --banknotes 7", 45, 4096),
    Case("liars-dice --dice 20,20 --rules perudo", 3, 4096, is_for_people=True),
    Case("liars-dice --dice 20,20 --rules perudo", 3, 4096, interrupted=True, is_for_people=True),
    Case("liars-dice --dice 1,1 --all", 3, 50),
    Case("leduc --all", 3, 20),
    Case("leduc --concept sequential", 3, 200),
    Case("leduc --concept logit --lambda 1", 3, 200),
    Case("500x500.nfg --all --pure", 3, 100),
    Case("500x500.nfg --concept sequential", 3, 100),
    Case("500x500.nfg --concept logit --lambda 0.01", 3, 50),
    Case("60x60x60.nfg --concept coarse-correlated", 3, 100),
    Case("25x25.nfg --all", 3, 20),
]


def write_table(path: Path) -> None:
    """A table of random payoffs, whose shape is in its name."""
    sizes, chance = path.stem.split("x"), random.Random(0)
    count = math.prod(map(int, sizes)) * len(sizes)
    players = " ".join(f'"{player}"' for player in range(len(sizes)))
    # A child's peak memory starts at its parent's, so the text is not held whole.
    with path.open("w") as file:
        file.write(f'NFG 1 R "" {{ {players} }} {{ {" ".join(sizes)} }}')
        file.writelines(f" {chance.randrange(1000)}" for _ in range(count))


def dice(chance: random.Random) -> str:
    if chance.random() < 0.15:
        return f"liars-dice --banknotes {chance.randint(4, 10)}"
    # The most dice that one player may have with each number of faces.
    faces, most = chance.choice([(2, 20), (4, 20), (6, 20), (6, 5), (8, 13), (10, 10)])
    players = chance.choice([2, 2, 3, 4, 6])
    most = min(most, 360 // faces // players)
    counts = ",".join(str(chance.choice([most, chance.randint(1, most)])) for _ in range(players))
    rule = chance.choice(["quantity", "quantity", "max", "face", "perudo", "bluff"])
    extras = ["", "", "--wild ones", "--match dice", "--match bluff", "--match tavern --mugs 199"]
    extras += ["--reroll"] if most <= 5 else []
    return f"liars-dice --dice {counts} --faces {faces} --raise {rule} {chance.choice(extras)}"


def fields(chance: random.Random) -> str:
    seats = chance.choice([2, 3, 5, 6, 10])
    budgets = ",".join([str(chance.choice([1, 2, 20, 300]))] * seats)
    count = chance.choice([7, 15, 30])
    teams = ",".join(str(seat % 2) for seat in range(seats))
    has_teams = chance.random() < 0.4 and (seats <= 6 or count == 7)
    return f"seven-fields --budgets {budgets} --fields {count} " + f"--teams {teams}" * has_teams


def sweep(seed: int, count: int) -> Iterator[Case]:
    chance = random.Random(seed)
    for _ in range(count):
        game = chance.choices([dice(chance), fields(chance), "kuhn --players 6"], [12, 7, 1])[0]
        method = chance.choice(["", "", "", "--algorithm dcfr", "--algorithm mccfr"])
        limits = chance.choice([1, 2, 3, 5]), chance.choice([20, 50, 200, 4096])
        yield Case(" ".join(f"{game} {method}".split()), *limits, chance.random() < 0.3)


def row(command: Path, case: Case) -> list[str]:
    flags = f"--memory {case.megabytes}M --time {600 if case.interrupted else case.seconds}"
    flags += " --target 1e-6" + " --json" * (not case.is_for_people)
    arguments = [str(command.resolve()), "solve", *f"{case.game} {flags}".split()]
    allowed = case.seconds + 2 if case.interrupted else 1.1 * case.seconds + 1
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryDirectory() as folder:
        if arguments[2].endswith(".nfg"):
            write_table(Path(folder, arguments[2]))
        started = time.monotonic()
        child = subprocess.Popen(arguments, stdout=output, stderr=output, cwd=folder)
        timers = [threading.Timer(allowed + 5, os.kill, [child.pid, signal.SIGKILL])]
        if case.interrupted:
            timers.append(threading.Timer(case.seconds, os.kill, [child.pid, signal.SIGINT]))
        for timer in timers:
            timer.start()
        _, status, usage = os.wait4(child.pid, 0)
        taken, child.returncode = time.monotonic() - started, os.waitstatus_to_exitcode(status)
        for timer in timers:
            timer.cancel()
        output.seek(0)
        lines = output.read().splitlines()

    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / MB
    found = json.loads(next((line for line in lines if line.startswith("{")), "{}"))
    if child.returncode != 0:
        result = " ".join(lines)[:70]
    elif "nash_conv" in found:
        result = "unknown" if found["nash_conv"] is None else f"{found['nash_conv']:.2g}"
    else:
        result = "answered"
    may_end_early = child.returncode != 0 or found.get("converged", True) or case.interrupted
    faults = {
        "crashed": child.returncode < 0 or child.returncode == 101,
        "late": taken > allowed,
        "too much memory": peak > 1.2 * case.megabytes + 30,
        "early": not may_end_early and taken < 0.85 * case.seconds,
    }
    limit = f"{'Ctrl-C at ' * case.interrupted}{case.seconds} s, {case.megabytes} MB"
    verdict = ", ".join(fault for fault, holds in faults.items() if holds) or "kept"
    return [f"`{case.game}`", limit, f"{taken:.2f} s, {peak:.0f} MB", result, verdict]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=60, help="the number of random games")
    parser.add_argument("--skip", type=int, default=0, help="leave out this many at the start")
    parser.add_argument("--command", type=Path, help="a built command to test")
    arguments = parser.parse_args()
    if arguments.command is None:
        build_parlour()
    command = arguments.command or TARGET / "release" / "parlour"
    verdicts = []

    def rows() -> Iterator[list[str]]:
        for case in [*KNOWN, *sweep(arguments.seed, arguments.count)][arguments.skip :]:
            found = row(command, case)
            verdicts.append(found[-1])
            yield found

    print_table(["Game", "Limits", "Taken", "NashConv", "Verdict"], rows())
    print(f"{verdicts.count('kept')} of {len(verdicts)} runs kept their limits.")
    sys.exit(verdicts.count("kept") != len(verdicts))


if __name__ == "__main__":
    main()
