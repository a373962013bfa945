"""What rewritten statements call.

No `break`, `continue` or `return` jumps. Each sets a flag, which may become a run-time value where
paths join, and what follows it runs under `goes_on`.
"""

import sys
from collections.abc import Callable, Sequence
from types import CellType
from typing import Any, TypeVar

from .._conversions import Error
from .._places import deepest_place_of, fail
from .backend import Value
from .expressions import either, negation, read, truth
from .loops import ForLoop, Loop, WhileLoop
from .memory import ABSENT, ANYTHING, contents_of, has_attributes
from .tracer import Branch, current

Assigned = TypeVar("Assigned")


class Frame:
    """One call of a rewritten function."""

    def __init__(self, holder: Any, outer: Sequence[str], lasting: Sequence[str]) -> None:
        """`holder` is a closure over its variables. Of those, `outer` are another function's, and
        `lasting` may be read after a `return`."""
        self.tracer = tracer = current()
        self.globals = holder.__globals__
        self.cells = dict(zip(holder.__code__.co_freevars, holder.__closure__ or (), strict=True))
        self.returned, self.result = CellType(False), CellType(ANYTHING)
        own = {name: cell for name, cell in self.cells.items() if name not in outer}
        for cell in [*own.values(), self.returned, self.result]:
            tracer.note_birth(cell)
        self.dead_after_return = {id(cell) for name, cell in own.items() if name not in lasting}
        self.depth = len(tracer.journals)
        self.loops: list[Any] = []
        self.marks: dict[int, Any] = {}

    def assigns(self, *names: str) -> None:
        for name in names if self.tracer.journals else ():
            if name in self.cells:
                self.tracer.save(self.cells[name])
            else:
                self.tracer.will_change(self.globals)

    def assigning(self, value: Assigned, name: str) -> Assigned:
        self.assigns(name)
        return value

    # Jumps.

    def flags(self) -> list[CellType]:
        inner = [self.loops[-1].continued, self.loops[-1].broken] if self.loops else []
        return [self.returned, *inner]

    def return_(self, value: Any) -> None:
        self.tracer.assign(self.result, "", value)
        self.tracer.assign(self.returned, "", True)

    def break_(self) -> None:
        self.tracer.assign(self.loops[-1].broken, "", True)

    def continue_(self) -> None:
        self.tracer.assign(self.loops[-1].continued, "", True)

    def raises_now(self, exception: Any) -> bool:
        """In a run-time branch or loop, it is a fault that comes when the run gets there."""
        tracer = self.tracer
        self.exception = exception
        if not tracer.journals or (
            tracer.catchers and tracer.catchers_depth == len(tracer.journals)
        ):
            return True
        if tracer.catchers:
            fail("Piton cannot catch what is raised at run time; move this out of its try block")
        exception = exception() if isinstance(exception, type) else exception
        tracer.backend.require(
            False, "assertion", f"raises {type(exception).__name__}: {exception}".removesuffix(": ")
        )
        self.return_(ANYTHING)
        return False

    def finish(self) -> Any:
        if self.goes_on():
            self.return_(None)
        self.tracer.settle(self.depth)
        result = read(self.result.cell_contents, "the result")
        return None if result is ANYTHING else result

    # Branches.

    def goes_on(self) -> bool:
        flags = self.flags()
        has_jumped = either(*(flag.cell_contents for flag in flags))
        if isinstance(has_jumped, bool):
            return not has_jumped
        branch = Branch(self.tracer, negation(has_jumped))
        if all(flag.cell_contents is False for flag in flags[1:]):
            # If the rest returns too, it is then known that all paths have.
            branch.enter(1)
            self.tracer.assign(self.returned, "", True)
            branch.leave()
        self.go_on_in(branch, 0)

        for flag in flags:
            self.tracer.assign(flag, "", False)
        self.tracer.assign(self.result, "", ANYTHING)
        return True

    def ends_with(self, branch: Branch, side: int, flag: CellType) -> bool:
        return branch.changes[side].after.get((id(flag), "")) is True

    def join(self, branch: Branch) -> None:
        first, second = (
            self.dead_after_return if self.ends_with(branch, side, self.returned) else ()
            for side in (0, 1)
        )
        branch.join(unread=(first, second))

    def go_on_in(self, branch: Branch, side: int) -> None:
        """The other side has jumped, so the rest of the block belongs to this one."""

        def close() -> None:
            branch.leave()
            self.join(branch)

        self.tracer.backend.extend(branch.regions[side])
        branch.enter(side).close = close

    def end_if(self) -> None:
        branch = self.tracer.choices.pop()
        if isinstance(branch, bool):
            return
        branch.leave()
        jumps = [
            any(self.ends_with(branch, side, flag) for flag in self.flags()) for side in (0, 1)
        ]
        if jumps[0] != jumps[1]:
            self.go_on_in(branch, jumps.index(False))
        else:
            self.join(branch)

    # Loops.

    def begin(self, kind: Callable[..., Loop], assigned: Sequence[tuple[str, str]]) -> Any:
        likely: list[tuple[Any, str]] = []
        for name, attribute in assigned:
            if name not in self.cells:
                continue
            held = contents_of(self.cells[name]).get("", ABSENT)
            if not attribute:
                likely.append((self.cells[name], ""))
            elif has_attributes(held) and id(held) not in self.tracer.frozen:
                likely.append((held, attribute))
        self.loops.append(kind(self.tracer, likely, self.returned, self.result, self.goes_on))
        return self.loops[-1]

    def begin_for(self, items: Any, site: int, assigned: Sequence[tuple[str, str]]) -> None:
        self.marks[site] = len(self.loops) + 1
        self.begin(ForLoop, assigned).start(items)

    def begin_while(self, site: int, assigned: Sequence[tuple[str, str]]) -> None:
        self.marks[site] = len(self.loops) + 1
        self.begin(WhileLoop, assigned).start()

    @property
    def loop(self) -> Any:
        return self.loops[-1]

    def test(self, condition: Any) -> bool:
        return bool(self.loop.test(truth(condition)))

    def starts_again(self, site: int) -> bool:
        del self.loops[self.marks[site] :]
        if self.loop.unroll_instead():
            return True
        if self.loop.recorded and isinstance(error := sys.exc_info()[1], UnboundLocalError):
            fail(
                "this reads a variable that no path has assigned yet; assign it ahead of the loop",
                deepest_place_of(error),
            )
        return False

    def end_loop(self) -> Value:
        """Gives whether its `else` clause runs."""
        loop = self.loops.pop()
        self.tracer.settle(loop.depth)
        if loop.never_ends and loop.broken.cell_contents is False:
            self.tracer.assign(self.returned, "", True)
        return negation(loop.is_left())

    # Blocks that exceptions leave.

    def begin_block(self, site: int, catches: bool) -> None:
        tracer = self.tracer
        depth = len(tracer.journals)
        self.marks[site] = (
            depth,
            len(tracer.choices),
            len(self.loops),
            tracer.catchers,
            tracer.catchers_depth,
        )
        if catches:
            tracer.catchers, tracer.catchers_depth = tracer.catchers + 1, depth

    def end_block(self, site: int) -> None:
        self.tracer.settle(self.marks[site][0])
        self.after_exception(site)

    def begin_handler(self, site: int) -> None:
        # The code would not have raised it on Python's own values.
        if isinstance(refusal := sys.exc_info()[1], Error):
            raise refusal
        self.after_exception(site)

    def after_exception(self, site: int) -> None:
        tracer = self.tracer
        depth, choices, loops, tracer.catchers, tracer.catchers_depth = self.marks[site]
        if len(tracer.journals) > depth:
            fail("Piton cannot catch an exception that comes from a run-time branch or loop")
        del tracer.choices[choices:], self.loops[loops:]

    def begin_finally(self, site: int) -> bool:
        """It runs whatever has jumped. Gives False if an error is on its way out of the trace."""
        if len(self.tracer.journals) > self.marks[site][0]:
            return False
        self.after_exception(site)
        self.marks[-site] = [(cell, cell.cell_contents) for cell in [*self.flags(), self.result]]
        for flag in self.flags():
            self.tracer.assign(flag, "", False)
        return True

    def end_finally(self, site: int) -> None:
        self.tracer.settle(self.marks[site][0])
        if any(flag.cell_contents is not False for flag in self.flags()):
            fail("Piton cannot follow a jump out of a finally block; move it after the block")
        for cell, value in self.marks[-site]:
            self.tracer.assign(cell, "", value)
