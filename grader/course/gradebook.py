"""The instructor's export with one column filled in, ready to import."""

import csv
import io
import re
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from grader.course.roster import Roster, is_title
from grader.course.sheet import plain
from grader.errors import PathError
from grader.exercise.fault import suggest

_DECORATION = re.compile(
    r"\s*(\(\d+\)|\[.*\]\s*\|\s*\d+|\|\s*\d+|Points Grade.*|\(Real\))\s*$|^Assignment: ",
    re.IGNORECASE,
)
_MAXIMUM = re.compile(r"(?:\[[^\]]*?:[^\]\d]*|MaxPoints:\s*)(\d[\d.,]*)", re.IGNORECASE)
# An importer looks for these as they are written here.
_SPELLINGS = {
    plain(title): title
    for title in (
        *("Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Identifier", "Grade"),
        *("Last modified (grade)", "Username", "OrgDefinedId", "End-of-Line Indicator"),
    )
}
_MOODLE_GRADE = ("grade", "bewertung", "note", "calificación", "成绩", "成績")


class Column(NamedTuple):
    place: int  # one past the last, for a new column
    title: str
    maximum: Fraction
    has_decimal_comma: bool


def column(
    roster: Roster, title: str | None, out_of: float | None, total: Fraction
) -> Column | None:
    """None if no gradebook is asked for. Moodle's worksheet has only one column to fill."""
    table = roster.sheet
    if title is None and roster.platform != "Moodle":
        return None
    index = _index(roster, title)
    written = _maximum(roster, index) if index < len(table.header) else ""
    found = re.fullmatch(r"(\d+)(?:[.,](\d{1,2}))?", re.sub(r"[.,](?=\d{3})", "", written))
    own = Fraction(f"{found[1]}.{found[2] or 0}") if found else None
    name = table.header[index] if index < len(table.header) else title or ""
    if written.startswith("("):  # Canvas's "(read only)"
        raise PathError(
            f"{table.path}: {name!r} is worked out by the LMS.\n  Choose another --column."
        )
    if not (own or out_of) and roster.platform:
        raise PathError(f"{table.path}: nothing says what {name!r} is out of.\n  Give --out-of.")
    if roster.platform == "Moodle":
        _check_worksheet(roster, own, out_of)
    cells = [written, *(row[index] for row in table.rows if index < len(row))]
    has_comma = any(re.fullmatch(r"\d+,\d\d?", cell.strip()) for cell in cells)
    return Column(index, name, Fraction(str(out_of)) if out_of else own or total, has_comma)


def is_excused(roster: Roster, filled: Column, row: int) -> bool:
    cells = roster.sheet.rows[row][filled.place : filled.place + 1]
    return plain("".join(cells)) in ("ex", "excused", "exempt")


def written(roster: Roster, filled: Column, shares: Mapping[int, Fraction]) -> bytes:
    """`shares` holds, by row, the part of the maximum that was earned."""
    table = roster.sheet
    header = [_SPELLINGS.get(plain(t), t) if roster.platform else t for t in table.header]
    rows = [[*row, ""][: max(len(row), filled.place + 1)] for row in (header, *table.rows)]
    rows[0][filled.place] = rows[0][filled.place] or filled.title
    for row, share in shares.items():
        whole, cents = divmod(int(share * filled.maximum * 100), 100)
        score = f"{whole}.{cents:02}".rstrip("0").rstrip(".")
        rows[row + 1][filled.place] = score.replace(".", "," if filled.has_decimal_comma else ".")
    # Semicolons that came with decimal commas are the LMS's own. Others are a spreadsheet's.
    keeps = (
        table.delimiter == ";" and filled.has_decimal_comma and roster.platform in ("Canvas", "")
    )
    text = io.StringIO()
    quoting = csv.QUOTE_ALL if roster.platform == "Blackboard" else csv.QUOTE_MINIMAL
    csv.writer(text, delimiter=";" if keeps else ",", quoting=quoting).writerows(rows)  # type: ignore[arg-type]
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")


def _index(roster: Roster, title: str | None) -> int:
    table = roster.sheet
    found = table.columns(*_MOODLE_GRADE)[:1] if title is None else []
    for respell in (str, plain, lambda each: plain(_DECORATION.sub("", each))) if title else ():
        found = found or [
            i for i, each in enumerate(table.header) if respell(each) == respell(title or "")
        ]
    if len(found) > 1:
        titles = ", ".join(repr(table.header[index]) for index in found)
        raise PathError(
            f"{table.path}: --column could be any of {titles}.\n  Give the whole title."
        )
    if found and is_title(plain(table.header[found[0]])):
        raise PathError(
            f"{table.path}: {title!r} says who each student is.\n  Choose another --column."
        )
    if not found and roster.platform:
        advice = suggest(
            title or "Grade", [each for each in table.header if not is_title(plain(each))]
        )
        raise PathError(
            f"{table.path}: there is no column {title or 'Grade'!r} for --column.\n  {advice}"
        )
    return found[0] if found else len(table.header)


def _maximum(roster: Roster, index: int) -> str:
    table = roster.sheet
    if roster.platform == "Canvas":  # its rows above the students have no id
        cells = [row[index].strip() for row in table.rows[:3] if not row[1].strip()]
        return next((cell for cell in cells if re.match(r"[\d(]", cell)), "")
    if roster.platform == "Moodle":  # the next column, in any language
        return "".join(table.rows[0][index + 1 : index + 2]).strip()
    found = _MAXIMUM.search(table.header[index])
    return found[1] if found else ""


def _check_worksheet(roster: Roster, own: Fraction | None, out_of: float | None) -> None:
    table = roster.sheet
    if table.columns("identifier") and not table.columns("lastmodifiedgrade"):
        problem = "Moodle will not import a worksheet without its 'Last modified (grade)' column"
        raise PathError(f"{table.path}: {problem}.\n  Download the worksheet again.")
    if own and out_of and out_of > own:
        problem = f"Moodle skips grades above this assignment's maximum of {float(own):g}"
        raise PathError(f"{table.path}: {problem}.\n  Lower --out-of.")
