"""The small cases of a solver, in one process: a fork costs more than they do.

That is sound for Python that is self-contained, and for a program that starts afresh for each call.
The process is held to limits that any one of the cases would get. If it stays within them, so would
each case alone. If not, nothing is concluded, and each case is run in a process of its own.
"""

from grader.exercise.model import Case, Exercise
from grader.judge.score import Graded
from grader.run import running
from grader.run.job import Limits, Stop
from grader.run.python.purity import is_self_contained
from grader.run.sandbox import Sandbox
from grader.trial.call import Call, invocation
from grader.trial.graded import graded, limits_for, referee_for
from grader.trial.probe import Recorder

_SMALL_MOVES, _MOST_MOVES = 1100, 8000
_SECONDS = 0.1


def run_together(sandbox: Sandbox, exercise: Exercise, call: Call) -> dict[int, Graded]:
    """By the index of each case that this could settle."""
    small = [pair for pair in enumerate(exercise.cases) if pair[1].work <= _SMALL_MOVES]
    built = call.program.built
    if not (
        built.toolchain.chains_calls and not call.begins_in_main
        if built
        else is_self_contained(call.program)
    ):
        return {}
    # Such code can change nothing around it, but `str.format` lets it look at the other calls.
    visible, hidden = ([pair for pair in small if pair[1].hidden is kind] for kind in (False, True))
    return _run(sandbox, exercise, call, visible) | _run(sandbox, exercise, call, hidden)


def _run(
    sandbox: Sandbox, exercise: Exercise, call: Call, small: list[tuple[int, Case]]
) -> dict[int, Graded]:
    if len(small) < 2 or sum(case.work for _, case in small) > _MOST_MOVES:
        return {}
    own = [limits_for(exercise, case) for _, case in small]
    least = min(own, key=lambda limits: limits.output_lines)
    room = min(limits.output_bytes for limits in own)
    shared = Limits(min(least.seconds, _SECONDS), least.memory_mb, room, least.output_lines)
    invocations = [invocation(call, case, [call.route]) for _, case in small]
    recorder, outcome = running.run(sandbox, invocations, shared, Recorder)
    said = recorder.said(len(small))
    if outcome.stop is not Stop.ENDED or not recorder.is_whole(len(small)):
        return {}
    settled = {}
    for (index, case), limits, each in zip(small, own, said, strict=True):
        referee = referee_for(exercise, case, call)
        referee.feed(each.get(call.route, b""))
        ending, nested = each["end"].rstrip(b"\n"), "nested" in each
        settled[index] = graded(
            exercise, case, call, referee.finish(), nested, ending, outcome, limits
        )
    return settled
