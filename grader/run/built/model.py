"""A submission once it is built."""

from collections.abc import Sequence

from msgspec import Struct

from grader.languages.model import Function, Language, Tool, Toolchain


class Built(Struct, frozen=True):
    language: Language
    toolchain: Toolchain
    tool: Tool
    command: Sequence[str]
    files: Sequence[str]  # by their number in a place
    texts: dict[str, str]  # what the sketches were made from
    functions: Sequence[Function]  # by their index
    callable: dict[str, Function]  # by their name in the sketch
    entry: str
    main: Function | None
    is_followed: bool  # whether it has its hooks
    waits_for_key: bool  # as the last thing that `main` does

    @property
    def can_start(self) -> bool:
        return bool(self.main or self.toolchain.hooks.statement)
