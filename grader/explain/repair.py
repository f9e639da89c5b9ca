"""Diagnosis by repair: an edit that makes every case pass shows which line to change.

The budget is counted in trials, and each trial in lines, so the outcome does not depend on load.
"""

import ast
import difflib
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from msgspec import structs

from grader.exercise.cases import resized
from grader.exercise.model import Case, Exercise
from grader.explain import expression_edits, statement_edits
from grader.explain.edit import Edit, applied, edited, in_source
from grader.explain.scope import scopes
from grader.judge.reading import Reading
from grader.judge.verdict import Verdict, is_right
from grader.result import Diagnosis
from grader.run.built.model import Built
from grader.run.job import Limits
from grader.run.python.names import as_written
from grader.run.sandbox import Sandbox
from grader.trial.call import Call, Route, invocation
from grader.trial.graded import referee_for, run_case
from grader.trial.probe import UNFINISHED, probe
from grader.trial.together import run_together

# Where edits on different lines both work, the plainer mistake is the likelier.
KINDS = (
    *(
        "missing-f",
        "unknown-name",
        "swapped-arguments",
        "wrong-peg",
        "fixed-peg",
        "wrong-size",
        "base-case",
    ),
    *("missing-return", "spare-arithmetic", "dropped-result", "missing-base-case", "step-order"),
    *("ignores-parity", "wrong-test", "off-by-one", "extra-step", "missing-step"),
)
_SINGLE_TRIALS, _PAIR_TRIALS, _CONFIRMATIONS = 500, 320, 8
_BATCH, _MAX_STALLS = 24, 2
_MAX_NODES = 3000  # a solver is a few hundred; the search is not for a whole application
_MAX_TRIED_MOVES = 1100
_FIRST_DISKS = 3  # the smallest size at which most mistakes show
_DEPTH = 60

Repair = tuple[Edit, ...]
Progress = tuple[bool, bool, int]


def diagnose(
    sandbox: Sandbox, exercise: Exercise, call: Call, failing: Case, is_silent: bool
) -> Diagnosis | None:
    found = scopes(call)
    if failing.work > _MAX_TRIED_MOVES or sum(len(each.nodes) for each in found) > _MAX_NODES:
        return None
    labels = call.labels or exercise.sample_case.labels

    def ranked() -> Iterator[Edit]:
        """Edits to whole lines take longer to make, and most repairs come before them."""
        edits = [edit for scope in found for edit in expression_edits.edits(scope, labels)]
        edits.sort(key=_rank)
        yield from (edit for edit in edits if _rank(edit) < KINDS.index("base-case"))
        edits = [edit for edit in edits if _rank(edit) >= KINDS.index("base-case")]
        moving = _moving(exercise, call)
        edits += [edit for scope in found for edit in statement_edits.edits(scope, moving)]
        yield from sorted(edits, key=_rank)

    repair = _Search(sandbox, exercise, call.sketch, failing, is_silent).run(
        islice(ranked(), _SINGLE_TRIALS)
    )
    return _diagnosis(repair, call.program.built) if repair else None


class _Search:
    def __init__(
        self, sandbox: Sandbox, exercise: Exercise, call: Call, failing: Case, is_silent: bool
    ) -> None:
        self._sandbox, self._exercise, self._call, self._failing = sandbox, exercise, call, failing
        self._stalls = 0  # batches that ended early, as at a limit
        self._confirmations = _CONFIRMATIONS
        # A solver that said nothing has not shown which route it means to take.
        self._routes: tuple[Route, ...] = (call.route,)
        if is_silent and call.pegs_as == "value":
            self._routes = (
                (exercise.solver.answer,) if exercise.solver.answer else ("printed", "returned")
            )
            self._call = structs.replace(call, reading=Reading())

    def run(self, singles: Iterable[Edit]) -> Repair | None:
        # A failure that a trial does not show, such as slowness, would make any edit look right.
        sizes = [max(self._failing.puzzle.disks, _FIRST_DISKS), self._failing.puzzle.disks]
        cases = [resized(self._failing, disks) for disks in sizes]
        before = self._try([(self._call, case) for case in cases])
        if before[1][0] or self._stalls:
            return None
        case, baseline = (cases[1], before[1]) if before[0][0] else (cases[0], before[0])
        leads: list[tuple[Progress, Edit]] = []
        edits: list[Edit] = []
        for repair, progress in self._screen(((edit,) for edit in singles), case):
            edits += repair
            if progress[0] and self._confirm(repair):
                return repair
            if progress > baseline:
                leads.append((progress, repair[0]))
        leads.sort(key=lambda lead: lead[0], reverse=True)
        # An edit that mends the smallest failure is the best lead of all.
        again = self._screen(((edit,) for edit in edits if case != cases[1]), cases[1])
        ranked = [repair[0] for repair, done in again if done[0]] + [edit for _, edit in leads]
        pairs = islice(_pairs(ranked, edits), _PAIR_TRIALS)
        return next(
            (r for r, done in self._screen(pairs, case) if done[0] and self._confirm(r)), None
        )

    def _screen(self, repairs: Iterable[Repair], case: Case) -> Iterator[tuple[Repair, Progress]]:
        waiting = iter(repairs)
        while (
            self._confirmations
            and self._stalls < _MAX_STALLS
            and (batch := list(islice(waiting, _BATCH)))
        ):
            calls = [(repair, call) for repair in batch if (call := self._repaired(repair))]
            outcomes = self._try([(call, case) for _, call in calls])
            yield from zip([repair for repair, _ in calls], outcomes, strict=True)

    def _confirm(self, repair: Repair) -> bool:
        call, exercise = self._repaired(repair), self._exercise
        if not call or not self._confirmations:
            return False
        self._confirmations -= 1
        is_direct = self._routes == (call.route,)
        settled = run_together(self._sandbox, exercise, call) if is_direct else {}
        if not all(graded.is_right for graded in settled.values()):
            return False
        rest = [case for index, case in enumerate(exercise.cases) if index not in settled]
        small = [case for case in rest if case.work <= _MAX_TRIED_MOVES]
        large = (run_case(self._sandbox, exercise, c, call) for c in rest if c not in small)
        return all(done[0] for done in self._try([(call, case) for case in small])) and all(
            graded.is_right for graded in large
        )

    def _repaired(self, repair: Repair) -> Call | None:
        program = edited(self._call.program, repair)
        return structs.replace(self._call, program=program) if program else None

    def _try(self, trials: Sequence[tuple[Call, Case]]) -> list[Progress]:
        if not trials:
            return []
        invocations = [
            invocation(
                call,
                case,
                self._routes,
                depth=_DEPTH + _bounded(case) * (case.puzzle.disks > _FIRST_DISKS),
            )
            for call, case in trials
        ]
        steps = 1000 + 150 * max((_bounded(case) for _, case in trials), default=0)
        limits = Limits(3, self._exercise.limits.memory_mb, 2**23, 2**19)
        transcripts = probe(self._sandbox, invocations, limits, steps, keep_going=True)
        self._stalls += any(transcript.raised is UNFINISHED for transcript in transcripts)
        outcomes = []
        for (call, case), transcript in zip(trials, transcripts, strict=True):
            if transcript.raised:
                outcomes.append((False, False, 0))
                continue
            referee = referee_for(self._exercise, case, call)
            referee.feed(next(filter(None, map(transcript.said.get, self._routes)), b""))
            outcomes.append(_progress(referee.finish()))
        return outcomes


def _rank(edit: Edit) -> int:
    return KINDS.index(edit.code)


def _bounded(case: Case) -> int:
    return min(case.work, _MAX_TRIED_MOVES)


def _progress(verdict: Verdict) -> Progress:
    detours = [f.move - 1 for f in verdict.findings if f.code == "not-optimal" and f.move]
    return is_right(verdict.checks), True, min([verdict.legal_moves, *detours])


def _pairs(leads: list[Edit], edits: list[Edit]) -> Iterator[Repair]:
    """The same slip made twice; then each edit that got further, with every other."""
    seen = set()
    # With a step added or removed as well, almost anything can be made to work.
    leads, edits = (
        [e for e in own if e.code not in ("missing-step", "extra-step")] for own in (leads, edits)
    )
    twice = (
        (one, other)
        for kind, most in (
            ("swapped-arguments", 80),
            ("wrong-size", 20),
            ("dropped-result", 30),
            ("wrong-peg", 60),
        )
        for one, other in islice(_simple_pairs([edit for edit in edits if edit.code == kind]), most)
    )
    for source in (twice, ((lead, other) for lead in leads for other in edits)):
        for one, other in source:
            key = frozenset((id(one), id(other)))
            if key not in seen and not one.clashes_with(other):
                seen.add(key)
                yield one, other


def _simple_pairs(edits: list[Edit]) -> Iterator[Repair]:
    # An edit that leaves one peg named twice is seldom half of a repair.
    edits = [edit for edit in edits if len(edit.changes) > 1 or edit.code != "swapped-arguments"]
    for index, other in enumerate(edits):
        yield from ((one, other) for one in edits[:index] if not one.clashes_with(other))


def _moving(exercise: Exercise, call: Call) -> list[str]:
    if call.route == "mutated":
        return ["{1}.append({0}.pop())"]
    # Any readable move will do, since the format is not judged here.
    return ['print({0}, "->", {1})'] if call.route == "printed" else ["yield {0}, {1}"]


def _diagnosis(repair: Repair, built: Built | None) -> Diagnosis:
    first, *rest = sorted(repair, key=lambda edit: (edit.scope.file, edit.line))
    scope = first.scope
    functions = list({id(edit.scope.function): edit.scope.function for edit in repair}.values())

    def lines() -> list[str]:
        return [line for function in functions for line in ast.unparse(function).split("\n")]

    before = lines()
    with applied(repair):
        after = lines()
    if built:
        text = built.texts[scope.file]
        before, after = text.split("\n"), in_source(text, repair).split("\n")
    changed = list(difflib.unified_diff(before, after, n=0 if built else 1))[2:]
    values: dict[str, str | int] = {
        "function": as_written(scope.function.name),
        "size": as_written(scope.size or "n"),
        "pegs": as_written(", ".join(scope.pegs)),
    }
    others = [
        edit.line for edit in rest if (edit.scope.file, edit.line) != (scope.file, first.line)
    ]
    return Diagnosis(
        first.code,
        file=scope.file,
        line=first.line,
        other_line=others[0] if others else None,
        values=values,
        fix=tuple(line for line in changed if not line.startswith("@@")),
    )
