"""A Dask cluster as a pool. A job carries its files, so workers need no shared disk."""

import logging
import threading
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import cache
from itertools import islice
from typing import Any

from grader.classroom import setting
from grader.classroom.pool import Done, Job
from grader.errors import GraderError, HostError
from grader.languages import BY_NAME
from grader.run.doctor import missing_protections
from grader.run.sandbox import Sandbox

try:
    import distributed
except ImportError:
    advice = "In the grader's folder, run: pip install '.[cluster]'"
    raise GraderError(f"--scheduler needs Dask.\n  {advice}") from None

_CONNECT_SECONDS, _IDLE_SECONDS = 5, 60
_AHEAD = 4  # jobs for each of the workers' threads

_own = threading.local()  # on a worker


@contextmanager
def connected(address: str, require_sandbox: bool) -> Iterator["Cluster"]:
    logging.disable(logging.ERROR)  # Dask logs a traceback for what we report in words
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        advice = "Check the address, that `dask scheduler` is running there, and its TLS settings."
        reason = error.__cause__ or error
        raise HostError(
            f"cannot reach a Dask scheduler at {address}: {reason}\n  {advice}"
        ) from None
    with client:
        yield Cluster(client, require_sandbox)


class Cluster:
    def __init__(self, client: Any, require_sandbox: bool) -> None:
        self._client, self._terms = client, (setting.grader_version(), require_sandbox)
        self._threads()
        try:
            workers = client.run(_admit, *self._terms, on_error="return")
        except Exception as error:  # whatever a worker without the grader makes of the request
            workers = {"a worker": error}
        for address, answer in workers.items():
            if isinstance(answer, BaseException):
                advice = "Install the same grader on the scheduler and every worker."
                raise HostError(f"{address} is refused: {answer}\n  {advice}")
        self.missing = sorted({name for lacks, _ in workers.values() for name in lacks})
        self._toolchains = [toolchains for _, toolchains in workers.values()]

    def toolchain(self, language: str) -> str:
        return repr(sorted({each[language] for each in self._toolchains}))

    def run(
        self, work: Callable[[Sandbox, Job], Done], jobs: Iterator[Job], lost: Callable[[Job], Done]
    ) -> Generator[Done, None, None]:
        running: dict[Any, Job] = {}
        try:
            while True:
                for job in islice(jobs, max(0, _AHEAD * self._threads() - len(running))):
                    # Wrapped, or Dask would look through it for tasks of its own.
                    future = self._client.submit(_do, _Parcel(work, job), *self._terms, pure=False)
                    running[future] = job
                if not running:
                    return
                with suppress(distributed.TimeoutError):
                    distributed.wait(list(running), _CONNECT_SECONDS, "FIRST_COMPLETED")
                for future in [each for each in running if each.done()]:
                    try:
                        yield future.result(_IDLE_SECONDS)
                    except distributed.KilledWorker:
                        yield lost(running[future])
                    del running[future]
        except (OSError, CancelledError, distributed.TimeoutError):
            advice = "Run the same command again: finished work is kept."
            raise HostError(f"the cluster stopped answering.\n  {advice}") from None

    def _threads(self) -> int:
        """Dask would wait for a worker for ever."""
        try:
            return sum(self._client.nthreads().values()) or self._awaited()
        except distributed.TimeoutError:
            advice = "Start one with `dask worker ADDRESS`, and run again: finished work is kept."
            raise HostError(f"the cluster has had no worker for a minute.\n  {advice}") from None

    def _awaited(self) -> int:
        self._client.wait_for_workers(1, _IDLE_SECONDS)
        return 1


class _Parcel:
    def __init__(self, work: Callable[[Sandbox, Any], Any], job: object) -> None:
        self.work, self.job = work, job


@cache
def _admit(version: str, require_sandbox: bool) -> tuple[list[str], dict[str, str]]:
    """On a worker: the protections that it lacks, and its toolchains."""
    if setting.grader_version() != version:
        raise HostError(f"a worker has grader {setting.grader_version()}, and this is {version}.")
    missing = missing_protections()
    if missing and require_sandbox:
        raise HostError(f"--require-sandbox: a worker lacks {', '.join(missing)}.")
    return missing, {name: setting.toolchain(name) for name in BY_NAME}


def _do(parcel: _Parcel, version: str, require_sandbox: bool) -> Any:
    _admit(version, require_sandbox)  # for a worker that has joined since
    sandbox: Sandbox | None = getattr(_own, "sandbox", None)
    if sandbox and sandbox.is_broken:
        sandbox.close()
    if sandbox is None or sandbox.is_broken:
        sandbox = _own.sandbox = Sandbox()
    return parcel.work(sandbox, parcel.job)
