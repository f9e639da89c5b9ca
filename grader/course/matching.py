"""Tying hand-ins to the roster, and an instructor's word for a student to either. Never a guess."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from grader.course.roster import Roster, Student
from grader.course.sheet import plain
from grader.errors import GraderError
from grader.exercise.fault import suggest
from grader.result import Finding
from grader.submission.hand_in import Download, Person

_DOCUMENT = re.compile(r"(?i)\.(pdf|docx?|pptx?|xlsx?|md|png|jpe?g|gif|mp4)$")

Candidates = tuple[list[object], bool]  # and whether a lone one can be trusted


class Matches(NamedTuple):
    students: dict[str, list[Student]]  # by hand-in
    absent: list[Student]
    notices: list[Finding]


class _Index:
    """Things by their ids and names. Zeros that lead an id count only if they tell two apart."""

    def __init__(self, things: Iterable[tuple[object, Iterable[str], str]]) -> None:
        self._found: dict[tuple[str, str], dict[object, None]] = defaultdict(dict)
        for thing, ids, name in things:
            keys = [(kind, key) for each in ids for kind, key in _id_keys(each)]
            for key in keys + [("name", key) for key in _name_keys(name)]:
                self._found[key][thing] = None

    def by_id(self, ids: Iterable[str]) -> list[object]:
        for kind in ("exact", "loose"):
            keys = [key for each in ids for key in _id_keys(each) if key[0] == kind]
            if found := {thing: None for key in keys for thing in self._found.get(key, ())}:
                return list(found)
        return []

    def by_name(self, name: str) -> list[object]:
        return list(
            {t: None for key in _name_keys(name) for t in self._found.get(("name", key), ())}
        )


def _id_keys(written: str) -> list[tuple[str, str]]:
    exact = unicodedata.normalize("NFKC", written).strip().casefold()
    return [("exact", exact), ("loose", exact.partition("@")[0].lstrip("0") or exact)] * bool(exact)


def _name_keys(name: str) -> set[str]:
    """Run together, from each word on: "Lee, Ann", "Ann Lee" and "leeann" are one name."""
    words = [plain(word) for word in re.split(r"[\s,_]+", name) if plain(word)]
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}


def match(download: Download, roster: Roster | None, given: Mapping[str, str]) -> Matches:
    """`given` holds the instructor's own answers: a student for a hand-in."""
    if roster is None:
        return Matches({}, [], [])
    is_native = download.platform == roster.platform and roster.platform in ("Canvas", "Moodle")
    everyone = _Index((each, each.ids, each.name) for each in roster.students)
    index = (
        _Index((each, [each.own_id], each.name) for each in roster.students)
        if is_native
        else everyone
    )
    # Those two number their students in a way that no other list does.
    people = [person for each in download.hand_ins for person in each.people]
    has_ids = is_native or download.platform not in ("Canvas", "Moodle")
    has_ids = has_ids and any(index.by_id(person.ids) for person in people)
    claims: dict[Student, list[str]] = defaultdict(list)
    doubted: set[object] = set()
    notices = []
    if unknown := sorted(set(given) - {each.student for each in download.hand_ins}):
        advice = _nearest(unknown[0], [each.student for each in download.hand_ins])
        raise GraderError(f"matches: nothing was handed in as {unknown[0]!r}.\n  {advice}")
    for hand_in in download.hand_ins:
        for person in hand_in.people:
            if word := given.get(hand_in.student):
                found, is_sure = everyone.by_id([word]) or everyone.by_name(word), True
                if len(found) != 1:
                    raise GraderError(
                        f"matches: {word!r} names {len(found)} students on the roster."
                    )
            elif download.platform:
                found, is_sure = _named_by_lms(person, index, has_ids, download.platform)
            else:
                found, is_sure = _named_by_student(person, index, has_ids)
            students = [each for each in found if isinstance(each, Student)]
            if is_sure and len(students) == 1:
                claims[students[0]] += [hand_in.student] * (
                    hand_in.student not in claims[students[0]]
                )
                continue
            doubted.update(students)
            values = {
                "student": hand_in.student,
                "others": "; ".join(s.label for s in students[:5]),
            }
            notices.append(Finding("ambiguous" if students else "unmatched", values={**values}))
    # A report may be handed in beside the code, under the same id.
    code = {each.student for each in download.hand_ins if not _DOCUMENT.search(each.entry.name)}
    matched: dict[str, list[Student]] = defaultdict(list)
    for student, own in claims.items():
        own = [each for each in own if each in given] or [e for e in own if e in code] or own
        if len(own) == 1:
            matched[own[0]].append(student)
        if len(own) > 1:
            values = {"student": student.label, "others": "; ".join(own[:5])}
            notices.append(Finding("twice", values={**values}))
        for each in set(claims[student]) - set(own):
            notices.append(Finding("unmatched", values={"student": each}))
    absent = [each for each in roster.students if each not in claims and each not in doubted]
    notices += [Finding("absent", values={"student": each.label}) for each in absent]
    return Matches(dict(matched), absent, notices)


def _named_by_lms(person: Person, index: _Index, has_ids: bool, platform: str) -> Candidates:
    by_id, by_name = index.by_id(person.ids) if has_ids else [], index.by_name(person.name)
    if not by_id:  # an id that is on no row may be a namesake's, from another class
        return by_name, not (has_ids and person.ids)
    if by_name and not set(by_id) & set(by_name):
        return by_id + by_name, False
    # Canvas names a group's file after the group, whose own number can pass for an id.
    words = [plain(word) for each in by_id for word in _words(getattr(each, "name", ""))]
    is_other = (
        platform == "Canvas" and words and not any(w[:3] in plain(person.name) for w in words)
    )
    return [each for each in by_id if each in by_name] or by_id, not (is_other and person.name)


def _named_by_student(person: Person, index: _Index, has_ids: bool) -> Candidates:
    """A file's name may hold anything, so every id and name in it has to agree."""
    words = _words(person.ids[0])
    numbers = [word for word in words if word.isdigit()]
    runs = [words[i:j] for i in range(len(words)) for j in range(i + 1, min(i + 5, len(words)) + 1)]
    by_name = _together(index.by_name(" ".join(run)) for run in [*runs, [person.name]])
    long = [number for number in numbers if len(number) > 2]
    by_id = _together(index.by_id([each]) for each in [*person.ids, *long])
    by_id = by_id or [each for each in index.by_id(numbers) if each in by_name]
    if not by_id:  # an id that is on no row may be mistyped
        return by_name, not (has_ids and long)
    # Chinese has no spaces, so a name may lie inside a longer word. That can only raise a doubt.
    inside = (w[i : i + n] for w in words if not w.isascii() for n in (2, 3) for i in range(len(w)))
    by_name = _together([by_name, *map(index.by_name, inside)])
    if by_name and not set(by_id) & set(by_name):
        return by_id + by_name, False
    return by_id, True


def _words(name: str) -> list[str]:
    return re.findall(r"\d+|[^\W\d_]+", unicodedata.normalize("NFKC", name))[:20]


def _together(groups: Iterable[list[object]]) -> list[object]:
    return list({each: None for group in groups for each in group})


class Directory:
    """Finds who is meant: a hand-in by its name, or a student who has none."""

    def __init__(self, download: Download, matches: Matches) -> None:
        self._names = [each.student for each in download.hand_ins]
        self._exact = set(self._names)
        self._groups = {
            h.student: matches.students.get(h.student, [])
            for h in download.hand_ins
            if h.people[1:]
        }
        self._index = _Index(
            [
                *(
                    (h.student, [h.student, *p.ids], p.name)
                    for h in download.hand_ins
                    for p in h.people
                ),
                *((key, s.ids, s.name) for key, own in matches.students.items() for s in own),
                *((each, each.ids, each.name) for each in matches.absent),
            ]
        )

    def everyone(self, word: str) -> list[str | Student]:
        found = (
            [word]
            if word in self._exact
            else self._index.by_id([word]) or self._index.by_name(word)
        )
        return [each for each in found if isinstance(each, str | Student)]

    def find_alone(self, word: str, where: str) -> str | Student:
        """As `find`, but one member of a group does not stand for the rest."""
        found = self.find(word, where)
        if found == word or found not in self._groups:
            return found
        members = _Index((each, each.ids, each.name) for each in self._groups[str(found)])
        for member in members.by_id([word]) or members.by_name(word):
            assert isinstance(member, Student)
            return member
        raise GraderError(
            f"{where}: {word!r} is in a group.\n  Name it as {found!r}, or give --roster."
        )

    def find(self, word: str, where: str) -> str | Student:
        found = self.everyone(word)
        if not found:
            raise GraderError(f"{where}: {word!r} matches nobody.\n  {_nearest(word, self._names)}")
        if len(found) > 1:
            names = ", ".join(each if isinstance(each, str) else each.label for each in found[:5])
            raise GraderError(f"{where}: {word!r} could be any of: {names}.\n  Use an id.")
        return found[0]


def _nearest(word: str, names: list[str]) -> str:
    guess = suggest(word, names).partition("Choose from")[0]
    return f"{guess}Use a name from the first column of grades.csv, or an id from the roster."
