"""Trials: several small calls in one process, with everything they say kept."""

from collections.abc import Sequence

from msgspec import Struct

from grader.run import running
from grader.run.child.calling import END_OF_CALL
from grader.run.job import Limits
from grader.run.python import calls
from grader.run.python.calls import Invocation, Raised
from grader.run.sandbox import Sandbox

OUT_OF_STEPS = "out-of-steps"
UNFINISHED = Raised(OUT_OF_STEPS, "the process ended first")


class Transcript(Struct, frozen=True):
    said: dict[str, bytes]  # by route
    raised: Raised | None


class Recorder:
    def __init__(self) -> None:
        self.output = bytearray()
        self.calls: list[dict[str, list[bytes]]] = [{}]

    def printed(self, data: bytes) -> None:
        self.output += data

    def record(self, kind: str, text: bytes) -> None:
        self.calls[-1].setdefault(kind, []).append(text)
        if kind == "end":
            self.calls.append({})

    def is_whole(self, count: int) -> bool:
        return len(self.calls) - 1 == self.output.count(END_OF_CALL) == count

    def said(self, count: int) -> list[dict[str, bytes]]:
        """For each call, by route or kind of record."""
        printed = [*bytes(self.output).split(END_OF_CALL), *[b""] * count]
        return [
            {
                **{kind: b"\n".join([*lines, b""]) for kind, lines in records.items()},
                "printed": text,
            }
            for records, text in zip([*self.calls, *[{}] * count], printed[:count], strict=False)
        ]


def probe(
    sandbox: Sandbox,
    invocations: Sequence[Invocation],
    limits: Limits,
    steps: int,
    keep_going: bool = False,
) -> list[Transcript]:
    """One transcript for each call. Those that the process did not finish ran out of steps."""
    transcripts = []
    for said in _said(sandbox, invocations, limits, steps, keep_going):
        raised = calls.raised(said["end"].rstrip(b"\n")) if "end" in said else UNFINISHED
        # Leaving, or waiting for a last key press, is judged by what was said before it.
        raised = None if raised and raised.name in ("SystemExit", "EOFError") else raised
        transcripts.append(Transcript(said, raised))
    return transcripts


def _said(
    sandbox: Sandbox, calls: Sequence[Invocation], limits: Limits, steps: int, keep_going: bool
) -> list[dict[str, bytes]]:
    built = calls[0].program.built
    if not built:
        return running.run(sandbox, calls, limits, Recorder, steps, keep_going)[0].said(len(calls))
    from grader.run.built.marks import followed

    said: list[dict[str, bytes]] = []
    while rest := calls[len(said) :]:
        recorder, _ = running.run(sandbox, rest, limits, Recorder, steps)
        said += recorder.said(min(max(len(recorder.calls) - 1, 1), len(rest)))
        if OUT_OF_STEPS.encode() in said[-1].get("end", OUT_OF_STEPS.encode()):
            said += Recorder().said(len(calls) - len(said))
    return [followed(each, built) for each in said] if calls[0].trace else said
