"""Measures the jobs of a match of Perudo, and estimates from them what a cluster would do."""

import argparse
import heapq
import statistics
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Any, NamedTuple

import parlour

# What the estimate assumes of the cluster.
BYTES_A_SECOND = 1e9
SECONDS_A_JOB = 1e-3
SECONDS_A_BATCH = 20e-3


class Job(NamedTuple):
    seconds: float
    sent: int
    returned: int


class Recorder(Executor):
    """Does each job at once. A batch has ended when one of its answers is read."""

    def __init__(self) -> None:
        self.batches: list[list[Job]] = []
        self.is_open = False

    def submit(self, work: Callable[..., Any], /, *jobs: Any, **_: Any) -> Future[Any]:
        if not self.is_open:
            self.batches.append([])
            self.is_open = True
        started = time.process_time()
        answer = work(*jobs)
        self.batches[-1].append(Job(time.process_time() - started, len(jobs[0]), len(answer)))
        return Done(self, answer)


class Done(Future[Any]):
    def __init__(self, recorder: Recorder, answer: bytes) -> None:
        super().__init__()
        self.recorder = recorder
        self.set_result(answer)

    def result(self, timeout: float | None = None) -> Any:
        self.recorder.is_open = False
        return super().result(timeout)


def makespan(batch: list[Job], cores: int) -> float:
    """Each job goes to the first core that is free."""
    ends = [0.0] * cores
    for job in batch:
        heapq.heapreplace(ends, ends[0] + job.seconds)
    return max(ends)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dice", type=int, nargs="+", default=[5, 5, 5, 5])
    parser.add_argument("--target", type=float, default=0.1)
    parser.add_argument("--time", type=float)
    parser.add_argument("--memory", default="8G")
    given, recorder = parser.parse_args(), Recorder()
    solution = parlour.solve(
        parlour.liars_dice(given.dice, rules="perudo"),
        target=given.target,
        time=given.time,
        memory=given.memory,
        threads=1,
        executor=recorder,
        progress=lambda check: print(check, f"{time.process_time():.0f} s of CPU", flush=True),
    )
    batches = recorder.batches
    jobs = [job for batch in batches for job in batch]
    working = sum(job.seconds for job in jobs)
    print(solution)
    print(f"{len(jobs)} jobs in {len(batches)} batches of at most {max(map(len, batches))}")
    for name, figures in zip(Job._fields, zip(*jobs, strict=True), strict=True):
        median, most = statistics.median(figures), max(figures)
        print(f"{name}: median {median:.3g}, most {most:.3g}, in all {sum(figures):.3g}")
    print(f"CPU time of the caller: {time.process_time() - working:.1f} s")
    traffic = sum(job.sent + job.returned for job in jobs) / BYTES_A_SECOND
    waits = SECONDS_A_JOB * len(jobs) + SECONDS_A_BATCH * len(batches)
    print(f"Estimated transfers {traffic:.1f} s, and scheduling {waits:.1f} s")
    for cores in (2, 10, 100):
        seconds = sum(makespan(batch, cores) for batch in batches)
        print(f"Estimated time of the jobs on {cores} cores: {seconds:.1f} s")


if __name__ == "__main__":
    main()
