"""Asking the sandbox to call a function, and reading how the call ended."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from grader.run.child.records import SEPARATOR
from grader.run.python.program import Program

Form = Literal["value", "stack", "named-stack", "stack-list", "stack-dict", "log"]
# The keyword, or "" to pass by position; how to make the argument; and what from.
Argument = tuple[str, Form, object]


class Invocation(Struct, frozen=True):
    program: Program
    function: str
    arguments: Sequence[Argument]
    routes: Sequence[str]  # what to report besides printing: returned, mutated, collected
    size: int  # the answer to a top-level prompt
    size_name: str | None = None  # a global that is set to the size as well
    owner: str | None = None  # the class, for a method
    constructor: Sequence[Argument] | None = None  # None calls the method on the class itself
    stacks: Sequence[tuple[object, list[int]]] = ()  # each one's name and items, bottom first
    top_first: bool = False
    stdin: str = ""  # for a whole program
    argv: Sequence[str] = ()
    begins_in_main: bool = False  # in a built language, so that it can set things up
    as_one_line: bool = False  # what it returns is one value, and not a list of them
    trace: Sequence[str] = ()  # in a trial, what to record: calls, lines, arguments, items
    depth: int | None = None  # in a trial, a lower recursion limit


class Raised(Struct, frozen=True):
    name: str
    text: str = ""
    detail: str = ""  # an errno, or the name of what is missing
    file: str | None = None
    line: int | None = None


def request(
    invocations: Sequence[Invocation], steps: int | None = None, keep_going: bool = False
) -> dict[str, object]:
    """With `steps`, the calls are trials: they share a process, and each gets that many lines.

    The first to run out of them is the last to be made, unless `keep_going`.
    """
    programs = {id(each.program): each.program for each in invocations}
    packed = {key: _packed(program) for key, program in programs.items()}
    calls = [
        {name: getattr(each, name) for name in each.__struct_fields__}
        | {"program": packed[id(each.program)]}
        for each in invocations
    ]
    return {"do": "call", "calls": calls, "steps": steps, "keep_going": keep_going}


def fields(text: bytes) -> list[str]:
    return text.decode(errors="replace").split(SEPARATOR)


def raised(ending: bytes) -> Raised | None:
    """Read an `end` record, which the student's code may have forged or mangled."""
    kind, name, text, detail, file, line, *_ = [field[:300] for field in fields(ending)] + [""] * 6
    if kind != "raised":
        return None
    number = int(line) if line.isascii() and line.isdigit() and len(line) < 8 else None
    return Raised(name, text, detail, file or None, number)


def _packed(program: Program) -> dict[str, object]:
    return {
        "entry": program.entry,
        "module": program.module,
        "path": program.path,
        "is_whole": program.is_whole,
        "mixes_output": program.mixes_output,
        "only_defines": all(s.only_defines for kept in program.kept.values() for s in kept),
        "statements": {
            file: [(statement.code, statement.binds) for statement in kept]
            for file, kept in program.kept.items()
        },
    }
