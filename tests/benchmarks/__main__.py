"""Run every benchmark, or those that are named: `make bench ONLY=whole_class`."""

import json
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from tests.benchmarks import solvers
from tests.benchmarks.compiled import compiled_class, twenty_four_disks
from tests.benchmarks.measure import GRADER, grading, peak_megabytes, run, side_by_side
from tests.benchmarks.mutants import diagnosis

HERE = Path(__file__).parent
EXERCISE = """\
title: Benchmark
solver: {{function: hanoi, arguments: [disks, source, spare, target], answer: printed}}
output: {{move: "{{from}} -> {{to}}"}}
cases: [{{disks: {disks}}}]
limits: {{seconds: 60}}
"""


def exercise(scratch, disks):
    (scratch / "exercise.yaml").write_text(EXERCISE.format(disks=disks))
    return scratch / "exercise.yaml"


def whole_class(scratch):
    folder = solvers.write_class(scratch / "class", 100)
    importing = solvers.write_class(scratch / "importing", 100, importing=True)
    theirs = sorted(solvers.write_class(scratch / "peer", 100).iterdir())

    def peer():
        with ThreadPoolExecutor(2) as pool:
            list(
                pool.map(
                    lambda own: run(sys.executable, HERE / "peer_gradescope.py", cwd=own), theirs
                )
            )
        assert json.loads((theirs[0] / "results.json").read_text())["score"] == 100

    same, bundled, forked, other = side_by_side(
        grading(scratch, folder, exercise(scratch, "1..10"), 100),
        grading(scratch, folder, "classic", 100),
        grading(scratch, importing, exercise(scratch, "1..10"), 100),
        peer,
    )
    print(f"100 solvers, 2 jobs: gradescope-utils {other:.2f} s")
    print(f"  grader, the same 10 cases: {same:.2f} s ({same / other:.2f} times)")
    print(f"  grader, classic's 12 cases: {bundled:.2f} s ({bundled / other:.2f} times)")
    print(f"  grader, 10 cases, a fork for each: {forked:.2f} s ({forked / other:.2f} times)")


def regrading(scratch):
    folder, out = solvers.write_class(scratch / "class", 1000), scratch / "out"
    command = (GRADER, "grade", folder, "-e", "classic", "--jobs", 2, "--out", out)

    def first():
        shutil.rmtree(out, ignore_errors=True)
        run(*command)

    whole, again = side_by_side(first, lambda: run(*command), rounds=1)
    print(f"1,000 solvers: {whole:.1f} s, and {again:.2f} s to regrade ({again / whole:.2f} times)")


def twenty_disks(scratch):
    (scratch / "hanoi.py").write_text(solvers.solver(0) + 'hanoi(20, "A", "B", "C")\n')
    check = (GRADER, "check", scratch / "hanoi.py", "-e", exercise(scratch, 20))
    ours, bare = side_by_side(
        lambda: run(*check), lambda: run(sys.executable, scratch / "hanoi.py")
    )
    print(f"20 disks: {ours:.2f} s, bare solver {bare:.2f} s; {peak_megabytes(*check):.0f} MB")


def output_formats(scratch):
    (scratch / "hanoi.py").write_text(solvers.solver(0))
    check = (GRADER, "check", scratch / "hanoi.py", "-e", "classic")
    files = [
        ("--" + name, scratch / name)
        for name in ("junit", "gradescope", "classroom50", "prairielearn", "html")
    ]
    github = ("env", "GITHUB_ACTIONS=true", f"GITHUB_STEP_SUMMARY={scratch / 'summary'}")
    commands = [("env", *check), (*github, *check), *[("env", *check, *each) for each in files]]
    plain, *others = side_by_side(*[partial(run, *each) for each in commands], rounds=30)
    for name, seconds in zip(["GitHub", *dict(files)], others, strict=True):
        print(f"check with {name}: {seconds / plain - 1:+.0%} on {plain:.3f} s")


def confinement(scratch):
    folder = solvers.write_class(scratch / "class", 100, importing=True)
    cases = exercise(scratch, "1..10")
    start = "from grader.cli import main; main()"
    off = "from grader.run import landlock as l, seccomp as s; l.ruleset = lambda _: None; "
    off += "s.filters = s.Filters; import sys; sys.stderr = sys.stdout; "
    confined, bare = side_by_side(
        grading(scratch, folder, cases, 100, (sys.executable, "-c", start)),
        grading(scratch, folder, cases, 100, (sys.executable, "-c", off + start)),
    )
    print(f"Confinement: {confined:.2f} s with, {bare:.2f} s without ({confined / bare - 1:+.0%})")


BENCHMARKS = [
    whole_class,
    confinement,
    regrading,
    output_formats,
    twenty_disks,
    compiled_class,
    twenty_four_disks,
    diagnosis,
]

if __name__ == "__main__":
    for benchmark in BENCHMARKS:
        if benchmark.__name__ in (sys.argv[1:] or [benchmark.__name__]):
            with tempfile.TemporaryDirectory() as folder:
                benchmark(Path(folder))
