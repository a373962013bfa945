"""A list of recorded ops. Its values are numbered, so two graphs are quick to compare."""

from collections.abc import Container, Iterable, Sequence
from typing import TYPE_CHECKING, Protocol

from .._places import Place, describe
from ._tensor import Known, Tensor, recorded
from ._types import TensorType

if TYPE_CHECKING:
    from ._operators import Operator

# An operator, its operands, its first result, and one past its last.
Node = tuple["Operator", tuple[int, ...], int, int]
# The type of a result, and what is known of its elements.
Result = tuple[TensorType, Known | None]


class Owner(Protocol):
    """What a tensor belongs to while it has no elements."""

    is_eager: bool

    def evaluate(self, x: Tensor) -> None:
        """Give it its elements, or raise why it cannot have any."""


class Graph:
    """Each value is a parameter, a tensor from outside (an input), or the result of a node."""

    is_eager: bool

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.types: list[TensorType] = []
        self.nodes: list[Node] = []
        self.places: list[Place] = []
        self.inputs: dict[int, Tensor] = {}
        self.index_by_id: dict[int, int] = {}

    def evaluate(self, x: Tensor) -> None:
        raise NotImplementedError

    def admit(self, x: Tensor) -> None:
        """Prepare a tensor of another owner for use here, or refuse it."""
        raise NotImplementedError

    def index_of(self, x: Tensor) -> int:
        if x._owner is self:
            return x._index
        index = self.index_by_id.get(id(x))
        if index is None:
            if x._owner is not None:
                self.admit(x)
            index = len(self.types)
            self.types.append(x._type)
            self.inputs[index] = x
            self.index_by_id[id(x)] = index
        return index

    def add(
        self,
        operator: "Operator",
        operands: Sequence[Tensor],
        results: Sequence[Result],
        place: Place,
    ) -> list[Tensor]:
        indices = tuple([self.index_of(x) for x in operands])
        types = self.types
        first = len(types)
        made = []
        for type, known in results:
            made.append(recorded(type, self, len(types), known))
            types.append(type)
        self.nodes.append((operator, indices, first, len(types)))
        self.places.append(place)
        return made

    def twin(self, x: Tensor) -> Tensor:
        """Give one of its tensors as another object, which a tape tells from the first."""
        return recorded(x._type, self, x._index, x._known)

    def needed_nodes(
        self, outputs: Iterable[int], with_effects: bool, given: Container[int] = ()
    ) -> list[int]:
        """The positions of the nodes that compute some values from those that are `given`."""
        wanted = set(outputs)
        positions = []
        for position in reversed(range(len(self.nodes))):
            operator, operands, first, end = self.nodes[position]
            if (with_effects and operator.has_effect) or any(
                index in wanted and index not in given for index in range(first, end)
            ):
                wanted.update(operands)
                positions.append(position)
        return positions[::-1]

    def needed_values(
        self, outputs: Sequence[int], with_effects: bool, given: Container[int] = ()
    ) -> set[int]:
        """The outputs, and the operands of the nodes that they need."""
        positions = self.needed_nodes(outputs, with_effects, given)
        return {*outputs, *(index for at in positions for index in self.nodes[at][1])}

    def dependents_of(self, position: int) -> set[int]:
        """The results of a node, and all values that are computed from them."""
        found = set(range(*self.nodes[position][2:]))
        for _, operands, first, end in self.nodes[position + 1 :]:
            if not found.isdisjoint(operands):
                found.update(range(first, end))
        return found


class Region(Graph):
    """The body of a `function`, of a branch or of a loop. Its tensors never have elements."""

    is_eager = False

    def __init__(self) -> None:
        super().__init__()
        self.parameters: list[int] = []
        self.outputs: list[int] = []
        self.is_open = False

    def add_parameter(self, type: TensorType) -> Tensor:
        self.parameters.append(len(self.types))
        self.types.append(type)
        return recorded(type, self, self.parameters[-1])

    def evaluate(self, x: Tensor) -> None:
        if not self.is_open:
            self.admit(x)
        raise TypeError(
            "inside a function, a tensor has no value that Python can look at; return the tensor, "
            "or use ops such as cond, print and numpy_function"
        )

    def admit(self, x: Tensor) -> None:
        owner = x._owner
        if not isinstance(owner, Region):
            x._look()
        elif not owner.is_open:
            pairs = zip(owner.nodes, owner.places, strict=True)
            places = [place for (*_, first, end), place in pairs if first <= x._index < end]
            raise TypeError(
                "this tensor belongs to a function, a branch or a loop that has ended; return it "
                "from there, assign it to a Variable, or collect a loop's steps with scan or map_fn"
                + "".join(f"\n{describe(place, 'note', 'it is made here')}" for place in places)
            )

    def has_effect(self) -> bool:
        return any(operator.has_effect for operator, *_ in self.nodes)
