"""Compiling a submission, confined, and saying whose fault it is if that fails."""

import ast
import os
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from grader.errors import HostError
from grader.languages.model import Function, Language, Plan, Tool, Toolchain, Unit
from grader.languages.syntax import field, parse, parts, text_of
from grader.run.built import calls, hooks, outline
from grader.run.built.model import Built
from grader.run.built.sketch import sketch
from grader.run.job import Limits, Printed, Reach, Stop
from grader.run.python.names import MARK, as_python
from grader.run.python.parse import BadSyntax, Parsed, odd_character
from grader.run.sandbox import Sandbox
from grader.submission.model import Source, Submission

_SECONDS, _MEGABYTES, _SAID_BYTES = 15, 1024, 2**20
_WAITS = re.compile(r"\b(_?getche?|getchar|system|ReadKey|Read|ReadLine|nextLine|read|get)\s*\(")
_QUOTED = re.compile(r"""/\*.*?\*/|//.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""")

_working: set[Tool] = set()

Choose = Callable[[Mapping[str, ast.Module]], str]


class _File(NamedTuple):
    name: str
    text: str
    hooked: str
    found: list[outline.Outlined]
    tree: ast.Module
    is_sound: bool  # as far as tree-sitter can tell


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
    files = _read(sample.sources, toolchain)
    plan = toolchain.plan(tool, [Unit(files[0].name, files[0].hooked, _own(files[0]))], 256)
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
    files = _read(sources, toolchain)
    if len(files) < len(sources):
        return Parsed({}, (_error(language, "too-complex", sources[len(files)].name),))
    proper = [each for each in files if not each.name.lower().endswith(language.headers or "/")]
    starters = [each for each in proper if any(f.is_main for f in _own(each))] or proper or files
    name = choose({each.name: each.tree for each in starters})
    entry, *others = sorted(files, key=lambda each: each.name != name)

    def attempt(has_hooks: bool, has_calls: bool) -> tuple[Plan, str | None]:
        units = [
            Unit(
                each.name,
                each.hooked if has_hooks else each.text,
                [f for f in _own(each) if has_calls or f.is_main],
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
            return Parsed({}, (_explained(said, plan, files, sources, language),))
        plan, said = attempt(has_hooks=False, has_calls=True)
        if said is not None:
            raise HostError(f"the code compiles, but not with the grader's driver: {said[:200]}")
    built = _built(language, plan, files, entry, is_followed)
    return Parsed(
        {each.name: each.tree for each in files if each.name in plan.names.values()}, (), built
    )


def _read(sources: Sequence[Source], toolchain: Toolchain) -> list[_File]:
    """Up to the first that cannot be read."""
    everything = "\n".join(source.text for source in sources)
    aliases, classes = outline.aliases(everything), outline.classes(everything)
    read = []
    functions: list[Function] = []
    for source in sources:
        data = toolchain.prepare(source.text).encode(errors="replace")
        if (root := parse(toolchain.grammar, data)) is None:
            break
        found = list(outline.outline(root, data, source.name, len(functions), aliases, classes))
        functions += [each.function for each in found]
        read.append((source.name, data, root, found))
    names = _sketch_names(functions)
    by_name: dict[str, list[Function]] = {}
    for function in functions:
        by_name.setdefault(function.name, []).append(function)
    files = []
    for number, (file, data, root, found) in enumerate(read):

        def resolve(name: str, count: int, file: str = file) -> str | None:
            alike = by_name.get(name, [])[:20]
            best = max(
                alike, key=lambda f: (f.file == file, len(f.parameters) == count), default=None
            )
            return names[best.index] if best else None

        tree = sketch(root, data, [(names[each.function.index], each) for each in found], resolve)
        hooked = hooks.hooked(root, data, number, found, toolchain.hooks)
        files.append(_File(file, data.decode(), hooked, found, tree, not root.has_error))
    return files


def _sketch_names(functions: Sequence[Function]) -> list[str]:
    """Overloads and methods of different classes may share a name, and functions may not."""
    uses: Counter[str] = Counter()
    names = []
    for each in functions:
        names.append(as_python(each.name) + MARK * uses[each.name])
        uses[each.name] += bool(each.name)
    return names


def _own(file: _File) -> list[Function]:
    return [
        function
        for function, _, _ in file.found
        if not function.is_nested
        and (
            function.is_main
            or function.is_constructor
            or all(p.kind not in ("other", "void") for p in function.parameters)
        )
    ]


def _built(
    language: Language, plan: Plan, files: Sequence[_File], entry: _File, is_followed: bool
) -> Built:
    toolchain, tool = _toolchain(language)
    functions = [each.function for file in files for each in file.found]
    names = _sketch_names(functions)
    mains = [
        each for each in entry.found if each.function.is_main and not toolchain.hooks.statement
    ]
    last = _last_steps(mains[0], entry) if mains else []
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
            for f in _own(each)
            if not (f.is_main or f.is_constructor)
        },
        entry=entry.name,
        main=mains[0].function if mains else None,
        is_followed=is_followed,
        waits_for_key=any(_WAITS.search(text) and "=" not in text for text in last[-2:]),
    )


def _last_steps(found: outline.Outlined, file: _File, may_follow: bool = True) -> list[str]:
    """A function's closing statements, or those of the one that it ends by calling."""
    nodes = [each for each in parts(field(found.node, "body"))[-3:] if "expression" in each.type]
    steps = [text_of(node, file.text.encode()) for node in nodes]
    for each in file.found if steps and may_follow else ():
        if steps[-1].startswith(f"{each.function.name}("):
            return _last_steps(each, file, may_follow=False)
    return steps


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


def _explained(
    said: str, plan: Plan, files: Sequence[_File], sources: Sequence[Source], language: Language
) -> BadSyntax:
    assert language.toolchain
    said = "\n".join(line[:1000] for line in said.split("\n")[:2000])
    texts = {source.name: source.text for source in sources}
    for found in re.finditer(language.toolchain.error, said, re.MULTILINE):
        facts = found.groupdict()
        if facts.get("linking"):
            return _unlinked(language, facts["linking"], facts["name"], texts)
        path = "/" + os.path.normpath(facts["file"]).replace("\\", "/")
        staged = [name for name in plan.names if path.endswith("/" + name)]
        if not staged:
            continue
        name = plan.names[max(staged, key=len)]
        message = ": ".join(filter(None, [facts["message"], facts.get("detail")]))
        is_sound = all(each.is_sound for each in files)
        if is_sound and re.search(language.toolchain.too_new, message):
            advice = f"this machine's compiler is too old for line {facts['line']} of {name}"
            newer = language.toolchain.packages[0]
            raise HostError(f"{advice} ({message}). Install a newer one, such as {newer}.")
        lines = texts[name].rstrip("\n").split("\n")
        line = max(1, min(int(facts["line"]), len(lines)))
        error = _error(language, "compiler", name, line, message, texts[name])
        code = _QUOTED.sub("", lines[line - 1])
        if odd := re.search(r"[^\w\0-\x7f]", code):
            cause, values = odd_character(odd[0])
            return BadSyntax(cause, name, line, error.values | values, texts[name])
        return error
    # It ran out of time or memory, or found the fault inside a library that the code misuses.
    first = re.search(r"error:? +(.*)", said)
    return _error(
        language,
        "unplaced" if first else "too-complex",
        sources[0].name,
        None,
        first[1] if first else "",
    )


def _unlinked(language: Language, message: str, name: str, texts: Mapping[str, str]) -> BadSyntax:
    for file, text in texts.items():
        if used := re.search(rf"\b{name}\b", text):
            line = text.count("\n", 0, used.start()) + 1
            return _error(language, "linker", file, line, message, text)
    return _error(language, "unplaced", next(iter(texts)), None, message)


def _error(
    language: Language,
    cause: str,
    file: str,
    line: int | None = None,
    message: str = "",
    lost: str = "",
) -> BadSyntax:
    message = " ".join(message.replace("hg_students_main", "main").split())[:200].rstrip(".")
    return BadSyntax(cause, file, line, {"language": language.title, "error": message}, lost)
