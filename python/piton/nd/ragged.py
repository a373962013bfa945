"""TensorFlow's `ragged`: rows of differing lengths."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from . import _creation, _regular
from . import _dtypes as dtypes
from ._composite import Composite, record_on_parts
from ._convert import to_index, to_int, to_tensor
from ._creation import convert_to_tensor
from ._dtypes import DType
from ._families import reduction
from ._graph import Result
from ._host import Assert
from ._indexing import gather, scatter_nd, where
from ._literals import as_plain_data
from ._math import cast, clip_by_value, cumsum
from ._missing import lacking, refuse_missing
from ._nest import flatten, map_structure
from ._operators import primitive
from ._recording import can_look, record_all, with_type
from ._shapes import TensorShape
from ._shaping import concat, expand_dims, repeat, reshape, size, stack
from ._tensor import Operators, Tensor
from ._types import tensor_type
from .errors import ShapeError
from .sparse import SparseTensor

__all__ = ["RaggedTensor", "constant", "map_flat_values"]
__getattr__ = refuse_missing(__name__)


def vector_of(x: Tensor, length: int | None) -> Tensor:
    return x if length is None else with_type(x, tensor_type(x.dtype, (length,)))


def first_size(x: Tensor) -> int | None:
    """Also `None` for rank 0, which the compiler refuses."""
    return next(iter(x._type.sizes), None)


def is_row(value: Any) -> bool:
    return isinstance(value, list) or getattr(value, "ndim", 0) > 0


def to_partition(value: Any) -> Tensor:
    x = to_tensor(value, dtypes.int64)
    return cast(x, dtypes.int64) if x.dtype is dtypes.int32 else x


def count_of(x: Tensor) -> Any:
    """The number of its elements, as a vector."""
    return size(x, dtypes.int64)[None]


def position_in(lengths: Tensor, bound: Any) -> Any:
    """Where the bound of a slice falls in each row."""
    at = to_partition(bound)
    return clip_by_value(where(at < 0, lengths + at, at), 0, lengths)


@lacking("from_nested_row_splits", "from_sparse", "from_uniform_row_length", "merge_dims", "numpy")
class RaggedTensor(Composite, Operators):
    """A matrix whose rows differ in length: a vector of values, and where each row starts."""

    def __init__(self, *args: Any) -> None:
        raise ValueError(
            "make a RaggedTensor with ragged.constant, or with from_row_splits and its kin"
        )

    @classmethod
    def _from_parts(cls, parts: Sequence[Tensor]) -> "RaggedTensor":
        made: RaggedTensor = object.__new__(cls)
        made.values, made.row_splits = parts
        return made

    values: Tensor
    row_splits: Tensor

    def _parts(self) -> list[Tensor]:
        return [self.values, self.row_splits]

    def _traced_parts(self) -> list[Result]:
        return [(tensor_type(self.dtype, (None,)), None), (self.row_splits._latest_type(), None)]

    def _dense_shape(self) -> Tensor:
        raise TypeError("the rows of a RaggedTensor differ in length; use its bounding_shape()")

    def _size(self) -> Tensor:
        return size(self.values, dtypes.int64)

    def _type_text(self) -> str:
        return f"!nd.ragged<{self.dtype.element}>"

    @classmethod
    def _made_by(
        cls, name: str, operands: list[Tensor], count: int | None, rows: int | None
    ) -> "RaggedTensor":
        values, splits = record_on_parts(primitive(name), *operands)
        return cls._from_parts(
            [vector_of(values, count), vector_of(splits, None if rows is None else rows + 1)]
        )

    @classmethod
    def from_row_splits(
        cls, values: Any, row_splits: Any, name: str | None = None, validate: bool = True
    ) -> "RaggedTensor":
        """Row i is `values[row_splits[i]:row_splits[i + 1]]`. The splits are always checked."""
        x, splits = to_tensor(values), to_partition(row_splits)
        rows = first_size(splits)
        return cls._made_by("ragged_from_row_splits", [x, splits], first_size(x), rows and rows - 1)

    @classmethod
    def from_row_lengths(
        cls, values: Any, row_lengths: Any, name: str | None = None, validate: bool = True
    ) -> "RaggedTensor":
        """Cut the values into rows of these lengths, which are always checked."""
        x, lengths = to_tensor(values), to_partition(row_lengths)
        return cls._made_by(
            "ragged_from_row_lengths", [x, lengths], first_size(x), first_size(lengths)
        )

    @classmethod
    def from_row_starts(
        cls, values: Any, row_starts: Any, name: str | None = None, validate: bool = True
    ) -> "RaggedTensor":
        """Cut the values ahead of these positions, which are always checked."""
        x = to_tensor(values)
        return cls.from_row_splits(x, concat([to_partition(row_starts), count_of(x)], 0))

    @classmethod
    def from_row_limits(
        cls, values: Any, row_limits: Any, name: str | None = None, validate: bool = True
    ) -> "RaggedTensor":
        """End a row at each of these positions, which are always checked."""
        return cls.from_row_splits(values, concat([[0], to_partition(row_limits)], 0))

    @classmethod
    def from_value_rowids(
        cls,
        values: Any,
        value_rowids: Any,
        nrows: Any = None,
        name: str | None = None,
        validate: bool = True,
    ) -> "RaggedTensor":
        """Put each value in the row with its number. The numbers are always checked."""
        rows = to_partition(value_rowids)
        Assert(_regular.reduce_all(rows[:-1] <= rows[1:]), ["value_rowids must not fall", rows])
        count = _regular.maximum(_regular.reduce_max(rows) + 1, 0) if nrows is None else nrows
        lengths = scatter_nd(rows[:, None], _creation.ones_like(rows), [count])
        return cls.from_row_lengths(values, lengths)

    @classmethod
    def from_tensor(
        cls, tensor: Any, lengths: Any = None, name: str | None = None
    ) -> "RaggedTensor":
        """Take the start of each row of a matrix, or all of it."""
        x = to_tensor(tensor)
        operands = [x] if lengths is None else [x, to_partition(lengths)]
        return cls._made_by("ragged_from_tensor", operands, None, first_size(x))

    @property
    def dtype(self) -> DType:
        return self.values.dtype

    @property
    def shape(self) -> TensorShape:
        splits = self.row_splits.shape[0]
        return TensorShape([None if splits is None else splits - 1, None])

    @property
    def flat_values(self) -> Tensor:
        return self.values

    ragged_rank = 1

    def nrows(self) -> Tensor:
        """Give the number of rows."""
        count: Tensor = size(self.row_splits, dtypes.int64) - 1
        return count

    def row_lengths(self) -> Tensor:
        """Give the length of each row."""
        return vector_of(record_on_parts(primitive("ragged_row_lengths"), self)[0], self.shape[0])

    def row_starts(self) -> Tensor:
        """Give the position in the values at which each row starts."""
        return self.row_splits[:-1]

    def row_limits(self) -> Tensor:
        """Give the position in the values at which each row has ended."""
        return self.row_splits[1:]

    def value_rowids(self) -> Tensor:
        """Give the number of each value's row."""
        return repeat(_creation.range(self.nrows()), self.row_lengths())

    def bounding_shape(self, axis: Any = None) -> Tensor:
        """Give the shape of `to_tensor()`, or one of its sizes."""
        sizes = stack([self.nrows(), _regular.maximum(_regular.reduce_max(self.row_lengths()), 0)])
        return sizes if axis is None else gather(sizes, axis)

    def to_sparse(self, name: str | None = None) -> SparseTensor:
        """Give a `SparseTensor` that stores the start of each row."""
        rows = self.value_rowids()
        columns = _creation.range(self._size()) - gather(self.row_splits, rows)
        return SparseTensor(stack([rows, columns], 1), self.values, self.bounding_shape())

    def with_values(self, new_values: Any) -> "RaggedTensor":
        """Give the same rows with as many other values."""
        x = to_tensor(new_values)
        if x._type.is_static and x._type.sizes == self.values._type.sizes:
            return self._from_parts([x, self.row_splits])
        return self.from_row_splits(x, self.row_splits)

    with_flat_values = with_values

    def to_tensor(self, default_value: Any = None, name: str | None = None) -> Tensor:
        """Pad each row to the length of the longest."""
        filler = [] if default_value is None else [to_tensor(default_value, self.dtype)]
        dense = record_on_parts(primitive("ragged_to_tensor"), self, *filler)[0]
        return with_type(dense, tensor_type(self.dtype, tuple(self.shape)))

    def to_list(self) -> list[list[Any]]:
        """Give the rows as Python's lists."""
        values, splits = self.values.numpy().tolist(), self.row_splits.numpy().tolist()
        return [values[start:stop] for start, stop in itertools.pairwise(splits)]

    def __getitem__(self, key: Any) -> Any:
        row, *rest = key if isinstance(key, tuple) else (key,)
        if isinstance(row, slice) and len(rest) <= 1:
            return self._sliced(row, *rest)
        if isinstance(row, slice) or row is None or row is Ellipsis:
            raise TypeError("a RaggedTensor takes a row or a slice, and then at most one index")
        if (
            type(row) is int
            and self.shape[0] is not None
            and not -self.shape[0] <= row < self.shape[0]
        ):
            raise IndexError(f"a RaggedTensor of {self.shape[0]} rows has no row {row}")
        values = record_on_parts(primitive("ragged_row"), self, to_index(row))[0]
        return values[tuple(rest)] if rest else values

    def _sliced(self, rows: slice, columns: Any = slice(None)) -> "RaggedTensor":
        if not isinstance(columns, slice) or (columns.step and to_int(columns.step) != 1):
            raise ValueError("several rows of a RaggedTensor take only a slice with the step 1")
        whole = self.row_lengths()[rows]
        first = position_in(whole, 0 if columns.start is None else columns.start)
        last = whole if columns.stop is None else position_in(whole, columns.stop)
        lengths = _regular.maximum(last - first, 0)
        shifts = self.row_starts()[rows] + first - cumsum(lengths, exclusive=True)
        picks = _creation.range(_regular.reduce_sum(lengths)) + repeat(shifts, lengths)
        return self.from_row_lengths(gather(self.values, picks), lengths)

    def __iter__(self) -> Iterator[Tensor]:
        return (self[row] for row in range(len(self.row_splits) - 1))

    def _map_elements(self, name: str, function: Callable[[Tensor], Tensor]) -> "RaggedTensor":
        return self._from_parts([function(self.values), self.row_splits])

    def _elements_for(self, other: Any) -> Any:
        if isinstance(other, RaggedTensor):
            if other.row_splits is not self.row_splits:
                operator = primitive(
                    "assert_equal", message="the rows of two ragged tensors differ"
                )
                record_all(operator, self.row_splits, other.row_splits)
            return other.values
        x = to_tensor(other, self.dtype)
        if x.shape in ((1,), (1, 1)):
            return reshape(x, [])
        if x.ndim == 2 and x.shape[1] == 1:
            return repeat(reshape(x, [-1]), self.row_lengths())
        if x.ndim:
            raise ShapeError(
                f"a RaggedTensor goes with a scalar, a column or another like it, and not with "
                f"the shape {x.shape}"
            )
        return x

    def _reduce(self, name: str, axes: tuple[int, ...] | None, keepdims: bool) -> Any:
        kind, x = name.removeprefix("reduce_"), self
        if kind == "mean" and self.dtype.is_integer:
            x = cast(self, dtypes.float64 if self.dtype.size > 2 else dtypes.float32)
        if axes is None or sorted(axis + 2 * (axis < 0) for axis in axes) == [0, 1]:
            total = reduction(name, x.values, None, False)
            return reshape(total, [1, 1]) if keepdims else total
        if axes not in ((1,), (-1,)) or kind == "logsumexp":
            raise ValueError(
                f"Piton has {name} of a RaggedTensor only along its rows, or of all its values"
            )
        if kind in ("all", "any"):
            kind, x = {"all": "min", "any": "max"}[kind], cast(self, dtypes.int8)
        rows = vector_of(
            record_on_parts(primitive("ragged_reduce", kind=kind), x)[0], self.shape[0]
        )
        rows = rows > 0 if self.dtype.is_bool else rows
        return expand_dims(rows, 1) if keepdims else rows

    def __repr__(self) -> str:
        if can_look(self.values):
            return f"<tf.RaggedTensor {self.to_list()}>"
        return f"tf.RaggedTensor(values={self.values!s}, row_splits={self.row_splits!s})"


def constant(pylist: Any, dtype: Any = None, name: str | None = None) -> Any:
    """Give a `RaggedTensor` for a list of lists, and a dense tensor for a flat list."""
    rows = as_plain_data(pylist.tolist() if hasattr(pylist, "tolist") else pylist)
    if not isinstance(rows, list) or not any(map(is_row, rows)):
        return convert_to_tensor(rows, dtype)
    if not all(map(is_row, rows)):
        raise ShapeError("this list has both rows and single values")
    items = [item for row in rows for item in row]
    if any(map(is_row, items)):
        raise ShapeError("Piton's ragged tensors have two axes, and this list has more")
    splits = [0, *itertools.accumulate(map(len, rows))]
    return RaggedTensor._from_parts([convert_to_tensor(items, dtype), to_partition(splits)])


def map_flat_values(op: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Call a function with the values in place of each ragged tensor, and keep their rows."""
    model = next((x for x in flatten((args, kwargs)) if isinstance(x, RaggedTensor)), None)
    if model is None:
        return op(*args, **kwargs)
    args, kwargs = map_structure(
        lambda x: model._elements_for(x) if isinstance(x, RaggedTensor) else x, (args, kwargs)
    )
    return model.with_values(op(*args, **kwargs))
