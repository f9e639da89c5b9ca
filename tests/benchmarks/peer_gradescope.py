"""The classic exercise for gradescope-utils. Run it in a folder that holds hanoi.py."""

import io
import re
import sys
import unittest
from contextlib import redirect_stdout
from functools import cache

from gradescope_utils.autograder_utils.decorators import weight
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner


@cache
def answers():
    sys.path.insert(0, "")
    from hanoi import hanoi

    found = {}
    for disks in range(1, 11):
        with redirect_stdout(io.StringIO()) as printed:
            hanoi(disks, "A", "B", "C")
        found[disks] = printed.getvalue().splitlines()
    return found


class Classic(unittest.TestCase):
    @weight(50)
    def test_legality(self):
        for disks, moves in answers().items():
            stacks = {"A": list(range(disks + 1, 0, -1)), "B": [disks + 1], "C": [disks + 1]}
            for source, target in (move.split(" -> ") for move in moves):
                assert stacks[source][-1] < stacks[target][-1]
                stacks[target].append(stacks[source].pop())
            assert len(stacks["C"]) == disks + 1

    @weight(30)
    def test_optimality(self):
        assert all(len(moves) == 2**disks - 1 for disks, moves in answers().items())

    @weight(20)
    def test_format(self):
        assert all(
            re.fullmatch("[ABC] -> [ABC]", move) for moves in answers().values() for move in moves
        )


if __name__ == "__main__":
    with open("results.json", "w") as results:
        JSONTestRunner(stream=results).run(
            unittest.defaultTestLoader.loadTestsFromTestCase(Classic)
        )
