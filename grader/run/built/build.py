"""Compiling a submission, confined, and saying whose fault it is if that fails."""

import ast
from collections.abc import Callable, Mapping, Sequence

from grader.errors import HostError
from grader.languages.model import Language, Plan, Tool, Toolchain, Unit
from grader.run.built import calls
from grader.run.built.complaints import bad_syntax, explained
from grader.run.built.model import Built
from grader.run.built.reading import File, reachable, read, sketch_names, waits_for_key
from grader.run.job import Limits, Printed, Reach, Stop
from grader.run.python.parse import Parsed
from grader.run.sandbox import Sandbox
from grader.submission.model import Source, Submission

_SECONDS, _MEGABYTES, _SAID_BYTES = 15, 1024, 2**20

_working: set[Tool] = set()

Choose = Callable[[Mapping[str, ast.Module]], str]


def build(sandbox: Sandbox, submission: Submission, megabytes: int, choose: Choose) -> Parsed:
    """`choose` picks the main file from among those that could be it."""
    parsed = _build(sandbox, submission, submission.sources, megabytes, choose)
    broken = {error.file for error in parsed.errors}
    rest = [source for source in submission.sources if source.name not in broken]
    # A broken draft beside the solver is passed over, as it would be in Python.
    if parsed.errors and 0 < len(rest) < len(submission.sources):
        again = _build(sandbox, submission, rest, megabytes, choose)
        if again.built:
            return Parsed(again.trees, parsed.errors, again.built)
    return parsed


def verify(sandbox: Sandbox, language: Language) -> None:
    """Raise unless a program that is known to be sound works. This empties the sandbox."""
    toolchain, tool = _toolchain(language)
    if tool in _working:
        return
    sample = Submission("", (Source(*toolchain.smoke),), written_in=language.name)
    files = read(sample.sources, toolchain)
    plan = toolchain.plan(tool, [Unit(files[0].name, files[0].hooked, reachable(files[0]))], 256)
    said = _compile(sandbox, sample, tool, plan)
    if said is None:
        said = calls.smoke(sandbox, _built(language, plan, files, files[0], True))
    if said.strip() != "ok":
        reason = " ".join(said.split())[:300] or "it said nothing"
        raise HostError(f"{tool.programs[0]} does not work in the sandbox: {reason}")
    _working.add(tool)


def _toolchain(language: Language) -> tuple[Toolchain, Tool]:
    toolchain = language.toolchain
    assert toolchain
    if tool := toolchain.find():
        return toolchain, tool
    raise HostError(f"this machine cannot run {language.title}. Install {toolchain.install}.")


def _build(
    sandbox: Sandbox,
    submission: Submission,
    sources: Sequence[Source],
    megabytes: int,
    choose: Choose,
) -> Parsed:
    language = submission.language
    toolchain, tool = _toolchain(language)
    files = read(sources, toolchain)
    if len(files) < len(sources):
        return Parsed({}, (bad_syntax(language, "too-complex", sources[len(files)].name),))
    proper = [each for each in files if not each.name.lower().endswith(language.headers or "/")]
    starters = (
        [each for each in proper if any(f.is_main for f in reachable(each))] or proper or files
    )
    name = choose({each.name: each.tree for each in starters})
    entry, *others = sorted(files, key=lambda each: each.name != name)

    def attempt(has_hooks: bool, has_calls: bool) -> tuple[Plan, str | None]:
        units = [
            Unit(
                each.name,
                each.hooked if has_hooks else each.text,
                [f for f in reachable(each) if has_calls or f.is_main],
            )
            for each in (entry, *others)
        ]
        plan = toolchain.plan(tool, units, megabytes)
        return plan, _compile(sandbox, submission, tool, plan)

    plan, said = attempt(has_hooks=True, has_calls=True)
    is_followed = said is None
    if said is not None:
        # Only the file as it was written can show that the fault is the student's.
        plan, said = attempt(has_hooks=False, has_calls=False)
        if said is not None:
            verify(sandbox, language)
            return Parsed({}, (explained(said, plan, files, sources, language),))
        plan, said = attempt(has_hooks=False, has_calls=True)
        if said is not None:
            raise HostError(f"the code compiles, but not with the grader's driver: {said[:200]}")
    built = _built(language, plan, files, entry, is_followed)
    return Parsed(
        {each.name: each.tree for each in files if each.name in plan.names.values()}, (), built
    )


def _built(
    language: Language, plan: Plan, files: Sequence[File], entry: File, is_followed: bool
) -> Built:
    toolchain, tool = _toolchain(language)
    functions = [each.function for file in files for each in file.found]
    names = sketch_names(functions)
    mains = [
        each for each in entry.found if each.function.is_main and not toolchain.hooks.statement
    ]
    return Built(
        language=language,
        toolchain=toolchain,
        tool=tool,
        command=plan.run,
        files=[each.name for each in files],
        texts={each.name: each.text for each in files},
        functions=functions,
        callable={
            names[f.index]: f
            for each in files
            for f in reachable(each)
            if not (f.is_main or f.is_constructor)
        },
        entry=entry.name,
        main=mains[0].function if mains else None,
        is_followed=is_followed,
        waits_for_key=bool(mains) and waits_for_key(mains[0], entry),
    )


def _compile(sandbox: Sandbox, submission: Submission, tool: Tool, plan: Plan) -> str | None:
    """What the compiler said, if it failed."""
    toolchain = submission.language.toolchain
    assert toolchain
    sandbox.stock(submission.files | {name: text.encode() for name, text in plan.files.items()})
    reach = Reach(tool.homes, builds=True, reserves_memory=toolchain.reserves_memory)
    limits = Limits(_SECONDS, _MEGABYTES, _SAID_BYTES, reach=reach)
    request = calls.execution(plan.build, toolchain, "") | {"joins_errors": True}
    said, outcome = sandbox.run(request, limits, Printed)
    if outcome.stop is Stop.ENDED and outcome.status == 0:
        return None
    return said.decode(errors="replace").replace("\r\n", "\n") + outcome.errors
