"""Judging a stream of moves. Memory does not grow with their number."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import count, repeat

from msgspec import structs

from grader.exercise import template
from grader.exercise.model import Case
from grader.exercise.spec import OutputSpec
from grader.judge import shortcut
from grader.judge.layout import Layout
from grader.judge.lines import Line, LineReader, Stated
from grader.judge.positions import NotOneMove, PositionReader
from grader.judge.reading import Reading
from grader.judge.table import Play, Table
from grader.judge.verdict import Verdict
from grader.text import decode_line

MAX_LINE_BYTES = 2**20  # the rest of a longer line is not read

_SLICE = 12
_REMEMBERED_LINES, _REMEMBERED_BYTES = 4096, 400


class MoveReferee:
    def __init__(
        self,
        case: Case,
        output: OutputSpec,
        reading: Reading,
        log: list[tuple[int, Stated]] | None = None,
        may_prompt: bool = False,
    ) -> None:
        """A `log` is given each move with its line of output, and so grows with the run."""
        self._log = log
        self._case, self._output = case, output
        self.table = Table(case.puzzle, reading.numbering_in(case.puzzle))
        self._layout = Layout(output, case.puzzle, case.optimal)
        self._may_prompt, self._may_head = may_prompt, output.header
        self._reader = LineReader(case.puzzle, output.move, reading)
        self._positions = None
        if reading.style in ("positions", "stacks"):
            self._positions = PositionReader(case.puzzle, reading)
        self._may_cut_short = (
            log is None
            and not self._positions
            and shortcut.applies(case.puzzle, output.move or "{step}")
        )
        self._has_steps = "step" in template.fields(output.move or "")
        self._shortcut: shortcut.Shortcut | None = None
        # Lines that need no second look: each is a plain move, or None for one to pass over.
        self._known: dict[bytes, Play | None] = {}
        self._partial = b""
        self._lines = 0
        self._sample = self._stray = ""

    def feed(self, data: bytes) -> None:
        if self._shortcut:
            rest = self._shortcut.take(data)
            if rest is None:
                return
            data = rest
            self._leave_shortcut()
        if b"\n" not in data:
            self._partial += data[: MAX_LINE_BYTES - len(self._partial)]
            return
        data = self._partial + data
        start = 0
        while self._may_cut_short and (end := data.find(b"\n", start)) >= 0:
            if self._begin_shortcut(data[start:end]):
                self._partial = b""
                self.feed(data[start:])
                return
            self._line(data[start:end])
            start = end + 1
        *lines, self._partial = data[start:].split(b"\n")
        self._batch(lines)

    def finish(self) -> Verdict:
        if self._shortcut:
            rest = self._shortcut.unfinished()
            self._leave_shortcut()
            self.feed(rest)
        if self._partial:
            self._line(self._partial)
        table = self.table
        ending = table.ending(self._case.optimal, self._case.budget)
        layout = self._layout.finish(self._lines, table.moves)
        if ending and ending.code == "no-moves":
            layout = None
            if self._stray:
                values = ending.values | {"actual": self._stray}
                ending = structs.replace(ending, cause="unreadable", values=values)
        return Verdict(
            checks={
                "legality": table.is_solved,
                "optimality": ending is None,
                "format": layout is None and table.moves >= table.puzzle.disks_to_move,
            },
            findings=tuple(finding for finding in (ending, layout) if finding),
            solved=table.is_solved,
            silent=not table.moves,
            moves=table.moves,
            legal_moves=(table.fault.move or 1) - 1 if table.fault else table.moves,
            sample=self._sample,
        )

    def _begin_shortcut(self, raw: bytes) -> bool:
        """At the first move, which shows how the solver ends its lines."""
        text, move = decode_line(raw[:MAX_LINE_BYTES]), self._output.move or ""
        line = self._reader.read(text)
        if not line.moves or not self._layout.expects_moves:
            self._may_cut_short = not self.table.moves
            return False
        self._may_cut_short = False
        tail = text[len(text.rstrip()) :]
        if (
            self._layout.is_ignored(text)
            or self.table.moves
            or not line.fits
            or len(tail) > 8
            or not self._case.optimal
        ):
            return False
        self._sample = text.strip()[:200]
        ended = move if self._output.strict else move.rstrip() + tail
        self._shortcut = shortcut.Shortcut(self._case.puzzle, ended + "\n")
        return True

    def _leave_shortcut(self) -> None:
        assert self._shortcut
        moves, self._shortcut = self._shortcut.moves, None
        self.table.skip(moves)
        self._lines += moves
        if moves:
            self._layout.begin()

    def _batch(self, lines: list[bytes]) -> None:
        if self._layout.expects_moves and (
            self._is_short_of_goal(len(lines)) or not self._output.after
        ):
            with suppress(KeyError):
                keys = self._without_steps(lines) if self._has_steps else lines
                self.table.play(list(filter(None, map(self._known.__getitem__, keys))))
                self._lines += len(lines)
                return
        if len(lines) <= _SLICE:
            for raw in lines:
                self._line(raw)
            return
        # One new line should not send thousands of familiar ones down the slow path.
        step = max(_SLICE, len(lines) // 16)
        for start in range(0, len(lines), step):
            self._batch(lines[start : start + step])

    def _without_steps(self, lines: list[bytes]) -> Iterator[bytes]:
        """With a line end in place of the step that each should have, numbered lines repeat too."""
        steps = map(b"%d".__mod__, count(self.table.moves + 1))
        return map(bytes.replace, lines, steps, repeat(b"\n"), repeat(1))

    def _is_short_of_goal(self, more: int) -> bool:
        """Until the goal, a line that reads as a move cannot be one of the closing lines."""
        return self.table.moves + more <= self._case.optimal

    def _line(self, raw: bytes) -> None:
        self._lines += 1
        table, layout = self.table, self._layout
        if raw in self._known and layout.expects_moves and self._is_short_of_goal(1):
            if play := self._known[raw]:
                table.play([play])
            return
        text = decode_line(raw[:MAX_LINE_BYTES])
        if layout.is_ignored(text):
            return
        text = template.squeezed(text) if self._output.spacing == "any" else text
        if self._may_prompt and not table.moves:
            for part in layout.unglued(text, bool(self._reader.read(text).moves)):
                self._take(part)
        elif (line := self._take(text)) and self._log is None:
            self._remember(raw, line)

    def _take(self, text: str) -> Line | None:
        """None for a line that means something else where it stands than it would elsewhere."""
        table, layout, line = self.table, self._layout, self._read(text)
        if layout.take_summary(self._lines, text, bool(line.moves), table):
            return None
        if line.moves:
            self._sample = self._sample or text.strip()[:200]
        else:
            self._stray = self._stray or text.strip()[:200]
            if not table.moves and self._is_preamble(text):
                return None
        layout.see(self._lines, text, line, table)
        for stated in line.moves:
            table.make(stated)
            if self._log is not None:
                self._log.append((self._lines, stated))
        return line

    def _is_preamble(self, text: str) -> bool:
        if self._output.header and re.fullmatch(r"\s*[-=_─—+|][-=_─—+|\s]{2,}", text):  # its rule
            return True
        if self._may_head and text.strip():
            self._may_head = False
            return True
        # From outside, nothing tells a prompt on a line of its own from a banner.
        is_number = not self._layout.expects_moves and re.fullmatch(r"[-+0-9.,e]+", text.strip())
        return self._may_prompt and not self._layout.awaits_prompt and not is_number

    def _read(self, text: str) -> Line:
        if not self._positions:
            return self._reader.read(text)
        try:
            return Line(tuple(self._positions.read(text)))
        except NotOneMove as jump:
            self.table.refuse("forbidden-move", {"shown": jump.shown[:200]}, cause="not-one-move")
            return Line()

    def _remember(self, raw: bytes, line: Line) -> None:
        is_full = len(self._known) >= _REMEMBERED_LINES
        if self._positions or is_full or len(raw) > _REMEMBERED_BYTES:
            return
        if self._has_steps:
            step = b"%d" % self.table.moves
            if line.step != self.table.moves or raw.count(step) != 1:
                return
            raw = raw.replace(step, b"\n")
        if not line.moves and self._layout.is_settled:
            self._known[raw] = None
        elif len(line.moves) == 1 and (play := self.table.resolve(line.moves[0])):
            self._known[raw] = play
        elif len(line.moves) == 1 and self.table.fault:
            self._known[raw] = (0, 0, None)  # past a fault, moves are only counted
