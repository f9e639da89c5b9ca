"""One submission, through every stage."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from msgspec import structs

from grader.discover import account, obstacle, ranking
from grader.discover.search import Found, Search
from grader.errors import GraderError, HostError
from grader.exercise.model import Exercise
from grader.explain.feedback import Feedback, feedback, located
from grader.judge.score import Graded, tally
from grader.result import Finding, Listing, Result, shown
from grader.run.python.parse import Parsed, parse
from grader.run.sandbox import Sandbox
from grader.submission import entry
from grader.submission.model import Submission
from grader.submission.read import read_submission
from grader.trial.call import Call
from grader.trial.graded import run_case
from grader.trial.together import run_together

Progress = dict[int, Graded | None]  # by the case's index; None for one that is skipped


def grade_path(sandbox: Sandbox, exercise: Exercise, path: Path, student: str) -> Result:
    """Never raises for a fault of ours or of this machine: that is an `error` result."""
    try:
        submission = read_submission(entry.named(path), student, exercise.languages)
    except OSError as error:
        return failure(exercise, student, error)
    return grade_submission(sandbox, exercise, submission)


def grade_submission(sandbox: Sandbox, exercise: Exercise, submission: Submission) -> Result:
    try:
        sandbox.stock(submission.files if submission.sources else {})
        result = _grade(sandbox, exercise, submission)
    except Exception as error:
        result = failure(exercise, submission.student, error)
    sources = tuple(Listing(source.name, source.text) for source in submission.sources)
    return structs.replace(
        result, sources=sources, submission=submission.digest, isolation=sandbox.isolation
    )


def failure(exercise: Exercise, student: str, error: BaseException) -> Result:
    reason = str(error) if isinstance(error, GraderError) else f"{type(error).__name__}: {error}"
    finding = Finding(
        "grader-error", values={"error": " ".join(reason.encode(errors="replace").decode().split())}
    )
    result = _result(exercise, student, {}, [finding])
    return structs.replace(result, status="error", score=None, final_score=None)


def missing(exercise: Exercise, name: str) -> Result:
    return _result(exercise, name, {}, [Finding("bad-file", cause="missing", file=name)])


def _grade(sandbox: Sandbox, exercise: Exercise, submission: Submission) -> Result:
    if not (submission.language.toolchain and submission.sources):
        return _judge(sandbox, exercise, submission, parse(sandbox, submission.sources))
    from grader.run.built.build import build, verify

    parsed = build(sandbox, submission, exercise.limits.memory_mb, ranking.main_file)
    if parsed.built and not parsed.built.is_followed and "recursion" in exercise.points:
        raise HostError("the calls in this code cannot be followed, so recursion cannot be scored")
    # A sketch has no classes, so `Solution.hanoi` is asked for by its own name.
    name = exercise.solver.function and exercise.solver.function.rpartition(".")[2]
    exercise = structs.replace(exercise, solver=structs.replace(exercise.solver, function=name))
    result = _judge(sandbox, exercise, submission, parsed)
    if not result.score:  # which a runtime that cannot start would also give
        verify(sandbox, submission.language)
    return result


def _judge(sandbox: Sandbox, exercise: Exercise, submission: Submission, parsed: Parsed) -> Result:
    search = Search(sandbox, exercise, parsed, submission.is_folder)
    asked = found = search.as_asked
    progress: Progress = {}
    # Most submissions do as they were asked, and need no search.
    is_printed = exercise.solver.answer == "printed" or exercise.solver.is_program
    if asked and is_printed and exercise.output.move:
        _run_cases(sandbox, asked.exercise, asked.call, progress, until_failure=True)
    if not progress or not all(graded and graded.passed for graded in progress.values()):
        found = search.find() or found
        if found and asked and found[:2] != asked[:2]:
            progress = {}
    obstacles = obstacle.unreadable(parsed, submission, exercise.languages)
    if found is None:
        missing = obstacle.missing_module(submission) or account.no_solver(
            exercise, search.ranked, search.unread
        )
        return _result(exercise, submission.student, {}, obstacles or [missing])
    _run_cases(sandbox, found.exercise, found.call, progress)
    found, progress = _with_set_up(sandbox, found, progress)
    differences = account.differences(exercise, found.call, search.candidates, search.program_error)
    ran = {index: _charged(graded, differences) for index, graded in progress.items() if graded}
    ran, said = _explained(sandbox, found, ran)
    blamed = obstacle.blamed(parsed, [f for graded in ran.values() for f in graded.findings])
    notes = [Finding("skipped-file", file=f.file, line=f.line) for f in obstacles if not blamed]
    notes += account.twins(found.call, search.candidates)
    if (line := found.call.program.unguarded_line) and not exercise.solver.is_program:
        notes.append(Finding("main-guard", file=found.call.program.entry, line=line))
    return structs.replace(
        _result(found.exercise, submission.student, ran, blamed),
        call=account.how_called(found),
        notes=(*notes[-3:], *said.notes),
        diagnosis=None if blamed else said.diagnosis,
        lesson=said.lesson,
    )


def _explained(
    sandbox: Sandbox, found: Found, ran: dict[int, Graded]
) -> tuple[dict[int, Graded], Feedback]:
    """The cases with lines on their findings, and with the recursion check if there is one."""
    cases = found.exercise.cases
    order = sorted(ran, key=lambda index: (cases[index].hidden, cases[index].puzzle.disks))
    try:
        said = feedback(sandbox, found.exercise, found.call, [(cases[i], ran[i]) for i in order])
    except Exception as error:
        if "recursion" in found.exercise.points:  # which cannot be scored without it
            raise
        said = Feedback(notes=(Finding("no-feedback", values={"error": type(error).__name__}),))
    explained = {}
    for index, graded in ran.items():
        checks = graded.checks
        findings = [
            located(each, cases[index], said.traces, found.call) for each in graded.findings
        ]
        if "recursion" in found.exercise.points:
            checks = checks | {"recursion": said.is_recursive and graded.is_earnest}
            findings += [Finding("not-recursive")] * (graded.is_earnest and not said.is_recursive)
        explained[index] = structs.replace(graded, checks=checks, findings=tuple(findings))
    return explained, said


def _run_cases(
    sandbox: Sandbox,
    exercise: Exercise,
    call: Call,
    progress: Progress,
    until_failure: bool = False,
) -> None:
    """Smallest first, so that an endless loop costs one time limit."""
    cases = sorted(
        enumerate(exercise.cases), key=lambda pair: (pair[1].puzzle.disks, pair[1].hidden)
    )
    if not progress:
        progress |= run_together(sandbox, exercise, call)
    out_of_time = False
    for index, case in cases:
        if out_of_time:
            progress[index] = None
        elif index not in progress:
            progress[index] = run_case(sandbox, exercise, case, call)
        graded = progress[index]
        if graded and not graded.passed:
            if until_failure:
                return
            # No disks is a trap of its own, which says nothing of the larger cases.
            timed_out = any(finding.code == "time-limit" for finding in graded.findings)
            out_of_time |= timed_out and case.puzzle.disks > 0


def _with_set_up(sandbox: Sandbox, found: Found, progress: Progress) -> tuple[Found, Progress]:
    """A function may count on a counter or a table that its own `main` sets up first."""
    call, built = structs.replace(found.call, begins_in_main=True), found.call.program.built
    failed = [(index, each) for index, each in progress.items() if each and not each.passed]
    if not (failed and built and built.main and built.is_followed) or call.program.is_whole:
        return found, progress

    def earned(cases: Iterable[Graded | None]) -> int:
        return sum(sum(each.checks.values()) for each in cases if each)

    index, before = failed[0]
    again: Progress = {index: run_case(sandbox, found.exercise, found.exercise.cases[index], call)}
    if earned(again.values()) > earned([before]):
        _run_cases(sandbox, found.exercise, call, again)
        if earned(again.values()) > earned(progress.values()):
            return found._replace(call=call), again
    return found, progress


def _charged(graded: Graded, differences: Sequence[Finding]) -> Graded:
    if not differences:
        return graded
    # One mistake costs once, and is told once.
    findings = [
        f
        for f in graded.findings
        if f.code != "format" or differences[-1].cause in ("name", "helper")
    ]
    checks = graded.checks | {"format": False}
    return structs.replace(graded, checks=checks, findings=(*findings, *differences))


def _result(
    exercise: Exercise,
    student: str,
    progress: Mapping[int, Graded | None],
    first: Sequence[Finding],
) -> Result:
    scored = tally(exercise, [progress.get(index) for index in range(len(exercise.cases))])
    return Result(
        exercise=exercise.name,
        title=exercise.title,
        student=student,
        status="passed" if scored.passed else "failed",
        score=scored.score,
        final_score=scored.score,
        max_score=shown(exercise.total),
        checks=scored.checks,
        findings=(*first[:5], *scored.findings),
        hints=exercise.hints,
        cases=scored.cases,
    )
