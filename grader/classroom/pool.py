"""Where jobs are done: on this machine, or on a cluster."""

from collections.abc import Callable, Generator, Iterator
from itertools import chain, islice
from typing import NamedTuple, Protocol, TypeVar

from grader.classroom import processes, setting, threads
from grader.run.sandbox import Sandbox, forks

Job = TypeVar("Job")
Done = TypeVar("Done")


class Pool(Protocol):
    def run(
        self, work: Callable[[Sandbox, Job], Done], jobs: Iterator[Job], lost: Callable[[Job], Done]
    ) -> Generator[Done, None, None]:
        """In the order of finishing. `lost` stands in for a job that keeps killing its worker."""

    def toolchain(self, language: str) -> str:
        """Changes whenever what would run this language does."""


class LocalPool(NamedTuple):
    workers: int

    def run(
        self, work: Callable[[Sandbox, Job], Done], jobs: Iterator[Job], lost: Callable[[Job], Done]
    ) -> Generator[Done, None, None]:
        first = list(islice(jobs, self.workers))  # so that no worker is started for nothing
        if forks():
            return processes.run(work, chain(first, jobs), len(first), lost)
        return threads.run(work, chain(first, jobs), len(first))

    def toolchain(self, language: str) -> str:
        return setting.toolchain(language)
