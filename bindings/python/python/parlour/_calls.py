"""Runs a native call on a thread, so that the caller's thread is free to see Ctrl-C."""

import json
import queue
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import ParamSpec, TypeAlias, TypeVar

from ._errors import Interrupted
from ._native import Watch
from ._progress import Display
from ._types import Progress

T = TypeVar("T")
P = ParamSpec("P")
Tasks: TypeAlias = queue.SimpleQueue[Callable[[], object]]
"""What a call wants done on the caller's thread."""

POLL_SECONDS = 0.05

# The native code cannot carry an exception, so one of the user's functions waits here.
_failures: deque[Exception] = deque()


def guarded(function: Callable[P, T]) -> Callable[P, T]:
    """`function` for the native code to call. Its exception is raised when that code has ended."""

    def keeping(*arguments: P.args, **keywords: P.kwargs) -> T:
        try:
            return function(*arguments, **keywords)
        except Exception as failure:
            if not _failures:
                _failures.append(failure)
            raise

    return keeping


@contextmanager
def raising_failures() -> Iterator[None]:
    """Raises the exception of a guarded function, in place of the native code's own error."""
    try:
        yield
    finally:
        if _failures:
            raise _failures.popleft() from None


@raising_failures()
def call(work: Callable[[Watch], T], progress: Progress = False, tasks: Tasks | None = None) -> T:
    """What `work` returns. Any exception in the meantime stops it."""
    watch, display = Watch(), Display(progress)
    inbox: Tasks = queue.SimpleQueue() if tasks is None else tasks
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work(watch))
        except BaseException as error:  # noqa: BLE001 - the caller's thread raises it.
            outcome.set_exception(error)
        inbox.put(lambda: None)

    try:
        threading.Thread(target=run, name="parlour", daemon=True).start()
        has_ended = False
        while not has_ended:
            try:
                task = inbox.get(timeout=POLL_SECONDS)
            except queue.Empty:
                pass
            else:
                task()
            has_ended = outcome.done()
            display.update(json.loads(watch.take_checks()))
    except KeyboardInterrupt:
        watch.stop()
        interrupted = Interrupted()
        # A second Ctrl-C ends this wait.
        interrupted.result = None if outcome.exception() else outcome.result()
        raise interrupted from None
    finally:
        if not outcome.done():
            watch.stop()
        display.close()
    return outcome.result()
