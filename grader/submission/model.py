"""What one student handed in."""

from typing import NamedTuple

from msgspec import Struct

from grader.languages import PYTHON
from grader.languages.model import Language


class Source(Struct, frozen=True):
    name: str  # relative to the submission, with forward slashes
    text: str
    cells: tuple[int, ...] = ()  # for a notebook, the first line of each code cell


class Refusal(NamedTuple):
    """Why a file cannot be graded."""

    cause: str
    file: str
    limit: int = 0


class Submission(Struct, frozen=True):
    student: str
    sources: tuple[Source, ...] = ()
    files: dict[str, bytes] = {}  # what the code finds in its working folder
    refusals: tuple[Refusal, ...] = ()
    is_folder: bool = False
    language: Language = PYTHON
