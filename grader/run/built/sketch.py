"""A source as Python, as far as that is plain. What is not becomes `None`.

Classes are flattened: methods become functions, and fields globals. A node's columns are its
offsets in the source, so that an edit to the sketch can be shown in the student's own text.
"""

import ast
import re
from collections.abc import Callable, Sequence

from tree_sitter import Node

from grader.languages.syntax import descendants, field, parts
from grader.run.built.expressions import OPERATORS, Expressions, placed
from grader.run.built.hooks import BLOCKS
from grader.run.built.outline import FUNCTIONS, Outlined, declared_name
from grader.run.python.names import as_python

_DECLARATION = re.compile(r"(local_variable_|lexical_|variable_|field_)?declaration(_statement)?")
_DECLARATORS = ("init_declarator", "variable_declarator", "identifier", "field_identifier")
_JUMPS = {"break_statement": ast.Break, "continue_statement": ast.Continue}


def sketch(
    root: Node,
    data: bytes,
    found: Sequence[tuple[str, Outlined]],
    resolve: Callable[[str, int], str | None],
) -> ast.Module:
    """`found` names each function; `resolve` names the one that a call means."""
    writer = _Statements(data, resolve)
    body = [
        writer.function(name, each) for name, each in found if each.function.name.isidentifier()
    ]
    # In a language with a `main`, nothing but declarations stands outside a function.
    for node in descendants(root, FUNCTIONS | set(BLOCKS) | {"for_statement", "if_statement"}):
        if node.type.endswith("_statement") or _DECLARATION.fullmatch(node.type):
            body += writer.statements(node) if "function" not in node.type else []
    for name, each in found:
        if each.function.is_main:
            start = ast.parse(f"if __name__ == '__main__': {name}()").body[0]
            body.append(ast.increment_lineno(start, root.end_point[0]))
    for module in re.findall(rb"""(?:require\(|from )['"]\.[./]*/(\w+)""", data):
        body.append(ast.Import([ast.alias(module.decode())]))
    return ast.fix_missing_locations(ast.Module(body, []))


class _Statements(Expressions):
    def function(self, name: str, found: Outlined) -> ast.stmt:
        typed = () if found.function.is_main else found.function.parameters
        names = [as_python(each.name or f"_{index}") for index, each in enumerate(typed)]
        self.declared = set(names)
        node = field(found.node, "body")
        assert node
        if node.type in BLOCKS:
            body = self.block(node)
        elif found.function.returns.kind == "void" and parts(node):
            body = self.effect(parts(node)[0])
        else:
            body = [placed(ast.Return(self.value(node)), node)]
        stored = {
            each.id
            for statement in body
            for each in ast.walk(statement)
            if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)
        }
        if shared := sorted(stored - self.declared):
            body.insert(0, ast.Global(shared))
        made = ast.parse("def f(): pass").body[0]
        assert isinstance(made, ast.FunctionDef)
        made.name, made.body = name, body
        made.args.args = [
            ast.arg(own, None, each.kind or None) for own, each in zip(names, typed, strict=True)
        ]
        first = next((i for i, each in enumerate(found.defaults) if each), len(typed))
        made.args.defaults = [self.value(each) for each in found.defaults[first : len(typed)]]
        return placed(made, found.node)

    def block(self, node: Node | None) -> list[ast.stmt]:
        return (self.statements(node) if node else []) or [ast.Pass()]

    def statements(self, node: Node) -> list[ast.stmt]:
        with self.deeper() as has_room:
            return (
                [
                    each if hasattr(each, "lineno") else placed(each, node)
                    for each in self._statements(node)
                ]
                if has_room
                else []
            )

    def _statements(self, node: Node) -> list[ast.stmt]:
        kind, inner = node.type, parts(node)
        if kind in (*BLOCKS, "else_clause", "local_declaration_statement"):
            return [made for each in inner for made in self.statements(each)]
        if _DECLARATION.fullmatch(kind):
            return self._declared(node)
        if kind == "expression_statement":
            return self.effect(inner[0]) if inner else []
        if kind == "return_statement":
            return [ast.Return(self.value(inner[0]) if inner else None)]
        if kind == "yield_statement":
            return [ast.Expr(ast.Yield(self.value(inner[0]))) if inner else ast.Return()]
        if kind in _JUMPS:
            return [_JUMPS[kind]()]
        if kind in ("try_statement", "try_with_resources_statement", "using_statement"):
            return self.block(field(node, "body"))
        test = field(node, "condition")
        if kind == "if_statement":
            other = field(node, "alternative")
            otherwise = self.statements(other) if other else []
            return [ast.If(self.value(test), self.block(field(node, "consequence")), otherwise)]
        if kind in ("while_statement", "for_statement"):
            start, step = field(node, "initializer", "init"), field(node, "update", "increment")
            before = self.statements(start) if start else []
            body = self.block(field(node, "body")) + (self.effect(step) if step else [])
            return [*before, ast.While(self.value(test) if test else ast.Constant(True), body, [])]
        return [] if kind in FUNCTIONS else self.effect(node)

    def effect(self, node: Node) -> list[ast.stmt]:
        kind = node.type
        if kind in ("comma_expression", "sequence_expression"):
            with self.deeper() as has_room:
                return [made for each in parts(node) * has_room for made in self.effect(each)]
        if kind.endswith("assignment_expression"):
            target, value = self.target(field(node, "left")), self.value(field(node, "right"))
            sign = self.text(field(node, "operator")).removesuffix("=")
            if target and not sign:
                return [placed(ast.Assign([target], value), node)]
            if target and sign in OPERATORS:
                return [placed(ast.AugAssign(target, OPERATORS[sign](), value), node)]
        if (step := self.step(node)) is not None:
            return [placed(ast.AugAssign(step[0], step[1], ast.Constant(1)), node)]
        return [placed(ast.Expr(self.value(node)), node)]

    def _declared(self, node: Node) -> list[ast.stmt]:
        made: list[ast.stmt] = []
        kind = field(node, "type")
        is_list = bool(re.search("<", self.text(kind)))
        for each in parts(node):
            name = declared_name(each) if each.type in _DECLARATORS and each != kind else None
            given = field(each, "value") or field(node, "default_value")
            given = given or (parts(each)[1] if len(parts(each)) > 1 else None)
            if name and not (given and given.type in FUNCTIONS) and (target := self.target(name)):
                self.declared.add(getattr(target, "id", ""))
                empty = ast.List([], ast.Load()) if is_list else ast.Constant(0)
                made.append(
                    placed(ast.Assign([target], self.value(given) if given else empty), each)
                )
        return made
