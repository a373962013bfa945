"""The type of a tensor, as the compiler writes it."""

from collections.abc import Iterable
from functools import cached_property, lru_cache

from ._dtypes import BY_ELEMENT, DType

Sizes = tuple[int | None, ...]


class TensorType(str):
    """It is its own text, which makes it quick to hash and to compare. `None` is a `?`."""

    dtype: DType
    sizes: Sizes
    is_static: bool
    has_gradient: bool

    @cached_property
    def outline(self) -> "TensorType":
        """The same with `?` for each size but 0."""
        return tensor_type(self.dtype, tuple(0 if size == 0 else None for size in self.sizes))

    def covers(self, other: "TensorType") -> bool:
        """Whether each tensor of the other type has this type too."""
        return self == other or (
            self.dtype is other.dtype
            and len(self.sizes) == len(other.sizes)
            and all(own in (None, size) for own, size in zip(self.sizes, other.sizes, strict=True))
        )


def sizes_text(sizes: Sizes) -> str:
    return "".join(f"{'?' if size is None else size}x" for size in sizes)


@lru_cache(4096)
def tensor_type(dtype: DType, sizes: Sizes) -> TensorType:
    made = TensorType(f"tensor<{sizes_text(sizes)}{dtype.element}>")
    made.dtype, made.sizes = dtype, sizes
    made.is_static = None not in sizes
    made.has_gradient = dtype.is_floating or dtype.is_complex
    return made


def parse_type(text: str) -> TensorType:
    """For a tensor, or for the shape and the elements of a sparse one."""
    inside = text[text.index("<") + 1 : -1]
    sizes: list[int | None] = []
    while inside not in BY_ELEMENT:
        size, inside = inside.split("x", 1)
        sizes.append(None if size == "?" else int(size))
    return tensor_type(BY_ELEMENT[inside], tuple(sizes))


def common_type(types: Iterable[TensorType]) -> TensorType | None:
    """The narrowest that covers them all, if they have one element type and one rank."""
    first, *others = types
    if any(one.dtype is not first.dtype or len(one.sizes) != len(first.sizes) for one in others):
        return None
    sizes = (
        size if all(one.sizes[axis] == size for one in others) else None
        for axis, size in enumerate(first.sizes)
    )
    return tensor_type(first.dtype, tuple(sizes))
