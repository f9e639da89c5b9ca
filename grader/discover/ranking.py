"""Which function is likeliest to be the solver, going by the source alone."""

import ast
import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from grader.discover import outline
from grader.discover.names import is_solver_name
from grader.discover.outline import Candidate
from grader.exercise.spec import SolverSpec
from grader.run.python import program, statements


def named(
    name: str | None, candidates: Sequence[Candidate], trees: Mapping[str, ast.Module]
) -> list[Candidate]:
    """Those that bear the name. A folder may hold an old copy, so files in use come first."""
    in_use = _imported(trees) | {name or "", "main", "solution"}

    def demerit(each: Candidate) -> tuple[int, ...]:
        is_used = PurePosixPath(each.file).stem in in_use
        kind = not each.node, is_stub(each.node), bool(each.owner)
        return *kind, _is_draft(each.file), not is_used, len(each.file)

    return sorted((each for each in candidates[::-1] if each.is_called(name)), key=demerit)


def ranked(
    asked: SolverSpec, candidates: Sequence[Candidate], trees: Mapping[str, ast.Module]
) -> list[Candidate]:
    """Every function, the likeliest first. Of two that are alike, the later is the finished one."""
    name = asked.function
    functions = [
        each
        for each in candidates[::-1]
        if each.node and (each.name == "__init__" or not each.name.startswith("__"))
    ]
    links: dict[str, set[str]] = {}
    for each in functions:
        links.setdefault(each.name, set()).update(outline.called_names(each))
    parts = [part for tree in trees.values() for part in statements.running_parts(tree)]
    top = {statements.called_name(part) for part in parts if isinstance(part, ast.Call)}
    demonstrated = program.closure(top, links)

    def merit(each: Candidate) -> tuple[bool, ...]:
        width = len(outline.declared(each))
        recursive = each.name in links[each.name]
        says_so = each.is_called(name) or is_solver_name(each.name)
        likely = (says_so and bool(width or each.owner)) or (recursive and width >= 3)
        near = is_solver_name(each.file + (each.owner.name if each.owner else ""))
        shown = each.name in demonstrated
        # Unless arguments are asked for, `hanoi(n)` is the solver and `go(n, a, b, c)` a helper.
        is_entry = says_so and not asked.arguments and bool(width)
        return (
            likely,
            not _is_draft(each.file),
            shown,
            is_entry,
            width >= 3,
            each.is_called(name),
            says_so,
            recursive,
            near,
        )

    return sorted(functions, key=merit, reverse=True)


def main_file(trees: Mapping[str, ast.Module]) -> str:
    """The file to run as a whole program: one that no other imports."""
    imported = _imported(trees)

    def demerit(file: str) -> tuple[bool, ...]:
        stem = PurePosixPath(file).stem
        is_named = stem.strip("_") == "main" or is_solver_name(stem)
        solves = any(is_solver_name(getattr(node, "name", "")) for node in trees[file].body)
        kind = stem in imported, is_stub(trees[file]), _is_draft(file), stem.startswith("test")
        return *kind, not is_named, not solves

    return min(trees, key=demerit)


def _imported(trees: Mapping[str, ast.Module]) -> set[str]:
    imports = [n for tree in trees.values() for n in tree.body if isinstance(n, statements.IMPORTS)]
    return {(getattr(n, "module", None) or n.names[0].name).rpartition(".")[2] for n in imports}


def is_stub(node: ast.AST | None) -> bool:
    """As starter code is, beside the file that the student really wrote."""
    working = ast.Call | ast.BinOp | ast.For | ast.While
    return not (node and any(isinstance(part, working) for part in ast.walk(node)))


def _is_draft(file: str) -> bool:
    return bool(re.search(r"(?<![a-z])(old|draft|backup|bak|copy)(?![a-z])", file.lower()))
