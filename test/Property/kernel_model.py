"""Follows a kernel without its data, to tell whether it is valid and its outputs are specified.

Each byte has a state. A computed NaN may have any payload, so a computed float is specified only
while it is read as that same type; read as another, it is as good as undefined.
"""

from dataclasses import dataclass, field, replace

import numpy as np

WIDTH = {"f16": 2, "bf16": 2, "f32": 4, "i8": 1, "ui8": 1, "i16": 2, "ui16": 2}
WIDTH |= {"i32": 4, "ui32": 4, "i64": 8, "ui64": 8, "i1": 1}
BLOCK = 32
ALL_BITS = 2**128 - 1

# In this order, the state of a mixture is the largest of its parts.
EXACT = 0
COMPUTED = {"f16": 1, "bf16": 2, "f32": 3}
UNDEFINED = 4


class Invalid(Exception):
    """The kernel breaks a rule, or would store something unspecified."""


def require(condition):
    if not condition:
        raise Invalid


def round_up(number, multiple):
    return -(-number // multiple) * multiple


def computed(element, states):
    """The states of results of type `element`, from those of their inputs."""
    return np.where(states == UNDEFINED, UNDEFINED, COMPUTED.get(element, EXACT))


@dataclass(frozen=True)
class Span:
    """What a view is at run time. `start` is in bytes and `length` in elements."""

    buffer: str
    element: str
    start: int
    length: int

    @property
    def width(self):
        return WIDTH[self.element]

    def as_type(self, element):
        return replace(self, element=element, length=self.length * self.width // WIDTH[element])


class Access:
    """Some elements of a span, each with the repeat that touches it."""

    def __init__(self, span, elements, repeats=None, alignment=BLOCK):
        require(span.start % alignment == 0)
        require(len(elements) == 0 or elements.max() < span.length)
        self.span = span
        self.repeats = np.zeros_like(elements) if repeats is None else repeats
        self.bytes = (span.start + elements * span.width)[:, None] + np.arange(span.width)


def first(span, count, alignment=BLOCK):
    return Access(span, np.arange(count), alignment=alignment)


def overlaps(a, b):
    return a.span.buffer == b.span.buffer and np.isin(a.bytes, b.bytes).any()


def require_legal_overlap(write, read, same_start=False, accumulates=False):
    if not overlaps(write, read):
        return
    for repeat in np.unique(read.repeats):
        taken, written = read.bytes[read.repeats == repeat], write.bytes[write.repeats == repeat]
        # A reduction of one lane can write the very bytes that it reads, but as another lane.
        in_place = (
            write.span.start == read.span.start if same_start else np.array_equal(taken, written)
        )
        require(in_place or not np.isin(taken, written).any())
        require(accumulates or not np.isin(taken, write.bytes[write.repeats < repeat]).any())


@dataclass
class Machine:
    values: dict = field(default_factory=dict)
    memory: dict = field(default_factory=dict)
    counter_mode: bool = False
    mask: int = ALL_BITS
    atomic: bool = False
    first_fault: str | None = None

    def copy(self):
        return replace(self, values=dict(self.values), memory=dict(self.memory))

    def __getitem__(self, operand):
        """The value of a literal, or of an SSA name."""
        if isinstance(operand, int):
            return operand
        require(operand in self.values)
        return self.values[operand]

    def allocate(self, name, element, length, state=UNDEFINED):
        self.memory[name] = np.full(length * WIDTH[element], state, np.int8)
        self.values[name] = Span(name, element, 0, length)

    def read(self, access):
        """One state for each element."""
        return element_states(self.memory[access.span.buffer][access.bytes], access.span)

    def read_all(self, span):
        states = self.memory[span.buffer][span.start : span.start + span.length * span.width]
        return element_states(states.reshape(-1, span.width), span)

    def read_defined(self, access):
        states = self.read(access)
        require(not (states == UNDEFINED).any())
        return states

    def write(self, access, states):
        # Copies of the machine share their arrays.
        memory = self.memory[access.span.buffer] = self.memory[access.span.buffer].copy()
        memory[access.bytes] = np.reshape(states, (-1, 1))

    def reset_mask(self):
        self.counter_mode, self.mask = False, ALL_BITS


def element_states(byte_states, span):
    states = byte_states[:, 0]
    specified = (states == EXACT) | (states == COMPUTED.get(span.element, EXACT))
    for byte in range(1, span.width):
        specified &= byte_states[:, byte] == states
    return np.where(specified, states, UNDEFINED)
