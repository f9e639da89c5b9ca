"""The student's handout: the statement, starter code, and the exercise without its hidden cases."""

from pathlib import Path
from typing import Any

import yaml

from grader.errors import ExerciseError
from grader.exercise import document
from grader.exercise.load import parse_exercise, read_yaml
from grader.exercise.model import Case, Exercise
from grader.languages import BY_NAME
from grader.languages.model import Stub
from grader.package import wheel
from grader.report.statement import statement
from grader.words.catalogue import Words

_RETURNS = {"moves": "moves", "count": "count", "nth-move": "move", "position": "text"}


def handout(
    exercise: Exercise, path: Path, words: Words, git_url: str | None = None
) -> dict[str, bytes]:
    name, text = f"{exercise.name}.yaml", without_hidden(exercise, path)
    stub = _stub(exercise, words)
    starters = dict(BY_NAME[language].starter(stub) for language in exercise.languages)
    lines = [*statement(exercise, words), "", words("handout.start", files=", ".join(starters))]
    source = f"git+{git_url.removeprefix('git+')}" if git_url else wheel.NAME
    lines += ["", words("handout.check"), "", f"  pip install {source}"]
    lines.append(f'  grader check {next(iter(starters))} -e "{name}" --open')
    lines += ["", words("handout.hidden")] * any(case.hidden for case in exercise.cases)
    files = {"README.txt": "\n".join([*lines, ""]), name: text, **starters}
    grader = {} if git_url else {wheel.NAME: wheel.wheel()}
    return {name: text.encode() for name, text in files.items()} | grader


def without_hidden(exercise: Exercise, path: Path) -> str:
    """Written afresh, since a comment may tell of a hidden case, and a seed would give them all."""
    data: Any = document.parse(read_yaml(path, "exercise"))[0]
    visible = [case for case in exercise.cases if not case.hidden]
    if not visible:
        raise ExerciseError(f"{path}: every case is hidden.\n  Give students at least one.")
    entries = data["cases"]
    is_drawn = any(case.k or case.puzzle.placed or case.puzzle.wanted for case in exercise.cases)
    data["cases"] = [entries[index] for index in dict.fromkeys(case.entry for case in visible)]
    if is_drawn:
        data["cases"] = [_spelt_out(entries[case.entry], case) for case in visible]
    for owner in (data, *data["cases"]):
        (owner.get("puzzle") or {}).pop("seed", None)

    def written() -> str:
        return yaml.safe_dump(data, allow_unicode=True, sort_keys=False, default_flow_style=None)

    # If only a hidden case names its pegs, the rest must not become free to choose theirs.
    if parse_exercise(written(), path).is_open and not exercise.is_open:
        data["puzzle"] = {"pegs": [*visible[0].labels]}
    return written()


def _spelt_out(entry: dict[str, Any], case: Case) -> dict[str, Any]:
    puzzle = dict(entry.get("puzzle") or {})
    for key, places in (("start", case.puzzle.start_pegs), ("goal", case.puzzle.goal_pegs)):
        is_tower = not (case.puzzle.placed if key == "start" else case.puzzle.wanted)
        puzzle[key] = "tower" if is_tower else [case.labels[peg] for peg in places]
    moment = {"k": case.k} if case.task in ("nth-move", "position") else {}
    return entry | {"disks": case.puzzle.disks, "puzzle": puzzle} | moment


def _stub(exercise: Exercise, words: Words) -> Stub:
    solver, remark = exercise.solver, words("handout.remark")
    if solver.is_program:
        return Stub("", (), "", remark)
    is_moves = exercise.task == "moves"
    roles = solver.arguments or ("disks", *("source", "spare", "target") * is_moves)
    is_numbered = all(isinstance(label, int) for case in exercise.cases for label in case.labels)
    peg = "stack" if solver.answer == "mutated" else "peg" if is_numbered else "label"
    kinds = {"disks": "size", "k": "k", "start": "pegs", "goal": "pegs"}
    parameters = []
    for index, role in enumerate(roles):
        number = str(roles[: index + 1].count(role)) * (roles.count(role) > 1)
        parameters.append(("n" if role == "disks" else role + number, kinds.get(role, peg)))
    is_returned = solver.answer == "returned" or not (solver.answer or is_moves)
    name = (solver.function or "hanoi").rpartition(".")[2]
    return Stub(name, parameters, _RETURNS[exercise.task] * is_returned, remark)
