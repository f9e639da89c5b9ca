"""Checks become points, and findings are put in order. Arithmetic is exact until it is shown."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from msgspec import UNSET, Struct, structs

from grader.exercise.model import Exercise
from grader.hanoi.optimum import is_best_known
from grader.judge.verdict import is_right
from grader.result import CaseResult, Checks, Finding, Number, shown

# Within a case, the likeliest cause comes before its effects.
PRECEDENCE = (
    *("recursion-limit", "time-limit", "memory-limit", "output-limit", "process-limit"),
    *("scratch-limit", "unknown-peg", "forbidden-move", "empty-peg", "larger-on-smaller"),
    *("wrong-disk", "crashed", "exited", "no-moves", "wrong-target", "unfinished", "wrong-answer"),
    *("not-optimal", "wrong-signature", "not-recursive", "wrong-count", "format"),
)
_MAX_FINDINGS = 8


class Graded(Struct, frozen=True):
    """One case that was run."""

    checks: dict[str, bool]
    findings: tuple[Finding, ...]
    moves: int | None
    silent: bool
    is_earnest: bool  # it gave more than a stub would, and met no limit or early crash

    @property
    def is_right(self) -> bool:
        return is_right(self.checks)

    @property
    def passed(self) -> bool:
        return all(self.checks.values())


class Tally(Struct, frozen=True):
    passed: bool
    score: Number
    checks: Checks
    findings: tuple[Finding, ...]
    cases: tuple[CaseResult, ...]


def tally(exercise: Exercise, graded: Sequence[Graded | None]) -> Tally:
    """`graded` follows the exercise's cases, with None for each that was skipped."""
    ran = [each for each in graded if each]
    if all(each.silent for each in ran):
        # Or doing nothing would solve a case with no disks.
        nothing = dict.fromkeys(exercise.points, False)
        graded = [each and structs.replace(each, checks=nothing) for each in graded]
    weights = sum(case.weight for case in exercise.cases)
    whole, total, cases = exercise.total, Fraction(), []
    for case, each in zip(exercise.cases, graded, strict=True):
        checks: Checks = {name: each.checks[name] if each else None for name in exercise.points}
        share = case.weight / weights
        won = [points for name, points in exercise.points.items() if checks[name]]
        most = share * whole
        earned = most if len(won) == len(checks) else share * sum(won)
        total += earned
        findings = sorted(each.findings if each else (), key=lambda f: PRECEDENCE.index(f.code))
        cases.append(
            CaseResult(
                disks=case.puzzle.disks,
                hidden=case.hidden,
                status="skipped" if not each else "passed" if each.passed else "failed",
                score=shown(earned),
                max_score=shown(most),
                moves=each.moves if each else None,
                optimal=case.budget or case.optimal,
                bound="budget"
                if case.budget
                else "best-known"
                if is_best_known(case.puzzle)
                else UNSET,
                checks=checks,
                findings=tuple(structs.replace(f, hidden=case.hidden) for f in findings),
            )
        )
    return Tally(
        passed=all(case.status == "passed" for case in cases),
        score=shown(total),
        checks={name: _overall([c.checks[name] for c in cases]) for name in exercise.points},
        findings=_ranked(cases),
        cases=tuple(cases),
    )


def _overall(checks: list[bool | None]) -> bool | None:
    return False if False in checks else None if None in checks else True


def _ranked(cases: Iterable[CaseResult]) -> tuple[Finding, ...]:
    """Each kind of finding once, from the smallest case that shows it; visible cases first."""
    first: dict[tuple[str, str], Finding] = {}
    for case in sorted(cases, key=lambda case: (case.hidden, case.disks)):
        for finding in case.findings:
            kind = finding.cause if finding.code == "wrong-signature" else ""
            first.setdefault((finding.code, kind), finding)
    return tuple(first.values())[:_MAX_FINDINGS]
