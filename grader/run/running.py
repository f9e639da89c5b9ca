"""Making calls, whichever language they are in."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from grader.run.job import Limits, Listener, Outcome
from grader.run.python.calls import Invocation, request
from grader.run.sandbox import Sandbox

L = TypeVar("L", bound=Listener)


def run(
    sandbox: Sandbox,
    invocations: Sequence[Invocation],
    limits: Limits,
    new_listener: Callable[[], L],
    steps: int | None = None,
    keep_going: bool = False,
) -> tuple[L, Outcome]:
    if built := invocations[0].program.built:
        from grader.run.built import calls

        return calls.run(sandbox, built, invocations, limits, new_listener, steps)
    return sandbox.run(request(invocations, steps, keep_going), limits, new_listener)
