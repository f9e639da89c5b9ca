"""Trying the ways to call one function, and keeping the best."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import structs

from grader.discover.attempts import Attempt
from grader.discover.wording import Heard, Hearing
from grader.exercise.cases import resized
from grader.exercise.model import Case, Exercise
from grader.run.job import Limits
from grader.run.python.calls import Raised
from grader.run.sandbox import Sandbox
from grader.text import decode_line
from grader.trial.call import PEG_ROLES, Call, Route, invocation
from grader.trial.probe import OUT_OF_STEPS, probe

_SIZES = (1, 2, 3, 4)
_STEPS, _SECONDS = 300_000, 0.5
_MAX_TRIALS = 60
_MAX_STALLS = 2  # trials that loop are slow, and the next will most likely loop too
_DEPTH = 200
_MISFITS = ("TypeError", "AttributeError")  # what a peg of the wrong kind leads to
_NO_SUCH_ATTRIBUTE = re.compile(r"'(str|int|Stack)' object has no attribute")
_ROUTES: tuple[Route, ...] = ("mutated", "printed", "returned", "collected")


class Tried(NamedTuple):
    heard: Heard
    board: Case
    errors: list[str]
    raised: Raised | None  # the first
    said: str  # the first line, readable or not
    needs_objects: bool  # pegs of a class of its own, which we cannot make

    @property
    def crashes(self) -> int:
        return len(self.errors)

    @property
    def merit(self) -> tuple[bool, int, int, int]:
        heard = self.heard
        misfits = sum(error in _MISFITS for error in self.errors)
        # Among numbered pegs, any stray digits may happen to solve one disk.
        solved = heard.solved if heard.grows or not heard.call.labels else 0
        return heard.grows, -misfits, -self.crashes, solved


class Trials:
    """One submission's budget of trials."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._made = self._stalls = 0

    def best(self, exercise: Exercise, attempts: Iterable[Attempt]) -> Tried | None:
        best: Tried | None = None
        for attempt in attempts:
            if self._made >= _MAX_TRIALS or self._stalls >= _MAX_STALLS + (best is None):
                break
            if best and _is_ruled_out(attempt, best):
                continue
            if best and best.errors and self._still_crashes(exercise, attempt):
                continue
            tried = self._try(exercise, attempt)
            if _may_need_main(tried):
                call = structs.replace(attempt.call, begins_in_main=True)
                again = self._try(exercise, attempt._replace(call=call))
                tried = again if again.heard.is_perfect else tried
            fits = not attempt.must_fit or tried.heard.verdicts[-1].checks["format"]
            if tried.heard.is_perfect and fits:
                return tried
            must_solve = attempt.must_solve or (
                best
                and not best.errors
                and not attempt.call.program.built
                and _is_other_kind(attempt, best)
            )
            if not must_solve and (best is None or tried.merit > best.merit):
                best = tried
        return best

    def _still_crashes(self, exercise: Exercise, attempt: Attempt) -> bool:
        """Where each size takes a new virtual machine, one size can rule an attempt out."""
        if not attempt.call.program.built:
            return False
        limits = Limits(_SECONDS, exercise.limits.memory_mb, 2**20)
        call = invocation(attempt.call, resized(attempt.board, 2), _ROUTES, depth=_DEPTH)
        return bool(probe(self._sandbox, [call], limits, _STEPS)[0].raised)

    def _try(self, exercise: Exercise, attempt: Attempt) -> Tried:
        call, asked = attempt.call, exercise.solver.answer
        cases = [resized(attempt.board, disks) for disks in _SIZES]
        limits = Limits(_SECONDS, exercise.limits.memory_mb, 2**20)
        invocations = [invocation(call, case, _ROUTES, depth=_DEPTH) for case in cases]
        transcripts = probe(self._sandbox, invocations, limits, _STEPS)
        errors = [transcript.raised.name for transcript in transcripts if transcript.raised]
        self._made += 1
        self._stalls += OUT_OF_STEPS in errors
        said = {route: [each.said.get(route, b"") for each in transcripts] for route in _ROUTES}
        has_labels = bool(set(call.roles) & set(PEG_ROLES))

        def hear(route: Route) -> Heard:
            routed = structs.replace(call, route=route)
            return Hearing(exercise, routed, cases, said[route]).best(has_labels)

        expected = (asked or "printed") if call.pegs_as == "value" else "mutated"
        best = hear(expected)
        for route in [route for route in _ROUTES if route != expected and any(said[route])]:
            # Moves that come by the route asked for are the answer, right or wrong.
            is_credible = best.solved or best.verdicts[-1].checks["format"]
            is_asked = best.call.route == asked and is_credible
            is_answered = best.grows and (route == "collected" or is_asked)
            if not (best.is_perfect or is_answered):
                heard = hear(route)
                # Printing the lists themselves gives plenty of digits, and no moves.
                if heard.is_perfect or call.pegs_as == "value":
                    best = max(best, heard, key=_standing)
        words = decode_line(b"".join(said["printed"] + said["returned"])[:200]).strip()
        raised = next((each.raised for each in transcripts if each.raised), None)
        needs_objects = all(
            t.raised and _NO_SUCH_ATTRIBUTE.match(t.raised.text) for t in transcripts
        )
        return Tried(best, attempt.board, errors, raised, words.partition("\n")[0], needs_objects)


def _may_need_main(tried: Tried) -> bool:
    """It tripped over something that is not there, and that its own `main` may make."""
    program = tried.heard.call.program
    has_main = program.built and program.built.main and not program.is_whole
    return bool(has_main and re.search("Null|SIGSEGV", " ".join(tried.errors)))


def _standing(heard: Heard) -> tuple[bool, bool, int, bool]:
    return heard.is_perfect, heard.grows, heard.solved, not heard.is_silent


def _is_ruled_out(attempt: Attempt, best: Tried) -> bool:
    """A solver that runs on one kind of peg needs no trial on another."""
    is_endless = set(best.errors) <= {"RecursionError", OUT_OF_STEPS}
    runs = is_endless if best.errors else best.heard.grows
    runs &= not attempt.call.program.built  # its driver makes any peg fit
    return runs and best.heard.call.roles == attempt.call.roles and _is_other_kind(attempt, best)


def _is_other_kind(attempt: Attempt, best: Tried) -> bool:
    def kind(call: Call, board: Case) -> object:
        return type((call.labels or board.labels)[0]) if call.pegs_as == "value" else list

    return kind(*attempt[:2]) != kind(best.heard.call, best.board)
