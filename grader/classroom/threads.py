"""Worker threads. They are enough where every case starts a new interpreter, which is the work."""

import threading
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from itertools import islice
from typing import TypeVar

from grader.run.sandbox import Sandbox

Job = TypeVar("Job")
Done = TypeVar("Done")


def run(
    work: Callable[[Sandbox, Job], Done], jobs: Iterator[Job], workers: int
) -> Generator[Done, None, None]:
    """In the order of finishing."""
    own = threading.local()
    with ExitStack() as opened:
        sandboxes = [opened.enter_context(closing(Sandbox())) for _ in range(workers)]
        unclaimed = list(sandboxes)
        pool = ThreadPoolExecutor(workers, initializer=lambda: setattr(own, "box", unclaimed.pop()))
        running: set[Future[Done]] = set()
        try:
            while True:
                more = islice(jobs, 3 * workers - len(running))
                running |= {pool.submit(lambda j: work(own.box, j), job) for job in more}
                if not running:
                    return
                finished, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in finished)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for sandbox in sandboxes:
                sandbox.interrupt()
            pool.shutdown()
