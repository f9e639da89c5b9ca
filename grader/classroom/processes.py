"""Worker processes, each with a sandbox of its own."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from itertools import chain, islice
from multiprocessing import connection, util
from typing import Any, TypeVar

from grader.run.sandbox import Sandbox

Job = TypeVar("Job")
Done = TypeVar("Done")

_sandbox: Sandbox | None = None  # in a worker
_work: Callable[[Sandbox, Any], Any]


def run(
    work: Callable[[Sandbox, Job], Done],
    jobs: Iterable[Job],
    workers: int,
    lost: Callable[[Job], Done],
) -> Generator[Done, None, None]:
    """In the order of finishing. `lost` stands in for a job that takes its worker down with it."""
    waiting = iter(jobs)
    gc.freeze()  # or each worker would copy every page, and keep looking through them
    for first in waiting:
        suspects: list[Job] = []
        yield from _until_broken(work, chain([first], waiting), workers, suspects)
        for job in suspects:
            again: list[Job] = []
            yield from _until_broken(work, iter([job]), 1, again)
            yield from map(lost, again)


def _until_broken(
    work: Callable[[Sandbox, Job], Done],
    waiting: Iterator[Job],
    workers: int,
    unfinished: list[Job],
) -> Iterator[Done]:
    context = multiprocessing.get_context("fork")
    stop_heard, stop = context.Pipe(duplex=False)
    running: dict[Future[Done], Job] = {}
    pool = ProcessPoolExecutor(workers, context, _start, (work, stop_heard))
    with stop_heard, stop, pool:
        try:
            while True:
                for job in islice(waiting, 3 * workers - len(running)):
                    unfinished.append(job)  # should the pool turn out to be broken
                    running[pool.submit(_do, job)] = job
                    unfinished.pop()
                if not running:
                    return
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    yield future.result()
                    del running[future]
        except BrokenProcessPool:
            unfinished += running.values()
        except BaseException:
            stop.send_bytes(b"stop")
            raise


def _start(work: Callable[[Sandbox, Any], Any], stop: Any) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process decides what Ctrl-C means
    util.Finalize(None, _close, exitpriority=0)
    threading.Thread(target=_leave_when_told, args=(stop,), daemon=True).start()


def _leave_when_told(stop: Any) -> None:
    parent = multiprocessing.parent_process()
    assert parent
    connection.wait([stop, parent.sentinel])
    try:
        _close()
    finally:
        os._exit(1)


def _do(job: object) -> Any:
    global _sandbox
    if _sandbox is None or _sandbox.is_broken:
        _close()
        _sandbox = Sandbox()
    return _work(_sandbox, job)


def _close() -> None:
    if _sandbox:
        _sandbox.close()
