"""Measures the jobs of a match of Perudo, and simulates from them what a cluster would do."""

import argparse
import sys
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from typing import Any, NamedTuple
from unittest.mock import patch

import parlour
from parlour._cluster import Cluster

# What the simulation assumes of the cluster. A job is two of Dask's tasks, at 0.5 ms each.
CORES = (2, 10, 100)
CALLER_CORES = 16
CALLER_BYTES_A_SECOND = 1e9
WORKER_BYTES_A_SECOND = 2e8
SECONDS_A_JOB = 1e-3
SECONDS_A_BATCH = 20e-3


class Job(NamedTuple):
    seconds: float
    # The job that left the round with a worker, and the bytes of that round.
    earlier: int | None
    kept: int
    # The bytes of the job and its answer.
    traffic: int


class Round(NamedTuple):
    kept: object
    job: int


class Recorder(Executor):
    """Stands in for Dask's client and its executor, and does each job at once."""

    def __init__(self) -> None:
        self.batches: list[list[Job]] = []
        self.jobs = 0
        self.answer = b""

    def get_executor(self) -> Executor:
        return self

    def submit(self, work: Callable[..., Any], /, *arguments: Any, **_: Any) -> Any:
        if len(arguments) == 1:
            done: Future[bytes] = Future()
            done.set_result(self.answer)
            return done
        (earlier, job), started = arguments, time.process_time()
        kept, self.answer = work(earlier, job)
        seconds, traffic = time.process_time() - started, len(job) + len(self.answer)
        size = sys.getsizeof(earlier.kept) if earlier else 0
        self.batches[-1].append(Job(seconds, earlier and earlier.job, size, traffic))
        self.jobs += 1
        return Round(kept, self.jobs - 1)


def simulate(batches: list[list[Job]], cores: int) -> float:
    """Jobs go out one by one, each to its round's core or the first free one, whichever ends it
    sooner. Their answers then queue for the caller."""
    core_of: list[int] = []
    total = 0.0
    for batch in batches:
        free, ends = [0.0] * cores, []
        for place, job in enumerate(batch, 1):
            sent, core = place * SECONDS_A_JOB, free.index(min(free))
            start = max(sent, free[core]) + job.kept / WORKER_BYTES_A_SECOND
            if job.earlier is not None:
                own = core_of[job.earlier]
                start, core = min((start, core), (max(sent, free[own]), own))
            free[core] = start + job.seconds
            core_of.append(core)
            ends.append((free[core], job.traffic / CALLER_BYTES_A_SECOND))
        received = 0.0
        for end, transfer in sorted(ends):
            received = max(received, end) + transfer
        total += received + SECONDS_A_BATCH
    return total


def timed(given: argparse.Namespace, executor: Executor | None) -> tuple[str, float]:
    game = parlour.liars_dice(given.dice, rules="perudo")
    options: parlour.Options = {"target": given.target, "memory": given.memory, "threads": 1}
    started = time.process_time()
    return str(parlour.solve(game, executor=executor, **options)), time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dice", type=int, nargs="+", default=[5, 5, 5, 5])
    parser.add_argument("--target", type=float, default=0.05)
    parser.add_argument("--memory", default="16G")
    given, recorder, run_kept = parser.parse_args(), Recorder(), Cluster.run_kept

    # An executor sees single jobs, and cannot tell where a batch begins.
    def run_batch(*arguments: Any) -> Any:
        recorder.batches.append([])
        return run_kept(*arguments)

    with ProcessPoolExecutor(1) as other_core, patch.object(Cluster, "run_kept", run_batch):
        without_jobs = other_core.submit(timed, given, None)
        solution, seconds = timed(given, recorder)
    alone, batches = without_jobs.result()[1], recorder.batches
    jobs = [job for batch in batches for job in batch]
    working, traffic = sum(job.seconds for job in jobs), sum(job.traffic for job in jobs)
    print(solution)
    print(f"One core without jobs: {alone:.0f} s")
    print(f"{len(jobs)} jobs in {len(batches)} batches: {working:.0f} s, {traffic / 1e9:.1f} GB")
    print(f"The longest job: {max(job.seconds for job in jobs):.2f} s")
    print(f"The caller's own work: {seconds - working:.1f} s")
    print(f"Sending the jobs out, as assumed: {len(jobs) * SECONDS_A_JOB:.1f} s")
    for cores in CORES:
        whole = simulate(batches, cores) + (seconds - working) / CALLER_CORES
        print(f"Simulated on {cores} cores: {whole:.1f} s, {alone / whole:.1f} times one core")


if __name__ == "__main__":
    main()
