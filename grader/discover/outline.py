"""The functions in a submission that could be its solver, and how the file itself calls them."""

import ast
from collections.abc import Iterator, Mapping

from msgspec import Struct, structs

from grader.run.python.names import as_written
from grader.run.python.statements import FUNCTIONS, blocks, called_name

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


class Slot(Struct, frozen=True):
    """One parameter, as declared."""

    name: str
    default: ast.expr | None = None
    keyword_only: bool = False
    example: ast.expr | None = None  # what the file's own call passes, or else the default
    example_name: str | None = None  # the variable that this comes from
    kind: str = ""  # in a language that declares types


class Candidate(Struct, frozen=True):
    file: str
    name: str
    node: Function | None  # None for a name that is bound in some other way
    owner: ast.ClassDef | None = None
    is_static: bool = False

    def is_called(self, name: str | None) -> bool:
        own = as_written(self.name)
        return name in (own, f"{self.owner.name}.{own}" if self.owner else own)


def candidates(trees: Mapping[str, ast.Module]) -> list[Candidate]:
    found: dict[tuple[str, str | None, str], Candidate] = {}
    for file, tree in trees.items():
        for each in _defined(file, tree):
            # As in Python, the last definition wins, but `hanoi = cache(hanoi)` is the same one.
            key = (file, each.owner.name if each.owner else None, each.name)
            if each.node or key not in found:
                found.pop(key, None)
                found[key] = each
    return list(found.values())


def _defined(file: str, tree: ast.Module) -> Iterator[Candidate]:
    nodes = list(tree.body)
    functions: dict[str, Function] = {}
    for node in nodes:
        nodes += blocks(node)
        if isinstance(node, FUNCTIONS):
            functions[node.name] = node
            yield Candidate(file, node.name, node)
            if not node.args.args:  # a `main` that keeps the solver inside it
                nodes += [
                    n for n in node.body if isinstance(n, FUNCTIONS) and n.name not in functions
                ]
        elif isinstance(node, ast.ClassDef):
            for method in [inner for inner in node.body if isinstance(inner, FUNCTIONS)]:
                marks = {getattr(mark, "id", "") for mark in method.decorator_list}
                first = method.args.args[0].arg if method.args.args else ""
                is_static = "staticmethod" in marks or (
                    not marks and first not in ("self", "this", "s", "me")
                )
                yield Candidate(file, method.name, method, node, is_static)
        elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            value = node.value
            function = (
                value if isinstance(value, ast.Lambda) else functions.get(getattr(value, "id", ""))
            )
            yield Candidate(file, node.targets[0].id, function)
        elif isinstance(node, ast.ImportFrom):
            yield from (Candidate(file, alias.asname or alias.name, None) for alias in node.names)


def constructor(candidate: Candidate) -> Candidate | None:
    for node in candidate.owner.body if candidate.owner else ():
        if isinstance(node, ast.FunctionDef) and node.name == "__init__":
            return Candidate(candidate.file, node.name, node, candidate.owner)
    return None


def declared(candidate: Candidate) -> list[Slot]:
    if candidate.node is None:
        return []
    arguments = candidate.node.args
    placed = (*arguments.posonlyargs, *arguments.args)
    defaults = [None] * (len(placed) - len(arguments.defaults)) + [*arguments.defaults]
    slots = [
        Slot(each.arg, default, example=default, kind=each.type_comment or "")
        for each, default in zip(placed, defaults, strict=True)
    ]
    keywords = zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
    slots += [Slot(argument.arg, default, True, default) for argument, default in keywords]
    return slots[1:] if candidate.owner and not candidate.is_static else slots


def called_names(candidate: Candidate) -> set[str]:
    parts = ast.walk(candidate.node) if candidate.node else ()
    return {called_name(part) for part in parts if isinstance(part, ast.Call)}


class Examples:
    """The calls that a submission makes, with its variables traced back to their values."""

    def __init__(self, trees: Mapping[str, ast.Module]) -> None:
        self._calls: dict[str, list[ast.Call]] = {}
        self._values: dict[str, ast.expr] = {}
        for tree in trees.values():
            for node in ast.walk(tree):  # breadth first, so the top level is met first
                if isinstance(node, ast.Call):
                    self._calls.setdefault(called_name(node), []).append(node)
                elif isinstance(node, ast.Assign):
                    self._assign(node.targets[0], node.value)
                elif isinstance(node, ast.AnnAssign) and node.value:
                    self._assign(node.target, node.value)

    def slots(self, candidate: Candidate) -> list[Slot]:
        slots = declared(candidate)
        is_constructor = candidate.owner and candidate.name == "__init__"
        name = candidate.owner.name if candidate.owner and is_constructor else candidate.name
        inside = set(map(id, ast.walk(candidate.node))) if candidate.node else set()
        demo = next((call for call in self._calls.get(name, ()) if id(call) not in inside), None)
        if demo is None:
            return slots
        passed = dict(zip([slot.name for slot in slots], self._spread(demo.args), strict=False))
        passed |= {keyword.arg or "": keyword.value for keyword in demo.keywords}
        return [self._with_example(slot, passed.get(slot.name)) for slot in slots]

    def _with_example(self, slot: Slot, given: ast.expr | None) -> Slot:
        if given is None:
            return slot
        name = _variable(given)
        return structs.replace(slot, example=self._values.get(name or "", given), example_name=name)

    def _spread(self, arguments: list[ast.expr]) -> Iterator[ast.expr]:
        for argument in arguments:
            if not isinstance(argument, ast.Starred):
                yield argument
                continue
            value = self._values.get(_variable(argument.value) or "", argument.value)
            if isinstance(value, ast.Constant) and isinstance(value.value, str):
                yield from map(ast.Constant, value.value[:10])
            yield from getattr(value, "elts", ())

    def _assign(self, target: ast.expr, value: ast.expr) -> None:
        if isinstance(target, ast.Tuple):
            for part, item in zip(target.elts, self._spread([ast.Starred(value)]), strict=False):
                self._assign(part, item)
        elif name := _variable(target):
            self._values.setdefault(name, value)


def _variable(node: ast.expr) -> str | None:
    return getattr(node, "id", None) or getattr(node, "attr", None)
