"""Who handed in what, and when, as far as a download says."""

from datetime import datetime
from typing import NamedTuple

from grader.submission.entry import Entry
from grader.submission.model import SetAside


class Person(NamedTuple):
    name: str = ""
    ids: tuple[str, ...] = ()  # any of which a roster may hold


class HandIn(NamedTuple):
    student: str  # what results and pages are named after
    entry: Entry
    people: tuple[Person, ...]  # several, for a group
    submitted: datetime | None = None  # naive where the LMS names no zone
    is_marked_late: bool = False
    reply_to: str = ""  # what the name of a feedback file must start with
    is_order_unknown: bool = False  # there are several attempts, and their times cannot be read


class Download(NamedTuple):
    platform: str
    hand_ins: list[HandIn]
    set_aside: list[SetAside]
