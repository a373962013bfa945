"""The exceptions of ops, under TensorFlow's names."""

from .._conversions import Error

__all__ = ["DTypeError", "InvalidArgumentError", "OpError", "RunError", "ShapeError", "TraceError"]


class OpError(Exception):
    """The base class of what an op raises."""

    @property
    def message(self) -> str:
        return str(self)


class InvalidArgumentError(OpError):
    """An op cannot work on what it is given."""


class DTypeError(InvalidArgumentError, TypeError):
    """An op is recorded with the wrong element types."""


class ShapeError(InvalidArgumentError, ValueError):
    """An op is recorded with the wrong shapes, axes or constants."""


class RunError(InvalidArgumentError, Error):
    """An op has failed while it ran. The message names its line."""


class TraceError(Error, ValueError):
    """The control flow of a `function` cannot be recorded."""
