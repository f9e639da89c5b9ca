import itertools
import json
import os
import subprocess
import sys
import textwrap
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from grader import load_exercise
from grader.exercise.load import parse_exercise
from grader.grading import grade_path
from grader.run.doctor import missing_protections
from grader.run.sandbox import Sandbox
from grader.words.catalogue import words_in
from grader.words.findings import worded

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]
CORRECT = """\
def hanoi(n, source, spare, target):
    if n == 0:
        return
    hanoi(n - 1, source, target, spare)
    print(source, "->", target)
    hanoi(n - 1, spare, source, target)
"""
# `classic`, cut down for speed.
SMALL = """\
title: Small
solver: {function: hanoi, arguments: [disks, source, spare, target], answer: printed}
output: {move: "{from} -> {to}"}
cases: [{disks: 1..4}]
"""


def exercise_from(text):
    if "\n" not in text:
        return load_exercise(text)
    return parse_exercise(textwrap.dedent(text), Path("inline.yaml"))


def codes(result):
    return [finding.code for finding in result.findings]


def sections(name):
    """The files in one of tests/solvers/*.txt: each starts with `=== name: what to expect`."""
    text = (Path(__file__).with_name("solvers") / name).read_text(encoding="utf-8")
    for section in ("\n" + text).split("\n=== ")[1:]:
        heading, _, source = section.partition("\n")
        title, _, expected = heading.partition(": ")
        yield pytest.param(source + "\n", expected, id=title)


def cli(*arguments, **options):
    command = [sys.executable, "-m", "grader", *map(str, arguments)]
    options = {"capture_output": True, "stdin": subprocess.DEVNULL, "timeout": 300} | options
    return subprocess.run(command, encoding="utf-8", errors="replace", check=False, **options)


def require(available, reason):
    """Skip where something is missing, except in CI, which must have everything."""
    if not available and os.environ.get("CI") and sys.platform == "linux":
        pytest.fail(f"CI must not skip this: {reason}")
    if not available:
        pytest.skip(reason)


def results_in(out):
    results = json.loads((out / "results.json").read_bytes())["results"]
    return {result["student"]: result for result in results}


@pytest.fixture(autouse=True, scope="session")
def english():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LANGUAGE", "en")
        patch.delenv("GITHUB_ACTIONS", raising=False)
        patch.setenv("PYTHONIOENCODING", "utf-8")
        yield


@pytest.fixture(scope="session")
def sandbox():
    with closing(Sandbox()) as opened:
        yield opened


@pytest.fixture(scope="session")
def confined():
    missing = missing_protections()
    require(sys.platform == "linux" and not missing, f"this machine lacks protections: {missing}")


@pytest.fixture
def grade(sandbox, tmp_path):
    """Grade text, bytes, or a dict of them that stands for a folder."""
    numbers = itertools.count()

    def run(work, exercise=SMALL, name="solver.py", may_fail=False):
        folder = tmp_path / f"student{next(numbers)}"
        for file, content in (work if isinstance(work, dict) else {name: work}).items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            data = content if isinstance(content, bytes) else textwrap.dedent(content).encode()
            (folder / file).write_bytes(data)
        path = folder if isinstance(work, dict) else folder / name
        result = grade_path(sandbox, exercise_from(exercise), path, "student")
        assert may_fail or "no-feedback" not in [note.code for note in result.notes], result.notes
        return worded(result, words_in("en"))

    return run
