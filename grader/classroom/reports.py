"""A class from its download to its folder of reports."""

import os
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import structs

from grader.classroom import memory
from grader.classroom.register import Register
from grader.classroom.sitting import Settings, Sitting
from grader.errors import PathError
from grader.report import files, html, overview, tables
from grader.report.overview import Row
from grader.result import Finding, Number, Result
from grader.words.catalogue import words_in


class Change(NamedTuple):
    student: str
    before: Number | None
    now: Number | None


class Outcome(NamedTuple):
    rows: list[Row]
    notices: list[Finding]
    graded: int  # this time
    changes: list[Change]
    uploads: list[str]
    set_aside: int


def grade_class(settings: Settings, register: Register, on_done: Callable[[], None]) -> Outcome:
    out, hand_ins = settings.out, register.download.hand_ins
    uploads = ["gradebook.csv"] * bool(register.column)
    uploads += ["feedback.zip"] * any(each.reply_to for each in hand_ins)
    with files.locking(out):
        remembered = memory.last_run(out)
        last = remembered or memory.LastRun()
        sitting = Sitting(settings, register, last)
        with files.claiming(out, [*files.CLASS_FILES, *uploads, *sitting.pages.values()]):
            sitting.run(on_done)
            rows = []
            for each in hand_ins:
                name, own_id = register.who(each)
                page = sitting.pages[each.student]
                rows.append(
                    structs.replace(sitting.rows[each.student], page=page, name=name, id=own_id)
                )
            _check_diagnoses(register, rows)
            notices = overview.notices(rows) + register.notices()
            notices += [Finding("forgot", values={"student": ""})] * (remembered is None)
            scores = {row.student: row.score for row in rows}
            if register.column:
                book, excused = register.gradebook(scores)
                files.write(out / "gradebook.csv", book)
                notices += excused
            _write(settings, register, sitting, rows, notices)
        given = {"policy": register.inputs.policy, "overrides": register.inputs.overrides}
        used = {option: os.path.abspath(path) for option, path in given.items() if path}
        submissions = {row.student: row.submission for row in rows}
        memory.remember(out, memory.LastRun(1, scores, submissions, used, sitting.overridden))
        sitting.cache.forget_all_but(scores)
    changes = [
        Change(student, last.scores.get(student), scores.get(student))
        for student in last.scores | scores
        if last.scores and last.scores.get(student) != scores.get(student)
    ]
    return Outcome(rows, notices, sitting.graded, changes, uploads, len(sitting.set_aside))


def _check_diagnoses(register: Register, rows: Sequence[Row]) -> None:
    made = {row.diagnosis.code for row in rows if row.diagnosis}
    for code in register.overrides.by_diagnosis.keys() - made:
        problem = f"nobody has the diagnosis {code!r}, so the class's reports were not written"
        advice = "Remove that override. The grading is kept, so the next run will be quick."
        raise PathError(f"{register.inputs.overrides}: {problem}.\n  {advice}")


def _write(
    settings: Settings,
    register: Register,
    sitting: Sitting,
    rows: list[Row],
    notices: list[Finding],
) -> None:
    out, words = settings.out, words_in(settings.language)
    with files.replacing(out / "results.json") as results:
        results.write(b'{"version": 1, "results": [')
        for index, row in enumerate(rows):
            results.write((b",\n" if index else b"\n") + sitting.cache.result_json(row.student))
        results.write(b"\n]}\n")
    if settings.junit:
        from grader.report import junit

        whole = (
            msgspec.json.decode(sitting.cache.result_json(r.student), type=Result) for r in rows
        )
        with files.replacing(settings.junit) as file:
            file.writelines(junit.document(whole, words))
    files.write(out / "grades.csv", tables.grades_csv(rows))
    files.write(out / "not-graded.csv", tables.set_aside_csv(sitting.set_aside, words))
    page = html.class_page(settings.exercise.title, rows, words, notices, sitting.set_aside)
    files.write(out / "index.html", page.encode())
    replies = {
        each.reply_to: sitting.pages[each.student]
        for each in register.download.hand_ins
        if each.reply_to and sitting.rows[each.student].status != "error"
    }
    if any(each.reply_to for each in register.download.hand_ins):
        _write_feedback(out, replies)


def _write_feedback(out: Path, replies: dict[str, str]) -> None:
    with (
        files.replacing(out / "feedback.zip") as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for start, page in replies.items():
            archive.write(out / page, f"{start}feedback.html")
