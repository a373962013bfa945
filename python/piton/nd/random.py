"""TensorFlow's `random`. The distributions are TensorFlow's, but the draws are not."""

import hashlib
import math
import os
from operator import index
from typing import Any

import numpy as np

from . import _dtypes as dtypes
from ._convert import to_shape, to_tensor
from ._dtypes import as_dtype
from ._indexing import argsort, gather
from ._math import cast, clip_by_value, cumsum
from ._missing import refuse_missing
from ._operators import primitive
from ._recording import is_tracing, new_context, record
from ._regular import erf, exp, reduce_sum
from ._shaping import shape as shape_of
from ._tensor import Tensor
from ._variables import UPDATES, Variable
from .errors import DTypeError, ShapeError

__all__ = [
    "categorical", "normal", "set_seed", "shuffle", "stateless_normal", "stateless_uniform",
    "truncated_normal", "uniform",
]  # fmt: skip
__getattr__ = refuse_missing(__name__)

# So many steps of Newton's method invert erf in float64, for two standard deviations.
NEWTON_STEPS = 7


class Streams:
    """Each `seed` argument has a variable that holds a key and the number of draws so far."""

    def __init__(self) -> None:
        self.global_seed: int | None = None
        self.variables: dict[int | None, Variable] = {}

    def first_state(self, seed: int | None) -> Any:
        is_seeded = self.global_seed is not None or seed is not None
        key = (
            hashlib.sha256(repr((self.global_seed, seed)).encode()).digest()
            if is_seeded
            else os.urandom(8)
        )
        return np.array([int.from_bytes(key[:8], "little", signed=True), 0], np.int64)

    def restart(self, global_seed: int | None) -> None:
        with UPDATES.lock:
            self.global_seed = global_seed
            for seed, variable in self.variables.items():
                variable.assign(self.first_state(seed))

    def next_seed(self, seed: Any) -> Tensor:
        seed = None if seed is None else index(seed)
        with UPDATES.lock:
            if seed not in self.variables:
                with new_context():
                    self.variables[seed] = Variable(self.first_state(seed), trainable=False)
            state = self.variables[seed].read_value()
            self.variables[seed].assign_add(np.array([0, 1], np.int64))
        return state


STREAMS = Streams()


def set_seed(seed: int | None) -> None:
    """Make all later draws repeatable, also those of functions that have been traced."""
    if is_tracing():
        raise ValueError(
            "set_seed inside a function would run only while it is traced; call it beforehand"
        )
    STREAMS.restart(None if seed is None else index(seed))


def is_number(value: Any, number: int) -> bool:
    return type(value) in (int, float) and value == number


def stateless_normal(
    shape: Any,
    seed: Any,
    mean: Any = 0.0,
    stddev: Any = 1.0,
    dtype: Any = dtypes.float32,
    name: str | None = None,
) -> Tensor:
    """Draw from a normal distribution. One seed of two integers always gives one tensor."""
    x = record(primitive("random_normal", as_dtype(dtype)), to_shape(shape), to_tensor(seed))
    x = x if is_number(stddev, 1) else x * stddev
    return x if is_number(mean, 0) else x + mean


def stateless_uniform(
    shape: Any,
    seed: Any,
    minval: Any = 0,
    maxval: Any = None,
    dtype: Any = dtypes.float32,
    name: str | None = None,
) -> Tensor:
    """Draw evenly from `minval` to below `maxval`. One seed always gives one tensor."""
    dtype = as_dtype(dtype)
    if maxval is None and dtype.is_integer:
        raise ValueError("integers need a maxval")
    operator, operands = primitive("random_uniform", dtype), [to_shape(shape), to_tensor(seed)]
    low, high = (to_tensor(bound, dtype) for bound in (minval, 1 if maxval is None else maxval))
    if dtype.is_integer:
        return record(operator, *operands, low, high)
    x = record(operator, *operands)
    return x if is_number(minval, 0) and maxval is None else x * (high - low) + low


def normal(
    shape: Any,
    mean: Any = 0.0,
    stddev: Any = 1.0,
    dtype: Any = dtypes.float32,
    seed: int | None = None,
    name: str | None = None,
) -> Tensor:
    """Draw from a normal distribution."""
    return stateless_normal(shape, STREAMS.next_seed(seed), mean, stddev, dtype)


def uniform(
    shape: Any,
    minval: Any = 0,
    maxval: Any = None,
    dtype: Any = dtypes.float32,
    seed: int | None = None,
    name: str | None = None,
) -> Tensor:
    """Draw evenly from `minval` to below `maxval`, which for floats defaults to 1."""
    return stateless_uniform(shape, STREAMS.next_seed(seed), minval, maxval, dtype)


def truncated_normal(
    shape: Any,
    mean: Any = 0.0,
    stddev: Any = 1.0,
    dtype: Any = dtypes.float32,
    seed: int | None = None,
    name: str | None = None,
) -> Tensor:
    """Draw from a normal distribution, within two standard deviations of its mean."""
    if not as_dtype(dtype).is_floating:
        raise DTypeError(f"a normal distribution gives floats, and not {as_dtype(dtype).name}")
    wide = dtypes.float64 if as_dtype(dtype) is dtypes.float64 else dtypes.float32
    most, slope = math.erf(math.sqrt(2)), math.sqrt(math.pi) / 2
    share = uniform(shape, -most, most, wide, seed)
    x = share * slope
    for _ in range(NEWTON_STEPS):
        x -= (erf(x) - share) * exp(x * x) * slope
    scaled: Tensor = cast(clip_by_value(x * math.sqrt(2), -2, 2), dtype) * stddev + mean
    return scaled


def categorical(
    logits: Any,
    num_samples: Any,
    dtype: Any = None,
    seed: int | None = None,
    name: str | None = None,
) -> Tensor:
    """Draw classes for each row of a matrix, with the probabilities of its softmax."""
    x = to_tensor(logits)
    if x.ndim != 2:
        raise ShapeError(f"the logits are a matrix, and not of the shape {x.shape}")
    limits = cumsum(record(primitive("softmax"), cast(x, dtypes.float64)), 1)[:, None]
    draws = uniform([shape_of(x)[0], num_samples, 1], dtype=dtypes.float64, seed=seed)
    is_passed = limits[..., :-1] <= draws * limits[..., -1:]
    classes: Tensor = reduce_sum(cast(is_passed, dtype or dtypes.int64), 2)
    return classes


def shuffle(value: Any, seed: int | None = None, name: str | None = None) -> Tensor:
    """Put the slices along the first axis in a random order."""
    x = to_tensor(value)
    return (
        gather(x, argsort(uniform(shape_of(x)[:1], dtype=dtypes.float64, seed=seed)))
        if x.ndim
        else x
    )
