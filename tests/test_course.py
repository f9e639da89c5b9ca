"""From an LMS's download to its gradebook."""

import csv
import io
import tarfile
import zipfile

import openpyxl
import pytest
from click.testing import CliRunner

from grader.cli import main
from tests import downloads
from tests.conftest import CORRECT, SMALL, cli, results_in
from tests.downloads import SWAPPED, WORDY, zipped

pytestmark = pytest.mark.core

POLICY = "due: 2026-03-01 23:59\ntimezone: America/New_York\nlate: {percent_per_day: 10, marked_percent: 25}\n"


def table(data, **options):
    return list(
        csv.reader(
            io.StringIO(data.decode("utf-8-sig") if isinstance(data, bytes) else data), **options
        )
    )


class Desk:
    """An instructor's folder."""

    def __init__(self, folder):
        self.folder, self.out = folder, folder / "reports"
        self.save("small.yaml", SMALL)

    def save(self, name, content):
        (self.folder / name).write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        return self.folder / name

    def arguments(self, download, more, files):
        path = self.save(
            "download.zip", zipped(download) if isinstance(download, dict) else download
        )
        names = {"roster": "roster.csv", "policy": "policy.yaml", "overrides": "overrides.yaml"}
        given = [
            word
            for key, text in files.items()
            for word in (f"--{key}", self.save(names[key], text))
        ]
        return ["grade", path, "-e", self.folder / "small.yaml", "--out", self.out, *given, *more]

    def grade(self, download, *more, status=0, **files):
        run = cli(*self.arguments(download, more, files))
        assert run.returncode == status, run.stderr
        return run.stdout + run.stderr

    def refusal(self, download, *more, **files):
        """Of input that is turned down before any grading, and so needs no new process."""
        run = CliRunner().invoke(main, [*map(str, self.arguments(download, more, files))])
        assert (run.exit_code, (self.out / "results.json").exists()) == (2, False), run.output
        return run.output

    def scores(self):
        return {student: result["final_score"] for student, result in results_in(self.out).items()}

    def table(self, name):
        return table((self.out / name).read_bytes())

    def page(self, student):
        return (self.out / "students" / f"{student}.html").read_text(encoding="utf-8")


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


@pytest.mark.parametrize(
    ("download", "export", "column", "second"),
    [
        # The second student earns 80, and is marked late (25%) or is into a second day (20%).
        (downloads.CANVAS, downloads.CANVAS_EXPORT, 5, "6"),
        (downloads.MOODLE, downloads.MOODLE_EXPORT, 4, "6.4"),
        (downloads.BLACKBOARD, downloads.BLACKBOARD_EXPORT, 4, "6.4"),
        (downloads.BRIGHTSPACE, downloads.BRIGHTSPACE_EXPORT, 3, "6.4"),
        (downloads.GRADESCOPE, downloads.OWN_LIST, 3, "6.4"),
        (downloads.REPOSITORIES, downloads.OWN_LIST, 3, "8"),
        (downloads.PLAIN, downloads.OWN_LIST, 3, "8"),
    ],
    ids=["Canvas", "Moodle", "Blackboard", "Brightspace", "Gradescope", "repositories", "plain"],
)
def test_a_download_becomes_the_export_with_one_column_filled(
    desk, download, export, column, second
):
    more = [] if export is downloads.MOODLE_EXPORT else ["--column", "hanoi"]
    more += ["--out-of", 10] if export is downloads.OWN_LIST else []
    said = desk.grade(download, *more, roster=export.encode("utf-16"), policy=POLICY)
    expected = table(export, delimiter="\t" if "\t" in export else ",")
    first = 2 if download is downloads.CANVAS else 1
    for row, score in zip(expected[first:], ["10", second, "4"], strict=False):
        row[column] = score
    assert desk.table("gradebook.csv") == expected
    assert "Handed in nothing (1)" in said
    assert "Matches nobody" not in said


def test_every_input_is_graded_or_listed(desk):
    files = downloads.CANVAS | {
        "foursample_415_9905_screenshot.png": b"\x89PNG\0\0",
        "fivesample_416_text.html": "<p>def hanoi</p>",
        "onesample_412_9908_report.pdf": b"%PDF",
        "stray.py": CORRECT,
    }
    said = desk.grade(files, roster=downloads.CANVAS_EXPORT)
    assert desk.scores() == {
        "onesample_412": 100,
        "twosample_413": 80,
        "threesample_414": 40,
        "foursample_415": 0,
        "fivesample_416": 0,
        "stray": 100,
    }
    assert {row[1]: row[2] for row in desk.table("not-graded.csv")[1:]} == {
        "onesample_412_9901_hanoi.py": "Replaced by a later attempt",
        "report.pdf": "Not source code",
        "__MACOSX": "Left by a system or a tool",
    }
    assert "foursample_415: screenshot.png is a binary file" in said
    assert "Matches nobody on the roster (2)" in said
    assert "marked this submission as late" in desk.page("twosample_413")


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("gbk", ["2021001_示例同学", "2021002_测试学生"]),
        ("cp950", ["2021001_範例同學", "2021002_成功測試"]),
    ],
)
def test_zip_names_in_a_chinese_encoding(desk, encoding, names):
    desk.grade(zipped({f"hw/{name}.py": CORRECT for name in names}, encoding))
    assert [row[0] for row in desk.table("grades.csv")[1:]] == names
    assert (desk.out / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbf")


def test_a_bad_archive_costs_only_its_own_student(desk):
    tar = io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w:gz") as archive:
        member = tarfile.TarInfo("./hanoi.py")
        member.size = len(CORRECT)
        archive.addfile(member, io.BytesIO(CORRECT.encode()))
    nested = zipped({"hanoi.py": CORRECT})
    for _ in range(3):
        nested = zipped({"inner.zip": nested})
    desk.grade(
        {
            "tarred.tar.gz": tar.getvalue(),
            "climbs.zip": zipped({"hanoi.py": CORRECT, "../../escaped.py": ""}),
            "outer/hanoi.py": CORRECT,
            "outer/../../escaped.py": "",
            "swells.zip": zipped({"hanoi.py": CORRECT, "zeros": bytes(129 * 2**20)}),
            "nested.zip": nested,
            "torn.zip": zipped({"hanoi.py": CORRECT})[:50],
        }
    )
    causes = {
        name: [f["cause"] for f in result["findings"]]
        for name, result in results_in(desk.out).items()
    }
    assert causes == {
        "tarred": [],
        "climbs": ["escapes"],
        "outer": ["escapes"],
        "swells": ["expands"],
        "nested": ["expands"],
        "torn": ["archive"],
    }


def test_names_that_only_look_like_canvas_stay_separate_students(desk):
    desk.grade({f"lab_3_202100{n}_sample{n}.py": CORRECT for n in range(4)})
    assert len(desk.scores()) == 4


def test_the_moodle_feedback_zip_reuses_the_downloads_names(desk):
    desk.grade(downloads.MOODLE)
    with zipfile.ZipFile(desk.out / "feedback.zip") as archive:
        assert sorted(archive.namelist()) == [
            f"{name}_assignsubmission_file/feedback.html"
            for name in ("Sample One_731", "Sample Two_732", "示例三_733")
        ]
        assert archive.read(
            "Sample Two_732_assignsubmission_file/feedback.html"
        ).decode() == desk.page("Sample Two_732")


def workbook(rows):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Algorithms, spring"])
    for row in rows:
        book.active.append([int(cell) if cell.isdigit() else cell for cell in row])
    for cell in book.active["A"]:
        cell.number_format = "000"
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize(
    "saved",
    [
        downloads.OWN_LIST.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        ("成绩表,,,\n\n" + downloads.OWN_LIST + ",,,\n").encode("gbk"),
        ("sep=;\n" + downloads.OWN_LIST.replace(",", "; ")).encode("utf-16-be"),
        workbook(table(downloads.OWN_LIST)),
    ],
    ids=["semicolons", "gbk-with-title", "utf-16", "xlsx"],
)
def test_a_roster_reads_the_same_however_it_was_saved(desk, saved):
    desk.grade(downloads.PLAIN, "--column", "HANOI", roster=saved)
    assert [(row[0], row[1], row[3]) for row in desk.table("gradebook.csv")[1:]] == [
        ("001", "示例一", "100"),
        ("002", "示例二", "80"),
        ("003", "示例三", "40"),
        ("004", "示例四", "6.00"),
    ]


def test_ids_match_without_their_zeros_and_a_doubt_is_never_a_guess(desk):
    roster = "ID,Name\n1001,Sample Twin\n1002,Sample Twin\n1003,Sample Three\n1004,Sample Four\n1005,Sample Five\n1006,Sample Six\n"
    files = {
        "Sample Twin.py": CORRECT,
        "1003_Sample Four.py": CORRECT,
        "0001005.py": WORDY,
        "1006_a.py": CORRECT,
        "1006_b.py": SWAPPED,
    }
    said = desk.grade(files, "--column", "Hanoi", roster=roster)
    assert [row[2] for row in desk.table("gradebook.csv")] == ["Hanoi", "", "", "", "", "80", ""]
    assert "Not sure whose it is (2)" in said
    assert "Several submissions match one student (1)" in said
    desk.grade(
        files,
        "--column",
        "Hanoi",
        roster=roster,
        policy="matches: {Sample Twin: 1002, 1006_b: 1006}",
    )
    assert [row[2] for row in desk.table("gradebook.csv")] == [
        "Hanoi",
        "",
        "100",
        "",
        "",
        "80",
        "40",
    ]


def test_a_german_worksheet_gets_decimal_commas(desk):
    roster = 'ID,"Vollständiger Name",Status,Bewertung,Bestwertung,"Zuletzt geändert (Bewertung)"\nTeilnehmer/in732,"Sample Two",Abgegeben,,"7,50",-\nTeilnehmer/in733,示例三,Abgegeben,,"7,50",-\n'
    desk.grade(downloads.MOODLE, "--out-of", 7, roster=roster)
    assert [row[3] for row in desk.table("gradebook.csv")] == ["Bewertung", "5,6", "2,8"]


def test_an_error_gets_no_grade_and_is_tried_again(desk, monkeypatch):
    monkeypatch.setenv("PATH", str(desk.folder))
    files = {"002_b.js": "function hanoi() {}", "001_a.py": CORRECT}
    for _ in range(2):
        said = desk.grade(files, "--column", "Hanoi", roster=downloads.OWN_LIST, status=3)
    assert [row[3] for row in desk.table("gradebook.csv")] == ["Hanoi", "100", "3", "", "6.00"]
    assert "1 graded now, 1 unchanged" in said


def test_lateness(desk):
    # New York's clocks go forward on 8 March 2026.
    times = {
        "a": "2026-03-07 23:59:59",
        "b": "2026-03-08T05:00Z",
        "c": "2026-03-09 00:00",
        "d": "2026-04-01 10:00",
        "e": "9 March 2026, 11:00 PM",
        "f": "",
    }
    desk.save(
        "times.csv",
        "Student;Submitted\n" + "".join(f"{key};{time}\n" for key, time in times.items()),
    )
    policy = "due: 2026-03-07\ntimezone: America/New_York\nlate: {percent_per_day: 12.5, max_percent: 50}\nextensions: {E: 2026-03-09}\ntimes: times.csv\n"
    said = desk.grade({f"{key}.py": CORRECT for key in times}, policy=policy)
    assert desk.scores() == {"a": 100, "b": 87.5, "c": 75, "d": 50, "e": 100, "f": 100}
    assert "Time of submission unknown (1):\n  f" in said
    assert "Automatic score: 100 / 100" in desk.page("b")


def test_overrides_survive_and_notice_a_changed_submission(desk):
    files = {"001_a.py": SWAPPED, "002_b.py": SWAPPED, "003_c.py": WORDY}
    overrides = "- {diagnosis: swapped-arguments, score: 55, comment: See <b>week 3</b>}\n- {student: 001, score: 70.5}\n- {student: 示例四, score: 20}\n"
    desk.grade(files, "--column", "Hanoi", roster=downloads.OWN_LIST, overrides=overrides)
    assert [row[3] for row in desk.table("gradebook.csv")[1:]] == ["70.5", "55", "80", "20"]
    assert all(
        text in desk.page("001_a")
        for text in ("Automatic score: 40 / 100", "set the score to 70.5", "See &lt;b&gt;week 3")
    )
    for more in ([], ["--fresh"]):
        said = desk.grade(files | {"001_a.py": CORRECT}, *more, roster=downloads.OWN_LIST)
        assert "Changed since your override (1):\n  001_a" in said
        assert desk.scores() == {"001_a": 70.5, "002_b": 55, "003_c": 80}
    desk.save("marks.csv", "Student;Score;Comment\r\n001;99,5;好\r\n".encode("utf-16"))
    said = desk.grade(files | {"001_a.py": CORRECT}, "--overrides", desk.folder / "marks.csv")
    assert "Changed since" not in said
    assert "001_a: 70.5 -> 99.5\n  002_b: 55 -> 40" in said


def test_an_override_for_a_diagnosis_that_nobody_has(desk):
    said = desk.grade({"a.py": CORRECT}, overrides="- {diagnosis: base-case, score: 1}", status=2)
    assert "nobody has the diagnosis 'base-case'" in said


@pytest.mark.parametrize(
    ("more", "files", "message"),
    [
        (
            [],
            {"overrides": "- {student: onesampel_412, score: 1}"},
            "matches nobody.\n  Did you mean 'onesample_412'?",
        ),
        ([], {"overrides": "- {student: 412, score: 101}"}, "not between 0 and 100"),
        ([], {"overrides": "- {student: 412, scor: 1}"}, "Did you mean 'score'?"),
        ([], {"overrides": "- {diagnosis: swapped, score: 1}"}, "there is no diagnosis 'swapped'"),
        (
            [],
            {"policy": "due: 2026-03-01 23:59"},
            "policy.yaml:1: due: the due date has no time zone",
        ),
        ([], {"policy": "due: 01/02/2026\ntimezone: UTC"}, "either way round"),
        ([], {"policy": "due: 2026-03-01 23:59 EST"}, "may mean several time zones"),
        ([], {"policy": POLICY.replace("New_York", "NewYork")}, "Did you mean 'America/New_York'?"),
        ([], {"policy": POLICY + "extensions: {nobody: 2026-03-04}"}, "'nobody' matches nobody"),
        ([], {"policy": POLICY + "extensions: {412: 2025-03-04}"}, "before the due date"),
        ([], {"policy": POLICY + "extensions: {412: [1]}"}, "extensions"),
        (
            ["--column", "Hanoy"],
            {"roster": downloads.CANVAS_EXPORT},
            "Choose from: Section, Quiz (87), Hanoi (88)",
        ),
        (
            ["--column", "Current Score"],
            {"roster": downloads.CANVAS_EXPORT},
            "worked out by the LMS",
        ),
        (["--column", "ID"], {"roster": downloads.CANVAS_EXPORT}, "says who each student is"),
        (["--column", "Hanoi"], {}, "needs both --roster and --column"),
        ([], {"roster": "a,b\n1,2\n"}, "no row has a title that the grader knows"),
        (
            [],
            {"roster": "ID,Name\n2.02101E+11,Sample\n"},
            "roster.csv:2: the id 2.02101E+11 has been rounded",
        ),
        ([], {"roster": b"\xd0\xcf\x11\xe0 old"}, "neither CSV nor xlsx"),
    ],
)
def test_bad_input_is_named_before_anything_is_graded(desk, more, files, message):
    assert message in desk.refusal(downloads.CANVAS, *more, **files)


def test_a_damaged_download(desk):
    assert "the zip file is damaged" in desk.refusal(zipped(downloads.CANVAS)[:200])


@pytest.mark.parametrize(
    ("files", "cells"),
    [
        (["1002_Sample One_hanoi.py"], ["", "", ""]),
        (["1001示例二作业.py"], ["", "", ""]),
        (["1001_1002.py"], ["", "", ""]),
        (
            ["one_1001_20260301_hanoi.py", "hw1_示例二.py", "83_Sample Three.py"],
            ["100", "100", "100"],
        ),
        (["1001_a.py", "1001_a.pdf"], ["100", "", ""]),
    ],
)
def test_every_id_and_name_in_a_files_name_must_agree(desk, files, cells):
    roster = "ID,Name\n1001,Sample One\n1002,示例二\n83,Sample Three\n"
    desk.grade(dict.fromkeys(files, CORRECT), "--column", "H", roster=roster)
    assert [row[2] for row in desk.table("gradebook.csv")[1:]] == cells


def test_an_override_for_one_member_leaves_the_group_alone(desk):
    people = "  - :name: Sample One\n    :sid: '001'\n  - :name: Sample Two\n    :sid: '002'\n"
    files = {
        "submission_1/hanoi.py": CORRECT,
        "submission_metadata.yml": f"submission_1:\n  :submitters:\n{people}",
    }
    desk.grade(
        files,
        "--column",
        "Hanoi",
        roster=downloads.OWN_LIST,
        overrides="- {student: 002, score: 0}",
    )
    assert [row[3] for row in desk.table("gradebook.csv")[1:3]] == ["100", "0"]


def test_canvas_doubts_are_listed_and_the_policy_is_remembered(desk):
    files = {
        "onesample_412_1_part-1.py": CORRECT,
        "onesample_412_2_part-2.py": WORDY,
        "team_413_414_3_hanoi.py": CORRECT,
        "threesample_LATE_414_4_a.py": CORRECT,
    }
    said = desk.grade(
        {"submissions.zip": zipped(files)}, roster=downloads.CANVAS_EXPORT, policy=POLICY
    )
    assert "could each be the solver (1):\n  onesample_412" in said
    assert "Not sure whose it is (1):\n  team_413" in said
    desk.grade(files)
    assert desk.scores()["threesample_414"] == 75
