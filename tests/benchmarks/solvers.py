"""Sample solvers that all differ, so that nothing can be reused from one to the next."""

import random

BODIES = [
    """\
    if {n} == 0:
        return
    hanoi({n} - 1, {a}, {c}, {b})
    {say}
    hanoi({n} - 1, {b}, {a}, {c})
""",
    """\
    if {n} == 1:
        {say}
    else:
        hanoi({n} - 1, {a}, {c}, {b})
        {say}
        hanoi({n} - 1, {b}, {a}, {c})
""",
    """\
    if {n} > 0:
        hanoi({n} - 1, {a}, {c}, {b})
        {say}
        hanoi({n} - 1, {b}, {a}, {c})
""",
]
SAYINGS = ['print({a}, "->", {c})', 'print(f"{{{a}}} -> {{{c}}}")', 'print({a} + " -> " + {c})']
NAMES = ["source spare target", "a b c", "src aux dst", "start via end", "x y z"]


def solver(number):
    chance = random.Random(number)
    names = dict(zip("abc", chance.choice(NAMES).split(), strict=True), n=f"n{number}")
    body = chance.choice(BODIES)
    text = "def hanoi({n}, {a}, {b}, {c}):\n" + body.replace("{say}", chance.choice(SAYINGS))
    return f"# Sample solver {number}\n{text.format(**names)}"


def mistaken(number):
    """With one of five usual mistakes."""
    lines = solver(number).split("\n")
    first, second = (index for index, line in enumerate(lines) if " - 1" in line)
    kind = number % 5
    if kind < 2:  # two pegs change places in one call
        *start, spare, target = lines[(first, second)[kind]].removesuffix(")").split(", ")
        lines[(first, second)[kind]] = ", ".join([*start, target, spare]) + ")"
    elif kind == 2:
        lines[first] = lines[first].replace(" - 1", "")
    elif kind == 3:
        del lines[second]
    else:
        lines[first], lines[first + 1] = lines[first + 1], lines[first]
    return "\n".join(lines)


def write_class(folder, size, importing=False, wrong=0):
    """A solver that uses an import is run in a new process for each case."""
    opening = "import sys\nsys.setrecursionlimit(5000)\n" * importing
    for number in range(size):
        (folder / f"s{number:05}").mkdir(parents=True)
        (folder / f"s{number:05}" / "hanoi.py").write_text(
            opening + (mistaken if number < wrong else solver)(number)
        )
    return folder
