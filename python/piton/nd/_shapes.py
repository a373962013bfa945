"""Shapes and specifications, as users see them."""

import math
from collections.abc import Iterator
from operator import index
from typing import Any, overload

from ._dtypes import DType, as_dtype, float32
from ._missing import lacking
from ._types import Sizes

__all__ = ["TensorShape", "TensorSpec"]


@lacking("dims", "merge_with", "with_rank")
class TensorShape:
    """Sizes, of which each may be `None`. `TensorShape(None)` has an unknown rank."""

    __slots__ = ("_sizes",)

    def __init__(self, dims: Any) -> None:
        self._sizes: Sizes | None
        if dims is None or isinstance(dims, TensorShape):
            self._sizes = None if dims is None else dims._sizes
            return
        given = [dims] if isinstance(dims, int) else dims
        self._sizes = tuple([None if size is None else index(size) for size in given])
        if any(size < 0 for size in self._sizes if size is not None):
            raise ValueError(f"the shape {self} has a negative size; use None for an unknown one")

    @property
    def rank(self) -> int | None:
        return None if self._sizes is None else len(self._sizes)

    ndims = rank

    def as_list(self) -> list[Any]:
        if self._sizes is None:
            raise ValueError("this shape has an unknown rank")
        return list(self._sizes)

    def is_fully_defined(self) -> bool:
        return self._sizes is not None and None not in self._sizes

    def num_elements(self) -> int | None:
        return math.prod(self.as_list()) if self.is_fully_defined() else None

    def is_compatible_with(self, other: Any) -> bool:
        own, theirs = self._sizes, TensorShape(other)._sizes
        if own is None or theirs is None:
            return True
        return len(own) == len(theirs) and all(
            None in pair or pair[0] == pair[1] for pair in zip(own, theirs, strict=True)
        )

    def assert_is_compatible_with(self, other: Any) -> None:
        if not self.is_compatible_with(other):
            raise ValueError(f"the shapes {self} and {TensorShape(other)} are incompatible")

    def concatenate(self, other: Any) -> "TensorShape":
        own, theirs = self._sizes, TensorShape(other)._sizes
        return TensorShape(None if own is None or theirs is None else own + theirs)

    __add__ = concatenate

    def __radd__(self, other: Any) -> "TensorShape":
        return TensorShape(other).concatenate(self)

    @overload
    def __getitem__(self, key: int) -> Any: ...
    @overload
    def __getitem__(self, key: slice) -> "TensorShape": ...
    def __getitem__(self, key: int | slice) -> Any:
        return TensorShape(self.as_list()[key]) if isinstance(key, slice) else self.as_list()[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.as_list())

    def __len__(self) -> int:
        return len(self.as_list())

    def __bool__(self) -> bool:
        return self._sizes is not None

    def __eq__(self, other: object) -> bool:
        try:
            return self._sizes == TensorShape(other)._sizes
        except (TypeError, ValueError):
            return NotImplemented

    def __hash__(self) -> int:
        return hash(self._sizes)

    def __reduce__(self) -> tuple[Any, ...]:
        return TensorShape, (self._sizes,)

    def __repr__(self) -> str:
        return f"TensorShape({None if self._sizes is None else list(self._sizes)})"

    def __str__(self) -> str:
        return "<unknown>" if self._sizes is None else str(self._sizes)


class TensorSpec:
    """The tensors that an argument of a `function` may be."""

    def __init__(self, shape: Any, dtype: Any = float32, name: str | None = None) -> None:
        self.shape = TensorShape(shape)
        self.dtype: DType = as_dtype(dtype)
        self.name = name

    @classmethod
    def from_tensor(cls, tensor: Any, name: str | None = None) -> "TensorSpec":
        return cls(tensor.shape, tensor.dtype, name)

    def is_compatible_with(self, spec_or_tensor: Any) -> bool:
        return self.dtype == spec_or_tensor.dtype and self.shape.is_compatible_with(
            spec_or_tensor.shape
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TensorSpec) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.shape, self.dtype))

    def __repr__(self) -> str:
        return f"TensorSpec(shape={self.shape}, dtype={self.dtype!r}, name={self.name!r})"
