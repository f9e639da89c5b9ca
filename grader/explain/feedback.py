"""Everything that is said about a graded solver beyond its findings."""

import ast
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec import structs

from grader.exercise.cases import resized
from grader.exercise.model import Case, Exercise
from grader.explain import advice, behaviour, lesson, recursion
from grader.explain.traces import Trace, trace
from grader.judge.score import Graded
from grader.result import Diagnosis, Finding, Lesson
from grader.run.sandbox import Sandbox
from grader.trial.call import PEG_ROLES, Call

_OTHER_LABELS = tuple("PQRSTUVWXY")
# Another run would only wait, or fill up, all over again.
_UNTRACEABLE = {("time-limit", "waiting"), ("scratch-limit", ""), ("process-limit", "")}


class Feedback(NamedTuple):
    traces: Mapping[int, Trace] = {}  # by size, on the visible pegs
    lesson: Lesson | None = None
    diagnosis: Diagnosis | None = None
    notes: tuple[Finding, ...] = ()
    is_recursive: bool = False


def feedback(
    sandbox: Sandbox, exercise: Exercise, call: Call, graded: Sequence[tuple[Case, Graded]]
) -> Feedback:
    """`graded` holds the cases that ran, visible ones first and then by size."""
    failures = [(case, each) for case, each in graded if not each.passed]
    findings = [finding for _, each in failures for finding in each.findings]
    if failures and any((f.code, f.cause) in _UNTRACEABLE for f in graded[0][1].findings):
        return Feedback()
    largest = max((case.puzzle.disks for case in exercise.cases if not case.hidden), default=0)
    wrong = next((case for case, each in failures if not each.is_right), None)
    # The failure to show is the headline's, unless that is hidden.
    shown = wrong if wrong and not wrong.hidden else None
    board = shown or exercise.sample_case
    disks = shown.puzzle.disks if shown else min(lesson.SMALL, largest)
    is_scored = "recursion" in exercise.points
    sizes = {*range(1, recursion.DISKS + 1)} if is_scored else {*behaviour.SIZES}
    may_loop = bool(failures) or max(case.puzzle.disks for case, _ in graded) < max(sizes)
    if shown and shown.work <= lesson.MAX_REPLAYED_MOVES:
        sizes |= {disks, max(disks - 1, 1)}
    cases = [resized(board, size) for size in sorted(sizes, key=lambda size: size or 999)]
    followed = trace(
        sandbox, exercise, call, cases + _relabelled(call, board), {disks, lesson.SMALL}, may_loop
    )
    traces = {each.case.puzzle.disks: each for each in followed[: len(cases)]}
    ignores_pegs = any(
        each.answer == traces[2].answer and each.moves for each in followed[len(cases) :]
    )

    # An edit that happens to get round an overflow would hide the lesson in it.
    diagnosis = behaviour.of_arithmetic(findings)
    if wrong and not diagnosis and not any((f.code, f.cause) in _UNTRACEABLE for f in findings):
        from grader.explain import repair  # a correct solver does not even load the search

        if not call.program.built or _is_faithful(sandbox, exercise, call, followed):
            is_silent = all(each.silent for _, each in graded)
            diagnosis = repair.diagnose(sandbox, exercise, call, wrong, is_silent)
    if failures and not diagnosis:
        diagnosis = behaviour.diagnose(traces, findings)
    if diagnosis:
        diagnosis = structs.replace(diagnosis, hidden=(wrong or failures[0][0]).hidden)
    taught = lesson.lesson(traces, disks, largest) if largest and board.task == "moves" else None
    if largest and exercise.task != "moves":
        taught = lesson.of_one_answer(shown or resized(board, disks), traces)
    return Feedback(
        traces=traces,
        lesson=taught,
        diagnosis=diagnosis,
        notes=tuple(advice.advice(call, ignores_pegs)),
        is_recursive=is_scored
        and recursion.is_recursive(traces[recursion.DISKS], call.program, board.task),
    )


def _is_faithful(sandbox: Sandbox, exercise: Exercise, call: Call, real: Sequence[Trace]) -> bool:
    """Whether the Python sketch goes wrong just as the real program does, and can stand for it."""

    def outcome(seen: Trace) -> object:
        answer = [move for move, _ in seen.moves] if seen.case.task == "moves" else seen.answer
        return seen.raised.name if seen.raised else answer

    sketched = trace(sandbox, exercise, call.sketch, [each.case for each in real], (), True)
    return list(map(outcome, sketched)) == list(map(outcome, real))


def located(finding: Finding, case: Case, traces: Mapping[int, Trace], call: Call) -> Finding:
    """The finding with its line, where the trace of the same puzzle shows one."""
    seen = traces.get(case.puzzle.disks)
    if seen is None or seen.case.puzzle != case.puzzle:
        return finding
    if finding.code in ("time-limit", "output-limit", "memory-limit") and seen.raised and seen.last:
        return _at_loop(finding, seen, call)
    return lesson.located(finding, seen)


def _at_loop(finding: Finding, seen: Trace, call: Call) -> Finding:
    """The innermost `while` that was running when the trace was cut short."""
    assert seen.last
    line: int | None = seen.last.line
    for frame in [seen.frames[index] for index in seen.stack(seen.last.frame)[::-1][:20]]:
        loops = [
            node.lineno
            for statement in call.program.kept[frame.file]
            for node in ast.walk(statement.node)
            if isinstance(node, ast.While) and node.lineno <= (line or 0) <= (node.end_lineno or 0)
        ]
        if loops:
            return structs.replace(finding, file=frame.file, line=max(loops))
        line = frame.line
    return finding


def _relabelled(call: Call, board: Case) -> list[Case]:
    """A case with other labels, to see whether the solver's output follows them."""
    labels = board.labels
    if (
        call.labels
        or call.pegs_as != "value"
        or not set(call.roles) & set(PEG_ROLES)
        or isinstance(labels[0], int)
    ):
        return []
    others = _OTHER_LABELS[: len(labels)]
    return [] if others == labels else [structs.replace(resized(board, 2), labels=others)]
