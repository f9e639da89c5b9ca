"""What a grade depends on, besides the exercise and the submission."""

import hashlib
import os
import sys
from functools import cache
from pathlib import Path

from grader._version import __version__
from grader.languages import BY_NAME


@cache
def grader_version() -> str:
    """With a digest of its code, since a checkout changes without a new number."""
    found = hashlib.sha256()
    for folder, inner, names in os.walk(Path(__file__).parents[1]):
        inner[:] = sorted(set(inner) - {"__pycache__", "bundled"})
        for name in sorted(name for name in names if not name.startswith(".")):
            found.update(Path(folder, name).read_bytes().replace(b"\r\n", b"\n"))
    return f"{__version__}+{found.hexdigest()[:12]}"


@cache
def toolchain(language: str) -> str:
    own = BY_NAME[language].toolchain
    if own is None:
        return sys.version
    tool = own.find()
    states = [(path, os.stat(path)) for path in (tool.programs if tool else ())]
    return repr([(path, state.st_size, state.st_mtime_ns) for path, state in states])
