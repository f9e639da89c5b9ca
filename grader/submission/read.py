"""A path on disk becomes a submission, and a class folder becomes paths."""

import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import islice
from pathlib import Path

from grader import languages, text
from grader.errors import PathError
from grader.languages.model import Language
from grader.submission import notebook
from grader.submission.model import Refusal, Source, Submission

MAX_SOURCE_BYTES = 256 * 1024  # all the code of one submission
MAX_LINE_LENGTH = 20_000
MAX_FILE_BYTES = 16 * 2**20  # a notebook is mostly pictures
MAX_FOLDER_BYTES = 32 * 2**20
MAX_FILES = 1000

# What an IDE writes into a project.
_GENERATED = re.compile(
    r"(^|/)(obj|CMakeFiles|cmake-build-\w+)/|(AssemblyInfo\.cs|module-info\.java)$"
)
_DOCUMENTS = (b"%PDF", b"PK\x03\x04", b"{\\rtf")
_LITTER = {"__macosx", "__pycache__", "node_modules", "thumbs.db", "desktop.ini"}


def list_class(folder: Path, is_ours: Callable[[Path], bool]) -> dict[str, Path]:
    """Each student's file or folder, by a name that no other student has."""
    try:
        paths = [folder / entry.name for entry in _entries(folder)]
    except OSError as error:
        raise PathError(f"{folder}: cannot read the class folder: {error.strerror}") from None
    paths = [path for path in paths if not is_ours(path)]
    uses = Counter(map(student_name, paths))
    students: dict[str, Path] = {}
    for path in paths:
        name = student_name(path) if uses[student_name(path)] == 1 else _readable(path.name)
        while name in students:
            name += "+"
        students[name] = path
    return students


def student_name(path: Path) -> str:
    path = Path(os.path.abspath(path))
    return _readable(path.name if os.path.isdir(path) else path.stem)


def read_submission(path: Path, student: str, admitted: Collection[str]) -> Submission:
    """Raises OSError if this machine cannot read it, which is not the student's fault."""
    name = _readable(path.name)
    if path.is_symlink():
        return Submission(student, refusals=(Refusal("link", name),))
    if path.is_dir():
        return _read_folder(path, student, admitted)
    language = languages.of_file(name) or languages.PYTHON
    data = _read(path) if path.is_file() else b"\0\0\1"
    source = _source(name, data)
    if isinstance(source, Refusal):
        return Submission(student, refusals=(source,))
    if language.name not in admitted:
        return Submission(student, refusals=(Refusal("language", name),))
    return Submission(student, (source,), {path.name: data}, language=language)


def files_of(path: Path) -> list[Path]:
    return list(islice(_walk(path), MAX_FILES + 1)) if path.is_dir() else [path]


def _read_folder(root: Path, student: str, admitted: Collection[str]) -> Submission:
    def refuse(cause: str, limit: int = 0) -> Submission:
        return Submission(student, refusals=(Refusal(cause, student, limit),), is_folder=True)

    paths = files_of(root)
    if len(paths) > MAX_FILES:
        return refuse("too-many-files", MAX_FILES)
    language = _language(paths, admitted)
    if language.name not in admitted and any(map(_is_code, paths)):
        return refuse("language")

    def is_source(path: Path) -> bool:
        is_header = path.suffix.lower() in language.headers
        is_generated = language.toolchain and _GENERATED.search(path.relative_to(root).as_posix())
        return (is_header or languages.of_file(path.name) is language) and not is_generated

    files: dict[str, bytes] = {}
    read: list[Source | Refusal] = []
    room = MAX_FOLDER_BYTES
    # Code comes first, so that a large video beside it is what gets left out.
    for path in sorted(paths, key=lambda path: not is_source(path)):
        name = path.relative_to(root).as_posix()
        if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(root.resolve()):
            read.append(Refusal("link", _readable(name)))
        elif not os.path.isfile(path):
            continue
        elif (size := path.stat().st_size) <= min(room, MAX_FILE_BYTES):
            room -= size
            files[name] = _read(path)
            if is_source(path):
                read.append(_source(_readable(name), files[name]))
        elif is_source(path):
            read.append(Refusal("too-large", _readable(name), MAX_FILE_BYTES // 1024))
    sources = tuple(item for item in read if isinstance(item, Source))
    refusals = tuple(item for item in read if isinstance(item, Refusal))
    if sum(len(source.text) for source in sources) > MAX_SOURCE_BYTES:
        return refuse("too-large", MAX_SOURCE_BYTES // 1024)
    if not read:
        return refuse("no-code" if paths else "empty")
    return Submission(student, sources, files, refusals, True, language)


def _language(paths: Sequence[Path], admitted: Collection[str]) -> Language:
    """A folder may also hold a script that tests the solver, or a page that shows it."""

    def merit(path: Path) -> tuple[bool, bool, bool, int]:
        language = languages.of_file(path.name)
        assert language
        is_named = bool(re.search("(?i)han[oi]|tower|main|program|solution", path.name))
        size = path.lstat().st_size
        return language.name in admitted, "test" not in path.name.lower(), is_named, size

    best = max(filter(_is_code, paths), key=merit, default=None)
    return (languages.of_file(best.name) if best else None) or languages.PYTHON


def _source(name: str, data: bytes) -> Source | Refusal:
    if len(data) > MAX_FILE_BYTES:
        return Refusal("too-large", name, MAX_FILE_BYTES // 1024)
    code = None if data.startswith(_DOCUMENTS) else text.decode(data)
    if code is None:
        return Refusal("binary", name)
    source = Source(name, code)
    # A notebook is known by its content too: browsers save one as .json, .txt or .py.
    if (code.lstrip().startswith("{") and '"nbformat"' in code) or name.lower().endswith(".ipynb"):
        book = notebook.read(name, code)
        if book is None and code.lstrip().startswith(("{", "<")):
            return Refusal("notebook", name)
        source = book or source
    if not source.text.strip():
        return Refusal("empty", name)
    if len(source.text) > MAX_SOURCE_BYTES:
        return Refusal("too-large", name, MAX_SOURCE_BYTES // 1024)
    if max(map(len, source.text.split("\n"))) > MAX_LINE_LENGTH:
        return Refusal("long-line", name, MAX_LINE_LENGTH)
    return source


def _read(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(min(os.fstat(file.fileno()).st_size, MAX_FILE_BYTES) + 1)


def _walk(root: Path) -> Iterator[Path]:
    folders = [root]
    for folder in folders:
        for entry in _entries(folder):
            yield Path(entry.path)
            if entry.is_dir(follow_symlinks=False):
                folders.append(Path(entry.path))


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        return sorted((e for e in entries if not _is_litter(e)), key=lambda e: e.name)


def _is_litter(entry: os.DirEntry[str]) -> bool:
    if entry.name.startswith((".", "~$")) or entry.name.lower() in _LITTER:
        return True
    # A virtual environment, under any name, but not a student's folder that also holds code.
    is_venv = entry.is_dir(follow_symlinks=False) and os.path.exists(f"{entry.path}/pyvenv.cfg")
    return is_venv and not any(_is_code(path) for path in Path(entry.path).iterdir())


def _is_code(path: Path) -> bool:
    return languages.of_file(path.name) is not None


def _readable(name: str) -> str:
    """A name from an old zip may not be UTF-8."""
    return text.decode_line(os.fsencode(name))
