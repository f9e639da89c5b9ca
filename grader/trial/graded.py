"""The run that counts: one case, in a process of its own, under the exercise's limits."""

from msgspec import structs

from grader.exercise.model import Case, Exercise
from grader.exercise.spec import OutputSpec
from grader.judge.count import CountReferee
from grader.judge.lines import Stated
from grader.judge.moment import MomentReferee
from grader.judge.moves import MoveReferee
from grader.judge.score import Graded
from grader.judge.verdict import Referee, Verdict
from grader.result import Finding
from grader.run import running
from grader.run.job import Limits, Outcome
from grader.run.python import calls
from grader.run.sandbox import Sandbox
from grader.trial import endings
from grader.trial.call import Call, invocation

# Up to this size, output has room for the longest solution that never repeats a position.
_ROOMY_DISKS = 12
_SHORTFALLS = ("no-moves", "unfinished", "wrong-target", "wrong-answer", "format", "wrong-count")


class _Hearing:
    """Passes the answer to a referee as it arrives, by whichever route the call takes."""

    def __init__(self, referee: Referee, route: str) -> None:
        self.referee, self._route = referee, route
        self.ending: bytes | None = None
        self.nested = False
        self._lines: list[bytes] = []

    def printed(self, data: bytes) -> None:
        if self._route == "printed":
            self.referee.feed(data)

    def record(self, kind: str, text: bytes) -> None:
        if kind == self._route != "printed":
            self._lines.append(text)
            if len(self._lines) >= 1024 or len(text) > 1024:
                self.flush()
        elif kind == "end":
            self.ending = text
        elif kind == "nested":
            self.nested = True

    def flush(self) -> None:
        if self._lines:
            self.referee.feed(b"\n".join([*self._lines, b""]))
            self._lines.clear()


def referee_for(
    exercise: Exercise, case: Case, call: Call, log: list[tuple[int, Stated]] | None = None
) -> Referee:
    # Lists and pairs have no wording for a template to describe.
    output = OutputSpec() if call.route == "mutated" or call.reading.has_fields else exercise.output
    if case.task == "count":
        return CountReferee(case, output, may_prompt=bool(call.stdin))
    if case.task != "moves":
        return MomentReferee(case, output, may_prompt=bool(call.stdin))
    return MoveReferee(case, output, call.reading, log, may_prompt=bool(call.stdin))


def limits_for(exercise: Exercise, case: Case) -> Limits:
    moves = max(3 ** min(case.puzzle.disks, _ROOMY_DISKS), 3 * case.optimal, case.budget or 0)
    line = 96 + len((exercise.output.move or "").encode()) + 2 * max(map(len, case.puzzle.pegs))
    moves *= case.task == "moves"
    limits = exercise.limits
    return Limits(limits.seconds, limits.memory_mb, 2**18 + moves * line, 10_000 + 2 * moves)


def run_case(sandbox: Sandbox, exercise: Exercise, case: Case, call: Call) -> Graded:
    limits = limits_for(exercise, case)
    heard, outcome = running.run(
        sandbox,
        [invocation(call, case, [call.route])],
        limits,
        lambda: _Hearing(referee_for(exercise, case, call), call.route),
    )
    heard.flush()
    verdict = heard.referee.finish()
    return graded(exercise, case, call, verdict, heard.nested, heard.ending, outcome, limits)


def graded(
    exercise: Exercise,
    case: Case,
    call: Call,
    verdict: Verdict,
    nested: bool,
    ending: bytes | None,
    outcome: Outcome,
    limits: Limits,
) -> Graded:
    """The verdict on the answer, with how the run ended taken into account."""
    disks, raised = case.puzzle.disks, calls.raised(ending) if ending else None
    trouble = endings.finding(
        outcome, ending is not None, raised, limits, disks, bool(call.program.built)
    )
    checks, findings = verdict.checks, verdict.findings
    built = call.program.built
    waits = not trouble and built and built.waits_for_key and call.program.is_whole
    if verdict.solved and (waits or (raised and raised.name == "EOFError")):
        # It was waiting for a last key press, and what it said after the goal was its prompt.
        trouble, findings = None, tuple(f for f in findings if f.cause != "trailing")
        checks = checks | {"format": checks["format"] or findings != verdict.findings}
    if case.task != exercise.task:  # too long to list, so the count stands for the moves
        checks = checks | dict.fromkeys(("legality", "optimality"), checks["answer"])
    if nested and exercise.solver.answer == "returned" and not verdict.silent:
        checks = checks | {"format": False}
        findings += (Finding("format", cause="nested", disks=disks),)
    is_void = trouble and (trouble.code in endings.LIMITS or not verdict.solved)
    if trouble and is_void:
        checks = dict.fromkeys(checks, False)
        findings = (trouble, *[f for f in findings if f.code not in (*_SHORTFALLS, "not-optimal")])
    elif trouble and trouble.code != "exited":  # leaving once the work is done is no crash
        checks = checks | {"format": False}
        findings += (trouble,)
    findings = tuple(_with_route(finding, call) for finding in findings)
    is_earnest = not is_void and (
        not verdict.silent if verdict.moves is None else verdict.moves >= case.puzzle.disks_to_move
    )
    return Graded(checks, findings, verdict.moves, verdict.silent, is_earnest)


def _with_route(finding: Finding, call: Call) -> Finding:
    if finding.code == "no-moves" and call.route == "mutated":
        return structs.replace(finding, cause="unchanged")
    if finding.code != "no-moves" or finding.cause:
        return finding
    return structs.replace(finding, cause="" if call.route == "printed" else "not-printed")
