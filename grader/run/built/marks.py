"""Reading a trace.

A driver writes marks among the student's own output, so that each line can be placed: \x1e, then
`@` and a place, `>` and a function's index, or `<` and 0 on leaving it, and then \x1d.
"""

import re

from grader.run.built.calls import LINES, Value, shown, values
from grader.run.built.model import Built
from grader.run.child.records import SEPARATOR

_MARK = re.compile(rb"\x1e([@<>])([0-9]{1,10})\x1d")
_MAX_FRAMES = 3000


def followed(said: dict[str, bytes], built: Built) -> dict[str, bytes]:
    """With the marks taken out of the output, and the records of a Python trace in their place."""
    pieces = _MARK.split(said["printed"])
    arguments = iter(said.get("arguments", b"").decode(errors="replace").split("\n"))
    frames: list[str] = []
    stack = [[-1, 0]]  # each call's number and line
    places: list[str] = []
    last, at_start = "-1:0", True
    for kind, number, text in zip(
        [b"", *pieces[1::3]], [b"0", *pieces[2::3]], pieces[::3], strict=True
    ):
        if kind == b"@":
            stack[-1][1] = int(number) % LINES
            last = "{}:{}".format(*stack[-1])
        elif kind == b"<" and len(stack) > 1:
            stack.pop()
        elif kind == b">" and int(number) < len(built.functions):
            function, given = built.functions[int(number)], values(next(arguments, ""))
            is_kept = len(frames) < _MAX_FRAMES
            if is_kept:
                pairs = zip(function.parameters * (not function.is_main), given, strict=False)
                head = [*map(str, stack[-1]), function.file, function.name or "<lambda>", "0"]
                frames.append(SEPARATOR.join(head + [f"{p.name}={_as_code(v)}" for p, v in pairs]))
            stack.append([len(frames) - 1 if is_kept else -1, 0])
        if text:
            places += ["{}:{}".format(*stack[-1])] * (text.count(b"\n", 0, -1) + at_start)
            at_start = text.endswith(b"\n")
    return said | {
        "printed": b"".join(pieces[::3]),
        "frame": "\n".join(frames).encode(),
        "places-printed": SEPARATOR.join(places).encode(),
        "places-last": last.encode(),
    }


def _as_code(value: Value) -> str:
    is_text = isinstance(value, str) and not re.fullmatch("-?[0-9]+|…|true|false", value)
    return repr(value[:20]) if is_text else shown(value)[:60].replace("\n", " ")
