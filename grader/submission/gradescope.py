"""Gradescope's export: a folder for each submission, and one file that says whose each is.

That file is read line by line. It holds whatever each autograder printed, which can break a YAML
parser, and only its outer two levels are needed.
"""

import re
from contextlib import suppress
from datetime import datetime

import yaml

from grader import text, times
from grader.submission.entry import Entry
from grader.submission.hand_in import Download, HandIn, Person
from grader.submission.model import SetAside

_METADATA = "submission_metadata.yml"
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(\.\d+)? ?(Z|[-+]\d\d:?\d\d)?")


def recognise(entries: list[Entry]) -> tuple[Download, list[Entry]] | None:
    record = next((each for each in entries if each.name == _METADATA), None)
    if record is None:
        return None
    pieces = re.split(r"(?m)^(submission_\d+)\S*:$", text.decode(record.read()) or "")
    about = dict(zip(pieces[1::2], pieces[2::2], strict=True))
    by_people: dict[object, list[HandIn]] = {}
    for entry in [each for each in entries if each.stem in about]:
        people = _people(_section(about[entry.stem], "submitters"))
        student = " + ".join("_".join(filter(None, [p.name, *p.ids[:1]])) for p in people)
        moment = None
        if found := _MOMENT.search(_section(about[entry.stem], "created_at")):
            with suppress(ValueError):
                moment = times.parse(found[0])
        hand_in = HandIn(student or entry.stem, entry, people or (Person(),), moment)
        by_people.setdefault(hand_in.student, []).append(hand_in)
    set_aside = [SetAside(_METADATA, "record")]
    for own in by_people.values():
        own.sort(key=lambda each: (each.submitted or datetime.fromtimestamp(1e6)).timestamp())
        set_aside += [SetAside(each.entry.name, "earlier", each.student) for each in own[:-1]]
    strays = [each for each in entries if each.stem not in about and each is not record]
    return Download("Gradescope", [own[-1] for own in by_people.values()], set_aside), strays


def _section(block: str, key: str) -> str:
    found = re.search(rf"(?ms)^  :{key}:(.*?)(?=^  :\w+:|\Z)", block)
    return found[1] if found else ""


def _people(section: str) -> tuple[Person, ...]:
    people = []
    for lines in re.split(r"(?m)^ +- ", section)[1:]:
        found = re.findall(r"(?m)^ *:(name|sid|email): +(.+(?:\n {6}.*)*)", lines)
        facts = {key: _scalar(value) for key, value in found}
        ids = tuple(filter(None, [facts.get("sid"), facts.get("email")]))
        people.append(Person(facts.get("name", ""), ids))
    return tuple(people)


def _scalar(written: str) -> str:
    try:
        return str(yaml.load(written[:500], yaml.BaseLoader) or "")
    except (yaml.YAMLError, RecursionError):
        return written.strip("'\" ")
