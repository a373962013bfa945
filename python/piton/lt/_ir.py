"""The ops that a trace records. They are MLIR text with holes for their operands."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from .._mlir import spelled
from .._places import Place, fail, here

Made = TypeVar("Made", bound="Value")


@dataclass(eq=False)
class Region:
    ops: list["Op"] = field(default_factory=list)
    is_open: bool = False
    # Whether it also holds what follows an `if` that jumps, which its author sees as no branch.
    is_rest: bool = False
    yielded: Sequence["Value"] = ()


class Value:
    __slots__ = ("is_live", "name", "needs", "owner", "region", "type")

    def __init__(self, type: str) -> None:
        self.type = type
        self.name = ""
        self.is_live = False
        # What it is computed from, and for a buffer or a queue the op that makes it.
        self.needs: Sequence[Value] = ()
        self.owner: Op | None = None
        self.region: Region


@dataclass(eq=False, slots=True)
class Op:
    text: str
    operands: Sequence[Value]
    results: Sequence[Value]
    place: Place
    has_effect: bool
    regions: Sequence[Region] = ()
    # A loop's body has one of these for each result.
    arguments: Sequence[Value] = ()
    firsts: Sequence[Value] = ()
    # An `scf.for` has its counter here, and an `scf.while` whether there is another round.
    control: Value | None = None
    written: Value | None = None


def without_holes(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


class Builder:
    def __init__(self) -> None:
        # Constants and placeholders lie ahead of the body.
        self.prologue, self.body = Region(is_open=True), Region(is_open=True)
        self.regions = [self.body]
        self.known: dict[str, Value] = {}
        self.effects = 0
        # The numbers that have been put into strings.
        self.formatted: list[Value] = []

    def add(self, op: Op) -> None:
        for operand in op.operands:
            if not operand.region.is_open:
                fail(
                    "this uses a value from a run-time branch or loop that has ended, or from "
                    "another kernel; pass it on in a variable or an attribute"
                )
        region = self.regions[-1]
        for result in op.results:
            result.region = region
            result.needs = [*result.needs, *op.operands]
        region.ops.append(op)
        self.effects += op.has_effect

    def make(self, result: Made, text: str, *operands: Value, has_effect: bool = False) -> Made:
        self.add(Op(text, operands, (result,), here(), has_effect))
        return result

    def once(self, result: Made, text: str, *operands: Value) -> Made:
        """For what does not depend on where it stands."""
        known = self.known.setdefault(text, result)
        if known is result:
            result.region, result.needs = self.prologue, operands
            self.prologue.ops.append(Op(text, operands, (result,), (), False))
        assert isinstance(known, type(result))
        return known

    def constant(self, result: Made, number: float) -> Made:
        if result.type == "i1":
            return self.once(result, f"arith.constant {str(bool(number)).lower()}")
        return self.once(result, f"arith.constant {spelled(number, result.type)} : {result.type}")


class State(threading.local):
    builder: Builder | None = None


STATE = State()


def builder() -> Builder:
    if STATE.builder is None:
        fail("this can run only inside a kernel; call it from a function with @jit")
    return STATE.builder
