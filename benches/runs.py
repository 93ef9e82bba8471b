"""Running Parlour and other programs for the benchmarks, and printing what they took."""

import json
import os
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))


class Finished(NamedTuple):
    """A process's lines of JSON, its peak memory in bytes, and its exit code or negated signal."""

    lines: list[dict[str, Any]]
    peak: int
    code: int


def run(command: Sequence[str | Path], environment: Mapping[str, str] | None = None) -> Finished:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        lines = [json.loads(line) for line in process.stdout or [] if line.startswith("{")]
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Finished(lines, peak, process.returncode)


def build_parlour() -> None:
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)


def run_parlour(arguments: str) -> Finished:
    return run([TARGET / "release" / "parlour", *arguments.split(), "--json"])


def parlour(arguments: str) -> dict[str, Any]:
    """The JSON of a command, with its peak memory under the key `peak`."""
    finished = run_parlour(arguments)
    if finished.code != 0:
        sys.exit(f"parlour {arguments} failed")
    return finished.lines[0] | {"peak": finished.peak}


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def size(peak: int) -> str:
    return f"{peak / 2**20:.0f} MB" if peak < 2**30 else f"{peak / 2**30:.1f} GB"


def print_table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Prints Markdown, each row as soon as it is made."""
    print("| " + " | ".join(heading) + " |\n" + "|---" * len(heading) + "|", flush=True)
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)
    print()
