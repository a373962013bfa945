"""Where in the user's code something happens, and errors that say so."""

import linecache
import os
import re
import sys
from collections.abc import Callable
from functools import lru_cache, wraps
from types import CodeType, FrameType, TracebackType
from typing import Any, NamedTuple, NoReturn, TypeVar, cast

from ._conversions import Error

Result = TypeVar("Result")
Method = TypeVar("Method", bound=Callable[..., Any])
# The user's frames from the innermost, each as its code and its instruction. Finding a line takes
# as long as its function is, so that is left until a line is needed.
Place = tuple[tuple[CodeType, int], ...]
PACKAGE = os.path.dirname(__file__) + os.sep


class Line(NamedTuple):
    file: str
    number: int
    column: int


def as_outermost(work: Callable[[], Result]) -> Result:
    """Run `work`, whose places leave out its callers."""
    return work()


def here() -> Place:
    frames = []
    frame: FrameType | None = sys._getframe(1)
    while frame and (code := frame.f_code) is not as_outermost.__code__:
        if not code.co_filename.startswith(PACKAGE):
            frames.append((code, frame.f_lasti))
        frame = frame.f_back
    # Outside a trace, the traceback shows the callers.
    return tuple(frames if frame else frames[:1])


def caller() -> Place:
    """The innermost of the user's frames alone, which is quicker to find."""
    frame: FrameType | None = sys._getframe(2)
    while frame and frame.f_code.co_filename.startswith(PACKAGE):
        frame = frame.f_back
    return ((frame.f_code, frame.f_lasti),) if frame else ()


class Positions:
    """The line and column of each instruction. A code object's own hash reads all of it."""

    def __init__(self) -> None:
        self.known: dict[int, tuple[CodeType, list[tuple[int, int]]]] = {}

    def line_of(self, code: CodeType, instruction: int) -> Line:
        if id(code) not in self.known:
            self.known[id(code)] = code, self.read(code)
        return Line(code.co_filename, *self.known[id(code)][1][instruction // 2])

    def lines_of(self, place: Place) -> tuple[Line, ...]:
        return tuple(self.line_of(*frame) for frame in place)

    @staticmethod
    def read(code: CodeType) -> list[tuple[int, int]]:
        first = code.co_firstlineno
        if sys.version_info >= (3, 11):
            return [(line or first, (at or 0) + 1) for line, _, at, _ in code.co_positions()]
        spans = code.co_lines()
        return [(line or first, 1) for start, end, line in spans for _ in range(start, end, 2)]


def quote(line: Line) -> str:
    """The line's text with a mark under its column, as the compiler shows it."""
    text = linecache.getline(line.file, line.number).rstrip()
    return f"\n{text}\n{' ' * (line.column - 1)}^" if text else ""


def describe(place: Place, kind: str, message: str) -> str:
    lines = Positions().lines_of(place)
    texts = [f"{kind}: {message}", *["note: called from here"] * len(lines)]
    shown = (
        f"{line.file}:{line.number}:{line.column}: {text}{quote(line)}"
        for line, text in zip(lines, texts, strict=False)
    )
    return "\n".join(shown) or texts[0]


def fail(
    message: str, place: Place | None = None, note: tuple[Place, str] | None = None
) -> NoReturn:
    """Raise `piton.Error` at the user's line."""
    text = describe(here() if place is None else place, "error", message)
    raise Error(text + ("\n" + describe(note[0][:1], "note", note[1]) if note else "")) from None


@lru_cache
def is_on_disk(file: str) -> bool:
    return os.path.isfile(file)


def for_python(messages: str) -> str:
    """Add the lines that the compiler could not read, such as a notebook's, to what it has said."""
    shown: set[Line] = set()

    def complete(found: re.Match[str]) -> str:
        line = Line(found[1], int(found[2]), int(found[3]))
        is_quoted = is_on_disk(line.file) or line in shown
        shown.add(line)
        return found[0] if is_quoted else found[0] + quote(line)

    messages = re.sub(r"'((arith|math|scf)\.\w+|lt\.require)' op ", "this code ", messages)
    messages = re.sub(
        r"has at\((-?\d+)\) in a view of", r"has the index \1 in a tensor of", messages
    )
    messages = messages.replace("does not fit index", "does not fit a 64-bit int")
    return re.sub(r"^(.+?):(\d+):(\d+): (error|warning|note): .*", complete, messages, flags=re.M)


def hide_own_frames(error: BaseException) -> None:
    """Leave only the user's frames in a traceback. A bare `raise` then adds no other."""
    kept = []
    entry = error.__traceback__
    while entry:
        if not entry.tb_frame.f_code.co_filename.startswith(PACKAGE):
            kept.append(entry)
        entry = entry.tb_next
    for one in reversed(kept):
        entry = TracebackType(entry, one.tb_frame, one.tb_lasti, one.tb_lineno)
    error.__traceback__ = entry


def for_user(method: Method) -> Method:
    """Errors leave with the user's frames alone. What must be quick does that without this call."""

    @wraps(method)
    def call(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        try:
            return method(self, *args, **kwargs)
        except Exception as error:
            hide_own_frames(error)
            raise

    return cast(Method, call)


def deepest_place_of(error: BaseException) -> Place:
    hide_own_frames(error)
    entry = error.__traceback__
    while entry and entry.tb_next:
        entry = entry.tb_next
    return ((entry.tb_frame.f_code, entry.tb_lasti),) if entry else ()
