import json
import zipfile

import pytest
import yaml

import grader
from grader.authoring.gaps import gaps
from grader.authoring.schema import schema
from grader.exercise.load import bundled
from grader.languages import BY_NAME
from grader.package import wheel
from grader.package.handout import handout, without_hidden
from grader.words.catalogue import words_in
from tests.conftest import CORRECT, ROOT, cli, codes, exercise_from, require


def test_a_new_exercise_is_valid_and_checks_a_solution(tmp_path):
    assert cli("new", cwd=tmp_path).returncode == 0
    assert "already exists" in cli("new", cwd=tmp_path).stderr
    (tmp_path / "mine.py").write_text(CORRECT)
    run = cli("validate", "exercise.yaml", "mine.py", cwd=tmp_path)
    assert (run.returncode, run.stdout.count("✓")) == (0, 3)
    run = cli(
        "validate", "exercise.yaml", ROOT / "submissions/classic/hard_coded_pegs.py", cwd=tmp_path
    )
    assert (run.returncode, "In a hidden case: With 7 disks" in run.stdout) == (1, True)


@pytest.mark.parametrize(
    ("text", "missed"),
    [
        ("cases: [{disks: [1, 3, 7]}]", ["only for odd sizes"]),
        ("cases: [{disks: [4, 6]}]", ["only for even sizes"]),
        ("cases: [{disks: 1..6}]", []),
        ("puzzle: {pegs: [A, B, C, D]}\ncases: [{disks: 1..5}]", ["all but two disks"]),
        ("puzzle: {pegs: [A, B, C, D]}\ncases: [{disks: 1..6}]", []),
        ("solver: {arguments: [disks, source, target]}\ncases: [{disks: 1..6}]", ["Fixed labels"]),
        ("task: count\ncases: [{disks: 53}]", ["a float", "signed 64-bit"]),
        ("task: count\ncases: [{disks: 54}]", ["signed 64-bit"]),
        (
            "cases: [{disks: 2}, {disks: 3, puzzle: {start: [A, A, A], goal: [B, B, C]}}]",
            ["largest disk twice"],
        ),
        ("cases: [{disks: 2}, {disks: 3, puzzle: {start: [A, A, B], goal: [B, B, A]}}]", []),
    ],
)
def test_which_mistakes_would_pass(text, missed):
    found = [mistake for mistake, _ in gaps(exercise_from(f"title: T\n{text}\n"))]
    assert len(found) == len(missed)
    assert all(words in mistake for words, mistake in zip(missed, found, strict=True))


def test_the_published_schema_is_current_and_tells_good_from_bad():
    import jsonschema  # whose compiled part does not load under Wine

    published = (ROOT / "docs/exercise.schema.json").read_bytes()
    assert json.loads(published) == json.loads(schema()), (
        "run: grader schema > docs/exercise.schema.json"
    )
    validator = jsonschema.Draft202012Validator(json.loads(published))
    for path in bundled().values():
        validator.validate(yaml.safe_load(path.read_bytes()))
    assert not validator.is_valid({"title": "T", "cases": [{"disk": 3}]})


@pytest.mark.parametrize("name", bundled())
def test_the_handout_keeps_exactly_the_visible_cases(name):
    whole = grader.load_exercise(name)
    public = exercise_from(without_hidden(whole, bundled()[name]))
    assert [(c.puzzle, c.k, c.labels, c.hidden) for c in public.cases] == [
        (c.puzzle, c.k, c.labels, False) for c in whole.cases if not c.hidden
    ]
    assert (public.solver, public.output, public.is_open) == (
        whole.solver,
        whole.output,
        whole.is_open,
    )


def test_the_handout_holds_nothing_of_hidden_cases(tmp_path):
    (tmp_path / "exam.yaml").write_text(
        "title: T\nlanguages: [python]\npuzzle: {start: random, seed: 987654}\nsolver: {function: f, arguments: [start, target]}\n"
        "cases:\n- {disks: 5, hidden: true, puzzle: {pegs: [Quince, Y, Z]}}  # Quince is secret\n- disks: 2..3\n"
    )
    assert (
        cli(
            "package", "student", "-e", "exam.yaml", "--out", "handout.zip", cwd=tmp_path
        ).returncode
        == 0
    )
    with zipfile.ZipFile(tmp_path / "handout.zip") as archive:
        assert archive.namelist() == ["README.txt", "exam.yaml", "hanoi.py", wheel.NAME]
        text = b"".join(map(archive.read, archive.namelist()[:3]))
    assert (b"Quince" in text, b"987654" in text, b"def f(start, target):" in text) == (
        False,
        False,
        True,
    )
    run = cli("package", "student", "-e", "exam.yaml", "--out", ".", "--force", cwd=tmp_path)
    assert "would replace the exercise" in run.stderr


@pytest.mark.parametrize(
    "name",
    [
        "nth-move",
        *(pytest.param(n, marks=pytest.mark.slow) for n in ("classic", "count-then-moves")),
    ],
)
@pytest.mark.parametrize("language", BY_NAME.values(), ids=BY_NAME)
def test_starter_code_compiles_and_is_called_as_asked(grade, name, language):
    require(
        not language.toolchain or language.toolchain.find(), f"{language.title} is not installed"
    )
    files = handout(grader.load_exercise(name), bundled()[name], words_in("en"))
    (file,) = [each for each in files if each.endswith(language.extensions)]
    exercise = (
        bundled()[name].read_text(encoding="utf-8").partition("cases:")[0] + "cases: [{disks: 2}]\n"
    )
    result = grade(files[file], exercise, file)
    assert (result.score, codes(result)) == (
        0,
        ["wrong-answer" if name == "nth-move" else "no-moves"],
    )


def test_a_handout_with_one_starter_filled_in_is_graded_by_that_one(grade):
    files = handout(grader.load_exercise("classic"), bundled()["classic"], words_in("en"))
    for name in ("hanoi.py", "my_solver.py"):
        assert grade(files | {name: CORRECT}).score == 100
    program = (ROOT / "submissions/count-then-moves/correct.py").read_text(encoding="utf-8")
    assert (
        grade({"hanoi.py": "# Your code goes here.", "mine.py": program}, "count-then-moves").score
        == 100
    )
