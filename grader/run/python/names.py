"""Names from another language, in a Python sketch of it."""

import keyword

MARK = "\u02cd"  # a letter that nobody types


def as_python(name: str) -> str:
    """`from` is a fine name for a peg, anywhere but in Python."""
    return name + MARK if keyword.iskeyword(name) else name


def as_written(text: str) -> str:
    return text.replace(MARK, "")
