"""Sources become syntax trees, or a syntax error with its likely cause."""

import ast
import re
import unicodedata
from bisect import bisect_right

from msgspec import Struct, structs

from grader.run.built.model import Built
from grader.run.child.parsing import MAX_DEPTH, examine
from grader.run.job import Limits
from grader.run.python.calls import fields
from grader.run.python.statements import quietly
from grader.run.sandbox import Sandbox
from grader.submission.model import Source

_LIMITS = Limits(seconds=3, memory_mb=256, output_bytes=2**20)
_MAX_BROKEN_CELLS = 20
_PYTHON_2 = re.compile(
    r"""(^|[:;])\s*(print|exec)\s+[^\s(=]|\bprint["']|^\s*except\s+[\w.]+\s*,\s*\w+\s*:"""
    r"""|^\s*raise\s+\w+\s*,|<>|\bur["']|\b\d+L\b|[^`]`\w+`"""
)


class BadSyntax(Struct, frozen=True):
    cause: str
    file: str
    line: int | None = None
    values: dict[str, str | int] = {}
    lost: str = ""  # the text that cannot be used because of it


class Parsed(Struct, frozen=True):
    trees: dict[str, ast.Module]
    errors: tuple[BadSyntax, ...]
    built: Built | None = None  # for another language, of which the trees are sketches


class _Answers(list[tuple[str, list[str]]]):
    def printed(self, data: bytes) -> None:
        pass

    def record(self, kind: str, text: bytes) -> None:
        self.append((kind, fields(text)))


def parse(sandbox: Sandbox, sources: tuple[Source, ...]) -> Parsed:
    """Unless it is tiny, a source is parsed here only once the sandbox has survived it."""
    trees = {}
    errors: list[BadSyntax] = []
    waiting = list(sources)
    while waiting:
        answers = _examined(sandbox, waiting)
        if len(answers) < len(waiting):
            # No use spending another limit on each file that follows.
            return Parsed({}, (BadSyntax("too-complex", waiting[len(answers)].name),))
        tried, waiting = waiting, []
        for source, (kind, details) in zip(tried, answers, strict=True):
            if kind == "syntax":
                error = _explain(source, details[0], details[1], int(details[2]))
                if source.cells and len(errors) < _MAX_BROKEN_CELLS:
                    error, rest = _without_cell(source, error)
                    waiting.append(rest)
                errors.append(error)
            elif kind == "parsed" and (tree := _tree(source)):
                trees[source.name] = tree
            else:
                errors.append(BadSyntax("too-complex", source.name))
    return Parsed(trees, tuple(errors))


def _examined(sandbox: Sandbox, sources: list[Source]) -> list[tuple[str, list[str]]]:
    if all(map(_is_tame, sources)):
        with quietly():
            said = [examine(source.name, source.text) for source in sources]
        return [(kind, details) for kind, *details in said]
    request = {"do": "parse", "sources": [(source.name, source.text) for source in sources]}
    return sandbox.run(request, _LIMITS, _Answers)[0]


def _is_tame(source: Source) -> bool:
    """Too short to make a deep tree, and with too few brackets to make the parser backtrack."""
    return len(source.text) <= MAX_DEPTH and len(re.findall(r"[([{]", source.text)) <= 14


def _tree(source: Source) -> ast.Module | None:
    with quietly():
        try:
            return ast.parse(source.text, source.name)
        except (RecursionError, MemoryError):
            return None


def _without_cell(source: Source, error: BadSyntax) -> tuple[BadSyntax, Source]:
    """In Jupyter, a cell that does not parse leaves the others working."""
    lines = source.text.split("\n")
    index = bisect_right(source.cells, error.line or 1) - 1
    first, end = source.cells[index] - 1, (*source.cells, len(lines) + 1)[index + 1] - 1
    lost = "\n".join(lines[first:end])
    lines[first:end] = [""] * (end - first)
    return structs.replace(error, lost=lost), structs.replace(source, text="\n".join(lines))


def _explain(source: Source, kind: str, message: str, number: int) -> BadSyntax:
    lines = source.text.split("\n")
    number = max(1, min(number, len(lines)))
    line = lines[number - 1]
    values: dict[str, str | int] = {"error": message[:200], "text": line.strip()[:200]}
    indents = "".join(re.findall(r"^([ \t]+)(?=[^\s#])", source.text, re.MULTILINE))
    cause = "other"
    odd = re.search(r"U\+([0-9A-F]{4,6})", message)
    # Python 3.10 takes any such character straight after a digit for part of the number.
    after_digit = "literal" in message and re.search(r"[0-9]([^\w\0-\x7f])", line)
    if character := chr(int(odd[1], 16)) if odd else after_digit[1] if after_digit else "":
        cause, facts = odd_character(character)
        values |= facts
    elif line.startswith("```"):
        cause = "fence"
    elif kind == "TabError" or (kind == "IndentationError" and len(set(indents)) == 2):
        cause = "mixed-indentation"
    elif kind == "IndentationError":
        cause = "indentation"
    elif "Missing parentheses" in message or _PYTHON_2.search(re.sub(r"\s+", " ", line)):
        cause = "python-2"
    return BadSyntax(cause, source.name, number, values, source.text)


def odd_character(character: str) -> tuple[str, dict[str, str | int]]:
    plain = _plain(character)
    cause = "odd-space" if plain == " " else "full-width" if plain else "odd-character"
    return cause, {"character": character, "codepoint": f"U+{ord(character):04X}", "plain": plain}


def _plain(character: str) -> str:
    """The ASCII character that was meant, if there is one."""
    if unicodedata.category(character) in ("Zs", "Cf"):
        return " "
    lookalikes = dict(zip("“”‘’。、【】《》—–−", "\"\"''.,[]<>---", strict=True))
    plain = lookalikes.get(character) or unicodedata.normalize("NFKC", character)
    return plain if plain.isascii() else ""
