"""Ctrl-C, a killed grader, a dying worker and a busy machine."""

import os
import signal
import subprocess
import sys
import time

import pytest

from grader.classroom import processes
from grader.run.job import Limits, Stop, Usage
from grader.run.watch import _was_starved, watch
from tests.conftest import CORRECT, ROOT, SMALL

SLEEPER = (
    "import time\ndef hanoi(n, a, b, c):\n    open('running', 'w').close()\n    time.sleep(60)\n"
)


def eventually(condition):
    for _ in range(1500):
        if condition():
            return True
        time.sleep(0.02)
    return False


@pytest.mark.parametrize("command", ["check", "grade"])
@pytest.mark.parametrize("how", ["Ctrl-C", "Ctrl-C, no fork", "killed", "group killed"])
def test_nothing_is_left_behind(confined, tmp_path, command, how):
    import psutil

    folder, scratch = tmp_path / "class", tmp_path / "tmp"
    folder.mkdir()
    scratch.mkdir()
    for name in "ab":
        (folder / f"{name}.py").write_text(SLEEPER)
    (tmp_path / "slow.yaml").write_text(SMALL + "limits: {seconds: 60}")
    arguments = ["check", "class/a.py"] if command == "check" else ["grade", "class", "-j", "2"]
    with subprocess.Popen(
        [sys.executable, "-m", "grader", *arguments, "-e", "slow.yaml"],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(scratch), "GRADER_LAUNCHER": "spawn" * ("no fork" in how)},
        stderr=subprocess.PIPE,
        start_new_session=True,
        # A shell's background jobs inherit an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as grader:
        assert eventually(lambda: len(list(scratch.glob("*/running"))) == 1 + (command == "grade"))
        family = psutil.Process(grader.pid).children(recursive=True)
        send = os.kill if how == "killed" else os.killpg
        send(grader.pid, signal.SIGINT if "Ctrl-C" in how else signal.SIGKILL)
        errors = grader.communicate(timeout=30)[1]

    def is_gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert family
    assert eventually(lambda: all(map(is_gone, family)) and not list(scratch.iterdir()))
    if "Ctrl-C" in how:
        # Interrupted in an import, Python may leave by the signal itself, which a shell shows as 130.
        assert (grader.returncode in (130, -signal.SIGINT), errors) == (True, b"Stopped.\n")


def fragile(_sandbox, job):
    return os._exit(1) if job == 3 else job


@pytest.mark.skipif(sys.platform != "linux", reason="other systems use threads")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_job_that_kills_its_worker_affects_no_other():
    assert sorted(processes.run(fragile, range(1, 9), 2, lambda job: -job)) == [
        -3,
        1,
        2,
        4,
        5,
        6,
        7,
        8,
    ]


def test_grades_are_the_same_with_every_core_busy(grade):
    slow = CORRECT.replace("if n == 0:", "if n == 0 and sum(range(300_000)):")
    work = [slow, (ROOT / "submissions/classic/other_name_and_order.py").read_bytes(), SLEEPER]
    exercise = SMALL.replace("1..4", "2..3") + "limits: {seconds: 0.4}"
    quiet = [grade(source, exercise) for source in work]
    spin = "import time\nend = time.time() + 60\nwhile time.time() < end: pass"
    hogs = [
        subprocess.Popen([sys.executable, "-c", spin]) for _ in range(min(2 * os.cpu_count(), 16))
    ]
    try:
        assert [grade(source, exercise) for source in work] == quiet
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()
    assert [result.score for result in quiet] == [100, 80, 0]


@pytest.mark.parametrize(
    ("used", "queued", "starved"),
    [
        (0.01, 0.0, False),
        (0.4, 4.5, True),
        (0.5, 0.5, False),
        (0.05, None, False),
        (0.6, None, True),
    ],
)
def test_a_sleeper_is_told_from_a_starved_process(used, queued, starved):
    class Process:
        usage = staticmethod(lambda: Usage(used))
        queued_seconds = staticmethod(lambda: queued)

    assert _was_starved(Process, Limits(2, 256, 1000), 5) == starved


def test_a_starved_case_is_run_again(grade, monkeypatch):
    from grader.run import sandbox

    real, walls = sandbox.watch, []

    def starving(*arguments):
        seen = real(*arguments)
        walls.append(arguments[-1])
        return seen._replace(stop=Stop.WALL, starved=True) if len(walls) == 1 else seen

    monkeypatch.setattr(sandbox, "watch", starving)
    assert grade(CORRECT, SMALL.replace("1..4", "[11, 12]")).score == 100
    assert walls[:3] == [5, 20, 5]


FLOOD, READY = (1, b"x" * 2000), (2, b"\n\x1eready\x1f0\x1frlimits\n")


@pytest.mark.parametrize(
    "reads", [[[FLOOD], [], [READY]], [[FLOOD, READY]]], ids=["later", "at once"]
)
def test_a_limit_that_is_passed_before_the_first_record_is_read(sandbox, reads):
    class Process:
        chunks = iter([*reads, None])

        def read(self, _timeout):
            return next(self.chunks)

        send = printed = record = staticmethod(lambda *_: None)
        end = staticmethod(lambda: (0, Usage()))

    seen = watch(Process(), b"", Limits(2, 256, 1000), Process(), sandbox.scratch, 5)
    assert (seen.stop, seen.mechanisms) == (Stop.OUTPUT, ("rlimits",))
