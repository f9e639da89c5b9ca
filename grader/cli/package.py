"""`grader package`."""

from pathlib import Path

import click

from grader.cli import options
from grader.errors import PathError
from grader.text import printable


@click.command()
@click.argument("target", type=click.Choice(["student"]))
@click.option("-e", "--exercise", required=True, help="A bundled name or a YAML file.")
@click.option("--out", required=True, type=click.Path(path_type=Path), help="A folder, or a .zip.")
@click.option("--force", is_flag=True, help="Replace files that are already there.")
@options.lang
def package(target: str, exercise: str, out: Path, force: bool, lang: str | None) -> None:
    """Write the students' handout."""
    from grader.exercise.load import load_exercise, locate
    from grader.package.handout import handout
    from grader.package.saving import save
    from grader.words.catalogue import words_for

    loaded, path = load_exercise(exercise), locate(exercise)
    contents = handout(loaded, path, words_for(lang or loaded.lang))
    if any((out / name).exists() and path.samefile(out / name) for name in contents):
        raise PathError(f"{path}: the package would replace the exercise.\n  Choose another --out.")
    save(out, contents, force)
    click.echo(printable(f"Wrote {out}: {', '.join(contents)}"))
