"""The ways of calling one function that are worth a trial, the likeliest first."""

import ast
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from msgspec import structs

from grader.discover import outline, signature
from grader.discover.names import role_of
from grader.discover.outline import Candidate, Examples, Slot
from grader.discover.signature import Signature
from grader.exercise.cases import on_board, relabelled
from grader.exercise.model import Case, Exercise
from grader.exercise.spec import Label
from grader.run.python.names import as_written
from grader.run.python.program import Program
from grader.trial.call import PEG_ROLES, Call, Parameter


class Attempt(NamedTuple):
    call: Call
    board: Case  # its pegs, source and target; the size is beside the point
    must_solve: bool = False  # or it is not chosen, however the others fare
    must_fit: bool = False  # its format too


def as_asked(exercise: Exercise, candidate: Candidate, program: Program) -> Call | None:
    """The call that the exercise describes, if the function can take it."""
    roles, slots = exercise.solver.arguments, outline.declared(candidate)
    if roles is None or (
        candidate.node is None and not candidate.is_called(exercise.solver.function)
    ):
        return None
    positional = [slot for slot in slots if not slot.keyword_only]
    takes_any = candidate.node is None or candidate.node.args.vararg
    left_over = [slot for slot in slots if slot not in positional[: len(roles)]]
    if (len(positional) < len(roles) and not takes_any) or any(
        s.default is None for s in left_over
    ):
        return None
    maker = outline.constructor(candidate)
    if (
        maker
        and not candidate.is_static
        and any(s.default is None for s in outline.declared(maker))
    ):
        return None
    names = [slot.name for slot in positional] + list(roles[len(positional) :])
    return Call(
        program,
        candidate.name,
        tuple(map(Parameter, names, roles)),
        owner=candidate.owner.name if candidate.owner else None,
        constructor=() if candidate.owner and not candidate.is_static else None,
        route=exercise.solver.answer or "printed",
        pegs_as="stack" if exercise.solver.answer == "mutated" else "value",
    )


def as_program(exercise: Exercise, program: Program) -> list[Attempt]:
    """As the exercise says to feed it, or else with the number of disks in either usual way."""
    solver, board = exercise.solver, exercise.sample_case
    feeds = [(solver.stdin or "", tuple(map(str, solver.argv or ())))] * solver.is_program
    feeds = feeds or [("{disks}\n", ()), ("", ("{disks}",))]
    calls = [Call(program, "", (), stdin=stdin, argv=argv) for stdin, argv in feeds]
    return [attempt for call in calls for attempt in _boards(exercise, board, call, [], ())]


def attempts(
    exercise: Exercise, candidate: Candidate, program: Program, examples: Examples
) -> Iterator[Attempt]:
    board = exercise.sample_case
    own = list(_guessed(exercise, board, candidate, program, examples))
    asked = as_asked(exercise, candidate, program)
    if {"start", "goal", "k"} & set(exercise.solver.arguments or ()):
        own = list(_reordered(asked, board))
    if asked is None:
        yield from own
        return
    # A faulty solver is graded in the order asked for, unless its names say that it has another.
    agrees = not own or any(attempt.call.roles == asked.roles for attempt in own)
    yield Attempt(asked, board, must_solve=not agrees)
    if peg_kind(asked) == "number":
        yield from (
            each._replace(must_solve=each.must_solve or not agrees)
            for each in _numbered(asked, board)
        )
    for attempt in own:
        if structs.replace(attempt.call, route=asked.route) != asked:
            is_other_order = agrees and attempt.call.roles != asked.roles
            yield attempt._replace(must_solve=attempt.must_solve or is_other_order)


def peg_kind(call: Call) -> str:
    """The type that the solver declares for its pegs, in a language that declares them."""
    built = call.program.built
    if built is None or call.program.is_whole or call.pegs_as != "value":
        return ""
    declared = {each.name: each for each in built.callable[call.function].parameters}
    pegs = (
        declared.get(as_written(p.name)) for p in call.parameters if p.role in (*PEG_ROLES, "start")
    )
    return next((each.item or each.kind for each in pegs if each), "")


def _numbered(call: Call, board: Case) -> Iterator[Attempt]:
    """Pegs that are integers may be printed as they are, or be turned into the exercise's names."""
    families = [tuple(range(first, first + len(board.labels))) for first in (1, 0)]
    ways = [
        (call, relabelled(board, each)) for each in families if isinstance(board.labels[0], str)
    ]
    ways += [
        (structs.replace(call, labels=each), board) for each in families if each != board.labels
    ]
    yield from (Attempt(*way, must_solve=True, must_fit=True) for way in ways)
    yield from (Attempt(*way, must_solve=bool(way[0].labels)) for way in ways)


def _reordered(asked: Call | None, board: Case) -> Iterator[Attempt]:
    """Names say too little about a position or a move's number, so the orders are simply tried."""
    if asked and len(asked.parameters) <= 4:
        names = [each.name for each in asked.parameters]
        for roles in dict.fromkeys(permutations(asked.roles)):
            if all(
                role_of(name) in (None, role) or role not in PEG_ROLES
                for name, role in zip(names, roles, strict=True)
            ):
                yield Attempt(
                    structs.replace(asked, parameters=tuple(map(Parameter, names, roles))), board
                )


def _guessed(
    exercise: Exercise, board: Case, candidate: Candidate, program: Program, examples: Examples
) -> Iterator[Attempt]:
    maker = None if candidate.is_static else outline.constructor(candidate)
    made = next(signature.signatures(maker, examples.slots(maker)), None) if maker else None
    made = made or Signature((), ())
    for own in signature.signatures(candidate, examples.slots(candidate)) if candidate.node else ():
        pegs = own.pegs or made.pegs
        slots = zip((*own.slots, *made.slots), (*own.roles, *made.roles), strict=True)
        sizes = [slot for slot, role in slots if role == "disks"]
        if not sizes and len(pegs) < 3:
            continue
        if len(pegs) > 2 and len(pegs) != len(board.labels) and not exercise.is_open:
            continue
        for order in signature.orders(pegs):
            made_order = order if len(made.pegs) == len(order) else signature.orders(made.pegs)[0]
            call = Call(
                program,
                candidate.name,
                own.parameters(order),
                owner=candidate.owner.name if candidate.owner else None,
                constructor=made.parameters(made_order)
                if candidate.owner and not candidate.is_static
                else None,
                size_name=sizes[0].example_name if sizes else None,
            )
            for form in _forms(call, pegs, bool(sizes)):
                yield from _boards(exercise, board, form, pegs, order)


def _forms(call: Call, pegs: Sequence[Slot], has_size: bool) -> Iterator[Call]:
    """A peg is passed as its label, or as a stack of disks."""
    shows_labels = any(signature.label(slot) is not None for slot in pegs)
    shows_stacks = any(map(signature.holds_stack, pegs))
    if has_size and not shows_stacks:
        yield call
    if len(pegs) >= 3 and not shows_labels and pegs[0].kind in ("", "list"):
        is_named = isinstance(pegs[0].example, ast.Tuple)
        for top_first in (False, True):
            yield structs.replace(
                call, pegs_as="named-stack" if is_named else "stack", top_first=top_first
            )


def _boards(
    exercise: Exercise, board: Case, call: Call, pegs: Sequence[Slot], order: Sequence[str]
) -> Iterator[Attempt]:
    count = max(len(pegs), 3) if exercise.is_open else len(board.labels)
    shown = [signature.label(slot) for slot in pegs]
    families = _families(shown, order, count) if pegs and call.pegs_as == "value" else []
    if not exercise.is_open:
        yield Attempt(call, board)
        if peg_kind(call) == "number":
            yield from _numbered(call, board)
        if peg_kind(call):
            return
        others = [
            labels for labels in families if labels != board.labels and isinstance(labels[0], int)
        ]
        # A solver that needs numbers, and is given numbers, has no excuse to be tried on others.
        must_solve = isinstance(board.labels[0], int)
        yield from (Attempt(structs.replace(call, labels=own), board, must_solve) for own in others)
        return
    if peg_kind(call) in ("char", "text"):
        families = [tuple(map(str, labels)) for labels in families[:1]]
    for labels in families or [tuple("ABCDE"[:count])]:
        ends = [labels[0], labels[-1]]
        if pegs and set(shown) <= set(labels):
            ends = [shown[order.index(role)] or 0 for role in ("source", "target")]
        yield Attempt(call, on_board(board, labels, *map(labels.index, ends)))
    if not set(call.roles) & set(PEG_ROLES):
        # A solver that is not told its pegs may have been written for the middle one, or for four.
        yield Attempt(call, on_board(board, tuple("ABC"), 0, 1))
        yield Attempt(call, on_board(board, tuple("ABCD"), 0, 3))


def _families(
    shown: list[Label | None], order: Sequence[str], count: int
) -> list[tuple[Label, ...]]:
    """The labels to try: those of the file's own call if it has one, or else the usual ones."""
    letters = tuple("ABCDEFGHIJ"[:count])
    usual: list[tuple[Label, ...]] = [letters, tuple(range(1, count + 1)), tuple(range(count))]
    known = [label for label in shown if label is not None]
    if len(set(map(str, known))) != len(shown):
        return usual
    if len(known) == count:
        by_role = sorted(known, key=lambda label: PEG_ROLES.index(order[known.index(label)]))
        return [tuple(signature.in_sequence(shown) or by_role)]
    usual += [tuple(map(str, usual[1])), tuple(letter.lower() for letter in letters)]
    return [labels for labels in usual if set(known) <= set(labels)] or usual
