"""Hands the library's jobs to a `concurrent.futures.Executor`."""

import queue
import threading
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, Executor, Future, wait
from operator import itemgetter
from time import monotonic
from typing import Any, TypeVar

from . import _native
from ._calls import POLL_SECONDS, Tasks, call
from ._errors import JobError, OptionError
from ._types import Progress

T = TypeVar("T")
# A round that a worker keeps, and the answer of the job that made it.
Held = tuple[_native.Kept, bytes]


def work(job: bytes) -> bytes:
    """Does one job, on one thread. This is the function that an executor is given."""
    return _native.work(job)


def work_on_round(earlier: Held | None, job: bytes) -> Held:
    return _native.Kept.work(None if earlier is None else earlier[0], job)


class Cluster:
    """An executor, for the length of one call."""

    def __init__(self, executor: Executor) -> None:
        # Dask's client is no executor itself, but has one.
        self.keeps = hasattr(executor, "get_executor")
        self._client: Any = executor
        self._executor: Any = getattr(executor, "get_executor", lambda: executor)()
        if not hasattr(self._executor, "submit"):
            raise OptionError(f"invalid executor: {executor!r} is no concurrent.futures.Executor")
        self._tasks: Tasks = queue.SimpleQueue()
        self._failure: BaseException | None = None
        self.was_used = False

    def call(self, solve: Callable[[_native.Watch], T], progress: Progress) -> T:
        """What `solve` returns. If a job fails, its own exception is raised."""
        try:
            return call(solve, progress, self._tasks)
        except JobError:
            if self._failure is None:
                raise
        raise self._failure

    def first(self, job: Callable[..., T], each: list[Any], time: float | None) -> list[T]:
        """The answers to the arguments in `each`: the first, and those next to it within `time`."""
        started = monotonic()
        futures: list[Future[T]] = [self._executor.submit(job, *arguments) for arguments in each]
        try:
            answers = [futures[0].result()]
            for future in futures[1:]:
                left = None if time is None else max(0.0, started + time - monotonic())
                if not wait([future], left).done:
                    break
                answers.append(future.result())
            return answers
        finally:
            for future in futures:
                future.cancel()

    def run(self, jobs: list[bytes], deadline: _native.Deadline) -> list[bytes] | None:
        """The answers, or None once the deadline has passed. The solver's thread calls this."""
        return self._gather(lambda job: self._executor.submit(work, job), jobs, deadline)

    def run_kept(
        self, jobs: list[tuple[object, bytes]], deadline: _native.Deadline
    ) -> list[tuple[object, bytes]] | None:
        """The same, with Dask's future of each round. Dask remakes a lost one from its jobs."""
        rounds: list[object] = []

        def start(job: tuple[object, bytes]) -> Future[bytes]:
            rounds.append(self._client.submit(work_on_round, *job, pure=False))
            answer: Future[bytes] = self._executor.submit(itemgetter(1), rounds[-1])
            return answer

        answers = self._gather(start, jobs, deadline)
        return None if answers is None else list(zip(rounds, answers, strict=True))

    def _gather(
        self, start: Callable[[T], Future[bytes]], jobs: list[T], deadline: _native.Deadline
    ) -> list[bytes] | None:
        self.was_used = True
        futures: list[Future[bytes]] = []
        submitted = threading.Event()

        def submit() -> None:
            for job in jobs:
                if deadline.has_passed():
                    return
                futures.append(start(job))
            submitted.set()

        # `submit` may fork, which is not safe on one of the solver's threads.
        self._tasks.put(submit)
        try:
            while not deadline.has_passed():
                is_submitted = submitted.wait(POLL_SECONDS)
                waiting = []
                for future in futures[:]:
                    if future.done():
                        future.result()  # A failure is raised without waiting for the others.
                    else:
                        waiting.append(future)
                if is_submitted and not waiting:
                    return [future.result() for future in futures]
                wait(waiting, POLL_SECONDS, FIRST_EXCEPTION)
            return None
        except BaseException as failure:
            self._failure = failure
            raise
        finally:
            for future in futures:
                if not future.done():
                    future.cancel()
