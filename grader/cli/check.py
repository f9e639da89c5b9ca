"""`grader check`: one submission, as its student sees it."""

import os
import time
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli import doctor, options, outputs
from grader.cli.outputs import Outputs, echo
from grader.errors import GraderError, PathError
from grader.text import inert

if TYPE_CHECKING:
    from grader.result import Result

_EXIT_STATUS = {"passed": 0, "failed": 1, "error": 3}
_POLL_SECONDS = 0.2
_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("path", type=click.Path(readable=False, path_type=Path))
@click.option(
    "-e", "--exercise", default="practice", show_default=True, help="A bundled name or a YAML file."
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option("--html", type=_FILE, help="Write the feedback page here.")
@click.option("--open", "opens", is_flag=True, help="Open the feedback page in a browser.")
@click.option("--watch", is_flag=True, help="Check again on each save, until Ctrl-C.")
@click.option("--junit", type=_FILE, help="Write JUnit XML here.")
@click.option("--gradescope", type=_FILE, help="Write Gradescope's results.json here.")
@click.option("--prairielearn", type=_FILE, help="Write PrairieLearn's results.json here.")
@click.option("--classroom50", type=_FILE, help="Write Classroom 50's result.json here.")
@options.lang
@options.require_sandbox
def check(
    path: Path,
    exercise: str,
    as_json: bool,
    opens: bool,
    watch: bool,
    lang: str | None,
    require_sandbox: bool,
    **files: Path | None,
) -> None:
    """Check one solver: a file, a notebook, a folder or a zip."""
    from grader import api
    from grader.words.catalogue import words_for

    wanted = Outputs(**files)
    for option, file in files.items():
        if (
            file
            and file.exists()
            and any(os.path.exists(p) and file.samefile(p) for p in (path, exercise))
        ):
            raise PathError(
                f"{file}: this would replace an input.\n  Choose another --{option} file."
            )
    if opens and not wanted.html:
        import tempfile

        wanted = wanted._replace(
            html=Path(tempfile.mkdtemp(prefix="hanoi-feedback-"), "feedback.html")
        )

    def once() -> int:
        try:
            if require_sandbox:
                doctor.insist_or_warn(required=True)
            result = api.grade(path, exercise, lang=lang)
        except Exception as error:
            if wanted.has_platform:  # which is owed a result that says what happened
                _show(api.ungraded(path, exercise, lang, error), path, wanted, as_json)
            raise
        _show(result, path, wanted, as_json)
        if watch:
            echo(f"\n{words_for(result.lang)('report.watching')}\n", err=as_json)
        return _EXIT_STATUS[result.status]

    seen = _saves(path, exercise, wanted) if watch else {}
    status = once()
    if opens and wanted.html:
        import webbrowser

        webbrowser.open(wanted.html.resolve().as_uri())
    while watch:
        seen = _next_save(seen, path, exercise, wanted)
        try:
            once()
        except GraderError as error:  # the exercise may be half edited; the next save may mend it
            echo(f"Error: {error}", err=True)
    raise click.exceptions.Exit(status)


def _show(result: "Result", path: Path, wanted: Outputs, as_json: bool) -> None:
    from grader import api
    from grader.report import terminal
    from grader.words.catalogue import words_for

    words = words_for(result.lang)
    if as_json:  # spelt so that GitHub Actions finds no command in it
        click.echo(api.render_report(result, "json").replace("##[", "##\\u005b").encode())
    else:
        click.echo(inert(terminal.render(result, words)))
    outputs.write(result, wanted, words)
    if outputs.is_github():
        outputs.tell_github(result, path, words, err=as_json)
    if wanted.html:
        echo(words("report.page", path=wanted.html), err=as_json)


def _next_save(
    seen: dict[str, object], path: Path, exercise: str, wanted: Outputs
) -> dict[str, object]:
    """Wait for a change, and then for it to settle: an editor may save in several steps."""
    latest = seen
    while True:
        time.sleep(_POLL_SECONDS)
        earlier, latest = latest, _saves(path, exercise, wanted)
        if latest != seen and latest == earlier and path.exists():
            return latest


def _saves(path: Path, exercise: str, wanted: Outputs) -> dict[str, object]:
    from grader.submission.entry import named, walk

    found: dict[str, object] = {}
    try:
        inside = [path / name for name, each in islice(walk(named(path)), 1000) if not each.fault]
        for file in (path, *inside, Path(exercise)):
            if file.is_file():
                state = file.stat()
                found[os.path.realpath(file)] = state.st_mtime_ns, state.st_size, state.st_ino
    except OSError:
        return {}  # caught in the middle of a save
    for file in filter(None, wanted):
        found.pop(os.path.realpath(file), None)
    return found
