"""Things that are slow to make from our own files, kept where Python keeps what it compiles."""

import os
import zlib
from collections.abc import Callable
from contextlib import suppress

_FOLDER = os.path.join(os.path.dirname(__file__), "__pycache__")


def kept(name: str, source: bytes, make: Callable[[], bytes]) -> bytes:
    """`source` is all that it depends on. Nothing of an exercise's or a student's goes here."""
    path = os.path.join(_FOLDER, f"{name}.kept")
    with suppress(OSError), open(path, "rb") as file:
        seal, data = file.read(4), file.read()
        if seal == _seal(source, data):
            return data
    data = make()
    with suppress(OSError):
        with open(draft := f"{path}.{os.getpid()}", "wb") as output:
            output.write(_seal(source, data) + data)
        os.replace(draft, path)
    return data


def _seal(source: bytes, data: bytes) -> bytes:
    return zlib.crc32(data, zlib.crc32(source)).to_bytes(4, "little")
