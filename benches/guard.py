"""Times this checkout beside an earlier commit, and fails if it has become slower."""

import argparse
import os
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from runs import ROOT, TARGET, build_parlour, duration, print_table, run, size

# A game, and the NashConv to which it is solved.
ROWS = [
    ("liars-dice --dice 5,5", 0.002),
    ("liars-dice --dice 5,5 --wild ones", 0.007),
    ("liars-dice --dice 2,2 --wild ones", 0.001),
    ("liars-dice --dice 2,1 --wild top", 1e-4),
    ("leduc", 1e-4),
    ("liars-dice --dice 1,1 --wild top", 1e-4),
    ("liars-dice --dice 1,1 --wild top --tree flat", 1e-4),
    ("liars-dice --dice 2,1 --wild top --tree flat", 0.01),
    ("goofspiel --cards 6", 1e-4),
]
# Timings on one machine differ by about this factor.
NOISE = 1.3


class Timing(NamedTuple):
    seconds: float
    peak: int
    converged: bool

    def __str__(self) -> str:
        more = "" if self.converged else "more than "
        return f"{more}{duration(self.seconds)}, {size(self.peak)}"


def build_commit(name: str) -> Path:
    """The command as of that commit. It is built once, and kept under the target folder."""
    resolve = ["git", "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}"]
    found = subprocess.run(resolve, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=False)
    if found.returncode != 0:
        sys.exit(f"{name} is no commit of this repository")
    commit = found.stdout.strip()
    built = TARGET / "earlier" / commit
    if not (built / "release" / "parlour").exists():
        with tempfile.TemporaryDirectory() as folder:
            archive = Path(folder) / "source.tar"
            subprocess.run(["git", "archive", "-o", archive, commit], cwd=ROOT, check=True)
            with tarfile.open(archive) as source:
                source.extractall(folder, filter="data")
            environment = os.environ | {"CARGO_TARGET_DIR": str(built.resolve())}
            build = ["cargo", "build", "--release", "--locked"]
            subprocess.run(build, cwd=folder, env=environment, check=True)
    return built / "release" / "parlour"


def measure(program: Path, flags: list[str]) -> Timing | None:
    """`None` if the program does not solve the game. A short run is the best of five."""
    timings: list[Timing] = []
    while not timings or (timings[0].seconds < 1 and len(timings) < 5):
        lines, peak, code = run([program, "solve", *flags, "--json"])
        if code != 0:
            return None
        timings.append(Timing(lines[0]["seconds"], peak, lines[0]["converged"]))
    return min(timings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit", nargs="?", default="HEAD", help="the earlier commit")
    parser.add_argument("--only", default="", help="only the rows that hold this text")
    parser.add_argument("--seconds", type=float, default=180, help="the limit of a run")
    arguments = parser.parse_args()
    chosen = [(game, target) for game, target in ROWS if arguments.only in game]
    if not chosen:
        sys.exit(f"no row holds {arguments.only!r}")
    programs = [build_commit(arguments.commit), TARGET / "release" / "parlour"]
    build_parlour()
    slower: list[str] = []

    def rows() -> Iterator[list[str]]:
        for game, target in chosen:
            flags = [*game.split(), "--target", str(target), "--time", str(arguments.seconds)]
            then, now = (measure(program, flags) for program in programs)
            if now is None or not now.converged:
                factor = ""
                slower.extend([game] if now is None or (then and then.converged) else [])
            elif then is None:
                factor = ""
            else:
                factor = f"{'' if then.converged else 'more than '}{then.seconds / now.seconds:.1f}"
                slower.extend([game] if now.seconds > NOISE * then.seconds else [])
            cells = (str(timing or "not solved") for timing in (then, now))
            yield [f"`{game}`", f"{target:g}", *cells, factor]

    print_table(["Game", "NashConv", f"At {arguments.commit}", "Now", "Times faster"], rows())
    if slower:
        sys.exit("slower than before: " + "; ".join(slower))


if __name__ == "__main__":
    main()
