"""Jobs on other processes give the local result."""

import itertools
import os
import signal
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import parlour
import pytest
from distributed import Client, LocalCluster

MATCH = parlour.liars_dice([2, 2, 2], rules="perudo")


def stored(solution: parlour.Solution, path: Path) -> bytes:
    """The strategies and the solver's state: a saved file without its header, which has times."""
    solution.save(path)
    saved = path.read_bytes()
    return saved[12 + int.from_bytes(saved[-28:-20], "little") : -28]


def die_once(mark: Path, work: Callable[[bytes], bytes], job: bytes) -> bytes:
    if not mark.exists():
        mark.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return work(job)


class Killing(Executor):
    """Kills the worker that is the first to get the thirtieth job."""

    def __init__(self, executor: Executor, mark: Path) -> None:
        self.executor, self.mark, self.jobs = executor, mark, 0

    def submit(self, work: Any, /, *job: Any, **_: Any) -> Future[Any]:
        self.jobs += 1
        if self.jobs == 30:
            return self.executor.submit(die_once, self.mark, work, *job)
        return self.executor.submit(work, *job)


def test_a_match_on_dask_is_the_local_one_also_if_a_worker_is_killed(tmp_path: Path) -> None:
    local = parlour.solve(MATCH, iterations=300)
    expected = stored(local, tmp_path / "run")
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None)
    with cluster, Client(cluster) as client:
        first = set(client.run(os.getpid).values())
        assert len(first - {os.getpid()}) == 2
        for executor in client.get_executor(), Killing(client.get_executor(), tmp_path / "killed"):
            found = parlour.solve(MATCH, iterations=300, executor=executor)
            assert (found.values, found.nash_conv) == (local.values, local.nash_conv)
            assert stored(found, tmp_path / "run") == expected
        assert (tmp_path / "killed").exists()
        client.wait_for_workers(2)
        workers, submit, submitted = client.run(os.getpid), client.submit, itertools.count()
        assert len(first & set(workers.values())) == 1

        def kill_and_submit(*arguments: Any, **options: Any) -> Any:
            if next(submitted) == 200:
                address, held = max(client.has_what().items(), key=lambda one: len(one[1]))
                assert any("work_on_round" in key for key in held)
                os.kill(workers[address], signal.SIGKILL)
            return submit(*arguments, **options)

        client.submit = kill_and_submit
        found = parlour.solve(MATCH, iterations=300, executor=client)
        assert (found.values, found.nash_conv) == (local.values, local.nash_conv)
        # The trees stayed with the workers.
        assert 2 * len(stored(found, tmp_path / "run")) < len(expected)
        client.wait_for_workers(2)
        assert len(set(workers.values()) & set(client.run(os.getpid).values())) == 1


def test_a_sweep_on_processes_that_start_after_a_solve() -> None:
    runs: list[parlour.Options] = [{"seed": 1}, {"algorithm": "cfr+", "iterations": 7}]
    for game in parlour.kuhn(3), parlour.matrix([[2, -1, 0], [-1, 1, 3]]):
        alone = [parlour.solve(game, **{"iterations": 20, **run}).strategy() for run in runs]
        assert [one.strategy() for one in parlour.sweep(game, runs, iterations=20)] == alone
        with ProcessPoolExecutor(2) as pool:
            found = parlour.sweep(game, runs, iterations=20, executor=pool)
        assert [one.strategy() for one in found] == alone


class Answering(Executor):
    def __init__(self, settle: Callable[[Future[bytes]], None]) -> None:
        self.settle = settle
        self.futures: list[Future[bytes]] = []

    def submit(self, *_: Any, **__: Any) -> Future[Any]:
        self.futures.append(Future())
        self.settle(self.futures[-1])
        return self.futures[-1]


def test_failures_of_an_executor_are_raised() -> None:
    with pytest.raises(parlour.JobError, match="damaged"):
        parlour.solve(MATCH, executor=Answering(lambda future: future.set_result(b"junk")))
    with pytest.raises(MemoryError):
        parlour.solve(MATCH, executor=Answering(lambda future: future.set_exception(MemoryError())))
    closed = ThreadPoolExecutor()
    closed.shutdown()
    with pytest.raises(RuntimeError, match="shutdown"):
        parlour.solve(MATCH, executor=closed)


def test_a_failed_job_is_raised_at_once_and_the_run_so_far_is_saved(tmp_path: Path) -> None:
    class Failing(Executor):
        """Does some jobs, then leaves one pending for ever, and fails the rest."""

        jobs = 0

        def submit(self, work: Any, /, *job: Any, **_: Any) -> Future[Any]:
            future: Future[Any] = Future()
            self.jobs += 1
            if self.jobs < 22:
                future.set_result(work(*job))
            elif self.jobs % 2:
                future.set_exception(MemoryError())
            return future

    path = tmp_path / "run"
    with pytest.raises(MemoryError):
        parlour.solve(MATCH, target=0, time=20, executor=Failing(), save=path)
    done = parlour.load(path).iterations
    resumed = parlour.solve(MATCH, resume=path, iterations=10)
    assert done > 0 and resumed.values == parlour.solve(MATCH, iterations=done + 10).values


def test_the_time_limit_ends_the_wait_for_a_silent_executor() -> None:
    silent, started = Answering(lambda _: None), time.monotonic()
    assert parlour.solve(MATCH, time=1, executor=silent).iterations == 0
    assert silent.futures and all(future.cancelled() for future in silent.futures)
    assert time.monotonic() - started < 30


def test_an_executor_that_gets_no_jobs_is_pointed_out() -> None:
    with ThreadPoolExecutor(1) as pool, pytest.warns(RuntimeWarning, match="not used"):
        parlour.solve("kuhn", executor=pool)


def test_a_match_that_fills_its_memory_is_the_local_one(tmp_path: Path) -> None:
    game = parlour.liars_dice([3, 3, 3], match="tavern", mugs=5)
    options: parlour.Options = {"iterations": 600, "memory": "3M"}
    local = parlour.solve(game, **options)
    with ThreadPoolExecutor(2) as pool:
        found = parlour.solve(game, executor=pool, **options)
    assert local.summary["memory_limited"]
    assert stored(found, tmp_path / "run") == stored(local, tmp_path / "run")


def test_an_arena_in_jobs_is_the_local_one() -> None:
    game = parlour.liars_dice([2, 2])
    players = [parlour.solve(game, iterations=50), "odds"]
    with ProcessPoolExecutor(2) as pool:
        found = parlour.arena(game, players, games=301, seed=3, executor=pool)
    assert found == parlour.arena(game, players, games=301, seed=3)
