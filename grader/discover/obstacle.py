"""What may stand between us and a solver: files that cannot be read, and files that are missing."""

import re
import sys
from collections.abc import Sequence

from grader import languages
from grader.result import Finding
from grader.run.python.parse import BadSyntax, Parsed
from grader.submission.model import Submission


def unreadable(parsed: Parsed, submission: Submission, admitted: Sequence[str]) -> list[Finding]:
    def values(cause: str, limit: int) -> dict[str, str | int]:
        if cause == "language":
            return {"languages": languages.titles(admitted)}
        return {"limit": limit} if limit else {}

    refused = [
        Finding("bad-file", cause=cause, file=file, values=values(cause, limit))
        for cause, file, limit in submission.refusals
    ]
    return [*map(_finding, parsed.errors), *refused]


def blamed(parsed: Parsed, findings: Sequence[Finding]) -> list[Finding]:
    """The syntax errors, in other files or cells, that may be why the solver crashed."""
    errors = "\n".join(str(f.values.get("error")) for f in findings if f.code == "crashed")
    missed = set(re.findall(r"'([\w.]+)'", errors))
    broke_import = re.search(r"^(Syntax|Indentation|Tab)Error", errors, re.MULTILINE)
    return [
        _finding(e)
        for e in parsed.errors
        if broke_import or missed & set(re.findall(r"\w+", e.lost))
    ]


def missing_module(submission: Submission) -> Finding | None:
    """For a lone file with no solver of its own, which may import one from a neighbour."""
    text = "\n".join(source.text for source in submission.sources)
    imported = re.findall(r"^(?:from|import) +(\w+)", text, re.MULTILINE)
    missing = [name for name in imported if name not in sys.stdlib_module_names]
    if (
        submission.is_folder
        or submission.language.toolchain
        or not missing
        or re.search(r"^ *def \w+\([^)]*,", text, re.MULTILINE)
    ):
        return None
    return Finding("no-solver", cause="missing-module", values={"name": missing[0]})


def _finding(error: BadSyntax) -> Finding:
    cause, file, line = error.cause, error.file, error.line
    values = {"language": languages.PYTHON.title, **error.values}
    return Finding("syntax-error", cause=cause, file=file, line=line, values=values)
