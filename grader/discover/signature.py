"""What a function's parameters could mean. Names and the file's own call outrank behaviour."""

import ast
from collections.abc import Iterator, Sequence

from msgspec import Struct

from grader.discover.names import role_of
from grader.discover.outline import Candidate, Slot
from grader.exercise.spec import Label
from grader.run.python.statements import called_name
from grader.trial.call import PEG_ROLES, Parameter

PEG = "peg"  # a role that is yet to be settled as source, spare or target


class Signature(Struct, frozen=True):
    slots: tuple[Slot, ...]
    roles: tuple[str | None, ...]  # None leaves the parameter to its default

    @property
    def pegs(self) -> list[Slot]:
        return [slot for slot, role in zip(self.slots, self.roles, strict=True) if role == PEG]

    def parameters(self, order: Sequence[str]) -> tuple[Parameter, ...]:
        peg_roles = iter(order)
        parameters: list[Parameter] = []
        for index, (slot, role) in enumerate(zip(self.slots, self.roles, strict=True)):
            if role:
                by_keyword = slot.keyword_only or index != len(parameters)
                value = (literal(slot.example) or 0) if role == "constant" else None
                settled = next(peg_roles) if role == PEG else role
                parameters.append(Parameter(slot.name, settled, by_keyword, value))
        return tuple(parameters)


def literal(node: ast.expr | None) -> object:
    """The value of a constant, or of a list of them. Nothing is evaluated."""
    if isinstance(node, ast.List | ast.Tuple) and all(
        isinstance(e, ast.Constant) for e in node.elts
    ):
        return [literal(item) for item in node.elts]
    return node.value if isinstance(node, ast.Constant) else None


def label(slot: Slot) -> Label | None:
    value = literal(slot.example)
    if (
        type(value) is str
        and 0 < len(value) <= 40
        and value == value.strip()
        and value.isprintable()
    ):
        return value
    return value if type(value) is int and value < 100 else None


def signatures(candidate: Candidate, slots: Sequence[Slot]) -> Iterator[Signature]:
    """The likeliest first."""
    disks = _disks(candidate, slots)
    has_labels = any(label(slot) is not None for slot in slots if slot is not disks)
    roles = ["disks" if slot is disks else _role(slot, has_labels) for slot in slots]
    for index, slot in enumerate(slots):  # as in hanoi(n, n, ...), where one of them counts down
        if disks and disks.example_name and slot.example_name == disks.example_name:
            roles[index] = "disks"
    # The pegs are what a recursion shuffles, whatever they are called.
    shuffled = _shuffled(candidate, slots)
    for index, slot in enumerate(slots if len(shuffled) >= 3 else ()):
        if slot.name in shuffled and slot is not disks:
            roles[index] = PEG
        elif roles[index] == PEG and role_of(slot.name) not in PEG_ROLES:
            roles[index] = "constant" if slot.default is None and roles.count(PEG) > 3 else PEG
    pegs = [index for index, role in enumerate(roles) if role == PEG]
    stacks = [index for index in pegs if holds_stack(slots[index])]
    if len(pegs) == 2 * len(stacks) >= 6:  # each comes with its name, which is only for printing
        roles = ["constant" if i in pegs and i not in stacks else r for i, r in enumerate(roles)]
        pegs = stacks
    optional = [index for index in pegs if slots[index].default is not None]
    # A parameter with a default may be no peg, unless it is named as one and labelled.
    droppable = [
        index
        for index in optional
        if role_of(slots[index].name) not in PEG_ROLES or literal(slots[index].default) == []
    ]
    for kept in range(len(droppable), -1, -1):
        dropped = droppable[kept:]
        count = len(pegs) - len(dropped)
        if count in (0, 2, 3, 4, 5) and (kept in (0, len(droppable)) or count == 3):
            kept_roles = [None if index in dropped else role for index, role in enumerate(roles)]
            yield Signature(tuple(slots), tuple(kept_roles))


def orders(pegs: Sequence[Slot]) -> list[tuple[str, ...]]:
    """The roles that the peg parameters could have, given all that the file says of them."""
    count = len(pegs)
    every = [
        tuple(
            "source" if i == source else "target" if i == target else "spare" for i in range(count)
        )
        for source in range(count)
        for target in reversed(range(count))
        if source != target
    ]
    if not every:
        return [()]
    for clues in (
        [role_of(slot.name) for slot in pegs],
        [role_of(str(label(slot) or slot.example_name or "")) for slot in pegs],
        _by_sequence([label(slot) for slot in pegs]),
        ["source"],  # with no word to the contrary, the source comes first
    ):
        fitting = [
            order
            for order in every
            if all(
                clue not in PEG_ROLES or clue == role
                for clue, role in zip(clues, order, strict=False)
            )
        ]
        every = fitting or every
    return every


def in_sequence(labels: Sequence[Label | None]) -> list[Label] | None:
    """The labels in order, if they run like A, B, C or T1, T2, T3."""
    known = sorted({each for each in labels if each is not None}, key=str)
    texts = list(map(str, known))
    if not texts or len(known) != len(labels) or len({text[:-1] for text in texts}) != 1:
        return None
    return known if ord(texts[-1][-1]) - ord(texts[0][-1]) == len(texts) - 1 else None


def _by_sequence(labels: list[Label | None]) -> list[str | None]:
    """A call with 'A', 'C', 'B' goes out of its way to put the target second."""
    ordered = in_sequence(labels)
    if not ordered or ordered == labels or labels[0] != ordered[0]:
        return []
    return ["target" if each == ordered[-1] else None for each in labels]


def _disks(candidate: Candidate, slots: Sequence[Slot]) -> Slot | None:
    counted: dict[str, int] = {}
    for node in ast.walk(candidate.node) if candidate.node else ():
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow | ast.LShift):
            counted[getattr(node.right, "id", "")] = 2
        elif (
            isinstance(node, ast.BinOp)
            and isinstance(node.op, ast.Sub)
            and literal(node.right) == 1
        ):
            counted[getattr(node.left, "id", "")] = 2
        elif isinstance(node, ast.Compare) and type(literal(node.comparators[0])) is int:
            counted.setdefault(getattr(node.left, "id", ""), 1)

    def likelihood(slot: Slot) -> float:
        role = role_of(slot.name)
        is_number = slot.kind in ("", "number") and not isinstance(
            literal(slot.example), str | list
        )
        if role in PEG_ROLES or not is_number:
            return -1
        leads = slot is slots[0] and len(slots) != 3 and not holds_stack(slot)
        return 3 * (role == "disks") + counted.get(slot.name, 0) + 0.5 * leads

    best = max(slots, key=likelihood, default=None)
    return best if best and likelihood(best) > 0 else None


def _shuffled(candidate: Candidate, slots: Sequence[Slot]) -> set[str]:
    """The parameters that a recursive call passes in another parameter's place."""
    names = [slot.name for slot in slots]
    shuffled = set()
    for node in ast.walk(candidate.node) if candidate.node else ():
        if isinstance(node, ast.Call) and called_name(node) == candidate.name:
            for name, argument in zip(names, node.args, strict=False):
                if isinstance(argument, ast.Name) and argument.id in set(names) - {name}:
                    shuffled |= {name, argument.id}
    return shuffled


def _role(slot: Slot, has_labels: bool) -> str | None:
    role, example = role_of(slot.name), slot.example
    if slot.kind == "flag":
        return "constant"
    if role in PEG_ROLES:
        return PEG
    if slot.kind == "list" and (role or has_labels):
        return "log"
    if slot.default is not None:
        return PEG if role is None and str(label(slot) or "").replace(" ", "").isalnum() else None
    if isinstance(example, ast.Dict | ast.DictComp):
        return "stack-dict"
    if role == "stacks" and not literal(example):
        return "stack-list"
    if isinstance(example, ast.List) and len(example.elts) > 2 and not literal(example):
        return "stack-list"
    is_empty = literal(example) == []
    if (role == "log" and (is_empty or literal(example) is None)) or (is_empty and has_labels):
        return "log"
    return "constant" if role or (has_labels and isinstance(literal(example), list | bool)) else PEG


def holds_stack(slot: Slot) -> bool:
    example = slot.example
    is_list = isinstance(example, ast.Call) and getattr(example.func, "id", "") in ("list", "deque")
    return (
        is_list or slot.kind == "list" or isinstance(example, ast.List | ast.ListComp | ast.Tuple)
    )
