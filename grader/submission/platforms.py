"""How each LMS names what it gives for download."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import pairwise, takewhile
from typing import NamedTuple

from grader import text, times
from grader.submission import gradescope
from grader.submission.entry import Entry, Unreadable, folder_of
from grader.submission.hand_in import Download, HandIn, Person
from grader.submission.model import SetAside

_CANVAS = re.compile(
    r"(?:(?P<early>LATE_)?anon_(?P<code>[A-Za-z0-9]+)"
    r"|(?P<name>[^\WA-Z]*?)_(?P<late>LATE_)?(?P<user>\d+))"
    r"_(?:(?P<attachment>\d+)_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
)
_REUSED = re.compile(r"-(?:[1-7]|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(\.\w+)+$)")
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_(?P<kind>[a-z]+)(?P<rest>_.*)?")
_BLACKBOARD = re.compile(r"(?P<head>.+)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- "
    r"(?P<time>[^-]*\d{4}(?:-\d\d-\d\d)?[^-]*?)(?: - (?P<file>.+))?"
)
_MAX_RECEIPT_BYTES = 2**20


class _Part(NamedTuple):
    """One file or folder of the download, once it is known whose it is."""

    entry: Entry
    student: str = ""  # none, for the LMS's own record
    person: Person = Person()
    file: str = ""  # what the student called it
    attempt: str = ""
    time: datetime | None = None
    order: int = 0  # among files of one name
    is_late: bool = False
    reply_to: str = ""


def recognise(entries: list[Entry]) -> tuple[Download | None, list[Entry]]:
    """The download, if it is an LMS's, and the entries that are no part of it."""
    if found := gradescope.recognise(entries):
        return found
    for name, reader in _READERS.items():
        parts = reader(entries)
        known = {part.entry.name for part in parts}
        if len(parts) * 2 > sum(each.name != "index.html" for each in entries):
            parts += [_Part(each) for each in entries if each.name == "index.html"]
            known.add("index.html")
            return _gathered(name, parts), [each for each in entries if each.name not in known]
    return None, entries


def shared_start(names: Sequence[str], separator: str) -> str:
    """The words that all the names begin with, leaving each at least one."""
    columns = zip(*(name.split(separator)[:-1] for name in names), strict=False)
    return "".join(words[0] + separator for words in takewhile(lambda w: len(set(w)) == 1, columns))


def _canvas(entries: Sequence[Entry]) -> list[_Part]:
    parts = []
    for entry in entries:
        if not entry.children and (found := _CANVAS.fullmatch(entry.name)):
            name, user = found["name"] or "anon", found["user"] or found["code"]
            part = _Part(
                entry,
                f"{name}_{user}",
                Person(found["name"] or "", (user,)),
                found["file"] or found["entry"],
                order=int(found["attachment"] or 0),
                is_late=bool(found["late"] or found["early"]),
            )
            parts.append(part)
    # Canvas numbers a name that is used again. But part-1.py and part-2.py may be just that.
    own = {(part.student, part.file) for part in parts}
    uses = Counter((part.student, _REUSED.sub("", part.file)) for part in parts)
    for index, part in enumerate(parts):
        key = part.student, _REUSED.sub("", part.file)
        parts[index] = part._replace(file=key[1]) if key in own or uses[key] == 1 else part
    # Names such as lab_3_2021001_ann.py fit too, and would make one student of a whole class.
    attachments = [part.order for part in parts if part.order]
    is_one = len({part.student for part in parts}) == 1 and len({part.file for part in parts}) > 3
    return [] if is_one or len(set(attachments)) * 2 <= len(attachments) > 0 else parts


def _moodle(entries: Sequence[Entry]) -> list[_Part]:
    parts = []
    for entry in entries:
        if found := _MOODLE.fullmatch(entry.name):
            student, rest = f"{found['name']}_{found['id']}", found["rest"] or ""
            ending = f"{rest[:1]}/" if entry.children else "_"
            reply_to = f"{student}_assignsubmission_file{ending}"
            person = Person(found["name"], (found["id"],))
            parts.append(_Part(entry, student, person, rest[1:], reply_to=reply_to))
    return parts


def _blackboard(entries: Sequence[Entry]) -> list[_Part]:
    fitting = [(e, found) for e in entries if (found := _BLACKBOARD.fullmatch(e.name))]
    heads = sorted({found["head"] for _, found in fitting})
    # Both the title and a username may hold an underscore.
    title = shared_start(heads, "_")
    by_name = {entry.name: entry for entry in entries}
    parts: dict[str, _Part] = {}
    attempts: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for entry, found in sorted(fitting, key=lambda pair: not pair[1]["file"]):
        user = found["head"].removeprefix(title) if title else found["head"].rpartition("_")[2]
        # With one student, nothing shows where the title ends.
        longer = [
            "_".join(found["head"].split("_")[i:]) for i in range(1, found["head"].count("_"))
        ]
        person, originals = Person("", (user, *longer * (len(heads) == 1))), dict[str, str]()
        if not found["file"]:
            person, originals = _receipt(entry, found["head"], person, by_name)
        moment = None
        with suppress(ValueError):
            moment = datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
        part = _Part(entry, person.ids[0], person, found["file"] or "", found["time"], moment)
        parts[entry.name] = part
        if not found["file"]:
            for name, file in (attempts[found["head"], found["time"]] | originals).items():
                parts[name] = part._replace(entry=by_name[name], file=file)
        else:
            attempts[found["head"], found["time"]][entry.name] = found["file"]
    return list(parts.values())


def _receipt(
    entry: Entry, head: str, person: Person, files: dict[str, Entry]
) -> tuple[Person, dict[str, str]]:
    """Its words vary with the language, so only its layout is relied on."""
    lines = []
    with suppress(Unreadable):
        lines = (
            (text.decode(entry.read()) or "").split("\n") if entry.size < _MAX_RECEIPT_BYTES else []
        )
    values = [re.split("[:：]", line, maxsplit=1)[-1].strip() for line in lines]
    found = re.fullmatch(r"(.+?) ?[(（](\S+)[)）]", values[0][:300]) if values else None
    if found and head.endswith("_" + found[2]):
        person = Person(found[1], (found[2],))
    # A student's own comments are in it too, so it may claim no file that is plainly another's.
    originals = {
        name: re.split(r"[/\\]", original)[-1].lstrip(".")[-200:]
        for original, name in pairwise(values)
        if name in files and name != entry.name and name.startswith(head + "_") and original
    }
    return person, originals


def _brightspace(entries: Sequence[Entry]) -> list[_Part]:
    parts = []
    for entry in entries:
        if found := _BRIGHTSPACE.fullmatch(entry.name):
            moment = None
            with suppress(ValueError):
                moment = times.parse(
                    re.sub(r" (\d{1,2})_?(\d\d)( ?[AaPp][Mm])?$", r" \1:\2\3", found["time"])
                )
            # Its numbers are Brightspace's own, and appear in no export.
            student, person = f"{found['name']}_{found['id']}", Person(found["name"])
            parts.append(_Part(entry, student, person, found["file"] or "", found["time"], moment))
    return parts


_READERS = {
    "Moodle": _moodle,
    "Blackboard": _blackboard,
    "Brightspace": _brightspace,
    "Canvas": _canvas,
}


def _gathered(platform: str, parts: Iterable[_Part]) -> Download:
    by_student: dict[str, list[_Part]] = defaultdict(list)
    for part in parts:
        by_student[part.student].append(part)
    set_aside = [SetAside(part.entry.name, "record") for part in by_student.pop("", [])]
    hand_ins = []
    for student, own in by_student.items():
        own.sort(key=lambda part: (part.time or datetime.min, part.attempt, part.order))
        latest = own[-1]
        files: dict[str, Entry] = {}
        for part in reversed(own):
            inside = part.entry.children() if part.entry.children and not part.file else []
            inside = inside or [part.entry._replace(name=part.file)] * bool(part.file)
            if not part.file and not part.entry.children:
                set_aside.append(SetAside(part.entry.name, "record", student))
            elif part.attempt != latest.attempt or any(each.name in files for each in inside):
                set_aside.append(SetAside(part.entry.name, "earlier", student))
            else:
                files |= {each.name: each for each in inside}
        entries = sorted(files.values(), key=lambda each: each.name)
        hand_ins.append(
            HandIn(
                student,
                entries[0] if len(entries) == 1 else folder_of(student, entries),
                (max((part.person for part in own), key=lambda person: len(person.name)),),
                latest.time,
                any(part.is_late for part in own),
                latest.reply_to,
                len({p.attempt for p in own}) > 1 and not all(p.time for p in own),
            )
        )
    return Download(platform, hand_ins, set_aside)
