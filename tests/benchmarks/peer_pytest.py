"""The classic exercise for plain pytest. Run it with the folder that holds hanoi.py on the path."""

import io
import re
from contextlib import redirect_stdout

import pytest


@pytest.fixture(scope="module", params=range(1, 11))
def answer(request):
    from hanoi import hanoi

    with redirect_stdout(io.StringIO()) as printed:
        hanoi(request.param, "A", "B", "C")
    return request.param, printed.getvalue().splitlines()


def test_legality(answer):
    disks, moves = answer
    stacks = {"A": list(range(disks + 1, 0, -1)), "B": [disks + 1], "C": [disks + 1]}
    for source, target in (move.split(" -> ") for move in moves):
        assert stacks[source][-1] < stacks[target][-1]
        stacks[target].append(stacks[source].pop())
    assert len(stacks["C"]) == disks + 1


def test_optimality(answer):
    assert len(answer[1]) == 2 ** answer[0] - 1


def test_format(answer):
    assert all(re.fullmatch("[ABC] -> [ABC]", move) for move in answer[1])
