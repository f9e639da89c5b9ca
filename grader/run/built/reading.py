"""Each source, read once: its functions, its text with hooks, and its sketch."""

import ast
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from grader.languages.model import Function, Toolchain
from grader.languages.syntax import field, parse, parts, text_of
from grader.run.built import hooks, outline
from grader.run.built.sketch import sketch
from grader.run.python.names import MARK, as_python
from grader.submission.model import Source

_MAX_FUNCTIONS = 1000
_WAITS = re.compile(r"\b(_?getche?|getchar|system|ReadKey|Read|ReadLine|nextLine|read|get)\s*\(")


class File(NamedTuple):
    name: str
    text: str
    hooked: str
    found: list[outline.Outlined]
    tree: ast.Module
    is_sound: bool  # as far as tree-sitter can tell


def read(sources: Sequence[Source], toolchain: Toolchain) -> list[File]:
    """Up to the first that cannot be read."""
    everything = "\n".join(source.text for source in sources)
    aliases, classes = outline.aliases(everything), outline.classes(everything)
    outlined = []
    functions: list[Function] = []
    for source in sources:
        data = toolchain.prepare(source.text).encode(errors="replace")
        if (root := parse(toolchain.grammar, data)) is None:
            break
        found = list(outline.outline(root, data, source.name, len(functions), aliases, classes))
        functions += [each.function for each in found]
        if len(functions) > _MAX_FUNCTIONS:
            break
        outlined.append((source.name, data, root, found))
    names = sketch_names(functions)
    by_name: dict[str, list[Function]] = {}
    for function in functions:
        by_name.setdefault(function.name, []).append(function)
    files = []
    for number, (file, data, root, found) in enumerate(outlined):

        def resolve(name: str, count: int, file: str = file) -> str | None:
            alike = by_name.get(name, [])[:20]
            best = max(
                alike, key=lambda f: (f.file == file, len(f.parameters) == count), default=None
            )
            return names[best.index] if best else None

        tree = sketch(root, data, [(names[each.function.index], each) for each in found], resolve)
        hooked = hooks.hooked(root, data, number, found, toolchain.hooks)
        files.append(File(file, data.decode(), hooked, found, tree, not root.has_error))
    return files


def sketch_names(functions: Sequence[Function]) -> list[str]:
    """Overloads and methods of different classes may share a name, and functions may not."""
    uses: Counter[str] = Counter()
    names = []
    for each in functions:
        names.append(as_python(each.name) + MARK * uses[each.name])
        uses[each.name] += bool(each.name)
    return names


def reachable(file: File) -> list[Function]:
    """The functions that a driver can get at, and has arguments for."""
    return [
        function
        for function, _, _ in file.found
        if not function.is_nested
        and (
            function.is_main
            or function.is_constructor
            or all(p.kind not in ("other", "void") for p in function.parameters)
        )
    ]


def waits_for_key(main: outline.Outlined, file: File) -> bool:
    return any(_WAITS.search(step) and "=" not in step for step in _last_steps(main, file)[-2:])


def _last_steps(found: outline.Outlined, file: File, may_follow: bool = True) -> list[str]:
    """A function's closing statements, or those of the one that it ends by calling."""
    nodes = [each for each in parts(field(found.node, "body"))[-3:] if "expression" in each.type]
    steps = [text_of(node, file.text.encode()) for node in nodes]
    for each in file.found if steps and may_follow else ():
        if steps[-1].startswith(f"{each.function.name}("):
            return _last_steps(each, file, may_follow=False)
    return steps
