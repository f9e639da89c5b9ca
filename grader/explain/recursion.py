"""Whether a solver is recursive, going by the calls that it was seen to make.

It is if the work is shared out among nested calls. So helpers and mutual recursion count, and a
call to itself beside a loop that makes all the moves does not.
"""

import ast
from collections import Counter
from collections.abc import Sequence

from grader.explain.traces import Place, Trace
from grader.run.python.program import Program

DISKS = 5  # enough for a loop's moves to outnumber what one call of a recursion makes


def is_recursive(trace: Trace, program: Program, task: str) -> bool:
    names: list[frozenset[tuple[str, str]]] = []  # for each frame, the functions on its stack
    repeats: list[int] = []  # how many calls on its stack re-enter a function
    for frame in trace.frames:
        above = frozenset() if frame.parent is None else names[frame.parent]
        own = (frame.file, frame.function)
        names.append(above | {own})
        repeats.append((0 if frame.parent is None else repeats[frame.parent]) + (own in above))
    if task != "moves":
        return max(repeats, default=0) >= 2
    moves = [place for _, place in trace.moves]
    if program.built:
        # Nothing shows who put a move in a list or a buffer, so the calls speak for themselves.
        working = _working_calls(trace, program) if len(moves) > DISKS else []
        is_enough = len(working) * 2 >= len(moves)
        return _is_shared_out(trace, moves, repeats) or (
            is_enough and _is_shared_out(trace, working, repeats)
        )
    if not any(moves) and len(trace.frames) * 2 >= len(moves) > DISKS:
        # Nothing shows who made the moves, so the calls have to speak for themselves.
        moves = (
            [Place(frame, 0) for frame in range(len(trace.frames))] if program.mixes_output else []
        )
    # A recursion may collect its moves and leave the printing to a loop.
    items = trace.items if len(trace.items) >= len(trace.moves) else []
    shared = _is_shared_out(trace, moves, repeats) or _is_shared_out(trace, items, repeats)
    return shared or _builds_on_itself(trace, program, repeats)


def _working_calls(trace: Trace, program: Program) -> list[Place]:
    """The calls of functions that do something with pegs, as a recursion for show does not."""
    assert program.built
    busy = {
        each.name
        for each in program.built.functions
        if len(each.parameters) > 2 or each.returns.kind not in ("void", "")
    }
    return [Place(index, 0) for index, frame in enumerate(trace.frames) if frame.function in busy]


def _is_shared_out(trace: Trace, places: Sequence[Place | None], repeats: list[int]) -> bool:
    makers = [place.frame for place in places if place]
    busy = {frame for maker in set(makers) for frame in trace.stack(maker)}
    pieces = Counter(makers) + Counter(trace.frames[frame].parent for frame in busy)
    nested = sum(repeats[maker] > 0 for maker in makers)
    return bool(nested) and nested * 2 >= len(places) and max(pieces.values()) <= 2 * DISKS


def _builds_on_itself(trace: Trace, program: Program, repeats: list[int]) -> bool:
    """Each call returns more than the call below it did, as when moves are joined as text."""
    ignored = {
        (file, node.lineno)
        for file, kept in program.kept.items()
        for statement in kept
        for node in ast.walk(statement.node)
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
        if isinstance(node.value.func, ast.Name) and node.value.func.id != "print"
    }
    sizes, levels = trace.returned_sizes, [0] * len(trace.frames)
    for index, frame in reversed(list(enumerate(trace.frames))):
        parent = frame.parent
        if parent is not None and repeats[index] and (frame.file, frame.line) not in ignored:
            levels[parent] = max(levels[parent], levels[index] + (0 < sizes[index] < sizes[parent]))
    return max(levels, default=0) >= DISKS - 2
