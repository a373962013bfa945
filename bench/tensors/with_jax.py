"""Each program in JAX, but for `where`: XLA cannot give a result whose size depends on data."""

# mypy: disable-error-code="import-not-found"
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax


def _standardize(x: Array, axis: int | tuple[int, ...]) -> Any:
    return (x - x.mean(axis, keepdims=True)) * lax.rsqrt(x.var(axis, keepdims=True) + 1e-5)


def rms_norm(x: Array, gain: Array) -> Any:
    return x * lax.rsqrt(jnp.mean(x * x, -1, keepdims=True) + 1e-5) * gain


def group_norm(x: Array, gain: Array, bias: Array) -> Any:
    unit = _standardize(x.reshape(len(x), 32, -1), 2).reshape(x.shape)
    return unit * gain[:, None, None] + bias[:, None, None]


def batch_norm(x: Array, gain: Array, bias: Array) -> Any:
    return _standardize(x, (0, 2, 3)) * gain[:, None, None] + bias[:, None, None]


def batch_norm_nhwc(x: Array, gain: Array, bias: Array) -> Any:
    return _standardize(x, (0, 1, 2)) * gain + bias


def layer_norm_gradient(x: Array, gain: Array, bias: Array, dy: Array) -> Any:
    return jax.vjp(layer_norm, x, gain, bias)[1](dy)


def cross_entropy(logits: Array, labels: Array) -> Any:
    return jnp.mean(logsumexp(logits) - jnp.take_along_axis(logits, labels[:, None], 1)[:, 0])


def cross_entropy_gradient(logits: Array, labels: Array) -> Any:
    return jax.value_and_grad(cross_entropy)(logits, labels)


def binary_cross_entropy(logits: Array, targets: Array) -> Any:
    return jnp.mean(jax.nn.relu(logits) - logits * targets + jnp.log1p(jnp.exp(-jnp.abs(logits))))


def log_softmax(x: Array) -> Any:
    return jax.nn.log_softmax(x)


def adam(w: Array, g: Array, m: Array, v: Array) -> Any:
    m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * (g * g)
    return w - 0.001 * m / (jnp.sqrt(v) + 1e-8), m, v


def clipped_sgd(a: Array, b: Array, da: Array, db: Array) -> Any:
    rate = 0.1 / jnp.maximum(jnp.sqrt(jnp.sum(da * da) + jnp.sum(db * db)), 1)
    return a - rate * da, b - rate * db


def attention(q: Array, k: Array, v: Array) -> Any:
    return softmax(q @ k.swapaxes(-1, -2) * 0.125) @ v


def embedding(table: Array, ids: Array, positions: Array) -> Any:
    return table[ids] + positions


def embedding_bag(table: Array, ids: Array) -> Any:
    return table[ids].sum(1)


def embedding_gradient(table: Array, ids: Array, dy: Array) -> Any:
    return jnp.zeros_like(table).at[ids].add(dy)


def rotary(x: Array, cos: Array, sin: Array) -> Any:
    low, high = jnp.split(x, 2, -1)
    return x * cos + jnp.concatenate([-high, low], -1) * sin


def swiglu(x: Array) -> Any:
    gate, up = jnp.split(x, 2, -1)
    return jax.nn.silu(gate) * up


def nchw_to_nhwc(x: Array) -> Any:
    return x.transpose(0, 2, 3, 1)


def pixel_shuffle(x: Array) -> Any:
    n, c, h, w = x.shape
    woven = x.reshape(n, c // 4, 2, 2, h, w).transpose(0, 1, 4, 2, 5, 3)
    return woven.reshape(n, c // 4, 2 * h, 2 * w)


def max_pool(x: Array) -> Any:
    padding = [(0, 0), (0, 0), (1, 1), (1, 1)]
    return lax.reduce_window(x, -jnp.inf, lax.max, (1, 1, 3, 3), (1, 1, 2, 2), padding)


def top_k(x: Array) -> Any:
    return lax.top_k(x, 8)


def lstm_cell(x: Array, h: Array, c: Array, wx: Array, wh: Array, bias: Array) -> Any:
    i, f, g, o = jnp.split(x @ wx + h @ wh + bias, 4, 1)
    c = jax.nn.sigmoid(f) * c + jax.nn.sigmoid(i) * jnp.tanh(g)
    return jax.nn.sigmoid(o) * jnp.tanh(c), c


def leaky_relu(x: Array) -> Any:
    return jax.nn.leaky_relu(x, 0.01)


def bias_gelu(x: Array, bias: Array) -> Any:
    return jax.nn.gelu(x + bias, approximate=False)


def softmax(x: Array) -> Any:
    return jax.nn.softmax(x)


def layer_norm(x: Array, gain: Array, bias: Array) -> Any:
    return _standardize(x, -1) * gain + bias


def logsumexp(x: Array) -> Any:
    return jax.nn.logsumexp(x, 1)


def column_sum(x: Array) -> Any:
    return x.sum(0)


def argmax(x: Array) -> Any:
    return x.argmax(1)


def transpose(x: Array) -> Any:
    return x.T


def cumsum(x: Array) -> Any:
    return x.cumsum(1)


def sort(x: Array) -> Any:
    return jnp.sort(x)


def unpool(x: Array, indices: Array) -> Any:
    n, c, h, w = x.shape
    planes = jnp.zeros((n * c, 4 * h * w), x.dtype)
    places = jnp.arange(n * c)[:, None], indices.reshape(n * c, -1)
    return planes.at[places].set(x.reshape(n * c, -1)).reshape(n, c, 2 * h, 2 * w)


def matmul(a: Array, b: Array) -> Any:
    return a @ b


def dense(x: Array, w: Array, bias: Array) -> Any:
    return jax.nn.relu(x @ w + bias)


def mlp_gradient(x: Array, w1: Array, w2: Array, targets: Array) -> Any:
    return jax.grad(lambda a, b: jnp.mean((jnp.tanh(x @ a) @ b - targets) ** 2), (0, 1))(w1, w2)


decode_attention = attention
small_matmuls = matmul
