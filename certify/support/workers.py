"""Running one job on many files: here, in worker processes, or on any executor."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

from certify.support.errors import InputError
from certify.support.files import StrPath, discard_drafts

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

T = TypeVar("T")
R = TypeVar("R")

_IN_FLIGHT = 256


def files_in(paths: Iterable[StrPath], suffixes: Iterable[str]) -> list[str]:
    """The paths, with each folder replaced by the files below it that have such a suffix."""
    endings = tuple(suffixes)
    files = []
    for path in [os.fspath(given) for given in paths]:
        files += _below(path, endings) if path != "-" and os.path.isdir(path) else [path]
    return files


def _below(folder: str, endings: tuple[str, ...]) -> list[str]:
    def refuse(error: OSError) -> None:
        raise InputError(f"cannot read {error.filename}: {error.strerror}")

    found = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        visible = (name for name in names if not name.startswith("."))
        found += [os.path.join(parent, n) for n in visible if n.lower().endswith(endings)]
    if not found:
        raise InputError(f"the folder {folder} holds no {' or '.join(endings)} file")
    return sorted(found)


def each(
    function: Callable[[T], R],
    items: Iterable[T],
    *,
    lost: Callable[[T, str], R],
    jobs: int = 1,
    executor: "Executor | None" = None,
) -> Iterator[R]:
    """The function's results in order. `lost` gives the result for an item whose worker died."""
    if jobs < 1:
        raise InputError("the number of jobs is at least 1")
    if executor:
        yield from _gather(lambda x: executor.submit(_caught, function, x), items, lost)
    elif jobs == 1:
        yield from map(function, items)
    else:
        from multiprocessing import get_context

        # Unlike the standard pool, this one outlives a worker and can stop a running one.
        from pebble import ProcessPool

        items = list(items)
        workers = max(min(jobs, len(items)), 1)
        pool = ProcessPool(workers, initializer=_end_with_parent, context=get_context("spawn"))
        try:
            yield from _gather(lambda x: pool.schedule(_caught, [function, x]), items, lost)
        finally:
            pool.stop()  # type: ignore[no-untyped-call]
            pool.join()


def _end_with_parent() -> None:
    """In a worker: leave no draft when it is stopped, and never outlive the parent."""
    import signal
    from multiprocessing import parent_process
    from threading import Thread

    def leave(*_: object) -> None:
        discard_drafts()
        os._exit(128 + signal.SIGTERM)

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            leave()

    signal.signal(signal.SIGTERM, leave)
    Thread(target=watch, daemon=True).start()


def _caught(function: Callable[[T], R], item: T) -> R | Exception:
    """The job's own error comes back as a value, so that it is not taken for a dead worker."""
    try:
        return function(item)
    except Exception as error:
        return error


def _gather(
    submit: "Callable[[T], Future[R | Exception]]", items: Iterable[T], lost: Callable[[T, str], R]
) -> Iterator[R]:
    from concurrent.futures import BrokenExecutor, Future

    running: deque[tuple[T, Future[R | Exception]]] = deque()

    def collect() -> R:
        item, future = running.popleft()
        try:
            result = future.result()
        except Exception as error:
            return lost(item, f"its worker died ({type(error).__name__}: {error})")
        if isinstance(result, Exception):
            raise result
        return result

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
