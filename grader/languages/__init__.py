"""The programming languages. Each is one module with a `Language`, and a driver in `drivers/`.

Nothing here runs code, and nothing elsewhere asks for a language by name.
"""

from collections.abc import Iterable

from grader.languages import c, csharp, java, javascript, python
from grader.languages.model import Language

PYTHON = python.PYTHON
BY_NAME = {
    each.name: each for each in (PYTHON, c.C, c.CPP, java.JAVA, csharp.CSHARP, javascript.JS)
}


def of_file(name: str) -> Language | None:
    """Browsers and mail programs add `.txt`."""
    name = name.lower().removesuffix(".txt")
    return next((each for each in BY_NAME.values() if name.endswith(each.extensions)), None)


def titles(names: Iterable[str]) -> str:
    return ", ".join(BY_NAME[name].title for name in names)
