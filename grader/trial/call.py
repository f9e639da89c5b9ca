"""How to call one student's solver, and how to read its answer."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct, structs

from grader.exercise import template
from grader.exercise.model import Case
from grader.exercise.spec import Label
from grader.judge.reading import Reading
from grader.run.python.calls import Argument, Invocation
from grader.run.python.names import as_written
from grader.run.python.program import Program

PEG_ROLES = ("source", "spare", "target")
# collected: put in a list that was empty before the call, rather than returned.
Route = Literal["printed", "returned", "mutated", "collected"]
PegForm = Literal["value", "stack", "named-stack"]


class Parameter(Struct, frozen=True):
    name: str
    role: str  # one of the exercise's, or "constant", "log", "stack-list" or "stack-dict"
    by_keyword: bool = False
    value: object = None  # for a constant


class Call(Struct, frozen=True):
    program: Program
    function: str
    parameters: tuple[Parameter, ...]
    owner: str | None = None
    constructor: tuple[Parameter, ...] | None = None
    route: Route = "printed"
    reading: Reading = Reading()
    pegs_as: PegForm = "value"
    top_first: bool = False
    labels: tuple[Label, ...] | None = None  # where the solver only works with its own
    size_name: str | None = None
    stdin: str = ""  # templates, for a whole program
    argv: tuple[str, ...] = ()
    begins_in_main: bool = False

    @property
    def name(self) -> str:
        return as_written(f"{self.owner}.{self.function}" if self.owner else self.function)

    @property
    def sketch(self) -> "Call":
        """The same call of the Python that stands for the code, which for Python is the code."""
        return structs.replace(self, program=structs.replace(self.program, built=None))

    @property
    def roles(self) -> tuple[str, ...]:
        return tuple(parameter.role for parameter in (*(self.constructor or ()), *self.parameters))


def invocation(
    call: Call,
    case: Case,
    routes: Sequence[str],
    trace: Sequence[str] = (),
    depth: int | None = None,
) -> Invocation:
    has_stacks = call.pegs_as != "value" or {"stack-list", "stack-dict"} & set(call.roles)
    stacks = zip(
        _labels(call, case),
        ([*map(case.puzzle.name_of, stack)] for stack in case.puzzle.start),
        strict=False,
    )
    return Invocation(
        program=call.program,
        function=call.function,
        arguments=_arguments(call, call.parameters, case),
        routes=routes,
        size=case.puzzle.disks,
        size_name=call.size_name,
        owner=call.owner,
        constructor=None if call.constructor is None else _arguments(call, call.constructor, case),
        stacks=list(stacks) if has_stacks else [],
        top_first=call.top_first,
        as_one_line=case.task in ("nth-move", "position"),
        stdin=_fed(call.stdin, call, case),
        argv=[_fed(each, call, case) for each in call.argv],
        begins_in_main=call.begins_in_main,
        trace=trace,
        depth=depth,
    )


def as_text(call: Call, case: Case) -> str:
    """The call as the student could type it."""
    made = invocation(call, case, ())
    if call.program.is_whole:
        fed = f" < {made.stdin!r}" if made.stdin else ""
        return " ".join([call.program.entry, *made.argv]) + fed
    step = -1 if call.top_first else 1
    stacks = {name: items[::step] for name, items in made.stacks}
    shown: dict[str, object] = {"stack-dict": stacks, "stack-list": [*stacks.values()], "log": []}

    def listed(arguments: Sequence[Argument]) -> str:
        texts = []
        for keyword, form, value in arguments:
            if form in ("stack", "named-stack") and isinstance(value, int):
                name = made.stacks[value][0]
                value = stacks[name] if form == "stack" else (stacks[name], name)
            texts.append(f"{keyword}{'=' * bool(keyword)}{shown.get(form, value)!r}")
        return f"({', '.join(texts)})"

    owner = call.owner or ""
    owner += "" if made.constructor is None else listed(made.constructor)
    return as_written(f"{owner}{'.' * bool(owner)}{call.function}{listed(made.arguments)}")


def _labels(call: Call, case: Case) -> tuple[Label, ...]:
    return call.labels if call.labels and len(call.labels) == len(case.labels) else case.labels


def _fed(text: str, call: Call, case: Case) -> str:
    if not text:
        return ""
    puzzle, labels = case.puzzle, _labels(call, case)
    pegs = {"source": [puzzle.source], "spare": puzzle.spares, "target": [puzzle.target]}
    pegs |= {"start": puzzle.start_pegs, "goal": puzzle.goal_pegs}
    values = {role: " ".join(str(labels[peg]) for peg in each) for role, each in pegs.items()}
    return template.fill(text, {**values, "disks": puzzle.disks, "k": case.k})


def _arguments(call: Call, parameters: Sequence[Parameter], case: Case) -> list[Argument]:
    puzzle = case.puzzle
    spares = iter(puzzle.spares * len(parameters))
    facts: dict[str, object] = {"disks": puzzle.disks, "k": case.k}
    for role, places in (("start", puzzle.start_pegs), ("goal", puzzle.goal_pegs)):
        facts[role] = [_labels(call, case)[peg] for peg in places]
    arguments: list[Argument] = []
    for each in parameters:
        keyword = each.name if each.by_keyword else ""
        if each.role in PEG_ROLES:
            peg = next(spares) if each.role == "spare" else getattr(puzzle, each.role)
            value = _labels(call, case)[peg] if call.pegs_as == "value" else peg
            arguments.append((keyword, call.pegs_as, value))
        elif each.role in ("log", "stack-list", "stack-dict"):
            arguments.append((keyword, each.role, each.name))  # type: ignore[arg-type]
        else:
            arguments.append((keyword, "value", facts.get(each.role, each.value)))
    return arguments
