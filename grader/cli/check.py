"""`grader check`: one submission, as its student sees it."""

import os
import time
from itertools import islice
from pathlib import Path

import click

from grader.cli import doctor, options
from grader.errors import GraderError, PathError
from grader.text import printable

_EXIT_STATUS = {"passed": 0, "failed": 1, "error": 3}
_POLL_SECONDS = 0.2


@click.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option(
    "-e", "--exercise", default="practice", show_default=True, help="A bundled name or a YAML file."
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option(
    "--html",
    "page",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the feedback page here.",
)
@click.option("--open", "opens", is_flag=True, help="Open the feedback page in a browser.")
@click.option("--watch", is_flag=True, help="Check again on each save, until Ctrl-C.")
@options.lang
@options.require_sandbox
def check(
    path: Path,
    exercise: str,
    as_json: bool,
    page: Path | None,
    opens: bool,
    watch: bool,
    lang: str | None,
    require_sandbox: bool,
) -> None:
    """Check one solver: a file, a notebook or a folder."""
    from grader import api
    from grader.report import files, terminal
    from grader.words.catalogue import words_for

    if (
        page
        and page.exists()
        and any(os.path.exists(p) and page.samefile(p) for p in (path, exercise))
    ):
        raise PathError(f"{page}: the page would replace an input.\n  Choose another --html file.")
    if require_sandbox:
        doctor.insist_or_warn(required=True)
    if opens and not page:
        import tempfile

        page = Path(tempfile.mkdtemp(prefix="hanoi-feedback-"), "feedback.html")

    def once(opening: bool) -> int:
        result = api.grade(path, exercise, lang=lang)
        words = words_for(result.lang)
        click.echo(
            api.render_report(result, "json").encode()
            if as_json
            else terminal.render(result, words)
        )
        if page:
            files.write(page, api.render_report(result).encode())
            click.echo(words("report.page", path=page), err=as_json)
        if page and opening:
            import webbrowser

            webbrowser.open(page.resolve().as_uri())
        if watch:
            click.echo(f"\n{words('report.watching')}\n", err=as_json)
        return _EXIT_STATUS[result.status]

    seen = _saves(path, exercise, page) if watch else {}
    status = once(opens)
    while watch:
        seen = _next_save(seen, path, exercise, page)
        try:
            once(opening=False)
        except (
            GraderError
        ) as error:  # as when the exercise is half edited; the next save may mend it
            click.echo("\n".join(map(printable, f"Error: {error}".split("\n"))), err=True)
    raise click.exceptions.Exit(status)


def _next_save(
    seen: dict[str, object], path: Path, exercise: str, page: Path | None
) -> dict[str, object]:
    """Wait for a change, and then for it to settle: an editor may save in several steps."""
    latest = seen
    while True:
        time.sleep(_POLL_SECONDS)
        earlier, latest = latest, _saves(path, exercise, page)
        if latest != seen and latest == earlier and path.exists():
            return latest


def _saves(path: Path, exercise: str, page: Path | None) -> dict[str, object]:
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
    found.pop(os.path.realpath(page or ""), None)
    return found
