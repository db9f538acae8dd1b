"""Running one job on many items: here, in worker processes, or on any executor."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from certify.support.errors import CertifyError, InputError, Status
from certify.support.files import read_bytes
from certify.support.outputs import undo_unfinished

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

T = TypeVar("T")
R = TypeVar("R")

_IN_FLIGHT = 256


class File(NamedTuple):
    """An item that is a file. Its bytes travel with it if a worker could not open it."""

    path: str
    data: bytes | None = None

    def read(self) -> bytes:
        return read_bytes(self.path) if self.data is None else self.data


class Failure(NamedTuple):
    """Why an item has no result: its worker died, memory ran out, or it met a bug."""

    reason: str
    status: Status = Status.NO_CLAIM


class Workers:
    """Who does the work: this process, `jobs` new ones, or an executor."""

    def __init__(self, jobs: int = 1, executor: "Executor | None" = None) -> None:
        if jobs < 1:
            raise InputError("the number of jobs is at least 1")
        self.jobs, self.executor = jobs, executor
        self.here = executor is None and jobs == 1
        """If not, the job and the items must pickle."""

    def map(
        self, job: Callable[[T], R], items: Iterable[T], failed: Callable[[T, Failure], R]
    ) -> Iterator[R]:
        """The job's results in order. One item's failure hides no other item's result.

        An error that is meant for users is no such failure: it is raised here, and ends the run.
        """
        for item, outcome in self._outcomes(partial(_guarded, job), items):
            if isinstance(outcome, CertifyError):
                raise outcome
            yield failed(item, outcome) if isinstance(outcome, Failure) else outcome

    def _outcomes(self, job: Callable[[Any], Any], items: Iterable[T]) -> Iterator[tuple[T, Any]]:
        if self.here:
            yield from ((item, job(item)) for item in items)
        elif executor := self.executor:
            yield from _gather(lambda item: executor.submit(job, self._sent(item)), items)
        else:
            from multiprocessing import get_context

            # Unlike the standard pool, this one outlives a worker and can stop a running one.
            from pebble import ProcessPool

            items = list(items)
            size = max(min(self.jobs, len(items)), 1)
            pool = ProcessPool(size, initializer=_end_with_parent, context=get_context("spawn"))
            try:
                yield from _gather(lambda item: pool.schedule(job, [self._sent(item)]), items)
            finally:
                pool.stop()  # type: ignore[no-untyped-call]
                pool.join()

    def _sent(self, item: T) -> T | File:
        """An executor's workers may be on other machines, and no worker has our standard input."""
        if isinstance(item, File) and (self.executor or item.path == "-"):
            with suppress(InputError):  # The worker meets the same error, and reports it.
                return File(item.path, item.read())
        return item


def _end_with_parent() -> None:
    """In a worker: leave no draft when it is stopped, and never outlive the parent."""
    import signal
    from multiprocessing import parent_process
    from threading import Thread

    def leave(*_: object) -> None:
        undo_unfinished()
        os._exit(Status.TERMINATED)

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            leave()

    signal.signal(signal.SIGTERM, leave)
    Thread(target=watch, daemon=True).start()


def _guarded(job: Callable[[T], R], item: T) -> R | Failure | CertifyError:
    """The job's own errors come back as values, so that none is taken for a dead worker."""
    try:
        return job(item)
    except MemoryError:
        return Failure("out of memory")
    except Exception as error:
        if isinstance(error, CertifyError) and error.status != Status.BUG:
            return error
        from traceback import format_exc

        return Failure(f"a bug in certify\n{format_exc()}", Status.BUG)


def _gather(
    submit: "Callable[[T], Future[R]]", items: Iterable[T]
) -> Iterator[tuple[T, R | Failure]]:
    from concurrent.futures import BrokenExecutor, Future

    running: deque[tuple[T, Future[R]]] = deque()

    def collect() -> tuple[T, R | Failure]:
        item, future = running.popleft()
        try:
            return item, future.result()
        except Exception as error:
            return item, Failure(f"its worker died ({type(error).__name__}: {error})")

    try:
        for item in items:
            try:
                future = submit(item)
            except BrokenExecutor as error:
                future = Future()
                future.set_exception(error)
            running.append((item, future))
            if len(running) > _IN_FLIGHT:
                yield collect()
        while running:
            yield collect()
    finally:
        for _, future in running:
            future.cancel()
