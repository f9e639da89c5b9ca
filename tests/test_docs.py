import re

import pytest

from tests.conftest import CORRECT, ROOT, exercise_from
from tests.downloads import SWAPPED
from tests.test_course import Desk

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    texts = [page.read_text(encoding="utf-8") for page in PAGES]
    return [
        block for text in texts for block in re.findall(f"```{language}\n(.*?)```", text, re.DOTALL)
    ]


@pytest.mark.parametrize("text", blocks("yaml"), ids=lambda _: "")
def test_each_example_exercise_loads(text):
    assert exercise_from(text).cases


def test_the_python_example_runs(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    (code,) = blocks("python")
    exec(code, {})
    assert capsys.readouterr().out.startswith("26.66 With 2 disks")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(
        r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
    ):
        target = page.parent / file if file else page
        assert target.exists(), file
        headings = (
            re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            if anchor
            else []
        )
        assert not anchor or anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_the_example_policy_and_overrides_apply(tmp_path):
    desk = Desk(tmp_path)
    desk.save("times.csv", "student,submitted\ns_two,2026-03-02 00:30\ns_one,2026-03-04 20:00\n")
    (policy,), (overrides,) = blocks("yaml policy"), blocks("yaml overrides")
    files = {"s_one.py": SWAPPED, "hanoi_final.py": CORRECT}
    desk.grade(files, roster="Username\ns_one\ns_two\n", policy=policy, overrides=overrides)
    assert desk.scores() == {"s_one": 90, "hanoi_final": 90}
