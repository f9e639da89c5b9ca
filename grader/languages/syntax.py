"""Syntax trees from tree-sitter, which reads broken code too."""

from __future__ import annotations

import importlib
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Language, Node

_CHUNK = 256
# A parser that is lost goes back and reads again. Counting that is the same on every machine.
_MOST_READS = 40_000


def parse(grammar: str, data: bytes) -> Node | None:
    """None if the text is too tangled to read in good time."""
    from tree_sitter import Parser

    reads = 0

    def read(offset: int, _point: object) -> bytes:
        nonlocal reads
        reads += 1
        return data[offset : offset + _CHUNK] if reads < _MOST_READS else b""

    tree = Parser(_grammar(grammar)).parse(read)
    return tree.root_node if reads < _MOST_READS else None


def text_of(node: Node | None, data: bytes) -> str:
    return data[node.start_byte : node.end_byte].decode(errors="replace") if node else ""


def field(node: Node, *names: str) -> Node | None:
    """Grammars name the same part differently."""
    return next(filter(None, map(node.child_by_field_name, names)), None)


def parts(node: Node | None) -> list[Node]:
    return [each for each in node.named_children if "comment" not in each.type] if node else []


def descendants(node: Node, skipping: frozenset[str] = frozenset()) -> Iterator[Node]:
    """In the order of the text."""
    waiting = [node]
    while waiting:
        yield (each := waiting.pop())
        if each.type not in skipping:
            waiting += reversed(each.named_children)


@cache
def _grammar(package: str) -> Language:
    from tree_sitter import Language

    return Language(importlib.import_module(package).language())
