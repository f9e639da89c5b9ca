"""Choosing the solver among a submission's functions."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from msgspec import structs

from grader.discover import attempts, outline, ranking
from grader.discover.names import is_solver_name
from grader.discover.outline import Candidate
from grader.exercise.cases import on_board, relabelled
from grader.exercise.model import Case, Exercise, as_count
from grader.run.python import program
from grader.run.python.calls import Raised
from grader.run.python.parse import Parsed
from grader.run.sandbox import Sandbox
from grader.trial.call import PEG_ROLES, Call

if TYPE_CHECKING:
    from grader.discover.trying import Trials, Tried

_MAX_CANDIDATES = 8


class Found(NamedTuple):
    call: Call
    exercise: Exercise  # an open one, now with the student's own puzzle
    sample: str = ""  # the first line of its answer for three disks


class Search:
    def __init__(
        self, sandbox: Sandbox, exercise: Exercise, parsed: Parsed, is_folder: bool
    ) -> None:
        trees, built = parsed.trees, parsed.built
        self._exercise, self._trees, self._built = exercise, trees, built
        self._is_folder = is_folder and not built
        self._can_start = built.can_start if built else bool(trees)
        self._sandbox = sandbox
        self._programs: dict[int, program.Program] = {}
        self.candidates = [
            each for each in outline.candidates(trees) if not built or each.name in built.callable
        ]
        self._asked: Call | None = None  # the call that the exercise describes, if there is one
        self.unread = ""  # what a likely solver said, if no move could be read in it
        self.program_error: Raised | None = None  # what it raised as a whole program
        self._named: list[Candidate] = []
        for each in ranking.named(exercise.solver.function, self.candidates, trees)[
            :_MAX_CANDIDATES
        ]:
            if call := attempts.as_asked(exercise, each, self._program(each)):
                self._asked, self._named = call, [each]
                break
        if self._asked:
            self._exercise = fitted(exercise, self._asked, exercise.sample_case)
        if exercise.solver.is_program and self._can_start:
            self._asked = self._as_program()[0].call

    @property
    def as_asked(self) -> Found | None:
        return Found(self._asked, self._exercise) if self._asked else None

    @cached_property
    def ranked(self) -> list[Candidate]:
        return ranking.ranked(self._exercise.solver, self.candidates, self._trees)

    def find(self) -> Found | None:
        """A whole program is tried first if that was asked for, and otherwise last."""
        ways = [self._find_function] if self._named else [self._find_function, self._find_program]
        found: Found | None = None
        for way in reversed(ways) if self._exercise.solver.is_program else ways:
            exercise, tried = way()
            if tried and (tried.heard.grows or exercise is not self._exercise):
                return _found(exercise, tried)
            found = found or (_found(exercise, tried) if tried else None)
        return found

    def _as_program(self) -> list[attempts.Attempt]:
        entry = self._built.entry if self._built else ranking.main_file(self._trees)
        made = program.whole(self._trees, entry, self._is_folder)
        return attempts.as_program(self._exercise, self._real(made))

    def _real(self, made: program.Program) -> program.Program:
        return (
            structs.replace(made, built=self._built, unguarded_line=None) if self._built else made
        )

    def _find_program(self) -> tuple[Exercise, Tried | None]:
        tried = self._trials.best(self._exercise, self._as_program()) if self._can_start else None
        self.program_error = tried.raised if tried and not tried.board.hidden else None
        is_meant = tried and (self._exercise.solver.is_program or tried.heard.grows)
        return self._exercise, tried if is_meant else None

    def _find_function(self) -> tuple[Exercise, Tried | None]:
        best: Tried | None = None
        solver: Candidate | None = None
        broken: Candidate | None = None
        for candidate in self._named or self.ranked[:_MAX_CANDIDATES]:
            # Once a solver is found, only a wrapper of it may do better: we do not shop for a pass.
            if solver and solver.name not in outline.called_names(candidate):
                continue
            # Nor does a broken solver pass on the strength of its helper.
            if best and broken and self._leans_on(broken, candidate, best):
                continue
            tried = self._try(self._exercise, candidate)
            if tried and tried.heard.is_perfect:
                return self._exercise, tried
            if tried and tried.heard.grows and not solver:
                best, solver = tried, candidate
            elif tried and not best and self._is_meant(candidate, tried):
                best, broken = tried, candidate
        counter = None if solver else self._counter()
        return counter or (self._exercise, best)

    @cached_property
    def _trials(self) -> Trials:
        from grader.discover.trying import Trials  # which most submissions never need

        return Trials(self._sandbox)

    @cached_property
    def _examples(self) -> outline.Examples:
        return outline.Examples(self._trees)

    def _program(self, candidate: Candidate) -> program.Program:
        if id(candidate) not in self._programs:
            roots = {candidate.name, *([candidate.owner.name] if candidate.owner else [])}
            made = program.assemble(self._trees, candidate.file, roots, self._is_folder)
            self._programs[id(candidate)] = self._real(made)
        return self._programs[id(candidate)]

    def _try(self, exercise: Exercise, candidate: Candidate) -> Tried | None:
        ways = attempts.attempts(exercise, candidate, self._program(candidate), self._examples)
        return self._trials.best(exercise, ways)

    def _is_meant(self, candidate: Candidate, tried: Tried) -> bool:
        """Whether a function that gives no run of moves is the solver all the same."""
        if candidate.is_called(self._exercise.solver.function):
            return True
        call = tried.heard.call
        recursive = candidate.name in outline.called_names(candidate)
        is_likely = is_solver_name(candidate.name) or (recursive and len(call.parameters) >= 3)
        # It may be saying something that we cannot read, or have failed on a guess of ours.
        unreadable = tried.said and tried.heard.is_silent and not tried.crashes
        if is_likely and unreadable and not tried.board.hidden:
            self.unread = self.unread or tried.said
        is_guess = tried.needs_objects or not set(call.roles) <= {"disks", *PEG_ROLES}
        return is_likely and not unreadable and not is_guess

    def _leans_on(self, solver: Candidate, helper: Candidate, tried: Tried) -> bool:
        calls = outline.called_names(solver)
        is_entry = is_solver_name(solver.name) and not is_solver_name(helper.name)
        is_recursion = solver.name in calls and bool(tried.crashes)
        return helper.name in calls and (
            is_recursion or (is_entry and not self._exercise.solver.arguments)
        )

    def _counter(self) -> tuple[Exercise, Tried] | None:
        """An open exercise also takes a file that only counts, and has no function for pegs."""
        if not self._exercise.is_open or self._exercise.task != "moves":
            return None
        if max((len(outline.declared(each)) for each in self.ranked), default=0) != 1:
            return None
        exercise = as_count(self._exercise)
        for candidate in self.ranked[:_MAX_CANDIDATES]:
            tried = self._try(exercise, candidate)
            if tried and not tried.heard.is_silent:
                says_so = is_solver_name(candidate.name) and tried.heard.call.route == "returned"
                if tried.heard.is_perfect or says_so:
                    return exercise, tried
        return None


def _found(exercise: Exercise, tried: Tried) -> Found:
    call, board = tried.heard.call, tried.board
    if exercise.is_open:
        shown = call.reading.labels or board.labels
        ends = board.puzzle.source, board.puzzle.target
        cases = tuple(on_board(case, shown, *ends) for case in exercise.cases)
        exercise = structs.replace(exercise, cases=cases)
        call = structs.replace(call, labels=None if board.labels == shown else board.labels)
        return Found(call, exercise, tried.heard.verdicts[2].sample)
    return Found(call, fitted(exercise, call, board), tried.heard.verdicts[2].sample)


def fitted(exercise: Exercise, call: Call, board: Case) -> Exercise:
    """The exercise with labels that the solver's types can hold: a `char` cannot be "left"."""
    kind = attempts.peg_kind(call)

    def fit(case: Case) -> Case:
        count = len(case.labels)
        if kind == "number" and board.labels != exercise.sample_case.labels:
            return relabelled(
                case, tuple(range(int(board.labels[0]), int(board.labels[0]) + count))
            )
        if kind == "number" and count == len(board.labels):
            return relabelled(case, board.labels)
        fits = all(len(str(each).encode()) == 1 for each in case.labels)
        is_number = kind == "number" and isinstance(case.labels[0], int)
        return case if fits or is_number else relabelled(case, tuple("PQRSTUVWXY"[:count]))

    if kind not in ("char", "number"):
        return exercise
    return structs.replace(exercise, cases=tuple(map(fit, exercise.cases)))
