"""Unscored advice on names and habits."""

import builtins
from collections.abc import Iterator

from grader.explain.scope import own_names, scopes
from grader.result import Finding
from grader.run.python.names import as_written
from grader.trial.call import PEG_ROLES, Call

# Not the likes of `copyright` or `exit`, which nobody will miss.
_BUILT_INS = {name for name in vars(builtins) if name.islower() and name[0] != "_"} - {
    *("copyright", "credits", "license", "exit", "quit"),
}


def advice(call: Call, ignores_pegs: bool) -> Iterator[Finding]:
    found = scopes(call)
    entry = next((scope for scope in found if scope.function.name == call.function), None)
    if entry is None:
        return
    file, line = entry.file, entry.function.lineno
    pegs = [as_written(each.name) for each in call.parameters if each.role in PEG_ROLES]
    if ignores_pegs:
        yield Finding("ignores-pegs", file=file, line=line, values={"names": ", ".join(pegs)})
    silent = [name for name in pegs if name.isascii() and len(name.rstrip("0123456789_")) <= 1]
    if len(silent) > 1:
        yield Finding("silent-names", file=file, line=line, values={"names": ", ".join(silent)})
    for scope in () if call.program.built else found:
        if hidden := [
            name for name in own_names(scope.function, scope.nodes) if name in _BUILT_INS
        ]:
            values: dict[str, str | int] = {"names": ", ".join(hidden)}
            yield Finding(
                "shadows-built-in", file=scope.file, line=scope.function.lineno, values=values
            )
            return
