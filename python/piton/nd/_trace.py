"""One run of a `function`'s Python code, which records its graph."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ._graph import Region
from ._recording import new_context, replay
from ._shapes import TensorShape
from ._tensor import Tensor
from ._types import TensorType, tensor_type

if TYPE_CHECKING:
    from ._variables import Variable


@dataclass(eq=False)
class Slot:
    """A variable is a parameter of the graph, its `anchor`, and if it is assigned also a result.

    Branches and loops join `contents` as they join any other attribute.
    """

    anchor: Tensor
    contents: Tensor


class Trace:
    def __init__(self, callback_types: Sequence[Sequence[TensorType]] = ()) -> None:
        self.body = Region()
        self.variables: list[Variable] = []
        self.slots: dict[int, Slot] = {}
        self.has_made_variables = False
        # The values of the body in the call that is traced, as far as they have been needed.
        self.first_values: dict[int, Tensor] = {}
        # What each callback gives, as an earlier trace has seen, and as this one has.
        self.earlier_callback_types = list(callback_types)
        self.callback_types: list[Sequence[TensorType]] = []
        # The results of callbacks that have run during the trace, and must not run again for it.
        self.answers: list[list[Any]] = []
        # The results of callbacks whose rank is only a guess.
        self.guesses: dict[int, Tensor] = {}
        # Each range of integers with its start and its delta. A loop over one needs no memory.
        self.ranges: dict[int, tuple[Tensor, Tensor, Tensor]] = {}

    def add_parameter(self, type: TensorType, first_value: Tensor | None) -> Tensor:
        parameter = self.body.add_parameter(type)
        if first_value is not None:
            self.first_values[parameter._index] = first_value
        return parameter

    def slot_of(self, variable: "Variable") -> Slot:
        if id(variable) not in self.slots:
            anchor = self.add_parameter(variable._held_type, variable._contents)
            self.variables.append(variable)
            self.slots[id(variable)] = Slot(anchor, anchor)
        return self.slots[id(variable)]

    def assigned_variables(self) -> list["Variable"]:
        pairs = zip(self.variables, self.slots.values(), strict=True)
        return [variable for variable, slot in pairs if slot.contents is not slot.anchor]

    def first_values_of(self, tensors: Sequence[Tensor]) -> list[Tensor] | None:
        """Compute tensors eagerly, for the call that is traced. Not all of them can be."""
        if any(isinstance(x._owner, Region) and x._owner is not self.body for x in tensors):
            return None
        body, values = self.body, self.first_values
        outputs = [body.index_of(x) for x in tensors]
        used = body.needed_values(outputs, with_effects=False, given=values)
        if not used.intersection(body.parameters) <= values.keys():
            return None
        with new_context():
            return replay(body, values, outputs, with_effects=False)

    def initial_contents(self, x: Tensor) -> Tensor:
        found = self.first_values_of([x])
        if found is None:
            raise ValueError(
                "a variable's initial value cannot come from a branch, a loop or a TensorSpec; "
                "make the variable ahead of the function"
            )
        self.has_made_variables = True
        found[0]._look()
        return found[0]

    def correct_guess(self, x: Tensor, shape: TensorShape) -> None:
        """Give the result of a callback the rank that the program now states."""
        region = x._owner
        if id(x) in self.guesses and isinstance(region, Region) and shape.rank is not None:
            is_used = any(x._index in operands for _, operands, _, _ in region.nodes)
            if not is_used:
                x._type = region.types[x._index] = tensor_type(x.dtype, (None,) * shape.rank)
