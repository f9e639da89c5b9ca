"""How a run ended, as a finding."""

import errno
import re
import signal

from grader.result import Finding
from grader.run.job import MAX_SCRATCH_BYTES, MAX_SCRATCH_FILES, MAX_THREADS, Limits, Outcome, Stop
from grader.run.python.calls import Raised

LIMITS = {
    *("time-limit", "memory-limit", "output-limit", "process-limit", "scratch-limit"),
    "recursion-limit",
}
_STOPS = {
    Stop.CPU: ("time-limit", ""),
    Stop.WALL: ("time-limit", "waiting"),
    Stop.MEMORY: ("memory-limit", ""),
    Stop.OUTPUT: ("output-limit", ""),
    Stop.THREADS: ("process-limit", ""),
    Stop.SCRATCH: ("scratch-limit", ""),
}
_PYTHON_2 = re.compile(r"name '(xrange|raw_input|unicode|long|basestring)' is not")
# What went wrong in a language other than Python, by the words that its runtimes use.
_FAULTS = {
    "segfault": r"^SIG(SEGV|BUS)",
    "zero": r"^SIGFPE|[Bb]y ?[Zz]ero",
    "aborted": r"^SIG",
    "index": r"OutOf(Bounds|Range)|range_check|EmptyStack",
    "null": r"^Null|of (undefined|null)",
}
_WINDOWS_FAULTS = {0xC00000FD: "SIGSEGV", 0xC0000005: "SIGSEGV", 0xC0000409: "SIGABRT"}


def finding(
    outcome: Outcome,
    reported: bool,
    raised: Raised | None,
    limits: Limits,
    disks: int,
    is_built: bool,
) -> Finding | None:
    """None if the call came back. `reported` is whether it lived to say how it ended."""
    values: dict[str, str | int] = {}
    if outcome.stop in _STOPS:
        code, cause = _STOPS[outcome.stop]
        raised = None
    elif raised:
        code, cause = _exception(raised)
        if is_built and code == "crashed":
            cause = _fault(f"{raised.name} {raised.text}")
        values = {
            "error": f"{raised.name}: {raised.text}".removesuffix(": "),
            "name": raised.detail,
        }
    elif reported:
        return None
    elif name := _signal_name(outcome.status):
        code, cause, values = (
            "crashed",
            _fault(name) if is_built else "signal",
            {"signal": name, "error": name},
        )
    else:
        code, cause = "exited", ""
    limit_values: dict[str, dict[str, str | int]] = {
        "time-limit": {"seconds": f"{limits.wall_seconds if cause else limits.seconds:g}"},
        "memory-limit": {"megabytes": limits.memory_mb},
        "output-limit": {"kilobytes": limits.output_bytes // 1024, "lines": limits.output_lines},
        "process-limit": {"threads": MAX_THREADS},
        "scratch-limit": {"megabytes": MAX_SCRATCH_BYTES // 2**20, "files": MAX_SCRATCH_FILES},
    }
    file, line = (raised.file, raised.line) if raised else (None, None)
    values = limit_values.get(code, values)
    return Finding(code, cause=cause, disks=disks, file=file, line=line, values=values)


def _exception(raised: Raised) -> tuple[str, str]:
    if raised.name == "SystemExit":
        return "exited", ""
    if raised.name == "RecursionError":
        return "recursion-limit", ""
    if raised.name == "MemoryError":
        return "memory-limit", ""
    if raised.name == "BlockingIOError" or raised.text.startswith("can't start new thread"):
        return "process-limit", ""
    if raised.name == "OSError" and raised.detail == str(errno.EFBIG):
        return "scratch-limit", ""
    if raised.name == "PermissionError":
        return "crashed", "denied"
    if raised.name == "ModuleNotFoundError" and raised.detail:
        return "crashed", "missing-module"
    return "crashed", "python-2" if _PYTHON_2.match(raised.text) else ""


def _fault(error: str) -> str:
    return next((cause for cause, words in _FAULTS.items() if re.search(words, error)), "uncaught")


def _signal_name(status: int) -> str | None:
    # A process that closes its pipes has nothing more to say, so SIGKILL is our own doing.
    if status >= 0 or status == -9:
        return _WINDOWS_FAULTS.get(status)
    return next((each.name for each in signal.Signals if each == -status), f"signal {-status}")
