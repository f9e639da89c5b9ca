"""What a compiler says, as an error at the student's own line."""

import os
import re
from collections.abc import Mapping, Sequence

from grader.errors import HostError
from grader.languages.model import Language, Plan
from grader.run.built.reading import File
from grader.run.python.parse import BadSyntax, odd_character
from grader.submission.model import Source

_QUOTED = re.compile(r"""/\*.*?\*/|//.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""")


def explained(
    said: str, plan: Plan, files: Sequence[File], sources: Sequence[Source], language: Language
) -> BadSyntax:
    assert language.toolchain
    said = "\n".join(line[:1000] for line in said.split("\n")[:2000])
    texts = {source.name: source.text for source in sources}
    for found in re.finditer(language.toolchain.error, said, re.MULTILINE):
        facts = found.groupdict()
        if facts.get("linking"):
            return _unlinked(language, facts["linking"], facts["name"], texts)
        path = "/" + os.path.normpath(facts["file"]).replace("\\", "/")
        staged = [name for name in plan.names if path.endswith("/" + name)]
        if not staged:
            continue
        name = plan.names[max(staged, key=len)]
        message = ": ".join(filter(None, [facts["message"], facts.get("detail")]))
        is_sound = all(each.is_sound for each in files)
        if is_sound and re.search(language.toolchain.too_new, message):
            advice = f"this machine's compiler is too old for line {facts['line']} of {name}"
            newer = language.toolchain.packages[0]
            raise HostError(f"{advice} ({message}). Install a newer one, such as {newer}.")
        lines = texts[name].rstrip("\n").split("\n")
        line = max(1, min(int(facts["line"]), len(lines)))
        error = bad_syntax(language, "compiler", name, line, message, texts[name])
        code = _QUOTED.sub("", lines[line - 1])
        if odd := re.search(r"[^\w\0-\x7f]", code):
            cause, values = odd_character(odd[0])
            return BadSyntax(cause, name, line, error.values | values, texts[name])
        return error
    # It ran out of time or memory, or found the fault inside a library that the code misuses.
    first = re.search(r"error:? +(.*)", said)
    return bad_syntax(
        language,
        "unplaced" if first else "too-complex",
        sources[0].name,
        None,
        first[1] if first else "",
    )


def _unlinked(language: Language, message: str, name: str, texts: Mapping[str, str]) -> BadSyntax:
    for file, text in texts.items():
        if used := re.search(rf"\b{name}\b", text):
            line = text.count("\n", 0, used.start()) + 1
            return bad_syntax(language, "linker", file, line, message, text)
    return bad_syntax(language, "unplaced", next(iter(texts)), None, message)


def bad_syntax(
    language: Language,
    cause: str,
    file: str,
    line: int | None = None,
    message: str = "",
    lost: str = "",
) -> BadSyntax:
    message = " ".join(message.replace("hg_students_main", "main").split())[:200].rstrip(".")
    return BadSyntax(cause, file, line, {"language": language.title, "error": message}, lost)
