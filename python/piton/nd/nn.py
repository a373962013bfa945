"""TensorFlow's `nn`: activations, losses, convolutions and pooling."""

import math
from typing import Any

from . import _regular as ops
from ._convert import to_int, to_pair, to_tensor, to_tensors
from ._indexing import gather, top_k, where
from ._math import cast
from ._missing import refuse_missing
from ._operators import primitive
from ._recording import record
from ._regular import relu, sigmoid, tanh
from ._shaping import shape, stop_gradient
from ._tensor import Tensor
from ._windows import (
    avg_pool,
    avg_pool1d,
    avg_pool2d,
    avg_pool3d,
    conv1d,
    conv2d,
    conv2d_transpose,
    depthwise_conv2d,
    max_pool,
    max_pool2d,
)
from .random import uniform

__all__ = [
    "avg_pool", "avg_pool1d", "avg_pool2d", "avg_pool3d", "batch_normalization", "bias_add",
    "conv1d", "conv2d", "conv2d_transpose", "depthwise_conv2d", "dropout", "elu",
    "embedding_lookup", "gelu", "l2_loss", "l2_normalize", "leaky_relu", "log_softmax", "max_pool",
    "max_pool2d", "moments", "relu", "relu6", "sigmoid", "sigmoid_cross_entropy_with_logits",
    "silu", "softmax", "softmax_cross_entropy_with_logits", "softplus",
    "sparse_softmax_cross_entropy_with_logits", "swish", "tanh", "top_k",
]  # fmt: skip
__getattr__ = refuse_missing(__name__)


def leaky_relu(features: Any, alpha: Any = 0.2, name: str | None = None) -> Any:
    """Scale what is not positive by alpha. Integers become `float32`."""
    x = to_tensor(features)
    x = cast(x, "float32") if x.dtype.is_integer else x
    # With alpha as an operand, a loop that changes it needs only one program.
    return relu(x) + where(x > 0, 0, x) * alpha


def softmax(logits: Any, axis: Any = None, name: str | None = None) -> Tensor:
    """Give `exp(x) / sum(exp(x))` along an axis, by default the last."""
    return record(
        primitive("softmax", axis=None if axis is None else to_int(axis)), to_tensor(logits)
    )


def log_softmax(logits: Any, axis: Any = None, name: str | None = None) -> Any:
    """Give the logarithm of the softmax, without overflow."""
    x, axis = to_tensor(logits), -1 if axis is None else axis
    shifted = x - stop_gradient(ops.reduce_max(x, axis, keepdims=True))
    return shifted - ops.log(ops.reduce_sum(ops.exp(shifted), axis, keepdims=True))


def relu6(features: Any, name: str | None = None) -> Any:
    """Keep each element between 0 and 6."""
    x = to_tensor(features)
    return where(x >= 6, 6, relu(x))


def elu(features: Any, name: str | None = None) -> Any:
    """Give x where it is positive, and `exp(x) - 1` elsewhere."""
    x = to_tensor(features)
    return where(x > 0, x, ops.exp(ops.minimum(x, 0)) - 1)


def softplus(features: Any, name: str | None = None) -> Any:
    """Give `log(1 + exp(x))`, without overflow."""
    x = to_tensor(features)
    return where(x > 0, x, 0) + ops.log1p(ops.exp(where(x > 0, -x, x)))


def silu(features: Any, beta: Any = 1.0) -> Any:
    """Give `x * sigmoid(beta * x)`."""
    x = to_tensor(features)
    return x * sigmoid(x * beta)


swish = silu


def gelu(features: Any, approximate: bool = False, name: str | None = None) -> Any:
    """Give x times the normal distribution function of x, or its approximation by `tanh`."""
    x = to_tensor(features)
    if approximate:
        return 0.5 * x * (1 + tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))
    return 0.5 * x * (1 + ops.erf(x * math.sqrt(0.5)))


def bias_add(value: Any, bias: Any, data_format: str | None = None, name: str | None = None) -> Any:
    """Add a vector along the last axis."""
    x, y = to_pair(value, bias)
    if (
        data_format not in (None, "NHWC", "N...C")
        or y.ndim != 1
        or not y.shape.is_compatible_with(x.shape[-1:])
    ):
        raise ValueError(
            "the bias is a vector as long as the last axis; for another axis, reshape it and use +"
        )
    return x + y


def dropout(
    x: Any, rate: Any, noise_shape: Any = None, seed: int | None = None, name: str | None = None
) -> Any:
    """Set a random share of the elements to 0, and scale the rest so that the mean stays."""
    if isinstance(rate, int | float) and not 0 <= rate < 1:
        raise ValueError(f"the rate is from 0 to below 1, and not {rate}")
    x = to_tensor(x)
    draws = uniform(shape(x) if noise_shape is None else noise_shape, dtype=x.dtype, seed=seed)
    return where(draws >= rate, x / (1 - rate), 0)


def embedding_lookup(params: Any, ids: Any, name: str | None = None) -> Tensor:
    """Pick rows of a table."""
    return gather(params, ids)


def l2_loss(t: Any, name: str | None = None) -> Any:
    """Give half the sum of the squares."""
    return ops.reduce_sum(ops.square(t)) / 2


def l2_normalize(x: Any, axis: Any = None, epsilon: Any = 1e-12, name: str | None = None) -> Any:
    """Divide by the 2-norm along axes, or by the root of epsilon if that is greater."""
    x = to_tensor(x)
    return x * ops.rsqrt(ops.maximum(ops.reduce_sum(ops.square(x), axis, keepdims=True), epsilon))


def moments(
    x: Any, axes: Any, *, keepdims: bool = False, name: str | None = None
) -> tuple[Any, Any]:
    """Give the mean and the variance along axes."""
    x = to_tensor(x)
    centred = x - stop_gradient(ops.reduce_mean(x, axes, keepdims=True))
    return ops.reduce_mean(x, axes, keepdims), ops.reduce_mean(ops.square(centred), axes, keepdims)


def batch_normalization(
    x: Any,
    mean: Any,
    variance: Any,
    offset: Any,
    scale: Any,
    variance_epsilon: Any,
    name: str | None = None,
) -> Tensor:
    """Give `(x - mean) / sqrt(variance + variance_epsilon) * scale + offset`."""
    offset, scale = 0 if offset is None else offset, 1 if scale is None else scale
    operands = to_tensors((x, mean, variance, offset, scale, variance_epsilon))
    return record(primitive("batch_normalization"), *operands)


def softmax_cross_entropy_with_logits(
    labels: Any, logits: Any, axis: Any = -1, name: str | None = None
) -> Any:
    """Give the cross entropy between distributions and the softmax of the logits."""
    x = to_tensor(logits)
    return -ops.reduce_sum(cast(to_tensor(labels, x.dtype), x.dtype) * log_softmax(x, axis), axis)


def sparse_softmax_cross_entropy_with_logits(
    labels: Any, logits: Any, name: str | None = None
) -> Any:
    """Give the cross entropy between classes, each an index, and the softmax of the logits."""
    x, classes = to_tensor(logits), to_tensor(labels)
    if not classes.shape.is_compatible_with(x.shape[:-1]):
        raise ValueError(f"labels of the shape {classes.shape} do not go with logits of {x.shape}")
    return -gather(log_softmax(x), classes, axis=x.ndim - 1, batch_dims=classes.ndim)


def sigmoid_cross_entropy_with_logits(labels: Any, logits: Any, name: str | None = None) -> Any:
    """Give the cross entropy between probabilities and the sigmoid of the logits."""
    x, z = to_pair(logits, labels)
    x.shape.assert_is_compatible_with(z.shape)
    return softplus(x) - x * z
