"""Telling the student how the solver was called, and how that differs from what was asked."""

from collections.abc import Sequence

from grader.discover import outline
from grader.discover.attempts import peg_kind
from grader.discover.outline import Candidate
from grader.discover.ranking import is_stub
from grader.discover.search import Found
from grader.exercise.cases import resized
from grader.exercise.model import Exercise
from grader.result import Finding
from grader.run.python.calls import Raised
from grader.run.python.names import as_written
from grader.trial.call import PEG_ROLES, Call, as_text


def how_called(found: Found) -> Finding:
    """From a visible case: a hidden one's pegs are secret."""
    call, exercise = found.call, found.exercise
    case = resized(exercise.sample_case, 3)
    puzzle = case.puzzle
    values: dict[str, str | int] = {
        "call": as_text(call, case),
        "source": puzzle.pegs[puzzle.source],
        "target": puzzle.pegs[puzzle.target],
    }
    if (
        found.sample
        and call.route != "mutated"
        and exercise.task == "moves"
        and not call.reading.has_fields
    ):
        values["sample"] = found.sample
    cause: str = call.route if case.task == "moves" and puzzle.is_tower_to_tower else "other"
    cause = "count" if case.task == "count" else cause
    cause = "program" if call.program.is_whole else cause
    return Finding("call", cause=cause, file=call.program.entry, values=values, hidden=case.hidden)


def differences(
    exercise: Exercise, call: Call, candidates: Sequence[Candidate], error: Raised | None
) -> list[Finding]:
    asked = exercise.solver
    nodes = [c.node for c in candidates if (c.file, c.name) == (call.program.entry, call.function)]
    found: list[tuple[str, dict[str, str | int]]] = []
    if call.program.is_whole:
        is_unasked = (asked.function or asked.arguments or asked.answer) and not asked.is_program
        return [Finding("wrong-signature", cause="program")] if is_unasked else []
    if asked.is_program:
        facts: dict[str, str | int] = {"actual": call.name, "input": asked.feeding}
        if error and error.line:
            facts["error"] = f"{error.name}: {error.text}".removesuffix(": ").replace(
                "SIGSEGV", "segmentation fault"
            )
            return [
                Finding(
                    "wrong-signature",
                    cause="function-crashed",
                    file=error.file,
                    line=error.line,
                    values=facts,
                )
            ]
        found.append(("function", facts))
    if asked.function not in (None, as_written(call.function), call.name):
        cause = (
            "helper" if any(c.node and c.is_called(asked.function) for c in candidates) else "name"
        )
        found.append((cause, {"expected": asked.function or "", "actual": call.name}))
    if asked.arguments not in (None, call.roles):
        names = [
            ", ".join(each.name for each in own)
            for own in (call.constructor or (), call.parameters)
        ]
        made = f"{call.owner}({names[0]})." if call.constructor else ""
        values: dict[str, str | int] = {
            "expected": ", ".join(asked.arguments or ()),
            "actual": ", ".join(call.roles).replace("constant", "one more"),
            "declared": as_written(f"{made}{call.function}({names[1]})"),
        }
        found.append(("arguments", values))
    if asked.arguments and call.labels and peg_kind(call) != "number":
        found.append(("labels", {"actual": ", ".join(map(repr, call.labels))}))
    route = "mutated" if call.route == "collected" else call.route
    if asked.answer not in (None, route):
        found.append(("answer", {"asked_route": asked.answer or "", "route": call.route}))
    elif asked.answer == "mutated" and (call.top_first or call.pegs_as != "stack"):
        found.append(("stacks", {}))
    line = nodes[0].lineno if nodes and nodes[0] else None
    return [
        Finding("wrong-signature", cause=cause, file=call.program.entry, line=line, values=values)
        for cause, values in found
    ]


def no_solver(exercise: Exercise, ranked: Sequence[Candidate], unread: str) -> Finding:
    """With the exercise lines that would say how to call the likeliest function."""
    asked = exercise.solver
    named = [candidate for candidate in ranked if candidate.is_called(asked.function)]
    likeliest = [*named, *[c for c in ranked if outline.declared(c)]][:1]
    name = likeliest[0].name if likeliest else asked.function or "hanoi"
    arguments = ", ".join(asked.arguments or ("disks", *PEG_ROLES * (exercise.task == "moves")))
    answer = asked.answer or "printed"
    lines = [f"solver: {{function: {name}, arguments: [{arguments}], answer: {answer}}}"]
    if exercise.task == "moves" and asked.answer in (None, "printed"):
        lines.append(f'output: {{move: "{exercise.output.move or "{from} -> {to}"}"}}')
    values: dict[str, str | int] = {
        "functions": ", ".join(as_written(candidate.name) for candidate in ranked[:8]),
        "wanted": f"{asked.function or 'hanoi'}({arguments})",
        "settings": "\n".join(lines),
    }
    cause = "unreadable" if unread else "" if ranked else "no-function"
    return Finding("no-solver", cause=cause, values=values | {"actual": unread})


def twins(call: Call, candidates: Sequence[Candidate]) -> list[Finding]:
    """A note if another file has a function of the same name, which may be the one meant."""
    entry = call.program.entry
    others = [
        c.file
        for c in candidates
        if not is_stub(c.node) and c.name == call.function and c.file != entry
    ]
    values: dict[str, str | int] = {"name": call.function, "others": ", ".join(others[:3])}
    return [Finding("two-solvers", file=entry, values=values)] if others else []
